//! Which UVs a model is baked to, and which faces share maps.

use glam::Vec2;
use noiseloom::graph::{Graph, Node};
use proptest::prelude::*;

use crate::baking::{bsdf, material};
use crate::command_line::{noiseloom, put};
use crate::models::{Baked, block, floor_at, load, quad, showing_position, triangles};
use crate::support::seeded;

const EMISSION: &str = "--size 64 --maps emission --format exr";
const WHOLE: Option<[[f32; 2]; 2]> = Some([[0.0, 0.0], [1.0, 1.0]]);

fn two_floors(first: Option<[[f32; 2]; 2]>, second: Option<[[f32; 2]; 2]>) -> (&'static str, String) {
    ("floors.obj", quad("Left", floor_at(-3.0), first) + &quad("Right", floor_at(2.0), second))
}

fn by_uv() -> Graph {
    material(bsdf().link("base_color", "at.uv"))
}

#[test]
fn every_face_gets_texels_of_its_own_and_uvs_change_only_if_they_must() {
    let half = |start: f32, row: f32| Some([[start, row], [start + 0.5, row + 1.0]]);
    for (first, second, are_new) in [
        (half(0.0, 0.0), half(0.5, 0.0), false),
        (half(3.0, -1.0), half(3.5, -1.0), false),
        (half(0.0, 0.0), half(-0.5, 0.0), false),
        (WHOLE, WHOLE, true),
        (half(0.0, 0.0), half(0.25, 0.0), true),
        (half(0.3, 0.0), half(0.8, 0.0), true),
        (WHOLE, None, true),
        (None, None, true),
    ] {
        let baked = Baked::new(&showing_position(), two_floors(first, second), EMISSION);
        assert_eq!((baked.has_new_uvs(), baked.path("m.glb").exists()), (are_new, are_new), "{first:?} {second:?}");
        baked.assert_faces_have_own_texels(|_| "m_emission.exr".to_owned());
    }
}

#[test]
fn stacked_faces_that_get_the_same_texels_stay_stacked() {
    let mirrored = Some([[1.0, 0.0], [0.0, 1.0]]);
    let in_next_tile = Some([[1.0, 0.0], [2.0, 1.0]]);
    let symmetric = material(bsdf().link("roughness", "distance.value"))
        .with("distance", Node::new("vector_math").setting("operation", "LENGTH").link("vector", "at.object"));
    let plain = material(bsdf());
    for (graph, second) in [(&by_uv(), WHOLE), (&symmetric, mirrored), (&plain, in_next_tile)] {
        let baked = Baked::new(graph, two_floors(WHOLE, second), "--size 8 --preset gltf");
        assert_eq!(baked.run.stderr, "");
        assert_eq!(baked.files().len(), 4);
    }
    assert!(Baked::new(&symmetric, two_floors(WHOLE, WHOLE), "--size 8").has_new_uvs());
}

#[test]
fn stacked_faces_stay_stacked_in_a_new_atlas_too() {
    let (name, floors) = two_floors(WHOLE, WHOLE);
    let baked = Baked::new(&by_uv(), (name, floors + &quad("Bare", floor_at(6.0), None)), "--size 8");
    let uvs: Vec<_> = triangles(&baked.model()).into_iter().map(|(_, uvs)| uvs).collect();
    assert!(baked.has_new_uvs() && uvs[..2] == uvs[2..4] && uvs[0] != uvs[4]);
}

#[test]
fn no_face_gets_the_shade_of_one_that_it_is_stacked_with() {
    let roof = |x: f32| quad("Roof", floor_at(x).map(|[x, y, _]| [x, y, 0.1]), Some([[0.6, 0.0], [1.0, 1.0]]));
    let floor = Some([[0.0, 0.0], [0.5, 1.0]]);
    for shaded in [-3.0, 2.0] {
        let (name, floors) = two_floors(floor, floor);
        let baked = Baked::new(&material(bsdf()), (name, floors + &roof(shaded)), "--size 16 --maps ao");
        assert!(!baked.has_new_uvs());
        assert_eq!(baked.at("m_ao.png", [-1.0 - shaded + 0.5, 0.5, 0.0]).x, 1.0);
    }
}

#[test]
fn materials_go_on_reading_the_old_uvs() {
    let graph = material(bsdf()).with("old", Node::new("uv_map").setting("uv_map", "UVMap"));
    let model = two_floors(Some([[0.0, 0.0], [4.0, 4.0]]), WHOLE);
    let baked = Baked::new(&graph, model, "--size 256 --format exr --node old.uv --node at.uv");
    for file in ["m_old_uv.exr", "m_at_uv.exr"] {
        assert!(baked.at(file, [-2.75, 0.5, 0.0]).abs_diff_eq([1.0, 2.0, 0.0].into(), 0.03));
    }
}

#[test]
fn keep_uvs_changes_nothing_and_says_what_is_wrong() {
    let baked = Baked::new(&showing_position(), two_floors(WHOLE, WHOLE), &format!("{EMISSION} --keep-uvs"));
    assert!(baked.run.stderr.contains("share texels") && baked.files() == ["m_emission.exr"]);
    assert!(baked.at("m_emission.exr", [-2.5, 0.5, 0.0]).x > 0.6, "the last face shows");

    let astride = ("floor.obj", quad("Floor", floor_at(0.0), Some([[0.6, 0.1], [1.4, 0.9]])));
    Baked::new(&showing_position(), astride, &format!("{EMISSION} --keep-uvs"))
        .assert_faces_have_own_texels(|_| "m_emission.exr".to_owned());
    Baked::attempt(&by_uv(), two_floors(None, None), "--keep-uvs").run.assert_refused("leave out --keep-uvs");
}

#[test]
fn a_udim_layout_gives_a_file_and_a_material_for_each_tile() {
    let model = two_floors(WHOLE, Some([[2.0, 1.0], [3.0, 2.0]]));
    let baked = Baked::new(&showing_position(), model.clone(), EMISSION);
    assert_eq!(baked.files(), ["m_emission.1001.exr", "m_emission.1013.exr"]);
    baked.assert_faces_have_own_texels(|uv| format!("m_emission.{}.exr", 1001 + uv.x as u32 + 10 * uv.y as u32));

    let one_material = (model.0, model.1.replace("usemtl Right", ""));
    let glb = Baked::new(&showing_position(), one_material, "--size 4 --preset gltf");
    assert_eq!(Vec::from_iter(glb.model().slots.into_iter().map(|slot| slot.name)), ["Left.1001", "Left.1013"]);
}

#[test]
fn each_material_or_object_can_have_a_set_of_its_own() {
    let (name, floors) = two_floors(WHOLE, WHOLE);
    let model = (name, floors.replace("usemtl Left", "usemtl a/b").replace("usemtl Right", "usemtl A:B"));
    for (sets, expected) in [("material", ["m_A_B_2", "m_a_b"]), ("object", ["m_Left", "m_Right"])] {
        let baked = Baked::new(&showing_position(), model.clone(), &format!("{EMISSION} --sets {sets}"));
        assert_eq!(baked.files(), expected.map(|stem| format!("{stem}_emission.exr")));
    }
}

#[test]
fn each_slot_gets_its_graph_and_its_own_factors() {
    let baked =
        Baked::attempt(&material(bsdf().input("base_color", [1.0, 0.0, 0.0])), two_floors(WHOLE, WHOLE), "--size 0");
    let folder = baked.folder.path();
    let glass = bsdf().input("base_color", [0.0, 0.0, 1.0]).input("ior", 1.33).input("alpha", 0.5);
    put(folder, "glass.json", material(glass).to_json());
    let bake =
        |options: &str| noiseloom(folder, &format!("bake m.json --mesh floors.obj --size 32 --out out {options}"));
    bake("--material Right=glass.json --preset gltf").assert_succeeded();
    assert_eq!(
        [-2.5, 2.5].map(|x| baked.at("m_base_color.png", [x, 0.5, 0.0]).to_array()),
        [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
    );
    let json = crate::gltf_models::json_of(&baked.path("m.glb"));
    let [left, right] = [0, 1].map(|number| &json["materials"][number]);
    assert!(left["alphaMode"].is_null() && left["extensions"].is_null());
    assert_eq!(
        (&right["alphaMode"], &right["extensions"]["KHR_materials_ior"]["ior"]),
        (&"BLEND".into(), &1.33f32.into())
    );
    assert_eq!(json["images"].as_array().unwrap().len(), 3, "they share their images");
    bake("--material Lid=glass.json").assert_refused(r#"no material "Lid"; choose from: Left, Right"#);
}

#[test]
fn some_maps_are_not_put_into_a_glb_that_has_other_uvs() {
    let baked = Baked::new(&material(bsdf()), two_floors(WHOLE, WHOLE), "--size 8 --preset gltf");
    let again =
        |options: &str| noiseloom(baked.folder.path(), &format!("bake m.json --mesh floors.obj --out out {options}"));
    again("--size 4 --maps roughness").assert_succeeded();
    again("--size 4 --maps position").assert_refused("other UVs");
}

#[test]
fn an_obj_is_read_as_blender_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let ridge = "v 0 0 0 1 0 0\nv 1 1 0 1 0 0\nv 2 0 0 0.5 0 0\nv 0 0 -1 1 0 0\nv 1 1 -1 1 0 0\nv 2 0 -1 0.5 0 0\n";
    let faces = "o Roof #1\ns 1\ng left\nusemtl Slate\nf 1 2 5 4\ng right\nf 2 3 6 5\no Roof #1\ns off\nf -6 -5 -2\n";
    put(folder.path(), "roof.obj", format!("{ridge}{faces}"));
    let model = load(&folder.path().join("roof.obj"));
    assert_eq!(
        Vec::from_iter(model.parts.iter().map(|part| (&*part.name, part.faces.len()))),
        [("Roof #1", 4), ("Roof #1.001", 1)]
    );
    assert_eq!(model.slots.len(), 1);
    let at_ridge = |part: usize| model.parts[part].corners[1].normal;
    assert!(at_ridge(0).abs_diff_eq([0.0, 0.0, 1.0].into(), 1e-6) && at_ridge(1).x < -0.7);
    // An sRGB of 0.5 is a linear 0.214.
    assert!(model.parts[0].layer("").unwrap().values.iter().any(|color| (color.x - 0.214).abs() < 1e-3));
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_new_atlas_has_an_even_density(half_sizes in [0.3f32..3.0, 0.3f32..3.0, 0.3f32..3.0]) {
        let baked = Baked::new(&showing_position(), ("block.obj", block(half_sizes)), "--size 256 --samples 1 --maps emission --format exr");
        baked.assert_faces_have_own_texels(|_| "m_emission.exr".to_owned());
        let density = |([a, b, c], [p, q, r]): ([glam::Vec3; 3], [Vec2; 3])| (q - p).perp_dot(r - p) / (b - a).cross(c - a).length();
        let densities: Vec<_> = triangles(&baked.model()).into_iter().map(density).collect();
        prop_assert!(densities.iter().all(|density| (density / densities[0] - 1.0).abs() < 0.03), "{densities:?}");
    }
}
