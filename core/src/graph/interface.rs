//! The sockets that a node has under its settings, and the keys that they go by.

use std::borrow::Cow;

use super::{GroupSocket, Node, Tree};
use crate::nodes::{Name, Role, Socket, Value, title_case};

/// Which end of a link a socket is.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Side {
    /// Where it ends.
    Input,
    /// Where it starts.
    Output,
}

impl Side {
    /// The other end.
    pub fn opposite(self) -> Self {
        if self == Self::Input { Self::Output } else { Self::Input }
    }
}

/// A socket of one particular node.
#[derive(Clone)]
pub struct Port {
    /// Its name in files.
    pub key: Name,
    /// Its type, default and help.
    pub socket: Cow<'static, Socket>,
    /// A socket that the settings switch off keeps its value and link, but has no effect.
    pub in_use: bool,
}

impl Port {
    /// The input's value while it is unlinked: the stored one if it is sound, and otherwise the default.
    pub fn value_in<'a>(&'a self, node: &'a Node) -> &'a Value {
        node.inputs.get(&self.key).filter(|value| self.socket.kind.accepts(value)).unwrap_or(&self.socket.default)
    }

    /// What the editor calls it.
    pub fn caption(&self, node: &Node) -> &str {
        (self.socket.caption)(node.settings()).unwrap_or(&self.socket.label)
    }
}

/// A node's sockets, in the order of its declaration.
#[derive(Clone, Default)]
pub struct Interface {
    /// In use or not.
    pub inputs: Vec<Port>,
    /// In use or not.
    pub outputs: Vec<Port>,
}

impl Interface {
    /// By key.
    pub fn input(&self, key: &str) -> Option<&Port> {
        self.inputs.iter().find(|port| &*port.key == key)
    }

    /// By key.
    pub fn output(&self, key: &str) -> Option<&Port> {
        self.outputs.iter().find(|port| &*port.key == key)
    }

    /// The linked input that goes straight to an output while the node is muted. `output` is its place among the outputs.
    pub fn bypass(&self, node: &Node, output: usize) -> Option<&Port> {
        let passes =
            |input: &&Port| (input.socket.passes)(node.settings(), output) && node.links.contains_key(&input.key);
        let mut candidates = self.inputs_in_use().filter(passes);
        if !matches!(node.role(), Some(Role::Group | Role::Flow(_))) {
            return candidates.next();
        }
        // Sockets that the user has made declare no way through, so the input of the most fitting type is taken.
        let wanted = self.outputs.get(output)?.socket.kind;
        candidates.filter(|input| input.socket.kind.converts_to(wanted)).min_by_key(|input| input.socket.kind != wanted)
    }

    /// Those that the settings do not switch off.
    pub fn inputs_in_use(&self) -> impl Iterator<Item = &Port> {
        self.inputs.iter().filter(|port| port.in_use)
    }

    /// Those that the settings do not switch off.
    pub fn outputs_in_use(&self) -> impl Iterator<Item = &Port> {
        self.outputs.iter().filter(|port| port.in_use)
    }
}

impl Tree<'_> {
    /// None if the node's type, or the group that it needs, does not exist.
    pub fn interface(self, node: &Node) -> Option<Interface> {
        let declaration = node.declaration()?;
        let ports = |sockets: &[GroupSocket]| sockets.iter().map(GroupSocket::port).collect();
        Some(match declaration.role {
            Role::Group => {
                let (_, group) = self.inside(node)?.group?;
                Interface { inputs: ports(&group.inputs), outputs: ports(&group.outputs) }
            }
            Role::GroupInput => Interface { inputs: Vec::new(), outputs: ports(&self.group?.1.inputs) },
            Role::GroupOutput => Interface { inputs: ports(&self.group?.1.outputs), outputs: Vec::new() },
            _ => {
                let usage = (declaration.usage)(node.settings());
                let mut interface = Interface {
                    inputs: keyed(&declaration.inputs, usage.inputs),
                    outputs: keyed(&declaration.outputs, usage.outputs),
                };
                if let Role::Flow(_) = declaration.role {
                    interface.inputs.extend(node.sockets.inputs.iter().map(GroupSocket::port));
                    interface.outputs.extend(node.sockets.outputs.iter().map(GroupSocket::port));
                }
                interface
            }
        })
    }
}

/// A repeated label gets `_2`, `_3`, and the sockets in use are counted first.
fn keyed(sockets: &'static [Socket], usage: u64) -> Vec<Port> {
    let rank = |index: usize| (usage >> index & 1 == 0, index);
    let port = |(index, socket): (usize, &'static Socket)| {
        let earlier = sockets
            .iter()
            .enumerate()
            .filter(|&(other, twin)| rank(other) < rank(index) && twin.stem == socket.stem)
            .count();
        let key = if earlier == 0 { socket.stem.clone() } else { format!("{}_{}", socket.stem, earlier + 1).into() };
        Port { key, socket: Cow::Borrowed(socket), in_use: usage >> index & 1 == 1 }
    };
    sockets.iter().enumerate().map(port).collect()
}

impl GroupSocket {
    /// How it shows on a node.
    pub fn port(&self) -> Port {
        let default = self.default.clone().filter(|value| self.kind.accepts(value)).unwrap_or(self.kind.zero());
        let low = self.min.unwrap_or(f32::MIN);
        let high = self.max.unwrap_or(f32::MAX);
        let reach = (2.0 * default.components()[0].abs()).max(1.0);
        let link_only = self.hide_value || self.kind.needs_link();
        let socket = Socket {
            label: self.label.clone().unwrap_or_else(|| title_case(&self.id)).into(),
            link_only,
            hides_value: link_only,
            slider: if high - low < 1000.0 && low < high { low..=high } else { 0.0..=reach },
            limits: low..=high.max(low),
            passes: |_, _| true,
            ..Socket::new(self.kind, default)
        };
        Port { key: self.id.as_str().into(), socket: Cow::Owned(socket), in_use: true }
    }
}
