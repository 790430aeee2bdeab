//! The noises that Blender lacks, with their analytic gradients, and the classic ways to sum them.
//!
//! The kernel's table holds a permutation of 0 to 255 in its first 256 entries, and in the next 256
//! the gradient or value that the last step of hashing leads to.

use super::cubes::{Corner, Corners, Cube};
use super::lattice::Lattice;
use super::real::dot;
use super::{Formula, Lanes, Mask, Real, Site, Word};

/// How many entries the permutation and the gradients take.
pub const SEED_ENTRIES: usize = 512;
/// Places among the kernel's results.
const FIRST_GRADIENT_RESULT: u32 = 2;
const TRUE_SLOPE_RESULT: u32 = 6;

/// How one octave is made from what its lattice points hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    /// Slopes at the corners of a cube.
    Gradients(Fade),
    /// Values at the corners of a cube.
    Values(Fade),
    /// Slopes at the corners of a simplex. The point is in the lattice's skewed coordinates.
    Simplex,
}

/// The curve along which a cube's corners blend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fade {
    /// 3t² − 2t³
    Cubic,
    /// 6t⁵ − 15t⁴ + 10t³
    Quintic,
}

/// How octaves add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sum {
    Fbm,
    Turbulence,
    Ridges,
    /// Giliam de Carpentier's: ridges, each warped by the slopes before it and damped by the sum so far.
    Swiss,
}

/// What is added to each coordinate, for each unit of their sum, to reach the simplex lattice's own.
pub fn skew(dimensions: usize) -> f32 {
    ((dimensions as f32 + 1.0).sqrt() - 1.0) / dimensions as f32
}

#[inline(always)]
fn skewed<F: Real, const D: usize>(vector: [F; D], factor: f32) -> [F; D] {
    let shift = dot(vector, [vector[0].lift(factor); D]);
    each![axis < D => vector[axis] + shift]
}

/// What the lattice point holds.
#[inline(always)]
fn held_at<L: Lanes, const D: usize>(lanes: &mut L, lattice: Lattice<L>, cell: [L::Float; D]) -> [L::Float; 4] {
    held_in_first_tile(lanes, lattice.reduced(lanes, cell))
}

#[inline(always)]
fn held_in_first_tile<L: Lanes, const D: usize>(lanes: &L, cell: [L::Float; D]) -> [L::Float; 4] {
    let mut hash = L::Int::from_whole(cell[0]) & 255;
    for &coordinate in &cell[1..] {
        hash = (L::Int::from_whole(lanes.entry(hash)[0]) + L::Int::from_whole(coordinate)) & 255;
    }
    lanes.entry(hash + 256)
}

arguments! {
    FamilyArguments {
        octaves,
        lacunarity,
        persistence,
        /// How far the slopes so far push the point of each Swiss octave.
        warp,
    }
}

/// The noise of one octave.
struct Octave<F> {
    value: F,
    gradient: [F; 4],
    /// How fast the gradient changes as the point moves.
    gradient_change: [F; 4],
}

/// A loop carries its state as a plain array.
impl<F: Copy> Octave<F> {
    #[inline(always)]
    fn from_array([value, x, y, z, w, gradient_change @ ..]: [F; 9]) -> Self {
        Self { value, gradient: [x, y, z, w], gradient_change }
    }

    #[inline(always)]
    fn into_array(self) -> [F; 9] {
        let Self { value, gradient: [x, y, z, w], gradient_change: [dx, dy, dz, dw] } = self;
        [value, x, y, z, w, dx, dy, dz, dw]
    }
}

#[derive(Clone, Copy)]
pub struct Family<const D: usize> {
    pub blend: Blend,
    pub sum: Sum,
}

impl<const D: usize> Family<D> {
    #[inline(always)]
    fn needs_gradient<L: Lanes>(self, lanes: &L) -> bool {
        self.sum == Sum::Swiss || lanes.wanted() >> FIRST_GRADIENT_RESULT != 0
    }

    /// Each Swiss octave is warped by the slopes before it, so its rate of change needs their curvature too.
    #[inline(always)]
    fn needs_curvature<L: Lanes>(self, lanes: &L) -> bool {
        self.sum == Sum::Swiss && lanes.wanted() >> TRUE_SLOPE_RESULT != 0
    }

    /// `motion` is how the point moves.
    #[inline(always)]
    fn on_cubes<L: Lanes>(
        self,
        lanes: &mut L,
        lattice: Lattice<L>,
        point: [L::Float; D],
        motion: [L::Float; D],
        fade: Fade,
    ) -> Octave<L::Float> {
        let cell = each![axis < D => point[axis].floor()];
        let within = each![axis < D => point[axis] - cell[axis]];
        let upper = each![axis < D => if fade == Fade::Cubic { within[axis].ease() } else { within[axis].quintic() }];
        let rate = each![axis < D => {
            let hump = within[axis] * within[axis].one_minus();
            if fade == Fade::Cubic { hump * 6.0 } else { hump * hump * 30.0 }
        }];
        let zero = lanes.float(0.0);
        let holds_values = matches!(self.blend, Blend::Values(_));
        let sum = lanes.fold_window(
            (lattice.round, 0, cell, zero),
            [0, 1],
            #[inline(always)]
            |lanes, corner| Site {
                position: corner,
                payload: held_at(lanes, lattice, each![axis < D => cell[axis] + corner[axis]]),
            },
            [zero; 9],
            #[inline(always)]
            |lanes, sum, Site { position: corner, payload }| {
                let mut sum = Octave::from_array(sum);
                let slope = each![axis < D => if holds_values { zero } else { payload[axis] }];
                let value =
                    if holds_values { payload[0] } else { dot(slope, each![axis < D => within[axis] - corner[axis]]) };
                let shares = each![axis < D => corner[axis].equals(0.0).select(upper[axis].one_minus(), upper[axis])];
                let weight = product_without(shares, D);
                sum.value = weight.mul_add(value, sum.value);
                if self.needs_gradient(lanes) {
                    for axis in 0..D {
                        let weight_rate = rate[axis] * corner[axis].mul_add(2.0, -1.0) * product_without(shares, axis);
                        sum.gradient[axis] =
                            weight_rate.mul_add(value, weight.mul_add(slope[axis], sum.gradient[axis]));
                    }
                }
                if self.needs_curvature(lanes) {
                    let sides = each![axis < D => corner[axis].mul_add(2.0, -1.0)];
                    let changes = each![axis < D => rate[axis] * sides[axis] * motion[axis]];
                    for axis in 0..D {
                        let t = within[axis];
                        let others = product_without(shares, axis);
                        let bend = t.mul_add(-2.0, 1.0)
                            * if fade == Fade::Cubic { t.lift(6.0) } else { t * t.one_minus() * 60.0 };
                        let weight_rate_change =
                            bend * motion[axis] * others + rate[axis] * change_of_product(shares, changes, axis);
                        let by_weights =
                            sides[axis] * (weight_rate_change * value + rate[axis] * others * dot(slope, motion));
                        sum.gradient_change[axis] = sum.gradient_change[axis]
                            + by_weights
                            + change_of_product(shares, changes, D) * slope[axis];
                    }
                }
                sum.into_array()
            },
        );
        Octave::from_array(sum)
    }

    /// A reach² of ½ ends at the far side of a simplex, so the noise has no steps.
    #[inline(always)]
    fn on_simplices<L: Lanes>(
        self,
        lanes: &mut L,
        lattice: Lattice<L>,
        point: [L::Float; D],
        motion: [L::Float; D],
    ) -> Octave<L::Float> {
        let cell = each![axis < D => point[axis].floor()];
        let within = each![axis < D => point[axis] - cell[axis]];
        // The way across the cube takes the axes in order of how far along each the point is.
        let mut place = [lanes.float(0.0); D];
        for a in 0..D {
            for b in 0..a {
                let comes_later = within[a].at_most(within[b]).select(1.0, 0.0);
                (place[a], place[b]) = (place[a] + comes_later, place[b] + comes_later.one_minus());
            }
        }
        let mut sum = Octave::from_array([lanes.float(0.0); 9]);
        for number in 0..=D {
            let corner = each![axis < D => place[axis].less(number as f32).select(1.0, 0.0)];
            let at = each![axis < D => cell[axis] + corner[axis]];
            let [slope] = lanes.per_cell(
                lattice.round,
                number,
                at,
                #[inline(always)]
                |lanes| {
                    let held = held_at(lanes, lattice, at);
                    [each![axis < D => held[axis]]]
                },
            );
            let offset = skewed(each![axis < D => within[axis] - corner[axis]], -skew(D) / (1.0 + D as f32 * skew(D)));
            let room = (-dot(offset, offset) + 0.5).max(0.0);
            let value = dot(slope, offset);
            let cube = room * room * room;
            sum.value = (cube * room).mul_add(value, sum.value);
            if self.needs_gradient(lanes) {
                for axis in 0..D {
                    let steepness = room * slope[axis] - value * offset[axis] * 8.0;
                    sum.gradient[axis] = cube.mul_add(steepness, sum.gradient[axis]);
                }
            }
            if self.needs_curvature(lanes) {
                let room_change = dot(offset, motion) * -2.0;
                for axis in 0..D {
                    let with_room =
                        room_change * room * room * (room * slope[axis] * 4.0 - value * offset[axis] * 24.0);
                    sum.gradient_change[axis] = sum.gradient_change[axis] + with_room
                        - cube * (dot(slope, motion) * offset[axis] + value * motion[axis]) * 8.0;
                }
            }
        }
        sum
    }
}

#[inline(always)]
fn product_without<F: Real, const D: usize>(factors: [F; D], left_out: usize) -> F {
    let mut product = factors[0].lift(1.0);
    for (axis, &factor) in factors.iter().enumerate() {
        if axis != left_out {
            product = product * factor;
        }
    }
    product
}

/// How fast [`product_without`] changes, when each factor changes at its own rate.
#[inline(always)]
fn change_of_product<F: Real, const D: usize>(factors: [F; D], changes: [F; D], left_out: usize) -> F {
    let mut product = factors[0].lift(1.0);
    let mut change = factors[0].lift(0.0);
    for axis in 0..D {
        if axis != left_out {
            (product, change) = (product * factors[axis], change * factors[axis] + product * changes[axis]);
        }
    }
    change
}

/// What one octave hands to the next.
///
/// Each `change` is how fast a value changes along the direction that the kernel is given. Only the Swiss sum needs those.
struct Running<F> {
    sum: F,
    total_amplitude: F,
    gradient: [F; 4],
    amplitude: F,
    /// The Swiss sum's factor on the amplitude, which keeps detail out of the valleys.
    damping: F,
    frequency: F,
    sum_change: F,
    damping_change: F,
    gradient_change: [F; 4],
}

/// A loop carries its state as a plain array.
impl<F: Real> Running<F> {
    #[inline(always)]
    fn before_first_octave(zero: F) -> Self {
        let one = zero.lift(1.0);
        Self { amplitude: one, damping: one, frequency: one, ..Self::from_array([zero; 15]) }
    }

    #[inline(always)]
    fn from_array(array: [F; 15]) -> Self {
        let [sum, total_amplitude, x, y, z, w, amplitude, damping, frequency, changes @ ..] = array;
        let [sum_change, damping_change, gradient_change @ ..] = changes;
        let gradient = [x, y, z, w];
        Self {
            sum,
            total_amplitude,
            gradient,
            amplitude,
            damping,
            frequency,
            sum_change,
            damping_change,
            gradient_change,
        }
    }

    #[inline(always)]
    fn into_array(self) -> [F; 15] {
        let Self { sum, total_amplitude, amplitude, damping, frequency, sum_change, damping_change, .. } = self;
        let [x, y, z, w] = self.gradient;
        let [dx, dy, dz, dw] = self.gradient_change;
        [sum, total_amplitude, x, y, z, w, amplitude, damping, frequency, sum_change, damping_change, dx, dy, dz, dw]
    }
}

impl<const D: usize> Formula for Family<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let FamilyArguments { octaves, lacunarity, persistence, warp } = FamilyArguments::read(lanes, D);
        let start = Running::before_first_octave(lanes.float(0.0));
        let end = lanes.repeat(
            octaves,
            start.into_array(),
            #[inline(always)]
            |lanes, round, index, state| {
                let mut running = Running::from_array(state);
                let Running { amplitude, damping, frequency, damping_change, .. } = running;
                let direction = each![axis < D => lanes.argument(D + FamilyArguments::<()>::COUNT + axis)];
                let motion =
                    each![axis < D => warp.mul_add(running.gradient_change[axis], direction[axis]) * frequency];
                let mut point = each![axis < D => lanes.argument(axis)];
                if self.sum == Sum::Swiss {
                    let push = each![axis < D => running.gradient[axis] * warp];
                    let push = if self.blend == Blend::Simplex { skewed(push, skew(D)) } else { push };
                    point = each![axis < D => point[axis] + push[axis]];
                }
                let lattice = Lattice { round, start: SEED_ENTRIES };
                let point = lattice.sheared(lanes, each![axis < D => point[axis] * frequency]);
                let Octave { value: noise, gradient: slope, gradient_change: slope_change } = match self.blend {
                    Blend::Gradients(fade) | Blend::Values(fade) => self.on_cubes(lanes, lattice, point, motion, fade),
                    Blend::Simplex => self.on_simplices(lanes, lattice, point, motion),
                };
                let signed = noise.less(0.0).select(-frequency, frequency);
                let (value, slope_factor) = match self.sum {
                    Sum::Fbm => (noise, frequency),
                    Sum::Turbulence => (noise.abs(), signed),
                    Sum::Ridges => (noise.abs().one_minus(), -signed),
                    Sum::Swiss => (noise.abs().one_minus(), -noise),
                };

                // The last octave counts only by the fraction of it that was asked for.
                let weight = amplitude * (octaves - index).min(1.0);
                let share = weight * damping;
                running.sum = share.mul_add(value, running.sum);
                running.total_amplitude = running.total_amplitude + weight;
                for (gradient, &slope) in running.gradient[..D].iter_mut().zip(&slope) {
                    *gradient = (share * slope_factor).mul_add(slope, *gradient);
                }
                if self.needs_curvature(lanes) {
                    let noise_change = dot(each![axis < D => slope[axis]], motion);
                    let value_change = noise.less(0.0).select(noise_change, -noise_change);
                    let share_change = weight * damping_change;
                    running.sum_change = running.sum_change + share_change * value + share * value_change;
                    for axis in 0..D {
                        let change = (share_change * noise + share * noise_change) * slope[axis]
                            + share * noise * slope_change[axis];
                        running.gradient_change[axis] = running.gradient_change[axis] - change;
                    }
                    let is_unclamped = running.sum.greater(0.0) & running.sum.less(1.0);
                    running.damping_change = damping_change * running.sum.saturate()
                        + is_unclamped.select(damping * running.sum_change, 0.0);
                }
                if self.sum == Sum::Swiss {
                    running.damping = damping * running.sum.saturate();
                }
                running.amplitude = amplitude * persistence;
                running.frequency = frequency * lacunarity;
                running.into_array()
            },
        );
        let Running { sum, total_amplitude, gradient: [x, y, z, w], sum_change, .. } = Running::from_array(end);
        for (index, &result) in [sum, total_amplitude, x, y, z, w, sum_change].iter().enumerate() {
            lanes.give(index, result);
        }
    }
}

/// Whether it is a sum of noises on cubes, of which no slope is needed.
pub fn is_plain(blend: Blend, sum: Sum, wanted_results: u32) -> bool {
    blend != Blend::Simplex && sum != Sum::Swiss && wanted_results >> FIRST_GRADIENT_RESULT == 0
}

/// What [`Family`] gives in that commonest case, where samples differ in x and y alone. It is several times as fast.
#[derive(Clone, Copy)]
pub struct PlainOnSlice<const D: usize> {
    pub blend: Blend,
    pub sum: Sum,
}

impl<L: Lanes, const D: usize> Corners<L, D> for Blend {
    #[inline(always)]
    fn at(self, lanes: &mut L, cell: [L::Float; D]) -> Corner<L::Float, D> {
        let held = held_in_first_tile(lanes, cell);
        let zero = lanes.float(0.0);
        match self {
            Self::Values(_) => Corner { value: held[0], slope: [zero; D] },
            _ => Corner { value: zero, slope: each![axis < D => held[axis]] },
        }
    }

    #[inline(always)]
    fn fade(self, within: L::Float) -> L::Float {
        if matches!(self, Self::Gradients(Fade::Cubic) | Self::Values(Fade::Cubic)) {
            within.ease()
        } else {
            within.quintic()
        }
    }
}

impl<const D: usize> Formula for PlainOnSlice<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let FamilyArguments { octaves, lacunarity, persistence, .. } = FamilyArguments::read(lanes, D);
        let point = each![axis < D => lanes.argument(axis)];
        let zero = lanes.float(0.0);
        let one = lanes.float(1.0);
        let [sum, total_amplitude, ..] = lanes.repeat(
            octaves,
            [zero, zero, one, one],
            #[inline(always)]
            |lanes, round, index, [sum, total_amplitude, amplitude, frequency]| {
                let lattice = Lattice { round, start: SEED_ENTRIES };
                let cube = Cube::round(lattice, lattice.sheared(lanes, each![axis < D => point[axis] * frequency]));
                let noise = match L::REMEMBERS_CELLS {
                    true => cube.on_slice(lanes, self.blend),
                    false => cube.corner_by_corner(lanes, self.blend),
                };
                let value = match self.sum {
                    Sum::Fbm => noise,
                    Sum::Turbulence => noise.abs(),
                    Sum::Ridges | Sum::Swiss => noise.abs().one_minus(),
                };
                let weight = amplitude * (octaves - index).min(1.0);
                [weight.mul_add(value, sum), total_amplitude + weight, amplitude * persistence, frequency * lacunarity]
            },
        );
        lanes.give(0, sum);
        lanes.give(1, total_amplitude);
    }
}
