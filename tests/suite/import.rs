//! `noiseloom import`, with a script in Blender's place. The add-on's own tests use the real one.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::command_line::{Run, noiseloom, put};
use crate::replacing::{showing, texture};

const WRITES_TREE: &str = r#"mkdir "$out"; cp tree.json "$out"; echo "noiseloom:wrote $out/tree.json""#;

/// In the script, `$out` is the folder that Blender is asked to write to.
fn import(folder: &Path, script: &str) -> Run {
    put(folder, "scene.blend", "");
    put(folder, "blender", format!("#!/bin/sh\nfor out; do :; done\n{script}"));
    std::fs::set_permissions(folder.join("blender"), PermissionsExt::from_mode(0o755)).unwrap();
    noiseloom(folder, "import scene.blend --out graphs --blender ./blender")
}

#[test]
fn blenders_own_error_reaches_the_user() {
    let folder = tempfile::tempdir().unwrap();
    let printed = "00:00.898  reports          | ERROR File format is not supported\nBlender 5.2.3\n\nBlender quit";
    import(folder.path(), &format!("echo '{printed}'; exit 1")).assert_refused("File format is not supported");
}

#[test]
fn a_graph_bakes_wherever_its_images_were() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    put(elsewhere.path(), "bark.png", texture());
    put(folder.path(), "graphs/bark.png", "another file of that name");
    put(folder.path(), "tree.json", showing(elsewhere.path().join("bark.png").to_str().unwrap()).to_json());
    import(folder.path(), WRITES_TREE).assert_succeeded();
    noiseloom(&folder.path().join("graphs"), "bake tree.json --size 2").assert_succeeded();
    assert_eq!(std::fs::read(folder.path().join("graphs/bark.png")).unwrap(), b"another file of that name");
}

#[test]
fn a_file_that_is_no_image_is_not_copied() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    put(elsewhere.path(), "notes.txt", "private");
    put(folder.path(), "tree.json", showing(elsewhere.path().join("notes.txt").to_str().unwrap()).to_json());
    import(folder.path(), WRITES_TREE).assert_succeeded();
    assert_eq!(crate::baking::names(&folder.path().join("graphs")), ["tree.json"]);
}

#[test]
fn a_graph_that_was_edited_since_the_last_import_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "tree.json", showing("").to_json());
    for edit in ["first", "second"] {
        put(folder.path(), "graphs/tree.json", edit);
        assert!(import(folder.path(), WRITES_TREE).stderr.contains("is kept as"));
    }
    assert_eq!(import(folder.path(), WRITES_TREE).stderr, "");
    let read = |name| std::fs::read_to_string(folder.path().join("graphs").join(name)).unwrap();
    assert_eq!(["tree.json.bak", "tree_2.json.bak"].map(read), ["first", "second"]);
}
