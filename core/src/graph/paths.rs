//! Paths of images are relative to the graph in its file, so that a project can be moved. In memory
//! they are absolute, so that the graph can be saved elsewhere or pasted into another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::GroupSource;
use super::{Graph, Node, Origin};
use crate::files::{
    self, DEFAULT_FOLDER, Grant, Use, anchor, expand_home, folder_of, is_built_in, is_json, relative_to,
};
use crate::nodes::SettingKind;

/// The key of the node's file setting, and its value.
fn path_setting(node: &Node) -> Option<(&'static str, &str)> {
    let setting = node.declaration()?.settings.iter().find(|setting| matches!(setting.kind, SettingKind::Path(_)))?;
    let path = node.settings().text(setting.key);
    (!path.is_empty()).then_some((setting.key, path))
}

impl Graph {
    /// Takes relative paths from the folder of `file`.
    pub fn anchor_paths(&mut self, file: &Path) {
        let folder = folder_of(file);
        self.map_paths(|path| {
            // Files made on Windows may have backslashes, which no other system reads as separators.
            let path = expand_home(Path::new(&path.replace('\\', "/")));
            anchor(&folder, &path).to_string_lossy().into_owned()
        });
    }

    pub(super) fn with_paths_relative_to(&self, file: &Path) -> Self {
        let folder = folder_of(file);
        let mut graph = self.clone();
        graph.map_paths(|path| {
            let relative = relative_to(&folder, Path::new(path)).to_string_lossy().replace('\\', "/");
            // A folder that is really called `~` must not be read back as the home folder.
            if Path::new(&relative).starts_with("~") { format!("./{relative}") } else { relative }
        });
        graph
    }

    /// Changes every path in the graph.
    #[doc(hidden)]
    pub fn map_paths(&mut self, change: impl Fn(&str) -> String) {
        for (key, value) in &mut self.bake {
            let is_path = |text: &&str| match key.as_str() {
                "out" => true,
                "mesh" | "high" => !is_built_in(Path::new(text)),
                "preset" => is_json(Path::new(text)),
                _ => false,
            };
            if let Some(path) = value.as_str().filter(is_path) {
                *value = change(path).into();
            }
        }
        for group in self.groups.values_mut() {
            if let Some(from) =
                group.source.as_ref().and_then(GroupSource::file).map(|file| change(&file.to_string_lossy()))
            {
                Arc::make_mut(group).source.iter_mut().for_each(|source| source.from.clone_from(&from));
            }
        }
        self.update_every_node(|node| {
            let (key, path) = path_setting(node)?;
            Some(node.clone().setting(key, change(path).as_str()))
        });
    }

    /// The folder that the graph remembers baking to.
    pub fn out_folder(&self) -> Option<&Path> {
        self.bake.get("out")?.as_str().map(Path::new)
    }

    /// The model that the graph remembers baking onto.
    pub fn model_file(&self) -> Option<&Path> {
        self.bake.get("mesh")?.as_str().map(Path::new)
    }

    /// The detailed model that it remembers taking normals from.
    pub fn detail_file(&self) -> Option<&Path> {
        self.bake.get("high")?.as_str().map(Path::new)
    }

    /// The file of the engine preset that it remembers, unless that is a built-in one.
    pub fn preset_file(&self) -> Option<&Path> {
        self.bake.get("preset")?.as_str().map(Path::new).filter(|path| is_json(path))
    }

    /// Every image, model and preset file that the graph names, whether or not anything uses it.
    pub fn named_files(&self) -> impl Iterator<Item = &Path> {
        let nodes = self.trees().flat_map(|tree| tree.nodes.values());
        let images = nodes.filter_map(|node| path_setting(node)).map(|(_, path)| Path::new(path));
        let for_baking = [self.model_file(), self.detail_file(), self.preset_file()];
        images.chain(for_baking.into_iter().flatten().filter(|path| !is_built_in(path)))
    }

    /// The files that nothing made from the graph may replace: its own, and those that it names.
    pub fn input_files(&self) -> Vec<PathBuf> {
        self.named_files().chain(self.origin.file.as_deref()).map(Path::to_owned).collect()
    }

    /// Makes this the graph of another file, such that a bake of it leaves the old file's maps alone.
    ///
    /// A typed name is kept. It may go on reading the images and the model that it could.
    pub fn move_to(&mut self, file: &Path) {
        let old = std::mem::replace(&mut self.origin, Origin::of_file(file));
        old.access.grants().iter().for_each(|grant| self.origin.access.grant(grant.clone()));
        let is_lost = |file: &&Path| {
            old.access.check(file, Use::Read).is_ok() && self.origin.access.check(file, Use::Read).is_err()
        };
        let kept: Vec<_> = self.named_files().filter(is_lost).map(|file| Grant::new(file, Use::Read)).collect();
        kept.into_iter().for_each(|grant| self.origin.access.grant(grant));

        // A name that is just the file's may have been written out by a program, and not typed.
        let is_typed = !self.name.is_empty()
            && old.implied_name.as_ref() != Some(&self.name)
            && old.file.as_deref().is_none_or(|old_file| stem_of(old_file) != self.name);
        if !is_typed {
            self.name = stem_of(file);
            self.origin.implied_name = Some(self.name.clone());
        }
        if let Some(old_file) = &old.file {
            self.move_out_folder(old_file, file, is_typed || stem_of(old_file) == stem_of(file));
        }
    }

    /// A folder inside the graph's own moves with it, and any other is forgotten.
    fn move_out_folder(&mut self, old_file: &Path, new_file: &Path, keeps_name: bool) {
        let [old_folder, new_folder] = [old_file, new_file].map(folder_of);
        let old_out = self.out_folder().map_or(old_folder.join(DEFAULT_FOLDER), Path::to_owned);
        let mut moved = self.out_folder().and_then(|out| Some(new_folder.join(out.strip_prefix(&old_folder).ok()?)));
        let new_out = moved.clone().unwrap_or(new_folder.join(DEFAULT_FOLDER));
        if keeps_name && files::resolve(&new_out) == files::resolve(&old_out) {
            moved = Some(new_out.join(files::safe_name(&stem_of(new_file))));
        }
        match moved {
            Some(out) => self.bake.insert("out".to_owned(), out.to_string_lossy().into()),
            None => self.bake.shift_remove("out"),
        };
    }
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
