//! Runs a program on batches of samples, one instruction at a time, with vector instructions chosen at run time.

mod jobs;
mod lanes;
mod machine;
mod memory;
mod pool;
mod simd;
mod transfer;

use fearless_simd::Level;

pub(crate) use memory::LANES;
pub use pool::Pool;

use crate::program::Executable;

/// The instruction sets that this processor has and that the kernels are compiled for, with the fastest first.
pub fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    cfg_select! {
        target_arch = "x86_64" => {
            use fearless_simd::Simd;
            let levels = [best.as_avx512().map(Simd::level), best.as_avx2().map(Simd::level), best.as_sse2().map(Simd::level)];
            levels.into_iter().flatten().collect()
        }
        _ => vec![best],
    }
}

/// The results of the program's setup function.
pub fn uniforms(executable: &Executable) -> Vec<f32> {
    machine::uniforms(executable, Level::new())
}
