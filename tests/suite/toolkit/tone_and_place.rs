//! Levels, Coverage and Select Band; Warp along a direction, and the symmetries.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use noiseloom::graph::Node;

use super::{around, assert_near, baked, hard, math, unwrapped};
use crate::support::{assert_close, mean};

const SIDE: u32 = 100;

/// What a node makes of the greys from 0 to 1.
fn response(node: Node, address: &str) -> impl Fn(f32) -> f32 + use<> {
    // The middles of these texels are whole hundredths.
    let graph = unwrapped(around(node.link("input", "grey.value"))).with("grey", math("SUBTRACT", "xyz.x", 0.005));
    let picture = baked(&graph, address, SIDE);
    move |grey| picture.at(vec2(grey + 0.005, 0.5))
}

#[test]
fn levels_takes_black_middle_and_white_to_the_ends_and_the_middle_of_its_output() {
    let levels = Node::new("levels").input("black", 0.2).input("white", 0.7).input("middle", 0.2);
    let adjusted = response(levels.input("output_black", 0.1).input("output_white", 0.9), "f.result");
    assert_close(&[0.0, 0.19, 0.3, 0.7, 0.9].map(adjusted), &[0.1, 0.1, 0.5, 0.9, 0.9], 1e-3);
    let inverted = response(Node::new("levels").input("black", 1.0).input("white", 0.0), "f.result");
    assert_close(&[0.1, 0.6].map(inverted), &[0.9, 0.4], 1e-4);
    let step = response(Node::new("levels").input("black", 0.5).input("white", 0.5), "f.result");
    assert_eq!([0.48, 0.52].map(step), [0.0, 1.0]);
}

#[test]
fn select_band_is_lit_within_its_width_and_fades_inward() {
    let band = Node::new("select_band").input("position", 0.3).input("width", 0.2).input("softness", 0.4);
    assert_close(
        &[0.19, 0.22, 0.25, 0.3, 0.38, 0.41].map(response(band, "f.mask")),
        &[0.0, 0.5, 1.0, 1.0, 0.5, 0.0],
        1e-3,
    );
}

#[test]
fn coverage_covers_the_share_that_is_asked_for_with_the_brightest_parts() {
    // The eighth power crowds most of the values near 0, and a few far from it.
    for (power, share) in [(1.0, 0.0), (1.0, 0.3), (8.0, 0.05), (8.0, 0.8), (1.0, 1.0)] {
        let coverage = Node::new("coverage").input("coverage", share).link("input", "crowded.value");
        let graph = around(coverage.clone()).with("crowded", math("POWER", "n.factor", power));
        assert_near(mean(&baked(&graph, "f.mask", SIDE).values), share, 0.01);

        let graph = graph.with("f", coverage.input("softness", 0.0));
        let [mask, noise] = ["f.mask", "n.factor"].map(|address| baked(&graph, address, SIDE));
        let side = |is_lit: bool| {
            mask.texels()
                .filter(|&texel| mask.is_lit(texel) == is_lit)
                .map(|texel| noise.get(texel))
                .collect::<Vec<_>>()
        };
        assert!(side(true).into_iter().fold(1.0, f32::min) >= side(false).into_iter().fold(0.0, f32::max));
    }
}

#[test]
fn coverage_takes_patches_of_a_wide_plateau_and_leaves_small_ones_whole() {
    let graph = |source: &str, share: f32| {
        around(Node::new("coverage").input("coverage", share).input("softness", 0.0).link("input", source))
            .with("checks", Node::new("checker_texture").input("scale", 4.0))
            .with("tiles", Node::new("tiles").input("gap", 0.0).input("rounding", 0.0))
    };
    let checks = baked(&graph("checks.factor", 0.0), "checks.factor", SIDE);
    for share in [0.3, 0.7] {
        let mask = baked(&graph("checks.factor", share), "f.mask", SIDE);
        assert_near(mask.area(), share, 0.04);
        assert!(mask.texels().all(|texel| (mask.get(texel) - checks.get(texel)) * (share - 0.5) >= 0.0));
    }
    let [mask, random] = ["f.mask", "tiles.random"].map(|address| baked(&graph("tiles.random", 0.31), address, SIDE));
    let covered: Vec<_> = mask.texels().filter(|&texel| mask.is_lit(texel)).map(|texel| random.get(texel)).collect();
    let least = covered.into_iter().fold(1.0, f32::min);
    assert_eq!(mask.values, random.each(|texel| f32::from(random.get(texel) >= least)));
}

#[test]
fn a_directional_warp_pushes_one_way_by_its_amount() {
    let warp = Node::new("warp").setting("mode", "DIRECTION").input("angle", FRAC_PI_2).input("strength", 0.4);
    let graph = around(warp.link("input", "disc.factor").link("amount", "full.value"))
        .with("disc", hard("CIRCLE", 0.3))
        .with("full", Node::new("value").setting("value", 1.0));
    let result = baked(&graph, "f.result", SIDE);
    assert!(result.centroid(&result.islands()[0]).abs_diff_eq(vec2(0.5, 0.7), 1e-3));
}

/// Checks that a node shows its input as read at `source` of each place, or black where there is none.
#[track_caller]
fn assert_reads(node: Node, source: impl Fn(Vec2) -> Option<Vec2>) {
    let graph = around(node.link("input", "n.factor"));
    let noise = baked(&graph, "n.factor", 1000);
    let result = baked(&graph, "f.result", 50);
    let expected = result.each(|texel| source(result.place(texel)).map_or(0.0, |place| noise.at(place)));
    assert_close(&result.values, &expected, 0.006);
}

#[test]
fn a_mirror_shows_one_half_twice() {
    let lower = |place: Vec2| place.min(1.0 - place);
    assert_reads(Node::new("mirror"), |place| Some(vec2(lower(place).x, place.y)));
    assert_reads(Node::new("mirror").setting("axis", "Y").setting("flip", true), |place| {
        Some(vec2(place.x, 1.0 - lower(place).y))
    });
    assert_reads(Node::new("mirror").setting("axis", "BOTH").input("offset", 0.1), |place| Some(lower(place) + 0.1));
}

#[test]
fn polar_bends_the_pattern_clockwise_round_a_ring_with_its_middle_at_the_top() {
    assert_reads(Node::new("polar").input("count", 3.0).input("inner_radius", 0.1).input("radius", 0.4), |place| {
        let outward = ((place - 0.5).length() - 0.1) / 0.3;
        let clockwise = (place - 0.5).angle_to(Vec2::Y) / TAU;
        (0.0..=1.0).contains(&outward).then_some(vec2(clockwise * 3.0 + 0.5, outward))
    });
}

#[test]
fn a_kaleidoscope_reflects_one_wedge_all_round() {
    assert_reads(Node::new("kaleidoscope").input("count", 4.0), |place| {
        let from_middle = (place - 0.5).abs();
        Some(vec2(-from_middle.min_element(), from_middle.max_element()) + 0.5)
    });
}
