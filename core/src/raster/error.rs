//! Why a picture cannot be read, and the check of its size that comes before any decoding.

use crate::limits;
use crate::memory::{self, OutOfMemory};

/// Why a picture cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum RasterError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Image(#[from] image::ImageError),
    #[error(transparent)]
    Exr(#[from] exr::error::Error),
    #[error(transparent)]
    Tiff(#[from] tiff::TiffError),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it has no channels R, G and B, nor a grey one")]
    Channels,
    #[error("at {0} × {1} it is empty or past the limit of {limit} texels", limit = limits::IMAGE_TEXELS)]
    Size(u64, u64),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

/// Refuses a picture that is past the limit, or that would not fit in memory with its mipmaps.
pub(super) fn check_size([width, height]: [u64; 2], bytes_a_texel: u64) -> Result<(), RasterError> {
    let texels = width.saturating_mul(height);
    if !(1..=limits::IMAGE_TEXELS).contains(&texels) {
        return Err(RasterError::Size(width, height));
    }
    Ok(memory::reserve(texels * bytes_a_texel * 4 / 3)?)
}
