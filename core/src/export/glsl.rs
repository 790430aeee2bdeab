//! WGSL to GLSL, through naga.

use naga::back::glsl::{Options, PipelineOptions, Version, Writer};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::ExportError;
use crate::surface::Domain;

/// In GLSL ES a fragment shader's integers may otherwise have 16 bits, and the hashes need 32.
const PRECISION: &str = "precision highp float;\nprecision highp int;\n\n";

fn failed(error: impl ToString) -> ExportError {
    ExportError::Translation(error.to_string())
}

/// naga writes whole shaders only, so the function gets an entry point, which is cut off again with the version line.
pub fn translate(source: &str, prefix: &str, domain: Domain) -> Result<String, ExportError> {
    let arguments =
        if matches!(domain, Domain::Plane(_)) { "vec2f()" } else { "vec3f(), vec3f(), vec4f(), vec2f(), 0.0" };
    let module =
        naga::front::wgsl::parse_str(&format!("{source}\n@fragment fn main() {{ {prefix}_material({arguments}); }}"))
            .map_err(failed)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(failed)?;
    let options = Options { version: Version::Desktop(330), ..Options::default() };
    let entry =
        PipelineOptions { shader_stage: naga::ShaderStage::Fragment, entry_point: "main".to_owned(), multiview: None };
    let mut glsl = String::new();
    Writer::new(&mut glsl, &module, &info, &options, &entry, Default::default())
        .and_then(|mut writer| writer.write())
        .map_err(failed)?;
    let functions = glsl.find("struct ").zip(glsl.rfind("void main()")).and_then(|(start, end)| glsl.get(start..end));
    Ok(format!("{PRECISION}{}\n", functions.ok_or_else(|| failed("no function came out"))?.trim_end()))
}
