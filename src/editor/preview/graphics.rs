//! What the previews share: a cache of rasters, and a graphics device.
//!
//! The device is their own. So nothing that they do can stall the window's, and if the driver gives it up, another is opened.

use std::sync::{Arc, Mutex, PoisonError};

use noiseloom_core::eval::gpu::{Gpu, GpuError};
use noiseloom_core::eval::{Device, RasterCache};
use noiseloom_core::render::fastest_device;

/// None until the first worker needs it.
type Opened = Option<Result<Arc<Gpu>, GpuError>>;

#[derive(Clone)]
pub struct Graphics {
    gpu: Arc<Mutex<Opened>>,
    pub rasters: Arc<RasterCache>,
}

impl Graphics {
    pub fn new(allows_gpu: bool) -> Self {
        let gpu = (!allows_gpu).then_some(Err(GpuError::NoAdapter));
        Self { gpu: Arc::new(Mutex::new(gpu)), rasters: Arc::new(RasterCache::for_previews()) }
    }

    /// Waits for it to open.
    pub fn gpu(&self) -> Result<Arc<Gpu>, GpuError> {
        let mut opened = self.gpu.lock().unwrap_or_else(PoisonError::into_inner);
        opened.take_if(|gpu| gpu.as_ref().is_ok_and(|gpu| gpu.is_lost()));
        opened.get_or_insert_with(Gpu::open).clone()
    }

    /// None unless one is open now.
    pub fn open_gpu(&self) -> Option<Arc<Gpu>> {
        self.gpu.try_lock().ok()?.clone()?.ok().filter(|gpu| !gpu.is_lost())
    }

    /// A hardware GPU for whatever it has compiled, and otherwise the CPU. It never makes a preview wait.
    pub fn device(&self) -> Device {
        if self.gpu.try_lock().is_ok_and(|opened| opened.is_none()) {
            let graphics = self.clone();
            std::thread::spawn(move || graphics.gpu());
        }
        self.open_gpu().map_or(Device::Cpu, |gpu| fastest_device(&gpu.without_waiting()))
    }
}
