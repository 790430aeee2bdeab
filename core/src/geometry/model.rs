//! A user's model, read so that it has the coordinates that it had in Blender.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::gltf::{self, Document};
use super::{LayerKind, Mesh, ModelError, Part, Vertex, bounds, flange, handover, obj};
use crate::files::{Access, LIBRARY_PREFIX, Use};

/// Objects that are baked together.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub parts: Vec<Part>,
    /// The materials that its faces use.
    pub slots: Vec<Slot>,
    /// Those that it was read from.
    pub files: Vec<PathBuf>,
    /// The glTF that it was read from, which is edited to write it back.
    pub document: Option<Arc<Document>>,
    /// Whether Blender made it from a `.blend`, so that its materials were made for the very attributes that it has.
    pub is_from_blender: bool,
}

/// A material of the model's file.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub name: String,
    /// Its place among a glTF's materials.
    pub(super) material: Option<usize>,
    /// Blender's Pass Index.
    pub index: f32,
    /// For a model from Blender, the name of the file that the material has been written to as a graph.
    pub graph_file: Option<String>,
}

impl Slot {
    /// The name of the slot of faces that have no material.
    pub const UNNAMED: &str = "default";

    pub fn named(name: &str) -> Self {
        Self {
            name: if name.is_empty() { Self::UNNAMED } else { name }.to_owned(),
            material: None,
            index: 0.0,
            graph_file: None,
        }
    }
}

impl Model {
    /// Reads a glTF or OBJ file whose Y is up, or makes the built-in `library:flange`.
    ///
    /// The files that a glTF names may lie in its own folder, or wherever `access` allows.
    pub fn load(path: &Path, access: &Access) -> Result<Self, ModelError> {
        if path.to_str().and_then(|name| name.strip_prefix(LIBRARY_PREFIX)) == Some("flange") {
            return Ok(Self { parts: vec![flange::flange()], slots: vec![Slot::named("")], ..Self::default() });
        }
        access.check(path, Use::Read)?;
        let model = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("glb" | "gltf") => gltf::read(path, access)?,
            Some("obj") => obj::read(path)?,
            _ => return Err(ModelError::Kind),
        };
        model.unless_empty()
    }

    /// Whether it is named as a file that [`Model::load`] reads.
    pub fn is_file(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| ["glb", "gltf", "obj"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    /// Reads what the add-on has written into a folder for a `.blend`.
    pub fn handed_over(folder: &Path) -> Result<Self, ModelError> {
        handover::read(folder)?.unless_empty()
    }

    fn unless_empty(mut self) -> Result<Self, ModelError> {
        self.parts.retain(|part| !part.faces.is_empty());
        if self.parts.is_empty() { Err(ModelError::Empty) } else { Ok(self) }
    }

    /// The place of the slot with this name. If there is none, a number counts the slots from 0.
    pub fn slot(&self, name: &str) -> Result<usize, ModelError> {
        let by_name = self.slots.iter().position(|slot| slot.name == name);
        by_name.or(name.parse().ok().filter(|&number| number < self.slots.len())).ok_or_else(|| ModelError::Missing {
            kind: "material",
            name: name.to_owned(),
            choices: self.slots.iter().map(|slot| slot.name.clone()).collect(),
        })
    }

    /// The place of the first of the slots that cover the most of it.
    pub fn largest_slot(&self) -> usize {
        let mut areas = vec![0.0; self.slots.len()];
        for part in &self.parts {
            for (triangle, face) in part.faces.iter().enumerate() {
                areas[face.slot as usize] += f64::from(part.area_of(triangle));
            }
        }
        (0..areas.len()).rev().max_by(|&a, &b| areas[a].total_cmp(&areas[b])).unwrap_or(0)
    }

    /// The names of the UV maps that any part has.
    pub fn uv_maps(&self) -> Vec<String> {
        let layers = self.parts.iter().flat_map(|part| &part.layers).filter(|(_, layer)| layer.kind == LayerKind::Uv);
        indexmap::IndexSet::<String>::from_iter(layers.map(|(name, _)| name.to_string())).into_iter().collect()
    }

    /// The box round it, in the world.
    pub fn bounds(&self) -> [Vec3; 2] {
        bounds(self.placed_corners())
    }

    fn placed_corners(&self) -> impl Iterator<Item = Vec3> {
        self.parts.iter().flat_map(|part| (0..part.faces.len()).flat_map(|triangle| part.placed(triangle)))
    }

    /// The centre and the radius of a ball that it just fits.
    pub fn ball(&self) -> (Vec3, f32) {
        let [low, high] = self.bounds();
        let centre = (low + high) / 2.0;
        (centre, self.placed_corners().map(|corner| corner.distance(centre)).fold(1e-9, f32::max))
    }

    /// All the parts in their places as one mesh, which just fits a ball of radius 1 about the origin.
    pub fn in_unit_ball(&self) -> Mesh {
        let (centre, radius) = self.ball();
        let mut whole = Mesh::default();
        for part in &self.parts {
            let first = whole.vertices.len() as u32;
            let normals = part.normal_placement();
            let handedness = part.placement.determinant().signum();
            whole.vertices.extend(part.corners.iter().map(|corner| Vertex {
                position: (part.placement.transform_point3(corner.position) - centre) / radius,
                normal: (normals * corner.normal).normalize_or_zero(),
                tangent:
                    part.placement.transform_vector3(corner.tangent.truncate()).extend(corner.tangent.w * handedness),
                tile_length: 2.0,
                ..*corner
            }));
            let winding = if handedness > 0.0 { [0, 1, 2] } else { [0, 2, 1] };
            let triangle = |triangle: u32| winding.map(|corner| first + 3 * triangle + corner);
            whole.triangles.extend((0..part.faces.len() as u32).map(triangle));
        }
        whole
    }
}
