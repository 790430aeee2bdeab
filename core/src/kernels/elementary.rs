//! Sine, logarithm and their kin. The SIMD crate has none, and WGSL allows its own an error too
//! large to match Blender. Each reduces its argument to a short interval and sums a Taylor series.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI};

use super::{Formula, Lanes, Mask, Real, Runner, Word};

/// A function of one or two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Elementary {
    Sine,
    Cosine,
    Exp2,
    /// Of a positive number.
    Log2,
    /// Of y and x, in that order; 0 at the origin.
    Atan2,
    /// Of a base and an exponent; 0 where there is no real answer.
    Power,
    /// The exact remainder, with the sign of the dividend; 0 for a divisor of 0.
    Remainder,
}

impl Elementary {
    pub(super) fn dispatch(self, runner: impl Runner) {
        macro_rules! formula {
            (|$lanes:ident| $result:expr) => {{
                #[derive(Clone, Copy)]
                struct Function;
                impl Formula for Function {
                    #[inline(always)]
                    fn evaluate<L: Lanes>(self, $lanes: &mut L) {
                        let result = $result;
                        $lanes.give(0, result);
                    }
                }
                runner.run(Function)
            }};
        }
        match self {
            Self::Sine => formula!(|lanes| sin_cos::<L>(lanes.argument(0)).0),
            Self::Cosine => formula!(|lanes| sin_cos::<L>(lanes.argument(0)).1),
            Self::Exp2 => formula!(|lanes| exp2::<L>(lanes.argument(0))),
            Self::Log2 => formula!(|lanes| log2::<L>(lanes.argument(0))),
            Self::Atan2 => formula!(|lanes| atan2::<L>(lanes.argument(0), lanes.argument(1))),
            Self::Power => formula!(|lanes| power(lanes, lanes.argument(0), lanes.argument(1))),
            Self::Remainder => formula!(|lanes| remainder(lanes, lanes.argument(0), lanes.argument(1))),
        }
    }
}

/// Σ coefficientsᵢ · xⁱ
#[inline(always)]
fn series<F: Real, const N: usize>(x: F, coefficients: [f32; N]) -> F {
    let mut sum = x.lift(coefficients[N - 1]);
    for i in 2..=N {
        sum = sum.mul_add(x, coefficients[N - i]);
    }
    sum
}

#[inline(always)]
fn with_sign_of<L: Lanes>(magnitude: L::Float, sign: L::Float) -> L::Float {
    (L::Int::from_bits(magnitude) ^ (L::Int::from_bits(sign) & i32::MIN)).bits_to_float()
}

#[inline(always)]
pub fn sin_cos<L: Lanes>(angle: L::Float) -> (L::Float, L::Float) {
    let quarters = angle.mul_add(FRAC_2_PI, 0.5).floor();
    // π/2 in three parts, the first two short enough that their products are exact.
    let rest = quarters.mul_add(-1.570_312_5, angle);
    let rest = quarters.mul_add(-4.837_513e-4, rest);
    let rest = quarters.mul_add(-7.549_79e-8, rest).clamp(-1.0, 1.0);
    let square = rest * rest;
    let sine = rest * series(square, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0]);
    let cosine = series(square, [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0]);
    let quarters = L::Int::from_whole(quarters);
    let even = (quarters & 1).equals(0);
    (
        with_sign_of::<L>(even.select(sine, cosine), (quarters << 30).bits_to_float()),
        with_sign_of::<L>(even.select(cosine, sine), ((quarters + 1) << 30).bits_to_float()),
    )
}

#[inline(always)]
pub fn exp2<L: Lanes>(exponent: L::Float) -> L::Float {
    let exponent = exponent.clamp(-160.0, 130.0);
    let whole = (exponent + 0.5).floor();
    let taylor = [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0];
    let fraction = series((exponent - whole) * LN_2, taylor);
    // In two halves, so that the ends of the range overflow and underflow as they should.
    let whole = L::Int::from_whole(whole);
    let half = whole >> 1;
    fraction * ((half + 127) << 23).bits_to_float() * ((whole - half + 127) << 23).bits_to_float()
}

#[inline(always)]
pub fn log2<L: Lanes>(x: L::Float) -> L::Float {
    let bits = L::Int::from_bits(x);
    let exponent = (bits + -(FRAC_1_SQRT_2.to_bits() as i32)) >> 23;
    let mantissa = (bits - (exponent << 23)).bits_to_float();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let atanh = ratio * series(ratio * ratio, [1.0, 1.0 / 3.0, 0.2, 1.0 / 7.0, 1.0 / 9.0]);
    atanh.mul_add(2.0 * LOG2_E, exponent.to_float())
}

#[inline(always)]
pub fn atan2<L: Lanes>(y: L::Float, x: L::Float) -> L::Float {
    const TAN_OF_PI_OVER_8: f32 = 0.414_213_57;
    let across = x.abs();
    let up = y.abs();
    let slope = across.min(up).safe_div(across.max(up));
    let steep = slope.greater(TAN_OF_PI_OVER_8);
    let slope = steep.select((slope - 1.0) / (slope + 1.0), slope);
    let taylor = each![i < 9 => if i.is_multiple_of(2) { 1.0 } else { -1.0 } / (2 * i + 1) as f32];
    let angle = slope.mul_add(series(slope * slope, taylor), steep.select(FRAC_PI_4, 0.0));
    let angle = up.greater(across).select(-angle + FRAC_PI_2, angle);
    with_sign_of::<L>(x.less(0.0).select(-angle + PI, angle), y)
}

/// `base` must not be negative. 0 to a negative power is infinite.
#[inline(always)]
pub fn positive_power<L: Lanes>(base: L::Float, exponent: L::Float) -> L::Float {
    exp2::<L>(exponent * base.equals(0.0).select(-1e30, log2::<L>(base)))
}

#[inline(always)]
fn power<L: Lanes>(lanes: &mut L, base: L::Float, exponent: L::Float) -> L::Float {
    let whole = exponent.floor().equals(exponent);
    // Small whole powers are multiplied out, so that 3² is 9 and not nearly 9.
    let [magnitude] = lanes.when(
        whole & exponent.abs().less(32.0),
        [positive_power::<L>(base.abs(), exponent)],
        #[inline(always)]
        |lanes| {
            let bits = L::Int::from_whole(exponent.abs());
            let mut product = lanes.float(1.0);
            let mut square = base.abs();
            for bit in 0..5 {
                product = (bits & (1 << bit)).equals(0).select(product, product * square);
                square = square * square;
            }
            [exponent.less(0.0).select(lanes.float(1.0) / product, product)]
        },
    );
    let negative = base.less(0.0);
    let signed = (negative & (exponent * 0.5).fract().equals(0.5)).select(-magnitude, magnitude);
    let undefined = base.equals(0.0) | (negative & !whole);
    exponent.equals(0.0).select(1.0, undefined.select(0.0, signed))
}

/// The upper twelve bits of the significand, and the rest. Products of such halves are exact.
#[inline(always)]
fn halves<L: Lanes>(x: L::Float) -> (L::Float, L::Float) {
    let upper = (L::Int::from_bits(x) & !0xFFF).bits_to_float();
    (upper, x - upper)
}

#[inline(always)]
pub fn remainder<L: Lanes>(lanes: &mut L, dividend: L::Float, divisor: L::Float) -> L::Float {
    let divisor = divisor.abs();
    let (upper, lower) = halves::<L>(divisor);
    // A pass takes off some 22 bits of the quotient.
    let passes = dividend.abs().less(divisor * 1e6).select(1.0, 7.0);
    let [rest] = lanes.repeat(
        passes,
        [dividend.abs()],
        #[inline(always)]
        |_, _, _, [rest]| {
            let (many, few) = halves::<L>((rest / divisor).trunc());
            [(-few).mul_add(lower, (-few).mul_add(upper, (-many).mul_add(lower, (-many).mul_add(upper, rest))))]
        },
    );
    let rest = rest.less(0.0).select(rest + divisor, rest);
    let rest = rest.at_least(divisor).select(rest - divisor, rest);
    divisor.equals(0.0).select(0.0, with_sign_of::<L>(rest, dividend))
}
