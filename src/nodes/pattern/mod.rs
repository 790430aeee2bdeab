//! Nodes that Blender lacks, which work in UV space on more than one point at a time.

pub mod filters;
pub mod resample;
pub mod scatter;
pub mod shape;

use super::prelude::*;

choices! {
    enum DataType {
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

/// The way from `centre` to `point`. Where the graph tiles, it is from the nearest of the centre's copies.
fn from_nearest<'p>(point: Vector<'p>, centre: [Float<'p>; 2]) -> [Float<'p>; 2] {
    let offset = [0, 1].map(|axis| point.0[axis] - centre[axis]);
    if !offset.iter().any(|axis| axis.has_steps()) {
        return offset;
    }
    let fitted = offset[0].origin().repeating(&offset, offset[0].lift(1.0));
    [0, 1].map(|axis| (fitted[axis] + 0.5).fract() - 0.5)
}
