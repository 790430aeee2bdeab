//! Makes a lattice repeat, so that a pattern tiles.
//!
//! One tile to the right, one up, or one loop later, a kernel's point has moved by a *step*. For each
//! octave the compiler rounds the steps to whole cells. Here the point is sheared to follow the
//! rounded steps, and each cell is reduced to its counterpart in the first tile before it is hashed.

use super::real::dot;
use super::{Lanes, Real, Word};

/// The table entries for one step of one octave.
#[derive(Clone, Copy)]
pub enum Entry {
    /// The rounded step less the true one.
    Shear,
    /// The rounded step.
    Step,
    /// w/D, where c·w/D counts how many of this step lie in cell c. It is 0 for a step that others make up.
    Dual,
    /// The upper and lower 16 bits of w.
    DualHigh,
    DualLow,
    /// The upper and lower 16 bits of D, and how far c·w/D can move from a cell to its neighbour.
    Denominator,
}

impl Entry {
    pub const COUNT: usize = 6;
}

/// One octave's part of the kernel's table. With no steps it changes nothing, and costs nothing.
pub struct Lattice<L: Lanes> {
    pub round: L::Round,
    /// How many entries of the table come before the first octave's.
    pub start: usize,
}

impl<L: Lanes> Copy for Lattice<L> {}
impl<L: Lanes> Clone for Lattice<L> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A cell that has been moved into the first tile.
pub struct Home<L: Lanes, const D: usize> {
    cell: [L::Float; D],
    /// Whether a neighbour may lie in another tile.
    is_near_edge: L::Mask,
}

impl<L: Lanes> Lattice<L> {
    #[inline(always)]
    pub fn of(round: L::Round) -> Self {
        Self { round, start: 0 }
    }

    #[inline(always)]
    fn entry<const N: usize>(self, lanes: &L, step: usize, entry: Entry) -> [L::Float; N] {
        let entry = lanes.entry_for_round(
            self.round,
            lanes.step_count() * Entry::COUNT,
            self.start + step * Entry::COUNT + entry as usize,
        );
        each![i < N => entry[i]]
    }

    #[inline(always)]
    pub fn sheared<const D: usize>(self, lanes: &L, mut point: [L::Float; D]) -> [L::Float; D] {
        for step in 0..lanes.step_count() {
            let shear: [_; D] = self.entry(lanes, step, Entry::Shear);
            point = each![axis < D => lanes.trailing(lanes.step_count() - 1 - step).mul_add(shear[axis], point[axis])];
        }
        point
    }

    /// Most cells lie well inside a tile, where floats are enough and all within `reach` move together.
    #[inline(always)]
    pub fn home<const D: usize>(self, lanes: &L, cell: [L::Float; D], reach: f32) -> Home<L, D> {
        let mut home = Home { cell, is_near_edge: lanes.float(0.0).less(0.0) };
        for step in 0..lanes.step_count() {
            let count = dot(cell, self.entry(lanes, step, Entry::Dual));
            let margin =
                count.abs().mul_add(1e-6, self.entry::<3>(lanes, step, Entry::Denominator)[2] * (reach + 0.01));
            let (whole, step): (_, [_; D]) = ((count - margin).floor(), self.entry(lanes, step, Entry::Step));
            home.is_near_edge = home.is_near_edge | (count + margin).at_least(whole + 1.0);
            home.cell = each![axis < D => (-whole).mul_add(step[axis], home.cell[axis])];
        }
        home
    }

    /// The cell that stands for the one at `offset` from `home`.
    #[inline(always)]
    pub fn neighbour<const D: usize>(self, lanes: &mut L, home: &Home<L, D>, offset: [L::Float; D]) -> [L::Float; D] {
        let cell = each![axis < D => home.cell[axis] + offset[axis]];
        if lanes.step_count() == 0 {
            return cell;
        }
        lanes.rarely(
            home.is_near_edge,
            cell,
            #[inline(always)]
            |lanes, cell| self.reduced(lanes, cell),
        )
    }

    /// The cell to hash in place of one in the first tile: the same, unless the graph has a seed.
    #[inline(always)]
    pub fn seeded<const D: usize>(lanes: &L, mut cell: [L::Float; D]) -> [L::Float; D] {
        cell[0] = cell[0] + lanes.trailing(lanes.step_count());
        cell
    }

    /// Exact: the float count is rounded to nearest, and integers say whether that was one too many.
    #[inline(always)]
    pub fn reduced<const D: usize>(self, lanes: &L, cell: [L::Float; D]) -> [L::Float; D] {
        let mut reduced = each![axis < D => L::Int::from_whole(cell[axis])];
        for step in 0..lanes.step_count() {
            let [high, low]: [[_; D]; 2] =
                [self.entry(lanes, step, Entry::DualHigh), self.entry(lanes, step, Entry::DualLow)];
            let [upper, lower] = self.entry(lanes, step, Entry::Denominator);
            let count = L::Int::from_whole((dot(cell, self.entry(lanes, step, Entry::Dual)) + 0.5).floor());
            let mut rest = count * joined::<L>(upper, lower) * -1;
            for axis in 0..D {
                rest = rest + L::Int::from_whole(cell[axis]) * joined::<L>(high[axis], low[axis]);
            }
            let (count, step): (_, [_; D]) = (count + (rest >> 31), self.entry(lanes, step, Entry::Step));
            reduced = each![axis < D => reduced[axis] - count * L::Int::from_whole(step[axis])];
        }
        each![axis < D => reduced[axis].to_float()]
    }
}

#[inline(always)]
fn joined<L: Lanes>(high: L::Float, low: L::Float) -> L::Int {
    (L::Int::from_whole(high) << 16) + L::Int::from_whole(low)
}

/// A whole point → its counterpart in the first tile.
#[derive(Clone, Copy)]
pub struct Reduce<const D: usize> {}

impl<const D: usize> super::Formula for Reduce<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let cell = Lattice::of(lanes.only_round()).reduced(lanes, each![axis < D => lanes.argument(axis)]);
        for (axis, &component) in cell.iter().enumerate() {
            lanes.give(axis, component);
        }
    }
}
