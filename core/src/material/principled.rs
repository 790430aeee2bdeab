//! A layered surface, as the Principled BSDF and the engines describe it: one value for each channel.

use super::{Map, Stretch};
use crate::kernels::Real;
use crate::program::{Builder, Float, Vector};

/// Keeps a channel defined where its lobe has a strength of 0.
pub const LEAST_WEIGHT: f32 = 1e-5;

/// The normals are in world space, and the direction of anisotropy is in tangent space.
#[derive(Clone, Copy)]
pub struct Principled<'p> {
    builder: &'p Builder,
    /// None where nothing has been said. A number is held three times over.
    values: [Option<Vector<'p>>; Map::COUNT],
    /// The index of refraction of the first glass that has gone into a mean, if that was one number.
    pub(super) glass_ior: Option<f32>,
}

impl<'p> Principled<'p> {
    /// With every channel at its default.
    pub fn new(builder: &'p Builder) -> Self {
        Self { builder, values: [None; Map::COUNT], glass_ior: None }
    }

    /// With this value in one channel.
    ///
    /// A lobe that is switched off costs nothing: a channel that may be a factor is left out while it is at its default,
    /// and so is one that describes a missing lobe. Hence a lobe's strength has to be given first.
    pub fn with(mut self, map: Map, value: impl Into<Vector<'p>>) -> Self {
        let value = value.into();
        let is_default = value.constant() == Some(map.default_value());
        let lacks_lobe = map.lobe().is_some_and(|lobe| !self.has(lobe));
        if map.may_be_factor() && is_default || lacks_lobe {
            return self.without(map);
        }
        self.values[map as usize] = Some(value);
        self
    }

    /// Without this channel, and those that describe it.
    pub fn without(mut self, map: Map) -> Self {
        for other in Map::ALL.into_iter().filter(|&other| other == map || other.lobe() == Some(map)) {
            self.values[other as usize] = None;
        }
        self
    }

    pub fn has(&self, map: Map) -> bool {
        self.given(map).is_some()
    }

    pub fn given(&self, map: Map) -> Option<Vector<'p>> {
        self.values[map as usize]
    }

    /// A normal that was not given is zero.
    pub fn get(&self, map: Map) -> Vector<'p> {
        let is_normal = matches!(map, Map::Normal | Map::CoatNormal);
        self.given(map).unwrap_or_else(|| self.builder.vector(if is_normal { [0.0; 3] } else { map.default_value() }))
    }

    /// [`Principled::get`], for a grey channel.
    pub fn number(&self, map: Map) -> Float<'p> {
        self.get(map).0[0]
    }

    pub fn stretch(&self) -> Option<Stretch<'p>> {
        self.has(Map::Anisotropy)
            .then(|| Stretch::new(self.number(Map::Anisotropy), self.get(Map::AnisotropyDirection)))
    }

    pub fn with_stretch(self, stretch: Stretch<'p>) -> Self {
        self.with(Map::Anisotropy, stretch.strength()).with(Map::AnisotropyDirection, stretch.direction())
    }

    /// Every value that has been given.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Vector<'p>> {
        self.values.iter_mut().flatten()
    }

    /// With each normal changed by `turn`, and the direction of anisotropy by `turn_brushing`.
    pub(super) fn turned(
        mut self,
        turn: &dyn Fn(Vector<'p>) -> Vector<'p>,
        turn_brushing: &dyn Fn(Vector<'p>) -> Vector<'p>,
    ) -> Self {
        for map in [Map::Normal, Map::CoatNormal] {
            self.values[map as usize] = self.given(map).map(turn);
        }
        let brushing = self.has(Map::Anisotropy).then(|| turn_brushing(self.get(Map::AnisotropyDirection)));
        self.values[Map::AnisotropyDirection as usize] = brushing;
        self
    }

    /// The mean of each channel. The shares must add up to 1.
    pub fn mean(parts: &[(Self, Float<'p>)]) -> Self {
        if let [(only, _)] = parts {
            return *only;
        }
        let own_ior = |part: &Self| part.number(Map::Ior).constant().filter(|_| part.has(Map::Transmission));
        let glass_ior = parts.iter().find_map(|(part, _)| part.glass_ior.or_else(|| own_ior(part)));
        let mut mean = Self { values: Map::ALL.map(|map| Self::mean_of(map, parts)), glass_ior, ..parts[0].0 };
        let stretches: Vec<_> = parts.iter().filter_map(|(part, share)| Some((part.stretch()?, *share))).collect();
        if stretches.iter().any(|(stretch, _)| !stretch.doubled.is(stretches[0].0.doubled)) {
            let sum = |of: fn(&Stretch<'p>) -> Vector<'p>| {
                Vector::combination(&Vec::from_iter(stretches.iter().map(|(stretch, share)| (of(stretch), *share))))
            };
            mean = mean
                .with_stretch(Stretch { doubled: sum(|stretch| stretch.doubled), hint: sum(|stretch| stretch.hint) });
        }
        mean
    }

    fn mean_of(map: Map, parts: &[(Self, Float<'p>)]) -> Option<Vector<'p>> {
        if parts.iter().all(|(part, _)| !part.has(map)) {
            return None;
        }
        let counted: Vec<_> = parts.iter().filter(|(part, _)| map.lobe().is_none_or(|lobe| part.has(lobe))).collect();
        let first = counted[0].0.get(map);
        let is_same_factor = |value: Vector<'p>| {
            map.may_be_factor() && value.constant().is_some_and(|value| first.constant() == Some(value))
        };
        let is_same = counted.iter().all(|(part, _)| part.get(map).is(first) || is_same_factor(part.get(map)));
        if is_same && (counted.len() == parts.len() || first.is_uniform()) {
            return Some(first);
        }

        // How much of a part the channel speaks for, unless that is all of it.
        let scope = |part: &Self| match map {
            Map::Transmission => Some(part.number(Map::Metallic).one_minus()),
            _ => map.lobe().map(|lobe| part.number(lobe)),
        };
        let weight = |part: &Self, share: Float<'p>| scope(part).map_or(share, |scope| share * scope.max(LEAST_WEIGHT));
        let terms: Vec<_> = counted.iter().map(|(part, share)| (part.get(map), weight(part, *share))).collect();
        let sum = Vector::combination(&terms);
        if scope(&counted[0].0).is_none() {
            return Some(sum);
        }
        let total = terms.iter().map(|(_, weight)| *weight).reduce(|sum, weight| sum + weight)?;
        let usual = Self::new(total.origin()).get(map);
        Some(Vector::select(total.greater(0.0), sum.map(|component| component / total), usual))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surface<'p>(builder: &'p Builder, values: &[(Map, f32)]) -> Principled<'p> {
        values.iter().fold(Principled::new(builder), |surface, &(map, value)| surface.with(map, builder.literal(value)))
    }

    #[test]
    fn a_lobe_is_described_by_the_shaders_that_have_it() {
        let builder = Builder::default();
        let parts = [(0.0, 0.9, 0.5), (1.0, 0.2, 0.25), (0.5, 0.5, 0.25)].map(|(coat, roughness, share)| {
            (surface(&builder, &[(Map::Coat, coat), (Map::CoatRoughness, roughness)]), builder.literal(share))
        });
        let mean = Principled::mean(&parts);
        assert_eq!(mean.number(Map::Coat).now(), Some(0.375));
        assert!((mean.number(Map::CoatRoughness).now().unwrap() - 0.3).abs() < 1e-4);
    }

    #[test]
    fn opposite_directions_of_anisotropy_agree_and_crossed_ones_cancel() {
        let builder = Builder::default();
        let brushed = |direction| {
            let surface = surface(&builder, &[(Map::Anisotropy, 0.8)]);
            (surface.with(Map::AnisotropyDirection, builder.vector(direction)), builder.literal(0.5))
        };
        let strength =
            |second| Principled::mean(&[brushed([0.0, 1.0, 0.0]), brushed(second)]).number(Map::Anisotropy).now();
        assert_eq!([strength([0.0, -1.0, 0.0]), strength([1.0, 0.0, 0.0])], [Some(0.8), Some(0.0)]);
    }
}
