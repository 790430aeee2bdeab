//! Blender's Mapping node.

use super::rotation::Rotation;
use crate::nodes::prelude::*;

choices! {
    pub enum MappingType {
        Point = "POINT" "Point",
        Texture = "TEXTURE" "Texture",
        Vector = "VECTOR" "Vector",
        Normal = "NORMAL" "Normal",
    }
}

impl MappingType {
    pub fn apply<'p>(self, vector: Vector<'p>, [location, rotation, scale]: [Vector<'p>; 3]) -> Vector<'p> {
        let rotation = Rotation::euler(rotation);
        match self {
            Self::Point => rotation.apply(vector * scale) + location,
            Self::Texture => rotation.inverse().apply(vector - location).zip(scale, Real::safe_div),
            Self::Vector => rotation.apply(vector * scale),
            Self::Normal => rotation.apply(vector.zip(scale, Real::safe_div)).unit(),
        }
    }
}

node! {
    /// Moves, turns and stretches coordinates, and with them any texture that they feed.
    mapping("Mapping", Vector).alias("Transform Coordinates").alias("Stretch");
    settings {
        /// Point moves the coordinates, so the texture goes the other way. Texture moves the texture itself.
        vector_type: choice(MappingType::Point).label("Type");
    }
    inputs {
        /// The coordinates to change, most often from a Texture Coordinate node.
        vector: vector([0.0; 3]).passes();
        /// Slides the pattern.
        location: vector([0.0; 3]).passes() if matches!(vector_type, MappingType::Point | MappingType::Texture);
        /// Turns the pattern. Z turns it within the plane.
        rotation: vector([0.0; 3]).angle().passes();
        /// Repeats the pattern more often along an axis. Unequal values make streaks.
        scale: vector([1.0; 3]).slider(0.0, 10.0).passes();
    }
    outputs {
        /// The changed coordinates.
        vector: vector();
    }
    |cx| {
        // Cycles folds a constant scale of 0 into a result of 0, and loses the location on the way.
        let folds = vector_type == MappingType::Point
            && scale.is_uniform()
            && ![vector, location, rotation].into_iter().all(Vector::is_uniform);
        let location = if folds { location.map(|axis| scale.is_zero().select(0.0, axis)) } else { location };
        vector_type.apply(vector, [location, rotation, scale])
    }
}
