//! Tells one version of a file from the next, without reading it.

use std::path::Path;
use std::time::SystemTime;

/// When a file was last written, and how long it is.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Stamp {
    pub modified: SystemTime,
    length: u64,
}

impl Stamp {
    /// None if the file is not there.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self { modified: metadata.modified().ok()?, length: metadata.len() })
    }
}
