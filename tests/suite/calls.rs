//! Calls, guards and loops on both back ends, and the rasters that stand in for long chains of calls.

use noiseloom::bake::{BakeSettings, bake, sample};
use noiseloom::graph::{Graph, Node};
use noiseloom::{Map, Target, library};
use noiseloom_core::compile::compile;
use noiseloom_core::eval::{Device, Grid, Picture, peak_memory, prepare_on_cpu};
use noiseloom_core::kernels::{Kernel, Real};
use noiseloom_core::program::{Action, Builder, Float, KernelUse, Program};
use noiseloom_core::surface::{Domain, Footprint};

use crate::baking::settings;
use crate::gpu::devices;
use crate::support::{assert_close, compiled, mean, output, picture, ready};

/// Not a whole number of blocks or of tiles.
const GRID: Grid = Grid::new(75, 9, 1);

/// Checks each output at each texel, on each device.
fn assert_gives<const N: usize>(builder: &Builder, outputs: [Float<'_>; N], expected: impl Fn(f32, f32) -> [f32; N]) {
    let executable = prepare_on_cpu(&builder.pipeline(&[0, 1], &outputs).unwrap());
    let texels =
        (0..GRID.height as i32).flat_map(|row| (0..GRID.width as i32).map(move |column| (GRID.u(column), GRID.v(row))));
    let expected: Vec<_> = texels.map(|(u, v)| expected(u, v)).collect();
    for device in devices() {
        for (index, plane) in picture(&executable, &device, &GRID).planes.iter().enumerate() {
            assert_close(plane, &expected.iter().map(|values| values[index]).collect::<Vec<_>>(), 1e-4);
        }
    }
}

/// Costly enough to be worth a guard.
fn many_sines<F: Copy>(start: F, sine: impl Fn(F) -> F) -> F {
    (0..12).fold(start, |value, _| sine(value))
}

#[test]
fn a_guard_gives_0_where_it_is_closed_and_nests() {
    let builder = Builder::default();
    let [u, v] = [builder.input(0), builder.input(1)];
    let inner = many_sines(u + v, Float::sin).only_where(u.less(0.3).0);
    let outer = builder.only_where(v.greater(0.5).0, &[inner + many_sines(u, Float::sin), many_sines(v, Float::sin)]);
    assert_gives(&builder, [outer[0], outer[1]], |u, v| {
        let inner = if u < 0.3 { many_sines(u + v, f32::sin) } else { 0.0 };
        if v > 0.5 { [inner + many_sines(u, f32::sin), many_sines(v, f32::sin)] } else { [0.0; 2] }
    });
}

#[test]
fn each_sample_has_its_own_count_of_rounds() {
    let builder = Builder::default();
    let [u, v] = [builder.input(0), builder.input(1)];
    // The two values change places in each round, so that neither may be overwritten before the other is read.
    let results = builder.repeat(u * 9.0 - 1.1, 6, [u, v], |round, [a, b]| [b, a + round * v]);
    assert_gives(&builder, results, |u, v| {
        let rounds = (0..6u8).map(f32::from).filter(|&round| round < u * 9.0 - 1.1);
        rounds.fold([u, v], |[a, b], round| [b, a + round * v])
    });
}

#[test]
fn a_loop_in_a_loop_sees_the_outer_round_and_can_make_calls() {
    let builder = Builder::default();
    let [u, v] = [builder.input(0), builder.input(1)];
    let pattern = [u * u, u - v];
    let total = builder.repeat(builder.literal(4.0), 4, [builder.literal(0.0)], |outer, start| {
        builder.repeat(outer, 4, start, |inner, [sum]| {
            let moved = builder.at(&pattern, &[u + inner, outer], builder.call_inputs());
            [sum + moved[0] + moved[1]]
        })
    });
    assert_gives(&builder, total, |u, _| {
        let rounds = (0..4u8).flat_map(|outer| (0..outer).map(move |inner| (f32::from(outer), f32::from(inner))));
        [rounds.map(|(outer, inner)| (u + inner).powi(2) + u + inner - outer).sum()]
    });
}

#[test]
fn a_call_can_read_the_result_of_the_last_but_one() {
    let builder = Builder::default();
    let [u, v] = [builder.input(0), builder.input(1)];
    let pattern = [u * u - v];
    let first = builder.at(&pattern, &[v, u], builder.call_inputs())[0];
    let second = builder.at(&pattern, &[v, v], builder.call_inputs())[0];
    let third = builder.at(&pattern, &[first, v], builder.call_inputs())[0];
    assert_gives(&builder, [second, third], |u, v| [v * v - v, (v * v - u).powi(2) - v]);
}

/// How many times a sample evaluates a Voronoi Texture, if all guards are open or else if all are closed.
fn voronois(program: &Program, function: usize, guards_are_open: bool) -> u32 {
    let count = |action| match action {
        Action::Kernel(KernelUse { kernel: Kernel::Voronoi { .. }, .. }) => 1,
        Action::Call { function } | Action::CallBeside { function } => {
            voronois(program, function as usize, guards_are_open)
        }
        Action::GuardedCall { function } if guards_are_open => voronois(program, function as usize, true),
        Action::Repeat { function, most_rounds } => most_rounds * voronois(program, function as usize, guards_are_open),
        _ => 0,
    };
    program.functions[function].instructions.iter().map(|instruction| count(instruction.action)).sum()
}

/// With the guards open, and closed.
fn voronois_for(graph: &Graph, target: Target) -> [u32; 2] {
    let program = compiled(graph, &[target], 8).executable.program;
    [true, false].map(|guards_are_open| voronois(&program, program.functions.len() - 1, guards_are_open))
}

fn cells() -> Graph {
    Graph::default().with("cells", Node::new("voronoi_texture"))
}

#[test]
fn a_color_goes_through_warps_and_transforms_in_one_evaluation() {
    let of_color = |kind, source| Node::new(kind).setting("data_type", "RGBA").link("input", source);
    let graph = cells()
        .with("a", of_color("warp", "cells.color"))
        .with("hue", Node::new("hue_saturation_value").link("color", "a.result"))
        .with("b", of_color("transform", "hue.color"));
    assert_eq!(voronois_for(&graph, output("b.result")), [1, 1]);
}

#[test]
fn a_layer_or_a_stamp_that_does_not_show_is_skipped() {
    let graph = cells()
        .with("under", Node::new("principled_bsdf"))
        .with(
            "over",
            Node::new("principled_bsdf").link("roughness", "cells.distance").link("base_color", "cells.color"),
        )
        .with("layers", Node::new("mix_shader").link("shader", "under.bsdf").link("shader_2", "over.bsdf"))
        .with("out", Node::new("material_output").link("surface", "layers.shader"))
        .with("mix", Node::new("mix").link("a", "cells.distance"))
        .with("scatter", Node::new("scatter").link("input", "cells.distance"));
    assert_eq!(voronois_for(&graph, Map::Roughness.into()), [1, 0]);
    assert_eq!(voronois_for(&graph, output("mix.result")), [1, 0]);
    assert_eq!(voronois_for(&graph, output("scatter.result")), [16, 0]);
}

/// `h = max(h, warp(h))`, this many times over, ending in `end.output`.
fn smeared(start: Node, length: usize, seamless: bool) -> Graph {
    let mut graph = Graph { seamless, ..Graph::default() }
        .with("push", Node::new("noise_texture").input("scale", 3.0).input("detail", 0.0))
        .with("start", start)
        .with("h0", Node::new("math").input("value_2", 0.0).link("value", "start.factor"));
    for step in 1..=length {
        let before = format!("h{}.value", step - 1);
        // Warps that were all alike would share their calls.
        let strength = 0.15 + step as f32 * 1e-4;
        let warp = Node::new("warp").input("strength", strength).link("input", &before).link("vector", "push.color");
        let both = Node::new("math").setting("operation", "MAXIMUM").link("value", &before);
        graph = graph
            .with(&format!("w{step}"), warp)
            .with(&format!("h{step}"), both.link("value_2", &format!("w{step}.result")));
    }
    graph.with("end", Node::new("reroute").link("input", &format!("h{length}.value")))
}

fn picture_of(graph: &Graph, footprint: Footprint, grid: &Grid) -> (Picture, usize) {
    let executable = ready(compile(graph, &[output("end.output")], footprint).unwrap()).executable;
    (picture(&executable, &Device::Cpu, grid), executable.rasters.len())
}

#[test]
fn a_resampled_chain_is_within_one_level_in_255_of_the_exact_one() {
    let grid = Grid::new(48, 48, 1);
    let footprint = Footprint::exact(grid.texel());
    let clouds = Node::new("noise_texture").input("scale", 4.0).input("detail", 1.0);
    // Hard edges need finer rasters than are worth making at this size, so that chain falls back on its calls.
    let cases = [(&clouds, true, true), (&clouds, false, true), (&Node::new("checker_texture"), true, false)];
    for (start, seamless, reads_rasters) in cases {
        let graph = smeared(start.clone(), 10, seamless);
        let (exact, none) = picture_of(&graph, footprint.for_points(), &grid);
        let (baked, rasters) = picture_of(&graph, footprint, &grid);
        let errors: Vec<_> = exact.planes[0].iter().zip(&baked.planes[0]).map(|(a, b)| (a - b).abs()).collect();
        assert_eq!((none, rasters > 0), (0, reads_rasters));
        assert!(mean(&errors) < 1.0 / 255.0, "{} in 255 for {}", mean(&errors) * 255.0, start.kind);
    }
}

#[test]
fn so_is_one_that_feeds_a_filter_and_cannot_be_compared_as_it_is_made() {
    let grid = Grid::new(48, 48, 1);
    let footprint = Footprint::exact(grid.texel());
    let graph = smeared(Node::new("noise_texture").input("scale", 2.0).input("detail", 0.0), 11, true)
        .with("soft", Node::new("blur").input("radius", 0.05).link("input", "h11.value"))
        .with("end", Node::new("reroute").link("input", "soft.result"));
    let [exact, baked] = [footprint.for_points(), footprint].map(|footprint| picture_of(&graph, footprint, &grid).0);
    let errors: Vec<_> = exact.planes[0].iter().zip(&baked.planes[0]).map(|(a, b)| (a - b).abs()).collect();
    assert!(0.0 < mean(&errors) && mean(&errors) < 1.0 / 255.0, "{} in 255", mean(&errors) * 255.0);
}

#[test]
fn a_resampled_height_is_stretched_to_the_range_that_its_file_has() {
    let graph = smeared(Node::new("noise_texture").input("detail", 1.0), 9, true)
        .with("lift", Node::new("displacement").input("scale", 0.05).link("height", "end.output"))
        .with("out", Node::new("material_output").link("displacement", "lift.displacement"));
    let folder = tempfile::tempdir().unwrap();
    let maps = BakeSettings { maps: vec![Map::Height, Map::Normal], ..settings(24, 24) };
    let heights = image::open(&bake(&graph, &maps, &folder).unwrap().files[0]).unwrap().into_luma16();
    let count = |level| heights.iter().filter(|&&height| height == level).count();
    assert_eq!([count(0), count(u16::MAX)], [1, 1]);
}

#[test]
fn a_chain_that_never_settles_stops_and_says_how_far_off_it_may_be() {
    let graph = smeared(Node::new("noise_texture").input("scale", 5000.0).input("detail", 0.0), 24, true);
    let folder = tempfile::tempdir().unwrap();
    let chain = BakeSettings { nodes: vec!["end.output".into()], ..settings(8, 8) };
    let notes = bake(&graph, &chain, &folder).unwrap().notes;
    assert!(notes.iter().any(|note| note.contains("was resampled, which may be off by")), "{notes:?}");
}

#[test]
fn a_chain_needs_no_memory_if_its_calls_can_do_without() {
    let huge = Footprint::covering([1.0 / 65536.0; 2], 2);
    let pipeline =
        compile(&smeared(Node::new("noise_texture"), 10, false), &[output("end.output")], huge).unwrap().pipeline;
    assert!(!pipeline.stages.is_empty());
    assert_eq!(peak_memory(&pipeline), 0);
    assert_eq!(prepare_on_cpu(&pipeline).rasters, []);
}

#[test]
fn only_pictures_of_the_plane_are_resampled() {
    let graph = smeared(Node::new("noise_texture"), 10, false);
    let stages = |domain: Domain| compile(&graph, &[output("end.output")], domain).unwrap().pipeline.stages.len();
    let plane = Footprint::exact([0.01; 2]);
    assert!(stages(plane.into()) > 0);
    let shader = Footprint { pictures: None, ..plane };
    let solids = [Domain::Solid { least_filter_width: 0.0 }, Domain::Mesh(Footprint::exact([0.1; 2]))];
    assert_eq!([shader.into(), solids[0], solids[1]].map(stages), [0; 3]);

    let endless = smeared(Node::new("noise_texture"), 40, false);
    assert!(compile(&endless, &[output("end.output")], plane).is_ok());
    assert!(sample(&endless, output("end.output"), &[[0.5; 2]]).unwrap_err().to_string().contains("limit"));
}

#[test]
fn no_material_of_the_library_is_resampled() {
    for name in library::names() {
        let compiled =
            compile(&library::material(name).unwrap(), &Map::ALL.map(Target::from), Footprint::exact([0.01; 2]));
        assert!(compiled.unwrap().pipeline.resampling.is_none(), "{name}");
    }
}
