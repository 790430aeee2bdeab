//! A material in forms other than images.

#[cfg(feature = "gpu")]
mod glsl;
pub mod shader;

use crate::compile::CompileError;

/// Why a material cannot be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error(
        "its images hold more than the limit of {} texels for a shader; bake the maps instead",
        crate::limits::SHADER_TEXELS
    )]
    TooManyTexels,
    #[error("cannot translate the shader to GLSL: {0}")]
    Translation(String),
}
