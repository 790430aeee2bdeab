//! Stopping work that is no longer wanted.

use std::time::{Duration, Instant};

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
