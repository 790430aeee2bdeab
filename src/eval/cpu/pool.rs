//! Lends a [`Machine`] to each thread that works on a program, and fills tiles with it.

use std::sync::{Mutex, PoisonError};

use super::{BATCH, LANES, Machine, uniforms};
use crate::eval::{Grid, Region, Tile};
use crate::program::Executable;

/// A program that is ready to run on any number of threads.
pub struct Pool<'a> {
    executable: &'a Executable,
    uniforms: Vec<f32>,
    idle: Mutex<Vec<Machine<'a>>>,
}

impl<'a> Pool<'a> {
    pub fn new(executable: &'a Executable) -> Self {
        Self { executable, uniforms: uniforms(executable), idle: Mutex::default() }
    }

    pub fn output_count(&self) -> usize {
        self.executable.program.main().results.len()
    }

    fn with_machine<T>(&self, work: impl FnOnce(&mut Machine<'a>) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut machine = spare.unwrap_or_else(|| Machine::new(self.executable, &self.uniforms));
        let result = work(&mut machine);
        idle().push(machine);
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
                    machine.output(index, &mut output[batch.clone()]);
                }
            }
        });
        outputs
    }

    /// Evaluates a region of a program whose inputs are u and v.
    ///
    /// It goes down strips one block wide, so that each block mostly lies in the same lattice cells as the last.
    pub fn tile(&self, grid: &Grid, region: Region) -> Tile {
        let mut tile = Tile::blank(region, self.output_count());
        let (width, across) = (region.width as usize, grid.samples_across);
        let weight = 1.0 / (across * across) as f32;
        let count = region.height as usize * LANES;
        let mut strip = [0.0; BATCH];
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
                    machine.run(count);
                    for (output, plane) in tile.values.chunks_mut(region.area()).enumerate() {
                        machine.output(output, &mut strip[..count]);
                        tile.not_finite[output] += add_strip(plane, width, left, &strip[..count], weight);
                    }
                }
            }
        });
        tile
    }
}

/// Adds the finite samples of a strip to the plane, and counts the others.
fn add_strip(plane: &mut [f32], width: usize, left: usize, strip: &[f32], weight: f32) -> u32 {
    let mut not_finite = [0; LANES];
    let mut add = |texels: &mut [f32], samples: &[f32; LANES]| {
        for ((texel, sample), count) in texels.iter_mut().zip(samples).zip(&mut not_finite) {
            let finite = sample.abs() < f32::INFINITY;
            *texel += if finite { sample * weight } else { 0.0 };
            *count += u32::from(!finite);
        }
    };
    for (row, samples) in plane.chunks_exact_mut(width).zip(strip.as_chunks().0) {
        // A length known at compile time makes the usual case one vector operation.
        match row[left..].first_chunk_mut::<LANES>() {
            Some(texels) => add(texels, samples),
            None => add(&mut row[left..], samples),
        }
    }
    not_finite.iter().sum()
}
