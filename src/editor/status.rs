//! The status bar: hints for the pointer, the latest message, the graph's problems and the preview's time.

use eframe::egui::{self, RichText, Ui};
use noiseloom_core::graph::Fault;

use super::Editor;
use super::commands::in_own_keys;
use super::theme::{self, Icon};

impl Editor {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.label(RichText::new(self.preview.status()).small().weak());
                self.problems(ui);
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.set_clip_rect(ui.max_rect());
                    self.hints(ui);
                });
            });
        });
    }

    fn hints(&self, ui: &mut Ui) {
        if let Some(message) = &self.session.message {
            let (icon, color) =
                if message.is_error { (Icon::TriangleAlert, theme::ERROR) } else { (Icon::Info, theme::TEXT) };
            ui.label(theme::icon(icon).color(color));
            ui.add(egui::Label::new(RichText::new(message.text.replace('\n', "; ")).color(color)).truncate());
            return;
        }
        for &(gesture, effect) in self.preview.hint().unwrap_or_else(|| self.canvas.hint()) {
            ui.label(RichText::new(in_own_keys(ui.ctx(), gesture)).font(theme::bold(11.0)));
            ui.label(RichText::new(effect).small().weak());
            ui.add_space(10.0);
        }
    }

    fn problems(&mut self, ui: &mut Ui) {
        let faults = self.session.faults();
        let notes = self.session.notes();
        for (problems, noun, icon, color) in
            [(&faults[..], "problem", Icon::TriangleAlert, theme::ERROR), (&notes, "note", Icon::Info, theme::WARNING)]
        {
            if problems.is_empty() {
                continue;
            }
            let summary = super::count(problems.len(), noun);
            let button = egui::Button::new((theme::icon(icon).color(color), RichText::new(&summary).color(color)))
                .frame_when_inactive(false);
            let response = ui.add(button).accessible_name(summary);
            egui::Popup::menu(&response).align(egui::RectAlign::TOP_END).width(480.0).show(|ui| {
                egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                    for problem in problems.iter().take(200) {
                        if ui.add(egui::Button::new(problem.to_string()).wrap()).clicked() {
                            self.go_to_problem(problem);
                        }
                    }
                });
            });
        }
    }

    fn go_to_problem(&mut self, problem: &Fault) {
        let Some(path) = self.session.graph().path_to(problem.group.as_deref()) else {
            return self.session.complain("That group is not in use. Add it to the graph to edit it");
        };
        self.session.go_to(path);
        match problem.node.clone() {
            Some(id) => self.reveal(id),
            None => self.session.select([]),
        }
    }
}
