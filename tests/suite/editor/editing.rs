//! No edit loses data.

use eframe::egui::{Event, Key, PointerButton, Pos2, vec2};
use noiseloom::graph::{Graph, Node, Parameter};

use super::{ALT, CTRL, NONE, SHIFT, User, chain};
use crate::support::{assert_close, constant, nodes};

fn keys(user: &User) -> Vec<String> {
    user.graph().parameters().iter().map(Parameter::key).collect()
}

#[test]
fn a_malformed_link_costs_no_other_through_an_edit_and_a_save() {
    let mut user = User::open_text(
        r#"{"nodes": {"v": {"type": "value"}, "n": {"type": "noise_texture", "links": {"scale": "v.value", "detail": 7}}}}"#,
    );
    user.wire("v.value", "n.roughness");
    user.press(CTRL, Key::S);
    let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(user.file()).unwrap()).unwrap();
    assert_eq!(
        saved["nodes"]["n"]["links"],
        serde_json::json!({"scale": "v.value", "roughness": "v.value", "detail": 7})
    );
}

#[test]
fn changing_a_mixs_type_keeps_a_and_b() {
    let mix = Node::new("mix").at([0.0; 2]).input("a", 0.25).input("b", 0.75).input("factor", 0.25);
    let mut user = User::open(&Graph::new("m").with("mix", mix));
    for kind in ["Color", "Vector", "Float"] {
        user.click("Type");
        user.click(kind);
        assert_close(&constant(user.graph(), "mix.result"), &[0.375; 3], 1e-6);
    }
    assert_eq!(user.node("mix").settings().text("data_type"), "FLOAT");
}

/// A group that adds this much to its input, which is exposed.
fn grouped(addend: f32) -> String {
    format!(
        r#"{{"nodes": {{"g": {{"type": "group", "position": [0, 0], "settings": {{"group": "adder"}}, "inputs": {{"x": 2}},
                              "exposed": {{"x": {{"name": "Amount"}}}}}},
                      "end": {{"type": "math", "position": [300, 0], "inputs": {{"value_2": 0}}, "links": {{"value": "g.sum"}}}}}},
        "groups": {{"adder": {{"inputs": [{{"id": "x", "type": "float"}}], "outputs": [{{"id": "sum", "type": "float"}}], "nodes": {{
            "in": {{"type": "group_input"}}, "out": {{"type": "group_output", "links": {{"sum": "add.value"}}}},
            "add": {{"type": "math", "inputs": {{"value_2": {addend}}}, "links": {{"value": "in.x"}}}}}}}}}}}}"#
    )
}

#[test]
fn ungrouping_keeps_parameters() {
    let mut user = User::open_text(&grouped(1.0));
    user.select("g");
    user.press(CTRL | ALT, Key::G);
    let mut graph = user.graph().clone();
    graph.set("amount", 5.0.into()).unwrap();
    assert_eq!((graph.groups.len(), constant(&graph, "end.value")[0]), (0, 6.0));
}

#[test]
fn a_pasted_or_duplicated_parameter_stays_apart_from_its_namesake() {
    let exposed = nodes(r#""v": {"type": "value", "position": [0, 0], "exposed": {"value": {"name": "Amount"}}}"#);
    let mut user = User::open(&exposed);
    user.point(user.nowhere());
    user.send(Event::Paste(exposed.to_json()));
    user.press(SHIFT, Key::D);
    user.click_at(user.nowhere() + vec2(200.0, 0.0));
    assert_eq!(keys(&user).len(), 3, "{:?}", keys(&user));
}

#[test]
fn pasting_forks_a_group_only_when_asked_to() {
    let mut user = User::open_text(&grouped(1.0));
    user.send(Event::Paste(grouped(1.0)));
    assert_eq!((user.graph().groups.len(), user.graph().nodes.len()), (1, 4));
    for (answer, groups, nodes) in [("Cancel", 1, 4), ("Use This Graph's", 1, 6), ("Keep Both", 2, 8)] {
        user.send(Event::Paste(grouped(10.0)));
        user.window.run_steps(3);
        user.click(answer);
        assert_eq!((user.graph().groups.len(), user.graph().nodes.len()), (groups, nodes));
    }
    assert_eq!(["end", "end_3", "end_4"].map(|id| constant(user.graph(), &format!("{id}.value"))[0]), [3.0, 3.0, 12.0]);
}

/// The press gets a frame of its own if `begins_quickly`. The rest, and a move past the end, come in one.
fn drag_in_a_slow_frame(user: &mut User, from: Pos2, to: Pos2, begins_quickly: bool) {
    let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: NONE };
    user.point(from);
    let mut events = vec![button(from, true), Event::PointerMoved(from.lerp(to, 0.25))];
    if begins_quickly {
        events.drain(..).for_each(|event| user.send(event));
    }
    events.extend([Event::PointerMoved(to), button(to, false), Event::PointerMoved(to + vec2(35.0, 35.0))]);
    user.window.input_mut().events.extend(events);
    user.window.run_steps(6);
}

#[test]
fn a_drag_ends_where_the_button_was_released_even_in_a_slow_frame() {
    let one = |kind| Graph::new("m").with("n", Node::new(kind).at([0.0; 2]));
    type Grip = fn(&User) -> Pos2;
    let grips: [(Graph, Grip); 4] = [
        (chain(), |user| user.at("Scale")),
        (chain(), |user| user.header("mix")),
        (one("color_ramp"), |user| user.rect("Gradient").shrink2(vec2(5.0, 0.0)).lerp_inside([0.0, 0.9])),
        (one("float_curve"), |user| user.at("Curve")),
    ];
    for (graph, grip) in grips {
        let mut quick = User::open(&graph);
        let (from, to) = (grip(&quick), grip(&quick) + vec2(40.0, 0.0));
        quick.drag(from, to);
        assert_ne!(*quick.graph(), graph);
        for begins_quickly in [true, false] {
            let mut slow = User::open(&graph);
            drag_in_a_slow_frame(&mut slow, from, to, begins_quickly);
            assert_eq!(slow.graph().to_json(), quick.graph().to_json());
        }
    }
}

#[test]
fn more_shows_the_sockets_of_a_coat_so_that_a_mask_can_be_linked() {
    let nodes = Graph::new("m").with("mask", Node::new("checker_texture").at([0.0; 2]));
    let mut user = User::open(&nodes.with("bsdf", Node::new("principled_bsdf").at([300.0, 0.0])));
    user.click("More");
    user.point(user.nowhere());
    user.press(NONE, Key::Home);
    user.wire("mask.factor", "bsdf.coat_weight");
    assert_eq!(user.source("bsdf.coat_weight"), "mask.factor");
}

#[test]
fn a_repeat_zone_is_added_whole_and_the_inspector_gives_both_ends_a_socket() {
    let mut user = User::open(&Graph::new("m").with("value", Node::new("value").at([0.0; 2])));
    user.add("repeat zone", user.nowhere());
    user.click("Add Input");
    assert_eq!(user.graph().faults(), []);
    assert_eq!(["repeat_input", "repeat_output"].map(|id| user.node(id).sockets.outputs.len()), [2, 2]);
}
