//! Which rim of an island lies nearest to each part of an atlas, so that the space between islands can be filled.

use glam::{DVec2, IVec2};

/// The cells along a side. Near an island its padding is exact, and further out nobody sees the difference.
const CELLS: i32 = 192;

/// A straight piece of a rim, by its ends.
pub type Segment = [DVec2; 2];

/// How far along a segment its nearest point lies, from 0 to 1, and how far away that is.
pub fn nearest_on([from, to]: Segment, point: DVec2) -> (f64, f64) {
    let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    (along, point.distance(from.lerp(to, along)))
}

pub struct Gutter {
    cell_size: DVec2,
    /// For each cell, row after row, the number of a segment.
    nearest: Vec<Option<u32>>,
}

impl Gutter {
    /// The segments lie in a picture of this size.
    pub fn new(size: DVec2, segments: &[Segment]) -> Self {
        let mut gutter = Self { cell_size: size / f64::from(CELLS), nearest: vec![None; (CELLS * CELLS) as usize] };
        for (number, [from, to]) in (0..).zip(segments) {
            let steps = (((to - from) / gutter.cell_size).length().ceil() as i32).clamp(1, 4 * CELLS);
            for step in 0..=steps {
                gutter.offer(gutter.cell_at(from.lerp(*to, f64::from(step) / f64::from(steps))), number, segments);
            }
        }
        // Each cell hands its segment on to its neighbours, first down the picture and then back up.
        let cells = || (0..CELLS * CELLS).map(|number| IVec2::new(number % CELLS, number / CELLS));
        let onward = [IVec2::new(1, 0), IVec2::new(-1, 1), IVec2::new(0, 1), IVec2::new(1, 1)];
        let down = cells().map(|cell| (cell, 1));
        for (cell, way) in down.clone().chain(cells().rev().map(|cell| (cell, -1))).chain(down) {
            let Some(number) = gutter.nearest[index(cell)] else { continue };
            for step in onward {
                gutter.offer((cell + step * way).clamp(IVec2::ZERO, IVec2::splat(CELLS - 1)), number, segments);
            }
        }
        gutter
    }

    /// The number of a segment that is about the nearest. None if there are none.
    pub fn segment_near(&self, point: DVec2) -> Option<usize> {
        self.nearest[index(self.cell_at(point))].map(|number| number as usize)
    }

    fn cell_at(&self, point: DVec2) -> IVec2 {
        (point / self.cell_size).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(CELLS - 1))
    }

    fn offer(&mut self, cell: IVec2, number: u32, segments: &[Segment]) {
        let centre = (cell.as_dvec2() + 0.5) * self.cell_size;
        let distance = |number: u32| nearest_on(segments[number as usize], centre).1;
        let held = &mut self.nearest[index(cell)];
        if held.is_none_or(|held| held != number && distance(number) < distance(held)) {
            *held = Some(number);
        }
    }
}

fn index(cell: IVec2) -> usize {
    (cell.y * CELLS + cell.x) as usize
}
