//! Erodes a terrain: rivers cut by the stream power law, what they carry settles, and steep slopes crumble.
//!
//! It starts on a coarse grid and doubles that until it has the full size. The valleys are laid out at the start, where a
//! round is cheap, and each finer grid only adds their side branches. So they are the same at any size.

use rayon::prelude::*;

use super::drainage::{Drainage, Shedding};
use super::grid::{DISTANCES, Grid};
use crate::nodes::texture::seed_table::Dice;

/// The side of the first grid.
const COARSEST: usize = 128;
/// The height of the lowest cell at the start. The highest is at 1 more.
const BASE: f32 = 1.0;
/// How many times rock slides in each round.
const SLIDES: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Climate {
    pub strength: f32,
    /// The range of the heights, as a share of the terrain's width.
    pub relief: f32,
    pub talus_slope: f32,
    pub sediment: f32,
    pub seed: u32,
}

/// One value of each for every cell. All but the change are masks from 0 to 1.
pub struct Outcome {
    /// In the units of the heights that were given.
    pub change: Vec<f32>,
    pub flow: Vec<f32>,
    pub wear: Vec<f32>,
    pub deposit: Vec<f32>,
}

pub struct Landscape {
    grid: Grid,
    climate: Climate,
    /// The heights before any erosion.
    original: Vec<f32>,
    heights: Vec<f32>,
    /// How much of each height is scree and sediment.
    loose: Vec<f32>,
    /// For each cell, the share of the land that drains through it in the end.
    catchments: Vec<f32>,
    /// The cells where water leaves.
    outlets: Vec<usize>,
}

impl Landscape {
    /// Once `is_cancelled` says so, it gives anything.
    pub fn eroded(grid: Grid, heights: &[f32], climate: Climate, is_cancelled: &dyn Fn() -> bool) -> Outcome {
        let least = heights.iter().copied().fold(f32::MAX, f32::min);
        let range = heights.iter().copied().fold(f32::MIN, f32::max) - least;
        if !range.is_normal() {
            let [change, flow, wear, deposit] = std::array::from_fn(|_| vec![0.0; grid.count()]);
            return Outcome { change, flow, wear, deposit };
        }
        let scaled = heights.iter().map(|height| (height - least) / range + BASE).collect();
        let mut outcome = Self::simulated(grid, scaled, climate, is_cancelled).outcome();
        outcome.change.iter_mut().for_each(|change| *change *= range);
        outcome
    }

    fn simulated(grid: Grid, original: Vec<f32>, climate: Climate, is_cancelled: &dyn Fn() -> bool) -> Self {
        let mut landscape = Self {
            grid,
            climate,
            heights: original.clone(),
            loose: vec![0.0; grid.count()],
            catchments: Vec::new(),
            outlets: outlets(grid, &original),
            original,
        };
        if grid.side > COARSEST {
            let coarse = Self::simulated(grid.halved(), grid.shrink(&landscape.original), climate, is_cancelled);
            let change = grid.enlarge(&coarse.change());
            landscape.heights.iter_mut().zip(change).for_each(|(height, change)| *height += change);
            landscape.loose = grid.enlarge(&coarse.loose);
        }
        let era = Era::of(grid, climate);
        let mut dice = Dice(u64::from(climate.seed) << 16 | grid.side as u64);
        let softness = softness(grid, &mut dice);
        landscape.roughen(&mut dice);
        for _ in (0..era.rounds).take_while(|_| !is_cancelled()) {
            let drainage = Drainage::of(grid, &landscape.heights, &landscape.outlets);
            let areas = drainage.catchments();
            let cut = landscape.cut(&drainage, &areas, &softness, &era);
            landscape.settle(&drainage, &areas, cut);
            (0..SLIDES).for_each(|_| landscape.crumble());
            landscape.clear_outlets();
        }
        landscape.fill_hollows();
        landscape
    }

    /// No river cuts an outlet. So an edge would be left standing as a wall, and low ground would silt up.
    fn clear_outlets(&mut self) {
        for &cell in &self.outlets {
            let inner = if self.grid.wraps { cell } else { self.grid.moved_off_edge(cell) };
            self.heights[cell] = self.original[cell].min(self.heights[cell]).min(self.heights[inner]);
            self.loose[cell] = self.loose[inner];
        }
    }

    /// Then all water gets out.
    fn fill_hollows(&mut self) {
        let drainage = Drainage::of(self.grid, &self.heights, &self.outlets);
        for ((loose, height), surface) in self.loose.iter_mut().zip(&self.heights).zip(&drainage.surface) {
            *loose += surface - height;
        }
        self.catchments = drainage.catchments();
        self.heights = drainage.surface;
    }

    fn change(&self) -> Vec<f32> {
        self.heights.iter().zip(&self.original).map(|(height, original)| height - original).collect()
    }

    /// On an even slope, water would run in parallel lines along the grid. Small bumps make it gather.
    fn roughen(&mut self, dice: &mut Dice) {
        let bump = 0.6 * self.climate.strength / self.grid.side as f32;
        self.heights.iter_mut().for_each(|height| *height = (*height + (dice.roll() - 0.5) * bump).max(BASE));
    }

    /// The height of the ground that a cell sheds to.
    fn height_below(&self, shedding: &Shedding) -> f32 {
        shedding.mean(self.grid.neighbours(shedding.cell).map(|other| self.heights[other]))
    }

    /// Lowers each cell toward those that it sheds to, by its slope and the root of its catchment. Going upstream makes
    /// that stable for any length of time (Braun and Willett, 2013). Gives how much each cell has lost.
    fn cut(&mut self, drainage: &Drainage, areas: &[f32], softness: &[f32], era: &Era) -> Vec<f32> {
        let mut lost = vec![0.0; self.grid.count()];
        for shedding @ &Shedding { cell, .. } in &drainage.upstream {
            let cells_drained = (areas[cell] * self.grid.count() as f32).min(era.most_cells_drained);
            let discharge = (cells_drained.sqrt() - 1.0).max(0.0);
            let power = era.erodibility * softness[cell] * discharge / shedding.mean(DISTANCES).max(1.0);
            lost[cell] = (self.heights[cell] - self.height_below(shedding)).max(0.0) * power / (1.0 + power);
            self.heights[cell] -= lost[cell];
            self.loose[cell] = (self.loose[cell] - lost[cell]).max(0.0);
        }
        lost
    }

    /// Carries the load downstream. Where the ground is gentle some of it settles, in step with how muddy the water is.
    fn settle(&mut self, drainage: &Drainage, areas: &[f32], mut load: Vec<f32>) {
        /// At a Sediment of 1: the steepest that a fan gets, as its rise across the whole grid.
        const FAN_RISE: f32 = 1.5;
        /// The same for how many times the mean load of the catchment's cells settles on one.
        const SETTLING: f32 = 4.0;

        let fan_fall = FAN_RISE * self.climate.sediment / self.grid.side as f32;
        for shedding @ &Shedding { cell, .. } in drainage.upstream.iter().rev() {
            let room = (self.height_below(shedding) + fan_fall - self.heights[cell]).max(0.0);
            let muddiness = load[cell] / (areas[cell] * self.grid.count() as f32);
            let settled = (muddiness * SETTLING * self.climate.sediment).min(room).min(load[cell]);
            self.heights[cell] += settled;
            self.loose[cell] += settled;
            shedding.shed(load[cell] - settled, self.grid, &mut load);
        }
    }

    /// Rock slides from each cell to any neighbour that lies more steeply below it than the talus does.
    fn crumble(&mut self) {
        /// How much of the excess moves at a time. More would overshoot.
        const RATE: f32 = 0.1;
        /// Soil creeps down gentler slopes too, this much more slowly.
        const CREEP: f32 = 0.02;

        let stable_fall = self.climate.talus_slope / self.climate.relief / self.grid.side as f32;
        let gain = |cell: usize| {
            let flows = self.grid.neighbours(cell).into_iter().zip(DISTANCES).map(|(other, distance)| {
                let rise = self.heights[other] - self.heights[cell];
                let stable = stable_fall * distance;
                rise - rise.clamp(-stable, stable) * (1.0 - CREEP)
            });
            flows.sum::<f32>() * RATE
        };
        let gains: Vec<_> = (0..self.grid.count()).into_par_iter().map(gain).collect();
        for ((height, loose), gain) in self.heights.iter_mut().zip(&mut self.loose).zip(gains) {
            *height += gain;
            *loose = (*loose + gain).max(0.0);
        }
    }

    fn outcome(self) -> Outcome {
        let change = self.change();
        let saturating = |depth: f32, typical: f32| 1.0 - (-depth.max(0.0) / typical).exp();
        Outcome {
            flow: self
                .catchments
                .iter()
                .map(|area| ((area / RILL).ln() / (RIVER / RILL).ln()).clamp(0.0, 1.0))
                .collect(),
            wear: change.iter().map(|change| saturating(-change, 0.15)).collect(),
            deposit: self.loose.iter().map(|&depth| saturating(depth, 0.004)).collect(),
            change,
        }
    }
}

/// The catchments at which the flow mask is 0 and 1, as shares of the terrain.
const RILL: f32 = 1e-5;
const RIVER: f32 = 1e-2;

/// How the rivers work on one of the grids.
struct Era {
    rounds: u32,
    erodibility: f32,
    /// A larger river cuts no faster than one that drains this many cells. On a fine grid, that leaves the valleys alone.
    most_cells_drained: f32,
}

impl Era {
    fn of(grid: Grid, climate: Climate) -> Self {
        let rounds = match grid.side {
            ..=COARSEST => 30,
            256 => 12,
            512 => 5,
            _ => 2,
        };
        let (time, most_cells_drained) = if grid.side <= COARSEST { (2.5, f32::MAX) } else { (3.0, 40.0) };
        Self { rounds, erodibility: time * climate.strength / rounds as f32, most_cells_drained }
    }
}

/// How easily each cell is cut, round 1. Hard spots turn the rivers aside.
fn softness(grid: Grid, dice: &mut Dice) -> Vec<f32> {
    grid.enlarge(&Vec::from_iter((0..grid.halved().count()).map(|_| 1.0 + (dice.roll() - 0.5) * 1.2)))
}

/// The edge, or on a grid that has none, the lowest ground.
fn outlets(grid: Grid, heights: &[f32]) -> Vec<usize> {
    /// The share of a grid that wraps which counts as its lowest ground.
    const SEA: f32 = 0.01;

    let mut cells: Vec<_> = (0..grid.count()).collect();
    if grid.wraps {
        let count = (grid.count() as f32 * SEA) as usize;
        cells.select_nth_unstable_by(count, |&a, &b| heights[a].total_cmp(&heights[b]).then(a.cmp(&b)));
        cells.truncate(count);
    } else {
        cells.retain(|&cell| grid.is_at_edge(cell));
    }
    cells
}
