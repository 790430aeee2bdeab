//! Walks from a value back to what it is made from.

use std::collections::{BTreeSet, HashSet};

use super::facts::{Axis, is_significant};
use super::operation::{Code, RasterId, Value, operation_of};
use super::{Basic, Builder, Float};

/// A value that a walk has come to, and how it got there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Visit {
    value: Value,
    /// It is evaluated inside one tile only, where only time has to repeat.
    is_within_tile: bool,
    /// It is evaluated at another point than the roots are: in a call, or for a filter.
    is_elsewhere: bool,
}

impl Builder {
    pub(super) fn operation_of<'p>(&'p self, value: Float<'p>) -> (Code, Vec<Float<'p>>) {
        let operations = self.operations.borrow();
        let operation = operation_of(&operations, value.value);
        (operation.code, operation.arguments.iter().map(|&argument| self.float(argument)).collect())
    }

    /// What an operation evaluates at other points: a call's function, or what a raster is made from.
    pub(super) fn evaluated_elsewhere(&self, code: Code) -> Vec<Value> {
        match code {
            Code::At { root, .. } => vec![root],
            _ => code.raster().map_or(Vec::new(), |raster| self.sources_of(raster)),
        }
    }

    /// The roots and the values that they take at their own point, as far as those vary and lie outside loops.
    /// Each follows its arguments.
    pub fn varying_sources<'p>(&'p self, roots: &[Float<'p>]) -> Vec<Float<'p>> {
        let mut found = BTreeSet::new();
        let mut pending = roots.to_vec();
        while let Some(value) = pending.pop() {
            if !value.is_uniform() && found.insert(value.value) {
                pending.extend(self.operation_of(value).1);
            }
        }
        found.into_iter().filter(|&value| self.facts(value).loops == 0).map(|value| self.float(value)).collect()
    }

    /// The width and height of the largest image that the roots are made from.
    pub fn largest_image_in<'p>(&'p self, roots: &[Float<'p>]) -> Option<[u32; 2]> {
        let size_of = |visit: Visit| match self.code(visit.value)?.raster()? {
            RasterId::Image(image) => {
                let bindings = self.bindings.borrow();
                let full = bindings.images[image as usize].full();
                Some([full.width, full.height])
            }
            RasterId::Made { .. } => None,
        };
        self.walk(roots, |_| true).into_iter().filter_map(size_of).max_by_key(|[width, height]| width * height)
    }

    /// Whether any of the roots is made from `source`, at whatever point.
    pub fn depends_on<'p>(&'p self, roots: &[Float<'p>], source: Float<'p>) -> bool {
        let mut seen = HashSet::new();
        let mut pending = roots.to_vec();
        while let Some(value) = pending.pop() {
            if value.is(source) {
                return true;
            }
            // An operation comes after all that it is made from.
            if value.value.operation > source.value.operation && seen.insert(value.value) {
                let (code, arguments) = self.operation_of(value);
                pending.extend(arguments);
                pending.extend(self.evaluated_elsewhere(code).into_iter().map(|value| self.float(value)));
            }
        }
        false
    }

    /// Everything that has a say in the roots, with the parameters as they are now. The walk does not go past a value
    /// at the roots' own point that `follows` refuses.
    fn walk<'p>(&'p self, roots: &[Float<'p>], follows: impl Fn(Float<'p>) -> bool) -> Vec<Visit> {
        let start = |root: &Float<'p>| Visit { value: root.value, is_within_tile: false, is_elsewhere: false };
        let mut pending: Vec<_> = roots.iter().map(start).collect();
        let mut seen = HashSet::new();
        let mut visits = Vec::new();
        while let Some(visit) = pending.pop() {
            let value = self.float(visit.value);
            if !seen.insert(visit) || !visit.is_elsewhere && !follows(value) {
                continue;
            }
            visits.push(visit);
            let (code, mut arguments) = self.operation_of(value);
            if code == Code::Basic(Basic::Select)
                && let Some(condition) = arguments[0].constant_along(Axis::Time)
            {
                arguments = vec![arguments[if is_significant(condition) { 1 } else { 2 }]];
            }
            let next =
                Visit { is_within_tile: visit.is_within_tile || code == Code::Basic(Basic::WithinTile), ..visit };
            pending.extend(arguments.iter().map(|argument| Visit { value: argument.value, ..next }));
            pending.extend(self.evaluated_elsewhere(code).into_iter().map(|value| Visit {
                value,
                is_elsewhere: true,
                ..next
            }));
        }
        visits
    }

    /// The owners of the operations that may keep these values from repeating along an axis.
    ///
    /// Only ways through values that `follows` accepts are counted.
    pub fn breaks<'p>(&'p self, roots: &[Float<'p>], axis: Axis, follows: impl Fn(Float<'p>) -> bool) -> Vec<u32> {
        let visits = self.walk(roots, follows).into_iter().filter(|visit| axis == Axis::Time || !visit.is_within_tile);
        let breaks = visits.flat_map(|visit| self.facts(visit.value).breaks.clone());
        breaks.filter(|(broken, _)| *broken == axis).map(|(_, owner)| owner).collect()
    }

    /// The values upstream of the roots that are laid side by side with themselves, and so have to tile as the roots do:
    /// the inputs of filters, and what a Transform repeats.
    pub fn repeated_sources<'p>(&'p self, roots: &[Float<'p>]) -> Vec<Float<'p>> {
        let across_tiles = self.walk(roots, |_| true).into_iter().filter(|visit| !visit.is_within_tile);
        let sources = across_tiles.flat_map(|visit| match self.operation_of(self.float(visit.value)).0 {
            Code::At { root, .. } if self.code(root) != Some(Code::Basic(Basic::RequirePeriodic)) => Vec::new(),
            code => self.evaluated_elsewhere(code),
        });
        sources.collect::<indexmap::IndexSet<_>>().into_iter().map(|value| self.float(value)).collect()
    }
}
