//! The files that make a material of the maps, for the engines whose formats are open.
//!
//! A preset has its own written anew, though a `.tres` keeps what was set in Godot. One that an earlier bake left in the
//! folder is brought up to date whenever a map of it is replaced, so that the two never disagree.

mod blocks;
mod description;
mod gltf;
mod mtlx;
mod tres;
mod usda;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec2;
use indexmap::IndexMap;

use super::factors::Survey;
use super::naming::FileName;
use super::outputs::{Order, Output, names_nothing};
use super::preset::MaterialFile;
use super::ranges::Ranges;
use super::sheet::Sheet;
use super::staging::Staging;
use super::{BakeError, BakeSettings, Format, Plan};
use crate::compile::Usage;
use crate::files::{Access, PendingFile, safe_name};
use crate::geometry::gltf::{Document, Dressing, GlbMaterial, generator_of};
use crate::geometry::{Mesh, Shape, Slot};
use crate::material::Map;
use crate::mesh::TextureSet;
use blocks::{MARK, Material};
use description::{Description, Image, Textures};

/// What a baked `.glb` says made it.
const GENERATOR: &str = "noiseloom";
/// It comes between that and the number of the atlas, if the model was given new UVs.
const ATLAS_MARK: &str = ", atlas ";
/// What made one that is written only for its model, and whose materials no later bake has to keep true.
const GENERATOR_OF_MODELS: &str = "noiseloom model";

/// A material file that a bake writes.
pub struct EngineFile {
    kind: MaterialFile,
    pub path: PathBuf,
    purpose: Purpose,
    /// The one material that a `.tres` holds, and its set. The other kinds hold them all.
    material: usize,
    set: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The preset asks for it.
    Material,
    /// It is there already, and only changes where the maps do.
    Update,
    /// The user has no other file with the model as it was baked.
    Model,
}

/// The finished images of one texture set, and what was found in them.
pub struct BakedSet<'a> {
    /// For each of the plan's outputs.
    pub images: Vec<Arc<File>>,
    pub whole: Survey<'a>,
    /// By the number of each that has faces in it.
    pub materials: IndexMap<usize, Survey<'a>>,
}

impl BakedSet<'_> {
    /// Whether an image is kept. With `own_factors`, an engine's file gives each material the values that it has everywhere.
    pub fn needs(&self, output: &Output, own_factors: bool) -> bool {
        let plan = self.whole.plan;
        let is_anothers = |map: Map| {
            let is_used = self.materials.values().any(|survey| survey.usage.maps.contains(&map));
            !is_used && !map.may_be_factor() && plan.order.usage.maps.contains(&map) && names_nothing(&plan.settings)
        };
        match own_factors {
            _ if output.is_whole && output.maps().next().is_some_and(is_anothers) && output.maps().all(is_anothers) => {
                false
            }
            true => self.materials.values().any(|survey| survey.needs(output)),
            false => self.whole.needs(output),
        }
    }
}

impl Plan {
    /// Whether the model has to be written, whatever the preset.
    pub(super) fn writes_model(&self) -> bool {
        let staging = self.staging.as_ref();
        staging.is_some_and(|staging| staging.arrangement.has_new_uvs || staging.subject.model().is_from_blender)
    }

    fn generator(&self) -> String {
        let atlas = self.staging.as_ref().and_then(Staging::atlas_id);
        atlas.map_or(GENERATOR.to_owned(), |atlas| format!("{GENERATOR}{ATLAS_MARK}{atlas:08x}"))
    }

    /// Refuses to put some new maps into a `.glb` whose others were made for other UVs.
    pub(super) fn check_atlas(&self, folder: &Path) -> Result<(), BakeError> {
        let replaces_all = names_nothing(&self.settings) && !Textures::new(self, MaterialFile::Glb).is_empty();
        let is_at_odds = |file: &EngineFile| {
            file.kind == MaterialFile::Glb
                && file.purpose == Purpose::Update
                && generator_of(&file.path) != Some(self.generator())
        };
        let mut files = self.sheets.iter().flat_map(|sheet| self.engine_files(sheet, folder));
        match files.find(is_at_odds).filter(|_| !replaces_all) {
            None => Ok(()),
            Some(file) => Err(BakeError::Request(format!(
                "these maps need other UVs than {} has; bake them together with the rest, or into another folder",
                file.path.display()
            ))),
        }
    }

    /// The material files of a kind that would be written anew.
    fn files_of_kind(&self, kind: MaterialFile, sheet: &Sheet, folder: &Path) -> Vec<EngineFile> {
        let file = |set: usize, texture_set: &TextureSet, material: usize, suffix: &str| {
            let name = FileName { stem: self.settings.material_name(&self.job.graph), suffix: suffix.to_owned() };
            let path = folder.join(sheet.name(&name, texture_set, kind.extension()));
            EngineFile { kind, path, purpose: Purpose::Material, material, set }
        };
        if kind != MaterialFile::Tres {
            return vec![file(0, &TextureSet::default(), 0, "")];
        }
        let mut files = Vec::new();
        for (set, texture_set) in self.sets.iter().enumerate() {
            let materials = self.materials_in(set);
            for &material in &materials {
                let prop = self.job.prop.as_ref().filter(|_| materials.len() > 1);
                let slot = prop.and_then(|prop| prop.model.slots.get(*prop.slots_of(material).first()? as usize));
                files.push(file(
                    set,
                    texture_set,
                    material,
                    &slot.map_or(String::new(), |slot| format!("_{}", safe_name(&slot.name))),
                ));
            }
        }
        files
    }

    fn is_earlier(&self, file: &EngineFile) -> bool {
        let text = || std::fs::read_to_string(&file.path).unwrap_or_default();
        file.path.is_file()
            && match file.kind {
                MaterialFile::Glb => {
                    generator_of(&file.path).is_some_and(|text| text.split(ATLAS_MARK).next() == Some(GENERATOR))
                }
                MaterialFile::Tres => {
                    tres::is_baked(&text(), &self.settings.image_name(&self.job.graph, "", self.settings.size).stem)
                }
                MaterialFile::Mtlx | MaterialFile::Usda => text().contains(MARK),
            }
    }

    /// Whether an earlier bake of this name left a material file of this kind.
    pub(super) fn has_earlier(&self, kind: MaterialFile, sheet: &Sheet, folder: &Path) -> bool {
        self.files_of_kind(kind, sheet, folder).iter().any(|file| self.is_earlier(file))
    }

    /// Whether the maps hold lobes in the terms of another engine, and would spoil a material file of this kind.
    pub(super) fn is_for_another_engine(&self, kind: MaterialFile) -> bool {
        let Usage { maps, factors } = &self.order.usage;
        let has_lobes = !factors.is_empty() || maps.iter().any(|map| map.may_be_factor());
        has_lobes && self.order.engine != kind.engine()
    }

    pub(super) fn engine_files(&self, sheet: &Sheet, folder: &Path) -> Vec<EngineFile> {
        let has_lobe_maps = self.order.outputs.iter().flat_map(|output| output.maps()).any(Map::may_be_factor);
        let with_purpose = |file: EngineFile| {
            let kind = file.kind;
            let is_needed = kind == MaterialFile::Glb && self.writes_model();
            let is_outdated =
                (has_lobe_maps || !Textures::new(self, kind).is_empty()) && !self.is_for_another_engine(kind);
            let purpose = match self.material_file {
                Some(wanted) if wanted == kind => Purpose::Material,
                _ if (is_needed || is_outdated) && self.is_earlier(&file) => Purpose::Update,
                _ if is_needed => Purpose::Model,
                _ => return None,
            };
            Some(EngineFile { purpose, ..file })
        };
        MaterialFile::ALL
            .into_iter()
            .flat_map(|kind| self.files_of_kind(kind, sheet, folder))
            .filter_map(with_purpose)
            .collect()
    }

    /// The plan with what an earlier bake's material file in this folder needs to stay true: the packed map if one of
    /// its channels is baked, the alpha in the base color, and the lobes. None if it needs nothing more.
    #[doc(hidden)]
    pub fn completed_for(&self, folder: &Path) -> Result<Option<Self>, BakeError> {
        let BakeSettings { preset, format, .. } = self.settings;
        let has_other_files = self.is_for_viewing
            || matches!(format, Some(Format::Exr | Format::Raw))
            || preset.is_some_and(|preset| !preset.prefix.is_empty() && preset.material.is_none());
        let has_earlier = |kind: &MaterialFile| self.sheets.iter().any(|sheet| self.has_earlier(*kind, sheet, folder));
        let can_refer_to_them = |kind: &MaterialFile| format != Some(Format::Dds) || *kind == MaterialFile::Tres;
        let earlier = MaterialFile::ALL.into_iter().filter(can_refer_to_them).find(has_earlier);
        let bakes_maps = names_nothing(&self.settings) || !self.settings.maps.is_empty();
        let Some(earlier) = earlier.filter(|_| bakes_maps && !has_other_files) else { return Ok(None) };

        let preset = preset.filter(|preset| preset.material.is_some()).or(earlier.preset());
        let engine = self.order.engine.or(preset.and_then(|preset| preset.engine));
        let mut maps = self.settings.maps.clone();
        if maps.contains(&Map::Alpha) {
            maps.push(Map::BaseColor);
        }
        let needed = BakeSettings {
            preset,
            maps,
            nodes: Vec::new(),
            packs: Vec::new(),
            splats: Vec::new(),
            ..self.settings.clone()
        };
        let needed = Order::with_lobes(&self.job, &needed, engine, true)?;
        let own = Order::new(&self.job, &self.settings, engine)?;
        let mut outputs = own.outputs.clone();
        for output in needed.outputs.iter().cloned() {
            match outputs.iter_mut().find(|other| other.name().eq_ignore_ascii_case(&output.name())) {
                Some(map) if map.is_whole => *map = output,
                Some(_pack) => {}
                None => outputs.push(output),
            }
        }
        let completed = Order { outputs, ..needed };
        let is_complete = completed == own && engine == self.order.engine;
        let plan = (!is_complete).then(|| Self::of(self.job.clone(), &self.settings, completed)).transpose()?;
        Ok(plan.map(|plan| if self.is_strict { plan.strict() } else { plan }))
    }

    /// How wide and how deep the part of the plane that one image shows is, in metres.
    fn tile_size(&self) -> Vec2 {
        self.job.graph.width() / Vec2::from(self.settings.tile_counts().map(|count| count as f32))
    }

    /// That part as a mesh, in its place among the other tiles.
    fn plane(&self, sheet: &Sheet) -> Mesh {
        let size = self.tile_size();
        let from_top_left = (Vec2::from(sheet.tile.map(|place| place as f32)) + 0.5) * size;
        let centre = (from_top_left - self.job.graph.width() / 2.0) * Vec2::new(1.0, -1.0);
        // Where the texels are vertices, the outermost have their centres on the edges.
        let grid = self.groups.first().map(|group| group.grid).filter(|grid| grid.terrain.is_some());
        let inset = grid.map_or(Vec2::ZERO, |grid| 0.5 / Vec2::new(grid.width as f32, grid.height as f32));
        let mut mesh = Shape::Plane.mesh(1);
        for vertex in &mut mesh.vertices {
            vertex.position = (centre + (vertex.uv - 0.5) * size).extend(0.0);
            vertex.uv = inset + vertex.uv * (1.0 - 2.0 * inset);
        }
        mesh
    }

    /// What the material that a slot has in a set is called.
    fn name_of_slot(&self, staging: &Staging, slot: u32, set: u32) -> String {
        let is_split = staging.slots_in_sets.iter().filter(|(other, _)| *other == slot).count() > 1;
        let graph = &self.job.materials()[self.job.material_of(slot)];
        let slot = &staging.subject.model().slots[slot as usize];
        material_name(slot, &graph.name, is_split.then_some(&self.sets[set as usize]))
    }
}

impl EngineFile {
    /// Whether it has a place for the channels that are the same all over a material.
    pub fn holds_factors(&self) -> bool {
        self.purpose != Purpose::Model
    }

    pub fn write(
        &self,
        plan: &Plan,
        sheet: &Sheet,
        sets: &[BakedSet<'_>],
        ranges: &Ranges,
        file: &PendingFile,
    ) -> io::Result<()> {
        let description =
            |set: usize, material: usize| Description::new(&sets[set].materials[&material], ranges, self.kind);
        if self.kind == MaterialFile::Glb {
            let describe = |glb: &mut GlbMaterial, set: usize, material: usize| {
                if self.purpose != Purpose::Update || !plan.is_for_another_engine(self.kind) {
                    gltf::describe(glb, &description(set, material), &sets[set].images);
                }
            };
            return self.write_glb(plan, sheet, &describe, file.handle()?);
        }
        let file_names = |set: usize| {
            Vec::from_iter(plan.order.outputs.iter().map(|output| sheet.file_name(output, &plan.sets[set])))
        };
        let is_update = self.purpose == Purpose::Update;
        let builds_on_old = is_update || self.kind == MaterialFile::Tres && plan.is_earlier(self);
        let old = builds_on_old.then(|| std::fs::read_to_string(&self.path)).transpose()?;
        if self.kind == MaterialFile::Tres {
            let names = file_names(self.set);
            let baked = description(self.set, self.material);
            let old = old.as_deref().unwrap_or(tres::EMPTY);
            let text = tres::described(old, &baked, !is_update, |image: Image| names[image].clone());
            return file.handle()?.write_all(text.as_bytes());
        }

        let named: Vec<_> = match &plan.staging {
            None => vec![(plan.job.graph.name.clone(), 0, 0)],
            Some(staging) => (staging.slots_in_sets.iter())
                .map(|&(slot, set)| (plan.name_of_slot(staging, slot, set), set as usize, plan.job.material_of(slot)))
                .collect(),
        };
        let mut materials = Vec::new();
        for (name, set, material) in named {
            materials.push(Material::new(&name, &materials, description(set, material), file_names(set)));
        }
        let text = match (self.kind, old) {
            (MaterialFile::Mtlx, Some(old)) => blocks::replaced(&old, materials.iter().flat_map(mtlx::image_blocks)),
            (MaterialFile::Mtlx, None) => mtlx::document(&materials),
            (_, Some(old)) => blocks::replaced(&old, usda::image_blocks(&plan.job.graph.name, &materials)),
            (_, None) => {
                let meshes = plan.staging.as_ref().map_or_else(|| usda::of_plane(&plan.plane(sheet)), usda::of_model);
                usda::document(&plan.job.graph.name, &materials, &meshes)
            }
        };
        file.handle()?.write_all(text.as_bytes())
    }

    /// `describe` puts into a glTF material what the bake knows of one material in one set.
    fn write_glb(
        &self,
        plan: &Plan,
        sheet: &Sheet,
        describe: &dyn Fn(&mut GlbMaterial, usize, usize),
        out: File,
    ) -> io::Result<()> {
        let generator = &if self.purpose == Purpose::Model { GENERATOR_OF_MODELS.to_owned() } else { plan.generator() };
        let name = &plan.job.graph.name;
        let earlier = (self.purpose == Purpose::Update).then(|| Document::read(&self.path, &Access::NOWHERE));
        let earlier = earlier.transpose().map_err(io::Error::other)?.map(|(document, _)| document);
        let mut materials = earlier.as_ref().map_or(Ok(Vec::new()), Document::materials)?;

        let Some(staging) = &plan.staging else {
            materials.resize_with(materials.len().max(1), || GlbMaterial::new(name));
            materials.iter_mut().for_each(|material| describe(material, 0, 0));
            return earlier
                .unwrap_or_else(|| Document::of_mesh(name, &plan.plane(sheet)))
                .write(out, generator, materials);
        };
        let model = staging.subject.model();
        let uv_map = model.gltf_uv_map(plan.settings.uv.as_deref().unwrap_or_default());
        let mut dressed = Vec::new();
        for &(slot, set) in &staging.slots_in_sets {
            let name = plan.name_of_slot(staging, slot, set);
            let old =
                materials.iter().position(|old| old.json["name"] == name).map(|place| materials.swap_remove(place));
            let mut material = old.unwrap_or_else(|| model.plain_material(slot as usize, &name));
            describe(&mut material, set as usize, plan.job.material_of(slot));
            material.read_uvs(uv_map);
            dressed.push(material);
        }
        let dressing = Dressing { materials: &staging.slots_in_sets, uv_map, has_baked_colors: plan.has_baked_colors };
        model.to_gltf(&dressing).map_err(io::Error::other)?.write(out, generator, dressed)
    }
}

/// That of the slot, or of the graph if the slot has none. A slot that lies in several sets becomes a material for each.
fn material_name(slot: &Slot, graph: &str, set: Option<&TextureSet>) -> String {
    let own = if slot.name == Slot::UNNAMED { graph } else { &slot.name };
    let of_set =
        set.into_iter().flat_map(|set| [set.name.clone(), set.udim.map_or(String::new(), |udim| udim.to_string())]);
    Vec::from_iter([own.to_owned()].into_iter().chain(of_set.filter(|part| !part.is_empty() && part != own))).join(".")
}
