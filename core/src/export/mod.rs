//! A material in forms other than images.

#[cfg(feature = "gpu")]
mod glsl;
pub mod shader;
pub mod terrain;

use crate::compile::CompileError;

/// The contents of a file, and what its user should know about it.
#[derive(Debug)]
pub struct Exported<T> {
    pub contents: T,
    pub notes: Vec<String>,
}

/// Why a material cannot be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error(transparent)]
    Bake(#[from] crate::bake::BakeError),
    #[error(
        "its ramps, curves and images hold more than the limit of {} texels for a shader; bake the maps instead",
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
    #[error("cannot translate the shader to GLSL: {0}")]
    Translation(String),
}
