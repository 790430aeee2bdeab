//! What a material file is told about the images of a bake.

use std::collections::HashMap;

use glam::Vec2;

use crate::bake::factors::Survey;
use crate::bake::outputs::Output;
use crate::bake::preset::MaterialFile;
use crate::bake::ranges::{Extent, Range, Ranges};
use crate::bake::{Format, Plan};
use crate::compile::Target;
use crate::material::Map;

/// An image, by its place among the plan's outputs.
pub type Image = usize;

/// What the alpha in the base color's file amounts to.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    Opaque,
    /// Each point is solid or a hole, so the surface can cast a shadow and needs no sorting.
    Mask,
    Blend,
}

/// One channel that may be a factor.
#[derive(Clone, Copy)]
pub struct Slot {
    /// None if it is the same everywhere.
    pub image: Option<Image>,
    /// Its value, or with an image, what white stands for.
    pub factor: [f32; 3],
    /// For an engine that takes only one number.
    pub typical: [f32; 3],
}

/// The images that a material file refers to. Any may be missing from a bake of only some maps.
pub struct Textures {
    pub base_color: Option<Image>,
    /// Ambient occlusion, roughness and metallic.
    pub orm: Option<Image>,
    pub normal: Option<Image>,
    pub emission: Option<Image>,
    pub height: Option<Image>,
    /// Each map that has a file to itself, and the alpha if that lies in the base color's.
    whole: HashMap<Map, Image>,
}

/// How a map lies in its own file.
#[derive(Clone, Copy)]
pub struct Stored {
    pub image: Image,
    /// What 0 and 1 stand for.
    pub range: Range,
    pub is_srgb: bool,
}

/// A material as an engine's file has to describe it.
pub struct Description {
    pub textures: Textures,
    /// What white stands for in the emission map.
    pub emission_strength: f32,
    /// From black to white in the height map, in tiles.
    pub relief: f32,
    pub coverage: Coverage,
    /// None if the bake does not know them all, and the file is to keep those that it has.
    pub lobes: Option<Slots>,
    /// For the files that take one image a map: those maps of this material that have one.
    pub stored: HashMap<Map, Stored>,
    /// What one image covers, in metres. None on a model, and for a graph that has no size.
    pub size: Option<Vec2>,
}

/// One for each map.
pub struct Slots(Vec<Slot>);

impl std::ops::Index<Map> for Slots {
    type Output = Slot;

    fn index(&self, map: Map) -> &Slot {
        &self.0[map as usize]
    }
}

impl Slots {
    /// Whether the channel is anything but its default.
    pub fn uses(&self, map: Map) -> bool {
        self[map].image.is_some() || self[map].factor != map.default_value()
    }
}

impl Textures {
    pub fn new(plan: &Plan, kind: MaterialFile) -> Self {
        let is_own_kind = plan.settings.preset.is_some_and(|preset| preset.material == Some(kind));
        let is_usable = |output: &Output| {
            let is_readable = match output.format {
                Format::Png | Format::Png16 => true,
                Format::Exr => is_own_kind && kind != MaterialFile::Glb,
                Format::Dds => kind == MaterialFile::Tres,
                Format::Raw => false,
            };
            is_readable && (is_own_kind || !output.is_renamed) && output.splat_layers.is_empty()
        };
        let usable = || plan.order.outputs.iter().enumerate().filter(|(_, output)| is_usable(output));
        let whole_ones = usable().filter(|(_, output)| output.is_whole);
        let mut whole: HashMap<_, _> =
            whole_ones.flat_map(|(image, output)| output.maps().map(move |map| (map, image))).collect();
        // An engine finds the alpha nowhere else.
        if whole.get(&Map::Alpha) != whole.get(&Map::BaseColor) {
            whole.remove(&Map::Alpha);
        }
        // Parallax slides along the UVs and would run off the islands of a model, and displacement would tear it.
        let takes_height = |&image: &Image| match kind {
            MaterialFile::Glb => false,
            MaterialFile::Tres => plan.staging.is_none() && plan.order.outputs[image].format != Format::Exr,
            MaterialFile::Mtlx | MaterialFile::Usda => plan.staging.is_none(),
        };
        whole.retain(|map, image| *map != Map::Height || takes_height(image));
        let is_orm = |output: &Output| {
            output.role == "orm" || output.is_presets && output.maps().eq([Map::Ao, Map::Roughness, Map::Metallic])
        };
        Self {
            base_color: whole.get(&Map::BaseColor).copied(),
            orm: usable().find(|(_, output)| is_orm(output)).map(|(image, _)| image),
            normal: whole.get(&Map::Normal).copied(),
            emission: whole.get(&Map::Emission).copied(),
            height: whole.get(&Map::Height).copied(),
            whole: if matches!(kind, MaterialFile::Mtlx | MaterialFile::Usda) { whole } else { HashMap::new() },
        }
    }

    pub fn is_empty(&self) -> bool {
        [self.base_color, self.orm, self.normal, self.emission, self.height].iter().all(Option::is_none)
            && self.whole.is_empty()
    }
}

impl Description {
    pub fn new(survey: &Survey<'_>, ranges: &Ranges, kind: MaterialFile) -> Self {
        let plan = survey.plan;
        let mut textures = Textures::new(plan, kind);
        // The images may be shared with a material that glows, or has holes.
        let is_anothers = |map: Map| plan.order.usage.maps.contains(&map) && !survey.usage.maps.contains(&map);
        textures.emission.take_if(|_| is_anothers(Map::Emission));
        let range = |map: Map| ranges.get(&map.into()).copied().unwrap_or(Range::UNIT);
        let coverage = match textures.base_color {
            Some(image) if plan.order.outputs[image].holds(Map::Alpha) && !is_anothers(Map::Alpha) => {
                let is_binary = survey.extent(Target::PartialAlpha).is_some_and(Extent::is_of_mask);
                if is_binary { Coverage::Mask } else { Coverage::Blend }
            }
            _ => Coverage::Opaque,
        };
        let slot = |map: Map| match survey.factor(map) {
            Some(factor) => Slot { image: None, factor, typical: factor },
            None => {
                let is_own = |output: &Output| output.holds(map) && output.is_presets;
                let factor = [range(map).high; 3];
                let typical = survey.extent(map).map_or(map.default_value(), |extent| extent.middle());
                Slot { image: plan.order.outputs.iter().position(is_own), factor, typical }
            }
        };
        let knows_lobes = plan.order.has_every_lobe && plan.order.engine == kind.engine();
        let needs_image = |map: Map| match map {
            Map::Emission | Map::Alpha => !is_anothers(map),
            _ => !map.may_be_factor() || survey.factor(map).is_none(),
        };
        let stored = textures.whole.iter().filter(|(map, _)| needs_image(**map)).map(|(&map, &image)| {
            let is_srgb = map != Map::Alpha && plan.stores_srgb(&plan.order.outputs[image]);
            (map, Stored { image, range: range(map), is_srgb })
        });
        Self {
            stored: stored.collect(),
            size: plan.job.graph.size.filter(|_| plan.staging.is_none()).map(|_| plan.tile_size()),
            textures,
            emission_strength: range(Map::Emission).high,
            relief: (range(Map::Height).high - range(Map::Height).low) / plan.tile_size().x,
            coverage,
            lobes: knows_lobes.then(|| Slots(Map::ALL.map(slot).into())),
        }
    }
}
