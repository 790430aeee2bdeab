//! Auto Levels and Coverage, which set a pattern's levels by what all of it is like.

use super::distribution::Distribution;
use crate::nodes::prelude::*;
use crate::raster::{Filter, FilterRun, Places, Plane, SurfaceFilter};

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
        let only_texel = |raster| cx.builder.sample(raster, [cx.literal(0.5); 2]);
        let extremes = cx.surface.filter(&[input], Extremes).map(|rasters| rasters.map(only_texel));
        let [least, most] = cx.or_fail(extremes, [cx.literal(0.0), cx.literal(1.0)]);
        if input.is_uniform() { cx.literal(0.0) } else { (input - least).safe_div(most - least).saturate() }
    }
}

node! {
    /// Picks the brightest parts of a pattern, until they cover the share of the area that is asked for.
    /// Where the pattern is flat over a wide area, it picks patches of that.
    coverage("Coverage", Filter).alias("Threshold").alias("Histogram Scan").alias("Equalize");
    inputs {
        /// The pattern.
        input: float(0.0).hide_value().passes();
        /// The share of the area to cover. Link a map to cover some parts more.
        coverage: factor(0.3);
        /// The share of the area over which the edge fades.
        softness: factor(0.05);
    }
    outputs {
        /// 1 where it is covered.
        mask: float();
        /// The pattern with every grey equally common: at each point, the share of the area that is darker.
        rank: float();
    }
    |cx| {
        let rank = Distribution::over_surface(cx, input).and_then(|distribution| distribution.rank(cx, input));
        let rank = cx.or_fail(rank, input);
        (covered(rank, coverage.saturate(), softness), rank)
    }
}

pub(in crate::nodes) fn covered<'p>(rank: Float<'p>, coverage: Float<'p>, softness: Float<'p>) -> Float<'p> {
    // The edge narrows toward either end, so that 0 covers nothing and 1 everything.
    let softness = softness.min(coverage * 2.0).min(coverage.one_minus() * 2.0).max(1e-6);
    let mask = ((rank - coverage.one_minus()) / softness + 0.5).saturate().ease();
    coverage.equals(0.0).select(0.0, mask.max(coverage.floor()))
}

/// Gives two planes of one texel: the least value and the greatest.
#[derive(Debug)]
pub struct Extremes;

impl Filter for Extremes {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        extremes(planes.iter().flat_map(|plane| &plane.values))
    }
}

impl SurfaceFilter for Extremes {
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        extremes(planes.iter().flat_map(|plane| places.on_surface().map(|(texel, _)| &plane.values[texel])))
    }
}

fn extremes<'a>(values: impl Iterator<Item = &'a f32>) -> Vec<Plane> {
    let extremes = values.fold([f32::MAX, f32::MIN], |[least, most], &value| [least.min(value), most.max(value)]);
    extremes.map(|value| Plane::list(vec![value])).into()
}
