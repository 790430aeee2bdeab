//! Finds what a ray hits of a model.

use glam::{Vec2, Vec3};
use obvhs::BvhBuildParams;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::triangle::Triangle;

use super::packet::Shadowing;
use super::{FaceId, Spot};
use crate::geometry::Model;
use crate::vectors::{level, on_level};

pub struct Tracer {
    pub(super) tree: Bvh2,
    /// The tree misses whatever lies within 10⁻⁴ of a ray's start, so the model is this many times larger in it.
    pub(super) scale: f32,
    /// In the tree's order, and at its scale.
    pub(super) triangles: Vec<Triangle>,
    /// For each of those.
    pub(super) faces: Vec<FaceId>,
    /// How far off the surface rays start, so that they miss the triangle that they leave.
    pub clearance: f32,
}

/// A ray in the world.
#[derive(Clone, Copy)]
pub struct Probe {
    pub origin: Vec3,
    pub direction: Vec3,
    pub length: f32,
    /// The one part that it can hit, unless it can hit any.
    pub only_part: Option<u32>,
}

impl Tracer {
    /// `low` and `high` are the corners of the box round it.
    pub fn new(model: &Model, [low, high]: [Vec3; 2]) -> Self {
        let farthest = low.abs().max(high.abs()).max_element();
        let clearance = (low.distance(high) * 1e-5).max(farthest * 1e-6);
        // A power of two rounds nothing.
        let scale = (1e-3 / clearance.max(1e-20)).log2().ceil().exp2();

        let faces: Vec<_> = FaceId::all(model).collect();
        let placed = |face: &FaceId| {
            let [v0, v1, v2] =
                model.parts[face.part as usize].placed(face.triangle as usize).map(|corner| (corner * scale).into());
            Triangle { v0, v1, v2 }
        };
        let triangles: Vec<_> = faces.iter().map(placed).collect();
        // Bevels and pipes are full of long, slanting triangles, whose boxes would overlap all the others.
        let splitting = BvhBuildParams {
            pre_split: true,
            max_prims_per_leaf: 4,
            collapse_traversal_cost: 1.0,
            ..BvhBuildParams::fast_build()
        };
        let tree = build_bvh2_from_tris(&triangles, splitting, &mut Default::default());
        Self {
            triangles: tree.primitive_indices.iter().map(|&index| triangles[index as usize]).collect(),
            faces: tree.primitive_indices.iter().map(|&index| faces[index as usize]).collect(),
            tree,
            scale,
            clearance,
        }
    }

    /// For each probe, whether it hits nothing. It is fastest if each sixteen in a row start together or run side by side.
    pub fn are_clear(&self, probes: &[Probe]) -> Vec<bool> {
        let mut are_clear = vec![true; probes.len()];
        on_level(level(), Shadowing { tracer: self, probes, are_clear: &mut are_clear });
        are_clear
    }

    /// The nearest hit, and how far away that is.
    pub fn first_hit(&self, probe: Probe) -> Option<(Spot, f32)> {
        let probe = probe.scaled(self.scale);
        let mut hit = RayHit::none();
        self.tree.ray_traverse(probe.ray(), &mut hit, |ray, triangle| self.distance(probe, ray, triangle));
        let number = hit.primitive_id as usize;
        let weights = weights_on(self.triangles.get(number).filter(|_| hit.t < probe.length)?, probe);
        Some((Spot { face: self.faces[number], weights }, hit.t / self.scale))
    }

    #[inline(always)]
    fn distance(&self, probe: Probe, ray: &Ray, triangle: usize) -> f32 {
        let is_seen = probe.only_part.is_none_or(|part| self.faces[triangle].part == part);
        if is_seen { self.triangles[triangle].intersect(ray) } else { f32::INFINITY }
    }
}

/// Of the second and third corners, where the probe meets the triangle. The crate's own are scaled by its area.
fn weights_on(triangle: &Triangle, probe: Probe) -> Vec2 {
    let [first, second, third] = [triangle.v0, triangle.v1, triangle.v2].map(Vec3::from);
    let [to_second, to_third, to_origin] = [second, third, probe.origin].map(|place| place - first);
    let area = |a: Vec3, b: Vec3| a.cross(b).dot(probe.direction);
    Vec2::new(area(to_origin, to_third), area(to_second, to_origin)) / area(to_second, to_third)
}

impl Probe {
    fn scaled(self, scale: f32) -> Self {
        Self { origin: self.origin * scale, length: (self.length * scale).min(f32::MAX), ..self }
    }

    fn ray(self) -> Ray {
        // Adding 0 turns -0 into 0. The tree takes -0 for positive in one place and negative in another, and misses.
        let direction = self.direction + Vec3::ZERO;
        Ray::new(self.origin.into(), direction.into(), 0.0, self.length)
    }
}
