//! Steps through a program's instructions, and carries out its calls and loops.

use fearless_simd::Level;

use super::jobs::{KernelRun, Sampling, Task, on_level};
use super::lanes::CellCache;
use super::memory::{BLOCKS, Block, Column, LANES, Memory};
use crate::program::{Action, Executable, Function, Instruction, KernelUse, Slot};

/// One thread's working memory for a program.
pub struct Workspace {
    memory: Memory,
    cache: CellCache,
}

impl Workspace {
    pub fn new(executable: &Executable, uniforms: &[f32]) -> Self {
        let program = &executable.program;
        Self {
            memory: Memory::new(&program.literals, uniforms, &program.functions, BLOCKS),
            cache: CellCache::default(),
        }
    }
}

/// The results of the program's setup function.
pub fn uniforms(executable: &Executable, level: Level) -> Vec<f32> {
    let functions = std::slice::from_ref(&executable.program.setup);
    let memory = &mut Memory::new(&executable.program.literals, &[], functions, 1);
    let mut machine = Machine { executable, functions, level, memory, cache: &mut CellCache::default() };
    for (index, &parameter) in executable.parameters.iter().enumerate() {
        machine.input(index).fill(parameter);
    }
    machine.run(1);
    (0..functions[0].results.len()).map(|index| machine.output(index).at(0).get().0[0]).collect()
}

pub struct Machine<'a> {
    executable: &'a Executable,
    /// The last is the one that is run.
    functions: &'a [Function],
    pub level: Level,
    memory: &'a mut Memory,
    cache: &'a mut CellCache,
}

/// A function that calls, the function that it calls, and how many blocks of samples the caller has.
#[derive(Clone, Copy)]
struct Crossing {
    caller: usize,
    callee: usize,
    blocks: usize,
}

impl<'a> Machine<'a> {
    pub fn new(executable: &'a Executable, level: Level, Workspace { memory, cache }: &'a mut Workspace) -> Self {
        Self { executable, functions: &executable.program.functions, level, memory, cache }
    }

    /// A batch's values of one input, to be filled in. Samples run fastest if each lies close to
    /// the one [`LANES`] places before it.
    pub fn input(&mut self, index: usize) -> &mut [f32] {
        self.memory.register_mut(self.functions.len() - 1, index as u32)
    }

    /// Evaluates the first `count` samples.
    pub fn run(&mut self, count: usize) {
        self.run_function(self.functions.len() - 1, count.div_ceil(LANES));
    }

    pub fn output(&mut self, index: usize) -> Column<'_> {
        let main = self.functions.len() - 1;
        let [frame] = self.memory.frames([main]);
        frame.column(self.functions[main].results[index])
    }

    fn run_function(&mut self, function: usize, blocks: usize) {
        let are_alike_calls = |a: &Instruction, b: &Instruction| {
            matches!(a.action, Action::Call { .. }) && a.action == b.action && are_independent(a, b)
        };
        let Executable { tables, rasters, .. } = self.executable;
        let level = self.level;
        let into = |callee: u32| Crossing { caller: function, callee: callee as usize, blocks };
        for instructions in self.functions[function].instructions.chunk_by(are_alike_calls) {
            let instruction = &instructions[0];
            let [frame] = self.memory.frames([function]);
            let task = Task { instruction, frame, blocks };
            match instruction.action {
                Action::Basic(basic) => on_level(level, (basic, task)),
                Action::Kernel(KernelUse { kernel, table, step_count }) => {
                    let table = table.map_or(&[][..], |table| &tables[table as usize].entries);
                    kernel.dispatch(KernelRun { level, cache: self.cache, table, step_count, task });
                }
                Action::Fetch { table } => on_level(level, (&*tables[table as usize], task)),
                Action::Texel { raster } => on_level(level, (&*rasters[raster as usize], task)),
                Action::Sample { raster, wraps } => {
                    on_level(level, Sampling { raster: &rasters[raster as usize], wraps, task });
                }
                Action::Call { function } => {
                    instructions.chunks(2).for_each(|calls| self.call_together(into(function), calls));
                }
                Action::GuardedCall { function } => self.call_guarded(into(function), instruction),
                Action::Repeat { function, most_rounds } => self.repeat(into(function), instruction, most_rounds),
            }
        }
    }

    /// The calls take turns a block at a time. A Bump's two lie so close that the second mostly finds the lattice cells
    /// of the first.
    fn call_together(&mut self, Crossing { caller, callee, blocks }: Crossing, calls: &[Instruction]) {
        let at_once = BLOCKS / calls.len();
        for start in (0..blocks).step_by(at_once) {
            let part = start..blocks.min(start + at_once);
            // Each block of the caller's, with its place among the callee's.
            let places = |turn: usize| part.clone().zip((turn..).step_by(calls.len()));
            let [outer, inner] = self.memory.frames([caller, callee]);
            for (turn, call) in calls.iter().enumerate() {
                for (register, &argument) in (0..).zip(&call.arguments) {
                    let from = outer.column(argument);
                    let to = inner.column(Slot::Register(register));
                    places(turn).for_each(|(block, place)| to.at(place).set(from.at(block).get()));
                }
            }
            self.run_function(callee, part.len() * calls.len());
            let [outer, inner] = self.memory.frames([caller, callee]);
            for (turn, call) in calls.iter().enumerate() {
                for (&result, &register) in self.functions[callee].results.iter().zip(&call.results) {
                    let from = inner.column(result);
                    let to = outer.result(register);
                    places(turn).for_each(|(block, place)| to.at(block).set(from.at(place).get()));
                }
            }
        }
    }

    fn call_guarded(&mut self, crossing: Crossing, call: &Instruction) {
        let [outer] = self.memory.frames([crossing.caller]);
        for &register in &call.results {
            let result = outer.result(register);
            (0..crossing.blocks).for_each(|block| result.at(block).set(Block::default()));
        }
        let arguments = (0..).zip(call.arguments[1..].iter().copied());
        self.call_where(crossing, call, arguments, |guard| guard != 0.0);
    }

    /// The state lives in the instruction's own results from one round to the next.
    fn repeat(&mut self, crossing: Crossing, call: &Instruction, most_rounds: u32) {
        let (start, invariants) = call.arguments[1..].split_at(call.results.len());
        let [outer] = self.memory.frames([crossing.caller]);
        for (&first, &register) in start.iter().zip(&call.results) {
            let from = outer.column(first);
            let to = outer.result(register);
            (0..crossing.blocks).for_each(|block| to.at(block).set(from.at(block).get()));
        }
        for round in (0..most_rounds).map(|round| round as f32) {
            self.memory.register_mut(crossing.callee, 0)[..crossing.blocks * LANES].fill(round);
            let state = call.results.iter().flatten().map(|&register| Slot::Register(register));
            let arguments = (1..).zip(state.chain(invariants.iter().copied()));
            if !self.call_where(crossing, call, arguments, |count| round < count) {
                break;
            }
        }
    }

    /// Makes a call for the samples whose first argument `passes`, and leaves the results of the others as they are.
    /// Gives whether there were any. `arguments` pairs the callee's registers with the caller's slots.
    ///
    /// The blocks that hold such a sample are gathered, so that the callee has a shorter batch.
    fn call_where(
        &mut self,
        Crossing { caller, callee, blocks }: Crossing,
        call: &Instruction,
        arguments: impl Iterator<Item = (u32, Slot)>,
        passes: impl Fn(f32) -> bool,
    ) -> bool {
        let [outer, inner] = self.memory.frames([caller, callee]);
        let condition = outer.column(call.arguments[0]);
        let mut gathered = [Gathered::default(); BLOCKS];
        let mut count = 0;
        for block in 0..blocks {
            let passing: u32 = condition.at(block).get().0.iter().map(|&lane| u32::from(passes(lane))).sum();
            gathered[count] = Gathered { block: block as u8, is_whole: passing == LANES as u32 };
            count += usize::from(passing > 0);
        }
        if count == 0 {
            return false;
        }
        let gathered = || gathered[..count].iter().enumerate();
        for (register, argument) in arguments {
            let from = outer.column(argument);
            let to = inner.column(Slot::Register(register));
            gathered().for_each(|(place, gathered)| to.at(place).set(from.at(gathered.block.into()).get()));
        }

        self.run_function(callee, count);

        let [outer, inner] = self.memory.frames([caller, callee]);
        let condition = outer.column(call.arguments[0]);
        for (&result, &register) in self.functions[callee].results.iter().zip(&call.results) {
            let from = inner.column(result);
            let to = outer.result(register);
            for (place, &Gathered { block, is_whole }) in gathered() {
                let mut new = from.at(place).get();
                if !is_whole {
                    let old = to.at(block.into()).get();
                    let condition = condition.at(block.into()).get();
                    new =
                        Block(each![lane < LANES => if passes(condition.0[lane]) { new.0[lane] } else { old.0[lane] }]);
                }
                to.at(block.into()).set(new);
            }
        }
        true
    }
}

/// One of a caller's blocks that takes part in a call.
#[derive(Clone, Copy, Default)]
struct Gathered {
    block: u8,
    /// Whether all of its samples do.
    is_whole: bool,
}

/// Whether the later instruction can begin before the earlier has its results.
fn are_independent(earlier: &Instruction, later: &Instruction) -> bool {
    earlier.results.iter().flatten().all(|&result| !later.arguments.contains(&Slot::Register(result)))
}
