//! Decides which files a bake makes, and finds whatever would stop it, before anything is written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::held::Holding;
use super::job::Job;
use super::outputs::{Order, Output};
use super::preset::MaterialFile;
use super::sheet::{Sheet, sheets};
use super::staging::{Staging, deciding_targets};
use super::targets::check_in_any;
use super::{BakeError, BakeSettings, Channel, Format, Prop, review};
use crate::compile::{self, Channels, Compiled, Setup, Target, Usage};
use crate::eval::{Grid, peak_memory};
use crate::files::{Access, Destination, Guard};
use crate::graph::{Fault, Graph};
use crate::material::{Content, Map};
use crate::memory::OutOfMemory;
use crate::mesh::{Atlas, Coat, Palette, TextureSet};
use crate::nodes::Remark;
use crate::surface::{Domain, Footprint};
use crate::{limits, memory};

/// A bake that is ready to run.
pub struct Plan {
    pub(super) job: Job,
    pub(super) settings: BakeSettings,
    pub(super) grid: Grid,
    /// None on the plane.
    pub(super) staging: Option<Staging>,
    /// The plane has one, with no name.
    pub(super) sets: Vec<TextureSet>,
    pub(super) order: Order,
    pub(super) sheets: Vec<Sheet>,
    /// Everything that the outputs hold, and that a material file has to know, once each.
    pub(super) targets: Vec<Target>,
    /// Whether a node's colors go through the sRGB curve, as a map's do.
    pub(super) is_for_viewing: bool,
    pub(super) material_file: Option<MaterialFile>,
    /// The preset's material file, and a map that keeps it from being made.
    pub(super) lacking_for_material: Option<(MaterialFile, Map)>,
    /// About the most bytes that the stages take at once.
    pub(super) stage_memory: u64,
    /// Whether rasters stand in for calls. It is decided once, for all the targets together.
    pub(super) resamples: bool,
    pub(super) holding: Holding,
    /// Whether a material reads the colors that a model is painted with.
    pub(super) has_baked_colors: bool,
    /// Those in nodes that no output needs.
    harmless_faults: Vec<Fault>,
    notes: Vec<String>,
}

impl Plan {
    /// Checks the graph and the settings. A fault in a node that none of the files needs is only noted.
    ///
    /// A model that the graph does not itself name is taken to be the caller's choice, and may be read.
    pub fn new(graph: &Graph, settings: &BakeSettings) -> Result<Self, BakeError> {
        Self::of_job(Job::new(graph, settings)?, settings)
    }

    /// [`Plan::new`] for a prop, in place of the settings' model. The graph gives only the name and the animation.
    #[doc(hidden)]
    pub fn for_prop(graph: &Graph, prop: &Prop, settings: &BakeSettings) -> Result<Self, BakeError> {
        Self::of_job(Job { graph: graph.clone(), prop: Some(prop.clone()) }, settings)
    }

    fn of_job(job: Job, settings: &BakeSettings) -> Result<Self, BakeError> {
        let order = Order::new(&job, settings, settings.preset.map(|preset| preset.engine))?;
        Self::of(job, settings, order)
    }

    /// One PNG that looks as the editor shows the target.
    pub fn picture(graph: &Graph, settings: &BakeSettings, target: Target, stem: &str) -> Result<Self, BakeError> {
        let plain = BakeSettings { size: settings.size, samples: settings.samples, ..BakeSettings::default() };
        let output = Output::whole([stem.to_owned(), String::new()], target, None);
        let order = Order { outputs: vec![output], usages: vec![Usage::default()], ..Order::default() };
        Ok(Self { is_for_viewing: true, ..Self::of(Job::new(graph, &plain)?, &plain, order)? })
    }

    pub(super) fn of(job: Job, settings: &BakeSettings, order: Order) -> Result<Self, BakeError> {
        let channels = order.outputs.iter().flat_map(|output| &output.channels);
        let mut targets: IndexSet<_> = channels.filter_map(Channel::target).cloned().collect();
        // A material file has to say whether the alpha is a mask.
        if order.engine.is_some() && targets.contains(&Target::Map(Map::Alpha)) {
            targets.insert(Target::PartialAlpha);
        }
        let targets = Vec::from_iter(targets);
        targets.iter().try_for_each(|target| check_in_any(&job, target))?;
        let grid = Grid::new(settings.size.width(), settings.size.height(), settings.samples.across());
        let deciding = deciding_targets(&targets, order.engine.is_some());
        let staging =
            job.prop.as_ref().map(|prop| Staging::new(prop, &job.graph, settings, &deciding, grid)).transpose()?;
        let mut plan = Self {
            sheets: sheets(&job.graph, settings),
            job,
            settings: settings.clone(),
            grid,
            sets: staging.as_ref().map_or(vec![TextureSet::default()], |staging| staging.arrangement.sets.clone()),
            notes: staging.as_ref().map_or(Vec::new(), |staging| staging.arrangement.notes.clone()),
            staging,
            order,
            targets,
            is_for_viewing: false,
            material_file: settings.preset.and_then(|preset| preset.material),
            lacking_for_material: None,
            stage_memory: 0,
            resamples: true,
            holding: Holding::Streams,
            harmless_faults: Vec::new(),
            has_baked_colors: false,
        };
        let coats =
            (0..plan.job.materials().len()).map(|material| plan.review(material)).collect::<Result<Vec<_>, _>>()?;
        let (channels, _) = Palette::channels_of(&coats);
        plan.check_blanks(&channels)?;
        let contents: Vec<_> =
            plan.targets.iter().cloned().zip(channels.iter().map(|channels| channels.content)).collect();
        let content = |target: &Target| {
            contents.iter().find(|(other, _)| other == target).map_or(Content::Grey, |(_, content)| *content)
        };
        plan.order.outputs.iter_mut().try_for_each(|output| output.settle(content))?;
        // One made from a few maps would take the place of the whole material.
        if let Some(lacking) = plan.material_file.zip(plan.order.lacking()) {
            plan.lacking_for_material = Some(lacking);
            plan.material_file = None;
        }
        let pipelines = || coats.iter().map(|coat| &coat.compiled.pipeline);
        plan.stage_memory = pipelines().map(peak_memory).sum::<u64>() * u64::from(plan.sheets[0].columns());
        plan.resamples = pipelines().any(|pipeline| pipeline.resampling.is_some());
        plan.holding = Holding::choose(&plan, &coats);
        plan.check_limits()?;
        Ok(plan)
    }

    /// Compiles the first frame of one material, and takes note of what its user should know.
    fn review(&mut self, material: usize) -> Result<Coat, BakeError> {
        let set = (0..self.sets.len()).find(|&set| self.materials_in(set).contains(&material)).unwrap_or_default();
        let mut review = self.job.with_material(material, |graph| {
            let first_frame = at_frame(graph, self.sheets[0].frames[0]);
            let mut review = review(&first_frame, &self.targets, self.setup(material, set))?;
            if self.staging.is_none() {
                review.note_seams(&first_frame, &self.targets)?;
            }
            Ok(review)
        })?;
        if let Some(staging) = &self.staging {
            let layers = review.compiled.layers();
            let missing = layers.iter().filter(|name| !staging.subject.has_layer(name));
            review.notes.extend(missing.map(|name| match name.as_str() {
                "" => "the model has no colors, so Color Attribute gives black".to_owned(),
                name => format!("the model has no attribute {name:?}, so that gives 0"),
            }));
            let parts = &staging.subject.model().parts;
            self.has_baked_colors |= layers
                .iter()
                .any(|name| name.is_empty() || parts.iter().any(|part| part.default_colors.as_deref() == Some(name)));
        }
        self.harmless_faults.extend(review.harmless_faults);
        self.notes.extend(review.notes.into_iter().map(|note| self.job.about(material, note)));
        Ok(Coat::alone(review.compiled))
    }

    /// Refuses maps that would be black because no material has anything for them.
    fn check_blanks(&mut self, channels: &[Channels]) -> Result<(), BakeError> {
        const NO_HEIGHT: &str = "the material has no Displacement and no Bump, so it has no height";
        let targets = self.targets.iter().zip(channels);
        let blanks: Vec<_> = targets.filter(|(_, channels)| channels.is_blank).map(|(target, _)| target).collect();
        if blanks.iter().any(|&target| *target != Map::Height.into()) {
            let graph = &self.job.materials()[0];
            let output = graph.root().active_output().map(|index| &graph.nodes[index]);
            return Err(BakeError::Blank(match output.is_some_and(|output| output.links.contains_key("volume")) {
                true => "the material is a volume, which no map can hold; render shows it",
                false => "no shader is linked to the Material Output's Surface",
            }));
        }
        match blanks.len() {
            0 => {}
            _ if self.targets.len() == 1 => return Err(BakeError::Blank(NO_HEIGHT)),
            _ => self.notes.push(format!("height: {NO_HEIGHT}")),
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<(), BakeError> {
        let refuse = |reason: String| Err(BakeError::Request(reason));
        let [width, height] = self.sheets[0].size(&self.grid);
        if width.max(height) > limits::OUTPUT_SIDE {
            return refuse(format!(
                "the flipbook would be {width} × {height}, past the limit of {} a side",
                limits::OUTPUT_SIDE
            ));
        }
        match (self.material_file, self.settings.format) {
            (Some(MaterialFile::Glb), Some(Format::Exr | Format::Raw)) => {
                return refuse("glTF holds PNG images only".to_owned());
            }
            (Some(MaterialFile::Tres), Some(Format::Raw)) => {
                return refuse("Godot does not read raw images".to_owned());
            }
            _ => {}
        }
        let needed = self.stage_memory;
        match memory::reserve(needed) {
            Err(OutOfMemory { free, .. }) => {
                let fitting = [self.grid.width, self.grid.height]
                    .map(|side| (f64::from(side) * (free as f64 / needed as f64).sqrt()) as u32);
                refuse(format!(
                    "the filters need {} MB of memory at this size, and {} MB are free; up to {}x{} would fit",
                    needed >> 20,
                    free >> 20,
                    fitting[0],
                    fitting[1]
                ))
            }
            Ok(()) => Ok(()),
        }
    }

    /// None on the plane.
    pub(super) fn atlas(&self, set: usize) -> Option<&Atlas> {
        self.staging.as_ref().map(|staging| &staging.atlases[set])
    }

    /// Those that have faces in a set, in order.
    pub(super) fn materials_in(&self, set: usize) -> Vec<usize> {
        let Some((staging, prop)) = self.staging.as_ref().zip(self.job.prop.as_ref()) else { return vec![0] };
        let slots = staging.slots_in_sets.iter().filter(|(_, own)| *own as usize == set);
        BTreeSet::from_iter(slots.map(|&(slot, _)| prop.graph_of(slot as usize))).into_iter().collect()
    }

    fn slots_of(&self, material: usize) -> Vec<u32> {
        self.job.prop.as_ref().map_or(Vec::new(), |prop| prop.slots_of(material))
    }

    fn setup(&self, material: usize, set: usize) -> Setup {
        let footprint = Footprint::of_bake(self.grid.texel(), self.grid.samples_across);
        let setup = match self.atlas(set) {
            Some(atlas) => Setup { model: atlas.facts(&self.slots_of(material)), ..Domain::Mesh(footprint).into() },
            None => Footprint { may_resample: self.resamples, ..footprint }.into(),
        };
        Setup { engine: self.order.engine, ..setup }
    }

    pub(super) fn is_animated(&self) -> bool {
        self.settings.frames.is_some() || self.settings.flipbook
    }

    pub(super) fn texels(&self) -> u64 {
        u64::from(self.grid.width) * u64::from(self.grid.height)
    }

    /// The materials of one set in one frame.
    pub(super) fn compile(&self, targets: &[Target], frame: u32, set: usize) -> Result<Vec<Coat>, BakeError> {
        let coat = |material: usize| {
            self.job.with_material(material, |graph| {
                let setup = Setup { fixes_values: true, ..self.setup(material, set) };
                let compiled = compile::compile(&at_frame(graph, frame), targets, setup)?;
                let mut failures = compiled.remarks.of_kind(Remark::Failure);
                failures.retain(|failure| !self.harmless_faults.contains(failure));
                BakeError::unless_empty(failures)?;
                Ok(Coat { material: material as u32, compiled, slots: self.slots_of(material) })
            })
        };
        self.materials_in(set).into_iter().map(coat).collect()
    }

    /// Some of the targets, with the very values that they have in the files.
    pub(super) fn compile_some(&self, targets: &[Target], frame: u32, set: usize) -> Result<Vec<Coat>, BakeError> {
        if !self.resamples {
            return self.compile(targets, frame, set);
        }
        // The other targets have a say in how finely it resamples.
        let mut coats = self.compile(&self.targets, frame, set)?;
        for Compiled { channels, .. } in coats.iter_mut().map(|coat| &mut coat.compiled) {
            *channels = targets.iter().map(|target| self.channels_of(target, channels)).collect();
        }
        Ok(coats)
    }

    /// The images of one sheet, and then any material files.
    fn paths_of(&self, sheet: &Sheet, folder: &Path) -> Vec<PathBuf> {
        let of_set = |set| self.order.outputs.iter().map(move |output| folder.join(sheet.file_name(output, set)));
        let images = self.sets.iter().flat_map(of_set);
        images.chain(self.engine_files(sheet, folder).into_iter().map(|file| file.path)).collect()
    }

    /// The files that running the plan would write. A map that turns out to be the same everywhere is left out then.
    pub fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.completed_for(folder).ok().flatten().as_ref().unwrap_or(self).own_paths(folder)
    }

    fn own_paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.sheets.iter().flat_map(|sheet| self.paths_of(sheet, folder)).collect()
    }

    /// Has the guard pass every file of the bake.
    #[doc(hidden)]
    pub fn claim(
        &self,
        folder: &Path,
        access: &Access,
        guard: &mut Guard,
        owner: &str,
    ) -> Result<Vec<Destination>, BakeError> {
        self.check_atlas(folder)?;
        guard.protect(self.job.materials().iter().chain([&self.job.graph]).flat_map(Graph::input_files));
        guard.protect(self.staging.iter().flat_map(|staging| staging.subject.files().cloned()));
        Ok(guard.claim(&self.own_paths(folder), access, owner)?)
    }

    /// The faults that do not stop this bake, since nothing that it makes needs their nodes.
    pub fn harmless_faults(&self) -> &[Fault] {
        &self.harmless_faults
    }

    /// What the user should know about the graph's nodes.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.notes.iter().cloned()
    }
}

fn at_frame(graph: &Graph, frame: u32) -> Graph {
    Graph { frame: frame as i32, ..graph.clone() }
}
