//! Input past a stated limit is refused, by name.

use noiseloom::bake::{BakeSettings, Plan};
use noiseloom::graph::{Graph, Node};
use noiseloom::limits;

use crate::baking::{bsdf, material, settings};

/// Each group uses the next `uses` times over.
fn nested(depth: usize, uses: usize) -> Graph {
    let group = |level: usize| {
        let source = |index: usize| index.checked_sub(1).map_or("in.x".to_owned(), |before| format!("{before}.x"));
        let inner = |index| {
            format!(
                r#""{index}": {{"type": "group", "settings": {{"group": "{}"}}, "links": {{"x": "{}"}}}},"#,
                level + 1,
                source(index)
            )
        };
        let count = if level + 1 < depth { uses } else { 0 };
        format!(
            r#""{level}": {{"inputs": [{{"id": "x", "type": "float"}}], "outputs": [{{"id": "x", "type": "float"}}], "nodes": {{{}
            "in": {{"type": "group_input"}}, "out": {{"type": "group_output", "links": {{"x": "{}"}}}}}}}}"#,
            (0..count).map(inner).collect::<String>(),
            source(count)
        )
    };
    let groups = Graph::from_json(&format!(
        r#"{{"nodes": {{}}, "groups": {{{}}}}}"#,
        (0..depth).map(group).collect::<Vec<_>>().join(",")
    ))
    .unwrap()
    .groups;
    Graph { groups, ..material(bsdf().link("roughness", "g.x")) }.with("g", Node::new("group").setting("group", "0"))
}

#[test]
fn graphs_and_bakes_past_a_limit_are_refused() {
    let refusal =
        |graph: &Graph, settings: &BakeSettings| Plan::new(graph, settings).err().map(|error| error.to_string());
    let small = settings(1, 1);
    assert_eq!(refusal(&nested(limits::GROUP_DEPTH, 1), &small), None);
    let blurs = (0..300).fold(material(bsdf().link("roughness", "0.result")), |graph, index| {
        let source = if index == 299 { "xyz.x".to_owned() } else { format!("{}.result", index + 1) };
        graph.with(&index.to_string(), Node::new("blur").link("input", &source))
    });
    for (graph, settings, limit) in [
        (nested(limits::GROUP_DEPTH + 1, 1), &small, limits::GROUP_DEPTH),
        (nested(40, 2), &small, limits::EXPANDED_NODES),
        (blurs, &small, 256),
        (material(bsdf()), &BakeSettings { flipbook: true, ..settings(10_000, 1) }, limits::OUTPUT_SIDE as usize),
    ] {
        let refusal = refusal(&graph, settings).unwrap();
        assert!(refusal.contains(&format!("limit of {limit}")), "{refusal}");
    }
}

#[test]
fn files_past_a_limit_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let sized = |name: &str, length: u64| {
        std::fs::File::create(folder.path().join(name)).unwrap().set_len(length).unwrap();
        folder.path().join(name)
    };
    let crowd = (0..=limits::NODES).map(|id| format!(r#""{id}": {{}}"#)).collect::<Vec<_>>().join(",");
    for refusal in [
        Graph::load(sized("large.json", limits::FILE_BYTES + 1)).unwrap_err().to_string(),
        Graph::from_json(&format!(r#"{{"nodes": {{{crowd}}}}}"#)).unwrap_err().to_string(),
        noiseloom_core::geometry::Model::load(
            &sized("large.obj", limits::MESH_BYTES + 1),
            &noiseloom::Access::EVERYWHERE,
        )
        .unwrap_err()
        .to_string(),
        "0..10000".parse::<noiseloom::bake::Frames>().unwrap_err(),
    ] {
        assert!(refusal.contains("limit of"), "{refusal}");
    }
}
