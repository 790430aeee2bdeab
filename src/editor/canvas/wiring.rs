//! Edits that depend on where things lie: inserting a node in a link, cutting links, adding reroutes.

use std::collections::HashSet;

use eframe::egui::{Pos2, Vec2, vec2};
use indexmap::IndexMap;
use noiseloom_core::graph::{Address, EditError, Node, Port, Tree, TreeMut};
use noiseloom_core::nodes::{Name, Role, SocketType};

use super::scene::{LinkShape, Scene, Side};

/// The room that is made between nodes.
pub const GAP: f32 = 44.0;

/// The socket on one side of a node that best suits a link of this type.
pub fn best_port(tree: Tree<'_>, node: &Node, side: Side, kind: SocketType) -> Option<Port> {
    let interface = tree.interface(node)?;
    let is_reroute = node.role() == Some(Role::Reroute);
    let fits =
        |port: &Port| is_reroute || port.socket.kind == kind || port.socket.kind.is_numeric() && kind.is_numeric();
    let rank = |port: &Port| {
        // Blender marks the inputs that carry a node's main stream: Mix's A and B, but not its Factor.
        let is_aside = side == Side::Input && !(port.socket.passes)(node.settings(), 0) && !port.socket.link_only;
        let is_taken = side == Side::Input && node.links.contains_key(&port.key);
        let is_vector = |kind| kind == SocketType::Vector;
        (
            port.socket.advanced,
            is_taken,
            is_aside,
            is_vector(port.socket.kind) != is_vector(kind),
            port.socket.kind != kind,
        )
    };
    let ports = if side == Side::Input { interface.inputs } else { interface.outputs };
    ports.into_iter().filter(|port| port.in_use && fits(port)).min_by_key(rank)
}

/// Links two sockets, whichever way round they are given.
pub fn join(tree: &mut TreeMut<'_>, side: Side, end: &Address, other: &Address) -> Result<(), EditError> {
    if side == Side::Output { tree.connect(end, other) } else { tree.connect(other, end) }
}

pub fn shift(tree: &mut TreeMut<'_>, id: &str, delta: Vec2) {
    tree.update(id, |node| {
        node.position = Some((Pos2::from(node.position.unwrap_or_default()) + delta).round().into())
    });
}

/// A node on its way into a link.
#[derive(Clone)]
pub struct Insertion {
    pub from: Address,
    pub to: Address,
    input: Address,
    output: Address,
}

impl Insertion {
    /// The link that a node would go into if it were dropped where it is. It must have no links of its own.
    pub fn find(scene: &Scene, tree: Tree<'_>, id: &Name) -> Option<Self> {
        let shape = scene
            .shapes
            .get(id)
            .filter(|_| scene.links.iter().all(|link| link.from.node != *id && link.to.node != *id))?;
        let nearness = |link: &LinkShape| {
            let inside = link.curve.points(48).filter(|&point| shape.rect.contains(point));
            inside.map(|point| point.distance(shape.rect.center())).reduce(f32::min)
        };
        let near = scene.links.iter().filter(|link| link.curve.bounds().intersects(shape.rect));
        let (_, link) = near.filter_map(|link| Some((nearness(link)?, link))).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let address = |side, kind| Some(Address::new(id.clone(), best_port(tree, &shape.node, side, kind)?.key));
        let input = address(Side::Input, link.kind)?;
        let output = address(Side::Output, scene.pin(Side::Input, &link.to)?.kind)?;
        Some(Self { from: link.from.clone(), to: link.to.clone(), input, output })
    }

    /// Also moves the nodes on either side apart, if the new one would touch them.
    pub fn apply(&self, scene: &Scene, tree: &mut TreeMut<'_>) -> Result<(), EditError> {
        let rect = |address: &Address| scene.shapes[&address.node].rect;
        let left_push = (rect(&self.from).right() + GAP - rect(&self.input).left()).max(0.0);
        let right_push = (rect(&self.input).right() + left_push + GAP - rect(&self.to).left()).max(0.0);
        let upstream = tree.tree().upstream(&self.from.node);
        let to_the_right = scene
            .shapes
            .iter()
            .filter(|(id, shape)| shape.rect.left() >= rect(&self.to).left() && !upstream.contains(*id));
        for (id, _) in to_the_right.filter(|(id, _)| **id != self.input.node) {
            shift(tree, id, vec2(right_push, 0.0));
        }
        shift(tree, &self.input.node, vec2(left_push, 0.0));
        tree.connect(&self.from, &self.input)?;
        tree.connect(&self.output, &self.to)
    }
}

pub fn cut(scene: &Scene, tree: &mut TreeMut<'_>, stroke: &[Pos2]) {
    scene.links.iter().filter(|link| link.curve.crossing(stroke).is_some()).for_each(|link| tree.disconnect(&link.to));
}

/// Adds a reroute where the stroke crosses links: one for all those that come from the same output.
pub fn reroute(scene: &Scene, tree: &mut TreeMut<'_>, stroke: &[Pos2]) -> Result<Vec<Name>, EditError> {
    let mut bundles: IndexMap<&Address, Vec<(&Address, Pos2)>> = IndexMap::new();
    for link in &scene.links {
        if let Some(point) = link.curve.crossing(stroke) {
            bundles.entry(&link.from).or_default().push((&link.to, point));
        }
    }
    let mut added = Vec::new();
    for (from, crossings) in bundles {
        let middle =
            crossings.iter().fold(Pos2::ZERO, |sum, (_, point)| sum + point.to_vec2() / crossings.len() as f32);
        let parent = frame_at(scene, middle, &HashSet::new());
        let id = tree.add(Node { parent, ..Node::new("reroute").at(middle.round().into()) });
        tree.connect(from, &Address::new(id.clone(), "input"))?;
        crossings.iter().try_for_each(|(to, _)| tree.connect(&Address::new(id.clone(), "output"), to))?;
        added.push(id);
    }
    Ok(added)
}

/// The innermost frame at a point, other than those left out.
pub fn frame_at(scene: &Scene, point: Pos2, left_out: &HashSet<Name>) -> Option<Name> {
    let frames = scene.shapes.iter().rev().filter(|(id, shape)| shape.role == Role::Frame && !left_out.contains(*id));
    frames.into_iter().find(|(_, shape)| shape.rect.contains(point)).map(|(id, _)| id.clone())
}
