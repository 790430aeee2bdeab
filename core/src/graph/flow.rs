//! Zones, bundles and menus in the document: the sockets that the user gives them, and how the ends of a zone pair up.

use std::collections::{HashMap, HashSet};

use super::edit::unique;
use super::{Address, GroupSocket, Node, Side, Tree, TreeMut};
use crate::nodes::{Flow, Name, Role, SocketType, registry, snake_case};

/// The key of the link that ties the ends of a zone together.
const ZONE: &str = "zone";
/// That of what a Menu Switch lets through.
const SWITCHED: &str = "output";

/// The sockets that the user has given a node. They follow those that its type declares.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OwnSockets {
    /// In order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<GroupSocket>,
    /// In order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<GroupSocket>,
}

impl GroupSocket {
    fn plain(id: &str, kind: SocketType) -> Self {
        Self { id: id.to_owned(), label: None, kind, default: None, min: None, max: None, hide_value: false }
    }
}

impl OwnSockets {
    /// The sides whose lists the user edits. The other side, if there is one, follows.
    pub fn edited_sides(flow: Flow) -> &'static [Side] {
        match flow {
            Flow::EvaluateClosure => &[Side::Input, Side::Output],
            Flow::ClosureInput | Flow::SeparateBundle => &[Side::Output],
            _ => &[Side::Input],
        }
    }

    /// One of the two lists.
    pub fn side_mut(&mut self, side: Side) -> &mut Vec<GroupSocket> {
        if side == Side::Input { &mut self.inputs } else { &mut self.outputs }
    }

    /// Adds a socket like the last one of that side.
    pub fn add(&mut self, side: Side) {
        let sockets = self.side_mut(side);
        let (wish, kind) =
            sockets.last().map_or(("value".to_owned(), SocketType::Float), |last| (snake_case(&last.id), last.kind));
        let id = unique(&wish, |id| sockets.iter().any(|socket| socket.id == id));
        sockets.push(GroupSocket::plain(&id, kind));
    }

    /// What a new node starts with.
    fn first(flow: Flow) -> Self {
        let sockets = match flow {
            Flow::JoinBundle => ["bundle", "bundle_2"].map(|id| GroupSocket::plain(id, SocketType::Bundle)).into(),
            Flow::MenuSwitch => ["a", "b"].map(|id| GroupSocket::plain(id, SocketType::Color)).into(),
            _ => vec![GroupSocket::plain("value", SocketType::Float)],
        };
        let mut first = Self::default();
        Self::edited_sides(flow).iter().for_each(|&side| first.side_mut(side).clone_from(&sockets));
        first.completed(flow)
    }

    /// With the outputs that follow from the inputs.
    fn completed(mut self, flow: Flow) -> Self {
        match flow {
            Flow::RepeatInput | Flow::RepeatOutput | Flow::Conversion => self.outputs.clone_from(&self.inputs),
            Flow::MenuSwitch => {
                let switched =
                    GroupSocket::plain(SWITCHED, self.inputs.first().map_or(SocketType::Color, |first| first.kind));
                let is_chosen = |item: &GroupSocket| GroupSocket {
                    label: item.label.clone(),
                    ..GroupSocket::plain(&item.id, SocketType::Bool)
                };
                self.outputs = std::iter::once(switched).chain(self.inputs.iter().map(is_chosen)).collect();
            }
            _ => {}
        }
        self
    }
}

impl Node {
    /// What it does, if it is a node that steers values.
    pub fn flow(&self) -> Option<Flow> {
        if let Role::Flow(flow) = self.role()? { Some(flow) } else { None }
    }

    /// With the sockets that a new node of its type starts with, if the user can give it any.
    pub fn with_first_sockets(self) -> Self {
        Self { sockets: self.flow().map(OwnSockets::first).unwrap_or_default(), ..self }
    }
}

impl<'g> Tree<'g> {
    /// For the end of a zone, the place of its start among the nodes.
    pub fn zone_start(self, end: &Node) -> Option<usize> {
        let (index, _, start) = self.nodes.get_full(&end.links.get(ZONE)?.node)?;
        (start.flow()? == end.flow()?.start()?).then_some(index)
    }

    /// The places of the nodes that differ from one run of a zone to the next: its start, and all that this feeds on the
    /// way to its end.
    pub fn zone_members(self, start: usize, end: usize) -> HashSet<usize> {
        let mut readers: HashMap<usize, Vec<usize>> = HashMap::new();
        let mut pending = vec![end];
        let mut seen = HashSet::from([start, end]);
        while let Some(reader) = pending.pop() {
            for source in self.nodes[reader].links.values().filter_map(|source| self.nodes.get_index_of(&source.node)) {
                readers.entry(source).or_default().push(reader);
                pending.extend(seen.insert(source).then_some(source));
            }
        }
        let mut members = HashSet::from([start]);
        pending.push(start);
        while let Some(member) = pending.pop() {
            pending.extend(readers.get(&member).into_iter().flatten().filter(|&&reader| members.insert(reader)));
        }
        members
    }

    /// Whether a set of nodes has one end of a zone and not the other.
    pub(super) fn splits_zone(self, ids: &HashSet<Name>) -> bool {
        let mut ties = self.nodes.iter().filter(|(_, node)| self.zone_start(node).is_some());
        ties.any(|(id, end)| ids.contains(id) != ids.contains(&end.links[ZONE].node))
    }

    /// The names that a Menu Switch offers, for a menu that reaches it through this input.
    pub fn menu_items(self, input: &Address) -> Vec<Name> {
        let mut pending = vec![(self, input.clone())];
        let mut seen = HashSet::new();
        while let Some((tree, input)) = pending.pop() {
            let Some(node) = tree.node(&input.node).filter(|_| seen.insert((tree.key(), input.clone()))) else {
                continue;
            };
            if node.flow() == Some(Flow::MenuSwitch) && &*input.socket == "menu" {
                return node.sockets.inputs.iter().map(|item| item.port().socket.label.clone()).collect();
            }
            let inside = tree.inside(node);
            let next = inside.unwrap_or(tree);
            let carries_it = |source: &Address| match inside {
                Some(inside) => {
                    source.socket == input.socket
                        && inside.node(&source.node).and_then(Node::role) == Some(Role::GroupInput)
                }
                None => source.node == input.node,
            };
            pending.extend(next.links().filter(|(source, _)| carries_it(source)).map(|(_, reader)| (next, reader)));
        }
        Vec::new()
    }
}

impl TreeMut<'_> {
    /// For the start of a zone that has just been added, adds its end, with each socket linked straight through.
    pub fn add_zone_end(&mut self, start: &Name) {
        /// Room for a node between the two.
        const WIDTH: f32 = 460.0;

        let Some(node) = self.tree().node(start).filter(|node| node.flow().is_some()) else { return };
        let is_its_end = |role: Role| matches!(role, Role::Flow(flow) if flow.start() == node.flow());
        let Some(kind) = registry().iter().find(|kind| is_its_end(kind.role)) else { return };
        let position = node.position.map(|[x, y]| [x + WIDTH, y]);
        let mut end = Node { position, ..Node::new(kind.id) }.with_first_sockets();
        for key in node.sockets.outputs.iter().map(|socket| socket.id.as_str()).chain([ZONE]) {
            end.links.insert(key.into(), Address::new(start.clone(), key));
        }
        self.add(end);
    }

    /// Gives a node these sockets, and the other end of its Repeat Zone too. Values and links that no longer suit go.
    pub fn set_own_sockets(&mut self, id: &Name, sockets: OwnSockets) {
        let tree = self.tree();
        let Some(flow) = tree.node(id).and_then(Node::flow) else { return };
        let mut changed = HashSet::from([id.clone()]);
        for (end_id, end) in tree.nodes.iter().filter(|(_, node)| node.flow() == Some(Flow::RepeatOutput)) {
            let ends = end.links.get(ZONE).map(|start| [start.node.clone(), end_id.clone()]);
            changed.extend(ends.filter(|ends| ends.contains(id)).into_iter().flatten());
        }
        let readers = tree.links().filter(|(source, _)| changed.contains(&source.node)).map(|(_, reader)| reader.node);
        let touched: HashSet<_> = readers.chain(changed.iter().cloned()).collect();

        let sockets = sockets.completed(flow);
        changed.iter().for_each(|id| self.update(id, |node| node.sockets = sockets.clone()));
        touched.iter().for_each(|id| self.mend(Some(id)));
    }
}
