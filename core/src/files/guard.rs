//! Decides whether a command may replace a file.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use file_id::{FileId, get_file_id};

use super::{Access, Denied, Use, resolve};

/// Why a file may not be written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// Only the graph asks for that place.
    #[error(transparent)]
    Denied(#[from] Denied),
    /// The command reads it.
    #[error("it would overwrite {}, which is one of its inputs; write to another place", .0.display())]
    Input(PathBuf),
    /// The command writes it already.
    #[error("it would overwrite {}, written for {owner}; give the graphs different names", .path.display())]
    Taken {
        /// The file.
        path: PathBuf,
        /// The graph that came first.
        owner: String,
    },
    /// Its permissions say that it is not to change.
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    /// It is a folder, a device or the like.
    #[error("{} is there already, and is not a regular file", .0.display())]
    NotAFile(PathBuf),
}

/// A path that a [`Guard`] has passed.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    /// Through a symbolic link, it is the target that is replaced.
    pub(super) resolved: PathBuf,
}

impl Destination {
    /// As it was spelt.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// What one command reads, and what it has set out to write.
#[derive(Default)]
pub struct Guard {
    /// Known by identity, which sees through links, mounts and letter case.
    inputs: Vec<FileId>,
    /// The owner of each claimed file, by [`claim_key`].
    claims: HashMap<String, String>,
}

/// Names that differ only in letter case are one file on Windows and macOS.
fn claim_key(resolved: &Path) -> String {
    resolved.to_string_lossy().to_lowercase()
}

impl Guard {
    /// Keeps these files from being replaced.
    pub fn protect(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.inputs.extend(files.into_iter().filter_map(|file| get_file_id(file).ok()));
    }

    /// Passes all of the paths or none. `owner` is what a later claim to one of them is told about.
    pub fn claim(&mut self, paths: &[PathBuf], access: &Access, owner: &str) -> Result<Vec<Destination>, Refusal> {
        let mut claims = HashMap::new();
        let mut destinations = Vec::new();
        for path in paths {
            access.check(path, Use::Write)?;
            let resolved = resolve(path);
            let key = claim_key(&resolved);
            if let Some(owner) = self.claims.get(&key).or(claims.get(&key)) {
                return Err(Refusal::Taken { path: path.clone(), owner: owner.clone() });
            }
            self.check_replaceable(path, &resolved)?;
            claims.insert(key, owner.to_owned());
            destinations.push(Destination { path: path.clone(), resolved });
        }
        self.claims.extend(claims);
        Ok(destinations)
    }

    /// Keeps later claims off files that are up to date, and so will not be written.
    pub fn keep(&mut self, paths: &[PathBuf], owner: &str) -> Result<(), Refusal> {
        let keys: Vec<_> = paths.iter().map(|path| claim_key(&resolve(path))).collect();
        if let Some((path, owner)) = paths.iter().zip(&keys).find_map(|(path, key)| Some((path, self.claims.get(key)?)))
        {
            return Err(Refusal::Taken { path: path.clone(), owner: owner.clone() });
        }
        self.claims.extend(keys.into_iter().map(|key| (key, owner.to_owned())));
        Ok(())
    }

    /// [`Guard::claim`] for one file.
    pub fn claim_one(&mut self, path: &Path, access: &Access, owner: &str) -> Result<Destination, Refusal> {
        Ok(self.claim(&[path.to_owned()], access, owner)?.remove(0))
    }

    /// The path as it is spelt may lead through folders that have yet to be made.
    fn check_replaceable(&self, path: &Path, resolved: &Path) -> Result<(), Refusal> {
        let Ok(metadata) = fs::metadata(resolved) else { return Ok(()) };
        if !metadata.is_file() {
            return Err(Refusal::NotAFile(path.to_owned()));
        }
        if get_file_id(resolved).is_ok_and(|id| self.inputs.contains(&id)) {
            return Err(Refusal::Input(path.to_owned()));
        }
        // A file is replaced by renaming, which asks only the folder's permissions. So the file's own are asked here.
        let is_forbidden = || {
            OpenOptions::new()
                .write(true)
                .open(resolved)
                .is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
        };
        if metadata.permissions().readonly() || is_forbidden() {
            return Err(Refusal::ReadOnly(path.to_owned()));
        }
        Ok(())
    }
}
