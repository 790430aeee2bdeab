//! Levels and Select Band, which Blender lacks.

use crate::nodes::data_type::{DataType, either_output};
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;

node! {
    /// Sets the black point, the white point and the middle grey of a pattern.
    levels("Levels", Converter).alias("Contrast").alias("Histogram Range").alias("Tones");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The pattern.
        input: float(0.5).hide_value().passes().with_histogram() if data_type == DataType::Float;
        /// The pattern.
        color: color([0.5; 3]).key("input").hide_value().passes().with_histogram() if data_type == DataType::Color;
        /// The value that becomes Output Black. Put it above White to invert.
        black: float(0.0).on_histogram();
        /// The value that becomes Output White.
        white: float(1.0).on_histogram();
        /// How far from Black to White the middle grey lies. Less brightens.
        middle: float(0.5).range(0.01, 0.99);
        /// The result at Black and beyond.
        output_black: float(0.0);
        /// The result at White and beyond.
        output_white: float(1.0);
    }
    outputs {
        /// The adjusted pattern.
        result: float() if data_type == DataType::Float;
        /// The adjusted pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let exponent = -cx.literal(1.0) / middle.clamp(1e-3, 0.999).log2();
        let adjusted = |value| output_black.lerp(output_white, share_between(black, white, value).pow(exponent));
        either_output(&data_type.pick(input, color).map(adjusted).0)
    }
}

/// From 0 to 1. Where the two ends meet, it is a step.
fn share_between<'p>(from: Float<'p>, to: Float<'p>, value: Float<'p>) -> Float<'p> {
    from.equals(to).select(value.greater(from).0, (value - from).safe_div(to - from).saturate())
}

node! {
    /// Picks out the parts of a pattern that are near one grey: a layer of rock, a contour line, some of the tiles.
    select_band("Select Band", Converter).alias("Histogram Select").alias("Tones Range").alias("Contour");
    inputs {
        /// The pattern.
        input: float(0.5).hide_value().passes().with_histogram();
        /// The grey in the middle of the band.
        position: float(0.5).on_histogram();
        /// How wide the band is, from one side to the other.
        width: float(0.1).positive(1.0);
        /// How far in from each side it fades: 0 is a hard edge, and 1 fades all the way to the middle.
        softness: factor(0.3);
    }
    outputs {
        /// 1 in the band and 0 outside it.
        mask: float();
    }
    |cx| {
        let half_width = width * 0.5;
        Profile::Smooth.rise(half_width - (input - position).abs(), half_width * softness)
    }
}
