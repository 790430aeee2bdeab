//! [`Lanes`] on the processor's vector registers, with lattice work remembered from one block to the next.

use fearless_simd::{Simd, SimdBase, SimdMask, i32x16};

use super::memory::{Block, Column, Frame, LANES};
use super::simd::{Floats, Ints, Masks, inlined};
use crate::kernels::{Lanes, MAX_ROUNDS, Mask, Real, Site, Word};
use crate::program::Instruction;

const PLACES: usize = 5;
const MAX_ARGUMENTS: usize = 17;
const MAX_RESULTS: usize = 12;

/// What was last computed for one round and place, and the key that it was computed for.
#[derive(Clone, Default)]
struct Remembered {
    key: [Block; 5],
    /// The address of the instruction that wrote it.
    owner: usize,
    vectors: [[Block; 4]; 4],
    /// The payload and then the position of each.
    sites: Vec<[Block; 8]>,
    /// The places of the sites that can be the nearest, in order.
    shortlist: Vec<usize>,
    /// The point that the shortlist was made for, or else the last one that was sought from.
    anchor: [Block; 4],
}

/// How far a point may stray from its anchor, in cells, before the shortlist is made again.
const ANCHOR_RADIUS: f32 = 0.05;

#[inline(always)]
fn distance_squared<S: Simd, const D: usize>(point: [Floats<S>; D], other: &[Block]) -> Floats<S> {
    let mut sum = point[0].lift(0.0);
    for axis in 0..D {
        let gap = point[axis] - Floats::load(sum.origin(), &other[axis]);
        sum = gap.mul_add(gap, sum);
    }
    sum
}

impl Remembered {
    /// For this many new sites, any of which can be the nearest.
    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        if self.sites.len() != count {
            self.sites.resize(count, Default::default());
            // That of a larger window can be just as long as this one's whole list.
            self.shortlist.clear();
        }
        self.list_all();
    }

    #[inline(always)]
    fn list_all(&mut self) {
        if self.shortlist.len() != self.sites.len() {
            self.shortlist.clear();
            self.shortlist.extend(0..self.sites.len());
        }
    }

    /// By the triangle inequality, a site that is over two such radii farther from the anchor than the nearest one stays farther.
    #[inline(always)]
    fn narrow<S: Simd, const D: usize>(&mut self, mut point: [Floats<S>; D], is_new: bool) {
        let strayed = distance_squared(point, &self.anchor);
        let is_short = self.shortlist.len() < self.sites.len();
        if is_short && strayed.less(ANCHOR_RADIUS * ANCHOR_RADIUS).0.all_true() {
            return;
        }
        // A point that moves fast would leave each shortlist at once.
        let is_slow =
            !is_new && strayed.less(if is_short { 4.0 } else { 0.5 } * ANCHOR_RADIUS * ANCHOR_RADIUS).0.all_true();
        // Points keep their course, so an anchor that is cast ahead lasts twice as long.
        let lead = strayed.lift(0.9 * ANCHOR_RADIUS) / (strayed.sqrt() + 1e-6);
        for (coordinate, anchor) in point.iter_mut().zip(&mut self.anchor) {
            if is_slow {
                *coordinate = (*coordinate - Floats::load(strayed.origin(), anchor)).mul_add(lead, *coordinate);
            }
            *anchor = coordinate.store();
        }
        if !is_slow {
            return self.list_all();
        }
        let mut least = point[0].lift(f32::MAX);
        for site in &self.sites {
            least = distance_squared(point, &site[4..]).min(least);
        }
        let reach = least.sqrt() + 2.01 * ANCHOR_RADIUS;
        self.shortlist.clear();
        for (place, site) in self.sites.iter().enumerate() {
            if !distance_squared(point, &site[4..]).greater(reach * reach).0.all_true() {
                self.shortlist.push(place);
            }
        }
    }
}

/// Lattice work kept from one block of samples to the next, until another kernel needs the room.
pub struct CellCache(Box<[Remembered]>);

impl Default for CellCache {
    fn default() -> Self {
        Self(vec![Remembered::default(); MAX_ROUNDS * PLACES].into())
    }
}

/// One block of samples, inside a run of a kernel over a batch.
pub struct SimdLanes<'a, S: Simd> {
    pub simd: S,
    pub block: usize,
    arguments: [Column<'a>; MAX_ARGUMENTS],
    results: [Column<'a>; MAX_RESULTS],
    wanted: u32,
    argument_count: usize,
    step_count: usize,
    table: &'a [[f32; 4]],
    owner: usize,
    cache: &'a mut [Remembered],
    sought: Option<[Floats<S>; 4]>,
}

impl<'a, S: Simd> SimdLanes<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        frame: Frame<'a>,
        instruction: &Instruction,
        cache: &'a mut CellCache,
        table: &'a [[f32; 4]],
        step_count: usize,
    ) -> Self {
        let mut arguments = [frame.result(None); _];
        let mut results = [frame.result(None); _];
        for (column, &slot) in arguments.iter_mut().zip(&instruction.arguments) {
            *column = frame.column(slot);
        }
        for (column, &register) in results.iter_mut().zip(&instruction.results) {
            *column = frame.result(register);
        }
        Self {
            simd,
            block: 0,
            arguments,
            results,
            wanted: instruction.wanted(),
            argument_count: instruction.arguments.len(),
            step_count,
            table,
            owner: std::ptr::from_ref(instruction).addr(),
            cache: &mut cache.0,
            sought: None,
        }
    }

    /// Whether the entry has to be computed again. Either way it has this key afterwards.
    #[inline(always)]
    fn claim<const D: usize>(&mut self, entry: usize, cell: [Floats<S>; D], extra: Option<Floats<S>>) -> bool {
        let entry = &mut self.cache[entry];
        let mut changed = i32x16::splat(self.simd, 0);
        for (part, known) in cell.iter().zip(&entry.key) {
            changed |= (Ints::from_bits(*part) ^ Ints::from_bits(Floats::load(self.simd, known))).0;
        }
        if let Some(extra) = extra {
            changed |= (Ints::from_bits(extra) ^ Ints::from_bits(Floats::load(self.simd, &entry.key[4]))).0;
        }
        if changed.simd_eq(0).all_true() && entry.owner == self.owner {
            return false;
        }
        for (part, known) in cell.iter().zip(&mut entry.key) {
            *known = part.store();
        }
        if let Some(extra) = extra {
            entry.key[4] = extra.store();
        }
        entry.owner = self.owner;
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

    const REMEMBERS_CELLS: bool = true;

    inlined! {
        fn argument(&self, index: usize) -> Floats<S> = Floats::load(self.simd, &self.arguments[index].at(self.block).get());
        fn wanted(&self) -> u32 = self.wanted;
        fn float(&self, value: f32) -> Floats<S> = Floats::splat(self.simd, value);
        fn int(&self, value: i32) -> Ints<S> = Ints(i32x16::splat(self.simd, value));
        fn only_round(&self) -> usize = 0;
        fn step_count(&self) -> usize = self.step_count;
        fn trailing(&self, index: usize) -> Floats<S> = self.argument(self.argument_count - 1 - index);
    }

    #[inline(always)]
    fn entry(&self, index: Ints<S>) -> [Floats<S>; 4] {
        let entries = each![lane < LANES => &self.table[(index.0[lane] as usize).min(self.table.len() - 1)]];
        Floats::transposed(self.simd, entries)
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
        self.results[index].at(self.block).set(value.store());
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
    fn per_cell<const D: usize, const N: usize, const COUNT: usize>(
        &mut self,
        round: usize,
        place: usize,
        cell: [Floats<S>; D],
        compute: impl FnOnce(&mut Self) -> [[Floats<S>; N]; COUNT],
    ) -> [[Floats<S>; N]; COUNT] {
        let entry = round * PLACES + place;
        if self.claim(entry, cell, None) {
            let computed = compute(self);
            let known = &mut self.cache[entry].vectors;
            for vector in 0..COUNT {
                for part in 0..N {
                    known[vector][part] = computed[vector][part].store();
                }
            }
            return computed;
        }
        let known = &self.cache[entry].vectors;
        each![vector < COUNT => each![part < N => Floats::load(self.simd, &known[vector][part])]]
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
        let cache = std::mem::take(&mut self.cache);
        let remembered = &mut cache[entry];
        if stale {
            let side = high - low + 1;
            remembered.make_room(side.pow(D as u32) as usize);
            for (number, known) in (0..).zip(&mut remembered.sites) {
                let offset = each![axis < D => self.float((number / side.pow(axis as u32) % side + low) as f32)];
                let Site { position, payload } = site(self, offset);
                for i in 0..4 + D {
                    known[i] = if i < 4 { payload[i].store() } else { position[i - 4].store() };
                }
            }
        }
        let is_sought = self.sought.is_some();
        if let Some(point) = self.sought.take() {
            remembered.narrow(each![axis < D => point[axis]], stale);
        }
        for turn in 0..if is_sought { remembered.shortlist.len() } else { remembered.sites.len() } {
            let known = &remembered.sites[if is_sought { remembered.shortlist[turn] } else { turn }];
            let payload = each![i < 4 => Floats::load(self.simd, &known[i])];
            let position = each![axis < D => Floats::load(self.simd, &known[4 + axis])];
            state = step(self, state, Site { position, payload });
        }
        self.cache = cache;
        state
    }

    #[inline(always)]
    fn seek_nearest<const D: usize>(&mut self, point: [Floats<S>; D]) {
        self.sought = Some(each![axis < 4 => point[axis % D]]);
    }
}

#[cfg(test)]
mod tests {
    use super::Remembered;

    #[test]
    fn a_window_in_2d_does_not_inherit_a_shortlist_of_nine_from_one_in_3d() {
        let mut remembered = Remembered::default();
        remembered.make_room(27);
        remembered.shortlist.retain(|place| place % 3 == 0);
        remembered.make_room(9);
        assert_eq!(remembered.shortlist, Vec::from_iter(0..9));
    }
}
