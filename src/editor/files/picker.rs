//! Asks for a path: with the system's dialog where there is one, and otherwise with a text field.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use eframe::egui::{self, Id, Key, RichText};
use noiseloom_core::nodes::FileKind;

use crate::editor::dialog::{self, Outcome};
use crate::editor::request::Purpose;
use crate::editor::theme;
use crate::editor::widgets::focus_text;

/// A missing dialog service looks just like Cancel, except that no person cancels this fast.
const QUICKER_THAN_A_PERSON: Duration = Duration::from_millis(500);

impl Purpose {
    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a Graph or a Model",
            Self::Save(_) => "Save the Graph",
            Self::Picture(_) => "Save PNG",
            Self::Export(_) => "Export the Material",
            Self::Part => "Add a Material as a Node",
            Self::Preset => "Open an Engine Preset",
            Self::Folder => "Choose a Folder",
            Self::Environment => "Open a Panorama",
            Self::Model => "Open a Model",
            Self::DetailedModel => "Open the Detailed Model",
            Self::Blender(_) => "Where Is Blender?",
            Self::NodeFile(FileKind::Image, _) => "Open an Image",
            Self::NodeFile(FileKind::Drawing, _) => "Open an SVG",
            Self::NodeFile(FileKind::Font, _) => "Open a Font",
            Self::Palette(_) => "Open a Picture to Take Colors From",
        }
    }

    /// The extension of the file that will be written, if one will.
    fn writes(&self) -> Option<&'static str> {
        match self {
            Self::Save(_) => Some("json"),
            Self::Picture(_) => Some("png"),
            Self::Export(kind) => Some(kind.extension()),
            _ => None,
        }
    }

    fn reads(&self) -> &'static [&'static str] {
        match self {
            Self::Part | Self::Preset => &["json"],
            Self::Environment => &["hdr", "exr"],
            Self::Model | Self::DetailedModel => &["glb", "gltf", "obj"],
            Self::NodeFile(kind, _) => kind.extensions(),
            Self::Palette(_) => FileKind::Image.extensions(),
            _ => &["json", "blend", "glb", "gltf", "obj"],
        }
    }

    pub(super) fn suggested_name(&self, stem: &str) -> String {
        self.writes().map_or(String::new(), |extension| noiseloom_core::files::file_name(stem, extension))
    }

    fn completed(&self, path: &Path) -> PathBuf {
        match self.writes() {
            Some(wanted) if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case(wanted)) => {
                path.with_added_extension(wanted)
            }
            _ => path.to_owned(),
        }
    }
}

enum Stage {
    System { asked: Instant, answer: Receiver<(Option<PathBuf>, Instant)> },
    Typing { text: String, is_new: bool, confirms: bool },
}

pub struct Picker {
    context: egui::Context,
    pub has_system_dialogs: bool,
    request: Option<(Purpose, PathBuf, Stage)>,
}

fn typing(path: &Path, confirms: bool) -> Stage {
    Stage::Typing { text: path.display().to_string(), is_new: true, confirms }
}

/// The path that was picked, and when. A dialog whose thread has died counts as one that never opened.
fn receive(answer: &Receiver<(Option<PathBuf>, Instant)>, asked: Instant) -> Option<(Option<PathBuf>, Instant)> {
    match answer.try_recv() {
        Ok(answer) => Some(answer),
        Err(TryRecvError::Empty) => None,
        Err(TryRecvError::Disconnected) => Some((None, asked)),
    }
}

impl Picker {
    pub fn new(context: &egui::Context, has_system_dialogs: bool) -> Self {
        Self { context: context.clone(), has_system_dialogs, request: None }
    }

    pub fn is_open(&self) -> bool {
        self.request.is_some()
    }

    pub fn open(&mut self, purpose: Purpose, suggestion: PathBuf) {
        let stage = if self.has_system_dialogs {
            self.ask_the_system(&purpose, &suggestion)
        } else {
            typing(&suggestion, false)
        };
        self.request = Some((purpose, suggestion, stage));
    }

    fn ask_the_system(&self, purpose: &Purpose, suggestion: &Path) -> Stage {
        let (sender, answer) = mpsc::channel();
        let context = self.context.clone();
        let purpose = purpose.clone();
        let suggestion = suggestion.to_owned();
        std::thread::spawn(move || {
            let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
            let file = match (&purpose, purpose.writes()) {
                (_, Some(extension)) => {
                    let dialog = dialog
                        .add_filter(extension.to_uppercase(), &[extension])
                        .set_directory(suggestion.parent().unwrap_or(&suggestion));
                    pollster::block_on(
                        dialog.set_file_name(suggestion.file_name().unwrap_or_default().to_string_lossy()).save_file(),
                    )
                }
                (Purpose::Folder, _) => pollster::block_on(dialog.set_directory(&suggestion).pick_folder()),
                (Purpose::Blender(_), _) => pollster::block_on(dialog.pick_file()),
                _ => pollster::block_on(
                    dialog.set_directory(&suggestion).add_filter("Supported files", purpose.reads()).pick_file(),
                ),
            };
            let _ = sender.send((file.map(|file| file.path().to_owned()), Instant::now()));
            context.request_repaint();
        });
        Stage::System { asked: Instant::now(), answer }
    }

    /// A relative path is taken from `base`.
    pub fn show(&mut self, context: &egui::Context, base: &Path) -> Option<(Purpose, PathBuf)> {
        let (purpose, suggestion, stage) = self.request.as_mut()?;
        let outcome = match stage {
            Stage::System { asked, answer } => match receive(answer, *asked)? {
                (None, answered) if answered.saturating_duration_since(*asked) < QUICKER_THAN_A_PERSON => {
                    self.has_system_dialogs = false;
                    *stage = typing(suggestion, false);
                    context.request_repaint();
                    return None;
                }
                // The system asked about replacing the name as it was typed, and not this one.
                (Some(path), _) if purpose.completed(&path) != path && purpose.completed(&path).exists() => {
                    *stage = typing(&purpose.completed(&path), true);
                    context.request_repaint();
                    return None;
                }
                (path, _) => path.map(|path| purpose.completed(&path)),
            },
            Stage::Typing { text, is_new, confirms } => {
                let note = (!self.has_system_dialogs)
                    .then_some("This system has no file dialog service, so please type the path.");
                match type_path(context, purpose, note, base, (text, is_new, confirms)) {
                    Outcome::Open => return None,
                    Outcome::Dismissed => None,
                    Outcome::Chosen(path) => Some(path),
                }
            }
        };
        context.request_repaint();
        self.request.take().map(|(purpose, ..)| purpose).zip(outcome)
    }
}

fn type_path(
    context: &egui::Context,
    purpose: &Purpose,
    note: Option<&str>,
    base: &Path,
    (text, is_new, confirms): (&mut String, &mut bool, &mut bool),
) -> Outcome<PathBuf> {
    let mut outcome = Outcome::Open;
    let escaped = dialog::show(context, purpose.title(), 520.0, |ui| {
        if let Some(note) = note {
            ui.weak(note);
        }
        let id = Id::unique("path field");
        if !ui.is_sizing_pass() && std::mem::take(is_new) {
            focus_text(context, id, text);
        }
        let field = egui::TextEdit::singleline(text).id(id).desired_width(f32::INFINITY).margin(egui::vec2(8.0, 6.0));
        let response = ui.add(field).accessible_name("Path");
        *confirms &= !response.changed();
        let path = purpose.completed(&super::resolve(base, text));
        if *confirms {
            ui.label(RichText::new(format!("{} already exists.", path.display())).color(theme::WARNING));
        }
        dialog::buttons(ui, |ui| {
            let verb = if *confirms { "Replace" } else { purpose.title().split(' ').next().unwrap_or_default() };
            if ui.add(theme::primary(verb)).clicked()
                || response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
            {
                let needs_consent = purpose.writes().is_some() && path.exists() && !std::mem::replace(confirms, true);
                if !needs_consent {
                    outcome = Outcome::Chosen(path);
                }
            }
            if ui.add(theme::secondary("Cancel")).clicked() {
                outcome = Outcome::Dismissed;
            }
        });
    });
    outcome.unless_escaped(escaped)
}
