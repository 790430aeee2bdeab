//! `noiseloom export`

use std::path::PathBuf;

use noiseloom_core::bake::Size;
use noiseloom_core::files::safe_name;

use super::graph::destination;
use super::{Failed, GraphArguments, fail, path, tell_notes, write};
use crate::export::{Export, Kind, USUAL_QUADS};

#[derive(clap::Args)]
pub struct Arguments {
    /// The graph to export
    file: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true)]
    to: Kind,
    /// The file to write [default: NAME.EXT]
    #[arg(long, value_name = "FILE", value_parser = path())]
    out: Option<PathBuf>,
    /// Make the shader a function of a point in 3D, and not of UV
    #[arg(long)]
    solid: bool,
    /// The size of a .glb's maps, or of those whose texel a shader's Bumps step by [default: 2048]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// How many quads lie along each side of a mesh
    #[arg(long, value_name = "N", default_value_t = USUAL_QUADS)]
    quads: u32,
    #[command(flatten)]
    graph: GraphArguments,
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    let file = &arguments.file;
    let graph = arguments.graph.load(file)?;
    let name = format!("{}.{}", safe_name(&graph.name), arguments.to.extension());
    let destination = destination(file, &graph, arguments.out.as_deref(), &name, Vec::new())?;
    let size = arguments.size.unwrap_or_default();
    let export = Export { kind: arguments.to, is_solid: arguments.solid, size, quads: arguments.quads };
    let exported = export.of(&graph).map_err(|error| fail(file, error))?;
    tell_notes(file, &exported.notes);
    write(&destination, &exported.contents)
}
