//! What must hold of a terrain that water has run over.

use glam::IVec2;
use noiseloom::graph::{Graph, Node};

use super::{Baked, around, baked, correlation, square, unwrapped};
use crate::support::mean;

const SIDE: u32 = 128;

fn erosion() -> Node {
    Node::new("erosion").setting("resolution", "128").link("height", "n.factor")
}

fn hills(erosion: Node) -> Graph {
    unwrapped(around(erosion))
}

fn is_inland(texel: IVec2) -> bool {
    texel.min_element() > 0 && texel.max_element() < SIDE as i32 - 1
}

/// The lowest neighbour, if it is lower.
fn downhill(height: &Baked, texel: IVec2) -> Option<IVec2> {
    let lower = square(1).map(|step| texel + step).filter(|&other| height.get(other) < height.get(texel));
    lower.min_by(|&a, &b| height.get(a).total_cmp(&height.get(b)))
}

fn pits(height: &Baked) -> Vec<IVec2> {
    height.texels().filter(|&texel| is_inland(texel) && downhill(height, texel).is_none()).collect()
}

#[test]
fn water_from_anywhere_reaches_the_edge() {
    // Water that always has a lower texel to go to can end only at the edge.
    assert!(pits(&baked(&hills(erosion()), "n.factor", SIDE)).len() > 10);
    for seed in [0.0, 1.0] {
        assert_eq!(pits(&baked(&hills(erosion().input("seed", seed)), "f.height", SIDE)), []);
    }
}

#[test]
fn in_a_seamless_tile_water_ends_in_the_lowest_ground() {
    let graph = around(erosion());
    let [before, after] = ["n.factor", "f.height"].map(|address| baked(&graph, address, SIDE));
    let share_below = |texel| {
        before.values.iter().filter(|&&other| other < before.get(texel)).count() as f32 / before.values.len() as f32
    };
    assert!(pits(&after).into_iter().all(|pit| share_below(pit) < 0.011));
}

#[test]
fn rivers_branch_lie_in_the_valleys_and_grow_downstream() {
    let graph = hills(erosion());
    let [height, flow] = ["f.height", "f.flow"].map(|address| baked(&graph, address, SIDE));
    let is_river = |texel: &IVec2| is_inland(*texel) && flow.get(*texel) > 0.7;
    let rivers: Vec<_> = flow.texels().filter(is_river).collect();

    let surroundings = |texel| mean(&Vec::from_iter(square(3).map(|step| height.get(texel + step))));
    let in_valleys = rivers.iter().filter(|&&texel| height.get(texel) < surroundings(texel)).count();
    assert!(in_valleys * 10 > rivers.len() * 8, "{in_valleys} of {}", rivers.len());
    let growth: Vec<_> =
        rivers.iter().filter_map(|&texel| Some(flow.get(downhill(&height, texel)?) - flow.get(texel))).collect();
    assert!(mean(&growth) > 0.0);

    // A river that branches has more springs than mouths.
    let fed: std::collections::HashSet<_> = rivers.iter().filter_map(|&texel| downhill(&height, texel)).collect();
    let springs = rivers.iter().filter(|texel| !fed.contains(texel)).count();
    let mouths = fed.iter().filter(|&&texel| !is_inland(texel)).count();
    assert!(mouths > 0 && springs > 4 * mouths, "{springs} springs, {mouths} mouths");
}

#[test]
fn wear_is_where_the_ground_fell_and_deposit_where_it_rose() {
    let graph = hills(erosion());
    let [before, after, wear, deposit] =
        ["n.factor", "f.height", "f.wear", "f.deposit"].map(|address| baked(&graph, address, SIDE));
    let fall = before.each(|texel| (before.get(texel) - after.get(texel)).max(0.0));
    assert!(correlation(&wear.values, &fall) > 0.95);
    let risen: Vec<_> = before.texels().filter(|&texel| after.get(texel) > before.get(texel) + 0.01).collect();
    assert!(!risen.is_empty() && risen.iter().all(|&texel| deposit.get(texel) > 0.5 && wear.get(texel) == 0.0));
}

#[test]
fn a_cliff_crumbles_to_about_its_talus_angle() {
    for angle in [0.6f32, 1.0] {
        let erosion =
            erosion().link("height", "mesa.factor").input("strength", 0.0).input("relief", 0.05).input("talus", angle);
        let height = baked(&hills(erosion).with("mesa", super::hard("BOX", 0.5)), "f.height", SIDE);
        let rise = |x: i32| (height.get(IVec2::new(x + 1, 64)) - height.get(IVec2::new(x, 64))) * 0.05 * SIDE as f32;
        super::assert_near((0..64).map(rise).fold(0.0, f32::max) / angle.tan(), 1.0, 0.2);
    }
}

#[test]
fn a_larger_simulation_has_the_same_valleys() {
    let change = |resolution: &str| {
        let graph = hills(erosion().setting("resolution", resolution));
        let [before, after] = ["n.factor", "f.height"].map(|address| baked(&graph, address, SIDE));
        before.each(|texel| after.get(texel) - before.get(texel))
    };
    assert!(correlation(&change("128"), &change("256")) > 0.9);
}

#[test]
fn flat_ground_stays_as_it_is() {
    let graph = hills(erosion().link("height", "level.value")).with("level", Node::new("value").setting("value", 3.0));
    assert_eq!(baked(&graph, "f.height", 4).values, [3.0; 16]);
}
