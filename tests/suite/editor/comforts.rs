//! The color picker, a node's menu, the preview's shape, exports and packing.

use eframe::egui::{Key, pos2};
use noiseloom::graph::Graph;
use noiseloom_core::geometry::Shape;

use super::{CTRL, NONE, User, chain};
use crate::support::assert_close;

fn base_color(user: &User) -> [f32; 3] {
    user.node("bsdf").inputs["base_color"].components()
}

fn picking() -> User {
    let mut user = User::open(&chain());
    user.click("Base Color");
    user
}

#[test]
fn a_color_is_typed_as_hue_saturation_and_value() {
    let mut user = picking();
    for (field, value) in [("H", "0.5"), ("S", "0.5"), ("V", "1")] {
        user.click(field);
        user.enter(value);
    }
    // Half of sRGB's range is 21.4% of the light.
    assert_close(&base_color(&user), &[0.214, 1.0, 1.0], 0.002);
}

#[test]
fn the_eyedropper_takes_the_color_under_the_next_click() {
    let mut user = picking();
    user.click("Pick a Color from the Window");
    user.click_at(pos2(300.0, 900.0));
    // 188 of 255 is half of the light.
    assert_close(&base_color(&user), &[1.0, 0.5, 0.0], 0.005);
}

#[test]
fn a_swatch_is_chosen_and_the_users_own_is_kept() {
    let mut user = picking();
    user.click("R");
    user.enter("0.125");
    user.click("Keep This Color");
    user.click("Gold");
    assert_eq!(base_color(&user), [1.0, 0.77, 0.34]);
    user.click("Swatch 1");
    assert_eq!(base_color(&user), [0.125, 0.8, 0.8]);
}

#[test]
fn a_right_click_on_a_node_gives_its_menu() {
    let mut user = User::open(&chain());
    user.right_click(user.header("math"));
    assert!(!user.sees("Add a node"));
    user.click_containing("Mute");
    assert!(user.node("math").muted);
    user.right_click(user.header("noise"));
    user.press(NONE, Key::Escape);
    user.right_click(user.nowhere());
    assert!(user.sees("Add a node") && !user.sees("Mute"));
}

#[test]
fn the_previews_shape_is_saved_with_its_graph() {
    let mut user = User::open(&chain());
    user.click("Cylinder");
    user.press(CTRL, Key::S);
    assert_eq!(Graph::load(user.file()).unwrap().shape, Shape::Cylinder);
    user.press(CTRL, Key::N);
    assert_eq!(user.graph().shape, Shape::default());
}

#[test]
fn the_file_menu_exports_what_the_command_line_does() {
    let mut user = User::open(&chain());
    user.click("File");
    user.click_containing("Export a GLSL Shader");
    user.enter("mine.glsl");
    user.wait_until(|user| user.sees("Exported"));
    crate::command_line::noiseloom(user.folder.path(), "export graph.json --to glsl --out theirs.glsl")
        .assert_succeeded();
    let [mine, theirs] =
        ["mine.glsl", "theirs.glsl"].map(|name| std::fs::read_to_string(user.folder.path().join(name)).unwrap());
    assert_eq!(mine, theirs);
}

#[test]
fn maps_are_packed_by_menus() {
    let mut user = User::open(&chain());
    user.press(CTRL, Key::B);
    user.settle();
    user.click("512");
    user.click("Add a Packed File");
    user.click("Channel R");
    user.click("White");
    user.click("Invert B");
    user.settle();
    user.click("Bake");
    user.wait_until(|user| user.sees("Wrote"));
    let image =
        |name: &str| image::open(user.folder.path().join(format!("baked/chain_{name}.png"))).unwrap().into_rgb8();
    let [packed, roughness] = ["packed", "roughness"].map(image);
    let is_right = |(packed, roughness): (&image::Rgb<u8>, &image::Rgb<u8>)| {
        packed[0] == 255 && packed[1].abs_diff(roughness[0]) <= 1 && packed[2] == 255
    };
    assert!(packed.pixels().zip(roughness.pixels()).all(is_right));
}

#[test]
fn octaves_are_counted_only_where_there_is_room() {
    let mut user = User::open(&chain());
    assert!(user.writings("octaves").is_empty());
    user.select("noise");
    let counts = user.writings("(3 octaves)");
    assert!(counts.len() == 1 && !user.rect("Canvas").intersects(counts[0]));
}
