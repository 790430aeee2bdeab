//! The Path node.

use super::polyline::Polyline;
use crate::nodes::Context;
use crate::nodes::planar::{Point, xy};
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;

/// The side of the raster that holds the distance.
const SIDE: u32 = 1024;
/// That of a second one, for drafts and for small copies. It fits in the processor's cache, and so is read much faster.
const COARSE_SIDE: u32 = 256;

choices! {
    enum Style {
        Open = "OPEN" "Open Line",
        Closed = "CLOSED" "Closed Line",
        Filled = "FILLED" "Filled",
    }
}

node! {
    /// A line or an outline that you draw through points in the 2D view: a twig, a leaf, a seam, a cable.
    path("Path", Pattern).alias("Spline").alias("Draw").alias("Curve Stroke").alias("Polyline");
    settings {
        /// Whether each stroke ends where it starts, and is filled. A stroke inside another is then a hole.
        style: choice(Style::Open);
        /// How the soft edge rises.
        profile: choice(Profile::Round);
        /// The points of each stroke. One whose handle type is Vector is a corner.
        strokes: strokes();
    }
    inputs {
        /// Where to sample it. Unlinked, it is the UV coordinates.
        vector: linked_vector();
        /// How wide the line is, in UV units.
        thickness: float(0.06).positive(0.3) if style != Style::Filled;
        /// How much thinner it is at its end.
        taper: factor(0.0) if style == Style::Open;
        /// How far in from the outline it fades, in UV units.
        softness: float(0.01).positive(0.2);
    }
    outputs {
        /// 1 inside and 0 outside.
        mask: float();
        /// How far inside the outline each point lies, in UV units. It is negative outside.
        distance: float();
        /// How far along its stroke the nearest point of the path lies, from 0 to 1.
        along: float();
    }
    |cx| {
        let point = xy(vector.unwrap_or_else(|| cx.surface.uv()));
        let polyline = Polyline::of(&strokes, style != Style::Open, style == Style::Filled);
        let [to_path, along] = measured(cx, &polyline, point);
        let distance = (thickness * 0.5).mul_add((taper * along).one_minus(), to_path);
        (profile.rise(distance, softness), distance, along)
    }
}

/// [`Polyline::measured`]. That is slow, so where there can be a raster it is done once for its texels.
fn measured<'p>(cx: &Context<'_, 'p>, polyline: &Polyline, point: Point<'p>) -> [Float<'p>; 2] {
    let Ok(square) = cx.surface.uv_square() else { return polyline.measured(cx, point.map(Float::within_tile)) };
    let read = |side: u32| {
        let rasters = square.sized([side; 2]).rasters(&polyline.measured(cx, square.uv()));
        cx.or_fail(rasters.map(|rasters| [0, 1].map(|value| cx.builder.sample(rasters[value], point))), point)
    };
    let coarse = read(COARSE_SIDE);
    if square.is_coarse() {
        return coarse;
    }
    let fine = read(SIDE);
    let uv = xy(cx.surface.uv());
    let Some(texels_a_sample) = cx.surface.travel(uv, [cx.literal(COARSE_SIDE as f32); 2]) else { return fine };
    let is_shrunk = cx.builder.call_inputs().shrink.greater(1.0) & texels_a_sample.greater(0.5);
    let coarse = cx.builder.only_where(is_shrunk.0, &coarse);
    let fine = cx.builder.only_where(is_shrunk.0.one_minus(), &fine);
    [0, 1].map(|value| is_shrunk.select(coarse[value], fine[value]))
}
