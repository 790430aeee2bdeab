//! The materials of a model, made ready to paint one picture together.

use glam::Vec2;

use super::batch::Batch;
use super::lattice::CurvatureCache;
use super::rays::Dither;
use super::{Atlas, Spot, Subject};
use crate::compile::{Channels, Compiled};
use crate::eval::{Cancelled, Device, Evaluator, RasterCache, Region, Tile, prepare_on_model};
use crate::material::Content;
use crate::program::{Executable, Work};
use crate::surface::Input;

/// One material and where it goes.
#[derive(Clone, PartialEq)]
pub struct Coat {
    /// The number that its texels are marked with.
    pub material: u32,
    /// All the coats of a palette give the same targets.
    pub compiled: Compiled,
    pub slots: Vec<u32>,
}

pub struct Palette {
    pub(super) paints: Vec<Paint>,
    /// Where the picture holds each target.
    pub channels: Vec<Channels>,
    pub plane_count: usize,
    /// What the user should know about the making of the materials' rasters.
    pub notes: Vec<String>,
}

/// A coat whose stages have been run.
pub(super) struct Paint {
    pub material: u32,
    pub evaluator: Evaluator,
    pub inputs: Vec<Input>,
    pub slots: Vec<u32>,
    /// For each plane of the picture.
    pub planes: Vec<PlaneSource>,
}

#[derive(Clone, Copy)]
pub(super) enum PlaneSource {
    Output(usize),
    /// The material has left the target out.
    Constant(f32),
}

impl Coat {
    /// The one material of the plane.
    pub fn alone(compiled: Compiled) -> Self {
        Self { material: 0, compiled, slots: Vec::new() }
    }

    /// Whether it can be evaluated only once the model has an atlas.
    pub fn needs_atlas(&self) -> bool {
        self.compiled.pipeline.stages.iter().any(|stage| matches!(stage.recipe.work, Work::FilterOnModel(..)))
    }
}

impl Palette {
    /// `atlas` is what filters work on. It may be missing if no coat [needs one](Coat::needs_atlas).
    pub fn new(
        coats: &[Coat],
        atlas: Option<&Atlas>,
        cache: &RasterCache,
        device: &Device,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Self, Cancelled> {
        let (channels, plane_count) = Self::channels_of(coats);
        let mut palette = Self { paints: Vec::new(), channels, plane_count, notes: Vec::new() };
        for coat in coats {
            let Compiled { pipeline, inputs, numbered_inputs, .. } = &coat.compiled;
            let on_model = |executable: &Executable, numbers: &[usize]| {
                let inputs = numbers.iter().map(|&number| numbered_inputs[number].clone()).collect();
                let outputs = (0..executable.output_count()).map(PlaneSource::Output).collect();
                atlas
                    .ok_or(Cancelled)?
                    .planes(Paint::new(coat, Evaluator::new(executable, device), inputs, outputs), cancelled)
            };
            let prepared = prepare_on_model(pipeline, cache, device, &on_model, cancelled)?;
            let evaluator = Evaluator::new(&prepared.executable, device);
            palette.paints.push(Paint::new(coat, evaluator, inputs.clone(), palette.sources_in(coat)));
            palette.notes.extend(prepared.notes);
        }
        Ok(palette)
    }

    /// See [`Evaluator::trouble`].
    pub fn trouble(&self) -> Option<String> {
        self.paints.iter().find_map(|paint| paint.evaluator.trouble())
    }

    /// Where a picture of these coats holds each target, and how many planes it has. Each target has its own.
    pub fn channels_of(coats: &[Coat]) -> (Vec<Channels>, usize) {
        let mut plane_count = 0;
        let of_target = |target: usize| {
            let each = || coats.iter().map(|coat| coat.compiled.channels[target]);
            let widest = each().find(|own| own.content != Content::Grey).unwrap_or(coats[0].compiled.channels[target]);
            let omitted = widest.omitted.filter(|_| each().all(|own| own.omitted.is_some()));
            let width = if widest.content == Content::Grey { 1 } else { 3 };
            let outputs =
                if omitted.is_some() { [0; 3] } else { [0, 1, 2].map(|component| plane_count + component % width) };
            plane_count += if omitted.is_some() { 0 } else { width };
            Channels { outputs, omitted, is_blank: each().all(|own| own.is_blank), ..widest }
        };
        let channels = (0..coats.first().map_or(0, |coat| coat.compiled.channels.len())).map(of_target).collect();
        (channels, plane_count)
    }

    fn sources_in(&self, coat: &Coat) -> Vec<PlaneSource> {
        let mut sources = vec![PlaneSource::Constant(0.0); self.plane_count];
        for (shared, own) in
            self.channels.iter().zip(&coat.compiled.channels).filter(|(shared, _)| shared.omitted.is_none())
        {
            for component in 0..3 {
                sources[shared.outputs[component]] = match own.omitted {
                    Some(default) => PlaneSource::Constant(default[component]),
                    None => PlaneSource::Output(own.outputs[component]),
                };
            }
        }
        sources
    }

    /// The planes' values at each spot, or None if no coat goes there. Spots that have the same seed send the same rays.
    pub fn at_spots(&self, subject: &Subject, spots: &[Spot], seeds: &[u32]) -> Vec<Option<Vec<f32>>> {
        let mut found = vec![None; spots.len()];
        for paint in &self.paints {
            let is_covered = |&number: &usize| paint.slots.contains(&subject.body.face(spots[number].face).slot);
            let numbers: Vec<_> = (0..spots.len()).filter(is_covered).collect();
            let batch = Batch {
                spots: &Vec::from_iter(numbers.iter().map(|&number| spots[number])),
                dither: &|place| Dither::new([seeds[numbers[place]], 0], 0, 1),
                subject,
                tile: None,
                curvatures: &CurvatureCache::default(),
                texel: Vec2::ZERO,
                usual_texel_length: subject.facts().texel_length,
                recall: &|_, find| find().into(),
            };
            let values = paint.evaluator.samples(&batch.values_of(&paint.inputs), numbers.len());
            let row = Region { x: 0, y: 0, width: numbers.len() as u32, height: 1 };
            let row = paint.evaluator.cpu.resolved(Tile { values, ..Tile::blank(row, 0) });
            for (place, number) in numbers.into_iter().enumerate() {
                found[number] = Some(paint.planes.iter().map(|source| source.value(&row, place)).collect());
            }
        }
        found
    }
}

impl Paint {
    fn new(coat: &Coat, evaluator: Evaluator, inputs: Vec<Input>, planes: Vec<PlaneSource>) -> Self {
        Self { material: coat.material, evaluator, inputs, slots: coat.slots.clone(), planes }
    }
}

impl PlaneSource {
    /// At one texel of a tile of the paint's own outputs.
    pub fn value(self, tile: &Tile, texel: usize) -> f32 {
        match self {
            Self::Output(output) => tile.plane(output)[texel],
            Self::Constant(constant) => constant,
        }
    }
}
