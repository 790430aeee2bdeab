//! What a material file is told about the images of a bake.

use super::factors::Survey;
use super::outputs::Output;
use super::preset::MaterialFile;
use super::ranges::{Range, Ranges};
use super::{Format, Plan};
use crate::compile::Target;
use crate::files::safe_name;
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
        let find = |suffix: &str| {
            let name = format!("{}_{suffix}", safe_name(&plan.job.graph.name));
            plan.order.outputs.iter().position(|output| {
                let is_png = matches!(output.format, Format::Png | Format::Png16);
                output.name() == name
                    && (is_png || is_own_kind && kind == MaterialFile::Tres && output.format == Format::Exr)
            })
        };
        // Parallax slides along the UVs, and would run off the islands of a model.
        let has_parallax = kind == MaterialFile::Tres && plan.staging.is_none();
        Self {
            base_color: find(Map::BaseColor.key()),
            orm: find("orm"),
            normal: find(Map::Normal.key()),
            emission: find(Map::Emission.key()),
            height: find(Map::Height.key())
                .filter(|&image| has_parallax && plan.order.outputs[image].format != Format::Exr),
        }
    }

    pub fn is_empty(&self) -> bool {
        [self.base_color, self.orm, self.normal, self.emission, self.height].iter().all(Option::is_none)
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
                let is_binary = survey.extent(Target::PartialAlpha).is_some_and(|extent| extent.range().high < 0.01);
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
        let knows_lobes = plan.order.has_every_lobe && plan.order.engine == kind.preset().map(|preset| preset.engine);
        Self {
            textures,
            emission_strength: range(Map::Emission).high,
            // The plane is 2 wide.
            relief: (range(Map::Height).high - range(Map::Height).low) / 2.0,
            coverage,
            lobes: knows_lobes.then(|| Slots(Map::ALL.map(slot).into())),
        }
    }
}
