//! From the mean of a texel's samples to the bytes of a file.
//!
//! This step is a small program too, so that it runs on vectors like the rest.

use fearless_simd::Simd;

use super::group::SizeGroup;
use super::outputs::Output;
use super::ranges::{Range, Ranges};
use super::{Channel, Format, Plan};
use crate::compile::Channels;
use crate::eval::cpu::Pool;
use crate::eval::{Tile, prepare_on_cpu};
use crate::kernels::{Mask, Real};
use crate::material::Content;
use crate::painter::Painter;
use crate::program::{Builder, Float, TooComplex, Vector};
use crate::vectors::{Job, level, on_level};

/// What a normal's axis of 0 is stored as. The nudge is Blender's own, and keeps that at 128 whatever the rounding.
const FLAT: f32 = 0.500_01;

fn srgb_from_linear(linear: Float<'_>) -> Float<'_> {
    let curve = (linear.log2() * (1.0 / 2.4)).exp2().mul_add(1.055, -0.055);
    linear.at_most(0.003_130_8).select(linear * 12.92, curve)
}

/// Turns a painter's tiles into those of a group's files.
pub struct Quantizer<'a> {
    outputs: Vec<&'a Output>,
    dithers: bool,
    /// From a tile's planes, and one of thresholds after them, to each channel of each output, ready to be cut to an integer.
    program: Pool,
}

/// Records that program.
struct Recorder<'a, 'p> {
    builder: &'p Builder,
    plan: &'a Plan,
    group: &'a SizeGroup,
    painter: &'a Painter<'a>,
    ranges: &'a Ranges,
}

impl<'p> Recorder<'_, 'p> {
    fn stored(&self, channel: &Channel, output: &Output) -> Float<'p> {
        let threshold = match self.plan.settings.dither && output.format == Format::Png {
            true => self.builder.input(self.painter.plane_count),
            false => self.builder.literal(0.5),
        };
        if let Some(layer) = output.splat_layers.iter().position(|layer| layer == channel) {
            return self.weight(output, layer, threshold);
        }
        let Some(white) = output.format.white() else { return self.value(channel, Range::UNIT) };
        let range = channel.target().and_then(|target| self.ranges.get(target)).copied().unwrap_or(Range::UNIT);
        let value = self.value(channel, range).saturate();
        let is_normal = channel.target().is_some_and(|target| self.plan.content_of(target) == Content::Normal);
        let threshold = if is_normal { value.equals(FLAT).select(0.5, threshold) } else { threshold };
        if self.plan.is_srgb(channel) { srgb_from_linear(value) } else { value }.mul_add(white, threshold)
    }

    /// 0 at the low end of the range and 1 at the high end, or the other way round if the channel is inverted.
    fn value(&self, channel: &Channel, Range { low, high }: Range) -> Float<'p> {
        let (target, component, is_inverted) = match channel {
            Channel::Constant(constant) => return self.builder.literal(*constant),
            Channel::Picture { target, component, is_inverted } => (target, component.unwrap_or(0), *is_inverted),
        };
        let Channels { content, outputs, .. } = self.group.channels_of(target, &self.painter.channels);
        let values = Vector(outputs.map(|plane| self.builder.input(plane)));
        if content == Content::Normal {
            // Texels that lie on no part of a model face straight out.
            let axis = values.is_zero().select(f32::from(component == 2), values.unit().0[component]);
            return axis * if is_inverted { -0.5 } else { 0.5 } + FLAT;
        }
        let value = (values.0[component] - low) / (high - low);
        if is_inverted { value.one_minus() } else { value }
    }

    /// One layer's share of a splat map. Where no mask is above 0, the first layer has it all.
    ///
    /// It is the running sum that is rounded, so the whole numbers too add up to white exactly.
    fn weight(&self, output: &Output, layer: usize, threshold: Float<'p>) -> Float<'p> {
        let mut sums = vec![self.builder.literal(0.0)];
        for mask in &output.splat_layers {
            sums.push(sums[sums.len() - 1] + self.value(mask, Range::UNIT).max(0.0));
        }
        let total = sums[sums.len() - 1];
        let share_of_first = |count: usize| {
            let share = if count == 0 { sums[0] } else { total.equals(0.0).select(1.0, sums[count] / total) };
            output.format.white().map_or(share, |white| share.mul_add(white, threshold).floor())
        };
        share_of_first(layer + 1) - share_of_first(layer)
    }
}

impl<'a> Quantizer<'a> {
    pub fn new(plan: &'a Plan, group: &SizeGroup, painter: &Painter<'_>, ranges: &Ranges) -> Result<Self, TooComplex> {
        let builder = &Builder::default();
        let recorder = Recorder { builder, plan, group, painter, ranges };
        let outputs: Vec<_> = group.outputs(plan).collect();
        let mut results = Vec::new();
        for output in &outputs {
            results.extend(output.channels.iter().map(|channel| recorder.stored(channel, output)));
        }
        let inputs: Vec<_> = (0..=painter.plane_count).collect();
        let program = Pool::new(&prepare_on_cpu(&builder.pipeline(&inputs, &results)?));
        Ok(Self { outputs, dithers: plan.settings.dither, program })
    }

    /// One tile of each output: rows of interleaved channels, or for an EXR one plane a channel.
    pub fn pack(&self, mut tile: Tile) -> Vec<Vec<u8>> {
        let region = tile.region;
        let area = tile.region.area();
        if self.dithers {
            tile.values.extend(
                (0..area as u32)
                    .map(|texel| threshold(region.x + texel % region.width, region.y + texel / region.width)),
            );
        }
        let values = self.program.samples(&tile.values, area);
        let mut rest = values.as_slice();
        let pack = |Output { format, channels, .. }: &Output| {
            let planes = rest.split_off(..channels.len() * area).unwrap_or_default();
            match format {
                Format::Exr => bytemuck::cast_slice(planes).to_vec(),
                Format::Png => interleave(planes, channels.len(), |value| [whole(value) as u8]),
                Format::Png16 => interleave(planes, channels.len(), |value| (whole(value) as u16).to_be_bytes()),
                Format::Raw | Format::Dds => {
                    interleave(planes, channels.len(), |value| (whole(value) as u16).to_le_bytes())
                }
            }
        };
        self.outputs.iter().copied().map(pack).collect()
    }
}

/// Bayer's 8 × 8 pattern, which tiles and compresses well. It stays short of 0 and 1, so black and white stay pure.
pub fn threshold(x: u32, y: u32) -> f32 {
    let rank = (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1);
    (rank as f32 + 0.5) / 64.0
}

/// The whole part of a value from 0 to 65536, in the low bits. Unlike `as`, this is vectorised.
#[inline(always)]
fn whole(value: f32) -> u32 {
    (value + 65536.0).to_bits() >> 7
}

fn interleave<const BYTES: usize>(planes: &[f32], count: usize, encode: impl Fn(f32) -> [u8; BYTES]) -> Vec<u8> {
    let mut bytes = vec![[0; BYTES]; planes.len()];
    on_level(level(), Interleaving { planes, count, encode, bytes: &mut bytes });
    bytes.into_flattened()
}

struct Interleaving<'a, T, E> {
    planes: &'a [f32],
    count: usize,
    encode: E,
    bytes: &'a mut [T],
}

impl<T, E: Fn(f32) -> T> Interleaving<'_, T, E> {
    #[inline(always)]
    fn weave<const N: usize>(self) {
        let texels = self.bytes.as_chunks_mut::<N>().0;
        let planes = each![channel < N => &self.planes[channel * texels.len()..][..texels.len()]];
        for (number, texel) in texels.iter_mut().enumerate() {
            for channel in 0..N {
                texel[channel] = (self.encode)(planes[channel][number]);
            }
        }
    }
}

impl<T, E: Fn(f32) -> T> Job for Interleaving<'_, T, E> {
    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        match self.count {
            3 => self.weave::<3>(),
            4 => self.weave::<4>(),
            _ => self.weave::<1>(),
        }
    }
}
