//! Makes the pictures of a bake: evaluates bands of tiles while the ones before them are encoded.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::encode::{Encoder, Image};
use super::engine::BakedSet;
use super::factors::Survey;
use super::held::{self, Held, Holding};
use super::outputs::Output;
use super::progress::Meter;
use super::ranges::{Extent, Ranges};
use super::sheet::Sheet;
use super::{BakeError, Plan};
use crate::compile::{Channels, CompileError, Target};
use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Device, RasterCache, Region, Tile};
use crate::files::{Destination, PendingFile};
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
    /// Of the plan's targets. They are empty for those that are not being watched.
    extents: Extents,
}

/// What was found in the values of one set in one sheet.
struct Findings {
    /// For each output, how many samples were infinite or not a number.
    not_finite: Vec<u64>,
    /// Of the plan's targets.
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

/// A bake under way.
pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub cache: &'a RasterCache,
    /// How many pictures have been begun, which the cache goes by.
    pub turn: usize,
    pub device: &'a Device,
    pub meter: &'a Meter<'a>,
    /// The targets whose range was found before any file was written.
    pub measured: &'a [Target],
    pub ranges: Ranges,
    pub notes: IndexSet<String>,
    /// The files that turned out not to be needed.
    pub left_out: Vec<PathBuf>,
    /// The whole picture, if it has been made already.
    pub held: Option<Held>,
}

impl<'a> Writer<'a> {
    /// Runs the stages of the next picture.
    fn prepare(&mut self, coats: &[Coat], set: usize) -> Result<Painter<'a>, BakeError> {
        self.cache.begin_turn(self.turn);
        self.turn += 1;
        let painter =
            Painter::new(coats, self.plan.atlas(set), self.cache, self.device, &|| self.meter.is_cancelled())?;
        self.notes.extend(painter.notes.iter().cloned());
        Ok(painter)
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
        for (set, &frame) in (0..self.plan.sets.len()).flat_map(|set| frames.iter().map(move |frame| (set, frame))) {
            let coats = self.plan.compile_some(self.measured, frame, set)?;
            if previous.replace((set, coats.clone())).is_some_and(|previous| previous.0 == set && previous.1 == coats) {
                self.meter.count(self.plan.texels() as usize)?;
                self.turn += 1;
                continue;
            }
            let painter = self.prepare(&coats, set)?;
            let ranges_in = |tile: Tile| {
                self.meter.count(tile.region.area())?;
                Ok(overall(&extents_in(&tile, &painter.channels, |_| true), self.measured.len()))
            };
            for regions in grid.batches() {
                for ranges in painter.tiles(&grid, &regions, &|| self.meter.is_cancelled(), ranges_in)? {
                    widen(&mut found, &ranges);
                }
            }
        }
        self.treat(self.measured, &found);
        Ok(())
    }

    /// Makes the bake's one picture, and finds the ranges of the measured targets in it.
    pub fn hold(&mut self) -> Result<(), BakeError> {
        let plan = self.plan;
        let targets: Vec<_> = plan.targets.iter().map(|target| plan.holding.stand_in(target)).collect();
        let painter = self.prepare(&plan.compile(&targets, plan.sheets[0].frames[0], 0)?, 0)?;
        let measured: Vec<_> = self.measured.iter().map(|target| plan.channels_of(target, &painter.channels)).collect();
        let with_ranges = |tile: Tile| {
            self.meter.count(tile.region.area())?;
            Ok((overall(&extents_in(&tile, &measured, |_| true), measured.len()), tile))
        };
        let regions: Vec<_> = plan.grid.batches().flatten().collect();
        let painted = painter.tiles(&plan.grid, &regions, &|| self.meter.is_cancelled(), with_ranges)?;
        let (ranges, mut tiles): (Vec<_>, Vec<_>) = painted.into_iter().unzip();
        let mut found = vec![Extent::EMPTY; measured.len()];
        ranges.iter().for_each(|ranges| widen(&mut found, ranges));
        self.treat(self.measured, &found);
        self.notes.extend(painter.trouble());

        let mut channels = painter.channels;
        let ao = plan.targets.iter().position(|target| *target == Map::Ao.into());
        if let Some(ao) = ao.filter(|_| plan.holding == Holding::HoldsAndShades) {
            held::shade(&mut tiles, &mut channels[ao], &plan.grid, plan.job.graph.seamless);
        }
        self.held = Some(Held { tiles: tiles.into(), channels });
        Ok(())
    }

    fn painter_of(&mut self, frame: u32, set: usize) -> Result<Painter<'a>, BakeError> {
        match &self.held {
            Some(Held { tiles, channels }) => Ok(Painter::of_finished(tiles.clone(), channels.clone())),
            None => self.prepare(&self.plan.compile(&self.plan.targets, frame, set)?, set),
        }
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
        let mut images = Vec::new();
        let mut sets = Vec::new();
        for (number, set) in plan.sets.iter().enumerate() {
            let paths: Vec<_> =
                plan.order.outputs.iter().map(|output| folder.join(sheet.file_name(output, set))).collect();
            let (files, extents) = self.write_set(sheet, number, &paths, &create)?;
            let handles =
                files.iter().zip(&paths).map(|(file, path)| file.handle().map(Arc::new).map_err(writing(path)));
            let survey = |usage, extents: Vec<_>| Survey {
                plan,
                usage,
                extents: plan.targets.iter().cloned().zip(extents).collect(),
            };
            let of_material = |material: usize| {
                (
                    material,
                    survey(&plan.order.usages[material], extents.get(&(material as u32)).cloned().unwrap_or_default()),
                )
            };
            sets.push(BakedSet {
                images: handles.collect::<Result<_, _>>()?,
                whole: survey(&plan.order.usage, overall(&extents, plan.targets.len())),
                materials: plan.materials_in(number).into_iter().map(of_material).collect(),
            });
            images.push(files.into_iter().zip(paths));
        }

        let mut material_files = Vec::new();
        let engine_files = plan.engine_files(sheet, folder);
        for engine_file in &engine_files {
            let file = create(&engine_file.path)?;
            engine_file.write(plan, sheet, &sets, &self.ranges, &file).map_err(writing(&engine_file.path))?;
            material_files.push(file);
        }
        let has_own_factors = engine_files.iter().any(|file| file.holds_factors());
        let mut files = Vec::new();
        for (set, images) in sets.iter().zip(images) {
            self.notes.extend(set.whole.note_on_factors().filter(|_| !has_own_factors));
            for (output, (image, path)) in plan.order.outputs.iter().zip(images) {
                if set.needs(output, has_own_factors) { files.push(image) } else { self.left_out.push(path) }
            }
        }
        files.extend(material_files);
        PendingFile::commit_all(files).map_err(|(path, source)| BakeError::Write { path, source })
    }

    /// Writes the images of one set, and again if it turns out that some have to be stretched.
    fn write_set(
        &mut self,
        sheet: &Sheet,
        set: usize,
        paths: &[PathBuf],
        create: &dyn Fn(&PathBuf) -> Result<PendingFile, BakeError>,
    ) -> Result<(Vec<PendingFile>, Extents), BakeError> {
        let plan = self.plan;
        let first_turn = self.turn;
        loop {
            self.turn = first_turn;
            let images = paths.iter().map(create).collect::<Result<Vec<_>, _>>()?;
            let findings = self.encode(sheet, set, &images, paths)?;
            for (output, count) in plan.order.outputs.iter().zip(findings.not_finite) {
                self.note_not_finite(&sheet.file_name(output, &plan.sets[set]), count);
            }
            let found = plan.targets.iter().cloned().zip(overall(&findings.extents, plan.targets.len()));
            let (targets, found): (Vec<_>, Vec<_>) = found.filter(|(target, _)| self.is_unsettled(target)).unzip();
            if !self.treat(&targets, &found) {
                return Ok((images, findings.extents));
            }
            if self.held.is_none() {
                self.meter.take_back(sheet.frames.len() as u64 * plan.texels());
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
    ) -> Result<Findings, BakeError> {
        let plan = self.plan;
        let mut encoders = Vec::new();
        let mut findings = Findings { not_finite: vec![0; plan.order.outputs.len()], extents: Extents::new() };
        for frames in sheet.frames.chunks(sheet.columns() as usize) {
            let cells = frames.iter().map(|&frame| self.painter_of(frame, set)).collect::<Result<Vec<_>, _>>()?;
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
        cells: &[Painter<'_>],
        columns: u32,
        (encoders, paths): (&mut [Encoder], &[PathBuf]),
        findings: &mut Findings,
    ) -> Result<(), BakeError> {
        let plan = self.plan;
        let quantizers = cells.iter().map(|cell| plan.quantizer(&cell.channels, cell.plane_count, &self.ranges));
        let quantizers = quantizers.collect::<Result<Vec<_>, _>>().map_err(CompileError::from)?;
        let pools: Vec<_> = quantizers.iter().map(Pool::new).collect();
        let is_watched: Vec<_> = plan.targets.iter().map(|target| self.watches(target)).collect();
        let pack = |column: usize, tile: Tile| {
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
                extents: extents_in(&tile, &cells[column].channels, |target| is_watched[target]),
                outputs: plan.pack(&pools[column], tile),
            }
        };
        let paint = |regions: &[Region]| {
            let mut tiles = Vec::new();
            for column in 0..columns as usize {
                tiles.extend(match cells.get(column) {
                    Some(painter) => painter.tiles(&plan.grid, regions, &|| self.meter.is_cancelled(), |tile| {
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
                for (&material, extents) in &tile.extents {
                    widen(findings.extents.entry(material).or_insert_with(|| extents.clone()), extents);
                }
            }
        }
        self.notes.extend(cells.iter().filter_map(Painter::trouble));
        Ok(())
    }
}
