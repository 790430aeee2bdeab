//! Blender's Radial Tiling.
//!
//! The plane is cut into one segment for each side of a polygon with rounded corners, counter-clockwise from +X.
//! A fractional number of sides leaves a narrower last segment, whose corners lie on the same circle as the others.
//! Every point is on one enlarged copy of the outline. Its level is the size of that copy: 1 for an apothem of 1.

use std::f32::consts::{PI, TAU};

use crate::nodes::prelude::*;
use crate::program::Truth;

node! {
    /// Cuts the plane into segments around the origin, each with its own coordinates. For wheels, flowers and polygons.
    radial_tiling("Radial Tiling", Vector).alias("Kaleidoscope");
    settings {
        /// Makes X run from 0 to 1 across each segment, and Y start from 0 at the center.
        normalize: flag(false);
    }
    inputs {
        /// The coordinates to cut up. Z has no effect.
        vector: vector([0.0; 3]);
        /// How many segments there are. A fraction adds a narrower one.
        sides: float(5.0).range(2.0, 1000.0).slider(2.0, 16.0);
        /// Rounds the corners: 0 is a polygon, and 1 with whole Sides is a circle.
        roundness: factor(0.0);
    }
    outputs {
        /// X runs along the segment's side, and Y outward.
        segment_coordinates: vector();
        /// The segment's number, from 0, counter-clockwise from the X axis.
        segment_id: float().label("Segment ID");
        /// How far X reaches to either side of the segment's middle where Y is 0, with Normalize off.
        segment_width: float();
        /// The angle from the X axis to the segment's middle.
        segment_rotation: float();
    }
    |cx| {
        let Vector([x, y, _]) = vector;
        let sides = sides.max(2.0);
        let roundness = roundness.saturate();
        let segment = Segment::at(polar_angle(x, y), sides, roundness);
        let place = segment.half.place((x * x + y * y).sqrt(), segment.angle.abs());
        let along = segment.angle.less(0.0).select(-place.along, place.along);

        // Two sides never meet, unless they are bent into a circle.
        let is_endless = sides.equals(2.0) & roundness.less(1.0);
        let coordinates = if normalize {
            [along.safe_div(is_endless.select(1.0, place.reach)) * 0.5 + 0.5, place.level, x.lift(0.0)]
        } else {
            [along, place.level - 1.0, x.lift(0.0)]
        };
        (Vector(coordinates), segment.id, is_endless.select(0.0, segment.width), segment.rotation)
    }
}

/// The segment that a direction points into.
struct Segment<'p> {
    id: Float<'p>,
    width: Float<'p>,
    /// From +X to the bisector.
    rotation: Float<'p>,
    /// From the bisector to the direction.
    angle: Float<'p>,
    /// The half that the direction is in.
    half: HalfSide<'p>,
}

impl<'p> Segment<'p> {
    fn at(direction: Float<'p>, sides: Float<'p>, roundness: Float<'p>) -> Self {
        let span = sides.lift(PI) / sides;
        let last_span = sides.fract().equals(0.0).select(span, span * sides.fract());

        // These do not depend on the direction, so they are uniform if Sides and Roundness are.
        let regular = HalfSide::new(span, span, roundness);
        let beside_last = HalfSide::new(span, last_span, roundness);
        let last = HalfSide::new(last_span, span, roundness);

        let id = (direction / (span * 2.0)).floor();
        let is_last = id.at_least(sides.floor());
        let rotation = id * (span * 2.0) + is_last.select(last_span, span);
        let angle = direction - rotation;
        let faces_last = id.equals(angle.less(0.0).select(0.0, sides.floor() - 1.0));
        let half = HalfSide::select(is_last, last, HalfSide::select(faces_last, beside_last, regular));
        Self { id, width: is_last.select(last.width(), regular.width()), rotation, angle, half }
    }
}

/// The outline from a bisector to a corner: a straight part, then an arc. Lengths are in this side's apothems.
#[derive(Clone, Copy)]
struct HalfSide<'p> {
    /// The regular apothem. Below 1 for the last side, which lies further out.
    scale: Float<'p>,
    /// How much of the unrounded side is left straight, from 0 to 1.
    straight_share: Float<'p>,
    straight_length: Float<'p>,
    /// The angle that the straight part takes up, seen from the origin.
    straight_span: Float<'p>,
    /// The same for the arc.
    arc_span: Float<'p>,
    arc_radius: Float<'p>,
}

/// Where a point is in a half of a segment.
struct Place<'p> {
    level: Float<'p>,
    /// How far it is from the bisector, along the outline.
    along: Float<'p>,
    /// What to divide `along` by for it to be 1 at the corner.
    reach: Float<'p>,
}

impl<'p> HalfSide<'p> {
    /// The spans are the angles from the corner to this side's bisector and to its neighbor's.
    fn new(span: Float<'p>, neighbor_span: Float<'p>, roundness: Float<'p>) -> Self {
        // The arc cuts the same length off both sides. At full roundness, that is all of the shorter half.
        let shorter_share = neighbor_span.less(span).select(neighbor_span.sin() / span.sin(), 1.0);
        let cut_share = roundness * shorter_share;
        let straight_length = cut_share.one_minus() * tan(span);
        let straight_span = straight_length.atan2(1.0);
        Self {
            scale: positive_cos(span.max(neighbor_span)) / positive_cos(span),
            straight_share: cut_share.one_minus(),
            straight_length,
            straight_span,
            // Without an arc, rounding could leave this below 0.
            arc_span: (span - straight_span).max(0.0),
            arc_radius: cut_share * tan(span) / tan((span + neighbor_span) * 0.5),
        }
    }

    fn select(condition: Truth<'p>, if_true: Self, if_false: Self) -> Self {
        Self {
            scale: condition.select(if_true.scale, if_false.scale),
            straight_share: condition.select(if_true.straight_share, if_false.straight_share),
            straight_length: condition.select(if_true.straight_length, if_false.straight_length),
            straight_span: condition.select(if_true.straight_span, if_false.straight_span),
            arc_span: condition.select(if_true.arc_span, if_false.arc_span),
            arc_radius: condition.select(if_true.arc_radius, if_false.arc_radius),
        }
    }

    /// For the point at `distance` from the origin and `angle` from the bisector.
    fn place(self, distance: Float<'p>, angle: Float<'p>) -> Place<'p> {
        let distance = distance * self.scale;
        let (sin, cos) = (angle.sin(), angle.cos());
        let is_straight = angle.at_most(self.straight_span);
        let level = is_straight.select(distance * cos, distance.safe_div(self.distance_to_arc(sin, cos)));

        // The level that the point would have if it were turned back to where the arc starts.
        let start_level = distance / (self.straight_length * self.straight_length + 1.0).sqrt();
        let progress = (angle - self.straight_span).safe_div(self.arc_span).saturate();
        let along = is_straight.select(distance * sin, self.length(progress, start_level));
        let reach = self.length(angle.lift(1.0), level.lerp(start_level, progress));
        Place { level, along, reach }
    }

    /// How far a ray from the origin goes before it meets the arc.
    fn distance_to_arc(self, sin: Float<'p>, cos: Float<'p>) -> Float<'p> {
        let (center_x, center_y) = (self.arc_radius.one_minus(), self.straight_length);
        let ahead = center_x * cos + center_y * sin;
        let aside = center_x * sin - center_y * cos;
        ahead + (self.arc_radius * self.arc_radius - aside * aside).max(0.0).sqrt()
    }

    /// The X coordinate at `progress` through the arc. Along a straight side X is a length, which grows with the
    /// level. Around a circle it is an angle, which does not. The start of the arc eases from one to the other.
    fn length(self, progress: Float<'p>, level: Float<'p>) -> Float<'p> {
        let as_angle = soft_ramp(progress, self.straight_share) * self.arc_span;
        let as_length = self.straight_length + progress * self.arc_span - as_angle;
        as_length * level + as_angle * self.scale
    }

    fn width(self) -> Float<'p> {
        let one = self.scale.lift(1.0);
        self.length(one, one)
    }
}

/// Rises from 0, with a slope that grows evenly from 0 to 1 at `knee` and then stays so.
fn soft_ramp<'p>(x: Float<'p>, knee: Float<'p>) -> Float<'p> {
    x.less(knee).select((x * x).safe_div(knee * 2.0), x - knee * 0.5)
}

/// From 0 to 2π, counter-clockwise from +X.
fn polar_angle<'p>(x: Float<'p>, y: Float<'p>) -> Float<'p> {
    let angle = y.atan2(x);
    y.less(0.0).select(angle + TAU, angle)
}

/// For angles up to a right one, whose cosine would round to 0 or below.
fn positive_cos(angle: Float<'_>) -> Float<'_> {
    angle.cos().max(1e-7)
}

fn tan(angle: Float<'_>) -> Float<'_> {
    angle.sin() / positive_cos(angle)
}
