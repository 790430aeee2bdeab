//! The inner loops: each runs one instruction over a batch, and is compiled once for each instruction set.

use fearless_simd::{Level, Simd, SimdBase, SimdMask};

use super::lanes::{CellCache, SimdLanes};
use super::memory::{Block, Frame, LANES};
use super::simd::{Floats, Ints};
use crate::kernels::{Formula, Mask, Real, Runner, Word};
use crate::program::{Action, BasicRunner, Instruction, Table};
use crate::raster::Raster;
use crate::vectors::{Job, on_level};

/// One instruction, over the first blocks of a batch.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub instruction: &'a Instruction,
    pub frame: Frame<'a>,
    pub blocks: usize,
}

/// Basic operations that follow each other.
pub struct Arithmetic<'a> {
    pub instructions: &'a [Instruction],
    pub frame: Frame<'a>,
    pub blocks: usize,
}

impl Job for Arithmetic<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { instructions, frame, blocks } = self;
        for instruction in instructions {
            if let Action::Basic(basic) = instruction.action {
                basic.dispatch((simd, Task { instruction, frame, blocks }));
            }
        }
    }
}

impl<S: Simd> BasicRunner<Floats<S>, ()> for (S, Task<'_>) {
    #[inline(always)]
    fn run<const N: usize>(self, operation: impl Fn([Floats<S>; N]) -> Floats<S>) {
        let (simd, Task { instruction, frame, blocks }) = self;
        let arguments = each![i < N => frame.column(instruction.arguments[i])];
        let result = frame.result(instruction.results[0]);
        let mut constants = 0;
        for (place, argument) in arguments.iter().enumerate() {
            constants |= u8::from(argument.is_constant()) << place;
        }
        // A loop for each set of arguments that are constant, which keeps those in registers and indexes the rest plainly.
        macro_rules! loop_for {
            ($constants:expr) => {{
                let firsts = each![i < N => Floats::load(simd, &arguments[i].at(0).get())];
                let arguments = each![i < N => arguments[i].first(blocks)];
                for (block, result) in result.first(blocks).iter().enumerate() {
                    let values = each![i < N => match $constants >> i & 1 {
                        1 => firsts[i],
                        _ => Floats::load(simd, &arguments[i][block].get()),
                    }];
                    result.set(operation(values).store());
                }
            }};
        }
        match constants {
            0 => loop_for!(0u8),
            1 => loop_for!(1u8),
            2 => loop_for!(2u8),
            3 => loop_for!(3u8),
            4 => loop_for!(4u8),
            5 => loop_for!(5u8),
            6 => loop_for!(6u8),
            _ => loop_for!(7u8),
        }
    }
}

impl Job for (&Table, Task<'_>) {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (table, Task { instruction, frame, blocks }) = self;
        let entries = table.entries.as_slice();
        let last = [table.width - 1, table.height() - 1];
        let wanted = instruction.wanted();
        let arguments = each![axis < 2 => frame.column(instruction.arguments[axis])];
        let results = each![channel < 4 => frame.result(instruction.results[channel])];
        for block in 0..blocks {
            let place =
                each![axis < 2 => Floats::load(simd, &arguments[axis].at(block).get()).clamp(0.0, last[axis] as f32)];
            let indices = (Ints::from_whole(place[1]) * table.width as i32 + Ints::from_whole(place[0])).0.to_array();
            let found = each![lane < LANES => &entries[(indices[lane] as u32 as usize).min(entries.len() - 1)]];
            if wanted.is_power_of_two() {
                let channel = wanted.trailing_zeros() as usize % 4;
                results[channel].at(block).set(Block(each![lane < LANES => found[lane][channel]]));
                continue;
            }
            let channels = Floats::transposed(simd, found);
            for channel in 0..4 {
                results[channel].at(block).set(channels[channel].store());
            }
        }
    }
}

impl Job for (&Raster, Task<'_>) {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (raster, Task { instruction, frame, blocks }) = self;
        let arguments = each![index < 3 => frame.column(instruction.arguments[index])];
        let results = each![channel < 4 => frame.result(instruction.results[channel])];
        for block in 0..blocks {
            let place = each![index < 3 => Floats::load(simd, &arguments[index].at(block).get())];
            let mut found = [[0.0; LANES]; 4];
            if !place[2].less(0.0).0.all_true() {
                let [columns, rows, levels]: [[u32; LANES]; 3] =
                    each![index < 3 => bytemuck::cast(Ints::from_whole(place[index].clamp(0.0, 1e9)).0.to_array())];
                found = raster.level(levels[0] as usize).texels(&columns, &rows);
                // Neighbouring samples mostly read the same level.
                for lane in (1..LANES).filter(|&lane| levels[lane] != levels[0]) {
                    let texel = raster.level(levels[lane] as usize).texel(columns[lane], rows[lane]);
                    for channel in 0..4 {
                        found[channel][lane] = texel[channel];
                    }
                }
            }
            for channel in 0..4 {
                results[channel].at(block).set(Block(found[channel]));
            }
        }
    }
}

/// See [`crate::program::Action::Sample`].
pub struct Sampling<'a> {
    pub raster: &'a Raster,
    pub wraps: bool,
    pub task: Task<'a>,
}

impl Sampling<'_> {
    /// The two texels that a coordinate lies between along one axis, and the share of the second.
    #[inline(always)]
    fn taps<S: Simd>(&self, coordinate: Floats<S>, size: u32) -> ([Ints<S>; 2], Floats<S>) {
        let size = size as f32;
        let place = coordinate * size - 0.5;
        let mut first = place.floor();
        let share = place - first;
        let mut second = first + 1.0;
        if self.wraps {
            first = first - ((first + 0.5) / size).floor() * size;
            second = first.less(size - 1.0).select(first + 1.0, 0.0);
        }
        ([Ints::from_whole(first.clamp(0.0, size - 1.0)), Ints::from_whole(second.clamp(0.0, size - 1.0))], share)
    }
}

impl Job for Sampling<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Task { instruction, frame, blocks } = self.task;
        let level = self.raster.full();
        let values = level.as_plane().expect("only a stage's raster is sampled");
        let last = values.len() - 1;
        let arguments = each![axis < 2 => frame.column(instruction.arguments[axis])];
        let result = frame.result(instruction.results[0]);
        for block in 0..blocks {
            let (columns, right_share) = self.taps(Floats::load(simd, &arguments[0].at(block).get()), level.width);
            let (rows, upper_share) = self.taps(Floats::load(simd, &arguments[1].at(block).get()), level.height);
            let [lower, upper] = each![row < 2 => {
                let from_top = rows[row] * -1 + (level.height as i32 - 1);
                let [left, right] = each![column < 2 => {
                    let indices = (from_top * level.width as i32 + columns[column]).0.to_array();
                    Floats::load(simd, &Block(each![lane < LANES => values[(indices[lane] as u32 as usize).min(last)]]))
                }];
                right.mul_add(right_share, left * right_share.one_minus())
            }];
            result.at(block).set(upper.mul_add(upper_share, lower * upper_share.one_minus()).store());
        }
    }
}

pub struct KernelRun<'a> {
    pub level: Level,
    pub cache: &'a mut CellCache,
    pub table: &'a [[f32; 4]],
    pub step_count: usize,
    pub task: Task<'a>,
}

impl Runner for KernelRun<'_> {
    fn wanted_results(&self) -> u32 {
        self.task.instruction.wanted()
    }

    fn is_on_slice(&self) -> bool {
        let Task { instruction, frame, .. } = self.task;
        let before_the_seed = instruction.arguments[instruction.arguments.len() - self.step_count - 2];
        frame.column(before_the_seed).at(0).get().0[0] != 0.0
    }

    fn run(self, formula: impl Formula) {
        on_level(self.level, Evaluation(formula, self));
    }
}

struct Evaluation<'a, F>(F, KernelRun<'a>);

impl<F: Formula> Job for Evaluation<'_, F> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self(formula, KernelRun { cache, table, step_count, task, .. }) = self;
        let mut lanes = SimdLanes::new(simd, task.frame, task.instruction, cache, table, step_count);
        for block in 0..task.blocks {
            lanes.block = block;
            formula.evaluate(&mut lanes);
        }
    }
}
