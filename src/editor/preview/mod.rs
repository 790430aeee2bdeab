//! The preview panel, and the thumbnails on nodes. Nothing here compiles or evaluates on the window's thread.

mod display;
mod flat;
mod flat_refiner;
mod graphics;
mod handles;
mod lit;
mod lit_refiner;
mod thumbnails;

use eframe::egui::{self, Align, Layout, Ui};

pub use graphics::Graphics;
pub use thumbnails::Thumbnails;

use super::session::{Session, Snapshot};
use super::theme;
use super::worker::Worker;
use flat::Flat;
use lit::Lit;
use noiseloom_core::compile::{self, Remarks, Target};
use noiseloom_core::graph::Address;
use noiseloom_core::material::Map;
use noiseloom_core::nodes::{Name, Role};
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
    /// Whether the flat preview shows, and not the 3D one.
    is_flat: bool,
    is_hovered: bool,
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
    /// Without `use_gpu` there is no 3D preview.
    pub fn new(context: &egui::Context, graphics: Graphics, use_gpu: bool, scene: Scene) -> Self {
        let note_taker = Worker::spawn(context, |(Snapshot(graph), is_on_model), turn| {
            turn.deliver(if is_on_model { compile::remarks_on_model(&graph) } else { compile::remarks(&graph) });
        });
        Self {
            source: Source::Map(Map::BaseColor),
            flat: Flat::new(context, graphics.clone()),
            lit: Lit::new(context, graphics, scene),
            is_flat: !use_gpu,
            is_hovered: false,
            noted: None,
            note_taker,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.flat.is_busy() || self.lit.is_busy() || self.note_taker.is_busy()
    }

    pub fn status(&self) -> &str {
        if self.is_flat { self.flat.timing() } else { self.lit.timing() }
    }

    pub fn hint(&self) -> Option<&'static [(&'static str, &'static str)]> {
        self.is_hovered.then_some(match self.is_flat {
            true => self.flat.hint(),
            false => {
                &[("Drag", "Orbit"), ("Shift+Drag", "Turn the light"), ("Wheel", "Zoom"), ("Double Click", "Reset")]
            }
        })
    }

    /// Shows the active node's first output, or its next one. A shader or an output node brings back the material.
    pub fn look_at_active(&mut self, session: &mut Session) {
        let outputs = session.active.as_ref().map(|id| outputs_of(session, id)).unwrap_or_default();
        let next = outputs
            .iter()
            .position(|output| session.viewed.as_ref() == Some(output))
            .map_or(0, |index| (index + 1) % outputs.len());
        let is_data = |output: &Address| session.tree().carried_type(output).is_none_or(|kind| kind.is_numeric());
        session.viewed = outputs.get(next).cloned().filter(is_data);
        self.is_flat = session.viewed.is_some();
        self.source = if session.viewed.is_some() { Source::Viewed } else { Source::Map(Map::BaseColor) };
    }

    pub fn target(&self, session: &Session) -> Target {
        let selected = || outputs_of(session, session.active.as_ref()?).into_iter().next();
        let has_output = session.graph().nodes.values().any(|node| node.role() == Some(Role::MaterialOutput));
        let address = match self.source {
            Source::Map(map) if has_output => return map.into(),
            Source::Viewed => session.viewed.clone(),
            _ => selected(),
        };
        address.map_or(Map::BaseColor.into(), |address| Target::Output { path: session.path.clone(), address })
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let to_note = (session.snapshot(), session.prop.is_some() || session.graph().model_file().is_some());
        if self.noted.replace(to_note.clone()).as_ref() != Some(&to_note) {
            self.note_taker.submit(to_note);
        }
        if let Some(remarks) = self.note_taker.outcomes().last().filter(|remarks| *remarks != session.remarks) {
            session.remarks = remarks;
            ui.ctx().request_repaint();
        }
        match (self.source, &session.viewed) {
            (Source::Viewed, Some(_)) if !self.is_flat => session.viewed = None,
            (Source::Viewed, None) => self.source = Source::Map(Map::BaseColor),
            (Source::Map(_) | Source::Selected, Some(_)) => session.viewed = None,
            _ => {}
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.selectable_value(&mut self.is_flat, false, "3D").on_hover_text("The material, lit, on a shape");
            ui.selectable_value(&mut self.is_flat, true, "2D").on_hover_text("One map or node, flat");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.is_flat {
                    self.flat.tools(ui);
                    self.source_list(ui, session);
                } else {
                    self.lit.tools(ui, session);
                }
            });
        });
        let area = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(area);
        let target = self.target(session);
        self.is_hovered =
            if self.is_flat { self.flat.show(ui, area, session, target) } else { self.lit.show(ui, area, session) };
    }

    fn source_list(&mut self, ui: &mut Ui, session: &Session) {
        let name = match (self.source, self.target(session)) {
            (_, Target::Output { address, .. }) => {
                let tree = session.tree();
                let title = session.tree().node(&address.node).map_or("", |node| node.title());
                format!(
                    "{title}: {}",
                    tree.output_port(&address).map_or(address.socket.clone(), |port| port.socket.label.clone())
                )
            }
            (Source::Selected, _) => "Selected Node".to_owned(),
            (_, Target::Map(map)) => map.label().to_owned(),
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
