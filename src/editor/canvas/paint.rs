//! Draws the canvas: its grid, frames, links and nodes.

use std::collections::HashSet;

use eframe::egui::{
    self, Align2, Color32, CornerRadius, Id, Mesh, Painter, Rect, Sense, Shadow, Shape, Stroke, StrokeKind, Vec2, pos2,
    vec2,
};
use noiseloom_core::graph::{Exposure, Fault, Port};
use noiseloom_core::nodes::{Name, Role};

use super::GRID;
use super::curve::Curve;
use super::pictures::NodePictures;
use super::scene::{FRAME_HEADER, NodeShape, Pin, Side};
use crate::editor::catalog::help_for;
use crate::editor::controls::{Control, Subject};
use crate::editor::session::Session;
use crate::editor::theme::{self, Icon};
use crate::editor::view::View;
use crate::editor::widgets::{FIELD, Pen, Tip, name};

/// Below this zoom, fields are too small to read or to hit, and a node is just its picture and its title.
pub const LEGIBLE: f32 = 0.6;

pub fn grid(painter: &Painter, view: &View) {
    painter.rect_filled(view.area, 0, theme::CANVAS);
    let pitch = GRID * (24.0 / (GRID * view.zoom)).log2().ceil().max(0.0).exp2();
    let visible = view.visible();
    let lines = |low: f32, high: f32| {
        ((low / pitch).ceil() as i32..=(high / pitch).floor() as i32).map(move |line| line as f32 * pitch)
    };
    let mut mesh = Mesh::default();
    for y in lines(visible.top(), visible.bottom()) {
        for x in lines(visible.left(), visible.right()) {
            mesh.add_colored_rect(
                Rect::from_center_size(view.screen(pos2(x, y)).round(), Vec2::splat(2.0)),
                theme::GRID,
            );
        }
    }
    painter.add(mesh);
}

pub fn link(painter: &Painter, view: &View, curve: &Curve, color: Color32) {
    let size = curve.bounds().size().length() * view.zoom;
    let points: Vec<_> = curve.points((size / 8.0).clamp(6.0, 48.0) as usize).map(|point| view.screen(point)).collect();
    let width = (2.0 * view.zoom).max(1.2);
    if view.zoom >= LEGIBLE {
        painter.line(points.clone(), Stroke::new(width + 2.0, theme::BORDER.gamma_multiply(0.7)));
    }
    painter.line(points, Stroke::new(width, color));
}

/// Draws nodes, with their widgets.
pub struct NodePainter<'a, 'u> {
    pub pen: Pen<'u>,
    pub view: &'a View,
    pub session: &'a mut Session,
    pub thumbnails: &'a NodePictures,
    /// The faults and the notes on the tree being edited.
    pub faults: Vec<&'a Fault>,
    pub notes: Vec<&'a Fault>,
    pub selection: &'a HashSet<Name>,
}

impl NodePainter<'_, '_> {
    pub(super) fn outline(&self, id: &Name) -> Option<Color32> {
        self.selection
            .contains(id)
            .then(|| if self.session.active.as_ref() == Some(id) { Color32::WHITE } else { theme::SELECTED })
    }

    pub(super) fn painter(&self) -> &Painter {
        self.pen.ui.painter()
    }

    pub fn show(&mut self, id: &Name, shape: &NodeShape) {
        let rect = self.view.screen_rect(shape.rect);
        if self.view.zoom >= LEGIBLE {
            // It also keeps the pointer from the widgets of nodes beneath.
            let sense = if shape.role == Role::Frame { Sense::hover() } else { Sense::CLICK | Sense::DRAG };
            name(&self.pen.ui.interact(rect, Id::unique(("node", id)), sense), format_args!("Node {id}"));
        }
        match shape.role {
            Role::Frame => self.frame(id, shape, rect),
            Role::Reroute if self.view.zoom < LEGIBLE => {
                self.painter().circle_filled(rect.center(), 2.0, theme::WEAK);
            }
            Role::Reroute => {
                if let Some(color) = self.outline(id) {
                    self.painter().circle_stroke(rect.center(), 8.0 * self.view.zoom, Stroke::new(1.5, color));
                }
                let above = Rect::from_center_size(
                    rect.center_top() - vec2(0.0, 6.0 * self.view.zoom),
                    vec2(160.0, FIELD) * self.view.zoom,
                );
                self.pen.text(
                    above,
                    Align2::CENTER_CENTER,
                    shape.node.label.as_deref().unwrap_or_default(),
                    theme::WEAK,
                );
            }
            _ if self.view.zoom < LEGIBLE => self.distant(id, shape, rect),
            _ => self.body(id, shape, rect),
        }
        if self.view.zoom >= LEGIBLE {
            shape.pins.iter().for_each(|pin| self.pin(id, shape, pin));
        }
    }

    fn frame(&self, id: &Name, shape: &NodeShape, rect: Rect) {
        let zoom = self.view.zoom;
        let stroke = Stroke::new(1.0, self.outline(id).unwrap_or(theme::GRID));
        self.painter().rect(
            rect,
            8.0 * zoom,
            Color32::from_rgba_unmultiplied(120, 130, 160, 18),
            stroke,
            StrokeKind::Outside,
        );
        // From afar the title is higher than its band, and stands out over the top.
        let band = rect.top() + FRAME_HEADER * zoom;
        let title = rect.with_min_y(rect.top().min(band - 17.0)).with_max_y(band).shrink2(vec2(14.0 * zoom, 0.0));
        self.pen.text_in(
            theme::bold(self.pen.font_size(16.0).max(11.0)),
            title,
            Align2::LEFT_CENTER,
            shape.node.title(),
            theme::WEAK,
        );
    }

    fn body(&mut self, id: &Name, shape: &NodeShape, rect: Rect) {
        let zoom = self.view.zoom;
        let node = &shape.node;
        let radius = CornerRadius::from(if node.collapsed { 12.0 } else { 6.0 } * zoom);
        let faults = messages(&self.faults, id);
        let shadow = Shadow {
            offset: [0, (3.0 * zoom) as i8],
            blur: (12.0 * zoom) as u8,
            spread: 0,
            color: Color32::from_black_alpha(110),
        };
        self.painter().add(shadow.as_shape(rect, radius));
        let outline = self.outline(id).or((!faults.is_empty()).then_some(theme::ERROR));
        let stroke = outline.map_or(Stroke::new(1.0, theme::BORDER), |color| Stroke::new(1.5, color));
        self.painter().rect(rect, radius, theme::RAISED, stroke, StrokeKind::Outside);
        self.header(id, shape, radius, &faults);

        if let Some(rect) = shape.thumbnail.map(|rect| self.view.screen_rect(rect)) {
            let mut picture = egui::epaint::RectShape::filled(rect, f32::from(radius.nw) / 2.0, theme::FIELD);
            if let Some(texture) = self.thumbnails.texture(id) {
                picture = egui::epaint::RectShape { fill: Color32::WHITE, ..picture }
                    .with_texture(texture, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)));
            }
            self.painter().add(picture);
        }
        if matches!(shape.role, Role::GroupInput | Role::GroupOutput) && !node.collapsed {
            let row = rect.with_min_y(rect.bottom() - (FIELD + 4.0) * zoom);
            self.pen.text(row, Align2::CENTER_CENTER, "Drop a link here", theme::WEAK);
        }
        let subject = Subject { id, node, place: Id::unique("canvas"), histogram: self.thumbnails.histogram(id) };
        for (control, rect) in &shape.controls {
            control.show(&mut self.pen, self.view.screen_rect(*rect), subject, self.session);
            self.mark_if_exposed(id, shape, control, self.view.screen_rect(*rect));
        }
        if node.muted {
            self.painter().rect_filled(rect, radius, theme::CANVAS.gamma_multiply(0.6));
            self.bypass(shape);
        }
    }

    /// A pin at the node's edge, beside an input that is a parameter.
    fn mark_if_exposed(&self, id: &Name, shape: &NodeShape, control: &Control, rect: Rect) {
        let exposure =
            control.key().filter(|_| control.is_editable(&shape.node)).and_then(|key| shape.node.exposed.get(key));
        let Some(Exposure { name, .. }) = exposure else { return };
        let zoom = self.view.zoom;
        let mark = Rect::from_center_size(rect.right_top() + vec2(9.0, FIELD / 2.0) * zoom, Vec2::splat(15.0 * zoom));
        self.painter().circle(mark.center(), mark.width() / 2.0, theme::RAISED, Stroke::new(1.0, theme::SELECTED));
        self.painter().text(
            mark.center(),
            Align2::CENTER_CENTER,
            Icon::Pin.unicode(),
            theme::icon_font(self.pen.font_size(9.5)),
            theme::SELECTED,
        );
        let tip = Tip { name: &format!("Exposed as {name}"), help: "It is one of the material's parameters." };
        self.pen.interact(mark, Id::unique(("exposed", id, name)), Sense::hover(), tip);
    }

    fn header(&self, id: &Name, shape: &NodeShape, radius: CornerRadius, faults: &str) {
        let zoom = self.view.zoom;
        let node = &shape.node;
        let header = self.view.screen_rect(shape.header());
        let color = node.declaration().map_or(theme::BUTTON, |declaration| theme::of_category(declaration.category));
        self.painter().rect_filled(
            header,
            if node.collapsed { radius } else { CornerRadius { sw: 0, se: 0, ..radius } },
            color,
        );
        let arrow = self.view.screen_rect(shape.arrow());
        let mut title = header.with_min_x(arrow.right()).with_max_x(header.right() - 6.0 * zoom);
        let help = help_for(self.session.tree(), node);
        self.pen.interact(title, Id::unique(("header", id)), Sense::hover(), Tip { name: node.title(), help });
        self.pen.icon(arrow, if node.collapsed { Icon::ChevronRight } else { Icon::ChevronDown }, theme::TEXT);
        let is_viewed = self.session.viewed.as_ref().is_some_and(|viewed| viewed.node == *id);
        for (icon, color, name, help) in [
            (Icon::TriangleAlert, Color32::WHITE, "Fault", faults),
            (Icon::Info, theme::WARNING, "Note", &messages(&self.notes, id)),
            (Icon::Eye, Color32::WHITE, "Previewed", if is_viewed { "The preview shows this node." } else { "" }),
        ] {
            if !help.is_empty() {
                let badge;
                (title, badge) = title.split_left_right_at_x(title.right() - 16.0 * zoom);
                self.pen.icon(badge, icon, color);
                self.pen.interact(badge, Id::unique((name, id)), Sense::hover(), Tip { name, help });
            }
        }
        self.pen.text_in(
            theme::bold(self.pen.font_size(11.5).max(9.0)),
            title,
            Align2::LEFT_CENTER,
            node.title(),
            Color32::WHITE,
        );
    }

    /// The way that a value takes through a muted node.
    fn bypass(&self, shape: &NodeShape) {
        let node = &shape.node;
        let interface = self.session.tree().interface(node).unwrap_or_default();
        let pin = |side: Side, port: &Port| shape.pins(side).find(|pin| pin.port.key == port.key);
        for (index, output) in interface.outputs.iter().enumerate() {
            let input = interface.bypass(node, index).and_then(|input| pin(Side::Input, input));
            if let Some((input, output)) = input.zip(pin(Side::Output, output)) {
                link(self.painter(), self.view, &Curve::between(input.position, output.position), theme::ERROR);
            }
        }
    }

    fn pin(&self, id: &Name, shape: &NodeShape, pin: &Pin) {
        let zoom = self.view.zoom;
        let centre = self.view.screen(pin.position);

        let is_viewed = pin.side == Side::Output
            && self.session.viewed.as_ref().is_some_and(|viewed| viewed.node == *id && viewed.socket == pin.port.key);
        let caption = pin.port.caption(&shape.node);
        let has_row = !shape.node.collapsed && shape.role != Role::Reroute;
        let mut area = Rect::from_center_size(centre, Vec2::splat(14.0 * zoom));
        if pin.side == Side::Output && has_row {
            let left = shape.thumbnail.map_or(shape.rect.left() + 9.0, |thumbnail| thumbnail.right() + 3.0);
            let row = self.view.screen_rect(Rect::from_x_y_ranges(
                left..=pin.position.x - 11.0,
                pin.position.y - FIELD / 2.0..=pin.position.y + FIELD / 2.0,
            ));
            self.pen.text(row, Align2::RIGHT_CENTER, caption, if is_viewed { theme::SELECTED } else { theme::TEXT });
            self.pen.interact(
                row,
                Id::unique(("caption", id, &pin.port.key)),
                Sense::hover(),
                Tip { name: caption, help: pin.port.socket.help },
            );
        }
        let response = self.pen.interact(
            area,
            Id::unique(("pin", id, pin.side, &pin.port.key)),
            Sense::hover(),
            Tip { name: caption, help: pin.port.socket.help },
        );
        area = area.shrink(if response.contains_pointer() { 1.0 } else { 2.4 } * zoom);
        name(&response, format_args!("{:?} {id}.{}", pin.side, pin.port.key));
        self.painter().add(Shape::from(egui::epaint::CircleShape {
            center: centre,
            radius: area.width() / 2.0,
            fill: theme::of_socket(pin.kind),
            stroke: Stroke::new(1.0, theme::BORDER),
        }));
    }
}

pub(super) fn messages(faults: &[&Fault], id: &Name) -> String {
    faults
        .iter()
        .filter(|fault| fault.node.as_ref() == Some(id))
        .map(|fault| fault.message.as_str())
        .collect::<Vec<_>>()
        .join("\n")
}
