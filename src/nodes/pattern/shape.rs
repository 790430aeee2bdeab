//! The Shape node.

use std::f32::consts::PI;

use super::{from_nearest, turned};
use crate::nodes::prelude::*;

choices! {
    enum Outline {
        Circle = "CIRCLE" "Circle",
        Box = "BOX" "Box",
        Polygon = "POLYGON" "Polygon",
        Star = "STAR" "Star",
        Line = "LINE" "Line",
    }
}

choices! {
    enum Profile {
        Smooth = "SMOOTH" "Smooth Edge",
        Linear = "LINEAR" "Straight Edge",
        Round = "ROUND" "Round Edge",
    }
}

node! {
    /// A circle, box, polygon, star or line in the middle of the tile: a stamp for Scatter, or a mask.
    shape("Shape", Pattern);
    settings {
        /// The outline.
        shape: choice(Outline::Circle).title();
        /// How the soft edge rises. As a height, Round gives a pebble and Straight a pyramid.
        profile: choice(Profile::Smooth);
    }
    inputs {
        /// Where to sample the shape, whose middle is at (0.5, 0.5). Unlinked, it is the UV coordinates.
        vector: linked_vector();
        /// How much of the tile it spans.
        size: float(0.8).positive(1.0);
        /// Its height beside its width.
        aspect: float(1.0).positive(2.0) if shape != Outline::Line;
        /// How wide the line is.
        thickness: float(0.1).positive(0.5) if shape == Outline::Line;
        /// How many corners or points it has.
        sides: whole(5).range(3.0, 32.0) if matches!(shape, Outline::Polygon | Outline::Star);
        /// How far out the notches between the points lie.
        inner_radius: factor(0.45) if shape == Outline::Star;
        /// Rounds off the corners.
        roundness: factor(0.0) if matches!(shape, Outline::Box | Outline::Polygon | Outline::Star);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// How far in from the outline it fades: 0 is a hard edge, and 1 fades all the way to the middle.
        softness: factor(0.1);
    }
    outputs {
        /// 1 inside and 0 outside.
        factor: float();
        /// How far inside the outline each point lies, in UV units. It is negative outside.
        distance: float();
    }
    |cx| {
        let offset = from_nearest(vector.unwrap_or(cx.surface.uv), [cx.literal(0.5); 2]);
        let [x, y] = turned(offset, -rotation.sin(), rotation.cos());
        let (radius, aspect) = (size.max(0.0) * 0.5, aspect.max(1e-4));
        // A stretched outline is measured as the plain one, and scaled to be true across its narrow way.
        let (round, narrow) = ([x, y / aspect], aspect.min(1.0));
        let (sides, roundness) = ((sides + 0.5).floor().max(3.0), roundness.saturate());
        let (distance, depth) = match shape {
            Outline::Circle => ((radius - length(round)) * narrow, radius * narrow),
            Outline::Line => (thickness * 0.5 - length([(x.abs() - radius + thickness * 0.5).max(0.0), y]), thickness * 0.5),
            Outline::Box => {
                let corner = radius * narrow * roundness;
                let [x, y] = [x.abs() - radius + corner, y.abs() - radius * aspect + corner];
                (corner - length([x.max(0.0), y.max(0.0)]) - x.max(y).min(0.0), radius * narrow)
            }
            Outline::Polygon | Outline::Star => {
                let notch = if shape == Outline::Star { inner_radius.saturate() } else { (cx.literal(PI) / sides).cos() };
                let (corner, depth) = (radius * notch * roundness, radius * notch);
                let core = radius * roundness.one_minus().max(1e-4);
                ((into_star(round, sides, core, core * notch) + corner) * narrow, depth * narrow)
            }
        };
        let rise = (distance / (depth * softness).max(1e-7)).saturate();
        let factor = match profile {
            Profile::Smooth => rise.ease(),
            Profile::Linear => rise,
            Profile::Round => (rise * (-rise + 2.0)).sqrt(),
        };
        (factor, distance)
    }
}

fn length<'p>([x, y]: [Float<'p>; 2]) -> Float<'p> {
    x.mul_add(x, y * y).sqrt()
}

/// The signed distance into a star that has one point straight up.
fn into_star<'p>(point: [Float<'p>; 2], points: Float<'p>, outer: Float<'p>, inner: Float<'p>) -> Float<'p> {
    // Fold everything onto one edge, which runs from a point on the x axis to the next notch.
    let half = points.lift(PI) / points;
    let angle = ((point[0].atan2(point[1]) / (half * 2.0) + 0.5).fract() - 0.5).abs() * half * 2.0;
    let from_tip = [length(point) * angle.cos() - outer, length(point) * angle.sin()];
    let edge = [inner * half.cos() - outer, inner * half.sin()];
    let along =
        (from_tip[0] * edge[0] + from_tip[1] * edge[1]).safe_div(edge[0] * edge[0] + edge[1] * edge[1]).saturate();
    let distance = length([0, 1].map(|axis| from_tip[axis] - edge[axis] * along));
    (edge[0] * from_tip[1] - edge[1] * from_tip[0]).greater(0.0).select(distance, -distance)
}
