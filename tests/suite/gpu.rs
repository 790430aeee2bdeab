//! The GPU back end and exported shaders, against the CPU.

use std::sync::{Arc, LazyLock};

use noiseloom::Map;
use noiseloom::bake::{BakeSettings, Plan};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::compile::Target;
use noiseloom_core::eval::gpu::Gpu;
use noiseloom_core::eval::{Device, Grid};
use noiseloom_core::nodes::{SocketType, Stop};
use noiseloom_core::program::Executable;

use crate::baking::{bsdf, material, settings};
use crate::command_line::{Run, command, workspace};
use crate::support::{
    assert_close, compiled, differing_share, every_mode, in_repository, output, picture, raw_picture,
};

/// Mesa's software adapter would spend most of the tests' time optimising shaders that then fill a few hundred texels.
#[ctor::ctor(unsafe)]
fn skip_optimising_software_shaders() {
    // SAFETY: this runs before `main`, when there is no other thread.
    unsafe { std::env::set_var("GALLIVM_PERF", "nopt") };
}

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

/// The CPU, and the GPU if there is one.
pub fn devices() -> Vec<Device> {
    std::iter::once(Device::Cpu).chain(gpu().map(Device::Gpu)).collect()
}

/// The [`differing_share`] of the two back ends.
pub fn disagreement(executable: &Executable, gpu: &Arc<Gpu>, grid: &Grid, tolerance: f32) -> f32 {
    let [ours, theirs] = [Device::Cpu, Device::Gpu(gpu.clone())].map(|device| raw_picture(executable, &device, grid));
    differing_share(&ours, &theirs, tolerance)
}

/// The node with each of its inputs swept through a range of its own about its default.
pub fn swept(node: &Node) -> (Graph, Vec<Target>) {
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
        let is_filter = node.declaration().is_some_and(|kind| kind.category == noiseloom_core::nodes::Category::Filter);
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

pub fn rust() -> Graph {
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
fn the_cpu_stands_in_until_a_shader_has_been_compiled() {
    let Some(gpu) = own_gpu() else { return };
    let executable = compiled(&rust(), &[Map::BaseColor.into()], 32).executable;
    let draw = |device| picture(&executable, &device, &Grid::new(32, 32, 1));
    let at_once = draw(Device::Gpu(gpu.without_waiting()));
    while gpu.compilations() == 0 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let [on_cpu, on_gpu] = [Device::Cpu, Device::Gpu(gpu.clone())].map(draw);
    assert!(on_cpu != on_gpu, "they round differently, which tells them apart");
    assert!(at_once == on_cpu);
    assert!(draw(Device::Gpu(gpu.without_waiting())) == on_gpu);
    assert_eq!(gpu.compilations(), 1);
}

#[test]
fn a_bake_onto_a_model_runs_on_the_gpu_too() {
    let Some(gpu) = own_gpu() else { return };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("block.obj"), crate::models::block([1.0, 0.5, 0.7])).unwrap();
    let onto = BakeSettings { mesh: Some(folder.path().join("block.obj")), ..settings(96, 96) };
    let plan = Plan::new(&crate::mesh::bumpy(), &onto).unwrap();
    let maps = |name: &str, device| {
        let report = plan.run(&folder.path().join(name), &device, &|_| Ok(())).unwrap();
        assert!(!report.notes.iter().any(|note| note.contains("CPU")), "{:?}", report.notes);
        let images = report.files.iter().filter(|file| file.extension().unwrap() == "png");
        images.flat_map(|file| image::open(file).unwrap().into_rgb32f().into_raw()).collect::<Vec<_>>()
    };
    assert_close(&maps("gpu", Device::Gpu(gpu.clone())), &maps("cpu", Device::Cpu), 1.01 / 255.0);
    assert_eq!(gpu.compilations(), 1);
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
fn with_no_adapter_a_bake_is_done_on_the_cpu_and_says_so() {
    let folder = workspace();
    let mut bake = command(folder.path(), "bake rust.json --size 4 --device gpu");
    let run = Run::of(bake.env("WGPU_BACKEND", "none"));
    assert_eq!((run.status, run.stdout.lines().count()), (0, 4));
    assert!(run.stderr.contains("on the CPU"), "{}", run.stderr);
}
