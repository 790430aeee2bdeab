//! Keeps the periodic functions of one coordinate in step when they are rounded to fit the tile.
//!
//! Say that x runs from 0 to 10 across the tile. `fract(x)` has 10 periods there, and `x mod 4` has 2½. Rounded apart
//! they get 10 and 3, and the planks that they draw together are shattered. Rounded together they get 12 and 3.
//!
//! A function's *frequency* is how many periods it has along u and along v. Functions are in step if their frequencies
//! are whole combinations of a few basic ones. So only those basic ones are rounded, and the rest follow from them.
//! That takes all the functions at once, so a first build of the program collects them and a second uses the result.

use std::collections::HashSet;

use glam::{DMat2, DVec2, DVec4, Vec4Swizzles};

use super::period::{NEGLIGIBLE, combination, rounded};

/// A pattern is stretched by up to this factor without a word.
const QUIET_STRETCH: f64 = 1.5;
/// A share of a period that is too small to see.
const SLACK: f64 = 2e-3;

/// One periodic function of one coordinate, along u and v or else along time.
pub(super) struct PeriodicUse {
    pub owner: u32,
    /// Along u, v and time. Either the first two or the third are 0.
    pub frequency: DVec4,
    pub period: f64,
    /// The whole frequency that it gets by itself. None for a function of a cell's index, which is not rounded.
    pub alone: Option<DVec4>,
    /// The operations that its coordinate comes through.
    pub lineage: HashSet<u32>,
}

/// A node whose pattern cannot keep both its size and its step with the others.
#[derive(Clone, Copy)]
pub struct Misfit {
    pub owner: u32,
    /// How far its coordinate runs across the tile.
    pub scale: f32,
    /// The nearest to that at which all are in step.
    pub fitting_scale: f32,
    /// Whether it has been stretched to that, and not left out of step.
    pub is_stretched: bool,
}

struct Choice {
    owner: u32,
    frequency: DVec4,
    whole: DVec4,
}

/// The whole frequencies of the functions that are not to be rounded by themselves.
#[derive(Default)]
pub struct JointFit {
    choices: Vec<Choice>,
    pub misfits: Vec<Misfit>,
}

impl JointFit {
    /// Rounds all the periodic functions together. The first `leading` come out as if the rest were not there.
    pub(super) fn new(uses: &[PeriodicUse], leading: usize) -> Self {
        let mut joint = fit(&uses[..leading]);
        if leading < uses.len() {
            let is_leading = |owner: u32| uses[..leading].iter().any(|used| used.owner == owner);
            let all = fit(uses);
            joint.choices.extend(all.choices.into_iter().filter(|choice| !is_leading(choice.owner)));
            joint.misfits.extend(all.misfits.into_iter().filter(|misfit| !is_leading(misfit.owner)));
        }
        joint
    }

    /// Whether the program has to be built again.
    pub fn changes_anything(&self) -> bool {
        !self.choices.is_empty()
    }

    pub(super) fn whole(&self, owner: u32, frequency: DVec4) -> Option<DVec4> {
        let is_it = |choice: &&Choice| choice.owner == owner && choice.frequency.abs_diff_eq(frequency, NEGLIGIBLE);
        self.choices.iter().find(is_it).map(|choice| choice.whole)
    }
}

/// Independent vectors, of which every frequency in a family is a whole combination.
#[derive(Clone)]
struct Basis(Vec<DVec4>);

impl Basis {
    /// How many times each vector counts in the frequency, unless it is no combination of them.
    fn weights(&self, frequency: DVec4) -> Option<DVec4> {
        combination(&self.0, frequency)
    }

    fn holds(&self, frequency: DVec4) -> bool {
        self.weights(frequency).is_some_and(|weights| weights.abs_diff_eq(weights.round(), SLACK))
    }

    /// The basis that also holds `frequency`, by Euclid's algorithm. None if its cells would be far smaller.
    fn with(&self, mut frequency: DVec4) -> Option<Self> {
        /// How many times smaller they may get.
        const FINEST: f64 = 12.5;

        let mut basis = self.clone();
        let mut fineness = 1.0;
        while !basis.holds(frequency) {
            let Some(weights) = basis.weights(frequency) else {
                basis.0.push(frequency);
                break;
            };
            let excess = weights - weights.round();
            let place = excess.abs().max_position();
            fineness /= excess[place].abs();
            if fineness > FINEST {
                return None;
            }
            let remainder = basis.0.iter().zip(excess.to_array()).map(|(&vector, share)| vector * share).sum();
            frequency = std::mem::replace(&mut basis.0[place], remainder);
        }
        basis.shorten();
        Some(basis)
    }

    /// Gauss's reduction: the shortest two vectors that span the same lattice.
    fn shorten(&mut self) {
        let [short, long] = self.0.as_mut_slice() else { return };
        loop {
            if long.length() < short.length() {
                std::mem::swap(short, long);
            }
            let shorter = *long - *short * (long.dot(*short) / short.length_squared()).round();
            if shorter.length() >= long.length() * (1.0 - SLACK) {
                return;
            }
            *long = shorter;
        }
    }

    /// The whole vectors that distort the pattern least. Growing or turning it evenly is far better than skewing it.
    fn rounded(&self) -> Vec<DVec4> {
        const SKEW_WEIGHT: f64 = 16.0;

        let &[first, second] = self.0.as_slice() else { return self.0.iter().map(|&vector| rounded(vector)).collect() };
        let exact = DMat2::from_cols(first.xy(), second.xy());
        let distortion = |whole: &DMat2| {
            let [a, b, c, d] = (*whole * exact.inverse()).to_cols_array();
            let even = DVec2::new(a + d - 2.0, b - c).length_squared();
            let skew = DVec2::new(a - d, b + c).length_squared();
            even + SKEW_WEIGHT * skew
        };
        let mut candidates = Vec::new();
        for whole_first in whole_neighbours(first.xy()) {
            // Where the second vector goes if it is turned and scaled as the first was.
            let change = whole_first.rotate(DVec2::new(first.x, -first.y)) / first.length_squared();
            let seconds = [change.rotate(second.xy()), second.xy()].into_iter().flat_map(whole_neighbours);
            candidates.extend(seconds.map(|whole_second| DMat2::from_cols(whole_first, whole_second)));
        }
        candidates.retain(|whole| whole.determinant() * exact.determinant() > 0.0);
        let best = candidates.into_iter().min_by(|a, b| distortion(a).total_cmp(&distortion(b)));
        match best {
            Some(whole) => [whole.x_axis, whole.y_axis].map(|vector| vector.extend(0.0).extend(0.0)).to_vec(),
            None => vec![rounded(first), rounded(second)],
        }
    }

    /// The function from a frequency of the family to its whole one.
    fn rounding(&self) -> impl Fn(DVec4) -> DVec4 {
        let whole_basis = self.rounded();
        move |frequency| {
            let weights = self.weights(frequency).unwrap_or_default().round();
            whole_basis.iter().zip(weights.to_array()).map(|(&vector, weight)| vector * weight).sum()
        }
    }
}

/// The whole vectors round a vector. A component that is whole already stays, so that what was level stays level.
fn whole_neighbours(vector: DVec2) -> impl Iterator<Item = DVec2> {
    let [xs, ys] = vector.to_array().map(|component| [(component + SLACK).floor(), (component - SLACK).ceil()]);
    xs.into_iter().flat_map(move |x| ys.map(|y| DVec2::new(x, y)))
}

/// How many times longer the longer of the two is.
fn stretch(frequency: DVec4, whole: DVec4) -> f64 {
    let ratio = whole.length() / frequency.length();
    ratio.max(ratio.recip())
}

impl PeriodicUse {
    fn is_in_time(&self) -> bool {
        self.frequency.z != 0.0
    }

    fn has_same_coordinate(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|used| used.frequency * used.period);
        own.abs_diff_eq(others, SLACK) || own.abs_diff_eq(-others, SLACK)
    }

    /// Whether the two are meant to be in step: they come from one coordinate, or this is a low harmonic of `slower`.
    fn goes_with(&self, slower: &Self) -> bool {
        const HIGHEST_HARMONIC: f64 = 16.0;
        let is_harmonic = Basis(vec![slower.frequency]).holds(self.frequency)
            && self.frequency.length() <= (HIGHEST_HARMONIC + SLACK) * slower.frequency.length()
            && stretch(slower.frequency, rounded(slower.frequency)) <= QUIET_STRETCH;
        self.is_in_time() == slower.is_in_time() && (is_harmonic || !self.lineage.is_disjoint(&slower.lineage))
    }

    fn misfit(&self, whole: DVec4, is_stretched: bool) -> Misfit {
        let [scale, fitting_scale] = [self.frequency, whole].map(|frequency| (frequency.length() * self.period) as f32);
        Misfit { owner: self.owner, scale, fitting_scale, is_stretched }
    }
}

/// Functions that are rounded together.
struct Family<'a> {
    basis: Basis,
    members: Vec<&'a PeriodicUse>,
}

impl Family<'_> {
    /// Whether rounding each by itself happens to keep them in step.
    fn is_in_step_already(&self) -> bool {
        let mut independent: Vec<DVec4> = Vec::new();
        let mut wholes: Vec<DVec4> = Vec::new();
        let rounded_first = self.members.iter().filter(|member| member.alone.is_some());
        for member in rounded_first.chain(self.members.iter().filter(|member| member.alone.is_none())) {
            let Some(weights) = combination(&independent, member.frequency).filter(|_| !independent.is_empty()) else {
                independent.push(member.frequency);
                wholes.push(member.alone.unwrap_or(member.frequency.round()));
                continue;
            };
            let implied: DVec4 = wholes.iter().zip(weights.to_array()).map(|(&whole, weight)| whole * weight).sum();
            if !implied.abs_diff_eq(member.alone.unwrap_or(implied.round()), 10.0 * SLACK) {
                return false;
            }
        }
        true
    }
}

fn fit(uses: &[PeriodicUse]) -> JointFit {
    /// Finding families takes time with the square of this.
    const MOST: usize = 1000;

    let mut slowest_first: Vec<_> = uses.iter().take(MOST).collect();
    slowest_first.sort_by(|a, b| a.frequency.length().total_cmp(&b.frequency.length()));
    let mut fit = JointFit::default();
    let mut families: Vec<Family> = Vec::new();
    for used in slowest_first {
        let mut misfit = None;
        let mut has_joined = false;
        for family in families.iter_mut().filter(|family| family.members.iter().any(|member| used.goes_with(member))) {
            let Some(basis) = family.basis.with(used.frequency) else { continue };
            let whole = basis.rounding()(used.frequency);
            let is_finer = !family.basis.holds(used.frequency) && basis.0.len() == family.basis.0.len();
            if is_finer && stretch(used.frequency, whole) > QUIET_STRETCH {
                let is_missed = family.members.iter().any(|member| member.has_same_coordinate(used));
                misfit = misfit.or(is_missed.then(|| used.misfit(whole, false)));
                continue;
            }
            family.basis = basis;
            family.members.push(used);
            has_joined = true;
            break;
        }
        if !has_joined {
            families.push(Family { basis: Basis(vec![used.frequency]), members: vec![used] });
            fit.misfits.extend(misfit);
        }
    }

    for family in families.iter().filter(|family| !family.is_in_step_already()) {
        let rounding = family.basis.rounding();
        let choice = |member: &&PeriodicUse| Choice {
            owner: member.owner,
            frequency: member.frequency,
            whole: rounding(member.frequency),
        };
        fit.choices.extend(family.members.iter().map(choice));
        let is_overstretched =
            |member: &&&PeriodicUse| stretch(member.frequency, rounding(member.frequency)) > QUIET_STRETCH;
        let worst = family.members.iter().find(is_overstretched);
        fit.misfits.extend(worst.map(|member| member.misfit(rounding(member.frequency), true)));
    }
    fit
}
