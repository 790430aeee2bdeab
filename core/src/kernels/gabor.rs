//! Gabor noise: short ripples scattered eight to a cell.

use std::f32::consts::{LOG2_E, PI, TAU};

use super::elementary::{exp2, sin_cos};
use super::hash::{random, random_color};
use super::lattice::Lattice;
use super::real::dot;
use super::{Formula, Lanes, Mask, Real, Site};

arguments! {
    GaborArguments {
        frequency,
        /// Over how wide an angle the ripples' directions are spread.
        spread,
        /// In 2D their mean direction, and in 3D its angle from the z axis.
        first_angle,
        /// In 3D, its angle round the z axis.
        second_angle,
    }
}

#[derive(Clone, Copy)]
pub struct Gabor<const D: usize> {}

impl<const D: usize> Gabor<D> {
    /// The centre of one impulse of a cell. Its payload is its sign and two random turns.
    #[inline(always)]
    fn impulse<L: Lanes>(lanes: &L, cell: [L::Float; D], offset: [L::Float; D], index: L::Float) -> Site<L::Float, D> {
        let [x, y, z] = each![axis < 3 => cell[axis % D]];
        let [turn_key, centre_key, sign_key] = each![i < 3 => index.mul_add(3.0, i as f32)];
        let (centre, sign, turns) = if D == 2 {
            let centre = [random(lanes, [x, y, centre_key]), random(lanes, [centre_key, x, y]), x];
            (centre, random(lanes, [x, y, sign_key]), [random(lanes, [x, y, turn_key]) - 0.5; 2])
        } else {
            let turns = [random(lanes, [x, y, z, turn_key]), random(lanes, [z, x, turn_key, y])];
            (random_color(lanes, [x, y, z, centre_key]), random(lanes, [x, y, z, sign_key]), turns)
        };
        Site {
            position: each![axis < D => offset[axis] + centre[axis % 3]],
            payload: [sign.less(0.5).select(-1.0, 1.0), turns[0], turns[1], sign],
        }
    }

    /// What an impulse adds at this offset from its centre.
    #[inline(always)]
    fn ripple<L: Lanes>(
        lanes: &L,
        offset: [L::Float; D],
        [sign, first_turn, second_turn, _]: [L::Float; 4],
    ) -> [L::Float; 2] {
        let GaborArguments { frequency, spread, first_angle, second_angle } = GaborArguments::read(lanes, D);
        let (sine, cosine) = sin_cos::<L>(first_turn.mul_add(spread, first_angle));
        let direction = if D == 2 {
            [cosine, sine, sine]
        } else {
            let (round_sine, round_cosine) = sin_cos::<L>(second_turn.mul_add(spread, second_angle));
            [sine * round_cosine, sine * round_sine, cosine]
        };
        let reach = dot(offset, offset) * PI;
        let envelope = sign * exp2::<L>(reach * -LOG2_E) * sin_cos::<L>(reach).1.mul_add(0.5, 0.5);
        let (sine, cosine) = sin_cos::<L>(dot(offset, each![axis < D => direction[axis % 3]]) * frequency * TAU);
        [envelope * cosine, envelope * sine]
    }
}

impl<const D: usize> Formula for Gabor<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let lattice = Lattice::of(lanes.only_round());
        let point = lattice.sheared(lanes, each![axis < D => lanes.argument(axis)]);
        let cell = each![axis < D => point[axis].floor()];
        let zero = lanes.float(0.0);
        let [real, imaginary] = lanes.repeat(
            lanes.float(8.0),
            [zero; 2],
            #[inline(always)]
            |lanes, round, index, sum| {
                lanes.fold_window(
                    (round, 0, cell, zero),
                    [-1, 1],
                    #[inline(always)]
                    |lanes, offset| {
                        let cell = lattice.reduced(lanes, each![axis < D => cell[axis] + offset[axis]]);
                        Self::impulse(lanes, Lattice::seeded(lanes, cell), offset, index)
                    },
                    sum,
                    #[inline(always)]
                    |lanes, sum, impulse| {
                        let offset = each![axis < D => point[axis] - cell[axis] - impulse.position[axis]];
                        lanes.when(
                            dot(offset, offset).less(1.0),
                            sum,
                            #[inline(always)]
                            |lanes| {
                                let ripple = Self::ripple(lanes, offset, impulse.payload);
                                [sum[0] + ripple[0], sum[1] + ripple[1]]
                            },
                        )
                    },
                )
            },
        );
        lanes.give(0, real);
        lanes.give(1, imaginary);
    }
}
