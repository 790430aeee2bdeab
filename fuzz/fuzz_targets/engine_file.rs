//! A bake goes through or is refused, whatever has become of the `.tres` or `.glb` that an earlier one wrote.

#![no_main]

use noiseloom::Map;
use noiseloom::bake::{BakeSettings, Size, bake};
use noiseloom::graph::{Graph, Node};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (name, preset) = if bytes.starts_with(b"glTF") { ("m.glb", "gltf") } else { ("m.tres", "godot") };
    let folder = tempfile::tempdir().expect("there is room for a folder");
    std::fs::write(folder.path().join(name), bytes).expect("there is room for a file");

    let graph = Graph::new("m")
        .with("bsdf", Node::new("principled_bsdf").input("emission_strength", 1.0))
        .with("output", Node::new("material_output").link("surface", "bsdf.bsdf"));
    let whole = BakeSettings {
        preset: Some(preset.parse().expect("it is built in")),
        size: Size::new(1, 1).expect("it is in range"),
        ..BakeSettings::default()
    };
    let one_map = BakeSettings { maps: vec![Map::Roughness], ..whole.clone() };
    for settings in [one_map, whole] {
        let _ = bake(&graph, &settings, folder.path());
    }
});
