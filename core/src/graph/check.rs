//! Finds everything that is wrong with a graph, and says what would work.

use std::collections::HashSet;
use std::fmt;

use super::advice::Adviser;
use super::{Address, Graph, GroupSocket, Interface, Node, OwnSockets, Port, Tree, Unread, json, order, read};
use crate::limits;
use crate::nodes::{Name, NodeType, Role, registry};

/// Something that is wrong with a graph, or worth knowing about it, and where.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    /// None at the top level.
    pub group: Option<Name>,
    /// None if it concerns the whole graph or group.
    pub node: Option<Name>,
    /// What is wrong, and what would work.
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(group) = &self.group {
            write!(f, "group {group:?}{}", if self.node.is_some() { ", " } else { ": " })?;
        }
        if let Some(node) = &self.node {
            write!(f, "node {node:?}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl Graph {
    /// Every fault. A graph with none can be compiled.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let adviser = &Adviser::default();
        for tree in self.trees() {
            let mut report = |node: Option<&Name>, message| {
                faults.push(Fault { group: tree.key().cloned(), node: node.cloned(), message })
            };
            let general = match tree.group {
                None => unread(&self.unread, read::GRAPH_KEYS, adviser),
                Some((_, group)) => {
                    [unread(&group.unread, read::GROUP_KEYS, adviser), sockets(&group.inputs), sockets(&group.outputs)]
                        .concat()
                }
            };
            general.into_iter().for_each(|message| report(None, message));

            let interfaces: Vec<_> = tree.nodes.values().map(|node| tree.interface(node)).collect();
            let in_frame_cycles = tree.frames_inside_themselves();
            for (index, (id, node)) in tree.nodes.iter().enumerate() {
                let mut checker = NodeChecker {
                    tree,
                    interfaces: &interfaces,
                    node,
                    messages: unread(&node.unread, read::NODE_KEYS, adviser),
                    adviser,
                };
                checker.check(id, interfaces[index].as_ref(), in_frame_cycles[index]);
                checker.messages.into_iter().for_each(|message| report(Some(id), message));
            }
            let cycles = order::sort(tree.nodes.len(), |index| tree.sources(index)).cycles;
            if cycles.len() == order::MAX_CYCLES {
                report(None, format!("the links form {} cycles or more", order::MAX_CYCLES));
            }
            for cycle in cycles {
                let ids: Vec<_> =
                    cycle.iter().rev().filter_map(|&index| tree.nodes.get_index(index)).map(|(id, _)| id).collect();
                report(Some(ids[0]), format!("the links form a cycle: {}; remove one of them", ring(&ids)));
            }
        }
        faults.extend(self.nesting_faults());
        faults
    }

    fn nesting_faults(&self) -> Vec<Fault> {
        let used_by = |nodes: &super::Nodes| {
            nodes.values().filter_map(|node| self.groups.get_index_of(node.group_key()?)).collect::<Vec<_>>()
        };
        let order = order::sort(self.groups.len(), |index| used_by(&self.groups[index].nodes));
        let key = |index: usize| self.groups.get_index(index).map(|(key, _)| key);
        let fault = |index, message| Fault { group: key(index).cloned(), node: None, message };
        let mut faults: Vec<_> = (order.cycles.iter())
            .map(|cycle| (cycle[0], cycle.iter().filter_map(|&index| key(index)).collect::<Vec<_>>()))
            .map(|(first, keys)| {
                fault(first, format!("it contains itself: {}; remove one of these Group nodes", ring(&keys)))
            })
            .collect();
        let mut depths = vec![0; self.groups.len()];
        for &index in &order.sorted {
            depths[index] =
                1 + used_by(&self.groups[index].nodes).into_iter().map(|inner| depths[inner]).max().unwrap_or(0);
            if depths[index] == limits::GROUP_DEPTH + 1 {
                faults.push(fault(index, format!("groups nest deeper than the limit of {}", limits::GROUP_DEPTH)));
            }
        }
        faults
    }
}

fn ring(names: &[&Name]) -> String {
    const SHOWN: usize = 12;
    let mut parts: Vec<&str> = names.iter().take(SHOWN).map(|name| &***name).collect();
    parts.extend((names.len() > SHOWN).then_some("…"));
    parts.push(names[0]);
    parts.join(" → ")
}

fn unread(unread: &Unread, keys: &[(&str, &str)], adviser: &Adviser) -> Vec<String> {
    let mut messages = Vec::new();
    for (key, value) in unread {
        let expectation = keys.iter().find(|(known, _)| known == key).map(|(_, expectation)| expectation);
        match (expectation, value.as_object().filter(|_| read::PARTLY_READ.contains(&key.as_str()))) {
            (Some(expectation), Some(malformed)) => messages.extend(malformed.iter().map(|(name, entry)| {
                format!("in {key:?}, {name:?} is {}, but {key:?} must be {expectation}", json::excerpt(entry))
            })),
            (Some(expectation), None) => {
                messages.push(format!("{key:?} is {}, but must be {expectation}", json::excerpt(value)));
            }
            (None, _) => {
                let advice = adviser.advise(key, keys.iter().map(|(known, _)| *known));
                messages.push(format!("{key:?} is not a known key; {advice}"));
            }
        }
    }
    messages
}

fn sockets(sockets: &[GroupSocket]) -> Vec<String> {
    let mut messages = Vec::new();
    let mut seen = HashSet::new();
    for GroupSocket { id, kind, default, .. } in sockets {
        if id.is_empty() || id.contains('.') || !seen.insert(id) {
            messages.push(format!("the socket id {id:?} must be unique, not empty, and without dots"));
        }
        if let Some(default) = default.as_ref().filter(|default| !kind.accepts(default)) {
            messages.push(format!(
                "the default of {id:?} is {}, but must be {}",
                json::excerpt(default),
                kind.expectation()
            ));
        }
    }
    messages
}

pub(super) fn missing_port(node: &Node, side: &str, key: &str, ports: &[Port], adviser: &Adviser) -> String {
    let label = node.declaration().map_or(&*node.kind, |declaration| declaration.label);
    format!(
        "{label} has no {side} {key:?}; {}",
        adviser.advise(key, ports.iter().filter(|port| port.in_use).map(|port| &*port.key))
    )
}

struct NodeChecker<'a> {
    tree: Tree<'a>,
    interfaces: &'a [Option<Interface>],
    node: &'a Node,
    messages: Vec<String>,
    adviser: &'a Adviser,
}

impl NodeChecker<'_> {
    fn check(&mut self, id: &Name, interface: Option<&Interface>, is_inside_itself: bool) {
        let tree = self.tree;
        let node = self.node;
        if id.is_empty() {
            self.messages.push("a node's id must not be empty".into());
        }
        if let Some(parent) = &node.parent
            && (tree.node(parent).and_then(Node::role) != Some(Role::Frame) || is_inside_itself)
        {
            self.messages.push(format!("its parent {parent:?} must be a frame, and not one that lies inside it"));
        }
        let Some(declaration) = node.declaration() else {
            return self.messages.push(self.unknown_type());
        };
        self.check_settings(declaration);
        self.check_own_sockets(declaration);
        match (interface, node.group_key()) {
            (Some(interface), _) => self.check_inputs(interface),
            (None, Some(key)) => {
                self.messages.push(format!(
                    "there is no group {key:?}; {}",
                    self.adviser.advise(key, tree.graph.groups.keys().map(|key| &**key))
                ));
            }
            (None, None) => self.messages.push(format!("{} belongs inside a group", declaration.label)),
        }
    }

    fn unknown_type(&self) -> String {
        let kind = &self.node.kind;
        if &**kind == "script" {
            return "noiseloom does not run OSL scripts; build what it does from nodes".to_owned();
        }
        let advice = self.adviser.advise(kind, registry().iter().map(|known| known.id));
        format!("there is no node type {kind:?}; {advice}")
    }

    fn check_own_sockets(&mut self, declaration: &NodeType) {
        let own = &self.node.sockets;
        let Role::Flow(flow) = declaration.role else {
            let is_plain = *own == OwnSockets::default();
            return self.messages.extend((!is_plain).then(|| format!("{} takes no \"sockets\"", declaration.label)));
        };
        for (own, declared) in [(&own.inputs, &declaration.inputs), (&own.outputs, &declaration.outputs)] {
            self.messages.extend(sockets(own));
            let taken = own.iter().filter(|socket| declared.iter().any(|other| *other.stem == socket.id));
            self.messages.extend(taken.map(|socket| format!("the socket id {:?} is the node's own", socket.id)));
        }
        if flow.start().is_some() && self.tree.zone_start(self.node).is_none() {
            let start = declaration.label.replace("Output", "Input");
            self.messages.push(format!("its Zone must be linked straight to that of a {start}"));
        }
    }

    fn check_settings(&mut self, declaration: &NodeType) {
        for (key, value) in &self.node.settings {
            match declaration.setting(key) {
                Some(setting) if setting.accepts(value) => {}
                Some(setting) => {
                    self.messages.push(format!(
                        "the setting {key:?} is {}, but must be {}",
                        json::excerpt(value),
                        setting.expectation()
                    ));
                }
                None if declaration.inputs.iter().any(|input| input.stem == *key) => {
                    self.messages.push(format!("{key:?} is an input and not a setting; move it to \"inputs\""));
                }
                None => {
                    let advice = self.adviser.advise(key, declaration.settings.iter().map(|setting| setting.key));
                    self.messages.push(format!("{} has no setting {key:?}; {advice}", declaration.label));
                }
            }
        }
    }

    fn check_inputs(&mut self, interface: &Interface) {
        let node = self.node;
        for (key, value) in &node.inputs {
            match interface.input(key).map(|port| port.socket.kind) {
                Some(kind) if kind.accepts(value) || node.role() == Some(Role::Reroute) => {}
                Some(kind) => self.messages.push(format!(
                    "the input {key:?} is {}, but must be {}",
                    json::excerpt(value),
                    kind.expectation()
                )),
                None => self.messages.push(missing_port(node, "input", key, &interface.inputs, self.adviser)),
            }
        }
        for key in node.exposed.keys().filter(|key| self.tree.exposable(node, key).is_none()) {
            self.messages.push(format!("{key:?} is exposed, but is not an input that has a value"));
        }
        for (key, source) in &node.links {
            let problem = match interface.input(key) {
                Some(port) => self
                    .link_problem(port, source)
                    .map(|problem| format!("the input {key:?} is linked to {:?}, but {problem}", source.to_string())),
                None => Some(missing_port(node, "input", key, &interface.inputs, self.adviser)),
            };
            self.messages.extend(problem);
        }
    }

    fn link_problem(&self, input: &Port, source: &Address) -> Option<String> {
        let Some((index, _, node)) = self.tree.nodes.get_full(&source.node) else {
            return Some(format!(
                "there is no node {:?}; {}",
                source.node,
                self.adviser.advise(&source.node, self.tree.nodes.keys().map(|id| &**id))
            ));
        };
        // A node whose sockets cannot be read has a fault that says so.
        let interface = self.interfaces[index].as_ref().filter(|_| !node.unread.contains_key("sockets"))?;
        match interface.output(&source.socket) {
            None if source.socket.is_empty() => {
                let example = interface.outputs_in_use().next().map_or("SOCKET", |port| &port.key);
                Some(format!("a link also names the output, as in \"{}.{example}\"", source.node))
            }
            None => Some(missing_port(node, "output", &source.socket, &interface.outputs, self.adviser)),
            Some(output)
                if output.socket.kind.converts_to(input.socket.kind) || self.node.role() == Some(Role::Reroute) =>
            {
                None
            }
            Some(output) => Some(output.socket.kind.mismatch(input.socket.kind)),
        }
    }
}
