//! The nodes that work on photographs, and the colors that a ramp takes from one.

use glam::{IVec2, ivec2};
use noiseloom::graph::{Graph, Node};

use super::{Baked, around, assert_near, baked, baked_color, correlation, deviation};
use crate::support::{assert_close, mean};

const SIDE: u32 = 128;

/// A graph that reads, as `photo`, a picture that does not tile.
fn with_photo(folder: &tempfile::TempDir, pixel: impl Fn(IVec2) -> [f32; 3], node: Node) -> Graph {
    let file = folder.path().join("photo.exr");
    image::Rgb32FImage::from_fn(SIDE, SIDE, |x, y| pixel(ivec2(x as i32, y as i32)).into()).save(&file).unwrap();
    around(node).with("photo", Node::new("image_texture").setting("image", file.to_str().unwrap()))
}

fn grain() -> Baked {
    baked(
        &Graph::default()
            .with("n", Node::new("noise_texture").input("scale", 11.3).input("detail", 3.0).input("roughness", 0.8)),
        "n.factor",
        SIDE,
    )
}

/// The mean step from each column to the next, and then that from each row. The last of each is across the seam.
fn steps(picture: &Baked) -> [Vec<f32>; 2] {
    [IVec2::X, IVec2::Y].map(|across| {
        let along = IVec2::ONE - across;
        let step = |texel| (picture.get(texel + across) - picture.get(texel)).abs();
        (0..picture.side)
            .map(|line| mean(&Vec::from_iter((0..picture.side).map(|at| step(across * line + along * at)))))
            .collect()
    })
}

fn worst_seam(picture: &Baked) -> f32 {
    steps(picture).iter().map(|steps| steps.iter().copied().fold(0.0, f32::max) / mean(steps)).fold(0.0, f32::max)
}

#[test]
fn a_photo_that_is_lit_from_one_side_tiles_with_even_light_and_its_own_contrast() {
    let folder = tempfile::tempdir().unwrap();
    let grain = grain();
    let lit = |texel: IVec2| [grain.get(texel) * (0.5 + texel.x as f32 / SIDE as f32); 3];
    let halves = |picture: &Baked| {
        [0, 1].map(|half| mean(&picture.each(|texel| picture.get(ivec2(texel.x / 2 + half * 64, texel.y)))))
    };
    for method in ["CUT", "BLEND"] {
        let graph =
            with_photo(&folder, lit, Node::new("make_tile").setting("method", method).link("photo", "photo.color"));
        let [photo, tiled] = ["photo.color", "f.color"].map(|address| baked(&graph, address, SIDE));
        assert!(worst_seam(&photo) > 4.0 && halves(&photo)[1] > 1.5 * halves(&photo)[0]);

        assert!(worst_seam(&tiled) < 1.6, "{method}: {}", worst_seam(&tiled));
        assert_near(halves(&tiled)[1] / halves(&tiled)[0], 1.0, 0.08);
        assert_near(mean(&tiled.values), mean(&photo.values), 0.03);
        assert_near(deviation(&tiled.values) / deviation(&grain.values), 1.0, 0.15);
    }
}

#[test]
fn evening_the_light_leaves_a_surfaces_own_colors_and_makes_nothing_brighter_than_white() {
    let folder = tempfile::tempdir().unwrap();
    let halves = |texel: IVec2| match texel {
        IVec2 { x: 40, y: 64 } => [0.95; 3],
        IVec2 { x: ..64, .. } => [0.2, 0.02, 0.02],
        _ => [0.1, 0.7, 0.1],
    };
    let graph = with_photo(&folder, halves, Node::new("make_tile").link("photo", "photo.color"));
    let tiled = baked_color(&graph, "f.color", SIDE);
    let [red, green, _] = tiled.get(ivec2(32, 32));
    assert!(red > 7.0 * green && tiled.values.as_flattened().iter().all(|&value| value <= 1.0 + 1e-6));
}

#[test]
fn round_things_in_an_oblong_photo_stay_round() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("wide.png");
    let dot = |x: u32, y: u32| {
        image::Luma([if ivec2(x as i32 - 150, y as i32 - 50).length_squared() < 144 { 255 } else { 40 }])
    };
    image::GrayImage::from_fn(300, 100, dot).save(&file).unwrap();
    let graph = around(Node::new("make_tile").input("even_light", 0.0).link("photo", "photo.color"))
        .with("photo", Node::new("image_texture").setting("image", file.to_str().unwrap()));
    let tiled = baked(&graph, "f.color", SIDE);
    let [low, high] = tiled.bounds(&tiled.islands()[0]);
    assert_near((high - low).x / (high - low).y, 1.0, 0.06);
}

#[test]
fn a_cut_keeps_the_courses_of_a_wall_evenly_spaced_and_joins_its_other_map_alike() {
    let folder = tempfile::tempdir().unwrap();
    let grain = grain();
    let wall = |texel: IVec2| [if texel.y % 19 < 4 { 0.9 } else { 0.3 * grain.get(texel) }; 3];
    let node =
        Node::new("make_tile").input("even_light", 0.0).link("photo", "photo.color").link("extra", "photo.color");
    let graph = with_photo(&folder, wall, node);
    let tiled = baked(&graph, "f.color", SIDE);
    let mut joints: Vec<_> = tiled.islands().iter().map(|joint| tiled.centroid(joint).y.rem_euclid(1.0)).collect();
    joints.sort_by(f32::total_cmp);
    assert!(joints.len() >= 5);
    for pair in joints.windows(2) {
        assert_near(pair[1] - pair[0], 1.0 / joints.len() as f32, 0.012);
    }
    assert_close(&baked(&graph, "f.extra", SIDE).values, &tiled.values, 1e-4);
}

#[test]
fn a_photos_bright_parts_are_high_and_smooth_and_its_normal_is_that_of_its_height() {
    for invert in [false, true] {
        let graph = around(Node::new("photo_to_maps").setting("invert", invert).link("photo", "n.factor"))
            .with("bump", Node::new("bump").input("distance", 0.03).link("height", "f.height"));
        let [photo, height, roughness] =
            ["n.factor", "f.height", "f.roughness"].map(|address| baked(&graph, address, SIDE));
        assert!(correlation(&photo.values, &height.values) * if invert { -1.0 } else { 1.0 } > 0.85);
        assert!(correlation(&height.values, &roughness.values) < -0.85);
        assert!(height.values.iter().all(|height| (0.0..=1.0).contains(height)) && deviation(&height.values) > 0.1);
        let [normal, bump] =
            ["f.normal", "bump.normal"].map(|address| baked_color(&graph, address, SIDE).values.into_flattened());
        assert_close(&normal, &bump, 1e-4);
    }
}

#[test]
fn the_manuals_five_nodes_make_a_photo_a_material_with_no_seam() {
    let folder = tempfile::tempdir().unwrap();
    let manual = std::fs::read_to_string(crate::support::in_repository("docs/toolkit.md")).unwrap();
    let graph = manual.split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    std::fs::write(folder.path().join("m.json"), graph).unwrap();
    let grain = grain();
    let grey = |x: u32, y: u32| image::Luma([(grain.get(ivec2(x as i32, y as i32)) * (x + 120) as f32) as u8]);
    image::GrayImage::from_fn(SIDE, SIDE, grey).save(folder.path().join("photo.png")).unwrap();

    let run = crate::command_line::noiseloom(
        folder.path(),
        "bake m.json --size 128 --maps base_color,height,normal,roughness",
    );
    assert!(run.status == 0 && !run.stderr.contains("tile"), "{}", run.stderr);
    assert_eq!(run.stdout.lines().count(), 4);
    for file in run.stdout.lines() {
        let values =
            image::open(folder.path().join(file)).unwrap().to_rgb32f().pixels().map(|pixel| pixel[0]).collect();
        let map = Baked { side: SIDE as i32, values };
        assert!(deviation(&map.values) > 0.01 && worst_seam(&map) < 1.6, "{file}: {}", worst_seam(&map));
    }
}

#[test]
fn a_grey_pattern_gets_a_photos_colors_each_as_often_and_in_its_own_order() {
    let folder = tempfile::tempdir().unwrap();
    let [dark, light] = [[0.2, 0.05, 0.02], [0.5, 0.7, 0.3]];
    let flag = |texel: IVec2| if texel.x < 32 { dark } else { light };
    let graph =
        with_photo(&folder, flag, Node::new("match_colors").link("input", "n.factor").link("photo", "photo.color"));
    let matched = baked_color(&graph, "f.color", SIDE);
    let noise = baked(&graph, "n.factor", SIDE);
    let greys_of = |color: [f32; 3]| {
        let has_it = |texel: &IVec2| glam::Vec3::from(matched.get(*texel)).abs_diff_eq(color.into(), 0.02);
        Vec::from_iter(matched.texels().filter(has_it).map(|texel| noise.get(texel)))
    };
    let [darkened, lightened] = [dark, light].map(greys_of);
    assert_close(
        &[darkened.len(), lightened.len()].map(|count| count as f32 / noise.values.len() as f32),
        &[0.25, 0.75],
        0.03,
    );
    assert!(darkened.into_iter().fold(0.0, f32::max) <= lightened.into_iter().fold(1.0, f32::min));
}
