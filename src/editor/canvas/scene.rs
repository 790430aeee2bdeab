//! Where everything on the canvas lies, in canvas units. It is derived from the graph and holds nothing else.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};
use indexmap::IndexMap;

use super::curve::Curve;
use crate::editor::controls::Control;
use crate::editor::widgets::{FIELD, ROW};
pub use noiseloom_core::graph::Side;
use noiseloom_core::graph::{Address, Interface, Node, Port, Tree};
use noiseloom_core::nodes::{Category, Name, Role, Socket, SocketType};

pub const NODE_WIDTH: f32 = 156.0;
pub const HEADER: f32 = 23.0;
pub const FRAME_HEADER: f32 = 34.0;
pub const FRAME_MARGIN: f32 = 20.0;
const PADDING: f32 = 9.0;
pub const THUMBNAIL: f32 = 2.0 * ROW + 4.0;
const REROUTE: f32 = 22.0;

/// A socket where it is drawn.
#[derive(Clone)]
pub struct Pin {
    pub side: Side,
    pub port: Port,
    /// For a reroute, the type that passes through it.
    pub kind: SocketType,
    pub position: Pos2,
}

pub struct NodeShape {
    pub node: Arc<Node>,
    pub role: Role,
    pub rect: Rect,
    pub pins: Vec<Pin>,
    pub controls: Vec<(Control, Rect)>,
    pub thumbnail: Option<Rect>,
}

pub struct LinkShape {
    pub from: Address,
    pub to: Address,
    pub curve: Curve,
    pub kind: SocketType,
}

/// What lies at a point.
#[derive(Clone, PartialEq, Debug)]
pub enum Hit {
    Nothing,
    Pin(Side, Address),
    /// A widget on a node.
    Control(Name),
    /// The arrow that collapses a node.
    Arrow(Name),
    Node(Name),
}

impl Hit {
    pub fn node(&self) -> Option<&Name> {
        match self {
            Self::Nothing => None,
            Self::Pin(_, address) => Some(&address.node),
            Self::Control(id) | Self::Arrow(id) | Self::Node(id) => Some(id),
        }
    }
}

#[derive(Default)]
pub struct Scene {
    /// From back to front: frames, outer before inner, and then the other nodes.
    pub shapes: IndexMap<Name, NodeShape>,
    pub links: Vec<LinkShape>,
}

impl Scene {
    pub fn new(tree: Tree<'_>, thumbnails: bool) -> Self {
        let mut read: HashMap<&Name, HashSet<&Name>> = HashMap::new();
        for source in tree.nodes.values().flat_map(|node| node.links.values()) {
            read.entry(&source.node).or_default().insert(&source.socket);
        }
        let none = HashSet::new();
        let shape = |(id, node): (&Name, _)| {
            (id.clone(), NodeShape::new(tree, node, read.get(id).unwrap_or(&none), thumbnails))
        };
        let mut scene = Self { shapes: tree.nodes.iter().map(shape).collect(), links: Vec::new() };
        scene.fit_frames(tree);
        scene.color_reroutes(tree);
        let link = |(from, to): (&Address, Address)| {
            let start = scene.pin(Side::Output, from)?;
            let end = scene.pin(Side::Input, &to)?;
            Some(LinkShape {
                from: from.clone(),
                to,
                curve: Curve::between(start.position, end.position),
                kind: start.kind,
            })
        };
        scene.links = tree.links().filter_map(link).collect();
        scene
    }

    fn fit_frames(&mut self, tree: Tree<'_>) {
        let depth = |id: &Name| tree.frames_around(id).count();
        let mut members: Vec<_> =
            tree.nodes.iter().filter_map(|(id, node)| Some((id, node.parent.as_ref()?))).collect();
        members.sort_by_cached_key(|(id, _)| Reverse(depth(id)));
        let mut fitted = HashSet::new();
        for (id, parent) in members {
            let mut room = self.shapes[id].rect.expand(FRAME_MARGIN);
            room.min.y -= FRAME_HEADER - FRAME_MARGIN / 2.0;
            if let Some(frame) = self.shapes.get_mut(parent).filter(|frame| frame.role == Role::Frame) {
                frame.rect = if fitted.insert(parent) { room } else { frame.rect.union(room) };
            }
        }
        self.shapes.sort_by_cached_key(|id, shape| if shape.role == Role::Frame { depth(id) } else { usize::MAX });
    }

    fn color_reroutes(&mut self, tree: Tree<'_>) {
        if self.shapes.values().all(|shape| shape.role != Role::Reroute) {
            return;
        }
        for (id, node) in tree.upstream_first().into_iter().filter_map(|index| tree.nodes.get_index(index)) {
            if self.shapes[id].role == Role::Reroute {
                let kind = node
                    .links
                    .get("input")
                    .and_then(|source| self.pin(Side::Output, source))
                    .map_or(SocketType::Float, |pin| pin.kind);
                self.shapes[id].pins.iter_mut().for_each(|pin| pin.kind = kind);
            }
        }
    }

    pub fn pin(&self, side: Side, address: &Address) -> Option<&Pin> {
        self.shapes.get(&address.node)?.pins(side).find(|pin| pin.port.key == address.socket)
    }

    /// The smallest rectangle round these nodes, if there are any.
    pub fn bounds<'a>(&self, ids: impl IntoIterator<Item = &'a Name>) -> Option<Rect> {
        ids.into_iter().filter_map(|id| self.shapes.get(id)).map(|shape| shape.rect).reduce(Rect::union)
    }

    /// `reach` is how far from a socket still counts. With `only`, sockets of the other side do not count.
    pub fn hit(&self, point: Pos2, reach: f32, only: Option<Side>) -> Hit {
        for (id, shape) in self.shapes.iter().rev().filter(|(_, shape)| shape.rect.expand(reach).contains(point)) {
            let on_control = shape.controls.iter().any(|(control, rect)| {
                control.is_editable(&shape.node)
                    && rect.with_min_y(rect.top() + control.heading(&shape.node)).contains(point)
            });
            let pins = shape
                .pins
                .iter()
                .filter(|pin| only.is_none_or(|side| side == pin.side) && pin.position.distance(point) <= reach);
            let nearest = pins.rev().min_by(|a, b| a.position.distance(point).total_cmp(&b.position.distance(point)));
            // A reroute's dot pulls a link; its rim moves it.
            let counts = |pin: &&Pin| {
                only.is_some() || !on_control && (shape.role != Role::Reroute || pin.position.distance(point) < 4.0)
            };
            if let Some(pin) = nearest.filter(counts) {
                let side = if shape.role == Role::Reroute { only.unwrap_or(Side::Output) } else { pin.side };
                let key = shape
                    .pins(side)
                    .find(|other| other.position == pin.position)
                    .map_or(&pin.port.key, |pin| &pin.port.key);
                return Hit::Pin(side, Address::new(id.clone(), key.clone()));
            }
            match shape.role {
                _ if !shape.rect.contains(point) => {}
                // The inside of a frame is canvas, so that a box can be drawn there.
                Role::Frame if shape.rect.shrink(8.0).with_min_y(shape.rect.top() + FRAME_HEADER).contains(point) => {}
                Role::Frame | Role::Reroute => return Hit::Node(id.clone()),
                _ if on_control => return Hit::Control(id.clone()),
                _ if shape.arrow().contains(point) => return Hit::Arrow(id.clone()),
                _ => return Hit::Node(id.clone()),
            }
        }
        Hit::Nothing
    }
}

impl NodeShape {
    fn new(tree: Tree<'_>, node: &Arc<Node>, read: &HashSet<&Name>, thumbnails: bool) -> Self {
        let origin = Pos2::from(node.position.unwrap_or_default());
        let interface = tree.interface(node).unwrap_or_else(|| stand_in(node, read));
        let is_changed = |port: &Port| !port.socket.link_only && *port.value_in(node) != port.socket.default;
        let is_put_away = |port: &Port| port.socket.advanced && !node.expanded && !is_changed(port);
        let shows = |port: &Port, linked: bool| port.in_use && (linked || !is_put_away(port) && !node.hide_unused);
        let has_more = interface.inputs_in_use().chain(interface.outputs_in_use()).any(|port| port.socket.advanced);
        let pin = |side, port: Port| Pin { side, kind: port.socket.kind, port, position: origin };
        let outputs = interface.outputs.into_iter().filter(|port| shows(port, read.contains(&port.key)));
        let inputs = interface.inputs.into_iter().filter(|port| shows(port, node.links.contains_key(&port.key)));
        let pins =
            outputs.map(|port| pin(Side::Output, port)).chain(inputs.map(|port| pin(Side::Input, port))).collect();
        let role = node.role().unwrap_or(Role::Compute);
        let mut shape = Self {
            node: node.clone(),
            role,
            rect: Rect::from_min_size(origin, Vec2::ZERO),
            pins,
            controls: Vec::new(),
            thumbnail: None,
        };
        match role {
            Role::Reroute => shape.rect = Rect::from_center_size(origin, Vec2::splat(REROUTE)),
            Role::Frame => shape.rect.max += vec2(220.0, 110.0),
            _ if node.collapsed => shape.fold(),
            _ => shape.unfold(thumbnails, has_more && !node.hide_unused),
        }
        shape
    }

    pub fn pins(&self, side: Side) -> impl Iterator<Item = &Pin> {
        self.pins.iter().filter(move |pin| pin.side == side)
    }

    /// The header, which is all there is of a collapsed node.
    pub fn header(&self) -> Rect {
        if self.node.collapsed { self.rect } else { self.rect.with_max_y(self.rect.top() + HEADER) }
    }

    pub fn arrow(&self) -> Rect {
        Rect::from_center_size(self.header().left_center() + vec2(14.0, 0.0), vec2(16.0, HEADER))
    }

    /// The output that stands for the node: its material, or the first that is linked, or else the first.
    pub fn main_output(&self, is_linked: impl Fn(&Name) -> bool) -> Option<&Pin> {
        let outputs = || self.pins(Side::Output).filter(|pin| pin.kind != SocketType::Zone);
        let material = outputs().find(|pin| pin.kind == SocketType::Shader);
        material.or_else(|| outputs().find(|pin| is_linked(&pin.port.key))).or_else(|| outputs().next())
    }

    fn fold(&mut self) {
        const PITCH: f32 = 10.0;
        let counts = [Side::Input, Side::Output].map(|side| self.pins(side).count() as f32);
        self.rect.max += vec2(140.0, (counts[0].max(counts[1]) * PITCH + 8.0).max(HEADER + 3.0));
        for (side, count, x) in
            [(Side::Input, counts[0], self.rect.left()), (Side::Output, counts[1], self.rect.right())]
        {
            for (index, pin) in self.pins.iter_mut().filter(|pin| pin.side == side).enumerate() {
                pin.position = pos2(x, self.rect.center().y + (index as f32 - (count - 1.0) / 2.0) * PITCH);
            }
        }
    }

    fn unfold(&mut self, thumbnails: bool, has_more: bool) {
        let node = self.node.clone();
        let settings: Vec<_> = Control::settings_of(&node).collect();
        let is_wide = settings.iter().any(Control::is_wide);
        let is_shader = node.declaration().is_some_and(|declaration| declaration.category == Category::Shader);
        self.rect.max.x += if is_wide {
            240.0
        } else if is_shader && self.pins.len() > 6 {
            190.0
        } else {
            NODE_WIDTH
        };
        let left = self.rect.left();
        let right = self.rect.right();
        let row = |top: f32, height: f32| Rect::from_x_y_ranges(left + PADDING..=right - PADDING, top..=top + height);

        let top = self.rect.top() + HEADER + 5.0;
        let mut y = top;
        for pin in self.pins.iter_mut().filter(|pin| pin.side == Side::Output) {
            pin.position = pos2(right, y + FIELD / 2.0);
            y += ROW;
        }
        let has_picture = self.pins(Side::Output).any(|pin| pin.kind.is_numeric() || pin.kind == SocketType::Shader);
        if thumbnails && has_picture && self.role != Role::GroupInput {
            self.thumbnail = Some(Rect::from_min_size(pos2(left + PADDING, top), Vec2::splat(THUMBNAIL)));
            y = y.max(top + THUMBNAIL + 4.0);
        }
        let mut settings = settings.into_iter().peekable();
        while let Some(control) = settings.next() {
            let rect = row(y, control.height(&node));
            y += control.pitch(&node);
            match settings.next_if(|next| is_wide && control.is_choice() && next.is_choice()) {
                Some(next) => {
                    let (first, second) = rect.split_left_right_at_fraction(0.45);
                    self.controls.extend([(control, first), (next, second.with_min_x(second.left() + 3.0))]);
                }
                None => self.controls.push((control, rect)),
            }
        }
        for pin in self.pins.iter_mut().filter(|pin| pin.side == Side::Input) {
            let control = Control::Input(pin.port.clone());
            pin.position = pos2(left, y + FIELD / 2.0);
            let rect = row(y, control.height(&node));
            y += control.pitch(&node);
            self.controls.push((control, rect));
        }
        if has_more {
            /// Low enough to fit in the gap that tidying leaves below a node.
            const HEIGHT: f32 = 13.0;
            self.controls.push((Control::More, row(y - 1.0, HEIGHT + 2.0)));
            y += HEIGHT;
        }
        // A group's walls have a spare row, for a link that is to make a new socket.
        self.rect.max.y = y + if matches!(self.role, Role::GroupInput | Role::GroupOutput) { ROW } else { 4.0 };
    }
}

/// Sockets for a node of an unknown type, so that its links can be seen and moved.
fn stand_in(node: &Node, read: &HashSet<&Name>) -> Interface {
    let port = |key: &Name| {
        let socket = Socket { label: key.clone(), hides_value: true, ..Socket::new(SocketType::Float, 0.0) };
        Port { key: key.clone(), socket: Cow::Owned(socket), in_use: true }
    };
    let mut outputs: Vec<_> = read.iter().copied().map(port).collect();
    outputs.sort_by(|a, b| a.key.cmp(&b.key));
    Interface { inputs: node.links.keys().map(port).collect(), outputs }
}
