//! A result does not depend on the size of the map, beyond its sharpness.

use glam::{Vec2, Vec3, vec2};
use noiseloom::Map;
use noiseloom::bake::{BakeSettings, Samples};
use noiseloom::graph::{Graph, Node};

use crate::baking::{baked, baked_map, bsdf, material, settings};
use crate::support::{assert_close, mean};

/// Its roughness is `source`, beside an `image` in which every fourth column of 512 is white.
fn lines(folder: &tempfile::TempDir, source: &str) -> Graph {
    let path = folder.path().join("lines.png");
    image::GrayImage::from_fn(512, 512, |x, _| [if x % 4 == 0 { 255 } else { 0 }].into()).save(&path).unwrap();
    let image = Node::new("image_texture").setting("image", path.to_str().unwrap()).setting("color_space", "Non-Color");
    material(bsdf().link("roughness", source)).with("image", image)
}

#[test]
fn a_shrunk_image_keeps_its_thin_lines_as_their_mean() {
    let folder = tempfile::tempdir().unwrap();
    let plain = lines(&folder, "image.color");
    let mapped = (plain.clone())
        .with("many", Node::new("mapping").input("scale", [8.0; 3]).link("vector", "at.uv"))
        .with("image", Node::clone(&plain.nodes["image"]).link("vector", "many.vector"));
    let transformed = lines(&folder, "small.result").with(
        "small",
        Node::new("transform").input("width", 0.125).input("height", 0.125).link("input", "image.color"),
    );
    for (graph, size) in [(&plain, 16), (&plain, 32), (&plain, 64), (&mapped, 256), (&transformed, 256)] {
        let map = baked_map(graph, Map::Roughness, size);
        assert_close(&map, &vec![0.25; map.len()], 0.005);
    }
    let on_model = BakeSettings { mesh: Some("library:flange".into()), maps: vec![Map::Roughness], ..settings(16, 16) };
    assert!(baked(&plain, &on_model)[0].as_bytes().iter().filter(|&&value| value == 64).count() > 128);
}

#[test]
fn with_one_sample_an_image_is_not_filtered_as_in_cycles() {
    let folder = tempfile::tempdir().unwrap();
    let one = BakeSettings { maps: vec![Map::Roughness], samples: Samples::ONE, ..settings(128, 128) };
    assert_eq!(baked(&lines(&folder, "image.color"), &one)[0].as_bytes(), [0; 128 * 128]);
}

#[test]
fn occlusion_from_a_fine_height_is_as_strong_at_any_size() {
    let graph = material(bsdf())
        .with("grit", Node::new("voronoi_texture").setting("voronoi_dimensions", "2D").input("scale", 150.0))
        .with("lift", Node::new("displacement").input("scale", 0.006).link("height", "grit.distance"))
        .with("out", Node::new("material_output").link("displacement", "lift.displacement"));
    let [small, large] = [128, 1024].map(|size| mean(&baked_map(&graph, Map::Ao, size)));
    assert!(large < 0.98);
    assert_close(&[small], &[large], 0.002);
}

#[test]
fn the_bevel_of_a_hard_disc_faces_straight_out_from_its_centre() {
    const SIZE: u32 = 256;
    let graph = material(bsdf().link("normal", "bump.normal"))
        .with("disc", Node::new("shape").input("softness", 0.0))
        .with("edge", Node::new("distance").input("width", 0.08).link("mask", "disc.factor"))
        .with("bump", Node::new("bump").input("distance", 0.16).link("height", "edge.bevel"));
    let mut errors = Vec::new();
    for (x, y, texel) in baked_map(&graph, Map::Normal, SIZE).enumerate_pixels() {
        let outward: Vec2 = vec2(x as f32 + 0.5, (SIZE - y) as f32 - 0.5) / SIZE as f32 - 0.5;
        if (0.34..0.38).contains(&outward.length()) {
            errors.push((Vec3::from(texel.0) * 2.0 - 1.0).truncate().angle_to(outward).to_degrees().powi(2));
        }
    }
    assert!(mean(&errors).sqrt() < 1.0, "{}°", mean(&errors).sqrt());
}
