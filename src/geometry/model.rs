//! A user's model, read so that it has the coordinates that it had in Blender.

use std::collections::HashSet;
use std::io::BufReader;
use std::path::Path;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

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
        parts.iter_mut().for_each(|part| part.mesh.make_tangents());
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

/// What a file holds for some triangles: Y up, and v up.
struct Attributes {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    corners: Vec<u32>,
}

impl Attributes {
    /// Without normals the triangles are flat. `budget` is how many triangles may still be read.
    fn add_to(self, mesh: &mut Mesh, budget: &mut usize) -> Result<(), ModelError> {
        *budget = budget.checked_sub(self.corners.len() / 3).ok_or(ModelError::TooLarge)?;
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
            match position.is_finite() && uv.is_finite() {
                true => Ok(Vertex {
                    position: Z_UP_FROM_Y_UP * position,
                    normal: Z_UP_FROM_Y_UP * normal,
                    uv,
                    ..Vertex::default()
                }),
                false => Err(unreadable("a vertex is infinite or not a number")),
            }
        };
        for &[a, b, c] in self.corners.as_chunks().0 {
            mesh.add_triangle([vertex(a)?, vertex(b)?, vertex(c)?]);
        }
        Ok(())
    }
}

fn read_obj(path: &Path) -> Result<Vec<Part>, ModelError> {
    let mut file = BufReader::new(std::fs::File::open(path).map_err(unreadable)?);
    let (objects, _) =
        tobj::load_obj_buf(&mut file, &tobj::GPU_LOAD_OPTIONS, |_| Ok(Default::default())).map_err(unreadable)?;
    let (mut meshes, mut budget) = (indexmap::IndexMap::<_, Mesh>::new(), limits::TRIANGLES);
    // An object with several materials comes as several of the same name.
    for tobj::Model { name, mesh } in objects {
        let [positions, normals] =
            [&mesh.positions, &mesh.normals].map(|values| values.chunks_exact(3).map(Vec3::from_slice).collect());
        let uvs = mesh.texcoords.chunks_exact(2).map(Vec2::from_slice).collect();
        Attributes { positions, normals, uvs, corners: mesh.indices }
            .add_to(meshes.entry(name).or_default(), &mut budget)?;
    }
    Ok(meshes.into_values().map(|mesh| Part { mesh, placement: Mat4::IDENTITY }).collect())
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
        let mut mesh = Mesh::default();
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
            attributes.add_to(&mut mesh, &mut budget)?;
        }
        let turn = Mat4::from_mat3(Z_UP_FROM_Y_UP);
        parts.push(Part { mesh, placement: turn * placement * turn.transpose() });
    }
    Ok(parts)
}

impl Mesh {
    /// Adds a triangle with vertices of its own. One that has no normal takes the triangle's.
    pub(super) fn add_triangle(&mut self, corners: [Vertex; 3]) {
        let [a, b, c] = corners.map(|corner| corner.position);
        let (flat, first) = ((b - a).cross(c - a).normalize_or(Vec3::Z), self.vertices.len() as u32);
        self.vertices.extend(corners.map(|corner| Vertex {
            normal: corner.normal.normalize_or(flat),
            tile_length: 2.0,
            ..corner
        }));
        self.triangles.push([first, first + 1, first + 2]);
    }

    /// Gives every corner its MikkTSpace tangent. No two triangles may share a vertex.
    pub(super) fn make_tangents(&mut self) {
        // The library's error type has no values.
        let _ = bevy_mikktspace::generate_tangents(self);
    }

    fn corner(&self, face: usize, corner: usize) -> &Vertex {
        &self.vertices[self.triangles[face][corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Mesh {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corner(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corner(face, corner).normal.into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.corner(face, corner).uv.into()
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        let vertex = &mut self.vertices[self.triangles[face][corner] as usize];
        let tangent = Vec4::from(space.unwrap_or_default().tangent_encoded());
        vertex.tangent = tangent.truncate().normalize_or(vertex.normal.any_orthonormal_vector()).extend(tangent.w);
    }
}
