//! The rasters that the GPU holds. Each stays there, at its own depth, for as long as the raster itself lives.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::raster::Raster;

/// Where the samples of one level of a raster lie.
#[derive(Clone)]
pub struct Resident {
    pub buffer: wgpu::Buffer,
    /// In bytes.
    pub offset: u64,
}

/// By the raster's id and the number of the level.
type Levels = HashMap<(u64, usize), (Weak<Raster>, Resident)>;

#[derive(Default)]
pub struct Residents {
    levels: Mutex<Levels>,
    uploads: AtomicUsize,
}

impl Residents {
    pub fn get_or_upload(&self, device: &wgpu::Device, raster: &Arc<Raster>, level: usize) -> Resident {
        let upload = || {
            self.uploads.fetch_add(1, Ordering::Relaxed);
            let contents = raster.level(level).bytes();
            let descriptor = BufferInitDescriptor { label: None, contents, usage: wgpu::BufferUsages::COPY_SRC };
            (Arc::downgrade(raster), Resident { buffer: device.create_buffer_init(&descriptor), offset: 0 })
        };
        self.living().entry((raster.id(), level)).or_insert_with(upload).1.clone()
    }

    /// Says where a raster that was made on the GPU lies.
    pub fn adopt(&self, raster: &Arc<Raster>, resident: Resident) {
        self.living().insert((raster.id(), 0), (Arc::downgrade(raster), resident));
    }

    /// After a failure, some may be buffers that were never made.
    pub fn forget_all(&self) {
        self.living().clear();
    }

    pub fn uploads(&self) -> usize {
        self.uploads.load(Ordering::Relaxed)
    }

    fn living(&self) -> MutexGuard<'_, Levels> {
        let mut levels = self.levels.lock().unwrap_or_else(PoisonError::into_inner);
        levels.retain(|_, (raster, _)| raster.strong_count() > 0);
        levels
    }
}
