//! A user's model, read so that it has the coordinates that it had in Blender.

use std::path::{Path, PathBuf};

use glam::{Mat3, Mat4, Vec2, Vec3};

use super::read::{self, unreadable};
use super::{Mesh, Vertex, flange};
use crate::files::{Access, Denied, LIBRARY_PREFIX, Use};
use crate::limits;
use crate::memory::OutOfMemory;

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
    /// Those that it was read from.
    pub files: Vec<PathBuf>,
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
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Denied(#[from] Denied),
    #[error("it has no triangles")]
    Empty,
    #[error(
        "its object {0:?} has no UVs, so there is nowhere to put the texels; unwrap it (U in Blender's Edit Mode) and export it again"
    )]
    NoUvs(String),
    #[error("none of its UVs lie in the square from 0 to 1, which is what a map covers")]
    UvsOutside,
}

impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        Self { parts: vec![Part { mesh, placement: Mat4::IDENTITY }], files: Vec::new() }
    }
}

impl Model {
    /// Reads a glTF or OBJ file whose Y is up, or makes the built-in `library:flange`.
    ///
    /// The files that a glTF names may lie in its own folder, or wherever `access` allows.
    pub fn load(path: &Path, access: &Access) -> Result<Self, ModelError> {
        if path.to_str().and_then(|name| name.strip_prefix(LIBRARY_PREFIX)) == Some("flange") {
            return Ok(flange::flange().into());
        }
        access.check(path, Use::Read)?;
        let read: fn(&Path, &Access) -> _ =
            match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
                Some("glb" | "gltf") => read::gltf,
                Some("obj") => |path, _| read::obj(path),
                _ => return Err(ModelError::Kind),
            };
        // The glTF library panics on several kinds of malformed file.
        let Self { mut parts, files } =
            std::panic::catch_unwind(|| read(path, access)).map_err(|_| unreadable("it is malformed"))??;
        parts.retain(|part| !part.mesh.triangles.is_empty());
        let reaches_a_map = |Part { mesh, .. }: &Part| {
            mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize].uv)).any(
                |[a, b, c]| {
                    a.min(b).min(c).cmplt(Vec2::ONE).all()
                        && a.max(b).max(c).cmpgt(Vec2::ZERO).all()
                        && (b - a).perp_dot(c - a) != 0.0
                },
            )
        };
        match parts.iter().any(reaches_a_map) {
            true => Ok(Self { parts, files }),
            false if parts.is_empty() => Err(ModelError::Empty),
            false => Err(ModelError::UvsOutside),
        }
    }

    /// All the parts in their places as one mesh, which just fits a ball of radius 1 about the origin.
    pub fn in_unit_ball(&self) -> Mesh {
        let mut whole = Mesh::default();
        for Part { mesh, placement } in &self.parts {
            let first = whole.vertices.len() as u32;
            let normals = placement.inverse().transpose();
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
