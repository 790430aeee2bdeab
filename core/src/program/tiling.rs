//! Makes a program repeat, so that its picture tiles or its animation loops.
//!
//! Two terms are needed.
//!
//! - A value's **step** along an axis is how much it grows one tile to the right, one tile up, or one loop later.
//!   A value with no steps is periodic, and so is any function of such values. Sums, and products with constants, carry
//!   steps along. Any other use of a value with a step does not repeat.
//! - A value's **wrapped** form stands in for it in those other uses. It is what the value is in the first tile.
//!
//! Take `white_noise(floor(5.3 · u))`. The input u has a step of 1, so `5.3 · u` has one of 5.3.
//!
//! 1. The floor needs a whole number of cells across the tile. So the step is rounded to 5, and the coordinate is
//!    sheared by `−0.3 · u` to match.
//! 2. The cell's index still has a step, since the next tile has cells 5 to 9. A graph may subtract the index from the
//!    coordinate, where the two steps cancel, so that is the value that the floor gives.
//! 3. White noise is not linear, so it gets the index's wrapped form: the index modulo 5. The picture now repeats.
//!
//! In a program that does not repeat nothing has steps, and each operation here is the plain one.

use glam::DVec4;

use super::facts::{Axis, is_significant};
use super::operation::Code;
use super::period::{Period, rounded};
use super::{Basic, Builder, Float, KernelUse, Table};
use crate::kernels::{Kernel, MAX_ROUNDS, Real};

/// How a kernel's point is scaled from one round to the next.
#[derive(Clone, Copy)]
pub struct Octaves<'p> {
    pub count: Float<'p>,
    pub lacunarity: Float<'p>,
}

/// How a pattern's first octave was changed to fit the tile.
#[derive(Clone, Copy)]
pub struct Fit {
    /// The scale in effect over the scale asked for.
    pub ratio: f32,
    /// How many cells lie along the tile's longer side.
    pub cells: f32,
}

/// How a lattice is rounded to fit the tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Fitting {
    /// To the nearest that repeats.
    Alone,
    /// Together with the other periodic functions of the same coordinates.
    InStep,
}

/// The steps of a point, along those axes where it has any.
struct Steps<'p> {
    axes: Vec<Axis>,
    phases: Vec<Float<'p>>,
    steps: Vec<DVec4>,
    in_space: usize,
}

impl<'p> Float<'p> {
    pub(super) fn step(self, axis: Axis) -> Option<f64> {
        self.builder.facts(self.value).steps[axis as usize]
    }

    pub(super) fn constant_along(self, axis: Axis) -> Option<f64> {
        self.now().filter(|_| axis != Axis::Time || !self.builder.facts(self.value).depends_on_time).map(f64::from)
    }

    /// Whether it can change from one tile or loop to the next. This is so only in a program that repeats.
    pub fn has_steps(self) -> bool {
        Axis::ALL.into_iter().any(|axis| self.step(axis).is_some())
    }

    /// Whether it does change from one tile or loop to the next, with the parameters as they are now.
    pub fn drifts(self) -> super::Truth<'p> {
        super::Truth(
            self.builder
                .parameter(f32::from(Axis::ALL.into_iter().filter_map(|axis| self.step(axis)).any(is_significant))),
        )
    }

    /// Its form without steps, if it has one.
    pub fn wrapped(self) -> Self {
        Self { value: self.builder.facts(self.value).wrapped.unwrap_or(self.value), ..self }
    }

    /// Declares that `wrapped` may stand for this value wherever its steps would spoil the repeat.
    pub fn with_wrapped(self, wrapped: Self) -> Self {
        if self.has_steps() {
            self.builder.amend(self.value, |facts| facts.wrapped = Some(wrapped.value));
        }
        self
    }

    /// The value where it must repeat: at a map, say. If it does not, the current owner is blamed.
    pub fn require_periodic(self) -> Self {
        if self.has_steps() { self.builder.basic(Basic::RequirePeriodic, &[self]) } else { self }
    }

    /// For a value that was evaluated inside one tile, and so repeats whatever it is made of.
    pub fn within_tile(self) -> Self {
        self.builder.basic(Basic::WithinTile, &[self])
    }

    /// Made to move by whole periods, for a function that has this period.
    pub fn repeating(self, period: impl crate::kernels::Operand<Self>) -> Self {
        self.builder.repeating(&[self], self.lift(period))[0]
    }

    /// [`Float::repeating`], kept in step with the other periodic functions of the same coordinate.
    pub fn repeating_in_step(self, period: Self) -> Self {
        let builder = self.builder;
        let Some(period) = period.now() else { return self.wrapped() };
        let found = builder.steps_of(&[self.wrapped()], period);
        let alone: Vec<_> = found.steps.iter().map(|&step| rounded(step)).collect();
        let together = builder.kept_in_step(&[self], period, &found.axes, &alone);
        builder.sheared(&[self.wrapped()], &found, &together.unwrap_or(alone), period)[0]
    }
}

impl Builder {
    /// Makes the program repeat each time that `phase`, an input or a parameter, grows by 1.
    pub fn repeat_along(&self, axis: Axis, phase: Float<'_>) {
        let mut phases = self.phases.get();
        phases[axis as usize] = Some(phase.value);
        self.phases.set(phases);
        self.set_step(axis, phase, 1.0);
    }

    /// Declares that an input or a parameter grows by `step` with each repeat along the axis.
    pub fn set_step(&self, axis: Axis, value: Float<'_>, step: f64) {
        self.amend(value.value, |facts| {
            facts.steps[axis as usize] = Some(step);
            facts.depends_on_time = axis == Axis::Time;
        });
    }

    /// Gives every lattice other hashes. A whole number; 0 leaves them as in Blender.
    pub fn set_seed(&self, seed: Float<'_>) {
        self.seed.set(Some(seed.value));
    }

    pub fn seed(&self) -> Float<'_> {
        self.seed.get().map_or_else(|| self.literal(0.0), |value| Float { builder: self, value })
    }

    /// In units of `period`.
    fn steps_of<'p>(&'p self, point: &[Float<'p>], period: f32) -> Steps<'p> {
        let mut found = Steps { axes: Vec::new(), phases: Vec::new(), steps: Vec::new(), in_space: 0 };
        for (axis, phase) in Axis::ALL.into_iter().zip(self.phases.get()) {
            if let Some(value) = phase.filter(|_| point.iter().any(|component| component.step(axis).is_some())) {
                let step = DVec4::from_array(std::array::from_fn(|i| {
                    point.get(i).and_then(|component| component.step(axis)).unwrap_or(0.0)
                })) / f64::from(period);
                found.axes.push(axis);
                found.phases.push(Float { builder: self, value });
                found.steps.push(if step.is_finite() { step } else { DVec4::ZERO });
                found.in_space += usize::from(axis != Axis::Time);
            }
        }
        found
    }

    /// The point, moved so that its steps are `whole`, and then taken to have none.
    fn sheared<'p>(&'p self, point: &[Float<'p>], found: &Steps<'p>, whole: &[DVec4], period: f32) -> Vec<Float<'p>> {
        let shear = |(axis, &component): (usize, &Float<'p>)| {
            let shears = found.phases.iter().zip(whole.iter().zip(&found.steps));
            let moved = || {
                shears.fold(component, |sum, (phase, (whole, step))| {
                    phase.mul_add(self.parameter((whole[axis] - step[axis]) as f32 * period), sum)
                })
            };
            if component.has_steps() { self.basic(Basic::AssumePeriodic, &[moved()]) } else { component }
        };
        point.iter().enumerate().map(shear).collect()
    }

    /// The point, made to move by whole periods, for a function that has this period along each of its axes.
    pub fn repeating<'p>(&'p self, point: &[Float<'p>], period: Float<'p>) -> Vec<Float<'p>> {
        let point = all_wrapped(point);
        let Some(period) = period.now() else { return point };
        let found = self.steps_of(&point, period);
        self.sheared(&point, &found, &found.steps.iter().map(|&step| rounded(step)).collect::<Vec<_>>(), period)
    }

    /// By what share [`Builder::repeating`] would stretch or turn a pattern whose period is 1, at most.
    pub fn distortion<'p>(&'p self, point: &[Float<'p>]) -> f64 {
        let found = self.steps_of(&all_wrapped(point), 1.0);
        let moving = found.steps[..found.in_space].iter().filter(|step| is_significant(step.length()));
        moving.map(|&step| rounded(step).distance(step) / step.length()).fold(0.0, f64::max)
    }

    /// The cell of the unit lattice that the point lies in.
    ///
    /// In sums with coordinates it keeps the point's steps. Anywhere else it is the cell's counterpart in the first tile.
    pub fn cells<'p>(&'p self, point: &[Float<'p>]) -> Vec<Float<'p>> {
        let (fitted, reduce) = self.lattice(point, Fitting::InStep);
        let cells: Vec<_> = fitted.iter().map(|component| component.floor()).collect();
        let point = all_wrapped(point);
        let reduced = reduce(&cells);
        let form = |axis: usize| {
            if point[axis].has_steps() {
                (point[axis] + (cells[axis] - fitted[axis])).with_wrapped(reduced[axis])
            } else {
                cells[axis]
            }
        };
        (0..point.len()).map(form).collect()
    }

    /// The point made to move by whole cells, and the function that takes a cell to its counterpart in the first tile.
    pub fn lattice<'p>(
        &'p self,
        point: &[Float<'p>],
        fitting: Fitting,
    ) -> (Vec<Float<'p>>, impl Fn(&[Float<'p>]) -> Vec<Float<'p>> + use<'p>) {
        let found = self.steps_of(&all_wrapped(point), 1.0);
        let step_count = found.steps.len();
        let mut period = Period::keeping_whole_steps(&found.steps, found.in_space);
        if fitting == Fitting::InStep
            && let Some(together) = self.kept_in_step(point, 1.0, &found.axes, &period.steps)
        {
            period = Period::keeping_whole_steps(&together, found.in_space);
        }
        let point = all_wrapped(point);
        let table = (step_count > 0).then(|| self.table(Table::row(period.entries(&found.steps))).0);
        let reduce = move |cell: &[Float<'p>]| {
            let code = Code::Kernel(KernelUse { kernel: Kernel::Reduce { dimensions: cell.len() }, table, step_count });

            if table.is_none() { cell.to_vec() } else { self.record(code, cell, 0).parts::<4>()[..cell.len()].to_vec() }
        };
        (self.sheared(&point, &found, &period.steps, 1.0), reduce)
    }

    /// The first `N` results of a kernel that hashes a lattice. Its table starts with `own_entries`.
    pub fn on_lattice<'p, const N: usize>(
        &'p self,
        kernel: Kernel,
        point: &[Float<'p>],
        rest: &[Float<'p>],
        octaves: Option<Octaves<'p>>,
        own_entries: &[[f32; 4]],
    ) -> [Float<'p>; N] {
        let point = all_wrapped(point);
        let rounds = octaves.map_or(1, |octaves| {
            octaves.count.now().map_or(MAX_ROUNDS, |count| (count.ceil() as usize).clamp(1, MAX_ROUNDS))
        });
        // A lacunarity that varies gives each sample steps of its own, and so nothing can be fitted.
        let lacunarity = octaves.map_or(Some(1.0), |octaves| octaves.lacunarity.now());
        let found = self.steps_of(if lacunarity.is_some() { &point } else { &[] }, 1.0);
        let mut entries = own_entries.to_vec();
        for frequency in std::iter::successors(Some(1f32), |frequency| Some(frequency * lacunarity?)).take(rounds) {
            let steps: Vec<_> = found
                .steps
                .iter()
                .map(|&step| step * f64::from(frequency))
                .map(|step| if step.is_finite() { step } else { DVec4::ZERO })
                .collect();
            entries.extend(Period::new(&steps, found.in_space).entries(&steps));
        }
        let table = (!entries.is_empty()).then(|| self.table(Table::row(entries)).0);
        let phases = found.phases.iter().map(|&phase| self.basic(Basic::AssumePeriodic, &[phase]));
        let is_on_slice = || point[2..].iter().all(|axis| self.facts(axis.value).is_level_now);
        let hint = kernel.is_told_of_slices().then(|| self.parameter(f32::from(is_on_slice())));
        let arguments: Vec<_> =
            point.iter().chain(rest).copied().chain(hint).chain([self.seed()]).chain(phases).collect();
        self.record(
            Code::Kernel(KernelUse { kernel, table, step_count: found.steps.len() }),
            &arguments,
            if lacunarity.is_some() { point.len() } else { 0 },
        )
        .parts()
    }

    /// What fitting the point to a lattice of this period does to it. None if it does not move across the tile.
    pub fn fit<'p>(&'p self, point: &[Float<'p>], period: f32) -> Option<Fit> {
        let found = self.steps_of(&all_wrapped(point), period);
        let whole = Period::new(&found.steps, found.in_space);
        let total = |steps: &[DVec4]| steps[..found.in_space].iter().map(|step| step.length()).sum::<f64>();
        Some(Fit {
            cells: whole.most_cells(found.in_space)? as f32,
            ratio: (total(&whole.steps) / total(&found.steps)) as f32,
        })
    }
}

fn all_wrapped<'p>(point: &[Float<'p>]) -> Vec<Float<'p>> {
    point.iter().map(|component| component.wrapped()).collect()
}
