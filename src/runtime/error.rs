//! What can go wrong with a material.

use noiseloom_core::compile::CompileError;
use noiseloom_core::graph::{Fault, ReadError};
use noiseloom_core::limits;
use noiseloom_core::material::Map;
use noiseloom_core::memory::OutOfMemory;

/// Why a [`crate::Material`] cannot be loaded, changed or evaluated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read, or is no graph.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The graph has faults, and one of them has a say in the maps.
    #[error("{}", .0.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))]
    Faults(Vec<Fault>),
    /// The graph has no Material Output.
    #[error("{}", CompileError::NoOutput)]
    NoOutput,
    /// The graph passes a limit on its size or its work. The text says which.
    #[error("{0}")]
    TooComplex(String),
    /// The material has nothing to put in this map.
    #[error("the material has nothing to put in its {0} map")]
    NothingFor(Map),
    /// The material has no parameter of this name.
    #[error("there is no parameter {name:?}; the material has: {}", .known.join(", "))]
    UnknownParameter {
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// A value is of the wrong type or out of range, or is for an input that does not exist.
    #[error("{reason}")]
    BadValue {
        /// What it was given for.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A side of the maps is 0, or past [`limits::OUTPUT_SIDE`].
    #[error("each side of a map must be from 1 to the limit of {}", limits::OUTPUT_SIDE)]
    BadSize,
    /// The maps would not fit in memory.
    #[error("the maps need {} MB of memory, and {} MB are free", .needed >> 20, .free >> 20)]
    OutOfMemory {
        /// In bytes.
        needed: u64,
        /// In bytes.
        free: u64,
    },
    /// The slice for a sampler's values has the wrong length.
    #[error("the points have {needed} values, and the slice for them holds {given}")]
    WrongLength {
        /// [`crate::Sampler::values_per_point`] for each point.
        needed: usize,
        /// The length of the slice.
        given: usize,
    },
}

impl From<CompileError> for Error {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::NoOutput => Self::NoOutput,
            CompileError::TooManyNodes | CompileError::TooComplex(_) => Self::TooComplex(error.to_string()),
        }
    }
}

impl From<OutOfMemory> for Error {
    fn from(OutOfMemory { needed, free }: OutOfMemory) -> Self {
        Self::OutOfMemory { needed, free }
    }
}
