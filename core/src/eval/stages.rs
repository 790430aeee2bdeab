//! Runs the stages of a pipeline, upstream first, and frees each one's rasters after their last reader.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use indexmap::IndexSet;

use super::cache::{Key, RasterCache, Rasters};
use super::cpu::Pool;
use super::{Cancelled, Device, Evaluator, Grid};
use crate::program::{Action, Executable, Fingerprint, Pass, Pipeline, RasterSource, Slot, Stage, Work};
use crate::raster::{Filter, FilterRun, Places, Plane, Resolution};

/// The fineness at which a resampled raster has one texel a sample. Each step up doubles its sides.
pub const ONE_TEXEL_A_SAMPLE: u32 = 2;

/// Evaluates a program at each texel of a model's atlas. It takes the inputs that have these numbers.
pub type OnModel<'a> = &'a dyn Fn(&Executable, &[usize]) -> Result<(Vec<Plane>, Places), Cancelled>;

pub struct StageRunner<'a> {
    /// Only a pipeline for a model has stages that need it.
    pub on_model: Option<OnModel<'a>>,
    cache: &'a RasterCache,
    device: &'a Device,
    cancelled: &'a (dyn Fn() -> bool + Sync),
    /// The stages that every fineness reads and none changes, with their rasters once they are made.
    kept_across_finenesses: HashMap<Fingerprint, Option<Rasters>>,
    /// For each stage, how many samples of its last run were infinite or not a number, and were taken as 0.
    not_finite: HashMap<Fingerprint, u64>,
    /// The same for the stage that is running.
    not_finite_so_far: u64,
    pub notes: IndexSet<String>,
}

impl<'a> StageRunner<'a> {
    pub fn new(cache: &'a RasterCache, device: &'a Device, cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self {
            on_model: None,
            cache,
            device,
            cancelled,
            kept_across_finenesses: HashMap::new(),
            not_finite: HashMap::new(),
            not_finite_so_far: 0,
            notes: IndexSet::new(),
        }
    }

    /// Says that the pipeline will be run at several finenesses, so that no filter upstream of the resampling runs twice.
    pub fn keep_across_finenesses(&mut self, pipeline: &Pipeline) {
        let changing = || pipeline.stages.iter().filter(|stage| stage.depends_on_resampling);
        let read = changing().flat_map(Stage::sources).chain(pipeline.last.sources());
        self.kept_across_finenesses = read.map(|source| (source, None)).collect();
        for stage in changing() {
            self.kept_across_finenesses.remove(&stage.fingerprint);
        }
    }

    /// How many samples were infinite or not a number, and were taken as 0.
    pub fn not_finite(&self) -> u64 {
        self.not_finite.values().sum()
    }

    /// Gives the last pass, with all its rasters.
    pub fn run(&mut self, pipeline: &Pipeline, fineness: u32) -> Result<Executable, Cancelled> {
        let key = |stage: &Stage| (stage.fingerprint, if stage.depends_on_resampling { fineness } else { 0 });
        let mut made = HashMap::new();
        let mut schedule = Schedule::of(pipeline, |stage| {
            let found = self.made_earlier(key(stage));
            found.map(|rasters| made.insert(stage.fingerprint, rasters)).is_some()
        });
        while let Some(stage) = schedule.to_run.pop() {
            let rasters = self.run_stage(stage, &made, fineness)?;
            self.cache.put(key(stage), &rasters);
            self.not_finite.insert(stage.fingerprint, std::mem::take(&mut self.not_finite_so_far));
            if let Some(kept) = self.kept_across_finenesses.get_mut(&stage.fingerprint) {
                *kept = Some(rasters.clone());
            }
            for source in schedule.unread_after(stage) {
                made.remove(&source);
            }
            made.insert(stage.fingerprint, rasters);
        }
        Ok(bound(&pipeline.last, &made))
    }

    fn made_earlier(&self, key: Key) -> Option<Rasters> {
        self.kept_across_finenesses.get(&key.0).cloned().flatten().or_else(|| self.cache.get(key))
    }

    fn run_stage(
        &mut self,
        stage: &Stage,
        made: &HashMap<Fingerprint, Rasters>,
        fineness: u32,
    ) -> Result<Rasters, Cancelled> {
        let input = bound(&stage.recipe.input, made);
        let grid = grid_of(input_resolution(stage, fineness));
        match &stage.recipe.work {
            Work::Keep | Work::Resample => self.fill_rasters(&input, &grid),
            Work::Filter(filter) => self.filtered(&input, &**filter, &grid, stage),
            Work::FilterOnModel(filter, inputs) => {
                let on_model = self.on_model.expect("a pipeline for a model is prepared with one");
                let (planes, places) = on_model(&input, &inputs.numbers)?;
                Ok(filter.apply_on_model(planes, &places).into_iter().map(|plane| Arc::new(plane.into())).collect())
            }
        }
    }

    /// A raster of each output.
    fn fill_rasters(&mut self, executable: &Executable, grid: &Grid) -> Result<Rasters, Cancelled> {
        #[cfg(feature = "gpu")]
        if let Device::Gpu(gpu) = self.device {
            match super::gpu::fill_rasters(gpu, executable, grid, self.cancelled) {
                Ok(Some(filled)) => {
                    self.not_finite_so_far += filled.not_finite;
                    return Ok(filled.rasters);
                }
                Ok(None) => return Err(Cancelled),
                Err(super::gpu::GpuError::NotReady) => {}
                Err(error) => drop(self.notes.insert(super::evaluator::fallback_note(error))),
            }
        }
        let planes = self.planes(executable, &Device::Cpu, grid, false)?;
        Ok(planes.into_iter().map(|plane| Arc::new(plane.into())).collect())
    }

    fn filtered(
        &mut self,
        input: &Executable,
        filter: &dyn Filter,
        grid: &Grid,
        stage: &Stage,
    ) -> Result<Rasters, Cancelled> {
        let planes = self.planes(input, self.device, grid, stage.recipe.wraps)?;
        let pool = Pool::new(input);
        let source = |points: &[Vec2]| pool.at_points(bytemuck::cast_slice(points));
        let [width, height] = stage.recipe.resolution.size;
        let enlargement = [grid.width / width, grid.height / height].map(|factor| factor as usize);
        let results = filter.apply(planes, FilterRun { source: &source, is_cancelled: self.cancelled });
        if (self.cancelled)() {
            return Err(Cancelled);
        }
        Ok(results.into_iter().map(|plane| Arc::new(plane.shrunk(enlargement).into())).collect())
    }

    fn planes(
        &mut self,
        executable: &Executable,
        device: &Device,
        grid: &Grid,
        wraps: bool,
    ) -> Result<Vec<Plane>, Cancelled> {
        let evaluator = Evaluator::new(executable, device);
        let picture = evaluator.picture(grid, self.cancelled)?;
        self.not_finite_so_far += picture.not_finite;
        self.notes.extend(evaluator.trouble());
        Ok(picture.planes.into_iter().map(|values| Plane { width: grid.width as usize, values, wraps }).collect())
    }
}

fn grid_of(Resolution { size: [width, height], samples_across, .. }: Resolution) -> Grid {
    Grid::new(width, height, samples_across)
}

/// The resolution at which a stage's input is evaluated.
pub fn input_resolution(stage: &Stage, fineness: u32) -> Resolution {
    let resolution = stage.recipe.resolution;
    match &stage.recipe.work {
        Work::Resample => {
            let size = resolution.size.map(|side| (side << fineness).div_ceil(1 << ONE_TEXEL_A_SAMPLE));
            Resolution { size, ..resolution }
        }
        Work::Keep | Work::FilterOnModel(..) => resolution,
        Work::Filter(filter) => filter.input_resolution(resolution),
    }
}

/// The pass with the rasters that it names.
fn bound(pass: &Pass, made: &HashMap<Fingerprint, Rasters>) -> Executable {
    let executable = pass.with_rasters(|source| match source {
        RasterSource::Image(image) => image.clone(),
        RasterSource::Made { stage, channel } => made[stage][*channel].clone(),
    });
    let is_zero = |level: Slot| matches!(level, Slot::Literal(index) if pass.program.literals[index as usize] == 0);
    let functions = pass.program.functions.iter().chain([&pass.program.setup]);
    for instruction in functions.flat_map(|function| &function.instructions) {
        if let Action::Texel { raster } = instruction.action
            && matches!(pass.rasters[raster as usize], RasterSource::Made { .. })
            && !is_zero(instruction.arguments[2])
        {
            executable.rasters[raster as usize].build_mipmaps();
        }
    }
    executable
}

/// About the most memory that running a pipeline's stages takes at any one time, in bytes.
pub fn peak_memory_at(pipeline: &Pipeline, fineness: u32) -> u64 {
    /// The most planes that a filter needs beside those of its input.
    const WORKING_PLANES: u64 = 6;
    /// As many as the places of a model's texels take.
    const PLANES_OF_PLACES: u64 = 8;

    let plane_bytes = |resolution: Resolution| resolution.texels() * size_of::<f32>() as u64;
    let mut schedule = Schedule::of(pipeline, |_| false);
    let mut held = HashMap::new();
    let mut peak = 0;
    while let Some(stage) = schedule.to_run.pop() {
        let channels = stage.recipe.input.output_count() as u64;
        let input = input_resolution(stage, fineness);
        let (working_planes, result) = match stage.recipe.work {
            Work::Keep | Work::Resample => (channels, input),
            Work::Filter(_) => (channels + WORKING_PLANES, stage.recipe.resolution),
            Work::FilterOnModel(..) => (channels + WORKING_PLANES + PLANES_OF_PLACES, input),
        };
        peak = peak.max(held.values().sum::<u64>() + working_planes * plane_bytes(input));
        for source in schedule.unread_after(stage) {
            held.remove(&source);
        }
        held.insert(stage.fingerprint, channels * plane_bytes(result));
    }
    peak
}

struct Schedule<'a> {
    /// The next is at the end.
    to_run: Vec<&'a Stage>,
    /// How many reads of each stage are still to come.
    reads_left: HashMap<Fingerprint, usize>,
}

impl<'a> Schedule<'a> {
    /// A stage that `is_made` is left out, and so is what only it reads.
    fn of(pipeline: &'a Pipeline, mut is_made: impl FnMut(&Stage) -> bool) -> Self {
        let mut schedule = Self { to_run: Vec::new(), reads_left: HashMap::new() };
        schedule.expect_reads(pipeline.last.sources());
        for stage in pipeline.stages.iter().rev() {
            if schedule.reads_left.contains_key(&stage.fingerprint) && !is_made(stage) {
                schedule.expect_reads(stage.sources());
                schedule.to_run.push(stage);
            }
        }
        schedule
    }

    fn expect_reads(&mut self, sources: impl Iterator<Item = Fingerprint>) {
        sources.for_each(|source| *self.reads_left.entry(source).or_default() += 1);
    }

    /// The stages that have no reader left once this one has run.
    fn unread_after(&mut self, reader: &Stage) -> Vec<Fingerprint> {
        let is_last_read =
            |source: &Fingerprint| *self.reads_left.entry(*source).and_modify(|left| *left -= 1).or_default() == 0;
        reader.sources().filter(is_last_read).collect()
    }
}
