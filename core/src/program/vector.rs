//! Three symbolic numbers: a vector or a color.

use super::{Builder, Float, Truth};
use crate::kernels::{Mask, Real, operators};

/// Three [`Float`]s. A component that nothing reads is never computed.
#[derive(Clone, Copy)]
pub struct Vector<'p>(pub [Float<'p>; 3]);

impl<'p> Vector<'p> {
    pub fn splat(value: Float<'p>) -> Self {
        Self([value; 3])
    }

    pub fn from_fn(component: impl FnMut(usize) -> Float<'p>) -> Self {
        Self(std::array::from_fn(component))
    }

    /// The first three of these.
    pub fn from_slice(components: &[Float<'p>]) -> Self {
        Self::from_fn(|axis| components[axis])
    }

    pub fn map(self, function: impl FnMut(Float<'p>) -> Float<'p>) -> Self {
        Self(self.0.map(function))
    }

    pub fn zip(self, other: Self, function: impl Fn(Float<'p>, Float<'p>) -> Float<'p>) -> Self {
        Self::from_fn(|i| function(self.0[i], other.0[i]))
    }

    pub fn select(condition: Truth<'p>, if_true: Self, if_false: Self) -> Self {
        if_true.zip(if_false, |a, b| condition.select(a, b))
    }

    pub fn lerp(self, other: Self, amount: Float<'p>) -> Self {
        self.zip(other, |a, b| a.lerp(b, amount))
    }

    /// Σ vector·weight, leaving out the terms that have a literal 0.
    pub fn combination(terms: &[(Self, Float<'p>)]) -> Self {
        Self::from_fn(|i| {
            Float::sum_of_products(&terms.iter().map(|(vector, weight)| (vector.0[i], *weight)).collect::<Vec<_>>())
        })
    }

    pub fn dot(self, other: Self) -> Float<'p> {
        Float::sum_of_products(&[0, 1, 2].map(|i| (self.0[i], other.0[i])))
    }

    pub fn cross(self, other: Self) -> Self {
        Self::from_fn(|i| {
            let j = (i + 1) % 3;
            let k = (i + 2) % 3;
            Float::sum_of_products(&[(self.0[j], other.0[k]), (-self.0[k], other.0[j])])
        })
    }

    pub fn length(self) -> Float<'p> {
        self.dot(self).sqrt()
    }

    /// The vector at length 1. The zero vector stays as it is.
    pub fn unit(self) -> Self {
        let length = self.length();
        self.map(|component| component.safe_div(length))
    }

    /// See [`Float::require_periodic`].
    pub fn require_periodic(self) -> Self {
        self.map(Float::require_periodic)
    }

    /// See [`super::Builder::only_where`].
    pub fn only_where(self, condition: Float<'p>) -> Self {
        Self::from_slice(&condition.origin().only_where(condition, &self.0))
    }

    pub fn is_zero(self) -> Truth<'p> {
        let [x, y, z] = self.0.map(|component| component.equals(0.0));
        x & y & z
    }

    pub fn is_uniform(self) -> bool {
        self.0.into_iter().all(Float::is_uniform)
    }

    /// See [`Float::is`].
    pub fn is(self, other: Self) -> bool {
        (0..3).all(|axis| self.0[axis].is(other.0[axis]))
    }

    /// See [`Float::constant`].
    pub fn constant(self) -> Option<[f32; 3]> {
        let [x, y, z] = self.0.map(Float::constant);
        Some([x?, y?, z?])
    }

    pub fn builder(self) -> &'p Builder {
        self.0[0].origin()
    }

    pub fn total(self) -> Float<'p> {
        self.0[0] + self.0[1] + self.0[2]
    }

    pub fn greatest(self) -> Float<'p> {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    pub fn least(self) -> Float<'p> {
        self.0[0].min(self.0[1]).min(self.0[2])
    }

    pub fn saturated(self) -> Self {
        self.map(Real::saturate)
    }

    pub fn at_least_zero(self) -> Self {
        self.map(|component| component.max(0.0))
    }
}

impl<'p> From<Float<'p>> for Vector<'p> {
    fn from(value: Float<'p>) -> Self {
        Self::splat(value)
    }
}

operators! { ['p] Vector<'p>:
    Add add |a, b| a.zip(b, |a, b| a + b);
    Sub sub |a, b| a.zip(b, |a, b| a - b);
    Mul mul |a, b| a.zip(b, |a, b| a * b);
    Mul<Float<'p>> mul |a, factor| a.map(|a| a * factor);
    Mul<f32> mul |a, factor| a.map(|a| a * factor);
    Add<f32> add |a, addend| a.map(|a| a + addend);
    Neg neg |a| a.map(|a| -a);
}
