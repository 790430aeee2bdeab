//! What the window draws: the pictures that it uploads, and its words.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{
    Color32, ColorImage, Context, FullOutput, ImageData, Plugin, Rect, Shape, TextureId, ViewportCommand,
};

use super::User;

/// Any screenshot has this color in its left half, and is black in its right.
pub const ON_THE_LEFT: Color32 = Color32::from_rgb(255, 188, 0);

#[derive(Default)]
pub struct Screen {
    /// Each with the name of its texture.
    pictures: HashMap<TextureId, (String, Arc<ColorImage>)>,
    words: Vec<(String, Rect)>,
}

impl Plugin for Screen {
    fn debug_name(&self) -> &'static str {
        "Screen"
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        for (id, deltas) in &output.textures_delta.set {
            let name = context.tex_manager().read().meta(*id).map_or(String::new(), |texture| texture.name.clone());
            let ImageData::Color(image) = &deltas.last().unwrap().image;
            self.pictures.insert(*id, (name, image.clone()));
        }
        self.pictures.retain(|id, _| context.tex_manager().read().meta(*id).is_some());

        let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.galley.rect.translate(text.pos.to_vec2()))),
            _ => None,
        });
        self.words = texts.collect();

        for command in output.viewport_output.values().flat_map(|viewport| &viewport.commands) {
            if let ViewportCommand::Screenshot(callback) = command {
                let size = [1920, 1080];
                let pixel = |index| if index % size[0] < size[0] / 2 { ON_THE_LEFT } else { Color32::BLACK };
                callback.clone().complete(Arc::new(ColorImage::new(size, (0..size[0] * size[1]).map(pixel).collect())));
            }
        }
    }
}

impl User {
    /// Those of the textures of this name.
    pub fn pictures(&self, name: &str) -> Vec<Arc<ColorImage>> {
        let screen = self.window.ctx.plugin::<Screen>();
        screen.lock().pictures.values().filter(|(own, _)| own == name).map(|(_, image)| image.clone()).collect()
    }

    /// Where text that has these words in it is drawn.
    pub fn writings(&self, words: &str) -> Vec<Rect> {
        let screen = self.window.ctx.plugin::<Screen>();
        screen.lock().words.iter().filter(|(text, _)| text.contains(words)).map(|&(_, rect)| rect).collect()
    }
}
