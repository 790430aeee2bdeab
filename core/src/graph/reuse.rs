//! A material or a building block as one node of another graph.
//!
//! It is copied in as a group, so the file stands alone. The group remembers what it was copied from.

use std::path::Path;
use std::sync::Arc;

use super::edit::unique;
use super::parameters::key_of;
use super::{Address, EditError, Exposure, Graph, Group, GroupClash, Node, Side, TreeMut};
use crate::files::{Grant, LIBRARY_PREFIX, SHELF_PREFIX, Use};
use crate::nodes::{Category, Name, Role, SocketType};

/// How far a Group Input lies to the left of the nodes, and a Group Output to their right.
const MARGIN: f32 = 260.0;

/// What a group was copied from.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSource {
    /// `library:NAME`, `shelf:NAME`, or the path of a graph file.
    pub from: String,
    /// A digest of that as it was then.
    pub version: String,
}

impl GroupSource {
    /// The path, if it is one.
    pub fn file(&self) -> Option<&Path> {
        let is_named = [LIBRARY_PREFIX, SHELF_PREFIX].iter().any(|prefix| self.from.starts_with(prefix));
        (!is_named).then(|| Path::new(&self.from))
    }
}

/// A group that is ready to be added to any graph, with the groups that it uses.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its one node is a use of the group.
    fragment: Graph,
}

impl Part {
    /// A material becomes a group whose inputs are its parameters. Of a graph with no Material Output, its last Group
    /// node is taken. `from` is as in [`GroupSource`].
    pub fn of(graph: &Graph, from: &str) -> Result<Self, EditError> {
        let mut fragment = graph.clone();
        let node = match graph.root().active_output() {
            Some(_) => fragment.pack_material(),
            None => {
                let uses = graph.nodes.values().rfind(|node| graph.root().inside(node).is_some());
                let missing = || EditError("It has neither a Material Output nor a group to add".to_owned());
                Node::new("group").setting("group", uses.and_then(|node| node.group_key()).ok_or_else(missing)?)
            }
        };
        let key = Name::from(node.group_key().unwrap_or_default());
        let node = Node { label: Some(crate::nodes::title_case(&key)), ..node };
        fragment.nodes = [(key.clone(), Arc::new(node))].into();
        let used: Vec<Name> = fragment.groups_used_by(&fragment.nodes).into_iter().cloned().collect();
        fragment.groups.retain(|key, _| used.contains(key));
        fragment.bake.clear();

        Arc::make_mut(&mut fragment.groups[&key]).source = None;
        let source = GroupSource { from: from.to_owned(), version: digest(&fragment) };
        Arc::make_mut(&mut fragment.groups[&key]).source = Some(source);
        Ok(Self { fragment })
    }

    /// A graph of just a use of it.
    pub fn as_graph(&self) -> &Graph {
        &self.fragment
    }

    /// The key of its group.
    pub fn key(&self) -> &Name {
        self.fragment.nodes.keys().next().expect("a part has a node")
    }

    /// Whether a copy was made from another version of it.
    pub fn differs_from(&self, copy: &Group) -> bool {
        let [own, other] =
            [&*self.fragment.groups[self.key()], copy].map(|group| group.source.as_ref().map(|source| &source.version));
        own != other
    }

    /// Leave to read the files that it could where it came from.
    pub fn grants(&self) -> Vec<Grant> {
        let is_allowed = |file: &&Path| self.fragment.origin.access.check(file, Use::Read).is_ok();
        self.fragment.named_files().filter(is_allowed).map(|file| Grant::new(file, Use::Read)).collect()
    }
}

/// The same on every machine, and however the nodes are laid out. This is FNV-1a.
fn digest(fragment: &Graph) -> String {
    let mut plain = Graph { nodes: fragment.nodes.clone(), groups: fragment.groups.clone(), ..Graph::default() };
    plain.map_paths(|path| Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned());
    plain.update_every_node(|node| Some(Node { position: None, ..node.clone() }));
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", plain.to_json().bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

impl Graph {
    /// Moves the top level into a group, and gives a node that uses that.
    fn pack_material(&mut self) -> Node {
        let wish = crate::nodes::snake_case(if self.name.is_empty() { "material" } else { &self.name });
        let key =
            Name::from(unique(if wish.is_empty() { "material" } else { &wish }, |key| self.groups.contains_key(key)));
        let order: Vec<_> = self.parameters().iter().map(super::Parameter::key).collect();
        let output = self.root().active_output().and_then(|index| self.nodes.get_index(index));
        let (output_id, output) = output.map(|(id, node)| (id.clone(), Node::clone(node))).unwrap_or_default();

        let mut nodes = std::mem::take(&mut self.nodes);
        nodes.retain(|_, node| node.role() != Some(Role::MaterialOutput));
        self.groups
            .insert(key.clone(), Arc::new(Group { description: self.description.clone(), nodes, ..Group::default() }));
        self.edit(Some(&key)).end_in_group_output(&output_id, &output);

        let inner_first = super::dependency_order(self.groups.len(), |index| {
            self.groups[index].nodes.values().filter_map(|node| self.groups.get_index_of(node.group_key()?)).collect()
        });
        let keys: Vec<_> =
            inner_first.into_iter().filter_map(|index| Some(self.groups.get_index(index)?.0.clone())).collect();
        keys.iter().for_each(|key| self.turn_parameters_into_inputs(key));
        let inputs = &mut Arc::make_mut(&mut self.groups[&key]).inputs;
        inputs.sort_by_key(|socket| {
            order.iter().position(|key| *key == key_of(socket.label.as_deref().unwrap_or_default()))
        });

        let node = Node::new("group").setting("group", &*key);
        if self.seed == 0 { node } else { node.setting("seed", (self.seed % 10_000) as f32) }
    }

    /// Gives the group an input for each parameter in it. On the nodes that use the group, those become the parameters.
    fn turn_parameters_into_inputs(&mut self, key: &Name) {
        for parameter in self.parameters() {
            let mut tree = self.edit(Some(key));
            let own = parameter.inputs.iter().filter(|(group, _)| group.as_ref() == Some(key)).map(|(_, input)| input);
            let own: Vec<_> = own.collect();
            // Every Group node has a seed already.
            if own.is_empty() || parameter.key() == "seed" {
                continue;
            }
            let Some(socket) = tree.add_input_for(&parameter) else { continue };
            let source = Address::new(tree.group_input(), socket.clone());
            own.into_iter().for_each(|input| tree.feed(input, &source));

            let (min, max) = parameter.socket.slider.clone().into_inner();
            let exposure =
                Exposure { name: parameter.socket.label.to_string(), min: Some(min), max: Some(max), whole: false };
            self.update_every_node(|node| {
                let mut node = (node.group_key() == Some(key)).then(|| node.clone())?;
                node.exposed.insert(socket.clone(), exposure.clone());
                Some(node)
            });
        }
        let mut tree = self.edit(Some(key));
        let ids: Vec<_> = tree.tree().nodes.keys().cloned().collect();
        ids.iter().for_each(|id| tree.update(id, |node| node.exposed.clear()));
    }
}

impl TreeMut<'_> {
    /// Has this group give what reached a Material Output.
    fn end_in_group_output(&mut self, id: &str, output: &Node) {
        let [x, y] = output.position.unwrap_or_default();
        let mut joined = Node {
            kind: "displace_material".into(),
            links: output.links.clone(),
            parent: output.parent.clone(),
            ..Node::default()
        };
        joined.links.retain(|key, _| matches!(&**key, "surface" | "displacement"));
        let joined = Address::new(self.add_as(id, joined.at([x, y])), "material");

        let mut wall = Node::new("group_output").at([x + MARGIN, y]);
        let volume = output.links.get("volume").map(|source| ("Volume", source.clone()));
        for (label, source) in std::iter::once(("Material", joined)).chain(volume) {
            wall.links
                .extend(self.group().map(|group| (group.add_socket(Side::Output, label, SocketType::Shader), source)));
        }
        self.add(wall);
    }

    fn add_input_for(&mut self, parameter: &super::Parameter) -> Option<Name> {
        let group = self.group()?;
        let key = group.add_socket(Side::Input, &parameter.socket.label, parameter.socket.kind);
        let socket = group.inputs.last_mut()?;
        socket.default = Some(parameter.value.clone());
        if parameter.socket.kind != SocketType::Color {
            socket.min = Some(*parameter.socket.slider.start());
            socket.max = Some(*parameter.socket.slider.end());
        }
        Some(key)
    }

    /// The id of this group's Group Input, which is added if there is none.
    fn group_input(&mut self) -> Name {
        let nodes = self.tree().nodes;
        if let Some((id, _)) = nodes.iter().find(|(_, node)| node.role() == Some(Role::GroupInput)) {
            return id.clone();
        }
        let leftmost = nodes.values().filter_map(|node| node.position).min_by(|a, b| a[0].total_cmp(&b[0]));
        let [x, y] = leftmost.unwrap_or_default();
        self.add(Node::new("group_input").at([x - MARGIN, y]))
    }

    /// Links an exposed input. Where that is the value of a Value or a Color node, the source takes the node's place.
    fn feed(&mut self, input: &Address, source: &Address) {
        let Some(interface) = self.tree().node(&input.node).and_then(|node| self.tree().interface(node)) else {
            return;
        };
        if interface.input(&input.socket).is_some() {
            self.update(&input.node, |node| drop(node.links.insert(input.socket.clone(), source.clone())));
        } else if let ([], [output]) = (&interface.inputs[..], &interface.outputs[..]) {
            self.redirect(&Address::new(input.node.clone(), output.key.clone()), source);
            self.remove(&[input.node.clone()].into());
        }
    }

    /// Adds a use of the part, and gives its id. A graph that has no patterns yet takes the part's size and shape too.
    pub fn add_part(&mut self, part: &Part) -> Result<Name, EditError> {
        let has_pattern = |node: &Node| {
            node.declaration().is_none_or(|kind| {
                kind.role == Role::Group || matches!(kind.category, Category::Texture | Category::Pattern)
            })
        };
        let Graph { projection, size, shape, .. } = part.fragment;
        if self.graph.size.is_none() && size.is_some() && !self.graph.nodes.values().any(|node| has_pattern(node)) {
            self.graph.projection = projection;
            self.graph.size = size;
            self.graph.shape = shape;
        }
        let mut added = self.insert(&part.fragment, GroupClash::KeepBoth)?;
        added.pop().ok_or_else(|| EditError("There is nothing to add".to_owned()))
    }

    /// Replaces a group by the part as it is now. The nodes that use it keep the links and values that still fit.
    pub fn update_part(&mut self, key: &Name, part: &Part) {
        let own_tree = self.tree().key().cloned();
        let used_before: Vec<Name> = self
            .graph
            .group(key)
            .map_or(Vec::new(), |old| self.graph.groups_used_by(old.nodes).into_iter().cloned().collect());
        let known: Vec<Name> = self.graph.groups.keys().cloned().collect();
        let new_key = self.insert_groups(&part.fragment, GroupClash::KeepBoth)[&**part.key()].clone();
        let source = part.fragment.groups[part.key()].source.clone();
        let new = Group { source, ..Group::clone(&self.graph.groups[&new_key]) };
        self.graph.edit(Some(key)).edit_sockets(|group| *group = new);

        let is_used = |other: &Name| {
            self.graph.trees().any(|tree| tree.nodes.values().any(|node| node.group_key() == Some(other)))
        };
        let spare = used_before.into_iter().chain((!known.contains(&new_key)).then_some(new_key));
        let spare: Vec<_> = spare.filter(|other| !is_used(other)).collect();
        self.graph.groups.retain(|other, _| !spare.contains(other));
        self.reopen(own_tree.as_deref());
    }
}
