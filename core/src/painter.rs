//! Fills tiles from a compiled graph, on the plane or on a model.

#[cfg(feature = "gpu")]
use crate::eval::Picture;
use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Device, Evaluator, Grid, Region, Tile, on_all_threads};
use crate::mesh::Atlas;
use crate::program::Executable;
use crate::surface::Input;

pub enum Painter<'a> {
    Plane(Evaluator),
    /// Always on the CPU, where the rays are traced.
    Mesh(Pool, &'a [Input], &'a Atlas<'a>),
}

impl<'a> Painter<'a> {
    pub fn new(executable: &Executable, inputs: &'a [Input], device: &Device, atlas: Option<&'a Atlas<'a>>) -> Self {
        match atlas {
            Some(atlas) => Self::Mesh(Pool::new(executable), inputs, atlas),
            None => Self::Plane(Evaluator::new(executable, device)),
        }
    }

    /// See [`Evaluator::tiles`].
    pub fn tiles<T: Send>(
        &self,
        grid: &Grid,
        regions: &[Region],
        cancelled: &(dyn Fn() -> bool + Sync),
        consume: impl Fn(Tile) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        match self {
            Self::Plane(evaluator) => evaluator.tiles(grid, regions, cancelled, consume),
            Self::Mesh(pool, inputs, atlas) => {
                on_all_threads(regions, &|region| consume(pool.resolved(atlas.tile(pool, inputs, region, cancelled)?)))
            }
        }
    }

    /// See [`Evaluator::picture`].
    #[cfg(feature = "gpu")]
    pub fn picture(&self, grid: &Grid, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Picture, Cancelled> {
        Picture::gather(grid, |regions| {
            self.tiles(grid, regions, cancelled, |tile| if cancelled() { Err(Cancelled) } else { Ok(tile) })
        })
    }

    pub fn trouble(&self) -> Option<String> {
        if let Self::Plane(evaluator) = self { evaluator.trouble() } else { None }
    }
}
