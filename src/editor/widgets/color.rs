//! A color swatch that opens a picker.

use eframe::egui::ecolor::{gamma_from_linear, hsv_from_rgb, linear_from_gamma, rgb_from_hsv};
use eframe::egui::{self, Color32, Id, Mesh, PopupCloseBehavior, Rect, Rgba, Sense, Ui, Vec2, vec2};

use super::{FIELD, Number, Pen, Tip, eyedropper, focus_text, shorten, swatches, text_field};
use crate::editor::theme::{self, Icon};

/// Linear RGB as the screen shows it.
pub fn display_color([red, green, blue]: [f32; 3]) -> Color32 {
    Rgba::from_rgb(red, green, blue).into()
}

/// The linear color of a pixel.
pub(super) fn linear_color(pixel: Color32) -> [f32; 3] {
    let linear = Rgba::from(pixel.to_opaque());
    [linear.r(), linear.g(), linear.b()].map(shorten)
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
        if self.is_reset(&response) { Some(default) } else { picked.or_else(|| eyedropper::picked(self.ui.ctx(), id)) }
    }
}

/// Of a color's sRGB values, as in a paint program. Each runs from 0 to 1.
#[derive(Clone, Copy)]
struct Hsv {
    hue: f32,
    saturation: f32,
    value: f32,
}

impl Hsv {
    fn of(linear: [f32; 3]) -> Self {
        let (hue, saturation, value) = hsv_from_rgb(linear.map(gamma_from_linear));
        Self { hue, saturation, value }
    }

    fn linear(self) -> [f32; 3] {
        rgb_from_hsv((self.hue, self.saturation, self.value)).map(linear_from_gamma).map(shorten)
    }
}

/// A rectangle of colors, with a ring at `chosen`. Places run from 0 to 1. Gives the color that is being dragged to.
fn spectrum(ui: &mut Ui, name: &str, size: Vec2, chosen: Vec2, color_at: impl Fn(Vec2) -> Hsv) -> Option<Hsv> {
    const STEPS: u32 = 18;

    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    super::name(&response, name);
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let at = vec2(column as f32, row as f32) / STEPS as f32;
        let corner = mesh.vertices.len() as u32;
        mesh.colored_vertex(rect.lerp_inside(at), display_color(color_at(at).linear()));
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
    let remembered = ui.data(|data| data.get_temp::<Hsv>(id)).filter(|hsv| hsv.linear() == color);
    let old = remembered.unwrap_or_else(|| Hsv::of(color));
    let shade_at = |at: Vec2| Hsv { saturation: at.x, value: 1.0 - at.y, ..old };
    let shade = spectrum(ui, "Shade", vec2(WIDTH, 160.0), vec2(old.saturation, 1.0 - old.value), shade_at);
    let hue_at = |at: Vec2| Hsv { hue: at.x, saturation: 1.0, value: 1.0 };
    let hue = spectrum(ui, "Hue", vec2(WIDTH, 18.0), vec2(old.hue, 0.5), hue_at);
    let tip = "Hue, saturation and value, from 0 to 1, of the color as the screen shows it.";
    let typed = three_numbers(ui, id, ["H", "S", "V"], [old.hue, old.saturation, old.value], 1.0, tip);
    let typed = typed.map(|[hue, saturation, value]| Hsv { hue, saturation, value });
    let new = shade.or(hue.map(|Hsv { hue, .. }| Hsv { hue, ..old })).or(typed);
    ui.data_mut(|data| data.insert_temp(id, new.unwrap_or(old)));

    let tip = "The linear value, as Blender shows it and as the file holds it.";
    let mut picked = three_numbers(ui, id, ["R", "G", "B"], color, f32::MAX, tip).or(new.map(Hsv::linear));
    ui.horizontal(|ui| {
        if theme::tool(ui, Icon::Pipette, "Pick a Color from the Window", false).clicked() {
            eyedropper::start(ui.ctx(), id);
            ui.close();
        }
        ui.weak("Hex");
        picked = hex_field(ui, id.with("hex"), color).or(picked);
    });
    swatches::show(ui, color).or(picked)
}

/// A click selects all of it, so that what is typed or pasted takes its place.
fn hex_field(ui: &mut Ui, id: Id, color: [f32; 3]) -> Option<[f32; 3]> {
    let hex = &display_color(color).to_hex()[..7];
    let typed = text_field(ui, "Hex", id, hex, "#rrggbb");
    if ui.ctx().read_response(id).is_some_and(|field| field.clicked()) {
        focus_text(ui.ctx(), id, hex);
    }
    Color32::from_hex(&format!("#{}", typed?.trim().trim_start_matches('#'))).ok().map(linear_color)
}

/// A row of fields. Gives all three if one is changed.
fn three_numbers(
    ui: &mut Ui,
    id: Id,
    names: [&str; 3],
    mut values: [f32; 3],
    most: f32,
    help: &str,
) -> Option<[f32; 3]> {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), FIELD), Sense::hover());
    let number = Number { limits: 0.0..=most, ..Number::new(0.0, 0.0..=1.0) };
    let mut pen = Pen { ui, scale: 1.0, live: true };
    let mut is_changed = false;
    for (index, (name, value)) in (0u8..).zip(names.into_iter().zip(&mut values)) {
        let rect = super::part(row, f32::from(index) * 0.337, f32::from(index) * 0.337 + 0.326);
        let edited = pen.number(rect, id.with(name), name, *value, &number, Tip { name, help });
        is_changed |= edited.is_some();
        *value = edited.unwrap_or(*value);
    }
    is_changed.then_some(values)
}
