//! The parts of glTF's JSON that a bake reads.

use glam::{Mat4, Quat, Vec3};
use indexmap::IndexMap;
use serde::Deserialize;

/// Accessors by the names of the attributes that they hold.
pub type Attributes = IndexMap<String, usize>;

pub const TRIANGLES: u32 = 4;
pub const TRIANGLE_STRIP: u32 = 5;
pub const TRIANGLE_FAN: u32 = 6;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    matrix: Option<[f32; 16]>,
    translation: [f32; 3],
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
}

impl Node {
    /// To its parent's space.
    pub fn transform(&self) -> Mat4 {
        let scale = self.scale.map_or(Vec3::ONE, Vec3::from);
        let rotation = self.rotation.map_or(Quat::IDENTITY, Quat::from_array);
        let composed = Mat4::from_scale_rotation_translation(scale, rotation, self.translation.into());
        self.matrix.as_ref().map_or(composed, Mat4::from_cols_array)
    }
}

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f32>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    /// The shape keys, as what they add to each attribute.
    #[serde(default)]
    pub targets: Vec<Attributes>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub struct Material {
    pub name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}

/// Where some values start.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Start {
    pub buffer_view: Option<usize>,
    pub byte_offset: usize,
    pub component_type: u32,
}

#[derive(Deserialize)]
pub struct Accessor {
    #[serde(flatten)]
    pub start: Start,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    #[serde(default)]
    pub normalized: bool,
    pub sparse: Option<Sparse>,
}

/// The elements of an accessor that differ from those in its view, or from 0.
#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: Start,
    pub values: Start,
}
