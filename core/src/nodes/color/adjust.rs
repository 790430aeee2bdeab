//! Nodes that adjust a color.

use crate::kernels::color::{hsv_from_rgb, rgb_from_hsv};
use crate::nodes::prelude::*;

node! {
    /// Turns a color into its negative.
    invert_color("Invert Color", Color).alias("Negative");
    inputs {
        /// 0 keeps the color as it is; 1 gives the full negative.
        factor: factor(1.0);
        /// The color to invert.
        color: color([0.0; 3]).passes();
    }
    outputs {
        /// The negative.
        color: color();
    }
    |cx| color.lerp(color.map(Real::one_minus), factor)
}

node! {
    /// Turns a color's hue, and scales its saturation and brightness.
    hue_saturation_value("Hue/Saturation/Value", Color).alias("HSV");
    inputs {
        /// 0.5 leaves the hue; 0 and 1 turn it half way round the wheel.
        hue: factor(0.5);
        /// 0 is grey, 1 leaves it, and more makes it more vivid.
        saturation: float(1.0).positive(2.0);
        /// 0 is black, 1 leaves it, and more brightens.
        value: float(1.0).positive(2.0);
        /// Fades the change in.
        factor: factor(1.0);
        /// The color to change.
        color: color([0.8; 3]).passes();
    }
    outputs {
        /// The changed color.
        color: color();
    }
    |cx| {
        let [old_hue, old_saturation, old_value] = hsv_from_rgb(color.0);
        let changed = rgb_from_hsv([(old_hue + hue + 0.5).fract(), (old_saturation * saturation).saturate(), old_value * value]);
        color.lerp(Vector(changed), factor).map(|channel| channel.max(0.0))
    }
}

node! {
    /// Lightens or darkens a color, and spreads it from mid grey.
    brightness_contrast("Brightness/Contrast", Color);
    inputs {
        /// The color to change.
        color: color([1.0; 3]).passes();
        /// Added to each channel.
        brightness: float(0.0).slider(-1.0, 1.0).passes();
        /// Above 0 pushes values away from 0.5; −1 makes them all 0.5.
        contrast: float(0.0).slider(-1.0, 4.0).passes();
    }
    outputs {
        /// The changed color.
        color: color();
    }
    |cx| color.map(|channel| channel.mul_add(contrast + 1.0, brightness - contrast * 0.5).max(0.0))
}

node! {
    /// Darkens or lightens the middle tones, and leaves black and white.
    gamma("Gamma", Color);
    inputs {
        /// The color to change.
        color: color([1.0; 3]).hide_value().passes();
        /// The power that each channel is raised to. Above 1 darkens.
        gamma: float(1.0).positive(4.0).passes();
    }
    outputs {
        /// The changed color.
        color: color();
    }
    |cx| color.map(|channel| gamma.equals(0.0).select(1.0, channel.greater(0.0).select(channel.pow(gamma), channel)))
}
