//! Inputs that are exposed under a name. The name is kept on the node, so it follows it into groups and copies.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::{Address, EditError, Graph, Node, Tree, TreeMut};
use crate::nodes::{Name, SettingKind, Socket, SocketType, Value};

/// The name under which an input is exposed, and the range of its slider.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exposure {
    /// Letter case, and spaces against underscores, make no difference to it.
    pub name: String,
    /// Without one, it is the input's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f32>,
    /// Without one, it is the input's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f32>,
    /// Whether the slider keeps to whole numbers, as for a count of tiles.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole: bool,
}

impl Exposure {
    /// That of its [`Parameter`].
    pub fn key(&self) -> String {
        key_of(&self.name)
    }

    pub(super) fn is_sound(&self) -> bool {
        let min = self.min.unwrap_or(f32::MIN);
        let max = self.max.unwrap_or(f32::MAX);
        !self.name.trim().is_empty() && min.is_finite() && max.is_finite() && min <= max
    }
}

/// One of a material's own controls. Inputs that are exposed under the same name change together.
pub struct Parameter {
    /// Its type and range, with its name as the label.
    pub socket: Socket,
    /// That of the first input.
    pub value: Value,
    /// Each input, with the key of the group that it is in.
    pub inputs: Vec<(Option<Name>, Address)>,
}

impl Parameter {
    /// The name as it is typed on a command line: `rust_amount` for "Rust Amount".
    pub fn key(&self) -> String {
        key_of(&self.socket.label)
    }
}

pub(super) fn key_of(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

impl Tree<'_> {
    /// The socket and value of an input that can be exposed. The value of a Value or Color node counts as one.
    pub fn exposable(self, node: &Node, key: &str) -> Option<(Socket, Value)> {
        if let Some(port) = self.interface(node)?.input(key) {
            let has_numbers = !port.socket.link_only && port.socket.kind.is_numeric();
            return has_numbers.then(|| (Socket::clone(&port.socket), port.value_in(node).clone()));
        }
        let setting = node.declaration()?.setting(key)?;
        let (kind, slider) = match &setting.kind {
            SettingKind::Number(range) => (SocketType::Float, range.clone()),
            SettingKind::Color => (SocketType::Color, 0.0..=1.0),
            _ => return None,
        };
        Some((Socket { slider, ..Socket::new(kind, setting.default.clone()) }, node.value_of(setting).clone()))
    }
}

impl Graph {
    /// The parameters, in the order of the graph's sections, and any others first in that of their nodes. An exposed input that is linked has no effect, and is left out.
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = IndexMap::new();
        for (tree, id, node) in self.trees().flat_map(|tree| tree.nodes.iter().map(move |(id, node)| (tree, id, node)))
        {
            for (key, Exposure { name, min, max, whole }) in
                node.exposed.iter().filter(|(key, _)| !node.links.contains_key(*key))
            {
                let Some((socket, value)) = tree.exposable(node, key) else { continue };
                let parameter = parameters.entry(key_of(name)).or_insert_with(|| {
                    let within = |range: &std::ops::RangeInclusive<f32>| {
                        let low = min.unwrap_or(range.start().min(max.unwrap_or(f32::MAX)));
                        low..=max.unwrap_or(range.end().max(low))
                    };
                    let slider = within(&socket.slider);
                    let limits = within(&socket.limits);
                    let kind = if *whole && socket.kind == SocketType::Float { SocketType::Int } else { socket.kind };
                    Parameter {
                        socket: Socket { label: name.trim().into(), kind, slider, limits, ..socket },
                        value,
                        inputs: Vec::new(),
                    }
                });
                parameter.inputs.push((tree.key().cloned(), Address::new(id.clone(), key.clone())));
            }
        }
        parameters.sort_by_cached_key(|key, _| self.place_of_parameter(key));
        parameters.into_values().collect()
    }

    /// The parameter that has this name, in any spelling.
    pub fn parameter(&self, name: &str) -> Option<Parameter> {
        self.parameters().into_iter().find(|parameter| parameter.key() == key_of(name))
    }

    /// The keys of all the names that are exposed, those of linked inputs included.
    pub(super) fn exposed_keys(&self) -> HashSet<String> {
        let nodes = self.trees().flat_map(|tree| tree.nodes.values());
        nodes.flat_map(|node| node.exposed.values()).map(|exposure| key_of(&exposure.name)).collect()
    }
}

impl TreeMut<'_> {
    /// Exposes an input, or with None stops exposing it.
    pub fn expose(&mut self, input: &Address, exposure: Option<Exposure>) -> Result<(), EditError> {
        let (node, _) = self.tree().existing(&input.node)?;
        if exposure
            .as_ref()
            .is_some_and(|exposure| !exposure.is_sound() || self.tree().exposable(node, &input.socket).is_none())
        {
            return Err(EditError(
                "A parameter needs a name, a value of its own, and a minimum below its maximum".to_owned(),
            ));
        }
        let old_name = node.exposed.get(&input.socket).map(|old| old.name.clone());
        if let Some((old, new)) = old_name.zip(exposure.as_ref()) {
            self.graph.carry_over_parameter(&key_of(&old), &key_of(&new.name));
        }
        self.update(&input.node, |node| node.forget_malformed("exposed", &input.socket));
        self.update(&input.node, |node| match exposure {
            Some(exposure) => drop(node.exposed.insert(input.socket.clone(), exposure)),
            None => drop(node.exposed.remove(&input.socket)),
        });
        Ok(())
    }
}
