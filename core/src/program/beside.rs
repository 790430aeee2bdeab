//! Calls that ask for a value a fixed way from the sample, as a Bump's do.
//!
//! If that way leads to the next sample of a picture, the value is being worked out there anyway. The CPU then reads it
//! from there, and a normal costs one evaluation of its height in place of three.

use indexmap::IndexMap;

use super::Basic;
use super::facts::Facts;
use super::operation::{Code, FIRST_CALL_INPUT, Operation, Value, members, operation_of};

/// How far along u and v a call looks, if that is the same for every sample and it changes no other input.
pub(super) fn fixed_offset(operations: &IndexMap<Operation, Facts>, call: &Operation) -> Option<[Value; 2]> {
    let Code::At { inputs, .. } = call.code else { return None };
    let is_input = |value: Value, number: usize| operation_of(operations, value).code == Code::Input(number as u32);
    let offset_along = |axis: usize| match operation_of(operations, *call.arguments.get(axis)?) {
        Operation { code: Code::Basic(Basic::Add), arguments } if is_input(arguments[0], axis) => {
            (operations[arguments[1].operation as usize].inputs == 0).then_some(arguments[1])
        }
        _ => None,
    };
    let mut others = members(inputs).zip(&call.arguments).skip(2);
    let keeps_the_others = others.all(|(number, &argument)| number >= FIRST_CALL_INPUT && is_input(argument, number));
    Some([offset_along(0)?, offset_along(1)?]).filter(|_| keeps_the_others && members(inputs).take(2).eq(0..2))
}
