//! `noiseloom export`

use std::path::PathBuf;

use noiseloom_core::bake::Size;
use noiseloom_core::eval::Grid;
use noiseloom_core::export::shader::{self, Language};
use noiseloom_core::export::{Exported, terrain};
use noiseloom_core::files::safe_name;
use noiseloom_core::surface::{Domain, Footprint};

use super::graph::destination;
use super::{Failed, GraphArguments, fail, path, tell_notes, write};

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
    /// The displaced plane as binary glTF, with its maps
    Glb,
    /// The displaced plane as a Wavefront mesh
    Obj,
}

impl Kind {
    fn extension(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            #[cfg(feature = "gpu")]
            Self::Glsl => "glsl",
            Self::Glb => "glb",
            Self::Obj => "obj",
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    let file = &arguments.file;
    let graph = arguments.graph.load(file)?;
    let name = format!("{}.{}", safe_name(&graph.name), arguments.to.extension());
    let destination = destination(file, &graph, arguments.out.as_deref(), &name, Vec::new())?;
    let size = arguments.size.unwrap_or_default();
    let domain = match arguments.solid {
        true => Domain::Solid { least_filter_width: 1.0 },
        false => Footprint::covering(Grid::new(size.width(), size.height(), 1).texel(), 1).into(),
    };
    let source = |language| {
        let Exported { contents, notes } = shader::export(&graph, domain, language)?;
        Ok(Exported { contents: contents.into_bytes(), notes })
    };
    let mesh = || terrain::mesh(&graph, arguments.quads);
    let exported = match arguments.to {
        Kind::Wgsl => source(Language::Wgsl),
        #[cfg(feature = "gpu")]
        Kind::Glsl => source(Language::Glsl),
        Kind::Glb => mesh().and_then(|mesh| terrain::glb(&graph, mesh.contents, size)),
        Kind::Obj => {
            mesh().map(|mesh| Exported { contents: terrain::obj(&mesh.contents).into_bytes(), notes: mesh.notes })
        }
    };
    let exported = exported.map_err(|error| fail(file, error))?;
    tell_notes(file, &exported.notes);
    write(&destination, &exported.contents)
}
