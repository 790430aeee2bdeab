//! What is found of a model's shape. The add-on's tests compare the inputs that Cycles has too.

use noiseloom::graph::Node;

use crate::baking::{bsdf, material};
use crate::command_line::{noiseloom, put};
use crate::models::{Baked, block, floor_at, quad};
use crate::support::assert_close;

fn maps_of(obj: String, options: &str) -> Baked {
    Baked::new(&material(bsdf()), ("model.obj", obj), &format!("--format exr {options}"))
}

/// Its faces turned inward.
fn hall(half_size: f32) -> String {
    let turned = |line: &str| match line.strip_prefix("f ") {
        Some(corners) => format!("f {}\n", Vec::from_iter(corners.split(' ').rev()).join(" ")),
        None => format!("{line}\n"),
    };
    block([half_size; 3]).lines().map(turned).collect()
}

#[test]
fn curvature_is_1_on_a_square_edge_and_0_in_a_square_corner_at_any_scale() {
    for (obj, size, at_edge) in [(block([1.0; 3]), 1.0, 1.0), (block([0.02; 3]), 0.02, 1.0), (hall(1.0), 1.0, 0.0)] {
        let baked = maps_of(obj, "--size 512 --samples 1 --maps curvature");
        let at = |x: f32| baked.at("m_curvature.exr", [x * size, 0.0, size]).x;
        assert_close(&[at(0.0), at(0.9), at(1.0)], &[0.5, 0.5, at_edge], 0.08);
    }
}

#[test]
fn thickness_is_the_mean_way_through() {
    // Cosine-weighted rays go 2t − t² / reach through a slab of thickness t, on average.
    let baked = maps_of(block([4.0, 4.0, 0.25]), "--size 32 --samples 16 --maps thickness");
    let share = 0.5 / (0.25 * 128.25f32.sqrt());
    assert_close(&[baked.at("m_thickness.exr", [0.0, 0.0, 0.25]).x], &[2.0 * share - share * share], 0.02);
}

#[test]
fn position_and_world_normal_have_z_up() {
    let baked = maps_of(block([1.0, 2.0, 3.0]), "--size 128 --maps position,world_normal");
    assert_close(&baked.at("m_position.exr", [0.5, -2.0, 0.0]).to_array(), &[0.75, 0.0, 0.5], 0.03);
    assert_close(&baked.at("m_world_normal.exr", [0.5, -2.0, 0.0]).to_array(), &[0.5, 0.0, 0.5], 1e-4);
}

#[test]
fn each_id_tells_apart_what_it_says() {
    let floors = [0.0, 2.0, 4.0].map(|x| quad("A", floor_at(x), None));
    let obj = floors[0].clone() + &floors[1].replace("o A\n", "").replace("usemtl A", "usemtl B") + &floors[2];
    let baked = maps_of(obj, "--size 32 --maps material_id,object_id,island_id");
    for (map, expected) in [("material", [false, true]), ("object", [true, false]), ("island", [false, false])] {
        let [first, second, third] = [0.5, 2.5, 4.5].map(|x| baked.at(&format!("m_{map}_id.exr"), [x, 0.5, 0.0]));
        assert_eq!([first == second, first == third], expected, "{map}");
    }
}

#[test]
fn a_closed_hall_is_shaded_in_its_corners_alone_unless_the_reach_has_no_end() {
    let mean = |options: &str| crate::support::mean(&maps_of(hall(15.0), options).image("m_ao.exr").into_raw());
    let at_middle = |options: &str| maps_of(hall(15.0), options).at("m_ao.exr", [0.0, 0.0, -15.0]).x;
    assert_eq!([at_middle("--size 32 --maps ao"), mean("--size 8 --maps ao --ao-reach 0")], [1.0, 0.0]);
    // At the foot of a wall, that takes half of the sky.
    assert_close(&[maps_of(hall(15.0), "--size 128 --maps ao").at("m_ao.exr", [15.0, 0.0, -15.0]).x], &[0.5], 0.1);
}

#[test]
fn rays_that_texels_share_find_the_sky_that_a_wall_leaves() {
    const REACH: f32 = 13.0;
    let baked = maps_of(hall(15.0), &format!("--size 512 --maps ao --ao-reach {REACH}"));
    for distance in [0.5, 2.0, 4.0, 7.0, 10.0, 14.0] {
        // Seen from above, cosine-weighted rays fill a disc evenly, and those that reach the wall are a segment of it.
        let chord = (distance / REACH).min(1.0);
        let segment = (chord.acos() - chord * (1.0 - chord * chord).sqrt()) / std::f32::consts::PI;
        let along_the_wall = [-1.5, 0.0, 1.0].map(|y| baked.at("m_ao.exr", [15.0 - distance, y, -15.0]).x);
        assert_close(&along_the_wall, &[1.0 - segment; 3], 0.03);
    }
}

#[test]
fn the_plane_has_no_maps_of_a_model() {
    let folder = tempfile::tempdir().unwrap();
    noiseloom(folder.path(), "bake library:rust --maps curvature").assert_refused("name a model with --mesh");
}

#[test]
fn a_detailed_model_gives_its_normals_and_its_inputs() {
    let graph = material(bsdf()).with("geometry", Node::new("geometry"));
    let simple = quad("Low", floor_at(0.0), Some([[0.0, 0.0], [1.0, 1.0]]));
    let baked = Baked::new(&graph, ("low.obj", simple), "--size 1");
    // A roof that pokes through it, and over its right half a plate that floats.
    let slope = |from: f32, to: f32, [start, end]: [f32; 2]| {
        quad("High", [[from, 0.0, start], [to, 0.0, end], [to, 1.0, end], [from, 1.0, start]], None)
    };
    put(
        baked.folder.path(),
        "high.obj",
        slope(0.0, 0.5, [-0.025, 0.025]) + &slope(0.5, 1.0, [0.025, -0.025]) + &slope(0.8, 1.0, [0.04; 2]),
    );
    let options = "--size 20 --format exr --maps normal --node geometry.position --out out";
    noiseloom(baked.folder.path(), &format!("bake m.json --mesh low.obj --high high.obj {options}")).assert_succeeded();

    let tilt = 0.1 / 1.01f32.sqrt();
    let places = [0.125, 0.375, 0.625, 0.925].map(|x| [x, 0.5, 0.0]);
    assert_close(&places.map(|place| baked.at("m_normal.exr", place).x * 2.0 - 1.0), &[-tilt, -tilt, tilt, 0.0], 1e-3);
    assert_close(
        &places.map(|place| baked.at("m_geometry_position.exr", place).z),
        &[-0.0125, 0.0125, 0.0125, 0.04],
        1e-4,
    );
}

#[test]
fn a_detailed_model_that_is_out_of_reach_is_refused_or_noted() {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "low.obj", quad("Low", floor_at(0.0), None));
    let bake = |shift: f32| {
        put(folder.path(), "high.obj", quad("High", floor_at(shift), None));
        noiseloom(folder.path(), "bake library:rust --size 4 --mesh low.obj --high high.obj")
    };
    bake(5.0).assert_refused("nowhere near");
    assert!(bake(0.5).stderr.contains("near only 50%"));
    assert!(!bake(0.0).stderr.contains("near only"));
    noiseloom(folder.path(), "bake low.obj").assert_refused("with --mesh");
}
