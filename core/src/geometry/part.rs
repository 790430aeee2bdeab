//! One object of a model, with all that a material can ask about it.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use indexmap::IndexMap;

use super::gltf::Source;
use super::topology::Topology;
use super::{Vertex, bounds, for_normals, mikktspace};
use crate::kernels::random_of_words;

/// Blender's name for a mesh's first UV map.
pub(super) const UV_MAP: &str = "UVMap";
/// And for its first colors.
pub(super) const COLORS: &str = "Color";

/// A *corner* is counted three to a triangle, so that triangle `t` has the corners `3t`, `3t + 1` and `3t + 2`.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub name: String,
    /// Their UVs and tangents are those of the atlas, which is the UV map that the maps are baked to.
    pub corners: Vec<Vertex>,
    /// One for each triangle.
    pub faces: Vec<Face>,
    /// From the corners' space to the world's.
    pub placement: Mat4,
    pub object: Object,
    /// Blender's Generated coordinates, for each corner.
    pub generated: Vec<Vec3>,
    /// Its UV maps, colors and other attributes as they came, by name.
    pub layers: IndexMap<Arc<str>, Layer>,
    /// The UV map that a node reads if it names none.
    pub default_uvs: Option<Arc<str>>,
    /// The same for the colors.
    pub default_colors: Option<Arc<str>>,
    pub topology: Topology,
    /// For each corner, its place among the topology's points.
    pub points: Vec<u32>,
    /// Where in a glTF it was read from.
    pub source: Option<Source>,
}

/// What is known of a triangle beside its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// Its material, among the model's slots.
    pub slot: u32,
    /// The texture set that holds its texels.
    pub set: u32,
    /// Whether it and the next triangle are the halves of a quad, to which MikkTSpace gives other tangents.
    pub starts_quad: bool,
    /// Whether it is stacked on another face, whose texels are to show.
    pub is_copy: bool,
}

/// One value for each corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub kind: LayerKind,
    /// A number is held three times over. The fourth component is the alpha.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LayerKind {
    Uv,
    Other,
}

/// What Blender's Object Info says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    /// From the corners' space to the object's own. They differ if a shear had to be applied to the corners.
    pub from_corners: Mat4,
    pub color: Vec4,
    pub index: f32,
    pub random: f32,
}

impl Default for Object {
    fn default() -> Self {
        Self::named("")
    }
}

impl Object {
    /// Cycles takes the random number of an object that is no instance from its name.
    pub fn named(name: &str) -> Self {
        let hash = name.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(37).wrapping_add(byte as i8 as u32));
        Self { from_corners: Mat4::IDENTITY, color: Vec4::ONE, index: 0.0, random: random_of_words([hash, 0]) }
    }
}

/// The box that gives an object its Generated coordinates.
#[derive(Clone, Copy)]
pub struct TextureSpace {
    pub centre: Vec3,
    pub half_size: Vec3,
}

impl TextureSpace {
    /// As in Blender, a half-size of 0 counts as 1.
    pub fn round(points: impl IntoIterator<Item = Vec3>) -> Self {
        let [low, high] = bounds(points);
        let half_size = ((high - low) / 2.0).map(|half| if half == 0.0 { 1.0 } else { half.max(1e-5) });
        Self { centre: (low + high) / 2.0, half_size }
    }

    pub fn generated(self, position: Vec3) -> Vec3 {
        (position - self.centre) / self.half_size * 0.5 + 0.5
    }
}

impl Part {
    pub fn triangle(&self, triangle: usize) -> &[Vertex; 3] {
        &self.corners.as_chunks().0[triangle]
    }

    pub fn uvs_of(&self, triangle: usize) -> [Vec2; 3] {
        self.triangle(triangle).map(|corner| corner.uv)
    }

    /// Where a triangle's corners lie in the world.
    pub fn placed(&self, triangle: usize) -> [Vec3; 3] {
        self.triangle(triangle).map(|corner| self.placement.transform_point3(corner.position))
    }

    /// In the world.
    pub fn area_of(&self, triangle: usize) -> f32 {
        let [a, b, c] = self.placed(triangle);
        (b - a).cross(c - a).length() / 2.0
    }

    /// See [`for_normals`].
    pub fn normal_placement(&self) -> Mat3 {
        for_normals(Mat3::from_mat4(self.placement))
    }

    /// The UV map of this name. An empty name stands for the default one.
    pub fn uv_map(&self, name: &str) -> Option<&Layer> {
        let name = if name.is_empty() { self.default_uvs.as_deref()? } else { name };
        self.layers.get(name).filter(|layer| layer.kind == LayerKind::Uv)
    }

    /// The attribute of this name. An empty name stands for the default colors.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.get(if name.is_empty() { self.default_colors.as_deref()? } else { name })
    }

    /// Gives each corner its place in the atlas. If that changes any, the tangents have to be completed again.
    pub fn set_atlas(&mut self, uvs: &[Vec2]) {
        if self.corners.iter().map(|corner| corner.uv).eq(uvs.iter().copied()) {
            return;
        }
        for (corner, &uv) in self.corners.iter_mut().zip(uvs) {
            corner.uv = uv;
            corner.tangent = Vec4::ZERO;
        }
        // Only a file of triangles can hold the new atlas.
        self.faces.iter_mut().for_each(|face| face.starts_quad = false);
    }

    /// Makes the atlas the default UV map.
    pub fn adopt_atlas(&mut self) {
        let values = self.corners.iter().map(|corner| corner.uv.extend(0.0).extend(1.0)).collect();
        self.layers.insert(UV_MAP.into(), Layer { kind: LayerKind::Uv, values });
        self.default_uvs = Some(UV_MAP.into());
    }

    /// Gives a tangent to each corner that has none.
    pub fn complete_tangents(&mut self) {
        if self.corners.iter().all(|corner| corner.tangent != Vec4::ZERO) {
            return;
        }
        let tangents = mikktspace(self, |corner| self.corners[corner].uv);
        for (corner, tangent) in self.corners.iter_mut().zip(tangents) {
            if corner.tangent == Vec4::ZERO {
                corner.tangent = tangent;
            }
        }
    }
}

/// The name that Blender gives to the thing of this number, counted from 0: `UVMap`, `UVMap.001` and so on.
pub(super) fn numbered(stem: &str, number: usize) -> String {
    if number == 0 { stem.to_owned() } else { format!("{stem}.{number:03}") }
}

/// The first such name that is not taken.
pub(super) fn unique(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (0..).map(|number| numbered(stem, number)).find(|name| !is_taken(name)).unwrap_or_default()
}
