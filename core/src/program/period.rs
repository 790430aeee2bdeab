//! Rounds the steps of a point to whole lattice cells, and finds how to reduce a cell by them exactly.

use glam::{DMat4, DVec4};

use crate::kernels::Entry;

/// A shorter step, or component of one, is rounding noise.
pub const NEGLIGIBLE: f64 = 1e-4;
/// Past these an octave is far finer than a texel, and is left untiled.
const LONGEST_STEP: f64 = (1 << 24) as f64;
const LARGEST_DENOMINATOR: i128 = 1 << 31;

/// The nearest whole vector that is not zero, unless the step itself is.
pub fn rounded(step: DVec4) -> DVec4 {
    nearest(step, step, |candidate| candidate != DVec4::ZERO)
        .filter(|_| step.length() >= NEGLIGIBLE)
        .unwrap_or(DVec4::ZERO)
}

/// The nearest whole vector that will do, among those that keep to the axes of `used`.
fn nearest(step: DVec4, used: DVec4, will_do: impl Fn(DVec4) -> bool) -> Option<DVec4> {
    let plain = step.round();
    let nudges = (0..81).map(|number| DVec4::from_array([1, 3, 9, 27].map(|place| f64::from(number / place % 3 - 1))));
    let candidates = nudges
        .filter(|nudge| (0..4).all(|axis| nudge[axis] == 0.0 || used[axis].abs() >= NEGLIGIBLE / 4.0))
        .map(|nudge| plain + nudge);
    if will_do(plain) {
        Some(plain)
    } else {
        candidates.filter(|&candidate| will_do(candidate)).min_by(|a, b| a.distance(step).total_cmp(&b.distance(step)))
    }
}

/// The weights with which `basis` comes closest to `vector`, if it comes all the way.
pub fn combination(basis: &[DVec4], vector: DVec4) -> Option<DVec4> {
    let at = |index: usize| basis.get(index).copied().unwrap_or_default();
    let gram = DMat4::from_cols_array_2d(&std::array::from_fn(|i| {
        std::array::from_fn(|j| if i == j && i >= basis.len() { 1.0 } else { at(i).dot(at(j)) })
    }));
    let weights = gram.inverse() * DVec4::from_array(std::array::from_fn(|i| at(i).dot(vector)));
    let rest = vector - (0..4).map(|i| at(i) * weights[i]).sum::<DVec4>();
    (rest.length() <= 1e-5 * vector.length()).then_some(weights)
}

/// Whole steps, one for each true one.
pub struct Period {
    pub steps: Vec<DVec4>,
    /// Independent vectors of which every step is a whole combination, each with the step whose entries it takes.
    basis: Vec<(usize, DVec4)>,
}

impl Period {
    /// The first `in_space` steps are taken shortest first, and the rest after them, so a time loop never shrinks the tile.
    pub fn new(true_steps: &[DVec4], in_space: usize) -> Self {
        let mut order: Vec<_> =
            (0..true_steps.len()).filter(|&index| true_steps[index].length() >= NEGLIGIBLE).collect();
        order.sort_by(|&a, &b| {
            (a >= in_space).cmp(&(b >= in_space)).then(true_steps[a].length().total_cmp(&true_steps[b].length()))
        });
        let used = true_steps.iter().map(|step| step.abs()).sum();
        let mut period = Self { steps: vec![DVec4::ZERO; true_steps.len()], basis: Vec::new() };
        for index in order {
            let (before, whole): (Vec<_>, Vec<_>) =
                period.basis.iter().map(|&(index, step)| (true_steps[index], step)).unzip();
            period.steps[index] = match combination(&before, true_steps[index]) {
                Some(weights) => {
                    whole.iter().zip(rounded(weights).to_array()).map(|(&step, weight)| step * weight).sum()
                }
                None => {
                    let step = nearest(true_steps[index], used, |candidate| {
                        candidate != DVec4::ZERO && combination(&whole, candidate).is_none()
                    });
                    period.basis.extend(step.map(|step| (index, step)));
                    step.unwrap_or_default()
                }
            };
        }
        period
    }

    /// Parallel steps that are already whole are kept, though fewer cells then differ. Stripes so keep their slant.
    pub fn keeping_whole_steps(true_steps: &[DVec4], in_space: usize) -> Self {
        let period = Self::new(true_steps, in_space);
        let is_whole = |step: &DVec4| step.distance(step.round()) < NEGLIGIBLE && step.length() < LONGEST_STEP;
        let (&[(index, shortest)], true) = (period.basis.as_slice(), true_steps.iter().all(is_whole)) else {
            return period;
        };
        let steps: Vec<_> = true_steps.iter().map(|step| step.round()).collect();
        let divisor = |steps: &[DVec4]| {
            steps.iter().flat_map(DVec4::to_array).map(|component| component as i128).fold(0, gcd) as f64
        };
        Self { basis: vec![(index, shortest / divisor(&[shortest]) * divisor(&steps))], steps }
    }

    /// For each step, w and D such that c·w/D counts it in cell c. None if they would not fit 32 bits.
    fn duals(&self) -> Option<Vec<([i128; 4], i128)>> {
        if !self.steps.iter().all(|step| step.abs().max_element() <= LONGEST_STEP) {
            return None;
        }
        let rows: Vec<_> =
            self.basis.iter().map(|(_, step)| step.to_array().map(|component| component as i128)).collect();
        let subsets = (0u32..16).filter(|bits| bits.count_ones() as usize == rows.len());
        let axes = subsets
            .map(|bits| (0..4).filter(|axis| bits >> axis & 1 == 1).collect::<Vec<_>>())
            .max_by_key(|axes| determinant(&rows, axes).abs())?;
        let whole = determinant(&rows, &axes);

        let mut duals = vec![([0; 4], 1); self.steps.len()];
        for (row, &(index, _)) in self.basis.iter().enumerate() {
            // Cramer's rule: the determinant with this step replaced by each axis in turn.
            let with_axis = |axis: usize| {
                let mut rows = rows.clone();
                rows[row] = std::array::from_fn(|other| i128::from(other == axis));
                determinant(&rows, &axes)
            };
            let dual: [_; 4] = std::array::from_fn(with_axis);
            let divisor = dual.into_iter().fold(whole, gcd) * whole.signum();
            duals[index] = (
                dual.map(|component| component / divisor),
                Some(whole / divisor).filter(|&denominator| denominator < LARGEST_DENOMINATOR)?,
            );
        }
        Some(duals)
    }

    /// One octave's part of a kernel's table.
    pub fn entries(&self, true_steps: &[DVec4]) -> Vec<[f32; 4]> {
        let mut entries = vec![[0.0; 4]; true_steps.len() * Entry::COUNT];
        for (index, (dual, denominator)) in self.duals().into_iter().flatten().enumerate() {
            let high = |word: i128| (word as i32 >> 16) as f32;
            let low = |word: i128| (word & 0xFFFF) as f32;
            let shares = DVec4::from_array(dual.map(|component| component as f64 / denominator as f64));
            let entry = &mut entries[index * Entry::COUNT..];
            entry[Entry::Shear as usize] = (self.steps[index] - true_steps[index]).as_vec4().into();
            entry[Entry::Step as usize] =
                self.basis.iter().find(|(own, _)| *own == index).map_or([0.0; 4], |(_, step)| step.as_vec4().into());
            entry[Entry::Dual as usize] = shares.as_vec4().into();
            entry[Entry::DualHigh as usize] = dual.map(high);
            entry[Entry::DualLow as usize] = dual.map(low);
            entry[Entry::Denominator as usize] =
                [high(denominator), low(denominator), shares.abs().element_sum() as f32, 0.0];
        }
        entries
    }

    /// How many cells lie along the longest way to a repeat, counting the first `in_space` steps only. Streaks are short the other way on purpose.
    pub fn most_cells(&self, in_space: usize) -> Option<f64> {
        self.steps[..in_space].iter().map(|step| step.length()).filter(|&length| length > 0.0).reduce(f64::max)
    }
}

fn determinant(rows: &[[i128; 4]], axes: &[usize]) -> i128 {
    let Some((first, rest)) = rows.split_first() else { return 1 };
    let term = |place: usize| {
        first[axes[place]]
            * determinant(rest, &[&axes[..place], &axes[place + 1..]].concat())
            * if place.is_multiple_of(2) { 1 } else { -1 }
    };
    (0..axes.len()).map(term).sum()
}

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
