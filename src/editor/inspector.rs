//! The panel that shows everything about the active node, or about the material when there is none.

use eframe::egui::{self, Align2, Id, RichText, Sense, Ui, vec2};
use noiseloom_core::graph::{Address, Animation, Graph, Node, Projection};
use noiseloom_core::nodes::{Name, Role, title_case};

use super::controls::{Control, Subject};
use super::rows::{NAME_SHARE, SCALE, field, labelled};
use super::theme::{self, Icon};
use super::widgets::{Number, Pen, Tip, paragraph_field, text_field};
use super::{Editor, exposing};

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui, active: Option<Name>) {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .scroll_source(egui::scroll_area::ScrollSource::MOUSE_WHEEL | egui::scroll_area::ScrollSource::SCROLL_BAR)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                match active.and_then(|id| Some((self.session.tree().nodes.get(&id)?.clone(), id))) {
                    Some((node, id)) => self.node_page(ui, &id, &node),
                    None if self.session.tree().group.is_some() => {
                        self.fault_box(ui, None);
                        self.group_page(ui);
                    }
                    None => self.material_page(ui),
                }
            });
    }

    fn material_page(&mut self, ui: &mut Ui) {
        super::prop::materials(ui, &mut self.session);
        ui.label(theme::heading("Material"));
        self.fault_box(ui, None);
        let name = self.session.graph().name.clone();
        if let Some(name) =
            labelled(ui, "Name", |ui| text_field(ui, "Material Name", Id::unique("material name"), &name, "untitled"))
        {
            self.session.edit(|tree| tree.graph.name = name.trim().to_owned());
        }
        let description = self.session.graph().description.clone();
        if let Some(text) = labelled(ui, "Description", |ui| {
            paragraph_field(ui, "Description", Id::unique("description"), &description)
        }) {
            self.session.edit(|tree| tree.graph.description = text.trim().to_owned());
        }
        let mut seamless = self.session.graph().seamless;
        let mut animation = self.session.graph().animation;
        let tip = Tip {
            name: "Seamless",
            help: "Makes every map wrap at its edges, by rounding each Scale a little. Off, the values are Blender's.",
        };
        seamless = field(ui, |pen, rect| pen.checkbox(rect, Id::unique("seamless"), seamless, tip)).unwrap_or(seamless);
        let whole = |default, range| Number { whole: true, ..Number::within(default, range) };
        if self.session.is_animated() {
            let tip = Tip { name: "Frames", help: "The length of the animation." };
            let frames = field(ui, |pen, rect| {
                pen.number(
                    rect,
                    Id::unique("frames"),
                    "Frames",
                    animation.frames as f32,
                    &whole(48.0, 1.0..=240.0),
                    tip,
                )
            });
            let tip =
                Tip { name: "Frames a Second", help: "How fast it plays, and so what the Time node's Seconds are." };
            let fps = field(ui, |pen, rect| {
                pen.number(rect, Id::unique("fps"), tip.name, animation.fps, &whole(24.0, 1.0..=120.0), tip)
            });
            let tip = Tip {
                name: "Loop",
                help: "Makes the last frame lead exactly into the first, by rounding each speed a little.",
            };
            let loops = field(ui, |pen, rect| pen.checkbox(rect, Id::unique("loop"), animation.loops, tip));
            let edited = Animation {
                frames: frames.map_or(animation.frames, |frames| frames as u32),
                fps: fps.unwrap_or(animation.fps),
                loops: loops.unwrap_or(animation.loops),
            };
            animation = if edited.is_sound() { edited } else { animation };
        }
        let graph = self.session.graph();
        if (graph.seamless, graph.animation) != (seamless, animation) {
            self.session.edit(|tree| (tree.graph.seamless, tree.graph.animation) = (seamless, animation));
        }
        self.projection_fields(ui);
        ui.add_space(6.0);
        ui.weak("Click a node to see all of its settings here. Shift+A adds one, and F1 lists the shortcuts.");
    }

    fn projection_fields(&mut self, ui: &mut Ui) {
        const LABELS: [&str; 3] = ["Solid, as in Blender", "Box: from three sides", "By its UV map"];

        let (projection, size) = (self.session.graph().projection, self.session.graph().size);
        let tip =
            Tip { name: "On a Model", help: "How the material is laid on a model. A tiling one needs Box or UVs." };
        let list = |pen: &mut Pen<'_>, rect| {
            pen.list(rect, Id::unique("projection"), &LABELS, LABELS[projection as usize], tip)
        };
        if let Some(chosen) = labelled(ui, "On a model", |ui| field(ui, list)) {
            self.session.edit(|tree| tree.graph.project(Projection::ALL[chosen]));
        }
        let usual = if projection == Projection::Uv { 0.0 } else { Projection::USUAL_SIZE };
        let tip = Tip {
            name: "Tile Size",
            help: "How wide one tile is, in metres. Heights and engine files follow it. By UV, 0 is once to the UV square.",
        };
        let number = Number::within(usual, 0.0..=10.0);
        let edited = field(ui, |pen, rect| {
            pen.number(rect, Id::unique("tile size"), tip.name, size.unwrap_or(usual), &number, tip)
        });
        if let Some(size) = edited {
            self.session.edit(|tree| tree.graph.size = Some(size).filter(|&size| Graph::is_sound_size(size)));
        }
    }

    fn node_page(&mut self, ui: &mut Ui, id: &Name, node: &Node) {
        let declaration = node.declaration();
        let title = node
            .group_key()
            .map_or_else(|| declaration.map_or(&*node.kind, |declaration| declaration.label).to_owned(), title_case);
        egui::Sides::new().shrink_right().truncate().show(
            ui,
            |ui| ui.label(theme::heading(&title)),
            |ui| {
                ui.weak(&**id).on_hover_text("The node's id, as --node and --set take it");
            },
        );
        ui.label(RichText::new(super::catalog::help_for(self.session.tree(), node)).small().weak());
        self.group_summary(ui, node);
        self.fault_box(ui, Some(id));
        ui.add_space(2.0);
        let label = node.label.as_deref().unwrap_or_default();
        if let Some(label) =
            labelled(ui, "Label", |ui| text_field(ui, "Node Label", Id::unique(("label", id)), label, node.title()))
        {
            self.session.edit(|tree| tree.rename(id, &label));
        }

        if matches!(node.role(), Some(Role::GroupInput | Role::GroupOutput)) {
            return self.group_page(ui);
        }
        let Some(interface) = self.session.tree().interface(node) else {
            if declaration.is_none() && ui.button("Choose Its Type…").clicked() {
                self.open_retype(id);
            }
            return;
        };
        if let Some(presets) = declaration.map(|declaration| &declaration.presets).filter(|presets| !presets.is_empty())
        {
            labelled(ui, "Preset", |ui| {
                let list = egui::ComboBox::from_id_salt("presets")
                    .selected_text("Choose…")
                    .width(ui.available_width())
                    .show_ui(ui, |ui| {
                        for preset in presets.iter().filter(|preset| ui.button(preset.name).clicked()) {
                            self.session.try_edit(|tree| tree.apply_preset(id, preset));
                        }
                    });
                list.response.accessible_name("Presets");
            });
        }
        let (advanced, usual): (Vec<_>, Vec<_>) =
            interface.inputs.into_iter().filter(|port| port.in_use).partition(|port| port.socket.advanced);
        for control in Control::settings_of(node).chain(usual.into_iter().map(Control::Input)) {
            self.control(ui, &control, id, node);
        }
        if !advanced.is_empty() {
            ui.collapsing("More Inputs", |ui| {
                advanced.into_iter().for_each(|port| self.control(ui, &Control::Input(port), id, node));
            });
        }
        self.own_sockets(ui, id, node);
    }

    fn control(&mut self, ui: &mut Ui, control: &Control, id: &Name, node: &Node) {
        let (mut rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), control.height(node) * SCALE), Sense::hover());
        let mut pen = Pen { ui, scale: SCALE, live: true };
        let subject =
            Subject { id, node, place: Id::unique("inspector"), histogram: self.thumbnails.pictures.histogram(id) };
        let (key, label) = match control {
            Control::Setting(setting) => (setting.key, setting.label.as_str()),
            Control::Input(port) => (&*port.key, port.caption(node)),
            Control::Histogram => return control.show(&mut pen, rect, subject, &mut self.session),
            Control::More => return,
        };
        let input = Address::new(id.clone(), key);
        if control.is_editable(node) && self.session.tree().exposable(node, key).is_some() {
            let pin;
            (rect, pin) = rect.split_left_right_at_x(rect.right() - 25.0);
            exposing::pin(&pen, pen.row(pin.with_min_x(pin.left() + 3.0), 0), &mut self.session, node, &input, label);
        }
        match control {
            Control::Setting(setting) if control.is_choice() => {
                let name;
                (name, rect) = rect.split_left_right_at_fraction(NAME_SHARE);
                pen.text(name, Align2::LEFT_CENTER, &setting.label, theme::TEXT);
            }
            Control::Input(port) if !control.is_editable(node) => {
                let source = node.links.get(&port.key).and_then(|source| self.session.tree().node(&source.node));
                let text = source.map_or("not linked".to_owned(), |source| format!("← {}", source.title()));
                pen.text(rect.split_left_right_at_fraction(0.45).1, Align2::RIGHT_CENTER, &text, theme::WEAK);
            }
            _ => {}
        }
        control.show(&mut pen, rect, subject, &mut self.session);
        exposing::details(ui, &mut self.session, node, &input);
    }

    /// The faults and notes of a node, or with None those of the tree itself.
    fn fault_box(&mut self, ui: &mut Ui, id: Option<&Name>) {
        let faults = self.session.faults();
        let group = self.session.tree().key().cloned();
        let is_here = |fault: &&noiseloom_core::graph::Fault| fault.group == group && fault.node.as_ref() == id;
        for note in self.session.notes().iter().filter(is_here) {
            ui.label(RichText::new(&note.message).color(theme::WARNING));
        }
        let faults: Vec<_> = faults.iter().filter(is_here).collect();
        if faults.is_empty() {
            return;
        }
        egui::Frame::new().fill(theme::ERROR.gamma_multiply(0.12)).corner_radius(5).inner_margin(8).show(ui, |ui| {
            ui.set_width(ui.available_width());
            for fault in faults {
                ui.label(&fault.message);
            }
            let is_mendable = id.is_none_or(|id| self.session.tree().node(id).and_then(Node::declaration).is_some());
            if is_mendable
                && ui
                    .button((theme::icon(Icon::Wrench), "Discard What Is Faulty"))
                    .accessible_name("Discard What Is Faulty")
                    .clicked()
            {
                self.session.edit(|tree| tree.mend(id));
            }
        });
    }
}
