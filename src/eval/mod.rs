//! The back ends that run a program, and the tiles that they give.

pub mod cpu;
mod grid;
pub mod wgsl;

use rayon::prelude::*;

pub use grid::{Grid, Picture, Region, TILE, Tile};

use crate::program::Executable;

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A program whose inputs are u and v, ready to fill pictures.
pub struct Evaluator<'a> {
    cpu: cpu::Pool<'a>,
}

impl<'a> Evaluator<'a> {
    pub fn new(executable: &'a Executable) -> Self {
        Self { cpu: cpu::Pool::new(executable) }
    }

    /// Evaluates the regions on all threads, and hands each tile to `finish` while it is still in the cache.
    pub fn tiles<T: Send>(
        &self,
        grid: &Grid,
        regions: &[Region],
        finish: impl Fn(Tile) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        regions.par_iter().with_max_len(1).map(|&region| finish(self.cpu.tile(grid, region))).collect()
    }

    /// Evaluates a whole picture, unless `cancelled` comes to say so.
    pub fn picture(&self, grid: &Grid, cancelled: impl Fn() -> bool + Sync) -> Result<Picture, Cancelled> {
        let tiles =
            self.tiles(grid, &grid.tiles(0..grid.height), |tile| if cancelled() { Err(Cancelled) } else { Ok(tile) })?;
        Ok(Picture::assemble(grid, &tiles))
    }
}
