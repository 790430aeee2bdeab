//! Adding a material or a building block as a node, keeping it up to date, and putting one's own on the shelf.

use std::path::{Path, PathBuf};

use eframe::egui::{self, RichText, Ui};
use noiseloom_core::files::{Grant, Use};
use noiseloom_core::graph::{Graph, Node};
use noiseloom_core::nodes::Name;

use super::popups::Popup;
use super::request::LooseEnd;
use super::shelf::Item;
use super::theme::{self, Icon};
use super::{Editor, count, dialog};

impl Editor {
    /// It follows the pointer until a click.
    pub(super) fn add_item(&mut self, item: &Item, end: Option<LooseEnd>) {
        self.allow_files_of(item);
        self.add_under_pointer(end, |tree| tree.add_part(&item.part));
    }

    pub(super) fn add_file(&mut self, file: &Path) {
        match self.shelf.of_file(file) {
            Ok(item) => {
                self.files.permissions.grant(&mut self.session, &Grant::new(file, Use::Read));
                self.add_item(&item, None);
            }
            Err(error) => self.session.complain(format!("Cannot add {}: {error}", file.display())),
        }
    }

    fn allow_files_of(&mut self, item: &Item) {
        item.part.grants().iter().for_each(|grant| self.files.permissions.grant(&mut self.session, grant));
    }

    /// For a document that has just been opened.
    pub(super) fn mention_newer_sources(&mut self) {
        let graph = self.session.graph().clone();
        let groups =
            graph.groups.iter().filter(|(_, group)| self.shelf.newer_source(group, &graph.origin.access).is_some());
        let names: Vec<_> = groups.map(|(key, _)| &**key).collect();
        if !names.is_empty() {
            let groups = count(names.len(), "group");
            self.session.say(format!("{groups} can be updated: {}. Select one to do that", names.join(", ")));
        }
    }

    /// For the inspector's page of a Group node: what it does, where it is from, and the offer to update it.
    pub(super) fn group_summary(&mut self, ui: &mut Ui, node: &Node) {
        let graph = self.session.graph().clone();
        let Some((key, group)) = graph.root().inside(node).and_then(|inside| inside.group) else { return };
        let source = group.source.as_ref().map(|source| format!("Copied from {}. ", source.from));
        ui.label(RichText::new(format!("{}Tab shows how it is made.", source.unwrap_or_default())).small().weak());
        let Some(newer) = self.shelf.newer_source(group, &graph.origin.access) else { return };
        let button = ui.button((theme::icon(Icon::RefreshCw).color(theme::WARNING), "Update: Its Source Has Changed"));
        let help =
            "Copies it again, for every node that uses it. Their values and links stay; changes inside it do not.";
        if button.accessible_name("Update from Source").on_hover_text(help).clicked() {
            self.allow_files_of(&newer);
            self.session.edit(|tree| tree.update_part(key, &newer.part));
        }
    }

    /// The active node, if it is a group.
    pub(super) fn active_group(&self) -> Option<&Name> {
        let tree = self.session.tree();
        self.session.active.as_ref().filter(|id| tree.node(id).and_then(|node| tree.inside(node)).is_some())
    }

    pub(super) fn shelve_group(&mut self) {
        let Some(id) = self.active_group() else { return };
        let tree = self.session.tree();
        let name = tree.node(id).and_then(Node::group_key).unwrap_or_default().to_owned();
        self.shelve(&name, Graph { seamless: true, ..tree.extract(&[id.clone()].into()) });
    }

    pub(super) fn shelve_material(&mut self) {
        let mut graph = Graph::clone(self.session.graph());
        graph.bake.clear();
        if graph.name.is_empty() {
            return self.session.complain("Give the material a name first, in the inspector");
        }
        self.shelve(&graph.name.clone(), graph);
    }

    fn shelve(&mut self, name: &str, graph: Graph) {
        match self.shelf.file_for(name) {
            Some(file) if file.exists() => self.popup = Some(Popup::ShelfClash(Box::new((file, graph)))),
            Some(file) => self.write_to_shelf(&file, &graph),
            None => self.session.complain("There is no folder for your data here, and so no shelf"),
        }
    }

    pub(super) fn ask_about_shelf(&mut self, context: &egui::Context, clash: Box<(PathBuf, Graph)>) {
        let (file, graph) = &*clash;
        let text = format!("Your shelf has a {} already.", file.file_stem().unwrap_or_default().display());
        match dialog::question(context, "Replace It on the Shelf?", &text, &["Replace", "Cancel"], Some(1)) {
            Some(0) => self.write_to_shelf(file, graph),
            Some(_) => {}
            None => self.popup = Some(Popup::ShelfClash(clash)),
        }
    }

    fn write_to_shelf(&mut self, file: &Path, graph: &Graph) {
        let folder = noiseloom_core::files::folder_of(file);
        match std::fs::create_dir_all(folder).and_then(|()| graph.save(file)) {
            Ok(()) => self.session.say(format!("Saved {}. Shift+A finds it in any graph", file.display())),
            Err(error) => self.session.complain(format!("Cannot save {}: {error}", file.display())),
        }
    }
}
