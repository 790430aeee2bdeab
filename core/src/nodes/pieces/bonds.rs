//! The ways to lay tiles. Each takes a point of the tile to the unit that it lies in, and each repeats exactly.
//!
//! Lengths are in UV units. A unit reaches to the middle of its joints.

use std::f32::consts::FRAC_1_SQRT_2;

use super::random::rolled;
use crate::nodes::planar::{Point, length, whole_count, wrapped_index};
use crate::nodes::prelude::*;
use crate::program::Truth;

/// One brick, plank or tile, as seen from a point in it.
#[derive(Clone, Copy)]
pub struct Unit<'p> {
    /// Two whole numbers that no other unit of the tile has.
    pub index: Point<'p>,
    pub centre: Point<'p>,
    /// From 0 to 1 along and across it.
    pub uv: Point<'p>,
    pub size: Point<'p>,
    /// How far the point lies from the nearer of each pair of opposite sides. Only a hexagon has a third pair.
    pub to_sides: [Float<'p>; 3],
    /// Whether it is a header, or lies the second of two ways.
    pub is_crosswise: Truth<'p>,
}

impl<'p> Unit<'p> {
    /// A rectangle, whose corners are sheared unless `uv` runs along its sides.
    fn of_box(index: Point<'p>, centre: Point<'p>, uv: Point<'p>, size: Point<'p>, is_crosswise: Truth<'p>) -> Self {
        let [to_ends, to_sides] = [0, 1].map(|axis| uv[axis].min(uv[axis].one_minus()) * size[axis]);
        let centre = centre.map(Real::fract);
        Self { index, centre, uv, size, to_sides: [to_ends, to_sides, to_ends.lift(f32::MAX)], is_crosswise }
    }

    fn select(condition: Truth<'p>, a: Self, b: Self) -> Self {
        let either = |a: Point<'p>, b: Point<'p>| [0, 1].map(|axis| condition.select(a[axis], b[axis]));
        Self {
            index: either(a.index, b.index),
            centre: either(a.centre, b.centre),
            uv: either(a.uv, b.uv),
            size: either(a.size, b.size),
            to_sides: Vector::select(condition, Vector(a.to_sides), Vector(b.to_sides)).0,
            is_crosswise: Truth(condition.select(a.is_crosswise.0, b.is_crosswise.0)),
        }
    }
}

fn is_odd(index: Float<'_>) -> Truth<'_> {
    (index * 0.5).fract().greater(0.25)
}

/// The nearest multiple of `step` that is not 0.
fn multiple_of<'p>(count: Float<'p>, step: Float<'p>) -> Float<'p> {
    whole_count(count / step) * step
}

fn even(count: Float<'_>) -> Float<'_> {
    multiple_of(count, count.lift(2.0))
}

/// The stretch of an axis that a point lies in: a course of a wall, or a brick of a course.
#[derive(Clone, Copy)]
struct Span<'p> {
    /// Its number, within the tile.
    index: Float<'p>,
    start: Float<'p>,
    length: Float<'p>,
    /// How far along it the point lies, from 0 to 1.
    share: Float<'p>,
}

impl<'p> Span<'p> {
    /// One of `count` equal ones, the first of which starts `shift` of its length along.
    fn equal(place: Float<'p>, count: Float<'p>, shift: Float<'p>) -> Self {
        let place = place * count - shift;
        let index = wrapped_index(place.floor(), count);
        Self { index, start: (index + shift) / count, length: count.lift(1.0) / count, share: place.fract() }
    }

    /// The same, with each border moved by `stray` of its number, which is less than half a span.
    fn uneven(place: Float<'p>, count: Float<'p>, shift: Float<'p>, stray: impl Fn(Float<'p>) -> Float<'p>) -> Self {
        let place = place * count - shift;
        let stray_of = |border: Float<'p>| stray(wrapped_index(border, count));
        let nearest_border = (place + 0.5).floor();
        let number = nearest_border - place.less(nearest_border + stray_of(nearest_border)).0;
        let [first, last] = [number, number + 1.0].map(stray_of);
        let index = wrapped_index(number, count);
        let length = last - first + 1.0;
        Self {
            index,
            start: (index + first + shift) / count,
            length: length / count,
            share: (place - number - first) / length,
        }
    }

    /// The part of it that the point lies in, once it is cut `at` this share of its length; and whether that is the second.
    fn cut(self, at: Float<'p>) -> (Self, Truth<'p>) {
        let is_second = self.share.at_least(at);
        let from = is_second.select(at, 0.0);
        let part = is_second.select(at.one_minus(), at);
        let span = Self {
            index: self.index.mul_add(2.0, is_second.0),
            start: self.length.mul_add(from, self.start),
            length: self.length * part,
            share: (self.share - from).safe_div(part),
        };
        (span, is_second)
    }

    fn in_course(self, course: Self, is_header: Truth<'p>) -> Unit<'p> {
        let spans = [self, course];
        let centre = spans.map(|span| span.length.mul_add(0.5, span.start));
        Unit::of_box(
            spans.map(|span| span.index),
            centre,
            spans.map(|span| span.share),
            spans.map(|span| span.length),
            is_header,
        )
    }
}

/// A point of the tile, and how many units lie across and up the tile.
#[derive(Clone, Copy)]
pub struct Floor<'p> {
    pub point: Point<'p>,
    pub columns: Float<'p>,
    pub rows: Float<'p>,
}

impl<'p> Floor<'p> {
    fn zero(self) -> Float<'p> {
        self.columns.lift(0.0)
    }

    fn course(self, rows: Float<'p>) -> Span<'p> {
        Span::equal(self.point[1], rows, self.zero())
    }

    /// Each course is shifted by `offset` of a brick, or as near to that as brings the top one back in step.
    pub fn running(self, offset: Float<'p>) -> Unit<'p> {
        let rows = offset.equals(0.5).select(even(self.rows), self.rows);
        let course = self.course(rows);
        let shift = (course.index * (offset * rows + 0.5).floor() / rows).fract();
        Span::equal(self.point[0], self.columns, shift).in_course(course, Truth(self.zero()))
    }

    /// Courses of stretchers and of headers take turns. Every other header is centred on a stretcher.
    pub fn english(self) -> Unit<'p> {
        let course = self.course(even(self.rows));
        let is_header = is_odd(course.index);
        Span::equal(self.point[0], self.columns * (is_header.0 + 1.0), is_header.0 * 0.5).in_course(course, is_header)
    }

    /// Stretchers and headers take turns in each course. Each header is centred on a stretcher.
    pub fn flemish(self) -> Unit<'p> {
        let course = self.course(even(self.rows));
        let pair = Span::equal(self.point[0], self.columns, is_odd(course.index).0 * 0.5);
        let (brick, is_header) = pair.cut(self.zero().lift(2.0 / 3.0));
        brick.in_course(course, is_header)
    }

    /// Courses of any height, with stones of any length. Here and there two thin stones stand in for a thick one.
    pub fn ashlar(self, unevenness: Float<'p>, seed: Float<'p>) -> Unit<'p> {
        /// The most that a border may move, as a share of a span.
        const MOST_STRAY: f32 = 0.38;

        let stray = |random: Float<'p>| (random - 0.5) * unevenness * (2.0 * MOST_STRAY);
        let of_course = |number: Float<'p>| rolled([number.lift(-1.0), number], seed);
        let course = Span::uneven(self.point[1], self.rows, self.zero(), |border| stray(of_course(border)[0]) * 0.7);
        let of_stone = |number: Float<'p>| rolled([-number - 2.0, course.index], seed);
        let shift = is_odd(course.index).0.mul_add(0.5, stray(of_course(course.index)[1]));
        let stone = Span::uneven(self.point[0], self.columns, shift, |border| stray(of_stone(border)[0]));

        let [_, chance, height] = of_stone(stone.index);
        let is_split = chance.less(unevenness * 0.4) & (course.length * self.rows).greater(1.0);
        let (course, _) = course.cut(is_split.select(height.mul_add(0.3, 0.35), 2.0).min(1.0));
        stone.in_course(course, is_split)
    }

    /// Planks that are `ratio` times as long as wide, each ending against the side of the next.
    pub fn herringbone(self, ratio: Float<'p>, is_diagonal: bool) -> Unit<'p> {
        // The work is done on a grid of squares as wide as a plank. Along a diagonal of it the pattern stays the same.
        let [u, v] = self.point.map(|axis| axis * (self.columns * ratio));
        let [x, y] = if is_diagonal { [u + v, v - u] } else { [u * 2.0, v * 2.0] };
        let width = ratio.lift(if is_diagonal { FRAC_1_SQRT_2 } else { 0.5 }) / (self.columns * ratio);
        let [column, row] = [x.floor(), y.floor()];
        let phase = wrapped_index(column - row, ratio * 2.0);
        let is_upright = phase.at_least(ratio);

        let start =
            [is_upright.select(column, column - phase), is_upright.select(row - (ratio * 2.0 - 1.0 - phase), row)];
        let [dx, dy] = [x - start[0], y - start[1]];
        let uv = [is_upright.select(dy, dx) / ratio, is_upright.select(dx.one_minus(), dy)];
        // Twice the centre is a pair of whole numbers.
        let [twice_x, twice_y] =
            [start[0] * 2.0 + is_upright.select(1.0, ratio), start[1] * 2.0 + is_upright.select(ratio, 1.0)];
        let per_tile = self.columns * ratio * 4.0;
        let index = if is_diagonal { [twice_x - twice_y, twice_x + twice_y] } else { [twice_x, twice_y] };
        let index = index.map(|steps| wrapped_index(steps, per_tile));
        Unit::of_box(index, index.map(|steps| steps / per_tile), uv, [width * ratio, width], is_upright)
    }

    /// Planks with mitred ends, in strips that rise and fall by `angle`.
    pub fn chevron(self, angle: Float<'p>) -> Unit<'p> {
        let angle = angle.clamp(-1.4, 1.4);
        let strip = Span::equal(self.point[0], self.columns * 2.0, self.zero());
        let falls = is_odd(strip.index);
        let slope = angle.sin() / angle.cos() * falls.select(-1.0, 1.0);
        let level = self.point[1] - (strip.share - 0.5) * strip.length * slope;
        let plank = strip.in_course(Span::equal(level, self.rows, self.zero()), falls);
        let [to_ends, to_sides, none] = plank.to_sides;
        let size = [plank.size[0] / angle.cos(), plank.size[1] * angle.cos()];
        Unit { size, to_sides: [to_ends, to_sides * angle.cos(), none], ..plank }
    }

    /// Squares of `ratio` planks, which lie and stand in turn.
    pub fn basket(self, ratio: Float<'p>) -> Unit<'p> {
        let squares = even(self.columns);
        let [across, up] = self.point.map(|axis| Span::equal(axis, squares, self.zero()));
        let [thin_across, thin_up] = self.point.map(|axis| Span::equal(axis, squares * ratio, self.zero()));
        let stands = is_odd(across.index + up.index);
        let lying = across.in_course(thin_up, stands);
        let turned = up.in_course(thin_across, stands);
        let standing = Unit {
            index: [-turned.index[1] - 1.0, turned.index[0]],
            centre: [turned.centre[1], turned.centre[0]],
            uv: [turned.uv[0], turned.uv[1].one_minus()],
            ..turned
        };
        Unit::select(stands, standing, lying)
    }

    /// With corners at the top. To fit a square they are a little squat or tall: by 1% for 7, 12 or 14 columns.
    pub fn hexagons(self) -> Unit<'p> {
        let rows = even(self.columns * (2.0 / 3f32.sqrt()));
        let [width, rise] = [self.columns, rows].map(|count| count.lift(1.0) / count);
        let slant = length([width * 0.5, rise]);
        let size = [width, slant * slant / rise];
        // Every other row is a plain grid, and the point belongs to the nearer of the two.
        let [first, second] = [0.0, 0.5].map(|shift| {
            let across = Span::equal(self.point[0], self.columns, self.zero().lift(shift));
            let up = Span::equal(self.point[1], rows * 0.5, self.zero().lift(shift));
            let [x, y] = [across, up].map(|span| (span.share - 0.5) * span.length);
            let to_slanted = |x: Float<'p>| slant * 0.5 - (x * width * 0.5 + y * rise).abs() / slant;
            let unit =
                across.in_course(Span { index: up.index.mul_add(2.0, shift * 2.0), ..up }, Truth(x.lift(shift * 2.0)));
            let to_sides = [width * 0.5 - x.abs(), to_slanted(x), to_slanted(-x)];
            (Unit { uv: [x / size[0] + 0.5, y / size[1] + 0.5], size, to_sides, ..unit }, x * x + y * y)
        });
        Unit::select(first.1.less(second.1), first.0, second.0)
    }

    /// The warp, which stands, and the weft, which lies. The warp passes over `over` threads and then under `under`,
    /// and each starts one thread later than the last.
    pub fn weave(self, over: Float<'p>, under: Float<'p>) -> [Thread<'p>; 2] {
        let period = over + under;
        let threads = multiple_of(self.columns, period);
        let width = threads.lift(1.0) / threads;
        let [x, y] = self.point.map(|axis| axis * threads);
        let thread = |along: Float<'p>, across: Float<'p>, start: Float<'p>, floats: Float<'p>, is_weft: bool| {
            let number = across.floor();
            let first_middle = floats.mul_add(0.5, start) - number;
            let middle = (((along - first_middle) / period + 0.5).floor()).mul_add(period, first_middle);
            let index = [number.mul_add(2.0, 1.0), middle * 2.0].map(|twice| wrapped_index(twice, threads * 2.0));
            let [side, end] = index.map(|twice| twice * width * 0.5);
            let uv = [(along - middle) / period + 0.5, across.fract()];
            let (index, centre) = if is_weft { ([-index[0], index[1]], [end, side]) } else { (index, [side, end]) };
            let unit = Unit::of_box(index, centre, uv, [width * period, width], Truth(x.lift(f32::from(is_weft))));
            let [_, to_sides, none] = unit.to_sides;
            let lift = (floats * 0.5 + 0.5 - (along - middle).abs()).saturate();
            Thread { unit: Unit { to_sides: [none, to_sides, none], ..unit }, lift }
        };
        [thread(y, x, self.zero(), over, false), thread(x, y, over, under, true)]
    }
}

/// The stretch of a thread from one place where it lies lowest to the next.
#[derive(Clone, Copy)]
pub struct Thread<'p> {
    pub unit: Unit<'p>,
    /// From 0 where it lies under another to 1 where it lies over one.
    pub lift: Float<'p>,
}

impl<'p> Thread<'p> {
    /// The one that is seen from above, if each stops `gap` short of its neighbours.
    pub fn on_top([warp, weft]: [Self; 2], gap: Float<'p>) -> Self {
        let rank = |thread: Self| thread.unit.to_sides[1].greater(gap * 0.5).0.mul_add(2.0, thread.lift);
        let is_warp = rank(warp).greater(rank(weft));
        Self { unit: Unit::select(is_warp, warp.unit, weft.unit), lift: is_warp.select(warp.lift, weft.lift) }
    }
}
