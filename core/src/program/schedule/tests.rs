use std::sync::Arc;

use crate::kernels::{Kernel, Real};
use crate::program::{Action, Builder, Float, Function, Program};

/// A costly value. Each number gives another.
fn noise(builder: &Builder, number: f32) -> Float<'_> {
    let arguments = [builder.input(0), builder.literal(1.0), builder.literal(number), builder.seed()];
    builder.kernel::<1>(Kernel::Perlin { dimensions: 1 }, &arguments)[0]
}

fn program(builder: &Builder, outputs: &[Float<'_>]) -> Arc<Program> {
    builder.pipeline(&[0, 1], outputs).unwrap().last.program
}

fn noises_in(function: &Function) -> usize {
    function.instructions.iter().filter(|instruction| matches!(instruction.action, Action::Kernel(_))).count()
}

fn noises_by_function(program: &Program) -> Vec<usize> {
    program.functions.iter().map(noises_in).collect()
}

#[test]
fn a_call_gives_all_its_results_at_once_and_only_those_that_are_read() {
    let builder = Builder::default();
    let shared = noise(&builder, 0.0);
    let values = [shared + 1.0, shared * 2.0, noise(&builder, 1.0)];
    let moved = builder.at(&values, &[builder.input(1)], builder.call_inputs());
    let program = program(&builder, &moved[..2]);
    assert_eq!(program.main().instructions.len(), 1);
    assert_eq!(noises_by_function(&program), [1, 0]);
    assert_eq!(program.functions[0].results.len(), 2);
}

#[test]
fn a_guard_takes_the_work_that_nothing_else_needs() {
    let builder = Builder::default();
    let shared = noise(&builder, 0.0);
    let layer = shared + noise(&builder, 1.0) + noise(&builder, 2.0);
    let guarded = builder.only_where(builder.input(1), &[layer, shared]);
    let program = program(&builder, &[guarded[0] + guarded[1] + shared]);
    assert_eq!(noises_by_function(&program), [2, 1]);
    assert_eq!(program.functions[0].results.len(), 1, "the shared value needs no copying");
}

#[test]
fn a_guard_round_cheap_work_leaves_no_trace() {
    let builder = Builder::default();
    let cheap = builder.input(0) * 2.0;
    let guarded = builder.only_where(builder.input(1).one_minus(), &[cheap]);
    assert_eq!(program(&builder, &guarded), program(&builder, &[cheap]));
}

#[test]
fn a_thousand_layers_nest_only_so_deep() {
    let builder = Builder::default();
    let layer_on =
        |under, number: u16| builder.only_where(builder.input(1), &[under])[0] + noise(&builder, number.into());
    let program = program(&builder, &[(1..1000).fold(noise(&builder, 0.0), layer_on)]);
    assert_eq!(program.functions.len() as u32, super::DEEPEST_GUARD + 1);
    assert_eq!(noises_by_function(&program).iter().sum::<usize>(), 1000);
}

#[test]
fn a_loop_carries_only_what_is_read_and_leaves_out_what_no_round_changes() {
    let builder = Builder::default();
    let zero = builder.literal(0.0);
    let [sum, _, _] = builder.repeat(builder.input(1), 8, [zero; 3], |round, [sum, step, unread]| {
        [sum + step * noise(&builder, 0.0), step + round, unread + noise(&builder, 1.0)]
    });
    let program = program(&builder, &[sum]);
    assert_eq!(noises_by_function(&program), [0, 1]);
    assert_eq!(program.functions[0].results.len(), 2);
}
