//! The graphics device that the previews share. It is their own, so that nothing they do can stall the window's.

use std::sync::{Arc, OnceLock};

use noiseloom_core::eval::Device;
use noiseloom_core::eval::gpu::{Gpu, GpuError};
use noiseloom_core::render::fastest_device;

/// Opened by the first worker that needs it.
#[derive(Clone)]
pub struct Graphics(Arc<OnceLock<Result<Arc<Gpu>, GpuError>>>);

impl Graphics {
    pub fn new(is_allowed: bool) -> Self {
        Self(Arc::new(if is_allowed { OnceLock::new() } else { Err(GpuError::NoAdapter).into() }))
    }

    pub fn gpu(&self) -> Result<Arc<Gpu>, GpuError> {
        self.0.get_or_init(Gpu::open).clone()
    }

    /// A hardware GPU where there is one, and otherwise the CPU.
    pub fn device(&self) -> Device {
        self.gpu().map_or(Device::Cpu, |gpu| fastest_device(&gpu))
    }
}
