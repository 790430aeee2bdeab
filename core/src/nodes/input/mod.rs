//! Nodes that values start from.

pub mod constant;
pub mod coordinates;
pub mod geometry;
pub mod occlusion;
pub mod time;
pub mod view;
