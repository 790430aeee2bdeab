//! Fills the tiles of a picture, on whichever device.

use std::sync::OnceLock;
#[cfg(feature = "gpu")]
use std::sync::{Arc, Mutex, PoisonError};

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
    Gpu(Arc<gpu::Gpu>),
}

#[cfg(feature = "gpu")]
impl Device {
    /// The fastest graphics adapter, if there is any. Clones share it, and the shaders that it has compiled.
    pub fn open_gpu() -> Option<Self> {
        gpu::Gpu::open().ok().map(Self::Gpu)
    }
}

/// A program that is ready to fill pictures, if its inputs are u and v, or else to run at points.
///
/// If the GPU fails at any point, the work goes on on the CPU, and [`Evaluator::trouble`] says why. The CPU also works
/// until a shader that is being compiled in the background is ready.
pub struct Evaluator {
    pub cpu: cpu::Pool,
    #[cfg(feature = "gpu")]
    gpu: Option<OnGpu>,
    failure: OnceLock<String>,
}

#[cfg(feature = "gpu")]
struct OnGpu {
    gpu: Arc<gpu::Gpu>,
    executable: Executable,
    for_tiles: Mutex<Option<Arc<gpu::Runner>>>,
    for_points: Mutex<Option<Arc<gpu::PointRunner>>>,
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
            Device::Gpu(gpu) => {
                let (for_tiles, for_points) = Default::default();
                Self {
                    gpu: Some(OnGpu { gpu: gpu.clone(), executable: executable.clone(), for_tiles, for_points }),
                    ..on_cpu
                }
            }
        }
    }

    /// Has `work` done with the runner in `slot`, which `start` makes when it is first needed. None if the CPU has to do it.
    #[cfg(feature = "gpu")]
    fn on_gpu<R, T>(
        &self,
        slot: impl Fn(&OnGpu) -> &Mutex<Option<Arc<R>>>,
        start: impl Fn(&Arc<gpu::Gpu>, &Executable) -> Result<R, gpu::GpuError>,
        work: impl FnOnce(&R) -> Result<T, gpu::GpuError>,
    ) -> Option<T> {
        let on_gpu = self.gpu.as_ref().filter(|_| self.failure.get().is_none())?;
        let runner = || match &mut *slot(on_gpu).lock().unwrap_or_else(PoisonError::into_inner) {
            Some(runner) => Ok(runner.clone()),
            empty => Ok(empty.insert(start(&on_gpu.gpu, &on_gpu.executable)?.into()).clone()),
        };
        match runner().and_then(|runner| work(&runner)) {
            Ok(outcome) => return Some(outcome),
            Err(gpu::GpuError::NotReady) => {}
            Err(error) => drop(self.failure.set(error.to_string())),
        }
        None
    }

    /// See [`cpu::Pool::samples`].
    pub fn samples(&self, inputs: &[f32], count: usize) -> Vec<f32> {
        #[cfg(feature = "gpu")]
        if count > 0
            && let Some(outputs) =
                self.on_gpu(|gpu| &gpu.for_points, gpu::PointRunner::new, |runner| runner.samples(inputs, count))
        {
            return outputs;
        }
        self.cpu.samples(inputs, count)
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
        while finished.len() < regions.len()
            && let Some(tiles) = self.on_gpu(
                |gpu| &gpu.for_tiles,
                gpu::Runner::new,
                |runner| runner.some_tiles(grid, &regions[finished.len()..]),
            )
        {
            finished.extend(tiles.into_par_iter().map(&consume).collect::<Result<Vec<_>, _>>()?);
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
