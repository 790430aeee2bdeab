//! Nodes that make and change colors.

pub mod adjust;
pub mod blackbody;
pub mod blend;
pub mod channels;
mod curve;
pub mod curves;
pub mod mix;
pub mod ramp;
pub mod wavelength;
