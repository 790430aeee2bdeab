//! Ever smaller copies of a picture, which a sampler reads where the picture is shrunk.

use rayon::prelude::*;

use super::Level;
use super::level::{Sample, Samples, with_samples};
use crate::kernels::color::{linear_from_srgb, srgb_from_linear};

/// The levels below `full`. Colors in sRGB are averaged as light is, so that fine stripes keep their brightness.
pub fn chain(full: &Level, is_srgb: bool) -> Vec<Level> {
    let next = |level: &Level| {
        let can_shrink = level.width > 1 || level.height > 1;
        can_shrink.then(|| with_samples!(&level.samples, |values| halved(level, values, is_srgb)))
    };
    std::iter::successors(next(full), next).collect()
}

/// For each texel of a line of `to`, the texels of a line of `from` that it covers and the share that each has in it.
fn coverage(from: u32, to: u32) -> Vec<Vec<(usize, f32)>> {
    let span = f64::from(from) / f64::from(to);
    let covered_by = |texel: u32| {
        let start = f64::from(texel) * span;
        let end = (start + span).min(f64::from(from));
        let share = |source: usize| ((source as f64 + 1.0).min(end) - (source as f64).max(start)) / span;
        (start as usize..end.ceil() as usize).map(|source| (source, share(source) as f32)).collect()
    };
    (0..to).map(covered_by).collect()
}

/// Takes stored values to those that are averaged, and back.
struct Transfer {
    is_srgb: bool,
    /// The linear value of each integer, which spares a power for each sample. Empty for floats.
    decoded: Vec<f32>,
}

impl Transfer {
    fn new<T: Sample>(is_srgb: bool) -> Self {
        let codes = if is_srgb && T::is_integer() { T::WHITE as u32 + 1 } else { 0 };
        Self { is_srgb, decoded: (0..codes).map(|code| linear_from_srgb(code as f32 / T::WHITE)).collect() }
    }

    fn decode<T: Sample>(&self, sample: T) -> f32 {
        match (self.is_srgb, T::is_integer()) {
            (false, _) => sample.value(),
            (true, true) => self.decoded[sample.to_f32() as usize],
            (true, false) => linear_from_srgb(sample.value()),
        }
    }

    fn encode<T: Sample>(&self, mean: f32) -> T {
        let scaled = if self.is_srgb { srgb_from_linear(mean) } else { mean } * T::WHITE;
        T::from_f32(if T::is_integer() { scaled.round_ties_even() } else { scaled })
    }
}

fn halved<T: Sample>(level: &Level, values: &[T], is_srgb: bool) -> Level {
    let channels = level.channels;
    let size = [level.width, level.height].map(|side| (side / 2).max(1));
    let columns = coverage(level.width, size[0]);
    let rows = coverage(level.height, size[1]);
    let is_alpha = |channel: usize| level.has_alpha() && channel == channels - 1;
    let transfers: Vec<_> = (0..channels).map(|channel| Transfer::new::<T>(is_srgb && !is_alpha(channel))).collect();

    let mut halved = vec![T::default(); columns.len() * rows.len() * channels];
    halved.par_chunks_mut(columns.len() * channels).zip(&rows).for_each(|(line, rows)| {
        for (texel, columns) in line.chunks_mut(channels).zip(&columns) {
            let mut sums = [0.0; 4];
            for &(row, row_share) in rows {
                for &(column, column_share) in columns {
                    let source = &values[(row * level.width as usize + column) * channels..][..channels];
                    for channel in 0..channels {
                        sums[channel] += transfers[channel].decode(source[channel]) * row_share * column_share;
                    }
                }
            }
            for channel in 0..channels {
                texel[channel] = transfers[channel].encode(sums[channel]);
            }
        }
    });
    Level::new(size, channels, halved)
}

/// A 16-bit picture and then each of its mipmaps, with their sizes.
pub fn with_mipmaps(size: [u32; 2], samples: Vec<u16>, is_srgb: bool) -> Vec<([u32; 2], Vec<u16>)> {
    let channels = samples.len() / (size[0] as usize * size[1] as usize);
    let full = Level::new(size, channels, samples);
    let smaller = chain(&full, is_srgb);
    let parts = |level: Level| match level.samples {
        Samples::U16(samples) => ([level.width, level.height], samples),
        _ => unreachable!("a mipmap has the depth of its picture"),
    };
    std::iter::once(full).chain(smaller).map(parts).collect()
}
