//! The browser of the library.

use eframe::egui::{Event, Key, vec2};
use egui_kittest::kittest::Queryable;
use noiseloom::library;
use noiseloom_core::nodes::title_case;

use super::{CTRL, User, chain};

fn browsing() -> User {
    let mut user = User::open(&chain());
    user.press(CTRL, Key::L);
    user
}

fn has_card(user: &User, title: &str) -> bool {
    user.window.query_all_by_label(title).any(|card| card.rect().height() > 80.0)
}

#[test]
fn cards_are_found_by_category_and_by_any_word_about_them() {
    let mut user = browsing();
    assert!(has_card(&user, "Ashlar") && !has_card(&user, "Leaks"));
    user.click("Metal");
    assert!(has_card(&user, "Rust") && !has_card(&user, "Marble"));
    user.click("Grunge");
    assert!(has_card(&user, "Leaks") && !has_card(&user, "Rust"));
    user.send(Event::Text("VEINS polish".into()));
    user.window.run_steps(2);
    assert!(has_card(&user, "Marble") && !has_card(&user, "Leaks"));
}

#[test]
fn a_card_is_found_by_the_name_of_its_file() {
    let mut user = browsing();
    user.send(Event::Text("wood_planks".into()));
    user.window.run_steps(2);
    assert!(has_card(&user, "Wood Planks") && !has_card(&user, "Ashlar"));
}

#[test]
fn each_block_has_a_picture() {
    let mut user = browsing();
    user.wait_until(|user| user.pictures("card").len() == library::names().len() + library::blocks().len());
    assert!(user.pictures("card").iter().all(|picture| picture.pixels.iter().any(|&pixel| pixel != picture.pixels[0])));
}

#[test]
fn a_card_is_dragged_out_or_added_by_its_button() {
    let mut user = User::open(&chain());
    let place = user.nowhere();
    user.press(CTRL, Key::L);
    user.drag(user.at("Bark"), place);
    assert!(user.rect("Node bark").contains(place));

    user.press(CTRL, Key::L);
    user.point(user.at("Asphalt"));
    user.window.step();
    user.click("Add Asphalt");
    user.click_at(place + vec2(300.0, 0.0));
    assert_eq!(user.graph().nodes.len(), chain().nodes.len() + 2);
    user.press(CTRL, Key::Z);
    assert_eq!(user.graph().nodes.len(), chain().nodes.len() + 1);
}

#[test]
fn only_whole_rows_show_in_a_window_of_any_size() {
    let mut user = browsing();
    for size in [vec2(1280.0, 720.0), vec2(1600.0, 900.0), vec2(2560.0, 1440.0)] {
        user.resize(size);
        let buttons = user.rect("New Material");
        assert!(buttons.bottom() < size.y);
        let cards = library::names().filter_map(|name| {
            user.window.query_all_by_label(&title_case(name)).map(|card| card.rect()).find(|card| card.height() > 80.0)
        });
        // The first row that is out of sight starts in the gap above the buttons.
        let edge = buttons.top() - 12.0;
        let cut: Vec<_> = cards.filter(|card| card.top() < edge - 1.0 && card.bottom() > edge + 1.0).collect();
        assert_eq!(cut, [], "at {size}");
    }
}

#[test]
fn a_search_field_leaves_an_input_method_in_peace() {
    let mut user = browsing();
    user.window.run_steps(3);
    assert!(!user.window.output().platform_output.ime.as_ref().unwrap().should_interrupt_composition);
}
