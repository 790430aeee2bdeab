//! The choice between a number and a color, which many nodes work on alike.

use super::prelude::*;

choices! {
    pub enum DataType {
        Float = "FLOAT" "Float",
        Color = "RGBA" "Color",
    }
}

impl DataType {
    /// Whichever of the two inputs is in use.
    pub fn pick<'p>(self, float: Float<'p>, color: Vector<'p>) -> Vector<'p> {
        if self == Self::Float { Vector::splat(float) } else { color }
    }

    /// The same as one channel or three, so that a number does not take three pictures.
    pub fn channels<'p>(self, float: Float<'p>, color: Vector<'p>) -> Vec<Float<'p>> {
        if self == Self::Float { vec![float] } else { color.0.to_vec() }
    }
}

/// One channel or three as the node's two outputs, of which one is in use.
pub fn either_output<'p>(channels: &[Float<'p>]) -> (Float<'p>, Vector<'p>) {
    (channels[0], Vector::from_fn(|channel| channels[channel % channels.len()]))
}
