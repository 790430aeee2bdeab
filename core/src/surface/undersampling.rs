//! Regular patterns that are too fine for the texels.
//!
//! Evenly spaced samples beat against such a pattern, and show wide stripes that it does not have. Fading it to grey would
//! not do, since a ramp further on has to see all its values. So each texel's samples are spread evenly over one period.

use super::Surface;
use crate::kernels::{Mask, Real};
use crate::program::Float;

/// A pattern with more periods in a texel than this cannot be shown. A board with one square to each texel still can.
const MOST_PERIODS: f32 = 0.52;

/// Steps along u and v that fill the range from 0 to 1 most evenly (Roberts, 2018).
const EVEN_RATES: [f32; 2] = [0.754_877_7, 0.569_840_3];

impl<'p> Surface<'p> {
    /// The phase of a pattern with this period, or where that would make moiré, a phase that does not.
    ///
    /// `axis` tells apart the phases of one node.
    pub fn without_moire(&self, phase: Float<'p>, period: f32, axis: u32) -> Float<'p> {
        let supersampled = self.domain.footprint().and_then(|footprint| footprint.supersampled());
        let Some((resolution, spacing)) = supersampled.zip(self.sampling.uv_spacing) else { return phase };
        let [zero, one] = [0.0, 1.0].map(|value| self.builder.literal(value));
        let Some(travel) = self.travel([phase, zero], [one, one]) else { return phase };
        let across = resolution.samples_across as f32;
        let is_too_fine = travel.greater(MOST_PERIODS * period / across);

        let place = [0, 1].map(|axis| self.uv().0[axis].within_tile().fract() / spacing[axis]);
        let texel = place.map(|place| (place / across).floor());
        let sample = [0, 1].map(|axis| place[axis].floor() - texel[axis] * across);
        // Each phase has its own order and start, or two waves that cross would move in step.
        let own = self.builder.parameter((self.builder.owner() * 3 + axis) as f32);
        let [major, minor] = if axis.is_multiple_of(2) { sample } else { [sample[1], sample[0]] };
        let count = across * across;
        let dither = |rates: [Float<'p>; 2]| texel[0].mul_add(rates[0], texel[1] * rates[1]).fract();
        let first = (dither(EVEN_RATES.map(|rate| (own * rate).fract().mul_add(0.6, 0.2))) * count).floor();
        let stratum = major.mul_add(across, minor) + first + dither(EVEN_RATES.map(|rate| own.lift(rate)));
        // It keeps its slope around each sample, for a Bump to measure.
        let drift = (place[0].fract() + place[1].fract() - 1.0) * travel * std::f32::consts::FRAC_1_SQRT_2;
        let spread = stratum.mul_add(period / count, drift);
        is_too_fine.select(spread.only_where(is_too_fine.0), phase)
    }
}
