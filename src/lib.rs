//! Procedural materials with the same values as Blender's shader nodes.

#[macro_use]
pub mod kernels;

pub mod bake;
pub mod cli;
pub mod compile;
#[cfg(feature = "editor")]
pub mod editor;
pub mod eval;
pub mod export;
pub mod files;
pub mod geometry;
pub mod graph;
pub mod import;
pub mod library;
pub mod limits;
pub mod nodes;
pub mod program;
#[cfg(feature = "gpu")]
pub mod render;
