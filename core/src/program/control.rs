//! Calls, guards and loops: the ways to evaluate something more than once for a sample, or not at all.

use indexmap::IndexSet;

use super::operation::{Code, FIRST_CALL_INPUT, Value, members};
use super::{Builder, Float};

/// What a called function knows about the call, beyond the point that it is asked for. Outside any call, each is 1.
#[derive(Clone, Copy)]
pub struct CallInputs<'p> {
    /// How many times the function's pattern is shrunk on its way into the result.
    pub shrink: Float<'p>,
    /// 1 if the pattern goes on past each edge at the opposite one, and 0 if it is a stamp that ends there.
    pub wraps: Float<'p>,
    /// In a stamp, a random number below 1 that is its copy's own.
    pub copy: Float<'p>,
}

impl Builder {
    pub fn call_inputs(&self) -> CallInputs<'_> {
        let [shrink, wraps, copy] = [0, 1, 2].map(|index| self.input(FIRST_CALL_INPUT + index));
        CallInputs { shrink, wraps, copy }
    }

    /// What the values would be if the program's inputs were `inputs`. They must come from outside any loop.
    ///
    /// This becomes one call, so the values share their work, and nesting it does not multiply the size of the program.
    pub fn at<'p>(&'p self, values: &[Float<'p>], inputs: &[Float<'p>], call: CallInputs<'p>) -> Vec<Float<'p>> {
        assert!(values.iter().all(|value| self.facts(value.value).loops == 0));
        let needed_inputs = values.iter().fold(0, |set, value| set | self.facts(value.value).inputs);
        let argument = |index: usize| match index.checked_sub(FIRST_CALL_INPUT) {
            Some(index) => [call.shrink, call.wraps, call.copy][index],
            None => inputs[index],
        };
        let arguments: Vec<_> = members(needed_inputs).map(argument).collect();
        let elsewhere = |&value: &Float<'p>| {
            let code = Code::At { root: value.value, inputs: needed_inputs };
            if value.is_uniform() { value } else { self.record(code, &arguments, arguments.len()) }
        };
        values.iter().map(elsewhere).collect()
    }

    /// The values, for a use in which they make no difference wherever `condition` is 0.
    ///
    /// Work that nothing else needs may be skipped there, and then they are 0.
    pub fn only_where<'p>(&'p self, condition: Float<'p>, values: &[Float<'p>]) -> Vec<Float<'p>> {
        // Coordinates are cheap, and tiling has to follow them.
        let is_coordinate = |value: Float<'p>| value.has_steps() || !value.wrapped().is(value);
        if self.is_naive || is_coordinate(condition) {
            return values.to_vec();
        }
        let skippable = values.iter().filter(|value| !value.is_uniform() && !is_coordinate(**value));
        let skippable: IndexSet<Value> = skippable.map(|value| value.value).collect();
        let key = std::iter::once(condition.value).chain(skippable.iter().copied()).collect();
        let guard = self.guards.borrow_mut().insert_full(key).0 as u32;
        let guarded = |&value: &Float<'p>| match skippable.contains(&value.value) {
            true => self.record(Code::Guarded { guard }, &[condition, value], 2),
            false => value,
        };
        values.iter().map(guarded).collect()
    }

    /// Applies `body` to the state once for each whole number below `count`, which it is also given.
    ///
    /// The count may differ from sample to sample. The body is recorded once, and whatever in it is the same in every
    /// round is worked out before the first. Values of the state that nothing reads in the end are left out.
    pub fn repeat<'p, const N: usize>(
        &'p self,
        count: Float<'p>,
        most_rounds: u32,
        start: [Float<'p>; N],
        body: impl FnOnce(Float<'p>, [Float<'p>; N]) -> [Float<'p>; N],
    ) -> [Float<'p>; N] {
        let depth = self.loop_depth.get();
        let round = self.record(Code::Round { depth }, &[], 0);
        let state = std::array::from_fn(|slot| self.record(Code::Carried { depth, slot: slot as u8 }, &[], 0));
        self.loop_depth.set(depth + 1);
        let next = body(round, state);
        self.loop_depth.set(depth);
        let arguments = [&[count][..], &start, &next].concat();
        self.record(Code::Repeat { depth, most_rounds }, &arguments, 0).parts()
    }
}
