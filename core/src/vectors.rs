//! Which vector instructions the processor is to use, and running a loop with them.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd};

/// It may name an older instruction set than the processor's best, so that unlike machines give the same bits.
const LIMIT_VARIABLE: &str = "NOISELOOM_INSTRUCTIONS";

/// Those that this processor has and that the kernels are compiled for, with the fastest first.
pub fn instruction_sets() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    cfg_select! {
        target_arch = "x86_64" => {
            let levels = [
                ("avx512", best.as_avx512().map(Simd::level)),
                ("avx2", best.as_avx2().map(Simd::level)),
                ("sse2", best.as_sse2().map(Simd::level)),
            ];
            levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
        }
        _ => vec![("native", best)],
    }
}

/// The one that work is done with.
pub fn level() -> Level {
    static CHOSEN: LazyLock<Level> = LazyLock::new(|| {
        let wanted = std::env::var(LIMIT_VARIABLE).unwrap_or_default();
        let named = instruction_sets().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
        named.map_or_else(Level::new, |(_, level)| level)
    });
    *CHOSEN
}

/// A loop to be compiled once for each instruction set.
pub trait Job {
    fn run<S: Simd>(self, simd: S);
}

/// Each instruction set lengthens the build, so x86 has three, and leaves out SSE4.
#[inline(never)]
pub fn on_level(level: Level, job: impl Job) {
    #[cfg(target_arch = "x86_64")]
    macro_rules! run_on {
        ($simd:expr) => {
            if let Some(simd) = $simd {
                return simd.vectorize(
                    #[inline(always)]
                    || job.run(simd),
                );
            }
        };
    }
    cfg_select! {
        target_arch = "x86_64" => {
            run_on!(level.as_avx512());
            run_on!(level.as_avx2());
            run_on!(level.as_sse2());
            unreachable!("every x86-64 processor has SSE2");
        }
        _ => fearless_simd::dispatch!(level, simd => job.run(simd)),
    }
}
