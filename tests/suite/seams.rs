//! Seamless either keeps a pattern whole, or says that it cannot.

use noiseloom::Map;
use noiseloom::graph::{Graph, Node};

use crate::baking::{bsdf, material, notes, settings};
use crate::support::{assert_close, greys, mean, output};

/// For columns and for rows, the mean step to the next one: across the tile's edge, and the greatest inside the tile.
fn steps(picture: &[f32]) -> [[f32; 2]; 2] {
    let side = picture.len().isqrt();
    [[1, side], [side, 1]].map(|[across, along]| {
        let step = |line: usize| {
            let at = |line: usize, place: usize| picture[line % side * across + place * along];
            mean(&(0..side).map(|place| (at(line + 1, place) - at(line, place)).abs()).collect::<Vec<_>>())
        };
        [step(side - 1), (0..side - 1).map(step).fold(0.0, f32::max)]
    })
}

/// Whether the edge would stand out from every line inside the picture.
fn has_seam(picture: &[f32]) -> bool {
    steps(picture).iter().any(|[edge, inside]| *edge > 1.5 * inside + 1e-6)
}

fn seamless(roughness: &str) -> Graph {
    Graph { seamless: true, ..material(bsdf().link("roughness", roughness)) }
}

fn math(operation: &str, source: &str, second: f32) -> Node {
    Node::new("math").setting("operation", operation).link("value", source).input("value_2", second)
}

fn notes_of(graph: &Graph) -> Vec<String> {
    notes(graph, &settings(8, 8))
}

#[test]
fn a_sawtooth_that_repeats_still_has_a_seam() {
    assert!(has_seam(&greys(&seamless("n.value").with("n", math("FRACT", "xyz.x", 0.0)), Map::Roughness, 32)));
}

/// Whatever x is, `x mod n` and `x` have the same fraction.
#[test]
fn periodic_nodes_on_one_coordinate_stay_in_step() {
    for (scale, period) in [(10.0, 4.0), (7.3, 2.0), (13.0, 3.0), (20.0, 8.0)] {
        let graph = seamless("sum.value")
            .with("x", math("MULTIPLY", "xyz.x", scale))
            .with("fraction", math("FRACT", "x.value", 0.0))
            .with("modulo", math("FLOORED_MODULO", "x.value", period))
            .with("sum", math("SUBTRACT", "modulo.value", 0.0).link("value_2", "fraction.value"));
        let differences = greys(&graph, output("sum.value"), 61);
        assert_close(&differences, &differences.iter().map(|value| value.round()).collect::<Vec<_>>(), 1e-3);
        assert_eq!(notes_of(&graph), [""; 0]);
    }
}

#[test]
fn nodes_that_cannot_stay_in_step_give_the_nearest_scale_that_fits() {
    let graph = seamless("sum.value")
        .with("x", math("MULTIPLY", "xyz.x", 3.0))
        .with("fraction", math("FRACT", "x.value", 0.0))
        .with("modulo", math("FLOORED_MODULO", "x.value", 8.0))
        .with("sum", math("SUBTRACT", "modulo.value", 0.0).link("value_2", "fraction.value"));
    assert!(
        notes_of(&graph).iter().any(|note| note.contains("Scale") && note.ends_with(" 8")),
        "{:?}",
        notes_of(&graph)
    );
}

#[test]
fn a_shape_or_a_transform_that_crosses_the_edge_wraps_round() {
    let line = Node::new("shape").setting("shape", "LINE").input("softness", 0.0).input("thickness", 0.1);
    let long = seamless("n.factor").with("n", line.input("size", 1.6).input("rotation", 0.4));
    let white = seamless("n.result").with("white", Node::new("value").setting("value", 1.0));
    let copy = Node::new("transform").setting("repeat", false).link("input", "white.value");
    let turned = white.with("n", copy.input("width", 1.5).input("height", 0.1).input("rotation", 0.5));
    for (graph, area) in [(long, 1.5 * 0.1 + std::f32::consts::PI * 0.0025), (turned, 0.15)] {
        let picture = greys(&graph, Map::Roughness, 200);
        assert_close(&[mean(&picture)], &[area], 0.002);
        assert!(!has_seam(&picture));
        assert_eq!(notes_of(&graph), [""; 0]);
    }
}

#[test]
fn a_feature_inside_the_tile_gets_no_note_and_one_on_its_edge_does() {
    let spot = |radius: f32| {
        let distance = Node::new("vector_math").setting("operation", "DISTANCE").input("vector_2", [0.3, 0.5, 0.0]);
        seamless("spot.value")
            .with("far", distance.link("vector", "at.uv"))
            .with("spot", math("LESS_THAN", "far.value", radius))
    };
    assert_eq!(notes_of(&spot(0.2)), [""; 0]);
    assert!(notes_of(&spot(0.4))[0].starts_with(r#"node "far": it cannot tile"#));
}

#[test]
fn a_photo_gets_a_note_unless_it_tiles() {
    let folder = tempfile::tempdir().unwrap();
    for (name, waves, expected) in [("whole.png", 2.0, 0), ("cut.png", 1.25, 1)] {
        let path = folder.path().join(name);
        let grey = |x: u32| 127.0 + 100.0 * (x as f32 / 64.0 * waves * std::f32::consts::TAU).sin();
        image::GrayImage::from_fn(64, 64, |x, _| [grey(x) as u8].into()).save(&path).unwrap();
        let graph =
            seamless("photo.color").with("photo", Node::new("image_texture").setting("image", path.to_str().unwrap()));
        let notes = notes_of(&graph);
        assert!(notes.len() == expected && notes.iter().all(|note| note.starts_with(r#"node "photo""#)), "{notes:?}");
    }
}

#[test]
fn a_loop_that_jumps_gets_a_note() {
    let mut graph = seamless("n.result")
        .with("t", Node::new("time"))
        .with("noise", Node::new("noise_texture"))
        .with("n", Node::new("blur").link("input", "noise.factor").link("radius", "t.progress"));
    assert_eq!(notes_of(&graph), [""; 0]);
    graph.animation.loops = true;
    assert!(notes_of(&graph)[0].starts_with(r#"node "n": it cannot loop"#));
}

#[test]
fn copies_that_lose_their_angle_say_so() {
    let turned = |width: f32| {
        let repeat = Node::new("transform").input("rotation", 0.5).input("width", width).input("height", width);
        notes_of(&seamless("n.result").with("star", Node::new("shape")).with("n", repeat.link("input", "star.factor")))
    };
    assert!(turned(1.0)[0].contains("cannot tile at this angle"));
    assert_eq!(turned(0.2), [""; 0]);
}
