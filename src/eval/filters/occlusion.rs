//! Ambient occlusion of a height, from the horizon in several directions.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::Plane;

const DIRECTIONS: usize = 16;
/// Each look along a direction goes this much less far than the one before.
const STRIDE: f32 = 0.75;
/// The most looks. Counted in from the radius, they are the same at any resolution.
const LOOKS: usize = 18;

/// Heights are in UV units. Under a horizon of slope t, a level surface gets 1 / (1 + t²) of the light.
pub fn openness(heights: &Plane, radius: f32) -> Plane {
    let (width, size) = (heights.width, vec2(heights.width as f32, heights.height() as f32));
    let looks = |direction: usize| {
        let toward = Vec2::from_angle((direction as f32 + 0.5) * TAU / DIRECTIONS as f32) * size;
        // Neighbouring directions are out of step, which hides the rings that each would leave alone.
        let first = radius * STRIDE.powf((direction as f32 * 0.618_034).fract());
        let mut offsets: Vec<_> = (0..LOOKS as i32).map(|look| (toward * first * STRIDE.powi(look)).round()).collect();
        offsets.dedup();
        offsets.retain(|&offset| offset != Vec2::ZERO);
        offsets
    };
    let directions: Vec<_> = (0..DIRECTIONS).map(looks).collect();
    heights.like([width, heights.height()], |y, row| {
        let (own, mut horizon) = (heights.row(y as isize), vec![0f32; width]);
        for offsets in &directions {
            horizon.fill(0.0);
            for &offset in offsets {
                let (other, shift) = (heights.row(y as isize + offset.y as isize), offset.x as isize);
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
            row.iter_mut()
                .zip(&horizon)
                .for_each(|(light, slope)| *light += 1.0 / (DIRECTIONS as f32 * (1.0 + slope * slope)));
        }
    })
}
