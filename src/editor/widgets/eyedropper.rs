//! Picks a color from anywhere in the window, by a screenshot of it.

use eframe::egui::{self, Context, CursorIcon, Id, Key, Sense};

use super::color::linear_color;

/// How far the picking for one swatch has come.
#[derive(Clone, Copy)]
enum Stage {
    Aiming,
    WaitingForScreenshot,
    Found([f32; 3]),
}

fn key_of(swatch: Id) -> Id {
    swatch.with("eyedropper")
}

pub fn start(context: &Context, swatch: Id) {
    context.data_mut(|data| data.insert_temp(key_of(swatch), Stage::Aiming));
}

/// Call it in every frame that shows the swatch. It gives the color once.
pub fn picked(context: &Context, swatch: Id) -> Option<[f32; 3]> {
    let key = key_of(swatch);
    match context.data(|data| data.get_temp(key))? {
        Stage::Aiming => aim(context, key),
        Stage::WaitingForScreenshot => {}
        Stage::Found(color) => {
            context.data_mut(|data| data.remove::<Stage>(key));
            return Some(color);
        }
    }
    None
}

/// A clear sheet over the window takes the next click.
fn aim(context: &Context, key: Id) {
    let window = context.content_rect();
    let sheet = egui::Area::new(key).order(egui::Order::Foreground).fixed_pos(window.min);
    let response = sheet.show(context, |ui| ui.allocate_exact_size(window.size(), Sense::CLICK).1).inner;
    let response = response.on_hover_cursor(CursorIcon::Crosshair);
    if response.secondary_clicked() || context.input(|input| input.key_pressed(Key::Escape)) {
        context.data_mut(|data| data.remove::<Stage>(key));
    }
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return };
    let [x, y] = [pointer.x, pointer.y].map(|axis| (axis * context.pixels_per_point()) as usize);
    context.data_mut(|data| data.insert_temp(key, Stage::WaitingForScreenshot));
    let waiting = context.clone();
    context.request_screenshot(move |image| {
        let pixel = image[(x.min(image.width() - 1), y.min(image.height() - 1))];
        waiting.data_mut(|data| data.insert_temp(key, Stage::Found(linear_color(pixel))));
        waiting.request_repaint();
    });
}
