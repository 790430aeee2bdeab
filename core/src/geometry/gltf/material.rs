//! The materials of a `.glb`, with the PNG files of their textures.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::Document;

pub struct GlbMaterial {
    /// Whatever is null is left out of the file, and so is an image that nothing refers to.
    pub json: Json,
    /// One that several materials share is written once.
    images: Vec<Arc<File>>,
}

impl GlbMaterial {
    /// A white non-metal.
    pub fn new(name: &str) -> Self {
        Self { json: json!({"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}}), images: Vec::new() }
    }

    /// The reference to a new texture.
    pub fn texture(&mut self, png: Arc<File>) -> Json {
        self.images.push(png);
        json!({"index": self.images.len() - 1})
    }

    /// The file of the texture that this key of the material refers to.
    pub fn image_mut(&mut self, key: &str) -> Option<&mut Arc<File>> {
        self.images.get_mut(self.json[key]["index"].as_u64()? as usize)
    }

    /// Has every texture read the UV map of this number.
    pub fn read_uvs(&mut self, uv_map: usize) {
        for texture in textures_in(&mut self.json) {
            texture["texCoord"] = json!((uv_map > 0).then_some(uv_map));
        }
    }
}

/// The references to textures in a material, in its extensions too.
fn textures_in(json: &mut Json) -> Vec<&mut Json> {
    let entries =
        json.as_object_mut().into_iter().flatten().filter(|(key, value)| *key != "extras" && value.is_object());
    entries.flat_map(|(key, value)| if key.ends_with("Texture") { vec![value] } else { textures_in(value) }).collect()
}

/// Drops what is null or empty, and sorts the keys. Equal materials so give equal files.
fn tidy(json: &mut Json) {
    let Json::Object(object) = json else { return };
    object.sort_keys();
    object.iter_mut().filter(|(key, _)| *key != "extras").for_each(|(_, value)| tidy(value));
    object.retain(|_, value| !value.is_null() && value.as_object().is_none_or(|inner| !inner.is_empty()));
}

fn malformed() -> io::Error {
    io::Error::other("it is not as noiseloom wrote it")
}

impl Document {
    /// The materials of a file that [`Document::write`] made.
    pub fn materials(&self) -> io::Result<Vec<GlbMaterial>> {
        let file = |image: &Json| {
            let view = image["bufferView"].as_u64().ok_or_else(malformed)?;
            let mut png = tempfile::tempfile()?;
            png.write_all(self.bytes_of(view as usize).map_err(io::Error::other)?)?;
            Ok(Arc::new(png))
        };
        let images = self.list("images").iter().map(file).collect::<io::Result<Vec<_>>>()?;
        let material = |json: &Json| {
            let is_object_or_missing = |key: &str| json[key].is_object() || json[key].is_null();
            let is_sound = ["pbrMetallicRoughness", "extensions"].into_iter().all(is_object_or_missing);
            is_sound.then(|| GlbMaterial { json: json.clone(), images: images.clone() }).ok_or_else(malformed)
        };
        self.list("materials").iter().map(material).collect()
    }

    /// Puts these in place of the first materials, and takes every other texture out.
    /// Gives the images of their textures, which they now refer to by their places in that list.
    pub(super) fn set_materials(&mut self, materials: Vec<GlbMaterial>) -> io::Result<Vec<Arc<File>>> {
        let mut others = self.list("materials").get(materials.len()..).unwrap_or_default().to_vec();
        for other in &mut others {
            textures_in(other).into_iter().for_each(|texture| *texture = Json::Null);
            tidy(other);
        }
        let mut used: Vec<Arc<File>> = Vec::new();
        let mut list = Vec::new();
        for GlbMaterial { mut json, images } in materials {
            tidy(&mut json);
            for texture in textures_in(&mut json) {
                let image =
                    texture["index"].as_u64().and_then(|index| images.get(index as usize)).ok_or_else(malformed)?;
                if !used.iter().any(|known| Arc::ptr_eq(known, image)) {
                    used.push(image.clone());
                }
                texture["index"] = json!(used.iter().position(|known| Arc::ptr_eq(known, image)));
            }
            list.push(json);
        }
        self.json["materials"] = list.into_iter().chain(others).collect();
        for key in ["textures", "images", "samplers"] {
            self.json[key] = Json::Null;
        }
        Ok(used)
    }
}
