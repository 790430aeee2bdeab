//! Tells contents apart.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// It changes with the contents. It is no defence against a file that was made to match.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Digest(String);

impl Digest {
    pub fn of_text(text: &str) -> Self {
        Self(format!("{:032x}", xxh3_128(text.as_bytes())))
    }

    /// None if it is not a regular file that can be read.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::of_open_file(&File::open(Some(path).filter(|path| path.is_file())?).ok()?).ok()
    }

    pub fn of_open_file(mut file: &File) -> io::Result<Self> {
        let mut hasher = Xxh3Default::new();
        file.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 18, file), &mut hasher)?;
        Ok(Self(format!("{:032x}", hasher.digest128())))
    }

    /// In hexadecimal.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}
