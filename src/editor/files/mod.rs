//! Opening and saving. Unsaved work is never dropped without asking.

mod opening;
mod own_materials;
mod permissions;
mod picker;
mod prompts;
mod recovery;
mod slots;
mod watch;

use std::path::{Path, PathBuf};

use eframe::egui;
use noiseloom_core::files::{Grant, RememberedGrants, Use, anchor, expand_home, folder_of};
use noiseloom_core::geometry::Model;
use noiseloom_core::graph::{Graph, Node, Origin, ReadError};

use super::canvas::place_the_unplaced;
use super::dialog::Outcome;
use super::request::{Intent, Purpose, Request};
use super::session::{Session, Snapshot};
use crate::{blender, library};
use opening::{Choice, Failure, Opening};
use permissions::Permissions;
use picker::Picker;
use recovery::{Autosave, Orphan, Unsaved};
use watch::Watch;

const RECENT_FILES: usize = 10;
/// The folder of the autosaves, in the data folder.
const RECOVERY: &str = "recovery";

/// The file of one tab.
pub struct Files {
    /// Where the document is saved, if it is.
    path: Option<PathBuf>,
    pub recent: Vec<PathBuf>,
    /// The graph as it is on disk, or as it began. None if there is nothing to go back to.
    saved: Option<Snapshot>,
    /// Whether its work has been seen to, so that the window may close.
    pub may_quit: bool,
    /// The same for its tab alone.
    pub may_close: bool,
    /// Whether nothing has been opened in it yet. Its document is then only there to be looked at.
    pub is_stand_in: bool,
    /// Waiting for the user to say what becomes of the unsaved work.
    pending: Option<Intent>,
    error: Option<String>,
    /// A file that cannot be opened until the user says where Blender is.
    needs_blender: Option<PathBuf>,
    changed_on_disk: bool,
    orphans: Vec<Orphan>,
    pub permissions: Permissions,
    picker: Picker,
    opening: Option<Opening>,
    data_folder: Option<PathBuf>,
    context: egui::Context,
    watch: Watch,
    autosave: Autosave,
}

/// A new document: a shader linked to an output.
fn blank() -> Graph {
    Graph { seamless: true, origin: Origin::without_folder(), ..Graph::default() }
        .with("bsdf", Node::new("principled_bsdf").at([0.0, 0.0]))
        .with("output", Node::new("material_output").at([250.0, 0.0]).link("surface", "bsdf.bsdf"))
}

/// A built-in material as a start for the user's own, which takes the name of the file that it is saved to.
pub fn from_library(name: &str) -> Result<Graph, ReadError> {
    let graph = library::material(name)?;
    Ok(Graph { origin: Origin { implied_name: Some(graph.name.clone()), ..Origin::without_folder() }, ..graph })
}

fn resolve(base: &Path, typed: &str) -> PathBuf {
    anchor(base, &expand_home(Path::new(typed.trim().trim_matches('"'))))
}

impl Files {
    /// Autosaves go under `data_folder`.
    pub fn new(context: &egui::Context, session: &Session, data_folder: Option<&Path>, system_dialogs: bool) -> Self {
        let folder = data_folder.map(|folder| folder.join(RECOVERY));
        Self {
            path: None,
            recent: Vec::new(),
            saved: Some(session.snapshot()),
            may_quit: false,
            may_close: false,
            is_stand_in: true,
            pending: None,
            error: None,
            needs_blender: None,
            changed_on_disk: false,
            orphans: Vec::new(),
            permissions: Permissions::new(data_folder.map(RememberedGrants::in_folder)),
            picker: Picker::new(context, system_dialogs),
            watch: Watch::new(context),
            opening: None,
            data_folder: data_folder.map(Path::to_owned),
            context: context.clone(),
            autosave: Autosave::new(context, folder),
        }
    }

    /// Those of another tab.
    pub fn sibling(&self, session: &Session) -> Self {
        Self::new(&self.context, session, self.data_folder.as_deref(), self.picker.has_system_dialogs)
    }

    /// Offers back the work that a crash has left.
    pub fn look_for_orphans(&mut self) {
        self.orphans = self.data_folder.as_ref().map(|folder| Orphan::find(&folder.join(RECOVERY))).unwrap_or_default();
    }

    /// Whether work is left to offer back, for which this tab has no more room.
    pub fn has_spare_orphans(&self) -> bool {
        !self.orphans.is_empty() && !self.is_stand_in
    }

    /// Takes over from the tab that was showing.
    pub fn take_over_from(&mut self, other: &mut Self) {
        self.recent = std::mem::take(&mut other.recent);
        self.orphans = std::mem::take(&mut other.orphans);
    }

    /// Whether another document may take its place with nothing lost: it has no file, no changes and none to redo.
    pub fn is_vacant(&self, session: &Session) -> bool {
        let is_untouched = !session.document().can_undo() && !session.document().can_redo();
        self.path.is_none() && session.prop.is_none() && is_untouched && !self.is_unsaved(session)
    }

    pub fn holds(&self, session: &Session, path: &Path) -> bool {
        let own = session.prop.as_ref().map(|prop| prop.path()).or(self.path.as_deref());
        own.is_some_and(|own| noiseloom_core::files::resolve(own) == noiseloom_core::files::resolve(path))
    }

    pub fn is_unsaved(&self, session: &Session) -> bool {
        self.saved.as_ref().is_none_or(|saved| *saved != session.snapshot() && saved.0 != *session.graph())
    }

    /// Whether one of its dialogs has the user's attention.
    pub fn is_asking(&self) -> bool {
        self.pending.is_some()
            || self.error.is_some()
            || self.needs_blender.is_some()
            || self.changed_on_disk
            || !self.orphans.is_empty()
            || self.permissions.is_asking()
            || self.picker.is_open()
            || self.opening.is_some()
    }

    /// Whether a file is being read in the background.
    pub fn is_busy(&self) -> bool {
        self.opening.as_ref().is_some_and(Opening::is_reading)
    }

    pub fn title(&self, session: &Session) -> String {
        let mark = if self.is_unsaved(session) { "* " } else { "" };
        let model = session.prop.as_ref().map_or(String::new(), |prop| format!(" on {}", prop.name()));
        format!("{mark}{}{model} — noiseloom", self.name(session))
    }

    pub fn name(&self, session: &Session) -> String {
        let file = self.path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        file.or(Some(session.graph().name.clone()).filter(|name| !name.is_empty())).unwrap_or("untitled".to_owned())
    }

    /// Reads a graph, with what it has been allowed, and lays out the nodes that have no position.
    fn read(&self, path: &Path) -> Result<Graph, ReadError> {
        let mut graph = library::name_in(path).map_or_else(|| Graph::load(path), from_library)?;
        self.permissions.recall(&mut graph);
        place_the_unplaced(&mut graph);
        Ok(graph)
    }

    /// Whether the document has a file.
    pub fn has_file(&self) -> bool {
        self.path.is_some()
    }

    /// A typed path made absolute. A relative one lies beside the document.
    pub fn resolve(&self, typed: &str) -> PathBuf {
        resolve(self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(".")), typed)
    }

    /// Does it now if there is no unsaved work, and otherwise asks first.
    pub fn attempt(&mut self, intent: Intent, session: &mut Session) {
        match intent {
            Intent::Open(path) if session.prop.is_some() && library::name_in(&path).is_some() => {
                self.put_on_slot(session, &path)
            }
            _ if self.is_unsaved(session) => self.pending = Some(intent),
            _ => self.carry_out(intent, session),
        }
    }

    fn carry_out(&mut self, intent: Intent, session: &mut Session) {
        match intent {
            Intent::New | Intent::CloseProp => self.start_afresh(session),
            Intent::Open(path) if blender::is_blend(&path) || Model::is_file(&path) => {
                self.start_opening(path, blender::find(self.data_folder.as_deref()));
            }
            Intent::EditSlot(slot) => {
                if let Some(prop) = session.prop.clone() {
                    self.edit_slot(session, prop, slot);
                }
            }
            Intent::Open(path) => match self.read(&path) {
                Ok(graph) => self.replace(session, graph, Some(path).filter(|path| library::name_in(path).is_none())),
                Err(error) => self.error = Some(format!("{}: {error}", path.display())),
            },
            Intent::CloseTab => self.may_close = true,
            Intent::Quit => self.may_quit = true,
        }
    }

    /// Replaces the document by a blank one, whatever it holds.
    pub fn start_afresh(&mut self, session: &mut Session) {
        self.replace(session, blank(), None);
    }

    fn start_opening(&mut self, path: PathBuf, blender: PathBuf) {
        let root = self.data_folder.as_ref().map_or(std::env::temp_dir(), |folder| folder.join("imports"));
        self.opening = Some(Opening::start(&self.context, std::path::absolute(&path).unwrap_or(path), root, blender));
    }

    fn replace(&mut self, session: &mut Session, graph: Graph, path: Option<PathBuf>) {
        *session = Session::new(graph);
        session.request(Request::ResetViews);
        self.permissions.forget_questions();
        self.settle(session, path);
    }

    /// The document now matches what is at `path`.
    fn settle(&mut self, session: &Session, path: Option<PathBuf>) {
        self.path = path.map(|path| std::path::absolute(&path).unwrap_or(path));
        self.saved = Some(session.snapshot());
        self.is_stand_in = false;
        self.changed_on_disk = false;
        self.watch.follow(self.path.as_deref());
        if let Some(path) = self.path.clone().filter(|_| session.prop.is_none()) {
            self.add_recent(&path);
        }
    }

    fn add_recent(&mut self, path: &Path) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(RECENT_FILES);
    }

    /// Saves, asking where if need be, and then goes on to `next`.
    pub fn save(&mut self, session: &mut Session, next: Option<Intent>) {
        match self.path.clone() {
            Some(_) if self.watch.has_changed() => self.changed_on_disk = true,
            Some(path) => self.save_to(session, path, next),
            None if let Some(file) =
                session.prop.as_ref().map(|prop| prop.file_of(prop.slot)).filter(|file| !file.exists()) =>
            {
                // If the folder cannot be made, saving says why.
                let _ = std::fs::create_dir_all(folder_of(&file));
                self.save_to(session, file, next);
            }
            None => self.ask(Purpose::Save(next), session),
        }
    }

    fn save_to(&mut self, session: &mut Session, path: PathBuf, next: Option<Intent>) {
        let mut graph = Graph::clone(session.graph());
        let is_moved =
            self.path.as_deref().map(noiseloom_core::files::resolve) != Some(noiseloom_core::files::resolve(&path));
        if is_moved {
            graph.move_to(&path);
        }
        if let Err(error) = graph.save(&path) {
            self.error = Some(format!("Cannot save {}: {error}. Your work is still open here.", path.display()));
            return;
        }
        session.say(format!("Saved {}", path.display()));
        if is_moved {
            session.amend_history(|old| old.move_to(&path));
            self.permissions.remember(session);
        }
        if let Some(prop) = &mut session.prop {
            prop.keep(prop.slot, graph);
        }
        self.settle(session, Some(path));
        if let Some(next) = next {
            self.carry_out(next, session);
        }
    }

    pub fn ask(&mut self, purpose: Purpose, session: &Session) {
        let name = self.name(session);
        let suggestion = self.resolve(&purpose.suggested_name(name.trim_end_matches(".json")));
        self.picker.open(purpose, suggestion);
    }

    /// Keeps up with the disk and shows any dialog. Gives a path that was picked for someone else's purpose.
    pub fn update(&mut self, context: &egui::Context, session: &mut Session) -> Option<(Purpose, PathBuf)> {
        if self.watch.was_woken() && self.watch.has_changed() {
            if self.is_unsaved(session) { self.changed_on_disk = true } else { self.reload(session) }
        }
        self.permissions.examine(session);
        self.prompt(context, session);
        self.show_opening(context, session);
        let base = self.resolve("");
        let picked = self.picker.show(context, &base);
        self.keep_safe(session);
        match picked? {
            (Purpose::Open, path) => session.request(Request::Attempt(Intent::Open(path))),
            (Purpose::Save(next), path) => self.save_to(session, path, next),
            (Purpose::Blender(blend), program) => {
                let program = blender::executable_in(&program);
                if let Some(Err(error)) = self.data_folder.as_deref().map(|folder| blender::remember(folder, &program))
                {
                    session.complain(format!("Cannot remember where Blender is: {error}"));
                }
                self.start_opening(blend, program);
            }
            (purpose, path) => {
                if matches!(purpose, Purpose::NodeFile(..) | Purpose::Model | Purpose::DetailedModel) {
                    self.permissions.grant(session, &Grant::new(&path, Use::Read));
                }
                return Some((purpose, path));
            }
        }
        None
    }

    /// Keeps the autosave up to date. A tab that is not showing needs this too.
    pub fn keep_safe(&mut self, session: &mut Session) {
        let unsaved = (self.is_unsaved(session) && !self.may_quit && !self.may_close)
            .then(|| Unsaved { graph: session.snapshot(), file_stamp: self.watch.expected() });
        if let Some(error) = self.autosave.keep(unsaved) {
            session.complain(format!("Cannot autosave: {error}"));
        }
    }

    fn show_opening(&mut self, context: &egui::Context, session: &mut Session) {
        let Some(opening) = &mut self.opening else { return };
        match opening.show(context) {
            Ok(Outcome::Open) => return,
            Ok(Outcome::Dismissed) => {}
            Ok(Outcome::Chosen(Choice::Prop(shown, notes))) => self.open_prop(session, shown, notes),
            Ok(Outcome::Chosen(Choice::Graph(path))) => match self.read(&path) {
                Ok(mut graph) => {
                    graph.origin.file = None;
                    self.replace(session, graph, None);
                }
                Err(error) => self.error = Some(error.to_string()),
            },
            Err(Failure::NoBlender(blend)) => self.needs_blender = Some(blend),
            Err(Failure::Other(error)) => self.error = Some(error),
        }
        self.opening = None;
        context.request_repaint();
    }

    /// Takes the file's new contents, as a step that can be undone.
    fn reload(&mut self, session: &mut Session) {
        let Some(path) = self.path.clone() else { return };
        match self.read(&path) {
            Ok(mut graph) => {
                graph.origin.access = session.graph().origin.access.clone();
                session.end_gesture();
                session.edit(|tree| *tree.graph = graph);
                session.end_gesture();
                session.say("The file changed on disk and was read again. Undo brings back what was here");
                self.settle(session, Some(path));
            }
            Err(error) => {
                session.complain(format!("The file changed on disk, but {error}"));
                self.keep_mine();
            }
        }
    }

    fn keep_mine(&mut self) {
        self.watch.follow(self.path.as_deref());
        self.saved = None;
        self.changed_on_disk = false;
    }
}
