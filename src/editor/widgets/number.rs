//! A number field that is also a filled slider.

use std::ops::RangeInclusive;

use eframe::egui::{self, Align2, CursorIcon, FontId, Id, Key, PointerButton, Rect, Response, Sense};
use noiseloom_core::nodes::{Socket, SocketType, Unit};

use super::{FONT, Pen, Tip, focus_text};
use crate::editor::theme;

/// How a number is shown and dragged.
#[derive(Clone)]
pub struct Number {
    pub default: f32,
    pub slider: RangeInclusive<f32>,
    pub limits: RangeInclusive<f32>,
    pub unit: Unit,
    pub whole: bool,
    pub remark: Option<fn(f32) -> String>,
}

/// The field whose text is being typed. There is at most one.
#[derive(Clone)]
struct Typing {
    field: Id,
    text: String,
    /// The click that began it would take the focus away again, so it gets that a frame later.
    is_new: bool,
    /// The pass in which it began.
    began: u64,
}

/// Whether a field is about to take the keyboard, so that keys are no longer shortcuts.
pub fn is_about_to_type(context: &egui::Context) -> bool {
    let typing = context.data(|data| data.get_temp::<Typing>(Id::NULL));
    typing.is_some_and(|typing| typing.is_new && typing.began + 1 >= context.cumulative_pass_nr())
}

/// Tab was pressed in a field, so the next one to be drawn takes over.
#[derive(Clone, Default)]
struct Tabbed(u64);

impl Number {
    pub fn new(default: f32, slider: RangeInclusive<f32>) -> Self {
        Self { default, slider, limits: f32::MIN..=f32::MAX, unit: Unit::Plain, whole: false, remark: None }
    }

    pub fn within(default: f32, range: RangeInclusive<f32>) -> Self {
        Self { limits: range.clone(), ..Self::new(default, range) }
    }

    /// For one component of a socket's value.
    pub fn of(socket: &Socket, axis: usize) -> Self {
        let plain = Self::new(socket.default.components()[axis], socket.slider.clone());
        Self {
            limits: socket.limits.clone(),
            unit: socket.unit,
            whole: socket.kind == SocketType::Int,
            remark: socket.remark,
            ..plain
        }
    }

    /// Shown units in one stored unit.
    fn factor(&self) -> f64 {
        if self.unit == Unit::Angle { 1f64.to_degrees() } else { 1.0 }
    }

    fn span(&self) -> f32 {
        self.slider.end() - self.slider.start()
    }

    /// The power of ten that Ctrl snaps to, in shown units.
    fn snap(&self) -> f64 {
        if self.unit == Unit::Angle { 5.0 } else { 10f64.powf((f64::from(self.span()) / 5.0).log10().floor()) }
    }

    fn format(&self, value: f32, decimals: usize) -> String {
        let shown = f64::from(value) * self.factor();
        if shown != 0.0 && !(1e-4..1e9).contains(&shown.abs()) {
            return format!("{:e}", shown as f32);
        }
        let decimals = if shown.abs() < 0.01 { decimals + 1 } else { decimals };
        format!("{:.decimals$}", shown + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// Reads arithmetic such as `1/3` or `2*pi`, in shown units. A comma is a decimal point.
    fn parse(&self, text: &str) -> Option<f32> {
        let mut text = text.trim().trim_end_matches('°').to_lowercase().replace('−', "-");
        if !text.contains('(') {
            text = text.replace(',', ".");
        }
        let mut names = |name: &str, arguments: Vec<f64>| match (name, arguments.as_slice()) {
            ("pi", []) => Some(std::f64::consts::PI),
            ("tau", []) => Some(std::f64::consts::TAU),
            ("sqrt", [x]) => Some(x.sqrt()),
            _ => None,
        };
        let value = (fasteval::ez_eval(&text, &mut names).ok()? / self.factor()) as f32;
        Some(if self.whole { value.round() } else { value }).filter(|value| value.is_finite())
    }
}

impl Pen<'_> {
    /// Drag to change, with Shift for fine steps and Ctrl to snap; click to type; Backspace resets.
    pub fn number(
        &mut self,
        rect: Rect,
        id: Id,
        label: &str,
        value: f32,
        number: &Number,
        tip: Tip<'_>,
    ) -> Option<f32> {
        if let Some(typing) = self.ui.data(|data| data.get_temp::<Typing>(Id::NULL)).filter(|typing| typing.field == id)
        {
            return self.type_number(rect, typing, value, number);
        }
        let response = self.interact(rect, id, Sense::CLICK | Sense::DRAG, tip);
        self.paint_number(rect, label, value, number, self.live && (response.hovered() || response.dragged()));
        if !self.live {
            return None;
        }
        let tabbed = self
            .ui
            .data_mut(|data| data.remove_temp::<Tabbed>(Id::NULL))
            .is_some_and(|tabbed| tabbed.0 == self.ui.ctx().cumulative_pass_nr());
        if response.clicked() || tabbed {
            let typing = Typing {
                field: id,
                text: number.format(value, 5),
                is_new: true,
                began: self.ui.ctx().cumulative_pass_nr(),
            };
            self.ui.data_mut(|data| data.insert_temp(Id::NULL, typing));
            self.ui.ctx().request_repaint();
        }
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if self.is_reset(&response) { Some(number.default) } else { self.drag_number(&response, value, number) }
    }

    fn paint_number(&self, rect: Rect, label: &str, value: f32, number: &Number, hot: bool) {
        self.fill(rect, theme::FIELD);
        let along =
            |value: f32| rect.lerp_inside([((value - number.slider.start()) / number.span()).clamp(0.0, 1.0), 0.0]).x;
        let from = along(0.0);
        let to = along(value);
        let filled = Rect::from_x_y_ranges(from.min(to)..=from.max(to), rect.y_range());
        self.ui.painter().with_clip_rect(filled).rect_filled(
            rect,
            4.0 * self.scale,
            if hot { theme::ACCENT } else { theme::SLIDER },
        );
        if hot {
            self.outline(rect, theme::HOVERED);
        }
        let mut text = number.format(value, if number.unit == Unit::Angle { 1 } else { 3 });
        text.extend((number.unit == Unit::Angle).then_some('°'));
        let has_room = rect.width() > 175.0 * self.scale;
        text.extend(number.remark.filter(|_| has_room).map(|remark| format!("  ({})", remark(value))));
        let inside = self.padded(rect);
        let width = self.text(inside, Align2::RIGHT_CENTER, &text, theme::TEXT);
        self.text(
            inside.with_max_x(inside.right() - width - 2.0 * self.scale),
            Align2::LEFT_CENTER,
            label,
            theme::TEXT,
        );
    }

    fn drag_number(&self, response: &Response, value: f32, number: &Number) -> Option<f32> {
        if !response.dragged_by(PointerButton::Primary) {
            return None;
        }
        // The value at the start, and the exact one now, before any snapping.
        let stored = self.ui.data(|data| data.get_temp::<(f32, f64)>(response.id)).filter(|_| !response.drag_started());
        let (start, exact) = stored.unwrap_or((value, value.into()));
        let modifiers = self.ui.input(|input| input.modifiers);
        let fineness = if modifiers.shift { 0.1 } else { 1.0 };
        let speed = number.span().max(start.abs()) / response.rect.width().max(130.0) * fineness;
        let low = number.limits.start().min(start);
        let high = number.limits.end().max(start);
        let exact = (exact + f64::from(response.drag_delta().x * speed)).clamp(low.into(), high.into());
        self.ui.data_mut(|data| data.insert_temp(response.id, (start, exact)));

        let step = number.snap() * f64::from(fineness) * if modifiers.command { 1.0 } else { 0.01 };
        let step = if number.whole { 1.0 } else { step };
        Some(((((exact * number.factor() / step).round() * step + 0.0) / number.factor()) as f32).clamp(low, high))
    }

    fn type_number(&mut self, rect: Rect, mut typing: Typing, value: f32, number: &Number) -> Option<f32> {
        if std::mem::take(&mut typing.is_new) {
            focus_text(self.ui.ctx(), typing.field.with("text"), &typing.text);
        }
        let sound = number.parse(&typing.text).is_some();
        self.fill(rect, theme::BORDER);
        self.outline(rect, if sound { theme::ACCENT } else { theme::ERROR });
        let field = egui::TextEdit::singleline(&mut typing.text)
            .id(typing.field.with("text"))
            .font(FontId::proportional(self.font_size(FONT)))
            .frame(egui::Frame::NONE)
            .margin(0)
            .align(Align2::LEFT_CENTER);
        let response = self.ui.place(self.padded(rect), field);
        let escaped = self.ui.input(|input| input.key_pressed(Key::Escape));
        let tabbed = self.ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Tab));
        if response.has_focus() && !tabbed {
            self.ui.data_mut(|data| data.insert_temp(Id::NULL, typing));
            return None;
        }
        response.surrender_focus();
        self.ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let pass = self.ui.ctx().cumulative_pass_nr();
        self.ui.data_mut(|data| {
            data.remove::<Typing>(Id::NULL);
            if tabbed {
                data.insert_temp(Id::NULL, Tabbed(pass));
            }
        });
        self.ui.ctx().request_repaint();
        number.parse(&typing.text).filter(|_| !escaped && typing.text != number.format(value, 5))
    }
}

/// A value that is dragged or picked needs no more digits than this.
pub fn shorten(value: f32) -> f32 {
    (value * 1e4).round() / 1e4
}
