//! The height that each bumped normal came from, so that a material whose relief is a Bump has a height map too.

use std::cell::RefCell;

use crate::kernels::Real;
use crate::program::{Float, Vector};

/// Normals and their heights, in the order that they were made.
#[derive(Default)]
pub struct Reliefs<'p>(RefCell<Vec<(Vector<'p>, Float<'p>)>>);

impl<'p> Reliefs<'p> {
    /// Says that `normal` is that of a surface which stands this high.
    pub fn record(&self, normal: Vector<'p>, height: Float<'p>) {
        self.0.borrow_mut().push((normal, height));
    }

    /// The height that a normal shows, unless no Bump has a part in it.
    ///
    /// Of a normal that was calculated from several Bumps in some other way, it is the sum of theirs.
    pub fn height_of(&self, normal: Vector<'p>) -> Option<Float<'p>> {
        let known = self.0.borrow();
        if let Some((_, height)) = known.iter().rfind(|(other, _)| other.is(normal)) {
            return Some(*height);
        }
        let builder = normal.0[0].origin();
        let mut outermost: Vec<(Vector<'p>, Float<'p>)> = Vec::new();
        for &(bumped, height) in known.iter().rev().filter(|(bumped, _)| !bumped.is_uniform()) {
            let is_part_of = |whole: Vector<'p>| bumped.0.iter().any(|&axis| builder.depends_on(&whole.0, axis));
            if is_part_of(normal) && !outermost.iter().any(|(outer, _)| is_part_of(*outer)) {
                outermost.push((bumped, height));
            }
        }
        outermost.into_iter().map(|(_, height)| height).reduce(|sum, height| sum + height)
    }

    /// Says that `mixed` lies between two normals by this factor.
    pub fn record_mix(&self, mixed: Vector<'p>, normals: [Vector<'p>; 2], factor: Float<'p>) {
        let heights = normals.map(|normal| self.height_of(normal));
        if heights.iter().any(Option::is_some) {
            let [from, to] = heights.map(|height| height.unwrap_or(factor.lift(0.0)));
            self.record(mixed, from.blend(to, factor));
        }
    }
}
