//! Decides which files a bake makes, and finds whatever would stop it, before anything is written.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::outputs::{Order, Output};
use super::preset::MaterialFile;
use super::{BakeError, BakeSettings, Channel, Format, review};
use crate::compile::{self, Compiled, Setup, Target};
use crate::eval::{Grid, peak_memory};
use crate::files::{Access, Destination, Grant, Guard, Use};
use crate::geometry::Model;
use crate::graph::{Address, Fault, Graph, Tree};
use crate::material::Map;
use crate::memory::OutOfMemory;
use crate::mesh::Atlas;
use crate::nodes::{Remark, SocketType};
use crate::surface::{Domain, Footprint};
use crate::{limits, memory};

/// The frames that go into one set of files, side by side and then downward.
pub(super) struct Sheet {
    pub frames: Vec<u32>,
    /// What follows the stem of each file's name.
    pub tag: String,
}

impl Sheet {
    /// As near a square as can be.
    pub fn columns(&self) -> u32 {
        (self.frames.len() as f32).sqrt().ceil() as u32
    }

    pub fn size(&self, cell: &Grid) -> [u32; 2] {
        [cell.width * self.columns(), cell.height * (self.frames.len() as u32).div_ceil(self.columns())]
    }

    pub fn file_name(&self, output: &Output) -> String {
        format!("{}{}.{}", output.stem, self.tag, output.format.extension())
    }
}

/// A bake that is ready to run.
pub struct Plan {
    pub(super) graph: Graph,
    pub(super) settings: BakeSettings,
    pub(super) grid: Grid,
    pub(super) model: Option<Model>,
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
    /// Those in nodes that no output needs.
    harmless_faults: Vec<Fault>,
    notes: Vec<String>,
}

impl Plan {
    /// Checks the graph and the settings. A fault in a node that none of the files needs is only noted.
    ///
    /// A model that the graph does not itself name is taken to be the caller's choice, and may be read.
    pub fn new(graph: &Graph, settings: &BakeSettings) -> Result<Self, BakeError> {
        let order = Order::new(graph, settings, settings.preset.map(|preset| preset.engine));
        Self::of(graph, settings, order.or_else(|error| BakeError::unless_empty(graph.faults()).and(Err(error)))?)
    }

    /// One PNG that looks as the editor shows the target.
    pub fn picture(graph: &Graph, settings: &BakeSettings, target: Target, stem: &str) -> Result<Self, BakeError> {
        let plain = BakeSettings { size: settings.size, samples: settings.samples, ..BakeSettings::default() };
        let order = Order { outputs: vec![Output::whole(stem.to_owned(), target, None)], ..Order::default() };
        Ok(Self { is_for_viewing: true, ..Self::of(graph, &plain, order)? })
    }

    pub(super) fn of(graph: &Graph, settings: &BakeSettings, order: Order) -> Result<Self, BakeError> {
        let channels = order.outputs.iter().flat_map(|output| &output.channels);
        let mut targets: IndexSet<_> = channels.filter_map(Channel::target).cloned().collect();
        // A material file has to say whether the alpha is a mask.
        if order.engine.is_some() && targets.contains(&Target::Map(Map::Alpha)) {
            targets.insert(Target::PartialAlpha);
        }
        targets.iter().try_for_each(|target| check(graph, target))?;
        let grid = Grid::new(settings.size.width(), settings.size.height(), settings.samples.across());
        let mut plan = Self {
            graph: graph.clone(),
            settings: settings.clone(),
            grid,
            model: settings.mesh.as_deref().map(|path| load_model(graph, path)).transpose()?,
            order,
            sheets: sheets(graph, settings),
            targets: targets.iter().cloned().collect(),
            is_for_viewing: false,
            material_file: settings.preset.and_then(|preset| preset.material),
            lacking_for_material: None,
            stage_memory: 0,
            resamples: true,
            harmless_faults: Vec::new(),
            notes: Vec::new(),
        };
        let first_frame = plan.graph_at(plan.sheets[0].frames[0]);
        let mut review = review(&first_frame, &plan.targets, plan.setup())?;
        if plan.model.is_none() {
            review.note_seams(&first_frame, &plan.targets)?;
        }
        let compiled = review.compiled;
        plan.harmless_faults = review.harmless_faults;
        plan.notes = review.notes;
        plan.check_blanks(&compiled)?;
        let content = |target: &Target| compiled.channels[targets.get_index_of(target).unwrap_or_default()].content;
        plan.order.outputs.iter_mut().try_for_each(|output| output.settle(content))?;
        // One made from a few maps would take the place of the whole material.
        if let Some(lacking) = plan.material_file.zip(plan.order.lacking()) {
            plan.lacking_for_material = Some(lacking);
            plan.material_file = None;
        }
        plan.stage_memory = peak_memory(&compiled.pipeline) * u64::from(plan.sheets[0].columns());
        plan.resamples = compiled.pipeline.resampling.is_some();
        plan.check_limits()?;

        if plan.model.as_ref().is_some_and(Atlas::overflows) {
            plan.notes.push(
                "some of the model's UVs lie outside the square from 0 to 1, and those parts get no texels".to_owned(),
            );
        }
        Ok(plan)
    }

    /// Refuses maps that would be black because the material has nothing for them.
    fn check_blanks(&mut self, compiled: &Compiled) -> Result<(), BakeError> {
        const NO_HEIGHT: &str = "the material has no Displacement and no Bump, so it has no height";
        let targets = self.targets.iter().zip(&compiled.channels);
        let blanks: Vec<_> = targets.filter(|(_, channels)| channels.is_blank).map(|(target, _)| target).collect();
        if blanks.iter().any(|&target| *target != Map::Height.into()) {
            let output = self.graph.root().active_output().map(|index| &self.graph.nodes[index]);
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

    fn setup(&self) -> Setup {
        let footprint = Footprint::of_bake(self.grid.texel(), self.grid.samples_across);
        let domain = match self.model {
            Some(_) => Domain::Mesh(footprint),
            None => Footprint { may_resample: self.resamples, ..footprint }.into(),
        };
        Setup { engine: self.order.engine, ..domain.into() }
    }

    pub(super) fn is_animated(&self) -> bool {
        self.settings.frames.is_some() || self.settings.flipbook
    }

    pub(super) fn texels(&self) -> u64 {
        u64::from(self.grid.width) * u64::from(self.grid.height)
    }

    fn graph_at(&self, frame: u32) -> Graph {
        Graph { frame: frame as i32, ..self.graph.clone() }
    }

    pub(super) fn compile(&self, targets: &[Target], frame: u32) -> Result<Compiled, BakeError> {
        let compiled = compile::compile(&self.graph_at(frame), targets, self.setup())?;
        let mut failures = compiled.remarks.of_kind(Remark::Failure);
        failures.retain(|failure| !self.harmless_faults.contains(failure));
        BakeError::unless_empty(failures)?;
        Ok(compiled)
    }

    /// Some of the targets, with the very values that they have in the files.
    pub(super) fn compile_some(&self, targets: &[Target], frame: u32) -> Result<Compiled, BakeError> {
        if !self.resamples {
            return self.compile(targets, frame);
        }
        // The other targets have a say in how finely it resamples.
        let all = self.compile(&self.targets, frame)?;
        let channels = targets.iter().map(|target| self.channels_of(target, &all.channels)).collect();
        Ok(Compiled { channels, ..all })
    }

    /// The images of one sheet, and then any material files.
    fn paths_of(&self, sheet: &Sheet, folder: &Path) -> Vec<PathBuf> {
        let images = self.order.outputs.iter().map(|output| folder.join(sheet.file_name(output)));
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
        guard.protect(self.graph.input_files());
        guard.protect(self.model.iter().flat_map(|model| model.files.clone()));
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

fn sheets(graph: &Graph, settings: &BakeSettings) -> Vec<Sheet> {
    match (settings.frames, settings.flipbook) {
        (None, false) => vec![Sheet { frames: vec![graph.frame.max(0) as u32], tag: String::new() }],
        (Some(frames), false) => {
            frames.all().map(|frame| Sheet { frames: vec![frame], tag: format!("_{frame:04}") }).collect()
        }
        (frames, true) => {
            let frames = frames.map_or(0..=graph.animation.frames - 1, |frames| frames.all()).collect();
            vec![Sheet { frames, tag: "_flipbook".to_owned() }]
        }
    }
}

fn load_model(graph: &Graph, path: &Path) -> Result<Model, BakeError> {
    let mut access = graph.origin.access.clone();
    if graph.model_file() != Some(path) {
        access.grant(Grant::new(path, Use::Read));
    }
    Model::load(path, &access).map_err(|source| BakeError::Model { path: path.to_owned(), source })
}

/// Refuses an output that the graph does not have.
pub(super) fn check(graph: &Graph, target: &Target) -> Result<(), BakeError> {
    let Target::Output { path, address } = target else { return Ok(()) };
    if graph.descend(path).and_then(|tree| tree.node(&address.node)).is_some_and(|node| node.declaration().is_none()) {
        return Err(BakeError::Faults(graph.faults()));
    }
    let tree = graph.descend(path).ok_or_else(|| "there is no such group".to_owned());
    tree.and_then(|tree| check_output(tree, address))
        .map_err(|reason| BakeError::Request(format!("cannot bake {address}: {reason}")))
}

fn check_output(tree: Tree<'_>, address: &Address) -> Result<(), String> {
    let port = tree.output_port(address).map_err(|error| error.0)?;
    match tree.carried_type(address) {
        _ if !port.in_use => Err("the node's settings switch that output off".to_owned()),
        Some(SocketType::Shader) => Err("it is a shader; bake its maps instead".to_owned()),
        Some(kind) if !kind.is_numeric() => Err(format!("it is a {}, which has no picture", kind.name())),
        _ => Ok(()),
    }
}
