//! Opening a `.blend`: Blender converts its materials in the background, and the user picks one.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use eframe::egui;

use crate::editor::dialog::{self, Outcome};
use crate::editor::{theme, worker};
use crate::import::{Imported, default_blender, import};

pub enum BlendImport {
    Converting(Receiver<Result<Imported, String>>),
    Choosing(Imported),
}

impl BlendImport {
    /// The graphs go to a new folder under `root`. It stays, since packed images are unpacked there.
    pub fn start(context: &egui::Context, blend: PathBuf, root: PathBuf) -> Self {
        let context = context.clone();
        let (sender, outcome) = mpsc::channel();
        std::thread::spawn(move || {
            let convert = || -> Result<_, Box<dyn std::error::Error>> {
                std::fs::create_dir_all(&root)?;
                let imported = import(
                    &blend,
                    &tempfile::Builder::new().prefix("blend-").tempdir_in(&root)?.keep(),
                    &default_blender(),
                )?;
                if imported.graphs.is_empty() { Err(imported.errors.join("\n").into()) } else { Ok(imported) }
            };
            let outcome = worker::catch_panic(|| convert().map_err(|error| error.to_string())).flatten();
            let _ = sender.send(outcome.map_err(|error| format!("{}: {error}", blend.display())));
            context.request_repaint();
        });
        Self::Converting(outcome)
    }

    /// What is chosen is the graph to open. It fails if Blender could not convert the file.
    pub fn show(&mut self, context: &egui::Context) -> Result<Outcome<PathBuf>, String> {
        if let Self::Converting(outcome) = self {
            match outcome.try_recv() {
                Ok(Ok(imported)) => *self = Self::Choosing(imported),
                Ok(Err(error)) => return Err(error),
                Err(_) => {}
            }
        }
        let mut chosen = Outcome::Open;
        let escaped = dialog::show(context, "Open a Blender Material", 420.0, |ui| {
            match self {
                Self::Converting(_) => drop(ui.label("Blender is reading the file…")),
                Self::Choosing(imported) => drop(egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                    for graph in &imported.graphs {
                        if ui.add_sized([ui.available_width(), 24.0], egui::Button::new(stem(graph))).clicked() {
                            chosen = Outcome::Chosen(graph.clone());
                        }
                    }
                    imported
                        .errors
                        .iter()
                        .chain(&imported.warnings)
                        .for_each(|problem| drop(ui.colored_label(theme::WARNING, problem)));
                })),
            }
            dialog::buttons(ui, |ui| {
                if ui.add(theme::secondary("Cancel")).clicked() {
                    chosen = Outcome::Dismissed;
                }
            });
        });
        Ok(chosen.unless_escaped(escaped))
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
