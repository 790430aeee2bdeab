//! One node of a graph, and the address of a socket.

use std::collections::BTreeMap;
use std::fmt;

use super::{Exposure, OwnSockets, Unread};
use crate::nodes::{self, Name, NodeType, Prominence, Role, Setting, Settings, Value};

/// A socket of a node, written `NODE.SOCKET`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    /// The node's id.
    pub node: Name,
    /// The socket's key.
    pub socket: Name,
}

impl Address {
    /// From a node's id and a socket's key.
    pub fn new(node: impl Into<Name>, socket: impl Into<Name>) -> Self {
        Self { node: node.into(), socket: socket.into() }
    }
}

/// Splits at the last dot, since a node's id may hold dots. Without one, the socket is empty.
impl From<&str> for Address {
    fn from(text: &str) -> Self {
        let (node, socket) = text.rsplit_once('.').unwrap_or((text, ""));
        Self::new(node, socket)
    }
}

/// Like [`Address::from`], but the socket must be named.
impl std::str::FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Some(Self::from(text))
            .filter(|address| !address.socket.is_empty())
            .ok_or("name the node and the socket, as in noise.factor")
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.socket.is_empty() { f.write_str(&self.node) } else { write!(f, "{}.{}", self.node, self.socket) }
    }
}

/// A node as the file holds it. Whatever it leaves out takes its type's default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The id of its [`NodeType`].
    pub kind: Name,
    /// A title in place of the type's.
    pub label: Option<String>,
    /// The top left corner on the canvas, with y running down.
    pub position: Option<[f32; 2]>,
    /// The id of the frame that holds it.
    pub parent: Option<Name>,
    /// It passes its inputs through unchanged.
    pub muted: bool,
    /// The canvas shows only its header.
    pub collapsed: bool,
    /// The canvas shows only its linked sockets.
    pub hide_unused: bool,
    /// The canvas shows its less used sockets too.
    pub expanded: bool,
    /// Its properties that cannot be linked.
    pub settings: BTreeMap<Name, Value>,
    /// Those that the user has given a zone, a bundle or a Menu Switch.
    pub sockets: OwnSockets,
    /// The values that inputs have while they are unlinked.
    pub inputs: BTreeMap<Name, Value>,
    /// For each linked input, the output that feeds it.
    pub links: BTreeMap<Name, Address>,
    /// The inputs that are parameters of the whole material.
    pub exposed: BTreeMap<Name, Exposure>,
    /// Keys of the file that could not be understood.
    pub unread: Unread,
}

impl Node {
    /// A node of the type with this id, such as `noise_texture`.
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// With this setting.
    pub fn setting(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    /// With this value on an input.
    pub fn input(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.inputs.insert(key.into(), value.into());
        self
    }

    /// Feeds the input from `source`, written `NODE.SOCKET`.
    pub fn link(mut self, key: &str, source: &str) -> Self {
        self.links.insert(key.into(), source.into());
        self
    }

    /// At this place on the canvas.
    pub fn at(self, position: [f32; 2]) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Drops one entry of `links` or `exposed` that could not be read.
    pub(super) fn forget_malformed(&mut self, object: &str, key: &str) {
        if let Some(entries) = self.unread.get_mut(object).and_then(serde_json::Value::as_object_mut) {
            entries.shift_remove(key);
            if entries.is_empty() {
                self.unread.shift_remove(object);
            }
        }
    }

    /// None if this build has no such type of node.
    pub fn declaration(&self) -> Option<&'static NodeType> {
        nodes::find(&self.kind)
    }

    /// None if this build has no such type of node.
    pub fn role(&self) -> Option<Role> {
        self.declaration().map(|declaration| declaration.role)
    }

    /// Typed access to its settings.
    pub fn settings(&self) -> Settings<'_> {
        Settings(&self.settings)
    }

    /// The value in effect: the stored one if it is sound, and otherwise the default.
    pub fn value_of<'a>(&'a self, setting: &'a Setting) -> &'a Value {
        self.settings.get(setting.key).filter(|value| setting.accepts(value)).unwrap_or(&setting.default)
    }

    /// For a Group node, the key of its group.
    pub fn group_key(&self) -> Option<&str> {
        (self.role() == Some(Role::Group)).then(|| self.settings().text("group"))
    }

    /// What the node's header says.
    pub fn title(&self) -> &str {
        let Some(declaration) = self.declaration() else { return self.label.as_deref().unwrap_or(&self.kind) };
        let mode = || {
            let setting =
                declaration.settings_in_use(self.settings()).find(|setting| setting.prominence == Prominence::Title)?;
            Some(setting.option(self.value_of(setting))?.label)
        };
        self.label.as_deref().or_else(|| self.group_key()).or_else(mode).unwrap_or(declaration.label)
    }
}
