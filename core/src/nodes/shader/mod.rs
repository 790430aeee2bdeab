//! Shaders. They are not lit here: each gives its channels or its lobes, which [`crate::material`] makes maps of.

pub mod combine;
pub mod glass;
pub mod glossy;
pub mod hair;
pub mod light;
pub mod matte;
pub mod output;
pub mod principled;
pub mod volume;

use std::f32::consts::TAU;

use super::Context;
use super::prelude::*;
use crate::material::{Lobes, Map, Principled, Shader};
use crate::surface::Attribute;

/// What a Normal input stands for. One that is zero counts as unlinked.
fn facing<'p>(cx: &Context<'_, 'p>, normal: Vector<'p>) -> Vector<'p> {
    let unlinked = cx.surface.shading_normal;
    if normal.is(unlinked) { normal } else { Vector::select(normal.is_zero(), unlinked, normal.unit()) }
}

/// The four channels that every layered shader has.
fn surface<'p>(
    cx: &Context<'_, 'p>,
    base_color: Vector<'p>,
    metallic: Float<'p>,
    roughness: Float<'p>,
    normal: Vector<'p>,
) -> Principled<'p> {
    Principled::new(cx.builder)
        .with(Map::BaseColor, base_color)
        .with(Map::Metallic, metallic)
        .with(Map::Roughness, roughness)
        .with(Map::Normal, facing(cx, normal))
}

/// The shader of a layered surface, with the height that its Normal input shows.
fn layered<'p>(cx: &Context<'_, 'p>, surface: Principled<'p>, normal: Vector<'p>) -> Shader<'p> {
    Shader::layered(surface).with_height(cx.surface.reliefs.height_of(normal))
}

/// The same for one lobe, which is given the direction that the surface faces.
fn lobe<'p>(cx: &Context<'_, 'p>, normal: Vector<'p>, lobe: impl FnOnce(Vector<'p>) -> Lobes<'p>) -> Shader<'p> {
    Shader::of_lobes(cx.builder, lobe(facing(cx, normal))).with_height(cx.surface.reliefs.height_of(normal))
}

/// The direction of a Tangent input in tangent space, turned by this many whole turns.
fn brushing<'p>(cx: &Context<'_, 'p>, tangent: Option<Vector<'p>>, turns: Float<'p>) -> Vector<'p> {
    let normal = cx.surface.attribute(Attribute::Normal);
    // Blender's rings round the Z axis cannot tile.
    let tiles = cx.surface.uv().0[0].has_steps();
    let tangent = tangent.or_else(|| (!tiles).then(|| cx.surface.radial_tangent(2, normal)));
    let Vector([x, y, _]) =
        tangent.map_or(cx.builder.vector([1.0, 0.0, 0.0]), |tangent| cx.surface.in_tangent_space(tangent));
    let [cosine, sine] = [(turns * TAU).cos(), (turns * TAU).sin()];
    Vector([x * cosine - y * sine, x * sine + y * cosine, cx.literal(0.0)]).unit()
}

fn with_thin_film<'p>(surface: Principled<'p>, thickness: Float<'p>, ior: Float<'p>) -> Principled<'p> {
    surface.with(Map::ThinFilm, thickness.max(0.0)).with(Map::ThinFilmIor, ior)
}
