//! What materials from Blender need: shaders reduced to maps, images, and the Musgrave Texture.

use noiseloom::Map;
use noiseloom::bake::{BakeError, Plan};
use noiseloom::graph::{Graph, Node};

use crate::baking::{bsdf, material, settings};
use crate::support::{assert_close, constant, greys, in_repository, output, texels};

fn mixed(first: Node, second: Node, factor: f32) -> Graph {
    let mix = Node::new("mix_shader")
        .input("factor", factor)
        .link("shader", "first.bsdf")
        .link("shader_2", if &*second.kind == "emission" { "second.emission" } else { "second.bsdf" });
    Graph::new("m")
        .with("first", first)
        .with("second", second)
        .with("mix", mix)
        .with("out", Node::new("material_output").link("surface", "mix.shader"))
}

/// The red of base color, then metallic, roughness, the red of emission, and alpha.
fn channels(graph: &Graph) -> [f32; 5] {
    [Map::BaseColor, Map::Metallic, Map::Roughness, Map::Emission, Map::Alpha].map(|map| greys(graph, map, 1)[0])
}

#[test]
fn shaders_reduce_to_the_weighted_sum_of_their_maps() {
    let diffuse = || Node::new("diffuse_bsdf").input("color", [0.4; 3]);
    for (second, expected) in [
        (Node::new("glossy_bsdf").input("roughness", 0.2), [0.5, 0.25, 0.8, 0.0, 1.0]),
        (Node::new("glass_bsdf"), [0.55, 0.0, 0.75, 0.0, 1.0]),
        (Node::new("emission").input("strength", 8.0), [0.3, 0.0, 1.0, 2.0, 1.0]),
        (Node::new("transparent_bsdf"), [0.4, 0.0, 1.0, 0.0, 0.75]),
        (bsdf().input("alpha", 0.0), [0.5, 0.0, 0.875, 0.0, 0.75]),
    ] {
        assert_close(&channels(&mixed(diffuse(), second, 0.25)), &expected, 1e-6);
    }
}

#[test]
fn a_bake_says_which_nodes_are_approximations() {
    let graph = mixed(bsdf().link("roughness", "view.factor"), Node::new("sheen_bsdf"), 0.5)
        .with("view", Node::new("fresnel"))
        .with("unused", Node::new("layer_weight"));
    let mut notes: Vec<_> = Plan::new(&graph, &settings(1, 1)).unwrap().notes().collect();
    notes.sort();
    assert!(
        matches!(&notes[..], [sheen, view] if sheen.starts_with(r#"node "second": an approximation"#) && view.starts_with(r#"node "view": an approximation"#))
    );
}

#[test]
fn an_image_keeps_16_bits_and_its_path_stays_relative() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    ["textures", "graphs"].iter().for_each(|name| std::fs::create_dir(path(name)).unwrap());
    image::ImageBuffer::from_pixel(2, 2, image::Luma([12345u16])).save(path("textures/höhe.png")).unwrap();
    let text = r#"{"nodes": {"n": {"type": "image_texture", "settings": {"image": "textures\\höhe.png", "color_space": "non-color"}}}}"#;
    std::fs::write(path("a.json"), text).unwrap();

    Graph::load(path("a.json")).unwrap().save(path("graphs/b.json")).unwrap();
    assert!(std::fs::read_to_string(path("graphs/b.json")).unwrap().contains(r#""image": "../textures/höhe.png""#));
    let mut moved = Graph::load(path("graphs/b.json")).unwrap();
    moved.origin.access.allow(path("textures"));
    assert_close(&constant(&moved, "n.color"), &[12345.0 / 65535.0; 3], 1e-7);
}

#[test]
fn a_missing_image_stops_a_bake() {
    let graph = material(bsdf().link("base_color", "image.color"))
        .with("image", Node::new("image_texture").setting("image", "gone.png"));
    let Err(BakeError::Faults(faults)) = Plan::new(&graph, &settings(1, 1)) else { panic!("it was baked") };
    assert!(faults[0].to_string().starts_with(r#"node "image": cannot read gone.png"#));
}

fn musgrave(kind: &str, rest: &str) -> Graph {
    let nodes = format!(
        r#""n": {{"type": "musgrave_texture", "settings": {{"musgrave_type": "{kind}"}}, {rest}}},
        "half": {{"type": "value", "settings": {{"value": 0.5}}}}, "three": {{"type": "value", "settings": {{"value": 3}}}},
        "end": {{"type": "reroute", "links": {{"input": "n.height"}}}}"#
    );
    Graph::from_json(&format!(r#"{{"nodes": {{{nodes}}}}}"#)).unwrap()
}

#[test]
fn a_musgrave_texture_becomes_a_noise_texture() {
    let expected = Node::new("noise_texture").setting("noise_type", "FBM").setting("normalize", false);
    let expected = expected.input("scale", 7.0).input("detail", 1.0).input("roughness", 0.25).input("lacunarity", 2.0);
    assert_eq!(*musgrave("fbm", r#""inputs": {"scale": 7}"#).nodes["n"], expected);

    let picture = |kind, rest| texels(&musgrave(kind, rest), output("end.output"), 4).into_flattened();
    for kind in ["FBM", "MULTIFRACTAL", "HETERO_TERRAIN"] {
        assert_close(
            &picture(kind, r#""links": {"detail": "three.value", "dimension": "half.value"}"#),
            &picture(kind, r#""inputs": {"detail": 3, "dimension": 0.5}"#),
            1e-5,
        );
        assert_close(
            &picture(kind, r#""links": {"detail": "half.value"}"#),
            &picture(kind, r#""inputs": {"detail": 0.5}"#),
            1e-6,
        );
    }
    let halved: Vec<_> = picture("FBM", r#""inputs": {"detail": 1}"#).iter().map(|height| height / 2.0).collect();
    assert_close(&picture("FBM", r#""inputs": {"detail": 0.5}"#), &halved, 1e-6);
}

#[test]
fn the_program_carries_every_module_of_the_add_on() {
    let mut modules: Vec<_> = crate::baking::names(&in_repository("blender/noiseloom"))
        .iter()
        .filter_map(|name| name.strip_suffix(".py").map(str::to_owned))
        .collect();
    modules.retain(|module| noiseloom::import::ADD_ON.iter().all(|(name, _)| name != module));
    assert_eq!(modules, [""; 0]);
}
