//! Pictures that programs read, and the filters that make one from another.
//!
//! An image keeps the depth, the channels and the layout that its decoder gave it, so it is never copied.
//! What a stage of a pipeline makes is planar: one raster of floats for each channel.

mod cache;
mod decode;
mod drawing;
mod edges;
mod error;
mod filter;
mod level;
mod mipmap;
mod openexr;
mod palette;
mod places;
mod plane;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

pub use cache::read_cached;
pub use decode::{AlphaUse, ColorSpace, EXTENSIONS, Reading, read};
pub use drawing::{Alignment, Drawing, DrawingError, Lettering};
pub use error::RasterError;
pub use filter::{Filter, FilterRun, Resolution, Source, SurfaceFilter};
pub use level::Level;
pub use mipmap::with_mipmaps;
pub use places::{Place, Places};
pub use plane::Plane;

/// A picture, and its mipmaps once they have been asked for.
#[derive(Debug)]
pub struct Raster {
    id: u64,
    full: Level,
    /// Whether the color channels hold sRGB, which is left for whoever samples them to decode.
    pub is_srgb: bool,
    /// Each has half the sides of the one before, down to one texel.
    mipmaps: OnceLock<Vec<Level>>,
    tiles: OnceLock<bool>,
}

impl Raster {
    fn new(full: Level, is_srgb: bool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            full,
            is_srgb,
            mipmaps: OnceLock::new(),
            tiles: OnceLock::new(),
        }
    }

    /// One magenta texel, which stands for a picture that cannot be read.
    pub fn missing() -> Self {
        Self::new(Level::new([1, 1], 3, vec![u8::MAX, 0, u8::MAX]), false)
    }

    /// No other raster has had it, or will.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The picture at its full size.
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

impl From<Plane> for Raster {
    fn from(plane: Plane) -> Self {
        Self::new(Level::new([plane.width as u32, plane.height() as u32], 1, plane.values), false)
    }
}

/// Comparing millions of texels would take longer than it could save, so a raster equals only itself.
impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
