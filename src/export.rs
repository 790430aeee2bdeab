//! The files other than maps that a graph can be written as, from the command line and from the editor.

use noiseloom_core::bake::Size;
use noiseloom_core::eval::Grid;
use noiseloom_core::export::shader::{self, Language};
use noiseloom_core::export::{ExportError, Exported, terrain};
use noiseloom_core::graph::Graph;
use noiseloom_core::surface::{Domain, Footprint};

/// How many lie along each side of a mesh, unless the user says.
pub const USUAL_QUADS: u32 = 512;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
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

pub struct Export {
    pub kind: Kind,
    /// Whether a shader is a function of a point in 3D, and not of UV.
    pub is_solid: bool,
    /// That of a `.glb`'s maps, or of those whose texel a shader's Bumps step by.
    pub size: Size,
    pub quads: u32,
}

impl Kind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            #[cfg(feature = "gpu")]
            Self::Glsl => "glsl",
            Self::Glb => "glb",
            Self::Obj => "obj",
        }
    }
}

impl Export {
    pub fn of(&self, graph: &Graph) -> Result<Exported<Vec<u8>>, ExportError> {
        let domain = match self.is_solid {
            true => Domain::Solid { least_filter_width: 1.0 },
            false => Footprint::covering(Grid::new(self.size.width(), self.size.height(), 1).texel(), 1).into(),
        };
        let source = |language| {
            let Exported { contents, notes } = shader::export(graph, domain, language)?;
            Ok(Exported { contents: contents.into_bytes(), notes })
        };
        match self.kind {
            Kind::Wgsl => source(Language::Wgsl),
            #[cfg(feature = "gpu")]
            Kind::Glsl => source(Language::Glsl),
            Kind::Glb => terrain::glb(graph, terrain::mesh(graph, self.quads)?.contents, self.size),
            Kind::Obj => {
                let Exported { contents, notes } = terrain::mesh(graph, self.quads)?;
                Ok(Exported { contents: terrain::obj(&contents).into_bytes(), notes })
            }
        }
    }
}
