//! The nodes that need the whole picture of their input. Each ends a pass of the program.

use super::DataType;
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::program::Filter;

/// The type of node whose result can be the `ao` map, and the setting that makes it so.
pub const AO_MAP_NODE: (&str, &str) = ("ambient_occlusion_from_height", "ao_map");
/// How far occlusion looks by default, in UV units.
pub const AO_RADIUS: f32 = 0.06;

/// A Gaussian falls to a seventh of its peak at the radius.
fn deviation(cx: &Context<'_, '_>, radius: f32) -> f32 {
    if radius > 1.0 {
        cx.note("Radius is taken as 1, the width of the tile");
    }
    radius.clamp(0.0, 1.0) / 2.0
}

fn filtered<'p>(cx: &Context<'_, 'p>, value: Float<'p>, filter: Filter) -> Float<'p> {
    cx.or_fail(cx.surface.filtered(&[value], filter), [value; 4])[0]
}

choices! {
    enum Spread {
        Gaussian = "GAUSSIAN" "Gaussian",
        Directional = "DIRECTIONAL" "Directional",
    }
}

node! {
    /// Softens a pattern all round, or smears it along one direction. A wide blur is as quick as a narrow one.
    blur("Blur", Filter).alias("Soften").alias_with("Streaks", [("mode", "DIRECTIONAL".into())]);
    settings {
        /// What kind of value is blurred.
        data_type: choice(DataType::Float).label("Type");
        /// All round, or along Angle alone.
        mode: choice(Spread::Gaussian);
    }
    inputs {
        /// The pattern to blur.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to blur.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How far it spreads, in UV units: twice the standard deviation.
        radius: float(0.02).range(0.0, 1.0).slider(0.0, 0.2);
        /// The direction to smear along. 0 is from side to side.
        angle: float(0.0).angle() if mode == Spread::Directional;
    }
    outputs {
        /// The blurred pattern.
        result: float() if data_type == DataType::Float;
        /// The blurred pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let deviation = deviation(cx, cx.uniform_value(radius, "Radius"));
        let filter = match mode {
            Spread::Gaussian => Filter::Blur { deviation },
            Spread::Directional => Filter::Streak { deviation, angle: cx.uniform_value(angle, "Angle") % std::f32::consts::PI },
        };
        if data_type == DataType::Float {
            (filtered(cx, input, filter), color)
        } else {
            let Vector([red, green, blue]) = color;
            let [red, green, blue, _] = cx.or_fail(cx.surface.filtered(&color.0, filter), [red, green, blue, red]);
            (input, Vector([red, green, blue]))
        }
    }
}

node! {
    /// Darkens the hollows of a height, which less of the sky reaches. It can give the material's AO map.
    ambient_occlusion_from_height("Ambient Occlusion from Height", Filter).alias("AO from Height");
    settings {
        /// Bakes the result as the AO map, in place of the occlusion of the Displacement. It need not be linked onward.
        ao_map: flag(true).label("Use as AO Map");
    }
    inputs {
        /// The relief: bright is high.
        height: float(0.0).hide_value();
        /// How high a Height of 1 stands, as a Bump's Distance does. The plane is 2 wide.
        scale: float(0.05).positive(0.2);
        /// How far away a rise can still cast shade, in UV units.
        radius: float(AO_RADIUS).range(0.0, 1.0).slider(0.0, 0.2);
    }
    outputs {
        /// 1 in the open, and darker in hollows.
        ao: float().label("AO");
    }
    |cx| filtered(cx, height * (scale * 0.5), Filter::Occlusion { radius: cx.uniform_value(radius, "Radius").clamp(0.0, 1.0) })
}

node! {
    /// Finds the ridges of a height, where paint wears off, and its grooves, where dirt stays.
    curvature("Curvature", Filter).alias("Edge Wear").alias("High Pass");
    inputs {
        /// The relief: bright is high.
        height: float(0.0).hide_value().passes();
        /// How wide the ridges and grooves are, in UV units.
        radius: float(0.01).range(0.0, 1.0).slider(0.0, 0.1);
        /// Multiplies how far each point stands above or below its surroundings.
        strength: float(4.0).positive(20.0);
    }
    outputs {
        /// 0.5 on flat ground and even slopes, brighter on ridges and darker in grooves.
        factor: float();
        /// Bright on ridges alone.
        ridges: float();
        /// Bright in grooves alone.
        grooves: float();
    }
    |cx| {
        let surroundings = filtered(cx, height, Filter::Blur { deviation: deviation(cx, cx.uniform_value(radius, "Radius")) });
        let bulge = (height.require_periodic() - surroundings) * strength;
        (bulge.mul_add(0.5, 0.5).saturate(), bulge.saturate(), (-bulge).saturate())
    }
}

node! {
    /// Measures how far each point lies from the edge of a mask, which bevels any shape.
    distance("Distance", Filter).alias("Bevel");
    inputs {
        /// The shapes: whatever is brighter than Threshold.
        mask: float(0.0).hide_value().passes();
        /// Where the edge lies.
        threshold: factor(0.5);
        /// How wide the bevel is, in UV units.
        width: float(0.02).positive(0.2);
    }
    outputs {
        /// 0 outside the shapes, rising to 1 at Width inside them.
        bevel: float();
        /// 1 inside the shapes, falling to 0 at Width outside them.
        halo: float();
        /// The distance in UV units: positive inside and negative outside.
        distance: float();
    }
    |cx| {
        let distance = filtered(cx, mask - threshold, Filter::Distance);
        let share = distance / width.max(1e-7);
        (share.saturate(), (share + 1.0).saturate(), distance)
    }
}

node! {
    /// Stretches a pattern so that its darkest point is 0 and its brightest 1.
    auto_levels("Auto Levels", Filter).alias("Normalize Picture");
    inputs {
        /// The pattern.
        input: float(0.0).hide_value().passes();
    }
    outputs {
        /// The pattern, from 0 to 1.
        result: float();
    }
    |cx| {
        let extremes = cx.surface.table_of(&[input], Filter::Extremes).map(|table| {
            [0.0, 1.0].map(|column| cx.builder.fetch(table, cx.literal(column), cx.literal(0.0))[0])
        });
        let [least, most] = cx.or_fail(extremes, [0.0, 1.0].map(|value| cx.literal(value)));
        (input - least).safe_div(most - least).saturate()
    }
}
