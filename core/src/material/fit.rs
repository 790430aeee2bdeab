//! Finds the channels of the one layered surface that looks most like some lobes.
//!
//! It peels the layers off from the top: sheen, coat, glass, and then the base. Each takes the part of the light that it
//! can give, and what lies under it is brightened by as much as it shades.

use super::lobes::Sum;
use super::opaque::Opaque;
use super::optics::{self, luminance, step_between};
use super::principled::LEAST_WEIGHT;
use super::{Lobes, Map, Principled, Stretch};
use crate::kernels::{Mask, Real};
use crate::program::{Float, Truth, Vector};

/// How the Fresnel and Layer Weight nodes make the lobes brighten toward the edge. See [`optics`].
#[derive(Clone, Copy)]
pub struct Rim<'p> {
    pub diffuse: Option<Vector<'p>>,
    pub glossy: Option<Float<'p>>,
}

/// One glossy lobe, or several that are taken as one.
#[derive(Clone, Copy)]
struct Gloss<'p> {
    albedo: Vector<'p>,
    weight: Float<'p>,
    roughness: Float<'p>,
    /// Times the weight.
    normal: Vector<'p>,
}

/// The mean roughness of lobes with this sum of weights times roughnesses. With no gloss at all, a surface is chalk.
fn mean_roughness<'p>(sum: Float<'p>, weight: Float<'p>) -> Float<'p> {
    ((sum + LEAST_WEIGHT * 0.1) / (weight + LEAST_WEIGHT * 0.1)).saturate()
}

/// What the layers so far have left for those under them.
struct Remainder<'p> {
    surface: Principled<'p>,
    diffuse: Vector<'p>,
    gloss: Gloss<'p>,
    glossy_rim: Float<'p>,
    /// The share of the light that gets this far.
    light: Float<'p>,
}

/// The surface, and how much its roughness matters. Channels that no lobe has a say in stay as they are in `layered`.
pub fn fit<'p>(lobes: &Lobes<'p>, rim: Rim<'p>, layered: Principled<'p>) -> (Principled<'p>, Float<'p>) {
    let weight = lobes.number(Sum::Weight).max(0.0);
    let fitted = [Map::Specular, Map::SpecularTint, Map::Coat, Map::Sheen, Map::Anisotropy];
    let mut remainder = Remainder {
        surface: fitted.into_iter().fold(layered, Principled::without),
        diffuse: lobes.get(Sum::Diffuse).at_least_zero(),
        gloss: Gloss {
            albedo: lobes.get(Sum::Glossy).at_least_zero(),
            weight,
            roughness: mean_roughness(lobes.number(Sum::RoughnessMoments), weight),
            normal: lobes.get(Sum::GlossyNormal),
        },
        glossy_rim: lobes.number(Sum::GlossyRim) + rim.glossy.unwrap_or(weight.lift(0.0)),
        light: weight.lift(1.0),
    };
    remainder.add_translucency(lobes);
    remainder.take_sheen(lobes, rim);
    if lobes.glossy_count > 1 {
        remainder.take_coat(lobes);
    }
    let roughness_weight = remainder.gloss.weight;
    (remainder.into_base(lobes), roughness_weight)
}

impl<'p> Remainder<'p> {
    /// A sheet shows what passes it twice: in through the front, and out again after bouncing about inside.
    fn add_translucency(&mut self, lobes: &Lobes<'p>) {
        if !lobes.has(Sum::Translucent) {
            return;
        }
        let passing = lobes.get(Sum::Translucent).at_least_zero();
        let returning = passing.zip(self.diffuse, |passing, diffuse| passing * passing / diffuse.one_minus().max(0.1));
        let share = luminance(passing).safe_div(luminance(passing + self.diffuse));
        self.surface = self.surface.with(Map::Subsurface, share.max(self.surface.number(Map::Subsurface)));
        self.diffuse = self.diffuse + returning;
    }

    /// From the Sheen BSDFs, and from a matte color that brightens toward the edge.
    fn take_sheen(&mut self, lobes: &Lobes<'p>, rim: Rim<'p>) {
        /// The sheen whose profile is most like the Layer Weight node's Facing.
        const ROUGHNESS_FOR_RIM: f32 = 0.6;

        if !lobes.has(Sum::Sheen) && rim.diffuse.is_none() {
            return;
        }
        let mut albedo = lobes.get(Sum::Sheen).at_least_zero();
        let mut roughness_sum = lobes.number(Sum::SheenRoughness);
        if let Some(diffuse_rim) = rim.diffuse {
            let from_rim =
                self.tint_for(diffuse_rim, rim.glossy) * optics::sheen_albedo(self.light.lift(ROUGHNESS_FOR_RIM));
            let from_rim = from_rim.zip(self.diffuse, Real::min);
            self.diffuse = self.diffuse - from_rim;
            albedo = albedo + from_rim;
            roughness_sum = luminance(from_rim).mul_add(ROUGHNESS_FOR_RIM, roughness_sum);
        }
        let roughness = (roughness_sum + LEAST_WEIGHT * ROUGHNESS_FOR_RIM) / (luminance(albedo) + LEAST_WEIGHT);
        let of_white = optics::sheen_albedo(roughness).max(1e-3);
        let color = albedo.map(|albedo| (albedo / of_white).min(1.0));
        let strength = color.greatest();
        self.surface = (self.surface.with(Map::Sheen, strength))
            .with(Map::SheenTint, color.map(|color| (color + LEAST_WEIGHT) / (strength + LEAST_WEIGHT)))
            .with(Map::SheenRoughness, roughness);
        // Fuzz that is brighter than any engine's is matte.
        self.diffuse = self.diffuse + (albedo - color * of_white);
        self.light = (strength * of_white).one_minus();
    }

    /// The color of the sheen that gives the matte lobes this rim.
    fn tint_for(&self, diffuse_rim: Vector<'p>, glossy_rim: Option<Float<'p>>) -> Vector<'p> {
        /// That of a white sheen.
        const FULL_RIM: f32 = 0.52;
        /// A fainter one is not worth a lobe.
        const LEAST_RIM: f32 = 0.03;

        // A reflection that grows toward the edge dims the color under it there, and the base layer does that itself.
        let dimming = glossy_rim.map(|rim| self.diffuse * (rim / luminance(self.gloss.albedo).one_minus().max(0.1)));
        let rim = dimming.map_or(diffuse_rim, |dimming| diffuse_rim + dimming);
        let gain = rim * (step_between(rim.greatest(), LEAST_RIM, 2.0 * LEAST_RIM) / FULL_RIM);
        // Fuzz hides the color under it as much as its brightest channel shows.
        let hiding = gain.zip(self.diffuse, |gain, color| gain / color.one_minus().max(0.1)).greatest().saturate();
        (gain + self.diffuse * hiding).saturated()
    }

    /// Where the lobes are of two clearly different roughnesses, a coat takes the white part of the smoother.
    fn take_coat(&mut self, lobes: &Lobes<'p>) {
        let [smooth, rough] = split_by_roughness(lobes, self.gloss);
        let mut coat = smooth;
        let mut under = rough;
        if lobes.has(Sum::Glass) {
            // Glass has to keep the base's roughness, so a haze over it is the coat.
            let glass = lobes.number(Sum::Glass);
            let is_smooth_glass = glass.greater(0.5)
                & lobes.number(Sum::GlassRoughness).less(glass * (smooth.roughness + rough.roughness) * 0.5);
            coat = Gloss::select(is_smooth_glass, rough, smooth);
            under = Gloss::select(is_smooth_glass, smooth, rough);
        }
        let is_distinct = step_between(rough.roughness - smooth.roughness, 0.08, 0.2)
            * step_between(under.weight.safe_div(self.gloss.weight), 0.02, 0.1);
        let full = optics::coat_albedo(coat.roughness) * self.light;
        let strength = (coat.albedo.least() / full).saturate() * is_distinct;
        self.surface = (self.surface.with(Map::Coat, strength)).with(Map::CoatRoughness, coat.roughness).with(
            Map::CoatNormal,
            Vector::select(strength.greater(1e-3), coat.normal.unit(), self.gloss.normal.unit()),
        );

        let taken = (strength * full).min(coat.weight);
        let weight = (self.gloss.weight - taken).max(0.0);
        let roughness_sum = self.gloss.roughness * self.gloss.weight - coat.roughness * taken;
        self.gloss = Gloss {
            albedo: (self.gloss.albedo - Vector::splat(taken)).at_least_zero(),
            weight,
            roughness: mean_roughness(roughness_sum, weight),
            normal: self.gloss.normal - coat.normal * taken.safe_div(coat.weight),
        };
        self.glossy_rim = self.glossy_rim - strength * optics::fresnel_gain(coat.roughness) * optics::RIM_OF_FRESNEL;
        self.light = self.light - taken;
    }

    fn into_base(self, lobes: &Lobes<'p>) -> Principled<'p> {
        let Self { surface, diffuse, gloss, glossy_rim, light } = self;
        let glass = lobes.has(Sum::Glass).then(|| (lobes.number(Sum::Glass) / light).saturate());
        let gain = light.lift(1.0) / glass.map_or(light, |glass| (light * glass.one_minus()).max(1e-3));
        let opaque = Opaque {
            diffuse: (lobes.has(Sum::Diffuse) || lobes.has(Sum::Translucent) || lobes.has(Sum::Sheen))
                .then(|| diffuse * gain),
            glossy: lobes.has(Sum::Glossy).then(|| (gloss.albedo * gain).saturated()),
            glossy_rim: glossy_rim * gain,
            roughness: gloss.roughness,
        };
        // A reflection shows a tilt more than a matte color does.
        let normal = lobes.get(Sum::DiffuseNormal) + gloss.normal * 2.0;
        let mut surface =
            opaque.described(surface).with(Map::Roughness, gloss.roughness).with(Map::Normal, normal.unit());
        if lobes.has(Sum::Stretch) {
            let [doubled, hint] = [Sum::Stretch, Sum::StretchHint].map(|sum| lobes.get(sum));
            let doubled = doubled.map(|component| component.safe_div(lobes.number(Sum::Weight)));
            surface = surface.with_stretch(Stretch { doubled, hint });
        }
        glass.map_or(surface, |glass| with_glass(surface, glass, lobes))
    }
}

/// The opaque surface with glass over this share of it.
fn with_glass<'p>(opaque: Principled<'p>, glass: Float<'p>, lobes: &Lobes<'p>) -> Principled<'p> {
    // Glass that is added to glass is brighter, and not more glass.
    let color = lobes.get(Sum::GlassColor).map(|color| color.safe_div(lobes.number(Sum::Glass).min(1.0))).saturated();
    let metallic = opaque.number(Map::Metallic) * glass.one_minus();
    let matte = (metallic.one_minus() - glass).max(0.0);
    let share_of_matte = matte / (matte + glass + LEAST_WEIGHT);
    let white = glass.origin().vector([1.0; 3]);
    (opaque.with(Map::BaseColor, opaque.get(Map::BaseColor).lerp(color, glass)))
        .with(Map::Metallic, metallic)
        .with(Map::Transmission, glass.safe_div(metallic.one_minus()).saturate())
        .with(Map::Specular, glass.lift(0.5).lerp(opaque.number(Map::Specular), share_of_matte))
        .with(Map::SpecularTint, white.lerp(opaque.get(Map::SpecularTint), share_of_matte))
}

impl<'p> Gloss<'p> {
    fn select(condition: Truth<'p>, if_true: Self, if_false: Self) -> Self {
        Self {
            albedo: Vector::select(condition, if_true.albedo, if_false.albedo),
            weight: condition.select(if_true.weight, if_false.weight),
            roughness: condition.select(if_true.roughness, if_false.roughness),
            normal: Vector::select(condition, if_true.normal, if_false.normal),
        }
    }
}

/// The smoother and the rougher of the two lobes that have the same first three moments of roughness as `all`.
///
/// This is a two-point Gaussian quadrature. If there are just two lobes, it finds those very ones.
fn split_by_roughness<'p>(lobes: &Lobes<'p>, all: Gloss<'p>) -> [Gloss<'p>; 2] {
    /// Below this, a variance is rounding.
    const LEAST_VARIANCE: f32 = 1e-5;

    let Vector([mean, second, third]) = lobes.get(Sum::RoughnessMoments).map(|moment| moment.safe_div(all.weight));
    let variance = (second - mean * mean).max(0.0) + LEAST_VARIANCE;
    let skew = (third - mean * (second * 3.0 - mean * mean * 2.0)) / variance;
    let gap = (skew * skew + variance * 4.0).sqrt();
    let low = mean + (skew - gap) * 0.5;
    let high = low + gap;

    // A sum is split so that the sum times the roughness comes out right too.
    let smooth_part =
        |sum: Vector<'p>, times_roughness: Vector<'p>| (sum * high - times_roughness).map(|part| part / gap);
    let albedo =
        smooth_part(all.albedo, lobes.get(Sum::GlossyTimesRoughness)).at_least_zero().zip(all.albedo, Real::min);
    let smooth = Gloss {
        albedo,
        weight: all.weight * ((high - mean) / gap),
        roughness: low.saturate(),
        normal: smooth_part(all.normal, lobes.get(Sum::GlossyNormalTimesRoughness)),
    };
    let rough = Gloss {
        albedo: all.albedo - smooth.albedo,
        weight: all.weight - smooth.weight,
        roughness: high.saturate(),
        normal: all.normal - smooth.normal,
    };
    [smooth, rough]
}
