//! [`Lanes`] that print a kernel as a WGSL function. Loops stay loops, and nothing is remembered.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::recorder::{Expr, Recorder, Term};
use super::{Host, TableRead};
use crate::kernels::{Formula, Lanes, MAX_ROUNDS, Runner, Site};

type Float<'r> = Expr<'r, f32>;
type Entry<'r> = [Float<'r>; 4];

pub struct WgslLanes<'r> {
    pub recorder: &'r Recorder,
    pub arguments: Vec<Float<'r>>,
    pub results: Vec<Float<'r>>,
    pub wanted: u32,
    pub step_count: usize,
    /// The table entries that have been read, by round and offset.
    pub entries: RefCell<Vec<((Term, usize), Entry<'r>)>>,
    pub host: Host,
    /// Each way in which the table has been read.
    pub reads: RefCell<BTreeSet<TableRead>>,
}

impl Runner for &mut WgslLanes<'_> {
    fn wanted_results(&self) -> u32 {
        self.wanted
    }

    fn run(self, formula: impl Formula) {
        formula.evaluate(self);
    }
}

/// Variables that carry state into and out of a block.
struct Variables<'r, const N: usize>(&'r Recorder, [Term; N]);

impl<'r, const N: usize> Variables<'r, N> {
    fn declare(recorder: &'r Recorder, values: [Float<'r>; N]) -> Self {
        let declare = |value: Float<'r>| {
            let name = recorder.name();
            recorder.statement("var # = #;", &[name, value.term]);
            name
        };
        Self(recorder, values.map(declare))
    }

    fn read(&self) -> [Float<'r>; N] {
        self.1.map(|name| self.0.define("#", &[name]))
    }

    fn assign_and_close(&self, values: [Float<'r>; N]) -> [Float<'r>; N] {
        for (name, value) in self.1.into_iter().zip(values) {
            self.0.statement("# = #;", &[name, value.term]);
        }
        self.0.statement("}", &[]);
        self.read()
    }
}

impl<'r> WgslLanes<'r> {
    /// `call` has a hole for `place`.
    fn read_table(&self, read: TableRead, call: &str, place: Expr<'r, i32>) -> Entry<'r> {
        self.reads.borrow_mut().insert(read);
        let entry = self.recorder.define::<()>(call, &[place.term]);
        std::array::from_fn(|channel| self.recorder.define(&format!("#[{channel}]"), &[entry.term]))
    }

    fn open_loop(&self, count: i32) -> Expr<'r, i32> {
        let counter = self.recorder.name();
        self.recorder.statement("for (var # = 0i; # < #; #++) {", &[counter, counter, Term::Int(count), counter]);
        self.recorder.constant(counter)
    }
}

impl<'r> Lanes for WgslLanes<'r> {
    type Float = Float<'r>;
    type Int = Expr<'r, i32>;
    type Mask = Expr<'r, bool>;
    type Round = Expr<'r, i32>;

    fn argument(&self, index: usize) -> Float<'r> {
        self.arguments[index]
    }

    fn wanted(&self) -> u32 {
        self.wanted
    }

    fn give(&mut self, index: usize, value: Float<'r>) {
        self.results[index] = value;
    }

    fn step_count(&self) -> usize {
        self.step_count
    }

    fn trailing(&self, index: usize) -> Float<'r> {
        self.arguments[self.arguments.len() - 1 - index]
    }

    fn entry(&self, index: Self::Int) -> [Float<'r>; 4] {
        self.read_table(TableRead::Anywhere, "table_entry(table, f32(#), 0.0)", index)
    }

    fn entry_for_round(&self, round: Self::Round, stride: usize, offset: usize) -> [Float<'r>; 4] {
        // Drivers inline everything, and take long over each read of a buffer. So an entry is read once a round, not once a corner.
        let mut entries = self.entries.borrow_mut();
        let key = (round.term, offset);
        if let Some((_, entry)) = entries.iter().find(|(known, _)| *known == key) {
            return *entry;
        }
        let entry = self.recorder.hoisted(round.term, || match self.host {
            Host::Buffers => self.entry(round * stride as i32 + offset as i32),
            Host::Export => {
                let call = format!("table_round_{stride}_{offset}(table, #)");
                self.read_table(TableRead::EachRound { stride, offset }, &call, round)
            }
        });
        entries.push((key, entry));
        entry
    }

    fn float(&self, value: f32) -> Float<'r> {
        self.recorder.constant(Term::Float(value))
    }

    fn int(&self, value: i32) -> Self::Int {
        self.recorder.constant(Term::Int(value))
    }

    fn only_round(&self) -> Self::Round {
        self.int(0)
    }

    fn repeat<const N: usize>(
        &mut self,
        count: Float<'r>,
        state: [Float<'r>; N],
        mut body: impl FnMut(&mut Self, Self::Round, Float<'r>, [Float<'r>; N]) -> [Float<'r>; N],
    ) -> [Float<'r>; N] {
        let variables = Variables::declare(self.recorder, state);
        let round = self.open_loop(MAX_ROUNDS as i32);
        let index = self.recorder.define("f32(#)", &[round.term]);
        self.recorder.statement("if !(# < #) { break; }", &[index.term, count.term]);
        variables.assign_and_close(body(self, round, index, variables.read()))
    }

    fn when<const N: usize>(
        &mut self,
        condition: Self::Mask,
        state: [Float<'r>; N],
        body: impl FnOnce(&mut Self) -> [Float<'r>; N],
    ) -> [Float<'r>; N] {
        let variables = Variables::declare(self.recorder, state);
        self.recorder.statement("if # {", &[condition.term]);
        variables.assign_and_close(body(self))
    }

    fn per_cell<const D: usize, const N: usize, const COUNT: usize>(
        &mut self,
        _: Self::Round,
        _: usize,
        _: [Float<'r>; D],
        compute: impl FnOnce(&mut Self) -> [[Float<'r>; N]; COUNT],
    ) -> [[Float<'r>; N]; COUNT] {
        compute(self)
    }

    fn fold_window<const D: usize, const N: usize>(
        &mut self,
        _: (Self::Round, usize, [Float<'r>; D], Float<'r>),
        [low, high]: [i32; 2],
        site: impl Fn(&mut Self, [Float<'r>; D]) -> Site<Float<'r>, D>,
        state: [Float<'r>; N],
        mut step: impl FnMut(&mut Self, [Float<'r>; N], Site<Float<'r>, D>) -> [Float<'r>; N],
    ) -> [Float<'r>; N] {
        let variables = Variables::declare(self.recorder, state);
        let side = high - low + 1;
        let number = self.open_loop(side.pow(D as u32));
        let digit = |axis| format!("f32(# / {} % {side} - {})", side.pow(axis as u32), -low);
        let offset = std::array::from_fn(|axis| self.recorder.define(&digit(axis), &[number.term]));
        let site = site(self, offset);
        variables.assign_and_close(step(self, variables.read(), site))
    }
}
