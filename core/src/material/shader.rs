//! What travels along a link between shaders. Nothing is lit here: a shader is its channels.

use super::{Map, Weight};
use crate::kernels::{Mask, Real};
use crate::program::{Builder, Float, Vector};

/// Each channel summed over the shaders that reach a socket, weighted as they are mixed.
///
/// The normal is in object space, and is zero if no shader has one.
#[derive(Clone, Copy)]
pub struct Shader<'p> {
    /// For each map, its value less its default, so that a shader which says nothing about it adds nothing.
    /// A number is held three times over.
    offsets: [Option<Vector<'p>>; Map::COUNT],
    /// Whether each may be other than its default. This decides the default maps, and never shapes the program.
    is_used: [bool; Map::COUNT],
    /// The weight of the Transparent BSDFs.
    transparent_weight: Float<'p>,
    /// Of a volume: its color times its density.
    pub scattering: Vector<'p>,
    pub density: Float<'p>,
    /// Whether any shader of a surface is part of it, and not only volumes or nothing.
    pub is_surface: bool,
}

impl<'p> Shader<'p> {
    /// What an unlinked shader input gives.
    pub fn empty(builder: &'p Builder) -> Self {
        let zero = builder.literal(0.0);
        Self {
            offsets: [None; Map::COUNT],
            is_used: [false; Map::COUNT],
            transparent_weight: zero,
            scattering: Vector::splat(zero),
            density: zero,
            is_surface: false,
        }
    }

    /// A surface with every channel at its default.
    pub fn surface(builder: &'p Builder) -> Self {
        Self { is_surface: true, ..Self::empty(builder) }
    }

    /// A shader in which everything depends on this value.
    pub fn of_value(value: Float<'p>) -> Self {
        Self {
            offsets: [Some(Vector::splat(value)); Map::COUNT],
            is_used: [true; Map::COUNT],
            transparent_weight: value,
            scattering: Vector::splat(value),
            density: value,
            is_surface: true,
        }
    }

    pub fn emitting(emission: Vector<'p>) -> Self {
        let builder = emission.0[0].origin();
        let shader = Self::surface(builder).with(Map::Roughness, builder.literal(1.0));
        shader.with(Map::Emission, emission).using(Map::Emission, true)
    }

    /// A hole.
    pub fn transparent(builder: &'p Builder) -> Self {
        Self {
            transparent_weight: builder.literal(1.0),
            ..Self::surface(builder).with(Map::Alpha, builder.literal(0.0))
        }
    }

    pub fn volume(color: Vector<'p>, density: Float<'p>) -> Self {
        Self { scattering: color * density, density, ..Self::empty(density.origin()) }
    }

    /// With this value in one channel. If the value does not tile, the current node is blamed.
    pub fn with(self, map: Map, value: impl Into<Vector<'p>>) -> Self {
        self.with_unchecked(map, value.into().require_periodic())
    }

    /// [`Shader::with`], for a value whose tiling is looked after where it ends up.
    pub fn with_unchecked(mut self, map: Map, value: Vector<'p>) -> Self {
        let default = map.definition().default;
        self.offsets[map as usize] = Some(value.map(|component| component - default));
        self.using(map, !value.0.iter().all(|component| component.is_now(default)))
    }

    /// Overrules whether a channel counts as used, where the node knows better than the value shows.
    pub fn using(mut self, map: Map, is_used: bool) -> Self {
        self.is_used[map as usize] = is_used;
        self
    }

    pub fn uses(&self, map: Map) -> bool {
        self.is_used[map as usize]
    }

    /// A channel's value, if any shader has said something about it.
    pub fn given(&self, map: Map) -> Option<Vector<'p>> {
        let default = map.definition().default;
        self.offsets[map as usize].map(|offset| if default == 0.0 { offset } else { offset + default })
    }

    pub fn get(&self, map: Map) -> Vector<'p> {
        self.given(map).unwrap_or_else(|| Vector::splat(self.density.lift(map.definition().default)))
    }

    pub fn weighted_sum(terms: &[(Self, Float<'p>)]) -> Self {
        let sum = |value_of: &dyn Fn(&Self) -> Option<Vector<'p>>| {
            let terms: Vec<_> =
                terms.iter().filter_map(|(shader, weight)| Some((value_of(shader)?, *weight))).collect();
            (!terms.is_empty()).then(|| Vector::combination(&terms))
        };
        let always =
            |value_of: fn(&Self) -> Vector<'p>| sum(&|shader| Some(value_of(shader))).expect("there are terms");
        Self {
            offsets: Map::ALL.map(|map| sum(&|shader| shader.offsets[map as usize])),
            is_used: Map::ALL.map(|map| terms.iter().any(|(shader, _)| shader.uses(map))),
            transparent_weight: always(|shader| shader.transparent_weight.into()).0[0],
            scattering: always(|shader| shader.scattering),
            density: always(|shader| shader.density.into()).0[0],
            is_surface: terms.iter().any(|(shader, _)| shader.is_surface),
        }
    }

    /// The shader, for a sum in which it has this weight. Where that is 0, the work that only it needs is skipped.
    pub fn only_where(mut self, weight: Float<'p>) -> Self {
        let channels = self.offsets.iter_mut().flatten().flat_map(|offset| &mut offset.0);
        let others = self.scattering.0.iter_mut().chain([&mut self.density, &mut self.transparent_weight]);
        let places: Vec<_> = channels.chain(others).collect();
        let values: Vec<_> = places.iter().map(|place| **place).collect();
        for (place, guarded) in places.into_iter().zip(weight.origin().only_where(weight, &values)) {
            *place = guarded;
        }
        self
    }

    /// With each channel averaged over what its row of the table says.
    pub fn averaged(self) -> Self {
        let solid_share = self.transparent_weight.one_minus();
        let gain = solid_share.greater(1e-6).select(solid_share.lift(1.0) / solid_share, 1.0);
        let over_solid = Self::weighted_sum(&[(self, gain)]);
        let offset = |map: Map| match map.definition().weight {
            Weight::Solid => over_solid.offsets[map as usize],
            Weight::All => self.offsets[map as usize],
        };
        Self { offsets: Map::ALL.map(offset), ..over_solid }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(shader: &Shader<'_>, map: Map) -> f32 {
        shader.get(map).0[0].now().unwrap()
    }

    #[test]
    fn every_channel_mixes_with_the_default_of_a_shader_that_lacks_it() {
        let builder = Builder::default();
        for map in Map::ALL {
            let layer = Shader::surface(&builder).with(map, builder.literal(0.5));
            let weights = [0.25, 0.75].map(|weight| builder.literal(weight));
            let mixed = Shader::weighted_sum(&[(layer, weights[0]), (Shader::surface(&builder), weights[1])]);
            assert_eq!(number(&mixed, map), 0.25 * 0.5 + 0.75 * map.definition().default, "{map}");
            assert_eq!(Map::ALL.map(|other| mixed.uses(other)), Map::ALL.map(|other| other == map));
        }
    }

    #[test]
    fn a_hole_lowers_the_alpha_and_leaves_the_other_channels_alone() {
        let builder = Builder::default();
        let half = builder.literal(0.5);
        let layer = Shader::surface(&builder).with(Map::Height, half).with(Map::Ao, half);
        let hole = Shader::transparent(&builder);
        let mixed = Shader::weighted_sum(&[(layer, builder.literal(0.25)), (hole, builder.literal(0.75))]).averaged();
        assert_eq!([Map::Alpha, Map::Height, Map::Ao].map(|map| number(&mixed, map)), [0.25, 0.5, 0.5]);
    }
}
