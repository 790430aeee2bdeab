//! Nodes that make a pattern from coordinates.

pub mod brick;
pub mod fractal_noise;
pub mod gabor;
pub mod image;
pub mod magic;
pub mod noise;
mod sampler;
pub(super) mod seed_table;
pub mod simple;
pub mod voronoi;
pub mod wave;
pub mod white_noise;

use super::prelude::*;

choices! {
    pub enum Dimensions {
        One = "1D" "1D",
        Two = "2D" "2D",
        Three = "3D" "3D",
        Four = "4D" "4D",
    }
}

impl Dimensions {
    fn count(self) -> usize {
        self as usize + 1
    }

    fn uses_vector(self) -> bool {
        self != Self::One
    }

    fn uses_w(self) -> bool {
        matches!(self, Self::One | Self::Four)
    }

    fn point<'p>(self, Vector([x, y, z]): Vector<'p>, w: Float<'p>) -> Vec<Float<'p>> {
        if self == Self::One { vec![w] } else { [x, y, z, w][..self.count()].to_vec() }
    }
}

const MAX_DETAIL: f32 = 15.0;

/// "3 octaves" for a Detail of 2.
fn octave_count(detail: f32) -> String {
    let octaves = (detail.clamp(0.0, MAX_DETAIL) * 10.0).round() / 10.0 + 1.0;
    format!("{octaves} octave{}", if octaves == 1.0 { "" } else { "s" })
}

/// Blender's nudge, which decides the cell of a point that lies exactly on a border.
fn nudged(point: Vector<'_>) -> Vector<'_> {
    (point + 0.000_001) * 0.999_999
}
