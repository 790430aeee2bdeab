//! Decides which files a bake makes, and finds whatever would stop it, before anything is written.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::mesh::Atlas;
use super::outputs::{Output, outputs};
use super::preset::MaterialFile;
use super::{BakeError, BakeSettings, Channel, Format, Samples};
use crate::compile::{self, Compiled, Domain, Map, Target};
use crate::eval::{Grid, passes};
use crate::files::safe_name;
use crate::geometry::Model;
use crate::graph::{Address, Graph, Tree};
use crate::limits;
use crate::nodes::{Footprint, Remark, SocketType};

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
    pub(super) outputs: Vec<Output>,
    pub(super) sheets: Vec<Sheet>,
    /// Everything that the outputs hold, once each.
    pub(super) targets: Vec<Target>,
    /// Whether a node's colors go through the sRGB curve, as a map's do.
    pub(super) is_for_viewing: bool,
    pub(super) material_file: Option<MaterialFile>,
    notes: Vec<String>,
}

impl Plan {
    /// Checks the graph and the settings.
    pub fn new(graph: &Graph, settings: &BakeSettings) -> Result<Self, BakeError> {
        BakeError::unless_empty(graph.faults())?;
        Self::of(graph, settings, outputs(graph, settings)?)
    }

    /// One PNG that looks as the editor shows the target.
    pub fn picture(graph: &Graph, settings: &BakeSettings, target: Target, stem: &str) -> Result<Self, BakeError> {
        BakeError::unless_empty(graph.faults())?;
        let plain = BakeSettings { size: settings.size, samples: settings.samples, ..BakeSettings::default() };
        Ok(Self {
            is_for_viewing: true,
            ..Self::of(graph, &plain, vec![Output::whole(stem.to_owned(), target, None)])?
        })
    }

    fn of(graph: &Graph, settings: &BakeSettings, outputs: Vec<Output>) -> Result<Self, BakeError> {
        let channels = outputs.iter().flat_map(|output| &output.channels);
        let targets: IndexSet<_> = channels.filter_map(Channel::target).cloned().collect();
        targets.iter().try_for_each(|target| check(graph, target))?;
        let grid = Grid::new(settings.size.width(), settings.size.height(), settings.samples.across());
        let load = |path: &PathBuf| Model::load(path).map_err(|source| BakeError::Model { path: path.clone(), source });
        let mut plan = Self {
            graph: graph.clone(),
            settings: settings.clone(),
            grid,
            model: settings.mesh.as_ref().map(load).transpose()?,
            outputs,
            sheets: sheets(graph, settings),
            targets: targets.iter().cloned().collect(),
            is_for_viewing: false,
            material_file: settings.preset.and_then(|preset| preset.material),
            notes: Vec::new(),
        };
        let compiled = plan.compile(&plan.targets, plan.sheets[0].frames[0])?;
        let content = |target: &Target| compiled.channels[targets.get_index_of(target).unwrap_or_default()].content;
        plan.outputs.iter_mut().try_for_each(|output| output.settle(content))?;
        if let Some(kind) = plan.material_file {
            // One made from a few maps would take the place of the whole material.
            let is_missing = |&map: &Map| {
                !matches!(map, Map::Height | Map::Ao) && !plan.outputs.iter().any(|output| output.holds(map))
            };
            if let Some(map) = compile::default_maps(graph)?.into_iter().find(is_missing) {
                plan.notes.push(format!("no .{} is written, since it needs {map} too", kind.extension()));
                plan.material_file = None;
            }
        }
        plan.check_limits(&compiled)?;

        plan.notes.extend(compiled.remarks.of_kind(Remark::Note).iter().map(ToString::to_string));
        if plan.model.as_ref().is_some_and(Atlas::overflows) {
            plan.notes.push(
                "some of the model's UVs lie outside the square from 0 to 1, and those parts get no texels".to_owned(),
            );
        }
        Ok(plan)
    }

    fn check_limits(&self, compiled: &Compiled) -> Result<(), BakeError> {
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
        let needed = passes::peak_memory(&compiled.executable) * u64::from(self.sheets[0].columns());
        match (needed > 0).then(free_memory).filter(|&free| free > 0 && free < needed) {
            Some(free) => {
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
            None => Ok(()),
        }
    }

    pub(super) fn compile(&self, targets: &[Target], frame: u32) -> Result<Compiled, BakeError> {
        let footprint = match self.settings.samples {
            Samples::ONE => Footprint::exact(self.grid.texel()),
            samples => Footprint::covering(self.grid.texel(), samples.across()),
        };
        let domain = self
            .model
            .as_ref()
            .map_or(footprint.into(), |_| Domain::Mesh { least_filter_width: footprint.least_filter_width });
        let compiled = compile::compile(&Graph { frame: frame as i32, ..self.graph.clone() }, targets, domain)?;
        BakeError::unless_empty(compiled.remarks.of_kind(Remark::Failure))?;
        Ok(compiled)
    }

    /// The images of one sheet, and then the engine's material file if there is one.
    pub(super) fn paths_of(&self, sheet: &Sheet, folder: &Path) -> Vec<PathBuf> {
        let material =
            self.material_file.map(|kind| format!("{}{}.{}", safe_name(&self.graph.name), sheet.tag, kind.extension()));
        self.outputs
            .iter()
            .map(|output| sheet.file_name(output))
            .chain(material)
            .map(|name| folder.join(name))
            .collect()
    }

    /// The files that running the plan would write.
    pub fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.sheets.iter().flat_map(|sheet| self.paths_of(sheet, folder)).collect()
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

/// In bytes, within a container's limit. 0 if the system does not say.
fn free_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return 0 };
    system.refresh_memory();
    system
        .available_memory()
        .min(system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss)))
}

/// Refuses an output that the graph does not have.
pub(super) fn check(graph: &Graph, target: &Target) -> Result<(), BakeError> {
    let Target::Output { path, address } = target else { return Ok(()) };
    let tree = graph.descend(path).ok_or_else(|| "there is no such group".to_owned());
    tree.and_then(|tree| check_output(tree, address))
        .map_err(|reason| BakeError::Request(format!("cannot bake {address}: {reason}")))
}

fn check_output(tree: Tree<'_>, address: &Address) -> Result<(), String> {
    let port = tree.output_port(address).map_err(|error| error.0)?;
    match tree.carried_type(address) {
        _ if !port.in_use => Err("the node's settings switch that output off".to_owned()),
        Some(SocketType::Shader) => Err("it is a shader; bake its maps instead".to_owned()),
        _ => Ok(()),
    }
}
