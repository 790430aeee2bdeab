//! Writes images a band of rows at a time, so that memory does not grow with their height.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use exr::block::chunk::Chunk;
use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::prelude::{Compression, Vec2};
use rayon::prelude::*;

use super::Format;
use super::dds::{self, DdsEncoder};
use crate::eval::Region;

/// One tile of one output: rows of interleaved channels, or for an EXR one plane a channel.
pub type Packed<'a> = (Region, &'a [u8]);

#[derive(Clone, Copy)]
pub struct Image {
    pub format: Format,
    pub size: [u32; 2],
    /// 1, 3 or 4.
    pub channels: usize,
    pub is_srgb: bool,
    /// Whether to spend time on a smaller file.
    pub is_small: bool,
    /// Only a DDS file has one.
    pub compression: Option<dds::Compression>,
}

pub enum Encoder {
    Png(Box<PngEncoder>),
    Exr(Box<ExrEncoder>),
    Raw(BufWriter<File>),
    Dds(DdsEncoder),
}

fn write_rows(out: &mut impl Write, tiles: &[Packed<'_>]) -> io::Result<()> {
    let height = tiles[0].0.height as usize;
    let mut row = Vec::new();
    (0..height).try_for_each(|y| {
        row.clear();
        tiles
            .iter()
            .for_each(|(_, bytes)| row.extend_from_slice(&bytes[y * bytes.len() / height..][..bytes.len() / height]));
        out.write_all(&row)
    })
}

impl Encoder {
    pub fn new(file: File, image: Image) -> io::Result<Self> {
        Ok(match (image.compression, image.format) {
            (Some(compression), _) => Self::Dds(DdsEncoder::new(file, image.size, image.channels, compression)),
            (None, Format::Exr) => Self::Exr(Box::new(ExrEncoder::new(file, image))),
            (None, Format::Raw) => Self::Raw(BufWriter::new(file)),
            (None, _) => Self::Png(Box::new(PngEncoder::new(file, image)?)),
        })
    }

    /// Takes the next tiles, which lie side by side and span the image.
    pub fn write_band(&mut self, tiles: &[Packed<'_>]) -> io::Result<()> {
        match self {
            Self::Png(png) => write_rows(&mut png.stream, tiles),
            Self::Exr(exr) => exr.write_band(tiles),
            Self::Raw(file) => write_rows(file, tiles),
            Self::Dds(dds) => write_rows(dds, tiles),
        }
    }

    /// `mask` is the channel that holds an alpha of only 0 and 1, if one does.
    pub fn finish(self, mask: Option<usize>) -> io::Result<()> {
        match self {
            Self::Png(png) => png.finish(),
            Self::Exr(mut exr) => exr.finish(),
            Self::Raw(mut file) => file.flush(),
            Self::Dds(dds) => dds.finish(mask),
        }
    }
}

pub struct PngEncoder {
    stream: png::StreamWriter<'static, File>,
    file: File,
}

impl PngEncoder {
    fn new(file: File, image: Image) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(file.try_clone()?, image.size[0], image.size[1]);
        encoder.set_color(match image.channels {
            1 => png::ColorType::Grayscale,
            3 => png::ColorType::Rgb,
            _ => png::ColorType::Rgba,
        });
        encoder.set_depth(if image.format == Format::Png16 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
        encoder.set_compression(if image.is_small { png::Compression::Balanced } else { png::Compression::Fastest });
        if image.is_srgb {
            encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        }
        Ok(Self { stream: encoder.write_header()?.into_stream_writer_with_size(1 << 18)?, file })
    }

    fn finish(mut self) -> io::Result<()> {
        use std::io::{Read, Seek};
        const END: &[u8; 8] = b"IEND\xAE\x42\x60\x82";
        self.stream.finish()?;
        // The library writes the last chunks as it is dropped, where it cannot report a full disk.
        let mut tail = [0; END.len()];
        self.file.seek(io::SeekFrom::End(-(END.len() as i64)))?;
        self.file.read_exact(&mut tail)?;
        if tail == *END { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
    }
}

/// The library wants the whole file written inside one call, so a thread sits in that call and is
/// sent the compressed blocks.
pub struct ExrEncoder {
    header: Header,
    /// Rows that do not fill a block yet, and the number of the first.
    waiting: (Vec<u8>, usize),
    chunks: Option<SyncSender<(usize, Chunk)>>,
    writer: Option<JoinHandle<exr::error::UnitResult>>,
}

impl ExrEncoder {
    const COMPRESSION: Compression = Compression::ZIP16;

    fn new(file: File, Image { size: [width, height], channels, .. }: Image) -> Self {
        let channels =
            ["A", "B", "G", "R"][4 - channels..].iter().map(|&name| ChannelDescription::named(name, SampleType::F32));
        let mut header = Header::new("map".into(), (width as usize, height as usize), channels.collect())
            .with_encoding(Self::COMPRESSION, BlockDescription::ScanLines, LineOrder::Increasing);
        header.own_attributes.layer_name = None;
        let (chunks, received) = mpsc::sync_channel(8);
        let headers = [header.clone()].into_iter().collect();
        let writer = thread::spawn(move || {
            exr::block::write(BufWriter::new(file), headers, true, |_, writer| {
                received.iter().try_for_each(|(index, chunk)| writer.write_chunk(index, chunk))
            })
        });
        Self { header, waiting: (Vec::new(), 0), chunks: Some(chunks), writer: Some(writer) }
    }

    fn write_band(&mut self, tiles: &[Packed<'_>]) -> io::Result<()> {
        let height = tiles[0].0.height as usize;
        let channels = self.header.channels.list.len();
        let Vec2(width, all_rows) = self.header.layer_size;
        let (waiting, top) = &mut self.waiting;
        for (row, channel) in (0..height).flat_map(|row| (0..channels).rev().map(move |channel| (row, channel))) {
            for (region, bytes) in tiles {
                let length = region.width as usize * size_of::<f32>();
                waiting.extend_from_slice(&bytes[(channel * height + row) * length..][..length]);
            }
        }
        let lines = Self::COMPRESSION.scan_lines_per_block();
        let row_bytes = width * channels * size_of::<f32>();
        let rows = waiting.len() / row_bytes;
        let rows = if *top + rows == all_rows { rows } else { rows - rows % lines };
        let compress = |(block, data): (usize, &[u8])| {
            let pixel_position = Vec2(0, *top + block * lines);
            let pixel_size = Vec2(width, data.len() / row_bytes);
            let index = BlockIndex { layer: 0, pixel_position, pixel_size, level: Vec2(0, 0) };
            let chunk =
                UncompressedBlock { index, data: data.to_vec() }.compress_to_chunk(std::slice::from_ref(&self.header));
            Ok((*top / lines + block, chunk.map_err(io::Error::other)?))
        };
        let chunks: Vec<_> = waiting[..rows * row_bytes]
            .par_chunks(lines * row_bytes)
            .enumerate()
            .map(compress)
            .collect::<io::Result<_>>()?;
        waiting.drain(..rows * row_bytes);
        *top += rows;
        let delivered =
            self.chunks.as_ref().is_some_and(|sender| chunks.into_iter().all(|chunk| sender.send(chunk).is_ok()));
        if delivered { Ok(()) } else { self.finish() }
    }

    fn finish(&mut self) -> io::Result<()> {
        self.chunks = None;
        match self.writer.take().map(JoinHandle::join) {
            Some(Ok(Err(exr::error::Error::Io(error)))) => Err(error),
            Some(Ok(outcome)) => outcome.map_err(io::Error::other),
            _ => Err(io::Error::other("the EXR writer stopped")),
        }
    }
}
