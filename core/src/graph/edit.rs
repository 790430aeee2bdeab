//! Changes to one tree of a graph that keep it sound.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::advice::{Adviser, advice};
use super::check::missing_port;
use super::{Address, Graph, Group, Interface, Node, Nodes, Port, Tree, json};
use crate::nodes::{Name, Preset, Role, SocketType, Value};

/// Why an edit was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub String);

/// The top level of a graph, or one of its groups, open for editing.
pub struct TreeMut<'g> {
    /// The whole that it is part of.
    pub graph: &'g mut Graph,
    /// The group's place among the graph's.
    group: Option<usize>,
}

impl Graph {
    /// Opens the group with this key for editing, or the top level if there is none.
    pub fn edit(&mut self, group: Option<&str>) -> TreeMut<'_> {
        TreeMut { group: group.and_then(|key| self.groups.get_index_of(key)), graph: self }
    }
}

impl<'g> Tree<'g> {
    pub(super) fn existing(self, id: &str) -> Result<(&'g Node, Interface), EditError> {
        let missing =
            || EditError(format!("there is no node {id:?}; {}", advice(id, self.nodes.keys().map(|id| &**id))));
        let node = self.node(id).ok_or_else(missing)?;
        Ok((node, self.interface(node).ok_or_else(|| EditError(format!("node {id:?} is of no known type")))?))
    }

    /// Fails with the outputs that the node does have.
    pub fn output_port(self, address: &Address) -> Result<Port, EditError> {
        let (node, interface) = self.existing(&address.node)?;
        let missing =
            || EditError(missing_port(node, "output", &address.socket, &interface.outputs, &Adviser::default()));
        interface.output(&address.socket).cloned().ok_or_else(missing)
    }

    /// Fails with the inputs that the node does have.
    pub fn input_port(self, address: &Address) -> Result<Port, EditError> {
        let (node, interface) = self.existing(&address.node)?;
        let missing =
            || EditError(missing_port(node, "input", &address.socket, &interface.inputs, &Adviser::default()));
        interface.input(&address.socket).cloned().ok_or_else(missing)
    }

    /// The output that feeds an input.
    pub fn source_of(self, input: &Address) -> Option<&'g Address> {
        self.node(&input.node)?.links.get(&input.socket)
    }

    /// The type that an output gives. A reroute gives that of whatever feeds it.
    pub fn carried_type(self, output: &Address) -> Option<SocketType> {
        let is_reroute = |address: &Address| self.node(&address.node).and_then(Node::role) == Some(Role::Reroute);
        let mut chain = std::iter::successors(Some(output), |address| self.node(&address.node)?.links.get("input"));
        let origin = chain.by_ref().take(self.nodes.len()).find(|address| !is_reroute(address))?;
        Some(self.output_port(origin).ok()?.socket.kind)
    }

    /// Why the two cannot be linked, if they cannot.
    pub fn refusal(self, output: &Address, input: &Address) -> Result<(), EditError> {
        let _ = self.output_port(output)?;
        let target = self.input_port(input)?;
        let title = |address: &Address| self.node(&address.node).map_or("", Node::title);
        if self.upstream(&output.node).contains(&input.node) {
            return Err(EditError(match output.node == input.node {
                true => "A node cannot feed itself: the link would close a cycle".to_owned(),
                false => format!("{} already depends on {}: the link would close a cycle", title(output), title(input)),
            }));
        }
        let into_reroute = self.node(&input.node).and_then(Node::role) == Some(Role::Reroute);
        match self.carried_type(output).filter(|kind| !into_reroute && !kind.converts_to(target.socket.kind)) {
            Some(kind) => Err(EditError(format!("A{}", &kind.mismatch(target.socket.kind)[1..]))),
            None => Ok(()),
        }
    }
}

impl TreeMut<'_> {
    /// The same tree, to read.
    pub fn tree(&self) -> Tree<'_> {
        let key = self.group.and_then(|index| self.graph.groups.get_index(index)).map(|(key, _)| key);
        key.and_then(|key| self.graph.group(key)).unwrap_or(self.graph.root())
    }

    /// Finds the group again after others have been removed.
    pub(super) fn reopen(&mut self, key: Option<&str>) {
        self.group = key.and_then(|key| self.graph.groups.get_index_of(key));
    }

    /// None at the top level.
    pub fn group(&mut self) -> Option<&mut Group> {
        Some(Arc::make_mut(&mut self.graph.groups[self.group?]))
    }

    /// Changes made through this are not checked.
    pub fn nodes(&mut self) -> &mut Nodes {
        match self.group {
            Some(index) => &mut Arc::make_mut(&mut self.graph.groups[index]).nodes,
            None => &mut self.graph.nodes,
        }
    }

    /// Changes a node, if there is one with this id.
    pub fn update(&mut self, id: &str, change: impl FnOnce(&mut Node)) {
        if let Some(node) = self.nodes().get_mut(id) {
            change(Arc::make_mut(node));
        }
    }

    /// Gives a node a title of its own. An empty one brings back its type's.
    pub fn rename(&mut self, id: &str, title: &str) {
        let title = title.trim();
        self.update(id, |node| {
            if node.title() != title {
                node.label = (!title.is_empty()).then(|| title.to_owned());
            }
        });
    }

    /// Adds a node under an id made from its type, and gives the id.
    pub fn add(&mut self, node: Node) -> Name {
        let wish = node.kind.trim_end_matches("_texture").to_owned();
        self.add_as(&wish, node)
    }

    /// Adds a node under the id that is wished for, or one like it if that is taken.
    pub fn add_as(&mut self, wish: &str, node: Node) -> Name {
        let id: Name = unique(wish, |id| self.tree().nodes.contains_key(id)).into();
        self.nodes().insert(id.clone(), Arc::new(node));
        id
    }

    /// Removes nodes and their links. What a removed frame held stays.
    pub fn remove(&mut self, ids: &HashSet<Name>) {
        let tree = self.tree();
        let orphans =
            tree.nodes.iter().filter(|(_, node)| node.parent.as_ref().is_some_and(|parent| ids.contains(parent)));
        let adoptions: Vec<_> = orphans
            .map(|(id, _)| (id.clone(), tree.frames_around(id).find(|frame| !ids.contains(*frame)).cloned()))
            .collect();
        for (id, parent) in adoptions {
            self.update(&id, |node| node.parent = parent);
        }
        self.nodes().retain(|id, _| !ids.contains(id));
        self.relink(|source| if ids.contains(&source.node) { Relink::Remove } else { Relink::Keep });
    }

    /// Removes nodes, and joins what they fed to what fed them.
    pub fn dissolve(&mut self, ids: &HashSet<Name>) {
        let mut ordered: Vec<_> = self.tree().nodes.keys().filter(|id| ids.contains(*id)).cloned().collect();
        while let Some(id) = ordered.pop() {
            let Ok((node, interface)) = self.tree().existing(&id) else { continue };
            let bypass = |(index, output): (usize, &Port)| {
                let is_alike =
                    |input: &&Port| input.socket.kind == output.socket.kind && node.links.contains_key(&input.key);
                let input = interface.bypass(node, index).or_else(|| interface.inputs_in_use().find(is_alike))?;
                Some((output.key.clone(), node.links[&input.key].clone()))
            };
            let bypasses: HashMap<_, _> = interface.outputs.iter().enumerate().filter_map(bypass).collect();
            self.relink(|source| match bypasses.get(&source.socket) {
                _ if source.node != id => Relink::Keep,
                Some(bypass) => Relink::From(bypass.clone()),
                None => Relink::Remove,
            });
        }
        self.remove(ids);
    }

    /// Has whatever reads one output read another.
    pub(super) fn redirect(&mut self, old: &Address, new: &Address) {
        self.relink(|source| if source == old { Relink::From(new.clone()) } else { Relink::Keep });
    }

    /// Does to each link what `change` says for its source.
    pub(super) fn relink(&mut self, change: impl Fn(&Address) -> Relink) {
        for node in self.nodes().values_mut() {
            // A node that does not change stays shared with the undo steps.
            if node.links.values().all(|source| matches!(change(source), Relink::Keep)) {
                continue;
            }
            Arc::make_mut(node).links.retain(|_, source| match change(source) {
                Relink::Keep => true,
                Relink::Remove => false,
                Relink::From(new) => {
                    *source = new;
                    true
                }
            });
        }
    }

    /// Links an output to an input, in place of whatever fed that.
    pub fn connect(&mut self, output: &Address, input: &Address) -> Result<(), EditError> {
        self.tree().refusal(output, input)?;
        self.disconnect(input);
        self.update(&input.node, |node| drop(node.links.insert(input.socket.clone(), output.clone())));
        Ok(())
    }

    /// Removes the link into an input, if it has one.
    pub fn disconnect(&mut self, input: &Address) {
        self.update(&input.node, |node| {
            node.links.remove(&input.socket);
            node.forget_malformed("links", &input.socket);
        });
    }

    /// Sets the value that an input has while it is unlinked.
    pub fn set_input(&mut self, input: &Address, value: Value) -> Result<(), EditError> {
        let socket = self.tree().input_port(input)?.socket;
        if !socket.kind.accepts(&value) {
            return Err(EditError(format!(
                "{input} cannot be {}; it must be {}",
                json::excerpt(&value),
                socket.kind.expectation()
            )));
        }
        self.update(&input.node, |node| drop(node.inputs.insert(input.socket.clone(), value)));
        Ok(())
    }

    /// Changes a setting. Links stay on their keys, and no value is lost: see [`values_after`].
    pub fn set_setting(&mut self, id: &str, key: &str, value: Value) -> Result<(), EditError> {
        let (node, _) = self.tree().existing(id)?;
        let missing = || EditError(format!("{} has no setting {key:?}", node.title()));
        let setting = node.declaration().and_then(|declaration| declaration.setting(key)).ok_or_else(missing)?;
        if !setting.accepts(&value) {
            return Err(EditError(format!(
                "{id}.{key} cannot be {}; it must be {}",
                json::excerpt(&value),
                setting.expectation()
            )));
        }
        let value = setting.option(&value).map_or(value, |option| option.id.into());
        let before = self.tree().existing(id)?.1;
        self.update(id, |node| drop(node.settings.insert(key.into(), value)));
        let after = self.tree().existing(id)?.1;
        self.update(id, |node| node.inputs = values_after(&node.inputs, &before, &after));
        Ok(())
    }

    /// Sets those of a node's settings and inputs that the preset names.
    pub fn apply_preset(&mut self, id: &str, preset: &Preset) -> Result<(), EditError> {
        preset.settings.iter().try_for_each(|(key, value)| self.set_setting(id, key, value.clone()))?;
        preset.inputs.iter().try_for_each(|&(key, value)| self.set_input(&Address::new(id, key), value.into()))
    }

    /// Makes an input, or failing that a setting, have this value whatever is linked to it.
    pub fn force(&mut self, address: &Address, value: Value) -> Result<(), EditError> {
        let (node, interface) = self.tree().existing(&address.node)?;
        let is_setting = node.declaration().is_some_and(|declaration| declaration.setting(&address.socket).is_some());
        match interface.input(&address.socket) {
            None if is_setting => return self.set_setting(&address.node, &address.socket, value),
            Some(port) if !port.in_use => {
                return Err(EditError(format!("{address} has no effect under the node's settings")));
            }
            Some(port) if port.socket.link_only => return Err(EditError(format!("{address} takes only a link"))),
            _ => {}
        }
        self.disconnect(address);
        self.set_input(address, value)
    }
}

/// A node's values once a setting has changed its sockets.
///
/// Mix has an A for each Type, and the one in use has the key `a`. Each value stays with its own socket, under that
/// socket's new key, so changing the Type back brings it back. A socket that comes into use with no value of its own
/// starts from that of the one whose key it takes.
fn values_after(values: &BTreeMap<Name, Value>, before: &Interface, after: &Interface) -> BTreeMap<Name, Value> {
    let sockets = || before.inputs.iter().zip(&after.inputs);
    let is_same_sockets =
        before.inputs.len() == after.inputs.len() && sockets().all(|(old, new)| old.socket.stem == new.socket.stem);
    if !is_same_sockets {
        return values.clone();
    }
    let mut moved = values.clone();
    moved.retain(|key, _| before.input(key).is_none());
    for (old, new) in sockets() {
        let inherited = || {
            let predecessor = before.input(&new.key).filter(|port| port.in_use && new.in_use && !old.in_use)?;
            values.get(&predecessor.key)?.converted(predecessor.socket.kind, new.socket.kind)
        };
        if let Some(value) = values.get(&old.key).cloned().or_else(inherited) {
            moved.insert(new.key.clone(), value);
        }
    }
    moved
}

/// `wish`, or the first of `wish_2`, `wish_3`, … that is not taken.
pub(super) fn unique(wish: &str, taken: impl Fn(&str) -> bool) -> String {
    let stem = wish.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(wish, |(stem, _)| stem);
    let mut candidates = std::iter::once(wish.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    candidates.find(|candidate| !candidate.is_empty() && !taken(candidate)).unwrap_or_default()
}

/// What becomes of a link.
pub(super) enum Relink {
    Keep,
    Remove,
    /// It starts from this output instead.
    From(Address),
}
