//! Nodes that move coordinates and tilt normals.

pub mod bump;
pub mod mapping;
mod rotation;
