//! Between the world's space and the object's. They are one and the same, except on a model.

use super::{Domain, ModelAttribute, Surface};
use crate::kernels::Real;
use crate::program::Vector;

/// A matrix, by its columns.
type Columns<'p> = [Vector<'p>; 3];

fn times<'p>(matrix: Columns<'p>, vector: Vector<'p>) -> Vector<'p> {
    Vector::combination(&[0, 1, 2].map(|axis| (matrix[axis], vector.0[axis])))
}

fn transposed_times<'p>(matrix: Columns<'p>, vector: Vector<'p>) -> Vector<'p> {
    Vector(matrix.map(|column| column.dot(vector)))
}

/// The transpose of the inverse.
fn reciprocal([x, y, z]: Columns<'_>) -> Columns<'_> {
    let cofactors = [y.cross(z), z.cross(x), x.cross(y)];
    let determinant = x.dot(cofactors[0]);
    cofactors.map(|column| column.map(|entry| entry.safe_div(determinant)))
}

impl<'p> Surface<'p> {
    fn object_axes(&self) -> Option<Columns<'p>> {
        let axes = || [0, 1, 2].map(|axis| self.of_geometry(ModelAttribute::ObjectAxis(axis)));
        matches!(self.domain, Domain::Mesh(_)).then(axes)
    }

    fn object_origin(&self) -> Option<Vector<'p>> {
        self.object_axes().and(self.of_model(ModelAttribute::ObjectOrigin))
    }

    pub fn direction_to_world(&self, direction: Vector<'p>) -> Vector<'p> {
        self.object_axes().map_or(direction, |axes| times(axes, direction))
    }

    pub fn direction_to_object(&self, direction: Vector<'p>) -> Vector<'p> {
        self.object_axes().map_or(direction, |axes| transposed_times(reciprocal(axes), direction))
    }

    pub fn point_to_world(&self, point: Vector<'p>) -> Vector<'p> {
        self.object_origin().map_or(point, |origin| self.direction_to_world(point) + origin)
    }

    pub fn point_to_object(&self, point: Vector<'p>) -> Vector<'p> {
        self.object_origin().map_or(point, |origin| self.direction_to_object(point - origin))
    }

    /// On a model, it comes out at length 1.
    pub fn normal_to_world(&self, normal: Vector<'p>) -> Vector<'p> {
        self.object_axes().map_or(normal, |axes| times(reciprocal(axes), normal).unit())
    }

    /// On a model, it comes out at length 1.
    pub fn normal_to_object(&self, normal: Vector<'p>) -> Vector<'p> {
        self.object_axes().map_or(normal, |axes| transposed_times(axes, normal).unit())
    }
}
