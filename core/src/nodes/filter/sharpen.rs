//! Sharpen and High Pass, which both start from a pattern less its blurred self.

use super::gaussian::Gaussian;
use crate::nodes::Context;
use crate::nodes::data_type::{DataType, either_output};
use crate::nodes::prelude::*;

node! {
    /// Strengthens the fine detail of a pattern.
    sharpen("Sharpen", Filter).alias("Unsharp Mask");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The pattern to sharpen.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to sharpen.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How large the detail may be, in UV units.
        radius: float(0.004).range(0.0, 1.0).slider(0.0, 0.05);
        /// How much of the detail is added again.
        strength: float(1.0).positive(5.0);
    }
    outputs {
        /// The sharpened pattern.
        result: float() if data_type == DataType::Float;
        /// The sharpened pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let channels = data_type.channels(input, color);
        let detail = detail(cx, &channels, radius);
        let sharpened = data_type.pick(input, color) + detail * strength;
        (sharpened.0[0], sharpened.at_least_zero())
    }
}

node! {
    /// Keeps the fine detail of a pattern on an even grey, and takes out the large blotches.
    high_pass("High Pass", Filter).alias("Detail");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The pattern.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How large the detail that stays may be, in UV units.
        radius: float(0.05).range(0.0, 1.0).slider(0.0, 0.3);
        /// Multiplies the detail.
        strength: float(1.0).positive(5.0);
    }
    outputs {
        /// The detail, round 0.5.
        result: float() if data_type == DataType::Float;
        /// The detail, round 0.5.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| either_output(&(detail(cx, &data_type.channels(input, color), radius) * strength + 0.5).0)
}

fn detail<'p>(cx: &Context<'_, 'p>, channels: &[Float<'p>], radius: Float<'p>) -> Vector<'p> {
    let (_, blurred) = either_output(&cx.filtered_channels(channels, Gaussian::all_round(cx, radius)));
    either_output(channels).1.require_periodic() - blurred
}
