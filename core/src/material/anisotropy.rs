//! Stretched highlights, in a form that can be averaged.

use crate::kernels::Real;
use crate::program::{Float, Vector};

/// A direction and its opposite stretch a highlight alike, and two at right angles cancel. Doubling the angle makes
/// that ordinary addition.
#[derive(Clone, Copy)]
pub struct Stretch<'p> {
    /// At twice the angle, and as long as the stretch is strong.
    pub doubled: Vector<'p>,
    /// At the angle itself. It says which of the two halves to take, so that a direction map does not flip.
    pub hint: Vector<'p>,
}

impl<'p> Stretch<'p> {
    /// `direction` is in tangent space, at length 1.
    pub fn new(strength: Float<'p>, direction: Vector<'p>) -> Self {
        let Vector([x, y, _]) = direction;
        let doubled = Vector([x * x - y * y, x * y * 2.0, x.lift(0.0)]);
        Self { doubled: doubled * strength, hint: direction * strength }
    }

    pub fn strength(self) -> Float<'p> {
        self.doubled.length()
    }

    pub fn direction(self) -> Vector<'p> {
        let Vector([cosine, sine, _]) = self.doubled;
        let Vector([x, y, _]) = self.hint;
        let strength = self.strength();
        // This matrix projects any vector onto the line at half the angle.
        let along = Vector([(strength + cosine) * x + sine * y, sine * x + (strength - cosine) * y, x.lift(0.0)]);
        Vector::select(along.is_zero(), x.origin().vector([1.0, 0.0, 0.0]), along.unit())
    }

    /// The Principled BSDF's strength for a highlight whose width is this share of what it would be unstretched.
    pub fn strength_for(narrowing: Float<'p>) -> Float<'p> {
        ((narrowing * narrowing).one_minus() / 0.9).saturate()
    }
}
