//! Everything that can be added as one node: the library's materials and building blocks, and the user's own shelf.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use noiseloom_core::files::{Access, LIBRARY_PREFIX, SHELF_PREFIX, Stamp, Use, file_name, is_json};
use noiseloom_core::graph::{Graph, Group, Part};
use noiseloom_core::nodes::title_case;

use super::canvas::place_the_unplaced;
use crate::library;

/// The category of everything on the user's shelf.
pub const OWN_CATEGORY: &str = "My Shelf";

pub struct Item {
    /// As a group's source names it.
    pub from: String,
    pub title: String,
    pub category: String,
    pub is_material: bool,
    /// The graph that it is taken from.
    pub graph: Arc<Graph>,
    pub part: Part,
    /// What opens it as a document.
    pub path: PathBuf,
}

impl Item {
    fn new(from: String, name: &str, path: PathBuf, mut graph: Graph) -> Result<Arc<Self>, String> {
        place_the_unplaced(&mut graph);
        Ok(Arc::new(Self {
            part: Part::of(&graph, &from).map_err(|error| error.to_string())?,
            title: title_case(name),
            category: if from.starts_with(LIBRARY_PREFIX) { graph.category.clone() } else { OWN_CATEGORY.to_owned() },
            is_material: graph.root().active_output().is_some(),
            graph: Arc::new(graph),
            from,
            path,
        }))
    }

    pub fn description(&self) -> &str {
        &self.part.as_graph().groups[self.part.key()].description
    }
}

/// The library's tests see to it that none is left out.
static BUILT_IN: LazyLock<Vec<Arc<Item>>> = LazyLock::new(|| {
    let materials = library::names().map(|name| (name, library::material(name)));
    let item = |(name, graph): (&str, Result<Graph, _>)| {
        let from = format!("{LIBRARY_PREFIX}{name}");
        Item::new(from.clone(), name, from.into(), graph.ok()?).ok()
    };
    materials.chain(library::blocks()).filter_map(item).collect()
});

/// An item, or why a file is none.
type Reading = Result<Arc<Item>, String>;

pub struct Shelf {
    /// The user's own. Without a data folder there is none.
    folder: Option<PathBuf>,
    /// The files that have been read, as they were then.
    read: HashMap<PathBuf, (Option<Stamp>, Reading)>,
}

impl Shelf {
    pub fn new(data_folder: Option<&Path>) -> Self {
        Self { folder: data_folder.map(|folder| folder.join("shelf")), read: HashMap::new() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// What is built in, and then the user's own. A file on the shelf that is no graph is passed over.
    pub fn items(&mut self) -> Vec<Arc<Item>> {
        let entries = self.folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
        files.retain(|file| is_json(file));
        files.sort();
        BUILT_IN.iter().cloned().chain(files.iter().filter_map(|file| self.of_file(file).ok())).collect()
    }

    /// Any graph file, on the shelf or not.
    pub fn of_file(&mut self, file: &Path) -> Reading {
        let stamp = Stamp::of(file);
        if let Some((_, item)) = self.read.get(file).filter(|(then, _)| *then == stamp) {
            return item.clone();
        }
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let from =
            if file.parent() == self.folder() { format!("{SHELF_PREFIX}{name}") } else { file.display().to_string() };
        let graph = Graph::load(file).map_err(|error| error.to_string());
        let item = graph.and_then(|graph| Item::new(from, &name, file.to_owned(), graph));
        self.read.insert(file.to_owned(), (stamp, item.clone()));
        item
    }

    /// Where something of this name is kept on the user's shelf.
    pub fn file_for(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder()?.join(file_name(name, "json")))
    }

    /// What a group was copied from, if that has changed since. A file that the graph may not read is not looked at.
    pub fn newer_source(&mut self, group: &Group, access: &Access) -> Option<Arc<Item>> {
        let source = group.source.as_ref()?;
        let item = match (source.file(), source.from.strip_prefix(SHELF_PREFIX)) {
            (Some(file), _) => self.of_file(access.check(file, Use::Read).is_ok().then_some(file)?).ok(),
            (None, Some(name)) => self.of_file(&self.file_for(name)?).ok(),
            (None, None) => BUILT_IN.iter().find(|item| item.from == source.from).cloned(),
        };
        item.filter(|item| item.part.differs_from(group))
    }
}
