//! Fills the tiles of a picture, on whichever device.

use std::sync::OnceLock;

use rayon::prelude::*;

#[cfg(feature = "gpu")]
use super::gpu;
use super::{Cancelled, Grid, Picture, Region, Tile, cpu};
use crate::program::Executable;

/// What evaluates a program.
#[derive(Clone, Default)]
pub enum Device {
    /// It gives the same bits on every run.
    #[default]
    Cpu,
    #[cfg(feature = "gpu")]
    /// See [`Device::open_gpu`].
    Gpu(std::sync::Arc<gpu::Gpu>),
}

#[cfg(feature = "gpu")]
impl Device {
    /// The fastest graphics adapter, if there is any. Clones share it, and the shaders that it has compiled.
    pub fn open_gpu() -> Option<Self> {
        gpu::Gpu::open().ok().map(Self::Gpu)
    }
}

/// A program whose inputs are u and v, ready to fill pictures.
///
/// If the GPU fails at any point, the work goes on on the CPU, and [`Evaluator::trouble`] says why.
pub struct Evaluator {
    cpu: cpu::Pool,
    #[cfg(feature = "gpu")]
    gpu: Option<gpu::Runner>,
    failure: OnceLock<String>,
}

impl Evaluator {
    pub fn new(executable: &Executable, device: &Device) -> Self {
        let on_cpu = Self {
            cpu: cpu::Pool::new(executable),
            #[cfg(feature = "gpu")]
            gpu: None,
            failure: OnceLock::new(),
        };
        match device {
            Device::Cpu => on_cpu,
            #[cfg(feature = "gpu")]
            Device::Gpu(gpu) => match gpu::Runner::new(gpu, executable) {
                Ok(runner) => Self { gpu: Some(runner), ..on_cpu },
                Err(error) => Self { failure: error.to_string().into(), ..on_cpu },
            },
        }
    }

    /// What to tell the user, if the GPU could not be used.
    pub fn trouble(&self) -> Option<String> {
        self.failure.get().map(fallback_note)
    }

    /// Evaluates the regions on all threads, and hands each tile to `consume` while it is still in the cache.
    /// During a slow tile, `cancelled` is asked too.
    pub fn tiles<T: Send>(
        &self,
        grid: &Grid,
        regions: &[Region],
        cancelled: &(dyn Fn() -> bool + Sync),
        consume: impl Fn(Tile) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let consume = |tile: Tile| consume(self.cpu.resolved(tile));
        let mut finished = Vec::with_capacity(regions.len());
        #[cfg(feature = "gpu")]
        while let Some(gpu) =
            self.gpu.as_ref().filter(|_| finished.len() < regions.len() && self.failure.get().is_none())
        {
            match gpu.some_tiles(grid, &regions[finished.len()..]) {
                Ok(tiles) => finished.extend(tiles.into_par_iter().map(&consume).collect::<Result<Vec<_>, _>>()?),
                Err(error) => drop(self.failure.set(error.to_string())),
            }
        }
        let rest = &regions[finished.len()..];
        finished.extend(on_all_threads(rest, &|region| consume(self.cpu.tile(grid, region, cancelled)?))?);
        Ok(finished)
    }

    /// Evaluates a whole picture, unless `cancelled` comes to say so.
    pub fn picture(&self, grid: &Grid, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Picture, Cancelled> {
        Picture::gather(grid, |regions| {
            self.tiles(grid, regions, cancelled, |tile| if cancelled() { Err(Cancelled) } else { Ok(tile) })
        })
    }
}

/// Each region is a task of its own, since their costs can differ widely.
pub(crate) fn on_all_threads<T: Send>(
    regions: &[Region],
    work: &(dyn Fn(Region) -> Result<T, Cancelled> + Sync),
) -> Result<Vec<T>, Cancelled> {
    regions.par_iter().with_max_len(1).map(|&region| work(region)).collect()
}

pub(super) fn fallback_note(failure: impl std::fmt::Display) -> String {
    format!("{failure}, so the work was finished on the CPU")
}
