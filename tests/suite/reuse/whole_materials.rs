//! Splitting, changing, moving and warping a whole material.

use glam::ivec2;
use noiseloom::Map;
use noiseloom::graph::{Graph, Node};

use super::{map, normal_error_and_tilt, shown, with_material};
use crate::support::{assert_close, greatest_difference, output, texels};
use crate::toolkit::{around, assert_near, baked};

/// `m` is red and raised by the noise `n`. The graph shows what `node` makes of it.
fn through(node: Node) -> Graph {
    shown(
        with_material(around(node.link("material", "m.material")), "m", [1.0, 0.0, 0.0], "n.factor", 0.1),
        "f.material",
    )
}

#[test]
fn split_gives_what_the_maps_hold() {
    let graph = shown(through(Node::new("split_material")), "m.material");
    let channels = [
        ("base_color", Map::BaseColor),
        ("height", Map::Height),
        ("roughness", Map::Roughness),
        ("normal", Map::Normal),
    ];
    for (key, map) in channels {
        assert_close(
            &texels(&graph, output(&format!("f.{key}")), 16).concat(),
            &texels(&graph, map, 16).concat(),
            1e-5,
        );
    }
}

#[test]
fn set_channels_replaces_what_is_linked_and_nothing_else() {
    let untouched = through(Node::new("set_channels"));
    let graph = through(Node::new("set_channels").link("roughness", "xyz.x"));
    assert_eq!(map(&graph, Map::Roughness, 4).values[..4], [0.125, 0.375, 0.625, 0.875]);
    for kept in [Map::BaseColor, Map::Metallic, Map::Normal, Map::Height] {
        assert_close(&texels(&graph, kept, 16).concat(), &texels(&untouched, kept, 16).concat(), 1e-5);
    }
    assert_eq!(texels(&graph, Map::BaseColor, 1), [[1.0, 0.0, 0.0]]);
}

#[test]
fn a_new_height_brings_its_normals() {
    let other = Node::new("noise_texture").input("scale", 2.0).input("detail", 0.0);
    let graph = through(Node::new("set_channels").link("height", "other.factor")).with("other", other);
    assert_eq!(map(&graph, Map::Height, 16).values, baked(&graph, "other.factor", 16).values);
    let [error, tilt] = normal_error_and_tilt(&graph, 256);
    assert!(tilt > 10.0 && error < 0.5, "{error}° off, with a tilt of {tilt}°");
}

#[test]
fn at_half_the_size_it_repeats_twice_and_is_half_as_deep() {
    let moved = Node::new("transform_material").input("size", 0.5).input("offset_x", 0.25).input("offset_y", 0.25);
    let graph = through(moved);
    let [small, original] = [map(&graph, Map::Height, 64), baked(&graph, "n.factor", 32)];
    for texel in small.texels() {
        assert_near(small.get(texel), 0.05 * original.get(texel), 1e-4);
    }
}

#[test]
fn normals_turn_with_it() {
    let turned = Node::new("transform_material").input("size", 0.5).input("rotation", std::f32::consts::FRAC_PI_2);
    let [error, tilt] = normal_error_and_tilt(&through(turned), 512);
    assert!(tilt > 4.0 && error < 0.2, "{error}° off, with a tilt of {tilt}°");
}

#[test]
fn a_warp_by_one_vector_is_a_shift() {
    let push = Node::new("combine_xyz").input("x", 1.5).input("y", 0.5);
    let graph =
        through(Node::new("warp_material").link("vector", "push.vector").input("strength", 0.125)).with("push", push);
    let [warped, original] = [map(&graph, Map::Height, 32), baked(&graph, "n.factor", 32)];
    let expected = original.each(|texel| 0.1 * original.get(texel - ivec2(4, 0)));
    assert!(greatest_difference(&warped.values, &expected) < 1e-4);
}
