//! Pictures from files, kept at the depth and with the channels that they were stored in.

mod cache;
mod decode;
mod edges;
mod error;
mod level;
mod mipmap;
mod openexr;

use std::sync::OnceLock;

pub use cache::read_cached;
pub use decode::{AlphaUse, ColorSpace, EXTENSIONS, Reading, read};
pub use error::RasterError;
pub use level::Level;

/// A picture, and its mipmaps once they have been asked for.
#[derive(Debug)]
pub struct Raster {
    full: Level,
    /// Whether the color channels hold sRGB, which is left for whoever samples them to decode.
    pub is_srgb: bool,
    /// Each has half the sides of the one before, down to one texel.
    mipmaps: OnceLock<Vec<Level>>,
    tiles: OnceLock<bool>,
}

impl Raster {
    fn new(full: Level, is_srgb: bool) -> Self {
        Self { full, is_srgb, mipmaps: OnceLock::new(), tiles: OnceLock::new() }
    }

    /// One magenta texel, which stands for a picture that cannot be read.
    pub fn missing() -> Self {
        Self::new(Level::new([1, 1], 3, vec![u8::MAX, 0, u8::MAX]), false)
    }

    /// The picture as it was read.
    pub fn full(&self) -> &Level {
        &self.full
    }

    /// Makes the mipmaps, if that has not been done.
    pub fn build_mipmaps(&self) {
        self.mipmaps.get_or_init(|| mipmap::chain(&self.full, self.is_srgb));
    }

    /// The full picture, and then any mipmaps.
    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        std::iter::once(&self.full).chain(self.mipmaps.get().into_iter().flatten())
    }

    /// Level 0 is the full picture, which also stands for a level that there is not.
    pub fn level(&self, level: usize) -> &Level {
        level.checked_sub(1).and_then(|index| self.mipmaps.get()?.get(index)).unwrap_or(&self.full)
    }

    /// Whether each edge continues at the opposite one.
    pub fn tiles(&self) -> bool {
        *self.tiles.get_or_init(|| edges::meet(&self.full))
    }
}

/// Comparing millions of texels would take longer than it could save, so a raster equals only itself.
impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
