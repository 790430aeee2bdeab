//! Moves values between the registers of a caller and of a callee.
//!
//! These loops are compiled for each instruction set too. A wide load of what narrow stores have just written stalls.

use fearless_simd::{Simd, SimdMask};

use super::memory::{BLOCKS, Column};
use super::simd::{Floats, Masks};
use crate::kernels::{Mask, Real};
use crate::vectors::Job;

/// The blocks that take part in a call.
#[derive(Clone, Copy)]
pub struct Route {
    /// For each: its place in the caller's registers, and in the callee's.
    places: [(u8, u8); BLOCKS],
    length: usize,
}

impl Route {
    pub fn new(places: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut route = Self { places: [(0, 0); BLOCKS], length: 0 };
        places.for_each(|(outer, inner)| route.push(outer, inner));
        route
    }

    #[inline(always)]
    fn push(&mut self, outer: usize, inner: usize) {
        self.places[self.length] = (outer as u8, inner as u8);
        self.length += 1;
    }

    /// With the blocks before and after each of its own, of which there are this many in all.
    pub fn with_blocks_beside(&self, blocks: usize) -> Self {
        let own = self.places().iter().fold(0u128, |set, &(outer, _)| set | 1 << outer);
        let widened = own | own << 1 | own >> 1;
        Self::new((0..blocks).filter(|block| widened >> block & 1 == 1).zip(0..))
    }

    pub fn block_count(&self) -> usize {
        self.length
    }

    #[inline(always)]
    fn places(&self) -> &[(u8, u8)] {
        &self.places[..self.length]
    }
}

/// What the first argument of a call has to be, for a sample to take part.
#[derive(Clone, Copy)]
pub enum Test {
    NotZero,
    Above(f32),
}

#[derive(Clone, Copy)]
pub struct Condition<'a> {
    pub test: Test,
    pub values: Column<'a>,
}

impl Condition<'_> {
    #[inline(always)]
    fn holds<S: Simd>(self, simd: S, block: usize) -> Masks<S> {
        let values = Floats::load(simd, &self.values.at(block).get());
        match self.test {
            Test::NotZero => !values.equals(0.0),
            Test::Above(threshold) => values.greater(threshold),
        }
    }
}

/// Adds each block that has such a sample to an empty route, so that they lie side by side in the callee.
pub struct Gather<'a> {
    pub condition: Condition<'a>,
    pub blocks: usize,
    pub route: &'a mut Route,
}

impl Job for Gather<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for block in 0..self.blocks {
            if self.condition.holds(simd, block).0.any_true() {
                self.route.push(block, self.route.length);
            }
        }
    }
}

/// Copies an argument into the callee.
pub struct CopyIn<'a> {
    pub route: &'a Route,
    pub outer: Column<'a>,
    pub inner: Column<'a>,
}

impl Job for CopyIn<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for &(outer, inner) in self.route.places() {
            self.inner.at(inner.into()).set(Floats::load(simd, &self.outer.at(outer.into()).get()).store());
        }
    }
}

/// Copies a result back: for every sample, or only for those that meet the condition.
pub struct CopyOut<'a> {
    pub route: &'a Route,
    pub outer: Column<'a>,
    pub inner: Column<'a>,
    pub condition: Option<Condition<'a>>,
}

impl Job for CopyOut<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        // If the compiler saw that a block is read from where it is written, it would use a masked store, which is slow on AMD.
        let before = std::hint::black_box(self.outer);
        for &(outer, inner) in self.route.places() {
            let mut value = Floats::load(simd, &self.inner.at(inner.into()).get());
            if let Some(condition) = self.condition {
                let kept = Floats::load(simd, &before.at(outer.into()).get());
                value = condition.holds(simd, outer.into()).select(value, kept);
            }
            self.outer.at(outer.into()).set(value.store());
        }
    }
}

/// Gives the first blocks of a register one value.
pub struct Fill<'a> {
    pub register: Column<'a>,
    pub blocks: usize,
    pub value: f32,
}

impl Job for Fill<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for block in 0..self.blocks {
            self.register.at(block).set(Floats::splat(simd, self.value).store());
        }
    }
}
