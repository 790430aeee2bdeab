//! A material as one self-contained shader function.

use std::fmt::Write;

use super::{ExportError, Exported};
use crate::bake::review;
use crate::compile::{Compiled, Setup, Target};
use crate::eval::{cpu, prepare_on_cpu, wgsl};
use crate::graph::Graph;
use crate::limits;
use crate::material::{self, Map};
use crate::program::{Executable, Table};
use crate::surface::{Attribute, Domain, Footprint, Input};

/// What the function is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Wgsl,
    /// Version 330 or later, or ES 300.
    #[cfg(feature = "gpu")]
    Glsl,
}

/// The source of `NAME_material`, which gives a `NAME_Material`.
///
/// For the plane it takes a UV. For a solid it takes an object-space position and normal, a tangent
/// with its sign, a UV, and the length of a pixel on the surface. Every name starts with the graph's.
pub fn export(graph: &Graph, domain: Domain, language: Language) -> Result<Exported<String>, ExportError> {
    let domain = match domain {
        Domain::Plane(footprint) => Domain::Plane(Footprint { pictures: None, ..footprint }),
        Domain::Solid { least_filter_width } | Domain::Mesh(Footprint { least_filter_width, .. }) => {
            Domain::Solid { least_filter_width }
        }
    };
    let maps = Map::ALL.map(Target::from);
    let mut review = review(graph, &maps, Setup { omits_unused: true, ..domain.into() })?;
    if matches!(domain, Domain::Plane(_)) {
        review.note_seams(graph, &maps)?;
    }
    let compiled = review.compiled;
    let executable = &prepare_on_cpu(&compiled.pipeline);
    let mut source = material::wgsl::declaration();
    source += &wgsl::print(&executable.program, Some(&cpu::uniforms(executable)));
    source += &tables(executable)?;
    source += &match domain {
        Domain::Plane(_) => format!(
            "\nfn material(uv: vec2f) -> Material {{\n    let values = evaluate(uv.x, uv.y);\n{}}}\n",
            returned(&compiled)
        ),
        _ => solid_function(&compiled) + SOLID_ENTRY,
    };

    let prefix = identifier(&graph.name);
    let source = prefixed(&source, &prefix);
    let source = match language {
        Language::Wgsl => source,
        #[cfg(feature = "gpu")]
        Language::Glsl => super::glsl::translate(&source, &prefix, domain)?,
    };
    let contents = format!(
        "// Made by noiseloom. Call {prefix}_material. Colors are linear, and the normal is in tangent space.\n\n{source}"
    );
    Ok(Exported { contents, notes: review.notes })
}

/// Generated coordinates are those of an object that fills the cube from −1 to 1.
const SOLID_ENTRY: &str = "
fn material(position: vec3f, normal: vec3f, tangent: vec4f, uv: vec2f, pixel: f32) -> Material {
    return solid_material(position, position * 0.5 + 0.5, vec3f(0.5), uv, 2.0, normal, tangent, pixel, normal);
}
";

/// `fn solid_material`, which spreads its arguments over the inputs of a program for [`Domain::Solid`].
pub fn solid_function(compiled: &Compiled) -> String {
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
    let inputs = compiled.inputs.iter().map(expression).collect::<Vec<_>>().join(", ");
    format!(
        "
fn solid_material(
    position: vec3f, generated: vec3f, generated_scale: vec3f, uv: vec2f, tile_length: f32, normal: vec3f, tangent: vec4f, pixel: f32,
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

/// The tables as constants, with each image as one more after them.
fn tables(executable: &Executable) -> Result<String, ExportError> {
    let images = || executable.rasters.iter().map(|image| image.full());
    let table_entries = executable.tables.iter().map(|table| table.entries.len());
    match table_entries.chain(images().map(|image| image.width as usize * image.height as usize)).sum() {
        0 => return Ok(String::new()),
        1..=limits::SHADER_TEXELS => {}
        _ => return Err(ExportError::TooManyTexels),
    }
    let images = images().map(|image| Table { width: image.width, entries: image.all_texels().collect() });
    let tables: Vec<_> = executable.tables.iter().map(|table| Table::clone(table)).chain(images).collect();
    let mut entries = Vec::new();
    let mut places = Vec::new();
    for table in &tables {
        places.push(format!("vec3u({}, {}, {})", entries.len(), table.width, table.height()));
        entries.extend(&table.entries);
    }
    Ok(format!(
        "{}
const table_places = array<vec3u, {}>({});

fn table_entry(table: u32, column: f32, row: f32) -> vec4f {{
    let place = table_places[table];
    let at = min(vec2u(max(vec2f(column, row), vec2f(0.0))), place.yz - 1u);
    return stored_entry(place.x + at.y * place.y + at.x);
}}

fn raster_texel(raster: u32, column: f32, row: f32, level: f32) -> vec4f {{
    return table_entry({}u + raster, column, row);
}}
",
        stored_entries(&entries),
        tables.len(),
        places.join(", "),
        executable.tables.len()
    ))
}

/// The entries as constants, and `fn stored_entry` to read them.
fn stored_entries(entries: &[[f32; 4]]) -> String {
    /// WGSL promises arrays of only 2047 constants, and WebGL takes none of 64 KB.
    const PAGE: usize = 1024;

    let mut pages = String::new();
    let mut cases = String::new();
    for (number, page) in entries.chunks(PAGE).enumerate() {
        let _ = writeln!(pages, "\nconst entries_{number} = array<vec4f, {}>(", page.len());
        for entry in page {
            let channels = entry.map(|value| wgsl::float(value.clamp(f32::MIN, f32::MAX)));
            let _ = writeln!(pages, "    vec4f({}),", channels.join(", "));
        }
        pages += ");\n";
        let _ =
            writeln!(cases, "    if index < {}u {{ return entries_{number}[index % {PAGE}u]; }}", (number + 1) * PAGE);
    }
    format!("{pages}\nfn stored_entry(index: u32) -> vec4f {{\n{cases}    return vec4f();\n}}\n")
}

/// The letters and digits of a name. Nothing else of the user's text reaches a shader.
fn identifier(name: &str) -> String {
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(6).collect();
    let name = words.join("_").to_lowercase();
    // GLSL keeps names that start with gl_ to itself.
    let is_usable = name.starts_with(|letter: char| letter.is_ascii_alphabetic()) && words[0].to_lowercase() != "gl";
    if is_usable { name } else { format!("graph_{name}").trim_end_matches('_').to_owned() }
}

/// Puts a prefix on every name that the source declares at its top level, so that several materials can share a shader.
fn prefixed(source: &str, prefix: &str) -> String {
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let declared = |line: &'_ str| {
        ["fn ", "const ", "struct "]
            .into_iter()
            .find_map(|keyword| line.strip_prefix(keyword)?.split(is_separator).next().map(str::to_owned))
    };
    let names: std::collections::HashSet<_> = source.lines().filter_map(declared).collect();
    let rename = |token: &str| {
        if names.contains(token.trim_end_matches(is_separator)) {
            format!("{prefix}_{token}")
        } else {
            token.to_owned()
        }
    };
    source.split_inclusive(is_separator).map(rename).collect()
}
