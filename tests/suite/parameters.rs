//! Inputs that are exposed under a name.

use noiseloom::graph::{Graph, Parameter};

use crate::command_line::noiseloom;
use crate::support::{constant, nodes};

fn exposed() -> Graph {
    nodes(
        r#""v": {"type": "value", "settings": {"value": 1}, "exposed": {"value": {"name": "Rust Amount", "min": 0, "max": 4}}},
        "a": {"type": "math", "inputs": {"value_2": 1}, "links": {"value": "v.value"}, "exposed": {"value_2": {"name": "rust amount"}}}"#,
    )
}

#[test]
fn inputs_under_one_name_change_together_and_follow_their_nodes_into_a_group() {
    let mut graph = exposed();
    assert_eq!(Graph::from_json(&graph.to_json()).unwrap(), graph);
    graph.edit(None).group_nodes(&["v".into()].into()).unwrap();
    graph.set("rust_amount", 3.0.into()).unwrap();
    assert_eq!(constant(&graph, "a.value")[0], 6.0);
    assert_eq!(graph.parameters().iter().map(Parameter::key).collect::<Vec<_>>(), ["rust_amount"]);
    assert_eq!(exposed().parameters()[0].socket.slider, 0.0..=4.0);
}

#[test]
fn set_takes_a_parameters_name_and_suggests_one() {
    let folder = tempfile::tempdir().unwrap();
    exposed().save(folder.path().join("m.json")).unwrap();
    noiseloom(folder.path(), "bake m.json --node a.value --size 1 --set Rust-Amount=0.125");
    assert_eq!(image::open(folder.path().join("baked/m_a_value.png")).unwrap().as_bytes(), [64]);
    let run = noiseloom(folder.path(), "bake m.json --set rust_amont=1");
    assert!(run.status == 1 && run.stderr.contains(r#"did you mean "rust_amount"?"#), "{}", run.stderr);
}

#[test]
fn exposing_what_has_no_value_is_a_fault() {
    for exposed in
        [r#""vector": {"name": "V"}"#, r#""scale": {"name": ""}"#, r#""scale": {"name": "S", "min": 2, "max": 1}"#]
    {
        let graph = nodes(&format!(r#""n": {{"type": "noise_texture", "exposed": {{{exposed}}}}}"#));
        assert!(graph.faults()[0].message.contains("exposed"), "{exposed}");
    }
}

#[test]
fn a_value_outside_a_parameters_range_is_refused_with_the_range() {
    let mut graph = exposed().with("n", crate::support::nodes(WHOLE).nodes["n"].as_ref().clone());
    for (name, text, expected) in [("rust_amount", "50", "from 0 to 4"), ("count", "2.7", "a whole number")] {
        let refusal = graph.set_from_text(name, text).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
    graph.set_from_text("count", "3.0").unwrap();
    graph.set_from_text("v.value", "50").unwrap();
}

const WHOLE: &str = r#""n": {"type": "noise_texture", "exposed": {"scale": {"name": "Count", "whole": true}}}"#;
