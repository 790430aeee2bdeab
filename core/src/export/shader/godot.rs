//! A whole spatial shader for Godot 4, and the files that hand it its textures.

use std::fmt::Write;

use super::controls::{Uniform, Values};
use super::{Draft, translate};
use crate::export::{Companion, ExportError};
use crate::kernels::color::srgb_from_linear;
use crate::material::Map;
use crate::nodes::SocketType;
use crate::program::Slot;

/// How Godot is to import a texture: exactly, and not as it would a color map.
const IMPORT_SETTINGS: &str = "[remap]

importer=\"texture\"

[params]

compress/mode=0
mipmaps/generate=false
process/fix_alpha_border=false
detect_3d/compress_to=0
";

/// What is set if the material uses a map. Godot switches a lobe on for any shader that names it.
const OUTPUTS: [(Map, &str); 11] = [
    (Map::BaseColor, "ALBEDO = OUTPUT_IS_SRGB ? {prefix}_to_srgb(material.base_color) : material.base_color;"),
    (Map::Metallic, "METALLIC = clamp(material.metallic, 0.0, 1.0);"),
    (Map::Roughness, "ROUGHNESS = clamp(material.roughness, 0.0, 1.0);"),
    (Map::Normal, "NORMAL_MAP = material.normal * 0.5 + 0.5;"),
    (Map::Ao, "AO = material.ao;"),
    (Map::Emission, "EMISSION = OUTPUT_IS_SRGB ? {prefix}_to_srgb(material.emission) : material.emission;"),
    (Map::Alpha, "ALPHA = clamp(material.alpha, 0.0, 1.0);"),
    (Map::Specular, "SPECULAR = sqrt(material.specular * 0.5);"),
    (Map::Coat, "CLEARCOAT = material.coat;\n\tCLEARCOAT_ROUGHNESS = material.coat_roughness;"),
    (Map::Sheen, "RIM = material.sheen;\n\tRIM_TINT = 0.0;"),
    (Map::Anisotropy, "ANISOTROPY = material.anisotropy;\n\tANISOTROPY_FLOW = material.anisotropy_direction.xy;"),
];

/// The Compatibility renderer hands colors to a shader in sRGB, and wants them back so.
const COLOR_FUNCTIONS: &str = "
vec3 {prefix}_to_srgb(vec3 color) {
\treturn mix(color * 12.92, 1.055 * pow(max(color, vec3(0.0)), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

vec3 {prefix}_to_linear(vec3 color) {
\treturn mix(color / 12.92, pow((max(color, vec3(0.0)) + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}
";

/// A solid works in the object's own space, with Z up as in Blender.
const SOLID_VERTEX: &str = "
varying vec3 {prefix}_position;
varying vec3 {prefix}_normal;
varying vec4 {prefix}_tangent;

void vertex() {
\t{prefix}_position = vec3(VERTEX.x, -VERTEX.z, VERTEX.y);
\t{prefix}_normal = vec3(NORMAL.x, -NORMAL.z, NORMAL.y);
\t{prefix}_tangent = vec4(TANGENT.x, -TANGENT.z, TANGENT.y, sign(dot(cross(NORMAL, TANGENT), BINORMAL)));
}
";
const SOLID_ARGUMENTS: &str = "{prefix}_position, normalize({prefix}_normal), \
    vec4(normalize({prefix}_tangent.xyz), {prefix}_tangent.w), {prefix}_uv, length(fwidth({prefix}_position)) * 0.5";

/// `values` are some that the material has.
pub fn shader(draft: &Draft<'_>, values: Option<Values>) -> Result<String, ExportError> {
    let Draft { prefix, is_solid, .. } = draft;
    let sampler = |name: &str| format!("uniform sampler2D {name} : filter_nearest, repeat_disable;");
    let functions = translate::to_glsl(&draft.wgsl, prefix, *is_solid, sampler)?;
    let functions =
        String::from_iter(functions.lines().map(|line| with_exact_numbers(&with_signed_shift(line)) + "\n"));

    // These come after the functions, whose own variables may have any name.
    let uniforms = String::from_iter(draft.uniforms.iter().map(declaration));
    let time = if draft.follows_time { "TIME" } else { "0.0" };
    let parameters = String::from_iter(draft.uniforms.iter().map(|uniform| format!(", {}", as_parameter(uniform))));
    let (vertex, arguments) = if *is_solid { (SOLID_VERTEX, SOLID_ARGUMENTS) } else { ("", "{prefix}_uv") };

    let mut outputs = String::new();
    for (_, statement) in OUTPUTS.into_iter().filter(|&(map, _)| is_used(draft, map)) {
        let _ = writeln!(outputs, "\t{statement}");
    }
    // A cut-out casts a shadow, and needs no sorting.
    let is_cut_out = matches!(source_of(draft, Map::Alpha), Some(Slot::Register(_)))
        && values
            .is_some_and(|values| values[Map::Alpha as usize].iter().all(|[alpha, ..]| !(0.01..0.99).contains(alpha)));
    outputs.extend(is_cut_out.then_some("\tALPHA_SCISSOR_THRESHOLD = 0.5;\n"));

    let rest = format!(
        "{COLOR_FUNCTIONS}
{uniforms}uniform vec2 uv_scale = vec2(1.0, 1.0);
uniform vec2 uv_offset = vec2(0.0, 0.0);
{vertex}
void fragment() {{
\tvec2 {{prefix}}_uv = vec2(0.0, 1.0) + (UV * uv_scale + uv_offset) * vec2(1.0, -1.0);
\t{{prefix}}_Material material = {{prefix}}_material_with({arguments}, {{prefix}}_Parameters({time}{parameters}));
{outputs}}}
"
    );
    Ok(format!("shader_type spatial;\n\n{functions}{}", rest.replace("{prefix}", prefix)))
}

/// Godot shifts a signed number only by a signed one, where WGSL takes only an unsigned one.
fn with_signed_shift(line: &str) -> String {
    let is_signed_shift = line.trim_start().starts_with("int ") && (line.contains(" << ") || line.contains(" >> "));
    line.strip_suffix("u);").filter(|_| is_signed_shift).map_or(line.to_owned(), |start| format!("{start});"))
}

/// Godot drops digits of a number that has an exponent, and a hash of the result is then another. Its constants must be
/// plain, so those stay.
fn with_exact_numbers(line: &str) -> String {
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && !"_.-".contains(letter);
    let as_bits = |token: &str| {
        let word = token.trim_end_matches(is_separator);
        match word.parse::<f32>() {
            Ok(number) if word.contains('e') => {
                format!("uintBitsToFloat({}u){}", number.to_bits(), &token[word.len()..])
            }
            _ => token.to_owned(),
        }
    };
    if line.starts_with("const ") { line.to_owned() } else { line.split_inclusive(is_separator).map(as_bits).collect() }
}

/// What gives the first number of a map. None if the material has no such lobe.
fn source_of(draft: &Draft<'_>, map: Map) -> Option<Slot> {
    let channels = draft.compiled.channels[map as usize];
    channels.omitted.is_none().then(|| draft.compiled.pipeline.last.program.main().results[channels.outputs[0]])
}

/// Whether a map is anything but what Godot takes it to be.
fn is_used(draft: &Draft<'_>, map: Map) -> bool {
    let program = &draft.compiled.pipeline.last.program;
    let channels = draft.compiled.channels[map as usize];
    let is_default = |(output, default): (usize, f32)| matches!(program.main().results[output], Slot::Literal(index) if f32::from_bits(program.literals[index as usize]) == default);
    let is_always_set = matches!(map, Map::BaseColor | Map::Roughness);
    channels.omitted.is_none()
        && (is_always_set || !channels.outputs.into_iter().zip(map.default_value()).all(is_default))
}

fn declaration(Uniform { name, parameter, value }: &Uniform) -> String {
    let slider = &parameter.socket.slider;
    let [low, high] = [*slider.start(), *slider.end()].map(|end| end.clamp(-1e4, 1e4));
    let [low, high] = [low.min(value[0]), high.max(value[0])];
    let vector = |numbers: [f32; 3]| format!("vec3({:?}, {:?}, {:?})", numbers[0], numbers[1], numbers[2]);
    match parameter.socket.kind {
        SocketType::Color => format!("uniform vec3 {name} : source_color = {};\n", vector(value.map(srgb_from_linear))),
        SocketType::Vector => format!("uniform vec3 {name} = {};\n", vector(*value)),
        SocketType::Bool => format!("uniform bool {name} = {};\n", value[0] != 0.0),
        SocketType::Int => format!("uniform float {name} : hint_range({low:?}, {high:?}, 1.0) = {:?};\n", value[0]),
        _ => format!("uniform float {name} : hint_range({low:?}, {high:?}) = {:?};\n", value[0]),
    }
}

fn as_parameter(Uniform { name, parameter, .. }: &Uniform) -> String {
    match parameter.socket.kind {
        SocketType::Color => format!("OUTPUT_IS_SRGB ? {{prefix}}_to_linear({name}) : {name}"),
        SocketType::Bool => format!("float({name})"),
        _ => name.clone(),
    }
}

/// For a shader that has textures: their import settings, and a material that has them all in place.
pub fn companions(draft: &Draft<'_>, shader_file: &str, material_file: String) -> Vec<Companion> {
    let files = &draft.texture_files;
    if files.is_empty() {
        return Vec::new();
    }
    let mut heading = "[gd_resource type=\"ShaderMaterial\" format=3]\n\n".to_owned();
    let mut properties = "\n[resource]\nshader = ExtResource(\"shader\")\n".to_owned();
    let _ = writeln!(heading, r#"[ext_resource type="Shader" path="{shader_file}" id="shader"]"#);
    let mut needed = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let property = format!("shader_parameter/{}_texture_{number}", draft.prefix);
        let _ = writeln!(heading, r#"[ext_resource type="Texture2D" path="{file}" id="{number}"]"#);
        let _ = writeln!(properties, r#"{property} = ExtResource("{number}")"#);
        needed.extend([property, file.clone()]);
    }
    let settings = files.iter().map(|file| Companion {
        name: format!("{file}.import"),
        contents: IMPORT_SETTINGS.into(),
        stays_if_naming: Some(Vec::new()),
    });
    let material =
        Companion { name: material_file, contents: (heading + &properties).into(), stays_if_naming: Some(needed) };
    settings.chain([material]).collect()
}
