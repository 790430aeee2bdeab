//! From a [`Graph`] to a file, in a stable order and with short numbers, so that one edit is a one-line diff.

use std::io;
use std::path::Path;

use serde::Serialize;
use serde_json::Value as Json;

use super::read::PARTLY_READ;
use super::{FORMAT_VERSION, Graph, Group, Node, Nodes, Unread, json};
use crate::files;
use crate::nodes::Name;

impl Graph {
    /// The text of the graph's file.
    pub fn to_json(&self) -> String {
        let groups = object(self.groups.iter().map(|(key, group)| (key, group_json(group))));
        let name = if self.origin.implied_name.as_ref() == Some(&self.name) { "" } else { &self.name };
        let fields = Fields::default()
            .unless_default("$schema", &self.schema)
            .with("version", &FORMAT_VERSION)
            .unless_default("name", &name)
            .unless_default("description", &self.description)
            .unless_default("category", &self.category)
            .unless_default("seamless", &self.seamless)
            .unless_default("seed", &self.seed)
            .unless_default("animation", &self.animation)
            .unless_default("shape", &self.shape)
            .unless_default("projection", &self.projection)
            .unless_default("size", &self.size)
            .unless_empty("bake", self.bake.clone())
            .unless_default("sections", &self.sections)
            .unless_default("presets", &self.presets)
            .json("nodes", nodes_json(&self.nodes))
            .unless_empty("groups", groups);
        json::pretty(&fields.finish(&self.unread))
    }

    /// Replaces the file in one step, so that a failure leaves the old one whole. A read-only file is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        files::save(path.as_ref(), self.to_json_at(path.as_ref()).as_bytes())
    }

    /// The text of the graph's file, if that is at this path.
    #[doc(hidden)]
    pub fn to_json_at(&self, path: &Path) -> String {
        self.with_paths_relative_to(path).to_json()
    }
}

#[derive(Default)]
struct Fields(Unread);

impl Fields {
    fn json(mut self, key: &str, value: Json) -> Self {
        self.0.insert(key.to_owned(), value);
        self
    }

    fn with(self, key: &str, value: &impl Serialize) -> Self {
        self.json(key, json::from(value))
    }

    fn unless_default<T: Serialize + Default + PartialEq>(self, key: &str, value: &T) -> Self {
        if *value == T::default() { self } else { self.with(key, value) }
    }

    fn unless_empty(self, key: &str, object: Unread) -> Self {
        if object.is_empty() { self } else { self.json(key, Json::Object(object)) }
    }

    fn finish(mut self, unread: &Unread) -> Json {
        for (key, value) in unread {
            match (self.0.get_mut(key), value) {
                // The malformed entries of an object go back among its sound ones.
                (Some(Json::Object(sound)), Json::Object(malformed)) if PARTLY_READ.contains(&key.as_str()) => {
                    for (name, entry) in malformed {
                        sound.entry(name).or_insert_with(|| entry.clone());
                    }
                }
                (Some(_), _) => {}
                (None, _) => drop(self.0.insert(key.clone(), value.clone())),
            }
        }
        Json::Object(self.0)
    }
}

fn object<'a>(entries: impl Iterator<Item = (&'a Name, Json)>) -> Unread {
    entries.map(|(key, value)| (key.to_string(), value)).collect()
}

fn group_json(group: &Group) -> Json {
    let mut fields = Fields::default()
        .unless_default("description", &group.description)
        .unless_default("source", &group.source)
        .unless_default("inputs", &group.inputs);
    if !group.outputs.is_empty() || !group.unread.contains_key("outputs") {
        fields = fields.with("outputs", &group.outputs);
    }
    fields.json("nodes", nodes_json(&group.nodes)).finish(&group.unread)
}

fn nodes_json(nodes: &Nodes) -> Json {
    Json::Object(object(nodes.iter().map(|(id, node)| (id, node_json(node)))))
}

fn node_json(node: &Node) -> Json {
    Fields::default()
        .unless_default("type", &&*node.kind)
        .unless_default("label", &node.label)
        .unless_default("position", &node.position)
        .unless_default("parent", &node.parent.as_deref())
        .unless_default("muted", &node.muted)
        .unless_default("collapsed", &node.collapsed)
        .unless_default("hide_unused", &node.hide_unused)
        .unless_default("expanded", &node.expanded)
        .unless_empty("settings", object(node.settings.iter().map(|(key, value)| (key, json::from(value)))))
        .unless_default("sockets", &node.sockets)
        .unless_empty("inputs", object(node.inputs.iter().map(|(key, value)| (key, json::from(value)))))
        .unless_empty("links", object(node.links.iter().map(|(key, source)| (key, source.to_string().into()))))
        .unless_empty("exposed", object(node.exposed.iter().map(|(key, exposure)| (key, json::from(exposure)))))
        .finish(&node.unread)
}
