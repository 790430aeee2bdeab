//! A color swatch that opens a picker.

use eframe::egui::color_picker::{Alpha, color_picker_hsva_2d};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{self, Color32, Id, PopupCloseBehavior, Rect, Rgba, Sense, Ui, vec2};

use super::{FIELD, Number, Pen, Tip, text_field};
use crate::editor::theme;

/// Linear RGB as the screen shows it.
pub fn display_color([red, green, blue]: [f32; 3]) -> Color32 {
    Rgba::from_rgb(red, green, blue).into()
}

impl Pen<'_> {
    /// Colors are linear. Backspace resets to `default`.
    pub fn color(&mut self, rect: Rect, id: Id, color: [f32; 3], default: [f32; 3], tip: Tip<'_>) -> Option<[f32; 3]> {
        let response = self.interact(rect, id, Sense::CLICK, tip);
        self.fill(rect, display_color(color));
        self.outline(rect, if self.live && response.hovered() { theme::TEXT } else { theme::BORDER });
        let popup =
            egui::Popup::from_toggle_button_response(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let picked = popup.show(|ui| picker(ui, id, color)).and_then(|popup| popup.inner);
        if self.is_reset(&response) { Some(default) } else { picked }
    }
}

fn picker(ui: &mut Ui, id: Id, color: [f32; 3]) -> Option<[f32; 3]> {
    const WIDTH: f32 = 250.0;
    ui.set_width(WIDTH);
    ui.spacing_mut().slider_width = WIDTH;
    let shorten = |color: [f32; 3]| color.map(|channel| (channel * 1e4).round() / 1e4);
    // Grey has no hue of its own, so the picker keeps the one that it had.
    let remembered = ui.data(|data| data.get_temp::<Hsva>(id)).filter(|hsva| shorten(hsva.to_rgb()) == color);
    let mut hsva = remembered.unwrap_or_else(|| Hsva::from_rgb(color));
    let mut picked = color_picker_hsva_2d(ui, &mut hsva, Alpha::Opaque).then(|| shorten(hsva.to_rgb()));
    ui.data_mut(|data| data.insert_temp(id, hsva));

    let (row, _) = ui.allocate_exact_size(vec2(WIDTH, FIELD), Sense::hover());
    for (channel, name) in ["R", "G", "B"].into_iter().enumerate() {
        let rect = Rect::from_min_size(
            row.min + vec2(channel as f32 * (WIDTH + 3.0) / 3.0, 0.0),
            vec2((WIDTH - 6.0) / 3.0, FIELD),
        );
        let number = Number { limits: 0.0..=f32::MAX, ..Number::new(0.0, 0.0..=1.0) };
        let tip = Tip { name, help: "The linear value, as Blender shows it and as the file holds it." };
        if let Some(value) =
            (Pen { ui, scale: 1.0, live: true }).number(rect, id.with(name), name, color[channel], &number, tip)
        {
            picked.get_or_insert(color)[channel] = value;
        }
    }
    ui.horizontal(|ui| {
        ui.weak("Hex");
        let typed = text_field(ui, "Hex", id.with("hex"), &display_color(color).to_hex()[..7], "#rrggbb");
        if let Some(Ok(typed)) =
            typed.map(|text| Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))))
        {
            let linear = Rgba::from(typed.to_opaque());
            picked = Some(shorten([linear.r(), linear.g(), linear.b()]));
        }
    });
    picked
}
