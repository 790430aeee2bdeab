//! Opening a `.blend` or a model, which is read in the background.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use eframe::egui;
use noiseloom_core::files::{Access, Grant, Scratch, Use, folder_of};
use noiseloom_core::geometry::Model;
use noiseloom_core::render::ShownModel;

use super::own_materials::prop_with_own_materials;
use crate::blender::{self, BlenderError, Selection, Task};
use crate::editor::dialog::{self, Outcome};
use crate::editor::{theme, worker};
use crate::import;

pub enum Opening {
    Reading(PathBuf, Receiver<Result<Contents, Failure>>),
    Choosing(Box<Contents>),
}

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    prop: Option<ShownModel>,
    /// The files of the materials of a `.blend`.
    graphs: Vec<PathBuf>,
    problems: Vec<String>,
}

pub enum Failure {
    /// This file needs Blender, which is not to be found.
    NoBlender(PathBuf),
    Other(String),
}

/// What is to be opened.
pub enum Choice {
    /// With what the user should know.
    Prop(ShownModel, Vec<String>),
    Graph(PathBuf),
}

impl Opening {
    /// Graphs and images go under `root`. They stay there, since a graph that is saved goes on reading those images.
    pub fn start(context: &egui::Context, path: PathBuf, root: PathBuf, blender: PathBuf) -> Self {
        let context = context.clone();
        let (sender, outcome) = mpsc::channel();
        let file = path.clone();
        std::thread::spawn(move || {
            let read =
                || if Model::is_file(&file) { read_model(&file, &root) } else { read_blend(&file, &root, &blender) };
            let failure = |error: Box<dyn Error>| match error.downcast_ref() {
                Some(BlenderError::NoBlender { .. }) => Failure::NoBlender(file.clone()),
                _ => Failure::Other(format!("{}: {error}", file.display())),
            };
            let _ = sender.send(worker::catch_panic(|| read().map_err(failure)).map_err(Failure::Other).flatten());
            context.request_repaint();
        });
        Self::Reading(path, outcome)
    }

    pub fn is_reading(&self) -> bool {
        matches!(self, Self::Reading(..))
    }

    /// It asks only if the file has materials that are not on its prop.
    pub fn show(&mut self, context: &egui::Context) -> Result<Outcome<Choice>, Failure> {
        if let Self::Reading(_, outcome) = self
            && let Ok(contents) = outcome.try_recv()
        {
            let mut contents = contents?;
            let used =
                |prop: &ShownModel| prop.prop.model.slots.iter().filter(|slot| slot.graph_file.is_some()).count();
            if let Some(prop) = contents.prop.take_if(|prop| used(prop) >= contents.graphs.len()) {
                return Ok(Outcome::Chosen(Choice::Prop(prop, contents.problems)));
            }
            *self = Self::Choosing(Box::new(contents));
        }
        let mut chosen = Outcome::Open;
        let title = if self.is_reading() { "Opening" } else { "Open from Blender" };
        let escaped = dialog::show(context, title, 420.0, |ui| {
            match self {
                Self::Reading(path, _) => {
                    drop(ui.label(format!("Reading {}…", path.file_name().unwrap_or_default().display())))
                }
                Self::Choosing(contents) => chosen = contents.show(ui),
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

impl Contents {
    fn show(&self, ui: &mut egui::Ui) -> Outcome<Choice> {
        let mut chosen = Outcome::Open;
        if let Some(prop) = &self.prop {
            if ui.add_sized([ui.available_width(), 28.0], theme::primary("The Whole Prop")).clicked() {
                chosen = Outcome::Chosen(Choice::Prop(prop.clone(), self.problems.clone()));
            }
            ui.weak("Or one material alone:");
        }
        egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
            for graph in &self.graphs {
                let name = graph.file_stem().unwrap_or_default().to_string_lossy();
                if ui.add_sized([ui.available_width(), 24.0], egui::Button::new(name)).clicked() {
                    chosen = Outcome::Chosen(Choice::Graph(graph.clone()));
                }
            }
            self.problems.iter().for_each(|problem| drop(ui.colored_label(theme::WARNING, problem)));
        });
        chosen
    }
}

fn read_model(path: &Path, root: &Path) -> Result<Contents, Box<dyn Error>> {
    let mut access = Access::NOWHERE.with_own_folder(&folder_of(path));
    access.grant(Grant::new(path, Use::Read));
    let prop = prop_with_own_materials(path, Model::load(path, &access)?, &root.join("images"))?;
    Ok(Contents { prop: Some(ShownModel::new(prop)?), ..Contents::default() })
}

fn read_blend(blend: &Path, root: &Path, blender: &Path) -> Result<Contents, Box<dyn Error>> {
    let scratch = Scratch::new()?;
    let task = Task { all_materials: true, prop: Some(Selection::default()) };
    let converted = blender::convert(blend, scratch.path(), blender, &task)?;
    std::fs::create_dir_all(root)?;
    let folder = tempfile::Builder::new().prefix("blend-").tempdir_in(root)?.keep();
    let converted = import::deliver(converted, blend, scratch.path(), &folder);

    let mut problems = [converted.errors, converted.warnings].concat();
    let shown = |handed_over: PathBuf| {
        ShownModel::new(blender::prop_of(blend, &handed_over, &folder)?).map_err(|error| error.to_string())
    };
    let prop = converted.prop.map(shown).and_then(|prop| prop.map_err(|error| problems.insert(0, error)).ok());
    if prop.is_none() && converted.graphs.is_empty() {
        return Err(problems.join("\n").into());
    }
    Ok(Contents { prop, graphs: converted.graphs, problems })
}
