//! Block-compressed images with mipmaps, which an engine loads as they are.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use dds::header::{Dx10Header, DxgiFormat, Header};
use dds::{ColorFormat, CompressionQuality, ImageView};
use glam::Vec3;

use super::outputs::Output;
use super::quantize::threshold;
use super::{Format, Plan};
use crate::material::Map;
use crate::raster::with_mipmaps;

const WHITE: f32 = u16::MAX as f32;

/// How the texels of a DDS file are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    /// BC4.
    Grey,
    /// BC5, which holds x and y. An engine works out z.
    Normal,
    /// BC7.
    Color { is_srgb: bool },
    /// Not at all, in 16 bits. Blocks would put steps into a terrain, and gaps between its tiles.
    Heights,
}

impl Compression {
    /// Whether an image of this size is made of whole blocks.
    pub fn fits(self, size: [u32; 2]) -> bool {
        self == Self::Heights || size.iter().all(|side| side % 4 == 0)
    }

    fn formats(self) -> (dds::Format, DxgiFormat) {
        match self {
            Self::Grey => (dds::Format::BC4_UNORM, DxgiFormat::BC4_UNORM),
            Self::Normal => (dds::Format::BC5_UNORM, DxgiFormat::BC5_UNORM),
            Self::Color { is_srgb: false } => (dds::Format::BC7_UNORM, DxgiFormat::BC7_UNORM),
            Self::Color { is_srgb: true } => (dds::Format::BC7_UNORM, DxgiFormat::BC7_UNORM_SRGB),
            Self::Heights => (dds::Format::R16_UNORM, DxgiFormat::R16_UNORM),
        }
    }
}

impl Plan {
    /// None unless the output is a DDS file.
    pub(super) fn compression_of(&self, output: &Output) -> Option<Compression> {
        let is_terrain = self.groups.iter().any(|group| group.grid.terrain.is_some());
        let is_normal = output.is_whole && (output.holds(Map::Normal) || output.holds(Map::CoatNormal));
        let is_srgb = self.stores_srgb(output);
        (output.format == Format::Dds).then_some(match output.channels.len() {
            1 if is_terrain && output.holds(Map::Height) => Compression::Heights,
            1 if !is_srgb => Compression::Grey,
            _ if is_normal => Compression::Normal,
            _ => Compression::Color { is_srgb },
        })
    }
}

/// About the most bytes that it takes to write an image of this size.
pub fn memory_for([width, height]: [u32; 2]) -> u64 {
    let with_mipmaps = u64::from(width) * u64::from(height) * 4 / 3;
    with_mipmaps * size_of::<[u16; 4]>() as u64
}

/// Gathers the whole image, as rows of 16-bit little-endian numbers.
pub struct DdsEncoder {
    file: File,
    size: [u32; 2],
    channels: usize,
    compression: Compression,
    samples: Vec<u16>,
}

impl Write for DdsEncoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (samples, _) = bytes.as_chunks();
        self.samples.extend(samples.iter().copied().map(u16::from_le_bytes));
        Ok(size_of_val(samples))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl DdsEncoder {
    pub fn new(file: File, size: [u32; 2], channels: usize, compression: Compression) -> Self {
        let samples = Vec::with_capacity(size[0] as usize * size[1] as usize * channels);
        Self { file, size, channels, compression, samples }
    }

    /// `mask` is the channel that an engine will cut off at a half, if one is.
    pub fn finish(self, mask: Option<usize>) -> io::Result<()> {
        let Self { file, size, channels, compression, samples } = self;
        let (format, stated_format) = compression.formats();
        let header = Header::Dx10(Dx10Header::new_image(size[0], size[1], stated_format)).with_mipmaps();
        let mut encoder = dds::Encoder::new(BufWriter::new(file), format, &header).map_err(as_io_error)?;
        encoder.encoding.quality = CompressionQuality::Fast;
        let color = match channels {
            1 => ColorFormat::GRAYSCALE_U16,
            3 => ColorFormat::RGB_U16,
            _ => ColorFormat::RGBA_U16,
        };

        let mask = mask.map(|channel| Mask::of(&samples, channel, channels));
        let is_srgb = compression == Compression::Color { is_srgb: true };
        for (number, ([width, height], mut level)) in with_mipmaps(size, samples, is_srgb).into_iter().enumerate() {
            if number > 0 && compression == Compression::Normal {
                level.as_chunks_mut().0.iter_mut().for_each(restore_length);
            }
            if let Some(mask) = mask.filter(|_| number > 0) {
                mask.restore_coverage(&mut level, width);
            }
            let view = ImageView::new(bytemuck::cast_slice(&level), dds::Size::new(width, height), color);
            encoder.write_surface(view.ok_or(io::ErrorKind::InvalidInput)?).map_err(as_io_error)?;
        }
        encoder.finish().map_err(as_io_error)
    }
}

fn as_io_error(error: dds::EncodingError) -> io::Error {
    if let dds::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

/// The mean of several normals is short, and an engine that works out its z would get another direction.
fn restore_length(texel: &mut [u16; 3]) {
    let mean = Vec3::from(texel.map(f32::from)) / WHITE * 2.0 - 1.0;
    *texel = ((mean.normalize_or(Vec3::Z) + 1.0) * 0.5 * WHITE).round().to_array().map(|channel| channel as u16);
}

/// The alpha of a cut-out. In plain mipmaps, thin wires would fade below a half and vanish, and small holes would close.
#[derive(Clone, Copy)]
struct Mask {
    channel: usize,
    channels: usize,
    /// The share of the full image that is solid.
    coverage: f64,
}

impl Mask {
    fn of(samples: &[u16], channel: usize, channels: usize) -> Self {
        let solid = samples[channel..].iter().step_by(channels).filter(|&&alpha| alpha > u16::MAX / 2).count();
        Self { channel, channels, coverage: solid as f64 / (samples.len() / channels) as f64 }
    }

    /// Scales a mipmap's alpha so that as large a share of it is solid.
    fn restore_coverage(self, level: &mut [u16], width: u32) {
        /// No texel is left so near to a half that compression could put it on the other side.
        const MARGIN: f32 = 0.1;

        // A fine mesh comes to have one alpha all over. Then the dithering pattern says which texels stay.
        let rank = |texel: usize, alpha: u16| {
            let [x, y] = [texel as u32 % width, texel as u32 / width];
            (alpha, (threshold(x, y) * 64.0) as u8, (texel as u32).reverse_bits())
        };
        let alphas = level[self.channel..].iter().step_by(self.channels);
        let mut ranks: Vec<_> = alphas.enumerate().map(|(texel, &alpha)| rank(texel, alpha)).collect();
        let holes = ((1.0 - self.coverage) * ranks.len() as f64).round() as usize;
        let least_solid = (holes < ranks.len()).then(|| *ranks.select_nth_unstable(holes).1);
        let scale = 0.5 / least_solid.map_or(WHITE, |(alpha, ..)| f32::from(alpha.max(1)));

        for (texel, alpha) in level[self.channel..].iter_mut().step_by(self.channels).enumerate() {
            let scaled = f32::from(*alpha) * scale;
            let is_solid = least_solid.is_some_and(|least| rank(texel, *alpha) >= least);
            let own = f32::from(*alpha) / WHITE;
            let kept = if is_solid { scaled.max(own).clamp(0.5 + MARGIN, 1.0) } else { scaled.min(0.5 - MARGIN) };
            *alpha = (kept * WHITE) as u16;
        }
    }
}
