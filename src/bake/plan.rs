//! Decides which files a bake makes, and finds whatever would stop it, before anything is written.

use std::path::{Path, PathBuf};

use super::{BakeError, BakeSettings, Format, Samples, Size};
use crate::compile::{self, Compiled, Content, Map, Target};
use crate::eval::Grid;
use crate::files::safe_name;
use crate::graph::{Address, Graph, Tree};
use crate::nodes::{Footprint, Remark, SocketType};

/// One file of a bake.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub file_name: String,
    pub target: Target,
    pub format: Format,
    pub channel_count: usize,
    /// Whether the values are stored through the sRGB curve.
    pub srgb: bool,
}

/// A bake that is ready to run.
pub struct Plan {
    pub(super) graph: Graph,
    pub(super) size: Size,
    pub(super) grid: Grid,
    pub(super) footprint: Footprint,
    pub(super) outputs: Vec<Output>,
    pub(super) compiled: Compiled,
}

impl Plan {
    /// Checks the graph and compiles it.
    pub fn new(graph: &Graph, settings: &BakeSettings) -> Result<Self, BakeError> {
        let nodes: Vec<_> = settings.nodes.iter().cloned().map(Target::from).collect();
        check(graph, &nodes)?;
        let maps = if settings.maps.is_empty() && nodes.is_empty() {
            compile::default_maps(graph)?
        } else {
            settings.maps.clone()
        };
        let targets: indexmap::IndexSet<_> = maps.into_iter().map(Target::from).chain(nodes).collect();
        let targets: Vec<_> = targets.into_iter().collect();

        let plan = Self::of(graph, settings, targets)?;

        let mut seen = std::collections::HashSet::new();
        match plan.outputs.iter().find(|output| !seen.insert(output.file_name.to_lowercase())) {
            Some(twin) => {
                Err(BakeError::Request(format!("two outputs would both be called {}; rename a node", twin.file_name)))
            }
            None => Ok(plan),
        }
    }

    /// One PNG that looks as the editor shows the target: a node's colors go through the sRGB curve too.
    pub fn picture(graph: &Graph, settings: &BakeSettings, target: Target, file_name: &str) -> Result<Self, BakeError> {
        check(graph, &[])?;
        let mut plan = Self::of(graph, &BakeSettings { format: None, ..settings.clone() }, vec![target])?;
        plan.outputs[0].file_name = file_name.to_owned();
        plan.outputs[0].srgb = plan.compiled.channels[0].content == Content::Color;
        Ok(plan)
    }

    fn of(graph: &Graph, settings: &BakeSettings, targets: Vec<Target>) -> Result<Self, BakeError> {
        let BakeSettings { size, samples, .. } = *settings;
        let grid = Grid::new(size.width(), size.height(), samples.across());
        let footprint = if samples == Samples::ONE {
            Footprint::exact(grid.texel())
        } else {
            Footprint::covering(grid.texel(), samples.across())
        };
        let compiled = compile::compile(graph, &targets, footprint)?;
        BakeError::unless_empty(compiled.remarks.of_kind(Remark::Failure))?;
        let outputs = targets
            .into_iter()
            .zip(&compiled.channels)
            .map(|(target, channels)| output(graph, settings, target, channels.content));
        Ok(Self { graph: graph.clone(), size, grid, footprint, outputs: outputs.collect(), compiled })
    }

    /// What the user should know about the graph's nodes.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.compiled.remarks.of_kind(Remark::Note).into_iter().map(|note| note.to_string())
    }

    /// The files that running the plan would write.
    pub fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.outputs.iter().map(|output| folder.join(&output.file_name)).collect()
    }
}

/// Refuses a graph with faults, and outputs that it does not have.
pub(super) fn check(graph: &Graph, targets: &[Target]) -> Result<(), BakeError> {
    BakeError::unless_empty(graph.faults())?;
    targets.iter().try_for_each(|target| match target {
        Target::Output { path, address } => {
            let tree = graph.descend(path).ok_or_else(|| "there is no such group".to_owned());
            tree.and_then(|tree| check_output(tree, address))
                .map_err(|reason| BakeError::Request(format!("cannot bake {address}: {reason}")))
        }
        _ => Ok(()),
    })
}

fn check_output(tree: Tree<'_>, address: &Address) -> Result<(), String> {
    let port = tree.output_port(address).map_err(|error| error.0)?;
    match tree.carried_type(address) {
        _ if !port.in_use => Err("the node's settings switch that output off".to_owned()),
        Some(SocketType::Shader) => Err("it is a shader; bake its maps instead".to_owned()),
        _ => Ok(()),
    }
}

fn output(graph: &Graph, settings: &BakeSettings, target: Target, content: Content) -> Output {
    let format =
        settings.format.unwrap_or(if target == Target::Map(Map::Height) { Format::Png16 } else { Format::Png });
    let suffix = match &target {
        Target::Map(map) => map.key().to_owned(),
        Target::Scattering => "scattering".to_owned(),
        Target::Density => "density".to_owned(),
        Target::Output { address, .. } => format!("{}_{}", safe_name(&address.node), safe_name(&address.socket)),
    };
    Output {
        file_name: format!("{}_{suffix}.{}", safe_name(&graph.name), format.extension()),
        channel_count: if content == Content::Grey && format != Format::Exr { 1 } else { 3 },
        srgb: content == Content::Color && matches!(target, Target::Map(_)) && format != Format::Exr,
        target,
        format,
    }
}
