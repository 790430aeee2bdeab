//! The library, as a wall of pictures to start from.

use std::io::Cursor;

use eframe::egui::{self, Align2, Color32, Rect, Sense, TextureHandle, Ui, pos2, vec2};
use image::codecs::jpeg::JpegDecoder;
use noiseloom_core::files::LIBRARY_PREFIX;
use noiseloom_core::nodes::title_case;

use super::dialog::{self, Outcome};
use super::request::Intent;
use super::{theme, widgets};
use crate::library;

const CAPTION: f32 = 22.0;
const GAP: f32 = 6.0;

/// It exists while it is open.
pub struct Browser {
    cards: Vec<Card>,
}

struct Card {
    name: &'static str,
    description: String,
    /// A new material has none until it has been rendered.
    thumbnail: Option<TextureHandle>,
}

impl Browser {
    pub fn new(context: &egui::Context) -> Self {
        Self { cards: library::names().map(|name| Card::new(context, name)).collect() }
    }

    pub fn show(&self, context: &egui::Context, has_prop: bool) -> Outcome<Intent> {
        let room = context.content_rect().size() - vec2(100.0, 170.0);
        let mut outcome = Outcome::Open;
        let title = if has_prop { "Put a Material on This Part" } else { "Start from a Material" };
        let escaped = dialog::show(context, title, room.x.min(1500.0), |ui| {
            let columns = (ui.available_width() / 130.0).floor().min(9.0);
            let side = (ui.available_width() - 12.0 + GAP) / columns - GAP;
            egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                ui.horizontal_wrapped(|ui| {
                    for card in &self.cards {
                        if card.show(ui, side).clicked() {
                            outcome = Outcome::Chosen(Intent::Open(format!("{LIBRARY_PREFIX}{}", card.name).into()));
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
}

impl Card {
    fn new(context: &egui::Context, name: &'static str) -> Self {
        let upload = |picture: image::DynamicImage| {
            let size = [picture.width() as usize, picture.height() as usize];
            context.load_texture(
                name,
                egui::ColorImage::from_rgb(size, &picture.into_rgb8()),
                egui::TextureOptions::LINEAR,
            )
        };
        // `image::load_from_memory` would compile a decoder for every format into this crate.
        let decode = |jpeg: &[u8]| image::DynamicImage::from_decoder(JpegDecoder::new(Cursor::new(jpeg))?);
        let jpeg = library::thumbnail(name);
        Self {
            name,
            description: library::material(name).map(|graph| graph.description).unwrap_or_default(),
            thumbnail: jpeg.and_then(|jpeg| decode(jpeg).ok()).map(upload),
        }
    }

    fn show(&self, ui: &mut Ui, side: f32) -> egui::Response {
        let title = title_case(self.name);
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::CLICK);
        let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + side);
        let painter = ui.painter();
        painter.rect_filled(rect, 6, theme::CANVAS);
        if let Some(thumbnail) = &self.thumbnail {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(thumbnail.id(), picture.shrink(4.0), whole, Color32::WHITE);
        }
        painter.text(caption.center_top(), Align2::CENTER_TOP, &title, egui::FontId::proportional(12.0), theme::TEXT);
        if response.hovered() {
            painter.rect_stroke(rect, 6, (1.5, theme::SELECTED), egui::StrokeKind::Inside);
        }
        widgets::Tip { name: &title, help: &self.description }.attach(response)
    }
}
