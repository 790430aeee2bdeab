//! The numbers of [`crate::kernels`] in the processor's vector registers.

use fearless_simd::{
    Bytes, ExtractToken, Select, Simd, SimdBase, SimdFloat, SimdInt, f32x4, f32x16, i32x16, mask32x16, u8x16, u8x64,
    u32x16,
};

use super::memory::{Block, LANES};
use crate::kernels::{Mask, Operand, Real, Word, constant_operators, operators};

#[derive(Clone, Copy)]
pub struct Floats<S: Simd>(pub f32x16<S>);
#[derive(Clone, Copy)]
pub struct Ints<S: Simd>(pub i32x16<S>);
#[derive(Clone, Copy)]
pub struct Masks<S: Simd>(pub mask32x16<S>);

impl<S: Simd> Floats<S> {
    #[inline(always)]
    pub fn load(simd: S, block: &Block) -> Self {
        Self(f32x16::load_array_ref(simd, &block.0))
    }

    /// The four channels of each lane's entry. Whole entries are loaded and then shuffled, which takes a third of the loads.
    #[inline(always)]
    pub fn transposed(simd: S, entries: [&[f32; 4]; LANES]) -> [Self; 4] {
        let [a, b, c, d] = each![quarter < 4 => {
            let [first, second, third, fourth] = each![i < 4 => f32x4::load_array_ref(simd, entries[4 * quarter + i])];
            simd.combine_f32x8(simd.combine_f32x4(first, second), simd.combine_f32x4(third, fourth))
        }];
        let even = [a.unzip_low(b), c.unzip_low(d)];
        let odd = [a.unzip_high(b), c.unzip_high(d)];
        [
            Self(even[0].unzip_low(even[1])),
            Self(odd[0].unzip_low(odd[1])),
            Self(even[0].unzip_high(even[1])),
            Self(odd[0].unzip_high(odd[1])),
        ]
    }

    #[inline(always)]
    pub fn store(self) -> Block {
        Block(self.0.to_array())
    }
}

operators! { [S: Simd] Floats<S>:
    Add add |a, b| Self(a.0 + b.0);
    Sub sub |a, b| Self(a.0 - b.0);
    Mul mul |a, b| Self(a.0 * b.0);
    Div div |a, b| Self(a.0 / b.0);
    Neg neg |a| Self(-a.0);
}
constant_operators!([S: Simd] Floats<S>);

operators! { [S: Simd] Ints<S>:
    Add add |a, b| Self(a.0 + b.0);
    Sub sub |a, b| Self(a.0 - b.0);
    Mul mul |a, b| Self(a.0 * b.0);
    BitXor bitxor |a, b| Self(a.0 ^ b.0);
    Add<i32> add |a, b| Self(a.0 + b);
    Mul<i32> mul |a, b| Self(a.0 * b);
    BitAnd<i32> bitand |a, b| Self(a.0 & b);
    Shl<u32> shl |a, b| Self(a.0 << b);
    Shr<u32> shr |a, b| Self(a.0 >> b);
}

operators! { [S: Simd] Masks<S>:
    BitAnd bitand |a, b| Self(a.0 & b.0);
    BitOr bitor |a, b| Self(a.0 | b.0);
    Not not |a| Self(!a.0);
}

/// Methods that are one expression each, always inlined.
macro_rules! inlined {
    ($(fn $name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {
        $(#[inline(always)] fn $name $parameters -> $result { $body })*
    };
}

pub(super) use inlined;

impl<S: Simd> Real for Floats<S> {
    type Origin = S;
    type Mask = Masks<S>;

    inlined! {
        fn origin(self) -> S = self.0.simd;
        fn splat(simd: S, value: f32) -> Self = Self(f32x16::splat(simd, value));
        fn floor(self) -> Self = Self(self.0.floor());
        fn abs(self) -> Self = Self(self.0.abs());
        fn sqrt(self) -> Self = Self(self.0.sqrt());
        fn min(self, other: impl Operand<Self>) -> Self = Self(self.0.min(self.lift(other).0));
        fn max(self, other: impl Operand<Self>) -> Self = Self(self.0.max(self.lift(other).0));
        fn less(self, other: impl Operand<Self>) -> Masks<S> = Masks(self.0.simd_lt(self.lift(other).0));
        fn at_most(self, other: impl Operand<Self>) -> Masks<S> = Masks(self.0.simd_le(self.lift(other).0));
        fn equals(self, other: impl Operand<Self>) -> Masks<S> = Masks(self.0.simd_eq(self.lift(other).0));
        fn mul_add(self, factor: impl Operand<Self>, addend: impl Operand<Self>) -> Self =
            Self(self.0.mul_add(self.lift(factor).0, self.lift(addend).0));
    }
}

impl<S: Simd> Mask for Masks<S> {
    type Real = Floats<S>;

    inlined! {
        fn select(self, if_true: impl Operand<Floats<S>>, if_false: impl Operand<Floats<S>>) -> Floats<S> =
            Floats(self.0.select(if_true.into_real(self.0.token()).0, if_false.into_real(self.0.token()).0));
    }
}

impl<S: Simd> Word for Ints<S> {
    type Float = Floats<S>;

    inlined! {
        fn from_whole(value: Floats<S>) -> Self = Self(value.0.to_int());
        fn from_bits(value: Floats<S>) -> Self = Self(value.0.bitcast());
        fn to_float(self) -> Floats<S> = Floats(self.0.to_float());
        fn unsigned_to_float(self) -> Floats<S> = Floats(self.0.bitcast::<u32x16<S>>().to_float());
        fn bits_to_float(self) -> Floats<S> = Floats(self.0.bitcast());
        fn rotate_left(self, places: u32) -> Self =
            Self((self.0 << places) | (self.0.bitcast::<u32x16<S>>() >> (32 - places)).bitcast::<i32x16<S>>());
        fn less(self, constant: i32) -> Masks<S> = Masks(self.0.simd_lt(constant));
        fn equals(self, constant: i32) -> Masks<S> = Masks(self.0.simd_eq(constant));
    }

    /// ±½ differ from 0 in their top byte alone, so one shuffle of bytes finds them.
    #[inline(always)]
    fn half_sign(self, signs: [i8; 16]) -> Floats<S> {
        let top_bytes = each![i < 16 => ((0.5 * f32::from(signs[i])).to_bits() >> 24) as u8];
        let found = u8x64::block_splat(u8x16::load_array(self.0.simd, top_bytes))
            .swizzle_dyn_within_blocks(((self & 15) << 24).0.to_bytes());
        (Self(found.bitcast()) & (0xFF << 24)).bits_to_float()
    }
}
