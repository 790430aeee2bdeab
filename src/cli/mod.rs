//! The command line. Messages go to standard error, and the paths written to standard output.

mod bake;
mod check;
mod export;
#[cfg(feature = "gpu")]
mod gallery;
mod graph;
mod import;
mod library;
mod model;
mod outcome;
#[cfg(feature = "gpu")]
mod render;
mod terminal;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use noiseloom_core::bake::Preset;
use noiseloom_core::files::{self, Destination, PendingFile};

use graph::GraphArguments;
use terminal::{Failed, fail, print, print_path, tell, tell_notes};

/// A node editor and baker for procedural materials, with the same values as Blender.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// What to open in the editor: a graph, library:NAME, a .blend file or a model
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write the maps of graphs as images, or of a .blend as a whole prop
    Bake(Box<bake::Arguments>),
    /// List every fault in graphs, and bake nothing
    Check(check::Arguments),
    /// Draw the material, lit, on a shape
    #[cfg(feature = "gpu")]
    Render(render::Arguments),
    /// Write the material as a shader function, or its terrain as a mesh
    Export(export::Arguments),
    /// Write the materials of a .blend file as graphs, using your Blender
    Import(import::Arguments),
    /// List the built-in materials, which open and bake as library:NAME
    Library(library::Arguments),
    /// Print a built-in engine preset as JSON, to start a studio's own from
    Preset {
        /// gltf, godot, unity-urp, unity-hdrp, unreal, materialx or usd
        #[arg(value_parser = preset_as_json)]
        id: serde_json::Value,
    },
    /// Print the JSON Schema of graph files
    Schema,
    /// Print a script that completes noiseloom's options in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the program. The status is 0 on success, 1 for a fault in a file or in writing, and 2 for wrong usage.
///
/// `before_window` is called if the editor is about to open.
pub fn main(before_window: fn()) -> ExitCode {
    // Windows leaves it to each program to expand `*.json`.
    let Arguments { file, command } = Arguments::parse_from(wild::args_os());
    if command.is_some() {
        exit_on_interrupt();
    } else {
        before_window();
    }
    let outcome = match command {
        Some(Command::Bake(arguments)) => bake::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        #[cfg(feature = "gpu")]
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Import(arguments)) => import::run(&arguments),
        Some(Command::Library(arguments)) => library::run(&arguments),
        Some(Command::Preset { id: preset }) => {
            print(format!("{preset:#}"));
            Ok(())
        }
        Some(Command::Schema) => {
            print(format!("{:#}", noiseloom_core::graph::schema()));
            Ok(())
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "noiseloom", &mut script);
            print(String::from_utf8_lossy(&script));
            Ok(())
        }
        None => open_editor(file),
    };
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(not(feature = "editor"))]
fn open_editor(_: Option<PathBuf>) -> Result<(), Failed> {
    let _ = writeln!(std::io::stderr(), "error: this build has no editor\nTo bake, run: noiseloom bake FILE");
    Err(Failed::default())
}

#[cfg(feature = "editor")]
fn open_editor(file: Option<PathBuf>) -> Result<(), Failed> {
    crate::editor::run(file).map_err(|error| {
        let reason = error.to_string();
        let _ = writeln!(
            std::io::stderr(),
            "error: the editor needs a display and a graphics driver, and could not open its window: {}\n\
             To bake without a display, run: noiseloom bake FILE",
            reason.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*reason, |(_, cause)| cause)
        );
        Failed::default()
    })
}

/// Ctrl+C ends a command at once. No file is half written, since each takes its place only when it is whole.
fn exit_on_interrupt() {
    let _ = ctrlc::set_handler(|| {
        let _ = writeln!(std::io::stderr(), "\nerror: cancelled; no file was left half written");
        files::exit_without_leftovers(1)
    });
}

/// Reads a path on the command line.
fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| files::expand_home(&path))
}

fn preset_as_json(id: &str) -> Result<serde_json::Value, String> {
    id.parse::<&Preset>()?.to_json().ok_or_else(|| "name a built-in preset".to_owned())
}

/// The word `none` switches off what the graph remembers.
#[derive(Clone, Debug)]
struct OrNone<T>(Option<T>);

fn or_none<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<OrNone<T>, String> {
    (!text.eq_ignore_ascii_case("none"))
        .then(|| text.parse())
        .transpose()
        .map(OrNone)
        .map_err(|error: T::Err| error.to_string())
}

impl<T: Clone> OrNone<T> {
    /// What was given, if anything was, and otherwise what the graph remembers.
    fn over(given: &Option<Self>, remembered: Option<T>) -> Option<T> {
        given.clone().map_or(remembered, |given| given.0)
    }
}

/// Runs `job` on every item, whatever becomes of the ones before it.
fn for_each<T>(items: impl IntoIterator<Item = T>, job: impl FnMut(T) -> Result<(), Failed>) -> Result<(), Failed> {
    let failures = items.into_iter().map(job).filter(Result::is_err).count();
    if failures == 0 { Ok(()) } else { Err(Failed::default()) }
}

/// Writes a file, with the folders that lead to it, and prints its path.
fn write(destination: &Destination, contents: &[u8]) -> Result<(), Failed> {
    let path = destination.path();
    let written =
        std::fs::create_dir_all(files::folder_of(path)).and_then(|()| PendingFile::replace(destination, contents));
    written.map(|()| print_path(path)).map_err(|error| fail(path, format!("cannot write it: {error}")))
}
