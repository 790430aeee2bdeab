//! The ways in which a surface gives light back, each as sums that mixing and adding shaders simply add up.

use super::optics::{self, Microfacets, luminance};
use super::principled::LEAST_WEIGHT;
use super::{Map, Principled, Stretch};
use crate::kernels::Real;
use crate::program::{Builder, Float, Vector};

/// How much glass counts toward the roughness, beside a mirror's 1.
const WEIGHT_OF_GLASS: f32 = 0.5;

/// One sum over all the lobes. A glossy lobe's *weight* is the luminance of its albedo, and *r* is its roughness.
#[derive(Clone, Copy)]
pub(super) enum Sum {
    /// The albedo of the matte lobes.
    Diffuse,
    /// Their normals, each times its luminance.
    DiffuseNormal,
    /// What shines through a thin sheet.
    Translucent,
    /// The albedo of the glossy lobes.
    Glossy,
    /// Each albedo times its r.
    GlossyTimesRoughness,
    /// The rim that the lobes have of themselves, without a Fresnel node.
    GlossyRim,
    /// The weights, which take in glass.
    Weight,
    /// Each weight times r, r² and r³.
    RoughnessMoments,
    /// Each weight times its normal.
    GlossyNormal,
    /// That, times r.
    GlossyNormalTimesRoughness,
    /// Each weight times its [`Stretch::doubled`].
    Stretch,
    /// Each weight times its [`Stretch::hint`].
    StretchHint,
    /// The share of the surface that is glass.
    Glass,
    /// Each share times its base color.
    GlassColor,
    /// Each share times its r.
    GlassRoughness,
    /// The albedo of the fuzz.
    Sheen,
    /// Each luminance times its roughness.
    SheenRoughness,
}

const SUM_COUNT: usize = Sum::SheenRoughness as usize + 1;

/// Any number of lobes, laid over each other.
#[derive(Clone, Copy)]
pub struct Lobes<'p> {
    builder: &'p Builder,
    /// None where no lobe adds to it. A number is held three times over.
    sums: [Option<Vector<'p>>; SUM_COUNT],
    /// How many are glossy or glass.
    pub(super) glossy_count: usize,
}

impl<'p> Lobes<'p> {
    pub fn none(builder: &'p Builder) -> Self {
        Self { builder, sums: [None; SUM_COUNT], glossy_count: 0 }
    }

    pub fn diffuse(albedo: Vector<'p>, normal: Vector<'p>) -> Self {
        Self::none(albedo.builder())
            .with(Sum::Diffuse, albedo)
            .with(Sum::DiffuseNormal, normal * (luminance(albedo) + LEAST_WEIGHT))
    }

    pub fn translucent(color: Vector<'p>, normal: Vector<'p>) -> Self {
        Self::none(color.builder())
            .with(Sum::Translucent, color)
            .with(Sum::DiffuseNormal, normal * (luminance(color) + LEAST_WEIGHT))
    }

    /// A GGX reflection that is as strong from every side.
    pub fn glossy(albedo: Vector<'p>, roughness: Float<'p>, normal: Vector<'p>, stretch: Option<Stretch<'p>>) -> Self {
        let weight = luminance(albedo);
        let lobes = Self::rough(weight, roughness, normal)
            .with(Sum::Glossy, albedo)
            .with(Sum::GlossyTimesRoughness, albedo * roughness);
        stretch.map_or(lobes, |Stretch { doubled, hint }| {
            lobes.with(Sum::Stretch, doubled * weight).with(Sum::StretchHint, hint * weight)
        })
    }

    pub fn sheen(albedo: Vector<'p>, roughness: Float<'p>, normal: Vector<'p>) -> Self {
        let weight = luminance(albedo);
        Self::none(albedo.builder())
            .with(Sum::Sheen, albedo)
            .with(Sum::SheenRoughness, weight * roughness)
            .with(Sum::DiffuseNormal, normal * (weight + LEAST_WEIGHT))
    }

    /// With each normal changed by a linear function.
    pub(super) fn turned(mut self, turn: &dyn Fn(Vector<'p>) -> Vector<'p>) -> Self {
        for sum in [Sum::DiffuseNormal, Sum::GlossyNormal, Sum::GlossyNormalTimesRoughness] {
            self.sums[sum as usize] = self.sums[sum as usize].map(turn);
        }
        self
    }

    /// Glass over this share of the surface. It has its own reflection.
    fn glass(share: Float<'p>, color: Vector<'p>, roughness: Float<'p>, normal: Vector<'p>) -> Self {
        Self::rough(share * WEIGHT_OF_GLASS, roughness, normal)
            .with(Sum::Glass, share)
            .with(Sum::GlassColor, color * share)
            .with(Sum::GlassRoughness, roughness * share)
    }

    fn rough(weight: Float<'p>, roughness: Float<'p>, normal: Vector<'p>) -> Self {
        let first = weight * roughness;
        let second = first * roughness;
        Self { glossy_count: 1, ..Self::none(weight.origin()) }
            .with(Sum::Weight, weight)
            .with(Sum::RoughnessMoments, Vector([first, second, second * roughness]))
            .with(Sum::GlossyNormal, normal * weight)
            .with(Sum::GlossyNormalTimesRoughness, normal * first)
    }

    /// The layers of a surface, from the top down. Each gets the light that those above it let through.
    pub(super) fn of(surface: &Principled<'p>) -> Self {
        let color = surface.get(Map::BaseColor).saturated();
        let [metallic, roughness] = [Map::Metallic, Map::Roughness].map(|map| surface.number(map).saturate());
        let normal = surface.get(Map::Normal);
        let mut layers = Vec::new();
        let mut light = roughness.lift(1.0);

        if surface.has(Map::Sheen) {
            let roughness = surface.number(Map::SheenRoughness).saturate();
            let albedo = surface.get(Map::SheenTint) * (surface.number(Map::Sheen) * optics::sheen_albedo(roughness));
            layers.push((Self::sheen(albedo, roughness, normal), light));
            light = light * albedo.greatest().one_minus();
        }
        if surface.has(Map::Coat) {
            let roughness = surface.number(Map::CoatRoughness).saturate();
            let albedo = optics::coat_albedo(roughness);
            let coat = Self::glossy(albedo.into(), roughness, surface.get(Map::CoatNormal), None)
                .with(Sum::GlossyRim, optics::fresnel_gain(roughness) * optics::RIM_OF_FRESNEL);
            layers.push((coat, light * surface.number(Map::Coat)));
            light = light * (albedo * surface.number(Map::Coat)).one_minus();
        }
        let mut opaque = metallic.one_minus();
        if surface.has(Map::Transmission) {
            let glass = opaque * surface.number(Map::Transmission).saturate();
            layers.push((Self::glass(glass, color, roughness, normal), light));
            opaque = opaque - glass;
        }

        let strength = (surface.number(Map::Specular) * 2.0).max(0.0);
        let face_on = surface.get(Map::SpecularTint) * (optics::reflectance_of(surface.number(Map::Ior)) * strength);
        let gain = optics::fresnel_gain(roughness) * strength.min(1.0);
        let reflection = Microfacets::MultipleGgx.albedo(face_on.saturated(), roughness) + Vector::splat(gain);
        let metal = Microfacets::MultipleGgx.albedo(color, roughness);
        let glossy = Self::glossy(metal * metallic + reflection * opaque, roughness, normal, surface.stretch())
            .with(Sum::GlossyRim, gain * opaque * optics::RIM_OF_FRESNEL);
        layers.push((glossy, light));
        layers.push((Self::diffuse(color * reflection.greatest().one_minus().max(0.0), normal), light * opaque));
        Self::sum(&layers)
    }

    /// There must be at least one term.
    pub fn sum(terms: &[(Self, Float<'p>)]) -> Self {
        let sum = |index: usize| {
            let terms: Vec<_> =
                terms.iter().filter_map(|(lobes, weight)| Some((lobes.sums[index]?, *weight))).collect();
            (!terms.is_empty()).then(|| Vector::combination(&terms))
        };
        let glossy_count = terms.iter().fold(0, |count, (lobes, _)| lobes.glossy_count.saturating_add(count));
        Self { sums: std::array::from_fn(sum), glossy_count, ..terms[0].0 }
    }

    /// [`Lobes::sum`] of the same lobes from several sides, with shares that add up to 1.
    pub(super) fn mean(views: &[(Self, Float<'p>)]) -> Self {
        let first = views[0].0;
        let mut mean = Self { glossy_count: first.glossy_count, ..Self::sum(views) };
        for (index, sum) in first.sums.into_iter().enumerate() {
            let is_same = |other: Option<Vector<'p>>| other.zip(sum).is_some_and(|(other, sum)| other.is(sum));
            if views.iter().all(|(lobes, _)| is_same(lobes.sums[index])) {
                mean.sums[index] = sum;
            }
        }
        mean
    }

    fn with(mut self, sum: Sum, value: impl Into<Vector<'p>>) -> Self {
        self.sums[sum as usize] = Some(value.into());
        self
    }

    pub(super) fn has(&self, sum: Sum) -> bool {
        self.sums[sum as usize].is_some()
    }

    pub(super) fn get(&self, sum: Sum) -> Vector<'p> {
        self.sums[sum as usize].unwrap_or_else(|| self.builder.vector([0.0; 3]))
    }

    pub(super) fn number(&self, sum: Sum) -> Float<'p> {
        self.get(sum).0[0]
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Vector<'p>> {
        self.sums.iter_mut().flatten()
    }
}
