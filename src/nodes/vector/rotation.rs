//! Rotation matrices of symbolic values.

use crate::nodes::prelude::*;

/// The rows of a matrix that acts on column vectors.
#[derive(Clone, Copy)]
pub struct Rotation<'p>([Vector<'p>; 3]);

impl<'p> Rotation<'p> {
    /// About X first, then Y, then Z.
    pub fn euler(angles: Vector<'p>) -> Self {
        let (Vector([sin_x, sin_y, sin_z]), Vector([cos_x, cos_y, cos_z])) =
            (angles.map(Float::sin), angles.map(Float::cos));
        Self([
            Vector([cos_y * cos_z, sin_y * sin_x * cos_z - cos_x * sin_z, sin_y * cos_x * cos_z + sin_x * sin_z]),
            Vector([cos_y * sin_z, sin_y * sin_x * sin_z + cos_x * cos_z, sin_y * cos_x * sin_z - sin_x * cos_z]),
            Vector([-sin_y, cos_y * sin_x, cos_y * cos_x]),
        ])
    }

    pub fn inverse(self) -> Self {
        Self([0, 1, 2].map(|column| Vector(self.0.map(|row| row.0[column]))))
    }

    pub fn apply(self, vector: Vector<'p>) -> Vector<'p> {
        Vector(self.0.map(|row| row.dot(vector)))
    }
}
