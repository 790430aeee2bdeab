//! Files that appear whole or not at all, and temporary ones that Ctrl+C does not leave behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{NamedTempFile, TempDir};

use super::swap::{Move, all_or_none, patient_rename};
use super::{Access, Destination, Guard, folder_of};

/// Every temporary file and folder that exists. The lock is held while one is made or put in its place.
fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file, and ends the process at once, whatever its other threads are doing.
pub fn exit_without_leftovers(status: i32) -> ! {
    let paths = temporaries();
    for path in paths.iter() {
        let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    }
    std::process::exit(status)
}

/// Takes a path off the list of [`temporaries`] when it is dropped.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        temporaries().retain(|path| *path != self.0);
    }
}

/// A temporary folder.
pub struct Scratch {
    folder: TempDir,
    _listed: Listed,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut paths = temporaries();
        let folder = tempfile::tempdir()?;
        paths.push(folder.path().to_owned());
        Ok(Self { _listed: Listed(folder.path().to_owned()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A file that is being written beside its destination. Dropped without being committed, it is deleted.
pub struct PendingFile {
    temporary: NamedTempFile,
    destination: Destination,
    _listed: Listed,
}

impl PendingFile {
    pub fn create(destination: &Destination) -> io::Result<Self> {
        let folder = folder_of(&destination.resolved);
        let mut paths = temporaries();
        // `create_new` gives the usual permissions, where the library's own would be private.
        let temporary =
            tempfile::Builder::new().prefix(".noiseloom-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&destination.resolved) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        paths.push(temporary.path().to_owned());
        Ok(Self { _listed: Listed(temporary.path().to_owned()), temporary, destination: destination.clone() })
    }

    /// Puts a whole new file at the destination in one step, so that a failure leaves the old one as it was.
    pub fn replace(destination: &Destination, contents: &[u8]) -> io::Result<()> {
        Self::replace_all([(destination, contents)]).map_err(|(_, error)| error)
    }

    /// The same for several, none of which is replaced before all are whole. An error comes with the file's path.
    pub fn replace_all<'a>(
        files: impl IntoIterator<Item = (&'a Destination, &'a [u8])>,
    ) -> Result<(), (PathBuf, io::Error)> {
        let fill = |destination: &Destination, contents: &[u8]| {
            let mut pending = Self::create(destination)?;
            pending.temporary.write_all(contents)?;
            pending.temporary.as_file().sync_all()?;
            Ok(pending)
        };
        let filled = files.into_iter().map(|(destination, contents)| {
            fill(destination, contents).map_err(|error| (destination.path().to_owned(), error))
        });
        Self::commit_all(filled.collect::<Result<_, _>>()?)
    }

    /// A handle to write through.
    pub fn handle(&self) -> io::Result<File> {
        self.temporary.as_file().try_clone()
    }

    /// Puts the files in their places, with no interrupt coming between them. An error comes with the file's path.
    pub fn commit_all(files: Vec<Self>) -> Result<(), (PathBuf, io::Error)> {
        // Dropping a file takes this lock, so they must outlive it.
        let _lock = temporaries();
        let moves: Vec<_> =
            files.iter().map(|file| Move { from: file.temporary.path(), to: &file.destination.resolved }).collect();
        let each_by = |rename: fn(&Path, &Path) -> io::Result<()>| {
            (0..).zip(&moves).try_for_each(|(number, step)| rename(step.from, step.to).map_err(|error| (number, error)))
        };
        let outcome = match moves.len() {
            _ if !cfg!(windows) => each_by(|from, to| fs::rename(from, to)),
            1 => each_by(patient_rename),
            _ => all_or_none(&moves, &patient_rename),
        };
        outcome.map_err(|(number, error)| (files[number].destination.path().to_owned(), error))
    }
}

/// Replaces the one file that the user or the calling program named.
pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let destination = Guard::default().claim_one(path, &Access::EVERYWHERE, "").map_err(io::Error::other)?;
    PendingFile::replace(&destination, contents)
}

/// Raises the limit on open files as far as the system lets it. A bake keeps all of its own open until they are whole.
pub fn allow_open_files() {
    #[cfg(unix)]
    let _ = rlimit::increase_nofile_limit(u64::MAX);
}
