//! Where a Scatter's copies lie, and which of them could reach a point.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::poisson;
use crate::nodes::Context;
use crate::nodes::pieces::random::rolled;
use crate::nodes::planar::{Point, in_tile, row_count, shortest_way, whole_count, wrapped_index, xy};
use crate::nodes::prelude::*;
use crate::program::TableId;

choices! {
    pub enum Placing {
        Grid = "GRID" "Grid",
        Poisson = "POISSON" "Poisson",
        Circle = "CIRCLE" "Circle",
    }
}

#[derive(Clone, Copy)]
enum Kind<'p> {
    Grid {
        row_offset: Float<'p>,
        jitter: Float<'p>,
    },
    /// The table has the way from the middle of each cell to its copy.
    Poisson(TableId),
    /// Its cells are one row.
    Circle {
        radius: Float<'p>,
    },
}

/// Lengths are in cell widths, unless they are said to be in UV units.
#[derive(Clone, Copy)]
pub struct Layout<'p> {
    kind: Kind<'p>,
    seed: Float<'p>,
    /// Its columns and rows.
    pub counts: Point<'p>,
}

/// One cell, and where its copy lies.
#[derive(Clone, Copy)]
pub struct Site<'p> {
    /// The column and row, within the tile.
    pub cell: Point<'p>,
    pub dice: [Float<'p>; 3],
    /// From the middle of the cell to the centre of the copy, as shares of the cell's own width and height.
    stray: Point<'p>,
}

/// The cells whose copies could reach a point.
pub struct Window<'p> {
    /// In UV space.
    point: Point<'p>,
    /// How far from the point the middle of such a cell may lie, in columns and in rows.
    reach: Point<'p>,
    first_row: Float<'p>,
    columns: Float<'p>,
    pub count: Float<'p>,
}

impl<'p> Layout<'p> {
    pub fn new(
        cx: &Context<'_, 'p>,
        placing: Placing,
        [count, rows]: Point<'p>,
        [row_offset, radius]: Point<'p>,
        jitter: Float<'p>,
        seed: Float<'p>,
    ) -> Self {
        let columns = whole_count(count);
        let (kind, rows) = match placing {
            Placing::Grid => {
                let rows = row_count(rows, columns);
                // The row after the last is the first again, so together they have to shift by whole cells.
                let row_offset = row_offset.mul_add(rows, 0.5).floor() / rows;
                (Kind::Grid { row_offset, jitter: jitter.saturate() }, rows)
            }
            Placing::Circle => (Kind::Circle { radius: radius.max(1e-4) }, cx.literal(1.0)),
            Placing::Poisson => {
                let side = cx.uniform_value(columns, "Count").clamp(1.0, poisson::MOST_ACROSS);
                let table = cx.table(poisson::strays(side as usize, seed.now().unwrap_or_default().to_bits()));
                let columns = columns.min(poisson::MOST_ACROSS);
                return Self { kind: Kind::Poisson(table), seed, counts: [columns; 2] };
            }
        };
        Self { kind, seed, counts: [columns, rows] }
    }

    /// In UV units.
    pub fn cell_width(&self) -> Float<'p> {
        let span = if let Kind::Circle { radius } = self.kind { radius * TAU } else { self.seed.lift(1.0) };
        span / self.counts[0]
    }

    /// How high a cell is beside its width.
    pub fn cell_height(&self) -> Float<'p> {
        if let Kind::Grid { .. } = self.kind { self.counts[0] / self.counts[1] } else { self.seed.lift(1.0) }
    }

    /// How far the copy of a cell is turned for the place where it lies.
    pub fn turn(&self, cell: Point<'p>) -> Float<'p> {
        if let Kind::Circle { .. } = self.kind { cell[0] / self.counts[0] * TAU } else { self.seed.lift(0.0) }
    }

    /// The inputs that decide where a copy's centre is, and so are read at the middle of its cell.
    pub fn placing_maps(&self) -> [Float<'p>; 2] {
        [self.seed, if let Kind::Grid { jitter, .. } = self.kind { jitter } else { self.seed.lift(0.0) }]
    }

    /// It is given the [`Layout::placing_maps`] as they are for this cell.
    pub fn site(&self, cell: Point<'p>, [seed, jitter]: [Float<'p>; 2]) -> Site<'p> {
        let dice = rolled(cell, seed);
        let stray = match self.kind {
            Kind::Poisson(table) => {
                let [x, y, ..] = seed.origin().fetch(table, cell[0], cell[1]);
                [x, y]
            }
            _ => [0, 1].map(|axis| (dice[axis] - 0.5) * jitter),
        };
        Site { cell, dice, stray }
    }

    /// In UV space, within the tile.
    pub fn middle(&self, cell: Point<'p>) -> Point<'p> {
        self.place(cell, [self.seed.lift(0.0); 2])
    }

    /// That of the copy, in UV space, within the tile.
    pub fn centre(&self, site: &Site<'p>) -> Point<'p> {
        self.place(site.cell, site.stray)
    }

    fn place(&self, cell @ [column, row]: Point<'p>, stray: Point<'p>) -> Point<'p> {
        if let Kind::Circle { radius } = self.kind {
            let turn = self.turn(cell);
            return [-turn.sin(), turn.cos()].map(|axis| axis.mul_add(radius, 0.5).fract());
        }
        let in_cells = [column + self.shift_of(row), row];
        [0, 1].map(|axis| ((in_cells[axis] + stray[axis] + 0.5) / self.counts[axis]).fract())
    }

    fn shift_of(&self, row: Float<'p>) -> Float<'p> {
        if let Kind::Grid { row_offset, .. } = self.kind { (row * row_offset).fract() } else { row.lift(0.0) }
    }

    /// How far a copy's centre may lie from the middle of its cell, along either axis.
    fn farthest_stray(&self) -> Float<'p> {
        match self.kind {
            Kind::Grid { jitter, .. } if jitter.is_uniform() => jitter * 0.5,
            Kind::Grid { .. } => self.seed.lift(0.5),
            Kind::Poisson(_) => self.seed.lift(poisson::FARTHEST_STRAY),
            Kind::Circle { .. } => self.seed.lift(0.0),
        }
    }

    /// For copies that reach no farther than `radius` from their centres.
    pub fn window(&self, cx: &Context<'_, 'p>, radius: Float<'p>) -> Window<'p> {
        if let Kind::Circle { radius: of_circle } = self.kind {
            // A chord is at least 2 / π of its arc. Copies that pass the middle or the tile's edge may come from any side.
            let in_uv = radius * self.cell_width();
            let is_local = in_uv.less(of_circle) & (of_circle + in_uv).at_most(0.5);
            let columns = is_local.select((radius * FRAC_PI_2 * 2.0).ceil().min(self.counts[0]), self.counts[0]);
            let reach = [columns * 0.5; 2];
            return Window {
                point: in_tile(cx.surface.uv()),
                reach,
                first_row: cx.literal(0.0),
                columns,
                count: columns,
            };
        }
        let point = xy(cx.surface.uv()).map(|axis| axis.repeating(1.0));
        let reach = [radius, radius / self.cell_height()].map(|radius| radius + self.farthest_stray());
        let row = point[1] * self.counts[1];
        let first_row = first_within(row, reach[1]);
        let rows = (row - 0.5 + reach[1]).floor() - first_row + 1.0;
        let columns = (reach[0] * 2.0).ceil().max(1.0);
        Window { point, reach, first_row, columns, count: columns * rows }
    }

    /// The most cells that a window can have, if no copy reaches farther than `radius`.
    pub fn most_in_window(&self, radius: f32) -> f32 {
        /// What a Count that varies is taken as.
        const MANY: f32 = 64.0;

        if let Kind::Circle { .. } = self.kind {
            return self.counts[0].now().unwrap_or(MANY);
        }
        let stray = self.farthest_stray().now().unwrap_or(0.5);
        let cell_height = self.cell_height().now().unwrap_or(1.0);
        [radius, radius / cell_height].map(|radius| ((radius + stray) * 2.0).ceil()).iter().product()
    }

    /// The cell of a window that has this number, and the way from its middle to the point.
    pub fn cell_in(&self, window: &Window<'p>, number: Float<'p>) -> (Point<'p>, Point<'p>) {
        let [columns, rows] = self.counts;
        if let Kind::Circle { .. } = self.kind {
            let [x, y] = window.point.map(|axis| axis - 0.5);
            let round = (-x).atan2(y) / TAU * columns + 0.5;
            let cell = [wrapped_index(first_within(round, window.reach[0]) + number, columns), number.lift(0.0)];
            let middle = self.middle(cell);
            return (cell, [0, 1].map(|axis| shortest_way(window.point[axis] - middle[axis]) / self.cell_width()));
        }
        let rows_up = ((number + 0.5) / window.columns).floor();
        let row = window.first_row + rows_up;
        let row_in_tile = wrapped_index(row, rows);
        let x = window.point[0] * columns - self.shift_of(row_in_tile);
        let column = first_within(x, window.reach[0]) + (number - rows_up * window.columns);
        let y = window.point[1] * rows;
        ([wrapped_index(column, columns), row_in_tile], [x - column - 0.5, (y - row - 0.5) * self.cell_height()])
    }

    /// The way from a copy's centre to a point, given that from the middle of its cell.
    pub fn offset_from_copy(&self, site: &Site<'p>, [x, y]: Point<'p>) -> Point<'p> {
        [x - site.stray[0], y - site.stray[1] * self.cell_height()]
    }
}

/// The first cell along an axis whose middle lies within `reach` of a place.
fn first_within<'p>(place: Float<'p>, reach: Float<'p>) -> Float<'p> {
    (place - (reach - 0.5)).floor()
}
