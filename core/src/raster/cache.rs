//! Keeps the pictures that were read last, so that neither an edit nor the next frame decodes them again.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::{Raster, RasterError, Reading, read};

/// Of pictures that nothing is using, no more than this many bytes stay when another is read.
const KEPT_BYTES: usize = 1 << 30;

#[derive(PartialEq)]
struct Key {
    path: PathBuf,
    modified: SystemTime,
    length: u64,
    reading: Reading,
}

/// [`read`], unless the file is as it was when that was last done.
pub fn read_cached(path: &Path, reading: Reading) -> Result<Arc<Raster>, RasterError> {
    /// In order of use, with the most recent first.
    static CACHE: Mutex<Vec<(Key, Arc<Raster>)>> = Mutex::new(Vec::new());

    let metadata = path.metadata()?;
    let key = Key { path: path.to_owned(), modified: metadata.modified()?, length: metadata.len(), reading };
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let raster = match cache.iter().position(|(known, _)| *known == key) {
        Some(index) => cache.remove(index).1,
        // Room is made only here. A graph holds all its pictures while it is compiled, so they all stay for the next time.
        None => {
            trim(&mut cache, KEPT_BYTES);
            let outcome = match read(path, reading) {
                Err(RasterError::Memory(_)) => {
                    trim(&mut cache, 0);
                    read(path, reading)
                }
                outcome => outcome,
            };
            Arc::new(outcome?)
        }
    };
    cache.insert(0, (key, raster.clone()));
    Ok(raster)
}

fn trim(cache: &mut Vec<(Key, Arc<Raster>)>, kept_bytes: usize) {
    let mut bytes = 0;
    cache.retain(|(_, raster)| {
        bytes += raster.full().bytes().len();
        bytes <= kept_bytes || Arc::strong_count(raster) > 1
    });
}
