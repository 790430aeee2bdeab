//! How far a bake has come.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::eval::Cancelled;

/// Is told how much of a bake is done, from 0 to 1, on any thread. It may stop the bake.
pub type Progress<'a> = &'a (dyn Fn(f32) -> Result<(), Cancelled> + Sync);

/// Counts finished texels over all the pictures of a bake.
pub struct Meter<'a> {
    progress: Progress<'a>,
    done: AtomicU64,
    total: u64,
}

impl<'a> Meter<'a> {
    pub fn new(progress: Progress<'a>, total: u64) -> Self {
        Self { progress, done: AtomicU64::new(0), total }
    }

    pub fn count(&self, texels: usize) -> Result<(), Cancelled> {
        let done = self.done.fetch_add(texels as u64, Ordering::Relaxed) + texels as u64;
        (self.progress)(done as f32 / self.total as f32)
    }

    pub fn is_cancelled(&self) -> bool {
        self.count(0).is_err()
    }

    /// Takes back texels that have to be made again.
    pub fn take_back(&self, texels: u64) {
        self.done.fetch_sub(texels, Ordering::Relaxed);
    }
}
