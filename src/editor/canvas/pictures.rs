//! The pictures that nodes are drawn with. They are made elsewhere, in the background.

use std::collections::HashMap;

use eframe::egui::{TextureHandle, TextureId};
use noiseloom_core::nodes::Name;

use crate::editor::widgets::Histogram;

/// By the id of the node.
#[derive(Default)]
pub struct NodePictures {
    pub textures: HashMap<Name, TextureHandle>,
    pub histograms: HashMap<Name, Histogram>,
}

impl NodePictures {
    pub fn texture(&self, id: &Name) -> Option<TextureId> {
        self.textures.get(id).map(TextureHandle::id)
    }

    pub fn histogram(&self, id: &Name) -> Option<&Histogram> {
        self.histograms.get(id)
    }
}
