//! Zones, bundles and menus: their limits and their edits. Their values are compared with Cycles' in `blender.rs`.

use std::collections::HashSet;

use noiseloom::bake::sample;
use noiseloom::graph::{Address, Graph, GroupClash, Node, Side};

use crate::support::{constant, output};

/// A Repeat Zone as the editor adds it, with a node inside that doubles its value.
fn doubling(iterations: f32) -> Graph {
    let start = Node::new("repeat_input").with_first_sockets().input("iterations", iterations).input("value", 1.0);
    let double = Node::new("math").setting("operation", "MULTIPLY").input("value_2", 2.0).link("value", "start.value");
    let mut graph = Graph::new("m").with("start", start).with("double", double);
    graph.edit(None).add_zone_end(&"start".into());
    graph.edit(None).connect(&"double.value".into(), &"repeat_output.value".into()).unwrap();
    graph
}

fn refusal(graph: &Graph) -> String {
    sample(graph, output("repeat_output.value"), &[[0.5; 2]]).unwrap_err().to_string()
}

#[test]
fn a_zone_is_saved_whole_and_a_pasted_one_pairs_with_its_own_start() {
    let mut graph = Graph::from_json(&doubling(5.0).to_json()).unwrap();
    graph.edit(None).insert(&doubling(3.0), GroupClash::KeepBoth).unwrap();
    assert_eq!(["repeat_output.value", "repeat_output_2.value"].map(|end| constant(&graph, end)[0]), [32.0, 8.0]);
}

#[test]
fn iterations_must_be_one_number_within_the_limit() {
    assert!(refusal(&doubling(1e9)).contains("limit of 1024"));
    let mut varying = doubling(1.0).with("noise", Node::new("noise_texture"));
    varying.edit(None).connect(&"noise.factor".into(), &"start.iterations".into()).unwrap();
    assert!(refusal(&varying).contains("one number for the whole surface"));
}

#[test]
fn a_zone_without_its_start_is_a_fault_and_grouping_cannot_split_one() {
    let mut graph = doubling(2.0);
    assert!(graph.edit(None).group_nodes(&HashSet::from(["start".into(), "double".into()])).is_err());
    graph.edit(None).disconnect(&"repeat_output.zone".into());
    assert!(refusal(&graph).contains("its Zone must be linked"));
}

#[test]
fn both_ends_of_a_repeat_zone_get_a_new_socket() {
    let mut graph = doubling(2.0);
    let mut sockets = graph.nodes["repeat_output"].sockets.clone();
    sockets.add(Side::Input);
    graph.edit(None).set_own_sockets(&"repeat_output".into(), sockets);
    for id in ["start", "repeat_output"] {
        let address = Address::new(id, "value_2");
        assert!(graph.root().input_port(&address).is_ok() && graph.root().output_port(&address).is_ok());
    }
    assert_eq!(constant(&graph, "repeat_output.value")[0], 4.0);
}

#[test]
fn a_closure_that_runs_itself_meets_the_limit() {
    let own = r#"{"inputs": [{"id": "again", "type": "closure"}], "outputs": [{"id": "value", "type": "float"}]}"#;
    let graph = crate::support::nodes(&format!(
        r#""start": {{"type": "closure_input", "sockets": {{"outputs": [{{"id": "again", "type": "closure"}}]}}}},
        "inner": {{"type": "evaluate_closure", "sockets": {own}, "links": {{"closure": "start.again", "again": "start.again"}}}},
        "end": {{"type": "closure_output", "sockets": {{"inputs": [{{"id": "value", "type": "float"}}]}},
            "links": {{"zone": "start.zone", "value": "inner.value"}}}},
        "outer": {{"type": "evaluate_closure", "sockets": {own}, "links": {{"closure": "end.closure", "again": "end.closure"}}}}"#
    ));
    assert!(sample(&graph, output("outer.value"), &[[0.5; 2]]).unwrap_err().to_string().contains("limit of 64"));
}

#[test]
fn a_menu_offers_the_items_of_its_switch_and_refuses_others() {
    let switch = Node::new("menu_switch").with_first_sockets().link("menu", "choice.menu");
    let graph = Graph::new("m").with("choice", Node::new("menu").setting("value", "C")).with("switch", switch);
    assert_eq!(graph.root().menu_items(&"choice.value".into()), ["A".into(), "B".into()]);
    let error = sample(&graph, output("switch.output"), &[[0.5; 2]]).unwrap_err();
    assert!(error.to_string().ends_with("choose from: A, B"), "{error}");
}
