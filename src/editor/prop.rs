//! A model whose materials are being edited. The document is the graph of one of them at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Ui};
use noiseloom_core::bake::{BakeSettings, Prop};
use noiseloom_core::files::{DEFAULT_FOLDER, folder_of, safe_name};
use noiseloom_core::graph::{Graph, Origin};
use noiseloom_core::render::ShownModel;

use super::request::{Intent, Request};
use super::session::Session;
use super::theme::{self, Icon};

#[derive(Clone)]
pub struct OpenProp {
    /// With each material as it was last saved, or as it came.
    pub shown: Arc<ShownModel>,
    /// The one that is being edited.
    pub slot: usize,
    /// How it was last baked.
    pub settings: Arc<BakeSettings>,
}

impl OpenProp {
    pub fn new(shown: ShownModel) -> Self {
        let settings = BakeSettings { preset: "gltf".parse().ok(), ..BakeSettings::default() };
        Self { shown: Arc::new(shown), slot: 0, settings: Arc::new(settings) }
    }

    pub fn path(&self) -> &Path {
        &self.shown.prop.path
    }

    pub fn name(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn slot_names(&self) -> impl Iterator<Item = &str> {
        self.shown.prop.model.slots.iter().map(|slot| slot.name.as_str())
    }

    /// Where the graph of a slot is saved: in a folder beside the model, where it is found when that is opened again.
    pub fn file_of(&self, slot: usize) -> PathBuf {
        let names: Vec<_> = self.slot_names().map(safe_name).collect();
        // Two names may come to the same file.
        let twins = names[..slot].iter().filter(|other| other.to_lowercase() == names[slot].to_lowercase()).count();
        let file =
            if twins == 0 { format!("{}.json", names[slot]) } else { format!("{} ({}).json", names[slot], twins + 1) };
        folder_of(self.path()).join(format!("{}_materials", self.name())).join(file)
    }

    pub fn graph_of(&self, slot: usize) -> &Graph {
        let prop = &self.shown.prop;
        &prop.graphs()[prop.graph_of(slot)]
    }

    pub fn keep(&mut self, slot: usize, graph: Graph) {
        Arc::make_mut(&mut self.shown).prop.assign(slot, graph);
    }

    /// With the document on its slot. What the user has allowed the document, the other graphs may do too.
    pub fn with_document(&self, document: &Graph) -> Prop {
        let mut prop = self.shown.prop.clone();
        prop.assign(self.slot, document.clone());
        for graph in prop.graphs_mut() {
            graph.frame = document.frame;
            document.origin.access.grants().iter().for_each(|grant| graph.origin.access.grant(grant.clone()));
        }
        prop
    }

    /// What gives its bake a name and the right to write beside the model.
    pub fn lead(&self, document: &Graph) -> Graph {
        let mut lead =
            Graph { origin: Origin::of_file(self.path()), animation: document.animation, ..Graph::new(&self.name()) };
        document.origin.access.grants().iter().for_each(|grant| lead.origin.access.grant(grant.clone()));
        lead
    }

    pub fn default_folder(&self) -> PathBuf {
        folder_of(self.path()).join(DEFAULT_FOLDER)
    }
}

/// The inspector's list of the prop's materials, if one is open.
pub fn materials(ui: &mut Ui, session: &mut Session) {
    let Some(prop) = session.prop.clone() else { return };
    let file = prop.path().file_name().unwrap_or_default().to_string_lossy();
    let closes = egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(theme::heading(&file)),
        |ui| theme::tool(ui, Icon::X, "Close the Model", false).clicked(),
    );
    if closes.1 {
        session.request(Request::Attempt(Intent::CloseProp));
    }
    ui.horizontal_wrapped(|ui| {
        for (slot, name) in prop.slot_names().enumerate() {
            let button = ui
                .selectable_label(slot == prop.slot, name)
                .on_hover_text("Edit this material. A click on the model does too");
            if button.clicked() && slot != prop.slot {
                session.request(Request::Attempt(Intent::EditSlot(slot)));
            }
        }
    });
    ui.separator();
}
