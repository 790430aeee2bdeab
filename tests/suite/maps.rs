//! Each map holds what it should, or the user is told why there is none.

use noiseloom::Map;
use noiseloom::bake::{BakeError, BakeSettings, Format, Plan, bake};
use noiseloom::graph::{Graph, Node};
use noiseloom::library;
use noiseloom_core::compile::default_maps;

use crate::baking::{baked, bsdf, material, notes, settings};
use crate::support::{assert_close, constant, greatest_difference, greys, mean, nodes, output};

fn only(map: Map) -> BakeSettings {
    BakeSettings { maps: vec![map], ..settings(4, 4) }
}

fn occlusion() -> Node {
    Node::new("ambient_occlusion_from_height")
}

/// Displaced cells, with `extra` before them in the file and their own occlusion at `shade`.
fn cells(extra: Graph) -> Graph {
    extra
        .with("cells", Node::new("voronoi_texture"))
        .with("lift", Node::new("displacement").input("scale", 0.1).link("height", "cells.distance"))
        .with("shade", occlusion().input("scale", 0.5).link("height", "cells.distance"))
        .with("bsdf", bsdf())
        .with(
            "out",
            Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement"),
        )
}

#[test]
fn the_ao_map_follows_its_node_into_a_group_and_past_stray_ones() {
    let plain = cells(Graph::new("m"));
    let expected = greys(&plain, output("shade.ao"), 32);
    assert!(mean(&expected) < 0.95);

    let mut grouped = plain.clone();
    grouped.edit(None).group_nodes(&["shade".into()].into()).unwrap();
    let unlinked = Graph::new("m").with("stray", occlusion());
    let unrelated = Graph::new("m")
        .with("other", Node::new("noise_texture"))
        .with("stray", occlusion().link("height", "other.factor"));
    for graph in [plain, grouped, cells(unlinked), cells(unrelated)] {
        assert_eq!(greys(&graph, Map::Ao, 32), expected);
    }
    assert!(!default_maps(&material(bsdf()).with("stray", occlusion())).unwrap().contains(&Map::Ao));
    let flat = material(bsdf().link("roughness", "cells.distance"))
        .with("cells", Node::new("voronoi_texture"))
        .with("other", Node::new("noise_texture"))
        .with("stray", occlusion().link("height", "other.factor"));
    assert_eq!(greys(&flat, Map::Ao, 4), [1.0; 16]);
}

#[test]
fn the_height_of_a_bumped_material_is_what_its_bumps_read_times_their_distances() {
    let bump = |height: &str, distance: f32| Node::new("bump").input("distance", distance).link("height", height);
    let one = material(bsdf().link("normal", "a.normal")).with("a", bump("xyz.x", 0.5));
    assert_close(&greys(&one, Map::Height, 2), &[0.125, 0.375, 0.125, 0.375], 1e-6);
    let idle = Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "level.displacement");
    let level = one.clone().with("level", Node::new("displacement")).with("out", idle);
    assert_eq!(greys(&level, Map::Height, 2), greys(&one, Map::Height, 2));
    let two =
        one.with("b", bump("xyz.y", 2.0).link("normal", "a.normal")).with("bsdf", bsdf().link("normal", "b.normal"));
    assert_close(&greys(&two, Map::Height, 2), &[1.625, 1.875, 0.625, 0.875], 1e-6);
}

#[test]
fn nothing_to_bake_is_refused_with_the_reason() {
    let unlinked = material(bsdf()).with("out", Node::new("material_output"));
    for (graph, settings, reason) in [
        (unlinked.clone(), settings(4, 4), "no shader is linked"),
        (unlinked, only(Map::Roughness), "no shader is linked"),
        (library::material("cloud_volume").unwrap(), settings(4, 4), "a volume"),
        (material(bsdf()), only(Map::Height), "no Displacement and no Bump"),
    ] {
        let Err(error @ BakeError::Blank(_)) = Plan::new(&graph, &settings) else { panic!("{reason}") };
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn a_node_or_a_pack_never_clips_in_silence() {
    let folder = tempfile::tempdir().unwrap();
    let wide = Node::new("math").setting("operation", "MULTIPLY_ADD").input("value_2", 8.0).input("value_3", -2.0);
    let graph = material(bsdf().link("base_color", "wide.value")).with("wide", wide.link("value", "xyz.x"));
    let pack = |text: &str| BakeSettings { packs: vec![text.parse().unwrap()], ..settings(4, 1) };
    for settings in [BakeSettings { nodes: vec!["wide.value".into()], ..settings(4, 1) }, pack("p=wide.value")] {
        let report = bake(&graph, &settings, folder.path()).unwrap();
        assert_eq!(image::open(&report.files[0]).unwrap().as_bytes(), [0, 85, 170, 255]);
        assert_eq!(report.notes, ["wide.value: black is a value of -1 and white of 5, so its scale is 6"]);
    }
    assert!(bake(&graph, &pack("p=base_color:r"), folder.path()).unwrap().notes[0].contains("cut off"));
    assert!(Plan::new(&graph, &pack("p=2")).err().unwrap().to_string().contains("from 0 to 1"));

    let fitting = bake(&graph, &pack("p=xyz.x"), folder.path()).unwrap();
    assert_eq!((image::open(&fitting.files[0]).unwrap().as_bytes(), fitting.notes.len()), (&[32, 96, 159, 223][..], 0));
}

#[test]
fn a_faulty_node_stops_only_the_maps_that_need_it() {
    for (faulty, socket) in [
        (Node::new("image_texture").setting("image", "gone.png"), "color"),
        (Node::new("script"), "normal"),
        (Node::new("math").link("value", "nobody.value"), "value"),
    ] {
        let stray = material(bsdf().input("roughness", 0.25)).with("n", faulty);
        assert!(notes(&stray, &settings(1, 1)).iter().all(|note| note.starts_with(r#"node "n""#)));
        let used = stray.with("bsdf", bsdf().input("roughness", 0.25).link("base_color", &format!("n.{socket}")));
        assert_eq!(baked(&used, &only(Map::Roughness))[0].as_bytes(), [64; 16]);
        assert!(notes(&used, &only(Map::Roughness))[0].starts_with(r#"node "n""#));
        for settings in [only(Map::BaseColor), settings(1, 1)] {
            assert!(matches!(Plan::new(&used, &settings), Err(BakeError::Faults(_))));
        }
    }
}

#[test]
fn a_fault_is_followed_through_bumps_filters_and_groups() {
    for carrier in [Node::new("bump").link("height", "n.value"), Node::new("blur").link("input", "n.value")] {
        let source = if &*carrier.kind == "bump" { "carrier.normal" } else { "carrier.result" };
        let mut graph =
            material(bsdf().link("roughness", source)).with("n", Node::new("math")).with("carrier", carrier);
        graph.edit(None).group_nodes(&["n".into()].into()).unwrap();
        let group = graph.groups.keys().next().unwrap().clone();
        graph.edit(Some(&group)).update("n", |node| node.kind = "maths".into());
        assert!(matches!(Plan::new(&graph, &only(Map::Roughness)), Err(BakeError::Faults(_))));
        assert!(Plan::new(&graph, &only(Map::Metallic)).is_ok());
    }
}

#[test]
fn times_frame_is_whole() {
    let mut graph = Graph::new("m").with("t", Node::new("time"));
    for (frames, loops) in [(100, false), (49, false), (100, true)] {
        (graph.animation.frames, graph.animation.loops) = (frames, loops);
        for frame in 0..frames as i32 {
            assert_eq!(constant(&Graph { frame, ..graph.clone() }, "t.frame")[0], frame as f32);
        }
    }
}

#[test]
fn any_two_seeds_on_a_node_differ() {
    let seeds = "0 1 256 65536 4194304 16777216 16777217 20240101 20240102 4294967296 4294967297 9007199254740993 -1";
    for (kind, socket) in [("fractal_noise", "factor"), ("scatter", "random")] {
        let picture = |seed: &str| {
            let graph = nodes(&format!(r#""n": {{"type": "{kind}", "inputs": {{"seed": {seed}}}}}"#));
            assert_eq!(Graph::from_json(&graph.to_json()).unwrap(), graph);
            greys(&graph, output(&format!("n.{socket}")), 16)
        };
        let pictures: Vec<_> = seeds.split(' ').map(|seed| (seed, picture(seed))).collect();
        for (index, (seed, picture)) in pictures.iter().enumerate() {
            for (other, others) in &pictures[..index] {
                assert!(greatest_difference(picture, others) > 0.05, "{kind}: {seed} and {other}");
            }
        }
    }
}

#[test]
fn an_exr_is_never_stretched() {
    let graph = Graph::new("m").with("v", Node::new("value").setting("value", 7.0));
    let settings = BakeSettings { nodes: vec!["v.value".into()], format: Some(Format::Exr), ..settings(1, 1) };
    assert_eq!(baked(&graph, &settings)[0].to_rgb32f().into_raw(), [7.0; 3]);
}

#[test]
fn a_faulty_bump_beneath_another_stops_the_height() {
    let graph = material(bsdf().link("normal", "top.normal"))
        .with("top", Node::new("bump").link("height", "xyz.x").link("normal", "under.normal"))
        .with("under", Node::new("bump").link("height", "xyz.y").input("strenght", 0.1));
    assert!(matches!(Plan::new(&graph, &only(Map::Height)), Err(BakeError::Faults(_))));
}
