//! [`Lanes`] on the processor's vector registers.

use fearless_simd::{
    Bytes, ExtractToken, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, f32x8, i32x8, mask32x8, u8x32, u32x8,
};

use super::memory::{Address, Block, LANES, Memory};
use crate::kernels::{Lanes, MAX_ROUNDS, Mask, Operand, Real, Site, Word, constant_operators, operators};

#[derive(Clone, Copy)]
pub struct Floats<S: Simd>(f32x8<S>);
#[derive(Clone, Copy)]
pub struct Ints<S: Simd>(i32x8<S>);
#[derive(Clone, Copy)]
pub struct Masks<S: Simd>(mask32x8<S>);

impl<S: Simd> Floats<S> {
    #[inline(always)]
    pub fn load(simd: S, block: &Block) -> Self {
        Self(f32x8::load_array_ref(simd, &block.0))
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

impl<S: Simd> Real for Floats<S> {
    type Origin = S;
    type Mask = Masks<S>;

    inlined! {
        fn origin(self) -> S = self.0.simd;
        fn splat(simd: S, value: f32) -> Self = Self(f32x8::splat(simd, value));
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

impl<S: Simd> Ints<S> {
    #[inline(always)]
    pub fn to_array(self) -> [i32; LANES] {
        self.0.to_array()
    }
}

impl<S: Simd> Word for Ints<S> {
    type Float = Floats<S>;

    inlined! {
        fn from_whole(value: Floats<S>) -> Self = Self(value.0.to_int());
        fn from_bits(value: Floats<S>) -> Self = Self(value.0.bitcast());
        fn to_float(self) -> Floats<S> = Floats(self.0.to_float());
        fn unsigned_to_float(self) -> Floats<S> = Floats(self.0.bitcast::<u32x8<S>>().to_float());
        fn bits_to_float(self) -> Floats<S> = Floats(self.0.bitcast());
        fn rotate_left(self, places: u32) -> Self =
            Self((self.0 << places) | (self.0.bitcast::<u32x8<S>>() >> (32 - places)).bitcast::<i32x8<S>>());
        fn less(self, constant: i32) -> Masks<S> = Masks(self.0.simd_lt(constant));
        fn equals(self, constant: i32) -> Masks<S> = Masks(self.0.simd_eq(constant));
    }

    /// ±½ differ from 0 in their top byte alone, so one shuffle of bytes finds them.
    #[inline(always)]
    fn half_sign(self, signs: [i8; 16]) -> Floats<S> {
        let top_bytes = each![i < 32 => ((0.5 * f32::from(signs[i % 16])).to_bits() >> 24) as u8];
        let found =
            u8x32::load_array(self.0.simd, top_bytes).swizzle_dyn_within_blocks(((self & 15) << 24).0.to_bytes());
        (Self(found.bitcast()) & (0xFF << 24)).bits_to_float()
    }
}

const PLACES: usize = 5;
pub const MAX_ARGUMENTS: usize = 16;
pub const MAX_RESULTS: usize = 12;

/// What was last computed for one round and place, and the key that it was computed for.
#[derive(Clone, Default)]
struct Remembered {
    key: [Block; 5],
    /// The [`CellCache::run`] that wrote it.
    run: u64,
    vectors: [[Block; 4]; 4],
    sites: Vec<[Block; 8]>,
}

/// Lattice work kept from one block of samples to the next, within one run of a kernel.
pub struct CellCache {
    run: u64,
    entries: Box<[Remembered]>,
}

impl Default for CellCache {
    fn default() -> Self {
        Self { run: 0, entries: vec![Remembered::default(); MAX_ROUNDS * PLACES].into() }
    }
}

/// One block of eight samples, inside a run of a kernel over a batch.
pub struct SimdLanes<'a, S> {
    pub simd: S,
    pub block: usize,
    memory: &'a mut [Block],
    arguments: [Address; MAX_ARGUMENTS],
    results: [Address; MAX_RESULTS],
    wanted: u32,
    argument_count: usize,
    step_count: usize,
    table: &'a [[f32; 4]],
    run: u64,
    cache: &'a mut [Remembered],
}

/// Where a kernel finds its arguments and leaves its results.
pub struct Linkage {
    pub arguments: [Address; MAX_ARGUMENTS],
    pub results: [Address; MAX_RESULTS],
    pub wanted: u32,
    pub argument_count: usize,
}

impl<'a, S: Simd> SimdLanes<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        memory: &'a mut Memory,
        cache: &'a mut CellCache,
        linkage: &Linkage,
        table: &'a [[f32; 4]],
        step_count: usize,
    ) -> Self {
        cache.run += 1;
        let Linkage { arguments, results, wanted, argument_count } = *linkage;
        Self {
            simd,
            block: 0,
            memory: &mut memory.blocks,
            arguments,
            results,
            wanted,
            argument_count,
            step_count,
            table,
            run: cache.run,
            cache: &mut cache.entries,
        }
    }

    /// Whether the entry has to be computed again. Either way it has this key afterwards.
    #[inline(always)]
    fn claim<const D: usize>(&mut self, entry: usize, cell: [Floats<S>; D], extra: Option<Floats<S>>) -> bool {
        let entry = &mut self.cache[entry];
        let mut changed = i32x8::splat(self.simd, 0);
        for (part, known) in cell.iter().zip(&entry.key) {
            changed |= (Ints::from_bits(*part) ^ Ints::from_bits(Floats::load(self.simd, known))).0;
        }
        if let Some(extra) = extra {
            changed |= (Ints::from_bits(extra) ^ Ints::from_bits(Floats::load(self.simd, &entry.key[4]))).0;
        }
        if changed.simd_eq(0).all_true() && entry.run == self.run {
            return false;
        }
        for (part, known) in cell.iter().zip(&mut entry.key) {
            *known = part.store();
        }
        if let Some(extra) = extra {
            entry.key[4] = extra.store();
        }
        entry.run = self.run;
        true
    }
}

#[inline(always)]
fn merge<S: Simd, const N: usize>(active: Masks<S>, mut next: [Floats<S>; N], state: [Floats<S>; N]) -> [Floats<S>; N] {
    if !active.0.all_true() {
        for i in 0..N {
            next[i] = active.select(next[i], state[i]);
        }
    }
    next
}

impl<S: Simd> Lanes for SimdLanes<'_, S> {
    type Float = Floats<S>;
    type Int = Ints<S>;
    type Mask = Masks<S>;
    type Round = usize;

    inlined! {
        fn argument(&self, index: usize) -> Floats<S> = Floats::load(self.simd, &self.memory[self.arguments[index].of(self.block)]);
        fn wanted(&self) -> u32 = self.wanted;
        fn float(&self, value: f32) -> Floats<S> = Floats::splat(self.simd, value);
        fn int(&self, value: i32) -> Ints<S> = Ints(i32x8::splat(self.simd, value));
        fn only_round(&self) -> usize = 0;
        fn step_count(&self) -> usize = self.step_count;
        fn trailing(&self, index: usize) -> Floats<S> = self.argument(self.argument_count - 1 - index);
    }

    #[inline(always)]
    fn entry(&self, index: Ints<S>) -> [Floats<S>; 4] {
        let entries = each![lane < LANES => &self.table[(index.0[lane] as usize).min(self.table.len() - 1)]];
        each![channel < 4 => Floats::load(self.simd, &Block(each![lane < LANES => entries[lane][channel]]))]
    }

    #[inline(always)]
    fn entry_for_round(&self, round: usize, stride: usize, offset: usize) -> [Floats<S>; 4] {
        let entry = &self.table[(round * stride + offset).min(self.table.len() - 1)];
        each![channel < 4 => self.float(entry[channel])]
    }

    #[inline(always)]
    fn rarely<const N: usize>(
        &mut self,
        condition: Masks<S>,
        state: [Floats<S>; N],
        body: impl FnOnce(&mut Self, [Floats<S>; N]) -> [Floats<S>; N],
    ) -> [Floats<S>; N] {
        #[cold]
        #[inline(never)]
        fn out_of_line<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
            simd.vectorize(work)
        }
        if !condition.0.any_true() {
            return state;
        }
        merge(
            condition,
            out_of_line(
                self.simd,
                #[inline(always)]
                || body(self, state),
            ),
            state,
        )
    }

    #[inline(always)]
    fn give(&mut self, index: usize, value: Floats<S>) {
        if self.wanted >> index & 1 == 1 {
            self.memory[self.results[index].of(self.block)] = value.store();
        }
    }

    #[inline(always)]
    fn repeat<const N: usize>(
        &mut self,
        count: Floats<S>,
        mut state: [Floats<S>; N],
        mut body: impl FnMut(&mut Self, usize, Floats<S>, [Floats<S>; N]) -> [Floats<S>; N],
    ) -> [Floats<S>; N] {
        let mut index = self.float(0.0);
        for round in 0..MAX_ROUNDS {
            let active = index.less(count);
            if !active.0.any_true() {
                break;
            }
            state = merge(active, body(self, round, index, state), state);
            index = index + 1.0;
        }
        state
    }

    #[inline(always)]
    fn when<const N: usize>(
        &mut self,
        condition: Masks<S>,
        state: [Floats<S>; N],
        body: impl FnOnce(&mut Self) -> [Floats<S>; N],
    ) -> [Floats<S>; N] {
        if condition.0.any_true() { merge(condition, body(self), state) } else { state }
    }

    #[inline(always)]
    fn per_cell<const D: usize>(
        &mut self,
        round: usize,
        place: usize,
        cell: [Floats<S>; D],
        compute: impl FnOnce(&mut Self) -> [[Floats<S>; D]; 4],
    ) -> [[Floats<S>; D]; 4] {
        let entry = round * PLACES + place;
        if self.claim(entry, cell, None) {
            let computed = compute(self);
            let known = &mut self.cache[entry].vectors;
            for corner in 0..4 {
                for axis in 0..D {
                    known[corner][axis] = computed[corner][axis].store();
                }
            }
        }
        let known = &self.cache[entry].vectors;
        each![corner < 4 => each![axis < D => Floats::load(self.simd, &known[corner][axis])]]
    }

    #[inline(always)]
    fn fold_window<const D: usize, const N: usize>(
        &mut self,
        (round, place, cell, extra): (usize, usize, [Floats<S>; D], Floats<S>),
        [low, high]: [i32; 2],
        site: impl Fn(&mut Self, [Floats<S>; D]) -> Site<Floats<S>, D>,
        mut state: [Floats<S>; N],
        mut step: impl FnMut(&mut Self, [Floats<S>; N], Site<Floats<S>, D>) -> [Floats<S>; N],
    ) -> [Floats<S>; N] {
        let entry = round * PLACES + place;
        let stale = self.claim(entry, cell, Some(extra));
        let mut sites = std::mem::take(&mut self.cache[entry].sites);
        if stale {
            let side = high - low + 1;
            sites.resize(side.pow(D as u32) as usize, Default::default());
            for (number, known) in (0..).zip(&mut sites) {
                let offset = each![axis < D => self.float((number / side.pow(axis as u32) % side + low) as f32)];
                let Site { position, payload } = site(self, offset);
                for i in 0..4 + D {
                    known[i] = if i < 4 { payload[i].store() } else { position[i - 4].store() };
                }
            }
        }
        for known in &sites {
            let payload = each![i < 4 => Floats::load(self.simd, &known[i])];
            let position = each![axis < D => Floats::load(self.simd, &known[4 + axis])];
            state = step(self, state, Site { position, payload });
        }
        self.cache[entry].sites = sites;
        state
    }
}
