//! The Scatter node.

use std::f32::consts::TAU;

use super::turned;
use crate::kernels::Kernel;
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::nodes::texture::seed_table::{Dice, folded};
use crate::surface::Edges;

choices! {
    enum Combine {
        Max = "MAX" "Maximum",
        Add = "ADD" "Add",
        Height = "HEIGHT" "Pile by Height",
    }
}

node! {
    /// Strews copies of a stamp over the tile, one to each cell of a grid: pebbles, scratches, leaves, rivets.
    scatter("Scatter", Pattern).alias("Splatter").alias("Tile Sampler");
    settings {
        /// Where copies overlap, the brightest shows or they add up; or each lies at a level of its own, in a pile.
        combine: choice(Combine::Max);
    }
    inputs {
        /// The stamp, such as a Shape. Its whole tile is one copy, and where it is 0 there is nothing.
        input: float(1.0).hide_value().passes();
        /// How many cells lie across the tile.
        count: whole(8).range(1.0, 1024.0).slider(1.0, 64.0);
        /// The share of the cells that get a copy.
        density: factor(1.0);
        /// How far a copy may stray from the middle of its cell.
        jitter: factor(1.0);
        /// The width of a copy, in cells. What lies more than one cell from its middle is cut off.
        size: float(1.0).range(0.0, 2.0);
        /// How much smaller a copy may be.
        size_variation: factor(0.3);
        /// Turns every copy counter-clockwise.
        rotation: float(0.0).angle();
        /// How far a copy may turn, as a share of a whole turn.
        rotation_variation: factor(1.0);
        /// How much darker a copy may be. In a pile, the share of the height that the levels take.
        value_variation: factor(0.3);
        /// Each whole number gives another arrangement.
        seed: whole(0).slider(0.0, 100.0);
    }
    outputs {
        /// The copies.
        result: float();
        /// A random number for the copy on top, and 0 where there is none. Feed it to a Color Ramp.
        random: float();
        /// 1 where there is a copy.
        mask: float();
        /// The place within the copy on top, from 0 to 1, with Random as Z.
        uv: vector().label("UV");
    }
    |cx| {
        let seed = match cx.large_seed(seed) {
            Some(large) => cx.parameter(scrambled(large, cx.surface.globals.seed)),
            None => seed + cx.builder.seed() * 0.5,
        };
        let count = (count + 0.5).floor().max(1.0);
        let scatter = Scatter {
            combine, stamp: input, count, density, jitter, size, size_variation, rotation, rotation_variation,
            value_variation, seed,
        };
        let Pile { sum, top, place_on_top } = scatter.pile(cx);
        (if combine == Combine::Add { sum } else { top }, place_on_top.0[2], top.greater(0.0).0, place_on_top)
    }
}

struct Scatter<'p> {
    combine: Combine,
    stamp: Float<'p>,
    count: Float<'p>,
    density: Float<'p>,
    jitter: Float<'p>,
    size: Float<'p>,
    size_variation: Float<'p>,
    rotation: Float<'p>,
    rotation_variation: Float<'p>,
    value_variation: Float<'p>,
    seed: Float<'p>,
}

/// The copies that lie over a point.
struct Pile<'p> {
    sum: Float<'p>,
    top: Float<'p>,
    /// The UV within the copy on top, and its random number.
    place_on_top: Vector<'p>,
}

impl<'p> Scatter<'p> {
    /// A copy reaches one cell from its middle at most, so the point's cell and its eight neighbours are all that count.
    fn pile(&self, cx: &Context<'_, 'p>) -> Pile<'p> {
        const CELLS: u32 = 9;

        let point = [0, 1].map(|axis| cx.surface.uv().0[axis].repeating(1.0) * self.count);
        let first_cell = point.map(|coordinate| coordinate.floor() - 1.0);
        let add_copy = |number: Float<'p>, [sum, top, u, v, random]: [Float<'p>; 5]| {
            let row = ((number + 0.5) * (1.0 / 3.0)).floor();
            let column = row.mul_add(-3.0, number);
            let (value, place) = self.copy_of_cell(cx, point, [first_cell[0] + column, first_cell[1] + row]);
            let Vector([u, v, random]) = Vector::select(value.greater(top), place, Vector([u, v, random]));
            [sum + value, top.max(value), u, v, random]
        };
        let nothing = [cx.literal(0.0); 5];
        let [sum, top, place_on_top @ ..] = cx.builder.repeat(cx.literal(CELLS as f32), CELLS, nothing, add_copy);
        Pile { sum, top, place_on_top: Vector(place_on_top) }
    }

    /// The value of one cell's copy at the point; and the UV within that copy, with its random number.
    /// The point is in cells.
    fn copy_of_cell(
        &self,
        cx: &Context<'_, 'p>,
        point: [Float<'p>; 2],
        cell: [Float<'p>; 2],
    ) -> (Float<'p>, Vector<'p>) {
        let [column, row] = cell.map(|index| index - ((index + 0.5) / self.count).floor() * self.count);
        let dice = cx.builder.kernel::<3>(Kernel::WhiteNoise { dimensions: 3 }, &[column, row, self.seed]);
        let [[x, shrink, random], [y, turn, _], [chance, level, _]] = dice.map(digits);

        let centre = [x, y].map(|stray| (stray - 0.5).mul_add(self.jitter.saturate(), 0.5));
        let offset = [0, 1].map(|axis| point[axis] - cell[axis] - centre[axis]);
        let angle = (turn - 0.5).mul_add(self.rotation_variation * TAU, self.rotation);
        let width = (self.size * (shrink * self.size_variation).one_minus()).max(1e-6);
        let [across, up] = turned(offset, -angle.sin() / width, angle.cos() / width);
        let is_near = offset[0].mul_add(offset[0], offset[1] * offset[1]).less(1.0);
        let is_inside = across.abs().max(up.abs()).at_most(0.5) & is_near & chance.less(self.density);

        let [u, v] = [across + 0.5, up + 0.5];
        let on_stamp = cx.surface.on_plane(&[self.stamp], [u, v], width / self.count, Edges::End)[0];
        let stamp = is_inside.select(on_stamp.within_tile().only_where(is_inside.0), 0.0);
        let value = match self.combine {
            Combine::Height => stamp.greater(0.0).select(stamp.lerp(level, self.value_variation), 0.0),
            _ => stamp * (level * self.value_variation).one_minus(),
        };
        (value, Vector([u, v, random]))
    }
}

/// A float whose bits stand for a seed that no float holds. It is finite, and is only ever hashed.
fn scrambled(seed: i128, graph_seed: u32) -> f32 {
    const HIGHEST_EXPONENT_BIT: u32 = 1 << 30;
    const LOWEST_EXPONENT_BIT: u32 = 1 << 23;
    let word = Dice(Dice(folded(seed) as u64).word() ^ u64::from(graph_seed)).word();
    f32::from_bits(word as u32 & !HIGHEST_EXPONENT_BIT | LOWEST_EXPONENT_BIT)
}

/// Three random numbers from one: its 24 bits, and the last 16 and the last 8 of them.
fn digits(random: Float<'_>) -> [Float<'_>; 3] {
    [random, (random * 256.0).fract(), (random * 65536.0).fract()]
}
