//! `noiseloom export`

use std::path::PathBuf;

use super::{Failed, GraphArguments, fail, write};
use crate::bake::Size;
use crate::compile::Domain;
use crate::eval::Grid;
use crate::export::shader::{self, Language};
use crate::export::terrain;
use crate::files::safe_name;
use crate::nodes::Footprint;

#[derive(clap::Args)]
pub struct Arguments {
    /// The graph to export
    file: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true)]
    to: Kind,
    /// The file to write [default: NAME.EXT]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Make the shader a function of a point in 3D, and not of UV
    #[arg(long)]
    solid: bool,
    /// The size of a .glb's maps, or of those whose texel a shader's Bumps step by [default: 2048]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// How many quads lie along each side of a mesh
    #[arg(long, value_name = "N", default_value_t = 512)]
    quads: u32,
    #[command(flatten)]
    graph: GraphArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A WGSL function
    Wgsl,
    /// A GLSL function
    #[cfg(feature = "gpu")]
    Glsl,
    /// The displaced plane as binary glTF, with its colors
    Glb,
    /// The displaced plane as a Wavefront mesh
    Obj,
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    let file = &arguments.file;
    let graph = arguments.graph.load_sound(file)?;
    let size = arguments.size.unwrap_or_default();
    let domain = match arguments.solid {
        true => Domain::Solid { least_filter_width: 1.0 },
        false => Footprint::covering(Grid::new(size.width(), size.height(), 1).texel(), 1).into(),
    };
    let source = |language| shader::export(&graph, domain, language).map(String::into_bytes);
    let mesh = || terrain::mesh(&graph, arguments.quads);
    let (contents, extension) = match arguments.to {
        Kind::Wgsl => (source(Language::Wgsl), "wgsl"),
        #[cfg(feature = "gpu")]
        Kind::Glsl => (source(Language::Glsl), "glsl"),
        Kind::Glb => (mesh().and_then(|mesh| terrain::glb(&graph, mesh, size)), "glb"),
        Kind::Obj => (mesh().map(|mesh| terrain::obj(&mesh).into_bytes()), "obj"),
    };
    let path = arguments.out.clone().unwrap_or_else(|| format!("{}.{extension}", safe_name(&graph.name)).into());
    write(&path, &contents.map_err(|error| fail(file, error))?)
}
