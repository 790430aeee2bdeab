//! `noiseloom export`

use std::path::PathBuf;

use super::{Failed, GraphArguments, fail, write};
use crate::bake::Size;
use crate::compile::Domain;
use crate::eval::Grid;
use crate::export::shader::{self, Language};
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
    /// The size of map whose texel a shader's Bumps step by [default: 2048]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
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
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    let file = &arguments.file;
    let graph = arguments.graph.load_sound(file)?;
    let size = arguments.size.unwrap_or_default();
    let domain = match arguments.solid {
        true => Domain::Solid { least_filter_width: 1.0 },
        false => Footprint::covering(Grid::new(size.width(), size.height(), 1).texel(), 1).into(),
    };
    let (language, extension) = match arguments.to {
        Kind::Wgsl => (Language::Wgsl, "wgsl"),
        #[cfg(feature = "gpu")]
        Kind::Glsl => (Language::Glsl, "glsl"),
    };
    let source = shader::export(&graph, domain, language).map_err(|error| fail(file, error))?;
    write(
        &arguments.out.clone().unwrap_or_else(|| format!("{}.{extension}", safe_name(&graph.name)).into()),
        source.as_bytes(),
    )
}
