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

/// One coordinate of a regular pattern.
#[derive(Clone, Copy)]
pub struct Phase<'p> {
    pub value: Float<'p>,
    pub period: f32,
    /// It tells apart the phases of one node.
    pub axis: u32,
    /// How many times finer than its period the pattern's finest detail is, if that may be more than once.
    pub fineness: Option<Float<'p>>,
}

impl<'p> Surface<'p> {
    /// The phase's value, or where that would make moiré, one that does not.
    pub fn without_moire(&self, Phase { value, period, axis, fineness }: Phase<'p>) -> Float<'p> {
        let supersampled = self.domain.footprint().and_then(|footprint| footprint.supersampled());
        let Some((resolution, spacing)) = supersampled.zip(self.uv_spacing) else { return value };
        let [zero, one] = [0.0, 1.0].map(|value| self.builder.literal(value));
        let Some(travel) = self.travel([value, zero], [one, one]) else { return value };
        let across = resolution.samples_across as f32;
        let longest_travel = MOST_PERIODS * period / across;

        // Counted in samples.
        let place = [0, 1].map(|axis| self.uv().0[axis].within_tile().fract() / spacing[axis]);
        let texel = place.map(|place| (place / across).floor());
        let sample = [0, 1].map(|axis| place[axis].floor() - texel[axis] * across);
        let dither =
            |cell: [Float<'p>; 2], rates: [Float<'p>; 2]| cell[0].mul_add(rates[0], cell[1] * rates[1]).fract();
        let even_rates = EVEN_RATES.map(|rate| one.lift(rate));
        // Each phase has its own order and start, or two waves that cross would move in step.
        let own = self.builder.parameter((self.builder.owner() * 3 + axis) as f32);
        let own_rates = EVEN_RATES.map(|rate| (own * rate).fract().mul_add(0.6, 0.2));

        let count = across * across;
        let [major, minor] = if axis.is_multiple_of(2) { sample } else { [sample[1], sample[0]] };
        let stratum =
            major.mul_add(across, minor) + (dither(texel, own_rates) * count).floor() + dither(texel, even_rates);
        // It keeps its slope around each sample, for a Bump to measure.
        let drift = (place[0].fract() + place[1].fract() - 1.0) * travel * std::f32::consts::FRAC_1_SQRT_2;
        let spread = stratum.mul_add(period / count, drift);

        // Where only the detail within a period is too fine, each sample moves a little, and the moiré turns to grain.
        let shown = fineness.map_or(value, |fineness| {
            let is_detail_too_fine = (travel * fineness).greater(longest_travel);
            let shift = (dither(place.map(Real::floor), own_rates) - 0.5) * travel;
            is_detail_too_fine.select(value + shift.only_where(is_detail_too_fine.0), value)
        });
        let is_too_fine = travel.greater(longest_travel);
        is_too_fine.select(spread.only_where(is_too_fine.0), shown)
    }
}
