//! Exported shader functions.

use noiseloom::Map;
use noiseloom::bake::sample;
use noiseloom::graph::{Graph, Node};
use noiseloom::library;
use noiseloom_core::eval::gpu::Gpu;
use noiseloom_core::export::shader::{self, Language};
use noiseloom_core::export::{ExportError, Exported};
use noiseloom_core::surface::{Domain, Footprint};

use crate::baking::{bsdf, material};
use crate::gpu::{gpu, rust};
use crate::program::validate_wgsl;
use crate::support::assert_close;

fn plane() -> Domain {
    Footprint::exact([0.1; 2]).into()
}

/// The source alone.
fn export(graph: &Graph, domain: Domain, language: Language) -> Result<Exported<String>, ExportError> {
    let Exported { contents, notes } = shader::export(graph, domain, language, "m")?;
    Ok(Exported { contents: contents.source, notes })
}

#[test]
fn a_shader_grows_in_step_with_its_graph() {
    let lines = |noises: usize| {
        let mut graph = material(bsdf().link("roughness", &format!("{}.factor", noises - 1)));
        for index in 0..noises {
            let source = index.checked_sub(1).map_or("at.uv".to_owned(), |before| format!("{before}.factor"));
            graph = graph
                .with(&index.to_string(), Node::new("noise_texture").input("detail", 15.0).link("vector", &source));
        }
        export(&graph, Footprint::exact([0.1; 2]).into(), Language::Wgsl).unwrap().contents.lines().count()
    };
    assert!(lines(40) - lines(20) < 20 * 30, "a noise is a few calls, and not a copy of its kernel");
}

/// Runs a compute shader that fills one buffer of 16 numbers.
pub fn run(gpu: &Gpu, module: naga::Module) -> Vec<f32> {
    let info =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();
    let module =
        &gpu.shader(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty()).unwrap());
    let descriptor = wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    };
    let pipeline = gpu.device.create_compute_pipeline(&descriptor);
    let results = gpu.buffer(64, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let group = gpu.bind(&pipeline.get_bind_group_layout(0), &[results.as_entire_binding()]);
    let download = gpu.download(64, |encoder, target| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(4, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&results, 0, target, 0, None);
    });
    download.unwrap()
}

#[test]
fn exported_shaders_compile_and_give_the_graphs_values() {
    let Some(gpu) = gpu() else { return };
    let graph = Graph { name: "Rust */ }{ 2".into(), ..rust() };
    let points = [0.0, 1.0, 2.0, 3.0].map(|index| [0.1 + 0.25 * index, 0.375]);
    let (colors, roughnesses) =
        (sample(&graph, Map::BaseColor, &points).unwrap(), sample(&graph, Map::Roughness, &points).unwrap());
    let expected: Vec<_> = colors
        .iter()
        .zip(roughnesses)
        .flat_map(|(color, roughness)| [color[0], color[1], color[2], roughness[0]])
        .collect();

    let solid = Domain::Solid { least_filter_width: 1.0 };
    for (domain, arguments) in [
        (Footprint::exact([0.01; 2]).into(), "uv"),
        (solid, "vec3f(uv * 2.0 - 1.0, 0.0), vec3f(0, 0, 1), vec4f(1, 0, 0, 1), uv, 0.01"),
    ] {
        let wgsl = export(&graph, domain, Language::Wgsl).unwrap().contents
            + &format!(
                "@group(0) @binding(0) var<storage, read_write> results: array<vec4f, 4>;
                @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {{
                    let uv = vec2f(0.1 + 0.25 * f32(at.x), 0.375);
                    let material = rust_2_material({arguments});
                    results[at.x] = vec4f(material.base_color, material.roughness);
                }}"
            );
        assert_close(&run(&gpu, validate_wgsl(&wgsl).0), &expected, 2e-4);

        let glsl = format!(
            "#version 450\n#define VULKAN 100\n{}
            layout(local_size_x = 1) in;
            layout(set = 0, binding = 0) buffer Results {{ vec4 results[4]; }};
            void main() {{
                vec2 uv = vec2(0.1 + 0.25 * float(gl_GlobalInvocationID.x), 0.375);
                rust_2_Material material = rust_2_material({});
                results[gl_GlobalInvocationID.x] = vec4(material.base_color, material.roughness);
            }}",
            export(&graph, domain, Language::Glsl).unwrap().contents,
            arguments.replace("f(", "(")
        );
        let module = naga::front::glsl::Frontend::default().parse(&naga::ShaderStage::Compute.into(), &glsl);
        assert_close(
            &run(&gpu, module.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&glsl)))),
            &expected,
            2e-4,
        );
    }
}

/// WGSL reads a literal exactly and then converts it, so the shortest text that rounds to the largest f32 is too large.
#[test]
fn no_literal_is_above_the_largest_f32() {
    let source = export(&library::material("rust").unwrap(), plane(), Language::Wgsl).unwrap().contents;
    let words = source.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.' && letter != '+');
    let literals = words.filter_map(|word| word.strip_suffix('f').unwrap_or(word).parse::<f64>().ok());
    let largest = literals.fold(0.0, f64::max);
    assert!((1e38..=f64::from(f32::MAX)).contains(&largest), "{largest}");
}

#[test]
fn glsl_asks_for_integers_of_32_bits() {
    assert!(export(&rust(), plane(), Language::Glsl).unwrap().contents.contains("precision highp int;"));
}

#[test]
fn what_a_shader_cannot_trace_gets_a_note() {
    let graph = material(bsdf().link("roughness", "n.ao")).with("n", Node::new("ambient_occlusion"));
    let notes = export(&graph, plane(), Language::Wgsl).unwrap().notes;
    assert!(matches!(&notes[..], [note] if note.starts_with(r#"node "n""#)), "{notes:?}");
}

/// The source with each `a / b` as graphics hardware works it out.
fn dividing_by_reciprocals(source: &str) -> String {
    let mut parts = source.split(" / ");
    let mut changed = parts.next().unwrap().to_owned();
    for part in parts {
        let end = part.find([';', ',', ')', ' ']).unwrap();
        changed += &format!(" * reciprocal({}){}", &part[..end], &part[end..]);
    }
    // The bits are hidden from the driver, which might otherwise turn it back into a division.
    changed
        + "fn reciprocal(x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(1.0 / x) ^ bitcast<u32>(results[0].w)); }"
}

#[test]
fn whole_multiples_have_no_remainder_on_hardware_that_divides_by_a_reciprocal() {
    let Some(gpu) = gpu() else { return };
    for (operation, expected) in [("MODULO", "0.0"), ("FLOORED_MODULO", "0.0"), ("WRAP", "0.0"), ("SNAP", "multiple")] {
        let math = Node::new("math").setting("operation", operation).link("value", "xyz.x").link("value_2", "xyz.y");
        let graph = material(bsdf())
            .with("n", math.input("value_3", 0.0))
            .with("out", Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "n.value"));
        let source = dividing_by_reciprocals(&export(&graph, plane(), Language::Wgsl).unwrap().contents)
            + &format!(
                "@group(0) @binding(0) var<storage, read_write> results: array<vec4f, 4>;
                @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {{
                    for (var divisor = 1.0; divisor < 200.0; divisor += 1.0) {{
                        let multiple = divisor * f32(at.x + 1);
                        results[at.x].x += f32(m_material(vec2f(multiple, divisor)).height != {expected});
                    }}
                }}"
            );
        assert_eq!(run(&gpu, validate_wgsl(&source).0), [0.0; 16], "{operation}");
    }
}
