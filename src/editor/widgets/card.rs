//! A picture with a caption, on a wall of them.

use eframe::egui::{self, Align2, Color32, Rect, Response, Sense, TextureId, Ui, pos2, vec2};

use super::{Pen, Tip};
use crate::editor::theme;

pub struct Card<'a> {
    /// None until it has been made.
    pub picture: Option<TextureId>,
    /// Its name is the caption.
    pub tip: Tip<'a>,
    pub is_chosen: bool,
}

impl Card<'_> {
    /// How much higher than wide it is.
    pub const CAPTION: f32 = 20.0;

    pub fn show(&self, ui: &mut Ui, side: f32) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + Self::CAPTION), Sense::CLICK | Sense::DRAG);
        let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + side);
        ui.painter().rect_filled(rect, 6, theme::CANVAS);
        if let Some(texture) = self.picture {
            ui.painter().image(
                texture,
                picture.shrink(4.0),
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        if response.contains_pointer() || self.is_chosen {
            let color = if response.contains_pointer() { theme::SELECTED } else { theme::ACCENT };
            ui.painter().rect_stroke(rect, 6, (1.5, color), egui::StrokeKind::Inside);
        }
        Pen { ui, scale: 1.05, live: true }.text(
            caption.shrink2(vec2(3.0, 0.0)),
            Align2::CENTER_TOP,
            self.tip.name,
            theme::TEXT,
        );
        self.tip.attach(response)
    }
}
