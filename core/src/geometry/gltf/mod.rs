//! Reads and writes glTF. A file that was read is written back by editing its JSON, so that what nothing here
//! understands survives.

mod accessor;
mod build;
mod document;
mod edit;
mod look;
mod material;
mod pose;
mod prune;
mod read;
mod schema;

use glam::Mat4;

pub use document::{Document, generator_of};
pub use edit::Dressing;
pub use look::{Image, Look, Texture};
pub use material::GlbMaterial;
pub(super) use read::read;

/// The attribute that the add-on numbers the corners of Blender's meshes in. It is never written back.
pub(super) const CORNER_ATTRIBUTE: &str = "_NOISELOOM_CORNER";

/// Where in a document a part was read from.
#[derive(Clone, Debug, Default)]
pub struct Source {
    node: usize,
    /// The same for the instances of one mesh.
    pub mesh: usize,
    /// For each triangle, its primitive in that mesh.
    primitives: Vec<u32>,
    /// For each corner, its vertex in that primitive.
    vertices: Vec<u32>,
    pub(super) is_skinned: bool,
    /// Whether bones or shape keys have moved the corners from where the file's vertices lie.
    is_posed: bool,
    /// A transform that has been applied to the corners, and has to be to the file's vertices too.
    pub(super) applied: Option<Mat4>,
}
