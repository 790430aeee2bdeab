//! Records operations as an expression graph, folding literals and sharing repeats on the way.

use std::cell::{Cell, Ref, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::beside::fixed_offset;
use super::facts::{Axis, Facts, StepRule, Term, is_significant, step_rule};
use super::joint_fit::{JointFit, PeriodicUse};
use super::operation::{Code, InputSet, Operation, RasterId, Value};
use super::pipeline::Recipe;
use super::{Basic, Control, Float, KernelUse, Table, Vector};
use crate::kernels::{Kernel, Scalar, Single};
use crate::raster::Raster;

/// Names a parameter or table by its owner and its place there, so that asking twice gives one.
pub type Identity = (u32, u32);

/// The values that operations refer to by number.
#[derive(Clone, Default)]
pub(super) struct Bindings {
    pub parameters: Vec<f32>,
    /// By the numbers of the parameters that have one.
    pub controls: HashMap<u32, Control>,
    pub tables: Vec<Arc<Table>>,
    pub images: Vec<Arc<Raster>>,
}

/// Collects the operations of one pipeline.
#[derive(Default)]
pub struct Builder {
    /// Each comes after its arguments.
    pub(super) operations: RefCell<IndexMap<Operation, Facts>>,
    pub(super) bindings: RefCell<Bindings>,
    parameters: RefCell<HashMap<Identity, u32>>,
    tables: RefCell<HashMap<Identity, u32>>,
    /// Each comes after those that it reads.
    pub(super) stages: RefCell<IndexSet<Recipe<Vec<Value>>>>,
    /// For each guard, its condition and then its values.
    pub(super) guards: RefCell<IndexSet<Vec<Value>>>,
    /// How many loops are being recorded, one inside the other.
    pub(super) loop_depth: Cell<u8>,
    /// The values that a raster may stand in for.
    pub(super) resamplable: RefCell<HashSet<Value>>,
    /// The identity of the next parameter or table.
    next: Cell<Identity>,
    /// For each axis that repeats, the value that runs from 0 to 1 along it.
    pub(super) phases: Cell<[Option<Value>; 3]>,
    /// Added to a cell before it is hashed.
    pub(super) seed: Cell<Option<Value>>,
    /// Each time that a Math node has cut a coordinate into periods.
    pub(super) periodic_uses: RefCell<Vec<PeriodicUse>>,
    /// The whole steps that keep those in step with each other, from an earlier builder of the same program.
    pub(super) joint_fit: JointFit,
    /// Records every operation as it is asked for, to test the optimisations against.
    pub(super) is_naive: bool,
    /// See [`Builder::with_fixed_values`].
    fixes_values: bool,
    /// See [`Builder::with_open_parameters`].
    open_keys: Vec<String>,
}

/// A [`Table`] that the program can read.
#[derive(Clone, Copy)]
pub struct TableId(pub(super) u32);

impl Builder {
    /// A new builder like this one, whose periodic operations keep to `joint_fit`.
    pub fn again_with(&self, joint_fit: JointFit) -> Self {
        let Self { is_naive, fixes_values, .. } = *self;
        Self { joint_fit, is_naive, fixes_values, open_keys: self.open_keys.clone(), ..Self::default() }
    }

    /// A new builder in which the numbers of this one's parameters, tables and images mean the same.
    pub(super) fn with_same_bindings(&self) -> Self {
        Self { bindings: self.bindings.clone(), is_naive: self.is_naive, ..Self::default() }
    }

    /// A builder for a program in which nothing will be dragged. Its parameters are literals, so that a factor of 1 or a
    /// rotation of 0 costs nothing. Only the time can still change.
    pub fn with_fixed_values() -> Self {
        Self { fixes_values: true, ..Self::default() }
    }

    /// The same, but for the graph's parameters that have these keys. Nothing is known of their values, so nothing that
    /// is recorded can depend on what they happen to be.
    pub fn with_open_parameters(open_keys: Vec<String>) -> Self {
        Self { open_keys, ..Self::with_fixed_values() }
    }

    /// One number of the graph's parameter with this key, if that is open.
    pub fn open_parameter(&self, key: &str, component: usize, value: f32) -> Option<Float<'_>> {
        let control = Control::Open { parameter: self.open_keys.iter().position(|open| open == key)?, component };
        let mut bindings = self.bindings.borrow_mut();
        let known = bindings.controls.iter().find(|(_, other)| **other == control).map(|(&index, _)| index);
        let index = known.unwrap_or_else(|| {
            bindings.parameters.push(value);
            bindings.parameters.len() as u32 - 1
        });
        bindings.controls.insert(index, control);
        drop(bindings);
        Some(self.record(Code::Parameter(index), &[], 0))
    }

    /// A builder that neither folds, simplifies, guards nor hoists.
    pub fn naive() -> Self {
        Self { is_naive: true, ..Self::default() }
    }

    /// What is recorded from here on is on behalf of this owner. Asked for in the same order, its
    /// parameters and tables are the same ones each time.
    pub fn set_owner(&self, owner: u32) {
        self.next.set((owner, 0));
    }

    pub fn owner(&self) -> u32 {
        self.next.get().0
    }

    fn identity(&self) -> Identity {
        let (owner, place) = self.next.get();
        self.next.replace((owner, place + 1))
    }

    pub fn literal(&self, value: f32) -> Float<'_> {
        self.record(Code::Literal(value.to_bits()), &[], 0)
    }

    pub fn vector(&self, components: [f32; 3]) -> Vector<'_> {
        Vector(components.map(|component| self.literal(component)))
    }

    /// A value that differs from sample to sample. A program that makes calls can have [`super::FIRST_CALL_INPUT`].
    pub fn input(&self, index: usize) -> Float<'_> {
        self.record(Code::Input(index as u32), &[], 0)
    }

    /// A [parameter](Builder::parameter) that remembers every digit of a whole number. See [`Float::exact_whole`].
    pub fn whole_parameter(&self, whole: i128) -> Float<'_> {
        let parameter = self.unfixed_parameter(whole as f32);
        self.amend(parameter.value, |facts| facts.exact_whole = Some(whole));
        parameter
    }

    /// A [parameter](Builder::parameter) that changes from frame to frame.
    pub fn animated_parameter(&self, control: Control, value: f32) -> Float<'_> {
        let parameter = self.unfixed_parameter(value);
        if let Some(Code::Parameter(index)) = self.code(parameter.value) {
            self.bindings.borrow_mut().controls.insert(index, control);
        }
        self.amend(parameter.value, |facts| facts.depends_on_time = true);
        parameter
    }

    /// A value that can change while the program stays the same.
    pub fn parameter(&self, value: f32) -> Float<'_> {
        if self.fixes_values { self.literal(value) } else { self.unfixed_parameter(value) }
    }

    fn unfixed_parameter(&self, value: f32) -> Float<'_> {
        let index =
            place(&self.parameters, self.identity(), &mut self.bindings.borrow_mut().parameters, value, |a, b| {
                a.to_bits() == b.to_bits()
            });
        self.record(Code::Parameter(index), &[], 0)
    }

    /// A table whose contents and size can change while the program stays the same.
    pub fn table(&self, table: Arc<Table>) -> TableId {
        TableId(place(&self.tables, self.identity(), &mut self.bindings.borrow_mut().tables, table, |a, b| {
            Arc::ptr_eq(a, b) || a == b
        }))
    }

    /// The entry of a table at a whole column and row, or the nearest one.
    pub fn fetch<'p>(&'p self, table: TableId, column: Float<'p>, row: Float<'p>) -> [Float<'p>; 4] {
        self.record(Code::Fetch(table.0), &[column, row], 0).parts()
    }

    /// The first `N` results of a kernel that has no table.
    pub fn kernel<'p, const N: usize>(&'p self, kernel: Kernel, arguments: &[Float<'p>]) -> [Float<'p>; N] {
        self.record(Code::Kernel(KernelUse { kernel, table: None, step_count: 0 }), arguments, 0).parts()
    }

    pub(super) fn float(&self, value: Value) -> Float<'_> {
        Float { builder: self, value }
    }

    pub(super) fn basic<'p>(&'p self, operation: Basic, arguments: &[Float<'p>]) -> Float<'p> {
        let known: Vec<_> = arguments.iter().map(|argument| argument.as_literal().filter(|_| !self.is_naive)).collect();
        if let Some(all) = known.iter().map(|value| value.map(Scalar)).collect::<Option<Vec<_>>>() {
            return self.literal(operation.dispatch(all.as_slice()).0);
        }
        // Only identities that keep every bit: x + 0 turns −0 into +0, which White Noise can tell.
        match (operation, known.as_slice()) {
            (Basic::Mul | Basic::Div | Basic::SafeDiv, [_, Some(1.0)]) => arguments[0],
            (Basic::Mul, [Some(1.0), _]) => arguments[1],
            (Basic::Sub, [_, Some(zero)]) if zero.to_bits() == 0 => arguments[0],
            (Basic::SafeDiv, [_, Some(divisor)]) if *divisor != 0.0 => self.basic(Basic::Div, arguments),
            (Basic::Div, [_, Some(divisor)]) if is_power_of_two(*divisor) => arguments[0] * divisor.recip(),
            (Basic::Clamp, [_, Some(low), Some(high)]) if self.is_clamped_within(arguments[0], *low, *high) => {
                arguments[0]
            }
            (Basic::Select, [Some(condition), ..]) => arguments[if *condition == 0.0 { 2 } else { 1 }],
            (Basic::Select, _) if arguments[1].value == arguments[2].value => arguments[1],
            _ => self.record(Code::Basic(operation), arguments, 0),
        }
    }

    fn is_clamped_within(&self, value: Float<'_>, low: f32, high: f32) -> bool {
        let (code, arguments) = self.operation_of(value);
        let limits = || arguments[1].as_literal().zip(arguments[2].as_literal());
        code == Code::Basic(Basic::Clamp) && limits().is_some_and(|(from, to)| low <= from && from <= to && to <= high)
    }

    pub(super) fn code(&self, value: Value) -> Option<Code> {
        Some(self.operations.borrow().get_index(value.operation as usize)?.0.code)
    }

    pub(super) fn facts(&self, value: Value) -> Ref<'_, Facts> {
        Ref::map(self.operations.borrow(), |operations| &operations[value.operation as usize])
    }

    pub(super) fn amend(&self, value: Value, change: impl FnOnce(&mut Facts)) {
        change(&mut self.operations.borrow_mut()[value.operation as usize]);
    }

    /// Adds an operation, unless the same one has been recorded already.
    ///
    /// The first `fitted` arguments may have steps, for the operation deals with those itself.
    pub(super) fn record<'p>(&'p self, code: Code, arguments: &[Float<'p>], fitted: usize) -> Float<'p> {
        let operation = Operation { code, arguments: arguments.iter().map(|argument| argument.value).collect() };
        let float = |index: usize| Float { builder: self, value: Value { operation: index as u32, part: 0 } };
        if let Some(index) = self.operations.borrow().get_index_of(&operation) {
            return float(index);
        }
        let unfitted = &arguments[fitted..];
        let mut facts = self.facts_of(code, arguments);
        facts.looks_beside |= fixed_offset(&self.operations.borrow(), &operation).is_some();
        let is_linear = self.carry_steps(code, unfitted, &mut facts);

        let has_wrapped_form = |argument: &Float<'p>| !argument.wrapped().is(*argument);
        if unfitted.iter().any(has_wrapped_form) {
            let wrapped = unfitted.iter().map(|argument| argument.wrapped());
            let wrapped: Vec<_> = arguments[..fitted].iter().copied().chain(wrapped).collect();
            if !is_linear {
                return self.record(code, &wrapped, fitted);
            }
            if unfitted.iter().all(|argument| has_wrapped_form(argument) || !argument.has_steps()) {
                facts.wrapped = Some(self.record(code, &wrapped, fitted).value);
            }
        }
        float(self.operations.borrow_mut().insert_full(operation, facts).0)
    }

    /// Works out the result's steps from its arguments', and along which axes it spoils the repeat.
    /// Gives whether the operation is linear in all the arguments that have steps.
    fn carry_steps(&self, code: Code, arguments: &[Float<'_>], facts: &mut Facts) -> bool {
        let mut is_linear = true;
        for axis in Axis::ALL {
            if arguments.iter().all(|argument| argument.step(axis).is_none()) {
                continue;
            }
            let term =
                |argument: &Float<'_>| Term { step: argument.step(axis), constant: argument.constant_along(axis) };
            let terms: Vec<_> = arguments.iter().map(term).collect();
            let rule = if let Code::Basic(basic) = code { step_rule(basic, &terms) } else { StepRule::NonLinear };
            let (step, breaks) = match rule {
                StepRule::Linear(step) => (step, false),
                StepRule::LinearIfZero { step, excess } => (step, is_significant(excess)),
                StepRule::NonLinear => {
                    is_linear = false;
                    (None, terms.iter().filter_map(|term| term.step).any(is_significant))
                }
            };
            facts.steps[axis as usize] = step;
            facts.breaks.extend(breaks.then_some((axis, self.owner())));
        }
        is_linear
    }

    /// All but the steps that come from the arguments.
    fn facts_of(&self, code: Code, arguments: &[Float<'_>]) -> Facts {
        let mut facts = Facts::default();
        for argument in arguments.iter().map(|argument| self.facts(argument.value)) {
            facts.inputs |= argument.inputs;
            facts.loops |= argument.loops;
            facts.depends_on_time |= argument.depends_on_time;
            facts.looks_beside |= argument.looks_beside;
        }
        match code {
            Code::Input(index) => facts.inputs = 1 << index.min(InputSet::BITS - 1),
            Code::At { root, .. } => {
                let root = self.facts(root);
                facts.depends_on_time |= root.depends_on_time;
                facts.steps = root.steps;
            }
            Code::Round { depth } | Code::Carried { depth, .. } => facts.loops = 1 << depth,
            Code::Repeat { depth, .. } => facts.loops &= !(1 << depth),
            _ => {}
        }
        // The setup function cannot run these, so they count as varying even if their arguments do not.
        if matches!(code, Code::At { .. } | Code::Round { .. } | Code::Carried { .. } | Code::Repeat { .. }) {
            facts.inputs = facts.inputs.max(1);
        } else if let Some(now) =
            arguments.iter().map(|argument| argument.now().map(Scalar)).collect::<Option<Vec<_>>>()
        {
            facts.now = self.results_now(code, &now);
        }
        facts.is_level_now = facts.inputs == 0 || self.is_level_now(code, arguments);
        facts
    }

    /// See [`Facts::is_level_now`]. A Mapping that turns about z alone multiplies x and y by 0 on their way into z.
    fn is_level_now(&self, code: Code, arguments: &[Float<'_>]) -> bool {
        let is_level = |argument: &Float<'_>| self.facts(argument.value).is_level_now;
        let is_zero = |argument: &Float<'_>| argument.now() == Some(0.0);
        let is_level_product = |a, b| is_zero(a) || is_zero(b) || is_level(a) && is_level(b);
        match (code, arguments) {
            (Code::Basic(Basic::Mul), [a, b]) => is_level_product(a, b),
            (Code::Basic(Basic::MulAdd), [a, b, addend]) => is_level_product(a, b) && is_level(addend),
            (Code::Basic(_), _) => arguments.iter().all(is_level),
            (Code::Kernel(KernelUse { kernel: Kernel::Perlin { dimensions }, .. }), _) => {
                is_zero(&arguments[dimensions])
            }
            _ => false,
        }
    }

    /// The results for these arguments. There are none if they are not known yet, as for a raster still to be made.
    fn results_now(&self, code: Code, arguments: &[Scalar]) -> Vec<f32> {
        let bindings = self.bindings.borrow();
        match (code, arguments) {
            (Code::Literal(bits), _) => vec![f32::from_bits(bits)],
            (Code::Parameter(index), _) if matches!(bindings.controls.get(&index), Some(Control::Open { .. })) => {
                Vec::new()
            }
            (Code::Parameter(index), _) => vec![bindings.parameters[index as usize]],
            (Code::Basic(basic), _) => vec![basic.dispatch(arguments).0],
            (Code::Fetch(table), [column, row]) => bindings.tables[table as usize].entry(column.0, row.0).to_vec(),
            (Code::Texel(RasterId::Image(image)), [column, row, level]) => {
                let level = bindings.images[image as usize].level(level.0 as usize);
                level.texel(column.0 as u32, row.0 as u32).to_vec()
            }
            (Code::Kernel(KernelUse { kernel, table, step_count }), _) => {
                let table = table.map_or(&[][..], |table| &bindings.tables[table as usize].entries);
                let mut single = Single { arguments, step_count, table, results: vec![0.0; kernel.result_count()] };
                kernel.dispatch(&mut single);
                single.results
            }
            _ => Vec::new(),
        }
    }
}

/// Dividing by one is then the same as multiplying by its reciprocal.
fn is_power_of_two(number: f32) -> bool {
    number.is_normal() && number.recip().is_normal() && number.to_bits() << 9 == 0
}

/// The index of the item with this identity, which is added if it is new. An owner that is lowered
/// again may ask for other things, so one that has changed is new too.
fn place<T>(
    known: &RefCell<HashMap<Identity, u32>>,
    identity: Identity,
    items: &mut Vec<T>,
    item: T,
    same: fn(&T, &T) -> bool,
) -> u32 {
    let mut known = known.borrow_mut();
    if known.get(&identity).is_none_or(|&index| !same(&items[index as usize], &item)) {
        known.insert(identity, items.len() as u32);
        items.push(item);
    }
    known[&identity]
}
