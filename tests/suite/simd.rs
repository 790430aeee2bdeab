//! Every instruction set that this processor has, against the fastest. The comparison with Cycles runs on each too.

use noiseloom_core::eval::Grid;
use noiseloom_core::vectors::instruction_sets;

use crate::gpu::swept;
use crate::support::{compiled, differing_share, every_mode, picture_with};

#[test]
fn every_node_agrees_in_every_mode() {
    let grid = Grid::new(21, 21, 1);
    let mut differing = Vec::new();
    for node in every_mode() {
        let (graph, targets) = swept(&node);
        let executable = compiled(&graph, &targets, 21).executable;
        let pictures: Vec<_> =
            instruction_sets().into_iter().map(|(_, level)| picture_with(&executable, level, &grid)).collect();
        // As in the comparison with Blender, a texel on a cell's border may fall on either side.
        if pictures.iter().any(|picture| differing_share(&pictures[0], picture, 2e-4) > 0.005) {
            differing.push((node.kind, node.settings));
        }
    }
    assert_eq!(differing, []);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_baseline_is_among_them() {
    let expected = 1 + usize::from(std::arch::is_x86_feature_detected!("avx2"));
    assert!(instruction_sets().len() >= expected);
}
