//! Runs a program on batches of samples, one step at a time, with vector instructions chosen at run time.

mod memory;
mod pool;
mod simd;

use fearless_simd::{Level, Simd};

use memory::{Address, BATCH, BLOCKS, LANES, Memory};
pub use pool::Pool;
use simd::{CellCache, Floats, Linkage, SimdLanes};

use crate::kernels::{Formula, Runner};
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
        for step in &self.functions[function].steps {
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
                    fetch(&self.executable.bindings.tables[table as usize], memory, &linkage, blocks)
                }
                Action::Call { function: callee } => {
                    let callee = callee as usize;
                    for (register, &argument) in (0..).zip(&step.arguments) {
                        memory.copy(
                            memory.address(function, argument),
                            memory.address(callee, Slot::Register(register)),
                            blocks,
                        );
                    }
                    self.call(callee, blocks);
                    let result = self.memory.address(callee, self.functions[callee].results[0]);
                    self.memory.copy(result, linkage.results[0], blocks);
                }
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

fn fetch(table: &Table, memory: &mut Memory, linkage: &Linkage, blocks: usize) {
    let (last_column, last_row) = (table.width - 1, table.height() - 1);
    for block in 0..blocks {
        let [columns, rows] = [0, 1].map(|argument| memory.blocks[linkage.arguments[argument].of(block)].0);
        let entries: [&[f32; 4]; LANES] = std::array::from_fn(|lane| {
            let (column, row) = ((columns[lane] as u32).min(last_column), (rows[lane] as u32).min(last_row));
            &table.entries[row as usize * table.width as usize + column as usize]
        });
        for channel in (0..4).filter(|channel| linkage.wanted >> channel & 1 == 1) {
            memory.blocks[linkage.results[channel].of(block)].0 = entries.map(|entry| entry[channel]);
        }
    }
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
