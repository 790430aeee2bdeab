//! Nodes that need the whole picture of their input. Each file holds a node and the [`crate::raster::Filter`] behind it,
//! or a method that several of them share.

pub mod blur;
pub mod contour;
pub mod curvature;
pub mod dilate;
pub mod distance;
pub mod distribution;
pub mod drips;
pub mod edge_detect;
pub mod erosion;
pub mod gaussian;
pub mod kuwahara;
pub mod levels;
mod nearest;
pub mod occlusion;
pub mod sharpen;
pub mod slope_blur;
pub mod spread;
