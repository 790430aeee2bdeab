//! The handles on the points of a path.

use eframe::egui::{Pos2, Response, pos2};
use noiseloom_core::nodes::{CurvePoint, Handle};

use super::Hint;
use super::grip::{Knob, Overlay};
use crate::editor::widgets::{Tip, shorten};

pub const HINT: Hint = &[
    ("Drag Point", "Move"),
    ("Ctrl+Click", "Add or remove a point"),
    ("Ctrl+Shift+Click", "New stroke"),
    ("Alt+Click", "Start over"),
    ("Double Click Point", "Corner"),
];

type Strokes = Vec<Vec<CurvePoint>>;

fn place_of(point: &CurvePoint) -> Pos2 {
    pos2(point.x, point.y)
}

fn point_at(place: Pos2, handle_type: Handle) -> CurvePoint {
    CurvePoint { x: shorten(place.x), y: shorten(place.y), handle_type }
}

/// Draws the strokes' handles, and gives the strokes as the user leaves them.
pub fn edited(overlay: &Overlay<'_>, picture: &Response, mut strokes: Strokes) -> Strokes {
    let modifiers = overlay.ui.input(|input| input.modifiers);
    let mut removed = None;
    for (stroke, points) in strokes.iter_mut().enumerate() {
        for (index, point) in points.iter_mut().enumerate() {
            let is_corner = point.handle_type == Handle::Vector;
            let tip = Tip { name: &format!("Point {} of Stroke {}", index + 1, stroke + 1), help: "" };
            let response = overlay.grip(place_of(point), if is_corner { Knob::Square } else { Knob::Round }, tip);
            if let Some(place) = overlay.dragged_to(&response) {
                *point = point_at(place, point.handle_type);
            } else if response.clicked() && modifiers.command {
                removed = Some((stroke, index));
            } else if response.double_clicked() {
                point.handle_type = if is_corner { Handle::Auto } else { Handle::Vector };
            }
        }
    }

    let is_last_point = strokes.iter().flatten().count() == 1;
    if let Some((stroke, index)) = removed.filter(|_| !is_last_point) {
        strokes[stroke].remove(index);
        strokes.retain(|points| !points.is_empty());
    }
    let clicked = overlay.pointer(picture).filter(|_| picture.clicked());
    if let Some(place) = clicked.filter(|_| modifiers.alt) {
        return vec![vec![point_at(place, Handle::Auto)]];
    }
    if let Some(place) = clicked.filter(|_| modifiers.command) {
        if modifiers.shift {
            strokes.push(Vec::new());
        }
        let at_end = strokes.iter().map(Vec::len).enumerate().next_back();
        let between = span_beside(&strokes, place).filter(|_| !modifiers.shift);
        if let Some((stroke, index)) = between.or(at_end) {
            strokes[stroke].insert(index, point_at(place, Handle::Auto));
        }
    }
    strokes
}

/// The stroke that passes close by a place, if any does, and the number of its point that comes after it.
fn span_beside(strokes: &Strokes, place: Pos2) -> Option<(usize, usize)> {
    /// How many times as long a span may get by going through the place.
    const LONGEST_DETOUR: f32 = 1.1;

    let detour = |[start, end]: [Pos2; 2]| (start.distance(place) + place.distance(end)) / start.distance(end);
    let spans = strokes.iter().enumerate().flat_map(|(stroke, points)| {
        let ends = points.array_windows().map(|[start, end]| [place_of(start), place_of(end)]);
        ends.enumerate().map(move |(index, ends)| (detour(ends), (stroke, index + 1)))
    });
    spans.filter(|&(detour, _)| detour < LONGEST_DETOUR).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, span)| span)
}
