//! The Warp node. It evaluates its input somewhere else, and so loses no resolution.

use crate::nodes::Context;
use crate::nodes::data_type::DataType;
use crate::nodes::prelude::*;
use crate::nodes::texture::noise::clouds;

/// Half the span over which a slope is measured, in UV units.
const SLOPE_STEP: f32 = 1.0 / 1024.0;

choices! {
    enum Push {
        Vector = "VECTOR" "By Vector",
        Slope = "SLOPE" "By Slope",
        Direction = "DIRECTION" "Along a Direction",
    }
}

node! {
    /// Pushes a finished pattern about, so that straight edges wander and round shapes turn ragged.
    warp("Warp", Pattern).alias("Distort").alias("Vector Warp")
        .alias_with("Directional Warp", [("mode", "DIRECTION".into())]);
    settings {
        /// What kind of value is warped.
        data_type: choice(DataType::Float).label("Type");
        /// Pushes by a color or vector, down the slope of a height, or one way by an amount.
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
        /// How far each point is pushed, where 0.5 is not at all. Unlinked, it is a cloudy noise.
        amount: linked_float(0.5) if mode == Push::Direction;
        /// The way that it is pushed. 0 is to the right.
        angle: float(0.0).angle() if mode == Push::Direction;
        /// How far it pushes, in UV units: for a Vector or an Amount of 1.5, or for a Height that falls by 1 in a tenth of the tile.
        strength: float(0.05).slider(0.0, 0.2);
    }
    outputs {
        /// The warped pattern.
        result: float() if data_type == DataType::Float;
        /// The warped pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        // A pattern moves one way if it is looked up the other way.
        let against_push = [0, 1].map(|axis| match mode {
            Push::Vector => -vector.0[axis] + 0.5,
            Push::Slope => height.map_or(cx.literal(0.0), |height| rise_over_a_tenth(cx, height, axis)),
            Push::Direction => (-amount.unwrap_or_else(|| clouds(cx)) + 0.5) * [angle.cos(), angle.sin()][axis],
        });
        let offset = against_push.map(|against| (against * strength).require_periodic());
        let pattern = data_type.pick(input, color).map(Float::wrapped);
        cx.builder.allow_resampling(&pattern.0);
        let result = Vector::from_slice(&cx.surface.nearby(&pattern.0, offset));
        (result.0[0], result)
    }
}

/// How much the height would rise over a tenth of the tile along u or v, at its slope here.
fn rise_over_a_tenth<'p>(cx: &Context<'_, 'p>, height: Float<'p>, axis: usize) -> Float<'p> {
    cx.builder.allow_resampling(&[height.wrapped()]);
    let height_at = |step: f32| {
        let offset = [0, 1].map(|other| cx.literal(if other == axis { step } else { 0.0 }));
        cx.surface.nearby(&[height.wrapped()], offset)[0]
    };
    (height_at(SLOPE_STEP) - height_at(-SLOPE_STEP)) * (0.05 / SLOPE_STEP)
}
