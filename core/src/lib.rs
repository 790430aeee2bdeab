//! The inside of noiseloom: graphs, the compiler, the back ends and the baker.
//!
//! Nothing here is stable. Programs use the `noiseloom` crate, which chooses what is public. `docs/architecture.md`
//! says how the modules fit together.

#![forbid(unsafe_code)]

#[macro_use]
pub mod kernels;

#[warn(missing_docs)]
pub mod bake;
pub mod compile;
pub mod eval;
pub mod export;
pub mod files;
pub mod geometry;
#[warn(missing_docs)]
pub mod graph;
#[warn(missing_docs)]
pub mod limits;
pub mod material;
pub mod memory;
pub mod mesh;
pub mod nodes;
mod painter;
pub mod program;
pub mod raster;
mod recent;
#[cfg(feature = "gpu")]
pub mod render;
pub mod surface;
pub mod vectors;
