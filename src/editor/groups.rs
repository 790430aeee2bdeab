//! Going in and out of groups, and the lists that edit the sockets of a group, a zone or a bundle.

use eframe::egui::{self, Id, Sense, Ui, vec2};
use noiseloom_core::graph::{Group, GroupSocket, Node, OwnSockets, Side};
use noiseloom_core::nodes::{Name, SocketType};

use super::Editor;
use super::controls::value_widget;
use super::rows::labelled;
use super::theme::{self, Icon};
use super::widgets::{FIELD, Pen, Tip, paragraph_field, text_field};

impl Editor {
    /// Enters the active node if it is a selected group, and otherwise leaves the group being edited.
    pub(super) fn toggle_group(&mut self) {
        let tree = self.session.tree();
        let mut path = self.session.path.clone();
        let group = self.session.active.clone().filter(|id| {
            self.session.selection.contains(id) && tree.node(id).and_then(|node| tree.inside(node)).is_some()
        });
        let left = if group.is_none() { path.pop() } else { None };
        path.extend(group);
        self.session.go_to(path);
        if left.is_some() {
            self.session.select(left);
        }
    }

    pub(super) fn group_selection(&mut self) {
        let selection = self.session.selection_with_contents();
        if let Some(id) = self.session.try_edit(|tree| tree.group_nodes(&selection)) {
            self.session.select([id]);
            self.toggle_group();
        }
    }

    pub(super) fn ungroup_active(&mut self) {
        if let Some(nodes) = self.session.active.clone().and_then(|id| self.session.try_edit(|tree| tree.ungroup(&id)))
        {
            self.session.select(nodes);
        }
    }

    pub(super) fn breadcrumb(&mut self, context: &egui::Context) {
        let graph = self.session.graph().clone();
        let path = self.session.path.clone();
        if path.is_empty() {
            return;
        }
        egui::Area::new(Id::unique("breadcrumb"))
            .fixed_pos(self.canvas.view.area.min + vec2(10.0, 10.0))
            .fade_in(false)
            .show(context, |ui| {
                egui::Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        for depth in 0..=path.len() {
                            let name =
                                graph.descend(&path[..depth]).and_then(|tree| tree.key()).map_or("Material", |key| key);
                            if depth > 0 {
                                ui.label(theme::icon(Icon::ChevronRight).color(theme::WEAK));
                            }
                            if ui.add(egui::Button::new(name).frame_when_inactive(depth == path.len())).clicked() {
                                self.session.go_to(path[..depth].to_vec());
                            }
                        }
                    });
                });
            });
    }

    /// Inside a group.
    pub(super) fn group_page(&mut self, ui: &mut Ui) {
        let Some((key, group)) = self.session.tree().group.map(|(key, group)| (key.clone(), group.clone())) else {
            return;
        };
        if let Some(name) = labelled(ui, "Group", |ui| text_field(ui, "Group Name", Id::unique("group name"), &key, ""))
        {
            self.session.try_edit(|tree| tree.rename_group(name.trim()));
        }
        let mut edited = group.clone();
        let field =
            |ui: &mut Ui| paragraph_field(ui, "Group Description", Id::unique("group description"), &group.description);
        edited.description =
            labelled(ui, "Description", field).map_or(edited.description, |text| text.trim().to_owned());
        for side in [Side::Input, Side::Output] {
            if list_heading(ui, side) {
                edited.add_socket(side, "Value", SocketType::Float);
            }
            sockets(ui, side, edited.sockets_mut(side), side == Side::Input);
        }
        if edited != group {
            self.session.edit(|tree| tree.edit_sockets(|group: &mut Group| *group = edited));
        }
        ui.weak("A link dropped on the Group Input or Output node makes a socket too.");
    }

    /// The sockets that the user gives a zone, a bundle or a Menu Switch.
    pub(super) fn own_sockets(&mut self, ui: &mut Ui, id: &Name, node: &Node) {
        let Some(flow) = node.flow() else { return };
        let mut edited = node.sockets.clone();
        for &side in OwnSockets::edited_sides(flow) {
            if list_heading(ui, side) {
                edited.add(side);
            }
            ui.push_id(id, |ui| sockets(ui, side, edited.side_mut(side), false));
        }
        if edited != node.sockets {
            self.session.edit(|tree| tree.set_own_sockets(id, edited));
        }
    }
}

/// Gives whether a socket is to be added.
fn list_heading(ui: &mut Ui, side: Side) -> bool {
    ui.add_space(4.0);
    let title = |ui: &mut Ui| ui.label(theme::heading(&format!("{side:?}s")));
    egui::Sides::new().show(ui, title, |ui| theme::tool(ui, Icon::Plus, &format!("Add {side:?}"), false)).1.clicked()
}

fn sockets(ui: &mut Ui, side: Side, sockets: &mut Vec<GroupSocket>, has_defaults: bool) {
    use SocketType::*;
    let mut removed = None;
    let mut raised = None;
    for (index, socket) in sockets.iter_mut().enumerate() {
        let id = Id::unique(("socket", side, &socket.id));
        let port = socket.port();
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                removed = removed.or(theme::tool(ui, Icon::X, "Remove Socket", false).clicked().then_some(index));
                raised = raised
                    .or((theme::tool(ui, Icon::ArrowUp, "Move Up", false).clicked() && index > 0).then_some(index));
                let name = |kind| egui::RichText::new(format!("{kind:?}")).color(theme::of_socket(kind));
                egui::ComboBox::from_id_salt(id).width(76.0).selected_text(name(socket.kind)).show_ui(ui, |ui| {
                    for kind in [Float, Int, Bool, Vector, Color, Shader, Menu, Bundle, Closure] {
                        if ui.selectable_value(&mut socket.kind, kind, name(kind)).changed() {
                            socket.default = None;
                        }
                    }
                });
                socket.label =
                    text_field(ui, "Socket Name", id.with("name"), &port.socket.label, "").or(socket.label.take());
            });
        });
        if has_defaults && !port.socket.link_only && socket.kind.is_numeric() && socket.kind == port.socket.kind {
            let (rect, _) = ui.allocate_exact_size(
                vec2(ui.available_width(), if socket.kind == Vector { 4.0 * FIELD + 3.0 } else { FIELD }),
                Sense::hover(),
            );
            let tip = Tip { name: "Default", help: "The value that a new use of the group starts with." };
            socket.default = value_widget(
                &mut Pen { ui, scale: 1.0, live: true },
                rect,
                id,
                &port.socket,
                &port.socket.default,
                tip,
            )
            .or(socket.default.take());
        }
    }
    raised.into_iter().for_each(|index| sockets.swap(index - 1, index));
    removed.into_iter().for_each(|index| drop(sockets.remove(index)));
}
