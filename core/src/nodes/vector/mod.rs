//! Nodes that move coordinates and tilt normals.

pub mod bump;
pub mod directions;
pub mod mapping;
pub mod radial_tiling;
pub mod relief;
pub mod rotate;
mod rotation;
