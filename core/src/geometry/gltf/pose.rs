//! Where the nodes of a glTF stand, and where its shape keys and bones put the vertices before any animation plays.

use glam::{Mat3, Mat4, Vec3};
use serde_json::json;

use super::Document;
use super::accessor::Values;
use super::schema::{Node, Primitive, Scene, Skin};
use crate::geometry::error::{ModelError, unreadable};
use crate::geometry::for_normals;

pub struct Hierarchy {
    pub nodes: Vec<Node>,
    /// For each node, from its space to the world's. Y is up.
    pub placements: Vec<Mat4>,
    /// The nodes of the scene, each before its children.
    pub shown: Vec<usize>,
}

impl Hierarchy {
    /// A document that has no scene is given one of all its nodes, and one that has no nodes a node for each mesh.
    pub fn of(document: &mut Document) -> Result<Self, ModelError> {
        if document.list("nodes").is_empty() {
            document.json["nodes"] = (0..document.list("meshes").len()).map(|mesh| json!({"mesh": mesh})).collect();
        }
        let nodes: Vec<Node> = document.items("nodes")?;
        let not_a_tree = || unreadable("its nodes do not form a tree");
        let mut is_child = vec![false; nodes.len()];
        for &child in nodes.iter().flat_map(|node| &node.children) {
            *is_child.get_mut(child).filter(|is_child| !**is_child).ok_or_else(not_a_tree)? = true;
        }
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| !is_child[node]).collect();
        if document.list("scenes").is_empty() {
            document.json["scene"] = json!(document.push("scenes", json!({"nodes": roots})));
        }
        let scene: Scene = document.item("scenes", document.json["scene"].as_u64().unwrap_or(0) as usize)?;
        let scene_roots = indexmap::IndexSet::<usize>::from_iter(scene.nodes);
        if !scene_roots.iter().all(|root| roots.binary_search(root).is_ok()) {
            return Err(not_a_tree());
        }

        let descend = |roots: Vec<usize>| {
            let mut pending: Vec<_> = roots.into_iter().rev().collect();
            let mut found = Vec::new();
            while let Some(node) = pending.pop() {
                pending.extend(nodes[node].children.iter().rev());
                found.push(node);
            }
            found
        };
        let mut placements: Vec<_> = nodes.iter().map(Node::transform).collect();
        for parent in descend(roots) {
            for &child in &nodes[parent].children {
                placements[child] = placements[parent] * placements[child];
            }
        }
        if !placements.iter().all(Mat4::is_finite) {
            return Err(unreadable("a node's transform is infinite or not a number"));
        }
        Ok(Self { shown: descend(scene_roots.into_iter().collect()), placements, nodes })
    }

    /// For each bone of a node's skin, what it does to a vertex, in the node's own space. Empty if it has no skin.
    pub fn bones(&self, document: &Document, node: usize) -> Result<Vec<Mat4>, ModelError> {
        let Some(skin) = self.nodes[node].skin else { return Ok(Vec::new()) };
        let Skin { joints, inverse_bind_matrices } = document.item("skins", skin)?;
        let unbinding = inverse_bind_matrices.map(|accessor| document.values(accessor)).transpose()?;
        let bone = |(number, &joint): (usize, &usize)| {
            let unbinding = match &unbinding {
                Some(matrices) if matrices.width != 16 || number >= matrices.count() => return None,
                Some(matrices) => Mat4::from_cols_slice(&Vec::from_iter(matrices.numbers(number).map(|n| n as f32))),
                None => Mat4::IDENTITY,
            };
            Some(self.placements[node].inverse() * *self.placements.get(joint)? * unbinding)
        };
        joints.iter().enumerate().map(bone).collect::<Option<_>>().ok_or_else(|| unreadable("a skin lacks a bone"))
    }
}

/// The vertices of one primitive.
pub struct Vertices {
    pub positions: Vec<Vec3>,
    /// Zero if the file has none.
    pub normals: Vec<Vec3>,
    /// Zero if the file has none.
    pub tangents: Vec<Vec3>,
}

impl Vertices {
    pub fn at_rest(document: &Document, primitive: &Primitive) -> Result<Self, ModelError> {
        let positions = primitive.attributes.get("POSITION").map(|&accessor| document.values(accessor)).transpose()?;
        let count = positions.as_ref().map_or(0, Values::count);
        let read = |name: &str| match primitive.attributes.get(name) {
            Some(&accessor) => document.attribute(accessor, count).map(|values| vectors(&values).collect()),
            None => Ok(vec![Vec3::ZERO; count]),
        };
        Ok(Self { positions: read("POSITION")?, normals: read("NORMAL")?, tangents: read("TANGENT")? })
    }

    pub fn morph(&mut self, document: &Document, primitive: &Primitive, weights: &[f32]) -> Result<(), ModelError> {
        for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            let Self { positions, normals, tangents } = self;
            for (name, own) in [("POSITION", positions), ("NORMAL", normals), ("TANGENT", tangents)] {
                let Some(&accessor) = target.get(name) else { continue };
                let changes = document.attribute(accessor, own.len())?;
                own.iter_mut().zip(vectors(&changes)).for_each(|(own, change)| *own += change * weight);
            }
        }
        Ok(())
    }

    pub fn skin(&mut self, document: &Document, primitive: &Primitive, bones: &[Mat4]) -> Result<(), ModelError> {
        let count = self.positions.len();
        let mut blends = vec![Mat4::ZERO; if bones.is_empty() { 0 } else { count }];
        for set in 0.. {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| primitive.attributes.get(&format!("{name}_{set}")));
            let Some((&joints, &weights)) = joints.zip(weights) else { break };
            let joints = document.attribute(joints, count)?;
            let weights = document.attribute(weights, count)?;
            for (vertex, blend) in blends.iter_mut().enumerate() {
                for (joint, weight) in joints.numbers(vertex).zip(weights.numbers(vertex)) {
                    *blend += bones.get(joint as usize).map_or(Mat4::ZERO, |&bone| bone * weight as f32);
                }
            }
        }
        for (vertex, blend) in blends.into_iter().enumerate().filter(|(_, blend)| blend.w_axis.w > 0.0) {
            self.positions[vertex] = blend.transform_point3(self.positions[vertex]);
            self.normals[vertex] = for_normals(Mat3::from_mat4(blend)) * self.normals[vertex];
            self.tangents[vertex] = blend.transform_vector3(self.tangents[vertex]);
        }
        Ok(())
    }
}

fn vectors(values: &Values) -> impl Iterator<Item = Vec3> {
    (0..values.count()).map(|index| values.vector(index).truncate())
}
