//! The functions that a shader's user calls, in WGSL.

use super::controls::Uniform;
use crate::compile::Compiled;
use crate::eval::wgsl::{self, Host};
use crate::graph::{Animation, Graph};
use crate::material;
use crate::program::{Control, Executable};
use crate::surface::{Attribute, Input};

/// `struct Parameters`, `fn defaults`, `fn material_with` and `fn material`.
///
/// Unless it `follows_time`, the shader shows the graph's own frame.
pub fn functions(
    graph: &Graph,
    compiled: &Compiled,
    uniforms: &[Uniform],
    follows_time: bool,
    is_solid: bool,
) -> String {
    let field =
        |uniform: &Uniform| format!("    {}: {},\n", uniform.name, if uniform.is_triple() { "vec3f" } else { "f32" });
    let default = |uniform: &Uniform| {
        let numbers = uniform.value.map(wgsl::float);
        if uniform.is_triple() { format!(", vec3f({})", numbers.join(", ")) } else { format!(", {}", numbers[0]) }
    };
    let fields = String::from_iter(uniforms.iter().map(field));
    let defaults = String::from_iter(uniforms.iter().map(default));
    let time = wgsl::float(graph.frame as f32 / graph.animation.fps);
    let setup = setup_call(&compiled.pipeline.last, graph.animation, uniforms, follows_time);

    let (helper, declared, passed, body) = match is_solid {
        false => (
            String::new(),
            "uv: vec2f",
            "uv",
            format!("    let values = evaluate(uniforms, uv.x, uv.y);\n{}", returned(compiled)),
        ),
        // Generated coordinates are those of an object that fills the cube from −1 to 1.
        true => (
            solid_function(compiled, Host::Export),
            "position: vec3f, normal: vec3f, tangent: vec4f, uv: vec2f, pixel: f32",
            "position, normal, tangent, uv, pixel",
            "    return solid_material(uniforms, position, position * 0.5 + 0.5, vec3f(0.5), uv, 2.0, normal, tangent, \
             pixel, normal);\n"
                .to_owned(),
        ),
    };
    format!(
        "{helper}
struct Parameters {{
    time: f32,
{fields}}}

fn defaults() -> Parameters {{
    return Parameters({time}{defaults});
}}

fn material_with({declared}, parameters: Parameters) -> Material {{
{setup}{body}}}

fn material({declared}) -> Material {{
    return material_with({passed}, defaults());
}}
"
    )
}

/// The statements that work out `uniforms` from `parameters`.
fn setup_call<R>(program: &Executable<R>, animation: Animation, uniforms: &[Uniform], follows_time: bool) -> String {
    let [fps, frames] = [animation.fps, animation.frames as f32].map(wgsl::float);
    let argument = |(control, value): (&Option<Control>, &f32)| match *control {
        Some(Control::Open { parameter, component }) if uniforms[parameter].is_triple() => {
            format!("parameters.{}.{}", uniforms[parameter].name, ["x", "y", "z"][component])
        }
        Some(Control::Open { parameter, .. }) => format!("parameters.{}", uniforms[parameter].name),
        Some(Control::Frame) if follows_time => "frame".to_owned(),
        Some(Control::Progress) if follows_time => format!("frame / {frames}"),
        _ => wgsl::float(*value),
    };
    let arguments = Vec::from_iter(program.controls.iter().zip(&program.parameters).map(argument)).join(", ");
    let frame = match (follows_time, animation.loops) {
        (false, _) => String::new(),
        (true, false) => format!("    let frame = parameters.time * {fps};\n"),
        // A loop keeps its precision however long it has run.
        (true, true) => format!("    let frame = fract(parameters.time * {fps} / {frames}) * {frames};\n"),
    };
    format!("{frame}    let uniforms = {}({arguments});\n", wgsl::SETUP)
}

/// `fn solid_material`, which spreads its arguments over the inputs of a program for a solid.
pub fn solid_function(compiled: &Compiled, host: Host) -> String {
    let expression = |input: &Input| {
        let name = match input.attribute().expect("only a program for a model reads more") {
            Attribute::TexelLength => return "pixel".to_owned(),
            Attribute::TileUv | Attribute::Uv => "uv",
            Attribute::Position => "position",
            Attribute::Generated => "generated",
            Attribute::Normal | Attribute::TrueNormal => "normal",
            Attribute::ToEye => "to_eye",
            Attribute::Tangent => "tangent",
            Attribute::Bitangent => "bitangent",
            Attribute::UGradient => "u_gradient",
            Attribute::VGradient => "v_gradient",
            Attribute::GeneratedScale => "generated_scale",
        };
        format!("{name}.{}", ["x", "y", "z"][input.component])
    };
    let uniforms = (host == Host::Export).then(|| wgsl::type_of_uniforms(&compiled.pipeline.last.program));
    let passed = uniforms.iter().map(|_| "uniforms".to_owned());
    let inputs = Vec::from_iter(passed.chain(compiled.inputs.iter().map(expression))).join(", ");
    let uniforms = uniforms.map_or(String::new(), |kind| format!("uniforms: {kind}, "));
    format!(
        "
fn solid_material(
    {uniforms}position: vec3f, generated: vec3f, generated_scale: vec3f, uv: vec2f, tile_length: f32, normal: vec3f, tangent: vec4f, pixel: f32,
    to_eye: vec3f,
) -> Material {{
    let bitangent = cross(normal, tangent.xyz) * tangent.w;
    let u_gradient = tangent.xyz / tile_length;
    let v_gradient = bitangent / tile_length;
    let values = evaluate({inputs});
{}}}
",
        returned(compiled)
    )
}

/// `compiled` gives every map, in order.
fn returned(compiled: &Compiled) -> String {
    material::wgsl::returned(|map, component| {
        let channels = compiled.channels[map as usize];
        (channels.omitted.is_none()).then(|| format!("values[{}]", channels.outputs[component]))
    })
}
