//! Estimates how much nested calls multiply the work, and chooses the values that rasters should stand in for.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::Builder;
use super::facts::Facts;
use super::operation::{Code, FIRST_CALL_INPUT, Operation, U_AND_V, Value, members, operation_of};
use super::schedule::STAGE_LIMIT;

/// A value is resampled once its calls make it this many times as costly as doing each of its operations once.
const MOST_REPETITION: f64 = 8.0;
/// It is also resampled once its calls nest this deep, which is well inside the limit.
const DEEPEST_CALL: u32 = 32;
/// What storing a texel and reading it back cost, in basic operations.
const RASTER_COST: f64 = 60.0;
/// Any greater cost counts as this, so that it need not be worked out.
const HOPELESS: f64 = 1e15;

/// The choice, with the cost of a sample before and after it, in basic operations.
pub struct Cuts {
    /// The values of each stage, upstream first.
    pub stages: Vec<Vec<Value>>,
    pub exact_cost: f64,
    pub resampled_cost: f64,
}

/// Every value that the roots are made from, at whatever point and through whatever raster.
pub fn everything_behind(builder: &Builder, roots: &[Value]) -> BTreeSet<Value> {
    let mut found = BTreeSet::new();
    let mut pending = roots.to_vec();
    let operations = builder.operations.borrow();
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            let operation = operation_of(&operations, value);
            pending.extend(&operation.arguments);
            pending.extend(builder.evaluated_elsewhere(operation.code));
        }
    }
    found
}

/// None if nothing is worth resampling, or if too much is.
pub fn choose_cuts(builder: &Builder, outputs: &[Value]) -> Option<Cuts> {
    let resamplable = builder.resamplable.borrow();
    if resamplable.is_empty() {
        return None;
    }
    let operations = &*builder.operations.borrow();
    let everything = everything_behind(builder, outputs);
    let calls = calls_among(operations, &everything);
    let in_stamps = everything_behind(builder, &stamps(operations, &calls));
    // A raster is made outside any call, so it cannot follow what a stamp's caller says.
    let may_cut = |value: &Value| {
        let inputs = operations[value.operation as usize].inputs;
        let reads_call_inputs_in_a_stamp = inputs >> FIRST_CALL_INPUT != 0 && in_stamps.contains(value);
        resamplable.contains(value) && inputs & U_AND_V == U_AND_V && !reads_call_inputs_in_a_stamp
    };

    let mut exact = Estimate::new(operations);
    let mut resampled = Estimate::new(operations);
    let mut stages = Vec::new();
    let mut cost_of_stages = 0.0;
    for call in &calls {
        exact.add(call);
        let uncut: Vec<_> =
            call.roots.iter().copied().filter(|root| may_cut(root) && !resampled.cut.contains(root)).collect();
        let load = resampled.load(&uncut);
        if load.call_depth >= DEEPEST_CALL || load.cost > MOST_REPETITION * resampled.cost_without_repetition(&uncut) {
            if stages.len() == STAGE_LIMIT {
                return None;
            }
            cost_of_stages += load.cost + RASTER_COST * uncut.len() as f64;
            resampled.cut.extend(&uncut);
            stages.push(uncut);
        }
        resampled.add(call);
    }

    let rasters = everything.iter().filter_map(|&value| operation_of(operations, value).code.raster());
    let filter_inputs: BTreeSet<_> = rasters.map(|raster| builder.sources_of(raster)).collect();
    let total = |estimate: &Estimate<'_>| {
        estimate.load(outputs).cost + filter_inputs.iter().map(|input| estimate.load(input).cost).sum::<f64>()
    };
    (!stages.is_empty()).then(|| Cuts {
        stages,
        exact_cost: total(&exact),
        resampled_cost: total(&resampled) + cost_of_stages,
    })
}

/// One call, as a node has recorded it.
struct Call {
    results: Vec<Value>,
    roots: Vec<Value>,
}

/// Each comes after those that it depends on.
fn calls_among(operations: &IndexMap<Operation, Facts>, values: &BTreeSet<Value>) -> Vec<Call> {
    let mut calls: Vec<Call> = Vec::new();
    for &value in values {
        let operation = operation_of(operations, value);
        let Code::At { root, .. } = operation.code else { continue };
        let is_same_call = |call: &&mut Call| {
            let first = call.results[0];
            root < first && operation_of(operations, first).arguments == operation.arguments
        };
        match calls.last_mut().filter(is_same_call) {
            Some(call) => {
                call.results.push(value);
                call.roots.push(root);
            }
            None => calls.push(Call { results: vec![value], roots: vec![root] }),
        }
    }
    calls
}

/// The values that are called as a Scatter's stamp or a Transform's copy is: with other call inputs than the caller's own.
fn stamps(operations: &IndexMap<Operation, Facts>, calls: &[Call]) -> Vec<Value> {
    let is_stamp = |call: &&Call| {
        let operation = operation_of(operations, call.results[0]);
        let Code::At { inputs, .. } = operation.code else { return false };
        members(inputs).zip(&operation.arguments).any(|(input, &argument)| {
            input >= FIRST_CALL_INPUT && operation_of(operations, argument).code != Code::Input(input as u32)
        })
    };
    calls.iter().filter(is_stamp).flat_map(|call| call.roots.iter().copied()).collect()
}

#[derive(Clone, Copy, Default)]
struct Load {
    cost: f64,
    call_depth: u32,
}

/// What values cost, if those that are `cut` come from rasters.
///
/// A loop counts as one round. The costly part of a round is a call, which its guard mostly skips.
struct Estimate<'a> {
    operations: &'a IndexMap<Operation, Facts>,
    cut: HashSet<Value>,
    /// For each result of a call: the call's first result, and the load of its function.
    calls: HashMap<Value, (Value, Load)>,
}

impl<'a> Estimate<'a> {
    fn new(operations: &'a IndexMap<Operation, Facts>) -> Self {
        Self { operations, cut: HashSet::new(), calls: HashMap::new() }
    }

    fn add(&mut self, call: &Call) {
        let load = self.load(&call.roots);
        self.calls.extend(call.results.iter().map(|&result| (result, (call.results[0], load))));
    }

    fn load(&self, roots: &[Value]) -> Load {
        let mut total = Load::default();
        let mut counted = HashSet::new();
        self.walk(roots, false, |value, own_cost| {
            total.cost += own_cost;
            let call = self.calls.get(&value).filter(|_| !self.cut.contains(&value));
            if let Some((_, callee)) = call.filter(|(first, _)| counted.insert(*first)) {
                total.cost += callee.cost;
                total.call_depth = total.call_depth.max(callee.call_depth + 1);
            }
            total.cost < HOPELESS
        });
        Load { cost: total.cost.min(HOPELESS), ..total }
    }

    fn cost_without_repetition(&self, roots: &[Value]) -> f64 {
        let mut total = 0.0;
        self.walk(roots, true, |_, own_cost| {
            total += own_cost;
            true
        });
        total
    }

    /// Visits each operation that varies, with its own cost, for as long as `visit` gives true.
    fn walk(&self, roots: &[Value], enters_calls: bool, mut visit: impl FnMut(Value, f64) -> bool) {
        let mut seen = HashSet::new();
        let mut pending = roots.to_vec();
        while let Some(value) = pending.pop() {
            if self.operations[value.operation as usize].inputs == 0 || !seen.insert(value.operation) {
                continue;
            }
            let operation = operation_of(self.operations, value);
            let is_cut = self.cut.contains(&value);
            if !visit(value, if is_cut { RASTER_COST / 2.0 } else { operation.code.typical_cost() }) {
                return;
            }
            if !is_cut {
                pending.extend(&operation.arguments);
                if let (Code::At { root, .. }, true) = (operation.code, enters_calls) {
                    pending.push(root);
                }
            }
        }
    }
}
