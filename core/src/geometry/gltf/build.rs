//! Makes a glTF's geometry anew.

use glam::{Vec3, Vec4};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde_json::{Value as Json, json};

use super::Document;
use super::accessor::Values;
use super::schema::Attributes;
use crate::geometry::{Mesh, Vertex, Z_UP_FROM_Y_UP};

/// Attributes by name, each with a value for every corner of some triangles.
pub type Columns = IndexMap<String, Values>;

pub fn y_up(vector: Vec3) -> Vec3 {
    Z_UP_FROM_Y_UP.transpose() * vector
}

pub fn uvs_of(corners: &[Vertex]) -> Values {
    Values::of_floats(corners.iter().map(|corner| [corner.uv.x, 1.0 - corner.uv.y]))
}

pub fn tangents_of(corners: &[Vertex]) -> Values {
    let turned = |tangent: Vec4| y_up(tangent.truncate()).extend(tangent.w).to_array();
    Values::of_floats(corners.iter().map(|corner| turned(corner.tangent)))
}

pub fn columns_of(corners: &[Vertex]) -> Columns {
    let column = |of: fn(&Vertex) -> Vec3| Values::of_floats(corners.iter().map(|corner| y_up(of(corner)).to_array()));
    let columns = [
        ("POSITION", column(|corner| corner.position)),
        ("NORMAL", column(|corner| corner.normal)),
        ("TEXCOORD_0", uvs_of(corners)),
        ("TANGENT", tangents_of(corners)),
    ];
    columns.into_iter().map(|(name, values)| (name.to_owned(), values)).collect()
}

impl Document {
    /// One object of this name, in the first material.
    pub fn of_mesh(name: &str, mesh: &Mesh) -> Self {
        let mut document = Self::empty();
        let attributes = document.add_columns(&columns_of(&mesh.vertices), None);
        let indices = document.add_indices(mesh.triangles.as_flattened());
        document.add_object(name, vec![json!({"attributes": attributes, "indices": indices, "material": 0})]);
        document
    }

    /// Adds a node with a mesh of its own to the only scene.
    pub(super) fn add_object(&mut self, name: &str, primitives: Vec<Json>) {
        let mesh = self.push("meshes", json!({"name": name, "primitives": primitives}));
        let node = self.push("nodes", json!({"name": name, "mesh": mesh}));
        self.json["scene"] = json!(0);
        self.json["scenes"] = json!([{"nodes": Vec::from_iter(0..=node)}]);
    }

    /// Gives a primitive these triangles and shape keys. Corners that are alike in all of them become one vertex.
    pub(super) fn set_triangles(&mut self, primitive: &mut Json, columns: &Columns, targets: &[Columns]) {
        let all: Vec<_> = columns.values().chain(targets.iter().flat_map(Columns::values)).collect();
        let mut known = IndexSet::<Vec<u8>, FxBuildHasher>::default();
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        for corner in 0..all.first().map_or(0, |values| values.count()) {
            let (index, is_new) =
                known.insert_full(all.iter().flat_map(|values| values.element(corner)).copied().collect());
            vertices.extend(is_new.then_some(corner as u32));
            indices.push(index as u32);
        }
        primitive["attributes"] = json!(self.add_columns(columns, Some(&vertices)));
        primitive["indices"] = json!(self.add_indices(&indices));
        if !targets.is_empty() {
            primitive["targets"] =
                targets.iter().map(|target| json!(self.add_columns(target, Some(&vertices)))).collect();
        }
        // Strips and fans have become plain triangles, and a compressed copy would be the old mesh.
        if let Some(primitive) = primitive.as_object_mut() {
            primitive.shift_remove("mode");
            primitive.shift_remove("extensions");
        }
    }

    fn add_columns(&mut self, columns: &Columns, only: Option<&[u32]>) -> Attributes {
        let mut add = |name: &str, values: &Values| match only {
            Some(places) => self.add_attribute(name, &values.picked(places.iter().copied())),
            None => self.add_attribute(name, values),
        };
        columns.iter().map(|(name, values)| (name.clone(), add(name, values))).collect()
    }
}
