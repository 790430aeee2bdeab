//! Tiles, Flood Fill and Read At, and the outputs that they share with Scatter.

use std::collections::HashSet;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use noiseloom::graph::{Graph, Node};

use super::{around, assert_near, baked, baked_color, correlation, hard, math, unwrapped, way};

const SIDE: u32 = 192;

fn tiles(bond: &str) -> Node {
    Node::new("tiles").setting("bond", bond).input("columns", 2.0).input("rows", 4.0).input("gap", 0.03)
}

/// Each of the three nodes, with pieces that are upright boxes. Some lie across the edge of the tile.
fn boxes() -> [Graph; 3] {
    let bricks = tiles("RUNNING").input("rounding", 0.0);
    let scatter = Node::new("scatter").link("input", "full.value").input("count", 3.0).input("size", 0.7);
    let even = ["jitter", "rotation_variation"].into_iter().fold(scatter, |node, key| node.input(key, 0.0));
    [
        around(bricks.clone()),
        around(Node::new("flood_fill").link("mask", "bricks.mask")).with("bricks", bricks),
        around(even.input("row_offset", 0.5).input("aspect", 0.8))
            .with("full", Node::new("value").setting("value", 1.0)),
    ]
}

#[test]
fn scatter_tiles_and_flood_fill_each_say_the_same_things_about_a_piece() {
    for graph in boxes() {
        let [mask, random, gradient, distance] =
            ["f.mask", "f.random", "f.gradient", "f.distance"].map(|address| baked(&graph, address, SIDE));
        let [color, uv, centre, size] =
            ["f.random_color", "f.uv", "f.center", "f.size"].map(|address| baked_color(&graph, address, SIDE));
        let slack = 1.5 * mask.texel_width();
        let islands = mask.islands();
        assert!(islands.len() >= 8);
        let mut slopes = Vec::new();
        for island in &islands {
            let [inner_low, inner_high] = mask.bounds(island);
            let half_joint = if &*graph.nodes["f"].kind == "tiles" { 0.015 } else { 0.0 };
            let [low, high] = [inner_low - half_joint, inner_high + half_joint];
            for &texel in island {
                assert_eq!((random.get(texel), color.get(texel)), (random.get(island[0]), color.get(island[0])));
                assert!(way(Vec3::from(centre.get(texel)).xy(), low.midpoint(high)).length() < slack);
                assert!(Vec3::from(size.get(texel)).xy().abs_diff_eq(high - low, slack));
                let within = mask.place(texel) - low;
                assert!((Vec3::from(uv.get(texel)).xy() * (high - low)).abs_diff_eq(within, slack));
                assert_near(distance.get(texel), within.min(high - low - within).min_element() - half_joint, slack);
            }
            // A plane has the same value halfway between any two opposite corners.
            let corner = |x: f32, y: f32| gradient.at(low + (high - low) * vec2(x, y));
            assert_near(corner(0.1, 0.1) + corner(0.9, 0.9), 1.0, 0.08);
            let slope = vec2(corner(0.9, 0.1) - corner(0.1, 0.1), corner(0.1, 0.9) - corner(0.1, 0.1)) / 0.8;
            assert_near(slope.abs().element_sum(), 1.0, 0.08);
            slopes.push(slope.normalize());
        }
        assert!(slopes.iter().sum::<Vec2>().length() < 0.7 * slopes.len() as f32, "they all tilt one way");
        let distinct: HashSet<_> = islands.iter().map(|island| color.get(island[0]).map(f32::to_bits)).collect();
        assert_eq!(distinct.len(), islands.len());
        assert!(
            mask.texels().all(|texel| mask.is_lit(texel) || random.get(texel) == 0.0 && distance.get(texel) <= 0.0)
        );
    }
}

#[test]
fn each_bond_has_as_many_pieces_as_a_bricklayer_would_count_and_joints_as_wide_as_asked() {
    // A course of headers has two for each stretcher. A basket's square holds as many planks as they are long.
    for (node, count) in [
        (tiles("RUNNING"), Some(8)),
        (tiles("STACK"), Some(8)),
        (tiles("ENGLISH"), Some(2 * 2 + 2 * 4)),
        (tiles("FLEMISH"), Some(4 * 2 * 2)),
        (tiles("ASHLAR"), None),
        (tiles("HERRINGBONE").setting("diagonal", false).input("ratio", 2.0), None),
        (tiles("HERRINGBONE").input("ratio", 3.0), Some(2 * 2 * 2 * 3)),
        (tiles("CHEVRON"), Some(2 * 2 * 4)),
        (tiles("BASKET").input("ratio", 3.0), Some(2 * 2 * 3)),
        (tiles("HEXAGON").input("columns", 7.0), Some(7 * 8)),
    ] {
        let name = format!("{:?}", node.settings);
        let graph = around(node.input("rounding", 0.0));
        let [mask, random, distance] = ["f.mask", "f.random", "f.distance"].map(|address| baked(&graph, address, SIDE));
        let islands = mask.islands();
        assert!(count.is_none_or(|count| count == islands.len()), "{name} has {}", islands.len());
        for island in &islands {
            assert!(island.iter().all(|&texel| random.get(texel) == random.get(island[0])), "{name}");
        }
        let distinct: HashSet<_> = islands.iter().map(|island| random.get(island[0]).to_bits()).collect();
        assert_eq!(distinct.len(), islands.len(), "{name}");

        for texel in mask.texels().step_by(997).filter(|&texel| mask.is_lit(texel)) {
            assert_near(distance.get(texel), mask.distance_to_outline(texel), mask.texel_width());
        }
        let narrowest_joint = mask.texels().step_by(31).filter(|&texel| mask.is_lit(texel)).flat_map(|texel| {
            let is_other = |step| mask.is_lit(texel + step) && random.get(texel + step) != random.get(texel);
            super::square(8).filter(|&step| is_other(step)).map(|step| step.as_vec2().length()).reduce(f32::min)
        });
        assert_near(narrowest_joint.fold(f32::MAX, f32::min) / SIDE as f32, 0.03, 1.5 * mask.texel_width());
    }
}

#[test]
fn herringbone_planks_are_all_one_size_and_half_lie_each_way() {
    for diagonal in [false, true] {
        let planks = tiles("HERRINGBONE").setting("diagonal", diagonal).input("ratio", 3.0).input("gap", 0.0);
        let graph = around(planks.input("rounding", 0.0));
        let size = baked_color(&graph, "f.size", SIDE);
        for [length, width, _] in size.values.into_iter().filter(|size| size[0] > 0.0) {
            assert_near(length / width, 3.0, 1e-3);
        }
        assert_near(baked(&graph, "f.crosswise", SIDE).area(), 0.5, 0.02);
    }
}

#[test]
fn a_weave_passes_over_and_under_as_often_as_asked() {
    for (over, under) in [(1, 1), (2, 1), (2, 2)] {
        let weave = Node::new("tiles").setting("bond", "WEAVE").input("over", over as f32).input("under", under as f32);
        let is_weft = baked(&around(weave), "f.crosswise", SIDE);
        for column in 0..12 {
            let on_top = |row: i32| is_weft.at((vec2(column as f32, row as f32) + 0.5) / 12.0) < 0.5;
            assert_eq!((0..over + under).filter(|&row| on_top(row)).count() as i32, over);
            assert!((0..12).all(|row| on_top(row) == on_top(row + over + under)));
        }
    }
}

#[test]
fn gap_and_bevel_take_maps() {
    let stack = tiles("STACK").input("rounding", 0.0).input("tilt", 0.0).input("height_variation", 0.0);
    let graph = around(stack.setting("profile", "LINEAR").link("gap", "wide.value").link("bevel", "wide.value"))
        .with("wide", math("MULTIPLY", "n.factor", 0.08));
    let [height, wide] = ["f.height", "wide.value"].map(|address| baked(&graph, address, SIDE));
    let expected = height.each(|texel| {
        let in_brick = (height.place(texel) * vec2(2.0, 4.0)).fract();
        let to_middle_of_joint = (in_brick.min(1.0 - in_brick) / vec2(2.0, 4.0)).min_element();
        (to_middle_of_joint / wide.get(texel) - 0.5).clamp(0.0, 1.0)
    });
    crate::support::assert_close(&height.values, &expected, 1e-3);
}

fn island_count(graph: &Graph, side: u32) -> usize {
    let colors = baked_color(graph, "f.random_color", side).values.into_iter().filter(|&color| color != [0.0; 3]);
    colors.map(|color| color.map(f32::to_bits)).collect::<HashSet<_>>().len()
}

#[test]
fn an_island_across_the_seam_is_one_and_without_seamless_it_is_cut() {
    let corner =
        Node::new("math").setting("operation", "MAXIMUM").link("value", "left.factor").link("value_2", "right.factor");
    let graph = around(Node::new("flood_fill").link("mask", "both.value"))
        .with("left", hard("CIRCLE", 0.4).input("position_x", 0.0).input("position_y", 0.0))
        .with("right", hard("CIRCLE", 0.4).input("position_x", 1.0).input("position_y", 0.0))
        .with("both", corner);
    assert_eq!(island_count(&graph, 64), 1);
    assert!(
        Vec3::from(baked_color(&graph, "f.size", 64).at(Vec2::splat(0.95))).xy().abs_diff_eq(Vec2::splat(0.4), 0.03)
    );
    assert_eq!(island_count(&unwrapped(graph), 64), 2);
}

#[test]
fn flood_fill_finds_the_islands_that_a_plain_search_does() {
    // It never looks at fewer texels than this.
    const SIDE: u32 = 1024;

    let graph = around(Node::new("flood_fill").link("mask", "n.factor").input("threshold", 0.53))
        .with("n", Node::new("noise_texture").input("scale", 9.0).input("detail", 2.0))
        .with("above", math("GREATER_THAN", "n.factor", 0.53));
    let islands = baked(&graph, "above.value", SIDE).islands();
    let random = baked(&graph, "f.random", SIDE);
    assert!(islands.iter().all(|island| island.iter().all(|&texel| random.get(texel) == random.get(island[0]))));
    let distinct: HashSet<_> = islands.iter().map(|island| random.get(island[0]).to_bits()).collect();
    assert_eq!(distinct.len(), islands.len());
    assert!(islands.len() > 15);
}

#[test]
fn most_islands_keep_their_random_number_at_another_size() {
    let cells = Node::new("voronoi_texture").setting("feature", "DISTANCE_TO_EDGE").setting("voronoi_dimensions", "2D");
    let graph =
        around(Node::new("flood_fill").link("mask", "cells.distance").input("threshold", 0.05)).with("cells", cells);
    let [small, large] = [256, 700].map(|side| baked(&graph, "f.random", side));
    let mask = baked(&graph, "f.mask", 256);
    let centres: Vec<_> = mask.islands().iter().map(|island| mask.centroid(island)).collect();
    let kept = centres.iter().filter(|&&centre| small.at(centre) == large.at(centre)).count();
    assert!(centres.len() == 25 && kept >= 23, "{kept} of {}", centres.len());
}

#[test]
fn read_at_gives_each_piece_the_value_at_its_centre() {
    for graph in boxes() {
        let graph = graph.with("read", Node::new("read_at").link("input", "n.factor").link("place", "f.center"));
        let [mask, noise, read] = ["f.mask", "n.factor", "read.result"].map(|address| baked(&graph, address, SIDE));
        let islands = mask.islands();
        let at_centres: Vec<_> = islands.iter().map(|island| noise.at(mask.centroid(island))).collect();
        let found: Vec<_> = islands.iter().map(|island| read.get(island[0])).collect();
        crate::support::assert_close(&found, &at_centres, 0.03);
        assert!(correlation(&found, &at_centres) > 0.95);
        assert!(
            islands
                .iter()
                .all(|island| island.iter().all(|&texel| (read.get(texel) - read.get(island[0])).abs() < 1e-5))
        );
    }
}
