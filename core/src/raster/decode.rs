//! From an image file to the values that Cycles would hold for it.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::error::{RasterError, check_size};
use super::level::{Sample, with_samples};
use super::{Level, Raster, openexr};

/// Those of the files that can be read.
pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "exr", "hdr", "tga", "tif", "tiff", "webp", "bmp"];

/// What the stored colors mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColorSpace {
    /// Linear for an EXR or HDR, in the primaries that the file names; otherwise sRGB.
    Automatic,
    Srgb,
    /// The values are taken as they are.
    Data,
}

/// What is done to the alpha channel on reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaUse {
    /// As [`AlphaUse::Premultiply`], except in an EXR, where that has been done.
    Automatic,
    Premultiply,
    Keep,
    /// It is set to 1.
    Ignore,
}

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub color_space: ColorSpace,
    pub alpha: AlphaUse,
}

/// Reads a file of any format in [`EXTENSIONS`].
pub fn read(path: &Path, reading: Reading) -> Result<Raster, RasterError> {
    if !path.metadata()?.is_file() {
        return Err(RasterError::NotAFile);
    }
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    // The size is checked against our own limits, before anything is decoded.
    reader.no_limits();
    let format = reader.format();
    let mut level = match format {
        Some(ImageFormat::OpenExr) => openexr::read(path, reading.color_space == ColorSpace::Automatic)?,
        // Strict reading refuses the signature `#?RGBE`, which many programs write.
        Some(ImageFormat::Hdr) => decode(HdrDecoder::new_nonstrict(reader.into_inner())?, 1)?,
        Some(ImageFormat::Tiff) if let Some(level) = unusual_grey_tiff(path)? => level,
        // These decoders hold a copy of their own as they work.
        Some(ImageFormat::Jpeg | ImageFormat::Tiff | ImageFormat::WebP) => decode(reader.into_decoder()?, 2)?,
        _ => decode(reader.into_decoder()?, 1)?,
    };

    let is_linear_format = matches!(format, Some(ImageFormat::OpenExr | ImageFormat::Hdr));
    let premultiplies =
        reading.alpha == AlphaUse::Premultiply || reading.alpha == AlphaUse::Automatic && !is_linear_format;
    let channels = level.channels;
    if reading.alpha == AlphaUse::Ignore && level.has_alpha() {
        with_samples!(&mut level.samples, |values| make_opaque(values, channels));
    } else if premultiplies && channels == 4 {
        // Cycles leaves grey with alpha as it is.
        with_samples!(&mut level.samples, |values| premultiply(values));
    }
    let is_srgb = match reading.color_space {
        ColorSpace::Automatic => !is_linear_format,
        ColorSpace::Srgb => true,
        ColorSpace::Data => false,
    };
    Ok(Raster::new(level, is_srgb))
}

/// `copies` is how many times the picture is in memory while it is decoded.
fn decode(decoder: impl ImageDecoder, copies: u64) -> Result<Level, RasterError> {
    let size: [u32; 2] = decoder.dimensions().into();
    let color = decoder.color_type();
    check_size(size.map(u64::from), copies * u64::from(color.bytes_per_pixel()))?;
    let channels = color.channel_count().into();
    Ok(match DynamicImage::from_decoder(decoder)? {
        DynamicImage::ImageLuma16(image) => Level::new(size, channels, image.into_raw()),
        DynamicImage::ImageLumaA16(image) => Level::new(size, channels, image.into_raw()),
        DynamicImage::ImageRgb16(image) => Level::new(size, channels, image.into_raw()),
        DynamicImage::ImageRgba16(image) => Level::new(size, channels, image.into_raw()),
        DynamicImage::ImageRgb32F(image) => Level::new(size, channels, image.into_raw()),
        DynamicImage::ImageRgba32F(image) => Level::new(size, channels, image.into_raw()),
        eight_bits => Level::new(size, channels, eight_bits.into_bytes()),
    })
}

/// Grey floats, as terrains come in, or grey with alpha: the image library reads neither. None for any other TIFF.
fn unusual_grey_tiff(path: &Path) -> Result<Option<Level>, RasterError> {
    use tiff::ColorType;
    use tiff::decoder::{Decoder, DecodingResult, Limits};

    let mut decoder = Decoder::new(BufReader::new(File::open(path)?))?;
    let channels = match decoder.colortype()? {
        ColorType::Gray(32) => 1,
        ColorType::Multiband { num_samples: 2, bit_depth: 8 | 16 | 32 } => 2,
        _ => return Ok(None),
    };
    let size: [u32; 2] = decoder.dimensions()?.into();
    check_size(size.map(u64::from), (channels * size_of::<f32>()) as u64)?;
    let count = size[0] as usize * size[1] as usize * channels;
    // Channels that are stored one after the other come out short.
    Ok(match decoder.with_limits(Limits::unlimited()).read_image()? {
        DecodingResult::U8(values) if values.len() == count => Some(Level::new(size, channels, values)),
        DecodingResult::U16(values) if values.len() == count => Some(Level::new(size, channels, values)),
        DecodingResult::F32(values) if values.len() == count => Some(Level::new(size, channels, values)),
        _ => None,
    })
}

fn make_opaque<T: Sample>(values: &mut [T], channels: usize) {
    for texel in values.chunks_exact_mut(channels) {
        texel[channels - 1] = T::from_f32(T::WHITE);
    }
}

/// Cycles multiplies within the file's own integers, and rounds down.
fn premultiply<T: Sample>(values: &mut [T]) {
    for [color @ .., alpha] in values.as_chunks_mut::<4>().0 {
        for channel in color {
            let product = f64::from(channel.to_f32()) * f64::from(alpha.to_f32()) / f64::from(T::WHITE);
            *channel = T::from_f32(if T::is_integer() { product.floor() } else { product } as f32);
        }
    }
}
