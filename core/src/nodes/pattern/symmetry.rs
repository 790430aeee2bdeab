//! Mirror, Polar and Kaleidoscope. They evaluate their input somewhere else, and so lose no resolution.

use std::f32::consts::TAU;

use crate::nodes::Context;
use crate::nodes::data_type::{DataType, either_output};
use crate::nodes::planar::{Point, in_tile, length, turned, whole_count};
use crate::nodes::prelude::*;

choices! {
    enum Halves {
        Across = "X" "Left and Right",
        Up = "Y" "Top and Bottom",
        Both = "BOTH" "Four Corners",
    }
}

node! {
    /// Reflects one half of a pattern onto the other.
    mirror("Mirror", Pattern).alias("Symmetry").alias("Reflect");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
        /// Which parts are alike.
        axis: choice(Halves::Across);
        /// Keeps the right or the top, in place of the left or the bottom.
        flip: flag(false).label("Keep Other Side");
    }
    inputs {
        /// The pattern to reflect.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to reflect.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// Slides the pattern under the mirror, in UV units.
        offset: float(0.0).slider(-0.5, 0.5);
    }
    outputs {
        /// The pattern and its reflection.
        result: float() if data_type == DataType::Float;
        /// The pattern and its reflection.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let [u, v] = in_tile(cx.surface.uv());
        let folded = |place| from_mirror(place, flip) + offset;
        let pattern = data_type.pick(input, color);
        either_output(&match axis {
            Halves::Across => repeating_at(cx, pattern, [folded(u), cx.surface.uv().0[1]]),
            Halves::Up => repeating_at(cx, pattern, [cx.surface.uv().0[0], folded(v)]),
            Halves::Both => read(cx, pattern, [folded(u), folded(v)]),
        }.0)
    }
}

/// The place on the side that is kept.
fn from_mirror(place: Float<'_>, keeps_upper: bool) -> Float<'_> {
    (place - 0.5).abs() * if keeps_upper { 1.0 } else { -1.0 } + 0.5
}

/// For a place that never jumps, so that the result tiles whatever the pattern is like.
fn read<'p>(cx: &Context<'_, 'p>, pattern: Vector<'p>, place: Point<'p>) -> Vector<'p> {
    repeating_at(cx, pattern, place).map(Float::within_tile)
}

/// For a place that runs on from tile to tile, so that the pattern has to tile that way itself.
fn repeating_at<'p>(cx: &Context<'_, 'p>, pattern: Vector<'p>, place: Point<'p>) -> Vector<'p> {
    Vector::from_slice(&cx.surface.at_place(&pattern.require_periodic().0, place))
}

/// How far the point lies from the middle of the tile, and its angle counter-clockwise from straight up.
fn about_the_middle<'p>(cx: &Context<'_, 'p>) -> (Float<'p>, Float<'p>) {
    let [x, y] = in_tile(cx.surface.uv()).map(|axis| axis - 0.5);
    (length([x, y]), (-x).atan2(y))
}

node! {
    /// Bends a pattern round the middle of the tile. Its bottom edge goes inward, and its top edge outward.
    polar("Polar", Pattern).alias("Cartesian to Polar").alias("Circle Map").alias("Twirl");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The pattern to bend.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to bend.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How many times it goes round.
        count: whole(1).range(1.0, 256.0).slider(1.0, 24.0);
        /// Where its bottom edge lies, in UV units from the middle. Inside that it is black.
        inner_radius: float(0.0).range(0.0, 0.5);
        /// Where its top edge lies. Outside that it is black.
        radius: float(0.5).range(0.0, 0.5);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// How much more the outer edge is turned than the inner one.
        twist: float(0.0).angle();
    }
    outputs {
        /// The bent pattern.
        result: float() if data_type == DataType::Float;
        /// The bent pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let (distance, angle) = about_the_middle(cx);
        let outward = (distance - inner_radius).safe_div(radius - inner_radius);
        let round = ((twist.mul_add(outward, rotation) - angle) / TAU * whole_count(count) + 0.5).fract();
        let is_on_ring = outward.at_least(0.0) & outward.at_most(1.0);
        let found = read(cx, data_type.pick(input, color), [round, outward]).only_where(is_on_ring.0);
        either_output(&found.0.map(|channel| is_on_ring.select(channel, 0.0)))
    }
}

node! {
    /// Reflects a wedge of a pattern round the middle of the tile, into a rosette.
    kaleidoscope("Kaleidoscope", Pattern).alias("Radial Symmetry").alias("Rosette");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The pattern to take the wedge from.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to take the wedge from.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How many petals there are. An odd number cannot meet its neighbours, so Seamless cuts that to a disc.
        count: whole(6).range(1.0, 256.0).slider(1.0, 24.0);
        /// Turns the wedge in the pattern. At 0 it lies to the left of straight up.
        rotation: float(0.0).angle();
        /// Slides the wedge's tip to the right in the pattern, in UV units.
        offset_x: float(0.0).slider(-0.5, 0.5);
        /// Slides it up.
        offset_y: float(0.0).slider(-0.5, 0.5);
    }
    outputs {
        /// The rosette.
        result: float() if data_type == DataType::Float;
        /// The rosette.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let (distance, angle) = about_the_middle(cx);
        let count = whole_count(count);
        let in_wedge = ((angle * count / TAU + 0.5).fract() - 0.5).abs() * TAU / count + rotation;
        let [x, y] = turned([cx.literal(0.0), distance], in_wedge.sin(), in_wedge.cos());
        let found = read(cx, data_type.pick(input, color), [x + offset_x + 0.5, y + offset_y + 0.5]);
        let is_cut = (count * 0.5).fract().greater(0.0) & distance.greater(0.5);
        either_output(&if cx.builder.tiles() { found.0.map(|channel| is_cut.select(0.0, channel)) } else { found.0 })
    }
}
