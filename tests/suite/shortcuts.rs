//! Each shortcut that a bake takes, against the long way round.

use noiseloom::bake::{BakeSettings, Format};
use noiseloom::graph::{Graph, Node};
use noiseloom::{Map, Target, library};
use noiseloom_core::compile::{Setup, compile};
use noiseloom_core::eval::{Device, Evaluator, Grid};
use noiseloom_core::program::{Action, Executable};
use noiseloom_core::surface::Footprint;

use crate::baking::{baked, bsdf, material, settings};
use crate::support::{assert_close, compiled, differing_share, mean, output, picture, raw_picture, ready};

fn looks_beside(executable: &Executable) -> bool {
    let mut instructions = executable.program.functions.iter().flat_map(|function| &function.instructions);
    instructions.any(|instruction| matches!(instruction.action, Action::CallBeside { .. }))
}

#[test]
fn a_bump_that_reads_the_next_samples_gives_what_its_calls_do() {
    // Neither side is a whole number of patches.
    let grid = Grid::new(150, 70, 1);
    let footprint = Footprint::covering(grid.texel().map(|side| 2.0 * side), 2).as_draft();
    let graph = Graph::default()
        .with("waves", Node::new("noise_texture").input("detail", 1.0))
        .with("bump", Node::new("bump").input("distance", 0.2).link("height", "waves.factor"))
        .with("again", Node::new("bump").link("height", "waves.color").link("normal", "bump.normal"))
        .with("squares", Node::new("checker_texture").input("scale", 3.0))
        .with(
            "part",
            Node::new("mix").setting("data_type", "VECTOR").link("factor", "squares.factor").link("b", "bump.normal"),
        );
    let rows = || (0..grid.height as i32).flat_map(|row| (0..grid.width as i32).map(move |column| (column, row)));
    let points = Vec::from_iter(rows().map(|(column, _)| grid.u(column)).chain(rows().map(|(_, row)| grid.v(row))));
    for target in ["bump.normal", "again.normal", "part.result"] {
        let executable = ready(compile(&graph, &[output(target)], footprint).unwrap()).executable;
        assert!(looks_beside(&executable), "{target}");
        let by_calls = Evaluator::new(&executable, &Device::Cpu).samples(&points, points.len() / 2);
        assert_close(&picture(&executable, &Device::Cpu, &grid).planes.concat(), &by_calls, 1e-3);
    }
}

#[test]
fn values_that_are_fixed_give_what_values_that_can_be_dragged_do() {
    let grid = Grid::new(24, 24, 1);
    // Between them, these have pieces, scattering, filters, drawings, layered shaders and time.
    let names =
        ["brick_wall", "ceramic_tiles", "chipped_paint", "clouds", "denim", "fallen_leaves", "rust", "scifi_panel"];
    for name in names {
        let graph = library::material(name).unwrap();
        let [fixed, free] = [true, false].map(|fixes_values| {
            let setup = Setup { fixes_values, ..Footprint::exact(grid.texel()).into() };
            let targets = [Map::BaseColor, Map::Roughness, Map::Height].map(Target::from);
            let ready = ready(compile(&graph, &targets, setup).unwrap());
            let mut picture = raw_picture(&ready.executable, &Device::Cpu, &grid);
            let outputs = ready.channels.iter().flat_map(|channels| channels.outputs);
            picture.planes = outputs.map(|output| picture.planes[output].clone()).collect();
            picture
        });
        assert_eq!(differing_share(&fixed, &free, 1e-4), 0.0, "{name}");
    }
}

#[test]
fn occlusion_from_the_held_picture_is_that_from_a_stage() {
    const SIDE: u32 = 1024;
    let graph = material(bsdf())
        .with("hills", Node::new("noise_texture").input("detail", 0.0).input("scale", 8.0))
        .with("lift", Node::new("displacement").input("scale", 0.3).link("height", "hills.factor"))
        .with(
            "out",
            Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement"),
        );
    let staged = compiled(&graph, &[Map::Ao.into()], SIDE);
    let staged = &picture(&staged.executable, &Device::Cpu, &Grid::new(SIDE, SIDE, 1)).planes[0];
    let ao = BakeSettings { maps: vec![Map::Ao], format: Some(Format::Exr), ..settings(SIDE, SIDE) };
    let held: Vec<_> = baked(&graph, &ao)[0].to_rgb32f().pixels().map(|texel| texel[0]).collect();
    let errors: Vec<_> = held.iter().zip(staged).map(|(held, staged)| (held - staged).abs()).collect();
    assert!(mean(staged) < 0.95, "the hills shade too little to tell: {}", mean(staged));
    assert!(mean(&errors) < 0.5 / 255.0, "{} in 255", mean(&errors) * 255.0);
}
