//! Runs a plan: evaluates bands of tiles while the ones before them are encoded.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::encode::{Encoder, Image};
use super::finish::Ranges;
use super::mesh::Atlas;
use super::outputs::Output;
use super::painter::Painter;
use super::plan::Sheet;
use super::{BakeError, Plan, engine};
use crate::compile::{CompileError, Compiled, Map, Target};
use crate::eval::cpu::Pool;
use crate::eval::passes::PassCache;
use crate::eval::{Cancelled, Device, Region, Tile};
use crate::files::PendingFile;

/// Is told how much of a bake is done, from 0 to 1, on any thread. It may stop the bake.
pub type Progress<'a> = &'a (dyn Fn(f32) -> Result<(), Cancelled> + Sync);

/// What a bake did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Each file that was written.
    pub files: Vec<PathBuf>,
    /// What the user should know about the values in them.
    pub notes: Vec<String>,
}

/// Counts finished texels over all the passes of a bake.
struct Meter<'a> {
    progress: Progress<'a>,
    done: AtomicU64,
    total: u64,
}

impl Meter<'_> {
    fn count(&self, texels: usize) -> Result<(), Cancelled> {
        (self.progress)(
            (self.done.fetch_add(texels as u64, Ordering::Relaxed) + texels as u64) as f32 / self.total as f32,
        )
    }
}

struct PackedTile {
    region: Region,
    outputs: Vec<Vec<u8>>,
    /// For each output.
    not_finite: Vec<u32>,
}

fn writing(path: &Path) -> impl Fn(io::Error) -> BakeError {
    move |source| BakeError::Write { path: path.to_owned(), source }
}

/// To six significant digits, which is as many as anyone types into an engine.
fn short(number: f32) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

struct Run<'a> {
    plan: &'a Plan,
    device: &'a Device,
    atlas: Option<&'a Atlas<'a>>,
    meter: &'a Meter<'a>,
    ranges: Ranges,
    notes: IndexSet<String>,
}

impl Plan {
    /// Writes the files into `folder`, which is created if need be.
    ///
    /// A frame's old files are replaced only once all its new ones are complete.
    pub fn run(&self, folder: &Path, device: &Device, progress: Progress<'_>) -> Result<Report, BakeError> {
        let model_file = self.settings.mesh.as_ref().and_then(|path| path.canonicalize().ok());
        if let Some(path) = model_file
            .filter(|model| self.paths(folder).iter().any(|path| path.canonicalize().is_ok_and(|path| path == *model)))
        {
            return Err(BakeError::Request(format!(
                "it would overwrite the model, {}; bake to another folder",
                path.display()
            )));
        }
        let atlas = self.model.as_ref().map(|model| Atlas::new(model, self.grid));
        let (unbounded, measured) = self.to_measure();
        let pictures = measured.len() + self.sheets.iter().map(|sheet| sheet.frames.len()).sum::<usize>();
        let total = pictures as u64 * u64::from(self.grid.width) * u64::from(self.grid.height);
        let meter = Meter { progress, done: AtomicU64::new(0), total };
        let mut run = Run {
            plan: self,
            device,
            atlas: atlas.as_ref(),
            meter: &meter,
            ranges: Ranges::new(),
            notes: self.notes().collect(),
        };

        std::fs::create_dir_all(folder).map_err(writing(folder))?;
        run.measure(&unbounded, &measured)?;
        self.sheets.iter().try_for_each(|sheet| run.write(sheet, &self.paths_of(sheet, folder)))?;
        Ok(Report { files: self.paths(folder), notes: run.notes.into_iter().collect() })
    }

    /// The maps that may not fit their files, and the frames to find their range over. That is the whole animation,
    /// so that a frame is the same however the job is split.
    fn to_measure(&self) -> (Vec<Target>, IndexSet<u32>) {
        let is_cut =
            |&map: &Map| self.outputs.iter().any(|output| output.holds(map) && output.format.white().is_some());
        let maps: Vec<_> = [Map::Height, Map::Emission].into_iter().filter(is_cut).map(Target::from).collect();
        let is_animated = self.settings.frames.is_some() || self.settings.flipbook;
        let animation = (0..self.graph.animation.frames).filter(|_| is_animated);
        let frames = animation
            .chain(self.sheets.iter().flat_map(|sheet| sheet.frames.clone()))
            .filter(|_| !maps.is_empty())
            .collect();
        (maps, frames)
    }
}

impl Run<'_> {
    /// The program for one frame, with its passes made.
    fn prepare(&mut self, mut compiled: Compiled) -> Result<Compiled, BakeError> {
        let mut passes = PassCache::default();
        compiled.executable = passes.resolve(&compiled.executable, self.device, || self.meter.count(0).is_err())?;
        self.note_not_finite("the filters", passes.not_finite);
        Ok(compiled)
    }

    fn note_not_finite(&mut self, place: &str, count: u64) {
        self.notes.extend(
            (count > 0).then(|| format!("{place}: {count} samples were infinite or not a number, and were taken as 0")),
        );
    }

    /// Heights and emission that whole numbers would clip or band are stretched to fit them.
    fn measure(&mut self, targets: &[Target], frames: &IndexSet<u32>) -> Result<(), BakeError> {
        /// A smaller spread would leave even 16 bits with visible steps.
        const LEAST_SPREAD: f32 = 1.0 / 16.0;

        let (grid, nothing) = (self.plan.grid, [f32::MAX, f32::MIN]);
        let widen = |[low, high]: [f32; 2], other: [f32; 2]| {
            [if other[0] < low { other[0] } else { low }, if other[1] > high { other[1] } else { high }]
        };
        let (mut extremes, mut last) = (vec![nothing; targets.len()], None);
        for &frame in frames {
            let compiled = self.plan.compile(targets, frame)?;
            if last.replace(compiled.clone()).is_some_and(|last| last == compiled) {
                self.meter.count(grid.width as usize * grid.height as usize)?;
                continue;
            }
            let compiled = self.prepare(compiled)?;
            let of_tile = |tile: Tile| {
                let shown = self.atlas.map(|atlas| atlas.shown(tile.region));
                let of_plane = |plane: &[f32]| match &shown {
                    Some(texels) => texels.iter().fold(nothing, |range, &texel| widen(range, [plane[texel]; 2])),
                    None => plane.iter().fold(nothing, |range, &value| widen(range, [value; 2])),
                };
                let of = |outputs: [usize; 3]| {
                    IndexSet::<usize>::from(outputs)
                        .into_iter()
                        .map(|output| of_plane(tile.plane(output)))
                        .fold(nothing, widen)
                };
                self.meter
                    .count(tile.region.area())
                    .map(|()| compiled.channels.iter().map(|channels| of(channels.outputs)).collect::<Vec<_>>())
            };
            let painter = Painter::new(&compiled, self.device, self.atlas);
            for regions in grid.batches() {
                for tile in painter.tiles(&grid, &regions, of_tile)? {
                    extremes.iter_mut().zip(tile).for_each(|(range, found)| *range = widen(*range, found));
                }
            }
        }
        for (target, [low, high]) in targets.iter().zip(extremes).filter(|(_, range)| *range != nothing) {
            let fits = low >= 0.0 && high <= 1.0 && (low == high || high - low >= LEAST_SPREAD);
            if *target == Map::Emission.into() && high > 1.0 {
                self.notes.insert(format!("emission: white is a strength of {}", short(high)));
                self.ranges.insert(target.clone(), [0.0, high]);
            } else if *target == Map::Height.into() && !fits {
                let high = if low == high { low + low.abs().max(1.0) } else { high };

                self.notes.insert(format!(
                    "height: black is a height of {} and white of {}, so its scale is {}",
                    short(low),
                    short(high),
                    short(high - low)
                ));
                self.ranges.insert(target.clone(), [low, high]);
            }
        }
        Ok(())
    }

    fn write(&mut self, sheet: &Sheet, paths: &[PathBuf]) -> Result<(), BakeError> {
        let plan = self.plan;
        let pending =
            paths.iter().map(|path| PendingFile::create(path).map_err(writing(path))).collect::<Result<Vec<_>, _>>()?;
        let (mut encoders, mut not_finite) = (Vec::new(), vec![0; plan.outputs.len()]);
        for frames in sheet.frames.chunks(sheet.columns() as usize) {
            let cells = frames
                .iter()
                .map(|&frame| self.prepare(plan.compile(&plan.targets, frame)?))
                .collect::<Result<Vec<_>, _>>()?;
            for ((output, file), path) in plan.outputs.iter().zip(&pending).zip(paths).skip(encoders.len()) {
                let image = Image {
                    format: output.format,
                    size: sheet.size(&plan.grid),
                    channels: output.channels.len(),
                    is_srgb: plan.is_srgb(&output.channels[0], &cells[0].channels),
                    is_small: plan.settings.smaller,
                };
                encoders.push(file.handle().and_then(|handle| Encoder::new(handle, image)).map_err(writing(path))?);
            }
            self.stream(&cells, sheet.columns(), (&mut encoders, paths), &mut not_finite)?;
        }
        plan.outputs
            .iter()
            .zip(not_finite)
            .for_each(|(output, count)| self.note_not_finite(&sheet.file_name(output), count));
        encoders.into_iter().zip(paths).try_for_each(|(encoder, path)| encoder.finish().map_err(writing(path)))?;
        if let (Some(kind), [images @ .., file], [.., path]) = (plan.material_file, pending.as_slice(), paths) {
            engine::write(kind, plan, sheet, &self.ranges, images, file).map_err(writing(path))?;
        }
        pending.into_iter().zip(paths).try_for_each(|(file, path)| file.commit().map_err(writing(path)))
    }

    /// One row of a sheet. Columns that have no frame stay blank.
    fn stream(
        &mut self,
        cells: &[Compiled],
        columns: u32,
        (encoders, paths): (&mut [Encoder], &[PathBuf]),
        not_finite: &mut [u64],
    ) -> Result<(), BakeError> {
        let (plan, planes) = (self.plan, |cell: &Compiled| cell.executable.program.main().results.len());
        let finishing = cells.iter().map(|cell| plan.finishing(&cell.channels, planes(cell), &self.ranges));
        let finishing = finishing.collect::<Result<Vec<_>, _>>().map_err(CompileError::from)?;
        let pools: Vec<_> = finishing.iter().map(Pool::new).collect();
        let painters: Vec<_> = cells.iter().map(|cell| Painter::new(cell, self.device, self.atlas)).collect();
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
                not_finite: plan.outputs.iter().map(count).collect(),
                outputs: plan.pack(&pools[column], tile),
            }
        };
        let paint = |regions: &[Region]| {
            let mut tiles = Vec::new();
            for column in 0..columns as usize {
                tiles.extend(match painters.get(column) {
                    Some(painter) => painter.tiles(&plan.grid, regions, |tile| {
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
                not_finite.iter_mut().zip(&tile.not_finite).for_each(|(total, &count)| *total += u64::from(count));
            }
        }
        self.notes.extend(painters.iter().filter_map(Painter::trouble));
        Ok(())
    }
}
