//! Nodes that move coordinates and tilt normals.

pub mod bump;
pub mod mapping;
pub mod relief;
pub mod rotate;
mod rotation;
