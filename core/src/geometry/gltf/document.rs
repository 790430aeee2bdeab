//! A glTF as JSON and bytes, in and out of files.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::material::GlbMaterial;
use super::schema::{Buffer, View};
use crate::files::{Access, Use, folder_of};
use crate::geometry::error::{ModelError, check_files, unreadable};

/// Whatever else a file requires has to do with how it looks, and not with its shape.
const CHANGE_GEOMETRY: [&str; 4] =
    ["KHR_draco_mesh_compression", "KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The lists that are edited. Each is a list of objects, or is missing.
const LISTS: [&str; 8] = ["accessors", "animations", "bufferViews", "materials", "meshes", "nodes", "scenes", "skins"];

#[derive(Clone, Debug)]
pub struct Document {
    pub(super) json: Json,
    /// What the views lie in. Those that are added go at the end of the last.
    buffers: Vec<Vec<u8>>,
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

/// The file that a buffer is in, as the glTF library will find it. None if it is in the glTF itself.
fn buffer_file(buffer: &Buffer, folder: &Path) -> Option<PathBuf> {
    let uri = buffer.uri.as_deref()?;
    if uri.contains(':') {
        uri.strip_prefix("file://").or(uri.strip_prefix("file:")).map(PathBuf::from)
    } else {
        Some(folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy()))
    }
}

impl Document {
    pub(super) fn empty() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), buffers: vec![Vec::new()] }
    }

    /// Also gives the files that it was read from. Those that it names may lie in its own folder, or where `access` allows.
    pub fn read(path: &Path, access: &Access) -> Result<(Self, Vec<PathBuf>), ModelError> {
        // The glTF library panics on several kinds of malformed file.
        std::panic::catch_unwind(|| Self::read_or_panic(path, access)).map_err(|_| unreadable("it is malformed"))?
    }

    fn read_or_panic(path: &Path, access: &Access) -> Result<(Self, Vec<PathBuf>), ModelError> {
        let mut files = vec![path.to_owned()];
        check_files(&files, 3)?;
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let (text, mut blob) = if bytes.starts_with(b"glTF") {
            let glb = gltf::Glb::from_slice(&bytes).map_err(unreadable)?;
            (glb.json, glb.bin.map(|blob| blob.into_owned()))
        } else {
            (bytes.as_slice().into(), None)
        };
        let json = serde_json::from_str(&encoding_rs::UTF_8.decode(&text).0).map_err(unreadable)?;
        let mut document = Self { json, buffers: Vec::new() };
        document.check_shape()?;

        let folder = folder_of(path);
        let buffers: Vec<Buffer> = document.items("buffers")?;
        files.extend(buffers.iter().filter_map(|buffer| buffer_file(buffer, &folder)));
        let access = access.clone().with_own_folder(&folder);
        files[1..].iter().try_for_each(|file| access.check(file, Use::Read))?;
        check_files(&files, 1)?;
        for Buffer { uri, byte_length } in &buffers {
            let source = uri.as_deref().map_or(gltf::buffer::Source::Bin, gltf::buffer::Source::Uri);
            let mut data =
                gltf::buffer::Data::from_source_and_blob(source, Some(&folder), &mut blob).map_err(unreadable)?;
            data.0.truncate(*byte_length);
            document.buffers.push(data.0);
        }
        (0..document.list("bufferViews").len()).try_for_each(|view| document.bytes_of(view).map(drop))?;
        document.buffers.push(Vec::new());
        Ok((document, files))
    }

    fn check_shape(&self) -> Result<(), ModelError> {
        let is_list =
            |list: &Json| list.is_null() || list.as_array().is_some_and(|list| list.iter().all(Json::is_object));
        if !self.json["asset"].is_object() || !LISTS.iter().all(|key| is_list(&self.json[key])) {
            return Err(unreadable("it is not laid out as glTF is"));
        }
        let required = self.list("extensionsRequired").iter().filter_map(Json::as_str);
        match required.into_iter().find(|extension| CHANGE_GEOMETRY.contains(extension)) {
            Some(extension) => Err(unreadable(format!("it needs {extension}; export it without compression"))),
            None => Ok(()),
        }
    }

    pub(super) fn list(&self, key: &str) -> &[Json] {
        self.json[key].as_array().map_or(&[], Vec::as_slice)
    }

    pub(super) fn item<T: DeserializeOwned>(&self, key: &str, index: usize) -> Result<T, ModelError> {
        let item = self.list(key).get(index).ok_or_else(|| unreadable(format!("its {key} have no number {index}")))?;
        T::deserialize(item).map_err(|error| unreadable(format!("in number {index} of its {key}: {error}")))
    }

    pub(super) fn items<T: DeserializeOwned>(&self, key: &str) -> Result<Vec<T>, ModelError> {
        (0..self.list(key).len()).map(|index| self.item(key, index)).collect()
    }

    /// Adds an item to a list, and gives its place.
    pub(super) fn push(&mut self, key: &str, item: Json) -> usize {
        match self.json[key].as_array_mut() {
            Some(list) => list.push(item),
            None => self.json[key] = json!([item]),
        }
        self.list(key).len() - 1
    }

    pub(super) fn bytes_of(&self, view: usize) -> Result<&[u8], ModelError> {
        let View { buffer, byte_offset, byte_length, .. } = self.item("bufferViews", view)?;
        let bytes = self.buffers.get(buffer).and_then(|buffer| buffer.get(byte_offset..)?.get(..byte_length));
        bytes.ok_or_else(|| unreadable("a buffer is shorter than it says"))
    }

    pub(super) fn add_view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.buffers.len() - 1;
        let view = json!({"buffer": buffer, "byteOffset": self.buffers[buffer].len(), "byteLength": bytes.len()});
        self.buffers[buffer].extend(bytes);
        self.push("bufferViews", view)
    }

    /// Writes a `.glb` whose first materials are these. Any others lose their textures. `generator` says what made it.
    pub fn write(mut self, out: impl Write, generator: &str, materials: Vec<GlbMaterial>) -> io::Result<()> {
        self.json["asset"]["generator"] = json!(generator);
        let images = self.set_materials(materials)?;
        self.prune();

        // Each view moves into the one buffer of a `.glb`.
        let mut geometry = Vec::new();
        for view in 0..self.list("bufferViews").len() {
            let offset = geometry.len();
            geometry.extend(self.bytes_of(view).map_err(io::Error::other)?);
            geometry.resize(geometry.len().next_multiple_of(4), 0);
            self.json["bufferViews"][view]["buffer"] = json!(0);
            self.json["bufferViews"][view]["byteOffset"] = json!(offset);
        }
        let mut length = geometry.len() as u64;
        for (source, image) in images.iter().enumerate() {
            let size = image.metadata()?.len();
            let view = self.push("bufferViews", json!({"buffer": 0, "byteOffset": length, "byteLength": size}));
            self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
            self.push("textures", json!({"source": source}));
            length += size;
        }
        self.json["buffers"] = json!([{"byteLength": length}]);
        // So a file that is brought up to date is the same as one that is made anew.
        self.json.as_object_mut().into_iter().for_each(serde_json::Map::sort_keys);

        let mut out = BufWriter::new(out);
        write_header(&mut out, self.json.to_string(), length)?;
        out.write_all(&geometry)?;
        for image in images {
            let mut image = &*image;
            image.rewind()?;
            io::copy(&mut image, &mut out)?;
        }
        io::copy(&mut io::repeat(0).take(length.next_multiple_of(4) - length), &mut out)?;
        out.flush()
    }
}

/// All that comes before the bytes of a binary chunk of this length.
fn write_header(out: &mut impl Write, mut text: String, binary_length: u64) -> io::Result<()> {
    text += &" ".repeat(text.len().next_multiple_of(4) - text.len());
    let text_length = text.len() as u64;
    let padded = binary_length.next_multiple_of(4);
    let word = |number: u64| {
        u32::try_from(number).map(u32::to_le_bytes).map_err(|_| io::Error::other("a .glb cannot pass 4 GB"))
    };
    out.write_all([*b"glTF", word(2)?, word(28 + text_length + padded)?, word(text_length)?, *b"JSON"].as_flattened())?;
    out.write_all(text.as_bytes())?;
    out.write_all([word(padded)?, *b"BIN\0"].as_flattened())
}
