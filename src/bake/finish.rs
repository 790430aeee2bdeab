//! From the mean of a texel's samples to the bytes of a file.
//!
//! This step is a small program too, so that it runs on vectors like the rest.

use super::Format;
use super::plan::Output;
use crate::compile::{Channels, Content};
use crate::eval::Tile;
use crate::eval::cpu::Pool;
use crate::kernels::{Mask, Real};
use crate::program::{Builder, Executable, Float, TooComplex, Vector};

/// The range of values that a PNG's black and white stand for.
pub type Range = [f32; 2];

fn srgb_from_linear(linear: Float<'_>) -> Float<'_> {
    let curve = (linear.log2() * (1.0 / 2.4)).exp2().mul_add(1.055, -0.055);
    linear.at_most(0.003_130_8).select(linear * 12.92, curve)
}

/// The program from a tile's planes to each channel of each output, ready to be cut to an integer.
pub fn program(
    outputs: &[Output],
    channels: &[Channels],
    ranges: &[Range],
    plane_count: usize,
) -> Result<Executable, TooComplex> {
    let builder = Builder::default();
    let mut results = Vec::new();
    for ((output, channels), &[low, high]) in outputs.iter().zip(channels).zip(ranges) {
        let mut values = Vector(channels.outputs.map(|plane| builder.input(plane)));
        if channels.content == Content::Normal {
            // Blender's own nudge, which keeps a flat normal at 128 whatever the rounding.
            values = values.unit() * 0.5 + 0.500_01;
        }
        let white = match output.format {
            Format::Exr => None,
            Format::Png => Some(255.0),
            Format::Png16 => Some(65535.0),
        };
        if let Some(white) = white {
            values = values.map(|value| {
                let value = ((value - low) / (high - low)).saturate();
                if output.srgb { srgb_from_linear(value) } else { value }.mul_add(white, 0.5)
            });
        }
        results.extend(&values.0[..output.channel_count]);
    }
    builder.finish(plane_count, &results)
}

/// One tile of each output: rows of interleaved channels for a PNG, and for an EXR one plane a channel.
pub fn pack(finish: &Pool<'_>, outputs: &[Output], tile: &Tile) -> Vec<Vec<u8>> {
    let area = tile.region.area();
    let values = finish.samples(&tile.values, area);
    let mut rest = values.as_slice();
    let pack = |output: &Output| {
        let planes = rest.split_off(..output.channel_count * area).unwrap_or_default();
        match output.format {
            Format::Exr => bytemuck::cast_slice(planes).to_vec(),
            Format::Png => interleave(planes, output.channel_count, |value| [whole(value) as u8]),
            Format::Png16 => interleave(planes, output.channel_count, |value| (whole(value) as u16).to_be_bytes()),
        }
    };
    outputs.iter().map(pack).collect()
}

/// The whole part of a value from 0 to 65536, in the low bits. Unlike `as`, this is vectorised.
#[inline(always)]
fn whole(value: f32) -> u32 {
    (value + 65536.0).to_bits() >> 7
}

fn interleave<const BYTES: usize>(planes: &[f32], count: usize, encode: impl Fn(f32) -> [u8; BYTES]) -> Vec<u8> {
    fn weave<const N: usize, T: Copy>(planes: &[T]) -> Vec<T> {
        let area = planes.len() / N;
        let planes: [&[T]; N] = std::array::from_fn(|channel| &planes[channel * area..][..area]);
        (0..area).map(|texel| planes.map(|plane| plane[texel])).collect::<Vec<_>>().into_flattened()
    }
    let planes: Vec<_> = planes.iter().map(|&value| encode(value)).collect();
    match count {
        3 => weave::<3, _>(&planes),
        4 => weave::<4, _>(&planes),
        _ => planes,
    }
    .into_flattened()
}
