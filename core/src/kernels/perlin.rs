//! Blender's gradient noise, in one to four dimensions.

use super::cubes::{Corner, Corners, Cube};
use super::elementary::remainder;
use super::hash::lookup3;
use super::lattice::Lattice;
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

/// Signed noise that is 0 at whole-number points. `ON_SLICE` says that samples are expected to differ in x and y alone.
#[inline(always)]
pub fn noise<L: Lanes, const D: usize, const ON_SLICE: bool>(
    lanes: &mut L,
    round: L::Round,
    point: [L::Float; D],
) -> L::Float {
    let lattice = Lattice::of(round);
    let point = if lanes.step_count() == 0 { wrap(lanes, point) } else { lattice.sheared(lanes, point) };
    let cube = Cube::round(lattice, point);
    let blended = match (L::REMEMBERS_CELLS, ON_SLICE) {
        (false, _) => cube.corner_by_corner(lanes, Hashed),
        (true, false) => cube.square_by_square(lanes, Hashed),
        (true, true) => cube.on_slice(lanes, Hashed),
    };
    blended * GAIN[D - 1]
}

#[derive(Clone, Copy)]
struct Hashed;

impl<L: Lanes, const D: usize> Corners<L, D> for Hashed {
    #[inline(always)]
    fn at(self, lanes: &mut L, cell: [L::Float; D]) -> Corner<L::Float, D> {
        Corner { value: lanes.float(0.0), slope: gradient(lanes, cell) }
    }

    #[inline(always)]
    fn fade(self, within: L::Float) -> L::Float {
        within.quintic()
    }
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
fn gradient<L: Lanes, const D: usize>(lanes: &mut L, cell: [L::Float; D]) -> [L::Float; D] {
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
pub struct Perlin<const D: usize, const ON_SLICE: bool> {}

impl<const D: usize, const ON_SLICE: bool> Formula for Perlin<D, ON_SLICE> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let amplitude = lanes.argument(D);
        let [value] = lanes.when(
            !amplitude.equals(0.0),
            [lanes.float(0.0)],
            #[inline(always)]
            |lanes| {
                [amplitude
                    * noise::<L, D, ON_SLICE>(
                        lanes,
                        lanes.only_round(),
                        each![axis < D => lanes.argument(axis) + lanes.argument(D + 1 + axis)],
                    )]
            },
        );
        lanes.give(0, value);
    }
}
