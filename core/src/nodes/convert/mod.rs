//! Nodes that calculate with numbers and vectors.

pub mod math;
pub mod range;
pub mod tone;
pub mod vector_math;
pub mod xyz;
