//! Writes a model and its material as binary glTF.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;

use glam::{Mat4, Vec3};
use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::{Model, Part, Vertex, Z_UP_FROM_Y_UP};

/// A material of a `.glb`, with the PNG files of its textures.
pub struct GlbMaterial {
    /// Whatever is null is left out of the file, and so is an image that nothing refers to.
    pub json: Json,
    images: Vec<Option<File>>,
}

impl GlbMaterial {
    /// A white non-metal.
    pub fn new(name: &str) -> Self {
        Self { json: json!({"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}}), images: Vec::new() }
    }

    /// The reference to a new texture.
    pub fn texture(&mut self, png: File) -> Json {
        self.images.push(Some(png));
        json!({"index": self.images.len() - 1})
    }

    /// The file of the texture that this key of the material refers to.
    pub fn image_mut(&mut self, key: &str) -> Option<&mut File> {
        self.images.get_mut(self.json[key]["index"].as_u64()? as usize)?.as_mut()
    }
}

/// Drops what is null or empty, sorts the keys, and numbers the textures in the order that they come up.
/// Equal materials so give equal files.
fn tidy(json: &mut Json, used: &mut IndexSet<u64>) {
    let Json::Object(object) = json else { return };
    object.sort_keys();
    if let Some(index) = object.get_mut("index") {
        *index = json!(index.as_u64().map(|old| used.insert_full(old).0));
    }
    object.values_mut().for_each(|value| tidy(value, used));
    object.retain(|_, value| !value.is_null() && value.as_object().is_none_or(|inner| !inner.is_empty()));
}

/// The binary chunk and the tables that describe it. Images are copied from their files as it is written.
#[derive(Default)]
struct Chunk {
    geometry: Vec<u8>,
    images: Vec<File>,
    length: u64,
    views: Vec<Json>,
    accessors: Vec<Json>,
}

impl Chunk {
    fn view(&mut self, length: u64) -> usize {
        self.views.push(json!({"buffer": 0, "byteOffset": self.length, "byteLength": length}));
        self.length += length;
        self.views.len() - 1
    }

    fn accessor<const N: usize>(&mut self, values: &[[u32; N]], is_index: bool) -> usize {
        let view = self.view(size_of_val(values) as u64);
        self.geometry.extend(values.as_flattened().iter().flat_map(|word| word.to_le_bytes()));
        self.views[view]["target"] = json!(if is_index { 34963 } else { 34962 });
        let (component, kind) = if is_index { (5125, "SCALAR".to_owned()) } else { (5126, format!("VEC{N}")) };
        self.accessors
            .push(json!({"bufferView": view, "componentType": component, "count": values.len(), "type": kind}));
        self.accessors.len() - 1
    }

    fn primitive(&mut self, Part { mesh, .. }: &Part, has_tangents: bool) -> Json {
        let y_up = |vector: Vec3| (Z_UP_FROM_Y_UP.transpose() * vector).to_array().map(f32::to_bits);
        let key = |&Vertex { position, normal, tangent, uv, .. }: &Vertex| {
            let [x, y, z] = y_up(tangent.truncate());
            (y_up(position), y_up(normal), [uv.x, 1.0 - uv.y].map(f32::to_bits), [x, y, z, tangent.w.to_bits()])
        };
        let mut vertices = IndexSet::new();
        let corners = mesh.triangles.as_flattened().iter();
        let indices: Vec<_> =
            corners.map(|&corner| [vertices.insert_full(key(&mesh.vertices[corner as usize])).0 as u32]).collect();
        let (positions, normals, uvs, tangents): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = vertices.into_iter().collect();
        let points = || positions.iter().map(|position| Vec3::from(position.map(f32::from_bits)));
        let position = self.accessor(&positions, false);
        self.accessors[position]["min"] = json!(points().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[position]["max"] = json!(points().fold(Vec3::MIN, Vec3::max).to_array());
        let mut attributes = json!({"POSITION": position, "NORMAL": self.accessor(&normals, false), "TEXCOORD_0": self.accessor(&uvs, false)});
        if has_tangents {
            attributes["TANGENT"] = json!(self.accessor(&tangents, false));
        }
        json!({"attributes": attributes, "indices": self.accessor(&indices, true), "material": 0})
    }

    fn image(&mut self, png: File) -> io::Result<Json> {
        let image = json!({"bufferView": self.view(png.metadata()?.len()), "mimeType": "image/png"});
        self.images.push(png);
        Ok(image)
    }
}

/// Writes the model, with Y up, in this material. `generator` says what made it.
pub fn write_glb(out: impl Write, generator: &str, name: &str, model: &Model, material: GlbMaterial) -> io::Result<()> {
    let mut chunk = Chunk::default();
    let turn = Mat4::from_mat3(Z_UP_FROM_Y_UP);
    let meshes: Vec<_> = model
        .parts
        .iter()
        .map(|part| json!({"primitives": [chunk.primitive(part, !material.json["normalTexture"].is_null())]}))
        .collect();
    let node = |(index, part): (usize, &Part)| match turn.transpose() * part.placement * turn {
        matrix if matrix == Mat4::IDENTITY => json!({"name": name, "mesh": index}),
        matrix => json!({"name": name, "mesh": index, "matrix": matrix.to_cols_array()}),
    };
    let root = json!({
        "asset": {"version": "2.0", "generator": generator},
        "scene": 0,
        "scenes": [{"nodes": (0..meshes.len()).collect::<Vec<_>>()}],
        "nodes": model.parts.iter().enumerate().map(node).collect::<Vec<_>>(),
        "meshes": meshes,
    });
    write_with_material(out, root, chunk, material)
}

/// What made a `.glb`, by its own account. Only the start of the file is read.
pub fn generator_of(path: &Path) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let mut header = [0; 20];
    file.read_exact(&mut header).ok()?;
    let text_length = u32::from_le_bytes(*header[12..].first_chunk()?);
    let root: Json = serde_json::from_reader(io::BufReader::new(file.take(text_length.into()))).ok()?;
    Some(root["asset"]["generator"].as_str()?.to_owned())
}

/// A file that [`write_glb`] made, read back.
struct Written {
    root: Json,
    binary: Vec<u8>,
}

fn malformed() -> io::Error {
    io::Error::other("it is not as noiseloom wrote it")
}

impl Written {
    fn read(path: &Path) -> io::Result<Self> {
        let glb = gltf::Glb::from_reader(File::open(path)?).map_err(io::Error::other)?;
        Ok(Self { root: serde_json::from_slice(&glb.json)?, binary: glb.bin.unwrap_or_default().into_owned() })
    }

    /// Where in the binary chunk a view lies.
    fn range_of(&self, view: usize) -> Option<Range<usize>> {
        let view = &self.root["bufferViews"][view];
        let start = view["byteOffset"].as_u64()? as usize;
        let end = start.checked_add(view["byteLength"].as_u64()? as usize)?;
        (end <= self.binary.len()).then_some(start..end)
    }

    fn material(&self) -> io::Result<GlbMaterial> {
        let file = |image: &Json| {
            let range = image["bufferView"].as_u64().and_then(|view| self.range_of(view as usize));
            let mut png = tempfile::tempfile()?;
            png.write_all(&self.binary[range.ok_or_else(malformed)?])?;
            Ok(Some(png))
        };
        let json = &self.root["materials"][0];
        let is_object_or_missing = |key: &str| json[key].is_object() || json[key].is_null();
        if !json.is_object() || !["pbrMetallicRoughness", "extensions"].into_iter().all(is_object_or_missing) {
            return Err(malformed());
        }
        let images = self.root["images"].as_array().into_iter().flatten().map(file).collect::<io::Result<_>>()?;
        Ok(GlbMaterial { json: json.clone(), images })
    }

    /// Each accessor has a view of its own, and the images come after all of those.
    fn without_images(&self) -> Option<Chunk> {
        let accessors = self.root["accessors"].as_array()?.clone();
        let views = self.root["bufferViews"].as_array()?.get(..accessors.len())?.to_vec();
        let geometry = self.binary[..self.range_of(views.len().checked_sub(1)?)?.end].to_vec();
        Some(Chunk { length: geometry.len() as u64, geometry, images: Vec::new(), views, accessors })
    }
}

/// The material of a file that [`write_glb`] made.
pub fn read_material(path: &Path) -> io::Result<GlbMaterial> {
    Written::read(path)?.material()
}

/// Writes a file that [`write_glb`] made again, with its material changed.
pub fn rewrite_glb(
    out: impl Write,
    old: &Path,
    change: impl FnOnce(&mut GlbMaterial) -> io::Result<()>,
) -> io::Result<()> {
    let old = Written::read(old)?;
    let mut material = old.material()?;
    change(&mut material)?;
    let chunk = old.without_images().ok_or_else(malformed)?;
    let mut root = old.root;
    let object = root.as_object_mut().ok_or_else(malformed)?;
    object.retain(|key, _| ["asset", "scene", "scenes", "nodes", "meshes"].contains(&key.as_str()));
    write_with_material(out, root, chunk, material)
}

fn write_with_material(out: impl Write, mut root: Json, mut chunk: Chunk, mut material: GlbMaterial) -> io::Result<()> {
    let mut used = IndexSet::new();
    tidy(&mut material.json, &mut used);
    let image =
        |index: u64| chunk.image(material.images.get_mut(index as usize).and_then(Option::take).ok_or_else(malformed)?);
    let images = used.into_iter().map(image).collect::<io::Result<Vec<_>>>()?;
    if let Some(extensions) = material.json["extensions"].as_object() {
        root["extensionsUsed"] = extensions.keys().cloned().collect();
    }
    if !images.is_empty() {
        root["textures"] = (0..images.len()).map(|source| json!({"source": source})).collect();
        root["images"] = json!(images);
    }
    root["materials"] = json!([material.json]);
    root["buffers"] = json!([{"byteLength": chunk.length}]);
    root["bufferViews"] = json!(chunk.views);
    root["accessors"] = json!(chunk.accessors);
    write_container(BufWriter::new(out), root.to_string(), chunk)
}

fn write_container(mut out: impl Write, mut text: String, chunk: Chunk) -> io::Result<()> {
    text += &" ".repeat(text.len().next_multiple_of(4) - text.len());
    let text_length = text.len() as u64;
    let padded = chunk.length.next_multiple_of(4);
    let word = |number: u64| {
        u32::try_from(number).map(u32::to_le_bytes).map_err(|_| io::Error::other("a .glb cannot pass 4 GB"))
    };
    out.write_all([*b"glTF", word(2)?, word(28 + text_length + padded)?, word(text_length)?, *b"JSON"].as_flattened())?;
    out.write_all(text.as_bytes())?;
    out.write_all([word(padded)?, *b"BIN\0"].as_flattened())?;
    out.write_all(&chunk.geometry)?;
    for mut image in chunk.images {
        image.rewind()?;
        io::copy(&mut image, &mut out)?;
    }
    io::copy(&mut io::repeat(0).take(padded - chunk.length), &mut out)?;
    out.flush()
}
