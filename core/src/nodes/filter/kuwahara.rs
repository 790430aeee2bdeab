//! The Kuwahara node, in the smooth form of Papari and others (*Artistic Edge and Corner Enhancing Smoothing*, 2007).
//!
//! Each point takes the means of eight patches round it, and trusts those most that vary least. A patch is a Gaussian,
//! so one blur gives them all and the radius costs nothing.

use std::f32::consts::TAU;

use super::gaussian::Gaussian;
use crate::nodes::data_type::{DataType, either_output};
use crate::nodes::prelude::*;
use crate::program::RasterId;
use crate::surface::UvSquare;

const PATCHES: u8 = 8;

node! {
    /// Smooths a pattern into flat facets with sharp edges, like flaked stone or strokes of paint.
    kuwahara("Kuwahara", Filter).alias("Facets").alias("Oil Paint").alias("Edge-Preserving Blur");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The pattern.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How large the facets are, in UV units.
        radius: float(0.02).range(0.0, 1.0).slider(0.0, 0.1);
        /// How sharp their edges are. At 0 it is a plain blur.
        sharpness: factor(0.6);
    }
    outputs {
        /// The faceted pattern.
        result: float() if data_type == DataType::Float;
        /// The faceted pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let channels = data_type.channels(input, color);
        let patch = Gaussian::all_round(cx, radius);
        either_output(&cx.on_uv_square(channels.clone(), |square| faceted(square, &channels, patch, radius, sharpness)))
    }
}

fn faceted<'p>(
    square: UvSquare<'_, 'p>,
    channels: &[Float<'p>],
    patch: Gaussian,
    radius: Float<'p>,
    sharpness: Float<'p>,
) -> Result<Vec<Float<'p>>, String> {
    /// Less variance than this is rounding.
    const LEAST_VARIANCE: f32 = 1e-6;
    /// The power of a patch's variance that its weight falls with, at a Sharpness of 1.
    const STEEPEST: f32 = 10.0;

    let builder = radius.origin();
    let square_length = |values: &[Float<'p>]| Float::sum_of_products(&Vec::from_iter(values.iter().map(|&a| (a, a))));
    let moments = [&[square_length(channels)], channels].concat();
    let [mean_square, means @ ..]: [RasterId; 4] = square.filter(&moments, patch)?;

    let [u, v] = square.uv();
    let patches = (0..PATCHES).map(|patch| {
        let (sine, cosine) = (TAU * f32::from(patch) / f32::from(PATCHES)).sin_cos();
        let centre = [radius.mul_add(cosine, u), radius.mul_add(sine, v)];
        let mean: Vec<_> = means[..channels.len()].iter().map(|&raster| builder.sample(raster, centre)).collect();
        let variance = (builder.sample(mean_square, centre) - square_length(&mean)).max(0.0) + LEAST_VARIANCE;
        (mean, variance)
    });
    let patches: Vec<_> = patches.collect();
    let least = patches.iter().map(|(_, variance)| *variance).fold(patches[0].1, Real::min);
    let power = sharpness.saturate() * STEEPEST;
    let weights: Vec<_> = patches.iter().map(|(_, variance)| ((least / *variance).log2() * power).exp2()).collect();
    let total = weights[1..].iter().fold(weights[0], |sum, &weight| sum + weight);
    let blended = |channel: usize| {
        let terms = patches.iter().zip(&weights).map(|((mean, _), &weight)| (mean[channel], weight));
        Float::sum_of_products(&Vec::from_iter(terms)) / total
    };
    let rasters = square.once_a_texel().rasters(&Vec::from_iter((0..channels.len()).map(blended)))?;
    Ok(rasters.into_iter().map(|raster| square.read(raster)).collect())
}
