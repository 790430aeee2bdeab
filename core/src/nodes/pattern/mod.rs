//! Nodes that Blender lacks, which work in UV space on more than one point at a time.

mod copies;
pub mod project;
pub mod scatter;
pub mod shape;
pub mod transform;
pub mod warp;

use super::prelude::*;

choices! {
    pub enum DataType {
        Float = "FLOAT" "Float",
        Color = "RGBA" "Color",
    }
}

impl DataType {
    /// Whichever of the two inputs is in use.
    fn pick<'p>(self, float: Float<'p>, color: Vector<'p>) -> Vector<'p> {
        if self == Self::Float { Vector::splat(float) } else { color }
    }
}

/// Counter-clockwise, by the angle that has this sine and cosine.
fn turned<'p>([x, y]: [Float<'p>; 2], sine: Float<'p>, cosine: Float<'p>) -> [Float<'p>; 2] {
    [x * cosine - y * sine, x.mul_add(sine, y * cosine)]
}
