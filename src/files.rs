//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// What starts the name of something that is built in, where a path could stand.
pub const LIBRARY_PREFIX: &str = "library:";

/// A file that is being written beside its destination. Dropped without [`PendingFile::commit`], it is deleted.
pub struct PendingFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl PendingFile {
    pub fn create(destination: &Path) -> io::Result<Self> {
        // Through a symbolic link, it is the target that is replaced.
        let destination = fs::canonicalize(destination).or_else(|_| std::path::absolute(destination))?;
        let folder = destination.parent().unwrap_or(Path::new("."));
        // `create_new` gives the usual permissions, where the library's own would be private.
        let temporary =
            tempfile::Builder::new().prefix(".noiseloom-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&destination) {
            if !old.is_file() {
                return Err(io::Error::other("what is there is not a regular file"));
            }
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { temporary, destination })
    }

    /// A handle to write through.
    pub fn handle(&self) -> io::Result<File> {
        self.temporary.as_file().try_clone()
    }

    /// Puts the file in its place, in one step.
    pub fn commit(self) -> io::Result<()> {
        self.temporary.persist(self.destination)?;
        Ok(())
    }
}

/// `name` made fit to be part of a file name on any system. It cannot lead out of a folder.
pub fn safe_name(name: &str) -> String {
    /// In bytes. Three such parts still fit the usual limit of 255.
    const LONGEST: usize = 80;
    let safe = |letter: char| if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter };
    let mut name: String = name.trim().trim_start_matches(['.', '/', '\\', '-']).chars().map(safe).collect();
    name.truncate(name.floor_char_boundary(LONGEST));
    if name.is_empty() { "material".to_owned() } else { name }
}

/// Puts a whole new file at `path` in one step, so that a failure leaves the old one as it was.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut pending = PendingFile::create(path)?;
    pending.temporary.write_all(contents)?;
    pending.temporary.as_file().sync_all()?;
    pending.commit()
}
