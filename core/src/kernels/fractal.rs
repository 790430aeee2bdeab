//! Sums of octaves of gradient noise: fBM, and Musgrave's multifractals.

use super::perlin::noise;
use super::{Formula, Lanes, Mask, Real};

/// How octaves combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FractalKind {
    Fbm,
    /// fBM scaled and shifted to lie between 0 and 1.
    NormalizedFbm,
    Multifractal,
    HybridMultifractal,
    RidgedMultifractal,
    HeteroTerrain,
}

arguments! {
    FractalArguments {
        /// One less than the number of octaves.
        detail,
        roughness,
        lacunarity,
        offset,
        gain,
    }
}

#[derive(Clone, Copy)]
pub struct Fractal<const D: usize, const ON_SLICE: bool> {
    pub kind: FractalKind,
}

impl<const D: usize, const ON_SLICE: bool> Fractal<D, ON_SLICE> {
    /// Takes in one octave. `carry` is the total amplitude for fBM and the octave's weight otherwise.
    #[inline(always)]
    fn add_octave<L: Lanes>(
        self,
        lanes: &L,
        octave: L::Float,
        sample: L::Float,
        [value, carry, amplitude]: [L::Float; 3],
    ) -> [L::Float; 2] {
        use FractalKind::*;
        if matches!(self.kind, Fbm | NormalizedFbm) {
            return [amplitude.mul_add(sample, value), carry + amplitude];
        }
        let FractalArguments { offset, gain, .. } = FractalArguments::read(lanes, D);
        let first = octave.equals(0.0);
        match self.kind {
            HeteroTerrain => {
                [first.select(sample + offset, ((sample + offset) * amplitude).mul_add(value, value)), carry]
            }
            HybridMultifractal => {
                let weight = first.select(1.0, carry.greater(0.001).select(carry.min(1.0), 0.0));
                let signal = (sample + offset) * amplitude;
                [weight.mul_add(signal, value), weight * gain * signal]
            }
            RidgedMultifractal => {
                let ridge = offset - sample.abs();
                let signal = ridge * ridge * first.select(1.0, carry);
                [amplitude.mul_add(signal, value), (gain * signal).saturate()]
            }
            _ => [first.select(1.0, value) * amplitude.mul_add(sample, 1.0), carry],
        }
    }

    #[inline(always)]
    fn normalized<F: Real>(self, value: F, carry: F) -> F {
        if self.kind == FractalKind::NormalizedFbm { (value / carry).mul_add(0.5, 0.5) } else { value }
    }
}

impl<const D: usize, const ON_SLICE: bool> Formula for Fractal<D, ON_SLICE> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let point = each![axis < D => lanes.argument(axis)];
        let FractalArguments { mut detail, roughness, lacunarity, .. } = FractalArguments::read(lanes, D);
        if self.kind == FractalKind::RidgedMultifractal {
            detail = detail.floor();
        }
        let zero = lanes.float(0.0);
        let one = lanes.float(1.0);
        let [value, carry, value_before, carry_before, ..] = lanes.repeat(
            detail + 1.0,
            [zero, zero, zero, zero, one, one],
            #[inline(always)]
            |lanes, round, octave, [value, carry, _, _, amplitude, frequency]| {
                let sample = noise::<L, D, ON_SLICE>(lanes, round, each![axis < D => point[axis] * frequency]);
                let [next, next_carry] = self.add_octave(lanes, octave, sample, [value, carry, amplitude]);
                [next, next_carry, value, carry, amplitude * roughness, frequency * lacunarity]
            },
        );
        let all = self.normalized(value, carry);
        let part = (detail + 1.0).fract();
        lanes.give(0, part.equals(0.0).select(all, self.normalized(value_before, carry_before).lerp(all, part)));
    }
}
