//! The node canvas. It draws from the document, and hands every change back to it as an edit.

mod curve;
mod distant;
mod folding;
mod gestures;
mod paint;
mod pictures;
mod scene;
mod tidy;
mod wiring;

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Color32, CursorIcon, Event, Key, PointerButton, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui,
};

pub use gestures::Knife;
pub use pictures::NodePictures;
pub use scene::{NODE_WIDTH, Scene, Side};
pub use tidy::{place_the_unplaced, tidy, untangle};
pub use wiring::{GAP, best_port, join, shift};

use super::session::{Session, Snapshot};
use super::theme;
use super::view::View;
use super::widgets::{Pen, name};
use curve::Curve;
use gestures::{Mode, Move};
use noiseloom_core::nodes::{Name, Role};
use paint::NodePainter;

/// The pitch of the grid that nodes snap to.
const GRID: f32 = 20.0;
const ZOOM: RangeInclusive<f32> = 0.05..=4.0;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct CanvasOptions {
    pub thumbnails: bool,
    pub snap: bool,
}

impl Default for CanvasOptions {
    fn default() -> Self {
        Self { thumbnails: true, snap: false }
    }
}

#[derive(Default)]
pub struct Canvas {
    pub options: CanvasOptions,
    pub view: View,
    pub scene: Scene,
    /// Where the pointer last was over the canvas, in canvas units.
    pub pointer: Pos2,
    /// What the scene was made from.
    source: Option<(Snapshot, Vec<Name>, bool)>,
    mode: Mode,
    /// The button that is panning, and where on the screen the pointer was.
    panning: Option<(PointerButton, Pos2)>,
    /// Whether the view has been fitted to the nodes since the tree was opened.
    is_framed: bool,
    /// The view as that left it.
    framed_view: View,
    is_hovered: bool,
}

impl Canvas {
    /// Forgets the view and any gesture, for another graph or group.
    pub fn reset(&mut self) {
        self.mode = Mode::Idle;
        self.is_framed = false;
    }

    /// Whether a gesture is going on, whose edits belong to one undo step.
    pub fn is_busy(&self) -> bool {
        !matches!(self.mode, Mode::Idle)
    }

    pub fn hint(&self) -> &'static [(&'static str, &'static str)] {
        self.mode.hint(&if self.is_hovered { self.hit(None) } else { scene::Hit::Nothing })
    }

    /// Makes the selection follow the pointer until a click.
    pub fn grab(&mut self, session: &Session) {
        self.start_move(session, self.pointer, true);
    }

    /// Has a move that follows the pointer end when its button is released, as a drag does.
    pub fn drop_on_release(&mut self) {
        if let Mode::Move(moving) = &mut self.mode {
            moving.is_modal = false;
        }
    }

    /// Tells it where on the screen the pointer is, when a dialog has kept that from it.
    pub fn point_at(&mut self, position: Option<Pos2>) {
        self.pointer = position.map_or(self.pointer, |position| self.view.plane(position));
    }

    /// How wide a node's picture is on the screen.
    pub fn thumbnail_width(&self) -> f32 {
        self.view.zoom * if self.view.zoom < paint::LEGIBLE { NODE_WIDTH } else { scene::THUMBNAIL }
    }

    pub fn arm(&mut self, knife: Knife) {
        self.mode = Mode::Armed(knife);
    }

    /// Brings the scene up to date with the document.
    pub fn refresh(&mut self, session: &Session) {
        let source = Some((session.snapshot(), session.path.clone(), self.options.thumbnails));
        if self.source != source {
            self.is_framed &= self.source.as_ref().is_some_and(|(_, path, _)| *path == session.path);
            self.scene = Scene::new(session.tree(), self.options.thumbnails);
            self.source = source;
        }
    }

    pub fn frame(&mut self, rect: Option<Rect>) {
        self.view.fit(rect.unwrap_or(Rect::ZERO), 28.0, &(*ZOOM.start()..=1.0));
        self.pointer = self.view.centre;
        self.is_framed = true;
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.view.zoom_by(factor, self.view.area.center(), &ZOOM);
    }

    /// `is_free` is false while a dialog, menu or search has the pointer.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, thumbnails: &NodePictures, is_free: bool) {
        // Many desktops resize a window just after it has opened.
        let area = ui.available_rect_before_wrap();
        self.is_framed &= self.view != self.framed_view || area == self.view.area;
        self.view.area = area;
        ui.set_clip_rect(self.view.area);
        name(&ui.interact(self.view.area, egui::Id::unique("canvas"), Sense::CLICK | Sense::DRAG), "Canvas");
        self.refresh(session);
        if !self.is_framed {
            self.frame(self.scene.bounds(self.scene.shapes.keys()));
            self.framed_view = self.view;
        }
        self.handle_input(ui, session, is_free);
        self.refresh(session);
        self.paint(ui, session, thumbnails);
    }

    fn handle_input(&mut self, ui: &Ui, session: &mut Session, is_free: bool) {
        let (events, modifiers, space) =
            ui.input(|input| (input.events.clone(), input.modifiers, input.key_down(Key::Space)));
        // The edge is left to the handle that resizes the panel beside it.
        let area = self.view.area.shrink(3.0);
        let is_ours = |position| {
            is_free
                && area.contains(position)
                && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
        };
        // The view may have moved under a pointer that has not.
        if let Some(position) = ui.ctx().pointer_latest_pos().filter(|&position| events.is_empty() && is_ours(position))
        {
            self.pointer = self.view.plane(position);
        }
        for event in events {
            if let Event::PointerMoved(position) | Event::PointerButton { pos: position, .. } = event {
                if let Some((_, last)) = &mut self.panning {
                    self.view.pan(position - std::mem::replace(last, position));
                }
                self.is_hovered = is_ours(position);
                if self.is_hovered || self.is_busy() {
                    self.pointer = self.view.plane(position);
                }
            }
            match event {
                Event::PointerButton { pos, button, pressed: true, .. }
                    if self.is_hovered && (button == PointerButton::Middle || space) =>
                {
                    self.panning = Some((button, pos))
                }
                Event::PointerButton { button, pressed: false, .. }
                    if self.panning.is_some_and(|(panning, _)| panning == button) =>
                {
                    self.panning = None
                }
                Event::PointerButton { button, pressed, modifiers, .. }
                    if !pressed || self.is_hovered || self.is_busy() =>
                {
                    self.follow(session, modifiers);
                    if pressed {
                        self.press(session, button, modifiers)
                    } else {
                        self.release(session, button, modifiers)
                    }
                    self.refresh(session);
                }
                Event::PointerMoved(_) if matches!(self.mode, Mode::Stroke { .. }) => self.follow(session, modifiers),
                Event::Key { key: Key::Escape, pressed: true, .. } => self.cancel(session),
                Event::Key { key: Key::Enter, pressed: true, .. }
                    if is_free && matches!(self.mode, Mode::Move(Move { is_modal: true, .. })) =>
                {
                    self.press(session, PointerButton::Primary, modifiers);
                }
                Event::PointerGone => self.is_hovered = false,
                _ => {}
            }
        }
        if let Some(position) = ui.ctx().pointer_latest_pos().filter(|&position| is_ours(position)) {
            ui.input(|input| self.view.follow_wheel(input, position, &ZOOM));
        }
        self.follow(session, modifiers);
    }

    fn paint(&self, ui: &mut Ui, session: &mut Session, thumbnails: &NodePictures) {
        let view = &self.view;
        let painter = ui.painter().clone();
        paint::grid(&painter, view);

        let faults = session.faults();
        let group = session.tree().key().cloned();
        let selection = session.selection.clone();
        let is_previewing = ui
            .input(|input| input.modifiers.command && input.modifiers.shift || input.key_down(Key::Space))
            && ui.ctx().dragged_id().is_none();
        let pen = Pen { ui, scale: view.zoom, live: !self.is_busy() && self.panning.is_none() && !is_previewing };
        let notes = session.notes();
        let [faults, notes] = [&faults, &notes].map(|all| all.iter().filter(|fault| fault.group == group).collect());
        let mut nodes = NodePainter { pen, view, session, thumbnails, faults, notes, selection: &selection };

        let visible = view.visible().expand(16.0);
        let shapes = || self.scene.shapes.iter().filter(|(_, shape)| shape.rect.intersects(visible));
        shapes().filter(|(_, shape)| shape.role == Role::Frame).for_each(|(id, shape)| nodes.show(id, shape));
        let insertion = if let Mode::Move(Move { insertion, .. }) = &self.mode { insertion.as_ref() } else { None };
        for link in self.scene.links.iter().filter(|link| link.curve.bounds().intersects(visible)) {
            let color = match theme::of_socket(link.kind) {
                _ if insertion.is_some_and(|insertion| insertion.to == link.to) => theme::SELECTED,
                color if selection.contains(&link.from.node) || selection.contains(&link.to.node) => {
                    color.lerp_to_gamma(Color32::WHITE, 0.5)
                }
                color => color.lerp_to_gamma(theme::CANVAS, 0.2),
            };
            paint::link(&painter, view, &link.curve, color);
        }
        shapes().filter(|(_, shape)| shape.role != Role::Frame).for_each(|(id, shape)| nodes.show(id, shape));
        self.paint_gesture(&painter, session);
    }

    fn paint_gesture(&self, painter: &egui::Painter, session: &Session) {
        let view = &self.view;
        match &self.mode {
            _ if self.panning.is_some() => painter.ctx().set_cursor_icon(CursorIcon::Grabbing),
            Mode::Move(_) => painter.ctx().set_cursor_icon(CursorIcon::Move),
            Mode::Armed(_) => painter.ctx().set_cursor_icon(CursorIcon::Crosshair),
            Mode::Box { origin, .. } => {
                let rect = view.screen_rect(Rect::from_two_pos(*origin, self.pointer));
                painter.rect(rect, 0, Color32::from_white_alpha(8), Stroke::new(1.0, theme::WEAK), StrokeKind::Middle);
            }
            Mode::Stroke { knife, points } => {
                let points: Vec<_> = points.iter().map(|&point| view.screen(point)).collect();
                painter.extend(Shape::dashed_line(
                    &points,
                    Stroke::new(1.5, if *knife == Knife::Cut { theme::ERROR } else { theme::TEXT }),
                    6.0,
                    4.0,
                ));
            }
            Mode::Link { side, end, .. } => {
                let Some(pin) = self.scene.pin(*side, end) else { return };
                let target = self.link_target(session, *side, end);
                let other_side = side.opposite();
                let is_output = *side == Side::Output;
                let tip = target
                    .as_ref()
                    .and_then(|target| self.scene.pin(other_side, target))
                    .map_or(self.pointer, |pin| pin.position);
                let is_refused = target.is_some_and(|target| {
                    if is_output { session.tree().refusal(end, &target) } else { session.tree().refusal(&target, end) }
                        .is_err()
                });
                let curve =
                    if is_output { Curve::between(pin.position, tip) } else { Curve::between(tip, pin.position) };
                paint::link(painter, view, &curve, if is_refused { theme::ERROR } else { theme::of_socket(pin.kind) });
            }
            _ => {}
        }
    }
}
