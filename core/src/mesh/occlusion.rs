//! Ambient occlusion, traced against the model.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use obvhs::BvhBuildParams;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::Ray;
use obvhs::triangle::Triangle;

use super::point::Point;
use crate::geometry::{Model, Part};
use crate::surface::{Attribute, Occlusion};

pub struct Tracer {
    tree: CwBvh,
    /// In the tree's order.
    triangles: Vec<Triangle>,
    /// How far off the surface rays start, so that they miss the triangle that they leave.
    clearance: f32,
}

impl Tracer {
    pub fn new(model: &Model) -> Self {
        let placed = |Part { mesh, placement }: &Part| {
            let triangle = |corners: &[u32; 3]| {
                let [v0, v1, v2] =
                    corners.map(|corner| placement.transform_point3a(mesh.vertices[corner as usize].position.into()));
                Triangle { v0, v1, v2 }
            };
            mesh.triangles.iter().map(triangle).collect::<Vec<_>>()
        };
        let triangles: Vec<_> = model.parts.iter().flat_map(placed).collect();
        let tree = build_cwbvh_from_tris(&triangles, BvhBuildParams::fast_build(), &mut Default::default());
        let reach = triangles.iter().map(|triangle| triangle.v0.abs().max_element()).fold(0.0, f32::max);
        let triangles = tree.primitive_indices.iter().map(|&index| triangles[index as usize]).collect();
        Self { tree, triangles, clearance: reach * 2e-5 }
    }

    /// The rays of all of a texel's samples together make one even spiral, which each texel turns by its own amount.
    pub fn openness(
        &self,
        point: &Point<'_>,
        occlusion: &Occlusion,
        [x, y]: [u32; 2],
        [sample, samples]: [u32; 2],
    ) -> f32 {
        let placement = point.placement;
        let normals =
            glam::Mat3::from_mat4(*placement).inverse().transpose() * if occlusion.inside { -1.0 } else { 1.0 };
        let [normal, true_normal] = [Attribute::Normal, Attribute::TrueNormal]
            .map(|normal| (normals * point.attribute(normal)).normalize_or(Vec3::Z));
        let origin = placement.transform_point3(point.attribute(Attribute::Position)) + true_normal * self.clearance;
        let (across, up) = normal.any_orthonormal_pair();
        let turn = (f64::from(x) * 0.754_877_666 + f64::from(y) * 0.569_840_291).fract() as f32;
        let escapes = |ray: &u32| {
            let place = (ray * samples + sample) as f32;
            let share = (place + (turn * 17.0).fract()) / (occlusion.rays * samples) as f32;
            let flat = Vec2::from_angle((place * 0.618_034 + turn) * TAU) * share.sqrt();
            let direction = across * flat.x + up * flat.y + normal * (1.0 - share).sqrt();
            // A smooth normal can lean so far that a ray would set off through its own triangle.
            let direction = if direction.dot(true_normal) < 0.0 { direction.reflect(true_normal) } else { direction };
            let ray = Ray::new(origin.into(), direction.into(), 0.0, occlusion.distance);
            self.tree.ray_traverse_miss(ray, |ray, triangle| self.triangles[triangle].intersect(ray))
        };
        (0..occlusion.rays).filter(escapes).count() as f32 / occlusion.rays as f32
    }
}
