//! Makes rasters on the GPU. They stay there for the programs that read them.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::compute::Runner;
use super::residents::Resident;
use super::{Gpu, GpuError};
use crate::eval::Grid;
use crate::program::Executable;
use crate::raster::{Plane, Raster};

pub struct Filled {
    /// One for each output. The CPU gets a copy too, for filters and in case the device is lost.
    pub rasters: Vec<Arc<Raster>>,
    /// How many samples were infinite or not a number, and were taken as 0.
    pub not_finite: u64,
}

/// Has a program of u and v fill one buffer, with a plane for each output. With it comes how many samples were infinite
/// or not a number. None if it is cancelled.
pub fn fill_planes(
    gpu: &Arc<Gpu>,
    executable: &Executable,
    grid: &Grid,
    cancelled: &dyn Fn() -> bool,
) -> Result<Option<(wgpu::Buffer, u64)>, GpuError> {
    let size = plane_bytes(grid) * executable.output_count() as u64;
    if size > gpu.device.limits().max_storage_buffer_binding_size {
        return Err(GpuError::TooLarge("a picture that the graph works on"));
    }
    let runner = Runner::new(gpu, executable)?;
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    let planes = gpu.checked(|| Ok(gpu.buffer(size as usize, usage)))?;
    let regions: Vec<_> = grid.batches().flatten().collect();
    let mut not_finite = 0;
    let mut done = 0;
    while done < regions.len() {
        if cancelled() {
            return Ok(None);
        }
        let counts = runner.add_some_to_planes(grid, &regions[done..], &planes)?;
        done += counts.len();
        not_finite += counts.into_iter().map(u64::from).sum::<u64>();
    }
    Ok(Some((planes, not_finite)))
}

fn plane_bytes(grid: &Grid) -> u64 {
    u64::from(grid.width) * u64::from(grid.height) * size_of::<f32>() as u64
}

/// The same, with a raster of each output.
pub fn fill_rasters(
    gpu: &Arc<Gpu>,
    executable: &Executable,
    grid: &Grid,
    cancelled: &dyn Fn() -> bool,
) -> Result<Option<Filled>, GpuError> {
    let Some((planes, not_finite)) = fill_planes(gpu, executable, grid, cancelled)? else { return Ok(None) };
    let plane_bytes = plane_bytes(grid);
    let raster_of = |output: usize| {
        let offset = output as u64 * plane_bytes;
        let values = gpu.download(plane_bytes as usize, |encoder, target| {
            encoder.copy_buffer_to_buffer(&planes, offset, target, 0, plane_bytes);
        })?;
        let raster = Arc::new(Plane { width: grid.width as usize, values, wraps: false }.into());
        gpu.residents.adopt(&raster, Resident { buffer: planes.clone(), offset });
        Ok(raster)
    };
    let rasters = gpu.checked(|| (0..executable.output_count()).map(raster_of).collect())?;
    Ok(Some(Filled { rasters, not_finite }))
}
