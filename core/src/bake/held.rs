//! A picture that is evaluated once and held in memory, where streaming it would evaluate its height three times: for the
//! height's range, for the occlusion, and for the files.

use std::sync::Arc;

use rayon::prelude::*;

use super::Plan;
use super::group::SizeGroup;
use crate::compile::{Channels, Target};
use crate::eval::{Grid, Region, Tile};
use crate::material::Map;
use crate::mesh::{Coat, Palette};
use crate::nodes::HeightOcclusion;
use crate::raster::Plane;

/// A larger picture is streamed. It does not depend on the free memory, so that a bake is the same everywhere.
const MOST_BYTES: u64 = 256 << 20;

/// How a group of images gets its picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    Streams,
    Holds,
    /// The occlusion is then worked out from the picture's own displacement.
    HoldsAndShades,
}

impl Holding {
    /// `coats` are the plan's materials with all the group's targets.
    pub fn choose(plan: &Plan, group: &SizeGroup, coats: &[Coat]) -> Self {
        let (_, planes) = Palette::channels_of(coats);
        let fits = group.texels() * (planes * size_of::<f32>()) as u64 <= MOST_BYTES;
        let can_shade = group.targets.contains(&Map::Ao.into())
            && coats[0].compiled.shades_displacement
            && !group.resamples
            && group.grid.terrain.is_none()
            && HeightOcclusion::is_satisfied_by([group.grid.width, group.grid.height]);
        match (fits && plan.sets.len() == 1 && !plan.is_in_pieces(), can_shade) {
            (true, true) => Self::HoldsAndShades,
            (true, false) if !group.measured(plan).is_empty() => Self::Holds,
            _ => Self::Streams,
        }
    }

    /// What is evaluated for a target.
    pub fn stand_in(self, target: &Target) -> Target {
        if self == Self::HoldsAndShades && *target == Map::Ao.into() { Target::Displacement } else { target.clone() }
    }
}

pub struct Held {
    pub tiles: Arc<[Tile]>,
    /// For each of its group's targets.
    pub channels: Vec<Channels>,
}

/// Gives each tile one more plane, with the occlusion of the displacement that `channels` names, and has them name that.
pub fn shade(tiles: &mut [Tile], channels: &mut Channels, grid: &Grid, wraps: bool) {
    /// The plane is 2 wide.
    const UV_UNITS: f32 = 0.5;

    let [displacement, ..] = channels.outputs;
    let width = grid.width as usize;
    let blank = Plane { width, values: Vec::new(), wraps };
    let heights = blank.like([width, grid.height as usize], |y, row| {
        let first = grid.number_of(Region { x: 0, y: y as u32, width: 1, height: 1 });
        for tile in tiles[first..].iter().take_while(|tile| tile.region.y as usize <= y) {
            let Region { x, y: top, width, .. } = tile.region;
            let heights = &tile.plane(displacement)[(y - top as usize) * width as usize..][..width as usize];
            row[x as usize..].iter_mut().zip(heights).for_each(|(scaled, height)| *scaled = height * UV_UNITS);
        }
    });
    let openness = HeightOcclusion::USUAL.openness(&at_centres(heights, grid.samples_across));

    channels.outputs = [tiles[0].not_finite.len(); 3];
    tiles.par_iter_mut().for_each(|tile| {
        let Region { x, y, width, height } = tile.region;
        tile.values.reserve_exact(tile.region.area());
        for row in y..y + height {
            tile.values.extend_from_slice(&openness.row(row as isize)[x as usize..][..width as usize]);
        }
        tile.not_finite.push(tile.not_finite[displacement]);
    });
}

/// From the means of each texel's samples, the heights at the texels' centres. The means have lost some of the fine relief,
/// and would cast less shade. No height is moved past those of its neighbours, so a step gets no rim.
fn at_centres(means: Plane, samples_across: u32) -> Plane {
    // A mean is off by the second derivative, times half the variance of its samples' places.
    let half_variance = (1.0 - (samples_across as f32).powi(-2)) / 24.0;
    let restored = |before: f32, mean: f32, after: f32| {
        let height = mean - half_variance * (before + after - 2.0 * mean);
        height.max(mean.min(before).min(after)).min(mean.max(before).max(after))
    };
    means.like(means.size(), |y, row| {
        let y = y as isize;
        let columns = means.row(y - 1).iter().zip(means.row(y)).zip(means.row(y + 1));
        let mut padded = vec![0.0];
        padded.extend(columns.map(|((&above, &mean), &below)| restored(above, mean, below)));
        padded[0] = padded[1 + means.index(-1, row.len())];
        padded.push(padded[1 + means.index(row.len() as isize, row.len())]);
        for (height, &[left, mean, right]) in row.iter_mut().zip(padded.array_windows()) {
            *height = restored(left, mean, right);
        }
    })
}
