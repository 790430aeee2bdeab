//! `--json` and `--strict`.

use serde_json::json;

use super::{GRAPH, answers, listed, studio, succeeding};
use crate::command_line::{noiseloom, put};

#[test]
fn the_answer_says_how_to_read_each_file() {
    let folder = studio();
    let [answer] = &succeeding(folder.path(), "bake m.json --size 8x4 --preset godot")[..] else { panic!() };
    let files = answer["files"].as_array().unwrap();
    let described = files.iter().map(|file| json!([file["map"], file["size"], file["color_space"]]));
    let size = [8, 4];
    let expected = json!([
        ["base_color", size, "srgb"],
        ["orm", size, "linear"],
        ["normal", size, "linear"],
        ["height", size, "linear"],
        ["emission", size, "srgb"],
        [null, null, null]
    ]);
    assert_eq!(json!(Vec::from_iter(described)), expected);
    assert_eq!(files[1]["channels"], json!(["ao", "roughness", "metallic"]));
    assert_eq!(
        [&answer["emission_strength"], &answer["notes"], &answer["errors"]],
        [&json!(4.0), &json!([]), &json!([])]
    );

    // The range gives back the heights that an EXR holds.
    succeeding(folder.path(), "bake m.json --size 8x4 --maps height --format exr");
    let [stored, exact] =
        ["png", "exr"].map(|kind| image::open(folder.path().join(format!("baked/m_height.{kind}"))).unwrap());
    let [low, high] = [0, 1].map(|end| answer["height_range"][end].as_f64().unwrap() as f32);
    for (stored, exact) in stored.to_luma32f().pixels().zip(exact.to_rgb32f().pixels()) {
        assert!((low + stored[0] * (high - low) - exact[0]).abs() < 1e-5);
    }
}

#[test]
fn each_graph_gets_one_line_whatever_becomes_of_it() {
    let folder = studio();
    put(folder.path(), "bad.json", GRAPH.replace("noise_texture", "nois"));
    for command in ["bake --size 2", "check"] {
        let (status, answers) = answers(folder.path(), &format!("{command} missing.json bad.json m.json"));
        let outline = answers.iter().map(|answer| {
            json!([answer["graph"], answer["errors"][0].is_string(), listed(std::slice::from_ref(answer)).len()])
        });
        let expected = json!([["missing.json", true, 0], ["bad.json", true, 0], ["m.json", false, 6]]);
        assert_eq!((status, json!(Vec::from_iter(outline))), (1, expected));
    }
}

#[test]
fn check_describes_the_parameters_and_writes_nothing() {
    let folder = studio();
    let answer = &succeeding(folder.path(), "check m.json")[0];
    let wear = json!({"key": "wear", "name": "Wear", "type": "float", "value": [0.5], "range": [0.0, 1.0]});
    assert_eq!([&answer["parameters"], &answer["variants"]], [&json!([wear]), &json!(["New", "Old / Worn"])]);
    assert!(!folder.path().join("baked").exists());
}

#[test]
fn strict_fails_on_a_note_and_leaves_the_old_files_but_a_scale_is_no_note() {
    let folder = studio();
    noiseloom(folder.path(), "bake m.json --size 4 --strict").assert_succeeded();
    let color = || std::fs::read(folder.path().join("baked/m_base_color.png")).unwrap();
    let before = color();

    // One is known beforehand, and the other only once the heights are.
    put(folder.path(), "stray/m.json", GRAPH.replace(r#""nodes": {"#, r#""nodes": {"x": {"type": "nois"},"#));
    for (arguments, note) in [("stray/m.json", "nothing that was asked for"), ("m.json --height-range 5..6", "cut off")]
    {
        noiseloom(folder.path(), &format!("bake {arguments} --size 4 --seed 1 --strict")).assert_refused(note);
        assert_eq!(color(), before);
    }
    let lenient = &succeeding(folder.path(), "bake m.json --size 4 --height-range 5..6")[0];
    assert_eq!(lenient["notes"].as_array().unwrap().len(), 1);

    let bright = "check m.json --set bsdf.emission_color=255.0,128.0,0.0";
    assert_eq!([bright, &format!("{bright} --strict")].map(|arguments| answers(folder.path(), arguments).0), [0, 1]);
}

#[test]
fn defaults_passes_over_what_the_graph_remembers() {
    let folder = studio();
    put(folder.path(), "m.json", GRAPH.replacen('{', r#"{"bake": {"maps": ["normal"]},"#, 1));
    let counts = ["", "--defaults"]
        .map(|option| listed(&succeeding(folder.path(), &format!("bake m.json --size 2 {option}"))).len());
    assert_eq!(counts, [1, 6]);
}
