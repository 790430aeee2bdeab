//! The seed that nodes see: the graph's, and those of the groups that they lie in.

use super::Surface;
use crate::program::{Builder, Float};

/// The seed as it was before a group's was added.
pub struct OuterSeed<'p>(u32, Float<'p>);

/// Far apart for neighbouring seeds, and small enough to add to a cell exactly.
pub fn seed_parameter(builder: &Builder, seed: u32) -> Float<'_> {
    builder.parameter((u64::from(seed) * 7919 % 4_194_301) as f32)
}

impl<'p> Surface<'p> {
    pub fn enter_seed(&mut self, added: u32) -> OuterSeed<'p> {
        let outer = OuterSeed(self.globals.seed, self.builder.seed());
        if added != 0 {
            self.globals.seed = self.globals.seed.wrapping_add(added);
            self.builder.set_seed(seed_parameter(self.builder, self.globals.seed));
        }
        outer
    }

    pub fn leave_seed(&mut self, OuterSeed(number, value): OuterSeed<'p>) {
        self.globals.seed = number;
        self.builder.set_seed(value);
    }
}
