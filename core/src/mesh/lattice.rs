//! Curvature is costly, and changes little within a small share of its radius. So it is worked out at a lattice of points
//! on each triangle, and interpolated between those.
//!
//! The lattice fans out from the corner that faces the shortest side. So all of it lies on the triangle, and a sliver
//! needs one row of cells. It depends on nothing but the triangle, so neighbouring tiles of a bake agree.

use std::cell::RefCell;

use glam::{UVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::FaceId;
use super::neighbourhood::curvature;
use super::point::Point;
use super::rays::Dither;

/// The curvatures that have been worked out so far: by the triangle, the place in its lattice, and the bits of the radius.
#[derive(Default)]
pub struct CurvatureCache(RefCell<FxHashMap<(FaceId, UVec2, u32), f32>>);

/// How one triangle is divided.
#[derive(Clone, Copy)]
pub struct Lattice {
    /// The corner that it fans out from.
    apex: usize,
    /// How many cells lie from the apex to the far side, and how many along that.
    cells: UVec2,
}

impl CurvatureCache {
    /// The curvature at a point, which lies on the triangle that this lattice divides.
    pub fn at(&self, point: &Point<'_>, radius: f32, lattice: Lattice) -> f32 {
        let mut known = self.0.borrow_mut();
        let place = lattice.place_of(point.spot.weights);
        let cell = place.as_uvec2().min(lattice.cells - 1);
        let [near_left, far_left, near_right, far_right] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let exact = || curvature(&point.at(lattice.weights_at(cell + step)), radius, Dither::NONE);
            *known.entry((point.spot.face, cell + step, radius.to_bits())).or_insert_with(exact)
        });
        let share = place - cell.as_vec2();
        let [left, right] = Vec2::new(near_left, near_right).lerp(Vec2::new(far_left, far_right), share.x).to_array();
        left + (right - left) * share.y
    }
}

impl Lattice {
    /// That of the point's triangle. None if it would have so many points, beside the texels there, that it saves nothing.
    pub fn for_curvature(point: &Point<'_>, radius: f32, texel_length: f32) -> Option<Self> {
        const CELLS_A_RADIUS: f32 = 6.0;
        const LEAST_TEXELS_A_POINT: f32 = 1.0;

        let corners = point.part.placed(point.spot.face.triangle as usize);
        let lattice = Self::new(corners, radius / CELLS_A_RADIUS);
        let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() / 2.0;
        let points = (lattice.cells.as_vec2() + 1.0).element_product();
        (area / texel_length.powi(2) >= points * LEAST_TEXELS_A_POINT).then_some(lattice)
    }

    /// No side of a cell is longer than `spacing`.
    fn new(corners: [Vec3; 3], spacing: f32) -> Self {
        let sides = [0, 1, 2].map(|facing| corners[(facing + 1) % 3].distance(corners[(facing + 2) % 3]));
        let sides = Vec3::from(sides);
        let cells = (Vec2::new(sides.max_element(), sides.min_element()) / spacing).ceil();
        Self { apex: sides.min_position(), cells: cells.as_uvec2().max(UVec2::ONE) }
    }

    /// In cells, for the weights of the triangle's second and third corners.
    fn place_of(self, weights: Vec2) -> Vec2 {
        let all = [1.0 - weights.element_sum(), weights.x, weights.y];
        let [left, right] = [1, 2].map(|step| all[(self.apex + step) % 3].max(0.0));
        let outward = left + right;
        let along = if outward > 0.0 { right / outward } else { 0.0 };
        Vec2::new(outward.min(1.0), along) * self.cells.as_vec2()
    }

    /// The other way round.
    fn weights_at(self, place: UVec2) -> Vec2 {
        let [outward, along] = (place.as_vec2() / self.cells.as_vec2()).to_array();
        let mut all = [1.0 - outward, outward * (1.0 - along), outward * along];
        all.rotate_right(self.apex);
        Vec2::new(all[1], all[2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_point_of_a_lattice_is_found_again_from_its_weights() {
        let mut corners = [Vec3::ZERO, Vec3::new(5.0, 0.0, 0.0), Vec3::new(4.5, 1.5, 0.0)];
        for apex in 0..3 {
            let lattice = Lattice::new(corners, 0.5);
            assert_eq!((lattice.apex, lattice.cells), (apex, UVec2::new(10, 4)));
            for place in [UVec2::new(1, 0), UVec2::new(7, 3), UVec2::new(10, 4)] {
                assert!(lattice.place_of(lattice.weights_at(place)).abs_diff_eq(place.as_vec2(), 1e-4));
            }
            corners.rotate_right(1);
        }
    }
}
