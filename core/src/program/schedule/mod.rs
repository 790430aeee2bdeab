//! Turns the builder's expression graph into functions: drops what no output needs, hoists what is
//! uniform into the setup function, and assigns registers.

mod cost;
mod guards;
mod registers;
mod tasks;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

pub(super) use cost::STAGE_LIMIT;
pub use cost::TooComplex;

use super::builder::Bindings;
use super::facts::Facts;
use super::operation::{Code, Operation, RasterId, Value};
use super::{Action, Executable, Function, Instruction, KernelUse, Program, Slot};
use cost::{DEPTH_LIMIT, Effort};
use registers::Registers;
use tasks::{Expressions, Job, Signature, Task};

/// Guards inside more others than this are left out. Each level copies its arguments and results once more.
const DEEPEST_GUARD: u32 = 16;

/// The program that takes the inputs with these numbers to the outputs.
pub(super) fn schedule(
    operations: &IndexMap<Operation, Facts>,
    bindings: &Bindings,
    inputs: &[usize],
    outputs: &[Value],
    hoists: bool,
) -> Result<Executable<RasterId>, TooComplex> {
    let expressions = Expressions { operations, hoists };
    let mut scheduler =
        Scheduler { expressions, pools: Pools::default(), functions: Vec::new(), known: FxHashMap::default() };
    let main = Signature { arguments: expressions.inputs(inputs.iter().copied()), results: outputs.to_vec() };
    scheduler.add_function(&main, Nesting::default())?;

    let uniforms: Vec<_> = scheduler.pools.uniforms.iter().copied().collect();
    let parameters = expressions.parameters_of(&uniforms);
    let arguments = parameters.keys().copied().map(Some).collect();
    scheduler.expressions.hoists = false;
    let setup = scheduler.function(&Signature { arguments, results: uniforms }, Nesting::default())?;

    let Pools { literals, tables, rasters, .. } = scheduler.pools;
    let functions = scheduler.functions.into_iter().map(|(function, _)| function).collect();
    Ok(Executable {
        program: Arc::new(Program { literals: literals.into_iter().collect(), setup, functions }),
        parameters: parameters.values().map(|&number| bindings.parameters[number as usize]).collect(),
        controls: parameters.values().map(|number| bindings.controls.get(number).copied()).collect(),
        tables: tables.iter().map(|&table| bindings.tables[table as usize].clone()).collect(),
        rasters: rasters.into_iter().collect(),
        resolve: Vec::new(),
    })
}

/// What the functions refer to by number, in order of first use.
#[derive(Default)]
struct Pools {
    literals: IndexSet<u32>,
    uniforms: IndexSet<Value>,
    tables: IndexSet<u32>,
    rasters: IndexSet<RasterId>,
}

fn number_in<T: Eq + std::hash::Hash>(pool: &mut IndexSet<T>, item: T) -> u32 {
    pool.insert_full(item).0 as u32
}

/// What a function lies inside of.
#[derive(Clone, Copy, Default)]
struct Nesting {
    calls: u32,
    /// Counted from the innermost call.
    guards: u32,
}

struct Scheduler<'a> {
    expressions: Expressions<'a>,
    pools: Pools,
    /// Each comes after those that it calls.
    functions: Vec<(Function, Effort)>,
    /// The place of each function that is called.
    known: FxHashMap<Signature, u32>,
}

impl Scheduler<'_> {
    fn add_function(&mut self, signature: &Signature, nesting: Nesting) -> Result<u32, TooComplex> {
        let function = self.function(signature, nesting)?;
        let effort = Effort::of(&function, |callee| self.functions[callee as usize].1)?;
        self.functions.push((function, effort));
        Ok(self.functions.len() as u32 - 1)
    }

    fn callee(&mut self, signature: &Signature, nesting: Nesting) -> Result<u32, TooComplex> {
        if nesting.calls > DEPTH_LIMIT {
            return Err(TooComplex::Operations);
        }
        if let Some(&place) = self.known.get(signature) {
            return Ok(place);
        }
        let place = self.add_function(signature, nesting)?;
        self.known.insert(signature.clone(), place);
        Ok(place)
    }

    fn function(&mut self, signature: &Signature, nesting: Nesting) -> Result<Function, TooComplex> {
        let tasks = self.expressions.tasks(signature);
        let (tasks, results) = guards::extract_calls(tasks, signature, nesting.guards < DEEPEST_GUARD);
        let mut registers = Registers::new(&signature.arguments, &tasks, &results);
        let mut instructions = Vec::new();
        for (place, task) in tasks.iter().enumerate() {
            let action = self.action(task, nesting)?;
            let arguments = task.arguments.iter().map(|&argument| self.slot(argument, &registers)).collect();
            let results = task.results.iter().map(|result| result.map(|value| registers.assign(value))).collect();
            registers.free_arguments_of(task, place);
            instructions.push(Instruction { action, arguments, results });
        }
        Ok(Function {
            argument_count: signature.arguments.len() as u32,
            register_count: registers.count(),
            instructions,
            results: results.iter().map(|&result| self.slot(result, &registers)).collect(),
        })
    }

    fn action(&mut self, task: &Task, nesting: Nesting) -> Result<Action, TooComplex> {
        let Pools { tables, rasters, .. } = &mut self.pools;
        Ok(match &task.job {
            Job::Operation(Code::Basic(basic)) => Action::Basic(*basic),
            Job::Operation(Code::Kernel(used)) => {
                Action::Kernel(KernelUse { table: used.table.map(|table| number_in(tables, table)), ..*used })
            }
            Job::Operation(Code::Fetch(table)) => Action::Fetch { table: number_in(tables, *table) },
            Job::Operation(Code::Texel(raster)) => Action::Texel { raster: number_in(rasters, *raster) },
            Job::Operation(Code::Sample { raster, wraps }) => {
                Action::Sample { raster: number_in(rasters, *raster), wraps: *wraps }
            }
            Job::Operation(code) => unreachable!("{code:?} is an argument, or has become another job"),
            Job::Call(callee) => {
                Action::Call { function: self.callee(callee, Nesting { calls: nesting.calls + 1, guards: 0 })? }
            }
            Job::CallBeside(callee) => {
                Action::CallBeside { function: self.callee(callee, Nesting { calls: nesting.calls + 1, guards: 0 })? }
            }
            Job::GuardedCall(callee) => Action::GuardedCall {
                function: self.callee(callee, Nesting { guards: nesting.guards + 1, ..nesting })?,
            },
            Job::Repeat { body, most_rounds } => {
                Action::Repeat { function: self.callee(body, nesting)?, most_rounds: *most_rounds }
            }
        })
    }

    fn slot(&mut self, value: Value, registers: &Registers) -> Slot {
        if let Some(register) = registers.of(value) {
            return Slot::Register(register);
        }
        match self.expressions.operation(value).code {
            Code::Literal(bits) => Slot::Literal(number_in(&mut self.pools.literals, bits)),
            // One of the call inputs, in a function that has no caller to give it any.
            Code::Input(_) => Slot::Literal(number_in(&mut self.pools.literals, 1f32.to_bits())),
            _ => Slot::Uniform(number_in(&mut self.pools.uniforms, value)),
        }
    }
}
