//! Packing nodes into a group and unpacking them, with no change to the picture; and editing a group's sockets.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;

use super::edit::{Relink, unique};
use super::{Address, EditError, Exposure, Group, GroupSocket, Node, Port, Side, Tree, TreeMut};
use crate::nodes::{Category, Name, Role, SocketType, Value};

/// The room left between a group's nodes and its Group Input and Output.
const MARGIN: f32 = 260.0;

fn is_wall(node: &Node) -> bool {
    matches!(node.role(), Some(Role::GroupInput | Role::GroupOutput | Role::MaterialOutput))
}

/// The least and the greatest position.
fn extent<'a>(nodes: impl Iterator<Item = &'a Arc<Node>>) -> (glam::Vec2, glam::Vec2) {
    let positions = nodes.map(|node| glam::Vec2::from(node.position.unwrap_or_default()));
    positions.map(|position| (position, position)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The exposure with the range and type that it had from a group's socket spelt out.
fn with_range_of(exposure: &Exposure, port: &Port) -> Exposure {
    let limits = &port.socket.limits;
    let low = Some(*limits.start()).filter(|&low| low != f32::MIN && exposure.max.is_none_or(|max| low <= max));
    let high = Some(*limits.end()).filter(|&high| high != f32::MAX && exposure.min.is_none_or(|min| min <= high));
    Exposure {
        name: exposure.name.clone(),
        min: exposure.min.or(low),
        max: exposure.max.or(high),
        whole: exposure.whole || port.socket.kind == SocketType::Int,
    }
}

/// A node that gives one value, and the key of its output.
fn constant_node(kind: SocketType, value: &Value, exposure: Option<Exposure>) -> (Node, &'static str) {
    let [x, y, z] = value.components();
    let (mut node, input, output) = match kind {
        // Combine XYZ would make three parameters of one.
        SocketType::Vector if exposure.is_some() => {
            (Node::new("vector_math").input("vector", [x, y, z]), "vector", "vector")
        }
        SocketType::Vector => (Node::new("combine_xyz").input("x", x).input("y", y).input("z", z), "x", "vector"),
        SocketType::Color => (Node::new("color").setting("value", [x, y, z]), "value", "color"),
        SocketType::Bool => (Node::new("value").setting("value", x), "value", "value"),
        _ => (Node::new("value").setting("value", value.clone()), "value", "value"),
    };
    node.exposed.extend(exposure.map(|exposure| (input.into(), exposure)));
    (node, output)
}

impl Group {
    /// Its inputs or its outputs.
    pub fn sockets_mut(&mut self, side: Side) -> &mut Vec<GroupSocket> {
        if side == Side::Input { &mut self.inputs } else { &mut self.outputs }
    }

    /// Adds a socket with an id made from its label, and gives the id.
    pub fn add_socket(&mut self, side: Side, label: &str, kind: SocketType) -> Name {
        let sockets = self.sockets_mut(side);
        let id = unique(&crate::nodes::snake_case(label), |id| sockets.iter().any(|socket| socket.id == id));
        sockets.push(GroupSocket {
            id: id.clone(),
            label: Some(label.to_owned()),
            kind,
            default: None,
            min: None,
            max: None,
            hide_value: false,
        });
        id.into()
    }
}

/// Whether a socket's label says nothing of what it carries.
fn is_vague(label: &str) -> bool {
    matches!(label, "Value" | "Factor" | "Result" | "Input" | "Output" | "A" | "B" | "Color" | "Vector" | "Shader")
}

impl Tree<'_> {
    /// After the frame that is grouped, or else the node that gives the result.
    fn name_for_group(self, ids: &HashSet<Name>, last: Option<&Name>) -> String {
        let members = || self.nodes.iter().filter(|(id, _)| ids.contains(*id)).map(|(_, node)| &**node);
        let is_pattern = |node: &&Node| {
            node.declaration().is_some_and(|kind| matches!(kind.category, Category::Texture | Category::Pattern))
        };
        let last = last.and_then(|id| self.node(id));
        let frame = members().find(|node| node.role() == Some(Role::Frame) && node.label.is_some());
        let named = frame
            .or(last.filter(|node| node.label.is_some()))
            .or(members().find(is_pattern))
            .or(last)
            .or(members().next_back());
        let name = crate::nodes::snake_case(named.map_or("", Node::title));
        if name.is_empty() { "group".to_owned() } else { name }
    }

    /// For a link that crosses a group's wall: the most telling of its two sockets' labels and its source's title.
    fn name_for_socket(self, side: Side, from: &Address, to: &Address) -> String {
        let given = self.output_port(from).map_or(from.socket.to_string(), |port| port.socket.label.to_string());
        let taken = self.input_port(to).map_or(to.socket.to_string(), |port| port.socket.label.to_string());
        let source = self.node(&from.node);
        let own_label = source.and_then(|node| node.label.clone());
        let [inner, outer] = if side == Side::Input { [taken, given] } else { [given, taken] };
        let telling = [inner.clone(), outer].into_iter().find(|label| !is_vague(label));
        let title =
            source.filter(|_| side == Side::Input).map(|node| node.title().trim_end_matches(" Texture").to_owned());
        telling.or(own_label).or(title).unwrap_or(inner)
    }

    /// The output that really computes what this one gives, past reroutes and muted nodes. None if it gives nothing.
    fn origin(self, output: &Address) -> Option<Port> {
        let mut address = output;
        for _ in 0..self.nodes.len() {
            let (node, interface) = self.existing(&address.node).ok()?;
            let (index, port) =
                interface.outputs.iter().enumerate().find(|(_, port)| port.key == address.socket && port.in_use)?;
            if !node.muted && node.role() != Some(Role::Reroute) {
                return Some(port.clone());
            }
            address = &node.links[&interface.bypass(node, index)?.key];
        }
        None
    }

    /// Whether Blender would work the output out before rendering, and so convert it at a group's socket.
    fn is_constant(self, output: &Address) -> bool {
        let folds = |output: &Address| {
            let declaration = self.node(&output.node).and_then(|node| node.declaration());
            declaration.is_some_and(|declaration| match declaration.role {
                Role::Compute | Role::Projection => {
                    self.output_port(output).is_ok_and(|port| declaration.folds(port.socket.kind))
                }
                role => role == Role::Reroute,
            })
        };
        let upstream = self.upstream(&output.node);
        let mut sources = upstream.iter().filter_map(|id| self.node(id)).flat_map(|node| node.links.values());
        folds(output) && sources.all(folds)
    }
}

impl TreeMut<'_> {
    /// Replaces the nodes by a Group node that holds them, and gives its id.
    pub fn group_nodes(&mut self, ids: &HashSet<Name>) -> Result<Name, EditError> {
        let tree = self.tree();
        let ids: HashSet<_> =
            ids.iter().filter(|id| tree.node(id).is_some_and(|node| !is_wall(node))).cloned().collect();
        let crossing = |from_inside: bool| {
            tree.links()
                .filter(|(from, to)| ids.contains(&from.node) == from_inside && ids.contains(&to.node) != from_inside)
                .map(|(from, to)| (from.clone(), to))
                .collect::<Vec<_>>()
        };
        let incoming = crossing(false);
        let outgoing = crossing(true);
        if ids.is_empty() {
            return Err(EditError("Select the nodes to group. An output node cannot be one of them".to_owned()));
        }
        if tree.splits_zone(&ids) {
            return Err(EditError("Select both ends of the zone, or neither".to_owned()));
        }
        if let Some((between, _)) = incoming.iter().find(|(from, _)| !tree.upstream(&from.node).is_disjoint(&ids)) {
            return Err(EditError(format!(
                "{} lies between the selected nodes; select it too",
                tree.nodes[&between.node].title()
            )));
        }

        let mut group = Group { nodes: tree.extract(&ids).nodes, ..Group::default() };
        let (low, high) = extent(group.nodes.values());
        let middle = ((low + high) / 2.0).round();
        let mut walls = [("group_input", low.x - MARGIN), ("group_output", high.x + MARGIN + 60.0)]
            .map(|(kind, x)| Node::new(kind).at([x, middle.y]));
        let wall_ids = walls.each_ref().map(|wall| Name::from(unique(&wall.kind, |id| ids.contains(id))));
        let mut outer = Node {
            parent: ids.iter().min().and_then(|id| tree.frames_around(id).find(|frame| !ids.contains(*frame))).cloned(),
            ..Node::new("group").at(middle.into())
        };

        let name = tree.name_for_group(&ids, outgoing.first().map(|(from, _)| &from.node));
        let mut sockets = HashMap::new();
        for (side, (from, to)) in
            incoming.iter().map(|link| (Side::Input, link)).chain(outgoing.iter().map(|link| (Side::Output, link)))
        {
            let key = sockets.entry(from).or_insert_with(|| {
                let origin = tree.origin(from);
                // A muted node that lets nothing through still has the type of its socket.
                let kind = origin.as_ref().map(|port| port.socket.kind).or(tree.carried_type(from));
                let key =
                    group.add_socket(side, &tree.name_for_socket(side, from, to), kind.unwrap_or(SocketType::Float));
                // Where nothing may come through, what is fed must still count as unlinked.
                let may_be_absent = origin.is_none_or(|port| port.socket.link_only && !port.socket.kind.needs_link());
                group.sockets_mut(side).last_mut().into_iter().for_each(|socket| socket.hide_value = may_be_absent);
                key
            });
            if side == Side::Input {
                outer.links.insert(key.clone(), from.clone());
                Arc::make_mut(&mut group.nodes[&to.node])
                    .links
                    .insert(to.socket.clone(), Address::new(wall_ids[0].clone(), key.clone()));
            } else {
                walls[1].links.insert(key.clone(), from.clone());
            }
        }
        group.nodes.extend(wall_ids.into_iter().zip(walls.map(Arc::new)));

        let key = unique(&name, |key| self.graph.groups.contains_key(key));
        self.graph.groups.insert(key.as_str().into(), Arc::new(group));
        let id = self.add(outer.setting("group", key.as_str()));
        self.relink(|source| match sockets.get(source) {
            Some(key) if ids.contains(&source.node) => Relink::From(Address::new(id.clone(), key.clone())),
            _ => Relink::Keep,
        });
        self.remove(&ids);
        Ok(id)
    }

    /// Replaces a Group node by a copy of the nodes that it holds, and gives their ids.
    pub fn ungroup(&mut self, id: &Name) -> Result<Vec<Name>, EditError> {
        let snapshot = self.graph.clone();
        let tree = self.tree().key().and_then(|key| snapshot.group(key)).unwrap_or(snapshot.root());
        let (outer, interface) = tree.existing(id)?;
        let inner = tree
            .inside(outer)
            .filter(|_| !outer.muted)
            .ok_or_else(|| EditError("Select a Group node that is not muted".to_owned()))?;

        let added = self.insert_nodes(inner.nodes);
        let (low, high) = extent(inner.nodes.values().filter(|node| !is_wall(node)));
        let offset = (glam::Vec2::from(outer.position.unwrap_or_default()) - (low + high) / 2.0).round();
        for id in &added {
            self.update(id, |node| {
                node.position = Some((glam::Vec2::from(node.position.unwrap_or_default()) + offset).into());
                node.parent = node.parent.take().or(outer.parent.clone());
            });
        }
        let with_role = |role| {
            added
                .iter()
                .zip(inner.nodes.values())
                .filter(move |(_, node)| node.role() == Some(role))
                .map(|(id, _)| id.clone())
        };
        for wall in with_role(Role::GroupInput) {
            interface
                .inputs
                .iter()
                .for_each(|port| self.bypass(&Address::new(wall.clone(), port.key.clone()), outer, port));
        }
        let exit =
            inner.active_output().map(|index| Node::clone(&self.tree().nodes[&added[index]])).unwrap_or_default();
        interface.outputs.iter().for_each(|port| self.bypass(&Address::new(id.clone(), port.key.clone()), &exit, port));

        let gone: HashSet<_> =
            with_role(Role::GroupInput).chain(with_role(Role::GroupOutput)).chain([id.clone()]).collect();
        self.remove(&gone);
        let key = inner
            .key()
            .filter(|key| self.graph.trees().all(|tree| tree.nodes.values().all(|node| node.group_key() != Some(key))));
        let own_key = self.tree().key().cloned();
        self.graph.groups.retain(|other, _| Some(other) != key);
        self.reopen(own_key.as_deref());
        Ok(added.into_iter().filter(|id| !gone.contains(id)).collect())
    }

    /// Gives whatever reads `output` what comes in at a group socket of `node`: its link, or else its value.
    /// A value that was a parameter stays one.
    fn bypass(&mut self, output: &Address, node: &Node, port: &Port) {
        let kind = port.socket.kind;
        let position = self.tree().node(&output.node).and_then(|node| node.position);
        let mut readers: IndexSet<_> =
            self.tree().links().filter(|(from, _)| *from == output).map(|(_, to)| to).collect();
        let is_unread = readers.is_empty();
        let math = |operation: &str, source: &Address| {
            Node::new("math").setting("operation", operation).input("value_2", 0.0).link("value", &source.to_string())
        };
        let source =
            node.links.get(&port.key).and_then(|source| Some((source, self.tree().origin(source)?.socket.kind)));
        let mut is_parameter = false;
        let (helper, socket) = match (source, kind) {
            (Some((source, _)), SocketType::Int) if self.tree().is_constant(source) => (math("TRUNC", source), "value"),
            (Some((source, _)), SocketType::Bool) if self.tree().is_constant(source) => {
                (math("GREATER_THAN", source), "value")
            }
            (Some((source, SocketType::Vector | SocketType::Color)), SocketType::Float)
                if self.tree().is_constant(source) =>
            {
                (math("ADD", source), "value")
            }
            (Some((source, _)), _) => return self.redirect(output, source),
            (None, _) if port.socket.link_only => return,
            (None, _) => {
                let value: &Value = port.value_in(node);
                let exposure = node.exposed.get(&port.key).map(|exposure| with_range_of(exposure, port));
                readers.retain(|reader| {
                    let holds_it = self
                        .tree()
                        .input_port(reader)
                        .is_ok_and(|other| other.socket.kind == kind && !other.socket.hides_value)
                        && self.tree().node(&reader.node).is_some_and(|node| !node.muted);
                    // Whatever the input was exposed as lay dormant under its link, and must not wake now.
                    !(holds_it
                        && self.force(reader, value.clone()).is_ok()
                        && self.expose(reader, exposure.clone()).is_ok())
                });
                is_parameter = exposure.is_some();
                constant_node(kind, value, exposure)
            }
        };
        if !readers.is_empty() || is_parameter && is_unread {
            let id = self.add(Node { position, label: Some(port.socket.label.to_string()), ..helper });
            self.redirect(output, &Address::new(id, socket));
        }
    }

    /// Adds a socket to this group, modelled on the far end of a link that is being drawn to its Group Input or Output.
    pub fn add_socket_like(&mut self, side: Side, model: &Address) -> Option<Name> {
        let tree = self.tree();
        let port = if side == Side::Input { tree.input_port(model) } else { tree.output_port(model) }.ok()?;
        let kind = tree.carried_type(model).filter(|_| side == Side::Output).unwrap_or(port.socket.kind);
        let node = tree.node(&model.node)?;
        let default = (side == Side::Input && !port.socket.link_only).then(|| port.value_in(node).clone());
        let group = self.group()?;
        let key = group.add_socket(side, &port.socket.label, kind);
        let socket = group.sockets_mut(side).last_mut()?;
        socket.hide_value = side == Side::Input && default.is_none() && !kind.needs_link();
        socket.default = default;
        Some(key)
    }

    /// Changes this group's sockets, and drops the values and links anywhere that no longer suit them.
    pub fn edit_sockets(&mut self, change: impl FnOnce(&mut Group)) {
        let Some(key) = self.tree().key().cloned() else { return };
        if let Some(group) = self.group() {
            change(group);
        }
        for group in self.graph.trees().map(|tree| tree.key().cloned()).collect::<Vec<_>>() {
            let is_inside = group.as_ref() == Some(&key);
            let mut tree = self.graph.edit(group.as_deref());
            let is_touched = |node: &Node| node.group_key() == Some(&key) || is_inside && is_wall(node);
            let touched = |node: &Node| {
                is_touched(node)
                    || node.links.values().any(|source| tree.tree().node(&source.node).is_some_and(is_touched))
            };
            let ids: Vec<_> =
                tree.tree().nodes.iter().filter(|(_, node)| touched(node)).map(|(id, _)| id.clone()).collect();
            ids.iter().for_each(|id| tree.mend(Some(id)));
        }
    }

    /// Gives this group another key, in every node that uses it too.
    pub fn rename_group(&mut self, name: &str) -> Result<(), EditError> {
        let Some(old) = self.tree().key().cloned() else { return Ok(()) };
        let index = self.graph.groups.get_index_of(&old).filter(|_| !name.is_empty());
        if index.is_none_or(|index| self.graph.groups.replace_index(index, name.into()).is_err()) {
            return Err(EditError("A group needs a name that no other has".to_owned()));
        }
        self.graph
            .update_every_node(|node| (node.group_key() == Some(&old)).then(|| node.clone().setting("group", name)));
        Ok(())
    }
}
