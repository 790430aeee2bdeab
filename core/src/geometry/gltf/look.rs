//! What a glTF says of how one of its materials looks, as far as its core has words for that.

use serde_json::Value as Json;

use super::Document;
use crate::geometry::Model;
use crate::geometry::part::{UV_MAP, numbered};

pub struct Look {
    /// Linear, with its alpha.
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emission: [f32; 3],
    /// Whether the alpha counts.
    pub has_holes: bool,
    pub base_color_texture: Option<Texture>,
    /// Roughness is in its green, and metallic in its blue.
    pub metallic_roughness_texture: Option<Texture>,
    pub normal_texture: Option<Texture>,
    pub emission_texture: Option<Texture>,
}

pub struct Texture {
    pub image: Image,
    /// The name of the UV map that it is laid out on.
    pub uv_map: String,
}

pub enum Image {
    /// The bytes of a PNG or a JPEG that lies in the model's own file.
    Embedded(Vec<u8>),
    /// A path from the model's folder.
    Beside(String),
}

impl Model {
    /// None unless the slot is a material of a glTF.
    pub fn look_of(&self, slot: usize) -> Option<Look> {
        let document = self.document.as_ref()?;
        let material = &document.json["materials"][self.slots[slot].material?];
        let core = &material["pbrMetallicRoughness"];
        let number = |json: &Json, default: f32| json.as_f64().map_or(default, |number| number as f32);
        let strength = number(&material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
        Some(Look {
            base_color: std::array::from_fn(|channel| number(&core["baseColorFactor"][channel], 1.0)),
            metallic: number(&core["metallicFactor"], 1.0),
            roughness: number(&core["roughnessFactor"], 1.0),
            emission: std::array::from_fn(|channel| number(&material["emissiveFactor"][channel], 0.0) * strength),
            has_holes: matches!(material["alphaMode"].as_str(), Some("MASK" | "BLEND")),
            base_color_texture: document.texture(&core["baseColorTexture"]),
            metallic_roughness_texture: document.texture(&core["metallicRoughnessTexture"]),
            normal_texture: document.texture(&material["normalTexture"]),
            emission_texture: document.texture(&material["emissiveTexture"]),
        })
    }
}

impl Document {
    fn texture(&self, reference: &Json) -> Option<Texture> {
        let place = |json: &Json| json.as_u64().map(|place| place as usize);
        let image = &self.json["images"][place(&self.json["textures"][place(&reference["index"])?]["source"])?];
        let image = match image["uri"].as_str() {
            None => Image::Embedded(self.bytes_of(place(&image["bufferView"])?).ok()?.to_vec()),
            Some(uri) if uri.starts_with("data:") => {
                Image::Embedded(gltf::buffer::Data::from_source(gltf::buffer::Source::Uri(uri), None).ok()?.0)
            }
            Some(uri) => Image::Beside(percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()),
        };
        Some(Texture { image, uv_map: numbered(UV_MAP, place(&reference["texCoord"]).unwrap_or(0)) })
    }
}
