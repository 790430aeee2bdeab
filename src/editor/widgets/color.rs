//! A color swatch that opens a picker.

use eframe::egui::ecolor::{Hsva, HsvaGamma};
use eframe::egui::{self, Color32, Id, Mesh, PopupCloseBehavior, Rect, Rgba, Sense, Ui, Vec2, vec2};

use super::{FIELD, Number, Pen, Tip, shorten, text_field};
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

/// A rectangle of colors, with a ring at `chosen`. Places run from 0 to 1. Gives the color that is being dragged to.
fn swatches(
    ui: &mut Ui,
    name: &str,
    size: Vec2,
    chosen: Vec2,
    color_at: impl Fn(Vec2) -> HsvaGamma,
) -> Option<HsvaGamma> {
    const STEPS: u32 = 18;

    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    super::name(&response, name);
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let at = vec2(column as f32, row as f32) / STEPS as f32;
        let corner = mesh.vertices.len() as u32;
        mesh.colored_vertex(rect.lerp_inside(at), color_at(at).into());
        if row < STEPS && column < STEPS {
            mesh.add_triangle(corner, corner + 1, corner + STEPS + 1);
            mesh.add_triangle(corner + 1, corner + STEPS + 1, corner + STEPS + 2);
        }
    }
    let painter = ui.painter();
    let ring = rect.clamp(rect.lerp_inside(chosen));
    painter.add(mesh);
    painter.circle_stroke(ring, 5.0, (3.0, Color32::BLACK));
    painter.circle_stroke(ring, 5.5, (1.5, Color32::WHITE));
    response.interact_pointer_pos().map(|pointer| color_at((rect.clamp(pointer) - rect.min) / size))
}

fn picker(ui: &mut Ui, id: Id, color: [f32; 3]) -> Option<[f32; 3]> {
    const WIDTH: f32 = 250.0;
    ui.set_width(WIDTH);

    // Grey has no hue of its own, so the picker keeps the one that it had.
    let linear = |hsva: HsvaGamma| Hsva::from(hsva).to_rgb().map(shorten);
    let remembered = ui.data(|data| data.get_temp(id)).filter(|&hsva| linear(hsva) == color);
    let old = remembered.unwrap_or_else(|| Hsva::from_rgb(color).into());
    let shade = swatches(ui, "Shade", vec2(WIDTH, 160.0), vec2(old.s, 1.0 - old.v), |at| HsvaGamma {
        s: at.x,
        v: 1.0 - at.y,
        ..old
    });
    let hue =
        swatches(ui, "Hue", vec2(WIDTH, 18.0), vec2(old.h, 0.5), |at| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 });
    let new = shade.or(hue.map(|hue| HsvaGamma { h: hue.h, ..old }));
    let mut picked = new.map(linear);
    ui.data_mut(|data| data.insert_temp(id, new.unwrap_or(old)));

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
            picked = Some([linear.r(), linear.g(), linear.b()].map(shorten));
        }
    });
    picked
}
