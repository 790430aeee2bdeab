//! Nodes that part the tile into pieces, and say the same things about each.

mod bonds;
pub mod copy_info;
pub mod flood_fill;
mod islands;
mod piece;
mod random;
pub mod scatter;
pub mod tiles;
