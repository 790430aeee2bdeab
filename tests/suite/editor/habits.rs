//! The habits of Blender's shader editor.

use eframe::egui::{
    Event, Key, MouseWheelSource, MouseWheelUnit, OutputCommand, PointerButton, Pos2, TouchPhase, Vec2, vec2,
};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::nodes::Value;

use super::{ALT, CTRL, NONE, SHIFT, User, chain};
use crate::support::{assert_close, output, texels};

fn user() -> User {
    User::open(&chain())
}

fn position(user: &User, id: &str) -> Pos2 {
    user.node(id).position.unwrap().into()
}

fn number(user: &User, id: &str, key: &str) -> f32 {
    user.node(id).inputs[key].as_number().unwrap()
}

/// A stroke across the link from the noise to the math.
fn across_first_link(user: &User) -> (Pos2, Pos2) {
    let middle = user.at("Output noise.factor").lerp(user.at("Input math.value"), 0.5);
    (middle - vec2(0.0, 90.0), middle + vec2(0.0, 90.0))
}

#[test]
fn add_knows_modes_and_other_names() {
    for (query, expected) in [
        ("multiply", Node::new("math").setting("operation", "MULTIPLY")),
        ("worley", Node::new("voronoi_texture")),
        ("musgrave", Node::new("noise_texture").setting("normalize", false)),
        ("ramp", Node::new("color_ramp")),
        ("overlay", Node::new("mix").setting("data_type", "RGBA").setting("blend_type", "OVERLAY")),
    ] {
        let mut user = user();
        user.add(query, user.nowhere());
        assert_eq!(Node { position: None, ..user.node(user.selected()[0]).clone() }, expected);
    }
}

#[test]
fn right_click_adds_from_the_categories() {
    let mut user = user();
    user.drag_with(PointerButton::Secondary, NONE, user.nowhere(), user.nowhere());
    user.click("● Vector");
    user.click_containing("● Mapping");
    user.click_at(user.nowhere());
    assert_eq!(&*user.node("mapping").kind, "mapping");
}

#[test]
fn a_link_released_on_empty_canvas_adds_a_node_that_fits() {
    let mut user = user();
    user.drag(user.at("Output noise.color"), user.nowhere());
    assert!(user.sees("● Color Ramp") && !user.sees("● Texture Coordinate"));
    user.enter("ramp");
    user.click_at(user.nowhere());
    assert_eq!(user.source("color_ramp.factor"), "noise.color");
}

#[test]
fn a_node_dropped_on_a_link_goes_into_it() {
    let mut user = user();
    let (top, bottom) = across_first_link(&user);
    user.drag(user.header("mix"), top.lerp(bottom, 0.3));
    assert_eq!([user.source("mix.a"), user.source("math.value")], ["noise.factor", "mix.result"]);
    assert!(!user.rect("Node mix").intersects(user.rect("Node math")), "room was made");
}

#[test]
fn links_are_made_moved_and_refused() {
    let mut user = user();
    user.wire("noise.color", "bsdf.base_color");
    assert_eq!(user.source("bsdf.base_color"), "noise.color");
    user.drag(user.at("Input bsdf.base_color"), user.at("Input bsdf.metallic"));
    assert_eq!([user.source("bsdf.base_color"), user.source("bsdf.metallic")], ["", "noise.color"]);

    let before = user.graph().clone();
    user.wire("math.value", "noise.scale");
    assert!(user.sees("Add already depends on Noise Texture: the link would close a cycle"));
    assert_eq!(*user.graph(), before);
}

#[test]
fn the_view_pans_zooms_and_frames() {
    let mut user = user();
    let (start, spot) = (user.rect("Node math"), user.nowhere());
    let wheel = |unit, delta| Event::MouseWheel {
        unit,
        delta,
        phase: TouchPhase::Move,
        source: MouseWheelSource::Unknown,
        modifiers: NONE,
    };
    let assert_moved = |user: &User, by: Vec2| assert!(user.rect("Node math").min.distance(start.min + by) < 0.1);
    user.drag_with(PointerButton::Middle, NONE, user.header("math"), user.header("math") + vec2(30.0, 10.0));
    assert_moved(&user, vec2(30.0, 10.0));
    user.window.key_down(Key::Space);
    user.drag(spot, spot + vec2(-30.0, 10.0));
    user.window.key_up(Key::Space);
    user.send(wheel(MouseWheelUnit::Point, vec2(0.0, -20.0)));
    assert_moved(&user, Vec2::ZERO);

    user.point(start.min);
    user.send(wheel(MouseWheelUnit::Line, vec2(0.0, 2.0)));
    assert!(user.rect("Node math").width() > 1.2 * start.width());
    user.send(Event::Zoom(1.5));
    assert!(user.rect("Node math").width() > 1.8 * start.width());
    assert_moved(&user, Vec2::ZERO);

    user.press(NONE, Key::Home);
    assert_eq!(user.rect("Node math"), start);
    user.select("out");
    user.press(NONE, Key::Period);
    assert!(user.at("Node out").distance(user.at("Canvas")) < 1.0);
    user.press(CTRL, Key::F);
    user.enter("noise");
    assert!(user.at("Node noise").distance(user.at("Canvas")) < 1.0);
    assert_eq!((user.selected(), user.graph()), (vec!["noise"], &chain()));
}

#[test]
fn nodes_are_selected_by_click_box_and_keys() {
    let mut user = user();
    user.select("noise");
    user.click_with(SHIFT, user.header("bsdf"));
    assert_eq!(user.selected(), ["bsdf", "noise"]);
    user.click_with(SHIFT, user.header("bsdf"));
    assert_eq!(user.selected(), ["noise"]);
    user.drag(user.header("math") - vec2(0.0, 40.0), user.header("mix") + vec2(10.0, 0.0));
    assert_eq!(user.selected(), ["math", "mix"]);
    user.press(NONE, Key::A);
    assert_eq!(user.selected().len(), 5);
    user.press(ALT, Key::A);
    assert!(user.selected().is_empty());
}

#[test]
fn g_moves_until_a_click_and_escape_takes_it_back() {
    let mut user = user();
    user.select("noise");
    user.press(NONE, Key::G);
    user.nudge(vec2(7.0, 53.0));
    assert_eq!(position(&user, "noise"), Pos2::new(7.0, 53.0));
    user.press(NONE, Key::Escape);
    assert_eq!(*user.graph(), chain());

    user.press(SHIFT, Key::Tab);
    user.press(NONE, Key::G);
    user.click_at(user.pointer + vec2(7.0, 53.0));
    user.nudge(vec2(50.0, 50.0));
    assert_eq!(position(&user, "noise"), Pos2::new(0.0, 60.0), "snapped to the grid");
}

#[test]
fn tidying_leaves_no_overlap_and_no_link_running_backward() {
    let mut piled = chain();
    piled.nodes.values_mut().for_each(|node| std::sync::Arc::make_mut(node).position = Some([0.0; 2]));
    let mut user = User::open(&piled);
    user.press(SHIFT, Key::T);
    let rect = |id: &str| user.rect(&format!("Node {id}"));
    assert!(piled.root().links().all(|(from, to)| rect(&from.node).right() < rect(&to.node).left()));
    assert!(piled.nodes.keys().all(|a| piled.nodes.keys().all(|b| a == b || !rect(a).intersects(rect(b)))));
}

#[test]
fn duplicates_keep_the_links_among_them() {
    let mut user = user();
    user.select("noise");
    user.click_with(SHIFT, user.header("math"));
    user.press(SHIFT, Key::D);
    user.click_at(user.nowhere());
    assert_eq!(
        (user.selected(), user.source("math_2.value")),
        (vec!["math_2", "noise_2"], "noise_2.factor".to_owned())
    );
}

#[test]
fn copies_travel_as_text_through_a_chat_message() {
    let mut sender = user();
    sender.select("noise");
    sender.click_with(SHIFT, sender.header("math"));
    sender.send(Event::Copy);
    let [OutputCommand::CopyText(text)] = &sender.window.output().platform_output.commands[..] else {
        panic!("nothing was copied")
    };
    let mut receiver = User::open(&Graph::new("other").with("noise", Node::new("value").at([0.0; 2])));
    receiver.send(Event::Paste(format!("Try this:\r\n```json\n{text}```\nCheers")));
    assert_eq!((receiver.source("math.value"), &*receiver.node("noise").kind), ("noise_2.factor".to_owned(), "value"));
}

#[test]
fn removing_deletes_reconnects_or_cuts() {
    let mut user = user();
    for key in [Key::X, Key::Delete] {
        user.select("math");
        user.press(NONE, key);
        assert_eq!((user.graph().nodes.len(), user.source("bsdf.roughness")), (4, String::new()));
        user.press(CTRL, Key::Z);
    }
    let (top, bottom) = across_first_link(&user);
    user.drag_with(PointerButton::Secondary, CTRL, top, bottom);
    assert_eq!([user.source("math.value"), user.source("bsdf.roughness")], ["", "math.value"]);
    user.press(CTRL, Key::Z);
    user.select("math");
    user.send(Event::Cut);
    assert_eq!((user.graph().nodes.len(), user.source("bsdf.roughness")), (4, "noise.factor".to_owned()));
}

#[test]
fn nodes_are_muted_collapsed_trimmed_and_renamed() {
    let mut user = user();
    user.select("math");
    user.press(NONE, Key::M);
    assert_eq!(texels(user.graph(), output("math.value"), 4), texels(user.graph(), output("noise.factor"), 4));
    user.press(CTRL, Key::H);
    assert!(user.node("math").hide_unused && !user.sees("Input math.value_2"));
    user.press(NONE, Key::H);
    assert!(user.node("math").collapsed && user.rect("Node math").height() < 30.0);
    user.press(NONE, Key::F2);
    user.enter("Wear");
    assert_eq!(user.node("math").label.as_deref(), Some("Wear"));
}

#[test]
fn a_stroke_adds_a_reroute() {
    let mut user = user();
    let (top, bottom) = across_first_link(&user);
    user.drag_with(PointerButton::Secondary, SHIFT, top, bottom);
    assert_eq!([user.source("reroute.input"), user.source("math.value")], ["noise.factor", "reroute.output"]);
}

#[test]
fn a_frame_is_labelled_and_carries_its_nodes() {
    let mut user = user();
    user.select("noise");
    user.click_with(SHIFT, user.header("math"));
    user.press(NONE, Key::F);
    user.enter("Grain");
    assert_eq!((user.node("frame").title(), user.node("math").parent.as_deref()), ("Grain", Some("frame")));
    user.drag(user.header("frame"), user.header("frame") - vec2(0.0, 40.0));
    assert_eq!([position(&user, "noise").y, position(&user, "math").y, position(&user, "bsdf").y], [-40.0, -40.0, 0.0]);
    (0..2).for_each(|_| user.press(CTRL, Key::Z));
    assert_eq!(*user.graph(), chain());
}

#[test]
fn ctrl_shift_click_steps_through_a_nodes_outputs() {
    let mut user = user();
    for expected in ["Noise Texture: Factor", "Noise Texture: Color", "Noise Texture: Factor"] {
        user.click_with(CTRL | SHIFT, user.at("Node noise"));
        assert_eq!(super::panels::preview_source(&user), expected);
    }
    assert_eq!(*user.graph(), chain());
}

#[test]
fn ctrl_t_adds_coordinates_and_a_mapping() {
    let mut user = user();
    user.select("noise");
    user.press(CTRL, Key::T);
    assert_eq!(
        [user.source("noise.vector"), user.source("mapping.vector")],
        ["mapping.vector", "texture_coordinate.generated"]
    );
}

#[test]
fn numbers_are_dragged_finely_or_snapped() {
    let dragged = |modifiers| {
        let mut user = user();
        user.drag_with(PointerButton::Primary, modifiers, user.at("Scale"), user.at("Scale") + vec2(41.0, 0.0));
        number(&user, "noise", "scale") - 5.0
    };
    let (plain, fine, snapped) = (dragged(NONE), dragged(SHIFT), dragged(CTRL));
    assert!(plain > 10.0 && plain.fract() != 0.0);
    assert_close(&[fine, snapped], &[plain / 10.0, plain.round()], 0.02);
}

#[test]
fn numbers_are_typed_as_arithmetic_and_reset() {
    let mut user = user();
    for (text, expected) in [("1/3", 1.0 / 3.0), ("2*pi", std::f32::consts::TAU), ("0,5", 0.5), ("nonsense", 0.5)] {
        user.click("Scale");
        user.enter(text);
        assert_eq!(number(&user, "noise", "scale"), expected);
    }
    user.point(user.at("Scale"));
    user.press(NONE, Key::Backspace);
    assert_eq!(number(&user, "noise", "scale"), 5.0);
}

#[test]
fn on_a_mac_backspace_deletes_a_node_unless_it_resets_a_value_and_hints_say_cmd() {
    use eframe::egui::os::OperatingSystem::{Mac, Windows};

    for (system, key) in [(Windows, "Ctrl"), (Mac, "Cmd")] {
        let mut user = user();
        user.window.ctx.set_os(system);
        user.select("noise");
        assert!(user.sees(&format!("{key}+Shift+Click")));
        user.point(user.at("Scale"));
        user.press(NONE, Key::Backspace);
        assert!(user.graph().nodes.contains_key("noise"));
        user.point(user.nowhere());
        user.press(NONE, Key::Backspace);
        assert_eq!(user.graph().nodes.contains_key("noise"), system == Windows);
    }
}

#[test]
fn angles_are_typed_in_degrees_and_tab_goes_on() {
    let mut user = User::open(&Graph::new("m").with("m", Node::new("mapping").at([0.0; 2])));
    user.click("Rotation Y");
    user.send(Event::Text("90".into()));
    user.press(NONE, Key::Tab);
    user.enter("-180");
    assert_eq!(
        user.node("m").inputs["rotation"],
        Value::Triple([0.0, std::f32::consts::FRAC_PI_2, -std::f32::consts::PI])
    );
}

#[test]
fn each_gesture_is_one_undo_step() {
    let mut user = user();
    let gestures: [fn(&mut User); 5] = [
        |user| user.drag(user.at("Scale"), user.at("Scale") + vec2(50.0, 0.0)),
        |user| user.drag(user.header("out"), user.header("out") + vec2(0.0, 80.0)),
        |user| user.drag(user.at("Input bsdf.roughness"), user.at("Input bsdf.metallic")),
        |user| {
            user.press(SHIFT, Key::A);
            user.enter("bump");
            user.click_at(user.nowhere());
        },
        |user| user.press(NONE, Key::M),
    ];
    let mut history = vec![chain()];
    for gesture in gestures {
        gesture(&mut user);
        assert_ne!(history.last(), Some(user.graph()));
        history.push(user.graph().clone());
    }
    for earlier in history.iter().rev().skip(1) {
        user.press(CTRL, Key::Z);
        assert_eq!(user.graph(), earlier);
    }
    for later in &history[1..] {
        user.press(CTRL | SHIFT, Key::Z);
        assert_eq!(user.graph(), later);
    }
}

#[test]
fn commands_are_also_in_the_menus_and_the_search() {
    let mut user = user();
    user.select("math");
    user.press(NONE, Key::F3);
    user.enter("collapse");
    user.click("Node");
    user.click_containing("Mute M");
    assert!(user.node("math").collapsed && user.node("math").muted);
    user.press(NONE, Key::F1);
    assert!(user.sees("Ctrl+Right Drag"));
}

#[test]
fn groups_are_made_entered_wired_and_undone() {
    let mut user = user();
    let picture = |user: &User| texels(user.graph(), noiseloom_core::material::Map::Roughness, 4);
    let before = picture(&user);
    user.select("noise");
    user.click_with(SHIFT, user.header("math"));
    user.press(CTRL, Key::G);
    assert!(user.sees("Node group_input") && !user.sees("Node bsdf"), "the new group was entered");
    user.drag(user.at("Input noise.scale"), user.header("group_input"));
    user.click_with(CTRL | SHIFT, user.header("noise"));
    user.wait_until(|user| user.sees("Values from 0.2"));
    user.click("Material");
    assert!(user.sees("Input group.scale"));
    assert_eq!((picture(&user), user.source("bsdf.roughness")), (before.clone(), "group.roughness".to_owned()));

    user.select("group");
    user.press(NONE, Key::Tab);
    assert!(user.sees("Node noise"));
    user.press(NONE, Key::Tab);
    user.press(CTRL | ALT, Key::G);
    assert_eq!((picture(&user), user.selected(), user.graph().groups.len()), (before, vec!["math", "noise"], 0));
}
