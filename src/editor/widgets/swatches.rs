//! Colors to come back to: those of some real materials, and the user's own, which are kept from run to run.

use eframe::egui::{Id, Sense, StrokeKind, Ui, Vec2};

use super::{Pen, Tip, display_color};
use crate::editor::theme::{self, Icon};

const SIDE: f32 = 18.0;
/// The oldest of the user's own makes way past this many.
const MOST_OWN: usize = 35;

/// Linear albedos, and for the metals their reflectance face on.
const REAL: [(&str, [f32; 3]); 12] = [
    ("Charcoal", [0.02, 0.02, 0.02]),
    ("Asphalt", [0.08, 0.08, 0.08]),
    ("Soil", [0.13, 0.085, 0.05]),
    ("Grass", [0.11, 0.19, 0.04]),
    ("Brick", [0.26, 0.095, 0.06]),
    ("Sand", [0.44, 0.39, 0.23]),
    ("Concrete", [0.51, 0.51, 0.51]),
    ("Snow", [0.85, 0.85, 0.85]),
    ("Iron", [0.56, 0.57, 0.58]),
    ("Aluminium", [0.91, 0.92, 0.92]),
    ("Copper", [0.95, 0.64, 0.54]),
    ("Gold", [1.0, 0.77, 0.34]),
];

/// Gives the one that is clicked.
pub fn show(ui: &mut Ui, current: [f32; 3]) -> Option<[f32; 3]> {
    let id = Id::unique("swatches");
    let before: Vec<[f32; 3]> = ui.data_mut(|data| data.get_persisted(id)).unwrap_or_default();
    let mut own = before.clone();
    let mut picked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        let real = REAL.map(|(name, color)| (name.to_owned(), "A typical base color for it.", color));
        let saved =
            (1..).zip(&before).map(|(number, &color)| (format!("Swatch {number}"), "A right click removes it.", color));
        for (name, help, color) in real.into_iter().chain(saved) {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::CLICK);
            let outline = if color == current || response.hovered() { theme::TEXT } else { theme::BORDER };
            ui.painter().rect(rect, 3, display_color(color), (1.0, outline), StrokeKind::Inside);
            let response = Tip { name: &name, help }.attach(response);
            picked = picked.or(response.clicked().then_some(color));
            own.retain(|&other| other != color || !response.secondary_clicked());
        }
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::hover());
        let tip = Tip { name: "Keep This Color", help: "Adds it to your swatches." };
        if (Pen { ui, scale: 1.0, live: true }).icon_button(rect, id.with("keep"), Icon::Plus, tip)
            && !own.contains(&current)
        {
            own.drain(..own.len().saturating_sub(MOST_OWN - 1));
            own.push(current);
        }
    });
    if own != before {
        ui.data_mut(|data| data.insert_persisted(id, own));
    }
    picked
}
