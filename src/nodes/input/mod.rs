//! Nodes that values start from.

pub mod constant;
pub mod coordinates;
pub mod geometry;
pub mod time;
pub mod view;
