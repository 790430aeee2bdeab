//! The Copy Info node.

use super::random::{digits, rolled_again};
use crate::nodes::prelude::*;

/// How far apart in a texture two copies may read it, in tiles.
const SPREAD: f32 = 16.0;

node! {
    /// In the stamp of a Scatter, random numbers that differ from copy to copy, so that no two need be alike.
    /// A filter sees the stamp as one picture, so what lies before one does not vary.
    copy_info("Copy Info", Input).alias("Stamp Random").alias("Instance Random").alias("Variation");
    outputs {
        /// The Scatter's own Random for this copy. Outside a stamp it is 0.5.
        random: float();
        /// Its Random Color: three more random numbers.
        random_color: color();
        /// The UV coordinates, shifted by a random amount. Give it to a texture, and each copy has its own part of that.
        vector: vector();
    }
    |cx| {
        let key = cx.builder.call_inputs().copy;
        let is_outside = key.equals(1.0);
        let color = Vector(rolled_again(key)).map(|random| is_outside.select(0.5, random));
        (is_outside.select(0.5, digits(key)[2]), color, cx.surface.uv() + (color + -0.5) * SPREAD)
    }
}
