//! The square grid of cells that a terrain is simulated on.

use std::f32::consts::SQRT_2;

/// The way to each neighbour, across and down. The first four share a side.
const STEPS: [[isize; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
/// How far each neighbour is, in cells.
pub const DISTANCES: [f32; 8] = [1.0, 1.0, 1.0, 1.0, SQRT_2, SQRT_2, SQRT_2, SQRT_2];

/// Cells are numbered row after row.
#[derive(Clone, Copy)]
pub struct Grid {
    /// A power of two.
    pub side: usize,
    pub wraps: bool,
}

impl Grid {
    pub fn count(self) -> usize {
        self.side * self.side
    }

    fn place_of(self, cell: usize) -> [isize; 2] {
        [cell & (self.side - 1), cell >> self.side.trailing_zeros()].map(|axis| axis as isize)
    }

    /// Past an edge lies the opposite one, or else more of the same.
    fn cell_at(self, place: [isize; 2]) -> usize {
        let last = self.side as isize - 1;
        let [x, y] = place.map(|axis| if self.wraps { axis & last } else { axis.clamp(0, last) });
        y as usize * self.side + x as usize
    }

    pub fn is_at_edge(self, cell: usize) -> bool {
        self.place_of(cell).iter().any(|&axis| axis == 0 || axis == self.side as isize - 1)
    }

    /// The nearest cell that is not at an edge.
    pub fn moved_off_edge(self, cell: usize) -> usize {
        self.cell_at(self.place_of(cell).map(|axis| axis.clamp(1, self.side as isize - 2)))
    }

    /// In the order of [`DISTANCES`].
    #[inline]
    pub fn neighbours(self, cell: usize) -> [usize; 8] {
        if !self.is_at_edge(cell) {
            return STEPS.map(|[across, down]| cell.wrapping_add_signed(down * self.side as isize + across));
        }
        let [x, y] = self.place_of(cell);
        STEPS.map(|[across, down]| self.cell_at([x + across, y + down]))
    }

    pub fn halved(self) -> Self {
        Self { side: self.side / 2, ..self }
    }

    /// The values on the halved grid.
    pub fn shrink(self, values: &[f32]) -> Vec<f32> {
        let mean = |cell: usize| {
            let [x, y] = self.halved().place_of(cell);
            [[0, 0], [1, 0], [0, 1], [1, 1]]
                .map(|[dx, dy]| values[self.cell_at([2 * x + dx, 2 * y + dy])])
                .iter()
                .sum::<f32>()
                / 4.0
        };
        (0..self.halved().count()).map(mean).collect()
    }

    /// The values of the halved grid, blended onto this one.
    pub fn enlarge(self, values: &[f32]) -> Vec<f32> {
        let blend = |cell: usize| {
            let [x, y] = self.place_of(cell);
            let [dx, dy] = [x, y].map(|axis| if axis % 2 == 0 { -1 } else { 1 });
            let at = |dx: isize, dy: isize| values[self.halved().cell_at([x / 2 + dx, y / 2 + dy])];
            (9.0 * at(0, 0) + 3.0 * (at(dx, 0) + at(0, dy)) + at(dx, dy)) / 16.0
        };
        (0..self.count()).map(blend).collect()
    }
}
