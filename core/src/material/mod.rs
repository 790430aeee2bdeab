//! What a material is: a table of channels, and the symbolic shader that carries a value of each through a graph.

mod map;
mod shader;
pub mod wgsl;

pub use map::{Baked, Content, Definition, Map, Span, Weight};
pub use shader::Shader;
