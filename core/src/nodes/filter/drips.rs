//! The Drips node.
//!
//! A point is as bright as the brightest one upstream, less what has faded on the way. Each of three stages looks eight
//! times as far as the one before, so 24 reads stand for 512.

use crate::nodes::Context;
use crate::nodes::planar::{turned_back, xy};
use crate::nodes::prelude::*;
use crate::nodes::texture::noise::plain_noise;
use crate::surface::UvSquare;

const STAGES: i32 = 3;
const READS: u8 = 8;

node! {
    /// Lets the bright parts of a pattern run one way and fade, as rust, rain and paint do.
    drips("Drips", Filter).alias("Leaks").alias("Smear").alias("Runs").alias("Drop Shadow");
    inputs {
        /// Where the drips start. Bright parts run farther.
        input: float(0.0).hide_value().passes();
        /// How far a value of 1 runs, in UV units.
        length: float(0.25).positive(1.0);
        /// Turns them counter-clockwise. At 0 they run down.
        angle: float(0.0).angle();
        /// How much shorter some runs are than others. At 0 it is an even smear.
        streaks: factor(0.8);
        /// About how many streaks fit across the tile.
        scale: float(60.0).positive(300.0);
    }
    outputs {
        /// The pattern and its drips.
        result: float();
    }
    |cx| {
        let length = length.max(0.0) * (shortfall(cx, angle, scale) * streaks.saturate()).one_minus();
        cx.on_uv_square(input, |square| Ok(runs(square, input, length, angle)?.max(square.as_drawn(input)?)))
    }
}

/// From 0 to 1, in stripes along the drips. Most runs fall far short, and a few do not.
fn shortfall<'p>(cx: &Context<'_, 'p>, angle: Float<'p>, scale: Float<'p>) -> Float<'p> {
    let [across, along] = turned_back(xy(cx.surface.uv()), angle);
    let reach = ((plain_noise(cx, [across * scale, along * 2.0], 2.0) - 0.25) * 2.2).saturate();
    (reach * reach).one_minus()
}

fn runs<'p>(
    square: UvSquare<'_, 'p>,
    source: Float<'p>,
    length: Float<'p>,
    angle: Float<'p>,
) -> Result<Float<'p>, String> {
    let builder = source.origin();
    let mut runs = square.rasters(&[source])?[0];
    let square = square.once_a_texel();
    let [u, v] = square.uv();
    let upstream = square.rasters(&[-angle.sin() * length, angle.cos() * length])?;
    let [du, dv] = [0, 1].map(|axis| builder.sample(upstream[axis], [u, v]));
    for stage in 0..STAGES {
        let stride = f32::from(READS).powi(stage - STAGES);
        let faded = |read: u8| {
            let share = f32::from(read) * stride;
            builder.sample(runs, [du.mul_add(share, u), dv.mul_add(share, v)]) - share
        };
        runs = square.rasters(&[(1..READS).map(faded).fold(faded(0), Real::max)])?[0];
    }
    Ok(square.read(runs))
}
