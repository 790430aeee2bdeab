//! Finds where a photo can be joined to itself so that it shows least: how far to shift it, and the line to cut along.
//!
//! The line is the least-cost path of Efros and Freeman (*Image Quilting for Texture Synthesis and Transfer*, 2001).

use std::ops::Range;

use glam::Vec3;

use crate::raster::{Filter, FilterRun, Plane};

/// The side of the picture that the cuts are found in.
pub const SIDE: usize = 512;
/// How wide the two sides of a cut fade into each other, as a share of the photo.
pub const FEATHER: f32 = 0.008;
/// The texels at each side of a band that a cut keeps out of, so that the fading ends inside it.
const MARGIN: usize = 3;

/// Takes a photo's three channels, and gives three lists. All lengths are shares of the photo, from its lower left corner.
///
/// 1. How far it is shifted across, and how far up.
/// 2. Where the upright cut lies, for each row of the photo.
/// 3. Where the level cut lies, for each column of the tile. It ends where it starts.
#[derive(Debug)]
pub struct FindCuts {
    /// The most of the photo that may be used up along each axis.
    pub overlap: f32,
}

/// Colors in lines, which are rows or columns.
type Lines = Vec<Vec<Vec3>>;

impl Filter for FindCuts {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        // A square root spaces the colors about as the eye does.
        let color = |x: usize, y: usize| {
            Vec3::from_array(
                [0, 1, 2]
                    .map(|channel| planes[channel].at(x as isize, (SIDE - 1 - y) as isize).clamp(0.0, 16.0).sqrt()),
            )
        };
        let rows: Lines = (0..SIDE).map(|y| (0..SIDE).map(|x| color(x, y)).collect()).collect();
        let across = self.joint(&rows, None);
        let joined = |x: usize, y: usize| rows[y][if x < across.cut[y] { x + across.shift } else { x }];
        let columns: Lines = (0..across.shift).map(|x| (0..SIDE).map(|y| joined(x, y)).collect()).collect();
        let up = self.joint(&columns, Some(&across));

        let shares = |texels: &[usize]| Plane::list(texels.iter().map(|&texel| texel as f32 / SIDE as f32).collect());
        vec![shares(&[across.shift, up.shift]), shares(&across.cut), shares(&up.cut)]
    }
}

/// How lines are joined end to start, in texels.
struct Joint {
    shift: usize,
    /// For each line, where its start takes over from its end.
    cut: Vec<usize>,
}

impl FindCuts {
    /// With `across`, the lines are the columns of a picture that already tiles by that joint.
    fn joint(&self, lines: &Lines, across: Option<&Joint>) -> Joint {
        /// The share of the overlap that the cut can wander in. The rest is room to look for the best shift.
        const BAND: f32 = 0.3;
        /// Unequal shifts stretch the photo. A stretch of a tenth has to match this much better, for which it takes bricks.
        const STRETCH_COST: f32 = 0.6;

        let overlap = (self.overlap * SIDE as f32) as usize;
        let band = ((overlap as f32 * BAND) as usize).max(2 * MARGIN + 1);
        let mismatch = |line: &[Vec3], shift: usize, texel: usize| line[texel].distance_squared(line[texel + shift]);
        let mismatch_of_band = |shift: usize| -> f32 {
            lines.iter().map(|line| (0..band).map(|texel| mismatch(line, shift, texel)).sum::<f32>()).sum()
        };
        let stretch = |shift: usize| across.map_or(0.0, |across| shift.abs_diff(across.shift) as f32 / shift as f32);
        let cost_of = |shift: usize| (mismatch_of_band(shift) + 1e-3) * (1.0 + stretch(shift) * 10.0 * STRETCH_COST);
        let shifts = (SIDE - overlap..=SIDE - band).map(|shift| (cost_of(shift), shift));
        let shift = shifts.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(SIDE - band, |(_, shift)| shift);

        // The sides of the cut are faded together, so they have to match too.
        let cost = |line: &[Vec3], texel: usize| (texel - 1..=texel + 1).map(|near| mismatch(line, shift, near)).sum();
        let costs: Vec<Vec<f32>> =
            lines.iter().map(|line| (MARGIN..band - MARGIN).map(|texel| cost(line, texel)).collect()).collect();
        let mut path = cheapest_path(&costs, 0..costs[0].len());
        if across.is_some() {
            path = cheapest_path(&costs, path[0]..path[0] + 1);
        }
        Joint { shift, cut: path.into_iter().map(|texel| texel + MARGIN).collect() }
    }
}

/// One place on each line, at most one to the side of the last, with the least cost in all. It starts and ends in `ends`.
fn cheapest_path(costs: &[Vec<f32>], ends: Range<usize>) -> Vec<usize> {
    let width = costs[0].len();
    let beside = |place: usize| place.saturating_sub(1)..(place + 2).min(width);
    let cheapest = |totals: &[f32], places: Range<usize>| {
        places.clone().min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(places.start)
    };

    let first = (0..width).map(|place| if ends.contains(&place) { costs[0][place] } else { f32::INFINITY });
    let mut totals = vec![Vec::from_iter(first)];
    for (before, costs) in costs[1..].iter().enumerate() {
        let before = &totals[before];
        totals.push((0..width).map(|place| costs[place] + before[cheapest(before, beside(place))]).collect());
    }

    let mut places = ends;
    let mut path = vec![0; costs.len()];
    for (place, totals) in path.iter_mut().zip(&totals).rev() {
        *place = cheapest(totals, places);
        places = beside(*place);
    }
    path
}
