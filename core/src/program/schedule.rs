//! Turns the builder's expression graph into functions: drops what no output needs, hoists what is
//! uniform into the setup function, and assigns registers.

use std::collections::{BTreeMap, HashMap};

use indexmap::{IndexMap, IndexSet};

use super::facts::Facts;
use super::operation::{Code, FIRST_CALL_INPUT, Operation, Value, members};
use super::{Action, Bindings, Function, Instruction, KernelUse, Program, Slot};
use crate::kernels::Kernel;

/// The most work for one sample, in basic operations. A heavy material takes about 100,000.
const COST_LIMIT: u64 = 100_000_000;
/// The deepest nest of calls.
const DEPTH_LIMIT: u32 = 64;

/// The most filters. Making them recurses this deep.
pub(super) const PASS_LIMIT: usize = 256;

/// The program would take unreasonably long.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TooComplex {
    #[error(
        "one sample would pass the limit of {COST_LIMIT} operations or {DEPTH_LIMIT} nested evaluations; \
         a Bump triples the work of its Height, and a Scatter does that of its input nine times"
    )]
    Operations,
    #[error("the graph has more filters than the limit of {PASS_LIMIT}")]
    Passes,
}

pub(super) fn schedule(
    operations: &IndexMap<Operation, Facts>,
    bindings: &Bindings,
    input_count: usize,
    outputs: &[Value],
    hoists: bool,
) -> Result<(Program, Bindings), TooComplex> {
    let mut scheduler = Scheduler { operations, hoists, pools: Pools::default(), callees: HashMap::new() };
    let mut functions = Vec::new();
    let mut efforts = Vec::new();
    let everything = scheduler.needed(outputs, |_| true, true);

    // Callees come before their callers in the builder, and so they do here.
    for &index in everything.keys() {
        if let Code::At(root) = scheduler.operation(index).code
            && !scheduler.callees.contains_key(&root)
        {
            let inputs: Vec<_> =
                members(operations[root.operation as usize].inputs).map(|input| Code::Input(input as u32)).collect();
            let function = scheduler.function(&inputs, &[root], Stage::Sample);
            efforts.push(effort(&function, &efforts)?);
            scheduler.callees.insert(root, functions.len() as u32);
            functions.push(function);
        }
    }
    let inputs: Vec<_> = (0..input_count as u32).map(Code::Input).collect();
    let main = scheduler.function(&inputs, outputs, Stage::Sample);
    let cost = effort(&main, &efforts)?.cost;
    functions.push(main);

    let parameters: Vec<_> = everything
        .keys()
        .map(|&index| scheduler.operation(index).code)
        .filter(|code| matches!(code, Code::Parameter(_)))
        .collect();
    let uniforms: Vec<_> = scheduler.pools.uniforms.iter().copied().collect();
    let setup = scheduler.function(&parameters, &uniforms, Stage::Setup);

    let value_of = |code: &Code| match *code {
        Code::Parameter(index) => Some(bindings.parameters[index as usize]),
        _ => None,
    };
    let Pools { literals, tables, images, .. } = scheduler.pools;
    let bindings = Bindings {
        parameters: parameters.iter().filter_map(value_of).collect(),
        tables: tables.iter().map(|&table| bindings.tables[table as usize].clone()).collect(),
        images: images.iter().map(|&image| bindings.images[image as usize].clone()).collect(),
        passes: (0..)
            .zip(&tables)
            .filter_map(|(place, table)| Some((place, bindings.passes.get(table)?.clone())))
            .collect(),
    };
    Ok((Program { literals: literals.into_iter().collect(), setup, functions, cost }, bindings))
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Setup,
    Sample,
}

/// What the functions refer to by number, in order of first use.
#[derive(Default)]
struct Pools {
    literals: IndexSet<u32>,
    uniforms: IndexSet<Value>,
    tables: IndexSet<u32>,
    images: IndexSet<u32>,
}

struct Scheduler<'a> {
    operations: &'a IndexMap<Operation, Facts>,
    hoists: bool,
    pools: Pools,
    callees: HashMap<Value, u32>,
}

impl<'a> Scheduler<'a> {
    fn operation(&self, index: u32) -> &'a Operation {
        self.operations.get_index(index as usize).expect("values come from this builder").0
    }

    fn is_per_sample(&self, index: u32) -> bool {
        self.operations[index as usize].inputs != 0
            || !self.hoists && !matches!(self.operation(index).code, Code::Parameter(_))
    }

    /// The operations that `roots` need, in order, each with a bit for every result that is read.
    fn needed(&self, roots: &[Value], include: impl Fn(u32) -> bool, into_calls: bool) -> BTreeMap<u32, u32> {
        let mut needed = BTreeMap::new();
        let mut pending = roots.to_vec();
        while let Some(value) = pending.pop() {
            if !include(value.operation) {
                continue;
            }
            let parts = needed.entry(value.operation).or_insert(0);
            if *parts == 0 {
                let operation = self.operation(value.operation);
                pending.extend(&operation.arguments);
                if let (Code::At(root), true) = (operation.code, into_calls) {
                    pending.push(root);
                }
            }
            *parts |= 1 << value.part;
        }
        needed
    }

    fn function(&mut self, arguments: &[Code], roots: &[Value], stage: Stage) -> Function {
        let needed = self.needed(roots, |index| stage == Stage::Setup || self.is_per_sample(index), false);
        let mut last_use = HashMap::new();
        for &index in needed.keys() {
            last_use.extend(self.operation(index).arguments.iter().map(|&argument| (argument, index)));
        }
        last_use.extend(roots.iter().map(|&root| (root, u32::MAX)));

        let argument_registers: HashMap<_, _> = arguments.iter().copied().zip(0..).collect();
        let mut function = Function {
            argument_count: arguments.len() as u32,
            register_count: arguments.len() as u32,
            ..Function::default()
        };
        let mut registers = HashMap::new();
        let mut free = Vec::new();
        for (&index, &parts) in &needed {
            let operation = self.operation(index);
            let (action, result_count) = match operation.code {
                Code::Literal(_) => continue,
                // The main function has no caller to give it these. See `slot`.
                Code::Input(input) if input as usize >= FIRST_CALL_INPUT && !arguments.contains(&operation.code) => {
                    continue;
                }
                Code::Parameter(_) | Code::Input(_) => {
                    registers.insert(Value { operation: index, part: 0 }, argument_registers[&operation.code]);
                    continue;
                }
                Code::Basic(basic) => (Action::Basic(basic), 1),
                Code::Kernel(used) => {
                    let table = used.table.map(|table| self.pools.tables.insert_full(table).0 as u32);
                    (Action::Kernel(KernelUse { table, ..used }), used.kernel.result_count())
                }
                Code::Fetch(table) => (Action::Fetch { table: self.pools.tables.insert_full(table).0 as u32 }, 4),
                Code::Texel(image) => (Action::Texel { image: self.pools.images.insert_full(image).0 as u32 }, 4),
                Code::At(root) => (Action::Call { function: self.callees[&root] }, 1),
            };
            let arguments = operation.arguments.iter().map(|&argument| self.slot(argument, &registers)).collect();
            let mut results = vec![None; result_count];
            for part in members(parts.into()) {
                let register = free.pop().unwrap_or_else(|| {
                    function.register_count += 1;
                    function.register_count - 1
                });
                registers.insert(Value { operation: index, part: part as u8 }, register);
                results[part] = Some(register);
            }
            for argument in operation.arguments.iter().filter(|argument| last_use[argument] == index) {
                free.extend(registers.remove(argument).filter(|&register| register >= function.argument_count));
            }
            function.instructions.push(Instruction { action, arguments, results });
        }
        function.results = roots.iter().map(|&root| self.slot(root, &registers)).collect();
        function
    }

    fn slot(&mut self, value: Value, registers: &HashMap<Value, u32>) -> Slot {
        match (self.operation(value.operation).code, registers.get(&value)) {
            (_, Some(&register)) => Slot::Register(register),
            (Code::Literal(bits), _) => Slot::Literal(self.pools.literals.insert_full(bits).0 as u32),
            (Code::Input(_), _) => Slot::Literal(self.pools.literals.insert_full(1f32.to_bits()).0 as u32),
            _ => Slot::Uniform(self.pools.uniforms.insert_full(value).0 as u32),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Effort {
    cost: u64,
    depth: u32,
}

fn effort(function: &Function, callees: &[Effort]) -> Result<Effort, TooComplex> {
    let mut total = Effort::default();
    for instruction in &function.instructions {
        total.cost += match instruction.action {
            Action::Basic(_) => 1,
            Action::Fetch { .. }
            | Action::Texel { .. }
            | Action::Kernel(KernelUse { kernel: Kernel::Elementary(_), .. }) => 20,
            Action::Kernel(_) => 2000,
            Action::Call { function } => {
                let callee = callees[function as usize];
                total.depth = total.depth.max(callee.depth + 1);
                callee.cost
            }
        };
    }
    if total.cost > COST_LIMIT || total.depth > DEPTH_LIMIT { Err(TooComplex::Operations) } else { Ok(total) }
}
