//! Procedural materials with the same values as Blender's shader nodes.

#[macro_use]
pub mod kernels;

pub mod bake;
pub mod cli;
pub mod compile;
pub mod editor;
pub mod eval;
pub mod files;
pub mod graph;
pub mod limits;
pub mod nodes;
pub mod program;
