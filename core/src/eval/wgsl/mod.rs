//! Prints a program as WGSL, from the same kernel source that the CPU runs.

mod lanes;
mod recorder;

use std::fmt::Write;

use indexmap::IndexMap;

use lanes::WgslLanes;
use recorder::{Expr, PRELUDE, Recorder, Term};

use crate::kernels::{Kernel, Mask, Real};
use crate::program::{Action, Basic, Function, KernelUse, Program, Slot};

/// The name of the function from the program's inputs to an array of its outputs.
pub const ENTRY: &str = "evaluate";

/// A WGSL literal.
pub fn float(value: f32) -> String {
    Term::Float(value).to_string()
}

/// The program's functions and kernels, [`ENTRY`] last.
///
/// The rest of the shader must define `fn table_entry(table: u32, column: f32, row: f32) -> vec4f`
/// if there are tables, and `fn image_texel(image: u32, column: f32, row: f32, level: f32) -> vec4f`
/// if there are images. It must also define `fn uniform_value(index: u32) -> f32`, unless the
/// `uniforms` are given here to be written in as constants.
pub fn print(program: &Program, uniforms: Option<&[f32]>) -> String {
    let mut printer = Printer { program, uniforms, kernels: IndexMap::new(), text: PRELUDE.to_owned() };
    for (index, function) in program.functions.iter().enumerate() {
        let name = if index + 1 == program.functions.len() { ENTRY.to_owned() } else { format!("elsewhere_{index}") };
        printer.function(&name, function);
    }
    printer.text
}

struct Printer<'a> {
    program: &'a Program,
    uniforms: Option<&'a [f32]>,
    /// Each kernel is printed once for each set of results that is asked of it.
    kernels: IndexMap<(Kernel, usize, u32), String>,
    text: String,
}

impl Printer<'_> {
    fn function(&mut self, name: &str, function: &Function) {
        let recorder = Recorder::default();
        let mut registers: Vec<Expr<f32>> =
            (0..function.register_count).map(|_| recorder.constant(recorder.name())).collect();
        let arguments = registers[..function.argument_count as usize].to_vec();
        for instruction in &function.instructions {
            let values: Vec<_> =
                instruction.arguments.iter().map(|&slot| self.value(&recorder, &registers, slot)).collect();
            let callee = match instruction.action {
                Action::Basic(basic) => {
                    let result = match basic {
                        Basic::Div => values[0].divide_exactly(values[1]),
                        Basic::SafeDiv => values[1].equals(0.0).select(0.0, values[0].divide_exactly(values[1])),
                        _ => basic.dispatch(values.as_slice()),
                    };
                    instruction.results.iter().flatten().for_each(|&register| registers[register as usize] = result);
                    continue;
                }
                Action::Kernel(used) => {
                    format!("{}({}u, ", self.kernel(used, values.len(), instruction.wanted()), used.table.unwrap_or(0))
                }
                Action::Fetch { table } => format!("table_entry({table}u, "),
                Action::Texel { image } => format!("image_texel({image}u, "),
                Action::Call { function } => format!("elsewhere_{function}("),
            };
            let call = recorder.define::<()>(&format!("{callee}{})", holes(values.len())), &terms(&values));
            for (part, register) in instruction.results.iter().enumerate() {
                if let Some(register) = register {
                    registers[*register as usize] = recorder.define(&format!("#[{part}]"), &[call.term]);
                }
            }
        }
        let results: Vec<_> = function.results.iter().map(|&slot| self.value(&recorder, &registers, slot)).collect();
        self.finish(name, "", &recorder, &arguments, &results);
    }

    fn value<'r>(&self, recorder: &'r Recorder, registers: &[Expr<'r, f32>], slot: Slot) -> Expr<'r, f32> {
        match (slot, self.uniforms) {
            (Slot::Register(index), _) => registers[index as usize],
            (Slot::Literal(index), _) => {
                recorder.constant(Term::Float(f32::from_bits(self.program.literals[index as usize])))
            }
            (Slot::Uniform(index), Some(values)) => recorder.constant(Term::Float(values[index as usize])),
            (Slot::Uniform(index), None) => recorder.define(&format!("uniform_value({index}u)"), &[]),
        }
    }

    fn kernel(
        &mut self,
        KernelUse { kernel, step_count, .. }: KernelUse,
        argument_count: usize,
        wanted: u32,
    ) -> String {
        if let Some(name) = self.kernels.get(&(kernel, step_count, wanted)) {
            return name.clone();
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
        };
        kernel.dispatch(&mut lanes);
        let results: Vec<_> = (0..)
            .zip(lanes.results)
            .map(|(part, result)| if wanted >> part & 1 == 1 { result } else { zero })
            .collect();
        self.finish(&name, "table: u32, ", &recorder, &lanes.arguments, &results);
        self.kernels.insert((kernel, step_count, wanted), name.clone());
        name
    }

    fn finish(
        &mut self,
        name: &str,
        first_parameters: &str,
        recorder: &Recorder,
        arguments: &[Expr<f32>],
        results: &[Expr<f32>],
    ) {
        let array = format!("array<f32, {}>", results.len());
        recorder.statement(&format!("return {array}({});", holes(results.len())), &terms(results));
        let parameters: Vec<_> = arguments.iter().map(|argument| format!("{}: f32", argument.term)).collect();
        let _ = write!(
            self.text,
            "\nfn {name}({first_parameters}{}) -> {array} {{\n{}}}\n",
            parameters.join(", "),
            recorder.body()
        );
    }
}

fn holes(count: usize) -> String {
    vec!["#"; count].join(", ")
}

fn terms(values: &[Expr<f32>]) -> Vec<Term> {
    values.iter().map(|value| value.term).collect()
}
