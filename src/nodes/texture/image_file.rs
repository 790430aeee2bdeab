//! Reads the pictures of Image Texture nodes, and keeps the latest so that an edit does not read them again.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use image::{ImageDecoder, ImageReader};

use crate::limits;
use crate::program::Table;

/// The cache is trimmed to this many texels, or 1 GB.
const KEPT_TEXELS: usize = 1 << 26;

/// What is done to the alpha channel on reading.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Keep,
    /// Multiplies the colors by it.
    Associate,
    /// Sets it to 1.
    Ignore,
}

type Key = (PathBuf, SystemTime, u64, Alpha);

/// The stored values, with the bottom row first.
pub fn read(path: &Path, alpha: Alpha) -> Result<Arc<Table>, Box<dyn std::error::Error>> {
    static CACHE: Mutex<Vec<(Key, Arc<Table>)>> = Mutex::new(Vec::new());
    let metadata = path.metadata()?;
    let key = (path.to_owned(), metadata.modified()?, metadata.len(), alpha);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let table = match cache.iter().position(|(known, _)| *known == key) {
        Some(index) => cache.remove(index).1,
        None => Arc::new(decode(path, alpha)?),
    };
    cache.insert(0, (key, table.clone()));
    let mut texels = 0;
    cache.retain(|(_, table)| {
        texels += table.entries.len();
        texels <= KEPT_TEXELS || Arc::strong_count(table) > 1
    });
    Ok(table)
}

fn decode(path: &Path, alpha: Alpha) -> Result<Table, Box<dyn std::error::Error>> {
    let decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    if !(1..=limits::IMAGE_TEXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(
            format!("at {width} × {height} it is empty or past the limit of {} texels", limits::IMAGE_TEXELS).into()
        );
    }
    // Cycles multiplies within the file's own integers, and rounds down.
    let levels = match color.bytes_per_pixel() / color.channel_count() {
        1 => Some(255.0),
        2 => Some(65535.0),
        _ => None,
    };
    let times = |channel: f32, opacity: f32| {
        levels.map_or(channel * opacity, |levels: f32| (channel * opacity * levels + 1e-3).floor() / levels)
    };
    let pixels = image::DynamicImage::from_decoder(decoder)?.into_rgba32f();
    let entry = |&image::Rgba([red, green, blue, opacity]): &_| match alpha {
        Alpha::Associate if opacity != 1.0 => {
            [times(red, opacity), times(green, opacity), times(blue, opacity), opacity]
        }
        Alpha::Ignore => [red, green, blue, 1.0],
        _ => [red, green, blue, opacity],
    };
    Ok(Table { width, entries: pixels.rows().rev().flatten().map(entry).collect() })
}
