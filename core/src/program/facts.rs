//! What the builder knows about each operation as it is recorded, and how [steps](super::tiling) pass through arithmetic.

use super::Basic;
use super::operation::{InputSet, Value};
use super::period::NEGLIGIBLE;

/// The directions in which a program can repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    U,
    V,
    Time,
}

impl Axis {
    pub(super) const ALL: [Self; 3] = [Self::U, Self::V, Self::Time];
}

#[derive(Clone, Default)]
pub(super) struct Facts {
    pub inputs: InputSet,
    /// One bit for each loop whose rounds it depends on, by the loop's depth. It has a value only inside those.
    pub loops: u32,
    pub depends_on_time: bool,
    /// Whether it is made from a call at a [fixed offset](super::beside).
    pub looks_beside: bool,
    /// For a uniform operation, its results with the parameters as they are now.
    pub now: Vec<f32>,
    /// Whether it is the same for all samples with the parameters as they are now, as far as that is plain to see.
    pub is_level_now: bool,
    /// For a parameter that is a whole number, all of its digits.
    pub exact_whole: Option<i128>,
    /// Whether there is a step is part of the program's structure. Its size, which may be 0, is not.
    pub steps: [Option<f64>; 3],
    /// A form without steps, for uses that would otherwise not repeat: a cell's index within the first tile, say.
    pub wrapped: Option<Value>,
    /// The axes along which this operation spoils the repeat, and who recorded it.
    pub breaks: Vec<(Axis, u32)>,
}

/// An argument, seen along one axis.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub step: Option<f64>,
    /// Its value, if that is the same everywhere, and along this axis always.
    pub constant: Option<f64>,
}

/// What an operation makes of its arguments' steps along one axis.
#[derive(Clone, Copy)]
pub(super) enum StepRule {
    /// The result has this step, or none.
    Linear(Option<f64>),
    /// It has this step only if `excess` is 0, as when a mask chooses between two coordinates.
    LinearIfZero { step: Option<f64>, excess: f64 },
    /// The result repeats only if its arguments' steps are all 0.
    NonLinear,
}

pub(super) fn is_significant(step: f64) -> bool {
    step.abs() >= NEGLIGIBLE || step.is_nan()
}

fn sum(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
    Some(if (a + b).abs() < 1e-6 * a.abs() { 0.0 } else { a + b })
}

fn product(a: Term, b: Term) -> StepRule {
    match (a.step, b.step, a.constant, b.constant) {
        (None, None, ..) => StepRule::Linear(None),
        (Some(step), None, _, Some(factor)) | (None, Some(step), Some(factor), _) => {
            StepRule::Linear(Some(step * factor))
        }
        _ => StepRule::NonLinear,
    }
}

/// Between `a` and `b` by an amount that has no step, and is a constant if it is given.
fn mixture(a: Term, b: Term, amount: Option<f64>) -> StepRule {
    let has_step = a.step.is_some() || b.step.is_some();
    let from = a.step.unwrap_or(0.0);
    let to = b.step.unwrap_or(0.0);
    match amount {
        Some(amount) => StepRule::Linear(has_step.then_some(from * (1.0 - amount) + to * amount)),
        None => StepRule::LinearIfZero { step: has_step.then_some(from), excess: to - from },
    }
}

pub(super) fn step_rule(operation: Basic, terms: &[Term]) -> StepRule {
    let negated = |term: Term| term.step.map(|step| -step);
    match (operation, terms) {
        (Basic::AssumePeriodic | Basic::WithinTile, _) => StepRule::Linear(None),
        (Basic::Add, &[a, b]) => StepRule::Linear(sum(a.step, b.step)),
        (Basic::Sub, &[a, b]) => StepRule::Linear(sum(a.step, negated(b))),
        (Basic::Neg, &[a]) => StepRule::Linear(negated(a)),
        (Basic::Mul, &[a, b]) => product(a, b),
        (Basic::MulAdd, &[a, b, addend]) => match product(a, b) {
            StepRule::Linear(step) => StepRule::Linear(sum(step, addend.step)),
            rule => rule,
        },
        (Basic::Div | Basic::SafeDiv, &[a, Term { step: None, constant: divisor }]) => {
            let reciprocal = divisor.map(|divisor| if divisor == 0.0 { 0.0 } else { 1.0 / divisor });
            product(a, Term { step: None, constant: reciprocal })
        }
        (Basic::Lerp | Basic::Blend, &[a, b, Term { step: None, constant: amount }]) => mixture(a, b, amount),
        (Basic::Lerp | Basic::Blend, &[a, b, amount]) => {
            let span = a.constant.zip(b.constant).map(|(from, to)| to - from);
            product(amount, Term { step: None, constant: span })
        }
        (Basic::Select, &[Term { step: None, constant: condition }, a, b]) => {
            mixture(a, b, condition.map(|condition| f64::from(condition == 0.0)))
        }
        _ => StepRule::NonLinear,
    }
}
