//! Where a graph may read and write. A graph can come from anyone, so the paths in it do not count as the user's wish.

use std::path::{Path, PathBuf};

use super::{DEFAULT_FOLDER, folder_of, resolve};

/// What is done with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    /// As an image or a model is.
    Read,
    /// As a map is.
    Write,
}

/// Leave to use one file, or everything under a folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Grant {
    /// With its symbolic links followed.
    pub path: PathBuf,
    /// What may be done there.
    #[serde(rename = "use")]
    pub usage: Use,
}

impl Grant {
    /// For the file or folder that `path` leads to now.
    pub fn new(path: &Path, usage: Use) -> Self {
        Self { path: resolve(path), usage }
    }
}

/// A graph names a path that it has no leave to use.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "the graph may not {} {}, which lies outside its own folder; if you trust the graph, allow that folder: --allow {}",
    if *.usage == Use::Read { "read" } else { "write" },
    .path.display(),
    folder_of(.path).display()
)]
pub struct Denied {
    /// The file, with its symbolic links followed.
    pub path: PathBuf,
    /// What the graph would do with it.
    pub usage: Use,
}

impl Denied {
    /// What would let the graph go on: the same use of the file's folder.
    pub fn remedy(&self) -> Grant {
        Grant { path: folder_of(&self.path), usage: self.usage }
    }
}

/// The places that a graph may use.
#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    is_unlimited: bool,
    /// The graph's own folder, and on the command line the working folder.
    own_folders: Vec<PathBuf>,
    /// What the user has allowed beyond those.
    grants: Vec<Grant>,
}

impl Access {
    /// For the paths that a user or a program chose.
    pub const EVERYWHERE: Self = Self { is_unlimited: true, own_folders: Vec::new(), grants: Vec::new() };
    /// For a graph that has no folder yet.
    pub const NOWHERE: Self = Self { is_unlimited: false, own_folders: Vec::new(), grants: Vec::new() };

    /// With one more folder that counts as the graph's own.
    pub fn with_own_folder(mut self, folder: &Path) -> Self {
        self.own_folders.push(resolve(folder));
        self
    }

    /// What the user has allowed.
    pub fn grants(&self) -> &[Grant] {
        &self.grants
    }

    /// Records the user's say.
    pub fn grant(&mut self, grant: Grant) {
        if !self.grants.contains(&grant) {
            self.grants.push(grant);
        }
    }

    /// Allows both reading and writing under a folder, as `--allow` does.
    pub fn allow(&mut self, folder: impl AsRef<Path>) {
        for usage in [Use::Read, Use::Write] {
            self.grant(Grant::new(folder.as_ref(), usage));
        }
    }

    /// Judges a file by where its path really leads.
    pub fn check(&self, file: &Path, usage: Use) -> Result<(), Denied> {
        if self.is_unlimited {
            return Ok(());
        }
        let path = resolve(file);
        let is_own = self.own_folders.iter().any(|folder| is_own_file(folder, &path));
        let is_granted = self.grants.iter().any(|grant| grant.usage == usage && path.starts_with(&grant.path));
        if is_own || is_granted { Ok(()) } else { Err(Denied { path, usage }) }
    }
}

/// A graph that was saved into the home folder, or above it, must not thereby reach all of the user's files.
fn is_own_file(folder: &Path, file: &Path) -> bool {
    let holds_home = std::env::home_dir().is_some_and(|home| resolve(&home).starts_with(folder));
    if holds_home {
        file.parent() == Some(folder) || file.starts_with(folder.join(DEFAULT_FOLDER))
    } else {
        file.starts_with(folder)
    }
}
