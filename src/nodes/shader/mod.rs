//! Shaders. They are not lit here, but reduced to the channels that become maps.

pub mod output;
pub mod principled;

use super::prelude::*;
use crate::program::Builder;

/// Each channel summed over the shaders that reach a socket, weighted as they are mixed.
#[derive(Clone, Copy)]
pub struct Shader<'p> {
    pub base_color: Vector<'p>,
    pub metallic: Float<'p>,
    pub roughness: Float<'p>,
    /// Zero if no shader has one.
    pub normal: Vector<'p>,
    pub emission: Vector<'p>,
    /// 1 − alpha.
    pub transparency: Float<'p>,
    /// Whether the emission may be other than black. It decides the default maps, and never shapes the program.
    pub emits: bool,
    /// Likewise whether the alpha may be other than 1.
    pub shows_through: bool,
}

impl<'p> Shader<'p> {
    /// What an unlinked shader input gives.
    pub fn empty(builder: &'p Builder) -> Self {
        let (zero, black) = (builder.literal(0.0), builder.vector([0.0; 3]));
        Self {
            base_color: black,
            metallic: zero,
            roughness: zero,
            normal: black,
            emission: black,
            transparency: zero,
            emits: false,
            shows_through: false,
        }
    }

    pub fn emitting(emission: Vector<'p>) -> Self {
        let builder = emission.0[0].origin();
        Self { emission, emits: true, roughness: builder.literal(1.0), ..Self::empty(builder) }
    }
}

/// A shader's Normal input at length 1, or `fallback` where it is zero.
fn facing<'p>(normal: Vector<'p>, fallback: Vector<'p>) -> Vector<'p> {
    Vector::select(normal.is_zero(), fallback, normal.unit())
}
