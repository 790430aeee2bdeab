//! Graphs repeat exactly, in space and in time, and keep their character.

use noiseloom::bake::{BakeSettings, Plan, sample};
use noiseloom::graph::{Animation, Graph, Node};
use noiseloom_core::compile;
use noiseloom_core::eval::{Device, Grid};
use noiseloom_core::nodes::Remark;
use noiseloom_core::program::Builder;
use noiseloom_core::surface::{Domain, Footprint};
use proptest::prelude::*;

use crate::baking::{bsdf, material, settings};
use crate::gpu::{disagreement, gpu};
use crate::support::{
    assert_close, compiled, greatest_difference, greys, in_repository, output, picture, seeded, texels,
};

const SIDE: u32 = 48;

/// A texture, the output to look at, and whether that is continuous.
fn textures() -> impl Strategy<Value = (Node, &'static str, bool)> {
    let dimensions = || "[234]D";
    let layered = |kind: &'static str| {
        (0f32..2.5, 1.6f32..2.7).prop_map(move |(detail, lacunarity)| {
            Node::new(kind).input("detail", detail).input("lacunarity", lacunarity)
        })
    };
    let noise = (layered("noise_texture"), dimensions(), "FBM|MULTIFRACTAL|RIDGED_MULTIFRACTAL", 0f32..1.0).prop_map(
        |(node, dimensions, kind, distortion)| {
            (
                node.setting("noise_dimensions", dimensions.as_str())
                    .setting("noise_type", kind.as_str())
                    .input("distortion", distortion)
                    .input("offset", 1.0),
                "color",
                true,
            )
        },
    );
    let voronoi = (layered("voronoi_texture"), dimensions(), "F1|F2|SMOOTH_F1|DISTANCE_TO_EDGE|N_SPHERE_RADIUS")
        .prop_map(|(node, dimensions, feature)| {
            let socket = if feature == "N_SPHERE_RADIUS" { "radius" } else { "distance" };
            (
                node.setting("voronoi_dimensions", dimensions.as_str()).setting("feature", feature.as_str()),
                socket,
                socket == "distance",
            )
        });
    let family = (
        dimensions(),
        "ORIGINAL_PERLIN|IMPROVED_PERLIN|SIMPLEX|OPENSIMPLEX2|VALUE",
        "FBM|RIDGES|SWISS",
        1.6f32..2.7,
        0u8..99,
    )
        .prop_map(|(dimensions, basis, sum, lacunarity, seed)| {
            let node = Node::new("fractal_noise")
                .setting("dimensions", dimensions.as_str())
                .setting("basis", basis.as_str())
                .setting("sum", sum.as_str());
            (node.input("octaves", 2.5).input("lacunarity", lacunarity).input("seed", f32::from(seed)), "factor", true)
        });
    let others = prop::sample::select(vec![
        (Node::new("gabor_texture").input("anisotropy", 0.5).input("frequency", 1.0), "value", true),
        (Node::new("gabor_texture").setting("gabor_type", "3D").input("frequency", 1.0), "value", true),
        (Node::new("wave_texture").setting("bands_direction", "DIAGONAL").input("distortion", 2.0), "factor", true),
        (Node::new("magic_texture"), "color", true),
        (Node::new("voronoi_texture"), "color", false),
        (Node::new("checker_texture"), "factor", false),
        (Node::new("brick_texture").setting("squash", 0.6).setting("squash_frequency", 3.0), "color", false),
    ]);
    prop_oneof![noise, voronoi, family, others]
}

/// A texture behind a Mapping, and perhaps a warp, with its output at `end.output`.
fn graphs() -> impl Strategy<Value = (Graph, bool)> {
    let placement = (
        4f32..7.0,
        [-0.5f32..0.5, -0.5f32..0.5, -3f32..3.0],
        [-2f32..2.0, -2f32..2.0, -2f32..2.0],
        prop_oneof![Just(0.0), 0.02f32..0.1],
        0u32..3,
    );
    (textures(), placement).prop_map(|((node, socket, is_smooth), (scale, rotation, location, warp, seed))| {
        let mix =
            Node::new("mix").setting("data_type", "RGBA").setting("blend_type", "LINEAR_LIGHT").input("factor", warp);
        let graph = Graph { seamless: true, seed, ..Graph::new("random") }
            .with("at", Node::new("texture_coordinate"))
            .with(
                "placed",
                Node::new("mapping")
                    .link("vector", "at.generated")
                    .input("rotation", rotation)
                    .input("location", location),
            )
            .with(
                "wobble",
                Node::new("noise_texture").input("scale", 3.3).input("detail", 0.0).link("vector", "at.generated"),
            )
            .with("warped", mix.link("a", "placed.vector").link("b", "wobble.color"))
            .with("n", node.input("scale", scale).link("vector", "warped.result"))
            .with("end", Node::new("reroute").link("input", &format!("n.{socket}")));
        (graph, is_smooth)
    })
}

fn tile_at(graph: &Graph, device: &Device, origin: [f32; 2]) -> Vec<f32> {
    let executable = compiled(graph, &[output("end.output")], SIDE).executable;
    // A fitted lattice has whole steps, which would put rows of texel centres exactly on the borders of cells.
    let origin = [origin[0] + 1.0 / 4096.0, origin[1] + 13.0 / 8192.0];
    picture(&executable, device, &Grid { origin, ..Grid::new(SIDE, SIDE, 1) }).planes.concat()
}

/// A texel on the border of a cell may fall on either side.
pub fn assert_repeats(graph: &Graph, device: &Device) {
    let home = tile_at(graph, device, [0.0; 2]);
    assert!(home.iter().any(|&value| value != home[0]));
    for origin in [[1.0, 0.0], [0.0, 1.0], [-2.0, 3.0]] {
        let differing =
            tile_at(graph, device, origin).iter().zip(&home).filter(|(a, b)| (*a - *b).abs() > 2e-3).count();
        assert!(differing <= home.len() / 200, "{differing} values differ at {origin:?}");
    }
}

/// The mean step over a hair's breadth across the edges, and the same across lines inside.
fn steps(graph: &Graph) -> [f32; 2] {
    const HAIR: f32 = 2e-4;
    let across = |lines: &[f32]| {
        let along = (0..60).map(|index| (index as f32 + 0.37) / 60.0);
        let [before, after] = [-HAIR, HAIR].map(|side| {
            let points = lines.iter().flat_map(|line| {
                along.clone().flat_map(move |along| {
                    [[(line + side).rem_euclid(1.0), along], [along, (line + side).rem_euclid(1.0)]]
                })
            });
            sample(graph, output("end.output"), &points.collect::<Vec<_>>()).unwrap()
        });
        before.iter().zip(&after).map(|(a, b)| (a[0] - b[0]).abs()).sum::<f32>() / before.len() as f32
    };
    [across(&[0.0]), across(&[0.13, 0.29, 0.51, 0.66, 0.83])]
}

fn deviation(values: &[f32]) -> f32 {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32).sqrt()
}

fn assert_seamless((graph, is_smooth): &(Graph, bool), device: &Device) {
    assert_repeats(graph, device);
    let [edge, inside] = steps(graph);
    assert!(!is_smooth || edge < 3.0 * inside, "a step of {edge} at the edge, and {inside} inside");
    let [tiled, plain] =
        [true, false].map(|seamless| deviation(&tile_at(&Graph { seamless, ..graph.clone() }, device, [0.0; 2])));
    assert!((0.5..2.0).contains(&(tiled / plain)), "a deviation of {tiled}, and {plain} untiled");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_graphs_tile_and_keep_their_contrast(case in graphs()) {
        assert_seamless(&case, &Device::Cpu);
    }

    #[test]
    fn random_graphs_look_the_same_with_the_optimiser_off((graph, _) in graphs(), seamless: bool) {
        let graph = Graph { seamless, ..graph };
        let [plain, naive] = [Builder::default(), Builder::naive()].map(|builder| {
            let compiled = crate::support::ready(compile::compile_with(&builder, &graph, &[output("end.output")], Footprint::exact([0.1; 2]).into()).unwrap());
            let picture = picture(&compiled.executable, &Device::Cpu, &Grid::new(12, 12, 1));
            (compiled.executable.program.main().instructions.len(), (0..144).map(|index| picture.texel(compiled.channels[0].outputs, index)).collect::<Vec<_>>())
        });
        prop_assert!(plain.0 < naive.0);
        prop_assert_eq!(plain.1, naive.1);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn random_graphs_tile_on_the_gpu_too(case in graphs()) {
        if let Some(gpu) = gpu() {
            assert_seamless(&case, &Device::Gpu(gpu.clone()));
            prop_assert!(disagreement(&compiled(&case.0, &[output("end.output")], SIDE).executable, &gpu, &Grid::new(SIDE, SIDE, 1), 1e-3) <= 0.005);
        }
    }
}

/// Turned and scaled coordinates at `p.vector`, and their first component at `xyz.x`.
fn wired(nodes: &str) -> Graph {
    let text = format!(
        r#"{{"seamless": true, "nodes": {{"at": {{"type": "texture_coordinate"}},
        "p": {{"type": "mapping", "inputs": {{"rotation": [0, 0, 0.3], "scale": [5.3, 4.6, 1]}}, "links": {{"vector": "at.generated"}}}},
        "xyz": {{"type": "separate_xyz", "links": {{"vector": "p.vector"}}}}, {nodes},
        "end": {{"type": "reroute", "links": {{"input": "n.SOCKET"}}}}}}}}"#
    );
    let graph = Graph::from_json(&text).unwrap();
    let socket = graph.root().interface(&graph.nodes["n"]).unwrap().outputs_in_use().next().unwrap().key.clone();
    Graph::from_json(&text.replace("SOCKET", &socket)).unwrap()
}

fn notes(graph: &Graph) -> Vec<String> {
    crate::baking::notes(graph, &BakeSettings { nodes: vec!["end.output".into()], ..settings(8, 8) })
}

#[test]
fn the_usual_ways_of_wiring_cells_and_waves_tile() {
    let vector = |id: &str, operation: &str, links: &str| {
        format!(
            r#""{id}": {{"type": "vector_math", "settings": {{"operation": "{operation}"}}, "links": {{{links}}}}}"#
        )
    };
    let math = |operation: &str| {
        format!(
            r#""n": {{"type": "math", "settings": {{"operation": "{operation}"}}, "inputs": {{"value_2": 0.7, "value_3": 0.1}}, "links": {{"value": "xyz.x"}}}}"#
        )
    };
    let (floor, cells) = (
        vector("cell", "FLOOR", r#""vector": "p.vector""#),
        r#""cells": {"type": "voronoi_texture", "inputs": {"scale": 1}, "links": {"vector": "p.vector"}}"#,
    );
    let image = in_repository("tests/fixtures/blender/texture.png");
    let mut cases = vec![
        format!(r#"{floor}, "n": {{"type": "white_noise_texture", "links": {{"vector": "cell.vector"}}}}"#),
        format!("{floor}, {}", vector("n", "DISTANCE", r#""vector": "p.vector", "vector_2": "cell.vector""#)),
        format!("{cells}, {}", vector("n", "DISTANCE", r#""vector": "p.vector", "vector_2": "cells.position""#)),
        format!(r#"{cells}, "n": {{"type": "noise_texture", "links": {{"vector": "cells.position"}}}}"#),
        vector("n", "FRACTION", r#""vector": "p.vector""#),
        r#""n": {"type": "noise_texture", "settings": {"noise_dimensions": "1D"}, "links": {"w": "xyz.x"}}"#.to_owned(),
        r#""n": {"type": "voronoi_texture", "settings": {"voronoi_dimensions": "1D", "feature": "DISTANCE_TO_EDGE"}, "links": {"w": "xyz.x"}}"#.to_owned(),
        r#""h": {"type": "noise_texture", "inputs": {"scale": 1, "detail": 1}, "links": {"vector": "p.vector"}}, "n": {"type": "bump", "inputs": {"distance": 0.05, "filter_width": 1}, "links": {"height": "h.factor"}}"#.to_owned(),
        format!(r#""n": {{"type": "image_texture", "settings": {{"image": {image:?}, "extension": "MIRROR"}}, "links": {{"vector": "p.vector"}}}}"#),
    ];
    cases.extend(["SINE", "COSINE", "FRACT", "MODULO", "FLOORED_MODULO", "PINGPONG", "WRAP"].map(math));
    for nodes in cases {
        assert_eq!(notes(&wired(&nodes)), [""; 0], "{nodes}");
        assert_repeats(&wired(&nodes), &Device::Cpu);
    }
}

#[test]
fn what_cannot_tile_is_named() {
    for nodes in [
        r#""n": {"type": "wave_texture", "settings": {"wave_type": "RINGS"}}"#,
        r#""n": {"type": "gradient_texture"}"#,
        r#""size": {"type": "noise_texture"}, "n": {"type": "voronoi_texture", "links": {"scale": "size.factor"}}"#,
        r#""size": {"type": "noise_texture"}, "n": {"type": "noise_texture", "links": {"lacunarity": "size.factor"}}"#,
    ] {
        assert_eq!(
            notes(&wired(nodes)),
            [r#"node "n": it cannot tile: it depends on the coordinates in a way that does not repeat"#],
            "{nodes}"
        );
    }
    assert_eq!(
        notes(&wired(r#""n": {"type": "color_ramp", "links": {"factor": "xyz.z"}}"#)),
        [""; 0],
        "z does not change across the plane"
    );
    let plain = Graph { seamless: true, ..material(bsdf().link("roughness", "xyz.x")) };
    assert!(
        Plan::new(&plain, &settings(1, 1))
            .unwrap()
            .notes()
            .any(|note| note.starts_with(r#"node "bsdf": it cannot tile"#))
    );
}

#[test]
fn a_node_reports_the_scale_in_effect_and_too_few_cells() {
    let remarks = |scale: f32| {
        compiled(
            &wired(&format!(r#""n": {{"type": "noise_texture", "inputs": {{"scale": {scale}}}}}"#)),
            &[output("end.output")],
            8,
        )
        .remarks
    };
    assert_eq!(remarks(7.0).0, []);
    assert_eq!(remarks(6.7).of_kind(Remark::FittedScale)[0].message, "7");
    assert!(remarks(1.2).of_kind(Remark::Note)[0].message.contains("fewer than two cells"));
}

#[test]
fn dragging_a_scale_keeps_the_program_and_a_solid_ignores_tiling() {
    let graph = |scale| {
        wired(&format!(
            r#""n": {{"type": "noise_texture", "inputs": {{"scale": {scale}, "detail": {scale}}}, "links": {{"vector": "p.vector"}}}}"#
        ))
    };
    let program = |graph: &Graph, domain: Domain| {
        compile::compile(graph, &[output("end.output")], domain).unwrap().pipeline.last.program
    };
    let (plane, solid) = (Footprint::exact([0.1; 2]).into(), Domain::Solid { least_filter_width: 0.0 });
    assert_eq!(program(&graph(0.0), plane), program(&graph(9.4), plane));
    assert_eq!(program(&graph(3.0), solid), program(&Graph { seamless: false, ..graph(3.0) }, solid));
}

#[test]
fn an_animation_loops_exactly_if_asked_to() {
    let graph = wired(
        r#""t": {"type": "time"}, "n": {"type": "noise_texture", "settings": {"noise_dimensions": "4D"}, "inputs": {"scale": 3.3, "lacunarity": 2.2}, "links": {"w": "t.seconds"}}"#,
    );
    let frame = |frame, loops| {
        greys(
            &Graph { frame, animation: Animation { frames: 10, fps: 24.0, loops }, ..graph.clone() },
            output("end.output"),
            8,
        )
    };
    let change = |a: Vec<f32>, b: Vec<f32>| greatest_difference(&a, &b);
    assert_close(&frame(13, true), &frame(3, true), 1e-4);
    assert!(change(frame(13, false), frame(3, false)) > 0.05 && change(frame(8, true), frame(3, true)) > 0.05);
    assert_repeats(
        &Graph { frame: 3, animation: Animation { loops: true, ..Animation::default() }, ..graph },
        &Device::Cpu,
    );
}

#[test]
fn the_graphs_seed_gives_every_random_pattern_other_values() {
    for (kind, socket) in [
        ("noise_texture", "factor"),
        ("voronoi_texture", "distance"),
        ("gabor_texture", "value"),
        ("white_noise_texture", "value"),
        ("brick_texture", "color"),
        ("fractal_noise", "factor"),
    ] {
        let sorted = |seed| {
            let mut values = texels(
                &Graph { seamless: true, seed, ..Graph::default() }.with("n", Node::new(kind)),
                output(&format!("n.{socket}")),
                20,
            )
            .into_flattened();
            values.sort_by(f32::total_cmp);
            values
        };
        assert!(sorted(0).iter().zip(sorted(1)).any(|(a, b)| (a - b).abs() > 1e-3), "{kind} is at most moved");
    }
}
