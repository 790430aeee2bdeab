//! Ambient occlusion and thickness, from rays that fan out over a point.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::point::Point;
use super::tracer::Probe;
use crate::surface::Attribute;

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

/// The rays that leave a point, more of them near the normal as diffuse light has it.
pub struct Fan<'a> {
    /// Where they leave from.
    pub point: &'a Point<'a>,
    /// The point whose tangents turn the spiral. Mirrored halves of a model so get mirrored rays, and the same shade.
    pub frame: &'a Point<'a>,
    pub dither: Dither,
    pub reach: f32,
}

impl Fan<'_> {
    /// The share of the rays that hit nothing.
    pub fn openness(&self, rays: u32, inside: bool, only_local: bool) -> f32 {
        let tracer = self.point.body.tracer();
        self.probes(rays, inside, only_local).filter(|&probe| tracer.is_clear(probe)).count() as f32 / rays as f32
    }

    /// How far rays get inside the object, as a share of their reach.
    pub fn thickness(&self) -> f32 {
        const RAYS: u32 = 12;

        let tracer = self.point.body.tracer();
        let share = |probe| tracer.first_hit(probe).map_or(1.0, |(_, distance)| distance / self.reach);
        self.probes(RAYS, true, true).map(share).sum::<f32>() / RAYS as f32
    }

    fn probes(&self, count: u32, inside: bool, only_local: bool) -> impl Iterator<Item = Probe> {
        let point = self.point;
        let [normal, true_normal] =
            [point.normal(), point.true_normal()].map(|normal| if inside { -normal } else { normal });
        let [tangent, bitangent] = [Attribute::Tangent, Attribute::Bitangent].map(|axis| self.frame.attribute(axis));
        let across =
            tangent.reject_from_normalized(normal).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        let up = normal.cross(across) * normal.cross(across).dot(bitangent).signum();
        let origin = point.inset_position() + true_normal * point.body.tracer().clearance;
        let only_part = only_local.then_some(point.spot.face.part);
        let length = self.reach.max(0.0);
        self.dither.spiral(count).map(move |(flat, share)| {
            let flat = flat * share.sqrt();
            let direction: Vec3 = across * flat.x + up * flat.y + normal * (1.0 - share).max(0.0).sqrt();
            // A smooth normal can lean so far that a ray would set off through its own triangle.
            let direction = if direction.dot(true_normal) < 0.0 { direction.reflect(true_normal) } else { direction };
            Probe { origin, direction, length, only_part }
        })
    }
}
