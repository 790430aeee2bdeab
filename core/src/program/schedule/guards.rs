//! Moves the work that only a guard's values need into a function, which is called under that guard.
//!
//! What something else needs too stays where it is, so no work is ever done twice.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tasks::{Job, Signature, Task};
use crate::program::operation::Value;

/// Less work than this, in basic operations, is not worth the copying that a call takes.
const LEAST_COST: f64 = 100.0;
/// WGSL allows a function 255.
const MOST_ARGUMENTS: usize = 128;

/// Who needs a task.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// Only the guard at this place.
    Guard(usize),
    Always,
}

/// The tasks and results of a function, with each guard turned into a call or else dropped.
pub fn extract_calls(tasks: Vec<Task>, signature: &Signature, may_call: bool) -> (Vec<Task>, Vec<Value>) {
    let mut regions = if may_call { regions(&tasks, &signature.results) } else { FxHashMap::default() };
    let given: FxHashSet<_> = signature.arguments.iter().flatten().copied().collect();
    let computed: FxHashSet<_> = tasks.iter().flat_map(|task| task.results.iter().flatten().copied()).collect();
    let is_in_register = |value: &Value| given.contains(value) || computed.contains(value);

    let mut calls = FxHashMap::default();
    regions.retain(|&guard, region| {
        let call = guarded_call(&tasks[guard], region.iter().map(|&place| &tasks[place]), is_in_register);
        call.map(|call| calls.insert(guard, call)).is_some()
    });
    let moved: FxHashSet<_> = regions.into_values().flatten().collect();

    let mut originals = FxHashMap::default();
    let original = |originals: &FxHashMap<Value, Value>, value| originals.get(&value).copied().unwrap_or(value);
    let mut kept = Vec::new();
    for (place, task) in tasks.into_iter().enumerate().filter(|(place, _)| !moved.contains(place)) {
        let call = calls.remove(&place);
        let is_from_call = |value| call.as_ref().is_some_and(|call| call.results.contains(&Some(value)));
        for (copy, of) in task.copies().filter(|(copy, _)| !is_from_call(*copy)) {
            originals.insert(copy, original(&originals, of));
        }
        let only_copies = task.copies().next().is_some();
        if let Some(mut task) = if only_copies { call } else { Some(task) } {
            task.arguments.iter_mut().for_each(|argument| *argument = original(&originals, *argument));
            kept.push(task);
        }
    }
    let results: Vec<_> = signature.results.iter().map(|&result| original(&originals, result)).collect();
    (without_unread(kept, &results), results)
}

/// For the place of each outermost guard, the places of the tasks that only it needs.
fn regions(tasks: &[Task], results: &[Value]) -> FxHashMap<usize, Vec<usize>> {
    let either = |a: Need, b: Need| if a == b { a } else { Need::Always };
    let mut needs: FxHashMap<Value, Need> = results.iter().map(|&result| (result, Need::Always)).collect();
    let mut regions: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (place, task) in tasks.iter().enumerate().rev() {
        let of_results = task.results.iter().flatten().filter_map(|result| needs.get(result).copied());
        let own = of_results.reduce(either).unwrap_or(Need::Always);
        if let Need::Guard(guard) = own {
            regions.entry(guard).or_default().push(place);
        }
        for (index, &argument) in task.arguments.iter().enumerate() {
            let is_guarded_value = task.is_guard() && index > 0;
            let need = if own == Need::Always && is_guarded_value { Need::Guard(place) } else { own };
            needs.entry(argument).and_modify(|known| *known = either(*known, need)).or_insert(need);
        }
    }
    regions
}

/// The call that does the work of the region, if that is worth one.
fn guarded_call<'t>(
    guard: &Task,
    region: impl Iterator<Item = &'t Task> + Clone,
    is_in_register: impl Fn(&Value) -> bool,
) -> Option<Task> {
    let cost = |task: &Task| if let Job::Operation(code) = task.job { code.typical_cost() } else { LEAST_COST };
    if region.clone().map(cost).sum::<f64>() < LEAST_COST {
        return None;
    }
    let inside: FxHashSet<_> = region.clone().flat_map(|task| task.results.iter().flatten().copied()).collect();
    let from_outside = region.flat_map(|task| &task.arguments).filter(|value| !inside.contains(value));
    let arguments: IndexSet<_> = from_outside.copied().filter(is_in_register).collect();
    let (results, roots): (Vec<_>, Vec<_>) = guard.copies().filter(|(_, root)| inside.contains(root)).unzip();
    (arguments.len() <= MOST_ARGUMENTS).then(|| Task {
        job: Job::GuardedCall(Signature { arguments: arguments.iter().copied().map(Some).collect(), results: roots }),
        arguments: std::iter::once(guard.arguments[0]).chain(arguments).collect(),
        results: results.into_iter().map(Some).collect(),
    })
}

/// The condition of a guard that was dropped may have no other reader.
fn without_unread(mut tasks: Vec<Task>, results: &[Value]) -> Vec<Task> {
    let mut read: FxHashSet<_> = results.iter().copied().collect();
    tasks.reverse();
    tasks.retain(|task| {
        let is_read = task.results.iter().flatten().any(|result| read.contains(result));
        if is_read {
            read.extend(&task.arguments);
        }
        is_read
    });
    tasks.reverse();
    tasks
}
