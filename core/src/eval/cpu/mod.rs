//! Runs a program on batches of samples, one instruction at a time, with vector instructions chosen at run time.

mod lanes;
mod memory;
mod pool;
mod simd;

use fearless_simd::{Level, Simd, SimdBase, SimdMask};

use lanes::{CellCache, SimdLanes};
pub(crate) use memory::LANES;
use memory::{BATCH, BLOCKS, Block, Column, Frame, Memory};
pub use pool::Pool;
use simd::{Floats, Ints};

use crate::kernels::{Formula, Real, Runner, Word};
use crate::program::{Action, Basic, BasicRunner, Executable, Function, Instruction, KernelUse, Slot, Table};
use crate::raster::Raster;

/// The instruction sets that this processor has and that the kernels are compiled for, with the fastest first.
pub fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    cfg_select! {
        target_arch = "x86_64" => {
            let levels = [best.as_avx512().map(Simd::level), best.as_avx2().map(Simd::level), best.as_sse2().map(Simd::level)];
            levels.into_iter().flatten().collect()
        }
        _ => vec![best],
    }
}

/// The results of the program's setup function.
pub fn uniforms(executable: &Executable) -> Vec<f32> {
    uniforms_on(executable, Level::new())
}

fn uniforms_on(executable: &Executable, level: Level) -> Vec<f32> {
    let setup = std::slice::from_ref(&executable.program.setup);
    let mut machine = Machine::with(executable, setup, &[], 1, level);
    for (index, &parameter) in executable.bindings.parameters.iter().enumerate() {
        machine.input(index).fill(parameter);
    }
    machine.run(1);
    (0..setup[0].results.len()).map(|index| machine.output(index).at(0).get().0[0]).collect()
}

/// One thread's working memory for a program.
struct Machine<'a> {
    executable: &'a Executable,
    functions: &'a [Function],
    level: Level,
    memory: Memory,
    cache: CellCache,
}

impl<'a> Machine<'a> {
    /// `uniforms` comes from [`uniforms`].
    fn new(executable: &'a Executable, uniforms: &[f32], level: Level) -> Self {
        Self::with(executable, &executable.program.functions, uniforms, BLOCKS, level)
    }

    fn with(
        executable: &'a Executable,
        functions: &'a [Function],
        uniforms: &[f32],
        length: usize,
        level: Level,
    ) -> Self {
        let memory = Memory::new(&executable.program.literals, uniforms, functions, length);
        Self { executable, functions, level, memory, cache: CellCache::default() }
    }

    /// The [`BATCH`] values of one input, to be filled in. Samples run fastest if each lies close to
    /// the one [`LANES`] places before it.
    fn input(&mut self, index: usize) -> &mut [f32] {
        self.memory.register_mut(self.functions.len() - 1, index as u32)
    }

    /// Evaluates the first `count` samples.
    fn run(&mut self, count: usize) {
        self.call(self.functions.len() - 1, count.div_ceil(LANES));
    }

    fn output(&mut self, index: usize) -> Column<'_> {
        let main = self.functions.len() - 1;
        let [frame] = self.memory.frames([main]);
        frame.column(self.functions[main].results[index])
    }

    fn call(&mut self, function: usize, blocks: usize) {
        let are_alike_calls = |a: &Instruction, b: &Instruction| {
            matches!(a.action, Action::Call { .. }) && a.action == b.action && are_independent(a, b)
        };
        for instructions in self.functions[function].instructions.chunk_by(are_alike_calls) {
            let instruction = &instructions[0];
            let level = self.level;
            let [frame] = self.memory.frames([function]);
            let task = Task { instruction, frame, blocks };
            let tables = &self.executable.bindings.tables;
            match instruction.action {
                Action::Basic(basic) => on_level(level, (basic, task)),
                Action::Kernel(KernelUse { kernel, table, step_count }) => {
                    let table = table.map_or(&[][..], |table| &tables[table as usize].entries);
                    kernel.dispatch(KernelRun { level, cache: &mut self.cache, table, step_count, task });
                }
                Action::Fetch { table } => on_level(level, (&*tables[table as usize], task)),
                Action::Texel { image } => on_level(level, (&*self.executable.bindings.images[image as usize], task)),
                Action::Call { function: callee } => instructions
                    .chunks(2)
                    .for_each(|calls| self.call_together(function, callee as usize, calls, blocks)),
            }
        }
    }

    /// The calls take turns a block at a time. A Bump's two lie so close that the second mostly finds the first's lattice cells.
    fn call_together(&mut self, caller: usize, callee: usize, calls: &[Instruction], blocks: usize) {
        let at_once = BLOCKS / calls.len();
        for start in (0..blocks).step_by(at_once) {
            let part = start..blocks.min(start + at_once);
            let turns = |turn: usize| part.clone().zip((turn..).step_by(calls.len()));
            let [outer, inner] = self.memory.frames([caller, callee]);
            for (turn, call) in calls.iter().enumerate() {
                for (register, &argument) in (0..).zip(&call.arguments) {
                    let from = outer.column(argument);
                    let to = inner.column(Slot::Register(register));
                    turns(turn).for_each(|(block, place)| to.at(place).set(from.at(block).get()));
                }
            }
            self.call(callee, part.len() * calls.len());
            let [outer, inner] = self.memory.frames([caller, callee]);
            for (turn, call) in calls.iter().enumerate() {
                let from = inner.column(self.functions[callee].results[0]);
                let to = outer.result(call.results[0]);
                turns(turn).for_each(|(block, place)| to.at(block).set(from.at(place).get()));
            }
        }
    }
}

/// Whether the later instruction can begin before the earlier has its results.
fn are_independent(earlier: &Instruction, later: &Instruction) -> bool {
    earlier.results.iter().flatten().all(|&result| !later.arguments.contains(&Slot::Register(result)))
}

/// A loop to be compiled once for each instruction set.
trait Job {
    fn run<S: Simd>(self, simd: S);
}

/// Each instruction set lengthens the build, so x86 has three, and leaves out SSE4.
#[inline(never)]
fn on_level(level: Level, job: impl Job) {
    macro_rules! run_on {
        ($simd:expr) => {
            if let Some(simd) = $simd {
                return simd.vectorize(
                    #[inline(always)]
                    || job.run(simd),
                );
            }
        };
    }
    cfg_select! {
        target_arch = "x86_64" => {
            run_on!(level.as_avx512());
            run_on!(level.as_avx2());
            run_on!(level.as_sse2());
            unreachable!("every x86-64 processor has SSE2");
        }
        _ => fearless_simd::dispatch!(level, simd => job.run(simd)),
    }
}

/// One instruction, over the first blocks of a batch.
#[derive(Clone, Copy)]
struct Task<'a> {
    instruction: &'a Instruction,
    frame: Frame<'a>,
    blocks: usize,
}

impl Job for (Basic, Task<'_>) {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.0.dispatch((simd, self.1));
    }
}

impl<S: Simd> BasicRunner<Floats<S>, ()> for (S, Task<'_>) {
    #[inline(always)]
    fn run<const N: usize>(self, operation: impl Fn([Floats<S>; N]) -> Floats<S>) {
        let (simd, Task { instruction, frame, blocks }) = self;
        let arguments = each![i < N => frame.column(instruction.arguments[i])];
        let result = frame.result(instruction.results[0]);
        for block in 0..blocks {
            result.at(block).set(operation(each![i < N => Floats::load(simd, &arguments[i].at(block).get())]).store());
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
            for (channel, result) in results.iter().enumerate() {
                if wanted >> channel & 1 == 1 {
                    result.at(block).set(Block(each![lane < LANES => found[lane][channel]]));
                }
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

struct KernelRun<'a> {
    level: Level,
    cache: &'a mut CellCache,
    table: &'a [[f32; 4]],
    step_count: usize,
    task: Task<'a>,
}

impl Runner for KernelRun<'_> {
    fn wanted_results(&self) -> u32 {
        self.task.instruction.wanted()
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
