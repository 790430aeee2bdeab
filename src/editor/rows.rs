//! The rows that the inspector and the dialogs are made of.

use eframe::egui::{self, Sense, Ui, vec2};

use super::widgets::{FIELD, Pen};

/// Their widgets are a little larger than those on the canvas.
pub const SCALE: f32 = 1.1;
/// The share of the width that a name beside a field takes.
pub const NAME_SHARE: f32 = 0.38;

/// One row, for a widget of the canvas's kind.
pub fn field<T>(ui: &mut Ui, widget: impl FnOnce(&mut Pen<'_>, egui::Rect) -> T) -> T {
    tall_field(ui, FIELD, widget)
}

pub fn tall_field<T>(ui: &mut Ui, height: f32, widget: impl FnOnce(&mut Pen<'_>, egui::Rect) -> T) -> T {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height * SCALE), Sense::hover());
    widget(&mut Pen { ui, scale: SCALE, live: true }, rect)
}

pub fn labelled<T>(ui: &mut Ui, name: &str, field: impl FnOnce(&mut Ui) -> T) -> T {
    let width = ui.available_width() * NAME_SHARE - ui.spacing().item_spacing.x;
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(width, 20.0), egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(width);
            ui.label(name);
        });
        field(ui)
    });
    row.inner
}
