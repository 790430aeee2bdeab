//! What is known of a graph beyond what its file says.

use std::path::{Path, PathBuf};

use crate::files::{Access, folder_of};

/// Where a graph came from, and so which files it may use. None of this is saved, or counts when graphs are compared.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The file that it was read from.
    pub file: Option<PathBuf>,
    /// A name that only came from the file's. It is not saved, so that a copy of the file bakes under its own.
    pub implied_name: Option<String>,
    /// Where the paths in the graph may lead.
    pub access: Access,
}

impl Origin {
    /// That of a graph in this file, which may use its own folder.
    pub fn of_file(file: &Path) -> Self {
        let folder = folder_of(file);
        Self {
            file: Some(folder.join(file.file_name().unwrap_or_default())),
            implied_name: None,
            access: Access::NOWHERE.with_own_folder(&folder),
        }
    }

    /// That of a graph that has yet to be saved, which may use no file until it is allowed to.
    pub fn without_folder() -> Self {
        Self { access: Access::NOWHERE, ..Self::default() }
    }

    /// That of a graph that came as text, whose paths start from the working folder.
    pub fn of_text() -> Self {
        Self { access: Access::NOWHERE.with_own_folder(Path::new(".")), ..Self::default() }
    }
}

/// That of a graph that is built in code, whose paths are the program's own choice.
impl Default for Origin {
    fn default() -> Self {
        Self { file: None, implied_name: None, access: Access::EVERYWHERE }
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
