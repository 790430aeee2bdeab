//! Puts a model's atlas and its new materials into the glTF that it came from, and changes nothing else.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec3, Vec4};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::accessor::Values;
use super::build::{Columns, columns_of, tangents_of, uvs_of};
use super::prune::{TO_MATERIALS, follow};
use super::schema::{self, Attributes, Primitive};
use super::{CORNER_ATTRIBUTE, Document, GlbMaterial, Source};
use crate::geometry::part::{COLORS, UV_MAP};
use crate::geometry::{Model, ModelError, Part, Vertex, Z_UP_FROM_Y_UP, for_normals};

/// How a baked model is to be written.
pub struct Dressing<'a> {
    /// The slot and the texture set of each material, in order.
    pub materials: &'a [(u32, u32)],
    /// The number of the UV map that holds the atlas.
    pub uv_map: usize,
    /// Whether the maps have the model's colors in them. An engine must then not multiply by those again.
    pub has_baked_colors: bool,
}

impl Model {
    /// The number that a glTF has for the UV map of this name. Blender's maps are put in any order, so the atlas goes first.
    pub fn gltf_uv_map(&self, name: &str) -> usize {
        let number = name.strip_prefix(UV_MAP).and_then(|rest| rest.strip_prefix('.')?.parse().ok());
        number.filter(|_| !self.is_from_blender).unwrap_or(0)
    }

    /// A plain material of this name, which keeps what a slot's old one said of the model and not of its look.
    pub fn plain_material(&self, slot: usize, name: &str) -> GlbMaterial {
        let mut material = GlbMaterial::new(name);
        if let Some((document, old)) = self.document.as_ref().zip(self.slots[slot].material) {
            for key in ["doubleSided", "extras"] {
                material.json[key] = document.json["materials"][old][key].clone();
            }
        }
        material
    }

    /// The model as a document, whose first materials are still to be given.
    pub fn to_gltf(&self, dressing: &Dressing<'_>) -> Result<Document, ModelError> {
        let Some(original) = self.document.as_deref() else { return Ok(self.as_new_document(dressing)) };
        let mut document = original.clone();
        // Lines and the meshes of other scenes keep the old materials, which now come after the new ones.
        let count = dressing.materials.len();
        document.json["materials"] =
            std::iter::repeat_n(json!({}), count).chain(original.list("materials").to_vec()).collect();
        follow(&mut document.json, TO_MATERIALS[0], &mut |old| {
            *old = json!(old.as_u64().map(|old| old + count as u64))
        });

        // Instances go on sharing a mesh for as long as nothing tells them apart.
        let mut meshes = HashMap::new();
        for (part, source) in self.parts.iter().filter_map(|part| Some((part, part.source.as_ref()?))) {
            let uvs = part.corners.iter().flat_map(|corner| corner.uv.to_array());
            let numbers = uvs.chain(source.applied.iter().flat_map(Mat4::to_cols_array)).map(f32::to_bits);
            let key = (source.mesh, Vec::from_iter(numbers.chain(part.faces.iter().map(|face| face.set))));
            if !meshes.contains_key(&key) {
                let mesh = Edit { original, document: &mut document, part, source, dressing }.add_mesh()?;
                meshes.insert(key.clone(), mesh);
            }
            document.json["nodes"][source.node]["mesh"] = json!(meshes[&key]);
        }
        Ok(document)
    }

    fn as_new_document(&self, dressing: &Dressing<'_>) -> Document {
        let mut document = Document::empty();
        for part in &self.parts {
            let mut primitives = Vec::new();
            for (material, corners) in corners_by_material(part, 0..part.faces.len(), dressing) {
                let mut columns = columns_of(&Vec::from_iter(corners.iter().map(|&corner| part.corners[corner])));
                if let Some(colors) = part.layers.get(COLORS) {
                    let values =
                        Values::of_floats(corners.iter().map(|&corner| colors.values[corner].saturate().to_array()));
                    columns.insert("COLOR_0".to_owned(), values);
                    // OBJ's colors tint nothing unless a material reads them.
                    set_colors_aside(&mut columns);
                }
                let mut primitive = json!({"material": material});
                document.set_triangles(&mut primitive, &columns, &[]);
                primitives.push(primitive);
            }
            document.add_object(&part.name, primitives);
        }
        document
    }
}

fn corners_by_material(
    part: &Part,
    triangles: impl IntoIterator<Item = usize>,
    dressing: &Dressing<'_>,
) -> IndexMap<usize, Vec<usize>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for triangle in triangles {
        let face = part.faces[triangle];
        groups.entry((face.slot, face.set)).or_default().extend(3 * triangle..3 * triangle + 3);
    }
    let material = |key| dressing.materials.iter().position(|other| *other == key).unwrap_or_default();
    groups.into_iter().map(|(key, corners)| (material(key), corners)).collect()
}

fn is_white(colors: &Values) -> bool {
    (0..colors.count()).all(|index| colors.vector(index).min_element() > 0.999)
}

/// An engine multiplies the base color by the first colors. These become the last, and white takes their place.
fn set_colors_aside(columns: &mut Columns) {
    if let Some(count) = columns.get("COLOR_0").filter(|colors| !is_white(colors)).map(Values::count) {
        replace_and_keep(columns, "COLOR", 0, Values::of_floats(vec![Vec4::ONE.to_array(); count]));
    }
}

/// Puts values into one of the numbered attributes of a kind. The old ones move to the first free number.
fn replace_and_keep(columns: &mut Columns, kind: &str, number: usize, values: Values) {
    let key = |number: usize| format!("{kind}_{number}");
    // The numbers may have no gaps.
    for lower in 0..number {
        columns.entry(key(lower)).or_insert_with(|| values.clone());
    }
    if let Some(old) = columns.insert(key(number), values) {
        let free = (0..).map(key).find(|key| !columns.contains_key(key));
        columns.extend(free.zip(Some(old)));
    }
}

/// Whether two UV maps differ by no more than turning v over twice can make them.
fn are_alike(first: &Values, second: &Values) -> bool {
    let is_near = |index| (first.vector(index) - second.vector(index)).abs().max_element() < 1e-5;
    (0..first.count()).all(is_near)
}

/// The work on one part.
struct Edit<'a> {
    original: &'a Document,
    document: &'a mut Document,
    part: &'a Part,
    source: &'a Source,
    dressing: &'a Dressing<'a>,
}

impl Edit<'_> {
    /// Adds the part's mesh as it is now, and gives its number.
    fn add_mesh(&mut self) -> Result<usize, ModelError> {
        let old: schema::Mesh = self.original.item("meshes", self.source.mesh)?;
        let mut mesh = self.document.json["meshes"][self.source.mesh].clone();
        let mut primitives = Vec::new();
        for (number, primitive) in old.primitives.iter().enumerate() {
            let json = &mesh["primitives"][number];
            let [first, end] = [number, number + 1]
                .map(|number| self.source.primitives.partition_point(|&own| (own as usize) < number));
            let groups = corners_by_material(self.part, first..end, self.dressing);
            if groups.is_empty() {
                primitives.push(json.clone());
            }
            for (material, corners) in &groups {
                let mut json = if json.is_object() { json.clone() } else { json!({}) };
                json["material"] = json!(material);
                self.update(&mut json, primitive, corners, groups.len() > 1)?;
                primitives.push(json);
            }
        }
        mesh["primitives"] = json!(primitives);
        Ok(self.document.push("meshes", mesh))
    }

    /// Gives the primitive new accessors for these corners, unless its own will do.
    fn update(
        &mut self,
        json: &mut Json,
        old: &Primitive,
        corners: &[usize],
        is_split: bool,
    ) -> Result<(), ModelError> {
        let count = self.original.item::<schema::Accessor>("accessors", old.attributes["POSITION"])?.count;
        let columns_in = |attributes: &Attributes| {
            let column = |(name, &accessor): (&String, &usize)| {
                let values = self.original.attribute(accessor, count)?;
                Ok((name.clone(), values.picked(corners.iter().map(|&corner| self.source.vertices[corner]))))
            };
            attributes.iter().map(column).collect::<Result<Columns, ModelError>>()
        };
        let before = columns_in(&old.attributes)?;
        let mut columns = before.clone();
        let mut targets = old.targets.iter().map(columns_in).collect::<Result<Vec<_>, _>>()?;

        let vertices: Vec<_> = corners.iter().map(|&corner| self.part.corners[corner]).collect();
        let has_new_uvs = self.put_atlas(&mut columns, &vertices);
        // A file's tangents are those of its first UV map.
        let has_other_tangents = self.dressing.uv_map > 0 && columns.contains_key("TANGENT");
        let is_from_blender = columns.shift_remove(CORNER_ATTRIBUTE).is_some();
        if has_new_uvs || has_other_tangents || is_from_blender {
            targets.iter_mut().chain([&mut columns]).for_each(|columns| drop(columns.shift_remove("TANGENT")));
            // Those of a posed mesh would not fit it at rest. An engine then works them out, as it must without normals.
            if !self.source.is_posed && columns.contains_key("NORMAL") {
                columns.insert("TANGENT".to_owned(), tangents_of(&vertices));
            }
        }
        if self.dressing.has_baked_colors || is_from_blender {
            set_colors_aside(&mut columns);
        }
        if let Some(transform) = self.source.applied {
            apply(transform, &mut columns, &mut targets);
        }
        if is_split || columns != before {
            self.document.set_triangles(json, &columns, &targets);
        }
        Ok(())
    }

    /// Gives whether the UV map that the materials will read has changed.
    fn put_atlas(&self, columns: &mut Columns, vertices: &[Vertex]) -> bool {
        let atlas = uvs_of(vertices);
        let wanted = format!("TEXCOORD_{}", self.dressing.uv_map);
        let holds_atlas = |name: &String| name.starts_with("TEXCOORD_") && are_alike(&columns[name], &atlas);
        if columns.contains_key(&wanted) && holds_atlas(&wanted) {
            return false;
        }
        match columns.keys().find(|name| holds_atlas(name)).cloned().zip(columns.get(&wanted).cloned()) {
            Some((other, displaced)) => columns.extend([(other, displaced), (wanted, atlas)]),
            None => replace_and_keep(columns, "TEXCOORD", self.dressing.uv_map, atlas),
        }
        true
    }
}

/// Moves the vertices and their shape keys by a transform whose Z is up.
fn apply(transform: Mat4, columns: &mut Columns, targets: &mut [Columns]) {
    let turn = Mat4::from_mat3(Z_UP_FROM_Y_UP);
    let transform = turn.transpose() * transform * turn;
    let linear = Mat3::from_mat4(transform);
    let change = |columns: &mut Columns, name: &str, change: &dyn Fn(Vec3) -> Vec3| {
        columns.get_mut(name).into_iter().for_each(|values| *values = values.mapped(change));
    };
    change(columns, "POSITION", &|position| transform.transform_point3(position));
    change(columns, "NORMAL", &|normal| (for_normals(linear) * normal).normalize_or(Vec3::Y));
    for target in targets {
        change(target, "POSITION", &|offset| linear * offset);
        change(target, "NORMAL", &|offset| linear.inverse().transpose() * offset);
    }
}
