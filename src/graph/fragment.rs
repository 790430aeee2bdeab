//! Parts of a graph as graphs of their own, for copying and pasting.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::edit::unique;
use super::{EditError, Graph, Group, Node, Nodes, Tree, TreeMut, dependency_order};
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

fn regrouped(node: &Node, keys: &HashMap<&str, Name>) -> Node {
    match node.group_key().and_then(|key| keys.get(key)) {
        Some(key) => node.clone().setting("group", &**key),
        None => node.clone(),
    }
}

impl TreeMut<'_> {
    /// Adds the nodes of another graph under ids that are free, and gives those in the same order.
    ///
    /// Its groups are shared with those here that are the same, and renamed if they only clash.
    pub fn insert(&mut self, fragment: &Graph) -> Result<Vec<Name>, EditError> {
        let mut keys = HashMap::new();
        let inner = |index: usize| {
            fragment.groups[index]
                .nodes
                .values()
                .filter_map(|node| fragment.groups.get_index_of(node.group_key()?))
                .collect()
        };
        for (key, group) in dependency_order(fragment.groups.len(), inner)
            .into_iter()
            .filter_map(|index| fragment.groups.get_index(index))
        {
            let nodes = group.nodes.iter().map(|(id, node)| (id.clone(), Arc::new(regrouped(node, &keys)))).collect();
            let group = Group { nodes, ..Group::clone(group) };
            let free: Name = unique(key, |key| self.graph.groups.get(key).is_some_and(|other| **other != group)).into();
            self.graph.groups.insert(free.clone(), Arc::new(group));
            keys.insert(&**key, free);
        }

        let added: Vec<_> = fragment.nodes.iter().map(|(id, node)| self.add_as(id, regrouped(node, &keys))).collect();
        let renamed = |id: &Name| fragment.nodes.get_index_of(id).map(|index| added[index].clone());
        for id in &added {
            self.update(id, |node| {
                node.links.retain(|_, source| renamed(&source.node).map(|id| source.node = id).is_some());
                node.parent = node.parent.as_ref().and_then(renamed);
            });
        }
        match self.tree().key() {
            Some(key) if self.graph.groups_used_by(self.tree().nodes).contains(key) => {
                Err(EditError(format!("The group {key:?} cannot contain itself")))
            }
            _ => Ok(added),
        }
    }
}
