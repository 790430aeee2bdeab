//! Scatter's maps, placings, stamps and ground.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};
use noiseloom::Map;
use noiseloom::graph::{Graph, Node};

use super::{around, assert_near, baked, baked_color, hard, math, way};
use crate::support::{assert_close, mean, texels};

const SIDE: u32 = 256;

/// Copies that are all alike, one in the middle of each cell.
fn even(count: f32, size: f32) -> Node {
    let node = Node::new("scatter").link("input", "stamp.factor").input("count", count).input("size", size);
    let variations = ["jitter", "size_variation", "rotation_variation", "value_variation"];
    variations.into_iter().fold(node, |node, key| node.input(key, 0.0))
}

fn of_discs(scatter: Node) -> Graph {
    around(scatter).with("stamp", hard("CIRCLE", 1.0))
}

fn centres(graph: &Graph) -> Vec<Vec2> {
    let result = baked(graph, "f.result", SIDE);
    result.islands().iter().map(|island| result.centroid(island)).collect()
}

#[test]
fn a_density_map_keeps_or_drops_whole_copies() {
    let strewn = even(8.0, 0.6).input("jitter", 0.3);
    let everywhere = centres(&of_discs(strewn.clone()));
    let graph = of_discs(strewn.link("density", "patch.value")).with("patch", math("GREATER_THAN", "n.factor", 0.5));
    let [result, noise] = ["f.result", "n.factor"].map(|address| baked(&graph, address, SIDE));
    for island in result.islands() {
        assert_near(island.len() as f32 / (PI * (0.3 / 8.0 * SIDE as f32).powi(2)), 1.0, 0.04);
    }
    for &centre in everywhere.iter().filter(|&&centre| (noise.at(centre) - 0.5).abs() > 0.01) {
        assert_eq!(result.at(centre) > 0.5, noise.at(centre) > 0.5);
    }
    assert!((16..48).contains(&result.islands().len()));
}

#[test]
fn maps_turn_and_size_each_copy_as_a_whole() {
    let mapped = even(5.0, 1.0).link("rotation", "turn.value").link("size", "large.value");
    let graph = around(mapped)
        .with("stamp", hard("BOX", 1.0).input("aspect", 0.2))
        .with("turn", math("MULTIPLY", "n.factor", 12.0))
        .with("large", math("MULTIPLY", "n.factor", 1.2));
    // The middles of this picture's texels are those of the cells.
    let noise = baked(&graph, "n.factor", 5);
    let result = baked(&graph, "f.result", SIDE);
    let expected = result.each(|texel| {
        let place = result.place(texel);
        let in_cell = (place * 5.0).fract() - 0.5;
        let on_copy = Vec2::from_angle(-12.0 * noise.at(place)).rotate(in_cell) / (1.2 * noise.at(place));
        f32::from(on_copy.abs().cmple(vec2(0.5, 0.1)).all())
    });
    let wrong = result.values.iter().zip(&expected).filter(|(a, b)| a != b).count();
    assert!(wrong < 10 && mean(&expected) > 0.05, "{wrong} texels differ");
}

#[test]
fn copies_of_any_reach_are_whole() {
    for placing in ["GRID", "POISSON", "CIRCLE"] {
        for size in [0.8, 3.0, 9.0] {
            let scatter = even(12.0, size).setting("placing", placing).setting("combine", "ADD");
            let scatter = scatter.input("rotation_variation", 1.0).input("jitter", 1.0);
            let graph = around(scatter).with("stamp", hard("BOX", 2.0));
            let (copies, cell) = if placing == "CIRCLE" { (12.0, TAU * 0.35 / 12.0) } else { (144.0, 1.0 / 12.0) };
            // A circle's copies are laid once, so they must be smaller than the tile.
            if size * cell < 0.7 || placing != "CIRCLE" {
                assert_near(mean(&baked(&graph, "f.result", 96).values) / (copies * (size * cell).powi(2)), 1.0, 0.02);
            }
        }
    }
}

#[test]
fn rows_have_a_count_and_an_offset_of_their_own() {
    let found = centres(&of_discs(even(3.0, 0.3).input("rows", 8.0).input("row_offset", 0.25)));
    assert_eq!(found.len(), 24);
    for (column, row) in (0..24u8).map(|index| (f32::from(index % 3), f32::from(index / 3))) {
        let expected = vec2((column + 0.5 + row * 0.25) / 3.0, (row + 0.5) / 8.0);
        assert!(found.iter().any(|&centre| way(centre, expected).length() < 0.003));
    }
    let odd = centres(&of_discs(even(3.0, 0.3).input("row_offset", 0.5)));
    assert!(odd.iter().all(|&centre| odd.iter().filter(|&&other| way(centre, other).x.abs() < 0.01).count() == 1));
}

#[test]
fn poisson_copies_keep_apart_and_show_no_rows() {
    let found = centres(&of_discs(even(12.0, 0.3).setting("placing", "POISSON")));
    assert_eq!(found.len(), 144);
    let gaps = found.iter().enumerate().flat_map(|(index, &a)| found[..index].iter().map(move |&b| way(a, b).length()));
    assert!(gaps.fold(1.0, f32::min) > 0.6 / 12.0);
    // Points in rows would all have the same phase, and these sums would be 144.
    for axis in 0..2 {
        let in_step: Vec2 = found.iter().map(|centre| Vec2::from_angle(centre[axis] * 12.0 * TAU)).sum();
        assert!(in_step.length() < 45.0, "{in_step}");
    }
}

#[test]
fn copies_on_a_circle_are_evenly_spaced_and_face_outward() {
    let ring = even(7.0, 0.6).setting("placing", "CIRCLE").input("radius", 0.3);
    let graph = around(ring).with("stamp", hard("BOX", 0.2).input("aspect", 5.0));
    let result = baked(&graph, "f.result", SIDE);
    assert_eq!(result.islands().len(), 7);
    for step in 0..7u8 {
        let outward = Vec2::from_angle(TAU * f32::from(step) / 7.0).perp();
        let at = |radius: f32, aside: f32| result.at(outward * radius + outward.perp() * aside + 0.5);
        assert_eq!([at(0.24, 0.0), at(0.36, 0.0), at(0.3, 0.04), at(0.4, 0.0)], [1.0, 1.0, 0.0, 0.0]);
    }
}

#[test]
fn each_copy_is_one_of_the_stamps_and_has_its_color() {
    let scatter = even(8.0, 0.8).setting("stamps", 2.0).setting("carries", "RGBA").link("input_2", "second.factor");
    let colored =
        scatter.input("color", [1.0, 0.0, 0.0]).input("color_2", [0.0, 1.0, 0.0]).input("background", [0.0, 0.0, 1.0]);
    let graph = of_discs(colored).with("second", hard("BOX", 0.5));
    let result = baked(&graph, "f.result", SIDE);
    let color = baked_color(&graph, "f.color", SIDE);
    let mut discs = 0;
    for island in result.islands() {
        let is_disc = island.len() > 300;
        discs += usize::from(is_disc);
        assert!(island.iter().all(|&texel| color.get(texel) == [f32::from(is_disc), f32::from(!is_disc), 0.0]));
    }
    assert!((20..45).contains(&discs));
    assert!(result.texels().all(|texel| result.is_lit(texel) || color.get(texel) == [0.0, 0.0, 1.0]));
}

#[test]
fn a_stamps_material_comes_whole_and_its_normal_turns_with_the_copy() {
    let scatter = even(1.0, 0.8).setting("carries", "SHADER").input("rotation", PI / 2.0);
    let graph = of_discs(scatter.link("shader", "steel.bsdf").link("background", "clay.bsdf"))
        .with("slope", Node::new("bump").input("distance", 0.5).link("height", "xyz.x"))
        .with(
            "steel",
            Node::new("principled_bsdf").input("metallic", 1.0).input("roughness", 0.2).link("normal", "slope.normal"),
        )
        .with("clay", Node::new("principled_bsdf").input("roughness", 0.9))
        .with("out", Node::new("material_output").link("surface", "f.shader"));
    let [middle, corner] = [4 * 9 + 4, 0];
    let [metallic, roughness, normal] = [Map::Metallic, Map::Roughness, Map::Normal].map(|map| texels(&graph, map, 9));
    assert_close(
        &[metallic[middle][0], roughness[middle][0], metallic[corner][0], roughness[corner][0]],
        &[1.0, 0.2, 0.0, 0.9],
        1e-3,
    );
    // The stamp rises to the right by a quarter, so its copy rises upward.
    let leaning = glam::vec3(0.0, -0.25, 1.0).normalize();
    assert_close(&normal[middle], &leaning.to_array(), 2e-3);
    assert_close(&normal[corner], &[0.0, 0.0, 1.0], 1e-3);
}

#[test]
fn a_stamp_knows_its_copys_random_number() {
    let scatter = even(6.0, 0.9).link("input", "dimmed.value");
    let dimmed =
        Node::new("math").setting("operation", "MULTIPLY").link("value", "stamp.factor").link("value_2", "copy.random");
    let graph = of_discs(scatter).with("copy", Node::new("copy_info")).with("dimmed", dimmed);
    let [result, random] = ["f.result", "f.random"].map(|address| baked(&graph, address, 96));
    assert_close(&result.values, &random.values, 1e-6);
    assert!(super::deviation(&baked(&graph, "f.result", 6).values) > 0.2);
    assert_eq!(baked(&graph, "copy.random", 1).values, [0.5]);
}

#[test]
fn a_copy_lies_level_at_its_centres_height_or_drapes_over_the_ground() {
    for drape in [0.0, 0.4, 1.0] {
        let lying = even(3.0, 0.9).setting("combine", "GROUND").input("thickness", 0.05).input("drape", drape);
        let graph = of_discs(lying.link("ground", "n.factor"));
        let [result, ground] = ["f.result", "n.factor"].map(|address| baked(&graph, address, 99));
        let expected = result.each(|texel| {
            let centre = ((result.place(texel) * 3.0).floor() + 0.5) / 3.0;
            let base = ground.at(centre) + (ground.get(texel) - ground.at(centre)) * drape;
            let is_on_copy = centre.distance(result.place(texel)) < 0.15;
            if is_on_copy { ground.get(texel).max(base + 0.05) } else { ground.get(texel) }
        });
        assert_close(&result.values, &expected, 1e-4);
    }
}
