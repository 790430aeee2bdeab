//! Runs a program on batches of samples, one instruction at a time, with vector instructions chosen at run time.

mod jobs;
mod lanes;
mod machine;
mod memory;
mod patch;
mod pool;
mod simd;
mod transfer;

pub(crate) use memory::LANES;
pub use pool::Pool;

use crate::program::Executable;

/// The results of the program's setup function.
pub fn uniforms(executable: &Executable) -> Vec<f32> {
    machine::uniforms(executable, crate::vectors::level())
}
