//! How common each value of a pattern is, as tables that a program can look up.

use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::nodes::texture::noise::clouds;
use crate::program::RasterId;
use crate::raster::{Filter, FilterRun, Places, Plane, SurfaceFilter};
use crate::surface::{Domain, UvSquare};

/// The pattern is looked at in this many places along each side, whatever the size of the bake.
const PROBES: u32 = 509;
/// The length of each table.
const ENTRIES: usize = 4096;

#[derive(Clone, Copy)]
pub struct Distribution {
    /// For values in even steps from the least to the greatest, the share of the area that is darker.
    shares: RasterId,
    /// For shares in even steps from 0 to 1, the value that so much of the area is darker than.
    quantiles: RasterId,
}

impl Distribution {
    /// Over the whole model, if there is one.
    pub fn over_surface<'p>(cx: &Context<'_, 'p>, pattern: Float<'p>) -> Result<Self, String> {
        if let Domain::Mesh(_) = cx.surface.domain {
            let [shares, quantiles] = cx.surface.filter(&[pattern], Tally)?;
            return Ok(Self { shares, quantiles });
        }
        Self::over_square(cx.surface.uv_square()?, pattern)
    }

    pub fn over_square<'p>(square: UvSquare<'_, 'p>, pattern: Float<'p>) -> Result<Self, String> {
        let [shares, quantiles] = square.sized([PROBES; 2]).filter(&[pattern], Tally)?;
        Ok(Self { shares, quantiles })
    }

    /// The share of the area that is darker than a value.
    pub fn share_below(self, value: Float<'_>) -> Float<'_> {
        let [least, greatest] = [0.0, 1.0].map(|share| self.quantile(value.lift(share)));
        look_up(self.shares, (value.require_periodic() - least).safe_div(greatest - least))
    }

    /// [`Distribution::share_below`], with wide plateaus put in order by a cloudy noise. So any share can be picked.
    /// A small plateau, such as one tile of many, stays whole.
    pub fn rank<'p>(self, cx: &Context<'_, 'p>, value: Float<'p>) -> Result<Float<'p>, String> {
        /// As a share of the area.
        const WIDE: f32 = 0.2;

        let [least, greatest] = [0.0, 1.0].map(|share| self.quantile(value.lift(share)));
        let step = (greatest - least) * (1.5 / ENTRIES as f32);
        let darker = self.share_below(value - step);
        let no_brighter = (value + step).at_least(greatest).select(1.0, self.share_below(value + step));
        let is_on_plateau = (no_brighter - darker).greater(WIDE);

        let noise = clouds(cx);
        let on_plateau = darker.lerp(no_brighter, Self::over_surface(cx, noise)?.share_below(noise));
        Ok(is_on_plateau.select(on_plateau.only_where(is_on_plateau.0), self.share_below(value)))
    }

    /// The value that this share of the area is darker than.
    pub fn quantile(self, share: Float<'_>) -> Float<'_> {
        look_up(self.quantiles, share)
    }
}

/// From the first entry at 0 to the last at 1.
fn look_up(table: RasterId, place: Float<'_>) -> Float<'_> {
    let entries = ENTRIES as f32;
    place.origin().sample(table, [place.saturate().mul_add((entries - 1.0) / entries, 0.5 / entries), place.lift(0.5)])
}

/// Makes the tables of a [`Distribution`] from one plane.
#[derive(Debug)]
struct Tally;

impl Filter for Tally {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        tables(planes[0].values.iter().map(|&value| (value, 1.0)).collect())
    }
}

impl SurfaceFilter for Tally {
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        tables(places.on_surface().map(|(texel, place)| (planes[0].values[texel], place.area)).collect())
    }
}

/// From values, each with the area that it stands for.
fn tables(mut samples: Vec<(f32, f32)>) -> Vec<Plane> {
    if samples.is_empty() {
        samples.push((0.0, 1.0));
    }
    samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut area_before = vec![0.0];
    for (index, &(_, area)) in samples.iter().enumerate() {
        area_before.push(area_before[index] + f64::from(area));
    }
    let total = area_before[samples.len()];
    let [least, greatest] = [0, samples.len() - 1].map(|index| f64::from(samples[index].0));

    let share_below = |step: f64| {
        let value = least + (greatest - least) * step;
        (area_before[samples.partition_point(|sample| f64::from(sample.0) < value)] / total) as f32
    };
    let quantile = |share: f64| {
        let index = area_before[1..].partition_point(|&area| area < share * total);
        samples[index.min(samples.len() - 1)].0
    };
    let steps = || (0..ENTRIES).map(|entry| entry as f64 / (ENTRIES - 1) as f64);
    vec![Plane::list(steps().map(share_below).collect()), Plane::list(steps().map(quantile).collect())]
}
