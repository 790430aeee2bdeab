//! Parts of a graph as graphs of their own, for copying and pasting.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::edit::unique;
use super::parameters::key_of;
use super::{EditError, Exposure, Graph, Group, Node, Nodes, Tree, TreeMut, dependency_order};
use crate::nodes::Name;

impl Graph {
    /// The keys of the groups that these nodes use, directly or not.
    pub fn groups_used_by<'a>(&'a self, nodes: &'a Nodes) -> HashSet<&'a Name> {
        let mut used = HashSet::new();
        let mut pending = vec![nodes];
        while let Some(nodes) = pending.pop() {
            let groups = nodes.values().filter_map(|node| self.groups.get_key_value(node.group_key()?));
            pending.extend(groups.filter(|(key, _)| used.insert(*key)).map(|(_, group)| &group.nodes));
        }
        used
    }
}

impl Tree<'_> {
    /// These nodes with the links among them, and the groups that they use.
    pub fn extract(self, ids: &HashSet<Name>) -> Graph {
        let detached = |node: &Node| {
            let mut node = node.clone();
            node.links.retain(|_, source| ids.contains(&source.node));
            node.parent.take_if(|parent| !ids.contains(parent));
            Arc::new(node)
        };
        let nodes: Nodes = self
            .nodes
            .iter()
            .filter(|(id, _)| ids.contains(*id))
            .map(|(id, node)| (id.clone(), detached(node)))
            .collect();
        let used = self.graph.groups_used_by(&nodes);
        let groups = self
            .graph
            .groups
            .iter()
            .filter(|(key, _)| used.contains(key))
            .map(|(key, group)| (key.clone(), group.clone()))
            .collect();
        Graph { nodes, groups, ..Graph::default() }
    }
}

/// What becomes of a pasted group that differs from the one of its name in the graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GroupClash {
    /// The pasted nodes use the graph's own.
    UseExisting,
    /// The pasted group is added under another name.
    KeepBoth,
}

fn regrouped(node: &Node, keys: &HashMap<&str, Name>) -> Node {
    match node.group_key().and_then(|key| keys.get(key)) {
        Some(key) => node.clone().setting("group", &**key),
        None => node.clone(),
    }
}

impl Group {
    /// Whether the two compute the same, however they are laid out and whatever their parameters are called.
    fn works_like(&self, other: &Self) -> bool {
        let is_alike = |a: &Node, b: &Node| {
            a.kind == b.kind
                && a.muted == b.muted
                && a.settings == b.settings
                && a.sockets == b.sockets
                && a.inputs == b.inputs
                && a.links == b.links
                && a.exposed.keys().eq(b.exposed.keys())
        };
        self.inputs == other.inputs
            && self.outputs == other.outputs
            && self.nodes.len() == other.nodes.len()
            && self.nodes.iter().all(|(id, node)| other.nodes.get(id).is_some_and(|twin| is_alike(node, twin)))
    }
}

impl Graph {
    /// The keys of the fragment's groups for which this graph has another group of the same name.
    pub fn clashing_groups(&self, fragment: &Graph) -> Vec<Name> {
        let clashes =
            |(key, group): &(&Name, &Arc<Group>)| self.groups.get(*key).is_some_and(|own| !own.works_like(group));
        fragment.groups.iter().filter(clashes).map(|(key, _)| key.clone()).collect()
    }

    /// The graph with each parameter that is named like one of `host` renamed, as in "Amount 2".
    ///
    /// Inputs that share a name here go on sharing one.
    fn with_parameters_apart_from(&self, host: &Graph) -> Self {
        let in_host = host.exposed_keys();
        let mut taken: HashSet<_> = in_host.union(&self.exposed_keys()).cloned().collect();
        let mut new_names = HashMap::new();
        let exposures = self.trees().flat_map(|tree| tree.nodes.values()).flat_map(|node| node.exposed.values());
        for Exposure { name, .. } in exposures.filter(|exposure| in_host.contains(&key_of(&exposure.name))) {
            new_names.entry(key_of(name)).or_insert_with(|| {
                let mut candidates = (2..).map(|number| format!("{} {number}", name.trim()));
                candidates.find(|candidate| taken.insert(key_of(candidate))).unwrap_or_default()
            });
        }
        let mut graph = self.clone();
        graph.update_every_node(|node| {
            let mut node = (!node.exposed.is_empty()).then(|| node.clone())?;
            for exposure in node.exposed.values_mut() {
                if let Some(name) = new_names.get(&key_of(&exposure.name)) {
                    exposure.name.clone_from(name);
                }
            }
            Some(node)
        });
        graph
    }
}

impl TreeMut<'_> {
    /// Adds the nodes of another graph under ids that are free, and gives those in the same order.
    ///
    /// Its parameters stay apart from those here, and its groups are shared with those here that are the same.
    pub fn insert(&mut self, fragment: &Graph, clash: GroupClash) -> Result<Vec<Name>, EditError> {
        let fragment = fragment.with_parameters_apart_from(self.graph);
        let keys = self.insert_groups(&fragment, clash);
        let nodes = fragment.nodes.iter().map(|(id, node)| (id.clone(), Arc::new(regrouped(node, &keys)))).collect();
        let added = self.insert_nodes(&nodes);
        match self.tree().key() {
            Some(key) if self.graph.groups_used_by(self.tree().nodes).contains(key) => {
                Err(EditError(format!("The group {key:?} cannot contain itself")))
            }
            _ => Ok(added),
        }
    }

    /// Gives the key that each of the fragment's groups has here.
    pub(super) fn insert_groups<'f>(&mut self, fragment: &'f Graph, clash: GroupClash) -> HashMap<&'f str, Name> {
        let groups_inside = |index: usize| {
            let nodes = fragment.groups[index].nodes.values();
            nodes.filter_map(|node| fragment.groups.get_index_of(node.group_key()?)).collect()
        };
        let mut keys = HashMap::new();
        for index in dependency_order(fragment.groups.len(), groups_inside) {
            let Some((key, group)) = fragment.groups.get_index(index) else { continue };
            let nodes = group.nodes.iter().map(|(id, node)| (id.clone(), Arc::new(regrouped(node, &keys)))).collect();
            let group = Group { nodes, ..Group::clone(group) };
            let is_taken = |key: &str| {
                clash == GroupClash::KeepBoth && self.graph.groups.get(key).is_some_and(|own| !own.works_like(&group))
            };
            let new_key = Name::from(unique(key, is_taken));
            self.graph.groups.entry(new_key.clone()).or_insert(Arc::new(group));
            keys.insert(&**key, new_key);
        }
        keys
    }

    /// Adds nodes, with the links among them, under ids that are free. Gives those in the same order.
    pub(super) fn insert_nodes(&mut self, nodes: &Nodes) -> Vec<Name> {
        let added: Vec<_> = nodes.iter().map(|(id, node)| self.add_as(id, Node::clone(node))).collect();
        let renamed = |id: &Name| nodes.get_index_of(id).map(|index| added[index].clone());
        for id in &added {
            self.update(id, |node| {
                node.links.retain(|_, source| renamed(&source.node).map(|id| source.node = id).is_some());
                node.parent = node.parent.as_ref().and_then(renamed);
            });
        }
        added
    }
}
