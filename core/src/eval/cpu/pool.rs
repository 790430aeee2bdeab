//! Lends working memory to each thread that runs a program, and fills tiles with it.

use std::slice::ChunksExactMut;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, SimdMask};

use super::jobs::{Job, on_level};
use super::machine::{Machine, Workspace, uniforms};
use super::memory::{BATCH, Block, Column, LANES};
use super::simd::Floats;
use crate::eval::{Cancelled, Grid, Region, StopCheck, Tile};
use crate::kernels::Real;
use crate::program::Executable;

/// A program that is ready to run on any number of threads.
pub struct Pool {
    executable: Executable,
    uniforms: Vec<f32>,
    level: Level,
    idle: Mutex<Vec<Workspace>>,
}

impl Pool {
    pub fn new(executable: &Executable) -> Self {
        Self::with_instruction_set(executable, Level::new())
    }

    /// `level` is one of [`super::instruction_sets`].
    pub fn with_instruction_set(executable: &Executable, level: Level) -> Self {
        Self { executable: executable.clone(), uniforms: uniforms(executable, level), level, idle: Mutex::default() }
    }

    pub fn output_count(&self) -> usize {
        self.executable.output_count()
    }

    /// A tile of means, with what the program has still to do to those.
    pub fn resolved(&self, mut tile: Tile) -> Tile {
        self.executable.resolve.iter().for_each(|step| step.apply(&mut tile.values, tile.region.area()));
        tile
    }

    fn with_machine<T>(&self, work: impl FnOnce(&mut Machine<'_>) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut workspace = spare.unwrap_or_else(|| Workspace::new(&self.executable, &self.uniforms));
        let result = work(&mut Machine::new(&self.executable, self.level, &mut workspace));
        idle().push(workspace);
        result
    }

    /// Evaluates `count` samples. `inputs` holds one input after another, and the result one output after another.
    pub fn samples(&self, inputs: &[f32], count: usize) -> Vec<f32> {
        let mut outputs = vec![0.0; count * self.output_count()];
        self.with_machine(|machine| {
            for start in (0..count).step_by(BATCH) {
                let batch = start..count.min(start + BATCH);
                for (index, input) in inputs.chunks(count).enumerate() {
                    machine.input(index)[..batch.len()].copy_from_slice(&input[batch.clone()]);
                }
                machine.run(batch.len());
                for (index, output) in outputs.chunks_mut(count).enumerate() {
                    let column = machine.output(index);
                    for (block, samples) in output[batch.clone()].chunks_mut(LANES).enumerate() {
                        samples.copy_from_slice(&column.at(block).get().0[..samples.len()]);
                    }
                }
            }
        });
        outputs
    }

    /// [`Pool::samples`], for a program whose inputs are u and v.
    pub fn at_points(&self, points: &[[f32; 2]]) -> Vec<f32> {
        let inputs: Vec<_> = (0..2).flat_map(|axis| points.iter().map(move |point| point[axis])).collect();
        self.samples(&inputs, points.len())
    }

    /// Evaluates a region of a program whose inputs are u and v.
    ///
    /// It goes down strips one block wide, so that each block mostly lies in the same lattice cells as the last.
    pub fn tile(&self, grid: &Grid, region: Region, cancelled: &dyn Fn() -> bool) -> Result<Tile, Cancelled> {
        let mut tile = Tile::blank(region, self.output_count());
        let width = region.width as usize;
        let across = grid.samples_across;
        let weight = 1.0 / (across * across) as f32;
        let count = region.height as usize * LANES;
        let mut stop = StopCheck::new(cancelled);

        self.with_machine(|machine| {
            for sample_down in 0..across {
                for (row, block) in (region.y..).zip(machine.input(1)[..count].chunks_exact_mut(LANES)) {
                    block.fill(grid.v(row, sample_down));
                }
                for (left, sample_across) in
                    (0..width).step_by(LANES).flat_map(|left| (0..across).map(move |sample| (left, sample)))
                {
                    let u: [f32; LANES] =
                        std::array::from_fn(|lane| grid.u(region.x + (left + lane) as u32, sample_across));
                    machine.input(0).as_chunks_mut().0.fill(u);
                    stop.check()?;
                    machine.run(count);
                    for (output, plane) in tile.values.chunks_mut(region.area()).enumerate() {
                        let rows = plane.chunks_exact_mut(width);
                        let not_finite = &mut tile.not_finite[output];
                        on_level(
                            machine.level,
                            AddStrip { strip: machine.output(output), weight, rows, left, not_finite },
                        );
                    }
                }
            }
            Ok(tile)
        })
    }
}

/// Adds the finite samples of a strip to a plane, and counts the others.
struct AddStrip<'a> {
    strip: Column<'a>,
    weight: f32,
    rows: ChunksExactMut<'a, f32>,
    left: usize,
    not_finite: &'a mut u32,
}

impl Job for AddStrip<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for (block, row) in self.rows.enumerate() {
            let samples = Floats::load(simd, &self.strip.at(block).get());
            let is_finite = samples.abs().less(f32::INFINITY);
            match row[self.left..].first_chunk_mut::<LANES>() {
                Some(texels) if is_finite.0.all_true() => {
                    *texels = (Floats::load(simd, &Block(*texels)) + samples * self.weight).store().0;
                }
                _ => {
                    for (texel, sample) in row[self.left..].iter_mut().zip(samples.store().0) {
                        *texel += if sample.is_finite() { sample * self.weight } else { 0.0 };
                        *self.not_finite += u32::from(!sample.is_finite());
                    }
                }
            }
        }
    }
}
