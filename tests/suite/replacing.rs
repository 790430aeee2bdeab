//! A command replaces only what is its to replace.

use std::fs;
use std::path::Path;

use noiseloom::graph::{Graph, Node};

use crate::baking::{bsdf, material, names};
use crate::command_line::{noiseloom, put, workspace};
use crate::mesh::PLANE;
use crate::support::in_repository;

/// A material whose color is this image, which it leaves to the file to name.
pub fn showing(image: &str) -> Graph {
    let graph = material(bsdf().link("base_color", "image.color"));
    Graph { name: String::new(), ..graph }.with("image", Node::new("image_texture").setting("image", image))
}

pub fn texture() -> Vec<u8> {
    fs::read(in_repository("tests/fixtures/blender/texture.png")).unwrap()
}

#[track_caller]
fn assert_kept(folder: &Path, arguments: &str, file: &str, reason: &str) {
    let before = (names(folder), fs::read(folder.join(file)).unwrap());
    noiseloom(folder, arguments).assert_refused(reason);
    assert!(before == (names(folder), fs::read(folder.join(file)).unwrap()), "{arguments}");
}

#[test]
fn no_command_replaces_a_file_that_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    put(folder, "wood_base_color.png", texture());
    put(folder, "wood.json", showing("wood_base_color.png").to_json());
    put(folder, "tile.png", texture());
    put(folder, "tile.json", showing("tile.png").to_json());
    let mut rock = Graph { name: "rock".into(), ..crate::production::everything() };
    rock.bake.insert("mesh".into(), "rock.obj".into());
    put(folder, "rock.obj", PLANE);
    put(folder, "rock.json", rock.to_json());
    for (arguments, file) in [
        ("bake wood.json --out .", "wood_base_color.png"),
        ("bake wood.json --out missing/..", "wood_base_color.png"),
        ("render tile.json", "tile.png"),
        ("export rock.json --to obj", "rock.obj"),
        ("export rock.json --to wgsl --out ./rock.json", "rock.json"),
    ] {
        assert_kept(folder, arguments, file, "one of its inputs");
    }
}

#[test]
fn one_graph_of_a_batch_does_not_replace_what_a_later_one_reads() {
    let folder = workspace();
    put(folder.path(), "baked/rust_normal.png", texture());
    put(folder.path(), "later.json", showing("baked/rust_normal.png").to_json());
    // The second option suits only the first graph.
    for option in ["", "--set noise.scale=3"] {
        let run = noiseloom(folder.path(), &format!("bake rust.json later.json --size 2 {option}"));
        assert!(run.status == 1 && run.stderr.contains("one of its inputs"), "{}", run.stderr);
        assert!(fs::read(folder.path().join("baked/rust_normal.png")).unwrap() == texture());
    }
}

#[cfg(unix)]
#[test]
fn links_do_not_hide_that_two_paths_are_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    put(folder, "wood_base_color.png", texture());
    put(folder, "wood.json", showing("wood_base_color.png").to_json());
    std::os::unix::fs::symlink(".", folder.join("here")).unwrap();
    assert_kept(folder, "bake wood.json --out here", "wood_base_color.png", "one of its inputs");

    for (name, out) in [("a/stone.json", "../baked"), ("b/stone.json", "../here/baked")] {
        let mut graph = Graph { name: String::new(), ..material(bsdf()) };
        graph.bake.insert("out".into(), out.into());
        put(folder, name, graph.to_json());
    }
    let run = noiseloom(folder, "bake a/stone.json b/stone.json --size 1");
    assert_eq!((run.status, run.stdout.lines().count()), (1, 4));
    assert!(run.stderr.contains("written for a/stone.json"), "{}", run.stderr);
}

#[test]
fn nothing_replaces_a_read_only_file() {
    let folder = workspace();
    for (arguments, file) in
        [("bake rust.json --size 2 --out .", "rust_normal.png"), ("export rust.json --to wgsl", "rust.wgsl")]
    {
        put(folder.path(), file, "locked");
        let mut permissions = folder.path().join(file).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path().join(file), permissions).unwrap();
        assert_kept(folder.path(), arguments, file, "read-only");
        assert!(Graph::default().save(folder.path().join(file)).unwrap_err().to_string().contains("read-only"));
    }
}

#[test]
fn a_copy_of_a_saved_graph_bakes_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    put(folder.path(), "oak.json", Graph { name: String::new(), ..material(bsdf()) }.to_json());
    Graph::load(path("oak.json")).unwrap().save(path("oak.json")).unwrap();
    fs::copy(path("oak.json"), path("pine.json")).unwrap();
    assert_eq!(Graph::load(path("pine.json")).unwrap().name, "pine");
}
