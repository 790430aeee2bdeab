//! The preview panel, and the thumbnails on nodes. Nothing here compiles or evaluates on the window's thread.

mod display;
mod flat;
mod flat_refiner;
mod graphics;
mod handles;
mod lit;
mod lit_refiner;
pub mod miniature;
mod thumbnails;

use eframe::egui::{self, Align, Layout, Ui};

pub use graphics::Graphics;
pub use thumbnails::Thumbnails;

use super::session::{Session, Snapshot};
use super::theme;
use super::worker::Worker;
use flat::Flat;
use handles::Hint;
use lit::Lit;
use noiseloom_core::compile::{self, Remarks, Target};
use noiseloom_core::graph::Address;
use noiseloom_core::material::Map;
use noiseloom_core::nodes::{Name, Role, SocketType};
use noiseloom_core::render::Scene;

/// What the flat preview shows.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Map(Map),
    /// Follows the selection.
    Selected,
    /// Stays on the output that was Ctrl+Shift+clicked.
    Viewed,
}

pub struct Preview {
    source: Source,
    flat: Flat,
    pub lit: Lit,
    /// What the status bar says while the pointer is over one of the two.
    hint: Option<Hint>,
    /// The graph that notes were last taken on, and whether it was on a model.
    noted: Option<(Snapshot, bool)>,
    note_taker: Worker<(Snapshot, bool), Remarks>,
}

fn outputs_of(session: &Session, id: &Name) -> Vec<Address> {
    let tree = session.tree();
    let interface = tree.node(id).and_then(|node| tree.interface(node)).unwrap_or_default();
    interface.outputs_in_use().map(|port| Address::new(id.clone(), port.key.clone())).collect()
}

impl Preview {
    pub fn new(context: &egui::Context, graphics: Graphics, scene: Scene) -> Self {
        let note_taker = Worker::spawn(context, |(Snapshot(graph), is_on_model), turn| {
            turn.deliver(if is_on_model { compile::remarks_on_model(&graph) } else { compile::remarks(&graph) });
        });
        Self {
            source: Source::Selected,
            flat: Flat::new(context, graphics.clone()),
            lit: Lit::new(context, graphics, scene),
            hint: None,
            noted: None,
            note_taker,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.flat.is_busy() || self.lit.is_busy() || self.note_taker.is_busy()
    }

    pub fn status(&self) -> &str {
        Some(self.lit.timing()).filter(|timing| !timing.is_empty()).unwrap_or(self.flat.timing())
    }

    pub fn hint(&self) -> Option<Hint> {
        self.hint
    }

    /// Shows the active node's first output that is not a shader, or its next one. At a shader, it follows the selection again.
    pub fn look_at_active(&mut self, session: &mut Session) {
        let outputs = session.active.as_ref().map(|id| outputs_of(session, id)).unwrap_or_default();
        let is_data = |output: &&Address| session.tree().carried_type(output).is_none_or(|kind| kind.is_numeric());
        let next = match outputs.iter().position(|output| session.viewed.as_ref() == Some(output)) {
            Some(shown) => outputs.get((shown + 1) % outputs.len()).filter(is_data),
            None => outputs.iter().find(is_data),
        };
        session.viewed = next.cloned();
        self.source = if session.viewed.is_some() { Source::Viewed } else { Source::Selected };
    }

    pub fn target(&self, session: &Session) -> Target {
        let selected = || {
            let outputs = outputs_of(session, session.active.as_ref()?);
            let is_shader = |output: &&Address| session.tree().carried_type(output) == Some(SocketType::Shader);
            outputs.iter().find(is_shader).or(outputs.first()).cloned()
        };
        let has_output = session.graph().nodes.values().any(|node| node.role() == Some(Role::MaterialOutput));
        let address = match self.source {
            Source::Map(map) if has_output => return map.into(),
            Source::Viewed => session.viewed.clone(),
            _ => selected(),
        };
        address.map_or(Map::BaseColor.into(), |address| Target::Output { path: session.path.clone(), address })
    }

    /// Keeps up with the document, whichever previews are showing.
    pub fn update(&mut self, context: &egui::Context, session: &mut Session) {
        self.hint = None;
        let to_note = (session.snapshot(), session.prop.is_some() || session.graph().model_file().is_some());
        if self.noted.replace(to_note.clone()).as_ref() != Some(&to_note) {
            self.note_taker.submit(to_note);
        }
        if let Some(remarks) = self.note_taker.outcomes().last().filter(|remarks| *remarks != session.remarks) {
            session.remarks = remarks;
            context.request_repaint();
        }
        match (self.source, &session.viewed) {
            (Source::Viewed, None) => self.source = Source::Selected,
            (Source::Map(_) | Source::Selected, Some(_)) => session.viewed = None,
            _ => {}
        }
    }

    pub fn show_lit(&mut self, ui: &mut Ui, session: &mut Session) {
        if self.lit.show(ui, ui.available_rect_before_wrap(), session) {
            self.hint = Some(&[
                ("Drag", "Orbit"),
                ("Shift+Drag", "Turn the light"),
                ("Wheel", "Zoom"),
                ("Double Click", "Reset"),
            ]);
        }
    }

    pub fn show_flat(&mut self, ui: &mut Ui, session: &mut Session) {
        let target = self.target(session);
        if self.flat.show(ui, ui.available_rect_before_wrap(), session, target) {
            self.hint = Some(self.flat.hint());
        }
    }

    /// From the right, leaving this much room at the left.
    pub fn flat_tools(&mut self, ui: &mut Ui, session: &Session, room: f32) {
        self.flat.tools(ui);
        let width = (ui.available_width() - room).clamp(40.0, 260.0);
        ui.allocate_ui_with_layout(egui::vec2(width, 22.0), Layout::right_to_left(Align::Center), |ui| {
            self.source_list(ui, session)
        });
    }

    fn source_list(&mut self, ui: &mut Ui, session: &Session) {
        let name = match self.target(session) {
            Target::Output { address, .. } => {
                let tree = session.tree();
                let title = session.tree().node(&address.node).map_or("", |node| node.title());
                format!(
                    "{title}: {}",
                    tree.output_port(&address).map_or(address.socket.clone(), |port| port.socket.label.clone())
                )
            }
            Target::Map(map) => map.label().to_owned(),
            _ => String::new(),
        };
        let list = egui::ComboBox::from_id_salt("source")
            .selected_text(name)
            .width(ui.available_width())
            .height(420.0)
            .truncate()
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut self.source, Source::Selected, "Selected Node");
                for maps in Map::ALL.chunk_by(|a, b| a.may_be_factor() == b.may_be_factor()) {
                    ui.separator();
                    for &map in maps {
                        ui.selectable_value(&mut self.source, Source::Map(map), map.label());
                    }
                }
            });
        list.response.accessible_name("Preview Source");
    }
}

/// Says in the middle of a preview why it shows nothing.
fn explain(painter: &egui::Painter, text: &str) {
    let area = painter.clip_rect();
    let galley = painter.layout(
        format!("Nothing to show: {text}."),
        egui::FontId::proportional(12.5),
        theme::WEAK,
        area.width() - 48.0,
    );
    painter.galley(area.center() - galley.size() / 2.0, galley, theme::WEAK);
}
