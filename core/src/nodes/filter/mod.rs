//! Nodes that need the whole picture of their input. Each file holds a node and the [`crate::raster::Filter`] behind it.

pub mod blur;
pub mod curvature;
pub mod distance;
pub mod levels;
mod nearest;
pub mod occlusion;
