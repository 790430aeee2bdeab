//! The program as a script runs it.

use std::path::Path;
use std::process::Command;

use noiseloom::bake::Size;

use crate::baking::names;
use crate::support::in_repository;

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let done = command.output().unwrap();
        Self {
            status: done.status.code().unwrap(),
            stdout: String::from_utf8(done.stdout).unwrap(),
            stderr: String::from_utf8(done.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn assert_succeeded(&self) {
        assert_eq!(self.status, 0, "{}", self.stderr);
    }

    /// It failed with this in its message, and claims to have written nothing.
    #[track_caller]
    pub fn assert_refused(&self, reason: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (1, ""), "{}", self.stderr);
        assert!(self.stderr.contains(reason), "{}", self.stderr);
    }
}

/// With no display, in `folder`, and on Linux with its data folder there too.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_noiseloom"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XDG_DATA_HOME", folder);
    command
}

pub fn noiseloom(folder: &Path, arguments: &str) -> Run {
    Run::of(&mut command(folder, arguments))
}

/// Writes a file, with the folders that lead to it.
pub fn put(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    std::fs::write(folder.join(name), contents).unwrap();
}

/// A folder that holds `rust.json`, which bakes four maps, and a faulty `bad.json`.
pub fn workspace() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(in_repository("blender/checks/graphs/rust.json"), folder.path().join("rust.json")).unwrap();
    std::fs::write(
        folder.path().join("bad.json"),
        r#"{"nodes": {"a": {"type": "maths"}, "b": {"type": "mix", "inputs": {"c": 1}}}}"#,
    )
    .unwrap();
    folder
}

#[test]
fn bake_prints_the_paths_that_it_wrote_and_nothing_else() {
    let folder = workspace();
    let run = noiseloom(folder.path(), "bake rust.json --size 20x10");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    assert_eq!(
        run.stdout.replace('\\', "/"),
        "baked/rust_base_color.png\nbaked/rust_metallic.png\nbaked/rust_roughness.png\nbaked/rust_normal.png\n"
    );
    assert_eq!(image::image_dimensions(folder.path().join("baked/rust_normal.png")).unwrap(), (20, 10));
}

#[test]
fn the_files_do_not_depend_on_the_thread_count() {
    let folder = workspace();
    for format in ["png", "exr"] {
        let bytes = |threads| {
            let run = noiseloom(
                folder.path(),
                &format!("bake rust.json --size 70x300 --samples 1 --format {format} --threads {threads}"),
            );
            run.stdout.lines().map(|file| std::fs::read(folder.path().join(file)).unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(bytes(1).len(), 4);
        assert!(bytes(1) == bytes(5));
    }
}

#[test]
fn set_overrides_an_input_even_if_it_is_linked() {
    let folder = workspace();
    let run = noiseloom(
        folder.path(),
        "bake rust.json --size 2 --samples 1 --maps base_color,roughness --set bsdf.roughness=0.25 --set bsdf.base_color=1,0,0",
    );
    let bytes: Vec<_> =
        run.stdout.lines().map(|file| image::open(folder.path().join(file)).unwrap().into_bytes()).collect();
    assert_eq!(bytes, [[255, 0, 0].repeat(4), vec![64; 4]]);
}

#[test]
fn a_fault_exits_1_names_the_file_and_writes_nothing() {
    let folder = workspace();
    for (arguments, expected) in [
        ("check bad.json", "error: bad.json: node \"b\": Mix has no input \"c\""),
        ("bake bad.json", "error: bad.json: node \"a\": there is no node type \"maths\"; did you mean \"math\"?"),
        ("bake missing.json", "error: missing.json: cannot read it"),
        ("bake rust.json --node noise.fac", "choose from: factor, color"),
        ("bake rust.json --set noise.scale=big", "it must be a number"),
        ("bake rust.json --set noise.w=1", "has no effect"),
        ("bake rust.json --size 2 --out rust.json", "cannot write rust.json"),
    ] {
        let run = noiseloom(folder.path(), arguments);
        assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{arguments}");
        assert!(run.stderr.contains(expected), "{}", run.stderr);
    }
    assert_eq!(names(folder.path()), ["bad.json", "rust.json"]);
    assert_eq!(noiseloom(folder.path(), "check rust.json").status, 0);
}

#[test]
fn wrong_usage_exits_2() {
    for options in [
        "--size 0",
        "--size 70000",
        "--samples 3",
        "--maps gloss",
        "--format jpg",
        "--threads 0",
        "--node noise",
        "--set scale",
    ] {
        assert_eq!(noiseloom(workspace().path(), &format!("bake rust.json {options}")).status, 2, "{options}");
    }
}

#[test]
fn a_batch_goes_on_past_a_bad_file_and_never_overwrites_its_own_output() {
    let folder = workspace();
    std::fs::copy(folder.path().join("rust.json"), folder.path().join("twin.json")).unwrap();
    let run = noiseloom(folder.path(), "bake bad.json rust.json twin.json --size 2");
    assert_eq!((run.status, run.stdout.lines().count()), (1, 4));
    assert!(run.stderr.contains("twin.json: it would overwrite"), "{}", run.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_editor_points_to_bake() {
    let run = noiseloom(workspace().path(), "");
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("needs a display") && run.stderr.contains("noiseloom bake"), "{}", run.stderr);
}

#[test]
fn sizes_and_colors_are_taken_as_people_type_them() {
    for (text, expected) in [("2k", [2048; 2]), ("4K", [4096; 2]), ("1kx512", [1024, 512]), ("0.5k", [512; 2])] {
        let size: Size = text.parse().unwrap();
        assert_eq!([size.width(), size.height()], expected);
    }
    let folder = workspace();
    for color in ["#ff8800", "#F80", "#ff8800ff"] {
        let run = noiseloom(folder.path(), &format!("bake rust.json --size 1 --set bsdf.base_color={color}"));
        run.assert_succeeded();
        assert_eq!(image::open(folder.path().join("baked/rust_base_color.png")).unwrap().as_bytes(), [255, 136, 0]);
    }
    noiseloom(folder.path(), "bake rust.json --set bsdf.base_color=255,136,0").assert_refused("#ff8800");
}

#[test]
fn a_files_text_cannot_steer_the_terminal() {
    let folder = workspace();
    let graph = r#"{"name": "a\u001b[2Jb", "nodes": {"\u001b]0;title\u0007": {"type": "\u009b31m\u202e"},
        "bsdf": {"type": "principled_bsdf"}, "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}}}"#;
    put(folder.path(), "codes.json", graph);
    for arguments in ["check codes.json", "bake codes.json --size 1", "bake codes.json --size 1 --out \u{1b}c"] {
        let run = noiseloom(folder.path(), arguments);
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("title"), "{printed}");
        assert!(!printed.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{printed:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_tilde_that_the_shell_left_alone_is_the_home_folder() {
    let (folder, home) = (workspace(), tempfile::tempdir().unwrap());
    Run::of(command(folder.path(), "bake rust.json --size 1 --out=~/maps").env("HOME", home.path())).assert_succeeded();
    assert_eq!(names(&home.path().join("maps")).len(), 4);
}
