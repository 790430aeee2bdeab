//! The random numbers of pieces.

use crate::kernels::Kernel;
use crate::nodes::Context;
use crate::nodes::planar::Point;
use crate::nodes::prelude::*;
use crate::nodes::texture::seed_table::{Dice, folded};

/// A node's own Seed together with the graph's, to be hashed.
pub fn combined_seed<'p>(cx: &Context<'_, 'p>, seed: Float<'p>) -> Float<'p> {
    match cx.large_seed(seed) {
        Some(large) => cx.parameter(scrambled(large, cx.surface.globals.seed)),
        None => seed + cx.builder.seed() * 0.5,
    }
}

/// A float whose bits stand for a seed that no float holds. It is finite, and is only ever hashed.
fn scrambled(seed: i128, graph_seed: u32) -> f32 {
    const HIGHEST_EXPONENT_BIT: u32 = 1 << 30;
    const LOWEST_EXPONENT_BIT: u32 = 1 << 23;
    let word = Dice(Dice(folded(seed) as u64).word() ^ u64::from(graph_seed)).word();
    f32::from_bits(word as u32 & !HIGHEST_EXPONENT_BIT | LOWEST_EXPONENT_BIT)
}

/// Three unrelated numbers from 0 to 1 for a pair of whole ones.
pub fn rolled<'p>([first, second]: Point<'p>, seed: Float<'p>) -> [Float<'p>; 3] {
    seed.origin().kernel(Kernel::WhiteNoise { dimensions: 3 }, &[first, second, seed])
}

/// Three more from one of those.
pub fn rolled_again(random: Float<'_>) -> [Float<'_>; 3] {
    random.origin().kernel(Kernel::WhiteNoise { dimensions: 1 }, &[random])
}

/// Three random numbers from one, without a hash: its 24 bits, and the last 16 and the last 8 of them.
pub fn digits(random: Float<'_>) -> [Float<'_>; 3] {
    [random, (random * 256.0).fract(), (random * 65536.0).fract()]
}
