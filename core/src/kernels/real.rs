//! Arithmetic that every kind of number here shares: SIMD vectors, recorded shader values, the
//! program's symbolic values and plain floats.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// A 32-bit float, or a stand-in for one.
pub trait Real:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    /// What it takes to make a constant: a SIMD token, or the recorder that owns the values.
    type Origin: Copy;
    /// The outcome of a comparison.
    type Mask: Mask<Real = Self>;

    fn origin(self) -> Self::Origin;
    fn splat(origin: Self::Origin, value: f32) -> Self;
    fn floor(self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn min(self, other: impl Operand<Self>) -> Self;
    fn max(self, other: impl Operand<Self>) -> Self;
    fn less(self, other: impl Operand<Self>) -> Self::Mask;
    fn at_most(self, other: impl Operand<Self>) -> Self::Mask;
    fn equals(self, other: impl Operand<Self>) -> Self::Mask;

    /// `self × factor + addend`, rounded once or twice as the hardware prefers.
    #[inline(always)]
    fn mul_add(self, factor: impl Operand<Self>, addend: impl Operand<Self>) -> Self {
        self * self.lift(factor) + self.lift(addend)
    }

    /// `operand` as the same kind of number as `self`.
    #[inline(always)]
    fn lift(self, operand: impl Operand<Self>) -> Self {
        operand.into_real(self.origin())
    }

    #[inline(always)]
    fn greater(self, other: impl Operand<Self>) -> Self::Mask {
        self.lift(other).less(self)
    }

    #[inline(always)]
    fn at_least(self, other: impl Operand<Self>) -> Self::Mask {
        self.lift(other).at_most(self)
    }

    #[inline(always)]
    fn ceil(self) -> Self {
        -(-self).floor()
    }

    #[inline(always)]
    fn trunc(self) -> Self {
        self.less(0.0).select(self.ceil(), self.floor())
    }

    /// Unlike Rust's `fract`, this takes −0.25 to 0.75, as Blender and WGSL do.
    #[inline(always)]
    fn fract(self) -> Self {
        self - self.floor()
    }

    /// Gives `high` if the limits are the wrong way round.
    #[inline(always)]
    fn clamp(self, low: impl Operand<Self>, high: impl Operand<Self>) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    fn saturate(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    #[inline(always)]
    fn one_minus(self) -> Self {
        self.lift(1.0) - self
    }

    #[inline(always)]
    fn lerp(self, other: impl Operand<Self>, amount: Self) -> Self {
        amount.mul_add(self.lift(other) - self, self)
    }

    /// Like [`Real::lerp`], but exactly `other` at 1, however large `self` is.
    #[inline(always)]
    fn blend(self, other: Self, amount: Self) -> Self {
        amount.one_minus().mul_add(self, amount * other)
    }

    /// The S-curve 3t² − 2t³ between 0 and 1, and level outside.
    #[inline(always)]
    fn ease(self) -> Self {
        let t = self.saturate();
        t * t * t.mul_add(-2.0, 3.0)
    }

    /// The S-curve 6t⁵ − 15t⁴ + 10t³, whose curvature is 0 at both ends.
    #[inline(always)]
    fn quintic(self) -> Self {
        self * self * self * self.mul_add(self.mul_add(6.0, -15.0), 10.0)
    }

    /// Division that gives 0 for a divisor of 0.
    #[inline(always)]
    fn safe_div(self, divisor: Self) -> Self {
        divisor.equals(0.0).select(0.0, self / divisor)
    }
}

/// One truth value a lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    type Real: Real<Mask = Self>;

    fn select(self, if_true: impl Operand<Self::Real>, if_false: impl Operand<Self::Real>) -> Self::Real;
}

/// Lets a method take either another number of its own kind or a plain constant.
pub trait Operand<R: Real> {
    fn into_real(self, origin: R::Origin) -> R;
}

impl<R: Real> Operand<R> for R {
    #[inline(always)]
    fn into_real(self, _: R::Origin) -> R {
        self
    }
}

impl<R: Real> Operand<R> for f32 {
    #[inline(always)]
    fn into_real(self, origin: R::Origin) -> R {
        R::splat(origin, self)
    }
}

/// Implements `+ - * /` with a constant on the right, given the same with `Self` on the right.
macro_rules! constant_operators {
    ([$($generics:tt)*] $real:ty) => {
        $crate::kernels::constant_operators!([$($generics)*] $real, Add add);
        $crate::kernels::constant_operators!([$($generics)*] $real, Sub sub);
        $crate::kernels::constant_operators!([$($generics)*] $real, Mul mul);
        $crate::kernels::constant_operators!([$($generics)*] $real, Div div);
    };
    ([$($generics:tt)*] $real:ty, $operator:ident $method:ident) => {
        impl<$($generics)*> std::ops::$operator<f32> for $real {
            type Output = Self;
            #[inline(always)]
            fn $method(self, constant: f32) -> Self {
                std::ops::$operator::$method(self, $crate::kernels::Real::lift(self, constant))
            }
        }
    };
}
pub(crate) use constant_operators;

/// Implements operator traits, one line each: `Add add |a, b| a.0 + b.0;`.
macro_rules! operators {
    ($generics:tt $type:ty: $($operator:ident $(<$right:ty>)? $method:ident |$a:ident $(, $b:ident)?| $body:expr;)*) => {
        $($crate::kernels::operators!(@one $generics $type, $operator [$($right,)? Self,] $method $a $($b)? => $body);)*
    };
    (@one [$($generics:tt)*] $type:ty, $operator:ident [$right:ty, $($default:tt)*] $method:ident $a:ident $b:ident => $body:expr) => {
        impl<$($generics)*> std::ops::$operator<$right> for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: $right) -> Self {
                let $a = self;
                $body
            }
        }
    };
    (@one [$($generics:tt)*] $type:ty, $operator:ident $right:tt $method:ident $a:ident => $body:expr) => {
        impl<$($generics)*> std::ops::$operator for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self) -> Self {
                let $a = self;
                $body
            }
        }
    };
}
pub(crate) use operators;

/// A plain float, for folding constants and filling tables with the maths that also evaluates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar(pub f32);

operators! { [] Scalar:
    Add add |a, b| Self(a.0 + b.0);
    Sub sub |a, b| Self(a.0 - b.0);
    Mul mul |a, b| Self(a.0 * b.0);
    Div div |a, b| Self(a.0 / b.0);
    Neg neg |a| Self(-a.0);
}
constant_operators!([] Scalar);

impl Real for Scalar {
    type Origin = ();
    type Mask = bool;

    fn origin(self) {}
    fn splat((): (), value: f32) -> Self {
        Self(value)
    }
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    fn min(self, other: impl Operand<Self>) -> Self {
        let other = self.lift(other);
        self.less(other).select(self, other)
    }
    fn max(self, other: impl Operand<Self>) -> Self {
        let other = self.lift(other);
        self.greater(other).select(self, other)
    }
    fn less(self, other: impl Operand<Self>) -> bool {
        self.0 < self.lift(other).0
    }
    fn at_most(self, other: impl Operand<Self>) -> bool {
        self.0 <= self.lift(other).0
    }
    fn equals(self, other: impl Operand<Self>) -> bool {
        self.0 == self.lift(other).0
    }
}

impl Mask for bool {
    type Real = Scalar;

    fn select(self, if_true: impl Operand<Scalar>, if_false: impl Operand<Scalar>) -> Scalar {
        if self { if_true.into_real(()) } else { if_false.into_real(()) }
    }
}

#[inline(always)]
pub fn dot<F: Real, const D: usize>(a: [F; D], b: [F; D]) -> F {
    let mut sum = a[0] * b[0];
    for axis in 1..D {
        sum = a[axis].mul_add(b[axis], sum);
    }
    sum
}
