//! Lends working memory to each thread that runs a program, and fills tiles with it.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;

use super::machine::{Machine, Workspace, uniforms};
use super::memory::BATCH;
use super::patch::{self, Neighbours};
use crate::eval::{Cancelled, Grid, Region, StopCheck, Tile};
use crate::program::Executable;

/// A program that is ready to run on any number of threads.
pub struct Pool {
    executable: Executable,
    uniforms: Vec<f32>,
    level: Level,
    /// Each with room for the sums of a tile's samples.
    idle: Mutex<Vec<(Workspace, Vec<f32>)>>,
}

impl Pool {
    pub fn new(executable: &Executable) -> Self {
        Self::with_instruction_set(executable, crate::vectors::level())
    }

    /// `level` is one of [`crate::vectors::instruction_sets`].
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

    fn with_machine<T>(
        &self,
        neighbours: Option<&Neighbours>,
        work: impl FnOnce(&mut Machine<'_>, &mut Vec<f32>) -> T,
    ) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let (mut workspace, mut sums) =
            spare.unwrap_or_else(|| (Workspace::new(&self.executable, &self.uniforms), Vec::new()));
        let result = work(&mut Machine::new(&self.executable, self.level, &mut workspace, neighbours), &mut sums);
        idle().push((workspace, sums));
        result
    }

    /// Evaluates `count` samples. `inputs` holds one input after another, and the result one output after another.
    pub fn samples(&self, inputs: &[f32], count: usize) -> Vec<f32> {
        let mut outputs = vec![0.0; count * self.output_count()];
        self.with_machine(None, |machine, _| {
            for start in (0..count).step_by(BATCH) {
                let batch = start..count.min(start + BATCH);
                for (index, input) in inputs.chunks(count).enumerate() {
                    machine.input(index)[..batch.len()].copy_from_slice(&input[batch.clone()]);
                }
                machine.run(batch.len());
                for (index, output) in outputs.chunks_mut(count).enumerate() {
                    let column = machine.output(index);
                    let (blocks, rest) = output[batch.clone()].as_chunks_mut();
                    for (block, samples) in blocks.iter_mut().enumerate() {
                        *samples = column.at(block).get().0;
                    }
                    rest.copy_from_slice(&column.at(blocks.len()).get().0[..rest.len()]);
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
    pub fn tile(&self, grid: &Grid, region: Region, cancelled: &dyn Fn() -> bool) -> Result<Tile, Cancelled> {
        let mut tile = Tile::blank(region, self.output_count());
        let neighbours = Neighbours::of(&self.executable, &self.uniforms, grid);
        let mut stop = StopCheck::new(cancelled);
        self.with_machine(neighbours.as_ref(), |machine, sums| patch::fill(machine, sums, &mut tile, grid, &mut stop))?;
        Ok(tile)
    }
}
