//! A model with several materials in the window.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use noiseloom::editor::Options;

use super::{User, options, window};
use crate::command_line::put;
use crate::models::{floor_at, quad};

fn open(folder: tempfile::TempDir, use_gpu: bool) -> User {
    put(folder.path(), "floors.obj", quad("Oak", floor_at(-1.0), None) + &quad("Slate", floor_at(0.0), None));
    let window = window(Options { use_gpu, ..options(Some(folder.path().join("floors.obj")), folder.path()) });
    let mut user = User { window, folder, pointer: Default::default() };
    user.wait_until(|user| user.window.state().title().contains("on floors"));
    user.settle();
    user
}

#[test]
fn each_material_is_saved_beside_the_model_and_comes_back() {
    let mut user = open(tempfile::tempdir().unwrap(), false);
    user.click("Seamless");
    user.click("Slate");
    assert!(user.sees("Save Your Changes?"));
    user.click("Save");
    user.settle();
    assert_eq!((&*user.graph().name, user.graph().seamless), ("Slate", false));
    assert_eq!(crate::baking::names(&user.folder.path().join("floors_materials")), ["Oak.json"]);

    let again = open(user.crash(), false);
    assert_eq!((&*again.graph().name, again.graph().seamless), ("Oak", true));
}

#[test]
fn a_bake_is_of_the_whole_model() {
    let mut user = open(tempfile::tempdir().unwrap(), false);
    user.press(Modifiers::COMMAND, Key::E);
    user.click("Size");
    user.press(Modifiers::COMMAND, Key::A);
    user.enter("8");
    user.wait_until(|user| user.sees("Writes"));
    let bake = *user.window.query_all_by_label("Bake").map(|button| button.rect()).collect::<Vec<_>>().last().unwrap();
    user.click_at(bake.center());
    user.wait_until(|user| user.sees("Wrote"));
    let model = crate::models::load(&user.folder.path().join("baked/floors.glb"));
    assert_eq!(Vec::from_iter(model.slots.iter().map(|slot| &*slot.name)), ["Oak", "Slate"]);
}

#[test]
fn a_click_on_a_part_opens_its_material() {
    if crate::gpu::gpu().is_none() {
        return;
    }
    let mut user = open(tempfile::tempdir().unwrap(), true);
    for (side, expected) in [(0.7, "Slate"), (0.3, "Oak")] {
        user.click_at(user.rect("3D Preview").lerp_inside([side, 0.5]));
        user.wait_until(|user| user.graph().name == expected);
    }
}
