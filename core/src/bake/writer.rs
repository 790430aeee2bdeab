//! Makes the pictures of a bake: evaluates bands of tiles while the ones before them are encoded.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::encode::{Encoder, Image};
use super::group::SizeGroup;
use super::held::{self, Held, Holding};
use super::ledger::Ledger;
use super::outputs::Output;
use super::progress::Meter;
use super::quantize::Quantizer;
use super::ranges::Extent;
use super::sheet::Sheet;
use super::{BakeError, Channel, Plan};
use crate::compile::{Channels, CompileError, Target};
use crate::eval::{Cancelled, Device, RasterCache, Region, Tile};
use crate::files::PendingFile;
use crate::material::Map;
use crate::mesh::Coat;
use crate::painter::Painter;

/// For each material, the range of each of some targets.
type Extents = HashMap<u32, Vec<Extent>>;

struct PackedTile {
    region: Region,
    outputs: Vec<Vec<u8>>,
    /// For each output.
    not_finite: Vec<u32>,
    /// Of the group's targets. They are empty for those that are not being watched.
    extents: Extents,
}

/// What was found in the values of one set in one sheet.
struct Findings {
    /// For each output, how many samples were infinite or not a number.
    not_finite: Vec<u64>,
    /// Of the group's targets.
    extents: Extents,
}

/// Those of the targets that are `watched`. On a model, only texels that show one material alone count.
fn extents_in(tile: &Tile, channels: &[Channels], is_watched: impl Fn(usize) -> bool) -> Extents {
    let of_texels = |texels: Option<&[usize]>| {
        let extent = |(target, channels)| {
            if is_watched(target) { Extent::in_tile(tile, channels, texels) } else { Extent::EMPTY }
        };
        channels.iter().enumerate().map(extent).collect()
    };
    if tile.materials.is_empty() {
        return Extents::from([(0, of_texels(None))]);
    }
    let texels_of =
        |material| Vec::from_iter((0..tile.materials.len()).filter(|&texel| tile.materials[texel] == Some(material)));
    let mut present: Vec<_> = tile.materials.iter().flatten().copied().collect();
    present.dedup();
    IndexSet::<u32>::from_iter(present)
        .into_iter()
        .map(|material| (material, of_texels(Some(&texels_of(material)))))
        .collect()
}

fn widen(ranges: &mut [Extent], others: &[Extent]) {
    ranges.iter_mut().zip(others).for_each(|(range, other)| *range = range.union(*other));
}

/// Over all the materials, for this many targets.
fn overall(extents: &Extents, count: usize) -> Vec<Extent> {
    let mut ranges = vec![Extent::EMPTY; count];
    extents.values().for_each(|others| widen(&mut ranges, others));
    ranges
}

pub fn writing(path: &Path) -> impl Fn(io::Error) -> BakeError {
    move |source| BakeError::Write { path: path.to_owned(), source }
}

/// Makes the images of one size.
pub struct Writer<'a> {
    plan: &'a Plan,
    pub group: &'a SizeGroup,
    device: &'a Device,
    meter: &'a Meter<'a>,
    cache: RasterCache,
    /// How many pictures have been begun, which the cache goes by.
    turn: usize,
    /// The targets whose range is found before any file is written.
    measured: Vec<Target>,
    /// The whole picture, if it has been made already.
    held: Option<Held>,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan, group: &'a SizeGroup, device: &'a Device, meter: &'a Meter<'a>) -> Self {
        let cache = group.raster_cache(plan);
        Self { plan, group, device, meter, cache, turn: 0, measured: group.measured(plan), held: None }
    }

    pub fn stages_run(&self) -> usize {
        self.cache.runs()
    }

    /// Runs the stages of the next picture.
    fn prepare(&mut self, coats: &[Coat], set: usize, ledger: &mut Ledger<'_>) -> Result<Painter<'a>, BakeError> {
        self.cache.begin_turn(self.turn);
        self.turn += 1;
        let atlas = self.group.atlases.get(set);
        let painter = Painter::new(coats, atlas, &self.cache, self.device, &|| self.meter.is_cancelled())?;
        ledger.caution(painter.notes.iter().cloned());
        Ok(painter)
    }

    /// Finds the ranges that have to be known before any file is written.
    pub fn measure(&mut self, ledger: &mut Ledger<'_>) -> Result<Vec<(Target, Extent)>, BakeError> {
        let found = if self.group.holding == Holding::Streams { self.scan(ledger)? } else { self.hold(ledger)? };
        Ok(self.measured.iter().cloned().zip(found).collect())
    }

    /// Evaluates the measured targets in every frame and every tile, whichever are to be written.
    fn scan(&mut self, ledger: &mut Ledger<'_>) -> Result<Vec<Extent>, BakeError> {
        let Self { plan, group, .. } = *self;
        let frames = &group.measured_frames(plan);
        let mut found = vec![Extent::EMPTY; self.measured.len()];
        let mut previous = None;
        for (set, &frame) in (0..plan.sets.len()).flat_map(|set| frames.iter().map(move |frame| (set, frame))) {
            let coats = group.compile_some(plan, &self.measured, frame, set)?;
            if previous.replace((set, coats.clone())).is_some_and(|previous| previous.0 == set && previous.1 == coats) {
                self.meter.count(group.texels() as usize * plan.settings.all_tiles().count())?;
                self.turn += 1;
                continue;
            }
            let painter = self.prepare(&coats, set, ledger)?;
            let ranges_in = |tile: Tile| {
                self.meter.count(tile.region.area())?;
                Ok(overall(&extents_in(&tile, &painter.channels, |_| true), self.measured.len()))
            };
            for grid in plan.settings.all_tiles().map(|place| group.grid_of_tile(place)) {
                for regions in grid.batches() {
                    for ranges in painter.tiles(&grid, &regions, &|| self.meter.is_cancelled(), ranges_in)? {
                        widen(&mut found, &ranges);
                    }
                }
            }
        }
        Ok(found)
    }

    /// Makes the group's one picture, and finds the ranges of the measured targets in it.
    fn hold(&mut self, ledger: &mut Ledger<'_>) -> Result<Vec<Extent>, BakeError> {
        let Self { plan, group, .. } = *self;
        let targets: Vec<_> = group.targets.iter().map(|target| group.holding.stand_in(target)).collect();
        let painter = self.prepare(&group.compile(plan, &targets, plan.sheets[0].frames[0], 0)?, 0, ledger)?;
        let measured: Vec<_> =
            self.measured.iter().map(|target| group.channels_of(target, &painter.channels)).collect();
        let with_ranges = |tile: Tile| {
            self.meter.count(tile.region.area())?;
            Ok((overall(&extents_in(&tile, &measured, |_| true), measured.len()), tile))
        };
        let regions: Vec<_> = group.grid.batches().flatten().collect();
        let painted = painter.tiles(&group.grid, &regions, &|| self.meter.is_cancelled(), with_ranges)?;
        let (ranges, mut tiles): (Vec<_>, Vec<_>) = painted.into_iter().unzip();
        let mut found = vec![Extent::EMPTY; measured.len()];
        ranges.iter().for_each(|ranges| widen(&mut found, ranges));
        ledger.caution(painter.trouble());

        let mut channels = painter.channels;
        let ao = group.targets.iter().position(|target| *target == Map::Ao.into());
        if let Some(ao) = ao.filter(|_| group.holding == Holding::HoldsAndShades) {
            held::shade(&mut tiles, &mut channels[ao], &group.grid, plan.job.graph.seamless);
        }
        self.held = Some(Held { tiles: tiles.into(), channels });
        Ok(found)
    }

    fn painter_of(&mut self, frame: u32, set: usize, ledger: &mut Ledger<'_>) -> Result<Painter<'a>, BakeError> {
        match &self.held {
            Some(Held { tiles, channels }) => Ok(Painter::of_finished(tiles.clone(), channels.clone())),
            None => self.prepare(&self.group.compile(self.plan, &self.group.targets, frame, set)?, set, ledger),
        }
    }

    /// Writes its images of one set, and again if it turns out that some have to be stretched.
    pub fn write(
        &mut self,
        sheet: &Sheet,
        set: usize,
        paths: &[PathBuf],
        create: &dyn Fn(&Path) -> Result<PendingFile, BakeError>,
        ledger: &mut Ledger<'_>,
    ) -> Result<(Vec<PendingFile>, Extents), BakeError> {
        let Self { plan, group, turn: first_turn, .. } = *self;
        loop {
            self.turn = first_turn;
            let images = paths.iter().map(|path| create(path)).collect::<Result<Vec<_>, _>>()?;
            let findings = self.encode(sheet, set, &images, paths, ledger)?;
            for (output, count) in group.outputs(plan).zip(findings.not_finite).filter(|(_, count)| *count > 0) {
                let name = sheet.file_name(output, &plan.sets[set]);
                ledger.caution([format!("{name}: {count} samples were infinite or not a number, and were taken as 0")]);
            }
            let found = group.targets.iter().cloned().zip(overall(&findings.extents, group.targets.len()));
            let unsettled: Vec<_> = found.filter(|(target, _)| self.is_unsettled(target, ledger)).collect();
            if !ledger.treat(unsettled) {
                return Ok((images, findings.extents));
            }
            if self.held.is_none() {
                self.meter.take_back(sheet.frames.len() as u64 * group.texels());
            }
        }
    }

    /// Fills the images of one set.
    fn encode(
        &mut self,
        sheet: &Sheet,
        set: usize,
        images: &[PendingFile],
        paths: &[PathBuf],
        ledger: &mut Ledger<'_>,
    ) -> Result<Findings, BakeError> {
        let Self { plan, group, .. } = *self;
        let mut encoders = Vec::new();
        for ((output, file), path) in group.outputs(plan).zip(images).zip(paths) {
            let image = Image {
                format: output.format,
                size: sheet.size(output),
                channels: output.channels.len(),
                is_srgb: plan.stores_srgb(output),
                is_small: plan.settings.smaller,
                compression: plan.compression_of(output),
            };
            encoders.push(file.handle().and_then(|handle| Encoder::new(handle, image)).map_err(writing(path))?);
        }
        let mut findings = Findings { not_finite: vec![0; encoders.len()], extents: Extents::new() };
        for frames in sheet.frames.chunks(sheet.columns() as usize) {
            let cells =
                frames.iter().map(|&frame| self.painter_of(frame, set, ledger)).collect::<Result<Vec<_>, _>>()?;
            self.stream(&cells, sheet, (&mut encoders, paths), &mut findings, ledger)?;
        }

        let extents = overall(&findings.extents, group.targets.len());
        let partial_alpha = group.targets.iter().position(|target| *target == Target::PartialAlpha);
        let is_mask = partial_alpha.is_some_and(|place| extents[place].is_of_mask());
        for ((encoder, output), path) in encoders.into_iter().zip(group.outputs(plan)).zip(paths) {
            self.meter.count(0)?;
            let is_alpha = |channel: &Channel| is_mask && channel.target() == Some(&Map::Alpha.into());
            encoder.finish(output.channels.iter().position(is_alpha)).map_err(writing(path))?;
        }
        Ok(findings)
    }

    fn is_unsettled(&self, target: &Target, ledger: &Ledger<'_>) -> bool {
        ledger.is_unsettled(target) && !self.measured.contains(target)
    }

    fn watches(&self, target: &Target, ledger: &Ledger<'_>) -> bool {
        let decides_files =
            matches!(target, Target::Map(map) if map.may_be_factor()) || *target == Target::PartialAlpha;
        decides_files || self.is_unsettled(target, ledger)
    }

    /// One row of a sheet. Columns that have no frame stay blank.
    fn stream(
        &mut self,
        cells: &[Painter<'_>],
        sheet: &Sheet,
        (encoders, paths): (&mut [Encoder], &[PathBuf]),
        findings: &mut Findings,
        ledger: &mut Ledger<'_>,
    ) -> Result<(), BakeError> {
        let Self { plan, group, .. } = *self;
        let grid = group.grid_of_tile(sheet.tile);
        let quantizers = cells.iter().map(|cell| Quantizer::new(plan, group, cell, &ledger.ranges));
        let quantizers = quantizers.collect::<Result<Vec<_>, _>>().map_err(CompileError::from)?;
        let is_watched: Vec<_> = group.targets.iter().map(|target| self.watches(target, ledger)).collect();
        let pack = |column: usize, tile: Tile| {
            let count = |output: &Output| {
                let planes =
                    output.targets().flat_map(|target| group.channels_of(target, &cells[column].channels).outputs);
                planes.map(|plane| tile.not_finite[plane]).max().unwrap_or(0)
            };
            PackedTile {
                region: tile.region,
                not_finite: group.outputs(plan).map(count).collect(),
                extents: extents_in(&tile, &cells[column].channels, |target| is_watched[target]),
                outputs: quantizers[column].pack(tile),
            }
        };
        let paint = |regions: &[Region]| {
            let mut tiles = Vec::new();
            for column in 0..sheet.columns() as usize {
                tiles.extend(match cells.get(column) {
                    Some(painter) => painter.tiles(&grid, regions, &|| self.meter.is_cancelled(), |tile| {
                        let evaluated = if self.held.is_some() { 0 } else { tile.region.area() };
                        self.meter.count(evaluated).map(|()| pack(column, tile))
                    })?,
                    None => regions.iter().map(|&region| pack(0, Tile::blank(region, cells[0].plane_count))).collect(),
                });
            }
            tiles.sort_by_key(|tile| tile.region.y);
            Ok::<_, Cancelled>(tiles)
        };

        let mut ready: Vec<PackedTile> = Vec::new();
        for regions in grid.batches().chain([Vec::new()]) {
            let encode = |(index, encoder): (usize, &mut Encoder)| {
                let tiles: Vec<_> = ready.iter().map(|tile| (tile.region, tile.outputs[index].as_slice())).collect();
                tiles
                    .chunk_by(|a, b| a.0.y == b.0.y)
                    .try_for_each(|band| encoder.write_band(band))
                    .map_err(writing(&paths[index]))
            };
            let (encoded, next) =
                rayon::join(|| encoders.par_iter_mut().enumerate().try_for_each(encode), || paint(&regions));
            encoded?;
            ready = next?;
            for tile in &ready {
                let totals = findings.not_finite.iter_mut().zip(&tile.not_finite);
                totals.for_each(|(total, &count)| *total += u64::from(count));
                for (&material, extents) in &tile.extents {
                    widen(findings.extents.entry(material).or_insert_with(|| extents.clone()), extents);
                }
            }
        }
        ledger.caution(cells.iter().filter_map(Painter::trouble));
        Ok(())
    }
}
