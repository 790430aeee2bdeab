//! A MaterialX document, with an OpenPBR surface for each material.

use super::blocks::{Input, MARK, Material, numbers};
use super::description::Stored;
use crate::bake::ranges::Range;
use crate::material::{Content, Map};

/// Each input of `open_pbr_surface` that a map feeds, with the map whose use calls for it.
const INPUTS: [(&str, Map, Map); 24] = {
    use Map::*;
    [
        ("base_color", BaseColor, BaseColor),
        ("base_metalness", Metallic, Metallic),
        ("specular_roughness", Roughness, Roughness),
        ("geometry_normal", Normal, Normal),
        ("geometry_opacity", Alpha, Alpha),
        ("emission_color", Emission, Emission),
        ("specular_weight", Specular, Specular),
        ("specular_color", SpecularTint, SpecularTint),
        ("specular_ior", Ior, Ior),
        ("specular_roughness_anisotropy", Anisotropy, Anisotropy),
        ("geometry_tangent", AnisotropyDirection, Anisotropy),
        ("coat_weight", Coat, Coat),
        ("coat_roughness", CoatRoughness, Coat),
        ("geometry_coat_normal", CoatNormal, Coat),
        ("fuzz_weight", Sheen, Sheen),
        ("fuzz_color", SheenTint, Sheen),
        ("fuzz_roughness", SheenRoughness, Sheen),
        ("transmission_weight", Transmission, Transmission),
        ("transmission_color", BaseColor, Transmission),
        ("thin_film_thickness", ThinFilm, ThinFilm),
        ("thin_film_ior", ThinFilmIor, ThinFilm),
        ("subsurface_weight", Subsurface, Subsurface),
        ("subsurface_color", BaseColor, Subsurface),
        ("subsurface_radius_scale", SubsurfaceRadius, Subsurface),
    ]
};

/// The inputs whose defaults are not what a lobe of Blender's has.
const FIXED_INPUTS: [(&str, f32, Map); 4] = [
    ("emission_luminance", 1.0, Map::Emission),
    ("coat_ior", 1.5, Map::Coat),
    ("coat_darkening", 0.0, Map::Coat),
    ("thin_film_weight", 1.0, Map::ThinFilm),
];

/// OpenPBR's value for one of the map's units.
fn unit(map: Map) -> f32 {
    match map {
        Map::Specular => 2.0,
        // It counts in micrometres.
        Map::ThinFilm => 0.001,
        _ => 1.0,
    }
}

fn type_of(map: Map) -> &'static str {
    match map.content() {
        Content::Grey => "float",
        Content::Normal => "vector3",
        Content::Color | Content::Vector => "color3",
    }
}

pub fn document(materials: &[Material]) -> String {
    let parts = materials.iter().flat_map(|material| image_blocks(material).into_iter().chain([shaders(material)]));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <materialx version=\"1.39\" colorspace=\"lin_rec709\" doc=\"{MARK}\">\n{}</materialx>\n",
        String::from_iter(parts)
    )
}

/// A node graph for each map that the material reads from an image.
pub fn image_blocks(material: &Material) -> Vec<String> {
    let is_read = |map: &Map| *map == Map::Height || INPUTS.iter().any(|(_, own, _)| own == map);
    let images = material.images(Map::ALL.into_iter().filter(is_read));
    images.map(|(map, stored, file)| image_block(material, map, stored, file)).collect()
}

fn image_block(material: &Material, map: Map, Stored { range, is_srgb, .. }: Stored, file: &str) -> String {
    let kind = type_of(map);
    let stored_kind = match map.content() {
        _ if map == Map::Alpha => "color4",
        // Lengths must not be taken for colors while they are read.
        Content::Vector => "vector3",
        _ => kind,
    };
    let file = file.replace('&', "&amp;");
    let color_space = if is_srgb { r#" colorspace="srgb_texture""# } else { "" };
    let mut inputs = vec![format!(r#"<input name="file" type="filename" value="{file}"{color_space} />"#)];
    if let Some(size) = material.baked.size {
        // The second is what the UV square covers. As it is, the image fills that once.
        inputs.extend(["realworldimagesize", "realworldtilesize"].map(|name| {
            let size = numbers(&size.to_array());
            format!(r#"<input name="{name}" type="vector2" value="{size}" unittype="distance" unit="meter" />"#)
        }));
    }

    let mut steps = vec![("tiledimage", stored_kind, inputs)];
    let Range { low, high } = range;
    match map.content() {
        _ if map == Map::Alpha => steps.push(("extract", kind, vec![value("index", "integer", &[3.0])])),
        Content::Normal => steps.push(("normalmap", kind, Vec::new())),
        Content::Vector => steps.push(("convert", kind, Vec::new())),
        Content::Grey | Content::Color => {}
    }
    let scale = (high - low) * unit(map);
    steps.extend((scale != 1.0).then(|| ("multiply", kind, vec![value("in2", "float", &[scale])])));
    steps.extend((low != 0.0).then(|| ("add", kind, vec![value("in2", "float", &[low])])));

    let graph = material.block_name(map);
    let mut block = format!("  <nodegraph name=\"{graph}\">\n");
    let mut previous = None;
    for (category, kind, mut inputs) in steps {
        // MaterialX 1.39's shader generator crashes on two sRGB images of one name, though they lie in different graphs.
        let name = format!("{graph}_{category}");
        if let Some((source, source_kind)) = previous.replace((name.clone(), kind)) {
            let input = if matches!(category, "multiply" | "add") { "in1" } else { "in" };
            inputs.insert(0, from_node(input, source_kind, &source));
        }
        block += &node(4, category, &name, kind, &inputs);
    }
    let (last, _) = previous.unwrap_or_default();
    block + &format!("    <output name=\"out\" type=\"{kind}\" nodename=\"{last}\" />\n  </nodegraph>\n")
}

fn shaders(material: &Material) -> String {
    let name = &material.name;
    let mut text = String::new();
    let mut inputs = Vec::new();
    for (input, map, _) in INPUTS.into_iter().filter(|&(.., needed)| material.uses(needed)) {
        match material.input(map) {
            Input::Image(block) => inputs.push(from_block(input, type_of(map), &block)),
            Input::Value(_) if map.content() == Content::Normal && map != Map::AnisotropyDirection => {}
            Input::Value(direction) if map == Map::AnisotropyDirection => {
                let turning = material.block_name(map);
                let stored = value("in", "vector3", &direction.map(|axis| axis * 0.5 + 0.5));
                text += &node(2, "normalmap", &turning, "vector3", &[stored]);
                inputs.push(from_node(input, "vector3", &turning));
            }
            Input::Value(factor) => {
                inputs.push(value(input, type_of(map), &factor.map(|number| number * unit(map))[..map.components()]));
            }
        }
    }
    let fixed = FIXED_INPUTS.into_iter().filter(|&(.., needed)| material.uses(needed));
    inputs.extend(fixed.map(|(input, number, _)| value(input, "float", &[number])));

    let surface = format!("{name}__surface");
    text += &node(2, "open_pbr_surface", &surface, "surfaceshader", &inputs);
    let mut shaders = vec![from_node("surfaceshader", "surfaceshader", &surface)];
    if let Input::Image(block) = material.input(Map::Height) {
        let displacement = format!("{name}__displacement");
        text += &node(
            2,
            "displacement",
            &displacement,
            "displacementshader",
            &[from_block("displacement", "float", &block)],
        );
        shaders.push(from_node("displacementshader", "displacementshader", &displacement));
    }
    text + &node(2, "surfacematerial", name, "material", &shaders)
}

fn node(indent: usize, category: &str, name: &str, kind: &str, inputs: &[String]) -> String {
    let indent = " ".repeat(indent);
    let inputs = String::from_iter(inputs.iter().map(|input| format!("{indent}  {input}\n")));
    format!("{indent}<{category} name=\"{name}\" type=\"{kind}\">\n{inputs}{indent}</{category}>\n")
}

fn value(name: &str, kind: &str, values: &[f32]) -> String {
    format!(r#"<input name="{name}" type="{kind}" value="{}" />"#, numbers(values))
}

fn from_node(name: &str, kind: &str, node: &str) -> String {
    format!(r#"<input name="{name}" type="{kind}" nodename="{node}" />"#)
}

fn from_block(name: &str, kind: &str, block: &str) -> String {
    format!(r#"<input name="{name}" type="{kind}" nodegraph="{block}" output="out" />"#)
}
