//! The Flood Fill node.

use glam::{Vec2, vec2};

use super::islands::{Bounds, Islands};
use super::piece::Piece;
use super::random::{combined_seed, rolled};
use crate::nodes::Context;
use crate::nodes::filter::contour::{Contour, DistanceTo};
use crate::nodes::planar::{in_tile, shortest_way};
use crate::nodes::prelude::*;
use crate::nodes::texture::seed_table::Dice;
use crate::program::RasterId;
use crate::raster::{Filter, FilterRun, Plane};
use crate::surface::UvSquare;

/// Islands are found in a picture of at least this side, so that thin gaps part them in a small bake too.
const LEAST_SIDE: u32 = 1024;
/// Landmarks lie this many to a side of the tile.
const LANDMARKS: usize = 256;
/// The label of a texel that is of no island.
const SEA: f32 = -1.0;

node! {
    /// Finds the separate islands of any mask, and treats each as a piece. One that crosses the edge of a seamless tile
    /// is whole.
    flood_fill("Flood Fill", Filter).alias("Islands").alias("Fill").alias("Flood Fill to Gradient").alias("Flood Fill to Random");
    inputs {
        /// The islands: whatever is brighter than Threshold.
        mask: float(0.0).hide_value().passes();
        /// Where their edges lie.
        threshold: factor(0.5);
        /// Each whole number gives other random numbers.
        seed: whole(0).slider(0.0, 100.0);
    }
    shared_outputs(piece: Piece);
    |cx| {
        let mask = (mask - threshold).require_periodic();
        let nothing = Piece { is_there: mask.greater(0.0), key: mask, random: mask, uv: [mask; 2], centre: [mask; 2], size: [mask; 2], distance: mask };
        ((), cx.on_uv_square(nothing, |square| island(cx, square, mask, combined_seed(cx, seed))))
    }
}

/// The islands are where the mask is above 0.
fn island<'p>(
    cx: &Context<'_, 'p>,
    square: UvSquare<'_, 'p>,
    mask: Float<'p>,
    seed: Float<'p>,
) -> Result<Piece<'p>, String> {
    let least_side = if square.resolution.is_draft { LEAST_SIDE / 4 } else { LEAST_SIDE };
    let size = square.resolution.size.map(|side| side.max(least_side));
    let [labels, facts @ ..]: [RasterId; 6] = square.sized(size).filter(&[mask], Label)?;
    let [distances] = square.filter(&[mask], DistanceTo(Contour::Zero))?;

    let point = in_tile(cx.surface.uv());
    let [column, row] = [0, 1].map(|axis| (point[axis] * cx.parameter(size[axis] as f32)).floor());
    let label = cx.builder.entry(labels, column, row);
    let [name, centre_u, centre_v, width, height] =
        facts.map(|fact| cx.builder.entry(fact, label.max(0.0), cx.literal(0.0)));
    let [key, ..] = rolled([name, cx.literal(0.0)], seed);
    let centre = [centre_u, centre_v];
    let size = [width, height];
    let from_centre = |axis: usize| {
        let offset = point[axis] - centre[axis];
        if cx.builder.tiles() { shortest_way(offset) } else { offset }
    };
    Ok(Piece {
        is_there: square.as_drawn(mask)?.greater(0.0) & label.greater(SEA),
        key,
        random: key,
        uv: [0, 1].map(|axis| (from_centre(axis).safe_div(size[axis]) + 0.5).saturate()),
        centre,
        size,
        distance: square.read(distances),
    })
}

/// Gives the number of each texel's island. Then it gives lists with an entry for each island: its name, the u and v of
/// its centre, and its width and height.
#[derive(Debug)]
struct Label;

impl Filter for Label {
    fn apply(&self, planes: Vec<Plane>, run: FilterRun<'_>) -> Vec<Plane> {
        let mask = &planes[0];
        let islands = Islands::of(mask);
        let labels = labels(mask, &islands);
        let tile = Vec2::from(mask.size().map(|side| side as f32));
        let mut boxes: Vec<_> = islands.bounds.iter().map(|&bounds| box_in_uv(bounds, tile, mask.wraps)).collect();
        // A list cannot be empty.
        boxes.resize(boxes.len().max(1), [0.0; 4]);

        let names = Plane::list(names(&labels, &boxes, run));
        let facts = (0..4).map(|fact| Plane::list(boxes.iter().map(|facts| facts[fact]).collect()));
        [labels, names].into_iter().chain(facts).collect()
    }
}

/// The u and v of the centre, the width and the height. Along an axis that an island spans, its box is the tile.
fn box_in_uv(Bounds { low, high }: Bounds, tile: Vec2, wraps: bool) -> [f32; 4] {
    let size = (high - low).as_vec2() / tile;
    let centre = (low + high).as_vec2() / tile / 2.0;
    let centre = Vec2::select(size.cmpge(Vec2::ONE), Vec2::splat(0.5), if wraps { centre.fract_gl() } else { centre });
    [centre.x, 1.0 - centre.y, size.x.min(1.0), size.y.min(1.0)]
}

/// The mask's true edge lies between the texels, so the sea right beside an island has its label too.
fn labels(mask: &Plane, islands: &Islands) -> Plane {
    let mut exact = Plane { values: vec![SEA; mask.values.len()], ..*mask };
    for run in &islands.runs {
        exact.values[run.row * mask.width..][run.columns.clone()].fill(run.island as f32);
    }
    exact.like(exact.size(), |y, row| {
        let [above, own, below] = [-1, 0, 1].map(|step| exact.row(y as isize + step));
        let last = row.len() - 1;
        let [before_first, after_last] = if exact.wraps { [last, 0] } else { [0, last] };
        for (x, label) in row.iter_mut().enumerate() {
            *label = own[x];
            if *label == SEA {
                let left = if x == 0 { before_first } else { x - 1 };
                let right = if x == last { after_last } else { x + 1 };
                let around =
                    [own[left], own[right], above[x], below[x], above[left], above[right], below[left], below[right]];
                *label = around.into_iter().find(|&label| label != SEA).unwrap_or(SEA);
            }
        }
    })
}

/// For each island, a number that is the same at any size and seldom changes as the mask is edited.
///
/// Landmarks lie at fixed places, each with a random number, and the mask itself is asked whether they are on land. An
/// island is named after the least number on it. One that is too small to have a landmark is named after its centre.
fn names(labels: &Plane, boxes: &[[f32; 4]], run: FilterRun<'_>) -> Vec<f32> {
    /// An `f32` holds any whole number of this many bits.
    const BITS: u32 = 24;

    let number_of = |landmark: usize| (Dice(landmark as u64).word() >> (64 - BITS)) as u32;
    // Off the round numbers, where the edges of regular patterns lie.
    let place_of = |landmark: usize| {
        (vec2((landmark % LANDMARKS) as f32, (landmark / LANDMARKS) as f32) + 0.382) / LANDMARKS as f32
    };
    let places: Vec<_> = (0..LANDMARKS * LANDMARKS).map(place_of).collect();

    let mut names = vec![None; boxes.len()];
    for (landmark, (place, value)) in places.iter().zip((run.source)(&places)).enumerate() {
        let [column, row] = [place.x * labels.width as f32, (1.0 - place.y) * labels.height() as f32];
        let label = labels.at(column as isize, row as isize);
        if value > 0.0 && label != SEA {
            let name = &mut names[label as usize];
            *name = Some(number_of(landmark).min(name.unwrap_or(u32::MAX)));
        }
    }
    let by_centre = |&[u, v, ..]: &[f32; 4]| {
        number_of(((v * LANDMARKS as f32) as usize + LANDMARKS) * LANDMARKS + (u * LANDMARKS as f32) as usize)
    };
    names.into_iter().zip(boxes).map(|(name, facts)| name.unwrap_or_else(|| by_centre(facts)) as f32).collect()
}
