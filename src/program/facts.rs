//! What the builder knows about each operation as it is recorded, and how *steps* pass through arithmetic.
//!
//! A value's step is how much it changes one tile to the right, one tile up, or one loop later. A value
//! without steps repeats, and so does any function of such values.

use super::Basic;
use super::builder::Value;
use super::period::NEGLIGIBLE;

/// One bit for each input that a value depends on. A value with none is uniform.
pub(super) type InputSet = u64;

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
    pub depends_on_time: bool,
    /// For a uniform operation, its results with the parameters as they are now.
    pub now: Vec<f32>,
    /// For a parameter that is a whole number, all of its digits.
    pub exact_whole: Option<i128>,
    /// Whether there is a step is part of the program's structure. Its size, which may be 0, is not.
    pub steps: [Option<f64>; 3],
    /// A form without steps, for uses that would otherwise not repeat: a cell's index within the first tile, say.
    pub twin: Option<Value>,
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

/// What an operation makes of its arguments' steps.
pub(super) enum Passage {
    /// The result has this step.
    Linear(Option<f64>),
    /// It has this step only if the second is 0, as when a mask chooses between two coordinates.
    LinearIfZero(Option<f64>, f64),
    /// It repeats only if its arguments' steps are all 0.
    Blocked,
}

pub(super) fn is_significant(step: f64) -> bool {
    step.abs() >= NEGLIGIBLE || step.is_nan()
}

fn sum(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
    Some(if (a + b).abs() < 1e-6 * a.abs() { 0.0 } else { a + b })
}

fn product(a: Term, b: Term) -> Option<Option<f64>> {
    match (a.step, b.step) {
        (None, None) => Some(None),
        (Some(step), None) => Some(Some(step * b.constant?)),
        (None, Some(step)) => Some(Some(step * a.constant?)),
        _ => None,
    }
}

/// Between `a` and `b` by an amount that has no step.
fn mixture(a: Term, b: Term, amount: Option<f64>) -> Passage {
    let either = a.step.or(b.step);
    let (a, b) = (a.step.unwrap_or(0.0), b.step.unwrap_or(0.0));
    amount.map_or(Passage::LinearIfZero(either.map(|_| a), b - a), |amount| {
        Passage::Linear(either.map(|_| a * (1.0 - amount) + b * amount))
    })
}

pub(super) fn passage(operation: Basic, terms: &[Term]) -> Passage {
    let negated = |term: Term| term.step.map(|step| -step);
    let linear = match (operation, terms) {
        (Basic::Settle | Basic::Confine, _) => Some(None),
        (Basic::Add, &[a, b]) => Some(sum(a.step, b.step)),
        (Basic::Sub, &[a, b]) => Some(sum(a.step, negated(b))),
        (Basic::Neg, &[a]) => Some(negated(a)),
        (Basic::Mul, &[a, b]) => product(a, b),
        (Basic::MulAdd, &[a, b, c]) => product(a, b).map(|step| sum(step, c.step)),
        (Basic::Div | Basic::SafeDiv, &[a, b @ Term { step: None, .. }]) => product(
            a,
            Term { constant: b.constant.map(|divisor| if divisor == 0.0 { 0.0 } else { 1.0 / divisor }), ..b },
        ),
        (Basic::Lerp | Basic::Blend, &[a, b, Term { step: None, constant }]) => return mixture(a, b, constant),
        (Basic::Lerp | Basic::Blend, &[a, b, amount]) => {
            product(amount, Term { step: None, constant: a.constant.zip(b.constant).map(|(a, b)| b - a) })
        }
        (Basic::Select, &[Term { step: None, constant }, a, b]) => {
            return mixture(a, b, constant.map(|condition| f64::from(condition == 0.0)));
        }
        _ => None,
    };
    linear.map_or(Passage::Blocked, Passage::Linear)
}
