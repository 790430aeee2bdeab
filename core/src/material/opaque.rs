//! Says a matte color and one reflection in an engine's terms: base color, metallic, specular level and tint.

use super::optics::{self, luminance, step_between};
use super::principled::LEAST_WEIGHT;
use super::{Map, Principled};
use crate::kernels::Real;
use crate::program::{Float, Vector};

/// A matte lobe and one glossy lobe, either of which may be missing.
pub struct Opaque<'p> {
    pub diffuse: Option<Vector<'p>>,
    pub glossy: Option<Vector<'p>>,
    pub glossy_rim: Float<'p>,
    pub roughness: Float<'p>,
}

impl<'p> Opaque<'p> {
    /// The surface with the base color, metallic, specular level and tint of these lobes.
    pub fn described(&self, surface: Principled<'p>) -> Principled<'p> {
        /// The share of a usual non-metal's reflection that it owes to its edge.
        const MOST_FROM_EDGE: f32 = 0.6;

        let zero = self.roughness.lift(0.0);
        let reflection = self.glossy.map(|albedo| optics::metal_color(albedo, self.roughness));
        let (diffuse, reflection) = match (self.diffuse, reflection) {
            (Some(diffuse), Some(reflection)) => (diffuse, reflection),
            (None, Some(reflection)) => {
                return surface.with(Map::BaseColor, reflection).with(Map::Metallic, zero.lift(1.0));
            }
            (diffuse, None) => {
                let color = diffuse.unwrap_or(zero.into());
                return surface.with(Map::BaseColor, color).with(Map::Metallic, zero).with(Map::Specular, zero);
            }
        };

        let metal_share = metal_share(diffuse, reflection);
        let metal = reflection * metal_share;
        let metallic = luminance(metal).safe_div(luminance(reflection + diffuse));
        let per_non_metal = metal_share.one_minus() / metallic.one_minus().max(1e-4);
        let reflection = reflection * per_non_metal;

        // The level gives the reflection at the edge, and with the tint that in the middle, which can be no greater.
        let full_gain = optics::fresnel_gain(self.roughness);
        let rim = self.glossy_rim * per_non_metal / (full_gain * optics::RIM_OF_FRESNEL);
        let level = rim.min(luminance(reflection) / full_gain * MOST_FROM_EDGE).max(reflection.greatest()).min(1.0);
        let gain = full_gain * level;
        let face_on = reflection.map(|mean| (mean - gain).max(mean * (1.0 - MOST_FROM_EDGE)) / gain.one_minus());
        // An index of 1 would reflect nothing, whatever the tint.
        let ior = surface.number(Map::Ior).max(1.1);
        let usual = optics::reflectance_of(ior) * level;
        let tint = face_on.map(|face_on| (face_on + LEAST_WEIGHT * 0.1) / (usual + LEAST_WEIGHT * 0.1));

        let shade =
            optics::Microfacets::MultipleGgx.albedo(reflection, self.roughness).greatest() * metallic.one_minus();
        let color = (diffuse + metal).map(|albedo| albedo / shade.one_minus().max(0.02));
        (surface.with(Map::BaseColor, color.saturated()))
            .with(Map::Metallic, metallic)
            .with(Map::Ior, ior)
            .with(Map::Specular, level * 0.5)
            .with(Map::SpecularTint, tint)
    }
}

/// How much of a reflection is a metal's, where the rest is a non-metal's.
///
/// A metal's reflection has to share the base color with the matte lobe. So it is one only if it is too bright for a
/// non-metal, and either has the matte lobe's hue or far outshines it.
fn metal_share<'p>(diffuse: Vector<'p>, reflection: Vector<'p>) -> Float<'p> {
    let hue = |color: Vector<'p>| color.map(|channel| channel.safe_div(color.total()));
    let hue_distance = (hue(diffuse) - hue(reflection)).map(Real::abs).total() * 0.5;
    let agrees = step_between(hue_distance, 0.2, 0.05);
    let dominance = reflection.greatest().safe_div(reflection.greatest() + diffuse.greatest());
    let dominates = step_between(dominance, 0.7, 0.9);
    step_between(reflection.greatest(), 0.15, 0.3) * agrees.max(dominates)
}
