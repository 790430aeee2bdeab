//! Finds the islands of a mask. Texels that share a side are of one island, and so are those that face each other across
//! the edge of a tile that wraps.

use std::ops::Range;

use glam::{IVec2, ivec2};

use crate::raster::Plane;

/// Texels of the mask that lie side by side in one row.
#[derive(Clone)]
pub struct Run {
    pub row: usize,
    pub columns: Range<usize>,
    pub island: usize,
}

/// The box round an island, in texels from the upper left. It may reach out of the tile.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: IVec2,
    pub high: IVec2,
}

pub struct Islands {
    /// Row after row.
    pub runs: Vec<Run>,
    pub bounds: Vec<Bounds>,
}

impl Islands {
    /// Of whatever is above 0.
    pub fn of(mask: &Plane) -> Self {
        let [width, height] = mask.size();
        let mut runs = Vec::new();
        let rows: Vec<_> = (0..height).map(|row| add_runs(&mut runs, mask, row)).collect();

        let mut sets = Sets::new(runs.len());
        for [upper, lower] in rows.array_windows() {
            join_rows(&mut sets, &runs, upper.clone(), lower.clone(), IVec2::ZERO);
        }
        if mask.wraps {
            join_rows(&mut sets, &runs, rows[height - 1].clone(), rows[0].clone(), IVec2::Y);
            for row in rows.iter().filter(|row| !row.is_empty()) {
                if runs[row.start].columns.start == 0 && runs[row.end - 1].columns.end == width {
                    sets.join(row.end - 1, row.start, IVec2::X);
                }
            }
        }

        let tile = ivec2(width as i32, height as i32);
        let mut island_of_root = vec![None; runs.len()];
        let mut bounds: Vec<Bounds> = Vec::new();
        for (number, run) in runs.iter_mut().enumerate() {
            let (root, tiles_away) = sets.root_of(number);
            let low = ivec2(run.columns.start as i32, run.row as i32) + tiles_away * tile;
            let high = low + ivec2(run.columns.len() as i32, 1);
            run.island = *island_of_root[root].get_or_insert_with(|| {
                bounds.push(Bounds { low, high });
                bounds.len() - 1
            });
            let known = bounds[run.island];
            bounds[run.island] = Bounds { low: known.low.min(low), high: known.high.max(high) };
        }
        Self { runs, bounds }
    }
}

/// Gives the numbers of the row's runs.
fn add_runs(runs: &mut Vec<Run>, mask: &Plane, row: usize) -> Range<usize> {
    let first = runs.len();
    let mut start = 0;
    for alike in mask.row(row as isize).chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
        if alike[0] > 0.0 {
            runs.push(Run { row, columns: start..start + alike.len(), island: 0 });
        }
        start += alike.len();
    }
    first..runs.len()
}

/// Joins the runs of two rows that touch. The lower row lies `tiles_away` from the upper.
fn join_rows(sets: &mut Sets, runs: &[Run], mut upper: Range<usize>, mut lower: Range<usize>, tiles_away: IVec2) {
    while !upper.is_empty() && !lower.is_empty() {
        let [above, below] = [&runs[upper.start].columns, &runs[lower.start].columns];
        if above.start < below.end && below.start < above.end {
            sets.join(upper.start, lower.start, tiles_away);
        }
        if above.end < below.end { upper.start += 1 } else { lower.start += 1 }
    }
}

/// Union-find, in which each member also knows which tile it lies in, as seen from its parent.
struct Sets {
    parents: Vec<(usize, IVec2)>,
}

impl Sets {
    fn new(count: usize) -> Self {
        Self { parents: (0..count).map(|member| (member, IVec2::ZERO)).collect() }
    }

    /// The root of a member's set, and how many tiles from that the member lies.
    fn root_of(&mut self, mut member: usize) -> (usize, IVec2) {
        let mut tiles_away = IVec2::ZERO;
        while self.parents[member].0 != member {
            // Each member on the way is hung from its grandparent, which keeps the next search short.
            let (parent, to_parent) = self.parents[member];
            let (grandparent, to_grandparent) = self.parents[parent];
            self.parents[member] = (grandparent, to_parent + to_grandparent);
            tiles_away += to_parent + to_grandparent;
            member = grandparent;
        }
        (member, tiles_away)
    }

    /// Says that `second` touches `first` if it is moved by whole tiles.
    fn join(&mut self, first: usize, second: usize, moved: IVec2) {
        let (first_root, first_away) = self.root_of(first);
        let (second_root, second_away) = self.root_of(second);
        let between_roots = first_away + moved - second_away;
        if first_root < second_root {
            self.parents[second_root] = (first_root, between_roots);
        } else if second_root < first_root {
            self.parents[first_root] = (second_root, -between_roots);
        }
    }
}
