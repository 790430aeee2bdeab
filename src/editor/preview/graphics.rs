//! What the previews share: a cache of rasters, and a graphics device.
//!
//! The device is their own, so that nothing they do can stall the window's.

use std::sync::{Arc, OnceLock};

use noiseloom_core::eval::gpu::{Gpu, GpuError};
use noiseloom_core::eval::{Device, RasterCache};
use noiseloom_core::render::fastest_device;

#[derive(Clone)]
pub struct Graphics {
    /// Opened by the first worker that needs it.
    gpu: Arc<OnceLock<Result<Arc<Gpu>, GpuError>>>,
    pub rasters: Arc<RasterCache>,
}

impl Graphics {
    pub fn new(allows_gpu: bool) -> Self {
        let gpu = if allows_gpu { OnceLock::new() } else { Err(GpuError::NoAdapter).into() };
        Self { gpu: Arc::new(gpu), rasters: Arc::new(RasterCache::for_previews()) }
    }

    pub fn gpu(&self) -> Result<Arc<Gpu>, GpuError> {
        self.gpu.get_or_init(Gpu::open).clone()
    }

    /// A hardware GPU where there is one, and otherwise the CPU.
    pub fn device(&self) -> Device {
        self.gpu().map_or(Device::Cpu, |gpu| fastest_device(&gpu))
    }
}
