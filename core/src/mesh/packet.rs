//! Traces sixteen rays at a time, one to a lane, to see whether they hit anything.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdMask, f32x16, mask32x16};
use glam::Vec3A;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::triangle::Triangle;

use super::tracer::{Probe, Tracer};
use crate::vectors::Job;

const RAYS: usize = 16;
/// Stands for the part of a ray that can hit any.
const ANY_PART: f32 = -1.0;
/// The length of a ray that has been stopped, and of a lane that has none.
const SPENT: f32 = -1.0;

pub struct Shadowing<'a> {
    pub tracer: &'a Tracer,
    pub probes: &'a [Probe],
    pub are_clear: &'a mut [bool],
}

/// At the tree's scale.
struct Packet<S: Simd> {
    origin: [f32x16<S>; 3],
    direction: [f32x16<S>; 3],
    inverse_direction: [f32x16<S>; 3],
    length: f32x16<S>,
    part: f32x16<S>,
}

impl Job for Shadowing<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Tracer { tree, triangles, faces, scale, .. } = self.tracer;
        let Some(root) = tree.nodes.first() else { return };
        let mut to_visit = Vec::with_capacity(tree.max_depth + 1);
        for (probes, are_clear) in self.probes.chunks(RAYS).zip(self.are_clear.chunks_mut(RAYS)) {
            let mut packet = Packet::of(simd, probes, *scale);
            to_visit.push(root);
            while let Some(node) = to_visit.pop() {
                let first = node.first_index as usize;
                if !node.is_leaf() {
                    for child in &tree.nodes[first..first + 2] {
                        if packet.enters(child).any_true() {
                            to_visit.push(child);
                        }
                    }
                    continue;
                }
                for number in first..first + node.prim_count as usize {
                    let sees_it = packet.part.simd_eq(ANY_PART) | packet.part.simd_eq(faces[number].part as f32);
                    let is_stopped = packet.hits(&triangles[number]) & sees_it;
                    packet.length = is_stopped.select(f32x16::splat(simd, SPENT), packet.length);
                }
                if packet.length.simd_eq(SPENT).all_true() {
                    to_visit.clear();
                }
            }
            for (is_clear, length) in are_clear.iter_mut().zip(packet.length.to_array()) {
                *is_clear = length != SPENT;
            }
        }
    }
}

impl<S: Simd> Packet<S> {
    #[inline(always)]
    fn of(simd: S, probes: &[Probe], scale: f32) -> Self {
        /// A direction has no component nearer to 0, so that no box is at a distance of 0 × ∞.
        const LEAST: f32 = 1e-20;

        let mut origin = [[0.0; RAYS]; 3];
        let mut direction = [[1.0; RAYS]; 3];
        let mut length = [SPENT; RAYS];
        let mut part = [ANY_PART; RAYS];
        for (lane, probe) in probes.iter().enumerate() {
            for axis in 0..3 {
                origin[axis][lane] = probe.origin[axis] * scale;
                direction[axis][lane] = if probe.direction[axis].abs() < LEAST { LEAST } else { probe.direction[axis] };
            }
            length[lane] = (probe.length * scale).min(f32::MAX);
            part[lane] = probe.only_part.map_or(ANY_PART, |part| part as f32);
        }
        let direction = each![axis < 3 => f32x16::from_slice(simd, &direction[axis])];
        Self {
            origin: each![axis < 3 => f32x16::from_slice(simd, &origin[axis])],
            direction,
            inverse_direction: each![axis < 3 => f32x16::splat(simd, 1.0) / direction[axis]],
            length: f32x16::from_slice(simd, &length),
            part: f32x16::from_slice(simd, &part),
        }
    }

    /// From each ray's origin.
    #[inline(always)]
    fn way_to(&self, point: Vec3A) -> [f32x16<S>; 3] {
        each![axis < 3 => f32x16::splat(self.length.simd, point[axis]) - self.origin[axis]]
    }

    #[inline(always)]
    fn enters(&self, node: &Bvh2Node) -> mask32x16<S> {
        let to_low = self.way_to(node.aabb().min);
        let to_high = self.way_to(node.aabb().max);
        let mut entry = f32x16::splat(self.length.simd, 0.0);
        let mut exit = self.length;
        for axis in 0..3 {
            let at_low = to_low[axis] * self.inverse_direction[axis];
            let at_high = to_high[axis] * self.inverse_direction[axis];
            entry = entry.max(at_low.min(at_high));
            exit = exit.min(at_low.max(at_high));
        }
        entry.simd_le(exit)
    }

    /// By Möller and Trumbore's test, from either side.
    #[inline(always)]
    fn hits(&self, triangle: &Triangle) -> mask32x16<S> {
        let first_edge = triangle.v0 - triangle.v1;
        let second_edge = triangle.v2 - triangle.v0;
        let normal = first_edge.cross(second_edge);
        let to_corner = self.way_to(triangle.v0);
        let across = each![axis < 3 => {
            let [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
            self.direction[next] * to_corner[last] - self.direction[last] * to_corner[next]
        }];
        let scale = f32x16::splat(self.length.simd, 1.0) / dot(self.direction, normal);
        let second_weight = dot(across, second_edge) * scale;
        let third_weight = dot(across, first_edge) * scale;
        let distance = dot(to_corner, normal) * scale;
        let is_inside =
            second_weight.simd_ge(0.0) & third_weight.simd_ge(0.0) & (second_weight + third_weight).simd_le(1.0);
        is_inside & distance.simd_ge(0.0) & distance.simd_lt(self.length)
    }
}

#[inline(always)]
fn dot<S: Simd>([x, y, z]: [f32x16<S>; 3], other: Vec3A) -> f32x16<S> {
    x.mul_add(other.x, y.mul_add(other.y, z * other.z))
}
