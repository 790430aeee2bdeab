//! What all handles are drawn and dragged with. Places are in UV space, where v points up.

use eframe::egui::{
    Color32, CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, pos2,
};

use crate::editor::theme;
use crate::editor::view::View;
use crate::editor::widgets::Tip;

/// In screen points.
const RADIUS: f32 = 4.5;
const REACH: f32 = 9.0;
/// Lies round every line, so that it shows on any picture.
const SHADOW: Color32 = Color32::from_black_alpha(170);

#[derive(Clone, Copy)]
pub enum Knob {
    Round,
    Square,
    Ring,
}

pub struct Overlay<'u> {
    pub ui: &'u Ui,
    view: View,
    painter: Painter,
}

impl<'u> Overlay<'u> {
    pub fn new(ui: &'u Ui, view: View) -> Self {
        Self { ui, view, painter: ui.painter_at(view.area) }
    }

    fn screen(&self, place: Pos2) -> Pos2 {
        self.view.screen(pos2(place.x, 1.0 - place.y))
    }

    /// How long so many screen points are in UV units.
    pub fn length(&self, points: f32) -> f32 {
        points / self.view.zoom
    }

    /// Where the pointer is, while it presses on this.
    pub fn pointer(&self, response: &Response) -> Option<Pos2> {
        let on_plane = self.view.plane(response.interact_pointer_pos()?);
        Some(pos2(on_plane.x, 1.0 - on_plane.y))
    }

    pub fn dragged_to(&self, response: &Response) -> Option<Pos2> {
        self.pointer(response).filter(|_| response.dragged_by(PointerButton::Primary))
    }

    pub fn line(&self, places: impl IntoIterator<Item = Pos2>) {
        let points: Vec<_> = places.into_iter().map(|place| self.screen(place)).collect();
        self.painter.add(Shape::line(points.clone(), Stroke::new(2.5, SHADOW)));
        self.painter.add(Shape::line(points, Stroke::new(1.0, theme::SELECTED)));
    }

    /// Its name tells it from the others. While the whole tile is in view, one that lies outside stays at the edge.
    pub fn grip(&self, place: Pos2, knob: Knob, tip: Tip<'_>) -> Response {
        let shows_tile = self.view.visible().contains_rect(Rect::from_min_max(pos2(0.01, 0.01), pos2(0.99, 0.99)));
        let centre =
            if shows_tile { self.view.area.shrink(RADIUS).clamp(self.screen(place)) } else { self.screen(place) };
        let within_reach = Rect::from_center_size(centre, Vec2::splat(2.0 * REACH)).intersect(self.view.area);
        let response = self.ui.interact(within_reach, self.ui.scope_id().with(tip.name), Sense::CLICK | Sense::DRAG);
        let response = tip.attach(response).on_hover_cursor(CursorIcon::Move);

        let color = if response.hovered() || response.dragged() { Color32::WHITE } else { theme::SELECTED };
        let outline = Stroke::new(1.5, SHADOW);
        match knob {
            Knob::Round => self.painter.circle(centre, RADIUS, color, outline),
            Knob::Ring => self.painter.circle(centre, RADIUS, SHADOW, Stroke::new(2.0, color)),
            Knob::Square => {
                let square = Rect::from_center_size(centre, Vec2::splat(2.0 * RADIUS - 1.0));
                self.painter.rect(square, 0, color, outline, StrokeKind::Outside)
            }
        };
        response
    }
}
