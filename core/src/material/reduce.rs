//! From a shader, seen from one side or from several, to the channels that become maps.

use super::fit::{Rim, fit};
use super::lobes::Sum;
use super::optics::{luminance, step_between};
use super::shader::Weighted;
use super::{Lobes, Map, Principled, Shader};
use crate::kernels::{Mask, Real};
use crate::program::{Float, Vector};

/// The cosines of the angles that a material is looked at from, and the share of a ball's picture that each stands for.
///
/// They are the Gaussian quadrature for the weight 2·cos θ, so the mean is exact for Schlick's fifth power.
pub const SLANTS: [(f32, f32); 3] = [(0.911_412, 0.401_864), (0.590_533, 0.458_482), (0.212_341, 0.139_654)];

/// A material that no longer depends on the view.
#[derive(Clone, Copy)]
pub struct Reduced<'p> {
    /// All but the emission, the height and the alpha.
    pub surface: Principled<'p>,
    /// It gives those three.
    pub mean: Shader<'p>,
    /// How much the roughness matters here, if that differs from place to place.
    pub roughness_weight: Option<Float<'p>>,
}

/// `views` is one shader, or the same number for each of the [`SLANTS`] in turn.
pub fn reduce<'p>(views: &[Shader<'p>]) -> Reduced<'p> {
    let builder = views[0].builder;
    let slant =
        |view: usize| if views.len() == 1 { (2.0 / 3.0, 1.0) } else { SLANTS[view * SLANTS.len() / views.len()] };
    let share = |view: usize| slant(view).1 / views.len().div_ceil(SLANTS.len()) as f32;
    let with_shares = |view: usize| (views[view], builder.literal(share(view)));
    let mean =
        if let [only] = views { *only } else { Shader::mean(&Vec::from_iter((0..views.len()).map(with_shares))) };

    let (layered, layered_weight) = layered_alone(&mean);
    if mean.lobes.is_none() && (views.len() == 1 || mean.layered.is_none()) {
        return Reduced { surface: layered, mean, roughness_weight: layered_weight };
    }

    let lobes: Vec<_> = (0..views.len()).map(|view| (all_lobes(&views[view]), builder.literal(share(view)))).collect();
    let rim_of = |sum: Sum| {
        // Over a ball's picture, 1 − cos θ has a mean of 1/3 and a variance of 1/18.
        let term =
            |view: usize| (lobes[view].0.get(sum), builder.literal(share(view) * (2.0 / 3.0 - slant(view).0) * 18.0));
        let varies = lobes.iter().any(|(other, _)| !other.get(sum).is(lobes[0].0.get(sum)));
        varies.then(|| Vector::combination(&Vec::from_iter((0..views.len()).map(term))))
    };
    let rim = Rim { diffuse: rim_of(Sum::Diffuse), glossy: rim_of(Sum::Glossy).map(luminance) };
    let (fitted, fitted_weight) =
        fit(&Lobes::mean(&lobes), rim, mean.layered.map_or(Principled::new(builder), |_| layered));

    let (surface, weight) = match (mean.layered, need_for_fit(&mean, rim)) {
        (None, _) => (fitted, Some(fitted_weight)),
        (Some(_), None) => (layered, layered_weight),
        (Some(_), Some(need)) if need.constant() == Some(1.0) => (fitted, Some(fitted_weight)),
        (Some(_), Some(need)) => {
            (Principled::mean(&[(layered, need.one_minus()), (fitted, need)]), Some(fitted_weight))
        }
    };
    Reduced { surface, mean, roughness_weight: weight.filter(|weight| !weight.is_uniform()) }
}

/// 0 where the mean of the layered shaders is the whole truth, so that they keep their very values there. It is 1 where
/// other lobes lie over them, or their look changes with the view.
fn need_for_fit<'p>(mean: &Shader<'p>, rim: Rim<'p>) -> Option<Float<'p>> {
    let for_lobes = mean.lobes.map(|lobes| (lobes.weight * 200.0).saturate());
    let rims = [rim.diffuse.map(Vector::greatest), rim.glossy].into_iter().flatten();
    rims.map(|rim| step_between(rim, 0.05, 0.1)).chain(for_lobes).reduce(Real::max)
}

fn all_lobes<'p>(shader: &Shader<'p>) -> Lobes<'p> {
    let one = shader.builder.literal(1.0);
    let layered = shader.layered.map(|layered| (Lobes::of(&layered.part), layered.weight));
    let terms = [layered, shader.lobes.map(|lobes| (lobes.part, one)), Some((Lobes::none(shader.builder), one))];
    Lobes::sum(&Vec::from_iter(terms.into_iter().flatten()))
}

/// The layered shaders, as dim as their weight makes them; and that weight, if it varies.
fn layered_alone<'p>(shader: &Shader<'p>) -> (Principled<'p>, Option<Float<'p>>) {
    let [zero, one] = [0.0, 1.0].map(|value| shader.builder.literal(value));
    let Some(Weighted { part: mut surface, weight }) = shader.layered else {
        return (Principled::new(shader.builder).with(Map::Roughness, one).with(Map::Specular, zero), None);
    };
    if weight.as_literal() == Some(1.0) {
        return (surface, None);
    }
    let is_there = weight.greater(0.0);
    for (map, otherwise) in
        [(Map::Metallic, 0.0), (Map::Roughness, 1.0), (Map::Ior, 1.5), (Map::ThinFilm, 0.0), (Map::Ao, 1.0)]
    {
        if surface.has(map) && !(map == Map::Ior && surface.get(map).is_uniform()) {
            surface = surface.with(map, is_there.select(surface.number(map), otherwise));
        }
    }
    surface = surface.with(Map::BaseColor, surface.get(Map::BaseColor) * weight);
    for map in [Map::Specular, Map::Coat, Map::Sheen, Map::Subsurface] {
        if map == Map::Specular || surface.has(map) {
            surface = surface.with(map, (surface.number(map) * weight).min(1.0));
        }
    }
    (surface, Some(weight).filter(|weight| !weight.is_uniform()))
}
