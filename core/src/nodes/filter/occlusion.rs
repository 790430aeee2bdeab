//! The Ambient Occlusion from Height node, which looks for the horizon in several directions.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::raster::{Filter, FilterRun, Places, Plane, Resolution, SurfaceFilter};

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
}

impl Filter for HeightOcclusion {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        planes.iter().map(|heights| openness(heights, self.radius)).collect()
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
    let width = heights.width;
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
        (offsets, share_of_sky)
    };
    let directions: Vec<_> = (1..=4 * QUARTER.len()).map(looks).collect();
    heights.like([width, heights.height()], |y, row| {
        let own = heights.row(y as isize);
        let mut horizon = vec![0f32; width];
        for (offsets, share_of_sky) in &directions {
            horizon.fill(0.0);
            for &offset in offsets {
                let other = heights.row(y as isize + offset.y as isize);
                let shift = offset.x as isize;
                let nearness = (offset / size).length_recip();
                let raise = |horizon: &mut f32, own: f32, other: f32| {
                    let slope = (other - own) * nearness;
                    *horizon = if slope > *horizon { slope } else { *horizon };
                };
                // Where the look stays inside the row it is a plain loop over slices, which is vectorised.
                let [start, end] = [-shift, width as isize - shift].map(|x| x.clamp(0, width as isize) as usize);
                let seen = &other[shift.clamp(0, width as isize) as usize..];
                for ((horizon, &own), &other) in horizon[start..end].iter_mut().zip(&own[start..end]).zip(seen) {
                    raise(horizon, own, other);
                }
                for x in (0..start).chain(end..width) {
                    raise(&mut horizon[x], own[x], other[heights.index(x as isize + shift, width)]);
                }
            }
            row.iter_mut().zip(&horizon).for_each(|(light, slope)| *light += share_of_sky / (1.0 + slope * slope));
        }
    })
}
