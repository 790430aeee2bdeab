//! A picture that has to be made, whole, before a program can run.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::Executable;

/// What is done to a whole picture. Lengths are in UV units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    /// A Gaussian with this standard deviation.
    Blur { deviation: f32 },
    /// The same along one direction alone.
    Streak { deviation: f32, angle: f32 },
    /// The share of the sky that each point of a height sees, looking no farther than `radius`.
    Occlusion { radius: f32 },
    /// The distance to where the picture crosses 0, with the picture's sign.
    Distance,
    /// One entry, which holds the least value and the greatest.
    Extremes,
}

/// How finely the UV square is sampled for a picture.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Resolution {
    pub size: [u32; 2],
    pub samples_across: u32,
}

/// A program of u and v, and the filter that turns its outputs into the channels of a table.
#[derive(Debug)]
pub struct Pass {
    pub executable: Executable,
    pub filter: Filter,
    pub resolution: Resolution,
    /// Whether the picture goes on past each edge at the opposite one.
    pub wraps: bool,
    /// The same for two passes that give the same table. Comparing them in full would visit a shared pass once for every way to it.
    pub fingerprint: u64,
}

impl Pass {
    pub(super) fn new(executable: Executable, filter: Filter, resolution: Resolution, wraps: bool) -> Self {
        /// A larger table is an image, which is known by its address for as long as the pass holds it.
        const HASHED_ENTRIES: usize = 1 << 14;

        let (mut hasher, bindings) = (DefaultHasher::new(), &executable.bindings);
        (&executable.program, format!("{filter:?}"), resolution, wraps).hash(&mut hasher);
        bytemuck::cast_slice::<_, u32>(&bindings.parameters).hash(&mut hasher);
        for table in &bindings.tables {
            match table.entries.len() {
                ..=HASHED_ENTRIES => (table.width, bytemuck::cast_slice::<_, u32>(&table.entries)).hash(&mut hasher),
                _ => Arc::as_ptr(table).hash(&mut hasher),
            }
        }
        bindings.passes.iter().for_each(|(table, pass)| (table, pass.fingerprint).hash(&mut hasher));
        Self { fingerprint: hasher.finish(), executable, filter, resolution, wraps }
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}
