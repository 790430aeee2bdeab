//! How often each value occurs in a pattern, and markers to drag over that.

use eframe::egui::{Color32, CursorIcon, Id, Mesh, PointerButton, Pos2, Rect, Sense, Shape, Stroke, pos2, vec2};

use super::{Pen, Tip};
use crate::editor::theme;

/// The height of a marker at scale 1.
pub(super) const MARKER: f32 = 14.0;
/// The height of a [`MarkedHistogram`] at scale 1.
pub const HISTOGRAM_HEIGHT: f32 = 44.0 + MARKER;

/// How often values fall in each part of the range from 0 to 1, with the commonest at 1.
#[derive(Clone)]
pub struct Histogram(pub [f32; 64]);

impl Histogram {
    pub fn of(values: impl Iterator<Item = f32>) -> Self {
        let mut bins = [0.0; 64];
        values.for_each(|value| bins[((value * 64.0) as usize).min(63)] += 1.0);
        // The ends collect all that is out of range, and must not flatten the rest.
        let most = bins[1..63].iter().fold(1.0, |most: f32, &count| most.max(count));
        Self(bins.map(|count: f32| (count / most).min(1.0)))
    }

    pub fn shape(&self, rect: Rect, color: Color32) -> Shape {
        let mut mesh = Mesh::default();
        for (bin, &share) in self.0.iter().enumerate() {
            let corner = |bin: usize, height: f32| rect.lerp_inside([bin as f32 / 64.0, 1.0 - height]);
            mesh.add_colored_rect(Rect::from_two_pos(corner(bin, 0.0), corner(bin + 1, share)), color);
        }
        mesh.into()
    }
}

/// A value from 0 to 1 that can be dragged.
pub struct Marker<'a> {
    pub value: f32,
    pub color: Color32,
    pub tip: Tip<'a>,
}

pub struct MarkedHistogram<'a> {
    pub id: Id,
    pub histogram: Option<&'a Histogram>,
    pub markers: Vec<Marker<'a>>,
}

impl MarkedHistogram<'_> {
    /// Gives the place in the list of a marker that is being dragged, and its new value.
    pub fn show(&self, pen: &Pen<'_>, rect: Rect) -> Option<(usize, f32)> {
        let track = rect.shrink2(vec2(5.0 * pen.scale, 0.0));
        let hills = track.with_max_y(track.bottom() - (MARKER - 2.0) * pen.scale);
        paint_hills(pen, hills, self.histogram);

        let mut dragged = None;
        for (index, marker) in self.markers.iter().enumerate() {
            let x = track.lerp_inside([marker.value.clamp(0.0, 1.0), 0.0]).x;
            let grip = Rect::from_center_size(pos2(x, track.center().y), vec2(12.0 * pen.scale, track.height()));
            let response = pen.interact(grip, self.id.with(index), Sense::CLICK | Sense::DRAG, marker.tip);
            let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
            let is_dragged = response.dragged_by(PointerButton::Primary);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_dragged) {
                let share = ((pointer.x - track.left()) / track.width()).clamp(0.0, 1.0);
                dragged = Some((index, (share * 1e3).round() / 1e3));
            }
            let outline = if is_dragged || response.hovered() { theme::SELECTED } else { theme::WEAK };
            pen.ui.painter().vline(x, hills.y_range(), Stroke::new(1.0, outline));
            paint_marker(pen, pos2(x, hills.bottom() - 2.0 * pen.scale), marker.color, outline);
        }
        dragged
    }
}

pub(super) fn paint_hills(pen: &Pen<'_>, rect: Rect, histogram: Option<&Histogram>) {
    let below_top = rect.with_min_y(rect.top() + 2.0 * pen.scale);
    pen.ui.painter().rect_filled(rect, 0, theme::FIELD);
    pen.ui.painter().extend(histogram.map(|histogram| histogram.shape(below_top, theme::WEAK.gamma_multiply(0.7))));
}

/// One that points up, at `tip`.
pub(super) fn paint_marker(pen: &Pen<'_>, tip: Pos2, fill: Color32, outline: Color32) {
    let corners = [(0.0, 0.0), (5.0, 5.0), (5.0, MARKER), (-5.0, MARKER), (-5.0, 5.0)];
    let corners = corners.map(|(x, y)| tip + vec2(x, y) * pen.scale);
    pen.ui.painter().add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::new(1.4 * pen.scale, outline)));
}
