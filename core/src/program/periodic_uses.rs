//! Collects the periodic functions of a program as it is built, for [`super::joint_fit`] to round together.

use std::collections::HashSet;

use glam::DVec4;

use super::facts::Axis;
use super::joint_fit::{JointFit, PeriodicUse};
use super::operation::Code;
use super::period::NEGLIGIBLE;
use super::{Builder, Float};

/// Space and time are fitted apart, so that a loop never changes the tile.
const SPACE_AND_TIME: [DVec4; 2] = [DVec4::new(1.0, 1.0, 0.0, 0.0), DVec4::Z];

impl Builder {
    /// Records a periodic function of each component of the point. Gives the whole steps that the joint fit has for
    /// them, if it has any, in the form of `alone`: the whole steps along `axes` that the point is rounded to by itself.
    pub(super) fn kept_in_step<'p>(
        &'p self,
        point: &[Float<'p>],
        period: f32,
        axes: &[Axis],
        alone: &[DVec4],
    ) -> Option<Vec<DVec4>> {
        let period = f64::from(period);
        let mut together = alone.to_vec();
        for (index, &component) in point.iter().enumerate() {
            let steps = Axis::ALL.map(|axis| component.step(axis).unwrap_or(0.0));
            let frequency = glam::DVec3::from(steps).extend(0.0) / period;
            let mut own_whole = DVec4::ZERO;
            for (axis, step) in axes.iter().zip(alone) {
                own_whole[*axis as usize] = step[index];
            }
            let is_rounded = component.wrapped().has_steps();
            for part in SPACE_AND_TIME {
                let frequency = frequency * part;
                // A cell's index modulo more cells than the tile has is just that index.
                let least = if is_rounded { NEGLIGIBLE } else { 1.0 };
                if !frequency.is_finite() || frequency.length() < least {
                    continue;
                }
                self.periodic_uses.borrow_mut().push(PeriodicUse {
                    owner: self.owner(),
                    frequency,
                    period: period.abs(),
                    alone: is_rounded.then_some(own_whole * part),
                    lineage: self.lineage(component),
                });
                if let Some(whole) = self.joint_fit.whole(self.owner(), frequency).filter(|_| is_rounded) {
                    for (axis, step) in axes.iter().zip(&mut together).filter(|(axis, _)| part[**axis as usize] != 0.0)
                    {
                        step[index] = whole[*axis as usize];
                    }
                }
            }
        }
        (together != alone).then_some(together)
    }

    /// The coordinate, and the operations between it and the program's own inputs.
    fn lineage<'p>(&'p self, coordinate: Float<'p>) -> HashSet<u32> {
        /// Relatives that are further apart than this are not meant to be in step.
        const MOST: usize = 256;

        let mut lineage = HashSet::from([coordinate.value.operation]);
        let mut pending = vec![coordinate];
        while let Some(value) = pending.pop().filter(|_| lineage.len() < MOST) {
            for argument in self.operation_of(value).1.into_iter().filter(|argument| argument.has_steps()) {
                let is_input = matches!(self.code(argument.value), Some(Code::Input(_) | Code::Parameter(_)));
                if !is_input && lineage.insert(argument.value.operation) {
                    pending.push(argument);
                }
            }
        }
        lineage
    }

    /// How many periodic functions have been recorded.
    pub fn periodic_use_count(&self) -> usize {
        self.periodic_uses.borrow().len()
    }

    /// Rounds all the periodic functions together. The first `leading` come out as if the rest were not there.
    pub fn fit_jointly(&self, leading: usize) -> JointFit {
        JointFit::new(&self.periodic_uses.borrow(), leading)
    }
}
