//! What a pipeline relies on: answers as JSON, names, variations, and bakes that are skipped or repeated.

mod answers;
mod changes;
mod names;

use std::path::Path;

use serde_json::Value as Json;

use crate::command_line::{noiseloom, put};

/// A graph with a parameter `wear`, two presets of it, a height and a glow.
const GRAPH: &str = r#"{
    "presets": {"New": {"wear": 0.2}, "Old / Worn": {"wear": 0.8}},
    "nodes": {
        "noise": {"type": "noise_texture"},
        "lift": {"type": "displacement", "links": {"height": "noise.factor"}},
        "bsdf": {"type": "principled_bsdf", "links": {"base_color": "noise.color"},
                 "inputs": {"emission_color": [1, 1, 1], "emission_strength": 4},
                 "exposed": {"roughness": {"name": "Wear"}}},
        "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf", "displacement": "lift.displacement"}}
    }
}"#;

/// A folder that holds [`GRAPH`] as `m.json`.
fn studio() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "m.json", GRAPH);
    folder
}

/// The exit status, and each line that the command prints with `--json`.
fn answers(folder: &Path, arguments: &str) -> (i32, Vec<Json>) {
    let run = noiseloom(folder, &format!("{arguments} --json"));
    (run.status, run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

/// Those of a command that succeeds.
fn succeeding(folder: &Path, arguments: &str) -> Vec<Json> {
    let (status, answers) = answers(folder, arguments);
    assert_eq!(status, 0, "{answers:?}");
    answers
}

/// The names of the files that some answers list.
fn listed(answers: &[Json]) -> Vec<&str> {
    let files = answers.iter().flat_map(|answer| answer["files"].as_array().unwrap());
    files.map(|file| file["path"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap()).collect()
}
