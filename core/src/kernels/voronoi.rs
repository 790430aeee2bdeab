//! Worley's cellular noise as Blender defines it: one jittered site a cell, searched in a fixed window.

use super::elementary::positive_power;
use super::hash::{pcg, random, random_color};
use super::lattice::{Home, Lattice};
use super::real::dot;
use super::{Formula, Lanes, Mask, Real, Site, Word};

/// What to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    F1,
    F2,
    SmoothF1,
    DistanceToEdge,
    NSphereRadius,
}

/// How to measure it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    Euclidean,
    Manhattan,
    Chebychev,
    Minkowski,
}

arguments! {
    VoronoiArguments {
        /// One less than the number of layers.
        detail,
        roughness,
        lacunarity,
        smoothness,
        /// That of the Minkowski metric.
        exponent,
        randomness,
    }
}

/// The place among the kernel's results of the first that describes a site: its color, and then its position.
pub const FIRST_SITE_RESULT: u32 = 2;

/// What a search finds: one site, or a blend of several.
#[derive(Clone, Copy)]
struct Found<F> {
    distance: F,
    color: [F; 3],
    position: [F; 4],
}

/// Loops and branches carry their state as a plain array.
impl<F: Copy> Found<F> {
    #[inline(always)]
    fn from_array([distance, red, green, blue, position @ ..]: [F; 8]) -> Self {
        Self { distance, color: [red, green, blue], position }
    }

    #[inline(always)]
    fn into_array(self) -> [F; 8] {
        let Self { distance, color: [red, green, blue], position: [x, y, z, w] } = self;
        [distance, red, green, blue, x, y, z, w]
    }
}

/// What one layer hands to the next.
struct Layers<F> {
    sum: Found<F>,
    total_amplitude: F,
    amplitude: F,
    frequency: F,
}

impl<F: Copy> Layers<F> {
    #[inline(always)]
    fn from_array([total_amplitude, amplitude, frequency, sum @ ..]: [F; 11]) -> Self {
        Self { sum: Found::from_array(sum), total_amplitude, amplitude, frequency }
    }

    #[inline(always)]
    fn into_array(self) -> [F; 11] {
        let [distance, red, green, blue, x, y, z, w] = self.sum.into_array();
        [self.total_amplitude, self.amplitude, self.frequency, distance, red, green, blue, x, y, z, w]
    }
}

/// Farther than any site.
const FAR: f32 = 1e30;

/// A point within the lattice of one layer. Sites are given relative to `cell`, which keeps their precision.
struct Layer<L: Lanes, const D: usize> {
    round: L::Round,
    /// Tells apart the windows that one round remembers.
    place: usize,
    cell: [L::Float; D],
    home: Home<L, D>,
    within: [L::Float; D],
    randomness: L::Float,
}

impl<L: Lanes, const D: usize> Layer<L, D> {
    #[inline(always)]
    fn new(lanes: &L, round: L::Round, frequency: L::Float) -> Self {
        let point = Lattice::of(round).sheared(lanes, each![axis < D => lanes.argument(axis) * frequency]);
        let cell = each![axis < D => point[axis].floor()];
        let home = Lattice::of(round).home(lanes, cell, 2.0);
        Self {
            round,
            place: 0,
            cell,
            home,
            within: minus(point, cell),
            randomness: VoronoiArguments::read(lanes, D).randomness,
        }
    }

    /// The site of the cell at `offset`, with its color as the payload, and that cell's counterpart in the first tile.
    #[inline(always)]
    fn site_and_cell(&self, lanes: &mut L, offset: [L::Float; D]) -> (Site<L::Float, D>, [L::Float; D]) {
        let wrapped = Lattice::of(self.round).neighbour(lanes, &self.home, offset);
        let cell = Lattice::seeded(lanes, wrapped);
        let (jitter, color) = if D == 1 {
            let color = random_color(lanes, [cell[0]]);
            ([color[0]; D], color)
        } else {
            let cell = each![axis < D => L::Int::from_whole(cell[axis])];
            let jitter = pcg(cell);
            (jitter, if D == 2 { pcg([cell[0], cell[D - 1], lanes.int(0)]) } else { each![i < 3 => jitter[i % D]] })
        };
        let position = each![axis < D => self.randomness.mul_add(jitter[axis], offset[axis])];
        (Site { position, payload: each![i < 4 => color[i % 3]] }, wrapped)
    }

    #[inline(always)]
    fn site(&self, lanes: &mut L, offset: [L::Float; D]) -> Site<L::Float, D> {
        self.site_and_cell(lanes, offset).0
    }

    /// Folds over the sites of the cell and its neighbours, giving each one's position and number.
    #[inline(always)]
    fn fold_neighbours<const N: usize>(
        &self,
        lanes: &mut L,
        state: [L::Float; N],
        mut step: impl FnMut([L::Float; N], [L::Float; D], L::Float) -> [L::Float; N],
    ) -> [L::Float; N] {
        lanes.fold_window(
            (self.round, self.place, self.cell, self.randomness),
            [-1, 1],
            #[inline(always)]
            |lanes, offset| {
                let number = dot(offset, place_values(lanes));
                Site { position: self.site(lanes, offset).position, payload: [number; 4] }
            },
            state,
            #[inline(always)]
            |_, state, site| step(state, site.position, site.payload[0]),
        )
    }

    /// The least rank in the window, and the number of the first site that has it.
    #[inline(always)]
    fn nearest(&self, lanes: &mut L, ruler: Ruler<L>) -> [L::Float; 2] {
        let start = [lanes.float(f32::MAX), lanes.float(0.0)];
        if ruler.metric == Metric::Euclidean {
            lanes.seek_nearest(self.within);
        }
        self.fold_neighbours(
            lanes,
            start,
            #[inline(always)]
            |[least, winner], position, number| {
                let rank = ruler.rank(minus(position, self.within));
                [rank.min(least), rank.less(least).select(number, winner)]
            },
        )
    }

    #[inline(always)]
    fn second_nearest(&self, lanes: &mut L, ruler: Ruler<L>) -> [L::Float; 2] {
        let far = lanes.float(FAR);
        let zero = lanes.float(0.0);
        let [_, _, distance, number] = self.fold_neighbours(
            lanes,
            [far, zero, far, zero],
            #[inline(always)]
            |[first, first_number, second, second_number], position, number| {
                let distance = ruler.length(minus(position, self.within));
                let wins = distance.less(first);
                let places = distance.less(second);
                [
                    distance.min(first),
                    wins.select(number, first_number),
                    wins.select(first, distance.min(second)),
                    wins.select(first_number, places.select(number, second_number)),
                ]
            },
        );
        [distance, number]
    }

    /// The site with this number, as a [`Found`]. The position is from the
    /// layer's cell; unless it is `relative`, it is that of the site's counterpart in the first tile.
    #[inline(always)]
    fn describe(&self, lanes: &mut L, distance: L::Float, number: L::Float, relative: bool) -> [L::Float; 8] {
        let mut found = Found { distance, ..Found::from_array([lanes.float(0.0); 8]) };
        if wants_site(lanes) {
            let offset = offset_of(number);
            let (site, wrapped) = self.site_and_cell(lanes, offset);
            let shift = minus(minus(wrapped, offset), self.cell);
            let position =
                each![axis < D => if relative { site.position[axis] } else { site.position[axis] + shift[axis] }];
            found.color = each![channel < 3 => site.payload[channel]];
            found.position[..D].copy_from_slice(&position);
        }
        found.into_array()
    }

    /// The same for a running smooth minimum over a wider window. The order of the sites matters.
    #[inline(always)]
    fn smooth_nearest(&self, lanes: &mut L, ruler: Ruler<L>, smoothness: L::Float) -> [L::Float; 8] {
        let start = Found { distance: lanes.float(FAR), ..Found::from_array([lanes.float(0.0); 8]) }.into_array();
        let steepness = lanes.float(0.5) / smoothness;
        lanes.fold_window(
            (self.round, 2, self.cell, self.randomness),
            [-2, 2],
            #[inline(always)]
            |lanes, offset| self.site(lanes, offset),
            start,
            #[inline(always)]
            |lanes, state, site| {
                let distance = ruler.length(minus(site.position, self.within));
                let so_far = Found::from_array(state);
                let pull = (so_far.distance - distance).mul_add(steepness, 0.5);
                lanes.when(
                    pull.greater(0.0),
                    state,
                    #[inline(always)]
                    |lanes| {
                        let pull = pull.ease();
                        let dent = smoothness * pull * pull.one_minus();
                        let mut next = Found { distance: so_far.distance.blend(distance, pull) - dent, ..so_far };
                        if wants_site(lanes) {
                            let dent = dent / smoothness.mul_add(3.0, 1.0);
                            next.color =
                                each![channel < 3 => so_far.color[channel].lerp(site.payload[channel], pull) - dent];
                            let position =
                                each![axis < D => so_far.position[axis].lerp(site.position[axis], pull) - dent];
                            next.position[..D].copy_from_slice(&position);
                        }
                        next.into_array()
                    },
                )
            },
        )
    }

    #[inline(always)]
    fn distance_to_edge(&self, lanes: &mut L) -> L::Float {
        if D == 1 {
            let [left, own, right] =
                each![side < 3 => self.site(lanes, [lanes.float(side as f32 - 1.0); D]).position[0]];
            // Here alone Blender hashes the cell −0 as it is, and not as +0.
            let is_minus_zero = L::Int::from_bits(self.cell[0]).equals(i32::MIN)
                & self.randomness.lift(lanes.step_count() as f32).equals(0.0);
            let own = is_minus_zero.select(self.randomness * random(lanes, self.cell), own);
            return ((own + left) * 0.5 - self.within[0]).abs().min(((own + right) * 0.5 - self.within[0]).abs());
        }
        let [_, number] = self.nearest(lanes, Ruler::euclidean(lanes));
        let to_nearest = minus(self.site(lanes, offset_of(number)).position, self.within);
        // Squares are compared, so that there is one root to take and not one for each site.
        let [square] = self.fold_neighbours(
            lanes,
            [lanes.float(FAR)],
            #[inline(always)]
            |[least], position, _| {
                let to_other = minus(position, self.within);
                let across = minus(to_other, to_nearest);
                let gap_squared = dot(across, across);
                let reach = dot(each![axis < D => to_nearest[axis] + to_other[axis]], across);
                [gap_squared.greater(0.0001).select((reach * reach / gap_squared).min(least), least)]
            },
        );
        square.sqrt() * 0.5
    }
}

#[inline(always)]
fn minus<F: Real, const D: usize>(a: [F; D], b: [F; D]) -> [F; D] {
    each![axis < D => a[axis] - b[axis]]
}

/// A neighbour's number is its offset read as balanced ternary digits.
#[inline(always)]
fn place_values<L: Lanes, const D: usize>(lanes: &L) -> [L::Float; D] {
    each![axis < D => lanes.float([1.0, 3.0, 9.0, 27.0][axis])]
}

#[inline(always)]
fn offset_of<F: Real, const D: usize>(mut number: F) -> [F; D] {
    let mut offset = [number; D];
    for digit in &mut offset {
        let higher = number.mul_add(1.0 / 3.0, 0.5).floor();
        *digit = number - higher * 3.0;
        number = higher;
    }
    offset
}

#[inline(always)]
fn wants_site<L: Lanes>(lanes: &L) -> bool {
    lanes.wanted() >> FIRST_SITE_RESULT != 0
}

struct Ruler<L: Lanes> {
    metric: Metric,
    exponent: L::Float,
}

impl<L: Lanes> Copy for Ruler<L> {}
impl<L: Lanes> Clone for Ruler<L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L: Lanes> Ruler<L> {
    #[inline(always)]
    fn euclidean(lanes: &L) -> Self {
        Self { metric: Metric::Euclidean, exponent: lanes.float(2.0) }
    }

    /// The length before its root is taken.
    #[inline(always)]
    fn rank<const D: usize>(self, vector: [L::Float; D]) -> L::Float {
        if self.metric == Metric::Euclidean {
            return dot(vector, vector);
        }
        let mut rank = self.exponent.lift(0.0);
        for component in vector {
            rank = match self.metric {
                Metric::Chebychev => rank.max(component.abs()),
                Metric::Minkowski => rank + positive_power::<L>(component.abs(), self.exponent),
                _ => rank + component.abs(),
            };
        }
        rank
    }

    #[inline(always)]
    fn root(self, rank: L::Float) -> L::Float {
        match self.metric {
            Metric::Euclidean => rank.sqrt(),
            Metric::Minkowski => positive_power::<L>(rank, rank.lift(1.0) / self.exponent),
            _ => rank,
        }
    }

    #[inline(always)]
    fn length<const D: usize>(self, vector: [L::Float; D]) -> L::Float {
        self.root(self.rank(vector))
    }
}

/// Detail, roughness and lacunarity. Without roughness the layers after the first are left out.
#[inline(always)]
fn layering<L: Lanes>(lanes: &L, dimensions: usize) -> [L::Float; 3] {
    let VoronoiArguments { detail, roughness, lacunarity, .. } = VoronoiArguments::read(lanes, dimensions);
    [roughness.equals(0.0).select(0.0, detail), roughness, lacunarity]
}

/// F1, F2 and Smooth F1.
#[derive(Clone, Copy)]
pub struct Cells<const D: usize> {
    pub feature: Feature,
    pub metric: Metric,
    pub relative: bool,
}

impl<const D: usize> Cells<D> {
    #[inline(always)]
    fn search<L: Lanes>(self, lanes: &mut L, layer: &Layer<L, D>, ruler: Ruler<L>) -> [L::Float; 8] {
        if self.feature == Feature::F2 {
            let [distance, number] = layer.second_nearest(lanes, ruler);
            return layer.describe(lanes, distance, number, self.relative);
        }
        let smoothness = if self.feature == Feature::SmoothF1 {
            VoronoiArguments::read(lanes, D).smoothness
        } else {
            lanes.float(0.0)
        };
        let sharp = smoothness.equals(0.0);
        let found = lanes.when(
            sharp,
            [smoothness; 8],
            #[inline(always)]
            |lanes| {
                let [rank, number] = layer.nearest(lanes, ruler);
                layer.describe(lanes, ruler.root(rank), number, self.relative)
            },
        );
        if self.feature == Feature::F1 {
            return found;
        }
        lanes.when(
            !sharp,
            found,
            #[inline(always)]
            |lanes| layer.smooth_nearest(lanes, ruler, smoothness),
        )
    }
}

impl<const D: usize> Formula for Cells<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let [detail, roughness, lacunarity] = layering(lanes, D);
        let metric = if D == 1 { Metric::Manhattan } else { self.metric };
        let ruler = Ruler { metric, exponent: VoronoiArguments::read(lanes, D).exponent };
        let one = lanes.float(1.0);
        let start = Layers { amplitude: one, frequency: one, ..Layers::from_array([lanes.float(0.0); 11]) };
        let end = lanes.repeat(
            detail + 1.0,
            start.into_array(),
            #[inline(always)]
            |lanes, round, index, state| {
                let Layers { mut sum, total_amplitude, amplitude, frequency } = Layers::from_array(state);
                let layer = Layer::new(lanes, round, frequency);
                let found = Found::from_array(self.search(lanes, &layer, ruler));
                let weight = amplitude * (detail + 1.0 - index).min(1.0);
                sum.distance = weight.mul_add(found.distance, sum.distance);
                if wants_site(lanes) {
                    sum.color = each![channel < 3 => weight.mul_add(found.color[channel], sum.color[channel])];
                    for axis in 0..D {
                        let origin = if self.relative { -layer.within[axis] } else { layer.cell[axis] };
                        sum.position[axis] =
                            sum.position[axis].lerp((found.position[axis] + origin) / frequency, weight);
                    }
                }
                let next = Layers {
                    sum,
                    total_amplitude: total_amplitude + weight,
                    amplitude: amplitude * roughness,
                    frequency: frequency * lacunarity,
                };
                next.into_array()
            },
        );
        let Layers { sum, total_amplitude, .. } = Layers::from_array(end);
        let [distance, red, green, blue, x, y, z, w] = sum.into_array();
        for (index, &result) in [distance, total_amplitude, red, green, blue, x, y, z, w].iter().enumerate() {
            lanes.give(index, result);
        }
    }
}

/// What [`Cells`] gives for Euclidean F1 when only the distance is read. This commonest case has little else to carry, and so is much faster.
#[derive(Clone, Copy)]
pub struct Nearest<const D: usize> {}

impl<const D: usize> Formula for Nearest<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let [detail, roughness, lacunarity] = layering(lanes, D);
        let zero = lanes.float(0.0);
        let one = lanes.float(1.0);
        let [distance, total, ..] = lanes.repeat(
            detail + 1.0,
            [zero, zero, one, one],
            #[inline(always)]
            |lanes, round, index, [distance, total, amplitude, frequency]| {
                let [rank, _] = Layer::<L, D>::new(lanes, round, frequency).nearest(lanes, Ruler::euclidean(lanes));
                let weight = amplitude * (detail + 1.0 - index).min(1.0);
                [weight.mul_add(rank.sqrt(), distance), total + weight, amplitude * roughness, frequency * lacunarity]
            },
        );
        lanes.give(0, distance);
        lanes.give(1, total);
    }
}

/// Distance to Edge.
#[derive(Clone, Copy)]
pub struct Edges<const D: usize> {}

impl<const D: usize> Formula for Edges<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let [detail, roughness, lacunarity] = layering(lanes, D);
        let widest = VoronoiArguments::read(lanes, D).randomness.mul_add(0.5, 0.5);
        let one = lanes.float(1.0);
        let [distance, range, ..] = lanes.repeat(
            detail + 1.0,
            [lanes.float(8.0), widest, one, one],
            #[inline(always)]
            |lanes, round, index, [distance, range, amplitude, frequency]| {
                let edge = Layer::<L, D>::new(lanes, round, frequency).distance_to_edge(lanes) / frequency;
                let weight = amplitude * (detail + 1.0 - index).min(1.0);
                [
                    distance.blend(edge.min(distance), weight),
                    range.blend(widest / frequency, weight),
                    amplitude * roughness,
                    frequency * lacunarity,
                ]
            },
        );
        lanes.give(0, distance);
        lanes.give(1, range);
    }
}

/// N-Sphere Radius: half the way from the nearest site to its own nearest.
#[derive(Clone, Copy)]
pub struct Radius<const D: usize> {}

impl<const D: usize> Formula for Radius<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let layer = Layer::<L, D>::new(lanes, lanes.only_round(), lanes.float(1.0));
        let [_, number] = layer.nearest(lanes, Ruler::euclidean(lanes));
        let offset: [L::Float; D] = offset_of(number);
        let cell = each![axis < D => layer.cell[axis] + offset[axis]];
        let layer = Layer { place: 1, cell, home: Lattice::of(layer.round).home(lanes, cell, 1.0), ..layer };
        let own = layer.site(lanes, [lanes.float(0.0); D]).position;
        let [least] = layer.fold_neighbours(
            lanes,
            [lanes.float(FAR)],
            #[inline(always)]
            |[least], position, number| {
                let gap = minus(position, own);
                [number.equals(0.0).select(least, dot(gap, gap).min(least))]
            },
        );
        lanes.give(0, least.sqrt() * 0.5);
    }
}
