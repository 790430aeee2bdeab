//! Work is never lost.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Key};
use noiseloom::graph::{Graph, Node};

use super::{CTRL, NONE, SHIFT, User, chain};
use crate::baking::names;

fn with_unsaved_work() -> User {
    let mut user = User::open(&chain());
    user.select("math");
    user.press(NONE, Key::M);
    user
}

#[test]
fn the_title_marks_unsaved_work_until_it_is_saved_or_undone() {
    let mut user = with_unsaved_work();
    assert_eq!(user.window.state().title(), "* graph.json — noiseloom");
    user.press(CTRL, Key::Z);
    assert_eq!(user.window.state().title(), "graph.json — noiseloom");
    user.press(CTRL | SHIFT, Key::Z);
    user.press(CTRL, Key::S);
    assert_eq!(
        (user.window.state().title(), &Graph::load(user.file()).unwrap()),
        ("graph.json — noiseloom", user.graph())
    );
}

#[test]
fn unsaved_work_is_not_dropped_without_asking() {
    let mut user = with_unsaved_work();
    user.press(CTRL, Key::W);
    user.click("Cancel");
    assert!(user.node("math").muted);
    user.close();
    assert!(user.sees("Save Your Changes?"));
    user.press(NONE, Key::Escape);
    user.press(CTRL, Key::W);
    user.click("Save");
    assert!(Graph::load(user.file()).unwrap().nodes["math"].muted);
    assert_eq!(user.graph().nodes.len(), 2);
}

#[test]
fn without_a_dialog_service_paths_are_typed_and_replacing_is_confirmed() {
    let mut user = with_unsaved_work();
    let other = user.folder.path().join("other.json");
    std::fs::write(&other, "precious").unwrap();
    user.press(CTRL | SHIFT, Key::S);
    assert!(user.sees("no file dialog service"));
    user.enter("other");
    assert_eq!(std::fs::read_to_string(&other).unwrap(), "precious");
    user.click("Replace");
    assert_eq!((&Graph::load(&other).unwrap(), user.graph().name.as_str()), (user.graph(), "chain"));

    user.press(CTRL, Key::O);
    user.enter("graph.json");
    assert_eq!(*user.graph(), chain());
}

#[test]
fn a_failed_save_or_open_keeps_the_work() {
    let mut user = with_unsaved_work();
    user.press(CTRL | SHIFT, Key::S);
    user.enter("no/such/folder.json");
    assert!(user.sees("Cannot save"));
    user.click("OK");
    user.press(CTRL, Key::O);
    user.enter("missing.json");
    assert!(user.sees("cannot read it"));
    user.click("OK");
    assert!(user.node("math").muted && user.window.state().title().starts_with('*'));
}

#[test]
fn work_is_offered_back_after_a_crash_and_only_then() {
    let mut user = with_unsaved_work().restart();
    user.click("Recover");
    assert!(user.node("math").muted);
    assert_eq!(user.window.state().title(), "* graph.json — noiseloom");
    user.wait_until(|user| user.folder.path().join("noiseloom/recovery").read_dir().unwrap().count() == 1);
    user.press(CTRL, Key::S);
    user.wait_until(|user| user.folder.path().join("noiseloom/recovery").read_dir().unwrap().count() == 0);
    assert!(!user.restart().sees("Recover"));
}

#[test]
fn a_change_on_disk_is_read_or_asked_about() {
    let mut user = User::open(&chain());
    chain().with("first", Node::new("value").at([0.0, 400.0])).save(user.file()).unwrap();
    user.wait_until(|user| user.graph().nodes.contains_key("first"));

    user.select("math");
    user.press(NONE, Key::M);
    chain().save(user.file()).unwrap();
    user.wait_until(|user| user.sees("Keep Mine"));
    user.window.run_steps(3);
    user.click("Reload");
    assert_eq!(*user.graph(), chain());
    user.press(CTRL, Key::Z);
    assert!(user.node("math").muted);
}

#[test]
fn a_dropped_file_is_opened() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Ok(Vec::new())
        }
    }
    let mut user = User::open(&chain());
    user.window.input_mut().dropped_files.push(Arc::new(Dropped(crate::support::in_repository("graphs/marble.json"))));
    user.window.run_steps(2);
    assert_eq!(user.graph().name, "marble");
}

#[test]
fn a_faulty_file_opens_whole_and_can_be_mended() {
    let text = r#"{"nodes": {"a": {"type": "nois", "inputs": {"scale": 9}}, "b": {"type": "math", "inputs": {"value": 2, "amount": 1}, "links": {"value_2": "a.factor"}}}}"#;
    let mut user = User::open_text(text);
    user.press(CTRL, Key::S);
    assert!(std::fs::read_to_string(user.file()).unwrap().contains(r#""amount": 1"#));
    let go_to = |user: &mut User, summary: &str, problem: &str| {
        user.click(summary);
        user.click_containing(problem);
    };
    go_to(&mut user, "2 problems", "node \"b\"");
    user.click("Discard What Is Faulty");
    go_to(&mut user, "1 problem", "node \"a\"");
    user.click("Choose Its Type…");
    user.enter("noise t");
    assert_eq!(user.graph().faults(), []);
    assert_eq!(
        (user.node("a").inputs.len(), user.node("b").inputs.len(), user.source("b.value_2")),
        (1, 1, "a.factor".to_owned())
    );
}

fn save_as(user: &mut User, name: &str) -> Graph {
    user.press(CTRL | SHIFT, Key::S);
    user.enter(user.folder.path().join(name).to_str().unwrap());
    Graph::load(user.folder.path().join(name)).unwrap()
}

#[test]
fn a_name_that_was_only_implied_is_not_saved() {
    let mut user = User::open(&Graph { name: String::new(), ..chain() });
    user.press(CTRL, Key::S);
    assert_eq!(save_as(&mut user, "copy.json").name, "copy");
    for file in ["graph.json", "copy.json"] {
        assert!(!std::fs::read_to_string(user.folder.path().join(file)).unwrap().contains(r#""name""#));
    }
}

#[test]
fn save_as_keeps_a_typed_name_and_bakes_apart_from_the_original() {
    let mut graph = chain();
    graph.bake.extend([("out".to_owned(), "maps".into()), ("size".to_owned(), 4.into())]);
    for (copy, expected) in [("other/graph.json", "other/maps"), ("beside.json", "maps/beside")] {
        let mut user = User::open(&graph);
        std::fs::create_dir(user.folder.path().join("other")).unwrap();
        assert_eq!(save_as(&mut user, copy).name, "chain");
        user.press(CTRL, Key::E);
        user.wait_until(|user| user.sees("Wrote 4 files"));
        assert_eq!(names(&user.folder.path().join(expected))[0], "chain_base_color.png");
        assert!(!user.folder.path().join("maps/chain_base_color.png").exists());
    }
}

#[test]
fn recovery_notices_that_the_file_changed_after_the_crash() {
    let folder = with_unsaved_work().crash();
    let file = folder.path().join("graph.json");
    chain().with("later", Node::new("value").at([0.0, 400.0])).save(&file).unwrap();
    let mid_2040 = std::time::UNIX_EPOCH + std::time::Duration::from_secs(2_224_000_000);
    std::fs::File::options().write(true).open(&file).unwrap().set_modified(mid_2040).unwrap();

    let mut user = User::open_in(folder, None);
    assert!(user.sees("Your changes are from") && user.sees("June 2040"));
    user.click("Recover");
    user.press(CTRL, Key::S);
    assert!(user.sees("The File Changed on Disk") && user.node("math").muted);
    assert!(Graph::load(&file).unwrap().nodes.contains_key("later"));
}

#[test]
fn recovered_work_keeps_its_implied_name() {
    let folder = tempfile::tempdir().unwrap();
    Graph { name: String::new(), ..chain() }.save(folder.path().join("oak.json")).unwrap();
    let mut user = User::open_in(folder, Some("oak.json"));
    user.select("math");
    user.press(NONE, Key::M);
    let mut user = user.restart();
    assert!(!user.sees("has changed since"));
    user.click("Recover");
    assert_eq!((user.graph().name.as_str(), user.graph().to_json().contains("oak")), ("oak", false));
}

/// Makes the next worker that wakes the window panic.
fn sabotage(user: &User) {
    let window_thread = std::thread::current().id();
    let is_armed = std::sync::atomic::AtomicBool::new(true);
    user.window.ctx.set_repaint_observer(move |_| {
        let is_worker = std::thread::current().id() != window_thread;
        assert!(!(is_worker && is_armed.swap(false, std::sync::atomic::Ordering::Relaxed)), "planted");
    });
}

#[test]
fn a_panic_in_a_worker_is_shown_and_the_window_goes_on() {
    let mut graph = chain();
    noiseloom::bake::BakeSettings { out: Some("baked".into()), ..crate::baking::settings(60_000, 60_000) }
        .store_in(&mut graph);
    let mut user = User::open(&graph);
    user.settle();
    user.press(CTRL, Key::E);
    sabotage(&user);
    user.wait_until(|user| user.sees("planted"));
    user.settle();
    assert!(!user.sees("Baking"));
    user.press(CTRL, Key::B);
    user.click("512");
    user.settle();
    user.click("Bake");
    user.wait_until(|user| user.sees("Wrote 4 files"));
}
