//! Shape, Warp, Transform and Scatter.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use noiseloom::bake::{BakeSettings, sample};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::eval::Device;

use crate::baking::{bsdf, material, notes, settings};
use crate::support::{assert_close, greys, output};
use crate::tiling::assert_repeats;

fn hard(shape: &str) -> Node {
    Node::new("shape").setting("shape", shape).input("softness", 0.0)
}

fn mean(graph: &Graph, address: &str) -> f32 {
    greys(graph, output(address), 200).iter().sum::<f32>() / 40_000.0
}

fn notes_on(graph: &Graph, address: &str) -> Vec<String> {
    notes(graph, &BakeSettings { nodes: vec![address.into()], ..settings(8, 8) })
}

fn at(graph: &Graph, address: &str, point: [f32; 2]) -> f32 {
    sample(graph, output(address), &[point]).unwrap()[0][0]
}

#[test]
fn shapes_have_the_areas_that_geometry_gives() {
    let r = 0.4;
    for (node, area) in [
        (hard("CIRCLE"), PI * r * r),
        (hard("CIRCLE").input("aspect", 0.5), PI * r * r / 2.0),
        (hard("BOX").input("aspect", 0.5).input("rotation", 0.3), 2.0 * r * r),
        (hard("BOX").input("roundness", 1.0), PI * r * r),
        (hard("POLYGON").input("sides", 6.0), 3.0 * r * r * (TAU / 6.0).sin()),
        (hard("STAR").input("inner_radius", 0.5), 5.0 * r * r * 0.5 * (PI / 5.0).sin()),
        (hard("LINE").input("thickness", 0.2), 0.6 * 0.2 + PI * 0.01),
    ] {
        assert_close(&[mean(&Graph::default().with("s", node), "s.factor")], &[area], 0.002);
    }
    let cone = Graph::default().with("s", Node::new("shape").setting("profile", "LINEAR").input("softness", 1.0));
    assert_close(&[at(&cone, "s.factor", [0.6, 0.5]), at(&cone, "s.distance", [0.5, 1.0])], &[0.75, -0.1], 1e-5);
}

#[test]
fn warp_moves_its_input_by_a_vector_or_down_a_slope() {
    let graph = |warp: Node| {
        material(bsdf())
            .with("n", Node::new("noise_texture"))
            .with("w", warp.input("strength", 0.2).link("input", "n.factor"))
    };
    let pushed = graph(Node::new("warp").input("vector", [1.0, 0.25, 0.5]));
    assert_close(&[at(&pushed, "w.result", [0.4, 0.25])], &[at(&pushed, "n.factor", [0.3, 0.3])], 1e-5);
    let slid = graph(Node::new("warp").setting("mode", "SLOPE").link("height", "xyz.y"));
    assert_close(&[at(&slid, "w.result", [0.3, 0.28])], &[at(&slid, "n.factor", [0.3, 0.3])], 1e-4);
}

#[test]
fn transform_places_one_copy_or_repeats_it() {
    let graph = |transform: Node| {
        material(bsdf()).with("t", transform.input("width", 0.5).input("height", 0.25).link("input", "xyz.x"))
    };
    let once =
        graph(Node::new("transform").setting("repeat", false).input("offset_x", 0.2).input("rotation", FRAC_PI_2));
    assert_close(
        &[[0.7, 0.5], [0.7, 0.7], [0.5, 0.5]].map(|point| at(&once, "t.result", point)),
        &[0.5, 0.9, 0.0],
        1e-5,
    );
    let repeated = graph(Node::new("transform"));
    assert_close(&[[0.3, 0.1], [0.8, 0.9]].map(|point| at(&repeated, "t.result", point)), &[0.1, 0.1], 1e-5);
}

#[test]
fn scatter_lays_whole_copies_and_each_has_one_random_value() {
    let graph = |scatter: Node| {
        let plain = scatter.input("size_variation", 0.0).input("value_variation", 0.0).input("size", 2.0);
        Graph::default().with("s", hard("CIRCLE").input("size", 0.9)).with("n", plain.link("input", "s.factor"))
    };
    let added = graph(Node::new("scatter").setting("combine", "ADD"));
    assert_close(&[mean(&added, "n.result")], &[PI * 0.9 * 0.9], 0.01);
    let thinned = graph(Node::new("scatter").setting("combine", "ADD").input("count", 24.0).input("density", 0.3));
    assert_close(&[mean(&thinned, "n.result") / (PI * 0.9 * 0.9)], &[0.3], 0.06);

    let mut apart = graph(Node::new("scatter").input("count", 3.0).input("jitter", 0.0));
    apart.set("n.size", 1.0.into()).unwrap();
    assert_close(&[mean(&apart, "n.mask")], &[PI * 0.45 * 0.45], 0.005);
    let values: std::collections::HashSet<_> =
        greys(&apart, output("n.random"), 60).into_iter().map(f32::to_bits).collect();
    assert_eq!(values.len(), 9 + 1);
}

#[test]
fn they_all_tile_even_with_a_stamp_that_does_not() {
    for (node, socket) in [
        (hard("STAR").input("size", 1.3).input("softness", 0.5), "factor"),
        (Node::new("warp").link("input", "noise.factor").link("vector", "noise.color"), "result"),
        (
            Node::new("warp")
                .setting("mode", "SLOPE")
                .input("strength", 0.01)
                .link("input", "noise.factor")
                .link("height", "noise.factor"),
            "result",
        ),
        (Node::new("transform").input("rotation", 0.5).input("width", 0.4).link("input", "noise.factor"), "result"),
        (
            Node::new("transform").setting("repeat", false).input("offset_x", 0.417).link("input", "fade.factor"),
            "result",
        ),
        (Node::new("scatter").setting("combine", "HEIGHT").link("input", "fade.factor"), "result"),
        (Node::new("blur").link("input", "noise.factor"), "result"),
    ] {
        let graph = Graph { seamless: true, ..Graph::default() }
            .with("noise", Node::new("noise_texture"))
            .with("fade", Node::new("gradient_texture"))
            .with("n", node)
            .with("end", Node::new("reroute").link("input", &format!("n.{socket}")));
        assert_eq!(notes_on(&graph, "end.output"), [""; 0]);
        assert_repeats(&graph, &Device::Cpu);
    }
    let blurred = Graph { seamless: true, ..material(bsdf()) }.with("n", Node::new("blur").link("input", "xyz.x"));
    assert!(notes_on(&blurred, "n.result")[0].contains("cannot tile"));
}
