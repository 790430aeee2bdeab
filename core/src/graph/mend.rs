//! Clears faults by discarding just what is faulty.

use super::{Address, Node, TreeMut};
use crate::nodes::{Name, Role};

impl TreeMut<'_> {
    /// Drops the faulty settings, values and links of a node, or with None the unknown keys of the tree itself.
    pub fn mend(&mut self, id: Option<&Name>) {
        let Some(id) = id else {
            match self.group() {
                Some(group) => group.unread.clear(),
                None => self.graph.unread.clear(),
            }
            return;
        };
        let tree = self.tree();
        let Ok((node, interface)) = tree.existing(id) else { return };
        let mut node = node.clone();
        let declaration = node.declaration();
        node.unread.clear();
        node.settings.retain(|key, value| {
            declaration.and_then(|declaration| declaration.setting(key)).is_some_and(|setting| setting.accepts(value))
        });
        node.inputs.retain(|key, value| interface.input(key).is_some_and(|port| port.socket.kind.accepts(value)));
        node.links.retain(|key, source| {
            let is_unknown = tree.node(&source.node).is_some_and(|source| source.declaration().is_none());
            interface.input(key).is_some()
                && (is_unknown || tree.refusal(source, &Address::new(id.clone(), key.clone())).is_ok())
        });
        node.exposed.retain(|key, _| tree.node(id).is_some_and(|node| tree.exposable(node, key).is_some()));
        node.parent.take_if(|parent| {
            tree.node(parent).and_then(Node::role) != Some(Role::Frame)
                || tree.frames_around(id).any(|frame| frame == id)
        });
        self.update(id, |faulty| *faulty = node);
    }
}
