//! Blends what the corners of a lattice's cubes hold. Gradient noises and value noises differ only in what that is.
//!
//! There are three ways to the same value, each the fastest somewhere.

use super::lattice::{Home, Lattice};
use super::real::dot;
use super::{Lanes, Mask, Real};

/// What a corner holds: a value there, and a slope away from it.
pub struct Corner<F, const D: usize> {
    pub value: F,
    pub slope: [F; D],
}

/// One kind of noise.
pub trait Corners<L: Lanes, const D: usize>: Copy {
    /// `cell` lies in the first tile.
    fn at(self, lanes: &mut L, cell: [L::Float; D]) -> Corner<L::Float, D>;
    /// The share of the upper corner, this far toward it.
    fn fade(self, within: L::Float) -> L::Float;
}

/// A point in one octave's lattice.
pub struct Cube<L: Lanes, const D: usize> {
    lattice: Lattice<L>,
    point: [L::Float; D],
    cell: [L::Float; D],
    within: [L::Float; D],
}

/// Corners are numbered with one bit an axis.
#[inline(always)]
fn is_upper(corner: usize, axis: usize) -> bool {
    corner >> axis & 1 == 1
}

impl<L: Lanes, const D: usize> Cube<L, D> {
    #[inline(always)]
    pub fn round(lattice: Lattice<L>, point: [L::Float; D]) -> Self {
        let cell = each![axis < D => point[axis].floor()];
        Self { lattice, point, cell, within: each![axis < D => point[axis] - cell[axis]] }
    }

    #[inline(always)]
    fn corner(
        &self,
        lanes: &mut L,
        corners: impl Corners<L, D>,
        home: &Home<L, D>,
        number: usize,
    ) -> Corner<L::Float, D> {
        let offset = each![axis < D => lanes.float(f32::from(is_upper(number, axis)))];
        let cell = self.lattice.neighbour(lanes, home, offset);
        corners.at(lanes, cell)
    }

    /// The share of one of the squares in x and y that the cube is a stack of.
    #[inline(always)]
    fn weight_of_square(&self, corners: impl Corners<L, D>, square: usize) -> L::Float {
        let mut weight = self.point[0].lift(1.0);
        for axis in 2..D {
            let fade = corners.fade(self.within[axis]);
            weight = weight * if is_upper(4 * square, axis) { fade } else { fade.one_minus() };
        }
        weight
    }

    /// In a loop, which makes the shortest shader.
    #[inline(always)]
    pub fn corner_by_corner(&self, lanes: &mut L, corners: impl Corners<L, D>) -> L::Float {
        let zero = lanes.float(0.0);
        let home = self.lattice.home(lanes, self.cell, 1.0);
        let fade = each![axis < D => corners.fade(self.within[axis])];
        let [sum] = lanes.fold_window(
            (self.lattice.round, 0, self.cell, zero),
            [0, 1],
            |_, position| super::Site { position, payload: [zero; 4] },
            [zero],
            |lanes, [sum], super::Site { position, .. }| {
                let mut weight = lanes.float(1.0);
                for axis in 0..D {
                    weight = weight * position[axis].equals(0.0).select(fade[axis].one_minus(), fade[axis]);
                }
                lanes.when(!weight.equals(0.0), [sum], |lanes| {
                    let cell = self.lattice.neighbour(lanes, &home, position);
                    let Corner { value, slope } = corners.at(lanes, cell);
                    [weight.mul_add(value + dot(slope, each![axis < D => self.within[axis] - position[axis]]), sum)]
                })
            },
        );
        sum
    }

    /// For corners that hold slopes alone. Each square's are remembered, and a square that has no weight is skipped.
    #[inline(always)]
    pub fn square_by_square(&self, lanes: &mut L, corners: impl Corners<L, D>) -> L::Float {
        let fade = each![axis < 2 => corners.fade(self.within[axis % D])];
        let mut sum = self.weight_of_square(corners, 0) * self.square(lanes, corners, 0, fade);
        macro_rules! add_squares {
            ($($square:literal)*) => {$(
                if $square < 1 << D.saturating_sub(2) {
                    let weight = self.weight_of_square(corners, $square);
                    [sum] = lanes.when(
                        !weight.equals(0.0),
                        [sum],
                        #[inline(always)]
                        |lanes| [weight.mul_add(self.square(lanes, corners, $square, fade), sum)],
                    );
                }
            )*};
        }
        // Unrolled by hand: as a loop, the corners' offsets stay run-time values.
        add_squares!(1 2 3);
        sum
    }

    #[inline(always)]
    fn square(&self, lanes: &mut L, corners: impl Corners<L, D>, square: usize, fade: [L::Float; 2]) -> L::Float {
        let slopes = lanes.per_cell(
            self.lattice.round,
            square,
            self.cell,
            #[inline(always)]
            |lanes| {
                let home = self.lattice.home(lanes, self.cell, 1.0);
                // Written out, since fine noise takes half as long again with a loop here.
                [
                    self.corner(lanes, corners, &home, 4 * square).slope,
                    self.corner(lanes, corners, &home, 4 * square + 1).slope,
                    self.corner(lanes, corners, &home, 4 * square + 2).slope,
                    self.corner(lanes, corners, &home, 4 * square + 3).slope,
                ]
            },
        );
        let values = each![corner < 4 => dot(slopes[corner], self.offset_from(4 * square + corner))];
        let lower = values[0].lerp(values[1], fade[0]);
        if D == 1 { lower } else { lower.lerp(values[2].lerp(values[3], fade[0]), fade[1]) }
    }

    #[inline(always)]
    fn offset_from(&self, corner: usize) -> [L::Float; D] {
        each![axis < D => if is_upper(corner, axis) { self.within[axis] - 1.0 } else { self.within[axis] }]
    }

    /// For samples that differ in x and y alone. The whole stack of squares is remembered as one, so that a sample costs
    /// the same in any number of dimensions.
    #[inline(always)]
    pub fn on_slice(&self, lanes: &mut L, corners: impl Corners<L, D>) -> L::Float {
        let key = each![axis < D => if axis < 2 { self.cell[axis] } else { self.point[axis] }];
        let terms = lanes.per_cell(
            self.lattice.round,
            0,
            key,
            #[inline(always)]
            |lanes| self.terms_of_slice(lanes, corners),
        );
        let [x, y] = [self.within[0], self.within[1 % D]];
        let [base, along_x, along_y, twist] =
            each![term < 4 => terms[term][0].mul_add(x, terms[term][1].mul_add(y, terms[term][2]))];
        let fade_x = corners.fade(x);
        corners.fade(y).mul_add(fade_x.mul_add(twist, along_y), fade_x.mul_add(along_x, base))
    }

    /// Four planes, as their slopes in x and y and their height at the cell's origin. The noise is the first, and the others
    /// times the fade in x, that in y, and both.
    #[inline(always)]
    fn terms_of_slice(&self, lanes: &mut L, corners: impl Corners<L, D>) -> [[L::Float; 3]; 4] {
        let home = self.lattice.home(lanes, self.cell, 1.0);
        let mut planes = self.planes_of_square(lanes, corners, &home, 0);
        macro_rules! add_squares {
            ($($square:literal)*) => {$(
                if $square < 1 << D.saturating_sub(2) {
                    planes = lanes.when(
                        !self.weight_of_square(corners, $square).equals(0.0),
                        planes,
                        #[inline(always)]
                        |lanes| {
                            let added = self.planes_of_square(lanes, corners, &home, $square);
                            each![index < 12 => planes[index] + added[index]]
                        },
                    );
                }
            )*};
        }
        add_squares!(1 2 3);
        let plane = each![corner < 4 => {
            let [slope_x, slope_y, mut height] = each![part < 3 => planes[3 * corner + part]];
            height = if is_upper(corner, 0) { height - slope_x } else { height };
            [slope_x, slope_y, if is_upper(corner, 1) { height - slope_y } else { height }]
        }];
        let along_x = each![part < 3 => plane[1][part] - plane[0][part]];
        let along_y = each![part < 3 => plane[2][part] - plane[0][part]];
        [plane[0], along_x, along_y, each![part < 3 => plane[3][part] - plane[2][part] - along_x[part]]]
    }

    /// For each corner, its slopes in x and y and its value on the slice, times the square's weight.
    #[inline(always)]
    fn planes_of_square(
        &self,
        lanes: &mut L,
        corners: impl Corners<L, D>,
        home: &Home<L, D>,
        square: usize,
    ) -> [L::Float; 12] {
        let weight = self.weight_of_square(corners, square);
        let offset = self.offset_from(4 * square);
        macro_rules! plane {
            ($corner:literal) => {{
                let Corner { mut value, slope } = self.corner(lanes, corners, home, 4 * square + $corner);
                for axis in 2..D {
                    value = slope[axis].mul_add(offset[axis], value);
                }
                [slope[0], slope[1 % D], value]
            }};
        }
        let planes = [plane!(0), plane!(1), plane!(2), plane!(3)];
        each![index < 12 => planes[index / 3][index % 3] * weight]
    }
}
