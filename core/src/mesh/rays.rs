//! Ambient occlusion and thickness, from rays that fan out over a point.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

use super::point::Point;
use super::tracer::{Probe, Tracer};

/// Which share of a texel's rays one of its samples sends.
///
/// The rays of all its samples together make one even spiral, which each texel turns by its own amount.
#[derive(Clone, Copy)]
pub struct Dither {
    /// From 0 to 1.
    turn: f32,
    sample: u32,
    samples: u32,
}

impl Dither {
    /// The whole spiral, not turned.
    pub const NONE: Self = Self { turn: 0.5, sample: 0, samples: 1 };

    pub fn new([x, y]: [u32; 2], sample: u32, samples: u32) -> Self {
        let turn = (f64::from(x) * 0.754_877_666 + f64::from(y) * 0.569_840_291).fract() as f32;
        Self { turn, sample, samples }
    }

    /// How many of a whole texel's points fall to this sample.
    pub fn share_of(self, count: u32) -> u32 {
        count.div_ceil(self.samples)
    }

    /// This sample's points of the spiral. Each is a direction, and how far along it lies from 0 to 1.
    pub fn spiral(self, count: u32) -> impl Iterator<Item = (Vec2, f32)> {
        let Self { turn, sample, samples } = self;
        let first = Vec2::from_angle((sample as f32 * 0.618_034 + turn) * TAU);
        let step = Vec2::from_angle(samples as f32 * 0.618_034 * TAU);
        let directions = std::iter::successors(Some(first), move |&direction| Some(step.rotate(direction)));
        let share =
            move |number: u32| ((number * samples + sample) as f32 + (turn * 17.0).fract()) / (count * samples) as f32;
        directions.zip((0..count).map(share))
    }
}

/// Where rays leave a point from, and its axes.
pub struct Fan {
    origin: Vec3,
    /// Across, up, and the normal.
    axes: Mat3,
    true_normal: Vec3,
    reach: f32,
    only_part: Option<u32>,
}

impl Fan {
    /// The tangents of `frame` turn it. Mirrored halves of a model so get mirrored rays, and the same shade.
    pub fn new(point: &Point<'_>, frame: &Point<'_>, reach: f32, inside: bool, only_local: bool) -> Self {
        let side = if inside { -1.0 } else { 1.0 };
        let normal = point.normal() * side;
        let true_normal = point.true_normal() * side;
        let [tangent, bitangent] = frame.tangents();
        let across =
            tangent.reject_from_normalized(normal).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        let up = normal.cross(across) * normal.cross(across).dot(bitangent).signum();
        Self {
            origin: point.inset_position() + true_normal * point.body.tracer().clearance,
            axes: Mat3::from_cols(across, up, normal),
            true_normal,
            reach: reach.max(0.0),
            only_part: only_local.then_some(point.spot.face.part),
        }
    }

    /// Across, up, and the way that it faces.
    pub fn axes(&self) -> [Vec3; 3] {
        [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis]
    }

    /// For a point of the unit disc, as a direction and the share of the disc that lies further in. More rays then run
    /// near the normal, as diffuse light has it.
    pub fn probe(&self, (flat, share): (Vec2, f32)) -> Probe {
        let direction = self.axes * (flat * share.sqrt()).extend((1.0 - share).max(0.0).sqrt());
        // A smooth normal can lean so far that a ray would set off through its own triangle.
        let is_inward = direction.dot(self.true_normal) < 0.0;
        let direction = if is_inward { direction.reflect(self.true_normal) } else { direction };
        Probe { origin: self.origin, direction, length: self.reach, only_part: self.only_part }
    }

    /// How far rays get, as a share of their reach.
    pub fn mean_way(&self, tracer: &Tracer, dither: Dither) -> f32 {
        const RAYS: u32 = 12;

        let share = |point| tracer.first_hit(self.probe(point)).map_or(1.0, |(_, distance)| distance / self.reach);
        dither.spiral(RAYS).map(share).sum::<f32>() / RAYS as f32
    }
}

/// For each fan, the share of this many rays that hit nothing.
pub fn openness(tracer: &Tracer, fans: &[(Fan, Dither)], rays: u32) -> Vec<f32> {
    /// Few enough that their rays stay in the cache.
    const FANS_AT_ONCE: usize = 32;

    let mut shares = Vec::with_capacity(fans.len());
    let mut probes = Vec::new();
    for fans in fans.chunks(FANS_AT_ONCE) {
        probes.clear();
        for (fan, dither) in fans {
            probes.extend(dither.spiral(rays).map(|point| fan.probe(point)));
        }
        let share = |are_clear: &[bool]| are_clear.iter().filter(|&&is_clear| is_clear).count() as f32 / rays as f32;
        shares.extend(tracer.are_clear(&probes).chunks(rays as usize).map(share));
    }
    shares
}
