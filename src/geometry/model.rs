//! A user's model, read so that it has the coordinates that it had in Blender.

use std::collections::HashSet;
use std::io::BufReader;
use std::path::Path;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::faces::Faces;
use super::{Mesh, Vertex, flange};
use crate::files::LIBRARY_PREFIX;
use crate::limits;

/// Undoes what Blender's exporters do by default.
pub const Z_UP_FROM_Y_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y);

/// One object: its mesh in its own coordinates, and where it stands among the others.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub mesh: Mesh,
    pub placement: Mat4,
}

/// Objects that share one set of maps.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub parts: Vec<Part>,
}

/// Why a model cannot be baked onto.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("cannot read it: {0}")]
    Unreadable(String),
    #[error("a model is a .glb, .gltf or .obj file, or {LIBRARY_PREFIX}flange")]
    Kind,
    #[error("it is past the limit of {} MB or {} triangles for a model", limits::MESH_BYTES >> 20, limits::TRIANGLES)]
    TooLarge,
    #[error("it has no triangles")]
    Empty,
    #[error(
        "it has no UVs, so there is nowhere to put the texels; unwrap it (U in Blender's Edit Mode) and export it again"
    )]
    NoUvs,
    #[error("none of its UVs lie in the square from 0 to 1, which is what a map covers")]
    UvsOutside,
}

fn unreadable(error: impl ToString) -> ModelError {
    ModelError::Unreadable(error.to_string())
}

impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        Self { parts: vec![Part { mesh, placement: Mat4::IDENTITY }] }
    }
}

impl Model {
    /// Reads a glTF or OBJ file whose Y is up, or makes the built-in `library:flange`.
    pub fn load(path: &Path) -> Result<Self, ModelError> {
        if path.to_str().and_then(|name| name.strip_prefix(LIBRARY_PREFIX)) == Some("flange") {
            return Ok(flange::flange().into());
        }
        let read = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("glb" | "gltf") => read_gltf,
            Some("obj") => read_obj,
            _ => return Err(ModelError::Kind),
        };
        if path.metadata().map_err(unreadable)?.len() > limits::MESH_BYTES {
            return Err(ModelError::TooLarge);
        }
        let mut parts = read(path)?;
        parts.retain(|part| !part.mesh.triangles.is_empty());

        if parts.is_empty() { Err(ModelError::Empty) } else { Ok(Self { parts }) }
    }

    /// All the parts in their places as one mesh, which just fits a ball of radius 1 about the origin.
    pub fn in_unit_ball(&self) -> Mesh {
        let mut whole = Mesh::default();
        for Part { mesh, placement } in &self.parts {
            let (first, normals) = (whole.vertices.len() as u32, placement.inverse().transpose());
            let handedness = placement.determinant().signum();
            whole.vertices.extend(mesh.vertices.iter().map(|vertex| Vertex {
                position: placement.transform_point3(vertex.position),
                normal: normals.transform_vector3(vertex.normal).normalize_or_zero(),
                tangent: placement.transform_vector3(vertex.tangent.truncate()).extend(vertex.tangent.w * handedness),
                ..*vertex
            }));
            let wound =
                |&[a, b, c]: &[u32; 3]| if handedness > 0.0 { [a, b, c] } else { [a, c, b] }.map(|index| first + index);
            whole.triangles.extend(mesh.triangles.iter().map(wound));
        }
        let (centre, _) = whole.texture_space();
        let radius = whole.vertices.iter().map(|vertex| vertex.position.distance(centre)).fold(1e-9, f32::max);
        whole.vertices.iter_mut().for_each(|vertex| vertex.position = (vertex.position - centre) / radius);
        whole
    }
}

/// What a file holds for some faces: Y up, and v up.
struct Attributes {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    tangents: Vec<Vec4>,
    corners: Vec<u32>,
    /// How many corners each face has. Past its end, they are triangles.
    arities: Vec<u32>,
}

impl Attributes {
    /// Without normals the faces are flat. `budget` is how many triangles may still be read.
    fn add_to(self, faces: &mut Faces, budget: &mut usize) -> Result<(), ModelError> {
        let triangles = if self.arities.is_empty() {
            self.corners.len() / 3
        } else {
            self.corners.len().saturating_sub(2 * self.arities.len())
        };
        *budget = budget.checked_sub(triangles).ok_or(ModelError::TooLarge)?;
        let vertex = |index: u32| {
            let position = *self
                .positions
                .get(index as usize)
                .ok_or_else(|| unreadable("a face names a vertex that is not there"))?;
            let uv = *self
                .uvs
                .get(index as usize)
                .filter(|_| self.uvs.len() == self.positions.len())
                .ok_or(ModelError::NoUvs)?;
            let normal = self.normals.get(index as usize).copied().unwrap_or_default().normalize_or_zero();
            let tangent = self
                .tangents
                .get(index as usize)
                .map_or(Vec4::ZERO, |tangent| (Z_UP_FROM_Y_UP * tangent.truncate()).extend(tangent.w));
            match position.is_finite() && uv.is_finite() {
                true => Ok(Vertex {
                    position: Z_UP_FROM_Y_UP * position,
                    normal: Z_UP_FROM_Y_UP * normal,
                    tangent,
                    uv,
                    ..Vertex::default()
                }),
                false => Err(unreadable("a vertex is infinite or not a number")),
            }
        };
        let (mut rest, mut arities) = (self.corners.as_slice(), self.arities.iter());
        while let Some(face) = rest.split_off(..*arities.next().unwrap_or(&3) as usize) {
            if face.len() >= 3 {
                faces.add(&face.iter().map(|&index| vertex(index)).collect::<Result<Vec<_>, _>>()?);
            }
        }
        Ok(())
    }
}

fn read_obj(path: &Path) -> Result<Vec<Part>, ModelError> {
    let mut file = BufReader::new(std::fs::File::open(path).map_err(unreadable)?);
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let (objects, _) = tobj::load_obj_buf(&mut file, &options, |_| Ok(Default::default())).map_err(unreadable)?;
    let (mut meshes, mut budget) = (indexmap::IndexMap::<_, Faces>::new(), limits::TRIANGLES);
    // An object with several materials comes as several of the same name.
    for tobj::Model { name, mesh } in objects {
        let [positions, normals] =
            [&mesh.positions, &mesh.normals].map(|values| values.chunks_exact(3).map(Vec3::from_slice).collect());
        let uvs = mesh.texcoords.chunks_exact(2).map(Vec2::from_slice).collect();
        Attributes { positions, normals, uvs, tangents: Vec::new(), corners: mesh.indices, arities: mesh.face_arities }
            .add_to(meshes.entry(name).or_default(), &mut budget)?;
    }
    Ok(meshes.into_values().map(|faces| Part { mesh: faces.finish(), placement: Mat4::IDENTITY }).collect())
}

fn read_gltf(path: &Path) -> Result<Vec<Part>, ModelError> {
    let gltf::Gltf { document, blob } = gltf::Gltf::open(path).map_err(unreadable)?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob).map_err(unreadable)?;
    let scene = document.default_scene().or(document.scenes().next());
    let mut pending: Vec<_> = scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut parts, mut seen, mut budget) = (Vec::new(), HashSet::new(), limits::TRIANGLES);
    while let Some((node, parent)) = pending.pop() {
        let placement = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        if !seen.insert(node.index()) {
            return Err(unreadable("its nodes do not form a tree"));
        }
        pending.extend(node.children().map(|child| (child, placement)));
        let mut faces = Faces::default();
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            match primitive.mode() {
                gltf::mesh::Mode::Triangles => {}
                gltf::mesh::Mode::TriangleStrip | gltf::mesh::Mode::TriangleFan => {
                    return Err(unreadable("it has strips or fans; export it as plain triangles"));
                }
                _ => continue,
            }
            let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| data.0.as_slice()));
            let positions: Vec<_> = reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
            let attributes = Attributes {
                tangents: reader.read_tangents().into_iter().flatten().map(Vec4::from).collect(),
                arities: Vec::new(),
                normals: reader.read_normals().into_iter().flatten().map(Vec3::from).collect(),
                uvs: reader
                    .read_tex_coords(0)
                    .into_iter()
                    .flat_map(|uvs| uvs.into_f32())
                    .map(|[u, v]| Vec2::new(u, 1.0 - v))
                    .collect(),
                corners: reader
                    .read_indices()
                    .map_or_else(|| (0..positions.len() as u32).collect(), |indices| indices.into_u32().collect()),
                positions,
            };
            attributes.add_to(&mut faces, &mut budget)?;
        }
        let turn = Mat4::from_mat3(Z_UP_FROM_Y_UP);
        parts.push(Part { mesh: faces.finish(), placement: turn * placement * turn.transpose() });
    }
    Ok(parts)
}
