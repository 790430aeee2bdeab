//! Nodes that take and give a whole material: a shader together with its relief.

pub mod channels;
pub mod layer;
pub mod transform;
