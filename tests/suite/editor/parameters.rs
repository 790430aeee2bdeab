//! The panel of parameters, and the sheet of variations.

use eframe::egui::Key;
use noiseloom::graph::{Exposure, Graph};

use super::{CTRL, SHIFT, User, chain};

fn with_parameters() -> User {
    let mut graph = chain();
    for (input, name) in [("noise.scale", "Grain"), ("noise.distortion", "Swirl")] {
        let exposure = Exposure { name: name.to_owned(), min: None, max: None, whole: false };
        graph.edit(None).expose(&input.into(), Some(exposure)).unwrap();
    }
    User::open(&graph)
}

fn set(user: &mut User, parameter: &str, value: &str) {
    user.click(parameter);
    user.enter(value);
}

#[test]
fn they_stay_in_view_beside_a_selected_node_and_are_marked_on_the_canvas() {
    let mut user = with_parameters();
    user.select("bsdf");
    set(&mut user, "Grain", "9");
    assert_eq!(user.node("noise").inputs["scale"], 9.0.into());
    assert!(user.rect("Node noise").expand(12.0).contains(user.at("Exposed as Grain")));
}

#[test]
fn they_are_put_in_order_and_under_headings() {
    let mut user = with_parameters();
    user.click("Arrange the Parameters");
    user.click("Add a Section");
    user.click("Section Name");
    user.press(CTRL, Key::A);
    user.enter("Shape");
    (0..2).for_each(|_| user.click("Move Grain Down"));
    user.click("Arrange the Parameters");
    let heights = ["Swirl", "Shape", "Grain"].map(|name| user.at(name).y);
    assert!(heights.is_sorted(), "{heights:?}");

    user.press(CTRL, Key::S);
    let saved = Graph::load(user.file()).unwrap();
    assert_eq!(saved.parameters().iter().map(|parameter| parameter.key()).collect::<Vec<_>>(), ["swirl", "grain"]);
    user.click("Shape");
    user.window.run_steps(10);
    assert!(user.writings("Grain").is_empty(), "the section folds away");
}

#[test]
fn a_preset_is_saved_chosen_and_deleted() {
    let mut user = with_parameters();
    set(&mut user, "Grain", "40");
    user.click("Save a Preset");
    user.enter("Fine");
    set(&mut user, "Grain", "2");
    user.click("Preset");
    user.click("Fine");
    assert_eq!(user.node("noise").inputs["scale"], 40.0.into());
    user.click("Delete the Preset");
    assert!(user.graph().presets.is_empty());
}

#[test]
fn a_variation_is_picked_from_a_sheet_of_different_ones() {
    let mut user = with_parameters();
    user.wire("noise.color", "bsdf.base_color");
    user.press(SHIFT, Key::V);
    user.wait_until(|user| user.pictures("variation").len() == 12);
    let pictures = user.pictures("variation");
    assert!((1..12).all(|index| !pictures[..index].contains(&pictures[index])));
    user.click("Show More");
    user.click("Seed 14");
    assert_eq!(user.graph().seed, 14);
}
