//! Steps through a program's instructions, and carries out its calls and loops.

use fearless_simd::Level;

use super::jobs::{Arithmetic, KernelRun, Sampling, Task};
use super::lanes::CellCache;
use super::memory::{BLOCKS, Column, LANES, Memory};
use super::patch::{Neighbour, Neighbours};
use super::transfer::{Condition, CopyIn, CopyOut, Fill, Gather, Route, Test};
use crate::program::{Action, Executable, Function, Instruction, KernelUse, Slot};
use crate::vectors::on_level;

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
    let mut machine =
        Machine { executable, functions, level, memory, cache: &mut CellCache::default(), neighbours: None };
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
    /// While the batch is a patch of a picture, and no call has moved its samples elsewhere.
    pub neighbours: Option<&'a Neighbours>,
}

/// A function that calls, the function that it calls, and how many blocks of samples the caller has.
#[derive(Clone, Copy)]
struct CallSite {
    caller: usize,
    callee: usize,
    blocks: usize,
}

impl<'a> Machine<'a> {
    pub fn new(
        executable: &'a Executable,
        level: Level,
        Workspace { memory, cache }: &'a mut Workspace,
        neighbours: Option<&'a Neighbours>,
    ) -> Self {
        Self { executable, functions: &executable.program.functions, level, memory, cache, neighbours }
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
        let run_together = |a: &Instruction, b: &Instruction| match a.action {
            Action::Basic(_) => matches!(b.action, Action::Basic(_)),
            _ => a.can_run_with(b),
        };
        let Executable { tables, rasters, .. } = self.executable;
        let level = self.level;
        let into = |callee: u32| CallSite { caller: function, callee: callee as usize, blocks };
        for instructions in self.functions[function].instructions.chunk_by(run_together) {
            let instruction = &instructions[0];
            let [frame] = self.memory.frames([function]);
            let task = Task { instruction, frame, blocks };
            match instruction.action {
                Action::Basic(_) => on_level(level, Arithmetic { instructions, frame, blocks }),
                Action::Kernel(KernelUse { kernel, table, step_count }) => {
                    let table = table.map_or(&[][..], |table| &tables[table as usize].entries);
                    kernel.dispatch(KernelRun { level, cache: self.cache, table, step_count, task });
                }
                Action::Fetch { table } => on_level(level, (&*tables[table as usize], task)),
                Action::Texel { raster } => on_level(level, (&*rasters[raster as usize], task)),
                Action::Sample { raster, wraps } => {
                    on_level(level, Sampling { raster: &rasters[raster as usize], wraps, task });
                }
                Action::CallBeside { .. } if self.read_neighbours(function, instructions, blocks) => {}
                Action::Call { function } | Action::CallBeside { function } => {
                    let neighbours = self.neighbours.take();
                    instructions.chunks(2).for_each(|calls| self.call_together(into(function), calls));
                    self.neighbours = neighbours;
                }
                Action::GuardedCall { function } => self.call_guarded(into(function), instruction),
                Action::Repeat { function, most_rounds } => {
                    let neighbours = self.neighbours.take();
                    self.repeat(into(function), instruction, most_rounds);
                    self.neighbours = neighbours;
                }
            }
        }
    }

    /// Takes the results of these calls from other samples of the patch. Gives false if they do not lie there.
    fn read_neighbours(&mut self, function: usize, calls: &[Instruction], blocks: usize) -> bool {
        let rows_down = |call| self.neighbours?.rows_down(call);
        if !calls.iter().all(|call| rows_down(call).is_some()) {
            return false;
        }
        let [frame] = self.memory.frames([function]);
        for (call, rows_down) in calls.iter().filter_map(|call| Some((call, rows_down(call)?))) {
            let values = frame.column(call.arguments[Action::BESIDE_HINTS - 1]);
            on_level(self.level, Neighbour { values, result: frame.result(call.results[0]), blocks, rows_down });
        }
        true
    }

    /// The calls take turns a block at a time. A Bump's two lie so close that the second mostly finds the lattice cells
    /// of the first.
    fn call_together(&mut self, site: CallSite, calls: &[Instruction]) {
        let at_once = BLOCKS / calls.len();
        for start in (0..site.blocks).step_by(at_once) {
            let part = start..site.blocks.min(start + at_once);
            let route = |turn: usize| Route::new(part.clone().zip((turn..).step_by(calls.len())));
            for (turn, call) in calls.iter().enumerate() {
                self.pass_arguments(site, &route(turn), 0, call.passed_arguments().iter().copied());
            }
            self.run_function(site.callee, part.len() * calls.len());
            for (turn, call) in calls.iter().enumerate() {
                self.take_results(site, &route(turn), call, None);
            }
        }
    }

    fn call_guarded(&mut self, site: CallSite, call: &Instruction) {
        let [outer] = self.memory.frames([site.caller]);
        for &register in &call.results {
            on_level(self.level, Fill { register: outer.result(register), blocks: site.blocks, value: 0.0 });
        }
        let mut route = self.gather(site, call, Test::NotZero);
        if self.neighbours.is_some_and(|neighbours| neighbours.are_read_in(site.callee)) {
            route = route.with_blocks_beside(site.blocks);
        }
        if route.block_count() > 0 {
            self.pass_arguments(site, &route, 0, call.arguments[1..].iter().copied());
            self.run_function(site.callee, route.block_count());
            self.take_results(site, &route, call, Some(Test::NotZero));
        }
    }

    /// The state lives in the instruction's own results from one round to the next.
    fn repeat(&mut self, site: CallSite, call: &Instruction, most_rounds: u32) {
        let (start, invariants) = call.arguments[1..].split_at(call.results.len());
        let [outer] = self.memory.frames([site.caller]);
        let route = &Route::new((0..site.blocks).zip(0..));
        for (&first, &register) in start.iter().zip(&call.results) {
            on_level(self.level, CopyIn { route, outer: outer.column(first), inner: outer.result(register) });
        }
        let mut blocks_before = 0;
        for round in (0..most_rounds).map(|round| round as f32) {
            let route = self.gather(site, call, Test::Above(round));
            let blocks = route.block_count();
            if blocks == 0 {
                break;
            }
            let [inner] = self.memory.frames([site.callee]);
            on_level(self.level, Fill { register: inner.column(Slot::Register(0)), blocks, value: round });
            self.pass_arguments(site, &route, 1, call.results.iter().flatten().map(|&state| Slot::Register(state)));
            // Blocks only ever drop out, so as many as before are the same ones, and still have the invariants.
            if std::mem::replace(&mut blocks_before, blocks) != blocks {
                self.pass_arguments(site, &route, 1 + start.len() as u32, invariants.iter().copied());
            }
            self.run_function(site.callee, blocks);
            self.take_results(site, &route, call, Some(Test::Above(round)));
        }
    }

    /// The blocks that have a sample which passes the test.
    fn gather(&mut self, CallSite { caller, blocks, .. }: CallSite, call: &Instruction, test: Test) -> Route {
        let [outer] = self.memory.frames([caller]);
        let mut route = Route::new(std::iter::empty());
        on_level(
            self.level,
            Gather {
                condition: Condition { test, values: outer.column(call.arguments[0]) },
                blocks,
                route: &mut route,
            },
        );
        route
    }

    fn pass_arguments(
        &mut self,
        site: CallSite,
        route: &Route,
        first_register: u32,
        arguments: impl Iterator<Item = Slot>,
    ) {
        let [outer, inner] = self.memory.frames([site.caller, site.callee]);
        for (register, argument) in (first_register..).map(Slot::Register).zip(arguments) {
            on_level(self.level, CopyIn { route, outer: outer.column(argument), inner: inner.column(register) });
        }
    }

    /// Samples that fail the test keep what their registers held.
    fn take_results(&mut self, site: CallSite, route: &Route, call: &Instruction, test: Option<Test>) {
        let [outer, inner] = self.memory.frames([site.caller, site.callee]);
        let condition = test.map(|test| Condition { test, values: outer.column(call.arguments[0]) });
        for (&result, &register) in self.functions[site.callee].results.iter().zip(&call.results) {
            on_level(
                self.level,
                CopyOut { route, outer: outer.result(register), inner: inner.column(result), condition },
            );
        }
    }
}
