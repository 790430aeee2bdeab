//! From a pipeline to a program that is ready to run. This is where the error of resampling is kept in bounds.
//!
//! The exact result may be out of reach, so it cannot be compared with. Instead the rasters are made finer and finer.
//! Each step changes the result by less than the one before, and the changes that would still follow add up to the error.

use super::cpu::Pool;
use super::stages::{ONE_TEXEL_A_SAMPLE, StageRunner, input_resolution, peak_memory_at};
use super::{Cancelled, Device, Grid, RasterCache};
use crate::memory;
use crate::program::{Executable, Pipeline, Resampling, Work};

/// The most that resampling may change an output by, on average.
const TOLERANCE: f32 = 1.0 / 255.0;
/// How many texels the change is measured at.
const PROBES: usize = 16_384;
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
    let mut runner = StageRunner::new(cache, device, cancelled);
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
    let mut coarser = probe(&runner.run(pipeline, fineness - 1)?, resampling);
    let mut last_change = 0.0;
    loop {
        let executable = runner.run(pipeline, fineness)?;
        let finer = probe(&executable, resampling);
        let change = greatest_mean_change(&coarser, &finer, &resampling.is_stretched);
        let error = error_left(last_change, change);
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
        coarser = finer;
        last_change = change;
        fineness = next;
    }
}

/// The sum of all the changes to come, if they go on shrinking as the last two have.
///
/// They halve at hard edges, and fall to a quarter where all is smooth. A rate outside these bounds is not believed.
fn error_left(last_change: f32, change: f32) -> f32 {
    const SLOWEST_RATE: f32 = 1.5;
    const FASTEST_RATE: f32 = 3.0;

    let rate =
        if last_change > SLOWEST_RATE * change { (last_change / change).min(FASTEST_RATE) } else { SLOWEST_RATE };
    change / (rate - 1.0)
}

fn fits(pipeline: &Pipeline, fineness: u32) -> bool {
    let mut resampled = pipeline.stages.iter().filter(|stage| stage.recipe.work == Work::Resample);
    resampled.all(|stage| input_resolution(stage, fineness).texels() <= MOST_TEXELS)
        && memory::reserve(peak_memory_at(pipeline, fineness)).is_ok()
}

/// The values of [`PROBES`] texels that are spread evenly over the picture, one output after another.
fn probe(executable: &Executable, resampling: &Resampling) -> Vec<f32> {
    /// Roberts' sequence, whose points fall in step with no regular pattern.
    const STEPS: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];

    let size = resampling.resolution.size;
    let across = resampling.resolution.samples_across;
    let grid = Grid::new(size[0], size[1], across);
    let texels = |axis: usize| {
        (0..PROBES).map(move |probe| ((probe as f64 * STEPS[axis]).fract() * f64::from(size[axis])) as u32)
    };
    let pool = Pool::new(executable);
    let mut means = vec![0.0; PROBES * executable.output_count()];
    for sample in 0..across * across {
        let u = texels(0).map(|column| grid.u(column, sample % across));
        let v = texels(1).map(|row| grid.v(row, sample / across));
        let values = pool.samples(&u.chain(v).collect::<Vec<_>>(), PROBES);
        for (mean, value) in means.iter_mut().zip(values).filter(|(_, value)| value.is_finite()) {
            *mean += value / (across * across) as f32;
        }
    }
    means
}

/// Over all the outputs, as a share of the range that each is shown in.
fn greatest_mean_change(before: &[f32], after: &[f32], is_stretched: &[bool]) -> f32 {
    let change = |((before, after), &is_stretched): ((&[f32], &[f32]), &bool)| {
        let spread = after.iter().copied().fold(f32::MIN, f32::max) - after.iter().copied().fold(f32::MAX, f32::min);
        let range = if is_stretched && spread > 0.0 { spread } else { spread.max(1.0) };
        let total: f32 = before.iter().zip(after).map(|(before, after)| (after - before).abs()).sum();
        total / PROBES as f32 / range
    };
    before.chunks(PROBES).zip(after.chunks(PROBES)).zip(is_stretched).map(change).fold(0.0, f32::max)
}
