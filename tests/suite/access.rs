//! A graph may come from anyone, so by its own say it uses only the files near it.

use std::fs;
use std::path::PathBuf;

use noiseloom::graph::Graph;

use crate::baking::{bsdf, material, names};
use crate::command_line::{Run, noiseloom, put};
use crate::mesh::PLANE;
use crate::replacing::{showing, texture};

/// A user's files, and a `downloads` folder beside them that commands run in.
struct Computer(tempfile::TempDir);

impl Computer {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        put(root.path(), "private/photo.png", texture());
        put(root.path(), "private/model.obj", PLANE);
        put(root.path(), "game/m_normal.png", "precious");
        Self(root)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn download(&self, graph: &Graph) {
        put(self.0.path(), "downloads/m.json", graph.to_json());
    }

    fn run(&self, arguments: &str) -> Run {
        noiseloom(&self.path("downloads"), arguments)
    }
}

pub fn remembering(key: &str, path: &str) -> Graph {
    let mut graph = material(bsdf());
    graph.bake.insert(key.into(), path.into());
    graph
}

#[test]
fn it_writes_elsewhere_only_on_the_users_say() {
    let computer = Computer::new();
    computer.download(&remembering("out", "../game"));
    computer.run("bake m.json --size 1").assert_refused("--allow");
    computer.run("check m.json").assert_refused("--allow");
    computer.run("bake m.json --size 1 --allow ../private").assert_refused("--allow");
    assert_eq!(fs::read(computer.path("game/m_normal.png")).unwrap(), b"precious");
    assert_eq!(names(&computer.path("game")).len(), 1);
    for arguments in ["--allow ../game", "--allow ..", "--out ../game"] {
        computer.run(&format!("bake m.json --size 1 {arguments}")).assert_succeeded();
    }
}

#[test]
fn it_reads_elsewhere_only_on_the_users_say() {
    let computer = Computer::new();
    let absolute = computer.path("private/photo.png").display().to_string();
    for (graph, own_choice) in [
        (showing("../private/photo.png"), "--set image.image=../private/photo.png"),
        (showing(&absolute), "--set image.image=../private/photo.png"),
        (remembering("mesh", "../private/model.obj"), "--mesh ../private/model.obj"),
    ] {
        computer.download(&graph);
        computer.run("bake m.json --size 2 --out safe").assert_refused("--allow");
        computer.run("render m.json --size 2").assert_refused("--allow");
        assert_eq!(names(&computer.path("downloads")), ["m.json"]);
        for arguments in ["--allow ../private", own_choice] {
            computer.run(&format!("bake m.json --size 2 --out ../result {arguments}")).assert_succeeded();
        }
    }
    computer.download(&showing("../private/photo.png"));
    computer.run("export m.json --to wgsl").assert_refused("--allow");
    noiseloom(computer.0.path(), "bake downloads/m.json --size 2").assert_succeeded();
}

#[test]
fn a_gltf_is_held_to_the_same_rule() {
    let computer = Computer::new();
    computer.download(&material(bsdf()));
    let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    put(computer.0.path(), "private/my notes.bin", bytemuck::cast_slice(&corners));
    let absolute = format!("file://{}", computer.path("private/my notes.bin").display());
    for uri in ["../private/my%20notes.bin", "%2E%2E/private/my notes.bin", &absolute] {
        let gltf = serde_json::json!({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": uri, "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"},
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
            "nodes": [{"mesh": 0}],
            "scenes": [{"nodes": [0]}],
        });
        put(computer.0.path(), "downloads/model.gltf", gltf.to_string());
        computer.run("bake m.json --size 2 --mesh model.gltf").assert_refused("--allow");
        computer.run("bake m.json --size 2 --mesh model.gltf --allow ../private").assert_succeeded();
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_judged_by_where_it_leads() {
    let computer = Computer::new();
    computer.download(&material(bsdf()));
    std::os::unix::fs::symlink("../game", computer.path("downloads/baked")).unwrap();
    computer.run("bake m.json --size 1").assert_refused("--allow");

    // To the system this is `private/photo.png`, though by its spelling it lies beside the graph.
    computer.download(&showing("baked/../private/photo.png"));
    computer.run("bake m.json --size 1 --out safe").assert_refused("--allow");
    computer.run("bake m.json --size 1 --out safe --allow ../private").assert_succeeded();

    computer.download(&material(bsdf()));
    std::os::unix::fs::symlink("../game/new.wgsl", computer.path("downloads/m.wgsl")).unwrap();
    computer.run("export m.json --to wgsl").assert_refused("--allow");
}

#[cfg(unix)]
#[test]
fn in_the_home_folder_or_above_it_only_the_files_beside_it_and_baked_are_its_own() {
    let computer = Computer::new();
    put(computer.0.path(), "beside.png", texture());
    for home in [computer.path(""), computer.path("private")] {
        let bake = |graph: Graph| {
            put(computer.0.path(), "m.json", graph.to_json());
            Run::of(crate::command_line::command(computer.0.path(), "bake m.json --size 1").env("HOME", &home))
        };
        bake(showing("private/photo.png")).assert_refused("--allow");
        bake(remembering("out", "game")).assert_refused("--allow");
        bake(showing("beside.png")).assert_succeeded();
        bake(remembering("out", "baked/stone")).assert_succeeded();
    }
}

#[cfg(unix)]
#[test]
fn it_makes_no_folder_on_the_way_back_to_its_own() {
    let computer = Computer::new();
    computer.download(&remembering("out", "library:/../../made/../downloads/maps"));
    computer.run("bake m.json --size 1").assert_succeeded();
    assert_eq!(names(computer.0.path()), ["downloads", "game", "private"]);
}
