//! What materials from Blender need: images, and the Musgrave Texture.

use noiseloom::bake::{BakeError, Plan};
use noiseloom::graph::{Graph, Node};

use crate::baking::{bsdf, material, settings};
use crate::support::{assert_close, constant, output, texels};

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
