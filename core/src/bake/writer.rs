//! Makes the pictures of a bake: evaluates bands of tiles while the ones before them are encoded.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::encode::{Encoder, Image};
use super::factors::Survey;
use super::outputs::Output;
use super::plan::Sheet;
use super::progress::Meter;
use super::ranges::{Extent, Ranges};
use super::textures::Description;
use super::{BakeError, Plan};
use crate::compile::{Channels, CompileError, Compiled, Target};
use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Device, RasterCache, Region, Tile, prepare};
use crate::files::{Destination, PendingFile};
use crate::mesh::Atlas;
use crate::painter::Painter;
use crate::program::Executable;
use crate::surface::Input;

struct PackedTile {
    region: Region,
    outputs: Vec<Vec<u8>>,
    /// For each output.
    not_finite: Vec<u32>,
    /// For each of the plan's targets. Empty for those that are not being watched.
    ranges: Vec<Extent>,
}

/// What was found in the values of one sheet.
struct Findings {
    /// For each output, how many samples were infinite or not a number.
    not_finite: Vec<u64>,
    /// For each of the plan's targets.
    ranges: Vec<Extent>,
}

fn widen(ranges: &mut [Extent], others: &[Extent]) {
    ranges.iter_mut().zip(others).for_each(|(range, other)| *range = range.union(*other));
}

pub fn writing(path: &Path) -> impl Fn(io::Error) -> BakeError {
    move |source| BakeError::Write { path: path.to_owned(), source }
}

/// One frame, ready to paint.
struct Cell {
    executable: Executable,
    inputs: Vec<Input>,
    channels: Vec<Channels>,
}

/// A bake under way.
pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub cache: &'a RasterCache,
    /// How many pictures have been begun, which the cache goes by.
    pub turn: usize,
    pub device: &'a Device,
    pub atlas: Option<&'a Atlas<'a>>,
    pub meter: &'a Meter<'a>,
    /// The targets whose range was found before any file was written.
    pub measured: &'a [Target],
    pub ranges: Ranges,
    pub notes: IndexSet<String>,
    /// The files that turned out not to be needed.
    pub left_out: Vec<PathBuf>,
}

impl Writer<'_> {
    /// Runs the stages of the next picture.
    fn prepare(&mut self, Compiled { pipeline, inputs, channels, .. }: Compiled) -> Result<Cell, BakeError> {
        self.cache.begin_turn(self.turn);
        self.turn += 1;
        let prepared = prepare(&pipeline, self.cache, self.device, &|| self.meter.is_cancelled())?;
        self.notes.extend(prepared.notes);
        Ok(Cell { executable: prepared.executable, inputs, channels })
    }

    fn note_not_finite(&mut self, place: &str, count: u64) {
        self.notes.extend(
            (count > 0).then(|| format!("{place}: {count} samples were infinite or not a number, and were taken as 0")),
        );
    }

    /// Finds the ranges of the measured targets over these frames.
    pub fn measure(&mut self, frames: &IndexSet<u32>) -> Result<(), BakeError> {
        let grid = self.plan.grid;
        let mut found = vec![Extent::EMPTY; self.measured.len()];
        let mut previous = None;
        for &frame in frames {
            let compiled = self.plan.compile_some(self.measured, frame)?;
            if previous.replace(compiled.clone()).is_some_and(|previous| previous == compiled) {
                self.meter.count(self.plan.texels() as usize)?;
                self.turn += 1;
                continue;
            }
            let compiled = self.prepare(compiled)?;
            let ranges_in = |tile: Tile| {
                self.meter.count(tile.region.area())?;
                let shown = self.atlas.map(|atlas| atlas.shown(tile.region));
                Ok(Vec::from_iter(
                    compiled.channels.iter().map(|channels| Extent::in_tile(&tile, channels, shown.as_deref())),
                ))
            };
            let painter = Painter::new(&compiled.executable, &compiled.inputs, self.device, self.atlas);
            for regions in grid.batches() {
                for ranges in painter.tiles(&grid, &regions, &|| self.meter.is_cancelled(), ranges_in)? {
                    widen(&mut found, &ranges);
                }
            }
        }
        self.treat(self.measured, &found);
        Ok(())
    }

    /// Acts on the ranges that were found for these targets. Gives whether any is to be stored otherwise than it was.
    fn treat(&mut self, targets: &[Target], found: &[Extent]) -> bool {
        let before = self.ranges.len();
        for (target, &found) in targets.iter().zip(found) {
            let Some(treatment) = self.plan.treatment(target) else { continue };
            if self.plan.may_leave_out(target) && found.constant().is_some() {
                continue;
            }
            let (range, note) = treatment.apply(target, found.range());
            self.ranges.extend(range.map(|range| (target.clone(), range)));
            self.notes.extend(note);
        }
        self.ranges.len() > before
    }

    pub fn write(
        &mut self,
        sheet: &Sheet,
        folder: &Path,
        destinations: &HashMap<&Path, &Destination>,
    ) -> Result<(), BakeError> {
        let plan = self.plan;
        let create = |path: &PathBuf| {
            let unclaimed = || io::Error::other("it appeared while the bake ran");
            let destination = destinations.get(path.as_path()).ok_or_else(unclaimed);
            destination.and_then(|destination| PendingFile::create(destination)).map_err(writing(path))
        };
        let paths: Vec<_> = plan.order.outputs.iter().map(|output| folder.join(sheet.file_name(output))).collect();
        let first_turn = self.turn;
        let (images, extents) = loop {
            self.turn = first_turn;
            let images = paths.iter().map(create).collect::<Result<Vec<_>, _>>()?;
            let findings = self.encode(sheet, &images, &paths)?;
            for (output, count) in plan.order.outputs.iter().zip(findings.not_finite) {
                self.note_not_finite(&sheet.file_name(output), count);
            }
            let unsettled = plan.targets.iter().zip(&findings.ranges).filter(|(target, _)| self.is_unsettled(target));
            let (targets, found): (Vec<_>, Vec<_>) = unsettled.map(|(target, found)| (target.clone(), *found)).unzip();
            if !self.treat(&targets, &found) {
                break (images, findings.ranges);
            }
            self.meter.take_back(sheet.frames.len() as u64 * plan.texels());
        };
        let survey = Survey { plan, extents: plan.targets.iter().cloned().zip(extents).collect() };
        let mut material_files = Vec::new();
        for engine_file in plan.engine_files(sheet, folder) {
            let file = create(&engine_file.path)?;
            let baked = Description::new(&survey, &self.ranges, engine_file.kind);
            engine_file.write(plan, sheet, &baked, &images, &file).map_err(writing(&engine_file.path))?;
            material_files.push(file);
        }
        self.notes.extend(survey.note_on_factors().filter(|_| material_files.is_empty()));

        let mut files = Vec::new();
        for ((output, image), path) in plan.order.outputs.iter().zip(images).zip(paths) {
            if survey.needs(output) { files.push(image) } else { self.left_out.push(path) }
        }
        files.extend(material_files);
        PendingFile::commit_all(files).map_err(|(path, source)| BakeError::Write { path, source })
    }

    /// Fills the images of one sheet.
    fn encode(&mut self, sheet: &Sheet, images: &[PendingFile], paths: &[PathBuf]) -> Result<Findings, BakeError> {
        let plan = self.plan;
        let mut encoders = Vec::new();
        let mut findings =
            Findings { not_finite: vec![0; plan.order.outputs.len()], ranges: vec![Extent::EMPTY; plan.targets.len()] };
        for frames in sheet.frames.chunks(sheet.columns() as usize) {
            let cells = frames
                .iter()
                .map(|&frame| self.prepare(plan.compile(&plan.targets, frame)?))
                .collect::<Result<Vec<_>, _>>()?;
            for ((output, file), path) in plan.order.outputs.iter().zip(images).zip(paths).skip(encoders.len()) {
                let image = Image {
                    format: output.format,
                    size: sheet.size(&plan.grid),
                    channels: output.channels.len(),
                    is_srgb: plan.is_srgb(&output.channels[0], &cells[0].channels),
                    is_small: plan.settings.smaller,
                };
                encoders.push(file.handle().and_then(|handle| Encoder::new(handle, image)).map_err(writing(path))?);
            }
            self.stream(&cells, sheet.columns(), (&mut encoders, paths), &mut findings)?;
        }
        encoders.into_iter().zip(paths).try_for_each(|(encoder, path)| encoder.finish().map_err(writing(path)))?;
        Ok(findings)
    }

    /// Whether a target's range is still to be found as its files are written.
    fn is_unsettled(&self, target: &Target) -> bool {
        self.plan.treatment(target).is_some() && !self.measured.contains(target) && !self.ranges.contains_key(target)
    }

    fn watches(&self, target: &Target) -> bool {
        let decides_files =
            matches!(target, Target::Map(map) if map.may_be_factor()) || *target == Target::PartialAlpha;
        decides_files || self.is_unsettled(target)
    }

    /// One row of a sheet. Columns that have no frame stay blank.
    fn stream(
        &mut self,
        cells: &[Cell],
        columns: u32,
        (encoders, paths): (&mut [Encoder], &[PathBuf]),
        findings: &mut Findings,
    ) -> Result<(), BakeError> {
        let plan = self.plan;
        let planes = |cell: &Cell| cell.executable.output_count();
        let quantizers = cells.iter().map(|cell| plan.quantizer(&cell.channels, planes(cell), &self.ranges));
        let quantizers = quantizers.collect::<Result<Vec<_>, _>>().map_err(CompileError::from)?;
        let pools: Vec<_> = quantizers.iter().map(Pool::new).collect();
        let painters: Vec<_> =
            cells.iter().map(|cell| Painter::new(&cell.executable, &cell.inputs, self.device, self.atlas)).collect();
        let is_watched: Vec<_> = plan.targets.iter().map(|target| self.watches(target)).collect();
        let pack = |column: usize, tile: Tile| {
            let shown = self.atlas.filter(|_| is_watched.contains(&true)).map(|atlas| atlas.shown(tile.region));
            let range = |(channels, &is_watched)| match is_watched {
                true => Extent::in_tile(&tile, channels, shown.as_deref()),
                false => Extent::EMPTY,
            };
            let count = |output: &Output| {
                let held = plan
                    .targets
                    .iter()
                    .zip(&cells[column].channels)
                    .filter(|(target, _)| output.channels.iter().any(|channel| channel.target() == Some(target)));
                held.flat_map(|(_, channels)| channels.outputs).map(|plane| tile.not_finite[plane]).max().unwrap_or(0)
            };
            PackedTile {
                region: tile.region,
                not_finite: plan.order.outputs.iter().map(count).collect(),
                ranges: cells[column].channels.iter().zip(&is_watched).map(range).collect(),
                outputs: plan.pack(&pools[column], tile),
            }
        };
        let paint = |regions: &[Region]| {
            let mut tiles = Vec::new();
            for column in 0..columns as usize {
                tiles.extend(match painters.get(column) {
                    Some(painter) => painter.tiles(&plan.grid, regions, &|| self.meter.is_cancelled(), |tile| {
                        self.meter.count(tile.region.area()).map(|()| pack(column, tile))
                    })?,
                    None => regions.iter().map(|&region| pack(0, Tile::blank(region, planes(&cells[0])))).collect(),
                });
            }
            tiles.sort_by_key(|tile| tile.region.y);
            Ok::<_, Cancelled>(tiles)
        };

        let mut ready: Vec<PackedTile> = Vec::new();
        for regions in plan.grid.batches().chain([Vec::new()]) {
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
                widen(&mut findings.ranges, &tile.ranges);
            }
        }
        self.notes.extend(painters.iter().filter_map(Painter::trouble));
        Ok(())
    }
}
