//! What a kernel may ask of the machine that runs it.

use std::ops::{Add, BitAnd, BitXor, Mul, Shl, Shr, Sub};

use super::{Mask, Real};

/// No loop runs longer, whatever count it is given.
pub const MAX_ROUNDS: usize = 32;

/// A 32-bit signed integer with wrapping arithmetic. `>>` extends the sign.
pub trait Word:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitXor<Output = Self>
    + Add<i32, Output = Self>
    + Mul<i32, Output = Self>
    + BitAnd<i32, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    type Float: Real;

    /// Converts a whole number. Outside the range of `i32` the result is unspecified.
    fn from_whole(value: Self::Float) -> Self;
    fn from_bits(value: Self::Float) -> Self;
    fn to_float(self) -> Self::Float;
    /// Reads the word as unsigned, and rounds to the nearest float.
    fn unsigned_to_float(self) -> Self::Float;
    fn bits_to_float(self) -> Self::Float;
    fn rotate_left(self, places: u32) -> Self;
    /// Half of the sign, which is −1, 0 or 1, that the lowest four bits choose.
    fn half_sign(self, signs: [i8; 16]) -> Self::Float;
    fn less(self, constant: i32) -> <Self::Float as Real>::Mask;
    fn equals(self, constant: i32) -> <Self::Float as Real>::Mask;
}

/// A point that belongs to a lattice cell, with four more numbers that describe it.
#[derive(Clone, Copy)]
pub struct Site<F, const D: usize> {
    pub position: [F; D],
    pub payload: [F; 4],
}

/// Several samples being evaluated in step, and the control flow open to them.
///
/// A lane's result never depends on its neighbours, so pictures do not depend on how they are split.
pub trait Lanes: Sized {
    type Float: Real<Mask = Self::Mask>;
    type Int: Word<Float = Self::Float>;
    type Mask: Mask<Real = Self::Float>;
    /// Which pass of a [`Lanes::repeat`] this is. All lanes agree on it.
    type Round: Copy;

    /// Whether [`Lanes::per_cell`] saves any work.
    const REMEMBERS_CELLS: bool = false;

    /// The kernel's argument at `index`.
    fn argument(&self, index: usize) -> Self::Float;
    /// One bit for each result that something reads. Work for the others can be left out.
    fn wanted(&self) -> u32;
    /// Sets the result at `index`.
    fn give(&mut self, index: usize, value: Self::Float);

    /// Along how many axes the kernel's lattice repeats. Its last arguments are a seed, and then a phase for each.
    fn step_count(&self) -> usize;
    /// The argument that has this many after it.
    fn trailing(&self, index: usize) -> Self::Float;
    /// Each lane's own entry of the kernel's table.
    fn entry(&self, index: Self::Int) -> [Self::Float; 4];
    /// The entry at `round × stride + offset`.
    fn entry_for_round(&self, round: Self::Round, stride: usize, offset: usize) -> [Self::Float; 4];

    fn float(&self, value: f32) -> Self::Float;
    fn int(&self, value: i32) -> Self::Int;
    /// The round to name outside any loop.
    fn only_round(&self) -> Self::Round;

    /// Applies `body` to the state once for each whole number below `count`, which it is also given.
    fn repeat<const N: usize>(
        &mut self,
        count: Self::Float,
        state: [Self::Float; N],
        body: impl FnMut(&mut Self, Self::Round, Self::Float, [Self::Float; N]) -> [Self::Float; N],
    ) -> [Self::Float; N];

    /// Replaces `state` by what `body` gives in the lanes where `condition` holds. Free if there are none.
    fn when<const N: usize>(
        &mut self,
        condition: Self::Mask,
        state: [Self::Float; N],
        body: impl FnOnce(&mut Self) -> [Self::Float; N],
    ) -> [Self::Float; N];

    /// [`Lanes::when`] for a condition that seldom holds. The CPU keeps `body` out of line.
    #[inline(always)]
    fn rarely<const N: usize>(
        &mut self,
        condition: Self::Mask,
        state: [Self::Float; N],
        body: impl FnOnce(&mut Self, [Self::Float; N]) -> [Self::Float; N],
    ) -> [Self::Float; N] {
        self.when(condition, state, |lanes| body(lanes, state))
    }

    /// Up to four vectors that depend only on the round, on `place` (below 5) and on `cell`.
    ///
    /// Neighbouring samples mostly share a cell, so the CPU remembers the last answer.
    fn per_cell<const D: usize, const N: usize, const COUNT: usize>(
        &mut self,
        round: Self::Round,
        place: usize,
        cell: [Self::Float; D],
        compute: impl FnOnce(&mut Self) -> [[Self::Float; N]; COUNT],
    ) -> [[Self::Float; N]; COUNT];

    /// Folds `step` over the sites at every offset within `range`, x varying fastest.
    ///
    /// A site may depend only on its offset and on the key, for it is remembered as in
    /// [`Lanes::per_cell`]. The key is a round, a place (below 5), a cell and one more number.
    fn fold_window<const D: usize, const N: usize>(
        &mut self,
        key: (Self::Round, usize, [Self::Float; D], Self::Float),
        range: [i32; 2],
        site: impl Fn(&mut Self, [Self::Float; D]) -> Site<Self::Float, D>,
        state: [Self::Float; N],
        step: impl FnMut(&mut Self, [Self::Float; N], Site<Self::Float, D>) -> [Self::Float; N],
    ) -> [Self::Float; N];

    /// Says that the next [`Lanes::fold_window`] looks only for the site that lies nearest to this point in a straight line,
    /// so that the CPU may leave out those that cannot be.
    #[inline(always)]
    fn seek_nearest<const D: usize>(&mut self, _point: [Self::Float; D]) {}
}
