//! Tells how far a resampled result is from the exact one, from a sample of its texels.

use rayon::prelude::*;

use super::Grid;
use super::cpu::Pool;
use crate::program::{Executable, Resampling};
use crate::raster::Resolution;

const MOST_PROBES: usize = 16_384;
const LEAST_PROBES: usize = 1024;

/// For each output, its values at the probes.
type Probed = Vec<Vec<f32>>;

pub struct Gauge<'a> {
    resampling: &'a Resampling,
    probes: usize,
    reference: Reference,
}

enum Reference {
    Exact(Probed),
    /// The result of the rasters before, and by how much that differed from the one before it.
    Coarser {
        values: Probed,
        change: f32,
    },
}

impl<'a> Gauge<'a> {
    /// Compares with the exact program, at as many texels as take a small share of the time of the whole picture.
    pub fn against_exact(resampling: &'a Resampling, exact: &Executable) -> Self {
        let affordable = resampling.resolution.texels() as f64 / (16.0 * resampling.saving);
        let probes = (affordable as usize).clamp(LEAST_PROBES, MOST_PROBES);
        Self { resampling, probes, reference: Reference::Exact(probe(exact, resampling.resolution, probes)) }
    }

    /// For when the exact result is out of reach. Each result has to have rasters twice as fine as the one before.
    pub fn against_coarser(resampling: &'a Resampling, first: &Executable) -> Self {
        let values = probe(first, resampling.resolution, MOST_PROBES);
        Self { resampling, probes: MOST_PROBES, reference: Reference::Coarser { values, change: 0.0 } }
    }

    /// The mean error of the worst output, as a share of the range that it is shown in. It errs on the high side.
    pub fn error_of(&mut self, executable: &Executable) -> f32 {
        let found = probe(executable, self.resampling.resolution, self.probes);
        let is_stretched = &self.resampling.is_stretched;
        match &mut self.reference {
            Reference::Exact(values) => greatest_difference(values, &found, is_stretched),
            Reference::Coarser { values, change } => {
                let change_before = std::mem::replace(change, greatest_difference(values, &found, is_stretched));
                *values = found;
                // The error is the sum of all the changes to come. At hard edges each is half of the one before, so
                // they add up to the last. Until they do halve, they are taken to add up to twice that.
                if change_before >= 2.0 * *change { *change } else { 2.0 * *change }
            }
        }
    }
}

/// The values at texels that are spread evenly over the picture.
fn probe(executable: &Executable, resolution: Resolution, count: usize) -> Probed {
    /// Roberts' sequence, whose points fall in step with no regular pattern.
    const STEPS: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];

    let Resolution { size, samples_across: across, .. } = resolution;
    let grid = Grid::new(size[0], size[1], across);
    let texels = |axis: usize| {
        (0..count).map(move |probe| ((probe as f64 * STEPS[axis]).fract() * f64::from(size[axis])) as u32)
    };
    let pool = Pool::new(executable);
    let at_sample = |sample: u32| {
        let u = texels(0).map(|column| grid.u((column * across + sample % across) as i32));
        let v = texels(1).map(|row| grid.v((row * across + sample / across) as i32));
        pool.samples(&u.chain(v).collect::<Vec<_>>(), count)
    };
    let mut means = vec![0.0; count * executable.output_count()];
    for values in (0..across * across).into_par_iter().map(at_sample).collect::<Vec<_>>() {
        for (mean, value) in means.iter_mut().zip(values).filter(|(_, value)| value.is_finite()) {
            *mean += value / (across * across) as f32;
        }
    }
    means.chunks(count).map(<[f32]>::to_vec).collect()
}

fn greatest_difference(reference: &Probed, found: &Probed, is_stretched: &[bool]) -> f32 {
    let of_output = |((reference, found), &is_stretched): ((&Vec<f32>, &Vec<f32>), &bool)| {
        let spread = found.iter().copied().fold(f32::MIN, f32::max) - found.iter().copied().fold(f32::MAX, f32::min);
        let range = if is_stretched && spread > 0.0 { spread } else { spread.max(1.0) };
        let differences: Vec<_> = reference.iter().zip(found).map(|(a, b)| (a - b).abs() / range).collect();
        upper_bound_of_mean(&differences)
    };
    reference.iter().zip(found).zip(is_stretched).map(of_output).fold(0.0, f32::max)
}

/// The mean of a sample, plus two standard errors.
fn upper_bound_of_mean(sample: &[f32]) -> f32 {
    let count = sample.len() as f32;
    let mean = sample.iter().sum::<f32>() / count;
    let variance = sample.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / count;
    mean + 2.0 * (variance / count).sqrt()
}
