//! Dialogs, and what comes of one.

use eframe::egui::{self, RichText};

use super::theme::{bold, primary, secondary};

/// How a dialog or a search stands after a frame.
pub enum Outcome<T> {
    Open,
    Dismissed,
    Chosen(T),
}

impl<T> Outcome<T> {
    /// Dismissed, if it was still open and Escape was pressed.
    pub fn unless_escaped(self, escaped: bool) -> Self {
        if escaped && matches!(self, Self::Open) { Self::Dismissed } else { self }
    }
}

/// Shows a dialog with a title, and gives whether it was dismissed with Escape.
pub fn show(context: &egui::Context, title: &str, width: f32, contents: impl FnOnce(&mut egui::Ui)) -> bool {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(18).corner_radius(10);
    let modal = egui::Modal::new(egui::Id::unique(title)).frame(frame).show(context, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.label(RichText::new(title).font(bold(16.0)));
        contents(ui);
    });
    modal.is_top_modal
        && !modal.any_popup_open
        && context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape))
}

/// Shows a question, and gives the place of the answer. The first is the main one; Escape gives `on_escape`.
pub fn question(
    context: &egui::Context,
    title: &str,
    text: &str,
    answers: &[&str],
    on_escape: Option<usize>,
) -> Option<usize> {
    let mut answer = None;
    let escaped = show(context, title, 420.0, |ui| {
        ui.label(text);
        buttons(ui, |ui| {
            for (index, label) in answers.iter().enumerate() {
                if ui.add(if index == 0 { primary(label) } else { secondary(label) }).clicked() {
                    answer = Some(index);
                }
            }
        });
    });
    let answer = answer.or(on_escape.filter(|_| escaped));
    answer.inspect(|_| context.request_repaint())
}

/// A dialog's buttons, from the right.
pub fn buttons(ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui)) {
    ui.add_space(4.0);
    ui.horizontal(|ui| ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), contents));
}
