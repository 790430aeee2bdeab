//! Where water goes: every hollow is filled until it spills, and then each cell sheds to its lower neighbours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::grid::{DISTANCES, Grid};
use crate::nodes::texture::seed_table::Dice;

/// A hollow is filled to a plain that rises by about this much across the whole grid.
const PLAIN_RISE: f32 = 0.05;

/// How far a cell of a plain stands above the one that it drains to. It differs at random, so that rivers wind there.
fn fall_on_plain(grid: Grid, cell: usize) -> f32 {
    PLAIN_RISE / grid.side as f32 * Dice(cell as u64).roll().powi(2).max(0.02) * 4.0
}

pub struct Drainage {
    grid: Grid,
    /// The height of the ground, with its hollows filled.
    pub surface: Vec<f32>,
    /// The cells that are no outlets, each after all that it sheds to.
    pub upstream: Vec<Shedding>,
}

/// A cell, and the share of its water that each of its neighbours gets.
pub struct Shedding {
    pub cell: usize,
    pub shares: [f32; 8],
}

impl Shedding {
    /// Steep ways get far more than gentle ones. So rivers gather, but are not bound to the eight directions of the grid.
    fn of(cell: usize, grid: Grid, surface: &[f32]) -> Self {
        let neighbours = grid.neighbours(cell);
        let slopes: [f32; 8] =
            std::array::from_fn(|way| (surface[cell] - surface[neighbours[way]]).max(0.0) / DISTANCES[way]);
        let steepest = slopes.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let weights = slopes.map(|slope| (slope / steepest).powi(4));
        let total: f32 = weights.iter().sum();
        Self { cell, shares: weights.map(|weight| weight / total.max(1.0)) }
    }

    /// The mean of some values of its neighbours, by how much water each gets.
    pub fn mean(&self, values: [f32; 8]) -> f32 {
        values.iter().zip(&self.shares).map(|(value, share)| value * share).sum()
    }

    /// Adds its share of `amount` to each neighbour's total.
    pub fn shed(&self, amount: f32, grid: Grid, totals: &mut [f32]) {
        grid.neighbours(self.cell)
            .into_iter()
            .zip(self.shares)
            .for_each(|(below, share)| totals[below] += amount * share);
    }
}

impl Drainage {
    /// This is the Priority-Flood of Barnes, Lehman and Mulla (2014). The heights must be positive.
    pub fn of(grid: Grid, heights: &[f32], outlets: &[usize]) -> Self {
        // Positive floats are in the order of their bits.
        let entry = |height: f32, cell: usize| Reverse(u64::from(height.to_bits()) << 32 | cell as u64);
        let mut surface = vec![f32::INFINITY; grid.count()];
        outlets.iter().for_each(|&cell| surface[cell] = heights[cell]);
        let mut shore: BinaryHeap<_> = outlets.iter().map(|&cell| entry(heights[cell], cell)).collect();
        let mut is_outlet = vec![false; grid.count()];
        outlets.iter().for_each(|&cell| is_outlet[cell] = true);

        let mut order = Vec::with_capacity(grid.count());
        while let Some(Reverse(lowest)) = shore.pop() {
            let cell = lowest as u32 as usize;
            if !is_outlet[cell] {
                order.push(cell);
            }
            for next in grid.neighbours(cell) {
                if surface[next] == f32::INFINITY {
                    surface[next] = heights[next].max(surface[cell] + fall_on_plain(grid, next));
                    shore.push(entry(surface[next], next));
                }
            }
        }
        let upstream = order.into_par_iter().map(|cell| Shedding::of(cell, grid, &surface)).collect();
        Self { grid, surface, upstream }
    }

    /// For each cell, the share of all the land that drains through it.
    pub fn catchments(&self) -> Vec<f32> {
        let mut areas = vec![1.0 / self.grid.count() as f32; self.grid.count()];
        for shedding in self.upstream.iter().rev() {
            shedding.shed(areas[shedding.cell], self.grid, &mut areas);
        }
        areas
    }
}
