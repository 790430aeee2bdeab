//! What the compiler makes of a graph.

use noiseloom::Map;
use noiseloom::graph::{Graph, Node};
use noiseloom_core::compile::{self, CompileError, Target};
use noiseloom_core::eval::wgsl;
use noiseloom_core::kernels::Kernel;
use noiseloom_core::nodes::Stop;
use noiseloom_core::program::{Action, Function, KernelUse, Program};
use noiseloom_core::surface::Footprint;

use crate::support::{compiled, constant, every_mode, in_repository, output, texels};

fn program(graph: &Graph, targets: &[Target]) -> Program {
    Program::clone(&compiled(graph, targets, 8).executable.program)
}

fn fractals(function: &Function) -> usize {
    function
        .instructions
        .iter()
        .filter(|instruction| {
            matches!(instruction.action, Action::Kernel(KernelUse { kernel: Kernel::Fractal { .. }, .. }))
        })
        .count()
}

fn with_bsdf(graph: Graph, input: &str, source: &str) -> Graph {
    graph
        .with("bsdf", Node::new("principled_bsdf").link(input, source))
        .with("out", Node::new("material_output").link("surface", "bsdf.bsdf"))
}

#[test]
fn a_noises_color_costs_nothing_unless_it_is_linked() {
    let graph = Graph::default().with("n", Node::new("noise_texture"));
    assert_eq!(fractals(program(&graph, &[output("n.factor")]).main()), 1);
    assert_eq!(fractals(program(&graph, &[output("n.factor"), output("n.color")]).main()), 3);
}

#[test]
fn all_the_maps_share_one_evaluation_of_a_node() {
    let bsdf = Node::new("principled_bsdf")
        .link("base_color", "n.factor")
        .link("metallic", "n.factor")
        .link("roughness", "n.factor");
    let graph =
        with_bsdf(Graph::default().with("n", Node::new("noise_texture")), "alpha", "n.factor").with("bsdf", bsdf);
    assert_eq!(fractals(program(&graph, &Map::ALL.map(Target::from)).main()), 1);
}

#[test]
fn work_that_is_the_same_for_every_sample_is_hoisted() {
    let graph = Graph::default()
        .with("at", Node::new("texture_coordinate"))
        .with("m", Node::new("mapping").link("vector", "at.object"));
    let program = program(&graph, &[output("m.vector")]);
    let kernels = |function: &Function| {
        function.instructions.iter().filter(|instruction| matches!(instruction.action, Action::Kernel(_))).count()
    };
    assert_eq!((kernels(&program.setup), kernels(program.main())), (6, 0), "three sines and three cosines");
}

#[test]
fn dragging_values_and_stops_leaves_the_program_as_it_was() {
    let mut graph = Graph::load(in_repository("blender/checks/graphs/rust.json")).unwrap();
    let maps = Map::ALL.map(Target::from);
    let before = compiled(&graph, &maps, 8).executable;
    let mut tree = graph.edit(None);
    tree.set_input(&"noise.distortion".into(), 0.0.into()).unwrap();
    tree.set_input(&"noise.detail".into(), 1.0.into()).unwrap();
    tree.set_input(&"bsdf.emission_strength".into(), 2.0.into()).unwrap();
    tree.set_setting("mask", "stops", vec![Stop { position: 0.3, color: [1.0; 4] }].into()).unwrap();
    let after = compiled(&graph, &maps, 64).executable;
    assert_eq!(before.program, after.program);
    assert_ne!(before.parameters, after.parameters);
}

#[test]
fn a_chain_of_10000_nodes_compiles_on_a_small_stack() {
    let mut graph = Graph::default().with("0", Node::new("value").setting("value", 0.0));
    for index in 1..=10_000 {
        graph = graph.with(&index.to_string(), Node::new("math").link("value", &format!("{}.value", index - 1)));
    }
    let thread = std::thread::Builder::new()
        .stack_size(512 << 10)
        .spawn(move || constant(&Graph::from_json(&graph.to_json()).unwrap(), "10000.value"));
    assert_eq!(thread.unwrap().join().unwrap()[0], 5000.0);
}

fn bumps(count: usize, chain: impl Fn(Node, &str) -> Node) -> Graph {
    let mut graph =
        Graph::default().with("n", Node::new("noise_texture")).with("0", Node::new("bump").link("height", "n.factor"));
    for index in 1..count {
        graph = graph.with(
            &index.to_string(),
            chain(Node::new("bump").input("distance", 0.01), &format!("{}.normal", index - 1)),
        );
    }
    with_bsdf(graph, "normal", &format!("{}.normal", count - 1))
}

#[test]
fn bumps_chained_through_normal_share_one_copy_of_their_height() {
    let graph = bumps(30, |bump, before| bump.link("normal", before).link("height", "n.factor"));
    assert_eq!(program(&graph, &[Map::Normal.into()]).functions.iter().map(fractals).sum::<usize>(), 2);
    assert!(texels(&graph, Map::Normal, 4).iter().all(|normal| normal[2] > 0.0 && normal[2] < 1.0));
}

#[test]
fn bumps_nested_through_height_are_refused_before_they_take_for_ever() {
    let graph = bumps(30, |bump, before| bump.link("height", before));
    assert!(matches!(
        compile::compile(&graph, &[Map::Normal.into()], Footprint::exact([0.1; 2])),
        Err(CompileError::TooComplex(_))
    ));
}

pub fn validate_wgsl(source: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
    let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

#[test]
fn every_node_prints_as_valid_wgsl() {
    const HOST: &str = "fn uniform_value(index: u32) -> f32 { return f32(index); }
        fn table_entry(table: u32, column: f32, row: f32) -> vec4f { return vec4f(column); }
        fn raster_texel(raster: u32, column: f32, row: f32, level: f32) -> vec4f { return vec4f(column); }
        fn raster_sample(raster: u32, wraps: bool, u: f32, v: f32) -> vec4f { return vec4f(u); }";
    for node in every_mode() {
        let graph = Graph::default().with("at", Node::new("texture_coordinate"));
        let interface = graph.root().interface(&node).unwrap();
        let node = interface.inputs.iter().fold(node, |node, port| node.link(&port.key, "at.object"));
        let targets: Vec<_> = interface.outputs_in_use().map(|port| output(&format!("n.{}", port.key))).collect();
        validate_wgsl(&(wgsl::print(&program(&graph.with("n", node), &targets), wgsl::Host::Buffers).0 + HOST));
    }
}
