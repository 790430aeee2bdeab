//! The Erosion node.

mod drainage;
mod grid;
mod landscape;

use crate::nodes::Context;
use crate::nodes::planar::xy;
use crate::nodes::prelude::*;
use crate::program::RasterId;
use crate::raster::{Filter, FilterRun, Plane};
use crate::surface::UvSquare;
use grid::Grid;
use landscape::{Climate, Landscape};

choices! {
    enum Side {
        Tiny = "128" "128 × 128",
        Small = "256" "256 × 256",
        Medium = "512" "512 × 512",
        Large = "1024" "1024 × 1024",
        Huge = "2048" "2048 × 2048",
    }
}

impl Side {
    fn texels(self) -> u32 {
        128 << self as u32
    }
}

node! {
    /// Lets rain run over a height. It cuts branching valleys that drain, and steep slopes crumble into scree.
    /// Water leaves at the edges, or in a seamless graph at the lowest ground.
    erosion("Erosion", Filter).alias("Hydraulic Erosion").alias("Thermal Erosion").alias("Rivers").alias("Talus");
    settings {
        /// The size that it is simulated at, whatever the size of the bake. A larger one adds finer gullies to the same
        /// valleys, and takes four times as long.
        resolution: choice(Side::Large);
    }
    inputs {
        /// The terrain: bright is high. Its values may have any range.
        height: float(0.0).hide_value().passes_if(|_, output| output == 0);
        /// How deeply the rivers cut.
        strength: float(0.5).range(0.0, 1.0);
        /// How high the terrain is from its lowest point to its highest, as a share of its width.
        relief: float(0.2).range(0.01, 2.0).slider(0.01, 0.5);
        /// The steepest slope that loose rock lies still on.
        talus: float(0.7).angle().range(0.1, 1.5).label("Talus Angle");
        /// How much of what the rivers carry settles again, in fans and flat valley floors.
        sediment: factor(0.5);
        /// Each whole number gives the rivers other courses.
        seed: whole(0).slider(0.0, 100.0);
    }
    outputs {
        /// The eroded terrain.
        height: float();
        /// From 0 on ridges to 1 in the largest rivers, by how much land drains through each point.
        flow: float();
        /// From 0 to 1, by how much rock has been carried away.
        wear: float();
        /// From 0 to 1, by how deep the scree and the sediment lie.
        deposit: float();
    }
    |cx| {
        let climate = Climate {
            strength: cx.uniform_value(strength, "Strength").clamp(0.0, 1.0),
            relief: cx.uniform_value(relief, "Relief").clamp(0.01, 2.0),
            talus_slope: cx.uniform_value(talus, "Talus Angle").clamp(0.1, 1.5).tan(),
            sediment: cx.uniform_value(sediment, "Sediment").clamp(0.0, 1.0),
            seed: cx.uniform_value(seed, "Seed").to_bits() ^ cx.surface.globals.seed,
        };
        cx.on_uv_square([height; 4], |square| eroded(cx, square, height, resolution, climate)).into()
    }
}

fn eroded<'p>(
    cx: &Context<'_, 'p>,
    square: UvSquare<'_, 'p>,
    height: Float<'p>,
    side: Side,
    climate: Climate,
) -> Result<[Float<'p>; 4], String> {
    let mut side = side.texels();
    if square.resolution.is_draft {
        side = side.min(square.resolution.size[0].next_power_of_two().clamp(Side::Tiny.texels(), Side::Small.texels()));
    }
    let [change, flow, wear, deposit] = square.sized([side; 2]).filter(&[height], Erode(climate))?;
    // The input keeps whatever detail is too fine for the simulation.
    let smooth_change = square.once_a_texel().rasters(&[between_texels(cx, change, side, square.uv())])?[0];
    let change = match square.resolution.size.iter().any(|&baked| baked > side) {
        true => square.read(smooth_change),
        false => cx.builder.sample(change, xy(cx.surface.uv())),
    };
    let [flow, wear, deposit] = [flow, wear, deposit].map(|mask| square.read(mask));
    Ok([square.as_drawn(height)? + change, flow, wear, deposit])
}

/// A Catmull-Rom spline through a raster's texels. A blend of four would show as facets in the normal.
fn between_texels<'p>(cx: &Context<'_, 'p>, raster: RasterId, side: u32, uv: [Float<'p>; 2]) -> Float<'p> {
    let side = cx.parameter(side as f32);
    let [columns, rows] = uv.map(|axis| {
        let place = axis * side - 0.5;
        let [t, s] = [place.fract(), place.fract().one_minus()];
        let [pull_before, pull_after] = [t * s * s * 0.5, t * t * s * 0.5];
        let weights = [-pull_before, s.ease() + pull_after, t.ease() + pull_before, -pull_after];
        [0, 1, 2, 3].map(|tap: u8| ((place.floor() + (f32::from(tap) - 0.5)) / side, weights[usize::from(tap)]))
    });
    let along_row = |v| Float::sum_of_products(&columns.map(|(u, weight)| (cx.builder.sample(raster, [u, v]), weight)));
    Float::sum_of_products(&rows.map(|(v, weight)| (along_row(v), weight)))
}

/// Takes a square plane. It gives the change in its height, the flow, the wear and the deposit.
#[derive(Debug)]
struct Erode(Climate);

impl Filter for Erode {
    fn apply(&self, mut planes: Vec<Plane>, run: FilterRun<'_>) -> Vec<Plane> {
        let Plane { width, values, wraps } = planes.remove(0);
        let outcome = Landscape::eroded(Grid { side: width, wraps }, &values, self.0, run.is_cancelled);
        [outcome.change, outcome.flow, outcome.wear, outcome.deposit]
            .map(|values| Plane { width, values, wraps })
            .into()
    }
}
