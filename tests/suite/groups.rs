//! Grouping and ungrouping never change the picture.

use std::collections::HashSet;

use noiseloom::Map;
use noiseloom::graph::{Graph, GroupClash, Node};
use noiseloom_core::nodes::Name;
use proptest::prelude::*;

use crate::baking::{bsdf, material};
use crate::support::{assert_close, output, seeded, texels};

fn picture(graph: &Graph) -> Vec<f32> {
    [Map::BaseColor, Map::Roughness, Map::Normal].into_iter().flat_map(|map| texels(graph, map, 5)).flatten().collect()
}

/// It has links that carry nothing, constants that convert, and inputs with a meaning of their own while unlinked.
fn awkward() -> Graph {
    material(bsdf().link("base_color", "mix.result").link("roughness", "silent.factor").link("normal", "bump.normal"))
        .with("size", Node::new("combine_xyz").input("x", 3.0).input("y", 6.0))
        .with("split", Node { muted: true, ..Node::new("separate_xyz").link("vector", "size.vector") })
        .with("loose", Node::new("reroute"))
        .with("map", Node::new("mapping").link("vector", "at.object").link("scale", "split.x"))
        .with("noise", Node::new("noise_texture").link("vector", "loose.output").link("scale", "size.vector"))
        .with("cells", Node::new("voronoi_texture").link("vector", "map.vector"))
        .with("silent", Node { muted: true, ..Node::new("noise_texture") })
        .with(
            "mix",
            Node::new("mix").setting("data_type", "RGBA").link("factor", "noise.color").link("a", "cells.color"),
        )
        .with(
            "bump",
            Node::new("bump").input("distance", 0.1).link("height", "noise.factor").link("normal", "loose.output"),
        )
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_selection_groups_and_ungroups_without_a_change(choices in prop::collection::vec(any::<u16>(), 1..4)) {
        let mut graph = awkward();
        let before = picture(&graph);
        for bits in choices {
            let ids: HashSet<Name> = graph.nodes.keys().enumerate().filter(|(index, _)| bits >> index & 1 == 1).map(|(_, id)| id.clone()).collect();
            let mut grouped = graph.clone();
            if grouped.edit(None).group_nodes(&ids).is_ok() {
                graph = grouped;
                assert_close(&picture(&graph), &before, 1e-4);
            }
        }
        while let Some(id) = graph.nodes.iter().find(|(_, node)| node.group_key().is_some()).map(|(id, _)| id.clone()) {
            graph.edit(None).ungroup(&id).unwrap();
            assert_close(&picture(&graph), &before, 1e-4);
        }
        prop_assert!(graph.groups.is_empty());
    }
}

const SHARED: &str = r#"{"nodes": {
    "count": {"type": "value", "settings": {"value": 2.7}},
    "a": {"type": "group", "settings": {"group": "cells"}, "inputs": {"tint": [0.2, 0.4, 0.9]}, "links": {"count": "count.value"}},
    "b": {"type": "group", "settings": {"group": "cells"}},
    "n": {"type": "vector_math", "links": {"vector": "a.color", "vector_2": "b.color"}}},
  "groups": {"cells": {
    "inputs": [{"id": "count", "type": "int", "default": 4}, {"id": "tint", "type": "color", "default": [1, 0, 0]}, {"id": "at", "type": "vector", "default": [1, 2, 3]}],
    "outputs": [{"id": "color", "type": "color"}],
    "nodes": {"in": {"type": "group_input"}, "cells": {"type": "voronoi_texture", "links": {"scale": "in.count", "vector": "in.at"}},
      "mix": {"type": "mix", "settings": {"data_type": "RGBA"}, "links": {"factor": "cells.distance", "a": "in.tint"}},
      "out": {"type": "group_output", "links": {"color": "mix.result"}}}}}}"#;

#[test]
fn ungrouping_keeps_the_values_and_conversions_of_the_groups_sockets() {
    let mut graph = Graph::from_json(SHARED).unwrap();
    let before = texels(&graph, output("n.vector"), 1);
    for (id, groups_left) in [("a", 1), ("b", 0)] {
        graph.edit(None).ungroup(&id.into()).unwrap();
        assert_eq!((texels(&graph, output("n.vector"), 1), graph.groups.len()), (before.clone(), groups_left));
    }
}

#[test]
fn a_groups_sockets_and_name_are_edited_in_all_its_uses() {
    let mut graph = Graph::from_json(SHARED).unwrap();
    graph.edit(Some("cells")).edit_sockets(|group| drop(group.inputs.drain(..2)));
    graph.edit(Some("cells")).rename_group("stones").unwrap();
    assert_eq!(graph.faults(), []);
    assert_eq!(*graph.nodes["a"], Node::new("group").setting("group", "stones"));
}

#[test]
fn a_group_that_contains_itself_is_named_and_cannot_be_made() {
    let looped = SHARED.replace(
        r#""in": {"type": "group_input"},"#,
        r#""in": {"type": "group_input"}, "me": {"type": "group", "settings": {"group": "cells"}},"#,
    );
    assert_eq!(
        Graph::from_json(&looped).unwrap().faults()[0].to_string(),
        r#"group "cells": it contains itself: cells → cells; remove one of these Group nodes"#
    );
    let mut graph = Graph::from_json(SHARED).unwrap();
    let copy = graph.root().extract(&["b".into()].into());
    assert!(graph.edit(Some("cells")).insert(&copy, GroupClash::UseExisting).is_err());
}
