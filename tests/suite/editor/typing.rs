//! Text that is still being typed is not lost.

use eframe::egui::{Event, Key};
use noiseloom::graph::Graph;

use super::{CTRL, NONE, User, chain};

/// A way to start typing, and where in the graph the text goes.
type Field = (fn(&mut User), fn(&Graph) -> String);

const FIELDS: [Field; 4] = [
    (|user| user.click("Description"), |graph| graph.description.clone()),
    (|user| user.click("Scale"), |graph| graph.nodes["noise"].inputs["scale"].as_number().unwrap().to_string()),
    (
        |user| {
            user.select("math");
            user.press(NONE, Key::F2);
        },
        |graph| graph.nodes["math"].title().to_owned(),
    ),
    (
        |user| {
            user.press(CTRL, Key::B);
            user.settle();
            user.click("Size");
            user.press(CTRL, Key::A);
        },
        |graph| graph.bake["size"].to_string(),
    ),
];

fn typing(start: fn(&mut User)) -> User {
    let mut user = User::open(&chain());
    start(&mut user);
    user.send(Event::Text("42".into()));
    user
}

#[test]
fn ctrl_s_saves_it() {
    for (start, text_in) in FIELDS {
        let mut user = typing(start);
        user.press(CTRL, Key::S);
        assert_eq!(text_in(&Graph::load(user.file()).unwrap()), "42");
    }
}

#[test]
fn closing_asks_about_it() {
    for (start, text_in) in FIELDS {
        let mut user = typing(start);
        user.close();
        assert!(user.sees("Save Your Changes?"));
        user.click("Save");
        assert_eq!(text_in(&Graph::load(user.file()).unwrap()), "42");
    }
}

#[test]
fn clicking_a_node_keeps_it() {
    for (start, text_in) in &FIELDS[..2] {
        let mut user = typing(*start);
        user.select("out");
        assert_eq!(text_in(user.graph()), "42");
    }
}
