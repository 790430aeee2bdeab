//! Reading and writing graph files, and what is said about bad ones.

use noiseloom::graph::{Graph, Node, ReadError};
use proptest::prelude::*;

use crate::support::{in_repository, sample_graphs, seeded};

fn faults(nodes: &str) -> String {
    let graph = Graph::from_json(&format!(r#"{{"version": 1, "nodes": {{{nodes}}}}}"#)).unwrap();
    assert_eq!(Graph::from_json(&graph.to_json()).unwrap(), graph, "a faulty graph is saved whole too");
    graph.faults().iter().map(|fault| format!("{fault}\n")).collect()
}

#[test]
fn the_samples_are_sound_and_saved_as_they_are_written() {
    for path in sample_graphs() {
        let graph = Graph::load(&path).unwrap();
        assert_eq!(graph.faults(), [], "{path:?}");
        assert_eq!(graph.to_json(), std::fs::read_to_string(&path).unwrap(), "{path:?}");
    }
}

#[test]
fn one_edit_is_a_one_line_diff() {
    let mut graph = Graph::load(in_repository("graphs/rust.json")).unwrap();
    let before = graph.to_json();
    graph.edit(None).set_input(&"patches.detail".into(), 0.1.into()).unwrap();
    let after = graph.to_json();
    let changed: Vec<_> =
        before.lines().zip(after.lines()).filter(|(a, b)| a != b).map(|(_, line)| line.trim()).collect();
    assert_eq!(changed, [r#""detail": 0.1,"#]);
}

#[test]
fn each_fault_says_where_it_is_and_what_would_work() {
    for (nodes, expected) in [
        (r#""a": {"type": "noise"}"#, r#"node "a": there is no node type "noise"; "#),
        (r#""a": {"type": "nosie_texture"}"#, r#"did you mean "noise_texture"?"#),
        (
            r#""a": {"type": "math", "settings": {"op": "ADD"}}"#,
            r#"Math has no setting "op"; choose from: operation, use_clamp"#,
        ),
        (r#""a": {"type": "mix", "settings": {"data_type": "COLOUR"}}"#, "must be one of FLOAT, VECTOR, RGBA"),
        (r#""a": {"type": "noise_texture", "settings": {"scale": 2}}"#, r#"move it to "inputs""#),
        (r#""a": {"type": "noise_texture", "inputs": {"scael": 2}}"#, r#"has no input "scael"; did you mean "scale"?"#),
        (r#""a": {"type": "noise_texture", "inputs": {"scale": "big"}}"#, r#"is "big", but must be a number"#),
        (r#""a": {"type": "noise_texture", "inputs": {"scale": 1e39}}"#, "must be a number"),
        (r#""a": {"type": "mapping", "inputs": {"scale": [1, 2]}}"#, "is [1, 2], but must be three numbers"),
        (r#""a": {"type": "color_ramp", "settings": {"stops": []}}"#, "a list of 1 to 32 stops"),
        (r#""a": {"type": "math", "link": {}}"#, r#""link" is not a known key; did you mean "links"?"#),
        (r#""a": {"type": "math", "position": "left"}"#, r#""position" is "left", but must be two numbers"#),
        (r#""a": {"type": "math", "links": {"value": "b.value"}}"#, r#"there is no node "b""#),
        (r#""a": {"type": "math", "links": {"value": "b"}}, "b": {"type": "value"}"#, r#"as in "b.value""#),
        (
            r#""a": {"type": "math", "links": {"value": "b.fac"}}, "b": {"type": "noise_texture"}"#,
            "choose from: factor, color",
        ),
        (
            r#""a": {"type": "math", "links": {"value": "b.bsdf"}}, "b": {"type": "principled_bsdf"}"#,
            "a shader can only go into a shader input",
        ),
        (
            r#""a": {"type": "math", "links": {"value": "b.value"}}, "b": {"type": "math", "links": {"value": "a.value"}}"#,
            "cycle: b → a → b",
        ),
    ] {
        assert!(faults(nodes).contains(expected), "{nodes} gave {}", faults(nodes));
    }
}

#[test]
fn values_and_links_on_unused_sockets_are_no_fault() {
    assert_eq!(
        faults(
            r#""v": {"type": "value"}, "a": {"type": "noise_texture", "inputs": {"w": 2, "vector": [1, 2, 3]}, "links": {"gain": "v.value"}}"#
        ),
        ""
    );
}

#[test]
fn files_that_cannot_be_opened_say_why() {
    for (text, expected) in [
        ("{\n  \"nodes\": {,}\n}", "line 2, column 13: broken JSON"),
        (r#"{"nodes": {"a": {"type": "math"}, "a": {"type": "mix"}}}"#, r#""a" is used twice"#),
        (r#"{"version": 2, "everything": "else"}"#, "format version 2, and this noiseloom reads up to 1"),
        (r#"{"version": 1}"#, r#"has no "nodes""#),
        ("[]", "must be an object"),
    ] {
        let error = Graph::from_json(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_graph() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: Vec<u8>| {
        std::fs::write(folder.path().join("pierre à feu.json"), bytes).unwrap();
        Graph::load(folder.path().join("pierre à feu.json"))
    };
    let text = "\u{feff}{\r\n\"nodes\": {\"é.1\": {\"settings\": {\"operation\": \"Multiply\"}, \"type\": \"math\"}},\r\n\"version\": 1}";
    let expected = Graph::new("pierre à feu").with("é.1", Node::new("math").setting("operation", "MULTIPLY"));
    assert_eq!(load(text.into()).unwrap(), expected);
    assert_eq!(load(text.encode_utf16().flat_map(u16::to_le_bytes).collect()).unwrap(), expected);
    assert!(matches!(load(b"{\"name\": \"\xe9\"}".to_vec()), Err(ReadError::Encoding)));
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_symbolic_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.json"), folder.path().join("link.json"));
    std::fs::write(&real, "old").unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    Graph::new("new").save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (Graph::load(&real).unwrap().name.as_str(), real.metadata().unwrap().permissions().mode() & 0o777),
        ("new", 0o640)
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn save_then_load_is_the_identity(id in "\\PC{1,8}", label in "\\PC{0,8}", number in any::<f32>(), position in [-1e6f32..1e6, -1e6f32..1e6]) {
        prop_assume!(number.is_finite());
        let node = Node { label: Some(label.clone()), muted: true, ..Node::new("mapping").at(position).input("scale", [number, -0.0, 0.1]) };
        let graph = Graph::new(&label).with(&id, node).with("the other node", Node::new("math").link("value", &format!("{id}.vector")).input("value_2", number));
        let loaded = Graph::from_json(&graph.to_json()).unwrap();
        prop_assert_eq!(loaded.to_json(), graph.to_json());
        prop_assert_eq!(loaded, graph);
    }
}

#[test]
fn a_whole_number_may_be_written_with_a_point() {
    let graph =
        Graph::from_json(r#"{"version": 1.0, "seed": 3.0, "animation": {"frames": 12.0}, "nodes": {}}"#).unwrap();
    assert_eq!((graph.seed, graph.animation.frames, graph.faults()), (3, 12, Vec::new()));
}

#[test]
fn one_malformed_link_takes_no_others_with_it() {
    let nodes = r#""v": {"type": "value"}, "a": {"type": "math", "links": {"value": "v.value", "value_2": 7}}"#;
    assert_eq!(faults(nodes).lines().count(), 1);
    let mut graph = crate::support::nodes(nodes);
    assert_eq!(graph.nodes["a"].links["value"], "v.value".into());
    assert!(graph.to_json().contains(r#""value_2": 7"#));
    graph.edit(None).connect(&"v.value".into(), &"a.value_2".into()).unwrap();
    assert_eq!(Graph::from_json(&graph.to_json()).unwrap().nodes["a"].links.len(), 2);
    assert_eq!(graph.faults(), []);
}
