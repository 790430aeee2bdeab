//! Prints a program as WGSL, from the same kernel source that the CPU runs.

mod lanes;
mod recorder;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use indexmap::IndexMap;

use lanes::WgslLanes;
use recorder::{Expr, PRELUDE, Recorder, Term};

use crate::kernels::{Kernel, Mask, Real};
use crate::program::{Action, Basic, Function, Instruction, KernelUse, Program, Slot};

/// The name of the function from the program's inputs to an array of its outputs.
pub const ENTRY: &str = "evaluate";
/// That of the one from its parameters to an array of its uniforms.
pub const SETUP: &str = "set_up";

/// A WGSL literal.
pub fn float(value: f32) -> String {
    Term::Float(value).to_string()
}

/// What the printed functions are put into, which has to define those of these functions that they call.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    /// A shader that reads buffers, and so serves for any values:
    ///
    /// - `uniform_value(index: u32) -> f32`
    /// - `table_entry(table: u32, column: f32, row: f32) -> vec4f`
    /// - `raster_texel(raster: u32, column: f32, row: f32, level: f32) -> vec4f`
    /// - `raster_sample(raster: u32, wraps: bool, u: f32, v: f32) -> vec4f`, with the value first
    Buffers,
    /// An exported one. It calls [`SETUP`], and hands what that gives to [`ENTRY`] before the inputs.
    ///
    /// Each table and raster has functions of its own, which end in its number and do not take that: `table_entry_3`.
    /// A kernel serves several tables, and calls those that a [`TableRead`] names.
    Export,
}

/// A way in which a kernel reads its table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableRead {
    /// `table_entry`
    Anywhere,
    /// `table_round_STRIDE_OFFSET(table: u32, round: i32) -> vec4f`, for the entry at `round * stride + offset`.
    EachRound { stride: usize, offset: usize },
}

/// For each way, the tables that are read in it.
pub type TableReads = BTreeMap<TableRead, BTreeSet<u32>>;

/// The type of what [`SETUP`] gives.
pub fn type_of_uniforms(program: &Program) -> String {
    format!("array<f32, {}>", program.setup.results.len().max(1))
}

/// The program's functions and kernels, [`ENTRY`] last.
pub fn print(program: &Program, host: Host) -> (String, TableReads) {
    let mut printer =
        Printer { program, host, kernels: IndexMap::new(), reads: TableReads::new(), text: PRELUDE.to_owned() };
    let mut leading = String::new();
    if host == Host::Export {
        printer.function(SETUP, "", &program.setup);
        leading = format!("uniforms: {}", type_of_uniforms(program));
    }
    for (index, function) in program.functions.iter().enumerate() {
        let name = if index + 1 == program.functions.len() { ENTRY.to_owned() } else { format!("function_{index}") };
        printer.function(&name, &leading, function);
    }
    (printer.text, printer.reads)
}

struct Printer<'a> {
    program: &'a Program,
    host: Host,
    /// Each kernel is printed once for each set of results that is asked of it.
    kernels: IndexMap<(Kernel, usize, u32), PrintedKernel>,
    reads: TableReads,
    text: String,
}

#[derive(Clone)]
struct PrintedKernel {
    name: String,
    reads: BTreeSet<TableRead>,
}

impl Printer<'_> {
    /// `leading` is a parameter that comes before its own, or nothing.
    fn function(&mut self, name: &str, leading: &str, function: &Function) {
        let recorder = Recorder::default();
        let mut registers: Vec<Expr<f32>> =
            (0..function.register_count).map(|_| recorder.constant(recorder.name())).collect();
        let arguments = registers[..function.argument_count as usize].to_vec();
        for instructions in independent_runs(&function.instructions) {
            let arguments_of = |instruction: &Instruction| {
                let values = instruction.passed_arguments().iter().map(|&slot| self.value(&recorder, &registers, slot));
                values.collect::<Vec<_>>()
            };
            let values: Vec<_> = instructions.iter().map(arguments_of).collect();
            let instruction = &instructions[0];
            if let Action::Basic(basic) = instruction.action {
                let result = basic_result(basic, &values[0]);
                instruction.results.iter().flatten().for_each(|&register| registers[register as usize] = result);
                continue;
            }
            let all_results = match &values[..] {
                [arguments] => vec![self.several_results(&recorder, instruction, &terms(arguments))],
                _ => self.in_a_loop(&recorder, instruction, &values),
            };
            for (instruction, all_results) in instructions.iter().zip(all_results) {
                for (part, register) in instruction.results.iter().enumerate() {
                    if let Some(register) = register {
                        registers[*register as usize] = recorder.define(&format!("#[{part}]"), &[all_results]);
                    }
                }
            }
        }
        let mut results: Vec<_> =
            function.results.iter().map(|&slot| self.value(&recorder, &registers, slot)).collect();
        // No array is empty.
        results.resize(results.len().max(1), recorder.constant(Term::Float(0.0)));
        self.write_function(name, leading, &recorder, &arguments, &results);
    }

    /// A call of one of the program's functions, with a hole for each argument.
    fn call_of(&self, function: u32, argument_count: usize) -> String {
        let uniforms = (self.host == Host::Export).then_some("uniforms");
        let arguments = Vec::from_iter(uniforms.into_iter().chain(std::iter::repeat_n("#", argument_count)));
        format!("function_{function}({})", arguments.join(", "))
    }

    /// The start of a call that reads a table or a raster.
    fn reading(&self, accessor: &str, number: u32) -> String {
        if self.host == Host::Export { format!("{accessor}_{number}(") } else { format!("{accessor}({number}u, ") }
    }

    /// Records the same call for each list of arguments, and gives the name of each one's results. A driver inlines every
    /// call, so a loop keeps it from compiling the function several times.
    fn in_a_loop(&mut self, recorder: &Recorder, call: &Instruction, arguments: &[Vec<Expr<f32>>]) -> Vec<Term> {
        let count = arguments.len();
        // GLSL ES has no arrays of arrays.
        let results: Vec<_> = (0..count).map(|_| recorder.name()).collect();
        for &results in &results {
            recorder.statement(&format!("var # = {};", zeros(call.results.len())), &[results]);
        }
        let turn = recorder.name();
        recorder.statement(&format!("for (var # = 0i; # < {count}i; #++) {{"), &[turn; 3]);
        let argument = |place: usize| {
            (1..count).fold(arguments[0][place].term, |chosen, other| match arguments[other][place].term {
                same if same == chosen => chosen,
                term => recorder.define::<f32>(&format!("select(#, #, # == {other}i)"), &[chosen, term, turn]).term,
            })
        };
        let own = self.several_results(recorder, call, &Vec::from_iter((0..arguments[0].len()).map(argument)));
        for (number, &results) in results.iter().enumerate() {
            recorder.statement(&format!("if # == {number}i {{"), &[turn]);
            recorder.statement("# = #;", &[results, own]);
            recorder.statement("}", &[]);
        }
        recorder.statement("}", &[]);
        results
    }

    /// Records an instruction that is not a basic one, and gives the name of an array or vector of its results.
    fn several_results(&mut self, recorder: &Recorder, instruction: &Instruction, arguments: &[Term]) -> Term {
        let call =
            |start: String| recorder.define::<()>(&format!("{start}{})", holes(arguments.len())), arguments).term;
        let result_count = instruction.results.len();
        match instruction.action {
            Action::Basic(_) => unreachable!("a basic operation is printed as an expression"),
            Action::Kernel(used) => {
                let PrintedKernel { name, reads } = self.kernel(used, arguments.len(), instruction.wanted());
                reads.into_iter().for_each(|read| self.reads.entry(read).or_default().extend(used.table));
                call(format!("{name}({}u, ", used.table.unwrap_or(0)))
            }
            Action::Fetch { table } => call(self.reading("table_entry", table)),
            Action::Texel { raster } => call(self.reading("raster_texel", raster)),
            Action::Sample { raster, wraps } => call(format!("{}{wraps}, ", self.reading("raster_sample", raster))),
            Action::Call { function } | Action::CallBeside { function } => {
                recorder.define::<()>(&self.call_of(function, arguments.len()), arguments).term
            }
            Action::GuardedCall { function } => {
                let (guard, arguments) = arguments.split_at(1);
                let results = recorder.name();
                recorder.statement(&format!("var # = {};", zeros(result_count)), &[results]);
                recorder.statement("if # != 0.0 {", guard);
                let assignment = format!("# = {};", self.call_of(function, arguments.len()));
                recorder.statement(&assignment, &[&[results], arguments].concat());
                recorder.statement("}", &[]);
                results
            }
            Action::Repeat { function, most_rounds } => {
                let count = arguments[0];
                let (start, invariants) = arguments[1..].split_at(result_count);
                let state = recorder.name();
                let counter = recorder.name();
                recorder.statement(&format!("var # = {};", zeros(result_count)), &[state]);
                let assignment = format!("# = array<f32, {result_count}>({});", holes(result_count));
                recorder.statement(&assignment, &[&[state], start].concat());
                recorder.statement(&format!("for (var # = 0i; # < {most_rounds}i; #++) {{"), &[counter; 3]);
                let round = recorder.define::<f32>("f32(#)", &[counter]).term;
                recorder.statement("if !(# < #) { break; }", &[round, count]);
                let carried =
                    (0..result_count).map(|slot| recorder.define::<f32>(&format!("#[{slot}]"), &[state]).term);
                let terms: Vec<_> =
                    [state, round].into_iter().chain(carried).chain(invariants.iter().copied()).collect();
                recorder.statement(&format!("# = {};", self.call_of(function, terms.len() - 1)), &terms);
                recorder.statement("}", &[]);
                state
            }
        }
    }

    fn value<'r>(&self, recorder: &'r Recorder, registers: &[Expr<'r, f32>], slot: Slot) -> Expr<'r, f32> {
        match (slot, self.host) {
            (Slot::Register(index), _) => registers[index as usize],
            (Slot::Literal(index), _) => {
                recorder.constant(Term::Float(f32::from_bits(self.program.literals[index as usize])))
            }
            (Slot::Uniform(index), Host::Export) => recorder.define(&format!("uniforms[{index}]"), &[]),
            (Slot::Uniform(index), Host::Buffers) => recorder.define(&format!("uniform_value({index}u)"), &[]),
        }
    }

    fn kernel(
        &mut self,
        KernelUse { kernel, step_count, .. }: KernelUse,
        argument_count: usize,
        wanted: u32,
    ) -> PrintedKernel {
        if let Some(printed) = self.kernels.get(&(kernel, step_count, wanted)) {
            return printed.clone();
        }
        let description = format!("{kernel:?}").to_lowercase();
        let family = description.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or("kernel");
        let name = format!("{family}_{}", self.kernels.len());
        let recorder = Recorder::default();
        let arguments = (0..argument_count).map(|_| recorder.constant(recorder.name())).collect();
        let zero = recorder.constant(Term::Float(0.0));
        let mut lanes = WgslLanes {
            recorder: &recorder,
            arguments,
            results: vec![zero; kernel.result_count()],
            wanted,
            step_count,
            entries: Default::default(),
            host: self.host,
            reads: Default::default(),
        };
        kernel.dispatch(&mut lanes);
        let results: Vec<_> = (0..)
            .zip(lanes.results)
            .map(|(part, result)| if wanted >> part & 1 == 1 { result } else { zero })
            .collect();
        self.write_function(&name, "table: u32", &recorder, &lanes.arguments, &results);
        let printed = PrintedKernel { name, reads: lanes.reads.into_inner() };
        self.kernels.insert((kernel, step_count, wanted), printed.clone());
        printed
    }

    fn write_function(
        &mut self,
        name: &str,
        leading: &str,
        recorder: &Recorder,
        arguments: &[Expr<f32>],
        results: &[Expr<f32>],
    ) {
        let array = format!("array<f32, {}>", results.len());
        recorder.statement(&format!("return {array}({});", holes(results.len())), &terms(results));
        let own = arguments.iter().map(|argument| format!("{}: f32", argument.term));
        let parameters: Vec<_> = (!leading.is_empty()).then(|| leading.to_owned()).into_iter().chain(own).collect();
        let _ = write!(self.text, "\nfn {name}({}) -> {array} {{\n{}}}\n", parameters.join(", "), recorder.body());
    }
}

/// Each is one instruction, or calls of one function of which none reads another's result.
fn independent_runs(mut rest: &[Instruction]) -> impl Iterator<Item = &[Instruction]> {
    std::iter::from_fn(move || {
        let joins_the_run = |&next: &usize| rest[..next].iter().all(|earlier| earlier.can_run_with(&rest[next]));
        let length = 1 + (1..rest.len()).take_while(joins_the_run).count();
        rest.split_off(..length)
    })
}

fn basic_result<'r>(basic: Basic, arguments: &[Expr<'r, f32>]) -> Expr<'r, f32> {
    match basic {
        Basic::Div => arguments[0].divide_exactly(arguments[1]),
        Basic::SafeDiv => arguments[1].equals(0.0).select(0.0, arguments[0].divide_exactly(arguments[1])),
        _ => basic.dispatch(arguments),
    }
}

/// They are spelt out, since not every HLSL compiler takes what naga makes of an empty constructor.
fn zeros(count: usize) -> String {
    format!("array<f32, {count}>({})", vec!["0.0"; count].join(", "))
}

fn holes(count: usize) -> String {
    vec!["#"; count].join(", ")
}

fn terms(values: &[Expr<f32>]) -> Vec<Term> {
    values.iter().map(|value| value.term).collect()
}
