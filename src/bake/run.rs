//! Runs a plan: evaluates bands of tiles while the ones before them are encoded.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::encode::Encoder;
use super::finish::{self, Range};
use super::plan::Output;
use super::{BakeError, Format, Plan};
use crate::compile::{self, CompileError, Map, Target};
use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Device, Evaluator, Region, TILE, Tile};
use crate::files::PendingFile;

/// Is told how much of a bake is done, from 0 to 1, on any thread. It may stop the bake.
pub type Progress<'a> = &'a (dyn Fn(f32) -> Result<(), Cancelled> + Sync);

/// What a bake did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub files: Vec<PathBuf>,
    /// What the user should know about the values in them.
    pub notes: Vec<String>,
}

struct PackedTile {
    region: Region,
    outputs: Vec<Vec<u8>>,
    not_finite: Vec<u32>,
}

/// Counts finished texels over all the passes of a bake.
struct Meter<'a> {
    progress: Progress<'a>,
    done: AtomicU64,
    total: u64,
}

impl Meter<'_> {
    fn count(&self, tile: &Tile) -> Result<(), Cancelled> {
        let area = tile.region.area() as u64;
        (self.progress)((self.done.fetch_add(area, Ordering::Relaxed) + area) as f32 / self.total as f32)
    }
}

fn writing(path: &Path) -> impl Fn(io::Error) -> BakeError {
    move |source| BakeError::Write { path: path.to_owned(), source }
}

fn needs_range(output: &Output) -> bool {
    output.target == Target::Map(Map::Height) && output.format != Format::Exr
}

impl Plan {
    /// Writes the files into `folder`, which is created if need be.
    ///
    /// Old files are replaced only once all the new ones are complete.
    pub fn run(&self, folder: &Path, device: &Device, progress: Progress<'_>) -> Result<Report, BakeError> {
        let passes = 1 + self.outputs.iter().filter(|output| needs_range(output)).count() as u64;
        let meter = Meter {
            progress,
            done: AtomicU64::new(0),
            total: passes * u64::from(self.grid.width) * u64::from(self.grid.height),
        };
        let mut report = Report { files: self.paths(folder), notes: self.notes().collect() };

        std::fs::create_dir_all(folder).map_err(writing(folder))?;
        let mut pending = Vec::new();
        let mut encoders = Vec::new();
        for (output, path) in self.outputs.iter().zip(&report.files) {
            let file = PendingFile::create(path).map_err(writing(path))?;
            encoders
                .push(file.handle().and_then(|handle| Encoder::new(handle, output, self.size)).map_err(writing(path))?);
            pending.push(file);
        }

        let ranges = self
            .outputs
            .iter()
            .map(|output| self.range(output, device, &meter, &mut report.notes))
            .collect::<Result<Vec<_>, _>>()?;
        let evaluator = Evaluator::new(&self.compiled.executable, device);
        let not_finite = self.stream(&evaluator, &ranges, &mut encoders, &report.files, &meter)?;
        report.notes.extend(evaluator.trouble());
        for (output, channels) in self.outputs.iter().zip(&self.compiled.channels) {
            if let Some(count @ 1..) = channels.outputs.iter().map(|&plane| not_finite[plane]).max() {
                report.notes.push(format!(
                    "{}: {count} samples were infinite or not a number, and were taken as 0",
                    output.file_name
                ));
            }
        }

        for (encoder, path) in encoders.into_iter().zip(&report.files) {
            encoder.finish().map_err(writing(path))?;
        }
        for (file, path) in pending.into_iter().zip(&report.files) {
            file.commit().map_err(writing(path))?;
        }
        Ok(report)
    }

    /// The tiles, in batches of whole bands that are large enough to keep every thread busy.
    fn batches(&self) -> impl Iterator<Item = Vec<Region>> {
        let grid = self.grid;
        let rows = TILE * (32 * rayon::current_num_threads() as u32).div_ceil(grid.width.div_ceil(TILE));
        (0..grid.height).step_by(rows as usize).map(move |top| grid.tiles(top..grid.height.min(top + rows)))
    }

    /// Gives the count of samples that were not finite in each plane.
    fn stream(
        &self,
        evaluator: &Evaluator<'_>,
        ranges: &[Range],
        encoders: &mut [Encoder],
        paths: &[PathBuf],
        meter: &Meter<'_>,
    ) -> Result<Vec<u64>, BakeError> {
        let mut not_finite = vec![0; self.compiled.executable.program.main().results.len()];
        let finish = finish::program(&self.outputs, &self.compiled.channels, ranges, not_finite.len())
            .map_err(CompileError::from)?;
        let finish = Pool::new(&finish);
        let pack = |tile: Tile| {
            meter.count(&tile)?;
            Ok(PackedTile {
                region: tile.region,
                outputs: finish::pack(&finish, &self.outputs, &tile),
                not_finite: tile.not_finite,
            })
        };

        let mut ready: Vec<PackedTile> = Vec::new();
        for regions in self.batches().chain([Vec::new()]) {
            let encode = |(index, encoder): (usize, &mut Encoder)| {
                let tiles: Vec<_> = ready.iter().map(|tile| (tile.region, tile.outputs[index].as_slice())).collect();
                tiles
                    .chunk_by(|a, b| a.0.y == b.0.y)
                    .try_for_each(|band| encoder.write_band(band))
                    .map_err(writing(&paths[index]))
            };
            let (encoded, next) = rayon::join(
                || encoders.par_iter_mut().enumerate().try_for_each(encode),
                || evaluator.tiles(&self.grid, &regions, pack),
            );
            encoded?;
            ready = next?;
            for tile in &ready {
                not_finite.iter_mut().zip(&tile.not_finite).for_each(|(total, &count)| *total += u64::from(count));
            }
        }
        Ok(not_finite)
    }

    /// What black and white stand for. Heights that a PNG would clip or band are stretched to fit it.
    fn range(
        &self,
        output: &Output,
        device: &Device,
        meter: &Meter<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Range, BakeError> {
        /// A smaller spread would leave even 16 bits with visible steps.
        const LEAST_SPREAD: f32 = 1.0 / 16.0;
        if !needs_range(output) {
            return Ok([0.0, 1.0]);
        }
        let compiled = compile::compile(&self.graph, std::slice::from_ref(&output.target), self.footprint)?;
        let evaluator = Evaluator::new(&compiled.executable, device);
        let widen = |[low, high]: Range, [other_low, other_high]: Range| [low.min(other_low), high.max(other_high)];
        let mut range = [f32::MAX, f32::MIN];
        for regions in self.batches() {
            let of_tile = |tile: Tile| {
                meter.count(&tile).map(|()| tile.values.iter().fold(range, |range, &value| widen(range, [value; 2])))
            };
            range = evaluator.tiles(&self.grid, &regions, of_tile)?.into_iter().fold(range, widen);
        }
        let [low, high] = range;
        if low >= 0.0 && high <= 1.0 && (low == high || high - low >= LEAST_SPREAD) {
            return Ok([0.0, 1.0]);
        }
        let high = if low == high { low + low.abs().max(1.0) } else { high };
        notes.push(format!(
            "{}: black is a height of {low} and white of {high}, so its scale is {}",
            output.file_name,
            high - low
        ));
        Ok([low, high])
    }
}
