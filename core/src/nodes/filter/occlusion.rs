//! The Ambient Occlusion from Height node, which looks for the horizon in several directions.

use std::f32::consts::TAU;

use fearless_simd::{Simd, SimdBase, f32x16};
use glam::{Vec2, vec2};

use crate::raster::{Filter, FilterRun, Places, Plane, Resolution, SurfaceFilter};
use crate::vectors::{Job, level, on_level};

/// The type of node whose result can be the `ao` map, and the setting that makes it so.
pub const AO_MAP_NODE: (&str, &str) = ("ambient_occlusion_from_height", "ao_map");

node! {
    /// Darkens the hollows of a height, which less of the sky reaches. It can give the material's AO map.
    ambient_occlusion_from_height("Ambient Occlusion from Height", Filter).alias("AO from Height");
    settings {
        /// Bakes the result as the AO map, in place of the occlusion of the Displacement. It need not be linked onward.
        ao_map: flag(true).label("Use as AO Map");
    }
    inputs {
        /// The relief: bright is high.
        height: float(0.0).hide_value();
        /// How high a Height of 1 stands, as a Bump's Distance does. The plane is 2 wide.
        scale: float(0.05).positive(0.2);
        /// How far away a rise can still cast shade, in UV units.
        radius: float(HeightOcclusion::USUAL.radius).range(0.0, 1.0).slider(0.0, 0.2);
    }
    outputs {
        /// 1 in the open, and darker in hollows.
        ao: float().label("AO");
    }
    |cx| {
        let radius = cx.uniform_value(radius, "Radius").clamp(0.0, 1.0);
        cx.filtered([height * (scale * 0.5)], HeightOcclusion { radius })[0]
    }
}

/// The share of the sky that each point of a height sees. Heights are in UV units.
#[derive(Debug)]
pub struct HeightOcclusion {
    /// How far it looks, in UV units.
    radius: f32,
}

impl HeightOcclusion {
    pub const USUAL: Self = Self { radius: 0.06 };

    /// Whether a picture of this size shows all the relief that it looks at.
    pub fn is_satisfied_by(size: [u32; 2]) -> bool {
        size.iter().all(|&side| side >= DETAIL)
    }

    pub fn openness(&self, heights: &Plane) -> Plane {
        openness(heights, self.radius)
    }
}

impl Filter for HeightOcclusion {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        planes.iter().map(|heights| self.openness(heights)).collect()
    }

    /// Fine relief casts much of the shade, so a small map is made from a large picture and shrunk.
    fn input_resolution(&self, result: Resolution) -> Resolution {
        if result.is_draft {
            return result;
        }
        let enlargement = |side: u32| {
            let for_edges = if side <= DETAIL { result.samples_across.min(2) } else { 1 };
            DETAIL.div_ceil(side).min(8).max(for_edges)
        };
        Resolution { size: result.size.map(|side| side * enlargement(side)), samples_across: 1, ..result }
    }
}

impl SurfaceFilter for HeightOcclusion {
    /// A model has no rows to look along. The horizon is guessed from how far each point lies below its surroundings.
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        let finest = places.texel_length();
        let openness = |heights: &Plane| {
            let mut horizon = vec![0f32; heights.values.len()];
            for deviation in
                [2.0, 8.0, 32.0].map(|parts| self.radius / parts).into_iter().filter(|&length| length > finest)
            {
                let surroundings = places.blurred(heights, |place| place.position / deviation);
                for ((slope, own), around) in horizon.iter_mut().zip(&heights.values).zip(surroundings.values) {
                    *slope = slope.max((around - own) / deviation);
                }
            }
            Plane { values: horizon.into_iter().map(|slope| 1.0 / (1.0 + slope * slope)).collect(), ..*heights }
        };
        planes.iter().map(openness).collect()
    }
}

/// It looks at no relief that is finer than one of this many parts of the tile.
const DETAIL: u32 = 1024;
/// A quarter of the directions, in texels. Along these every look lands on a texel's centre, so a slope is measured exactly.
const QUARTER: [Vec2; 4] = [vec2(1.0, 0.0), vec2(2.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 2.0)];
/// Each look along a direction goes this much less far than the one before.
const STRIDE: f32 = 0.75;
/// The most looks. Counted in from the radius, they are the same at any resolution.
const LOOKS: i32 = 18;

/// Under a horizon of slope t, a level surface gets 1 / (1 + t²) of the light.
fn openness(heights: &Plane, radius: f32) -> Plane {
    let size = vec2(heights.width as f32, heights.height() as f32);
    // In texels. A larger picture takes its looks at the same places, or it would find more and more fine shade.
    let least_step = (size.max_element() / DETAIL as f32).max(1.0);
    let toward = |direction: usize| {
        (0..direction / QUARTER.len()).fold(QUARTER[direction % QUARTER.len()], |step, _| step.perp())
    };
    let looks = |direction: usize| {
        // Neighbouring directions are out of step, which hides the rings that each would leave alone.
        let farthest =
            radius * STRIDE.powf((direction as f32 * 0.618_034).fract()) / (toward(direction) / size).length();
        let texels_along = |look: i32| ((farthest * STRIDE.powi(look) / least_step).round() * least_step).round();
        let mut offsets: Vec<_> = (0..LOOKS).map(|look| toward(direction) * texels_along(look)).collect();
        offsets.dedup();
        offsets.retain(|&offset| offset != Vec2::ZERO);
        let share_of_sky = (toward(direction - 1) / size).angle_to(toward(direction + 1) / size) / (2.0 * TAU);
        let look = |offset: Vec2| Look { offset: offset.as_ivec2(), nearness: (offset / size).length_recip() };
        Direction { looks: offsets.into_iter().map(look).collect(), share_of_sky }
    };
    let directions: Vec<_> = (1..=4 * QUARTER.len()).map(looks).collect();

    let reaches = directions.iter().flat_map(|direction| &direction.looks).map(|look| look.offset.x.unsigned_abs());
    let margin = reaches.max().unwrap_or(0) as usize;
    let padded = heights.like([heights.width + 2 * margin + RUN, heights.height()], |y, row| {
        let own = heights.row(y as isize);
        row[margin..][..own.len()].copy_from_slice(own);
        for x in (0..margin).chain(margin + own.len()..row.len()) {
            row[x] = own[heights.index(x as isize - margin as isize, own.len())];
        }
    });
    heights.like(heights.size(), |y, light| {
        on_level(level(), RowOfSky { padded: &padded, margin, directions: &directions, y: y as isize, light });
    })
}

struct Look {
    /// In texels.
    offset: glam::IVec2,
    /// One over its length in UV units.
    nearness: f32,
}

struct Direction {
    looks: Vec<Look>,
    share_of_sky: f32,
}

/// Texels whose horizons are kept in registers together.
const RUN: usize = 32;

struct RowOfSky<'a> {
    /// The heights, with a margin at each side for the looks to land in.
    padded: &'a Plane,
    margin: usize,
    directions: &'a [Direction],
    y: isize,
    light: &'a mut [f32],
}

impl Job for RowOfSky<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let seen_from = |offset: glam::IVec2| {
            &self.padded.row(self.y + offset.y as isize)[self.margin.wrapping_add_signed(offset.x as isize)..]
        };
        let own = seen_from(glam::IVec2::ZERO);
        for direction in self.directions {
            let looks: Vec<_> = direction.looks.iter().map(|look| (seen_from(look.offset), look.nearness)).collect();
            for (start, light) in (0..).step_by(RUN).zip(self.light.chunks_mut(RUN)) {
                let own = each![half < 2 => f32x16::from_slice(simd, &own[start + 16 * half..][..16])];
                let mut horizon = [f32x16::splat(simd, 0.0); 2];
                for &(seen, nearness) in &looks {
                    let seen = &seen[start..][..RUN];
                    for half in 0..2 {
                        let rise = f32x16::from_slice(simd, &seen[16 * half..][..16]) - own[half];
                        horizon[half] = horizon[half].max(rise * nearness);
                    }
                }
                let share = f32x16::splat(simd, direction.share_of_sky);
                let added = each![half < 2 => (share / (horizon[half] * horizon[half] + 1.0)).to_array()];
                for (light, added) in light.iter_mut().zip(added.as_flattened()) {
                    *light += added;
                }
            }
        }
    }
}
