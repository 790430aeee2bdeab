//! Copying, pasting and duplicating nodes.

use eframe::egui::{self, Pos2, Vec2};
use noiseloom_core::graph::{Graph, GroupClash};

use super::dialog;
use super::popups::{Paste, Popup};
use super::{Editor, canvas};

impl Editor {
    pub(super) fn copy(&mut self, context: &egui::Context) {
        let fragment = self.session.tree().extract(&self.session.selection_with_contents());
        context.copy_text(fragment.to_json());
        self.session.say(format!("Copied {} as text", super::count(fragment.nodes.len(), "node")));
    }

    /// Adds the nodes in `text` round the pointer. Words before and after them, as in a chat message, do no harm.
    pub(super) fn paste(&mut self, text: &str) {
        let braces = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
        let mut fragment = match braces.map(Graph::from_json) {
            Some(Ok(fragment)) => fragment,
            Some(Err(error)) => return self.session.complain(format!("Cannot paste: {error}")),
            None => return self.session.complain("The clipboard holds no nodes"),
        };
        canvas::place_the_unplaced(&mut fragment);
        let scene = canvas::Scene::new(fragment.root(), self.canvas.options.thumbnails);
        let centre = scene.bounds(scene.shapes.keys()).map_or(Pos2::ZERO, |rect| rect.center());
        let paste = Paste { fragment, offset: self.canvas.pointer - centre };
        if self.session.graph().clashing_groups(&paste.fragment).is_empty() {
            self.insert(&paste, GroupClash::UseExisting);
        } else {
            self.popup = Some(Popup::GroupClash(Box::new(paste)));
        }
    }

    pub(super) fn ask_about_groups(&mut self, context: &egui::Context, paste: Box<Paste>) {
        let names = self.session.graph().clashing_groups(&paste.fragment);
        let text = format!(
            "The pasted nodes come with another version of {}. They can use the version in this graph, or bring \
             their own under a new name.",
            names.iter().map(|name| format!("“{name}”")).collect::<Vec<_>>().join(", ")
        );
        match dialog::question(
            context,
            "The Groups Differ",
            &text,
            &["Use This Graph's", "Keep Both", "Cancel"],
            Some(2),
        ) {
            Some(0) => self.insert(&paste, GroupClash::UseExisting),
            Some(1) => self.insert(&paste, GroupClash::KeepBoth),
            Some(_) => {}
            None => self.popup = Some(Popup::GroupClash(paste)),
        }
    }

    pub(super) fn duplicate(&mut self) {
        let fragment = self.session.tree().extract(&self.session.selection_with_contents());
        self.insert(&Paste { fragment, offset: Vec2::splat(20.0) }, GroupClash::UseExisting);
        self.canvas.grab(&self.session);
    }

    fn insert(&mut self, paste: &Paste, clash: GroupClash) {
        let added = self.session.try_edit(|tree| {
            let added = tree.insert(&paste.fragment, clash)?;
            added.iter().for_each(|id| canvas::shift(tree, id, paste.offset));
            Ok(added)
        });
        self.session.select(added.unwrap_or_default());
    }
}
