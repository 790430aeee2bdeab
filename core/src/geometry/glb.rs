//! Writes a model and its material as binary glTF.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;

use glam::{Mat4, Vec3};
use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::{Model, Part, Vertex, Z_UP_FROM_Y_UP};

/// A material's images, each of which may be missing, and what an engine needs to be told about them.
#[derive(Clone)]
pub struct Textures<T> {
    pub base_color: Option<T>,
    /// Ambient occlusion, roughness and metallic.
    pub orm: Option<T>,
    pub normal: Option<T>,
    pub emission: Option<T>,
    /// What white stands for in the emission map.
    pub emission_strength: f32,
    /// Whether the base color has an alpha channel.
    pub is_transparent: bool,
}

impl<T> Textures<T> {
    pub fn is_empty(&self) -> bool {
        [&self.base_color, &self.orm, &self.normal, &self.emission].iter().all(|image| image.is_none())
    }

    /// With each image in another form.
    pub fn try_map<U>(self, change: impl Fn(T) -> io::Result<U>) -> io::Result<Textures<U>> {
        let change = |image: Option<T>| image.map(&change).transpose();
        Ok(Textures {
            base_color: change(self.base_color)?,
            orm: change(self.orm)?,
            normal: change(self.normal)?,
            emission: change(self.emission)?,
            emission_strength: self.emission_strength,
            is_transparent: self.is_transparent,
        })
    }

    /// With those of `old` where it has none.
    fn or(self, old: Self) -> Self {
        Self {
            emission_strength: if self.emission.is_some() { self.emission_strength } else { old.emission_strength },
            is_transparent: if self.base_color.is_some() { self.is_transparent } else { old.is_transparent },
            base_color: self.base_color.or(old.base_color),
            orm: self.orm.or(old.orm),
            normal: self.normal.or(old.normal),
            emission: self.emission.or(old.emission),
        }
    }
}

const STRENGTH_EXTENSION: &str = "KHR_materials_emissive_strength";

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

    /// The reference to a new texture.
    fn texture(&mut self, png: File, images: &mut Vec<Json>) -> io::Result<Json> {
        images.push(json!({"bufferView": self.view(png.metadata()?.len()), "mimeType": "image/png"}));
        self.images.push(png);
        Ok(json!({"index": images.len() - 1}))
    }
}

/// Writes the model, with Y up, in a material of these PNG files. `generator` says what made it.
pub fn write_glb(
    out: impl Write,
    generator: &str,
    name: &str,
    model: &Model,
    textures: Textures<File>,
) -> io::Result<()> {
    let mut chunk = Chunk::default();
    let turn = Mat4::from_mat3(Z_UP_FROM_Y_UP);
    let meshes: Vec<_> = model
        .parts
        .iter()
        .map(|part| json!({"primitives": [chunk.primitive(part, textures.normal.is_some())]}))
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
    write_with_material(out, name, root, chunk, textures)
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

    fn textures(&self) -> io::Result<Textures<File>> {
        let material = &self.root["materials"][0];
        let image = |reference: &Json| reference["index"].as_u64().map(|index| &self.root["images"][index as usize]);
        let strength = material["extensions"][STRENGTH_EXTENSION]["emissiveStrength"].as_f64();
        let images = Textures {
            base_color: image(&material["pbrMetallicRoughness"]["baseColorTexture"]),
            orm: image(&material["occlusionTexture"]),
            normal: image(&material["normalTexture"]),
            emission: image(&material["emissiveTexture"]),
            emission_strength: strength.unwrap_or(1.0) as f32,
            is_transparent: material["alphaMode"] == "BLEND",
        };
        images.try_map(|image| {
            let range = image["bufferView"].as_u64().and_then(|view| self.range_of(view as usize));
            let mut png = tempfile::tempfile()?;
            png.write_all(&self.binary[range.ok_or_else(malformed)?])?;
            Ok(png)
        })
    }

    /// Each accessor has a view of its own, and the images come after all of those.
    fn without_images(&self) -> Option<Chunk> {
        let accessors = self.root["accessors"].as_array()?.clone();
        let views = self.root["bufferViews"].as_array()?.get(..accessors.len())?.to_vec();
        let geometry = self.binary[..self.range_of(views.len().checked_sub(1)?)?.end].to_vec();
        Some(Chunk { length: geometry.len() as u64, geometry, images: Vec::new(), views, accessors })
    }
}

/// The textures of a file that [`write_glb`] made.
pub fn read_textures(path: &Path) -> io::Result<Textures<File>> {
    Written::read(path)?.textures()
}

/// Writes a file that [`write_glb`] made again, with these textures in place of its own. The rest stay.
pub fn retexture_glb(out: impl Write, old: &Path, textures: Textures<File>) -> io::Result<()> {
    let old = Written::read(old)?;
    let textures = textures.or(old.textures()?);
    let chunk = old.without_images().ok_or_else(malformed)?;
    let mut root = old.root;
    let name = root["materials"][0]["name"].as_str().unwrap_or_default().to_owned();
    let object = root.as_object_mut().ok_or_else(malformed)?;
    object.retain(|key, _| ["asset", "scene", "scenes", "nodes", "meshes"].contains(&key.as_str()));
    write_with_material(out, &name, root, chunk, textures)
}

fn write_with_material(
    out: impl Write,
    name: &str,
    mut root: Json,
    mut chunk: Chunk,
    textures: Textures<File>,
) -> io::Result<()> {
    let mut images = Vec::new();
    let mut material =
        json!({"name": name, "pbrMetallicRoughness": {"metallicFactor": u8::from(textures.orm.is_some())}});
    if let Some(png) = textures.base_color {
        material["pbrMetallicRoughness"]["baseColorTexture"] = chunk.texture(png, &mut images)?;
    }
    if let Some(png) = textures.orm {
        material["occlusionTexture"] = chunk.texture(png, &mut images)?;
        material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = material["occlusionTexture"].clone();
    }
    if let Some(png) = textures.normal {
        material["normalTexture"] = chunk.texture(png, &mut images)?;
    }
    if let Some(png) = textures.emission {
        material["emissiveTexture"] = chunk.texture(png, &mut images)?;
        material["emissiveFactor"] = json!([1, 1, 1]);
        if textures.emission_strength > 1.0 {
            material["extensions"] = json!({STRENGTH_EXTENSION: {"emissiveStrength": textures.emission_strength}});
            root["extensionsUsed"] = json!([STRENGTH_EXTENSION]);
        }
    }
    if textures.is_transparent {
        material["alphaMode"] = json!("BLEND");
    }
    if !images.is_empty() {
        root["textures"] = (0..images.len()).map(|source| json!({"source": source})).collect();
        root["images"] = json!(images);
    }
    root["materials"] = json!([material]);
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
