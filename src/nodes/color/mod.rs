//! Nodes that make and change colors.

mod blend;
pub mod mix;
pub mod ramp;
