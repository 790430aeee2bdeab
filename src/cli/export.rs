//! `noiseloom export`

use std::path::{PathBuf, is_separator};

use noiseloom_core::bake::Size;
use noiseloom_core::files::file_name;

use super::{Failed, GraphArguments, fail, path, print_path, tell_notes};
use crate::export::{Export, Kind, USUAL_QUADS};

#[derive(clap::Args)]
pub struct Arguments {
    /// The graph to export
    file: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true)]
    to: Kind,
    /// The file to write, or its folder [default: NAME.EXT]
    #[arg(long, value_name = "FILE", value_parser = path())]
    out: Option<PathBuf>,
    /// Make the shader a function of a point in 3D, and not of UV
    #[arg(long)]
    solid: bool,
    /// The size of a .glb's maps, or of a shader's pictures; its Bumps step by a texel of that [default: 2048]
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
    let name = file_name(&graph.name, arguments.to.extension());
    let path = match &arguments.out {
        Some(out) if out.is_dir() || out.to_string_lossy().ends_with(is_separator) => out.join(name),
        Some(out) => out.clone(),
        None => name.into(),
    };
    let size = arguments.size.unwrap_or_default();
    let export = Export { kind: arguments.to, is_solid: arguments.solid, size, quads: arguments.quads };
    let exported = export.write(&graph, &path, arguments.out.is_some()).map_err(|error| fail(file, error))?;
    tell_notes(file, &exported.notes);
    exported.contents.iter().for_each(|path| print_path(path));
    Ok(())
}
