//! Records operations as an expression graph, folding literals and sharing repeats on the way.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::schedule::{TooComplex, schedule};
use super::{Basic, Bindings, Executable, Float, Table, Vector};
use crate::kernels::{Kernel, Scalar};

/// One result of one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub operation: u32,
    pub part: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Code {
    Literal(u32),
    Parameter(u32),
    Input(u32),
    Basic(Basic),
    Kernel(Kernel),
    Fetch(u32),
    /// The value as it would be if the inputs that it depends on were the arguments.
    At(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub code: Code,
    pub arguments: Vec<Value>,
}

/// One bit for each input that a value depends on. A value with none is uniform.
pub(super) type InputSet = u64;

/// Names a parameter or table by its owner and its place there, so that asking twice gives one.
pub type Identity = (u32, u32);

/// Collects the operations of one program.
#[derive(Default)]
pub struct Builder {
    /// Each comes after its arguments.
    operations: RefCell<IndexMap<Operation, InputSet>>,
    bindings: RefCell<Bindings>,
    parameters: RefCell<HashMap<Identity, u32>>,
    tables: RefCell<HashMap<Identity, u32>>,
}

/// A [`Table`] that the program can read.
#[derive(Clone, Copy)]
pub struct TableId(u32);

impl Builder {
    pub fn literal(&self, value: f32) -> Float<'_> {
        self.record(Code::Literal(value.to_bits()), &[], 0)
    }

    pub fn vector(&self, components: [f32; 3]) -> Vector<'_> {
        Vector(components.map(|component| self.literal(component)))
    }

    /// A value that differs from sample to sample. A program that uses [`Builder::at`] can have 63.
    pub fn input(&self, index: usize) -> Float<'_> {
        self.record(Code::Input(index as u32), &[], 1 << index.min(63))
    }

    /// A value that can change while the program stays the same.
    pub fn parameter(&self, identity: Identity, value: f32) -> Float<'_> {
        let index = *self.parameters.borrow_mut().entry(identity).or_insert_with(|| {
            let parameters = &mut self.bindings.borrow_mut().parameters;
            parameters.push(value);
            parameters.len() as u32 - 1
        });
        self.record(Code::Parameter(index), &[], 0)
    }

    /// A table whose contents and size can change while the program stays the same.
    pub fn table(&self, identity: Identity, table: Arc<Table>) -> TableId {
        TableId(*self.tables.borrow_mut().entry(identity).or_insert_with(|| {
            let tables = &mut self.bindings.borrow_mut().tables;
            tables.push(table);
            tables.len() as u32 - 1
        }))
    }

    /// The entry of a table at a whole column and row, or the nearest one.
    pub fn fetch<'p>(&'p self, table: TableId, column: Float<'p>, row: Float<'p>) -> [Float<'p>; 4] {
        self.record(Code::Fetch(table.0), &[column, row], 0).parts()
    }

    /// The first `N` results of a kernel.
    pub fn kernel<'p, const N: usize>(&'p self, kernel: Kernel, arguments: &[Float<'p>]) -> [Float<'p>; N] {
        self.record(Code::Kernel(kernel), arguments, 0).parts()
    }

    /// What `value` would be if the program's inputs were `inputs`.
    ///
    /// This becomes a call, so nesting it does not multiply the size of the program.
    pub fn at<'p>(&'p self, value: Float<'p>, inputs: &[Float<'p>]) -> Float<'p> {
        let used = self.inputs_of(value.value);
        if used == 0 {
            return value;
        }
        let arguments: Vec<_> = members(used).map(|index| inputs[index]).collect();
        // A call counts as varying even if its arguments are not, for the callee reads uniforms.
        let fallback = if arguments.iter().all(|argument| argument.is_uniform()) { 1 } else { 0 };
        self.record(Code::At(value.value), &arguments, fallback)
    }

    /// Makes the program that takes `input_count` inputs to these outputs.
    pub fn finish(&self, input_count: usize, outputs: &[Float<'_>]) -> Result<Executable, TooComplex> {
        let outputs: Vec<_> = outputs.iter().map(|output| output.value).collect();
        let (program, bindings) = schedule(&self.operations.borrow(), &self.bindings.borrow(), input_count, &outputs)?;
        Ok(Executable { program: Arc::new(program), bindings })
    }

    pub(super) fn basic<'p>(&'p self, operation: Basic, arguments: &[Float<'p>]) -> Float<'p> {
        let known: Vec<_> = arguments.iter().map(|argument| argument.as_literal()).collect();
        if let Some(all) = known.iter().map(|value| value.map(Scalar)).collect::<Option<Vec<_>>>() {
            return self.literal(operation.dispatch(all.as_slice()).0);
        }
        // Only identities that keep every bit: x + 0 turns −0 into +0, which White Noise can tell.
        match (operation, known.as_slice()) {
            (Basic::Mul | Basic::Div | Basic::SafeDiv, [_, Some(1.0)]) => arguments[0],
            (Basic::Mul, [Some(1.0), _]) => arguments[1],
            (Basic::Sub, [_, Some(zero)]) if zero.to_bits() == 0 => arguments[0],
            (Basic::Select, [Some(condition), ..]) => arguments[if *condition == 0.0 { 2 } else { 1 }],
            (Basic::Select, _) if arguments[1].value == arguments[2].value => arguments[1],
            _ => self.record(Code::Basic(operation), arguments, 0),
        }
    }

    pub(super) fn literal_of(&self, value: Value) -> Option<f32> {
        match self.operations.borrow().get_index(value.operation as usize)?.0.code {
            Code::Literal(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    pub(super) fn parameter_of(&self, value: Value) -> Option<f32> {
        match self.operations.borrow().get_index(value.operation as usize)?.0.code {
            Code::Parameter(index) => Some(self.bindings.borrow().parameters[index as usize]),
            _ => None,
        }
    }

    pub(super) fn inputs_of(&self, value: Value) -> InputSet {
        self.operations.borrow()[value.operation as usize]
    }

    fn record<'p>(&'p self, code: Code, arguments: &[Float<'p>], own_inputs: InputSet) -> Float<'p> {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
        let inputs = arguments.iter().fold(own_inputs, |set, &argument| set | self.inputs_of(argument));
        let (index, _) = self.operations.borrow_mut().insert_full(Operation { code, arguments }, inputs);
        Float { builder: self, value: Value { operation: index as u32, part: 0 } }
    }
}

pub(super) fn members(set: InputSet) -> impl Iterator<Item = usize> {
    (0..InputSet::BITS as usize).filter(move |index| set >> index & 1 == 1)
}
