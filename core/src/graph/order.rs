//! Walks along links. Nothing here recurses, so a chain of any length is safe.

use std::collections::HashSet;

use super::Tree;
use crate::nodes::Name;

/// Items sorted so that each follows all that it depends on, and the cycles that prevent that.
pub struct Order {
    pub sorted: Vec<usize>,
    /// Each item of a cycle depends on the next, and the last on the first.
    pub cycles: Vec<Vec<usize>>,
}

/// Finding more would only repeat the point, at a cost that grows with the square of the graph.
pub const MAX_CYCLES: usize = 10;

/// Sorts the items `0..count`.
pub fn sort(count: usize, dependencies: impl Fn(usize) -> Vec<usize>) -> Order {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        Open { depth: usize },
        Done,
    }

    let mut states = vec![State::Unseen; count];
    let mut order = Order { sorted: Vec::with_capacity(count), cycles: Vec::new() };
    let mut path: Vec<(usize, Vec<usize>)> = Vec::new();
    let mut roots = 0..count;
    while let Some(next) = path.last_mut().map_or_else(|| roots.next().map(Some), |(_, pending)| Some(pending.pop())) {
        match next.map(|item| (item, states[item])) {
            Some((item, State::Unseen)) => {
                states[item] = State::Open { depth: path.len() };
                path.push((item, dependencies(item)));
            }
            Some((_, State::Open { depth })) if order.cycles.len() < MAX_CYCLES => {
                order.cycles.push(path[depth..].iter().map(|(item, _)| *item).collect());
            }
            Some(_) => {}
            None => {
                if let Some((item, _)) = path.pop() {
                    states[item] = State::Done;
                    order.sorted.push(item);
                }
            }
        }
    }
    order
}

/// The items `0..count`, each after those that it depends on, as far as cycles allow.
pub fn dependency_order(count: usize, dependencies: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    sort(count, dependencies).sorted
}

impl Tree<'_> {
    /// The places of the nodes that feed the one at `index`.
    pub fn sources(self, index: usize) -> Vec<usize> {
        let mut sources: Vec<_> =
            self.nodes[index].links.values().filter_map(|source| self.nodes.get_index_of(&source.node)).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// The places of all the nodes, each after those that feed it.
    pub fn upstream_first(self) -> Vec<usize> {
        dependency_order(self.nodes.len(), |index| self.sources(index))
    }

    /// For each node, whether going from parent to parent leads back to it.
    pub(super) fn frames_inside_themselves(self) -> Vec<bool> {
        let parent = |&index: &usize| self.nodes.get_index_of(self.nodes[index].parent.as_ref()?);
        let mut is_in_cycle = vec![false; self.nodes.len()];
        // The node from which each was first reached. A walk that meets its own trail has gone round a cycle.
        let mut reached_from = vec![None; self.nodes.len()];
        for start in 0..self.nodes.len() {
            let mut walk = std::iter::successors(Some(start), parent);
            let met = walk.find(|&index| {
                let is_known = reached_from[index].is_some();
                reached_from[index].get_or_insert(start);
                is_known
            });
            let is_new_cycle = |index: &usize| reached_from[*index] == Some(start);
            for index in std::iter::successors(met.filter(is_new_cycle), parent) {
                if std::mem::replace(&mut is_in_cycle[index], true) {
                    break;
                }
            }
        }
        is_in_cycle
    }

    /// The node and everything that feeds it, directly or not.
    pub fn upstream(self, id: &Name) -> HashSet<Name> {
        let mut found = HashSet::new();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if let Some(node) = self.node(id).filter(|_| found.insert(id.clone())) {
                pending.extend(node.links.values().map(|source| &source.node));
            }
        }
        found
    }
}
