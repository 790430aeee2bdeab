//! A material in glTF's terms, with Khronos' extensions for the lobes that the core lacks.

use std::fs::File;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::description::{Coverage, Description, Image, Slots};
use crate::geometry::gltf::GlbMaterial;
use crate::material::Map;

const STRENGTH: &str = "KHR_materials_emissive_strength";

/// Puts what the bake knows into the material. `images` are the finished files.
pub fn describe(material: &mut GlbMaterial, baked: &Description, images: &[Arc<File>]) {
    let Description { textures, lobes, .. } = baked;
    let mut references = std::collections::HashMap::new();
    let of_lobes = lobes
        .iter()
        .flat_map(|lobes| Map::ALL.into_iter().filter(|map| map.may_be_factor()).map(|map| lobes[map].image));
    for image in
        [textures.base_color, textures.orm, textures.normal, textures.emission].into_iter().chain(of_lobes).flatten()
    {
        references.insert(image, material.texture(images[image].clone()));
    }
    let reference = |image: Option<Image>| image.map(|image| references[&image].clone());

    let json = &mut material.json;
    if let Some(texture) = reference(textures.base_color) {
        json["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        json["alphaMode"] = match baked.coverage {
            Coverage::Opaque => Json::Null,
            Coverage::Mask => json!("MASK"),
            Coverage::Blend => json!("BLEND"),
        };
    }
    if let Some(texture) = reference(textures.orm) {
        json["pbrMetallicRoughness"]["metallicFactor"] = json!(1);
        json["pbrMetallicRoughness"]["metallicRoughnessTexture"] = texture.clone();
        json["occlusionTexture"] = texture;
    }
    if let Some(texture) = reference(textures.normal) {
        json["normalTexture"] = texture;
    }
    if let Some(texture) = reference(textures.emission) {
        json["emissiveTexture"] = texture;
        json["emissiveFactor"] = json!([1, 1, 1]);
        let strength = baked.emission_strength;
        json["extensions"][STRENGTH] = json!((strength > 1.0).then(|| json!({"emissiveStrength": strength})));
    }
    if let Some(lobes) = lobes {
        for (name, extension) in extensions(lobes, reference) {
            json["extensions"][format!("KHR_materials_{name}")] = json!(extension);
        }
    }
}

/// Each by the end of its name. A texture that is not there is null.
fn extensions(lobes: &Slots, reference: impl Fn(Option<Image>) -> Option<Json>) -> [(&'static str, Option<Json>); 8] {
    use Map::*;

    let texture = |map: Map| reference(lobes[map].image);
    let number = |map: Map| lobes[map].factor[0].max(0.0);
    let share = |map: Map| number(map).min(1.0);
    let when = |maps: &[Map], extension: Json| maps.iter().any(|&map| lobes.uses(map)).then_some(extension);

    let specular = json!({
        "specularFactor": (number(Specular) * 2.0).min(1.0),
        "specularTexture": texture(Specular),
        "specularColorFactor": lobes[SpecularTint].factor.map(|channel| channel.max(0.0)),
        "specularColorTexture": texture(SpecularTint),
    });
    let clearcoat = json!({
        "clearcoatFactor": share(Coat),
        "clearcoatTexture": texture(Coat),
        "clearcoatRoughnessFactor": share(CoatRoughness),
        "clearcoatRoughnessTexture": texture(CoatRoughness),
        "clearcoatNormalTexture": texture(CoatNormal),
    });
    let sheen = json!({
        "sheenColorFactor": lobes[SheenTint].factor.map(|channel| channel.clamp(0.0, 1.0)),
        "sheenColorTexture": texture(SheenTint),
        "sheenRoughnessFactor": share(SheenRoughness),
        "sheenRoughnessTexture": texture(SheenRoughness),
    });
    let has_sheen = lobes.uses(Sheen) && lobes[SheenTint].factor.iter().any(|&channel| channel > 1e-3);
    let transmission = json!({"transmissionFactor": share(Transmission), "transmissionTexture": texture(Transmission)});
    let mut volume = json!({"thicknessFactor": number(Thickness), "thicknessTexture": texture(Thickness)});
    if let Some((color, distance)) = attenuation(lobes[Absorption].typical) {
        volume["attenuationColor"] = json!(color);
        volume["attenuationDistance"] = json!(distance);
    }
    // One texture holds both the strength and the direction.
    let anisotropy = match texture(Anisotropy).or(texture(AnisotropyDirection)) {
        Some(texture) => json!({"anisotropyStrength": 1, "anisotropyTexture": texture}),
        None => {
            let [x, y, _] = lobes[AnisotropyDirection].factor;
            json!({"anisotropyStrength": share(Anisotropy), "anisotropyRotation": y.atan2(x)})
        }
    };
    let iridescence = json!({
        "iridescenceFactor": 1,
        "iridescenceIor": lobes[ThinFilmIor].typical[0].max(1.0),
        "iridescenceThicknessMinimum": texture(ThinFilm).map(|_| 0).or((number(ThinFilm) < 100.0).then_some(0)),
        "iridescenceThicknessMaximum": number(ThinFilm),
        "iridescenceThicknessTexture": texture(ThinFilm),
    });
    [
        ("specular", when(&[Specular, SpecularTint], specular)),
        ("ior", when(&[Ior], json!({"ior": lobes[Ior].typical[0].max(1.0)}))),
        ("clearcoat", when(&[Coat], clearcoat)),
        ("sheen", has_sheen.then_some(sheen)),
        ("transmission", when(&[Transmission], transmission)),
        ("volume", when(&[Thickness], volume)),
        ("anisotropy", when(&[Anisotropy], anisotropy)),
        ("iridescence", when(&[ThinFilm], iridescence)),
    ]
}

/// The color that white light has after some distance, and that distance. None if nothing is absorbed.
fn attenuation(absorption: [f32; 3]) -> Option<([f32; 3], f32)> {
    /// Some readers take 1 − color for −ln(color). Over so short a way the two agree.
    const DEPTH: f32 = 0.1;

    let fastest = absorption.into_iter().fold(0.0, f32::max);
    let distance = DEPTH / fastest;
    (fastest > 1e-6).then(|| (absorption.map(|rate| (-rate.max(0.0) * distance).exp()), distance))
}
