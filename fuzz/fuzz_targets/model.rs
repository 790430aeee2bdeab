//! Whatever is read as an OBJ or a glTF can be baked onto and written out, or is refused.

#![no_main]

use noiseloom::bake::{BakeSettings, Size, bake};
use noiseloom::graph::{Graph, Node};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = match bytes {
        [b'g', b'l', b'T', b'F', ..] => "model.glb",
        [b'{', ..] => "model.gltf",
        _ => "model.obj",
    };
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("there is room for a file");

    let mut graph = Graph::new("m")
        .with("noise", Node::new("noise_texture"))
        .with("bsdf", Node::new("principled_bsdf").link("roughness", "noise.factor"))
        .with("output", Node::new("material_output").link("surface", "bsdf.bsdf"));
    graph.origin.access.allow(folder.path());
    let settings = BakeSettings {
        mesh: Some(path),
        preset: Some("gltf".parse().expect("it is built in")),
        size: Size::new(4, 4).expect("it is in range"),
        ..BakeSettings::default()
    };
    let _ = bake(&graph, &settings, folder.path());
});
