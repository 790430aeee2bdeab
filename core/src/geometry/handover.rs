//! Reads a prop that the add-on has written out for a `.blend`. `blender/noiseloom/handover.py` is the other side.
//!
//! Blender's own exporter writes `prop.glb`. What glTF cannot say is JSON in `prop.manifest`, and in arrays beside it that have a
//! value for each point or corner of Blender's mesh. Each vertex of the glTF says which of those corners it is.

use std::collections::HashMap;
use std::path::Path;

use glam::{Mat3, Mat4, Vec3, Vec4};
use indexmap::IndexMap;
use serde::Deserialize;

use super::error::{ModelError, unreadable};
use super::gltf::{self, CORNER_ATTRIBUTE};
use super::topology::Topology;
use super::{Layer, LayerKind, Model, Part, for_normals};
use crate::files::Access;

#[derive(Deserialize)]
struct Manifest {
    /// By the names of their nodes in the glTF.
    objects: HashMap<String, ObjectEntry>,
    meshes: Vec<MeshEntry>,
    materials: HashMap<String, MaterialEntry>,
}

#[derive(Deserialize)]
struct MaterialEntry {
    index: f32,
    graph: Option<String>,
}

#[derive(Deserialize)]
struct ObjectEntry {
    mesh: usize,
    /// To the world, by columns.
    matrix: [f32; 16],
    color: [f32; 4],
    index: f32,
    /// That of the original's name, unless it is an instance.
    random: Option<f32>,
    /// Attributes of the whole object.
    properties: IndexMap<String, [f32; 4]>,
}

/// Each text is the name of a file of little-endian numbers.
#[derive(Deserialize)]
struct MeshEntry {
    points: String,
    generated: String,
    corner_points: String,
    polygon_starts: String,
    edges: String,
    layers: IndexMap<String, (LayerKind, String)>,
    default_uvs: Option<String>,
    default_colors: Option<String>,
}

pub fn read(folder: &Path) -> Result<Model, ModelError> {
    let manifest = std::fs::read(folder.join("prop.manifest")).map_err(unreadable)?;
    let manifest: Manifest = serde_json::from_slice(&manifest).map_err(unreadable)?;
    let mut model = gltf::read(&folder.join("prop.glb"), &Access::EVERYWHERE)?;
    for part in model.parts.iter_mut().filter(|part| !part.faces.is_empty()) {
        let object = manifest.objects.get(&part.name).ok_or_else(mismatch)?;
        take_mesh_data(part, manifest.meshes.get(object.mesh).ok_or_else(mismatch)?, folder)?;
        take_object_data(part, object);
    }
    for slot in &mut model.slots {
        if let Some(material) = manifest.materials.get(&slot.name).filter(|_| slot.material.is_some()) {
            slot.index = material.index;
            slot.graph_file.clone_from(&material.graph);
        }
    }
    Ok(Model { files: Vec::new(), is_from_blender: true, ..model })
}

fn mismatch() -> ModelError {
    unreadable("what Blender exported does not match its meshes")
}

fn array<T: bytemuck::Pod>(folder: &Path, name: &str) -> Result<Vec<T>, ModelError> {
    Ok(bytemuck::pod_collect_to_vec(&std::fs::read(folder.join(name)).map_err(unreadable)?))
}

fn picked<T: Copy>(values: &[T], places: &[u32]) -> Result<Vec<T>, ModelError> {
    places.iter().map(|&place| values.get(place as usize).copied().ok_or_else(mismatch)).collect()
}

fn take_mesh_data(part: &mut Part, mesh: &MeshEntry, folder: &Path) -> Result<(), ModelError> {
    let numbers = part.layers.get(CORNER_ATTRIBUTE).ok_or_else(mismatch)?;
    let corners: Vec<_> = numbers.values.iter().map(|number| number.x as u32).collect();
    part.topology = Topology {
        points: array(folder, &mesh.points)?,
        corner_points: array(folder, &mesh.corner_points)?,
        polygon_starts: array(folder, &mesh.polygon_starts)?,
        edges: array(folder, &mesh.edges)?,
        is_split_at_seams: false,
    };
    if !part.topology.is_sound() {
        return Err(mismatch());
    }
    part.points = picked(&part.topology.corner_points, &corners)?;
    part.generated = picked(&array::<Vec3>(folder, &mesh.generated)?, &part.points)?;
    part.layers.clear();
    for (name, (kind, file)) in &mesh.layers {
        let values = picked(&array::<Vec4>(folder, file)?, &corners)?;
        part.layers.insert(name.as_str().into(), Layer { kind: *kind, values });
    }
    part.default_uvs = mesh.default_uvs.as_deref().map(Into::into);
    part.default_colors = mesh.default_colors.as_deref().map(Into::into);
    Ok(())
}

fn take_object_data(part: &mut Part, object: &ObjectEntry) {
    part.object.color = object.color.into();
    part.object.index = object.index;
    part.object.random = object.random.unwrap_or(part.object.random);
    for (name, &value) in &object.properties {
        let values = vec![value.into(); part.corners.len()];
        part.layers.insert(name.as_str().into(), Layer { kind: LayerKind::Other, values });
    }

    // A glTF node cannot be sheared, so whatever of the object's matrix it lacks is applied to the corners.
    let lacking = part.placement.inverse() * Mat4::from_cols_array(&object.matrix);
    let is_noticeable = lacking.inverse().is_finite() && !lacking.abs_diff_eq(Mat4::IDENTITY, 1e-4);
    let Some(source) = part.source.as_mut().filter(|source| is_noticeable && !source.is_skinned) else { return };
    source.applied = Some(lacking);
    part.object.from_corners = lacking.inverse();
    let normals = for_normals(Mat3::from_mat4(lacking));
    for corner in &mut part.corners {
        corner.position = lacking.transform_point3(corner.position);
        corner.normal = (normals * corner.normal).normalize_or(Vec3::Z);
    }
}
