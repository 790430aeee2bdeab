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
    /// Whether the picture is only a first impression, for which speed matters more than the exact values.
    pub is_draft: bool,
}

impl Resolution {
    /// Occlusion looks at no relief that is finer than one of this many parts of the tile.
    pub const OCCLUSION_DETAIL: u32 = 1024;

    /// How the filter's input is sampled, for a result at this resolution.
    pub fn of_input(self, filter: Filter) -> Self {
        match filter {
            // Averaging would blur the edge that is then found exactly.
            Filter::Distance => Self { samples_across: 1, ..self },
            // Fine relief casts much of the shade, so a small map is made from a large picture and shrunk.
            Filter::Occlusion { .. } if !self.is_draft => {
                let enlargement = |side: u32| {
                    let for_edges = if side <= Self::OCCLUSION_DETAIL { self.samples_across.min(2) } else { 1 };
                    Self::OCCLUSION_DETAIL.div_ceil(side).min(8).max(for_edges)
                };
                Self { size: self.size.map(|side| side * enlargement(side)), samples_across: 1, ..self }
            }
            _ => self,
        }
    }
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
        let mut hasher = DefaultHasher::new();
        let bindings = &executable.bindings;
        (&executable.program, format!("{filter:?}"), resolution, wraps).hash(&mut hasher);
        bytemuck::cast_slice::<_, u32>(&bindings.parameters).hash(&mut hasher);
        for table in &bindings.tables {
            (table.width, bytemuck::cast_slice::<_, u32>(&table.entries)).hash(&mut hasher);
        }
        // An image is known by its address, for as long as the pass holds it.
        bindings.images.iter().for_each(|image| Arc::as_ptr(image).hash(&mut hasher));
        bindings.passes.iter().for_each(|(table, pass)| (table, pass.fingerprint).hash(&mut hasher));
        Self { fingerprint: hasher.finish(), executable, filter, resolution, wraps }
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}
