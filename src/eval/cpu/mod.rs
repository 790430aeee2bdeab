//! Runs a program on batches of samples, one step at a time, with vector instructions chosen at run time.

mod lanes;
mod memory;
mod pool;
mod simd;

use fearless_simd::{Level, Simd, SimdBase};

use lanes::{CellCache, Linkage, SimdLanes};
use memory::{Address, BATCH, BLOCKS, LANES, Memory};
pub use pool::Pool;
use simd::{Floats, Ints};

use crate::kernels::{Formula, Real, Runner, Word};
use crate::program::{Action, Basic, BasicRunner, Executable, Function, KernelUse, Slot, Step, Table};

/// The results of the program's setup function.
pub fn uniforms(executable: &Executable) -> Vec<f32> {
    let setup = std::slice::from_ref(&executable.program.setup);
    let mut machine = Machine::with(executable, setup, &[], 1);
    for (index, &parameter) in executable.bindings.parameters.iter().enumerate() {
        machine.input(index).fill(parameter);
    }
    machine.run(1);
    let mut values = vec![0.0; setup[0].results.len()];
    for (index, value) in values.chunks_mut(1).enumerate() {
        machine.output(index, value);
    }
    values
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
    fn new(executable: &'a Executable, uniforms: &[f32]) -> Self {
        Self::with(executable, &executable.program.functions, uniforms, BLOCKS)
    }

    fn with(executable: &'a Executable, functions: &'a [Function], uniforms: &[f32], length: usize) -> Self {
        let memory = Memory::new(&executable.program.literals, uniforms, functions, length);
        Self { executable, functions, level: Level::new(), memory, cache: CellCache::default() }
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

    /// Copies out the first values of one output.
    fn output(&self, index: usize, values: &mut [f32]) {
        let main = self.functions.len() - 1;
        self.memory.read(self.memory.address(main, self.functions[main].results[index]), values);
    }

    fn call(&mut self, function: usize, blocks: usize) {
        let are_alike_calls = |a: &Step, b: &Step| {
            matches!(a.action, Action::Call { .. }) && a.action == b.action && are_independent(a, b)
        };
        for steps in self.functions[function].steps.chunk_by(are_alike_calls) {
            let step = &steps[0];
            let linkage = self.link(function, step);
            let (level, memory) = (self.level, &mut self.memory);
            match step.action {
                Action::Basic(basic) => on_level(level, BasicJob { basic, memory, linkage: &linkage, blocks }),
                Action::Kernel(KernelUse { kernel, table, step_count }) => {
                    let table = table.map_or(&[][..], |table| &self.executable.bindings.tables[table as usize].entries);
                    kernel.dispatch(KernelRun {
                        level,
                        memory,
                        cache: &mut self.cache,
                        linkage: &linkage,
                        table,
                        step_count,
                        blocks,
                    });
                }
                Action::Fetch { table } => {
                    let table = &self.executable.bindings.tables[table as usize];
                    on_level(level, FetchJob { table, memory, linkage: &linkage, blocks });
                }
                Action::Call { function: callee } => {
                    steps.chunks(2).for_each(|calls| self.call_together(function, callee as usize, calls, blocks))
                }
            }
        }
    }

    /// The calls take turns a block at a time. A Bump's two lie so close that the second mostly finds the first's lattice cells.
    fn call_together(&mut self, caller: usize, callee: usize, calls: &[Step], blocks: usize) {
        let at_once = BLOCKS / calls.len();
        for start in (0..blocks).step_by(at_once) {
            let part = start..blocks.min(start + at_once);
            let turns = |turn: usize| (turn..).step_by(calls.len());
            for (turn, call) in calls.iter().enumerate() {
                for (register, &argument) in (0..).zip(&call.arguments) {
                    let (from, to) =
                        (self.memory.address(caller, argument), self.memory.address(callee, Slot::Register(register)));
                    self.memory.copy(from, to, part.clone().zip(turns(turn)));
                }
            }
            self.call(callee, part.len() * calls.len());
            let result = self.memory.address(callee, self.functions[callee].results[0]);
            for (turn, call) in calls.iter().enumerate() {
                self.memory.copy(result, self.link(caller, call).results[0], turns(turn).zip(part.clone()));
            }
        }
    }

    fn link(&self, function: usize, step: &Step) -> Linkage {
        let mut linkage = Linkage {
            arguments: Default::default(),
            results: Default::default(),
            wanted: step.wanted(),
            argument_count: step.arguments.len(),
        };
        for (address, &slot) in linkage.arguments.iter_mut().zip(&step.arguments) {
            *address = self.memory.address(function, slot);
        }
        for (address, result) in linkage.results.iter_mut().zip(&step.results) {
            *address =
                result.map_or(Address::default(), |register| self.memory.address(function, Slot::Register(register)));
        }
        linkage
    }
}

/// Whether the later step can begin before the earlier has its results.
fn are_independent(earlier: &Step, later: &Step) -> bool {
    earlier.results.iter().flatten().all(|&result| !later.arguments.contains(&Slot::Register(result)))
}

/// A loop to be compiled once for each instruction set.
trait Job {
    fn run<S: Simd>(self, simd: S);
}

/// Each instruction set lengthens the build, so there are two: the target's baseline, and AVX2 on x86.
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
            run_on!(level.as_avx2());
            run_on!(level.as_sse2());
            unreachable!("every x86-64 processor has SSE2");
        }
        _ => fearless_simd::dispatch!(level, simd => job.run(simd)),
    }
}

struct BasicJob<'a> {
    basic: Basic,
    memory: &'a mut Memory,
    linkage: &'a Linkage,
    blocks: usize,
}

impl Job for BasicJob<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.basic.dispatch((simd, self));
    }
}

impl<S: Simd> BasicRunner<Floats<S>, ()> for (S, BasicJob<'_>) {
    #[inline(always)]
    fn run<const N: usize>(self, operation: impl Fn([Floats<S>; N]) -> Floats<S>) {
        let (simd, BasicJob { memory, linkage, blocks, .. }) = self;
        let (memory, arguments, result) =
            (memory.blocks.as_mut_slice(), each![i < N => linkage.arguments[i]], linkage.results[0]);
        for block in 0..blocks {
            memory[result.of(block)] =
                operation(each![i < N => Floats::load(simd, &memory[arguments[i].of(block)])]).store();
        }
    }
}

struct FetchJob<'a> {
    table: &'a Table,
    memory: &'a mut Memory,
    linkage: &'a Linkage,
    blocks: usize,
}

impl Job for FetchJob<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { table, memory, linkage, blocks } = self;
        let (memory, entries, last) =
            (memory.blocks.as_mut_slice(), table.entries.as_slice(), [table.width - 1, table.height() - 1]);
        for block in 0..blocks {
            let place = each![axis < 2 => Floats::load(simd, &memory[linkage.arguments[axis].of(block)]).clamp(0.0, last[axis] as f32)];
            let indices = (Ints::from_whole(place[1]) * table.width as i32 + Ints::from_whole(place[0])).0.to_array();
            let found = each![lane < LANES => &entries[(indices[lane] as u32 as usize).min(entries.len() - 1)]];
            for channel in 0..4 {
                if linkage.wanted >> channel & 1 == 1 {
                    memory[linkage.results[channel].of(block)].0 = each![lane < LANES => found[lane][channel]];
                }
            }
        }
    }
}

struct KernelRun<'a> {
    level: Level,
    memory: &'a mut Memory,
    cache: &'a mut CellCache,
    table: &'a [[f32; 4]],
    step_count: usize,
    linkage: &'a Linkage,
    blocks: usize,
}

impl Runner for KernelRun<'_> {
    fn wanted_results(&self) -> u32 {
        self.linkage.wanted
    }

    fn run(self, formula: impl Formula) {
        on_level(self.level, (formula, self));
    }
}

impl<F: Formula> Job for (F, KernelRun<'_>) {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (formula, KernelRun { memory, cache, linkage, table, step_count, blocks, .. }) = self;
        let mut lanes = SimdLanes::new(simd, memory, cache, linkage, table, step_count);
        for block in 0..blocks {
            lanes.block = block;
            formula.evaluate(&mut lanes);
        }
    }
}
