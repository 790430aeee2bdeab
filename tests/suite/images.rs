//! Large images and models: their sizes are checked before anything is allocated.

use std::sync::Arc;

use noiseloom::limits;
use noiseloom_core::raster::{AlphaUse, ColorSpace, Reading, read_cached};

use crate::command_line::{noiseloom, put};
use crate::replacing::{showing, texture};

/// The header of a TGA file of 32 bits a texel, with nothing after it.
fn claimed_image(width: u16, height: u16) -> Vec<u8> {
    [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &width.to_le_bytes(), &height.to_le_bytes(), &[32, 8]].concat()
}

#[test]
fn an_image_past_the_limit_is_refused_by_its_header() {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "m.json", showing("huge.tga").to_json());
    put(folder.path(), "huge.tga", claimed_image(60_000, 60_000));
    noiseloom(folder.path(), "bake m.json").assert_refused(&format!("limit of {}", limits::IMAGE_TEXELS));
}

#[cfg(target_os = "linux")]
#[test]
fn an_image_that_the_process_has_no_room_for_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "m.json", showing("16k.tga").to_json());
    put(folder.path(), "16k.tga", claimed_image(16_384, 8192));
    let script = r#"ulimit -v 700000; exec "$0" bake m.json --size 2 --threads 1"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_noiseloom")]).current_dir(folder.path());
    crate::command_line::Run::of(&mut shell).assert_refused("memory limit");
}

#[test]
fn a_model_that_claims_too_many_triangles_is_refused_by_its_header() {
    let folder = tempfile::tempdir().unwrap();
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAA", "byteLength": 12}],
        "bufferViews": [{"buffer": 0, "byteLength": 12}],
        "accessors": [{
            "componentType": 5126, "count": 2_000_000_000, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1],
            "sparse": {"count": 1, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0}},
        }],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    });
    put(folder.path(), "sparse.gltf", gltf.to_string());
    noiseloom(folder.path(), "bake library:rust --mesh sparse.gltf").assert_refused(&limits::TRIANGLES.to_string());
}

#[test]
fn an_image_is_decoded_once_until_its_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let read =
        || read_cached(&path, Reading { color_space: ColorSpace::Automatic, alpha: AlphaUse::Automatic }).unwrap();
    put(folder.path(), "a.png", texture());
    let first = read();
    assert!(Arc::ptr_eq(&first, &read()));
    image::GrayImage::new(3, 1).save(&path).unwrap();
    assert_eq!(read().full().width, 3);
}
