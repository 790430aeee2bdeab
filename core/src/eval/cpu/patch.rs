//! Evaluates a tile in patches of neighbouring samples: one row of them to a block, and a batch of rows.
//!
//! Each block then mostly lies in the same lattice cells as the last, and a Bump finds its other two heights in the patch.
//! For that, a patch has an apron: a last lane, and a first and a last row, which are evaluated only to be read.

use std::ops::Range;

use fearless_simd::{Simd, SimdMask};

use super::machine::Machine;
use super::memory::{BLOCKS, Block, Column, LANES};
use super::simd::Floats;
use crate::eval::{Cancelled, Grid, Region, StopCheck, Tile};
use crate::kernels::Real;
use crate::program::{Action, Executable, Instruction, Slot};
use crate::vectors::{Job, on_level};

/// Which of a program's calls land on the next sample of a grid.
pub struct Neighbours {
    /// Each offset that does, by its slots, with how many rows down it leads. All lead one lane to the right.
    offsets: Vec<([Slot; 2], isize)>,
    /// For each function, whether it or one that it guards has such a call.
    readers: Vec<bool>,
}

impl Neighbours {
    /// None if no call does.
    pub fn of(executable: &Executable, uniforms: &[f32], grid: &Grid) -> Option<Self> {
        let program = &executable.program;
        let spacing = grid.texel().map(|side| side / grid.samples_across as f32);
        let steps_along = |axis: usize, slot: Slot| match slot {
            Slot::Literal(index) => f32::from_bits(program.literals[index as usize]) / spacing[axis],
            Slot::Uniform(index) => uniforms[index as usize] / spacing[axis],
            Slot::Register(_) => f32::NAN,
        };
        let is_one = |steps: f32| (steps - 1.0).abs() < 1e-4;

        let mut found = Self { offsets: Vec::new(), readers: Vec::new() };
        for function in &program.functions {
            let mut is_reader = false;
            for Instruction { action, arguments, .. } in &function.instructions {
                match *action {
                    Action::GuardedCall { function } => is_reader |= found.are_read_in(function as usize),
                    Action::CallBeside { .. } => {
                        let [right, up] = [0, 1].map(|axis| steps_along(axis, arguments[axis]));
                        if is_one(right) && is_one(up.abs()) {
                            found.offsets.push(([arguments[0], arguments[1]], -up.round() as isize));
                            is_reader = true;
                        }
                    }
                    _ => {}
                }
            }
            found.readers.push(is_reader);
        }
        found.are_read_in(program.functions.len() - 1).then_some(found)
    }

    pub fn are_read_in(&self, function: usize) -> bool {
        self.readers[function]
    }

    /// None if the call lands between the samples.
    pub fn rows_down(&self, call: &Instruction) -> Option<isize> {
        self.offsets.iter().find(|(slots, _)| *slots == call.arguments[..2]).map(|&(_, rows)| rows)
    }
}

/// Gives each sample the value of the one to its right in another row. What the apron gets means nothing.
pub struct Neighbour<'a> {
    pub values: Column<'a>,
    pub result: Column<'a>,
    pub blocks: usize,
    pub rows_down: isize,
}

impl Job for Neighbour<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        for block in 0..self.blocks {
            let row = self.values.at(block.saturating_add_signed(self.rows_down).min(self.blocks - 1)).get().0;
            self.result.at(block).set(Block(each![lane < LANES => row[(lane + 1) % LANES]]));
        }
    }
}

/// Fills a tile with the means of its texels' samples. `sums` is room to work in.
pub fn fill(
    machine: &mut Machine<'_>,
    sums: &mut Vec<f32>,
    tile: &mut Tile,
    grid: &Grid,
    stop: &mut StopCheck<'_>,
) -> Result<(), Cancelled> {
    let Region { x, y, width, height } = tile.region;
    let across = grid.samples_across as usize;
    let apron = usize::from(machine.neighbours.is_some());
    let lanes = LANES - apron;
    let columns = width as usize * across;
    let rows_at_once = (BLOCKS - 2 * apron) / across;

    // For each output and each row of texels, the sum of each column of samples. A whole block can be stored at any place.
    let pitch = columns + LANES;
    sums.resize(tile.not_finite.len() * rows_at_once * pitch, 0.0);
    for top in (0..height as usize).step_by(rows_at_once) {
        let rows = top..(top + rows_at_once).min(height as usize);
        let blocks = rows.len() * across + 2 * apron;
        let first_row = ((y as usize + top) * across) as i32 - apron as i32;
        for (row, block) in (first_row..).zip(&mut machine.input(1).as_chunks_mut::<LANES>().0[..blocks]) {
            block.fill(grid.v(row));
        }
        for left in (0..columns).step_by(lanes) {
            let u: [f32; LANES] = std::array::from_fn(|lane| grid.u((x as usize * across + left + lane) as i32));
            machine.input(0).as_chunks_mut().0[..blocks].fill(u);
            stop.check()?;
            machine.run(blocks * LANES);
            let level = machine.level;
            for (output, sums) in sums.chunks_mut(rows_at_once * pitch).enumerate() {
                let strip = SumStrip {
                    samples: machine.output(output),
                    blocks: apron..blocks - apron,
                    lanes: lanes.min(columns - left),
                    across,
                    sums: &mut sums[left..],
                    pitch,
                    not_finite: &mut tile.not_finite[output],
                };
                on_level(level, strip);
            }
        }
        for (plane, sums) in tile.values.chunks_mut(tile.region.area()).zip(sums.chunks(rows_at_once * pitch)) {
            let texels = &mut plane[rows.start * width as usize..rows.end * width as usize];
            on_level(machine.level, SumColumns { sums, pitch, across, texels, width: width as usize });
        }
    }
    Ok(())
}

/// Sums the finite samples of each texel's rows, and counts the others.
struct SumStrip<'a> {
    samples: Column<'a>,
    /// The blocks and the number of lanes that count.
    blocks: Range<usize>,
    lanes: usize,
    across: usize,
    sums: &'a mut [f32],
    pitch: usize,
    not_finite: &'a mut u32,
}

impl Job for SumStrip<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let weight = 1.0 / (self.across * self.across) as f32;
        for row in 0..self.blocks.len() / self.across {
            let mut sum = Floats::splat(simd, 0.0);
            for sample in 0..self.across {
                let mut block = self.samples.at(self.blocks.start + row * self.across + sample).get();
                if !Floats::load(simd, &block).abs().less(f32::INFINITY).0.all_true() {
                    *self.not_finite += zero_the_not_finite(&mut block.0[..self.lanes]);
                }
                sum = sum + Floats::load(simd, &block) * weight;
            }
            self.sums[row * self.pitch..][..LANES].copy_from_slice(&sum.store().0);
        }
    }
}

/// Gives how many there were.
#[cold]
fn zero_the_not_finite(samples: &mut [f32]) -> u32 {
    samples.iter_mut().filter(|sample| !sample.is_finite()).map(|sample| *sample = 0.0).count() as u32
}

/// Adds up the columns of samples that make each texel.
struct SumColumns<'a> {
    sums: &'a [f32],
    pitch: usize,
    across: usize,
    texels: &'a mut [f32],
    width: usize,
}

impl Job for SumColumns<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        for (texels, sums) in self.texels.chunks_exact_mut(self.width).zip(self.sums.chunks_exact(self.pitch)) {
            // The two usual counts are spelt out, so that their loops are vectorised.
            match self.across {
                1 => texels.copy_from_slice(&sums[..self.width]),
                2 => {
                    for (texel, [left, right]) in texels.iter_mut().zip(sums.as_chunks().0) {
                        *texel = left + right;
                    }
                }
                across => {
                    texels.iter_mut().zip(sums.chunks(across)).for_each(|(texel, sums)| *texel = sums.iter().sum());
                }
            }
        }
    }
}
