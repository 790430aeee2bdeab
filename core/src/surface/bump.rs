//! Normals: tilted by a height, and taken into tangent space.

use super::{Attribute, ModelAttribute, Surface};
use crate::kernels::{Mask, Real};
use crate::program::{Float, Vector};

/// The inputs of Blender's Bump node.
pub struct Bump<'p> {
    pub height: Float<'p>,
    pub normal: Vector<'p>,
    pub strength: Float<'p>,
    pub distance: Float<'p>,
    pub filter_width: Float<'p>,
}

impl<'p> Surface<'p> {
    /// The normal tilted by the slope of a height, which is found from two more samples close by.
    pub fn bump(&self, Bump { height, normal, strength, distance, filter_width }: Bump<'p>) -> Vector<'p> {
        let height = height.wrapped();
        if height.is_uniform() {
            return normal;
        }
        self.is_bumped.set(true);
        let directions = self.directions();
        let least = self.sampling.least_filter_width;
        let step = filter_width.abs().less(least).select(least, filter_width) * self.texel_length();
        // One call straight after the other, so that the CPU runs them together.
        let points = directions.map(|direction| self.moved(&[height], direction, step));
        let beside = points.map(|inputs| self.builder.at(&[height], &inputs, self.builder.call_inputs())[0]);
        let slope = Vector::combination(&[0, 1].map(|axis| (directions[axis], (beside[axis] - height) / step)));

        let true_normal = self.attribute(Attribute::TrueNormal);
        let facing = normal.dot(true_normal);
        let signed_distance = facing.less(0.0).select(-distance, distance);
        let tilted = Vector::combination(&[
            (normal, facing.abs()),
            (slope, -(signed_distance * facing)),
            (true_normal, Float::sum_of_products(&[(signed_distance, normal.dot(slope))])),
        ]);
        let length = tilted.length();
        let strength = strength.max(0.0);
        let blended = Vector::combination(&[(tilted, strength / length), (normal, strength.one_minus())]).unit();
        Vector::select(length.equals(0.0) | filter_width.equals(0.0), normal, blended)
    }

    /// The normal of a surface that has really been raised by a height.
    pub fn displaced(&self, normal: Vector<'p>, height: Float<'p>) -> Vector<'p> {
        let [strength, distance, filter_width] = [1.0, 1.0, 0.1].map(|value| height.lift(value));
        self.bump(Bump { height, normal, strength, distance, filter_width })
    }

    /// The way along the surface in which a height rises, as long as its slope.
    pub fn slope_of(&self, height: Float<'p>) -> Vector<'p> {
        let flat = self.attribute(Attribute::Normal);
        let tilted = self.displaced(flat, height);
        flat - tilted * flat.0[0].lift(1.0).safe_div(tilted.dot(flat))
    }

    /// The direction round an axis of the object, along a surface that has this normal.
    pub fn radial_tangent(&self, axis: usize, normal: Vector<'p>) -> Vector<'p> {
        let from_centre = self.attribute(Attribute::Generated) + -0.5;
        let along_axis = self.builder.vector(std::array::from_fn(|other| f32::from(other == axis)));
        normal.cross(self.normal_to_world(along_axis.cross(from_centre)).cross(normal).unit())
    }

    /// A direction in the frame of tangent, bitangent and normal, at some length. Between a mesh's vertices the frame is not square.
    pub fn in_tangent_space(&self, direction: Vector<'p>) -> Vector<'p> {
        let [tangent, bitangent] =
            [Attribute::Tangent, Attribute::Bitangent].map(|attribute| self.attribute(attribute));
        let normal = match self.globals.model.has_detail {
            true => self.of_geometry(ModelAttribute::AtlasNormal),
            false => self.attribute(Attribute::Normal),
        };
        let handedness = tangent.cross(bitangent).dot(normal).less(0.0).select(-1.0, 1.0);
        Vector([bitangent.cross(normal), normal.cross(tangent), tangent.cross(bitangent)].map(|row| row.dot(direction)))
            * handedness
    }
}
