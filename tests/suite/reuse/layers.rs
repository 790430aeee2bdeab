//! The Layer node.

use glam::IVec2;
use noiseloom::Map;
use noiseloom::graph::{Graph, Node};

use super::{map, normal_error_and_tilt, shown, with_material};
use crate::support::{greatest_difference, mean};
use crate::toolkit::{Baked, assert_near, baked, correlation, deviation};

const SIDE: u32 = 128;
const MODES: [&str; 5] = ["HOLLOWS", "TOPS", "LEDGES", "FLATS", "MASK"];

fn layer(mode: &str, amount: f32) -> Node {
    let layer = Node::new("layer").setting("mode", mode).input("amount", amount);
    layer.link("below", "ground.material").link("above", "cover.material")
}

/// Black hills, and a white cover with a finer relief.
fn hills_under(layer: Node) -> Graph {
    let noise = |scale: f32| Node::new("noise_texture").input("scale", scale).input("detail", 0.0);
    let graph = Graph { seamless: true, ..Graph::new("m") }.with("hills", noise(4.0)).with("fine", noise(32.0));
    let graph = with_material(graph, "ground", [0.0; 3], "hills.factor", 0.2);
    let graph = with_material(graph, "cover", [1.0; 3], "fine.factor", 0.02);
    shown(graph.with("layer", layer), "layer.material")
}

fn mask(graph: &Graph) -> Baked {
    baked(graph, "layer.mask", SIDE)
}

/// The share of texels that are covered if and only if their score is among the highest.
fn agreement(mask: &Baked, scores: &[f32], share: f32) -> f32 {
    let mut sorted = scores.to_vec();
    sorted.sort_by(f32::total_cmp);
    let threshold = sorted[((1.0 - share) * sorted.len() as f32) as usize];
    let agrees = mask.values.iter().zip(scores).filter(|&(&mask, &score)| (mask > 0.5) == (score > threshold));
    agrees.count() as f32 / scores.len() as f32
}

#[test]
fn amount_is_the_share_that_is_covered_and_the_mask_is_what_shows() {
    for mode in MODES {
        for amount in [0.0, 0.2, 0.7, 1.0] {
            let graph = hills_under(layer(mode, amount));
            let mask = mask(&graph);
            let tolerance = if amount == 0.0 || amount == 1.0 { 0.0 } else { 0.025 };
            assert_near(mean(&mask.values), amount, tolerance);
            assert!(greatest_difference(&map(&graph, Map::BaseColor, SIDE).values, &mask.values) < 1e-5, "{mode}");
        }
    }
}

#[test]
fn without_breakup_it_follows_the_height_or_the_slope() {
    let hills = baked(&hills_under(layer("MASK", 0.0)), "hills.factor", SIDE);
    let rise = |texel, way| hills.get(texel + way) - hills.get(texel - way);
    let scores = [
        ("HOLLOWS", hills.each(|texel| -hills.get(texel))),
        ("TOPS", hills.values.clone()),
        // A ledge faces up, so the height grows down the rows.
        ("LEDGES", hills.each(|texel| rise(texel, IVec2::Y))),
        ("FLATS", hills.each(|texel| -rise(texel, IVec2::X).hypot(rise(texel, IVec2::Y)))),
    ];
    for (mode, scores) in scores {
        let agreement = agreement(&mask(&hills_under(layer(mode, 0.3).input("breakup", 0.0))), &scores, 0.3);
        assert!(agreement > 0.95, "{mode}: {agreement}");
    }
}

#[test]
fn nothing_lies_where_the_mask_is_black() {
    for mode in MODES {
        let disc = crate::toolkit::hard("CIRCLE", 0.6);
        let graph = hills_under(layer(mode, 0.6).link("mask", "disc.factor")).with("disc", disc);
        let [mask, disc] = ["layer.mask", "disc.factor"].map(|output| baked(&graph, output, SIDE));
        assert!(mask.texels().all(|texel| disc.get(texel) > 0.0 || mask.get(texel) == 0.0), "{mode}");
        assert!(mask.area() > 0.3 * disc.area(), "{mode}");
    }
}

#[test]
fn bare_ground_is_untouched_and_the_cover_lies_above_it_with_its_own_relief() {
    let graph =
        hills_under(layer("HOLLOWS", 0.5).input("thickness", 0.03).input("smoothing", 0.0).input("breakup", 0.0));
    let [hills, fine, mask] = ["hills.factor", "fine.factor", "layer.mask"].map(|output| baked(&graph, output, SIDE));
    let height = map(&graph, Map::Height, SIDE);
    let added = |texel| height.get(texel) - 0.2 * hills.get(texel);
    assert!(mask.texels().all(|texel| if mask.get(texel) == 0.0 {
        added(texel).abs() < 1e-5
    } else {
        added(texel) >= 0.0
    }));

    // The lowest sixth, well inside the shoulder at its edge.
    let mut deep: Vec<_> = mask.texels().collect();
    deep.sort_by(|&a, &b| hills.get(a).total_cmp(&hills.get(b)));
    deep.truncate(deep.len() / 6);
    let [added, own]: [Vec<_>; 2] =
        [deep.iter().map(|&texel| added(texel)).collect(), deep.iter().map(|&texel| 0.02 * fine.get(texel)).collect()];
    assert!(correlation(&added, &own) > 0.95);
    assert_near(deviation(&added) / deviation(&own), 1.0, 0.1);
    assert!(added.iter().all(|&added| added > 0.02), "it is about as thick as it was told to be");
}

#[test]
fn the_normal_map_shows_the_slopes_of_the_height_map() {
    // Breakup brings a grain that is too fine for differences between texels.
    for mode in MODES {
        let [error, tilt] =
            normal_error_and_tilt(&hills_under(layer(mode, 0.4).input("thickness", 0.02).input("breakup", 0.0)), 512);
        assert!(tilt > 8.0 && error < 0.15 * tilt, "{mode}: {error}° off, with a tilt of {tilt}°");
    }
}

#[test]
fn smoothing_buries_the_fine_relief_beneath() {
    let roughness_of_the_top = |smoothing: f32| {
        let over_fine = layer("MASK", 1.0).link("below", "cover.material").link("above", "ground_bsdf.bsdf");
        deviation(&map(&hills_under(over_fine.input("smoothing", smoothing)), Map::Height, SIDE).values)
    };
    assert!(roughness_of_the_top(0.08) < 0.4 * roughness_of_the_top(0.0));
}
