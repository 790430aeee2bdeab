//! Fields to type text in.

use eframe::egui::{self, Align2, Id, Key, KeyboardShortcut, Modifiers, Rect, Sense, TextEdit, Ui};

use super::{Pen, Tip};
use crate::editor::theme;

/// How many lines a text may have.
#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    One,
    /// Shift+Enter starts a new one.
    Several,
}

impl Pen<'_> {
    /// Shows some text, or its name while that is empty. A click opens a field to type another in.
    pub fn text_entry(&self, rect: Rect, id: Id, text: &str, lines: Lines, tip: Tip<'_>) -> Option<String> {
        let response = self.interact(rect, id, Sense::CLICK, tip);
        self.fill(rect, theme::FIELD);
        let (shown, color) = if text.is_empty() { (tip.name, theme::WEAK) } else { (text, theme::TEXT) };
        self.text(self.padded(rect), Align2::LEFT_CENTER, &shown.replace('\n', " / "), color);
        self.text_popup(&response, text, lines, &format!("Type the {}", tip.name))
    }

    /// A field that opens under a widget when that is clicked. Gives what was typed, once.
    pub fn text_popup(&self, response: &egui::Response, text: &str, lines: Lines, name: &str) -> Option<String> {
        let id = response.id;
        let field = id.with("typed");
        let is_new = id.with("just opened");
        if response.clicked() {
            self.ui.data_mut(|data| data.insert_temp(is_new, true));
        }
        let popup = egui::Popup::menu(response).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let typed = popup.show(|ui| {
            ui.set_width(response.rect.width().max(160.0));
            // A popup is first laid out unseen, and a field cannot keep the keyboard through that.
            if !ui.is_sizing_pass() && ui.data_mut(|data| data.remove_temp(is_new)).unwrap_or(false) {
                focus_text(ui.ctx(), field, text);
            }
            let typed = field_of(lines, ui, name, field, text, name);
            if is_confirmed(ui, lines) {
                ui.close();
            }
            typed
        });
        typed?.inner
    }
}

/// Gives a text field the keyboard, with all its text selected.
pub fn focus_text(context: &egui::Context, id: Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::text_edit::TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(context, id);
    context.memory_mut(|memory| memory.request_focus(id));
}

/// Keeps the keyboard in a field. Asking for it in every frame would keep breaking off what an input method composes.
pub fn keep_focus(context: &egui::Context, id: Id) {
    context.memory_mut(|memory| {
        if !memory.has_focus(id) {
            memory.request_focus(id);
        }
    });
}

/// A text field that gives its text once, when editing ends, and so makes one undo step.
pub fn text_field(ui: &mut Ui, name: &str, id: Id, current: &str, hint: &str) -> Option<String> {
    field_of(Lines::One, ui, name, id, current, hint)
}

/// A [`text_field`] that wraps, for a sentence or two.
pub fn paragraph_field(ui: &mut Ui, name: &str, id: Id, current: &str) -> Option<String> {
    field_of(Lines::Several, ui, name, id, current, "")
}

fn field_of(lines: Lines, ui: &mut Ui, name: &str, id: Id, current: &str, hint: &str) -> Option<String> {
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
    let field = match lines {
        Lines::One => TextEdit::singleline(&mut text),
        Lines::Several => TextEdit::multiline(&mut text)
            .desired_rows(2)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)),
    };
    let response = ui.add(field.id(id).hint_text(hint).desired_width(f32::INFINITY)).accessible_name(name);
    if lines == Lines::Several && is_confirmed(ui, lines) {
        response.surrender_focus();
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    (response.lost_focus() && text != current && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// Whether Enter was pressed, other than to start a line.
fn is_confirmed(ui: &Ui, lines: Lines) -> bool {
    let confirms = |event: &egui::Event| match event {
        egui::Event::Key { key: Key::Enter, pressed: true, modifiers, .. } => lines == Lines::One || !modifiers.shift,
        _ => false,
    };
    ui.input(|input| input.events.iter().any(confirms))
}
