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

use super::plan::Output;
use super::{Format, Size};
use crate::eval::Region;

/// One tile of one output, as [`super::finish::pack`] gives it.
pub type Packed<'a> = (Region, &'a [u8]);

pub enum Encoder {
    Png(Box<PngEncoder>),
    Exr(Box<ExrEncoder>),
}

impl Encoder {
    pub fn new(file: File, output: &Output, size: Size) -> io::Result<Self> {
        Ok(match output.format {
            Format::Exr => Self::Exr(Box::new(ExrEncoder::new(file, size))),
            _ => Self::Png(Box::new(PngEncoder::new(file, output, size)?)),
        })
    }

    /// Takes the next tiles, which lie side by side and span the image.
    pub fn write_band(&mut self, tiles: &[Packed<'_>]) -> io::Result<()> {
        match self {
            Self::Png(png) => png.write_band(tiles),
            Self::Exr(exr) => exr.write_band(tiles),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Png(png) => png.finish(),
            Self::Exr(mut exr) => exr.finish(),
        }
    }
}

pub struct PngEncoder {
    stream: png::StreamWriter<'static, File>,
    file: File,
    row: Vec<u8>,
}

impl PngEncoder {
    fn new(file: File, output: &Output, size: Size) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(file.try_clone()?, size.width(), size.height());
        encoder.set_color(if output.channel_count == 1 { png::ColorType::Grayscale } else { png::ColorType::Rgb });
        encoder.set_depth(if output.format == Format::Png16 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
        encoder.set_compression(png::Compression::Fastest);
        if output.srgb {
            encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        }
        Ok(Self { stream: encoder.write_header()?.into_stream_writer_with_size(1 << 18)?, file, row: Vec::new() })
    }

    fn write_band(&mut self, tiles: &[Packed<'_>]) -> io::Result<()> {
        let height = tiles[0].0.height as usize;
        for row in 0..height {
            self.row.clear();
            for (_, bytes) in tiles {
                self.row.extend_from_slice(&bytes[row * bytes.len() / height..][..bytes.len() / height]);
            }
            self.stream.write_all(&self.row)?;
        }
        Ok(())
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
    chunks: Option<SyncSender<(usize, Chunk)>>,
    writer: Option<JoinHandle<exr::error::UnitResult>>,
}

impl ExrEncoder {
    const COMPRESSION: Compression = Compression::ZIP16;

    fn new(file: File, size: Size) -> Self {
        let channels = ["B", "G", "R"].map(|name| ChannelDescription::named(name, SampleType::F32));
        let mut header =
            Header::new("map".into(), (size.width() as usize, size.height() as usize), channels.into_iter().collect())
                .with_encoding(Self::COMPRESSION, BlockDescription::ScanLines, LineOrder::Increasing);
        header.own_attributes.layer_name = None;
        let (chunks, received) = mpsc::sync_channel(8);
        let headers = [header.clone()].into_iter().collect();
        let writer = thread::spawn(move || {
            exr::block::write(BufWriter::new(file), headers, true, |_, writer| {
                received.iter().try_for_each(|(index, chunk)| writer.write_chunk(index, chunk))
            })
        });
        Self { header, chunks: Some(chunks), writer: Some(writer) }
    }

    fn write_band(&mut self, tiles: &[Packed<'_>]) -> io::Result<()> {
        let (top, height) = (tiles[0].0.y as usize, tiles[0].0.height as usize);
        let lines = Self::COMPRESSION.scan_lines_per_block();
        let compress = |first: usize| {
            let rows = first..height.min(first + lines);
            let mut data = Vec::new();
            for (row, channel) in rows.clone().flat_map(|row| [2, 1, 0].map(|channel| (row, channel))) {
                for (region, bytes) in tiles {
                    let length = region.width as usize * size_of::<f32>();
                    data.extend_from_slice(&bytes[(channel * height + row) * length..][..length]);
                }
            }
            let size = Vec2(self.header.layer_size.0, rows.len());
            let index =
                BlockIndex { layer: 0, pixel_position: Vec2(0, top + first), pixel_size: size, level: Vec2(0, 0) };
            let chunk = UncompressedBlock { index, data }.compress_to_chunk(std::slice::from_ref(&self.header));
            Ok(((top + first) / lines, chunk.map_err(io::Error::other)?))
        };
        let chunks: Vec<_> = (0..height).into_par_iter().step_by(lines).map(compress).collect::<io::Result<_>>()?;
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
