//! The library, as a wall of pictures to start from.

use eframe::egui::{self, Align2, Color32, Rect, Sense, TextureHandle, Ui, pos2, vec2};

use super::dialog::{self, Outcome};
use super::request::Intent;
use super::{theme, widgets};
use crate::files::LIBRARY_PREFIX;
use crate::library::{self, GALLERY_COLUMNS};
use crate::nodes::title_case;

/// What `noiseloom library --gallery` renders.
const GALLERY: &[u8] = include_bytes!("../../docs/images/gallery.jpg");
const CAPTION: f32 = 22.0;
const GAP: f32 = 6.0;

/// It exists while it is open.
pub struct Browser {
    gallery: TextureHandle,
    descriptions: Vec<String>,
}

impl Browser {
    pub fn new(context: &egui::Context) -> Self {
        let pixels = image::load_from_memory(GALLERY).unwrap_or_default().into_rgb8();
        let image = egui::ColorImage::from_rgb([pixels.width() as usize, pixels.height() as usize], &pixels);
        let description = |name| library::material(name).map(|graph| graph.description).unwrap_or_default();
        Self {
            gallery: context.load_texture("gallery", image, egui::TextureOptions::LINEAR),
            descriptions: library::names().map(description).collect(),
        }
    }

    pub fn show(&self, context: &egui::Context) -> Outcome<Intent> {
        let room = context.content_rect().size() - vec2(100.0, 170.0);
        let mut outcome = Outcome::Open;
        let escaped = dialog::show(context, "Start from a Material", room.x.min(1500.0), |ui| {
            let columns = (ui.available_width() / 130.0).floor().min(9.0);
            let side = (ui.available_width() - 12.0 + GAP) / columns - GAP;
            egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                ui.horizontal_wrapped(|ui| {
                    for (index, name) in library::names().enumerate() {
                        if self.card(ui, index, name, side).clicked() {
                            outcome = Outcome::Chosen(Intent::Open(format!("{LIBRARY_PREFIX}{name}").into()));
                        }
                    }
                });
            });
            dialog::buttons(ui, |ui| {
                let buttons = [
                    (theme::primary("New Material"), Outcome::Chosen(Intent::New)),
                    (theme::secondary("Open a File…"), Outcome::Chosen(Intent::Browse)),
                    (theme::secondary("Close"), Outcome::Dismissed),
                ];
                for (button, choice) in buttons {
                    if ui.add(button).clicked() {
                        outcome = choice;
                    }
                }
            });
        });
        outcome.unless_escaped(escaped)
    }

    fn card(&self, ui: &mut Ui, index: usize, name: &str, side: f32) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::CLICK);
        let (columns, size) = (GALLERY_COLUMNS as usize, self.gallery.resolution_vec2());
        let cell = vec2(size.x, size.x) / columns as f32 / size;
        let part =
            Rect::from_min_size(pos2((index % columns) as f32 * cell.x, (index / columns) as f32 * cell.y), cell);
        let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + side);
        let painter = ui.painter();
        painter.rect_filled(rect, 6, theme::CANVAS);
        painter.image(self.gallery.id(), picture.shrink(4.0), part, Color32::WHITE);
        painter.text(
            caption.center_top(),
            Align2::CENTER_TOP,
            title_case(name),
            egui::FontId::proportional(12.0),
            theme::TEXT,
        );
        if response.hovered() {
            painter.rect_stroke(rect, 6, (1.5, theme::SELECTED), egui::StrokeKind::Inside);
        }
        widgets::Tip { name: &title_case(name), help: &self.descriptions[index] }.attach(response)
    }
}
