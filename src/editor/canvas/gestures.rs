//! What the pointer does on the canvas. It reads raw events, so a click that falls within one frame still counts.

use std::collections::HashSet;

use eframe::egui::{Modifiers, PointerButton, Pos2, Rect};
use noiseloom_core::graph::Address;
use noiseloom_core::nodes::{Name, Role};

use super::scene::{Hit, Side};
use super::wiring::{self, Insertion};
use super::{Canvas, GRID, paint};
use crate::editor::request::{LooseEnd, Request};
use crate::editor::session::Session;

/// A press becomes a drag once the pointer has moved this far on the screen.
const DRAG_DISTANCE: f32 = 4.0;

/// What a stroke across links does.
#[derive(Clone, Copy, PartialEq)]
pub enum Knife {
    Cut,
    Reroute,
}

pub struct Move {
    anchor: Pos2,
    /// Each node's position at the start, with the one that snaps to the grid first.
    starts: Vec<(Name, Pos2)>,
    /// It follows the pointer until a click, with no button held.
    pub is_modal: bool,
    pub insertion: Option<Insertion>,
}

/// Positions are in canvas units.
#[derive(Default)]
pub enum Mode {
    #[default]
    Idle,
    /// A button is down, and it is not yet known whether this is a click or a drag.
    Pressed {
        origin: Pos2,
        hit: Hit,
        button: PointerButton,
    },
    Box {
        origin: Pos2,
        kept: HashSet<Name>,
    },
    Move(Move),
    Link {
        side: Side,
        end: Address,
        origin: Pos2,
        was_attached: bool,
    },
    /// Chosen from a menu, and waiting for a drag.
    Armed(Knife),
    Stroke {
        knife: Knife,
        points: Vec<Pos2>,
    },
}

impl Mode {
    /// What the status bar says.
    pub fn hint(&self, hit: &Hit) -> &'static [(&'static str, &'static str)] {
        match (self, hit) {
            (Self::Move(Move { is_modal: true, .. }), _) => {
                &[("Click", "Place"), ("Ctrl", "Snap"), ("Over a link", "Insert"), ("Esc", "Cancel")]
            }
            (Self::Move(_), _) => {
                &[("Release", "Place"), ("Ctrl", "Snap"), ("Over a link", "Insert"), ("Esc", "Cancel")]
            }
            (Self::Link { was_attached: true, .. }, _) => {
                &[("Release on a socket", "Connect"), ("On empty canvas", "Disconnect"), ("Esc", "Cancel")]
            }
            (Self::Link { .. }, _) => {
                &[("Release on a socket", "Connect"), ("On empty canvas", "Add a node"), ("Esc", "Cancel")]
            }
            (Self::Box { .. }, _) => &[("Release", "Select"), ("Esc", "Cancel")],
            (Self::Armed(Knife::Cut) | Self::Stroke { knife: Knife::Cut, .. }, _) => {
                &[("Drag across links", "Cut"), ("Esc", "Cancel")]
            }
            (Self::Armed(_) | Self::Stroke { .. }, _) => &[("Drag across links", "Add a reroute"), ("Esc", "Cancel")],
            (_, Hit::Pin(..)) => &[("Drag", "Link")],
            (_, Hit::Control(_)) => {
                &[("Drag", "Change"), ("Shift", "Fine"), ("Ctrl", "Snap"), ("Click", "Type"), ("Backspace", "Reset")]
            }
            (_, Hit::Node(_) | Hit::Arrow(_)) => {
                &[("Drag", "Move"), ("Shift+Click", "Select more"), ("Ctrl+Shift+Click", "Preview")]
            }
            (_, Hit::Nothing) => {
                &[("Shift+A", "Add"), ("Drag", "Select"), ("Middle Drag", "Pan"), ("Wheel", "Zoom"), ("F3", "Search")]
            }
        }
    }
}

impl Canvas {
    pub(super) fn hit(&self, only: Option<Side>) -> Hit {
        let reach = if only.is_some() { 16.0 } else { 10.0 };
        match self.scene.hit(self.pointer, f32::max(reach, 0.6 * reach / self.view.zoom), only) {
            Hit::Control(id) | Hit::Arrow(id) if self.view.zoom < paint::LEGIBLE => Hit::Node(id),
            Hit::Pin(_, address) if self.view.zoom < paint::LEGIBLE / 2.0 && only.is_none() => Hit::Node(address.node),
            hit => hit,
        }
    }

    /// Makes the selection follow the pointer.
    pub(super) fn start_move(&mut self, session: &Session, anchor: Pos2, is_modal: bool) {
        let tree = session.tree();
        let start = |id: Name| Some((id.clone(), Pos2::from(tree.node(&id)?.position.unwrap_or_default())));
        let mut starts: Vec<_> = session.selection_with_contents().into_iter().filter_map(start).collect();
        starts.sort_by_key(|(id, _)| (session.active.as_ref() != Some(id), id.clone()));
        if !starts.is_empty() {
            self.mode = Mode::Move(Move { anchor, starts, is_modal, insertion: None });
        }
    }

    pub(super) fn cancel(&mut self, session: &mut Session) {
        match std::mem::take(&mut self.mode) {
            Mode::Move(_) | Mode::Link { .. } => session.cancel_gesture(),
            Mode::Box { kept, .. } => session.selection = kept,
            _ => {}
        }
    }

    pub(super) fn press(&mut self, session: &mut Session, button: PointerButton, modifiers: Modifiers) {
        use PointerButton::{Primary, Secondary};
        let origin = self.pointer;
        let hit = self.hit(None);
        let stroke = |knife| Mode::Stroke { knife, points: vec![origin] };
        match (&self.mode, button) {
            (Mode::Move(Move { is_modal: true, .. }), Primary) => self.drop_nodes(session),
            (Mode::Armed(knife), Primary) => self.mode = stroke(*knife),
            (Mode::Idle, Secondary) if modifiers.command => self.mode = stroke(Knife::Cut),
            (Mode::Idle, Secondary) if modifiers.shift => self.mode = stroke(Knife::Reroute),
            (Mode::Idle, Secondary) => self.mode = Mode::Pressed { origin, hit, button },
            (Mode::Idle, Primary) if modifiers.command && modifiers.shift => {
                session.select(hit.node().cloned());
                session.request(Request::PreviewActiveNode);
            }
            (Mode::Idle, Primary) => self.press_primary(session, hit, modifiers.shift),
            (_, Secondary) => self.cancel(session),
            _ => {}
        }
    }

    fn press_primary(&mut self, session: &mut Session, hit: Hit, extend: bool) {
        let origin = self.pointer;
        match &hit {
            Hit::Control(_) => {}
            Hit::Pin(side, address) => {
                let attached = session
                    .tree()
                    .source_of(address)
                    .filter(|source| *side == Side::Input && self.scene.pin(Side::Output, source).is_some())
                    .cloned();
                self.mode = match attached {
                    Some(end) => {
                        session.edit(|tree| tree.disconnect(address));
                        Mode::Link { side: Side::Output, end, origin, was_attached: true }
                    }
                    None => Mode::Link { side: *side, end: address.clone(), origin, was_attached: false },
                };
            }
            Hit::Node(id) if extend && session.selection.contains(id) && session.active.as_ref() == Some(id) => {
                session.selection.remove(id);
                session.active = None;
            }
            Hit::Node(id) | Hit::Arrow(id) => {
                if !extend && !session.selection.contains(id) {
                    session.selection.clear();
                }
                session.selection.insert(id.clone());
                session.active = Some(id.clone());
                self.mode = Mode::Pressed { origin, hit, button: PointerButton::Primary };
            }
            Hit::Nothing => self.mode = Mode::Pressed { origin, hit, button: PointerButton::Primary },
        }
    }

    fn has_left(&self, origin: Pos2) -> bool {
        origin.distance(self.pointer) * self.view.zoom > DRAG_DISTANCE
    }

    /// Brings the gesture up to date with the pointer.
    pub(super) fn follow(&mut self, session: &mut Session, modifiers: Modifiers) {
        if let Mode::Pressed { origin, ref hit, button: PointerButton::Primary } = self.mode
            && self.has_left(origin)
        {
            match hit {
                Hit::Nothing => {
                    self.mode = Mode::Box {
                        origin,
                        kept: if modifiers.shift { session.selection.clone() } else { HashSet::new() },
                    }
                }
                _ => self.start_move(session, origin, false),
            }
        }
        match &mut self.mode {
            Mode::Box { origin, kept } => {
                let area = Rect::from_two_pos(*origin, self.pointer);
                let caught = self.scene.shapes.iter().filter(|(_, shape)| {
                    if shape.role == Role::Frame { area.contains_rect(shape.rect) } else { area.intersects(shape.rect) }
                });
                session.selection = caught.map(|(id, _)| id).chain(kept.iter()).cloned().collect();
                session.active.take_if(|id| !session.selection.contains(id));
            }
            Mode::Stroke { points, .. } if points.last() != Some(&self.pointer) => points.push(self.pointer),
            Mode::Move(Move { anchor, starts, .. }) => {
                let lead = starts[0].1;
                let mut delta = (self.pointer - *anchor).round();
                if self.options.snap != modifiers.command {
                    delta = ((lead + delta) / GRID).round() * GRID - lead;
                }
                if session.tree().node(&starts[0].0).and_then(|node| node.position) != Some((lead + delta).into()) {
                    session.edit(|tree| {
                        starts.iter().for_each(|(id, start)| {
                            tree.update(id, |node| node.position = Some((*start + delta).into()))
                        })
                    });
                }
                self.refresh(session);
                if let Mode::Move(Move { starts, insertion, anchor, is_modal }) = &mut self.mode {
                    let is_placed = *is_modal || self.pointer != *anchor;
                    let alone = starts.len() == 1 && !modifiers.alt && is_placed;
                    *insertion = alone.then(|| Insertion::find(&self.scene, session.tree(), &starts[0].0)).flatten();
                }
            }
            _ => {}
        }
    }

    pub(super) fn release(&mut self, session: &mut Session, button: PointerButton, modifiers: Modifiers) {
        match self.mode {
            Mode::Move(Move { is_modal: false, .. }) if button == PointerButton::Primary => self.drop_nodes(session),
            Mode::Move(_) | Mode::Armed(_) => {}
            _ => match std::mem::take(&mut self.mode) {
                Mode::Pressed { origin, hit, button: PointerButton::Secondary } if !self.has_left(origin) => {
                    let Some(id) = hit.node() else { return session.request(Request::AddNode(None)) };
                    if !session.selection.contains(id) {
                        session.select([id.clone()]);
                    }
                    session.active = Some(id.clone());
                    session.request(Request::NodeMenu);
                }
                Mode::Pressed { hit: Hit::Arrow(id), button: PointerButton::Primary, .. } => {
                    session.edit(|tree| tree.update(&id, |node| node.collapsed = !node.collapsed));
                }
                Mode::Pressed { hit, button: PointerButton::Primary, .. } if !modifiers.shift => {
                    session.select(hit.node().cloned())
                }
                Mode::Box { .. } if session.selection.len() == 1 => session.select(session.selection.clone()),
                Mode::Link { origin, end, .. } if !self.has_left(origin) => {
                    session.cancel_gesture();
                    if self
                        .scene
                        .shapes
                        .get(&end.node)
                        .is_some_and(|shape| shape.role == Role::Reroute && shape.rect.contains(origin))
                    {
                        session.select([end.node]);
                    }
                }
                Mode::Link { side, end, was_attached, .. } => self.drop_link(session, side, end, was_attached),
                Mode::Stroke { knife: Knife::Cut, points } => {
                    session.edit(|tree| wiring::cut(&self.scene, tree, &points))
                }
                Mode::Stroke { points, .. } => {
                    let added = session.try_edit(|tree| wiring::reroute(&self.scene, tree, &points));
                    session.select(added.unwrap_or_default());
                }
                _ => {}
            },
        }
    }

    /// The socket that a link from `end` would go to if it were released now.
    pub(super) fn link_target(&self, session: &Session, side: Side, end: &Address) -> Option<Address> {
        let other_side = side.opposite();
        match self.hit(Some(other_side)) {
            Hit::Pin(_, address) => Some(address),
            hit => {
                let id = hit.node().filter(|id| **id != end.node && self.wall_under_pointer(side).is_none())?;
                let port = wiring::best_port(
                    session.tree(),
                    session.tree().node(id)?,
                    other_side,
                    self.scene.pin(side, end)?.kind,
                )?;
                Some(Address::new(id.clone(), port.key))
            }
        }
    }

    /// The Group Input or Output on whose body a link from this side would make a new socket.
    fn wall_under_pointer(&self, side: Side) -> Option<Name> {
        let role = if side == Side::Input { Role::GroupInput } else { Role::GroupOutput };
        self.hit(Some(side.opposite())).node().filter(|id| self.scene.shapes[*id].role == role).cloned()
    }

    fn drop_link(&mut self, session: &mut Session, side: Side, end: Address, was_attached: bool) {
        match self.link_target(session, side, &end) {
            Some(target) if session.try_edit(|tree| wiring::join(tree, side, &end, &target)).is_none() => {
                session.cancel_gesture()
            }
            None if let Some(wall) = self.wall_under_pointer(side) => {
                session.try_edit(|tree| {
                    tree.add_socket_like(side, &end)
                        .map_or(Ok(()), |key| wiring::join(tree, side, &end, &Address::new(wall, key)))
                });
            }
            None if !was_attached && self.hit(None) == Hit::Nothing => {
                if let Some(kind) = self.scene.pin(side, &end).map(|pin| pin.kind) {
                    session.request(Request::AddNode(Some(LooseEnd { side, address: end, kind })));
                }
            }
            _ => {}
        }
    }

    fn drop_nodes(&mut self, session: &mut Session) {
        let Mode::Move(Move { starts, insertion, .. }) = std::mem::take(&mut self.mode) else { return };
        let moved: HashSet<_> = starts.into_iter().map(|(id, _)| id).collect();
        let frame = wiring::frame_at(&self.scene, self.pointer, &moved);
        session.try_edit(|tree| {
            // A node's own frame has grown to follow it, so only those without one can be taken in.
            for id in moved.iter().filter(|_| frame.is_some()) {
                tree.update(id, |node| node.parent = node.parent.take().or(frame.clone()));
            }
            insertion.map_or(Ok(()), |insertion| insertion.apply(&self.scene, tree))
        });
    }
}
