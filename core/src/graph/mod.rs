//! The document: nodes, links and groups, their edits and undo, their JSON, and their faults.
//!
//! A [`Graph`] holds what the file said, right or wrong, and [`Graph::faults`] says what is wrong
//! with it at any moment. So a faulty file opens whole, and mending it clears the fault.

mod advice;
mod assignment;
mod check;
mod document;
mod edit;
mod flow;
mod fragment;
mod grouping;
mod interface;
mod json;
mod mend;
mod musgrave;
mod node;
mod order;
mod origin;
mod parameters;
mod paths;
mod presets;
mod read;
mod reuse;
mod schema;
mod write;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use indexmap::IndexMap;

#[doc(hidden)]
pub use advice::advice;
pub use check::Fault;
pub use document::{Document, Gesture};
pub use edit::{EditError, TreeMut};
pub use flow::OwnSockets;
pub use fragment::GroupClash;
pub use interface::{Interface, Port, Side};
pub use node::{Address, Node};
pub use order::dependency_order;
pub use origin::Origin;
pub use parameters::{Exposure, Parameter};
pub use presets::{Presets, Section};
pub use read::ReadError;
pub(crate) use read::read_json;
pub use reuse::{GroupSource, Part};
pub use schema::schema;

use crate::geometry::Shape;
use crate::nodes::{Name, Role, SocketType, Value};
pub use crate::surface::Projection;

/// The newest file format that this build reads, and the one that it writes.
pub const FORMAT_VERSION: u64 = 1;

/// The nodes of a graph or a group by id, in the order that they are saved and drawn.
///
/// Each is shared until it changes, so a copy of a whole graph is cheap.
pub type Nodes = IndexMap<Name, Arc<Node>>;

/// Keys of a JSON object that could not be understood. They are reported, and saved as they were.
pub type Unread = serde_json::Map<String, serde_json::Value>;

/// A material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// What the names of baked files start with.
    pub name: String,
    /// Where a text editor finds the file's JSON Schema.
    pub schema: String,
    /// A sentence on what it is.
    pub description: String,
    /// The heading that a library or a shelf lists it under.
    pub category: String,
    /// Whether every map wraps in u and v. Patterns then differ a little from Blender's.
    pub seamless: bool,
    /// Varies every pattern. 0 leaves them as in Blender.
    pub seed: u32,
    /// What the Time node and loops go by.
    pub animation: Animation,
    /// The frame that the Time node gives. It is not saved.
    pub frame: i32,
    /// The shape that it is first shown on.
    pub shape: Shape,
    /// How it is laid on a model.
    pub projection: Projection,
    /// How wide its tile is, in metres. Without one, that is 2 on the plane and in a box projection, and the UV square by UV.
    pub size: Option<f32>,
    /// How it was last baked, as [`crate::bake::BakeSettings::of`] reads it.
    pub bake: Unread,
    /// The order of its parameters, and the headings that they stand under.
    pub sections: Vec<Section>,
    /// Named sets of values for its parameters.
    pub presets: Presets,
    /// The top level.
    pub nodes: Nodes,
    /// By the key that Group nodes name.
    pub groups: IndexMap<Name, Arc<Group>>,
    /// Keys of the file that could not be understood.
    pub unread: Unread,
    /// Where it came from, and which files it may use.
    pub origin: Origin,
}

/// The length and speed of a graph's animation.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Animation {
    /// How many there are, counted from 0.
    pub frames: u32,
    /// Frames a second.
    pub fps: f32,
    /// Whether the frame after the last is the first again, exactly.
    #[serde(rename = "loop")]
    pub loops: bool,
}

impl Default for Animation {
    fn default() -> Self {
        Self { frames: 48, fps: 24.0, loops: false }
    }
}

impl Animation {
    /// Whether its length and speed are within the limits.
    pub fn is_sound(&self) -> bool {
        (1..=crate::limits::FRAMES).contains(&self.frames) && (0.01..=1000.0).contains(&self.fps)
    }
}

/// Nodes that can be used as one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// A sentence on what it does.
    pub description: String,
    /// What it was copied from, if that was a material or a shelf.
    pub source: Option<GroupSource>,
    /// The outputs of its Group Input.
    pub inputs: Vec<GroupSocket>,
    /// The inputs of its Group Output.
    pub outputs: Vec<GroupSocket>,
    /// What is inside.
    pub nodes: Nodes,
    /// Keys of the file that could not be understood.
    pub unread: Unread,
}

/// An input or output of a group, or one that the user has given a node.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSocket {
    /// Its key in links and inputs.
    pub id: String,
    /// Without one, it is made from the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What it carries.
    #[serde(rename = "type")]
    pub kind: SocketType,
    /// What a new use of the group starts with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// Where dragging stops.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f32>,
    /// Where dragging stops.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f32>,
    /// Left unlinked, the input makes whatever it feeds count as unlinked too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hide_value: bool,
}

/// The top level of a graph, or one of its groups.
#[derive(Clone, Copy)]
pub struct Tree<'g> {
    /// The whole that it is part of.
    pub graph: &'g Graph,
    /// The group and its key, unless this is the top level.
    pub group: Option<(&'g Name, &'g Group)>,
    /// Its own nodes.
    pub nodes: &'g Nodes,
}

impl Graph {
    /// An empty graph.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Whether a tile can be this many metres wide.
    pub fn is_sound_size(size: f32) -> bool {
        (1e-4..=1e6).contains(&size)
    }

    /// How wide the plane that it is baked on is, in metres.
    pub fn width(&self) -> f32 {
        self.size.unwrap_or(Projection::USUAL_SIZE)
    }

    /// Lays it on models in another way. A size that was meant for a box does not carry over to UVs.
    pub fn project(&mut self, projection: Projection) {
        if projection == Projection::Uv && self.projection != projection {
            self.size = None;
        }
        self.projection = projection;
    }

    /// The graph with one more node at its top level, in place of any that had this id.
    pub fn with(mut self, id: &str, node: Node) -> Self {
        self.nodes.insert(id.into(), Arc::new(node));
        self
    }

    /// Replaces each node, at the top level or in a group, for which `change` gives a new one.
    fn update_every_node(&mut self, change: impl Fn(&Node) -> Option<Node>) {
        for key in self.trees().map(|tree| tree.key().cloned()).collect::<Vec<_>>() {
            let mut tree = self.edit(key.as_deref());
            let changed: Vec<_> =
                tree.tree().nodes.iter().filter_map(|(id, node)| Some((id.clone(), change(node)?))).collect();
            changed.into_iter().for_each(|(id, new)| tree.update(&id, |node| *node = new));
        }
    }

    /// The top level.
    pub fn root(&self) -> Tree<'_> {
        Tree { graph: self, group: None, nodes: &self.nodes }
    }

    /// The inside of the group with this key.
    pub fn group(&self, key: &str) -> Option<Tree<'_>> {
        self.groups.get_key_value(key).map(|(key, group)| Tree {
            graph: self,
            group: Some((key, group)),
            nodes: &group.nodes,
        })
    }

    /// The top level, then each group.
    pub fn trees(&self) -> impl Iterator<Item = Tree<'_>> {
        std::iter::once(self.root()).chain(self.groups.keys().filter_map(|key| self.group(key)))
    }

    /// The tree that is reached by entering each of these Group nodes in turn.
    pub fn descend(&self, path: &[Name]) -> Option<Tree<'_>> {
        path.iter().try_fold(self.root(), |tree, id| tree.inside(tree.node(id)?))
    }

    /// The shortest way to [descend](Graph::descend) to a group, or with None to the top level.
    pub fn path_to(&self, group: Option<&str>) -> Option<Vec<Name>> {
        let mut pending = VecDeque::from([(self.root(), Vec::new())]);
        let mut seen = HashSet::new();
        while let Some((tree, path)) = pending.pop_front() {
            if tree.key().map(|key| &**key) == group {
                return Some(path);
            }
            let inner = tree
                .nodes
                .iter()
                .filter_map(|(id, node)| Some((id, tree.inside(node)?)))
                .filter(|(_, inner)| seen.insert(inner.key()));
            pending.extend(inner.map(|(id, inner)| (inner, [path.as_slice(), std::slice::from_ref(id)].concat())));
        }
        None
    }
}

impl<'g> Tree<'g> {
    /// None at the top level.
    pub fn key(self) -> Option<&'g Name> {
        self.group.map(|(key, _)| key)
    }

    /// The node with this id.
    pub fn node(self, id: &str) -> Option<&'g Node> {
        self.nodes.get(id).map(|node| &**node)
    }

    /// The nodes that a Group node stands for.
    pub fn inside(self, node: &Node) -> Option<Self> {
        self.graph.group(node.group_key()?)
    }

    /// The place among the nodes of the Material Output or Group Output that counts.
    pub fn active_output(self) -> Option<usize> {
        let role = if self.group.is_some() { Role::GroupOutput } else { Role::MaterialOutput };
        let rank = |node: &Node| {
            let target = node.settings().text("target").to_ascii_uppercase();
            (target != "CYCLES", target == "EEVEE", !node.settings().flag("is_active_output", false))
        };
        let outputs = self.nodes.values().enumerate().filter(|(_, node)| node.role() == Some(role));
        outputs.min_by_key(|(_, node)| rank(node)).map(|(index, _)| index)
    }

    /// Every link, as the output that it starts from and the input that it ends at.
    pub fn links(self) -> impl Iterator<Item = (&'g Address, Address)> {
        self.nodes.iter().flat_map(|(id, node)| {
            node.links.iter().map(move |(key, source)| (source, Address::new(id.clone(), key.clone())))
        })
    }

    /// The frames that hold a node, from the innermost out.
    pub fn frames_around(self, id: &str) -> impl Iterator<Item = &'g Name> + use<'g> {
        let parent = move |id: &str| self.node(id)?.parent.as_ref();
        std::iter::successors(parent(id), move |id| parent(id)).take(self.nodes.len())
    }
}
