//! The files other than maps that a graph can be written as, from the command line and from the editor.

use std::path::{Path, PathBuf};

use noiseloom_core::bake::{BakeError, Size};
use noiseloom_core::eval::Grid;
use noiseloom_core::export::shader::{self, Language};
use noiseloom_core::export::{Companion, ExportError, Exported, terrain};
use noiseloom_core::files::{Access, Grant, Guard, PendingFile, Use, folder_of};
use noiseloom_core::graph::Graph;
use noiseloom_core::surface::{Domain, Footprint};

/// How many lie along each side of a mesh, unless the user says.
pub const USUAL_QUADS: u32 = 512;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// A WGSL function
    Wgsl,
    /// A GLSL function
    #[cfg(feature = "gpu")]
    Glsl,
    /// An HLSL function
    #[cfg(feature = "gpu")]
    Hlsl,
    /// A spatial shader for Godot 4
    #[cfg(feature = "gpu")]
    Gdshader,
    /// The displaced plane as binary glTF, with its maps
    Glb,
    /// The displaced plane as a Wavefront mesh
    Obj,
}

pub struct Export {
    pub kind: Kind,
    /// Whether a shader is a function of a point in 3D, and not of UV.
    pub is_solid: bool,
    /// That of a `.glb`'s maps, or of a shader's pictures. A shader's Bumps step by a texel of it.
    pub size: Size,
    pub quads: u32,
}

/// The contents of the file, and those that go beside it.
type Files = (Vec<u8>, Vec<Companion>);

impl Kind {
    /// None for a mesh.
    fn language(self) -> Option<Language> {
        match self {
            Self::Wgsl => Some(Language::Wgsl),
            #[cfg(feature = "gpu")]
            Self::Glsl => Some(Language::Glsl),
            #[cfg(feature = "gpu")]
            Self::Hlsl => Some(Language::Hlsl),
            #[cfg(feature = "gpu")]
            Self::Gdshader => Some(Language::Godot),
            Self::Glb | Self::Obj => None,
        }
    }

    pub fn extension(self) -> &'static str {
        self.language().map_or(if self == Self::Glb { "glb" } else { "obj" }, Language::extension)
    }
}

impl Export {
    /// Writes the file, and any that go beside it, all or none. Gives their paths.
    ///
    /// A path that the user has chosen brings leave to write those others too. Any other is held to the graph's access.
    pub fn write(&self, graph: &Graph, path: &Path, is_chosen: bool) -> Result<Exported<Vec<PathBuf>>, ExportError> {
        let mut access: Access = graph.origin.access.clone();
        if is_chosen {
            [path, &folder_of(path)].into_iter().for_each(|place| access.grant(Grant::new(place, Use::Write)));
        }
        let mut guard = Guard::default();
        guard.protect(graph.input_files());
        let mut claim = |path: &Path| guard.claim_one(path, &access, &graph.name).map_err(BakeError::from);
        let destination = claim(path)?;

        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Exported { contents: (contents, companions), notes } = self.of(graph, &name)?;
        let mut files = vec![(destination, contents)];
        for Companion { name, contents, stays_if_naming } in companions {
            let path = path.with_file_name(name);
            let old = stays_if_naming.and_then(|words| Some((words, std::fs::read_to_string(&path).ok()?)));
            if !old.is_some_and(|(words, old)| words.iter().all(|word| old.contains(word))) {
                files.push((claim(&path)?, contents));
            }
        }

        let unwritable = |(path, source)| BakeError::Write { path, source };
        std::fs::create_dir_all(folder_of(path)).map_err(|error| unwritable((path.to_owned(), error)))?;
        PendingFile::replace_all(files.iter().map(|(destination, contents)| (destination, &contents[..])))
            .map_err(unwritable)?;
        Ok(Exported { contents: files.iter().map(|(destination, _)| destination.path().to_owned()).collect(), notes })
    }

    fn of(&self, graph: &Graph, file_name: &str) -> Result<Exported<Files>, ExportError> {
        let domain = match self.is_solid {
            true => Domain::Solid { least_filter_width: 1.0 },
            false => Footprint::covering(Grid::new(self.size.width(), self.size.height(), 1).texel(), 1).into(),
        };
        if let Some(language) = self.kind.language() {
            let Exported { contents, notes } = shader::export(graph, domain, language, file_name)?;
            return Ok(Exported { contents: (contents.source.into_bytes(), contents.companions), notes });
        }
        let mesh = terrain::mesh(graph, self.quads)?;
        let Exported { contents, notes } = match self.kind {
            Kind::Glb => terrain::glb(graph, mesh.contents, self.size)?,
            _ => Exported { contents: terrain::obj(&mesh.contents).into_bytes(), notes: mesh.notes },
        };
        Ok(Exported { contents: (contents, Vec::new()), notes })
    }
}
