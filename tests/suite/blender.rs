//! Our nodes against what Cycles baked, and their declarations against Blender's own. `blender/checks/fixtures` makes the files.

use std::collections::{BTreeMap, HashSet};

use noiseloom::Map;
use noiseloom::graph::{Graph, Node};
use noiseloom_core::compile::Target;
use noiseloom_core::eval::Grid;
use noiseloom_core::nodes::{self, SettingKind, Value};
use noiseloom_core::vectors::instruction_sets;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::support::{compiled, in_repository, output, picture_with};

const FOLDER: &str = "tests/fixtures/blender";

#[derive(Deserialize)]
struct Case {
    name: String,
    graph: Json,
    size: u32,
    images: BTreeMap<String, Image>,
}

#[derive(Deserialize)]
struct Image {
    /// Three for each texel, or one if the image is grey.
    values: Vec<f32>,
    /// For each texel, how far Cycles' own value moves with the rounding of its coordinates.
    slack: Vec<f32>,
}

fn cases(set: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(in_repository(FOLDER).join(format!("{set}.jsonl"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn graph_of(case: &Case) -> Graph {
    let mut graph = Graph::from_json(&case.graph.to_string()).unwrap();
    graph.anchor_paths(&in_repository(FOLDER).join("cases.jsonl"));
    graph.origin.access.allow(in_repository(FOLDER));
    graph
}

fn mismatch(case: &Case, name: &str, image: &Image, level: fearless_simd::Level) -> Option<String> {
    let map = name.parse::<Map>().ok();
    let compiled = compiled(&graph_of(case), &[map.map_or_else(|| output(name), Target::from)], case.size);
    let picture = picture_with(&compiled.executable, level, &Grid::new(case.size, case.size, 1));
    if picture.not_finite > 0 {
        return Some(format!("{} {name}: values are infinite or not a number with {level:?}", case.name));
    }
    let ours: Vec<_> =
        (0..picture.planes[0].len()).map(|index| picture.texel(compiled.channels[0].outputs, index)).collect();
    let channels = image.values.len() / ours.len();
    for (index, texel) in ours.iter().enumerate() {
        for (channel, &ours) in texel.iter().enumerate() {
            let theirs = image.values[index * channels + channel % channels];
            let (ours, theirs, tolerance) = match map {
                Some(Map::Normal) => (ours * 0.5 + 0.5, theirs, 1.0 / 255.0),
                Some(_) => (ours.clamp(0.0, 1.0), theirs.clamp(0.0, 1.0), 2e-4),
                None => (ours, theirs, 2e-4 * theirs.abs().max(1.0)),
            };
            if (ours - theirs).abs() > tolerance + image.slack[index] {
                return Some(format!(
                    "{} {name}: texel {index} is {ours} with {level:?}, and {theirs} in Cycles",
                    case.name
                ));
            }
        }
    }
    None
}

fn assert_matches(set: &str, least_cases: usize) {
    let cases = cases(set);
    assert!(cases.len() >= least_cases);
    let mut mismatches = Vec::new();
    for case in &cases {
        for (name, image) in &case.images {
            mismatches.extend(instruction_sets().into_iter().find_map(|(_, level)| mismatch(case, name, image, level)));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn the_core_nodes_match_cycles() {
    assert_matches("core", 100);
}

#[test]
fn the_other_nodes_match_cycles() {
    assert_matches("extended", 100);
}

#[test]
fn every_kind_of_image_file_has_cycles_values() {
    assert_matches("formats", in_repository(FOLDER).join("formats").read_dir().unwrap().count());
}

#[test]
fn every_node_of_blenders_opens_but_a_script() {
    assert_eq!(Vec::from_iter(catalogue().keys().filter(|kind| nodes::find(kind).is_none())), [""; 0]);
    assert!(Graph::default().with("n", Node::new("script")).faults()[0].message.contains("OSL"));
}

fn catalogue() -> serde_json::Map<String, Json> {
    serde_json::from_str(&std::fs::read_to_string(in_repository(FOLDER).join("nodes.json")).unwrap()).unwrap()
}

#[test]
fn settings_have_blenders_options_and_defaults() {
    for (kind, theirs) in catalogue().iter().filter_map(|(id, theirs)| Some((nodes::find(id)?, theirs))) {
        assert_eq!(kind.label, theirs["label"]);
        for (key, theirs) in theirs["settings"].as_object().unwrap() {
            let ours = kind.setting(key).unwrap_or_else(|| panic!("{} lacks {key}", kind.id));
            let default = Value::deserialize(&theirs["default"]).unwrap();
            assert_eq!(
                ours.option(&default).map_or(default, |option| option.id.into()),
                ours.default,
                "{}.{key}",
                kind.id
            );
            if let SettingKind::Choice(options) = ours.kind {
                let ours: HashSet<_> = options.iter().map(|option| option.id.to_uppercase()).collect();
                // Blender lists Mix's Rotation, which only geometry nodes can use.
                let theirs: HashSet<_> = theirs["options"]
                    .as_object()
                    .unwrap()
                    .keys()
                    .map(|id| id.to_uppercase())
                    .filter(|id| id != "ROTATION")
                    .collect();
                assert_eq!(ours, theirs, "{}.{key}", kind.id);
            }
        }
    }
}

#[test]
fn sockets_have_blenders_keys_and_defaults_in_every_mode() {
    let (catalogue, graph) = (catalogue(), Graph::default());
    for node in crate::support::every_mode().iter().chain([&Node::new("material_output")]) {
        let Some(theirs) = catalogue.get(&*node.kind) else { continue };
        let (interface, declaration) = (graph.root().interface(node).unwrap(), node.declaration().unwrap());
        let value_of = |key: &str| serde_json::to_value(node.value_of(declaration.setting(key).unwrap())).unwrap();
        let in_use = |socket: &&Json| {
            socket["in_use_when"]
                .as_object()
                .into_iter()
                .flatten()
                .all(|(key, values)| values.as_array().unwrap().contains(&value_of(key)))
        };
        for (side, ours) in [("inputs", &interface.inputs), ("outputs", &interface.outputs)] {
            for socket in theirs[side].as_array().unwrap().iter().filter(in_use) {
                let port = ours
                    .iter()
                    .find(|port| *port.key == socket["key"])
                    .unwrap_or_else(|| panic!("{node:?} lacks {socket}"));
                // The catalogue was made one setting at a time, and misses this combination.
                if socket["default"].is_null() || node.settings.contains_key("factor_mode") {
                    continue;
                }
                let default = Value::deserialize(&socket["default"]).unwrap().components();
                crate::support::assert_close(&port.socket.default.components(), &default, 1e-6);
            }
        }
    }
}

#[test]
fn every_node_and_socket_has_help() {
    for kind in nodes::registry() {
        let sockets = kind.inputs.iter().chain(&kind.outputs).map(|socket| socket.help);
        for help in sockets.chain(kind.settings.iter().map(|setting| setting.help)).chain([kind.help]) {
            assert!(help.len() > 5 && help.ends_with('.'), "{}: {help:?}", kind.id);
        }
    }
}
