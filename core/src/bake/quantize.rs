//! From the mean of a texel's samples to the bytes of a file.
//!
//! This step is a small program too, so that it runs on vectors like the rest.

use fearless_simd::Simd;

use super::outputs::Output;
use super::ranges::{Range, Ranges};
use super::{Channel, Format, Plan};
use crate::compile::{Channels, Target};
use crate::eval::cpu::Pool;
use crate::eval::{Tile, prepare_on_cpu};
use crate::kernels::{Mask, Real};
use crate::material::Content;
use crate::program::{Builder, Executable, Float, TooComplex, Vector};
use crate::vectors::{Job, level, on_level};

fn srgb_from_linear(linear: Float<'_>) -> Float<'_> {
    let curve = (linear.log2() * (1.0 / 2.4)).exp2().mul_add(1.055, -0.055);
    linear.at_most(0.003_130_8).select(linear * 12.92, curve)
}

impl Plan {
    /// Whether a channel goes through the sRGB curve, in a file of whole numbers.
    pub(super) fn is_srgb(&self, channel: &Channel, channels: &[Channels]) -> bool {
        let is_color = |target| self.channels_of(target, channels).content == Content::Color;
        channel
            .target()
            .is_some_and(|target| is_color(target) && (self.is_for_viewing || matches!(target, Target::Map(_))))
    }

    pub(super) fn channels_of(&self, target: &Target, channels: &[Channels]) -> Channels {
        channels[self.targets.iter().position(|other| other == target).unwrap_or_default()]
    }

    /// The program from a tile's planes, and one of thresholds after them, to each channel of each output, ready to be cut to an integer.
    pub(super) fn quantizer(
        &self,
        channels: &[Channels],
        plane_count: usize,
        ranges: &Ranges,
    ) -> Result<Executable, TooComplex> {
        let builder = Builder::default();
        let quantized = |channel: &Channel, format: Format| {
            let mut threshold = if self.settings.dither && format == Format::Png {
                builder.input(plane_count)
            } else {
                builder.literal(0.5)
            };
            let (value, is_inverted) = match *channel {
                Channel::Constant(constant) => (builder.literal(constant), false),
                Channel::Picture { ref target, component, is_inverted } => {
                    let Channels { content, outputs, .. } = self.channels_of(target, channels);
                    let values = Vector(outputs.map(|plane| builder.input(plane)));
                    let component = component.unwrap_or(0);
                    if content == Content::Normal {
                        // Texels that lie on no part of a model face straight out.
                        let axis = values.is_zero().select(f32::from(component == 2), values.unit().0[component]);
                        threshold = axis.equals(0.0).select(0.5, threshold);
                        // Blender's own nudge, which keeps a flat normal at 128 whatever the rounding.
                        (axis * if is_inverted { -0.5 } else { 0.5 } + 0.500_01, false)
                    } else {
                        (values.0[component], is_inverted)
                    }
                }
            };
            let inverted = |value| if is_inverted { Float::one_minus(value) } else { value };
            let Some(white) = format.white() else { return inverted(value) };
            let Range { low, high } =
                channel.target().and_then(|target| ranges.get(target)).copied().unwrap_or(Range::UNIT);
            let value = inverted((value - low) / (high - low)).saturate();
            if self.is_srgb(channel, channels) { srgb_from_linear(value) } else { value }.mul_add(white, threshold)
        };
        let results = self
            .order
            .outputs
            .iter()
            .flat_map(|output| output.channels.iter().map(|channel| quantized(channel, output.format)));
        let inputs: Vec<_> = (0..=plane_count).collect();
        Ok(prepare_on_cpu(&builder.pipeline(&inputs, &results.collect::<Vec<_>>())?))
    }

    /// One tile of each output: rows of interleaved channels, or for an EXR one plane a channel.
    pub(super) fn pack(&self, quantizer: &Pool, mut tile: Tile) -> Vec<Vec<u8>> {
        let region = tile.region;
        let area = tile.region.area();
        if self.settings.dither {
            tile.values.extend(
                (0..area as u32)
                    .map(|texel| threshold(region.x + texel % region.width, region.y + texel / region.width)),
            );
        }
        let values = quantizer.samples(&tile.values, area);
        let mut rest = values.as_slice();
        let pack = |Output { format, channels, .. }: &Output| {
            let planes = rest.split_off(..channels.len() * area).unwrap_or_default();
            match format {
                Format::Exr => bytemuck::cast_slice(planes).to_vec(),
                Format::Png => interleave(planes, channels.len(), |value| [whole(value) as u8]),
                Format::Png16 => interleave(planes, channels.len(), |value| (whole(value) as u16).to_be_bytes()),
                Format::Raw => interleave(planes, channels.len(), |value| (whole(value) as u16).to_le_bytes()),
            }
        };
        self.order.outputs.iter().map(pack).collect()
    }
}

/// Bayer's 8 × 8 pattern, which tiles and compresses well. It stays short of 0 and 1, so black and white stay pure.
fn threshold(x: u32, y: u32) -> f32 {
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
