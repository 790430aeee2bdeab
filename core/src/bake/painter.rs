//! Fills tiles from a compiled graph, on the plane or on a model.

use rayon::prelude::*;

use super::mesh::Atlas;
use crate::compile::Compiled;
#[cfg(feature = "gpu")]
use crate::eval::Picture;
use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Device, Evaluator, Grid, Region, Tile};

/// The executable's passes must have been resolved.
pub enum Painter<'a> {
    Plane(Evaluator<'a>),
    /// Always on the CPU, where the rays are traced.
    Mesh(Pool<'a>, &'a Compiled, &'a Atlas<'a>),
}

impl<'a> Painter<'a> {
    pub fn new(compiled: &'a Compiled, device: &'a Device, atlas: Option<&'a Atlas<'a>>) -> Self {
        match atlas {
            Some(atlas) => Self::Mesh(Pool::new(&compiled.executable), compiled, atlas),
            None => Self::Plane(Evaluator::new(&compiled.executable, device)),
        }
    }

    /// See [`Evaluator::tiles`].
    pub fn tiles<T: Send>(
        &self,
        grid: &Grid,
        regions: &[Region],
        cancelled: &(dyn Fn() -> bool + Sync),
        finish: impl Fn(Tile) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        match self {
            Self::Plane(evaluator) => evaluator.tiles(grid, regions, cancelled, finish),
            Self::Mesh(pool, compiled, atlas) => regions
                .par_iter()
                .with_max_len(1)
                .map(|&region| finish(atlas.tile(pool, &compiled.occlusions, region, cancelled)?))
                .collect(),
        }
    }

    /// See [`Evaluator::picture`].
    #[cfg(feature = "gpu")]
    pub fn picture(&self, grid: &Grid, cancelled: impl Fn() -> bool + Sync) -> Result<Picture, Cancelled> {
        Picture::gather(grid, |regions| {
            self.tiles(grid, regions, &cancelled, |tile| if cancelled() { Err(Cancelled) } else { Ok(tile) })
        })
    }

    pub fn trouble(&self) -> Option<String> {
        if let Self::Plane(evaluator) = self { evaluator.trouble() } else { None }
    }
}
