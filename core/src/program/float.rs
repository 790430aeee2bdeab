//! A symbolic number. Arithmetic on it appends to a program.

use std::f32::consts::LOG2_E;

use super::operation::{Code, Value};
use super::{Basic, Builder};
use crate::kernels::{Elementary, Kernel, Mask, Operand, Real, constant_operators, operators};

/// A number that the program will compute.
#[derive(Clone, Copy)]
pub struct Float<'p> {
    pub(super) builder: &'p Builder,
    pub(super) value: Value,
}

impl<'p> Float<'p> {
    /// The value, if it is fixed by the structure of the program.
    pub fn as_literal(self) -> Option<f32> {
        if let Some(Code::Literal(bits)) = self.builder.code(self.value) { Some(f32::from_bits(bits)) } else { None }
    }

    /// For a uniform, its value with the parameters as they are now.
    ///
    /// The value must not decide which operations are recorded, or dragging one would change the program.
    pub fn now(self) -> Option<f32> {
        self.builder.facts(self.value).now.get(usize::from(self.value.part)).copied()
    }

    /// The value, if it is the same at every point and in every frame.
    ///
    /// A material's lobes are left out by this while they are switched off, so switching one on changes the program.
    pub fn constant(self) -> Option<f32> {
        self.now().filter(|_| !self.builder.facts(self.value).depends_on_time)
    }

    /// For a whole number that a user typed, all of its digits, of which the program itself keeps about seven.
    pub fn exact_whole(self) -> Option<i128> {
        self.builder.facts(self.value).exact_whole
    }

    pub fn is_now(self, value: f32) -> bool {
        self.now() == Some(value)
    }

    /// Whether every sample gives the same value.
    pub fn is_uniform(self) -> bool {
        self.builder.facts(self.value).inputs == 0
    }

    /// Whether the two are one and the same computation.
    pub fn is(self, other: Self) -> bool {
        self.value == other.value
    }

    /// The same for two values if and only if they are one computation.
    pub fn id(self) -> impl Copy + Eq + std::hash::Hash + use<> {
        self.value
    }

    pub fn sin(self) -> Self {
        self.elementary(Elementary::Sine, &[self])
    }

    pub fn cos(self) -> Self {
        self.elementary(Elementary::Cosine, &[self])
    }

    pub fn exp2(self) -> Self {
        self.elementary(Elementary::Exp2, &[self])
    }

    pub fn exp(self) -> Self {
        (self * LOG2_E).exp2()
    }

    /// Meaningful for positive numbers only.
    pub fn log2(self) -> Self {
        self.elementary(Elementary::Log2, &[self])
    }

    /// The angle of the point (`x`, `self`).
    pub fn atan2(self, x: impl Operand<Self>) -> Self {
        self.elementary(Elementary::Atan2, &[self, self.lift(x)])
    }

    /// 0 where there is no real answer.
    pub fn pow(self, exponent: impl Operand<Self>) -> Self {
        self.elementary(Elementary::Power, &[self, self.lift(exponent)])
    }

    /// The exact remainder, with the sign of `self`; 0 for a divisor of 0.
    pub fn remainder(self, divisor: impl Operand<Self>) -> Self {
        self.elementary(Elementary::Remainder, &[self, self.lift(divisor)])
    }

    /// See [`Builder::only_where`].
    pub fn only_where(self, condition: Self) -> Self {
        self.builder.only_where(condition, &[self])[0]
    }

    /// Σ a·b, leaving out the terms that have a literal 0. A flat surface makes most of them so.
    pub fn sum_of_products(terms: &[(Self, Self)]) -> Self {
        let is_zero = |factor: Self| factor.as_literal() == Some(0.0);
        let mut products = terms.iter().filter(|(a, b)| !is_zero(*a) && !is_zero(*b));
        match products.next() {
            Some(&(a, b)) => products.fold(a * b, |sum, &(a, b)| a.mul_add(b, sum)),
            None => terms[0].0.lift(0.0),
        }
    }

    pub(super) fn parts<const N: usize>(self) -> [Self; N] {
        std::array::from_fn(|part| Self { value: Value { part: part as u8, ..self.value }, ..self })
    }

    fn elementary(self, function: Elementary, arguments: &[Self]) -> Self {
        self.builder.kernel::<1>(Kernel::Elementary(function), arguments)[0]
    }

    fn with(self, operation: Basic, other: impl Operand<Self>) -> Self {
        self.builder.basic(operation, &[self, self.lift(other)])
    }
}

operators! { ['p] Float<'p>:
    Add add |a, b| a.with(Basic::Add, b);
    Sub sub |a, b| a.with(Basic::Sub, b);
    Mul mul |a, b| a.with(Basic::Mul, b);
    Div div |a, b| a.with(Basic::Div, b);
    Neg neg |a| a.builder.basic(Basic::Neg, &[a]);
}
constant_operators!(['p] Float<'p>);

impl<'p> Real for Float<'p> {
    type Origin = &'p Builder;
    type Mask = Truth<'p>;

    fn origin(self) -> &'p Builder {
        self.builder
    }
    fn splat(builder: &'p Builder, value: f32) -> Self {
        builder.literal(value)
    }
    fn floor(self) -> Self {
        self.builder.basic(Basic::Floor, &[self])
    }
    fn abs(self) -> Self {
        self.builder.basic(Basic::Abs, &[self])
    }
    fn sqrt(self) -> Self {
        self.builder.basic(Basic::Sqrt, &[self])
    }
    fn min(self, other: impl Operand<Self>) -> Self {
        self.with(Basic::Min, other)
    }
    fn max(self, other: impl Operand<Self>) -> Self {
        self.with(Basic::Max, other)
    }
    fn less(self, other: impl Operand<Self>) -> Truth<'p> {
        Truth(self.with(Basic::Less, other))
    }
    fn at_most(self, other: impl Operand<Self>) -> Truth<'p> {
        Truth(self.with(Basic::AtMost, other))
    }
    fn equals(self, other: impl Operand<Self>) -> Truth<'p> {
        Truth(self.with(Basic::Equals, other))
    }
    fn mul_add(self, factor: impl Operand<Self>, addend: impl Operand<Self>) -> Self {
        self.builder.basic(Basic::MulAdd, &[self, self.lift(factor), self.lift(addend)])
    }
    fn lerp(self, other: impl Operand<Self>, amount: Self) -> Self {
        self.builder.basic(Basic::Lerp, &[self, self.lift(other), amount])
    }
    fn blend(self, other: Self, amount: Self) -> Self {
        self.builder.basic(Basic::Blend, &[self, other, amount])
    }
    fn clamp(self, low: impl Operand<Self>, high: impl Operand<Self>) -> Self {
        self.builder.basic(Basic::Clamp, &[self, self.lift(low), self.lift(high)])
    }
    fn safe_div(self, divisor: Self) -> Self {
        self.with(Basic::SafeDiv, divisor)
    }
}

/// The outcome of comparing two [`Float`]s: 1 or 0.
#[derive(Clone, Copy)]
pub struct Truth<'p>(pub Float<'p>);

operators! { ['p] Truth<'p>:
    BitAnd bitand |a, b| Self(a.0.min(b.0));
    BitOr bitor |a, b| Self(a.0.max(b.0));
    Not not |a| a.0.equals(0.0);
}

impl<'p> Mask for Truth<'p> {
    type Real = Float<'p>;

    fn select(self, if_true: impl Operand<Float<'p>>, if_false: impl Operand<Float<'p>>) -> Float<'p> {
        self.0.builder.basic(Basic::Select, &[self.0, self.0.lift(if_true), self.0.lift(if_false)])
    }
}
