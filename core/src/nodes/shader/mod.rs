//! Shaders. They are not lit here, but reduced to the channels that become maps.

pub mod combine;
pub mod output;
pub mod principled;
pub mod simple;
pub mod volume;

use super::Context;
use super::prelude::*;
use crate::program::Builder;

/// Each channel summed over the shaders that reach a socket, weighted as they are mixed.
#[derive(Clone, Copy)]
pub struct Shader<'p> {
    pub base_color: Vector<'p>,
    pub metallic: Float<'p>,
    pub roughness: Float<'p>,
    /// Zero if no shader has one.
    pub normal: Vector<'p>,
    /// The height that the Bumps in the normal read. None if there are none.
    pub relief: Option<Float<'p>>,
    pub emission: Vector<'p>,
    /// 1 − alpha.
    pub transparency: Float<'p>,
    /// The weight of the Transparent BSDFs, over which the other channels are not averaged.
    pub transparent_weight: Float<'p>,
    /// Of a volume: its color times its density.
    pub scattering: Vector<'p>,
    pub density: Float<'p>,
    /// Whether the emission may be other than black. It decides the default maps, and never shapes the program.
    pub emits: bool,
    /// Likewise whether the alpha may be other than 1.
    pub shows_through: bool,
    /// Whether any shader of a surface is part of it, and not only volumes or nothing.
    pub is_surface: bool,
}

impl<'p> Shader<'p> {
    /// What an unlinked shader input gives.
    pub fn empty(builder: &'p Builder) -> Self {
        let zero = builder.literal(0.0);
        let black = builder.vector([0.0; 3]);
        Self {
            base_color: black,
            metallic: zero,
            roughness: zero,
            normal: black,
            relief: None,
            emission: black,
            transparency: zero,
            transparent_weight: zero,
            scattering: black,
            density: zero,
            emits: false,
            shows_through: false,
            is_surface: false,
        }
    }

    /// A shader that has this value in every channel.
    pub fn of_value(value: Float<'p>) -> Self {
        let vector = Vector::splat(value);
        Self {
            base_color: vector,
            metallic: value,
            roughness: value,
            normal: vector,
            relief: Some(value),
            emission: vector,
            transparency: value,
            transparent_weight: value,
            scattering: vector,
            density: value,
            emits: true,
            shows_through: true,
            is_surface: true,
        }
    }

    pub fn emitting(emission: Vector<'p>) -> Self {
        let builder = emission.0[0].origin();
        Self {
            emission: emission.require_periodic(),
            emits: true,
            is_surface: true,
            roughness: builder.literal(1.0),
            ..Self::empty(builder)
        }
    }

    /// An opaque surface. A Normal that is zero counts as unlinked.
    fn reflecting(
        cx: &Context<'_, 'p>,
        base_color: Vector<'p>,
        metallic: Float<'p>,
        roughness: Float<'p>,
        normal: Vector<'p>,
    ) -> Self {
        let relief = cx.surface.reliefs.height_of(normal);
        let normal = Vector::select(normal.is_zero(), cx.surface.shading_normal, normal.unit());
        Self {
            base_color: base_color.require_periodic(),
            metallic: metallic.require_periodic(),
            roughness: roughness.require_periodic(),
            normal,
            relief,
            is_surface: true,
            ..Self::empty(cx.builder)
        }
    }

    fn weighted_sum(terms: &[(Self, Float<'p>)]) -> Self {
        let vector = |channel: fn(&Self) -> Vector<'p>| {
            Vector::combination(&terms.iter().map(|(shader, weight)| (channel(shader), *weight)).collect::<Vec<_>>())
        };
        let Vector([metallic, roughness, transparency]) =
            vector(|shader| Vector([shader.metallic, shader.roughness, shader.transparency]));
        let reliefs: Vec<_> = terms.iter().filter_map(|(shader, weight)| Some((shader.relief?, *weight))).collect();
        Self {
            relief: (!reliefs.is_empty()).then(|| Float::sum_of_products(&reliefs)),
            is_surface: terms.iter().any(|(shader, _)| shader.is_surface),
            base_color: vector(|shader| shader.base_color),
            metallic,
            roughness,
            normal: vector(|shader| shader.normal),
            emission: vector(|shader| shader.emission),
            transparency,
            transparent_weight: vector(|shader| Vector::splat(shader.transparent_weight)).0[0],
            scattering: vector(|shader| shader.scattering),
            density: vector(|shader| Vector::splat(shader.density)).0[0],
            emits: terms.iter().any(|(shader, _)| shader.emits),
            shows_through: terms.iter().any(|(shader, _)| shader.shows_through),
        }
    }

    /// The channels averaged over the shaders that are not transparent.
    pub fn solid_part(self) -> Self {
        let share = self.transparent_weight.one_minus();
        Self {
            transparency: self.transparency,
            ..Self::weighted_sum(&[(self, share.greater(1e-6).select(share.lift(1.0) / share, 1.0))])
        }
    }
}
