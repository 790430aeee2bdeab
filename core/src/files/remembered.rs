//! What the user has allowed in the editor, kept for its later runs and for the command line.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{Grant, folder_of, resolve, save};

/// Where noiseloom keeps its own files for this user.
pub fn data_folder() -> Option<PathBuf> {
    let folder = dirs::data_dir()?.join("noiseloom");
    // Beside the window's own settings.
    Some(if cfg!(windows) { folder.join("data") } else { folder })
}

/// A file that lists, for each folder of graphs, what they may use outside it.
///
/// It goes by folder so that a renamed graph keeps its leave, and one that is downloaded to elsewhere gains none.
#[derive(Clone)]
pub struct RememberedGrants(PathBuf);

type GrantsByFolder = BTreeMap<PathBuf, Vec<Grant>>;

impl RememberedGrants {
    pub fn in_folder(data_folder: &Path) -> Self {
        Self(data_folder.join("allowed.json"))
    }

    fn read(&self) -> io::Result<GrantsByFolder> {
        match std::fs::read(&self.0) {
            Ok(bytes) => Ok(serde_json::from_slice(&bytes)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(GrantsByFolder::new()),
            Err(error) => Err(error),
        }
    }

    /// A list that cannot be read allows nothing.
    pub fn of_graph(&self, graph_file: &Path) -> Vec<Grant> {
        self.read().unwrap_or_default().remove(&resolve(&folder_of(graph_file))).unwrap_or_default()
    }

    pub fn add(&self, graph_file: &Path, grants: &[Grant]) -> io::Result<()> {
        let mut all = self.read()?;
        let known = all.entry(resolve(&folder_of(graph_file))).or_default();
        let new: Vec<_> = grants.iter().filter(|grant| !known.contains(grant)).cloned().collect();
        if new.is_empty() {
            return Ok(());
        }
        known.extend(new);
        std::fs::create_dir_all(folder_of(&self.0))?;
        save(&self.0, &serde_json::to_vec_pretty(&all)?)
    }
}
