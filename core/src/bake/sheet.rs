//! Which frames and which tile go into one set of files, and what each file is called.

use super::BakeSettings;
use super::naming::FileName;
use super::outputs::Output;
use crate::files::without_device_name;
use crate::graph::Graph;
use crate::mesh::TextureSet;

/// The frames that go into one set of files, side by side and then downward.
pub struct Sheet {
    pub frames: Vec<u32>,
    /// The column and the row of its tile of the terrain. An uncut square is tile 0, 0.
    pub tile: [u32; 2],
    /// What ends each file's name.
    pub tag: String,
}

impl Sheet {
    /// As near a square as can be.
    pub fn columns(&self) -> u32 {
        (self.frames.len() as f32).sqrt().ceil() as u32
    }

    /// That of one of its files.
    pub fn size(&self, output: &Output) -> [u32; 2] {
        let rows = (self.frames.len() as u32).div_ceil(self.columns());
        [output.size.width() * self.columns(), output.size.height() * rows]
    }

    pub fn file_name(&self, output: &Output, set: &TextureSet) -> String {
        self.name(&output.name, set, output.format.extension())
    }

    /// As in `crate_Lid_normal_0012.1001.png`.
    pub fn name(&self, FileName { stem, suffix }: &FileName, set: &TextureSet, extension: &str) -> String {
        let set_name = match (set.name.as_str(), stem.as_str()) {
            ("", _) => String::new(),
            (name, "") => format!("{name}_"),
            (name, _) => format!("_{name}"),
        };
        let udim = set.udim.map_or(String::new(), |udim| format!(".{udim}"));
        without_device_name(format!("{stem}{set_name}{suffix}{}{udim}.{extension}", self.tag))
    }
}

pub fn sheets(graph: &Graph, settings: &BakeSettings) -> Vec<Sheet> {
    let runs = match (settings.frames, settings.flipbook) {
        (None, false) => vec![(vec![graph.frame.max(0) as u32], String::new())],
        (Some(frames), false) => frames.all().map(|frame| (vec![frame], format!("_{frame:04}"))).collect(),
        (frames, true) => {
            let frames = frames.map_or(0..=graph.animation.frames - 1, |frames| frames.all()).collect();
            vec![(frames, "_flipbook".to_owned())]
        }
    };
    let mut sheets = Vec::new();
    for (frames, tag) in runs {
        for tile @ [column, row] in settings.chosen_tiles() {
            // Unreal imports a row of tiles at once if their names end in this way.
            let tag = if settings.tiles.is_some() { format!("{tag}_x{column}_y{row}") } else { tag.clone() };
            sheets.push(Sheet { frames: frames.clone(), tile, tag });
        }
    }
    sheets
}
