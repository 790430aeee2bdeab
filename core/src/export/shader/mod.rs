//! A material as a shader function, with the textures that it reads.

mod controls;
mod draft;
mod entry;
#[cfg(feature = "gpu")]
mod godot;
mod names;
mod polynomials;
mod tables;
mod textures;
#[cfg(feature = "gpu")]
mod translate;

pub use entry::solid_function;

use super::{Companion, ExportError, Exported};
use crate::bake::{BakeError, review};
use crate::compile::{Review, Setup, Target};
use crate::eval::{Device, RasterCache, peak_memory, prepare, wgsl};
use crate::files::{safe_name, without_device_name};
use crate::graph::Graph;
use crate::material::{self, Map};
use crate::memory;
use crate::program::Control;
use crate::surface::{Domain, Footprint};
use controls::Trial;
use draft::Draft;

/// What the function is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Wgsl,
    /// Version 330 or later, or ES 300.
    #[cfg(feature = "gpu")]
    Glsl,
    /// Shader Model 5 or later.
    #[cfg(feature = "gpu")]
    Hlsl,
    /// Not just the function, but a whole spatial shader.
    #[cfg(feature = "gpu")]
    Godot,
}

impl Language {
    /// That of a file in it.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            #[cfg(feature = "gpu")]
            Self::Glsl => "glsl",
            #[cfg(feature = "gpu")]
            Self::Hlsl => "hlsl",
            #[cfg(feature = "gpu")]
            Self::Godot => "gdshader",
        }
    }
}

/// A shader, and the files that go beside it.
#[derive(Debug)]
pub struct Shader {
    pub source: String,
    pub companions: Vec<Companion>,
}

/// The source of `NAME_material` and `NAME_material_with`, which give a `NAME_Material`.
///
/// For the plane they take a UV. For a solid they take an object-space position and normal, a tangent with its sign, a UV,
/// and the length of a pixel on the surface. Every name starts with the graph's, and the companions' with `file_name`'s.
pub fn export(
    graph: &Graph,
    domain: Domain,
    language: Language,
    file_name: &str,
) -> Result<Exported<Shader>, ExportError> {
    let (setup, Review { mut notes, .. }) = reviewed(graph, domain, language)?;
    let prefix = names::prefix_for(&graph.name);
    let trial = Trial::new(graph, setup);
    let (uniforms, fixed) = trial.sort_parameters(&prefix);
    if !fixed.is_empty() {
        let reason = "shape a baked picture, or decide how a pattern tiles";
        notes.push(format!("these parameters keep their values, since they {reason}: {}", fixed.join(", ")));
    }
    let can_follow_time = trial.can_follow_time();
    if !can_follow_time {
        notes.push("the time shapes a baked picture, or decides how a pattern tiles, so it shows one frame".to_owned());
    }

    let compiled =
        &controls::compile_open(graph, setup, uniforms.iter().map(|uniform| uniform.parameter.key()).collect())?;
    let pipeline = &compiled.pipeline;
    memory::reserve(peak_memory(pipeline)).map_err(|error| BakeError::Request(format!("its filters: {error}")))?;
    let prepared = prepare(pipeline, &RasterCache::default(), &Device::Cpu, &|| false).map_err(BakeError::from)?;
    notes.extend(prepared.notes);
    let is_time = |control: &Control| matches!(control, Control::Frame | Control::Progress);
    let follows_time = can_follow_time && pipeline.last.controls.iter().flatten().any(is_time);
    let is_solid = !matches!(setup.domain, Domain::Plane(_));

    let stem = safe_name(file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem));
    let textures = textures::gather(&pipeline.last, &prepared.executable.rasters);
    let mut companions = Vec::new();
    for (number, texture) in textures.iter().enumerate() {
        let name = without_device_name(format!("{stem}_{}_{number}.{}", language.extension(), texture.extension()));
        companions.push(Companion { name, contents: texture.encode()?, stays_if_naming: None });
    }

    let (functions, reads) = wgsl::print(&pipeline.last.program, wgsl::Host::Export);
    // GLSL wants each function before its first use.
    let wgsl = material::wgsl::declaration()
        + &tables::accessors(&prepared.executable, &reads, language != Language::Wgsl)?
        + &textures::accessors(&textures)
        + "\n"
        + &functions
        + &entry::functions(graph, compiled, &uniforms, follows_time, is_solid);
    let texture_files = companions.iter().map(|companion| companion.name.clone()).collect();
    let draft = Draft {
        wgsl: names::prefixed(&wgsl, &prefix),
        prefix,
        compiled,
        uniforms,
        follows_time,
        is_solid,
        texture_files,
    };

    let source = match language {
        Language::Wgsl => draft.in_wgsl(),
        #[cfg(feature = "gpu")]
        Language::Glsl => draft.in_glsl()?,
        #[cfg(feature = "gpu")]
        Language::Hlsl => draft.in_hlsl()?,
        #[cfg(feature = "gpu")]
        Language::Godot => {
            let quoted_name = file_name.replace('\\', "\\\\").replace('"', "\\\"");
            let material_name = without_device_name(format!("{stem}_shader.tres"));
            companions.extend(godot::companions(&draft, &quoted_name, material_name));
            format!("// Made by noiseloom.\n\n{}", godot::shader(&draft, trial.own_values())?)
        }
    };
    Ok(Exported { contents: Shader { source, companions }, notes })
}

/// What the shader is compiled for, unless a fault stands in the way. It gets pictures only if it cannot do without.
fn reviewed(graph: &Graph, domain: Domain, language: Language) -> Result<(Setup, Review), ExportError> {
    #[cfg(feature = "gpu")]
    let engine = (language == Language::Godot).then_some(material::Engine::Godot);
    #[cfg(not(feature = "gpu"))]
    let (engine, Language::Wgsl) = (None, language);
    let maps = Map::ALL.map(Target::from);
    let review_on = |domain: Domain| {
        let setup = Setup { engine, omits_unused: true, fixes_values: true, ..domain.into() };
        review(graph, &maps, setup).map(|review| (setup, review))
    };
    let footprint = match domain {
        Domain::Plane(footprint) => Footprint { is_shader: true, may_resample: false, ..footprint },
        Domain::Solid { least_filter_width } | Domain::Mesh(Footprint { least_filter_width, .. }) => {
            return Ok(review_on(Domain::Solid { least_filter_width })?);
        }
    };
    let (setup, mut review) =
        review_on(Footprint { pictures: None, ..footprint }.into()).or_else(|_| review_on(footprint.into()))?;
    review.note_seams(graph, &maps)?;
    Ok((setup, review))
}

/// An entry of a table, as a literal.
fn vector(values: [f32; 4]) -> String {
    format!("vec4f({})", values.map(|value| wgsl::float(value.clamp(f32::MIN, f32::MAX))).join(", "))
}
