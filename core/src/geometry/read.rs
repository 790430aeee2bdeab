//! Reads OBJ and glTF files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::faces::Faces;
use super::{Model, ModelError, Part, Vertex, Z_UP_FROM_Y_UP};
use crate::files::{Access, Use, folder_of};
use crate::{limits, memory};

/// About the most memory that a triangle takes on its way to a bake, tangents and ray tracing included.
const BYTES_A_TRIANGLE: u64 = 500;

pub fn unreadable(error: impl ToString) -> ModelError {
    ModelError::Unreadable(error.to_string())
}

/// Refuses files that are too large together, or of which `copies` would not fit in memory.
fn check_files(paths: &[PathBuf], copies: u64) -> Result<(), ModelError> {
    let mut bytes = 0;
    for path in paths {
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(unreadable(format!("{} is not a regular file", path.display())));
        }
        bytes += metadata.len();
    }
    if bytes > limits::MESH_BYTES { Err(ModelError::TooLarge) } else { Ok(memory::reserve(bytes * copies)?) }
}

fn check_triangles(triangles: usize) -> Result<(), ModelError> {
    if triangles > limits::TRIANGLES {
        return Err(ModelError::TooLarge);
    }
    Ok(memory::reserve(triangles as u64 * BYTES_A_TRIANGLE)?)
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
    /// Without normals the faces are flat.
    fn add_to(self, name: &str, faces: &mut Faces) -> Result<(), ModelError> {
        let vertex = |index: u32| {
            let position = *self
                .positions
                .get(index as usize)
                .ok_or_else(|| unreadable("a face names a vertex that is not there"))?;
            let uv = *self
                .uvs
                .get(index as usize)
                .filter(|_| self.uvs.len() == self.positions.len())
                .ok_or_else(|| ModelError::NoUvs(name.to_owned()))?;
            let normal = self
                .normals
                .get(index as usize)
                .filter(|_| self.normals.len() == self.positions.len())
                .copied()
                .unwrap_or_default()
                .normalize_or_zero();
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
        let mut rest = self.corners.as_slice();
        let mut arities = self.arities.iter();
        while let Some(face) = rest.split_off(..*arities.next().unwrap_or(&3) as usize) {
            if face.len() >= 3 {
                faces.add(&face.iter().map(|&index| vertex(index)).collect::<Result<Vec<_>, _>>()?);
            }
        }
        Ok(())
    }
}

pub fn obj(path: &Path) -> Result<Model, ModelError> {
    let files = vec![path.to_owned()];
    // The text is held three times over, beside what is parsed from it.
    check_files(&files, 6)?;
    let bytes = std::fs::read(path).map_err(unreadable)?;
    // The library knows neither continued lines nor comments after data, and is strict about materials, which are of no use here.
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\\\r\n", " ").replace("\\\n", " ");
    let lines = text
        .lines()
        .filter_map(|line| line.split('#').next())
        .filter(|line| !line.starts_with("usemtl") && !line.starts_with("mtllib"));
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let (objects, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default())).map_err(unreadable)?;
    let triangles = |mesh: &tobj::Mesh| match mesh.face_arities.len() {
        0 => mesh.indices.len() / 3,
        faces => mesh.indices.len().saturating_sub(2 * faces),
    };
    check_triangles(objects.iter().map(|object| triangles(&object.mesh)).sum())?;
    let mut meshes = indexmap::IndexMap::<_, Faces>::new();
    // An object that is named again goes on.
    for tobj::Model { name, mesh } in objects {
        let [positions, normals] =
            [&mesh.positions, &mesh.normals].map(|values| values.chunks_exact(3).map(Vec3::from_slice).collect());
        let uvs = mesh.texcoords.chunks_exact(2).map(Vec2::from_slice).collect();
        Attributes { positions, normals, uvs, tangents: Vec::new(), corners: mesh.indices, arities: mesh.face_arities }
            .add_to(&name.clone(), meshes.entry(name).or_default())?;
    }
    let parts = meshes.into_values().map(|faces| Part { mesh: faces.finish(), placement: Mat4::IDENTITY }).collect();
    Ok(Model { parts, files })
}

/// The file that a buffer is in, as the glTF library will find it. None if it is in the glTF itself.
fn buffer_file(buffer: &gltf::Buffer<'_>, folder: &Path) -> Option<PathBuf> {
    let gltf::buffer::Source::Uri(uri) = buffer.source() else { return None };
    if uri.contains(':') {
        uri.strip_prefix("file://").or(uri.strip_prefix("file:")).map(PathBuf::from)
    } else {
        Some(folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy()))
    }
}

/// What the accessors say that there is to read, in triangles. A sparse one can claim any number in a few bytes.
fn claimed_triangles(document: &gltf::Document) -> usize {
    let of_primitive = |primitive: gltf::Primitive<'_>| {
        let accessors = primitive.attributes().map(|(_, accessor)| accessor).chain(primitive.indices());
        accessors.map(|accessor| accessor.count() / 3).max().unwrap_or(0)
    };
    let of_meshes: Vec<_> =
        document.meshes().map(|mesh| mesh.primitives().map(of_primitive).fold(0, usize::saturating_add)).collect();
    document.nodes().filter_map(|node| node.mesh()).map(|mesh| of_meshes[mesh.index()]).fold(0, usize::saturating_add)
}

pub fn gltf(path: &Path, access: &Access) -> Result<Model, ModelError> {
    /// Whatever else a file requires has to do with how it looks, and not with its shape.
    const CHANGE_GEOMETRY: [&str; 4] =
        ["KHR_draco_mesh_compression", "KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression"];

    let mut files = vec![path.to_owned()];
    check_files(&files, 3)?;
    let bytes = std::fs::read(path).map_err(unreadable)?;
    let gltf::Gltf { document, blob } =
        gltf::Gltf::from_slice_without_validation(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .map_err(unreadable)?;
    let mut root = document.into_json();
    if let Some(extension) =
        root.extensions_required.iter().find(|extension| CHANGE_GEOMETRY.contains(&extension.as_str()))
    {
        return Err(unreadable(format!("it needs {extension}; export it without compression")));
    }
    (root.extensions_required, root.materials, root.textures) = Default::default();
    root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives).for_each(|primitive| primitive.material = None);
    let document = gltf::Document::from_json(root).map_err(unreadable)?;
    check_triangles(claimed_triangles(&document))?;
    let folder = folder_of(path);
    files.extend(document.buffers().filter_map(|buffer| buffer_file(&buffer, &folder)));
    let access = access.clone().with_own_folder(&folder);
    files[1..].iter().try_for_each(|file| access.check(file, Use::Read))?;
    check_files(&files, 1)?;
    let buffers = gltf::import_buffers(&document, Some(&folder), blob).map_err(unreadable)?;
    let scene = document.default_scene().or(document.scenes().next());
    let mut pending: Vec<_> = scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY)).collect();
    let mut parts = Vec::new();
    let mut seen = HashSet::new();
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
                corners: match primitive.indices() {
                    Some(_) => reader
                        .read_indices()
                        .ok_or_else(|| unreadable("its indices are cut short"))?
                        .into_u32()
                        .collect(),
                    None => (0..positions.len() as u32).collect(),
                },
                positions,
            };
            attributes.add_to(node.name().unwrap_or("unnamed"), &mut faces)?;
        }
        let turn = Mat4::from_mat3(Z_UP_FROM_Y_UP);
        parts.push(Part { mesh: faces.finish(), placement: turn * placement * turn.transpose() });
    }
    Ok(Model { parts, files })
}
