//! What travels along a link between shaders, and what mixing and adding do to it.

use super::lobes::Sum;
use super::principled::LEAST_WEIGHT;
use super::{Lobes, Map, Principled, Volume};
use crate::kernels::Real;
use crate::program::{Builder, Float, Vector};

/// Something, and the weight that the Mix Shaders on its way have given it.
#[derive(Clone, Copy)]
pub(super) struct Weighted<'p, T> {
    pub part: T,
    pub weight: Float<'p>,
}

/// All the shaders that reach a socket. Whatever is None has no part in it.
///
/// Transparent BSDFs have no say in anything but the alpha, so a cut-out keeps its values up to its edge and beyond.
#[derive(Clone, Copy)]
pub struct Shader<'p> {
    pub(super) builder: &'p Builder,
    /// The mean of the layered shaders.
    pub(super) layered: Option<Weighted<'p, Principled<'p>>>,
    /// The sum of the others, with their weights already in it.
    pub(super) lobes: Option<Weighted<'p, Lobes<'p>>>,
    pub emission: Option<Vector<'p>>,
    /// What its Bumps read.
    pub height: Option<Float<'p>>,
    /// How far it really raises the surface. Its normals already show that.
    pub displacement: Option<Float<'p>>,
    pub alpha: Option<Float<'p>>,
    /// The share that is not Transparent BSDFs.
    solid: Option<Float<'p>>,
    pub volume: Option<Volume<'p>>,
    /// Whether the emission may be other than black. This decides the default maps, and never shapes the program.
    pub glows: bool,
    /// The same for an alpha other than 1.
    pub has_holes: bool,
    /// Whether any shader of a surface is part of it, and not only volumes or nothing.
    pub is_surface: bool,
    /// Whether it is nothing but clear Transparent BSDFs.
    is_hole: bool,
}

impl<'p> Shader<'p> {
    /// What an unlinked shader input gives.
    pub fn empty(builder: &'p Builder) -> Self {
        Self {
            builder,
            layered: None,
            lobes: None,
            emission: None,
            height: None,
            displacement: None,
            alpha: None,
            solid: None,
            volume: None,
            glows: false,
            has_holes: false,
            is_surface: false,
            is_hole: false,
        }
    }

    /// A surface that gives no light back.
    pub fn black(builder: &'p Builder) -> Self {
        Self { is_surface: true, ..Self::empty(builder) }
    }

    /// If a value does not tile, the current node is blamed. So it is in the constructors below.
    pub fn layered(mut surface: Principled<'p>) -> Self {
        surface.values_mut().for_each(|value| *value = value.require_periodic());
        let weight = surface.number(Map::Roughness).lift(1.0);
        Self { layered: Some(Weighted { part: surface, weight }), ..Self::black(weight.origin()) }
    }

    pub fn of_lobes(builder: &'p Builder, mut lobes: Lobes<'p>) -> Self {
        lobes.values_mut().for_each(|value| *value = value.require_periodic());
        Self { lobes: Some(Weighted { part: lobes, weight: builder.literal(1.0) }), ..Self::black(builder) }
    }

    pub fn emitting(emission: Vector<'p>) -> Self {
        Self::black(emission.builder()).with_emission(emission, true)
    }

    pub fn filled(volume: Volume<'p>) -> Self {
        Self { volume: Some(volume), ..Self::empty(volume.scattering.builder()) }
    }

    /// A hole.
    pub fn transparent(builder: &'p Builder) -> Self {
        let none = Some(builder.literal(0.0));
        Self { alpha: none, solid: none, has_holes: true, is_hole: true, ..Self::black(builder) }
    }

    /// A shader in which everything depends on this value.
    pub fn of_value(value: Float<'p>) -> Self {
        let surface =
            Map::ALL.into_iter().fold(Principled::new(value.origin()), |surface, map| surface.with(map, value));
        let volume = Volume { scattering: value.into(), absorption: value.into() };
        Self { height: Some(value), volume: Some(volume), ..Self::layered(surface) }
            .with_emission(value.into(), true)
            .with_alpha(value)
    }

    pub fn with_emission(self, emission: Vector<'p>, glows: bool) -> Self {
        Self { emission: Some(emission.require_periodic()), glows, ..self }
    }

    /// With its layered shaders this many times as strong.
    pub fn scaled(self, gain: f32) -> Self {
        Self { layered: self.layered.map(|layered| Weighted { weight: layered.weight * gain, ..layered }), ..self }
    }

    pub fn with_height(self, height: Option<Float<'p>>) -> Self {
        Self { height, ..self }
    }

    /// What its height map would hold.
    pub fn relief(&self) -> Option<Float<'p>> {
        self.displacement.filter(|height| !height.is_uniform()).or(self.height).or(self.displacement)
    }

    /// For a copy that is this many times as large.
    pub fn with_relief_scaled(self, scale: Float<'p>) -> Self {
        let [height, displacement] = [self.height, self.displacement].map(|height| Some(height? * scale));
        Self { height, displacement, ..self }
    }

    /// With its channels changed. Any lobes are first made one layered surface.
    pub fn with_channels(self, change: impl FnOnce(Principled<'p>) -> Principled<'p>) -> Self {
        let Self { layered, .. } = Self::layered(change(super::reduce(&[self]).surface));
        Self { layered, lobes: None, is_surface: true, is_hole: false, ..self }
    }

    pub fn with_alpha(self, alpha: Float<'p>) -> Self {
        Self { alpha: Some(alpha.require_periodic()), has_holes: alpha.constant() != Some(1.0), ..self }
    }

    /// Whether it has a matte lobe, and no layered shader.
    pub fn is_matte_lobes(&self) -> bool {
        self.layered.is_none() && self.lobes.is_some_and(|lobes| lobes.part.has(Sum::Diffuse))
    }

    /// Blender's Mix Shader. The factor must lie between 0 and 1. Where a side is hidden, its work is skipped.
    pub fn mix(sides: [Self; 2], factor: Float<'p>) -> Self {
        let sides = [0, 1].map(|side| sides[side].beside(&sides[1 - side]));
        let weights = [factor.one_minus(), factor];
        let guarded = [0, 1].map(|side| (sides[side].only_where(weights[side]), weights[side]));
        let solid_parts =
            guarded.map(|(side, weight)| side.solid.map_or(weight, |solid| weight * solid.max(LEAST_WEIGHT)));
        let surface = match sides {
            [hole, other] | [other, hole] if hole.is_hole => other,
            _ if sides.iter().all(|side| side.solid.is_none()) => Self::sum(&guarded, true),
            _ => Self::sum(
                &[0, 1].map(|side| (guarded[side].0, solid_parts[side] / (solid_parts[0] + solid_parts[1]))),
                true,
            ),
        };
        // Beside a hole the other side is not skipped, and its alpha must not make it seem so.
        let has_hole = sides.iter().any(|side| side.is_hole);
        let terms = if has_hole { [0, 1].map(|side| (sides[side], weights[side])) } else { guarded };
        surface.with_coverage_of(&terms, &sides)
    }

    /// Beside layered shaders alone, an unlinked input is one more whose inputs are all 0. That is what baking each
    /// input in Cycles gives.
    fn beside(self, other: &Self) -> Self {
        if self.is_surface || other.layered.is_none() || other.lobes.is_some() {
            return self;
        }
        let nothing = Principled::new(self.builder).with(Map::Specular, self.builder.literal(0.0));
        Self { volume: self.volume, ..Self::layered(nothing) }
    }

    /// Blender's Add Shader. A surface that reflects keeps its own outline, whatever glow or hole is added to it.
    pub fn add(sides: [Self; 2]) -> Self {
        let one = sides[0].builder.literal(1.0);
        let reflects = |side: &Self| side.layered.is_some() || side.lobes.is_some();
        let any_reflects = sides.iter().any(reflects);
        let gives_outline = |side: &Self| if any_reflects { reflects(side) } else { side.is_surface };
        let outlines: Vec<_> = sides.into_iter().filter(gives_outline).map(|side| (side, one)).collect();

        let mut sum = Self::sum(&sides.map(|side| (side, one)), false).with_coverage_of(&outlines, &sides);
        sum.alpha = sum.alpha.map(|alpha| alpha.min(1.0));
        sum.solid = sum.solid.map(|solid| solid.min(1.0));
        sum.has_holes = !outlines.is_empty() && outlines.iter().all(|(side, _)| side.has_holes);
        if sides.iter().any(|side| side.has_holes) {
            let total = sum.alpha.map_or(one, |alpha| alpha.max(LEAST_WEIGHT));
            let weight = |side: &Self| (side.alpha.map_or(one, |alpha| alpha.max(LEAST_WEIGHT)) / total).min(1.0);
            let Self { layered, lobes, emission, .. } = Self::sum(&sides.map(|side| (side, weight(&side))), false);
            sum = Self { layered, lobes, emission, ..sum };
        }
        // Two shaders that share a Bump do not make it twice as high.
        let shared = |heights: [Option<Float<'p>>; 2]| Some((heights[0]? + heights[1]?) * 0.5);
        sum.height = shared(sides.map(|side| side.height)).or(sum.height);
        sum.displacement = shared(sides.map(|side| side.displacement)).or(sum.displacement);
        sum
    }

    /// The same shader from several sides, with shares that add up to 1.
    pub fn mean(views: &[(Self, Float<'p>)]) -> Self {
        let sides: Vec<_> = views.iter().map(|(view, _)| *view).collect();
        Self::sum(views, true).with_coverage_of(views, &sides)
    }

    /// All but the coverage. `is_mean` says that the weights add up to 1.
    fn sum(terms: &[(Self, Float<'p>)], is_mean: bool) -> Self {
        let sum = |value_of: &dyn Fn(&Self) -> Option<Vector<'p>>| {
            let given: Vec<_> = terms.iter().filter_map(|(side, weight)| Some((value_of(side)?, *weight))).collect();
            let (first, _) = *given.first()?;
            let is_same = is_mean && given.len() == terms.len() && given.iter().all(|(value, _)| value.is(first));
            Some(if is_same { first } else { Vector::combination(&given) })
        };
        let number = |value_of: fn(&Self) -> Option<Float<'p>>| Some(sum(&|side| Some(value_of(side)?.into()))?.0[0]);

        let layered = number(|side| Some(side.layered?.weight)).map(|total| {
            let share = |(side, weight): &(Self, Float<'p>)| {
                let layered = side.layered?;
                let is_whole = total.as_literal() == Some(1.0);
                let weight = *weight * layered.weight;
                Some((layered.part, if is_whole { weight } else { weight.safe_div(total) }))
            };
            Weighted { part: Principled::mean(&Vec::from_iter(terms.iter().filter_map(share))), weight: total }
        });
        let lobes = number(|side| Some(side.lobes?.weight)).map(|weight| {
            let terms = terms.iter().filter_map(|(side, weight)| Some((side.lobes?.part, *weight)));
            Weighted { part: Lobes::sum(&Vec::from_iter(terms)), weight }
        });
        let volume = sum(&|side| Some(side.volume?.scattering)).zip(sum(&|side| Some(side.volume?.absorption)));
        Self {
            layered,
            lobes,
            emission: sum(&|side| side.emission),
            height: number(|side| side.height),
            displacement: number(|side| side.displacement),
            volume: volume.map(|(scattering, absorption)| Volume { scattering, absorption }),
            ..Self::empty(terms[0].0.builder)
        }
    }

    /// With the alpha and the solid share summed over `terms`, as the outcome of combining `sides`.
    fn with_coverage_of(self, terms: &[(Self, Float<'p>)], sides: &[Self]) -> Self {
        let sum = |value_of: fn(&Self) -> Option<Float<'p>>| {
            let value = |(side, weight): &(Self, Float<'p>)| (value_of(side).unwrap_or(weight.lift(1.0)), *weight);
            let is_given = terms.iter().any(|(side, _)| value_of(side).is_some());
            is_given.then(|| Float::sum_of_products(&Vec::from_iter(terms.iter().map(value))))
        };
        Self {
            alpha: sum(|side| side.alpha),
            solid: sum(|side| side.solid),
            glows: sides.iter().any(|side| side.glows),
            has_holes: sides.iter().any(|side| side.has_holes),
            is_surface: sides.iter().any(|side| side.is_surface),
            is_hole: sides.iter().all(|side| side.is_hole),
            ..self
        }
    }

    /// The shader, for a sum in which it has this weight. Where that is 0, the work that only it needs is skipped.
    fn only_where(self, weight: Float<'p>) -> Self {
        self.with_numbers(|numbers| weight.origin().only_where(weight, numbers))
    }

    /// With all its numbers replaced together.
    pub fn with_numbers(mut self, replace: impl FnOnce(&[Float<'p>]) -> Vec<Float<'p>>) -> Self {
        let places = self.numbers_mut();
        let numbers: Vec<_> = places.iter().map(|place| **place).collect();
        places.into_iter().zip(replace(&numbers)).for_each(|(place, number)| *place = number);
        self
    }

    /// With each normal changed by a linear function, and the direction of anisotropy by `turn_brushing`.
    pub fn turned(
        self,
        turn: &dyn Fn(Vector<'p>) -> Vector<'p>,
        turn_brushing: &dyn Fn(Vector<'p>) -> Vector<'p>,
    ) -> Self {
        Self {
            layered: self.layered.map(|layered| Weighted { part: layered.part.turned(turn, turn_brushing), ..layered }),
            lobes: self.lobes.map(|lobes| Weighted { part: lobes.part.turned(turn), ..lobes }),
            ..self
        }
    }

    /// Every number in it.
    pub fn numbers_mut(&mut self) -> Vec<&mut Float<'p>> {
        let mut numbers: Vec<_> = [&mut self.height, &mut self.displacement, &mut self.alpha, &mut self.solid]
            .into_iter()
            .flatten()
            .collect();
        let mut vectors = Vec::from_iter(&mut self.emission);
        if let Some(Weighted { part, weight }) = &mut self.layered {
            numbers.push(weight);
            vectors.extend(part.values_mut());
        }
        if let Some(Weighted { part, weight }) = &mut self.lobes {
            numbers.push(weight);
            vectors.extend(part.values_mut());
        }
        if let Some(Volume { scattering, absorption }) = &mut self.volume {
            vectors.extend([scattering, absorption]);
        }
        numbers.extend(vectors.into_iter().flat_map(|vector| &mut vector.0));
        numbers
    }
}
