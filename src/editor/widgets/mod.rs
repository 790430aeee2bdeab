//! Widgets that are laid out by their caller and drawn at any scale.
//!
//! The canvas draws them at its zoom, with fonts of that very size, so text is never a scaled picture.

mod card;
mod color;
mod curve;
mod eyedropper;
mod histogram;
mod number;
mod ramp;
mod swatches;
mod text;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{self, Align2, Color32, FontId, Id, Rect, Response, Sense, Stroke, Ui, vec2};

pub use card::Card;
pub use color::display_color;
pub use curve::{CURVE_HEIGHT, CurveEditor};
pub use histogram::{HISTOGRAM_HEIGHT, Histogram, MarkedHistogram, Marker};
pub use number::{Number, is_about_to_type, shorten};
pub use ramp::{RAMP_HEIGHT, RampEdit, RampEditor};
pub use text::{Lines, focus_text, keep_focus, paragraph_field, text_field};

use super::theme::{self, Icon};
use noiseloom_core::nodes::ChoiceInfo;

/// The height of a field, at scale 1.
pub const FIELD: f32 = 19.0;
/// From one field's top to the next one's.
pub const ROW: f32 = 22.0;
const FONT: f32 = 11.5;

/// What a widget is called, for its tooltip and for screen readers.
#[derive(Clone, Copy)]
pub struct Tip<'a> {
    pub name: &'a str,
    pub help: &'a str,
}

/// Makes a widget that is drawn by hand known to screen readers.
pub fn name(response: &Response, name: impl std::fmt::Display) {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
}

impl Tip<'_> {
    pub fn attach(self, response: Response) -> Response {
        name(&response, self.name);
        if self.help.is_empty() || response.dragged() {
            return response;
        }
        response.on_hover_ui(|ui| {
            ui.label(egui::RichText::new(self.name).font(theme::bold(12.5)));
            ui.label(super::commands::in_own_keys(ui.ctx(), self.help));
        })
    }
}

/// Draws widgets at one scale.
pub struct Pen<'u> {
    pub ui: &'u mut Ui,
    pub scale: f32,
    /// Whether widgets answer to the pointer. They do not while the canvas is using it.
    pub live: bool,
}

impl Pen<'_> {
    /// Sizes come in steps, so that zooming does not fill the glyph atlas.
    pub fn font_size(&self, size: f32) -> f32 {
        (size * self.scale * 4.0).round().max(1.0) / 4.0
    }

    pub fn interact(&self, rect: Rect, id: Id, sense: Sense, tip: Tip<'_>) -> Response {
        if self.live {
            tip.attach(self.ui.interact(rect, id, sense))
        } else {
            self.ui.interact(rect, id, Sense::hover())
        }
    }

    pub fn fill(&self, rect: Rect, color: Color32) {
        self.ui.painter().rect_filled(rect, 4.0 * self.scale, color);
    }

    /// One line, cut short with an ellipsis if it does not fit. Gives its width.
    pub fn text(&self, rect: Rect, align: Align2, text: &str, color: Color32) -> f32 {
        self.text_in(FontId::proportional(self.font_size(FONT)), rect, align, text, color)
    }

    pub fn text_in(&self, font: FontId, rect: Rect, align: Align2, text: &str, color: Color32) -> f32 {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
        job.wrap = TextWrapping::truncate_at_width(rect.width().round().max(1.0));
        let galley = self.ui.painter().layout_job(job);
        let size = galley.size();
        self.ui.painter().galley(align.align_size_within_rect(size, rect).min, galley, color);
        size.x
    }

    pub fn icon(&self, rect: Rect, icon: Icon, color: Color32) {
        self.ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icon.unicode(),
            theme::icon_font(self.font_size(12.0)),
            color,
        );
    }

    /// The part of a field that text may use.
    pub fn padded(&self, rect: Rect) -> Rect {
        rect.shrink2(vec2(6.0 * self.scale, 0.0))
    }

    /// The `index`th field down from the top of `rect`.
    pub fn row(&self, rect: Rect, index: usize) -> Rect {
        Rect::from_min_size(
            rect.min + vec2(0.0, index as f32 * ROW * self.scale),
            vec2(rect.width(), FIELD * self.scale),
        )
    }

    fn pressable(&self, rect: Rect, id: Id, tip: Tip<'_>) -> Response {
        let response = self.interact(rect, id, Sense::CLICK, tip);
        self.fill(rect, if self.live && response.hovered() { theme::HOVERED } else { theme::BUTTON });
        response
    }

    pub fn icon_button(&self, rect: Rect, id: Id, icon: Icon, tip: Tip<'_>) -> bool {
        self.icon_button_response(rect, id, icon, tip).clicked()
    }

    pub fn icon_button_response(&self, rect: Rect, id: Id, icon: Icon, tip: Tip<'_>) -> Response {
        let response = self.pressable(rect, id, tip);
        self.icon(rect, icon, theme::TEXT);
        response
    }

    pub fn button(&self, rect: Rect, id: Id, text: &str, tip: Tip<'_>) -> bool {
        let response = self.pressable(rect, id, tip);
        self.text(self.padded(rect), Align2::CENTER_CENTER, text, theme::TEXT);
        response.clicked()
    }

    /// One that is only its name until the pointer is over it.
    pub fn quiet_button(&self, rect: Rect, id: Id, tip: Tip<'_>) -> bool {
        let response = self.interact(rect, id, Sense::CLICK, tip);
        if self.live && response.hovered() {
            self.fill(rect, theme::BUTTON);
        }
        self.text(rect, Align2::CENTER_CENTER, tip.name, theme::WEAK);
        response.clicked()
    }

    pub fn checkbox(&self, rect: Rect, id: Id, checked: bool, tip: Tip<'_>) -> Option<bool> {
        let response = self.interact(rect, id, Sense::CLICK, tip);
        let (square, label) = rect.split_left_right_at_x(rect.left() + rect.height());
        let idle = if self.live && response.hovered() { theme::HOVERED } else { theme::BUTTON };
        self.fill(square.shrink(2.0 * self.scale), if checked { theme::ACCENT } else { idle });
        if checked {
            self.icon(square, Icon::Check, Color32::WHITE);
        }
        self.text(label.shrink2(vec2(3.0 * self.scale, 0.0)), Align2::LEFT_CENTER, tip.name, theme::TEXT);
        response.clicked().then_some(!checked)
    }

    /// A drop-down list, in columns if it is long.
    pub fn choice(
        &self,
        rect: Rect,
        id: Id,
        options: &[ChoiceInfo],
        chosen: ChoiceInfo,
        tip: Tip<'_>,
    ) -> Option<ChoiceInfo> {
        let labels: Vec<_> = options.iter().map(|option| option.label).collect();
        self.list(rect, id, &labels, chosen.label, tip).map(|index| options[index])
    }

    /// [`Pen::choice`], for any texts. Gives the place of the one that is picked.
    pub fn list(&self, rect: Rect, id: Id, labels: &[&str], chosen: &str, tip: Tip<'_>) -> Option<usize> {
        const COLUMN: usize = 11;
        let response = self.pressable(rect, id, tip);
        let (label, arrow) = rect.split_left_right_at_x(rect.right() - rect.height());
        self.text(self.padded(label).with_max_x(label.right()), Align2::LEFT_CENTER, chosen, theme::TEXT);
        self.icon(arrow, Icon::ChevronDown, theme::WEAK);
        let mut picked = None;
        egui::Popup::menu(&response).show(|ui| {
            ui.weak(tip.name);
            ui.horizontal_top(|ui| {
                let options: Vec<_> = labels.iter().copied().enumerate().collect();
                let columns = options.len().div_ceil(COLUMN).max(1);
                for column in options.chunks(options.len().div_ceil(columns).max(1)) {
                    ui.allocate_ui_with_layout(
                        vec2(140.0, 0.0),
                        egui::Layout::top_down_justified(egui::Align::LEFT),
                        |ui| {
                            ui.spacing_mut().item_spacing.y = 1.0;
                            for &(index, label) in column {
                                if ui.selectable_label(label == chosen, label).clicked() {
                                    picked = Some(index);
                                }
                            }
                        },
                    );
                }
            });
        });
        picked
    }

    /// Whether Backspace was pressed over the widget, which resets it. Nothing else then gets the key.
    fn is_reset(&self, response: &Response) -> bool {
        self.live
            && response.hovered()
            && !self.ui.ctx().text_edit_focused()
            && self.ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Backspace))
    }

    fn outline(&self, rect: Rect, color: Color32) {
        self.ui.painter().rect_stroke(rect, 4.0 * self.scale, Stroke::new(1.0, color), egui::StrokeKind::Inside);
    }
}

/// The stretch of a row between two shares of its width.
fn part(row: Rect, from: f32, to: f32) -> Rect {
    Rect::from_min_max(row.lerp_inside([from, 0.0]), row.lerp_inside([to, 1.0]))
}
