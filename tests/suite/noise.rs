//! The rules of the Noise Texture that people know.

use noiseloom::graph::{Graph, Node};
use proptest::prelude::*;

use crate::support::{assert_close, constant, greys, output, seeded};

const SIZE: u32 = 24;

fn noise() -> Node {
    Node::new("noise_texture")
}

fn raw() -> Node {
    noise().setting("normalize", false)
}

fn picture(node: Node) -> Vec<f32> {
    greys(&Graph::default().with("n", node), output("n.factor"), SIZE)
}

fn at(point: [f32; 3], node: Node) -> f32 {
    let point = Node::new("combine_xyz").input("x", point[0]).input("y", point[1]).input("z", point[2]);
    constant(&Graph::default().with("point", point).with("n", node.link("vector", "point.vector")), "n.factor")[0]
}

#[test]
fn detail_0_is_one_octave() {
    let one = picture(raw().input("detail", 0.0));
    assert_eq!(one, picture(raw().input("detail", 0.0).input("roughness", 1.0).input("lacunarity", 3.7)));
    // Blender's value at this point.
    assert_close(&[at([0.31, -1.73, 2.47], raw().input("detail", 0.0).input("scale", 1.0))], &[-0.357_261], 1e-5);
}

#[test]
fn detail_2_is_three_octaves() {
    let octaves = [5.0, 10.0, 20.0].map(|scale| picture(raw().input("detail", 0.0).input("scale", scale)));
    let sum: Vec<_> =
        (0..octaves[0].len()).map(|i| octaves[0][i] + octaves[1][i] / 2.0 + octaves[2][i] / 4.0).collect();
    assert_close(&picture(raw().input("detail", 2.0)), &sum, 1e-5);
}

#[test]
fn detail_2_and_a_half_lies_halfway_between_2_and_3() {
    let [two, between, three] = [2.0, 2.5, 3.0].map(|detail| picture(noise().input("detail", detail)));
    assert_ne!(two, three);
    assert_close(&between, &two.iter().zip(&three).map(|(a, b)| (a + b) / 2.0).collect::<Vec<_>>(), 1e-6);
}

#[test]
fn two_dimensions_ignore_z() {
    let flat = |z| at([0.31, -1.73, z], noise().setting("noise_dimensions", "2D"));
    assert_eq!(flat(0.0), flat(7.3));
    assert_ne!(at([0.31, -1.73, 0.0], noise()), at([0.31, -1.73, 7.3], noise()));
}

#[test]
fn the_noise_repeats_after_100000() {
    let one = |x| at([x, 0.25, 0.75], noise().input("scale", 1.0).input("detail", 0.0));
    assert_eq!(one(100_003.25), one(3.25));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_noise_is_a_half_at_whole_coordinates(point in [-99..99, -99..99, -99..99], dimensions in "[234]D") {
        let node = noise().setting("noise_dimensions", dimensions.as_str()).input("scale", 1.0).input("detail", 5.0);
        prop_assert_eq!(at(point.map(|axis: i32| axis as f32), node), 0.5);
    }

    #[test]
    fn normalised_fbm_stays_within_0_to_1(detail in 0f32..8.0, roughness in 0f32..1.0, scale in 1f32..40.0, dimensions in "[234]D") {
        let node = noise().setting("noise_dimensions", dimensions.as_str()).input("detail", detail).input("roughness", roughness).input("scale", scale);
        prop_assert!(picture(node).iter().all(|value| (0.0..=1.0).contains(value)));
    }

    #[test]
    fn raw_fbm_stays_within_its_octave_count(detail in 0f32..8.0, roughness in 0f32..=1.0, scale in 1f32..40.0) {
        let values = picture(raw().input("detail", detail).input("roughness", roughness).input("scale", scale));
        prop_assert!(values.iter().all(|value| value.abs() <= detail + 1.0));
        prop_assert!(values.iter().any(|&value| value < 0.0));
    }
}
