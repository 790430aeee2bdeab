//! The handles that move, size and turn a figure.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use eframe::egui::{Pos2, Vec2, vec2};
use noiseloom_core::graph::{Address, Node};
use noiseloom_core::nodes::{Name, Placement};

use super::Hint;
use super::grip::{Knob, Overlay};
use crate::editor::session::Session;
use crate::editor::widgets::{Tip, shorten};

const HINT: Hint = &[("Drag Handles", "Move, size, turn"), ("Ctrl", "Snap"), ("Drag", "Pan"), ("Wheel", "Zoom")];
/// What Ctrl rounds lengths and angles to.
const LENGTH_STEP: f32 = 1.0 / 32.0;
const ANGLE_STEP: f32 = PI / 12.0;
/// In screen points. Nearer to the centre, the grips would lie on each other.
const SHORTEST_ARM: f32 = 14.0;
const TURNING_ARM: f32 = 44.0;

/// An input that is linked has no handle, and without a position there are none at all.
pub fn show(
    overlay: &Overlay<'_>,
    placement: Placement,
    id: &Name,
    node: &Node,
    session: &mut Session,
) -> Option<Hint> {
    let interface = session.tree().interface(node)?;
    let value = |key: &str| {
        let port = interface.input(key).filter(|_| !node.links.contains_key(key))?;
        port.value_in(node).as_number()
    };
    let counts = match placement.repeats {
        Some([columns, rows]) => counts_of(value(columns)?, value(rows)?),
        None => Vec2::ONE,
    };
    // Of a figure that repeats, the copy in the middle of the tile has the handles.
    let origin = (counts / 2.0).floor() + Vec2::splat(placement.origin);
    let [x_key, y_key] = placement.position;
    let centre = ((origin + vec2(value(x_key)?, value(y_key)?)) / counts).to_pos2();
    let rotation = value(placement.rotation);

    let snaps = overlay.ui.input(|input| input.modifiers.command);
    let mut set = |key: &str, value: f32, step: f32| {
        let value = if snaps { (value / step).round() * step } else { shorten(value) };
        session.try_edit(|tree| tree.set_input(&Address::new(id.clone(), key), value.into()));
    };
    let arm = |angle: f32, length: f32, knob: Knob, tip: Tip<'_>| -> Option<Vec2> {
        let end: Pos2 = centre + Vec2::angled(angle) * length.max(overlay.length(SHORTEST_ARM));
        overlay.line([centre, end]);
        Some(overlay.dragged_to(&overlay.grip(end, knob, tip))? - centre)
    };

    let sides = [(Some(placement.size), 0.0, "Size Handle"), (placement.height, FRAC_PI_2, "Height Handle")];
    for (key, turn, name) in sides {
        let Some((key, size)) = key.and_then(|key| Some((key, value(key)?))) else { continue };
        let angle = rotation.unwrap_or(0.0) + turn;
        if let Some(way) = arm(angle, size / counts.x / 2.0, Knob::Square, Tip { name, help: "" }) {
            set(key, way.dot(Vec2::angled(angle)).max(0.0) * 2.0 * counts.x, LENGTH_STEP);
        }
    }
    if let Some(rotation) = rotation {
        let tip = Tip { name: "Rotation Handle", help: "" };
        if let Some(way) = arm(rotation + FRAC_PI_4, overlay.length(TURNING_ARM), Knob::Ring, tip) {
            set(placement.rotation, (way.angle() - FRAC_PI_4 + PI).rem_euclid(TAU) - PI, ANGLE_STEP);
        }
    }
    if let Some(place) =
        overlay.dragged_to(&overlay.grip(centre, Knob::Round, Tip { name: "Position Handle", help: "" }))
    {
        let position = place.to_vec2() * counts - origin;
        set(x_key, position.x, LENGTH_STEP);
        set(y_key, position.y, LENGTH_STEP);
    }
    Some(HINT)
}

/// No rows stands for as many as there are columns.
fn counts_of(columns: f32, rows: f32) -> Vec2 {
    let columns = columns.round().max(1.0);
    vec2(columns, if rows < 0.5 { columns } else { rows.round() })
}
