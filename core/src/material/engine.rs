//! Which channels each engine has, and the nearest look in those for the rest.

use super::optics::{self, USUAL_REFLECTANCE, luminance};
use super::{Map, Principled};
use crate::kernels::Real;
use crate::program::{Float, Vector};

/// A renderer that maps are made for.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    Gltf,
    Godot,
    UnityUrp,
    UnityHdrp,
    Unreal,
    OpenPbr,
    /// UsdPreviewSurface.
    Usd,
}

impl Engine {
    fn name(self) -> &'static str {
        match self {
            Self::Gltf => "glTF",
            Self::Godot => "Godot",
            Self::UnityUrp => "Unity URP",
            Self::UnityHdrp => "Unity HDRP",
            Self::Unreal => "Unreal",
            Self::OpenPbr => "OpenPBR",
            Self::Usd => "USD's preview surface",
        }
    }

    /// Of the channels that may be factors, those that it has no place for. A lobe takes along those that describe it.
    fn lacking(self) -> &'static [Map] {
        use Map::*;
        match self {
            Self::Gltf => &[Subsurface],
            Self::Godot => &[SpecularTint, CoatNormal, Thickness, Absorption, ThinFilm, SubsurfaceRadius],
            Self::UnityUrp | Self::Usd => {
                &[Specular, SpecularTint, Ior, CoatNormal, Sheen, Transmission, Anisotropy, ThinFilm, Subsurface]
            }
            Self::UnityHdrp => &[Specular, SpecularTint, CoatRoughness, CoatNormal, Sheen],
            Self::Unreal => &[SpecularTint, Thickness, Absorption, ThinFilm, SheenRoughness],
            Self::OpenPbr => &[Thickness, Absorption],
        }
    }

    /// What to tell the user, if the surface has lobes that this engine lacks.
    pub fn note_on(self, surface: &Principled<'_>) -> Option<String> {
        // How strong the reflection is still shows in the other maps, so only a tint's hue is lost.
        let has_hue = |[red, green, blue]: [f32; 3]| red.min(green).min(blue) < 0.8 * red.max(green).max(blue);
        let is_lost = |map: &&Map| match map {
            Map::Ior | Map::Specular => false,
            Map::SpecularTint => surface.get(Map::SpecularTint).constant().is_some_and(has_hue),
            _ => surface.has(**map) && map.lobe().is_none(),
        };
        let lost: Vec<_> = self.lacking().iter().filter(is_lost).map(|map| map.label().to_lowercase()).collect();
        (!lost.is_empty())
            .then(|| format!("{} has no {}, so it gets the nearest look that it has", self.name(), lost.join(" or ")))
    }

    /// The surface in this engine's channels. Its alpha is one of those.
    pub fn adapt(self, surface: Principled<'_>) -> Principled<'_> {
        let surface = match self {
            Self::Gltf => with_one_sheen_color(with_level_in_tint(surface)),
            Self::Godot => {
                with_godots_coat(with_sheen_as_rim(with_glass_as_alpha(self.with_plain_reflection(surface))))
            }
            Self::UnityUrp | Self::UnityHdrp | Self::Usd => {
                with_sheen_in_base(with_glass_as_alpha(self.with_plain_reflection(surface)), 1.0)
            }
            Self::Unreal => with_glass_as_alpha(self.with_plain_reflection(surface)),
            Self::OpenPbr => with_open_pbrs_anisotropy(with_metal_at_full_level(with_absorption_in_base(surface))),
        };
        // glTF folds no lobe into the others, so the maps of one that it lacks are left beside it, as the height is.
        let dropped = if self == Self::Gltf { &[] } else { self.lacking() };
        dropped.iter().copied().fold(surface, Principled::without)
    }

    /// With no tint, and the index of refraction only for glass. What a level cannot say goes into the older maps.
    fn with_plain_reflection(self, surface: Principled<'_>) -> Principled<'_> {
        if ![Map::Specular, Map::SpecularTint, Map::Ior].into_iter().any(|map| surface.has(map)) {
            return surface;
        }
        let face_on = face_on_reflectance(&surface);
        let level = (luminance(face_on) / (2.0 * USUAL_REFLECTANCE)).min(1.0);
        // Godot's level is one number for the whole material.
        let has_level = self == Self::Unreal || self == Self::Godot && level.constant().is_some();

        let mut plain = surface.without(Map::SpecularTint).without(Map::Specular);
        if !surface.has(Map::Transmission) {
            plain = plain.without(Map::Ior);
        }
        if face_on.constant().is_none_or(|face_on| face_on.iter().any(|&channel| channel > 2.0 * USUAL_REFLECTANCE)) {
            plain = with_strong_reflection_as_metal(plain, face_on);
        }
        if has_level {
            return plain.with(Map::Specular, level);
        }
        if level.constant().is_some_and(|level| level >= 0.25) {
            return plain;
        }
        // A reflection that cannot be dimmed is spread out instead.
        let faintness = (level * 4.0).one_minus().max(0.0) * plain.number(Map::Metallic).saturate().one_minus();
        plain.with(Map::Roughness, plain.number(Map::Roughness).lerp(1.0, faintness * faintness))
    }
}

fn face_on_reflectance<'p>(surface: &Principled<'p>) -> Vector<'p> {
    let untinted = optics::reflectance_of(surface.number(Map::Ior)) * surface.number(Map::Specular) * 2.0;
    (surface.get(Map::SpecularTint) * untinted).saturated()
}

/// What a non-metal reflects beyond the highest level becomes a share of metal, with the same total color.
fn with_strong_reflection_as_metal<'p>(surface: Principled<'p>, face_on: Vector<'p>) -> Principled<'p> {
    let color = surface.get(Map::BaseColor);
    let metallic = surface.number(Map::Metallic);
    let opaque = surface.number(Map::Transmission).one_minus();
    let excess = (face_on + -2.0 * USUAL_REFLECTANCE).at_least_zero() * opaque;
    let non_metal_color = color * excess.greatest().one_minus() + excess;
    let more_metal = luminance(excess).safe_div(luminance(non_metal_color));
    (surface.with(Map::BaseColor, color + (non_metal_color - color) * metallic.one_minus()))
        .with(Map::Metallic, metallic.one_minus().mul_add(more_metal, metallic))
}

/// glTF's level ends at Blender's 0.5, and its index of refraction is one number. Its tint takes the rest.
fn with_level_in_tint(surface: Principled<'_>) -> Principled<'_> {
    let mut adapted = surface;
    // Glass shows its index far more than paint does. An index of 1 would reflect nothing, whatever the tint.
    let one_ior = if surface.has(Map::Transmission) { surface.glass_ior.map(|ior| ior.max(1.1)) } else { Some(1.5) };
    let ior = surface.number(Map::Ior);
    if let Some(one_ior) = one_ior.filter(|_| !ior.is_uniform()).map(|one_ior| ior.lift(one_ior)) {
        let gain = optics::reflectance_of(ior) / optics::reflectance_of(one_ior);
        adapted = adapted.with(Map::Ior, one_ior).with(Map::SpecularTint, adapted.get(Map::SpecularTint) * gain);
    }
    let level = surface.number(Map::Specular);
    (adapted.with(Map::Specular, level.min(0.5)))
        .with(Map::SpecularTint, adapted.get(Map::SpecularTint) * (level * 2.0).max(1.0))
}

/// glTF's sheen has a color and no strength.
fn with_one_sheen_color(surface: Principled<'_>) -> Principled<'_> {
    let strength = surface.number(Map::Sheen);
    if !surface.has(Map::Sheen) {
        return surface;
    }
    surface.with(Map::Sheen, strength.lift(1.0)).with(Map::SheenTint, surface.get(Map::SheenTint) * strength)
}

fn sheen_albedo<'p>(surface: &Principled<'p>) -> Vector<'p> {
    surface.get(Map::SheenTint)
        * (surface.number(Map::Sheen) * optics::sheen_albedo(surface.number(Map::SheenRoughness)))
}

/// The base color as it looks on average under the sheen, with this share of the sheen's own light.
fn with_sheen_in_base(surface: Principled<'_>, share: f32) -> Principled<'_> {
    if !surface.has(Map::Sheen) {
        return surface;
    }
    let albedo = sheen_albedo(&surface);
    surface.with(Map::BaseColor, surface.get(Map::BaseColor) * albedo.greatest().one_minus() + albedo * share)
}

/// Godot's rim is white, and only lamps light it. It gets half of the sheen's light, and the base color the rest.
fn with_sheen_as_rim(surface: Principled<'_>) -> Principled<'_> {
    if !surface.has(Map::Sheen) {
        return surface;
    }
    // It falls off as (1 − cos θ) to this power.
    let power = surface.number(Map::Roughness).saturate().one_minus() * 16.0;
    let albedo_of_full_rim = power.lift(2.0) / ((power + 1.0) * (power + 2.0));
    let rim = (luminance(sheen_albedo(&surface)) * 0.5 / albedo_of_full_rim).min(1.0);
    with_sheen_in_base(surface, 0.5).without(Map::Sheen).with(Map::Sheen, rim)
}

/// The width of its coat's highlight is a tenth of the roughness, and not the square.
/// Godot's lamps are points, so in a perfect mirror they would not show at all.
fn with_godots_coat(surface: Principled<'_>) -> Principled<'_> {
    let roughness = surface.number(Map::CoatRoughness);
    surface.with(Map::CoatRoughness, (roughness * roughness * 10.0).clamp(0.1, 1.0))
}

/// OpenPBR's glass has one color, which is either a tint or an absorption.
fn with_absorption_in_base(surface: Principled<'_>) -> Principled<'_> {
    if !surface.has(Map::Transmission) || !surface.has(Map::Absorption) {
        return surface;
    }
    let color = surface.get(Map::BaseColor);
    surface.with(Map::BaseColor, color + (through_glass(&surface, color) - color) * share_of_glass(&surface))
}

/// OpenPBR's specular weight dims a metal too, which Blender's level does not.
fn with_metal_at_full_level(surface: Principled<'_>) -> Principled<'_> {
    if !surface.has(Map::Specular) {
        return surface;
    }
    let metallic = surface.number(Map::Metallic).saturate();
    surface.with(Map::Specular, surface.number(Map::Specular).lerp(0.5, metallic))
}

/// Blender keeps the product of a highlight's two widths as it stretches it, and OpenPBR the sum of their squares.
fn with_open_pbrs_anisotropy(surface: Principled<'_>) -> Principled<'_> {
    if !surface.has(Map::Anisotropy) {
        return surface;
    }
    let anisotropy = surface.number(Map::Anisotropy).saturate() * 0.9;
    let aspect = anisotropy.one_minus();
    let widening = ((aspect + aspect.lift(1.0) / aspect) * 0.5).sqrt().sqrt();
    surface.with(Map::Anisotropy, anisotropy).with(Map::Roughness, surface.number(Map::Roughness) * widening)
}

fn share_of_glass<'p>(surface: &Principled<'p>) -> Float<'p> {
    (surface.number(Map::Transmission) * surface.number(Map::Metallic).one_minus()).saturate()
}

/// What is left of light of this color.
fn through_glass<'p>(surface: &Principled<'p>, color: Vector<'p>) -> Vector<'p> {
    color * (surface.get(Map::Absorption) * -surface.number(Map::Thickness)).map(Float::exp)
}

/// These engines see through a surface as far as its alpha says, and tint by covering part of the view with its color.
fn with_glass_as_alpha(surface: Principled<'_>) -> Principled<'_> {
    /// Clear glass has to cover this much, or it would lose its reflections too.
    const LEAST_COVER: f32 = 0.1;

    if !surface.has(Map::Transmission) {
        return surface;
    }
    let color = surface.get(Map::BaseColor).saturated();
    let glass = share_of_glass(&surface);
    let passing = through_glass(&surface, color);
    let clear = passing.least() * (1.0 - LEAST_COVER) * glass;
    let cover = color * glass.one_minus() + (passing - Vector::splat(passing.least())) * glass;
    (surface.with(Map::BaseColor, cover.map(|cover| cover / clear.one_minus()).saturated()))
        .with(Map::Alpha, surface.number(Map::Alpha) * clear.one_minus())
}
