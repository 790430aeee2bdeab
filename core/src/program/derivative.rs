//! How fast a value changes from one sample to the next, which says how far a picture is shrunk there.

use std::collections::HashMap;
use std::f32::consts::LN_2;

use super::operation::Code;
use super::{Basic, Builder, Float};
use crate::kernels::{Elementary, Kernel, Mask, Real};

impl Builder {
    /// How much each value changes when the program's inputs change by the small amounts in `input_changes`.
    ///
    /// It is exact for arithmetic and the elementary functions. Noises, tables, calls and loops count as level, and so do the
    /// jumps of a floor or a fraction. None stands for no change at all.
    pub fn derivatives<'p>(&'p self, values: &[Float<'p>], input_changes: &[Float<'p>]) -> Vec<Option<Float<'p>>> {
        let mut changes = HashMap::new();
        for value in self.varying_sources(values) {
            let (code, arguments) = self.operation_of(value);
            let argument_changes: Vec<_> =
                arguments.iter().map(|argument| changes.get(&argument.value).copied()).collect();
            let change = match code {
                Code::Input(index) => input_changes.get(index as usize).copied(),
                _ if argument_changes.iter().all(Option::is_none) => None,
                _ => {
                    let or_zero = argument_changes.iter().map(|change| change.unwrap_or(self.literal(0.0)));
                    chain_rule(code, value, &arguments, &or_zero.collect::<Vec<_>>())
                }
            };
            changes
                .extend(change.filter(|change| change.as_literal() != Some(0.0)).map(|change| (value.value, change)));
        }
        values.iter().map(|value| changes.get(&value.value).copied()).collect()
    }
}

fn chain_rule<'p>(code: Code, result: Float<'p>, arguments: &[Float<'p>], changes: &[Float<'p>]) -> Option<Float<'p>> {
    let one = result.lift(1.0);
    // Σ change × partial derivative
    let total = |partials: &[Float<'p>]| {
        Float::sum_of_products(&changes.iter().copied().zip(partials.iter().copied()).collect::<Vec<_>>())
    };
    Some(match code {
        Code::Basic(basic) => match (basic, arguments) {
            (Basic::AssumePeriodic | Basic::WithinTile | Basic::RequirePeriodic, _) => changes[0],
            (Basic::Add, _) => total(&[one, one]),
            (Basic::Sub, _) => total(&[one, -one]),
            (Basic::Neg, _) => -changes[0],
            (Basic::Mul, &[a, b]) => total(&[b, a]),
            (Basic::MulAdd, &[a, b, _]) => total(&[b, a, one]),
            (Basic::Div | Basic::SafeDiv, &[_, b]) => total(&[one, -result]).safe_div(b),
            (Basic::Sqrt, _) => changes[0].safe_div(result * 2.0),
            (Basic::Abs, &[a]) => a.less(0.0).select(-changes[0], changes[0]),
            (Basic::Min | Basic::Max, &[a, _]) => result.equals(a).select(changes[0], changes[1]),
            (Basic::Clamp, &[a, ..]) => result.equals(a).select(changes[0], 0.0),
            (Basic::Select, &[condition, ..]) => condition.equals(0.0).select(changes[2], changes[1]),
            (Basic::Lerp | Basic::Blend, &[a, b, amount]) => total(&[amount.one_minus(), amount, b - a]),
            _ => return None,
        },
        Code::Guarded { .. } => changes[1],
        Code::Kernel(used) => match (used.kernel, arguments) {
            (Kernel::Elementary(Elementary::Sine), &[a]) => changes[0] * a.cos(),
            (Kernel::Elementary(Elementary::Cosine), &[a]) => changes[0] * -a.sin(),
            (Kernel::Elementary(Elementary::Exp2), _) => changes[0] * result * LN_2,
            (Kernel::Elementary(Elementary::Log2), &[a]) => changes[0].safe_div(a * LN_2),
            (Kernel::Elementary(Elementary::Atan2), &[y, x]) => total(&[x, -y]).safe_div(x * x + y * y),
            (Kernel::Elementary(Elementary::Power), &[base, exponent]) => {
                (changes[0] * exponent * result).safe_div(base)
            }
            (Kernel::Elementary(Elementary::Remainder), _) => changes[0],
            _ => return None,
        },
        _ => return None,
    })
}
