//! The nodes of the expression graph that a builder records and the scheduler reads.

use super::{Basic, KernelUse};

/// One result of one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub operation: u32,
    pub part: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Code {
    Literal(u32),
    Parameter(u32),
    Input(u32),
    Basic(Basic),
    Kernel(KernelUse),
    Fetch(u32),
    Texel(u32),
    /// The value as it would be if the inputs that it depends on were the arguments.
    At(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub code: Code,
    pub arguments: Vec<Value>,
}

/// The inputs that hold the [`super::CallInputs`] start here.
pub(super) const FIRST_CALL_INPUT: usize = 62;

/// One bit for each input that a value depends on. A value with none is uniform.
pub(super) type InputSet = u64;

/// The places of the bits that are set.
pub(super) fn members(set: InputSet) -> impl Iterator<Item = usize> {
    (0..InputSet::BITS as usize).filter(move |index| set >> index & 1 == 1)
}
