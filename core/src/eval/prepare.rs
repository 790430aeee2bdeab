//! From a pipeline to a program that is ready to run. Resampled rasters are made finer here until they are good enough.

use super::gauge::Gauge;
use super::stages::{ONE_TEXEL_A_SAMPLE, OnModel, StageRunner, input_resolution, peak_memory_at};
use super::{Cancelled, Device, RasterCache};
use crate::memory;
use crate::program::{Executable, Pipeline, Resampling, Work};

/// The most that resampling may change an output by, on average.
const TOLERANCE: f32 = 1.0 / 255.0;
/// The first fineness that has a coarser one to be compared with.
const FIRST_JUDGED: u32 = 1;
/// 64 texels a sample. A chain that has not settled by then is mostly noise, and never will.
const FINEST: u32 = ONE_TEXEL_A_SAMPLE + 3;
/// No resampled raster is made finer than this many texels.
const MOST_TEXELS: u64 = 1 << 27;

/// The last pass of a pipeline, with all its rasters.
pub struct Prepared {
    pub executable: Executable,
    /// What the user should know about the making of those.
    pub notes: Vec<String>,
}

/// Runs the stages whose rasters the cache lacks, unless `cancelled` comes to say so.
pub fn prepare(
    pipeline: &Pipeline,
    cache: &RasterCache,
    device: &Device,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Prepared, Cancelled> {
    prepare_with(StageRunner::new(cache, device, cancelled), pipeline)
}

/// [`prepare`], for a pipeline whose filters may work on a model.
pub fn prepare_on_model(
    pipeline: &Pipeline,
    cache: &RasterCache,
    device: &Device,
    on_model: OnModel<'_>,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Prepared, Cancelled> {
    let mut runner = StageRunner::new(cache, device, cancelled);
    runner.on_model = Some(on_model);
    prepare_with(runner, pipeline)
}

fn prepare_with(mut runner: StageRunner<'_>, pipeline: &Pipeline) -> Result<Prepared, Cancelled> {
    let executable = match pipeline.resampling.as_deref() {
        Some(resampling) if !resampling.resolution.is_draft => fine_enough(&mut runner, pipeline, resampling)?,
        _ => runner.run(pipeline, ONE_TEXEL_A_SAMPLE)?,
    };
    let not_finite = runner.not_finite();
    let mut notes = runner.notes;
    if not_finite > 0 {
        let place = if pipeline.resampling.is_some() { "the filters and Warps" } else { "the filters" };
        notes.insert(format!("{place}: {not_finite} samples were infinite or not a number, and were taken as 0"));
    }
    Ok(Prepared { executable, notes: notes.into_iter().collect() })
}

/// About the most memory that [`prepare`] cannot do without at any one time, in bytes.
pub fn peak_memory(pipeline: &Pipeline) -> u64 {
    let exact = pipeline.resampling.as_ref().and_then(|resampling| resampling.exact.as_ref());
    peak_memory_at(exact.unwrap_or(pipeline), FIRST_JUDGED)
}

/// [`prepare`], for a pipeline that has no stages or only small ones.
pub fn prepare_on_cpu(pipeline: &Pipeline) -> Executable {
    let prepared = prepare(pipeline, &RasterCache::default(), &Device::Cpu, &|| false);
    prepared.expect("nothing cancels it").executable
}

fn fine_enough(
    runner: &mut StageRunner<'_>,
    pipeline: &Pipeline,
    resampling: &Resampling,
) -> Result<Executable, Cancelled> {
    runner.keep_across_finenesses(pipeline);
    let mut fineness = FIRST_JUDGED;
    if let Some(exact) = resampling.exact.as_ref().filter(|_| !fits(pipeline, fineness)) {
        return runner.run(exact, fineness);
    }
    // A filter downstream of the chain would need all of the exact picture, and not just a few texels.
    let filters_resampled =
        pipeline.stages.iter().any(|stage| stage.depends_on_resampling && stage.recipe.work != Work::Resample);
    let mut gauge = match resampling.exact.as_ref().filter(|_| !filters_resampled) {
        Some(exact) => {
            if fits(pipeline, ONE_TEXEL_A_SAMPLE) {
                fineness = ONE_TEXEL_A_SAMPLE;
            }
            Gauge::against_exact(resampling, &runner.run(exact, fineness)?)
        }
        None => Gauge::against_coarser(resampling, &runner.run(pipeline, fineness - 1)?),
    };
    loop {
        let executable = runner.run(pipeline, fineness)?;
        let error = gauge.error_of(&executable);
        let next = fineness + 1;
        let can_go_on = next <= FINEST && fits(pipeline, next);
        // Coarser rasters than one texel a sample would blur detail that the mean does not notice.
        if error <= TOLERANCE && (fineness >= ONE_TEXEL_A_SAMPLE || !can_go_on) {
            return Ok(executable);
        }
        // What the next fineness costs beside one texel a sample, doubled to allow for further ones.
        let price = 2.0 * 4f64.powi((next - ONE_TEXEL_A_SAMPLE) as i32);
        match &resampling.exact {
            Some(exact) if !can_go_on || price > resampling.saving => {
                drop(executable);
                return runner.run(exact, fineness);
            }
            None if !can_go_on => {
                runner.notes.insert(format!(
                    "a long chain of Warps or Transforms was resampled, which may be off by {:.0} in 255 on average",
                    (error * 255.0).ceil()
                ));
                return Ok(executable);
            }
            _ => {}
        }
        fineness = next;
    }
}

fn fits(pipeline: &Pipeline, fineness: u32) -> bool {
    let mut resampled = pipeline.stages.iter().filter(|stage| stage.recipe.work == Work::Resample);
    resampled.all(|stage| input_resolution(stage, fineness).texels() <= MOST_TEXELS)
        && memory::reserve(peak_memory_at(pipeline, fineness)).is_ok()
}
