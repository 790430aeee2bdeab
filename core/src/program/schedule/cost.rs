//! Refuses a program that could take unreasonably long.

use crate::kernels::Kernel;
use crate::program::{Action, Function, KernelUse};

/// The most work for one sample, in basic operations. A heavy material can take about 100,000.
const COST_LIMIT: u64 = 100_000_000;
/// The deepest nest of calls.
pub const DEPTH_LIMIT: u32 = 64;
/// The most stages that filters make, and the most that resampling does.
pub const STAGE_LIMIT: usize = 256;

/// The program would take unreasonably long.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TooComplex {
    #[error(
        "one sample would pass the limit of {COST_LIMIT} operations or {DEPTH_LIMIT} nested evaluations; \
         a Bump triples the work of its Height, and a Scatter does that of its stamp for each copy in reach"
    )]
    Operations,
    #[error("the graph has more filters than the limit of {STAGE_LIMIT}")]
    Stages,
}

/// What a function takes at worst: with no guard closed, every round of each loop, and many octaves in each noise.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    cost: u64,
    call_depth: u32,
}

impl Effort {
    pub fn of(function: &Function, of_callee: impl Fn(u32) -> Self) -> Result<Self, TooComplex> {
        let costing = |cost| Self { cost, call_depth: 0 };
        let mut total = Self::default();
        for instruction in &function.instructions {
            let effort = match instruction.action {
                Action::Basic(_) => costing(1),
                Action::Fetch { .. }
                | Action::Texel { .. }
                | Action::Sample { .. }
                | Action::Kernel(KernelUse { kernel: Kernel::Elementary(_), .. }) => costing(20),
                Action::Kernel(KernelUse { kernel: Kernel::WhiteNoise { .. }, .. }) => costing(100),
                Action::Kernel(_) => costing(2000),
                Action::GuardedCall { function } => of_callee(function),
                Action::Call { function } | Action::CallBeside { function } => {
                    let callee = of_callee(function);
                    Self { call_depth: callee.call_depth + 1, ..callee }
                }
                Action::Repeat { function, most_rounds } => {
                    let body = of_callee(function);
                    Self { cost: body.cost * u64::from(most_rounds), ..body }
                }
            };
            total.cost = total.cost.saturating_add(effort.cost);
            total.call_depth = total.call_depth.max(effort.call_depth);
        }
        let is_within_limits = total.cost <= COST_LIMIT && total.call_depth <= DEPTH_LIMIT;
        if is_within_limits { Ok(total) } else { Err(TooComplex::Operations) }
    }
}
