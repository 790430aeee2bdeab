//! How much light each kind of lobe gives back.
//!
//! An *albedo* here is what a ball of the material returns of an even white light, on average over its picture. A *rim* is
//! how fast that rises toward the ball's edge: the slope of the best line against 1 − cos θ. The curves are fitted to
//! such balls in Cycles.

use crate::kernels::{Mask, Real};
use crate::program::{Float, Vector};

/// What a surface with an index of refraction of 1.5 reflects face on.
pub const USUAL_REFLECTANCE: f32 = 0.04;
/// The albedo of such a surface's reflection, if it is smooth.
pub const USUAL_ALBEDO: f32 = 0.09;
/// The rim of a Fresnel reflection, for each unit that it adds to the albedo.
pub const RIM_OF_FRESNEL: f32 = 5.8;

/// What a non-metal reflects face on.
pub fn reflectance_of(ior: Float<'_>) -> Float<'_> {
    let ratio = (ior - 1.0).safe_div(ior + 1.0);
    ratio * ratio
}

/// The share of unpolarised light that a non-metal reflects.
pub fn fresnel<'p>(cosine: Float<'p>, ior: Float<'p>) -> Float<'p> {
    let c = cosine.abs();
    let g_squared = ior * ior - 1.0 + cosine * cosine;
    let g = g_squared.max(0.0).sqrt();
    let a = (g - c) / (g + c);
    let b = (c * (g + c) - 1.0) / (c * (g - c) + 1.0);
    g_squared.greater(0.0).select(a * a * (b * b + 1.0) * 0.5, 1.0)
}

/// How the tiny mirrors of a rough surface are spread.
#[derive(Clone, Copy, PartialEq)]
pub enum Microfacets {
    /// GGX, with the light that bounces between them. This is what the maps describe.
    MultipleGgx,
    Ggx,
    Beckmann,
    AshikhminShirley,
}

impl Microfacets {
    pub fn albedo<'p>(self, color: Vector<'p>, roughness: Float<'p>) -> Vector<'p> {
        let escaping = self.escaping(roughness);
        match self {
            // Each further bounce is tinted once more: a geometric series.
            Self::MultipleGgx => {
                color.map(|color| color * escaping / (color.min(1.0) * escaping.one_minus()).one_minus())
            }
            _ => color * escaping,
        }
    }

    /// The roughness at which GGX, with its long tails, looks most alike.
    pub fn ggx_roughness(self, roughness: Float<'_>) -> Float<'_> {
        match self {
            Self::MultipleGgx | Self::Ggx => roughness,
            Self::Beckmann | Self::AshikhminShirley => roughness * 0.9,
        }
    }

    /// The share of the light that leaves after one bounce.
    fn escaping(self, roughness: Float<'_>) -> Float<'_> {
        let squared = roughness * roughness;
        let lost_for_each_escaping = match self {
            Self::MultipleGgx | Self::Ggx => squared * roughness * roughness.mul_add(0.7, 0.75),
            Self::Beckmann => squared * squared * 0.5,
            Self::AshikhminShirley => squared * (squared * squared * roughness).mul_add(2.2, 1.0),
        };
        roughness.lift(1.0) / (lost_for_each_escaping + 1.0)
    }
}

/// The color of the metal that has this albedo.
pub fn metal_color<'p>(albedo: Vector<'p>, roughness: Float<'p>) -> Vector<'p> {
    let escaping = Microfacets::MultipleGgx.escaping(roughness);
    albedo.map(|albedo| albedo / albedo.mul_add(escaping.one_minus(), escaping))
}

/// How much the brighter reflection at a slant adds to the albedo of a usual non-metal.
pub fn fresnel_gain(roughness: Float<'_>) -> Float<'_> {
    roughness.lift(USUAL_ALBEDO - USUAL_REFLECTANCE) / (roughness * roughness * roughness.mul_add(6.5, 1.3) + 1.0)
}

/// The albedo of a full clear coat.
pub fn coat_albedo(roughness: Float<'_>) -> Float<'_> {
    Microfacets::Ggx.escaping(roughness).mul_add(USUAL_REFLECTANCE, fresnel_gain(roughness))
}

/// The albedo of a white sheen.
pub fn sheen_albedo(roughness: Float<'_>) -> Float<'_> {
    roughness * roughness * 0.46
}

/// The albedo of a matte surface with pits, as Oren and Nayar describe it.
pub fn pitted_albedo<'p>(color: Vector<'p>, roughness: Float<'p>) -> Vector<'p> {
    // What the pits keep of the first bounce. A bright color gets most of it back in the next ones.
    let trapped = roughness.saturate() * 0.19;
    color.map(|color| color * trapped.one_minus() / (color.min(1.0) * trapped).one_minus())
}

/// How bright a color looks.
pub fn luminance(color: Vector<'_>) -> Float<'_> {
    let Vector([red, green, blue]) = color;
    if red.is(green) && green.is(blue) { red } else { color.dot(red.origin().vector([0.2126, 0.7152, 0.0722])) }
}

/// 0 up to `low` and 1 from `high` on, with an S-curve between.
pub fn step_between(value: Float<'_>, low: f32, high: f32) -> Float<'_> {
    ((value - low) / (high - low)).saturate().ease()
}
