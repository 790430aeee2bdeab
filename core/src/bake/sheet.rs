//! Which frames share a file, and what each file is called.

use super::BakeSettings;
use super::outputs::Output;
use crate::eval::Grid;
use crate::graph::Graph;
use crate::mesh::TextureSet;

/// The frames that go into one set of files, side by side and then downward.
pub struct Sheet {
    pub frames: Vec<u32>,
    /// What follows the stem of each file's name.
    pub tag: String,
}

impl Sheet {
    /// As near a square as can be.
    pub fn columns(&self) -> u32 {
        (self.frames.len() as f32).sqrt().ceil() as u32
    }

    pub fn size(&self, cell: &Grid) -> [u32; 2] {
        [cell.width * self.columns(), cell.height * (self.frames.len() as u32).div_ceil(self.columns())]
    }

    pub fn file_name(&self, output: &Output, set: &TextureSet) -> String {
        self.name(&output.stem, set, &output.suffix, output.format.extension())
    }

    /// As in `crate_Lid_normal_0012.1001.png`.
    pub fn name(&self, stem: &str, set: &TextureSet, suffix: &str, extension: &str) -> String {
        let set_name = if set.name.is_empty() { String::new() } else { format!("_{}", set.name) };
        let udim = set.udim.map_or(String::new(), |udim| format!(".{udim}"));
        format!("{stem}{set_name}{suffix}{}{udim}.{extension}", self.tag)
    }
}

pub fn sheets(graph: &Graph, settings: &BakeSettings) -> Vec<Sheet> {
    match (settings.frames, settings.flipbook) {
        (None, false) => vec![Sheet { frames: vec![graph.frame.max(0) as u32], tag: String::new() }],
        (Some(frames), false) => {
            frames.all().map(|frame| Sheet { frames: vec![frame], tag: format!("_{frame:04}") }).collect()
        }
        (frames, true) => {
            let frames = frames.map_or(0..=graph.animation.frames - 1, |frames| frames.all()).collect();
            vec![Sheet { frames, tag: "_flipbook".to_owned() }]
        }
    }
}
