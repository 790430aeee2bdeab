//! Blender's gradient noise, in one to four dimensions.

use super::elementary::remainder;
use super::hash::lookup3;
use super::lattice::{Home, Lattice};
use super::real::dot;
use super::{Formula, Lanes, Mask, Real, Word};

/// Brings the noise of each dimension to about ±1. In 3D the gradients come at half their length.
const GAIN: [f32; 4] = [0.25, 0.6616, 2.0 * 0.9820, 0.8344];
/// The x, y and z of Perlin's sixteen gradients.
const EDGES: [[i8; 16]; 3] = [
    [1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0, 1, 0, -1, 0],
    [1, 1, -1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1],
    [0, 0, 0, 0, 1, 1, -1, -1, 1, 1, -1, -1, 0, 1, 0, -1],
];
/// Blender repeats the noise this far out, where a float has little precision left.
const WRAP: f32 = 100_000.0;

/// Signed noise that is 0 at whole-number points.
///
/// The cell is taken as a stack of squares in x and y. A square that has no weight is skipped,
/// which halves the work on a plane at a whole z.
#[inline(always)]
pub fn noise<L: Lanes, const D: usize>(lanes: &mut L, round: L::Round, point: [L::Float; D]) -> L::Float {
    let point = if lanes.step_count() == 0 { wrap(lanes, point) } else { Lattice::of(round).sheared(lanes, point) };
    let cell = each![axis < D => point[axis].floor()];
    let within = each![axis < D => point[axis] - cell[axis]];
    let fade = each![axis < D => within[axis].quintic()];

    let mut sum = lanes.float(0.0);
    macro_rules! add_square {
        ($($square:literal)*) => {$(
            if $square < 1 << D.saturating_sub(2) {
                let mut weight = lanes.float(GAIN[D - 1]);
                for (axis, &fade) in fade.iter().enumerate().skip(2) {
                    weight = weight * if is_upper(4 * $square, axis) { fade } else { fade.one_minus() };
                }
                if $square == 0 {
                    sum = weight * square(lanes, round, 0, cell, within, fade);
                } else {
                    [sum] = lanes.when(
                        !weight.equals(0.0),
                        [sum],
                        #[inline(always)]
                        |lanes| [weight.mul_add(square(lanes, round, $square, cell, within, fade), sum)],
                    );
                }
            }
        )*};
    }
    // Unrolled by hand: as a loop, the corners' offsets stay run-time values.
    add_square!(0 1 2 3);
    sum
}

/// Corners are numbered with one bit an axis.
#[inline(always)]
fn is_upper(corner: usize, axis: usize) -> bool {
    corner >> axis & 1 == 1
}

#[inline(always)]
fn square<L: Lanes, const D: usize>(
    lanes: &mut L,
    round: L::Round,
    square: usize,
    cell: [L::Float; D],
    within: [L::Float; D],
    fade: [L::Float; D],
) -> L::Float {
    let gradients = lanes.per_cell(
        round,
        square,
        cell,
        #[inline(always)]
        |lanes| {
            let lattice = Lattice::of(round);
            let home = lattice.home(lanes, cell, 1.0);
            // Written out, since fine noise takes half as long again with a loop here.
            [
                gradient(lanes, lattice, &home, 4 * square),
                gradient(lanes, lattice, &home, 4 * square + 1),
                gradient(lanes, lattice, &home, 4 * square + 2),
                gradient(lanes, lattice, &home, 4 * square + 3),
            ]
        },
    );
    let slopes = each![corner < 4 => {
        let offset = each![axis < D => if is_upper(4 * square + corner, axis) { within[axis] - 1.0 } else { within[axis] }];
        dot(gradients[corner], offset)
    }];
    let lower = slopes[0].lerp(slopes[1], fade[0]);
    if D == 1 { lower } else { lower.lerp(slopes[2].lerp(slopes[3], fade[0]), fade[1 % D]) }
}

#[inline(always)]
fn wrap<L: Lanes, const D: usize>(lanes: &mut L, point: [L::Float; D]) -> [L::Float; D] {
    let mut reach = point[0].abs();
    for coordinate in &point[1..] {
        reach = reach.max(coordinate.abs());
    }
    lanes.rarely(
        reach.at_least(WRAP),
        point,
        #[inline(always)]
        |lanes, mut wrapped| {
            let period = lanes.float(WRAP);
            for x in &mut wrapped {
                *x = remainder(lanes, *x, period) + x.abs().at_least(1e6).select(0.5, 0.0);
            }
            wrapped
        },
    )
}

/// A sum of two or three signed axes, chosen by the corner's hash.
#[inline(always)]
fn gradient<L: Lanes, const D: usize>(
    lanes: &mut L,
    lattice: Lattice<L>,
    home: &Home<L, D>,
    corner: usize,
) -> [L::Float; D] {
    let cell = lattice.neighbour(lanes, home, each![axis < D => lanes.float(f32::from(is_upper(corner, axis)))]);
    let cell = Lattice::seeded(lanes, cell);
    let hash = lookup3(lanes, each![axis < D => L::Int::from_whole(cell[axis])]);
    let one = lanes.int(1f32.to_bits() as i32);
    let [first, second, third, fourth] =
        each![bit < 4 => (one ^ (hash << (31 - bit as u32) & i32::MIN)).bits_to_float()];
    let zero = lanes.float(0.0);
    let axes = match D {
        1 => [fourth * ((hash & 7) + 1).to_float(), zero, zero, zero],
        2 => {
            let x_first = (hash & 4).equals(0);
            [x_first.select(first, second * 2.0), x_first.select(second * 2.0, first), zero, zero]
        }
        3 => [hash.half_sign(EDGES[0]), hash.half_sign(EDGES[1]), hash.half_sign(EDGES[2]), zero],
        _ => {
            let x_first = (hash & 31).less(24);
            let y_second = (hash & 16).equals(0);
            let z_third = (hash & 24).equals(0);
            [
                x_first.select(first, zero),
                y_second.select(second, x_first.select(zero, first)),
                z_third.select(third, y_second.select(zero, second)),
                z_third.select(zero, third),
            ]
        }
    };
    each![axis < D => axes[axis]]
}

#[derive(Clone, Copy)]
pub struct Perlin<const D: usize> {}

impl<const D: usize> Formula for Perlin<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let amplitude = lanes.argument(D);
        let [value] = lanes.when(
            !amplitude.equals(0.0),
            [lanes.float(0.0)],
            #[inline(always)]
            |lanes| {
                [amplitude
                    * noise(
                        lanes,
                        lanes.only_round(),
                        each![axis < D => lanes.argument(axis) + lanes.argument(D + 1 + axis)],
                    )]
            },
        );
        lanes.give(0, value);
    }
}
