//! The last step of an export: the comment at the top, the language, and its way of declaring uniforms.

use std::fmt::Write;

use super::controls::Uniform;
use super::textures;
#[cfg(feature = "gpu")]
use super::translate;
use crate::compile::Compiled;
#[cfg(feature = "gpu")]
use crate::export::ExportError;

/// A shader in WGSL, with what is needed to put it into any language.
pub struct Draft<'a> {
    /// It declares the textures, and not the uniforms.
    pub wgsl: String,
    pub prefix: String,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only Godot's shader reads it"))]
    pub compiled: &'a Compiled,
    pub uniforms: Vec<Uniform>,
    pub follows_time: bool,
    pub is_solid: bool,
    pub texture_files: Vec<String>,
}

impl Draft<'_> {
    pub fn in_wgsl(&self) -> String {
        let Self { wgsl, prefix, .. } = self;
        let uniforms =
            format!("@group({}) @binding(0) var<uniform> {prefix}_uniforms: {prefix}_Parameters;", textures::GROUP);
        format!("{}{wgsl}\n{uniforms}\n", instructions(self))
    }

    #[cfg(feature = "gpu")]
    pub fn in_glsl(&self) -> Result<String, ExportError> {
        // In GLSL ES a fragment shader's integers may otherwise have 16 bits, and the hashes need 32.
        const PRECISION: &str = "precision highp float;\nprecision highp int;\n";

        let Self { wgsl, prefix, .. } = self;
        let functions =
            translate::to_glsl(wgsl, prefix, self.is_solid, |name| format!("uniform highp sampler2D {name};"))?;
        // Vulkan takes uniforms only in a block, and WebGL will not draw with a block that is left unbound.
        let uniforms = format!("#ifndef VULKAN\nuniform {prefix}_Parameters {prefix}_uniforms;\n#endif");
        Ok(format!("{}{PRECISION}\n{functions}\n{uniforms}\n", instructions(self)))
    }

    #[cfg(feature = "gpu")]
    pub fn in_hlsl(&self) -> Result<String, ExportError> {
        let Self { wgsl, prefix, .. } = self;
        let functions = translate::to_hlsl(wgsl, prefix)?;
        let uniforms = format!("cbuffer {prefix}_Uniforms {{\n    {prefix}_Parameters {prefix}_uniforms;\n}};");
        Ok(format!("{}{functions}\n{uniforms}\n", instructions(self)))
    }
}

/// The comment at the top of the file.
fn instructions(Draft { prefix, uniforms, follows_time, is_solid, texture_files, .. }: &Draft<'_>) -> String {
    let arguments = if *is_solid { "position, normal, tangent, uv, pixel" } else { "uv" };
    let mut text = format!(
        "// Made by noiseloom. Colors are linear, and the normal is in tangent space.
//
// {prefix}_material({arguments}) gives the material as it was exported.
// {prefix}_material_with({arguments}, {prefix}_uniforms) takes its parameters from the uniforms:
//   time: in seconds{}
",
        if *follows_time { "" } else { ", which this material does not follow" }
    );
    for uniform @ Uniform { name, value, .. } in uniforms {
        let value = if uniform.is_triple() { format!("{value:?}") } else { value[0].to_string() };
        let _ = writeln!(text, "//   {name}: {value} as exported");
    }
    if !texture_files.is_empty() {
        text += "//\n// Load these as plain data: not as sRGB, uncompressed, and with their alpha as it is.\n";
    }
    for (number, file) in texture_files.iter().enumerate() {
        let _ = writeln!(text, "//   {prefix}_texture_{number}: {file:?}");
    }
    text + "\n"
}
