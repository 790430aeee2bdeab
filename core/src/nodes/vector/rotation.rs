//! Rotation matrices of symbolic values.

use crate::nodes::prelude::*;

/// The rows of a matrix that acts on column vectors.
#[derive(Clone, Copy)]
pub struct Rotation<'p>([Vector<'p>; 3]);

impl<'p> Rotation<'p> {
    /// About X first, then Y, then Z.
    pub fn euler(angles: Vector<'p>) -> Self {
        let Vector([sin_x, sin_y, sin_z]) = angles.map(Float::sin);
        let Vector([cos_x, cos_y, cos_z]) = angles.map(Float::cos);
        Self([
            Vector([cos_y * cos_z, sin_y * sin_x * cos_z - cos_x * sin_z, sin_y * cos_x * cos_z + sin_x * sin_z]),
            Vector([cos_y * sin_z, sin_y * sin_x * sin_z + cos_x * cos_z, sin_y * cos_x * sin_z - sin_x * cos_z]),
            Vector([-sin_y, cos_y * sin_x, cos_y * cos_x]),
        ])
    }

    /// `axis` has length 1.
    pub fn about(axis: Vector<'p>, angle: Float<'p>) -> Self {
        let turned = |index: usize| {
            let basis = Vector::from_fn(|other| angle.lift(f32::from(other == index)));
            Vector::combination(&[
                (basis, angle.cos()),
                (axis.cross(basis), angle.sin()),
                (axis, Float::sum_of_products(&[(axis.0[index], angle.cos().one_minus())])),
            ])
        };
        Self([0, 1, 2].map(turned)).inverse()
    }

    pub fn inverse(self) -> Self {
        Self([0, 1, 2].map(|column| Vector(self.0.map(|row| row.0[column]))))
    }

    pub fn apply(self, vector: Vector<'p>) -> Vector<'p> {
        Vector(self.0.map(|row| row.dot(vector)))
    }
}
