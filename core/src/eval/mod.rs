//! The back ends that run a program, and the running of a pipeline's stages on them.

mod cache;
mod cancel;
pub mod cpu;
mod evaluator;
mod gauge;
#[cfg(feature = "gpu")]
pub mod gpu;
mod grid;
mod prepare;
mod stages;
pub mod wgsl;

pub use cache::RasterCache;
pub use cancel::Cancelled;
pub(crate) use cancel::StopCheck;
pub(crate) use evaluator::on_all_threads;
pub use evaluator::{Device, Evaluator};
pub use grid::{Grid, Picture, Region, TILE, TerrainPart, Tile};
pub use prepare::{Prepared, peak_memory, prepare, prepare_on_cpu, prepare_on_model};
