//! The Distance node.

use super::contour::{Contour, DistanceTo};
use super::gaussian::Gaussian;
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;

node! {
    /// Measures how far each point lies from the edge of a mask, which bevels any shape.
    distance("Distance", Filter).alias("Bevel").alias("Signed Distance").alias("Glow");
    settings {
        /// How the bevel rises.
        profile: choice(Profile::Linear);
    }
    inputs {
        /// The shapes: whatever is brighter than Threshold.
        mask: float(0.0).hide_value().passes();
        /// Where the edge lies.
        threshold: factor(0.5);
        /// How wide the bevel is, in UV units.
        width: float(0.02).positive(0.2);
        /// Rounds off the creases that run in from the corners, and the bevel's shoulder. The outline stays sharp.
        smoothing: factor(0.0);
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
        let [distance] = cx.filtered([mask - threshold], DistanceTo(Contour::Zero));
        let share = distance / width.max(1e-7);
        let bevel = profile.rise(smoothed(cx, share, width, smoothing), cx.literal(1.0));
        (bevel, (share + 1.0).saturate(), distance)
    }
}

/// `share` is the distance in widths. A Smoothing of 0 leaves the blur out, so switching it on changes the program.
fn smoothed<'p>(cx: &Context<'_, 'p>, share: Float<'p>, width: Float<'p>, smoothing: Float<'p>) -> Float<'p> {
    if smoothing.constant() == Some(0.0) {
        return share;
    }
    let radius = cx.uniform_value(smoothing, "Smoothing").max(0.0) * cx.uniform_value(width, "Width, with Smoothing,");
    let [blurred] = cx.filtered([share.clamp(-1.0, 1.0)], Gaussian::of_radius(radius));
    share.lerp(blurred, (share * 2.0).safe_div(smoothing).saturate().ease())
}
