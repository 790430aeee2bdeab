//! Decides which files a bake makes, and finds whatever would stop it, before anything is written.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::group::{SizeGroup, at_frame};
use super::held::Holding;
use super::job::Job;
use super::outputs::{Order, Output, check_map_sizes};
use super::preset::MaterialFile;
use super::sheet::{Sheet, sheets};
use super::staging::{Staging, deciding_targets};
use super::targets::check_in_any;
use super::{BakeError, BakeSettings, BakedFile, Channel, Format, Prop, Sampling, dds, review};
use crate::compile::{Channels, Target, Usage};
use crate::eval::peak_memory;
use crate::files::{Access, Destination, Guard};
use crate::graph::{Fault, Graph};
use crate::material::{Content, Map};
use crate::memory::OutOfMemory;
use crate::mesh::{Coat, Palette, TextureSet};
use crate::{limits, memory};

/// A bake that is ready to run.
pub struct Plan {
    pub(super) job: Job,
    pub(super) settings: BakeSettings,
    /// None on the plane.
    pub(super) staging: Option<Staging>,
    /// The plane has one, with no name.
    pub(super) sets: Vec<TextureSet>,
    pub(super) order: Order,
    pub(super) sheets: Vec<Sheet>,
    /// There is one, unless some maps have sizes of their own.
    pub(super) groups: Vec<SizeGroup>,
    /// Whether a node's colors go through the sRGB curve, as a map's do.
    pub(super) is_for_viewing: bool,
    pub(super) material_file: Option<MaterialFile>,
    /// The preset's material file, and a map that keeps it from being made.
    pub(super) lacking_for_material: Option<(MaterialFile, Map)>,
    /// Whether a material reads the colors that a model is painted with.
    pub(super) has_baked_colors: bool,
    /// Whether a note stops the bake.
    pub(super) is_strict: bool,
    /// What each target's values mean.
    contents: HashMap<Target, Content>,
    /// Those in nodes that no output needs.
    harmless_faults: Vec<Fault>,
    notes: IndexSet<String>,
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
        let order = Order::new(&job, settings, settings.preset.and_then(|preset| preset.engine))?;
        Self::of(job, settings, order)
    }

    /// One PNG that looks as the editor shows the target.
    pub fn picture(graph: &Graph, settings: &BakeSettings, target: Target, stem: &str) -> Result<Self, BakeError> {
        let BakeSettings { size, samples, .. } = *settings;
        let plain = BakeSettings { size, samples, sampling: Some(Sampling::Texels), ..BakeSettings::default() };
        let output = Output::picture(stem, &target, settings.size);
        let order = Order { outputs: vec![output], usages: vec![Usage::default()], ..Order::default() };
        Ok(Self { is_for_viewing: true, ..Self::of(Job::new(graph, &plain)?, &plain, order)? })
    }

    /// The same bake, but one that fails and leaves the old files alone if it has anything to caution about.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub(super) fn of(job: Job, settings: &BakeSettings, order: Order) -> Result<Self, BakeError> {
        check_map_sizes(settings, &order.outputs)?;
        let targets = Vec::from_iter(IndexSet::<_>::from_iter(order.outputs.iter().flat_map(Output::targets).cloned()));
        targets.iter().try_for_each(|target| check_in_any(&job, target))?;
        let deciding = deciding_targets(&targets, order.engine.is_some());
        let staging = job.prop.as_ref().map(|prop| Staging::new(prop, &job.graph, settings, &deciding)).transpose()?;
        let mut plan = Self {
            sheets: sheets(&job.graph, settings),
            job,
            settings: settings.clone(),
            sets: staging.as_ref().map_or(vec![TextureSet::default()], |staging| staging.arrangement.sets.clone()),
            notes: staging.iter().flat_map(|staging| staging.arrangement.notes.clone()).collect(),
            staging,
            order,
            groups: Vec::new(),
            is_for_viewing: false,
            material_file: settings.preset.and_then(|preset| preset.material),
            lacking_for_material: None,
            has_baked_colors: false,
            is_strict: false,
            contents: HashMap::new(),
            harmless_faults: Vec::new(),
        };
        let mut channels = Vec::new();
        for size in IndexSet::<_>::from_iter(plan.order.outputs.iter().map(|output| output.size)) {
            channels.extend(plan.add_group(SizeGroup::new(&plan, size)?)?);
        }
        plan.check_blanks(&channels)?;
        plan.contents = channels.into_iter().map(|(target, channels)| (target, channels.content)).collect();
        plan.order.outputs.iter_mut().try_for_each(|output| output.settle(|target| plan.contents[target]))?;
        // One made from a few maps would take the place of the whole material.
        if let Some(lacking) = plan.material_file.zip(plan.order.lacking()) {
            plan.lacking_for_material = Some(lacking);
            plan.material_file = None;
        }
        plan.check_formats()?;
        plan.check_limits()?;
        Ok(plan)
    }

    /// Compiles the group's first frame, to learn what it will take. Gives each of its targets with their channels.
    fn add_group(&mut self, mut group: SizeGroup) -> Result<Vec<(Target, Channels)>, BakeError> {
        let materials = 0..self.job.materials().len();
        let coats = materials.map(|material| self.review(&group, material)).collect::<Result<Vec<_>, _>>()?;
        let pipelines = || coats.iter().map(|coat| &coat.compiled.pipeline);
        group.stage_memory = pipelines().map(peak_memory).sum::<u64>() * u64::from(self.sheets[0].columns());
        group.resamples = pipelines().any(|pipeline| pipeline.resampling.is_some());
        group.holding = Holding::choose(self, &group, &coats);
        let channels = group.targets.iter().cloned().zip(Palette::channels_of(&coats).0).collect();
        self.groups.push(group);
        Ok(channels)
    }

    /// Compiles the first frame of one material, and takes note of what its user should know.
    fn review(&mut self, group: &SizeGroup, material: usize) -> Result<Coat, BakeError> {
        let set = (0..self.sets.len()).find(|&set| self.materials_in(set).contains(&material)).unwrap_or_default();
        let mut review = self.job.with_material(material, |graph| {
            let first_frame = at_frame(graph, self.sheets[0].frames[0]);
            let mut review = review(&first_frame, &group.targets, group.setup(self, material, set))?;
            if self.staging.is_none() {
                review.note_seams(&first_frame, &group.targets)?;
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
    fn check_blanks(&mut self, channels: &[(Target, Channels)]) -> Result<(), BakeError> {
        const NO_HEIGHT: &str = "the material has no Displacement and no Bump, so it has no height";
        let blanks: Vec<_> =
            channels.iter().filter(|(_, channels)| channels.is_blank).map(|(target, _)| target).collect();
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
            count if count == channels.len() => return Err(BakeError::Blank(NO_HEIGHT)),
            _ => drop(self.notes.insert(format!("height: {NO_HEIGHT}"))),
        }
        Ok(())
    }

    fn check_formats(&mut self) -> Result<(), BakeError> {
        let refusal = match (self.material_file, self.settings.format) {
            (Some(MaterialFile::Glb), Some(Format::Exr | Format::Raw | Format::Dds)) => "glTF holds PNG images only",
            (Some(MaterialFile::Tres), Some(Format::Raw)) => "Godot does not read raw images",
            (Some(MaterialFile::Mtlx | MaterialFile::Usda), Some(Format::Raw | Format::Dds)) => {
                "MaterialX and USD take PNG or EXR images"
            }
            _ => {
                let has_part_blocks = |output: &Output| {
                    self.compression_of(output).is_some_and(|kind| !kind.fits(self.sheets[0].size(output)))
                };
                let note = "Direct3D takes a compressed image only if its sides are multiples of 4";
                self.notes.extend(self.order.outputs.iter().any(has_part_blocks).then(|| note.to_owned()));
                return Ok(());
            }
        };
        Err(BakeError::Request(refusal.to_owned()))
    }

    fn check_limits(&self) -> Result<(), BakeError> {
        let refuse = |reason: String| Err(BakeError::Request(reason));
        let sizes = || self.order.outputs.iter().map(|output| self.sheets[0].size(output));
        if let Some([width, height]) = sizes().find(|size| size.iter().any(|&side| side > limits::OUTPUT_SIDE)) {
            return refuse(format!(
                "the flipbook would be {width} × {height}, past the limit of {} a side",
                limits::OUTPUT_SIDE
            ));
        }
        let for_filters: u64 = self.groups.iter().map(|group| group.stage_memory).sum();
        let for_mipmaps: u64 =
            if self.settings.format == Some(Format::Dds) { sizes().map(dds::memory_for).sum() } else { 0 };
        let needed = for_filters + for_mipmaps;
        let Err(OutOfMemory { free, .. }) = memory::reserve(needed) else { return Ok(()) };
        let [width, height] = [self.settings.size.width(), self.settings.size.height()]
            .map(|side| (f64::from(side) * (free as f64 / needed as f64).sqrt()) as u32);
        refuse(format!(
            "the {} need {} MB of memory at this size, and {} MB are free; up to {width}x{height} would fit",
            if for_filters > for_mipmaps { "filters" } else { "mipmaps" },
            needed >> 20,
            free >> 20,
        ))
    }

    /// Those that have faces in a set, in order.
    pub(super) fn materials_in(&self, set: usize) -> Vec<usize> {
        let Some((staging, prop)) = self.staging.as_ref().zip(self.job.prop.as_ref()) else { return vec![0] };
        let slots = staging.slots_in_sets.iter().filter(|(_, own)| *own as usize == set);
        BTreeSet::from_iter(slots.map(|&(slot, _)| prop.graph_of(slot as usize))).into_iter().collect()
    }

    pub(super) fn is_animated(&self) -> bool {
        self.settings.frames.is_some() || self.settings.flipbook
    }

    /// Whether it writes frames or tiles, which all have to be stored alike.
    pub(super) fn is_in_pieces(&self) -> bool {
        self.is_animated() || self.settings.tiles.is_some()
    }

    pub(super) fn content_of(&self, target: &Target) -> Content {
        self.contents[target]
    }

    /// Whether a channel goes through the sRGB curve, in a file of whole numbers.
    pub(super) fn is_srgb(&self, channel: &Channel) -> bool {
        let is_for_the_eye = |target: &Target| self.is_for_viewing || matches!(target, Target::Map(_));
        channel.target().is_some_and(|target| self.content_of(target) == Content::Color && is_for_the_eye(target))
    }

    /// Whether a file is marked as sRGB.
    pub(super) fn stores_srgb(&self, output: &Output) -> bool {
        output.format.white().is_some() && output.splat_layers.is_empty() && self.is_srgb(&output.channels[0])
    }

    /// The files that running the plan would write. A map that turns out to be the same everywhere is left out then.
    pub fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.completed_for(folder).ok().flatten().as_ref().unwrap_or(self).own_paths(folder)
    }

    fn own_paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.outline(folder).into_iter().map(|file| folder.join(file.name)).collect()
    }

    /// What is known of those files beforehand: for each sheet its images, and then any material files.
    #[doc(hidden)]
    pub fn outline(&self, folder: &Path) -> Vec<BakedFile> {
        let mut files = Vec::new();
        for sheet in &self.sheets {
            for set in &self.sets {
                files.extend(self.order.outputs.iter().map(|output| BakedFile::image(self, sheet, set, output)));
            }
            files.extend(self.engine_files(sheet, folder).iter().map(|file| BakedFile::material(&file.path)));
        }
        files
    }

    /// Every file that it reads, but for those that an earlier bake has left.
    #[doc(hidden)]
    pub fn inputs(&self) -> Vec<PathBuf> {
        let of_graphs = self.job.materials().iter().chain([&self.job.graph]).flat_map(Graph::input_files);
        let of_models = self.staging.iter().flat_map(|staging| staging.subject.files().cloned());
        of_graphs.chain(of_models).chain(self.settings.preset.and_then(|preset| preset.file.clone())).collect()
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
        guard.protect(self.inputs());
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
