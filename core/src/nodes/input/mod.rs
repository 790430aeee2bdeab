//! Nodes that values start from.

pub mod constant;
pub mod coordinates;
pub mod geometry;
pub mod mesh_data;
pub mod mesh_maps;
pub mod occlusion;
pub mod scene;
pub mod time;
pub mod view;
