//! The fields of the Bake dialog.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use eframe::egui::{self, Ui};
use noiseloom_core::bake::{BakeSettings, Format, Preset, Samples, Sets};
use noiseloom_core::files::LIBRARY_PREFIX;
use noiseloom_core::geometry::Shape;
use noiseloom_core::material::Map;

use super::packing;
use crate::editor::files::Files;
use crate::editor::request::{Purpose, Request};
use crate::editor::rows::labelled;
use crate::editor::session::Session;
use crate::editor::theme::{self, Icon};

/// The settings, with those that are typed kept as their text.
#[derive(Default)]
pub struct Form {
    chosen: BakeSettings,
    size: String,
    packs: Vec<packing::Row>,
    frames: String,
    /// A relative path lies beside the graph's file.
    pub folder: String,
    pub mesh: String,
    pub high: String,
    ao_reach: String,
    uv: String,
    name: String,
    tiles: String,
    height_range: String,
    /// No part of the graph, which may be baked on another machine next.
    pub uses_gpu: bool,
}

fn text(ui: &mut Ui, text: &mut String, name: &str, hint: &str, room_left: f32) -> egui::Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(ui.available_width() - room_left))
        .accessible_name(name)
}

fn shown(path: &Option<PathBuf>) -> String {
    path.iter().map(|path| path.display().to_string()).collect()
}

/// None for a field that is left empty.
fn parsed<T: FromStr<Err: Display>>(label: &str, text: &str) -> Result<Option<T>, String> {
    let typed = Some(text.trim()).filter(|text| !text.is_empty());
    typed.map(str::parse).transpose().map_err(|error| format!("{label}: {error}"))
}

impl Form {
    pub fn new(settings: BakeSettings, uses_gpu: bool) -> Self {
        Self {
            size: settings.size.to_string(),
            packs: settings.packs.iter().map(packing::Row::of).collect(),
            frames: settings.frames.iter().map(ToString::to_string).collect(),
            folder: shown(&settings.out),
            mesh: shown(&settings.mesh),
            high: shown(&settings.high),
            ao_reach: settings.ao_reach.iter().map(ToString::to_string).collect(),
            uv: settings.uv.clone().unwrap_or_default(),
            name: settings.name.iter().map(ToString::to_string).collect(),
            tiles: settings.tiles.iter().map(ToString::to_string).collect(),
            height_range: settings.height_range.iter().map(ToString::to_string).collect(),
            chosen: settings,
            uses_gpu,
        }
    }

    pub fn settings(&self, files: &Files) -> Result<BakeSettings, String> {
        let typed = |text: &'_ str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        // A path that differs from the graph's counts as the user's choice, so one that was not edited must stay as it is.
        let path = |text: &str, remembered: &Option<PathBuf>, resolve: &dyn Fn(&str) -> PathBuf| {
            if text == shown(remembered) { remembered.clone() } else { typed(text).map(|text| resolve(&text)) }
        };
        let packs = self.packs.iter().map(packing::Row::pack);
        Ok(BakeSettings {
            size: self.size.parse().map_err(|error| format!("Size: {error}"))?,
            packs: packs.collect::<Result<_, _>>().map_err(|error| format!("Own packing: {error}"))?,
            frames: parsed("Frames", &self.frames)?,
            name: parsed("File names", &self.name)?,
            tiles: parsed("Tiles", &self.tiles)?,
            height_range: parsed("Heights", &self.height_range)?,
            out: path(&self.folder, &self.chosen.out, &|folder| files.resolve(folder)),
            mesh: path(&self.mesh, &self.chosen.mesh, &|mesh| {
                if mesh.starts_with(LIBRARY_PREFIX) { mesh.into() } else { files.resolve(mesh) }
            }),
            high: path(&self.high, &self.chosen.high, &|high| files.resolve(high)),
            ao_reach: typed(&self.ao_reach)
                .map(|reach| reach.parse())
                .transpose()
                .map_err(|_| "AO reach: write a number of metres, such as 0.5")?,
            uv: typed(&self.uv),
            ..self.chosen.clone()
        })
    }

    pub fn set_preset(&mut self, preset: &'static Preset) {
        self.chosen.preset = Some(preset);
    }

    pub fn show(&mut self, ui: &mut Ui, default_maps: &[Map], has_gpu: bool, session: &mut Session) {
        labelled(ui, "Engine", |ui| {
            let label = |preset: Option<&'static Preset>| preset.map_or("Any: one file a map", |preset| &preset.label);
            let list = egui::ComboBox::from_id_salt("engine")
                .selected_text(label(self.chosen.preset))
                .width(ui.available_width());
            let list = list.show_ui(ui, |ui| {
                for preset in [None].into_iter().chain(Preset::all().iter().map(Some)) {
                    ui.selectable_value(&mut self.chosen.preset, preset, label(preset));
                }
                if ui.selectable_label(false, "From a file…").clicked() {
                    session.request(Request::PickFile(Purpose::Preset));
                }
            });
            list.response.accessible_name("Engine");
        });
        labelled(ui, "Size", |ui| {
            for preset in ["512", "1024", "2048", "4096"] {
                ui.selectable_value(&mut self.size, preset.to_owned(), preset);
            }
            text(ui, &mut self.size, "Size", "", 0.0).on_hover_text("Any size, such as 3000 or 2048x1024");
        });
        labelled(ui, "Samples per texel", |ui| {
            for samples in [1, 4, 9, 16].into_iter().filter_map(|count| Samples::new(count).ok()) {
                ui.selectable_value(&mut self.chosen.samples, samples, format!(" {samples} "));
            }
        });
        labelled(ui, "Format", |ui| {
            for (format, name, help) in [
                (None, "PNG", "8 bits, and 16 for height"),
                (Some(Format::Png16), "16-bit PNG", "16 bits for every map"),
                (Some(Format::Exr), "EXR", "Linear floats, unclamped"),
                (Some(Format::Raw), "RAW", "Bare 16-bit numbers, for Unity's terrain"),
                (Some(Format::Dds), "DDS", "Compressed for the GPU, with mipmaps"),
            ] {
                ui.selectable_value(&mut self.chosen.format, format, name).on_hover_text(help);
            }
        });
        labelled(ui, "", |ui| {
            ui.checkbox(&mut self.chosen.dither, "Dither").on_hover_text("Hides the steps of 8 bits in fine grain");
            ui.checkbox(&mut self.chosen.smaller, "Smaller files").on_hover_text("Takes longer");
            if has_gpu {
                ui.checkbox(&mut self.uses_gpu, "Use the GPU")
                    .on_hover_text("The last bit of a texel may then differ from one machine to another");
            }
        });
        let has_model = session.prop.is_some() || !self.mesh.trim().is_empty();
        labelled(ui, "Maps", |ui| self.maps(ui, default_maps, has_model));
        labelled(ui, "Own packing", |ui| ui.vertical(|ui| packing::show(ui, &mut self.packs, session.graph())));
        if session.is_animated() || !self.frames.is_empty() || self.chosen.flipbook {
            labelled(ui, "Frames", |ui| {
                text(ui, &mut self.frames, "Frames", "such as 0..47", 100.0);
                ui.checkbox(&mut self.chosen.flipbook, "Flipbook").on_hover_text("All the frames on one sheet");
            });
        }
        let is_terrain = session.graph().shape == Shape::Terrain || self.chosen.format == Some(Format::Raw);
        if is_terrain && !has_model || !self.tiles.is_empty() || !self.height_range.is_empty() {
            self.terrain_fields(ui);
        }
        if session.prop.is_none() {
            path_field(ui, "Model", &mut self.mesh, "a plane", Purpose::Model, session);
        }
        if has_model {
            self.model_fields(ui, session);
        }
        path_field(ui, "Folder", &mut self.folder, "baked", Purpose::Folder, session);
        labelled(ui, "File names", |ui| {
            text(ui, &mut self.name, "File Names", "{name}_{map}", 0.0)
                .on_hover_text("You can also use {seed}, {variant} and {size}");
        });
    }

    fn terrain_fields(&mut self, ui: &mut Ui) {
        labelled(ui, "Tiles", |ui| {
            text(ui, &mut self.tiles, "Tiles", "one; or such as 4x4", 0.0)
                .on_hover_text("Each has the size above, and they share their edges");
        });
        labelled(ui, "Heights", |ui| {
            text(ui, &mut self.height_range, "Heights", "fitted; or in metres, such as 0..500", 0.0)
                .on_hover_text("The heights that black and white stand for");
        });
    }

    fn model_fields(&mut self, ui: &mut Ui, session: &mut Session) {
        labelled(ui, "One set for", |ui| {
            for (sets, label) in Sets::ALL.into_iter().zip(["The prop", "Each material", "Each object"]) {
                ui.selectable_value(&mut self.chosen.sets, sets, label);
            }
        });
        labelled(ui, "UV map", |ui| {
            text(ui, &mut self.uv, "UV Map", "the one it renders with", 130.0);
            ui.checkbox(&mut self.chosen.keep_uvs, "Never unwrap")
                .on_hover_text("Keeps the UVs even if some are missing or overlap");
        });
        labelled(ui, "AO reach", |ui| text(ui, &mut self.ao_reach, "AO Reach", "in metres; a fifth of its size", 0.0));
        path_field(ui, "Detailed model", &mut self.high, "none", Purpose::DetailedModel, session);
    }

    fn maps(&mut self, ui: &mut Ui, defaults: &[Map], has_model: bool) {
        let settings = &mut self.chosen;
        let chosen = if settings.maps.is_empty() { defaults.to_vec() } else { settings.maps.clone() };
        // On the command line a pack alone means no maps. Here the ticks say what is baked.
        if !self.packs.is_empty() || !settings.splats.is_empty() {
            settings.maps.clone_from(&chosen);
        }
        // A lobe that the material lacks, or that is one number, needs no file.
        let is_offered = |map: &Map| !map.may_be_factor() || defaults.contains(map) || chosen.contains(map);
        let every = || Map::ALL.into_iter().chain(Map::OF_MODEL.iter().copied());
        let is_offered = |map: &Map| is_offered(map) && (has_model || !map.is_of_model() || chosen.contains(map));
        let columns = if has_model { 3 } else { 2 };
        egui::Grid::new("maps").spacing([14.0, 0.0]).show(ui, |ui| {
            for (index, map) in every().filter(is_offered).enumerate() {
                if ui.checkbox(&mut chosen.contains(&map), map.label()).changed() && chosen != [map] {
                    settings.maps = every().filter(|other| chosen.contains(other) != (*other == map)).collect();
                }
                if index % columns == columns - 1 {
                    ui.end_row();
                }
            }
        });
    }
}

fn path_field(ui: &mut Ui, name: &str, path: &mut String, hint: &str, purpose: Purpose, session: &mut Session) {
    labelled(ui, name, |ui| {
        text(ui, path, name, hint, 36.0);
        if theme::tool(ui, Icon::FolderOpen, &format!("Choose the {name}"), false).clicked() {
            session.request(Request::PickFile(purpose));
        }
    });
}
