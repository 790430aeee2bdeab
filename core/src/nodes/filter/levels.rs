//! The Auto Levels node.

use crate::kernels::Real;
use crate::raster::{Filter, Places, Plane, Source};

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

/// Gives two planes of one texel: the least value and the greatest.
#[derive(Debug)]
struct Extremes;

impl Filter for Extremes {
    fn apply(&self, planes: Vec<Plane>, _: Source<'_>) -> Vec<Plane> {
        extremes(planes.iter().flat_map(|plane| &plane.values))
    }

    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        extremes(planes.iter().flat_map(|plane| places.on_surface().map(|(texel, _)| &plane.values[texel])))
    }
}

fn extremes<'a>(values: impl Iterator<Item = &'a f32>) -> Vec<Plane> {
    let extremes = values.fold([f32::MAX, f32::MIN], |[least, most], &value| [least.min(value), most.max(value)]);
    extremes.map(|value| Plane { width: 1, values: vec![value], wraps: false }).into()
}
