//! Paths of images are relative to the graph in its file, so that a project can be moved. In memory
//! they are absolute, so that the graph can be saved elsewhere or pasted into another.

use std::path::Path;

use path_clean::PathClean;

use super::{Graph, Node};
use crate::nodes::SettingKind;

impl Graph {
    /// Takes relative paths from the folder of `file`.
    pub fn anchor_paths(&mut self, file: &Path) {
        let folder = folder_of(file);
        // Files made on Windows may have backslashes, which no other system reads as separators.
        self.map_paths(|path| folder.join(path.replace('\\', "/")).clean().to_string_lossy().into_owned());
    }

    pub(super) fn with_paths_relative_to(&self, file: &Path) -> Self {
        let (mut graph, folder) = (self.clone(), folder_of(file));
        graph.map_paths(|path| {
            pathdiff::diff_paths(path, &folder)
                .map_or(path.to_owned(), |path| path.to_string_lossy().replace('\\', "/"))
        });
        graph
    }

    fn map_paths(&mut self, change: impl Fn(&str) -> String) {
        for (_, value) in self.bake.iter_mut().filter(|(key, _)| ["out", "mesh"].contains(&key.as_str())) {
            if let Some(path) = value.as_str().filter(|path| !path.starts_with(crate::files::LIBRARY_PREFIX)) {
                *value = change(path).into();
            }
        }
        self.update_every_node(|node: &Node| {
            let setting = node.declaration()?.settings.iter().find(|setting| setting.kind == SettingKind::Path)?;
            let path = Some(node.settings().path(setting.key)).filter(|path| !path.is_empty())?;
            Some(node.clone().setting(setting.key, change(path).as_str()))
        });
    }
}

fn folder_of(file: &Path) -> std::path::PathBuf {
    std::path::absolute(file).unwrap_or(file.to_owned()).join("..").clean()
}
