//! The editor asks before a graph uses files outside its own folder.

use eframe::egui::Key;
use noiseloom::graph::Graph;

use super::{CTRL, SHIFT, User};
use crate::access::remembering;
use crate::baking::names;
use crate::command_line::{Run, command, put};
use crate::replacing::{showing, texture};

const QUESTION: &str = "Allow Access?";

/// With the graph in `downloads`, and a photo in `private` beside that.
fn with_download(graph: &Graph) -> User {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "private/photo.png", texture());
    put(folder.path(), "downloads/m.json", graph.to_json());
    User::open_in(folder, Some("downloads/m.json"))
}

/// In the graph's own folder.
fn bake(user: &User, file: &str) -> Run {
    let file = user.folder.path().join(file);
    let mut bake = command(file.parent().unwrap(), "bake --size 2");
    Run::of(bake.arg(&file).env("XDG_DATA_HOME", user.folder.path()))
}

#[test]
fn a_refusal_keeps_the_file_unread_and_is_not_asked_again() {
    let mut user = with_download(&showing("../private/photo.png"));
    assert!(
        user.sees(&format!("Read files in {}", user.folder.path().canonicalize().unwrap().join("private").display()))
    );
    user.click("Don't Allow");
    user.press(SHIFT, Key::S);
    user.settle();
    assert!(!user.sees(QUESTION) && user.sees("1 problem"));
    bake(&user, "downloads/m.json").assert_refused("--allow");
}

#[cfg(target_os = "linux")]
#[test]
fn leave_is_remembered_for_the_editor_and_the_command_line() {
    let mut user = with_download(&showing("../private/photo.png"));
    user.click("Allow");
    user.settle();
    assert!(!user.sees("1 problem") && !user.window.state().title().starts_with('*'));
    bake(&user, "downloads/m.json").assert_succeeded();

    put(user.folder.path(), "downloads/writer.json", remembering("out", "../private").to_json());
    bake(&user, "downloads/writer.json").assert_refused("may not write");
    put(user.folder.path(), "elsewhere/m.json", showing("../private/photo.png").to_json());
    bake(&user, "elsewhere/m.json").assert_refused("may not read");
    assert!(!User::open_in(user.crash(), Some("downloads/m.json")).sees(QUESTION));
}

#[cfg(target_os = "linux")]
#[test]
fn a_picked_file_needs_no_question_and_follows_the_graph_to_a_new_folder() {
    let mut user = with_download(&showing(""));
    user.click("Image");
    user.enter("../private/photo.png");
    user.press(CTRL, Key::S);
    assert!(!user.sees(QUESTION));
    bake(&user, "downloads/m.json").assert_succeeded();

    std::fs::create_dir(user.folder.path().join("project")).unwrap();
    user.press(CTRL | SHIFT, Key::S);
    user.enter("../project/m.json");
    bake(&user, "project/m.json").assert_succeeded();
}

#[test]
fn a_bake_to_the_graphs_own_choice_of_folder_waits_for_leave() {
    let mut graph = remembering("out", "../game");
    graph.bake.insert("size".into(), 2.into());
    let mut user = with_download(&graph);
    let game = user.folder.path().join("game");
    for answer in ["Don't Allow", "Allow"] {
        user.press(CTRL, Key::E);
        user.wait_until(|user| user.sees("Write files in"));
        user.settle();
        assert!(!game.exists());
        user.click(answer);
    }
    user.wait_until(|user| user.sees("Wrote 4 files"));
    assert_eq!(names(&game).len(), 4);
}

#[test]
fn a_folder_that_the_user_types_needs_no_question() {
    let mut user = with_download(&remembering("size", "2"));
    user.press(CTRL, Key::B);
    user.settle();
    user.click("Folder");
    user.enter("../game");
    user.settle();
    user.click("Bake");
    user.wait_until(|user| user.sees("Wrote 4 files"));
    assert_eq!(names(&user.folder.path().join("game")).len(), 4);
}

#[test]
fn a_path_that_the_dialog_only_shows_is_not_the_users_choice() {
    let mut user = with_download(&remembering("out", "../game "));
    user.press(CTRL, Key::B);
    user.click("512");
    user.settle();
    user.click("Bake");
    user.wait_until(|user| user.sees("Write files in"));
}
