//! The files that make a material of the maps, for the engines whose formats are open.
//!
//! A preset has its own written anew. One that an earlier bake left in the folder is brought up to date whenever a map
//! of it is replaced, so that the two never disagree.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::outputs::{outputs, requested_maps};
use super::plan::Sheet;
use super::preset::MaterialFile;
use super::ranges::Ranges;
use super::{BakeError, BakeSettings, Format, Plan, Preset, tres};
use crate::files::{PendingFile, safe_name};
use crate::geometry::{Shape, Textures, generator_of, retexture_glb, write_glb};
use crate::material::Map;

/// What a baked `.glb` says made it.
const GENERATOR: &str = "noiseloom";

/// A material file that a bake writes.
pub struct EngineFile {
    kind: MaterialFile,
    pub path: PathBuf,
    /// Whether it is there already, and only changes where the maps do.
    is_update: bool,
}

impl Plan {
    /// The outputs that a material file of this kind refers to, by their place.
    fn textures(&self, kind: MaterialFile, ranges: &Ranges) -> Textures<usize> {
        let is_own_kind = self.settings.preset.is_some_and(|preset| preset.material == Some(kind));
        let find = |suffix: &str| {
            let stem = format!("{}_{suffix}", safe_name(&self.graph.name));
            self.outputs.iter().position(|output| {
                let is_png = matches!(output.format, Format::Png | Format::Png16);
                output.stem == stem
                    && (is_png || is_own_kind && kind == MaterialFile::Tres && output.format == Format::Exr)
            })
        };
        let base_color = find(Map::BaseColor.key());
        Textures {
            base_color,
            orm: find("orm"),
            normal: find(Map::Normal.key()),
            emission: find(Map::Emission.key()),
            emission_strength: ranges.get(&Map::Emission.into()).map_or(1.0, |range| range.high),
            is_transparent: base_color.is_some_and(|index| self.outputs[index].holds(Map::Alpha)),
        }
    }

    fn engine_path(&self, kind: MaterialFile, sheet: &Sheet, folder: &Path) -> PathBuf {
        folder.join(format!("{}{}.{}", safe_name(&self.graph.name), sheet.tag, kind.extension()))
    }

    /// Whether an earlier bake of this name left a material file of this kind.
    pub(super) fn has_earlier(&self, kind: MaterialFile, sheet: &Sheet, folder: &Path) -> bool {
        let path = self.engine_path(kind, sheet, folder);
        let is_baked_tres = |text: String| tres::is_baked(&text, &safe_name(&self.graph.name));
        path.is_file()
            && match kind {
                MaterialFile::Glb => generator_of(&path).as_deref() == Some(GENERATOR),
                MaterialFile::Tres => std::fs::read_to_string(&path).is_ok_and(is_baked_tres),
            }
    }

    pub(super) fn engine_files(&self, sheet: &Sheet, folder: &Path) -> Vec<EngineFile> {
        let file = |kind: MaterialFile| {
            let is_update = self.material_file != Some(kind);
            let is_outdated =
                || !self.textures(kind, &Ranges::new()).is_empty() && self.has_earlier(kind, sheet, folder);
            (!is_update || is_outdated()).then(|| EngineFile {
                kind,
                path: self.engine_path(kind, sheet, folder),
                is_update,
            })
        };
        MaterialFile::ALL.into_iter().filter_map(file).collect()
    }

    /// The plan with what an earlier bake's material file in this folder needs to stay true: the packed map if one of
    /// its channels is baked, and the alpha in the base color. None if it needs nothing more.
    #[doc(hidden)]
    pub fn completed_for(&self, folder: &Path) -> Result<Option<Self>, BakeError> {
        let BakeSettings { preset, format, .. } = self.settings;
        let has_other_files = self.is_for_viewing
            || matches!(format, Some(Format::Exr | Format::Raw))
            || preset.is_some_and(|preset| !preset.prefix.is_empty());
        let has_earlier = |kind| self.sheets.iter().any(|sheet| self.has_earlier(kind, sheet, folder));
        if has_other_files || !MaterialFile::ALL.into_iter().any(has_earlier) {
            return Ok(None);
        }
        let mut maps = requested_maps(&self.graph, &self.settings)?;
        if maps.contains(&Map::Alpha) {
            maps.insert(Map::BaseColor);
        }
        if maps.is_empty() {
            return Ok(None);
        }
        // Both kinds of material file use the same images.
        let preset = Preset::all().iter().find(|preset| preset.material.is_some());
        let needed = BakeSettings { preset, format, maps: maps.into_iter().collect(), ..BakeSettings::default() };
        let own = outputs(&self.graph, &self.settings)?;
        let mut completed = own.clone();
        for output in outputs(&self.graph, &needed)? {
            match completed.iter_mut().find(|other| other.stem.eq_ignore_ascii_case(&output.stem)) {
                Some(map) if map.is_whole => *map = output,
                Some(_pack) => {}
                None => completed.push(output),
            }
        }
        (completed != own).then(|| Self::of(&self.graph, &self.settings, completed)).transpose()
    }
}

impl EngineFile {
    /// `images` are the finished files of the plan's outputs.
    pub fn write(
        &self,
        plan: &Plan,
        sheet: &Sheet,
        ranges: &Ranges,
        images: &[PendingFile],
        file: &PendingFile,
    ) -> io::Result<()> {
        let textures = plan.textures(self.kind, ranges);
        match self.kind {
            MaterialFile::Glb => {
                let textures = textures.try_map(|index| images[index].handle())?;
                if self.is_update {
                    return retexture_glb(file.handle()?, &self.path, textures);
                }
                let plane = Shape::Plane.mesh(1).into();
                write_glb(file.handle()?, GENERATOR, &plan.graph.name, plan.model.as_ref().unwrap_or(&plane), textures)
            }
            MaterialFile::Tres => {
                let textures = textures.try_map(|index| Ok(sheet.file_name(&plan.outputs[index])))?;
                let old = if self.is_update { std::fs::read_to_string(&self.path)? } else { tres::EMPTY.to_owned() };
                file.handle()?.write_all(tres::with_textures(&old, &textures).as_bytes())
            }
        }
    }
}
