//! Nodes that Blender lacks, which draw figures in UV space or read a pattern somewhere else.

mod copies;
pub mod drawing;
mod figure;
mod painting;
pub mod path;
mod polyline;
pub mod project;
pub mod read_at;
pub mod shape;
pub mod symmetry;
pub mod transform;
pub mod warp;
