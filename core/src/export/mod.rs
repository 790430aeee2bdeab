//! A material in forms other than images.

pub mod shader;
pub mod terrain;

use crate::compile::CompileError;

/// The contents of a file, and what its user should know about it.
#[derive(Debug)]
pub struct Exported<T> {
    pub contents: T,
    pub notes: Vec<String>,
}

/// A file that goes beside an exported one.
#[derive(Debug)]
pub struct Companion {
    pub name: String,
    pub contents: Vec<u8>,
    /// For a file that the user goes on to edit. One that is there already stays, if it has all of these in it.
    pub stays_if_naming: Option<Vec<String>>,
}

/// Why a material cannot be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error(transparent)]
    Bake(#[from] crate::bake::BakeError),
    #[error(
        "its ramps, curves and noise tables hold more than the limit of {} entries for a shader; bake the maps instead",
        crate::limits::SHADER_TEXELS
    )]
    TooManyTexels,
    #[error("nothing is linked to the Material Output's Displacement, so the mesh would be flat")]
    Flat,
    #[error("a mesh has from 1 to the limit of {} quads a side", crate::limits::TERRAIN_SIDE)]
    TooManyQuads,
    #[error("some heights are infinite or not a number")]
    NotFinite,
    #[error(transparent)]
    Image(#[from] image::ImageError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("cannot translate the shader: {0}")]
    Translation(String),
}
