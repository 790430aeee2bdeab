//! The images of a bake that have one size, and so are evaluated together.

use indexmap::IndexSet;

use super::held::Holding;
use super::outputs::Output;
use super::ranges::Treatment;
use super::{BakeError, Format, Plan, Size};
use crate::compile::{self, Channels, Compiled, Setup, Target};
use crate::eval::{Grid, RasterCache, TerrainPart};
use crate::graph::Graph;
use crate::material::Map;
use crate::memory;
use crate::mesh::{Atlas, Coat};
use crate::nodes::Remark;
use crate::surface::{Domain, Footprint};

pub struct SizeGroup {
    /// That of the first tile.
    pub grid: Grid,
    /// The places of its images among the plan's outputs.
    pub images: Vec<usize>,
    /// Everything that those hold, and that has to be known about them, once each.
    pub targets: Vec<Target>,
    /// One for each texture set. The plane has none.
    pub atlases: Vec<Atlas>,
    /// About the most bytes that the stages take at once.
    pub stage_memory: u64,
    /// Whether rasters stand in for calls. It is decided once, for all the targets together.
    pub resamples: bool,
    pub holding: Holding,
}

pub fn at_frame(graph: &Graph, frame: u32) -> Graph {
    Graph { frame: frame as i32, ..graph.clone() }
}

impl SizeGroup {
    /// What is known of it before anything is compiled.
    pub fn new(plan: &Plan, size: Size) -> Result<Self, BakeError> {
        let outputs = &plan.order.outputs;
        let images = Vec::from_iter((0..outputs.len()).filter(|&image| outputs[image].size == size));
        let mut targets: IndexSet<_> = images.iter().flat_map(|&image| outputs[image].targets()).cloned().collect();
        // A material file has to say whether the alpha is a mask, and a mask's mipmaps are made in another way.
        let tells_masks = plan.order.engine.is_some() || plan.settings.format == Some(Format::Dds);
        if tells_masks && targets.contains(&Target::Map(Map::Alpha)) {
            targets.insert(Target::PartialAlpha);
        }
        let grid = plan.settings.grid(&plan.job.graph, plan.staging.is_some(), size)?;
        Ok(Self {
            grid,
            images,
            targets: Vec::from_iter(targets),
            atlases: plan.staging.as_ref().map_or(Vec::new(), |staging| staging.atlases(grid)),
            stage_memory: 0,
            resamples: true,
            holding: Holding::Streams,
        })
    }

    pub fn outputs<'p>(&self, plan: &'p Plan) -> impl Iterator<Item = &'p Output> {
        self.images.iter().map(|&image| &plan.order.outputs[image])
    }

    pub fn grid_of_tile(&self, place: [u32; 2]) -> Grid {
        Grid { terrain: self.grid.terrain.map(|first| TerrainPart { place, ..first }), ..self.grid }
    }

    /// In one picture.
    pub fn texels(&self) -> u64 {
        u64::from(self.grid.width) * u64::from(self.grid.height)
    }

    /// Of `channels`, which are those of all the targets.
    pub fn channels_of(&self, target: &Target, channels: &[Channels]) -> Channels {
        channels[self.targets.iter().position(|other| other == target).unwrap_or_default()]
    }

    pub fn setup(&self, plan: &Plan, material: usize, set: usize) -> Setup {
        let footprint = Footprint::of_bake(self.grid.texel(), self.grid.samples_across);
        let setup = match self.atlases.get(set) {
            Some(atlas) => Setup { model: atlas.facts(&plan.job.slots_of(material)), ..Domain::Mesh(footprint).into() },
            None => Footprint { may_resample: self.resamples, ..footprint }.into(),
        };
        Setup { engine: plan.order.engine, ..setup }
    }

    /// The materials of one set in one frame.
    pub fn compile(&self, plan: &Plan, targets: &[Target], frame: u32, set: usize) -> Result<Vec<Coat>, BakeError> {
        let coat = |material: usize| {
            plan.job.with_material(material, |graph| {
                let setup = Setup { fixes_values: true, ..self.setup(plan, material, set) };
                let compiled = compile::compile(&at_frame(graph, frame), targets, setup)?;
                let mut failures = compiled.remarks.of_kind(Remark::Failure);
                failures.retain(|failure| !plan.harmless_faults().contains(failure));
                BakeError::unless_empty(failures)?;
                Ok(Coat { material: material as u32, compiled, slots: plan.job.slots_of(material) })
            })
        };
        plan.materials_in(set).into_iter().map(coat).collect()
    }

    /// Some of the targets, with the very values that they have in the files.
    pub fn compile_some(
        &self,
        plan: &Plan,
        targets: &[Target],
        frame: u32,
        set: usize,
    ) -> Result<Vec<Coat>, BakeError> {
        if !self.resamples {
            return self.compile(plan, targets, frame, set);
        }
        // The other targets have a say in how finely it resamples.
        let mut coats = self.compile(plan, &self.targets, frame, set)?;
        for Compiled { channels, .. } in coats.iter_mut().map(|coat| &mut coat.compiled) {
            *channels = targets.iter().map(|target| self.channels_of(target, channels)).collect();
        }
        Ok(coats)
    }

    /// The targets whose range is found before any file is written.
    pub fn measured(&self, plan: &Plan) -> Vec<Target> {
        let is_one_size = plan.order.outputs.len() == self.images.len();
        let is_measured = |target: &&Target| match plan.treatment(target) {
            Some(Treatment::Height | Treatment::ScaledDown) => true,
            // Most fit as they are, so a single picture is written first, and again only if it did not.
            Some(Treatment::NodeOutput) => plan.is_in_pieces() || plan.sets.len() > 1 || !is_one_size,
            Some(Treatment::PackedMap | Treatment::GivenRange(_)) | None => false,
        };
        self.targets.iter().filter(is_measured).cloned().collect()
    }

    /// The frames to find those ranges over. That is the whole animation, so that a frame is the same however the job is split.
    pub fn measured_frames(&self, plan: &Plan) -> IndexSet<u32> {
        if self.measured(plan).is_empty() {
            return IndexSet::new();
        }
        let animation = (0..plan.job.graph.animation.frames).filter(|_| plan.is_animated());
        animation.chain(plan.sheets.iter().flat_map(|sheet| sheet.frames.clone())).collect()
    }

    /// How many texels are evaluated in all.
    pub fn workload(&self, plan: &Plan) -> u64 {
        let measured_frames = if self.holding == Holding::Streams { self.measured_frames(plan).len() } else { 0 };
        let measuring = measured_frames * plan.settings.all_tiles().count();
        let writing: usize = plan.sheets.iter().map(|sheet| sheet.frames.len()).sum();
        ((measuring + writing) * plan.sets.len()) as u64 * self.texels()
    }

    /// One that knows the pictures of the bake in their order: first those that are measured, then those that are written.
    pub fn raster_cache(&self, plan: &Plan) -> RasterCache {
        /// A height's rasters are needed for its range, and again for its files. Those of an animation's frames, and
        /// those that resample, are kept for that up to this many bytes.
        const SPARE_BYTES: u64 = 1 << 30;

        if self.stage_memory == 0 && !self.resamples || self.holding != Holding::Streams {
            return RasterCache::default();
        }
        if plan.staging.is_some() {
            return RasterCache::for_previews();
        }
        let measured = self.measured(plan);
        let measuring =
            self.measured_frames(plan).into_iter().map(|frame| self.compile_some(plan, &measured, frame, 0));
        let frames = plan.sheets.iter().flat_map(|sheet| &sheet.frames);
        let writing = frames.map(|&frame| self.compile(plan, &self.targets, frame, 0));
        // A frame that does not compile is reported when its turn comes.
        let pipelines = measuring.chain(writing).map_while(Result::ok).flatten().map(|coat| coat.compiled.pipeline);
        let has_room = memory::reserve(2 * self.stage_memory + SPARE_BYTES).is_ok();
        RasterCache::for_sequence(pipelines, self.stage_memory + if has_room { SPARE_BYTES } else { 0 })
    }
}
