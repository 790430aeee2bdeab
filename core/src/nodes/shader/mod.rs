//! Shaders. They are not lit here, but reduced to the channels that become maps.

pub mod combine;
pub mod output;
pub mod principled;
pub mod simple;
pub mod volume;

use super::Context;
use super::prelude::*;
use crate::material::{Map, Shader};

/// An opaque surface. A Normal that is zero counts as unlinked.
fn reflecting<'p>(
    cx: &Context<'_, 'p>,
    base_color: Vector<'p>,
    metallic: Float<'p>,
    roughness: Float<'p>,
    normal: Vector<'p>,
) -> Shader<'p> {
    let shader = Shader::surface(cx.builder)
        .with(Map::BaseColor, base_color)
        .with(Map::Metallic, metallic)
        .with(Map::Roughness, roughness)
        .with_unchecked(Map::Normal, Vector::select(normal.is_zero(), cx.surface.shading_normal, normal.unit()));
    match cx.surface.reliefs.height_of(normal) {
        Some(height) => shader.with_unchecked(Map::Height, height.into()),
        None => shader,
    }
}
