//! The command line. Messages go to standard error, and the paths written to standard output.

mod bake;
mod check;
mod export;
mod graph;
mod import;
mod library;
#[cfg(feature = "gpu")]
mod render;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use graph::GraphArguments;

/// A node editor and baker for procedural materials, with the same values as Blender.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A graph to open in the editor: a .json or .blend file, or library:NAME
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write the maps of graphs as images
    Bake(bake::Arguments),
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
    /// Print the JSON Schema of graph files
    Schema,
    /// Print a script that completes noiseloom's options in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// A command failed, and has said why.
struct Failed;

/// Runs the program. The status is 0 on success, 1 for a fault in a file or in writing, and 2 for wrong usage.
pub fn main() -> ExitCode {
    let Arguments { file, command } = Arguments::parse();
    let outcome = match command {
        Some(Command::Bake(arguments)) => bake::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        #[cfg(feature = "gpu")]
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Import(arguments)) => import::run(&arguments),
        Some(Command::Library(arguments)) => library::run(&arguments),
        Some(Command::Schema) => {
            print(format!("{:#}", crate::graph::schema()));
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
    Err(Failed)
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
        Failed
    })
}

/// Says something about a file, which starts each line so that a long log can be searched.
fn tell(file: &Path, level: &str, message: impl Display) {
    for line in message.to_string().lines() {
        let _ = writeln!(std::io::stderr(), "{level}: {}: {line}", file.display());
    }
}

fn fail(file: &Path, error: impl Display) -> Failed {
    tell(file, "error", error);
    Failed
}

/// A reader that has closed the pipe, as `head` does, is no reason to stop.
fn print(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// Runs `job` on every file, whatever becomes of the ones before it.
fn for_each(files: &[PathBuf], mut job: impl FnMut(&Path) -> Result<(), Failed>) -> Result<(), Failed> {
    let failures = files.iter().filter(|file| job(file).is_err()).count();
    if failures == 0 { Ok(()) } else { Err(Failed) }
}

/// Writes a file, with the folders that lead to it, and prints its path.
fn write(path: &Path, contents: &[u8]) -> Result<(), Failed> {
    let written =
        path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| crate::files::replace(path, contents));
    written.map(|()| print(path.display())).map_err(|error| fail(path, format!("cannot write it: {error}")))
}
