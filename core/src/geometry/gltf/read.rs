//! From a glTF to a model. Its attributes get the names that Blender's importer gives them.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use indexmap::IndexSet;

use super::pose::{Hierarchy, Vertices};
use super::schema::{self, Primitive, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};
use super::{Document, Source};
use crate::files::Access;
use crate::geometry::error::{ModelError, check_triangles, unreadable};
use crate::geometry::part::{COLORS, UV_MAP};
use crate::geometry::part::{numbered, unique};
use crate::geometry::{Face, Layer, LayerKind, Model, Object, Part, Slot, TextureSpace, Vertex, Z_UP_FROM_Y_UP};

pub fn read(path: &Path, access: &Access) -> Result<Model, ModelError> {
    let (mut document, files) = Document::read(path, access)?;
    let hierarchy = Hierarchy::of(&mut document)?;
    let with_meshes: Vec<_> =
        hierarchy.shown.iter().filter_map(|&node| Some((node, hierarchy.nodes[node].mesh?))).collect();
    let mut claimed = 0usize;
    for &(_, mesh) in &with_meshes {
        claimed = claimed.saturating_add(claimed_triangles(&document, &document.item("meshes", mesh)?));
    }
    check_triangles(claimed)?;

    let mut reader =
        Reader { document: &document, hierarchy: &hierarchy, materials: IndexSet::new(), names: HashSet::new() };
    let mut parts = with_meshes.iter().map(|&(node, mesh)| reader.part(node, mesh)).collect::<Result<Vec<_>, _>>()?;
    let slots = reader.into_slots(&mut parts)?;
    Ok(Model { parts, slots, files, document: Some(Arc::new(document)), is_from_blender: false })
}

/// What the accessors say that there is to read.
fn claimed_triangles(document: &Document, mesh: &schema::Mesh) -> usize {
    let of_primitive = |primitive: &Primitive| {
        let count = |&accessor: &usize| document.json["accessors"][accessor]["count"].as_u64().unwrap_or(0) as usize;
        let most = primitive.attributes.values().chain(&primitive.indices).map(count).max().unwrap_or(0);
        if matches!(primitive.mode, Some(TRIANGLE_STRIP | TRIANGLE_FAN)) { most } else { most / 3 }
    };
    mesh.primitives.iter().map(of_primitive).fold(0, usize::saturating_add)
}

/// The vertices of each triangle. Points and lines give none.
fn triangles(document: &Document, primitive: &Primitive, vertices: u32) -> Result<Vec<[u32; 3]>, ModelError> {
    let indices = match primitive.indices {
        Some(accessor) if vertices > 0 => document.values(accessor)?.whole_numbers(),
        _ => (0..vertices).collect(),
    };
    if indices.iter().any(|&index| index >= vertices) {
        return Err(unreadable("a face names a vertex that is not there"));
    }
    let runs = indices.array_windows();
    Ok(match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => indices.as_chunks().0.to_vec(),
        TRIANGLE_STRIP => {
            runs.enumerate().map(|(number, &[a, b, c])| if number % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        TRIANGLE_FAN => runs.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => Vec::new(),
    })
}

/// The layer that an attribute becomes, if it becomes one.
fn layer_for(attribute: &str) -> Option<(String, LayerKind)> {
    let number = |prefix: &str| attribute.strip_prefix(prefix)?.parse().ok();
    match (number("TEXCOORD_"), number("COLOR_")) {
        (Some(number), _) => Some((numbered(UV_MAP, number), LayerKind::Uv)),
        (_, Some(number)) => Some((numbered(COLORS, number), LayerKind::Other)),
        _ => attribute.starts_with('_').then(|| (attribute.to_owned(), LayerKind::Other)),
    }
}

struct Reader<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy,
    /// Those that faces use. Until the slots are made, a face's slot is its place here.
    materials: IndexSet<Option<usize>>,
    /// Those of the parts so far.
    names: HashSet<String>,
}

impl Reader<'_> {
    fn part(&mut self, node: usize, mesh_number: usize) -> Result<Part, ModelError> {
        let mesh: schema::Mesh = self.document.item("meshes", mesh_number)?;
        let own = &self.hierarchy.nodes[node];
        let name = own.name.clone().or(mesh.name).unwrap_or_else(|| format!("Mesh_{mesh_number}"));
        let name = unique(&name, |name| self.names.contains(name));
        self.names.insert(name.clone());
        let weights = own.weights.as_ref().unwrap_or(&mesh.weights);
        let bones = self.hierarchy.bones(self.document, node)?;

        let turn = Mat4::from_mat3(Z_UP_FROM_Y_UP);
        let placement = turn * self.hierarchy.placements[node] * turn.transpose();
        let mut part = Part { object: Object::named(&name), name, placement, ..Part::default() };
        part.topology.is_split_at_seams = true;
        let is_skinned = !bones.is_empty();
        let is_posed = is_skinned || weights.iter().any(|&weight| weight != 0.0);
        let mut source = Source { node, mesh: mesh_number, is_skinned, is_posed, ..Source::default() };
        let mut at_rest = Vec::new();
        for (number, primitive) in (0..).zip(&mesh.primitives) {
            let mut vertices = Vertices::at_rest(self.document, primitive)?;
            let triangles = triangles(self.document, primitive, vertices.positions.len() as u32)?;
            if triangles.is_empty() {
                continue;
            }
            at_rest.extend(vertices.positions.iter().map(|&position| Z_UP_FROM_Y_UP * position));
            vertices.morph(self.document, primitive, weights)?;
            vertices.skin(self.document, primitive, &bones)?;
            self.add_layers(&mut part, primitive, triangles.as_flattened(), vertices.positions.len())?;
            self.add_triangles(&mut part, primitive, &triangles, &vertices)?;
            source.primitives.resize(part.faces.len(), number);
            source.vertices.extend(triangles.as_flattened());
        }

        let space = TextureSpace::round(at_rest.iter().copied());
        part.generated = part.points.iter().map(|&point| space.generated(at_rest[point as usize])).collect();
        part.layers.values_mut().for_each(|layer| layer.values.resize(part.corners.len(), missing(layer.kind)));
        part.default_uvs = part.layers.contains_key(UV_MAP).then(|| UV_MAP.into());
        part.default_colors = part.layers.contains_key(COLORS).then(|| COLORS.into());
        if let Some(layer) = part.layers.get(UV_MAP) {
            part.corners.iter_mut().zip(&layer.values).for_each(|(corner, uv)| corner.uv = uv.truncate().truncate());
        }
        if !part.corners.iter().all(|corner| corner.position.is_finite()) {
            return Err(not_finite());
        }
        Ok(Part { source: Some(source), ..part })
    }

    fn add_triangles(
        &mut self,
        part: &mut Part,
        primitive: &Primitive,
        triangles: &[[u32; 3]],
        vertices: &Vertices,
    ) -> Result<(), ModelError> {
        let signs = primitive.attributes.get("TANGENT").map(|&accessor| self.document.values(accessor)).transpose()?;
        let slot = self.materials.insert_full(primitive.material).0 as u32;
        let first_point = part.topology.points.len() as u32;
        part.topology.points.extend(vertices.positions.iter().map(|&position| Z_UP_FROM_Y_UP * position));
        for triangle in triangles {
            let points = triangle.map(|vertex| first_point + vertex);
            let flat = part.topology.area_normal(&points).normalize_or(Vec3::Z);
            part.topology.add_polygon(points);
            part.points.extend(points);
            part.faces.push(Face { slot, ..Face::default() });
            part.corners.extend(triangle.map(|vertex| {
                let vertex = vertex as usize;
                let tangent = (Z_UP_FROM_Y_UP * vertices.tangents[vertex]).try_normalize().zip(signs.as_ref());
                Vertex {
                    position: Z_UP_FROM_Y_UP * vertices.positions[vertex],
                    normal: (Z_UP_FROM_Y_UP * vertices.normals[vertex]).normalize_or(flat),
                    tangent: tangent.map_or(Vec4::ZERO, |(along, signs)| along.extend(signs.vector(vertex).w.signum())),
                    ..Vertex::default()
                }
            }));
        }
        Ok(())
    }

    /// For corners that are about to be added.
    fn add_layers(
        &self,
        part: &mut Part,
        primitive: &Primitive,
        corners: &[u32],
        count: usize,
    ) -> Result<(), ModelError> {
        for (attribute, &accessor) in &primitive.attributes {
            let Some((name, kind)) = layer_for(attribute) else { continue };
            let values = self.document.attribute(accessor, count)?;
            let value = |&vertex: &u32| match values.vector(vertex as usize) {
                // glTF's v runs down.
                uv if kind == LayerKind::Uv => uv.with_y(1.0 - uv.y),
                number if values.width == 1 => Vec3::splat(number.x).extend(1.0),
                other => other,
            };
            let layer = part.layers.entry(name.into()).or_insert(Layer { kind, values: Vec::new() });
            layer.values.resize(part.corners.len(), missing(kind));
            layer.values.extend(corners.iter().map(value));
            if kind == LayerKind::Uv && !layer.values[part.corners.len()..].iter().all(|uv| uv.is_finite()) {
                return Err(not_finite());
            }
        }
        Ok(())
    }

    /// In the order of the file's materials, with the faces that have none last.
    fn into_slots(self, parts: &mut [Part]) -> Result<Vec<Slot>, ModelError> {
        let mut sorted = self.materials.clone();
        sorted.sort_by_key(|material| material.unwrap_or(usize::MAX));
        for face in parts.iter_mut().flat_map(|part| &mut part.faces) {
            face.slot = sorted.get_index_of(&self.materials[face.slot as usize]).unwrap_or_default() as u32;
        }
        let mut slots: Vec<Slot> = Vec::new();
        for material in sorted {
            let name = match material {
                Some(number) => {
                    let schema::Material { name } = self.document.item("materials", number)?;
                    name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("Material_{number}"))
                }
                None => Slot::UNNAMED.to_owned(),
            };
            let name = unique(&name, |name| slots.iter().any(|slot| slot.name == name));
            slots.push(Slot { material, ..Slot::named(&name) });
        }
        Ok(slots)
    }
}

/// What a layer holds for a primitive that lacks it.
fn missing(kind: LayerKind) -> Vec4 {
    if kind == LayerKind::Uv { Vec4::W } else { Vec4::ONE }
}

fn not_finite() -> ModelError {
    unreadable("a vertex is infinite or not a number")
}
