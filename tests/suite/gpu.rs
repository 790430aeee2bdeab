//! The GPU back end and exported shaders, against the CPU.

use std::sync::{Arc, LazyLock};

use noiseloom::bake::{Plan, sample};
use noiseloom::compile::{Domain, Map, Target};
use noiseloom::eval::gpu::Gpu;
use noiseloom::eval::{Device, Evaluator, Grid, Picture};
use noiseloom::export::shader::{Language, export};
use noiseloom::graph::{Graph, Node};
use noiseloom::nodes::{Footprint, SocketType, Stop};
use noiseloom::program::Executable;

use crate::baking::{bsdf, material, settings};
use crate::support::{assert_close, compiled, every_mode, in_repository, output};

/// A device of the caller's own. Without an adapter the test is skipped, except in CI.
pub fn own_gpu() -> Option<Arc<Gpu>> {
    let gpu = Gpu::open();
    if let Err(error) = &gpu {
        assert!(std::env::var_os("NOISELOOM_REQUIRE_GPU").is_none(), "{error}");
        // Written directly, since the test runner hides what `eprintln!` prints.
        std::io::Write::write_all(&mut std::io::stderr(), format!("SKIPPED a GPU test: {error}\n").as_bytes()).unwrap();
    }
    gpu.ok()
}

pub fn gpu() -> Option<Arc<Gpu>> {
    static SHARED: LazyLock<Option<Arc<Gpu>>> = LazyLock::new(own_gpu);
    SHARED.clone()
}

pub fn picture(executable: &Executable, device: &Device, grid: &Grid) -> Picture {
    let evaluator = Evaluator::new(executable, device);
    let picture = evaluator.picture(grid, || false).unwrap();
    assert_eq!(evaluator.trouble(), None);
    picture
}

/// The share of texels where the back ends differ by more than `tolerance`, relative above 1.
pub fn disagreement(executable: &Executable, gpu: &Arc<Gpu>, grid: &Grid, tolerance: f32) -> f32 {
    let [ours, theirs] = [Device::Cpu, Device::Gpu(gpu.clone())].map(|device| picture(executable, &device, grid));
    let count = ours.planes[0].len();
    let differs = |&texel: &usize| {
        ours.planes
            .iter()
            .zip(&theirs.planes)
            .any(|(a, b)| (a[texel] - b[texel]).abs() > tolerance * a[texel].abs().max(1.0))
    };
    (0..count).filter(differs).count() as f32 / count as f32
}

/// The node with each of its inputs swept through a range of its own about its default.
fn swept(node: &Node) -> (Graph, Vec<Target>) {
    let mut graph = Graph::default().with("at", Node::new("texture_coordinate"));
    let interface = graph.root().interface(node).unwrap();
    let mut node = node.clone();
    for (index, port) in interface.inputs_in_use().enumerate() {
        let (key, turn) = (&port.key, index as f32);
        let reach = if port.socket.kind == SocketType::Vector { 1.0 } else { 0.3 };
        let field = Node::new("mapping")
            .link("vector", "at.object")
            .input("rotation", [0.6, -0.5, turn])
            .input("scale", [reach; 3]);
        graph = graph.with(key, field.input("location", port.socket.default.components()));
        // These are one number for the whole surface.
        let is_filter = node.declaration().is_some_and(|kind| kind.category == noiseloom::nodes::Category::Filter);
        if &**key == "seed" || is_filter && ["radius", "angle"].contains(&&**key) {
            continue;
        }
        // White Noise hashes the last bit, so it is given whole numbers.
        if &*node.kind == "white_noise_texture" {
            graph = graph.with(key, Node::new("vector_math").setting("operation", "FLOOR").link("vector", "at.object"));
        }
        node = node.link(key, &format!("{key}.vector"));
    }
    (graph.with("n", node), interface.outputs_in_use().map(|port| output(&format!("n.{}", port.key))).collect())
}

#[test]
fn every_node_agrees_with_the_cpu_in_every_mode() {
    let Some(gpu) = gpu() else { return };
    let differs = |node: &Node| {
        let (graph, targets) = swept(node);
        // As in the comparison with Blender, a texel on a cell's border may fall on either side.
        disagreement(&compiled(&graph, &targets, 21).executable, &gpu, &Grid::new(21, 21, 1), 2e-4) > 0.005
    };
    let differing: Vec<_> = every_mode().into_iter().filter(differs).map(|node| (node.kind, node.settings)).collect();
    assert_eq!(differing, []);
}

fn rust() -> Graph {
    Graph::load(in_repository("blender/checks/graphs/rust.json")).unwrap()
}

#[test]
fn partial_tiles_and_several_samples_agree() {
    let Some(gpu) = gpu() else { return };
    let executable = compiled(&rust(), &[Map::BaseColor.into(), Map::Roughness.into()], 64).executable;
    assert_eq!(disagreement(&executable, &gpu, &Grid::new(333, 70, 2), 1e-3), 0.0);
}

#[test]
fn a_value_edit_compiles_nothing() {
    let Some(gpu) = own_gpu() else { return };
    let mut graph = rust();
    let draw = |graph: &Graph| {
        (
            picture(
                &compiled(graph, &[Map::BaseColor.into()], 8).executable,
                &Device::Gpu(gpu.clone()),
                &Grid::new(8, 8, 1),
            ),
            gpu.compilations(),
        )
    };
    let first = draw(&graph);
    graph.edit(None).set_input(&"noise.detail".into(), 3.5.into()).unwrap();
    let second = draw(&graph);
    graph.edit(None).set_setting("mask", "stops", vec![Stop { position: 0.2, color: [0.5; 4] }].into()).unwrap();
    let third = draw(&graph);
    assert!(first.0 != second.0 && second.0 != third.0);
    graph.edit(None).set_setting("noise", "noise_dimensions", "2D".into()).unwrap();
    assert_eq!([first.1, second.1, third.1, draw(&graph).1], [1, 1, 1, 2]);
}

#[test]
fn a_bake_finishes_on_the_cpu_if_the_device_is_lost_and_says_so() {
    let Some(gpu) = own_gpu() else { return };
    let folder = tempfile::tempdir().unwrap();
    let plan = Plan::new(&material(bsdf().link("base_color", "at.uv")), &settings(512, 512)).unwrap();
    let lose = |_| {
        gpu.device.destroy();
        Ok(())
    };
    let report = plan.run(folder.path(), &Device::Gpu(gpu.clone()), &lose).unwrap();
    assert!(report.notes[0].ends_with("so the work was finished on the CPU"), "{:?}", report.notes);
    let expected = plan.run(&folder.path().join("cpu"), &Device::Cpu, &|_| Ok(())).unwrap();
    assert!(image::open(&report.files[0]).unwrap() == image::open(&expected.files[0]).unwrap());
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
        export(&graph, Footprint::exact([0.1; 2]).into(), Language::Wgsl).unwrap().lines().count()
    };
    assert!(lines(40) - lines(20) < 20 * 30, "a noise is a few calls, and not a copy of its kernel");
}

/// Runs a compute shader that fills one buffer of 16 numbers.
fn run(gpu: &Gpu, module: naga::Module) -> Vec<f32> {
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
        let wgsl = export(&graph, domain, Language::Wgsl).unwrap()
            + &format!(
                "@group(0) @binding(0) var<storage, read_write> results: array<vec4f, 4>;
                @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {{
                    let uv = vec2f(0.1 + 0.25 * f32(at.x), 0.375);
                    let material = rust_2_material({arguments});
                    results[at.x] = vec4f(material.base_color, material.roughness);
                }}"
            );
        assert_close(&run(&gpu, crate::program::validate_wgsl(&wgsl).0), &expected, 2e-4);

        let glsl = format!(
            "#version 450\n{}
            layout(local_size_x = 1) in;
            layout(set = 0, binding = 0) buffer Results {{ vec4 results[4]; }};
            void main() {{
                vec2 uv = vec2(0.1 + 0.25 * float(gl_GlobalInvocationID.x), 0.375);
                rust_2_Material material = rust_2_material({});
                results[gl_GlobalInvocationID.x] = vec4(material.base_color, material.roughness);
            }}",
            export(&graph, domain, Language::Glsl).unwrap(),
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
