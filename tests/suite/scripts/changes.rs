//! `--changed` and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::Value as Json;

use super::{GRAPH, listed, studio, succeeding};
use crate::command_line::{command, noiseloom, put};

const WITH_IMAGE: &str = r#"{"nodes": {
    "i": {"type": "image_texture", "settings": {"image": "i.png"}},
    "bsdf": {"type": "principled_bsdf", "links": {"base_color": "i.color"}},
    "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}}}"#;

fn paint(folder: &Path, grey: u8) {
    image::GrayImage::from_pixel(1, 1, [grey].into()).save(folder.join("i.png")).unwrap();
}

fn is_skipped(folder: &Path, arguments: &str) -> bool {
    succeeding(folder, &format!("bake {arguments} --changed"))[0]["skipped"] == true
}

#[test]
fn a_second_run_touches_nothing_and_says_the_same() {
    let folder = studio();
    let arguments = "bake m.json --size 4 --preset gltf --seeds 1..2 --changed";
    let mut first = succeeding(folder.path(), arguments);
    let stamp = || fs::metadata(folder.path().join("baked/m_2.glb")).unwrap().modified().unwrap();
    let before = stamp();
    first.iter_mut().for_each(|answer| assert_eq!(std::mem::replace(&mut answer["skipped"], true.into()), false));
    assert_eq!(succeeding(folder.path(), arguments), first);
    assert_eq!(noiseloom(folder.path(), arguments).stdout.lines().count(), listed(&first).len());
    assert_eq!(stamp(), before);
}

#[test]
fn it_goes_by_content_and_not_by_dates_or_places() {
    let top = tempfile::tempdir().unwrap();
    let folder = &top.path().join("here");
    put(folder, "m.json", WITH_IMAGE);
    put(folder, "ours.json", r#"{"prefix": ""}"#);
    paint(folder, 10);
    let usual = "m.json --size 4 --preset ours.json";
    let normal = folder.join("baked/m_normal.png");
    let changes: [&dyn Fn(); 6] = [
        &|| {},
        &|| paint(folder, 20),
        &|| put(folder, "m.json", WITH_IMAGE.replace("base_color", "metallic")),
        &|| put(folder, "ours.json", r#"{"green_is_down": true}"#),
        &|| fs::write(&normal, "spoilt").unwrap(),
        &|| fs::remove_file(&normal).unwrap(),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        change();
        assert_eq!([is_skipped(folder, usual), is_skipped(folder, usual)], [false, true], "change {number}");
    }

    paint(folder, 20);
    put(folder, "m.json", WITH_IMAGE.replace("base_color", "metallic").replace('\n', "\r\n"));
    let moved = &top.path().join("there");
    fs::rename(folder, moved).unwrap();
    assert!(is_skipped(moved, usual));

    // Each of these replaces the files, so the first has to be baked again after it.
    for other in ["--set bsdf.roughness=0.9", "--samples 1 --format png16"] {
        assert_eq!([is_skipped(moved, &format!("{usual} {other}")), is_skipped(moved, usual)], [false; 2], "{other}");
    }
}

#[test]
fn a_model_and_the_graphs_on_it_count_as_inputs() {
    let folder = studio();
    let triangle = "usemtl Lid\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let arguments = "m.json --size 8 --mesh t.obj --material Lid=lid.json";
    for (model, lid) in [(triangle, "0.2"), (triangle, "0.3"), (&triangle.replace("v 1", "v 2"), "0.3")] {
        put(folder.path(), "t.obj", model);
        put(folder.path(), "lid.json", GRAPH.replace("0.2", lid));
        assert_eq!([is_skipped(folder.path(), arguments), is_skipped(folder.path(), arguments)], [false, true]);
    }
}

#[test]
fn a_skipped_bake_still_keeps_another_graph_off_its_files_and_still_fails_if_strict() {
    let folder = studio();
    put(folder.path(), "other/m.json", GRAPH);
    let arguments = "m.json --size 2 --height-range 5..6";
    assert!(!is_skipped(folder.path(), arguments));
    assert!(
        noiseloom(folder.path(), &format!("bake {arguments} other/m.json --changed"))
            .stderr
            .contains("written for m.json")
    );
    noiseloom(folder.path(), &format!("bake {arguments} --changed --strict")).assert_refused("cut off");
}

#[test]
fn jobs_that_share_a_folder_never_leave_a_record_that_lies() {
    let folder = studio();
    // The last two write the same files with other values.
    let jobs =
        ["--seeds 1", "--seeds 2", "--seeds 3", "--seed 4", "--seed 5"].map(|seed| format!("m.json --size 16 {seed}"));
    let start = |job: &String| {
        command(folder.path(), &format!("bake {job} --changed"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut job in jobs.each_ref().map(start) {
        assert!(job.wait().unwrap().success());
    }
    assert!(jobs[..3].iter().all(|job| is_skipped(folder.path(), job)));
    for job in &jobs[3..] {
        is_skipped(folder.path(), job);
        for name in listed(&succeeding(folder.path(), &format!("bake {job} --out alone"))) {
            let [shared, alone] = ["baked", "alone"].map(|out| fs::read(folder.path().join(out).join(name)).unwrap());
            assert!(shared == alone, "{name}");
        }
    }
}

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn watching_bakes_again_just_what_has_changed_and_outlasts_a_fault() {
    let folder = studio();
    let folder = folder.path();
    put(folder, "photo.json", WITH_IMAGE);
    paint(folder, 10);
    let mut watcher = command(folder, "bake m.json photo.json --size 2 --watch --json");
    let mut watcher = Stopped(watcher.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let (sender, answers) = std::sync::mpsc::channel();
    let mut lines = BufReader::new(watcher.0.stdout.take().unwrap()).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(serde_json::from_str::<Json>(&line).unwrap())));
    let expect = |graph: &str, succeeds: bool| {
        let answer = answers.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
        assert_eq!((answer["graph"].as_str(), answer["errors"][0].is_null()), (Some(graph), succeeds));
    };
    expect("m.json", true);
    expect("photo.json", true);

    paint(folder, 200);
    expect("photo.json", true);
    assert_eq!(image::open(folder.join("baked/photo_base_color.png")).unwrap().as_bytes()[0], 200);
    put(folder, "m.json", "{");
    expect("m.json", false);
    put(folder, "m.json", GRAPH);
    expect("m.json", true);
}
