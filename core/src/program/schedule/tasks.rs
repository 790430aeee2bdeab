//! Finds the operations that one function needs, and groups them into tasks, each of which becomes one instruction.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use crate::program::Basic;
use crate::program::beside::fixed_offset;
use crate::program::facts::Facts;
use crate::program::operation::{Code, InputSet, Operation, Value, members, operation_of};

/// What a function is given, and what it gives.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    /// None stands for one that no operation refers to.
    pub arguments: Vec<Option<Value>>,
    pub results: Vec<Value>,
}

pub enum Job {
    Operation(Code),
    Call(Signature),
    CallBeside(Signature),
    GuardedCall(Signature),
    Repeat { body: Signature, most_rounds: u32 },
}

pub struct Task {
    pub job: Job,
    pub arguments: Vec<Value>,
    /// None stands for one that nothing reads.
    pub results: Vec<Option<Value>>,
}

/// The values that have the same key come from one task.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Operation(u32),
    Call { inputs: InputSet, arguments: &'a [Value] },
    Guard(u32),
}

/// The builder's expression graph.
#[derive(Clone, Copy)]
pub struct Expressions<'a> {
    pub operations: &'a IndexMap<Operation, Facts>,
    /// Whether uniform values are left to the setup function.
    pub hoists: bool,
}

impl<'a> Expressions<'a> {
    pub fn operation(self, value: Value) -> &'a Operation {
        operation_of(self.operations, value)
    }

    fn facts(self, value: Value) -> &'a Facts {
        &self.operations[value.operation as usize]
    }

    /// The value of an operation that has no arguments, if it has been recorded.
    fn leaf(self, code: Code) -> Option<Value> {
        let index = self.operations.get_index_of(&Operation { code, arguments: Vec::new() })?;
        Some(Value { operation: index as u32, part: 0 })
    }

    pub fn inputs(self, numbers: impl Iterator<Item = usize>) -> Vec<Option<Value>> {
        numbers.map(|number| self.leaf(Code::Input(number as u32))).collect()
    }

    /// The parameters that uniform values are made from, each with its number.
    pub fn parameters_of(self, uniforms: &[Value]) -> BTreeMap<Value, u32> {
        let mut parameters = BTreeMap::new();
        let mut seen = FxHashSet::default();
        let mut pending = uniforms.to_vec();
        while let Some(value) = pending.pop() {
            match self.operation(value) {
                Operation { code: Code::Parameter(number), .. } => drop(parameters.insert(value, *number)),
                operation if seen.insert(value.operation) => pending.extend(&operation.arguments),
                _ => {}
            }
        }
        parameters
    }

    /// Whether any function has the value without being given it and without working it out.
    fn is_constant(self, value: Value) -> bool {
        let is_hoisted = self.hoists && self.facts(value).inputs == 0;
        is_hoisted || matches!(self.operation(value).code, Code::Literal(_) | Code::Parameter(_))
    }

    /// The tasks of a function, each after those that it reads.
    pub fn tasks(self, signature: &Signature) -> Vec<Task> {
        let given: FxHashSet<_> = signature.arguments.iter().flatten().copied().collect();
        let mut needed = BTreeSet::new();
        let mut pending = signature.results.clone();
        while let Some(value) = pending.pop() {
            let operation = self.operation(value);
            let is_at_hand =
                given.contains(&value) || self.is_constant(value) || matches!(operation.code, Code::Input(_));
            if !is_at_hand && needed.insert(value) {
                match operation.code {
                    Code::Repeat { .. } => pending.extend(self.task(&[value]).arguments),
                    _ => pending.extend(&operation.arguments),
                }
            }
        }

        // A task takes the place of its first value. The arguments of all its values come before that.
        let mut groups: IndexMap<Key<'_>, Vec<Value>> = IndexMap::new();
        for &value in &needed {
            let Operation { code, arguments } = self.operation(value);
            let key = match *code {
                Code::At { inputs, .. } => Key::Call { inputs, arguments },
                Code::Guarded { guard } => Key::Guard(guard),
                _ => Key::Operation(value.operation),
            };
            groups.entry(key).or_default().push(value);
        }
        let is_at_hand = |value: &Value| given.contains(value) || needed.contains(value);
        groups
            .values()
            .map(|values| self.call_beside(values, is_at_hand).unwrap_or_else(|| self.task(values)))
            .collect()
    }

    /// The task of a call at a fixed offset, for one value that the function has at its own point too.
    fn call_beside(self, values: &[Value], is_at_hand: impl Fn(&Value) -> bool) -> Option<Task> {
        let &[value] = values else { return None };
        let [du, dv] = fixed_offset(self.operations, self.operation(value))?;
        let Task { job: Job::Call(callee), arguments, results } = self.task(values) else { return None };
        let root = Some(callee.results[0]).filter(|root| is_at_hand(root) && !self.facts(*root).looks_beside)?;
        Some(Task { job: Job::CallBeside(callee), arguments: [vec![du, dv, root], arguments].concat(), results })
    }

    /// The task that gives these values, which have one [`Key`].
    fn task(self, values: &[Value]) -> Task {
        let Operation { code, arguments } = self.operation(values[0]);
        let in_order = || values.iter().copied().map(Some).collect();
        let by_part = |count: usize| {
            let mut results = vec![None; count];
            values.iter().for_each(|&value| results[usize::from(value.part)] = Some(value));
            Task { job: Job::Operation(*code), arguments: arguments.clone(), results }
        };
        match *code {
            Code::At { inputs, .. } => {
                let root_of = |&value: &Value| match self.operation(value).code {
                    Code::At { root, .. } => Some(root),
                    _ => None,
                };
                let results = values.iter().filter_map(root_of).collect();
                let callee = Signature { arguments: self.inputs(members(inputs)), results };
                Task { job: Job::Call(callee), arguments: arguments.clone(), results: in_order() }
            }
            Code::Guarded { .. } => {
                let guarded = values.iter().map(|&value| self.operation(value).arguments[1]);
                let arguments = std::iter::once(arguments[0]).chain(guarded).collect();
                Task { job: Job::Operation(*code), arguments, results: in_order() }
            }
            Code::Repeat { depth, most_rounds } => self.loop_task(values, depth, most_rounds),
            Code::Kernel(used) => by_part(used.kernel.result_count()),
            Code::Fetch(_) | Code::Texel(_) => by_part(4),
            _ => by_part(1),
        }
    }

    /// A loop that carries only as much of its state as these results of it need.
    fn loop_task(self, values: &[Value], depth: u8, most_rounds: u32) -> Task {
        let (&count, states) = self.operation(values[0]).arguments.split_first().expect("a loop has a count");
        let (start, next) = states.split_at(states.len() / 2);

        let mut slots: BTreeSet<u8> = values.iter().map(|value| value.part).collect();
        let mut invariants = IndexSet::new();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> = slots.iter().map(|&slot| next[usize::from(slot)]).collect();
        while let Some(value) = pending.pop() {
            let is_inside = self.facts(value).loops >> depth != 0;
            match self.operation(value) {
                _ if self.is_constant(value) || !seen.insert(value) => {}
                _ if !is_inside => drop(invariants.insert(value)),
                Operation { code: Code::Carried { depth: own, slot }, .. } if *own == depth => {
                    slots.insert(*slot);
                    pending.push(next[usize::from(*slot)]);
                }
                operation => pending.extend(&operation.arguments),
            }
        }

        let of_slots = |state: &'a [Value]| slots.iter().map(move |&slot| state[usize::from(slot)]);
        let carried = slots.iter().map(|&slot| self.leaf(Code::Carried { depth, slot }));
        let round = std::iter::once(self.leaf(Code::Round { depth }));
        let body = Signature {
            arguments: round.chain(carried).chain(invariants.iter().copied().map(Some)).collect(),
            results: of_slots(next).collect(),
        };
        Task {
            job: Job::Repeat { body, most_rounds },
            arguments: std::iter::once(count).chain(of_slots(start)).chain(invariants).collect(),
            results: slots.iter().map(|&part| Some(Value { part, ..values[0] })).collect(),
        }
    }
}

impl Task {
    pub fn is_guard(&self) -> bool {
        matches!(self.job, Job::Operation(Code::Guarded { .. }))
    }

    /// The results that are only another name for an argument, each with that argument.
    pub fn copies(&self) -> impl Iterator<Item = (Value, Value)> {
        let originals = match self.job {
            Job::Operation(Code::Basic(Basic::AssumePeriodic | Basic::WithinTile | Basic::RequirePeriodic)) => {
                &self.arguments[..]
            }
            Job::Operation(Code::Guarded { .. }) => &self.arguments[1..],
            _ => &[],
        };
        self.results.iter().flatten().copied().zip(originals.iter().copied())
    }
}
