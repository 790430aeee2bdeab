//! What a material is, and how any tree of shaders becomes one.
//!
//! An engine knows one layered surface, whose channels are the rows of [`Map`]. Blender lets shaders be mixed and added
//! in any way. So a [`Shader`] carries both kinds along a link: the [`Principled`] channels of the layered shaders, and the
//! [`Lobes`] of those that do one thing each. At the output, [`reduce`] fits channels to the lobes, and an [`Engine`] that
//! lacks some channels folds those into the rest.

mod anisotropy;
mod engine;
mod fit;
mod lobes;
mod map;
mod opaque;
pub mod optics;
mod principled;
mod reduce;
mod shader;
mod volume;
pub mod wgsl;

pub use anisotropy::Stretch;
pub use engine::Engine;
pub use lobes::Lobes;
pub use map::{Baked, Content, Definition, Map, Span, Weight};
pub use principled::Principled;
pub use reduce::{Reduced, SLANTS, reduce};
pub use shader::Shader;
pub use volume::Volume;
