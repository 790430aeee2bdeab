//! The nodes of the expression graph that a builder records and the scheduler reads.

use indexmap::IndexMap;

use super::{Basic, KernelUse};
use crate::kernels::Kernel;

/// One result of one operation. Operations are numbered so that each comes after all that it is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Value {
    pub operation: u32,
    pub part: u8,
}

/// A raster that a program can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RasterId {
    Image(u32),
    /// One channel of what a stage makes.
    Made {
        stage: u32,
        channel: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Code {
    Literal(u32),
    Parameter(u32),
    Input(u32),
    Basic(Basic),
    Kernel(KernelUse),
    Fetch(u32),
    Texel(RasterId),
    Sample {
        raster: RasterId,
        wraps: bool,
    },
    /// What `root` would be if the arguments took the place of these `inputs`.
    ///
    /// A call with several results is one of these for each, so that each has facts of its own. The scheduler makes
    /// one call of all that have the same arguments.
    At {
        root: Value,
        inputs: InputSet,
    },
    /// Condition, value → the value, which nothing needs where the condition is 0.
    /// Those with the same `guard` are skipped together.
    Guarded {
        guard: u32,
    },
    /// The number of the round, in the loop that lies inside `depth` others.
    Round {
        depth: u8,
    },
    /// One value of that loop's state, as the round before has left it.
    Carried {
        depth: u8,
        slot: u8,
    },
    /// Count, the first state, and the state after a round in terms of [`Code::Carried`] → the last state.
    Repeat {
        depth: u8,
        most_rounds: u32,
    },
}

impl Code {
    /// About how long it takes for one sample, in basic operations. What a call or a loop runs is not counted.
    pub fn typical_cost(self) -> f64 {
        match self {
            Self::Literal(_) | Self::Parameter(_) | Self::Input(_) | Self::Round { .. } | Self::Carried { .. } => 0.0,
            Self::Basic(_) | Self::Guarded { .. } => 1.0,
            Self::At { .. } | Self::Repeat { .. } => 4.0,
            Self::Fetch(_) => 10.0,
            Self::Texel(_) => 30.0,
            Self::Sample { .. } => 100.0,
            Self::Kernel(used) => match used.kernel {
                Kernel::Elementary(_) | Kernel::Reduce { .. } | Kernel::WhiteNoise { .. } | Kernel::BrickTint => 10.0,
                _ => 100.0,
            },
        }
    }

    /// The raster that it reads, if it reads one.
    pub fn raster(self) -> Option<RasterId> {
        if let Self::Texel(raster) | Self::Sample { raster, .. } = self { Some(raster) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub code: Code,
    pub arguments: Vec<Value>,
}

/// The operation that gives a value, among a builder's operations and their facts.
pub(super) fn operation_of<F>(operations: &IndexMap<Operation, F>, value: Value) -> &Operation {
    operations.get_index(value.operation as usize).expect("values come from this builder").0
}

/// The inputs that hold the [`super::CallInputs`] start here.
pub const FIRST_CALL_INPUT: usize = InputSet::BITS as usize - 3;

/// One bit for each input that a value depends on. A value with none is uniform.
pub(super) type InputSet = u128;

/// The first two inputs, which on the plane are u and v.
pub(super) const U_AND_V: InputSet = 0b11;

/// The places of the bits that are set.
pub(super) fn members(set: InputSet) -> impl Iterator<Item = usize> {
    (0..InputSet::BITS as usize).filter(move |index| set >> index & 1 == 1)
}
