//! The files that make a material of the maps, for the engines whose formats are open.
//!
//! A preset has its own written anew. One that an earlier bake left in the folder is brought up to date whenever a map
//! of it is replaced, so that the two never disagree.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::outputs::{Order, names_nothing};
use super::plan::Sheet;
use super::preset::MaterialFile;
use super::textures::{Description, Image, Textures};
use super::{BakeError, BakeSettings, Format, Plan, gltf, tres};
use crate::compile::Usage;
use crate::files::{PendingFile, safe_name};
use crate::geometry::{GlbMaterial, Shape, generator_of, rewrite_glb, write_glb};
use crate::material::Map;

/// What a baked `.glb` says made it.
const GENERATOR: &str = "noiseloom";

/// A material file that a bake writes.
pub struct EngineFile {
    pub kind: MaterialFile,
    pub path: PathBuf,
    /// Whether it is there already, and only changes where the maps do.
    is_update: bool,
}

impl Plan {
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

    /// Whether the maps hold lobes in the terms of another engine, and would spoil a material file of this kind.
    pub(super) fn is_for_another_engine(&self, kind: MaterialFile) -> bool {
        let Usage { maps, factors } = &self.order.usage;
        let has_lobes = !factors.is_empty() || maps.iter().any(|map| map.may_be_factor());
        has_lobes && self.order.engine != kind.preset().map(|preset| preset.engine)
    }

    pub(super) fn engine_files(&self, sheet: &Sheet, folder: &Path) -> Vec<EngineFile> {
        let file = |kind: MaterialFile| {
            let is_update = self.material_file != Some(kind);
            let has_lobe_maps = self.order.outputs.iter().flat_map(|output| output.maps()).any(Map::may_be_factor);
            let is_outdated = || {
                (has_lobe_maps || !Textures::new(self, kind).is_empty())
                    && !self.is_for_another_engine(kind)
                    && self.has_earlier(kind, sheet, folder)
            };
            (!is_update || is_outdated()).then(|| EngineFile {
                kind,
                path: self.engine_path(kind, sheet, folder),
                is_update,
            })
        };
        MaterialFile::ALL.into_iter().filter_map(file).collect()
    }

    /// The plan with what an earlier bake's material file in this folder needs to stay true: the packed map if one of
    /// its channels is baked, the alpha in the base color, and the lobes. None if it needs nothing more.
    #[doc(hidden)]
    pub fn completed_for(&self, folder: &Path) -> Result<Option<Self>, BakeError> {
        let BakeSettings { preset, format, .. } = self.settings;
        let has_other_files = self.is_for_viewing
            || matches!(format, Some(Format::Exr | Format::Raw))
            || preset.is_some_and(|preset| !preset.prefix.is_empty());
        let has_earlier = |kind: &MaterialFile| self.sheets.iter().any(|sheet| self.has_earlier(*kind, sheet, folder));
        let earlier = MaterialFile::ALL.into_iter().find(has_earlier);
        let bakes_maps = names_nothing(&self.settings) || !self.settings.maps.is_empty();
        let Some(earlier) = earlier.filter(|_| bakes_maps && !has_other_files) else { return Ok(None) };

        let preset = preset.filter(|preset| preset.material.is_some()).or(earlier.preset());
        let engine = self.order.engine.or(preset.map(|preset| preset.engine));
        let mut maps = self.settings.maps.clone();
        if maps.contains(&Map::Alpha) {
            maps.push(Map::BaseColor);
        }
        let needed = BakeSettings { preset, format, maps, mesh: self.settings.mesh.clone(), ..BakeSettings::default() };
        let needed = Order::with_lobes(&self.graph, &needed, engine, true)?;
        let own = Order::new(&self.graph, &self.settings, engine)?;
        let mut outputs = own.outputs.clone();
        for output in needed.outputs.iter().cloned() {
            match outputs.iter_mut().find(|other| other.stem.eq_ignore_ascii_case(&output.stem)) {
                Some(map) if map.is_whole => *map = output,
                Some(_pack) => {}
                None => outputs.push(output),
            }
        }
        let completed = Order { outputs, ..needed };
        let is_complete = completed == own && engine == self.order.engine;
        (!is_complete).then(|| Self::of(&self.graph, &self.settings, completed)).transpose()
    }
}

impl EngineFile {
    /// `images` are the finished files of the plan's outputs.
    pub fn write(
        &self,
        plan: &Plan,
        sheet: &Sheet,
        baked: &Description,
        images: &[PendingFile],
        file: &PendingFile,
    ) -> io::Result<()> {
        let describe = |material: &mut GlbMaterial| gltf::describe(material, baked, |image| images[image].handle());
        match self.kind {
            MaterialFile::Glb if self.is_update => rewrite_glb(file.handle()?, &self.path, describe),
            MaterialFile::Glb => {
                let mut material = GlbMaterial::new(&plan.graph.name);
                describe(&mut material)?;
                let plane = Shape::Plane.mesh(1).into();
                write_glb(file.handle()?, GENERATOR, &plan.graph.name, plan.model.as_ref().unwrap_or(&plane), material)
            }
            MaterialFile::Tres => {
                let file_name = |image: Image| sheet.file_name(&plan.order.outputs[image]);
                let old = if self.is_update { std::fs::read_to_string(&self.path)? } else { tres::EMPTY.to_owned() };
                file.handle()?.write_all(tres::described(&old, baked, file_name).as_bytes())
            }
        }
    }
}
