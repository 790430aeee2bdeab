//! The filters that wear a pattern down, spread it or pick out its detail.

use glam::{IVec2, Vec2, ivec2, vec2};
use noiseloom::graph::Node;

use super::{Baked, around, assert_near, baked, hard, math, square, unwrapped, way};
use crate::support::{assert_close, mean};

const SIDE: u32 = 96;

/// A node's Radius is twice the standard deviation.
fn gaussian_mean(picture: &Baked, texel: IVec2, radius: f32) -> f32 {
    let in_texels = radius * picture.side as f32;
    let weight = |step: IVec2| (-2.0 * step.length_squared() as f32 / in_texels.powi(2)).exp();
    let steps = || square((2.0 * in_texels) as i32 + 1);
    steps().map(|step| weight(step) * picture.get(texel + step)).sum::<f32>() / steps().map(weight).sum::<f32>()
}

#[test]
fn slope_blur_gathers_the_values_on_a_walk_up_its_guide() {
    // The guide is a cone, which falls by 1 in a tenth of the tile. So the pattern slides away from the middle.
    let graph = |mode: &str| {
        let blur = Node::new("slope_blur").setting("mode", mode).input("strength", 0.08);
        around(blur.link("input", "n.factor").link("guide", "cone.value"))
            .with("disc", hard("CIRCLE", 0.5))
            .with("cone", math("MULTIPLY", "disc.distance", 10.0))
    };
    let noise = baked(&graph("MEAN"), "n.factor", 768);
    type Gather = fn(&[f32]) -> f32;
    let gathers: [(&str, Gather); 3] = [
        ("MEAN", mean),
        ("MIN", |values| values.iter().copied().fold(1.0, f32::min)),
        ("MAX", |values| values.iter().copied().fold(0.0, f32::max)),
    ];
    for (mode, gather) in gathers {
        let result = baked(&graph(mode), "f.result", 256);
        for texel in result.texels().step_by(53) {
            let inward = 0.5 - result.place(texel);
            if (0.12..0.45).contains(&inward.length()) {
                let on_the_way =
                    |step: u8| noise.at(result.place(texel) + inward.normalize() * 0.08 * f32::from(step) / 32.0);
                assert_near(result.get(texel), gather(&Vec::from_iter((0..=32).map(on_the_way))), 0.012);
            }
        }
    }
}

#[test]
fn drips_run_one_way_fade_evenly_and_wrap() {
    for (angle, direction) in [(0.0, Vec2::NEG_Y), (std::f32::consts::FRAC_PI_2, Vec2::X)] {
        let drips = Node::new("drips").input("length", 0.5).input("streaks", 0.0).input("angle", angle);
        let graph = around(drips.link("input", "box.factor")).with("box", hard("BOX", 0.25));
        let result = baked(&graph, "f.result", SIDE);
        let expected = result.each(|texel| {
            let from_middle = result.place(texel) - 0.5;
            let past_box = (from_middle.dot(direction) + 0.125).rem_euclid(1.0) - 0.25;
            f32::from(from_middle.perp_dot(direction).abs() < 0.125) * (1.0 - past_box / 0.5).clamp(0.0, 1.0)
        });
        assert_close(&result.values, &expected, 0.025);
    }
}

#[test]
fn a_blur_with_a_map_for_its_radius_is_the_gaussian_of_that_radius_at_each_texel() {
    let graph = around(Node::new("blur").link("input", "fine.factor").link("radius", "radius.value"))
        .with("fine", Node::new("noise_texture").input("scale", 9.0).input("detail", 0.0))
        .with("radius", math("MULTIPLY", "n.factor", 0.12));
    let [result, fine, radius] =
        ["f.result", "fine.factor", "radius.value"].map(|address| baked(&graph, address, SIDE));
    for texel in result.texels().step_by(13) {
        assert_near(result.get(texel), gaussian_mean(&fine, texel, radius.get(texel)), 0.025);
    }
}

#[test]
fn spread_gives_each_point_the_value_of_the_nearest_shape() {
    let dots = Node::new("scatter").link("input", "disc.factor").input("count", 3.0).input("size", 0.2);
    let graph =
        around(Node::new("spread").link("input", "dots.random")).with("dots", dots).with("disc", hard("CIRCLE", 1.0));
    let [result, dots] = ["f.result", "dots.random"].map(|address| baked(&graph, address, SIDE));
    let on_dots: Vec<_> = dots.texels().filter(|&texel| dots.get(texel) > 0.0).collect();
    for texel in result.texels().step_by(7) {
        let gap = |other: &IVec2| way(dots.place(texel), dots.place(*other)).length();
        let to_nearest = on_dots.iter().map(gap).fold(1.0, f32::min);
        let to_source = on_dots
            .iter()
            .filter(|&&other| (dots.get(other) - result.get(texel)).abs() < 1e-5)
            .map(gap)
            .fold(1.0, f32::min);
        assert_near(to_source, to_nearest, dots.texel_width());
    }
}

fn extreme_within(picture: &Baked, reach: i32, pick: fn(f32, f32) -> f32) -> Baked {
    let in_disc = |step: &IVec2| step.as_vec2().length() < reach as f32 + 0.3;
    let extreme = |texel| square(reach).filter(in_disc).map(|step| picture.get(texel + step)).reduce(pick).unwrap();
    Baked { side: picture.side, values: picture.each(extreme) }
}

#[test]
fn dilating_and_eroding_take_the_extreme_within_a_disc() {
    let graph = |operation: &str| {
        around(
            Node::new("dilate")
                .setting("operation", operation)
                .input("radius", 5.0 / SIDE as f32)
                .link("input", "n.factor"),
        )
    };
    let noise = baked(&graph("DILATE"), "n.factor", SIDE);
    let dilated = extreme_within(&noise, 5, f32::max);
    let eroded = extreme_within(&noise, 5, f32::min);
    let closed = extreme_within(&dilated, 5, f32::min);
    let opened = extreme_within(&eroded, 5, f32::max);
    for (operation, expected) in [("DILATE", dilated), ("ERODE", eroded), ("CLOSE", closed), ("OPEN", opened)] {
        assert_close(&baked(&graph(operation), "f.result", SIDE).values, &expected.values, 1e-6);
    }
}

#[test]
fn smoothing_rounds_a_bevels_creases_and_leaves_its_outline() {
    let bevel = |smoothing: f32| {
        let node = Node::new("distance").input("width", 0.3).input("smoothing", smoothing).link("mask", "box.factor");
        baked(&around(node).with("box", hard("BOX", 0.75)), "f.bevel", SIDE)
    };
    let [sharp, smooth] = [0.0, 1.0].map(bevel);
    assert!(sharp.texels().all(|texel| (sharp.get(texel) > 0.0) == (smooth.get(texel) > 0.0)));
    let crease = |bevel: &Baked| 2.0 * bevel.get(ivec2(30, 30)) - bevel.get(ivec2(29, 31)) - bevel.get(ivec2(31, 29));
    assert_near(crease(&sharp), 2.0 / SIDE as f32 / 0.3, 0.01);
    assert!(crease(&smooth).abs() < crease(&sharp) / 4.0);
}

#[test]
fn edge_detect_cuts_grout_of_an_even_width_between_flat_cells() {
    let cells = Node::new("voronoi_texture").setting("voronoi_dimensions", "2D").input("scale", 4.0);
    let graph = around(Node::new("edge_detect").input("width", 0.04).link("input", "cells.color"))
        .with("cells", cells.clone())
        .with("borders", cells.setting("feature", "DISTANCE_TO_EDGE"));
    let [distance, edges, borders] =
        ["f.distance", "f.edges", "borders.distance"].map(|address| baked(&graph, address, 192));
    assert_close(&distance.values, &borders.each(|texel| borders.get(texel) / 4.0 - 0.02), 1.0 / 192.0);
    assert_eq!(edges.values, distance.each(|texel| f32::from(distance.get(texel) < 0.0)));
}

#[test]
fn edges_by_contrast_are_as_bright_as_the_step_is_high() {
    let edges = |height: f32| {
        let node =
            Node::new("edge_detect").setting("mode", "CONTRAST").input("width", 0.05).link("input", "step.value");
        let graph = around(node).with("box", hard("BOX", 0.5)).with("step", math("MULTIPLY", "box.factor", height));
        baked(&graph, "f.edges", SIDE)
    };
    let [low, high] = [0.2, 0.6].map(edges);
    assert_near(high.at(vec2(0.25, 0.5)), 0.6, 0.1);
    assert_near(high.at(vec2(0.25, 0.5)) / low.at(vec2(0.25, 0.5)), 3.0, 1e-2);
    assert_close(&[high.at(vec2(0.5, 0.5)), high.at(vec2(0.05, 0.5))], &[0.0; 2], 1e-3);
}

#[test]
fn kuwahara_takes_out_noise_and_keeps_an_edge_that_a_blur_loses() {
    let noisy =
        Node::new("math").setting("operation", "MULTIPLY_ADD").link("value", "fine.factor").input("value_2", 0.3);
    let graph = |kind: &str| {
        around(Node::new(kind).input("radius", 0.06).link("input", "noisy.value"))
            .with("fine", Node::new("noise_texture").input("scale", 40.0))
            .with("box", hard("BOX", 0.5))
            .with("noisy", noisy.clone().link("value_3", "box.factor"))
    };
    let clean = baked(&graph("blur"), "box.factor", SIDE);
    let error = |kind: &str, address: &str| {
        let found = baked(&graph(kind), address, SIDE);
        mean(&found.each(|texel| (found.get(texel) - 0.15 - clean.get(texel)).abs()))
    };
    let [before, faceted, blurred] =
        [error("blur", "noisy.value"), error("kuwahara", "f.result"), error("blur", "f.result")];
    assert!(faceted < before / 2.0 && faceted < blurred / 3.0, "{before} {faceted} {blurred}");
}

#[test]
fn sharpen_and_high_pass_use_what_a_blur_takes_away() {
    let graph =
        |kind: &str| around(Node::new(kind).input("radius", 0.05).input("strength", 1.5).link("input", "n.factor"));
    let noise = baked(&graph("sharpen"), "n.factor", SIDE);
    let detail =
        Baked { side: noise.side, values: noise.each(|texel| noise.get(texel) - gaussian_mean(&noise, texel, 0.05)) };
    let sharpened = noise.each(|texel| noise.get(texel) + 1.5 * detail.get(texel));
    assert_close(&baked(&graph("sharpen"), "f.result", SIDE).values, &sharpened, 0.006);
    assert_close(
        &baked(&graph("high_pass"), "f.result", SIDE).values,
        &detail.each(|texel| 0.5 + 1.5 * detail.get(texel)),
        0.006,
    );
}

#[test]
fn without_seamless_nothing_runs_round_the_edge() {
    let graph =
        around(Node::new("drips").input("length", 1.0).link("input", "box.factor")).with("box", hard("BOX", 0.25));
    let above = |graph| mean(&baked(&graph, "f.result", SIDE).values[..SIDE as usize * 30]);
    assert!(above(graph.clone()) > 0.005);
    assert_eq!(above(unwrapped(graph)), 0.0);
}
