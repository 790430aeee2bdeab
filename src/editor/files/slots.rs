//! Going from one material of an open model to another.

use std::path::Path;

use noiseloom_core::files::{Grant, Use};
use noiseloom_core::geometry::Slot;
use noiseloom_core::graph::Graph;
use noiseloom_core::render::ShownModel;

use super::Files;
use crate::editor::canvas::{place_the_unplaced, untangle};
use crate::editor::count;
use crate::editor::prop::OpenProp;
use crate::editor::request::Request;
use crate::editor::session::Session;

impl Files {
    /// A material that has been saved beside the model takes the place of the one in its file.
    pub(super) fn open_prop(&mut self, session: &mut Session, shown: ShownModel, mut notes: Vec<String>) {
        let mut prop = OpenProp::new(shown);
        let slots = 0..prop.slot_names().count();
        let is_bare = !prop.shown.prop.model.is_from_blender && prop.slot_names().eq([Slot::UNNAMED]);
        let mut saved = 0;
        for slot in slots.filter(|&slot| prop.file_of(slot).exists()).collect::<Vec<_>>() {
            match self.read(&prop.file_of(slot)) {
                Ok(graph) => prop.keep(slot, graph),
                Err(error) => return self.error = Some(format!("{}: {error}", prop.file_of(slot).display())),
            }
            saved += 1;
        }
        if saved > 0 {
            let folder = prop.file_of(0).with_file_name("");
            notes.insert(0, format!("Took {} from {}", count(saved, "material"), folder.display()));
        } else if is_bare {
            // A model that has no materials is most likely meant for the one that was open.
            let mut graph = self.as_saved().unwrap_or_else(|| prop.graph_of(0).clone());
            graph.origin.file = None;
            prop.keep(0, graph);
        }
        let path = prop.path().to_owned();
        let slot = prop.shown.prop.model.largest_slot();
        self.edit_slot(session, prop, slot);
        session.request(Request::ResetViews);
        self.add_recent(&path);
        if !notes.is_empty() {
            session.say(notes.join("\n"));
        }
    }

    fn as_saved(&self) -> Option<Graph> {
        self.saved.as_ref().map(|saved| Graph::clone(&saved.0))
    }

    pub(super) fn edit_slot(&mut self, session: &mut Session, prop: OpenProp, slot: usize) {
        let file = Some(prop.file_of(slot)).filter(|file| file.exists());
        let mut graph = match file.as_deref().map(|file| self.read(file)) {
            Some(Ok(graph)) => graph,
            Some(Err(error)) => return self.error = Some(format!("{}: {error}", prop.file_of(slot).display())),
            None => prop.graph_of(slot).clone(),
        };
        if file.is_none() {
            detach(&mut graph);
        }
        *session = Session::new(graph);
        session.prop = Some(OpenProp { slot, ..prop });
        session.request(Request::ResetCanvas);
        self.permissions.forget_questions();
        self.settle(session, file);
    }

    /// Puts a material of the library on the slot that is being edited, as a step that can be undone.
    pub(super) fn put_on_slot(&mut self, session: &mut Session, path: &Path) {
        match self.read(path) {
            Ok(graph) => {
                let own = Graph::clone(session.graph());
                session.end_gesture();
                session
                    .edit(|tree| *tree.graph = Graph { name: own.name, origin: own.origin, bake: own.bake, ..graph });
                session.end_gesture();
                session.request(Request::ResetCanvas);
            }
            Err(error) => self.error = Some(format!("{}: {error}", path.display())),
        }
    }
}

/// Makes it a document that has yet to be saved, and that may go on reading the images which it could.
fn detach(graph: &mut Graph) {
    let is_allowed = |file: &&Path| graph.origin.access.check(file, Use::Read).is_ok();
    let grants: Vec<_> = graph.named_files().filter(is_allowed).map(|file| Grant::new(file, Use::Read)).collect();
    grants.into_iter().for_each(|grant| graph.origin.access.grant(grant));
    graph.origin.file = None;
    place_the_unplaced(graph);
    untangle(graph);
}
