//! The back ends that run a program, and the tiles that they give.

pub mod cpu;
mod filters;
#[cfg(feature = "gpu")]
pub mod gpu;
mod grid;
pub mod passes;
pub mod wgsl;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use grid::{Grid, Picture, Region, TILE, Tile};

use crate::program::Executable;

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Asks whether to stop, inside a loop whose rounds may take microseconds or seconds, and no more often than is useful.
pub(crate) struct StopCheck<'a> {
    cancelled: &'a dyn Fn() -> bool,
    asked: Instant,
}

impl<'a> StopCheck<'a> {
    pub fn new(cancelled: &'a dyn Fn() -> bool) -> Self {
        Self { cancelled, asked: Instant::now() }
    }

    pub fn check(&mut self) -> Result<(), Cancelled> {
        const INTERVAL: Duration = Duration::from_millis(20);
        if self.asked.elapsed() < INTERVAL {
            return Ok(());
        }
        self.asked = Instant::now();
        if (self.cancelled)() { Err(Cancelled) } else { Ok(()) }
    }
}

/// What evaluates a program.
#[derive(Clone, Default)]
pub enum Device {
    /// It gives the same bits on every run.
    #[default]
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu(std::sync::Arc<gpu::Gpu>),
}

/// A program whose inputs are u and v, ready to fill pictures.
///
/// If the GPU fails at any point, the work goes on on the CPU, and [`Evaluator::trouble`] says why.
pub struct Evaluator<'a> {
    cpu: cpu::Pool<'a>,
    #[cfg(feature = "gpu")]
    gpu: Option<gpu::Runner<'a>>,
    failure: OnceLock<String>,
}

impl<'a> Evaluator<'a> {
    /// If the executable has passes, it must come from [`passes::PassCache::resolve`].
    pub fn new(executable: &'a Executable, device: &'a Device) -> Self {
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
        self.failure.get().map(|failure| format!("{failure}, so the work was finished on the CPU"))
    }

    /// Evaluates the regions on all threads, and hands each tile to `finish` while it is still in the cache.
    /// During a slow tile, `cancelled` is asked too.
    pub fn tiles<T: Send>(
        &self,
        grid: &Grid,
        regions: &[Region],
        cancelled: &(dyn Fn() -> bool + Sync),
        finish: impl Fn(Tile) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let mut finished = Vec::with_capacity(regions.len());
        #[cfg(feature = "gpu")]
        while let Some(gpu) =
            self.gpu.as_ref().filter(|_| finished.len() < regions.len() && self.failure.get().is_none())
        {
            match gpu.some_tiles(grid, &regions[finished.len()..]) {
                Ok(tiles) => finished.extend(tiles.into_par_iter().map(&finish).collect::<Result<Vec<_>, _>>()?),
                Err(error) => drop(self.failure.set(error.to_string())),
            }
        }
        let rest = regions[finished.len()..]
            .par_iter()
            .with_max_len(1)
            .map(|&region| finish(self.cpu.tile(grid, region, cancelled)?));
        finished.extend(rest.collect::<Result<Vec<_>, _>>()?);
        Ok(finished)
    }

    /// Evaluates a whole picture, unless `cancelled` comes to say so.
    pub fn picture(&self, grid: &Grid, cancelled: impl Fn() -> bool + Sync) -> Result<Picture, Cancelled> {
        Picture::gather(grid, |regions| {
            self.tiles(grid, regions, &cancelled, |tile| if cancelled() { Err(Cancelled) } else { Ok(tile) })
        })
    }
}
