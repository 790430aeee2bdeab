//! WGSL to GLSL and HLSL, through naga.

use naga::back::{glsl, hlsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::names::renamed;
use super::textures::GROUP;
use crate::export::ExportError;

fn failed(error: impl ToString) -> ExportError {
    ExportError::Translation(error.to_string())
}

fn parse(source: &str) -> Result<(naga::Module, ModuleInfo), ExportError> {
    let module = naga::front::wgsl::parse_str(source).map_err(failed)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(failed)?;
    Ok((module, info))
}

/// The functions and their structs. The textures are declared by `declare`, in the caller's own dialect.
///
/// naga writes whole shaders only, so they get an entry point, which is cut off again with the version line.
pub fn to_glsl(
    source: &str,
    prefix: &str,
    is_solid: bool,
    declare: impl Fn(&str) -> String,
) -> Result<String, ExportError> {
    let arguments = if is_solid { "vec3f(), vec3f(), vec4f(), vec2f(), 0.0" } else { "vec2f()" };
    let (module, info) = parse(&format!("{source}\n@fragment fn main() {{ {prefix}_material({arguments}); }}"))?;
    let options = glsl::Options { version: glsl::Version::Desktop(330), ..Default::default() };
    let entry = glsl::PipelineOptions {
        shader_stage: naga::ShaderStage::Fragment,
        entry_point: "main".to_owned(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &module, &info, &options, &entry, Default::default())
        .and_then(|mut writer| writer.write())
        .map_err(failed)?;
    let functions = text.find("struct ").zip(text.rfind("void main()")).and_then(|(start, end)| text.get(start..end));

    let texture_name = |word: &str| {
        let binding: usize =
            word.strip_prefix(&format!("_group_{GROUP}_binding_"))?.strip_suffix("_fs")?.parse().ok()?;
        Some(format!("{prefix}_texture_{}", binding - 1))
    };
    let functions = renamed(functions.ok_or_else(|| failed("no function came out"))?.trim_end(), texture_name);
    let redeclared = |line: &str| match line.strip_prefix("uniform ").and_then(|rest| rest.rsplit(' ').next()) {
        Some(name) => declare(name.trim_end_matches(';')) + "\n",
        None => format!("{line}\n"),
    };
    Ok(functions.lines().map(redeclared).collect())
}

/// The functions and their structs, for Shader Model 5 or later. The compiler chooses the textures' registers.
pub fn to_hlsl(source: &str, prefix: &str) -> Result<String, ExportError> {
    let (module, info) = parse(source)?;
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_0,
        fake_missing_bindings: true,
        // Each loop counts to a constant, and each index is checked already.
        force_loop_bounding: false,
        restrict_indexing: false,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None).map_err(failed)?;

    let rename = |word: &str| {
        let is_helper = ["Construct", "Naga", "naga_", "ret_", "ZeroValue"].iter().any(|start| word.starts_with(start));
        let texture = word.strip_prefix(&format!("{prefix}_texture_")).and_then(|rest| rest.strip_suffix('_'));
        match texture.and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => Some(format!("{prefix}_texture_{number}")),
            None => (is_helper && !word.starts_with(&format!("{prefix}_"))).then(|| format!("{prefix}_{word}")),
        }
    };
    let without_register = |line: &str| match line.split_once(" : register(") {
        Some((declaration, _)) => format!("{declaration};\n"),
        None => format!("{line}\n"),
    };
    Ok(renamed(with_listed_constants(&text).trim(), rename).lines().map(without_register).collect())
}

/// naga fills a constant array by calling a function with every item, which no compiler has to take for a constant.
/// This lists the items instead, and drops the function if nothing else calls it.
fn with_listed_constants(hlsl: &str) -> String {
    let mut constructors = Vec::new();
    let mut listed = String::new();
    for line in hlsl.lines() {
        let call = line.split_once(" = ").filter(|_| line.starts_with("static const"));
        let parts = call.and_then(|(declaration, call)| Some((declaration, call.strip_suffix(");")?.split_once('(')?)));
        match parts {
            Some((declaration, (constructor, items))) if constructor.starts_with("Constructarray") => {
                constructors.push(constructor);
                listed += &format!("{declaration} = {{ {items} }};\n");
            }
            _ => listed += &format!("{line}\n"),
        }
    }
    for constructor in constructors {
        let start = listed.find(&format!(" ret_{constructor}[")).and_then(|at| listed[..at].rfind("typedef"));
        let definition = start.and_then(|start| Some(start..start + listed[start..].find("\n}\n")? + "\n}\n".len()));
        if let Some(definition) = definition.filter(|_| listed.matches(&format!("{constructor}(")).count() == 1) {
            listed.replace_range(definition, "");
        }
    }
    listed
}
