//! Writes a model and its material as binary glTF.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};

use glam::{Mat4, Vec3};
use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::{Model, Part, Vertex, Z_UP_FROM_Y_UP};

/// PNG files, each of which may be missing, and what glTF needs to be told about them.
#[derive(Default)]
pub struct Textures {
    pub base_color: Option<File>,
    /// Ambient occlusion, roughness and metallic.
    pub orm: Option<File>,
    pub normal: Option<File>,
    pub emission: Option<File>,
    /// What white stands for in the emission map.
    pub emission_strength: f32,
    /// Whether the base color has an alpha channel.
    pub is_transparent: bool,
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

    /// The reference to a new texture.
    fn texture(&mut self, png: File, images: &mut Vec<Json>) -> io::Result<Json> {
        images.push(json!({"bufferView": self.view(png.metadata()?.len()), "mimeType": "image/png"}));
        self.images.push(png);
        Ok(json!({"index": images.len() - 1}))
    }
}

/// Writes the model, with Y up, in a material of these textures.
pub fn write_glb(out: impl Write, name: &str, model: &Model, textures: Textures) -> io::Result<()> {
    let (mut chunk, mut images, turn) = (Chunk::default(), Vec::new(), Mat4::from_mat3(Z_UP_FROM_Y_UP));
    let meshes: Vec<_> = model
        .parts
        .iter()
        .map(|part| json!({"primitives": [chunk.primitive(part, textures.normal.is_some())]}))
        .collect();
    let node = |(index, part): (usize, &Part)| match turn.transpose() * part.placement * turn {
        matrix if matrix == Mat4::IDENTITY => json!({"name": name, "mesh": index}),
        matrix => json!({"name": name, "mesh": index, "matrix": matrix.to_cols_array()}),
    };
    let mut root = json!({
        "asset": {"version": "2.0", "generator": "noiseloom"},
        "scene": 0,
        "scenes": [{"nodes": (0..meshes.len()).collect::<Vec<_>>()}],
        "nodes": model.parts.iter().enumerate().map(node).collect::<Vec<_>>(),
        "meshes": meshes,
    });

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
        (material["emissiveTexture"], material["emissiveFactor"]) =
            (chunk.texture(png, &mut images)?, json!([1, 1, 1]));
        if textures.emission_strength > 1.0 {
            const EXTENSION: &str = "KHR_materials_emissive_strength";
            material["extensions"] = json!({EXTENSION: {"emissiveStrength": textures.emission_strength}});
            root["extensionsUsed"] = json!([EXTENSION]);
        }
    }
    if textures.is_transparent {
        material["alphaMode"] = json!("BLEND");
    }
    if !images.is_empty() {
        root["textures"] = (0..images.len()).map(|source| json!({"source": source})).collect();
        root["images"] = json!(images);
    }
    (root["materials"], root["buffers"]) = (json!([material]), json!([{"byteLength": chunk.length}]));
    (root["bufferViews"], root["accessors"]) = (json!(chunk.views), json!(chunk.accessors));
    write_container(BufWriter::new(out), root.to_string(), chunk)
}

fn write_container(mut out: impl Write, mut text: String, chunk: Chunk) -> io::Result<()> {
    text += &" ".repeat(text.len().next_multiple_of(4) - text.len());
    let (text_length, padded) = (text.len() as u64, chunk.length.next_multiple_of(4));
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
