//! Blender's Brick Texture.

use crate::kernels::Kernel;
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::program::{Fitting, gcd};

node! {
    /// Rows of bricks with mortar between them: walls, tiles, planks.
    brick_texture("Brick Texture", Texture).alias("Tiles");
    settings {
        /// How far the shifted rows slide, as a share of a brick.
        offset: number(0.5);
        /// Every this-many-th row is shifted.
        offset_frequency: integer(2).whole_range(1, 99);
        /// The width of the bricks in the squashed rows, beside that of the others.
        squash: number(1.0).range(0.0, 2.0);
        /// Every this-many-th row is squashed.
        squash_frequency: integer(2).whole_range(1, 99);
    }
    inputs {
        /// Where to sample the pattern. Unlinked, it is the Generated coordinates.
        vector: coordinates();
        /// Each brick is a random blend of this and Color2. Black and white give a random number a brick.
        color1: color([0.8; 3]).passes();
        /// Each brick is a random blend of this and Color1.
        color2: color([0.2; 3]).passes();
        /// The color between the bricks.
        mortar: color([0.0; 3]);
        /// Higher makes the bricks smaller.
        scale: float(5.0).slider(0.0, 20.0).fitted_to_tile();
        /// Half the width of a joint.
        mortar_size: float(0.02).positive(0.125);
        /// Softens the bricks' edges, which a Bump turns into a bevel.
        mortar_smooth: factor(0.1);
        /// Leans the bricks toward Color1 at −1, or Color2 at 1.
        bias: float(0.0).range(-1.0, 1.0);
        /// The length of a brick, before Scale.
        brick_width: float(0.5).positive(2.0);
        /// The height of a brick, before Scale.
        row_height: float(0.25).positive(1.0);
    }
    outputs {
        /// The wall.
        color: color();
        /// 1 on the mortar and 0 on the bricks.
        factor: float();
    }
    |cx| {
        let bond = Bond {
            size: [brick_width, row_height],
            offset: cx.parameter(offset),
            squash: cx.parameter(squash),
            frequencies: [offset_frequency, squash_frequency].map(|rows| cx.parameter(rows as f32)),
        };
        let pattern_rows = rows_in_pattern(offset_frequency, if squash == 1.0 { 1 } else { squash_frequency });
        let Brick { column, row, edge } = bond.find(cx, vector, scale, pattern_rows);
        let [tint] = cx.builder.kernel(Kernel::BrickTint, &[column, row + cx.builder.seed()]);
        let soft = mortar_smooth.equals(0.0).select(1.0, ((edge / mortar_size).one_minus() / mortar_smooth).ease());
        let factor = edge.at_least(mortar_size).select(0.0, soft);
        (color1.lerp(color2, (tint + bias).saturate()).lerp(mortar, factor), factor)
    }
}

/// After how many rows the shifts and the squashes both come round again.
fn rows_in_pattern(offset_frequency: i32, squash_frequency: i32) -> f32 {
    let [shifts, squashes] = [offset_frequency, squash_frequency].map(|rows| i128::from(rows.max(1)));
    (shifts * squashes / gcd(shifts, squashes)) as f32
}

/// How the bricks are laid.
struct Bond<'p> {
    size: [Float<'p>; 2],
    offset: Float<'p>,
    squash: Float<'p>,
    /// Of the shifted rows and of the squashed ones.
    frequencies: [Float<'p>; 2],
}

struct Brick<'p> {
    column: Float<'p>,
    row: Float<'p>,
    /// The distance to its border.
    edge: Float<'p>,
}

impl<'p> Bond<'p> {
    fn find(&self, cx: &Context<'_, 'p>, vector: Vector<'p>, scale: Float<'p>, pattern_rows: f32) -> Brick<'p> {
        let point = (vector * scale).map(Float::wrapped);
        if !point.0[..2].iter().any(|axis| axis.has_steps()) {
            return self.brick_at(point);
        }
        let rows = cx.parameter(pattern_rows);
        cx.report_regular_fit(scale, &[point.0[0] / self.size[0], point.0[1] / (self.size[1] * rows)], 1.0);
        self.tiling_brick_at(point, rows)
    }

    /// The width of a row's bricks, and the share of that by which the row is shifted.
    fn course(&self, row: Float<'p>) -> (Float<'p>, Float<'p>) {
        let [is_shifted, is_squashed] = self.frequencies.map(|frequency| row.remainder(frequency).equals(0.0));
        (is_squashed.select(self.size[0] * self.squash, self.size[0]), is_shifted.select(self.offset, 0.0))
    }

    fn edge(&self, width: Float<'p>, along: Float<'p>, up: Float<'p>) -> Float<'p> {
        along.min(up).min((width - along).min(self.size[1] - up))
    }

    /// The bond repeats after `rows` rows. Squashed bricks are another width, so they are fitted to the tile apart.
    fn tiling_brick_at(&self, Vector([x, y, _]): Vector<'p>, rows: Float<'p>) -> Brick<'p> {
        let lattices = [self.size[0], self.size[0] * self.squash]
            .map(|width| x.origin().lattice(&[x / width, y / (self.size[1] * rows)], Fitting::Alone));
        let up = lattices[0].0[1];
        let row = (up.fract() * rows).floor().min(rows - 1.0);
        let (width, shift) = self.course(row);
        let [plain, squashed] = lattices.map(|(point, reduce)| {
            let wrapped = reduce(&[(point[0] + shift).floor(), up.floor()]);
            Vector([wrapped[0], wrapped[1].mul_add(rows, row), (point[0] + shift).fract()])
        });
        let Vector([column, wrapped_row, along]) = Vector::select(width.equals(self.size[0]), plain, squashed);
        Brick {
            column,
            row: wrapped_row,
            edge: self.edge(width, along * width, (up.fract() * rows - row) * self.size[1]),
        }
    }

    fn brick_at(&self, Vector([x, y, _]): Vector<'p>) -> Brick<'p> {
        let row = (y / self.size[1]).floor();
        let (width, shift) = self.course(row);
        let x = x + width * shift;
        let column = (x / width).floor();
        Brick { column, row, edge: self.edge(width, x - width * column, y - self.size[1] * row) }
    }
}
