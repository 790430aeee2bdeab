//! Warp and Transform, which evaluate their input somewhere else and so lose no resolution.

use super::copies::{Copies, reach_of_box};
use super::{DataType, turned};
use crate::nodes::prelude::*;
use crate::nodes::surface::Edges;

/// Half the span over which a slope is measured, in UV units.
const SLOPE_STEP: f32 = 1.0 / 1024.0;

choices! {
    enum Push {
        Vector = "VECTOR" "By Vector",
        Slope = "SLOPE" "By Slope",
    }
}

node! {
    /// Pushes a finished pattern about, so that straight edges wander and round shapes turn ragged.
    warp("Warp", Pattern).alias("Distort");
    settings {
        /// What kind of value is warped.
        data_type: choice(DataType::Float).label("Type");
        /// Pushes by a color or vector, or down the slope of a height.
        mode: choice(Push::Vector);
    }
    inputs {
        /// The pattern to warp.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to warp.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// The push along u and v, where 0.5 is none. A Noise Texture's Color suits it.
        vector: vector([0.5; 3]) if mode == Push::Vector;
        /// The pattern slides down this relief.
        height: linked_float(0.0) if mode == Push::Slope;
        /// How far it pushes, in UV units: for a Vector of 1.5, or for a Height that falls by 1 in a tenth of the tile.
        strength: float(0.05).slider(0.0, 0.2);
    }
    outputs {
        /// The warped pattern.
        result: float() if data_type == DataType::Float;
        /// The warped pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let offset = [0, 1].map(|axis| {
            let height_at = |step: f32| {
                let offset = [0, 1].map(|other| cx.literal(if other == axis { step } else { 0.0 }));
                height.map_or(cx.literal(0.0), |height| cx.surface.nearby(height.wrapped(), offset))
            };
            let against = match mode {
                Push::Vector => -vector.0[axis] + 0.5,
                Push::Slope => (height_at(SLOPE_STEP) - height_at(-SLOPE_STEP)) * (0.05 / SLOPE_STEP),
            };
            (against * strength).require_periodic()
        });
        let result = data_type.pick(input, color).map(|value| cx.surface.nearby(value.wrapped(), offset));
        (result.0[0], result)
    }
}

node! {
    /// Moves, turns and scales a finished pattern about the middle of the tile.
    transform("Transform", Pattern).alias("Repeat");
    settings {
        /// What kind of value is transformed.
        data_type: choice(DataType::Float).label("Type");
        /// Fills the tile with copies, which Seamless rounds to a whole number. Off, there is one copy on black,
        /// which Seamless wraps round the edges.
        repeat: flag(true);
    }
    inputs {
        /// The pattern to move. Only its own tile is used.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to move. Only its own tile is used.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// Slides it to the right, in UV units.
        offset_x: float(0.0).slider(-0.5, 0.5);
        /// Slides it up, in UV units.
        offset_y: float(0.0).slider(-0.5, 0.5);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// The width of a copy. At 0.25, four fit across.
        width: float(1.0).positive(2.0);
        /// The height of a copy.
        height: float(1.0).positive(2.0);
    }
    outputs {
        /// The moved pattern.
        result: float() if data_type == DataType::Float;
        /// The moved pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let uv = cx.surface.uv;
        let centre = [offset_x + 0.5, offset_y + 0.5];
        let narrowest = width.abs().min(height.abs());
        let place_in_copy = |offset| {
            let [x, y] = turned(offset, -rotation.sin(), rotation.cos());
            [x.safe_div(width) + 0.5, y.safe_div(height) + 0.5]
        };
        let pattern = data_type.pick(input, color);
        let result = if repeat {
            let place = place_in_copy([uv.0[0] - centre[0], uv.0[1] - centre[1]]);
            cx.report_distortion(&place);
            let place = cx.builder.repeating(&place, cx.literal(1.0));
            let place = [place[0].fract(), place[1].fract()];
            pattern.map(|value| cx.surface.on_plane(value.require_periodic(), place, narrowest, Edges::Wrap))
        } else {
            let copies = Copies::new(cx, uv, centre);
            let count = copies.count(cx, reach_of_box([width.abs() * 0.5, height.abs() * 0.5], rotation));
            // Where copies overlap, the brightest shows.
            pattern.map(|value| {
                let brightest = copies.nearest(count).into_iter().fold(cx.literal(f32::MIN), |brightest, copy| {
                    let place = place_in_copy(copy.offset);
                    let is_inside = (place[0] - 0.5).abs().max((place[1] - 0.5).abs()).at_most(0.5);
                    let found = cx.surface.on_plane(value, place, narrowest, Edges::End).within_tile();
                    (is_inside & copy.is_present).select(brightest.max(found), brightest)
                });
                brightest.equals(f32::MIN).select(0.0, brightest)
            })
        };
        (result.0[0], result)
    }
}
