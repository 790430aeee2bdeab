//! Writes a shader or a mesh in the background.

use std::path::{Path, PathBuf};

use eframe::egui;
use noiseloom_core::bake::BakeSettings;
use noiseloom_core::export::ExportError;
use noiseloom_core::graph::Graph;

use super::session::{Session, Snapshot};
use super::worker::Worker;
use crate::export::{Export, Kind, USUAL_QUADS};

pub struct Exporter {
    worker: Worker<(Snapshot, Kind, PathBuf), Result<String, String>>,
}

impl Exporter {
    pub fn new(context: &egui::Context) -> Self {
        let worker = Worker::spawn(context, |(Snapshot(graph), kind, path): (_, _, PathBuf), turn| {
            turn.deliver(
                write(&graph, kind, &path).map_err(|error| format!("Cannot export {}: {error}", path.display())),
            );
        });
        Self { worker }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn start(&self, session: &mut Session, kind: Kind, path: PathBuf) {
        session.say(format!("Exporting {}…", path.display()));
        self.worker.submit((session.shown(), kind, path));
    }

    pub fn update(&self, session: &mut Session) {
        for outcome in self.worker.outcomes() {
            match outcome {
                Ok(report) => session.say(report),
                Err(error) => session.complain(error),
            }
        }
    }
}

/// Gives what to tell the user. The size is the one that the graph was last baked at.
fn write(graph: &Graph, kind: Kind, path: &Path) -> Result<String, ExportError> {
    let size = BakeSettings::of(graph).unwrap_or_default().size;
    let exported = Export { kind, is_solid: false, size, quads: USUAL_QUADS }.write(graph, path, true)?;
    let beside = match exported.contents.len() - 1 {
        0 => String::new(),
        others => format!(", with {} beside it", super::count(others, "file")),
    };
    Ok([vec![format!("Exported {}{beside}", path.display())], exported.notes].concat().join("\n"))
}
