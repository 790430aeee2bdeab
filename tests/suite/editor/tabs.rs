//! Several documents at once, and the panels round them.

use eframe::egui::{Key, vec2};
use noiseloom::graph::Graph;

use super::{CTRL, NONE, User, chain};

/// Each has one edit: a muted Math in the file, and a Voronoi in a new document, which shows.
fn with_two_tabs() -> User {
    let mut user = User::open(&chain());
    user.select("math");
    user.press(NONE, Key::M);
    user.press(CTRL, Key::N);
    user.add("voronoi", user.nowhere());
    user
}

#[test]
fn each_tab_has_its_own_document_selection_and_undo() {
    let mut user = with_two_tabs();
    user.click("Tab graph");
    assert!(user.node("math").muted);
    assert_eq!(user.selected(), ["math"]);
    (0..3).for_each(|_| user.press(CTRL, Key::Z));
    assert_eq!(*user.graph(), chain());

    user.press(CTRL, Key::PageDown);
    assert_eq!(user.graph().nodes.len(), 3);
    user.press(CTRL, Key::Z);
    assert_eq!(user.graph().nodes.len(), 2);
}

#[test]
fn a_file_that_is_open_already_is_shown_with_its_changes() {
    let mut user = with_two_tabs();
    user.press(CTRL, Key::O);
    user.enter(&user.file().display().to_string());
    assert!(user.node("math").muted);
    assert_eq!(user.writings("graph •").len(), 1);
}

#[test]
fn closing_a_tab_asks_about_its_work_alone() {
    let mut user = with_two_tabs();
    user.click("Close graph");
    user.click("Save");
    assert!(Graph::load(user.file()).unwrap().nodes["math"].muted);
    assert!(!user.sees("Tab graph"));
    assert_eq!(user.graph().nodes.len(), 3);
}

#[test]
fn quitting_asks_about_each_tab_and_can_be_called_off() {
    let mut user = with_two_tabs();
    user.close();
    assert!(user.sees("untitled has changes"));
    user.click("Discard");
    assert!(user.sees("graph.json has changes"));
    user.click("Cancel");
    user.click("Tab untitled");
    assert_eq!(user.graph().nodes.len(), 3);
}

#[test]
fn after_a_crash_each_tab_is_offered_back() {
    let mut user = with_two_tabs();
    user.wait_until(|user| {
        user.folder.path().join("noiseloom/recovery").read_dir().is_ok_and(|files| files.count() > 0)
    });
    let mut user = user.restart();
    for _ in 0..2 {
        user.window.run_steps(3);
        user.click("Recover");
    }
    user.click("Tab graph");
    assert!(user.node("math").muted);
    user.click("Tab untitled");
    assert_eq!(user.graph().nodes.len(), 3);
}

#[test]
fn both_previews_show_at_once_and_a_panel_is_dragged_to_another_place() {
    let mut user = User::open(&chain());
    let [flat, lit, canvas] = ["Flat Preview", "3D Preview", "Canvas"].map(|name| user.rect(name));
    assert!(!flat.intersects(lit) && flat.size().min_elem() > 300.0 && lit.size().min_elem() > 300.0);

    user.drag(user.at("2D"), canvas.center_bottom() - vec2(0.0, 30.0));
    assert!(canvas.expand(8.0).contains_rect(user.rect("Flat Preview")));
    assert!(user.rect("Canvas").bottom() < user.rect("Flat Preview").top());
    assert_eq!(*user.graph(), chain());
    user.run("reset the panels");
    assert_eq!(user.rect("Flat Preview"), flat);
}
