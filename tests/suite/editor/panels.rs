//! The ramp editor, the preview and the Bake dialog.

use eframe::egui::{Event, Key, PointerButton, pos2, vec2};
use egui_kittest::kittest::Queryable;
use noiseloom::bake::{BakeSettings, bake};
use noiseloom::graph::{Graph, Node};

use super::{CTRL, NONE, User, chain};
use crate::baking::{names, settings};
use crate::support::assert_close;

pub fn preview_source(user: &User) -> String {
    user.window.get_by_label("Preview Source").value().unwrap()
}

#[test]
fn ramp_stops_are_added_moved_flipped_distributed_and_removed() {
    let mut user = User::open(&Graph::new("r").with("r", Node::new("color_ramp").at([0.0; 2])));
    let stops = |user: &User| {
        user.node("r")
            .settings()
            .stops("stops")
            .iter()
            .flat_map(|stop| [stop.position, stop.color[0]])
            .collect::<Vec<_>>()
    };
    user.click("Add Stop");
    assert_eq!(stops(&user), [0.0, 0.0, 0.5, 0.5, 1.0, 1.0]);
    let bar = user.rect("Gradient").shrink2(vec2(5.0, 0.0));
    user.drag(bar.lerp_inside([0.0, 0.9]), bar.lerp_inside([0.8, 0.9]));
    assert_close(&stops(&user), &[0.5, 0.5, 0.8, 0.0, 1.0, 1.0], 0.01);
    user.click("Flip");
    user.click("Distribute");
    assert_eq!(stops(&user), [0.0, 1.0, 0.5, 0.0, 1.0, 0.5]);
    user.click("Remove Stop");
    user.click_with(CTRL, bar.lerp_inside([0.5, 0.5]));
    assert_close(&stops(&user), &[0.0, 1.0, 0.5, 0.75, 1.0, 0.5], 0.01);
}

#[test]
fn a_node_shows_only_the_sockets_that_its_settings_use() {
    let mut user = User::open(&chain());
    assert!(!user.sees("Input noise.w"));
    user.click("Dimensions");
    user.click("1D");
    assert!(user.sees("Input noise.w") && !user.sees("Input noise.vector"));
}

#[test]
fn the_preview_follows_an_edit_and_reads_out_values() {
    let mut user = User::open(&Graph::new("v").with("v", Node::new("value").setting("value", 0.5).at([0.0; 2])));
    user.select("v");
    user.wait_until(|user| user.sees("Values from 0.500 to 0.500"));
    let field = user.window.get_all_by_label("Value").rfind(|node| node.rect().width() > 200.0).unwrap().rect();
    user.click_at(field.center());
    user.enter("1.25");
    user.point(user.at("Flat Preview"));
    user.wait_until(|user| user.sees("u 0.500  v 0.500   →   1.2500"));
}

#[test]
fn save_png_writes_one_tile_even_when_four_are_shown() {
    let graph = chain().with("bsdf", Node::new("principled_bsdf").at([520.0, 0.0]).link("base_color", "noise.color"));
    let mut user = User::open(&graph);
    user.press(CTRL, Key::B);
    user.click("512");
    user.click("Close");
    user.click("Show 2 × 2 tiles");
    user.press(NONE, Key::F3);
    user.enter("save png");
    user.enter("tile");
    user.wait_until(|user| user.sees("Wrote 1 file"));
    let expected = crate::baking::baked(
        &graph,
        &BakeSettings { maps: vec![noiseloom_core::material::Map::BaseColor], ..settings(512, 512) },
    );
    assert!(image::open(user.folder.path().join("tile.png")).unwrap() == expected[0]);
}

#[test]
fn a_material_is_wired_from_nothing_saved_and_baked() {
    let mut user = User::open(&chain());
    user.press(CTRL, Key::N);
    let corner = user.rect("Canvas").min;
    user.add("noise", pos2(corner.x + 110.0, corner.y + 100.0));
    user.add("ramp", pos2(corner.x + 330.0, corner.y + 60.0));
    user.wire("noise.factor", "color_ramp.factor");
    user.wire("color_ramp.color", "bsdf.base_color");
    user.press(CTRL, Key::S);
    user.enter(&user.folder.path().join("mine").display().to_string());

    user.press(CTRL, Key::B);
    user.settle();
    user.click("512");
    user.click("Metallic");
    user.settle();
    user.click("Bake");
    user.wait_until(|user| user.sees("Wrote 3 files"));
    let (baked, again) = (user.folder.path().join("baked"), user.folder.path().join("again"));
    assert_eq!(names(&baked), ["mine_base_color.png", "mine_normal.png", "mine_roughness.png"]);
    let file = bake(&Graph::load(user.folder.path().join("mine.json")).unwrap(), &settings(512, 512), again)
        .unwrap()
        .files
        .remove(0);
    assert!(std::fs::read(file).unwrap() == std::fs::read(baked.join("mine_base_color.png")).unwrap());
    assert_eq!(user.source("bsdf.base_color"), "color_ramp.color");
}

#[test]
fn curve_points_are_added_dragged_and_removed() {
    let mut user = User::open(&Graph::new("c").with("c", Node::new("float_curve").at([0.0; 2]).input("value", 0.25)));
    let height = |user: &User| crate::support::constant(user.graph(), "c.value")[0];
    let plot = user.rect("Curve").shrink(5.0);
    user.drag(plot.lerp_inside([0.5, 0.5]), plot.lerp_inside([0.25, 0.3]));
    assert_close(&[height(&user)], &[0.7], 0.01);
    user.click("Remove Point");
    assert_close(&[height(&user)], &[0.25], 1e-4);
}

#[test]
fn an_input_is_exposed_renamed_and_changed_from_the_material_page() {
    let mut user = User::open(&chain());
    user.select("noise");
    user.click("Expose Scale");
    user.click("Parameter Name");
    user.press(CTRL, Key::A);
    user.enter("Patch Size");
    user.click_at(user.nowhere());
    user.click("Patch Size");
    user.enter("12");
    assert_eq!(user.node("noise").inputs["scale"], 12.0.into());
    assert_eq!(user.graph().parameters()[0].key(), "patch_size");
}

#[test]
fn the_library_greets_a_user_who_gives_no_file() {
    let mut user = User::open(&chain()).restart();
    user.click("Marble");
    assert_eq!(user.graph(), &noiseloom::library::material("marble").unwrap());
    user.press(CTRL, Key::S);
    assert!(user.sees("Save the Graph"), "a built-in material has no file to overwrite");
}

#[test]
fn the_graph_remembers_a_bake_and_one_key_repeats_it() {
    let mut user = User::open(&chain());
    user.press(CTRL, Key::E);
    user.click("Engine");
    user.click("Unreal");
    user.click("512");
    user.settle();
    user.click("Bake");
    user.wait_until(|user| user.sees("Wrote 3 files"));
    let baked = user.folder.path().join("baked");
    std::fs::remove_dir_all(&baked).unwrap();
    user.press(CTRL, Key::E);
    user.settle();
    assert_eq!(names(&baked), ["T_chain_BC.png", "T_chain_N.png", "T_chain_ORM.png"]);
}

#[test]
fn frames_go_on_while_a_long_bake_runs_and_it_can_be_cancelled() {
    let mut graph = chain();
    BakeSettings { out: Some("baked".into()), ..settings(60_000, 60_000) }.store_in(&mut graph);
    let mut user = User::open(&graph);
    user.press(CTRL, Key::E);
    user.wait_until(|user| user.folder.path().join("baked").exists());
    user.click("Cancel");
    user.wait_until(|user| user.sees("cancelled"));
    assert_eq!(names(&user.folder.path().join("baked")), [""; 0]);
}

#[test]
fn a_color_is_picked_by_hue_and_shade() {
    let mut user = User::open(&chain());
    user.click("Base Color");
    user.click_at(user.rect("Hue").lerp_inside([1.0 / 3.0, 0.5]));
    user.drag(user.at("Shade"), user.rect("Shade").right_top() + vec2(9.0, -9.0));
    assert_close(&user.node("bsdf").inputs["base_color"].components(), &[0.0, 1.0, 0.0], 0.02);
}

#[test]
fn a_typed_hex_code_takes_the_place_of_the_old_one() {
    let mut user = User::open(&chain());
    user.click("Base Color");
    user.click("Hex");
    user.enter("#ff00ff");
    assert_close(&user.node("bsdf").inputs["base_color"].components(), &[1.0, 0.0, 1.0], 1e-6);
}

#[test]
fn the_search_takes_a_name_as_files_spell_it() {
    let mut user = User::open(&chain());
    user.add("white_noise", user.nowhere());
    assert!(user.graph().nodes.values().any(|node| &*node.kind == "white_noise_texture"));
}

#[test]
fn looking_at_a_layer_shows_its_mask_and_then_the_material() {
    let mut user = User::open(&Graph::new("m").with("layer", Node::new("layer").at([0.0; 2])));
    for shown in ["Layer: Mask", "Layer: Material"] {
        user.select("layer");
        user.press(NONE, Key::V);
        assert_eq!(preview_source(&user), shown);
    }
}

#[test]
fn a_key_goes_where_it_is_meant_to_in_the_very_next_frame() {
    let key = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let mut user = User::open(&chain());
    user.press(NONE, Key::F1);
    user.send(key(Key::Escape, NONE));
    user.send(key(Key::A, NONE));
    assert_eq!(user.selected().len(), 5, "a dialog that has closed keeps no keys");

    user.point(user.at("Lacunarity"));
    [true, false].into_iter().for_each(|pressed| user.button(PointerButton::Primary, NONE, pressed));
    user.send(key(Key::X, NONE));
    assert_eq!(user.graph(), &chain(), "a field that has been clicked takes them");
}

#[test]
fn looking_at_the_bake_dialog_loses_no_map_and_no_setting() {
    let mut graph = chain().with("bsdf", Node::new("principled_bsdf").at([520.0, 0.0]).input("emission_strength", 1.0));
    for (key, value) in [("packs", serde_json::json!(["mine=ao"])), ("size", "huge".into())] {
        graph.bake.insert(key.to_owned(), value);
        let mut user = User::open(&graph);
        user.press(CTRL, Key::B);
        user.settle();
        user.click("Close");
        match BakeSettings::of(user.graph()) {
            Ok(settings) => assert!(settings.maps.contains(&noiseloom::Map::Emission)),
            Err(_) => assert_eq!(user.graph(), &graph),
        }
        assert_eq!(user.graph().bake["packs"], graph.bake["packs"]);
    }
}
