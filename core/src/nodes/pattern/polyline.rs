//! A path's strokes as straight pieces, and the distance to those.

use kurbo::{BezPath, PathEl, Point as Knot, Rect};

use crate::nodes::planar::{Point, length, shortest_way};
use crate::nodes::prelude::*;
use crate::nodes::{Context, CurvePoint, Handle};
use crate::program::{Table, TableId};

/// How far the straight pieces may stray from the curve, in UV units.
const TOLERANCE: f64 = 2e-4;
/// No piece is longer than this, so that in a graph that tiles the nearest copy of its middle is the one that counts.
const LONGEST_PIECE: f64 = 0.25;
/// A point that lies farther outside the tile than this is taken as lying there.
const FARTHEST: f32 = 4.0;
/// How many pieces share a bounding circle.
const BATCH: usize = 12;

#[derive(Clone, Copy)]
struct Piece {
    start: Knot,
    end: Knot,
    /// How far along their stroke those lie, from 0 to 1.
    progress: [f64; 2],
}

pub struct Polyline {
    pieces: Vec<Piece>,
    is_filled: bool,
}

/// The rows of a polyline's table.
#[derive(Clone, Copy)]
enum Row {
    /// The middle of each piece, and the way from there to its end.
    Pieces,
    /// For each, how far along its stroke its middle lies and how much farther its end.
    Progress,
    /// For each batch, the centre and radius of a circle round it, and how many pieces it has.
    Batches,
}

impl Polyline {
    pub fn of(strokes: &[Vec<CurvePoint>], is_closed: bool, is_filled: bool) -> Self {
        let mut pieces = Vec::new();
        for corners in strokes.iter().map(|stroke| flattened(&spline(stroke, is_closed))) {
            let total = corners.array_windows().map(|[start, end]| start.distance(*end)).sum::<f64>().max(1e-9);
            let mut before = 0.0;
            for &[start, end] in corners.array_windows() {
                let after = before + start.distance(end) / total;
                pieces.push(Piece { start, end, progress: [before, after] });
                before = after;
            }
        }
        Self { pieces, is_filled }
    }

    fn table(&self) -> Table {
        let middles = self.pieces.iter().map(|&Piece { start, end, .. }| {
            let middle = start.midpoint(end);
            [middle.x, middle.y, end.x - middle.x, end.y - middle.y]
        });
        let progress = self
            .pieces
            .iter()
            .map(|&Piece { progress: [start, end], .. }| [start.midpoint(end), (end - start) / 2.0, 0.0, 0.0]);
        let circles = self.pieces.chunks(BATCH).map(|batch| {
            /// So that rounding never leaves a piece out.
            const MARGIN: f64 = 1e-5;
            let bounds = bounds_of(batch);
            let radius = bounds.size().to_vec2().length() / 2.0 + MARGIN;
            [bounds.center().x, bounds.center().y, radius, batch.len() as f64]
        });
        let width = self.pieces.len();
        let circles = circles.chain(std::iter::repeat([0.0; 4])).take(width);
        let entries = middles.chain(progress).chain(circles).map(|entry| entry.map(|value| value as f32));
        Table { width: width as u32, entries: entries.collect() }
    }

    /// The distance to it, which is negative unless the point is inside a filled one, and how far along it that is.
    ///
    /// A first loop over the batches finds how far away it can be at most. A second opens only those that are nearer.
    pub fn measured<'p>(&self, cx: &Context<'_, 'p>, point: Point<'p>) -> [Float<'p>; 2] {
        let centre = bounds_of(&self.pieces).center();
        let centre = [centre.x, centre.y].map(|axis| cx.parameter(axis as f32));
        let point = [0, 1].map(|axis| to_nearest_copy(point[axis] - centre[axis]) + centre[axis]);
        let search = Search { point, table: cx.table(self.table().into()) };
        let count = self.pieces.len().div_ceil(BATCH);
        let most = count.next_power_of_two().max(32) as u32;
        let count = cx.parameter(count as f32);

        let [at_most] = cx.builder.repeat(count, most, [cx.literal(f32::MAX)], |batch, [at_most]| {
            let [x, y, radius, _] = search.entry(Row::Batches, batch);
            [at_most.min(search.distance_to([x, y]) + radius)]
        });
        let start = [f32::MAX, 0.0, 0.0].map(|value| cx.literal(value));
        let [square, along, crossings] = cx.builder.repeat(count, most, start, |batch, found| {
            let [x, y, radius, pieces] = search.entry(Row::Batches, batch);
            let is_near = (search.distance_to([x, y]) - radius).at_most(at_most);
            let meets_ray = (point[1] - y).abs().at_most(radius) & point[0].at_most(x + radius);
            let matters = if self.is_filled { is_near | meets_ray } else { is_near };
            let visit = |piece: Float<'p>, found| search.with_piece(batch * BATCH as f32 + piece, found);
            cx.builder.repeat(matters.select(pieces, 0.0), BATCH as u32, found, visit)
        });
        let sign = if self.is_filled { (crossings * 0.5).fract().mul_add(4.0, -1.0) } else { cx.literal(-1.0) };
        [square.sqrt() * sign, along]
    }
}

/// Looks through a polyline's table from one point.
struct Search<'p> {
    point: Point<'p>,
    table: TableId,
}

impl<'p> Search<'p> {
    fn entry(&self, row: Row, column: Float<'p>) -> [Float<'p>; 4] {
        column.origin().fetch(self.table, column, column.lift(f32::from(row as u8)))
    }

    fn distance_to(&self, place: Point<'p>) -> Float<'p> {
        length([0, 1].map(|axis| to_nearest_copy(self.point[axis] - place[axis])))
    }

    /// Takes one more piece into account.
    fn with_piece(&self, piece: Float<'p>, [least_square, along, crossings]: [Float<'p>; 3]) -> [Float<'p>; 3] {
        let [x, y] = self.point;
        let [middle_x, middle_y, half_x, half_y] = self.entry(Row::Pieces, piece);
        let [progress, half_share, ..] = self.entry(Row::Progress, piece);
        let [dx, dy] = [x - middle_x, y - middle_y];

        let [near_x, near_y] = [dx, dy].map(to_nearest_copy);
        let share = (near_x * half_x + near_y * half_y).safe_div(half_x * half_x + half_y * half_y).clamp(-1.0, 1.0);
        let [gap_x, gap_y] = [near_x - half_x * share, near_y - half_y * share];
        let square = gap_x * gap_x + gap_y * gap_y;
        let along = square.less(least_square).select(half_share.mul_add(share, progress), along);

        // A point is inside if a ray to its right crosses the outline an odd number of times.
        let spans_ray = (y.less(middle_y - half_y).0 - y.less(middle_y + half_y).0).abs();
        let is_to_the_right = dx.less((half_x * dy).safe_div(half_y));
        [least_square.min(square), along, spans_ray.mul_add(is_to_the_right.0, crossings)]
    }
}

fn to_nearest_copy(offset: Float<'_>) -> Float<'_> {
    if offset.origin().tiles() { shortest_way(offset) } else { offset }
}

fn bounds_of(pieces: &[Piece]) -> Rect {
    let boxes = pieces.iter().map(|piece| Rect::from_points(piece.start, piece.end));
    boxes.reduce(|all, next| all.union(next)).unwrap_or_default()
}

/// A curve through the points. At each but a corner, it runs the way from the point before to the one after.
fn spline(points: &[CurvePoint], is_closed: bool) -> BezPath {
    let count = points.len() as isize;
    let point =
        |index: isize| points[if is_closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize];
    let knot = |index: isize| {
        let [x, y] = [point(index).x, point(index).y].map(|axis| f64::from(axis.clamp(-FARTHEST, 1.0 + FARTHEST)));
        Knot::new(x, y)
    };
    // A handle is a third as long as its span, so a short span between long ones makes no loop.
    let handle = |index: isize, toward: isize| {
        let chord = knot(index + toward) - knot(index - toward);
        let length = knot(index).distance(knot(index + toward)) / 3.0;
        let is_corner = point(index).handle_type == Handle::Vector || chord.length() == 0.0;
        if is_corner { knot(index) } else { knot(index) + chord.normalize() * length }
    };
    let mut path = BezPath::new();
    path.move_to(knot(0));
    for index in 0..if is_closed { count } else { (count - 1).max(1) } {
        path.curve_to(handle(index, 1), handle(index + 1, -1), knot(index + 1));
    }
    path
}

/// At least two corners. They lie on a grid, so that a piece's ends are found again exactly from its middle: a ray then
/// never slips between two pieces.
fn flattened(path: &BezPath) -> Vec<Knot> {
    const GRID: f64 = 65536.0;

    let mut corners: Vec<Knot> = Vec::new();
    kurbo::flatten(path, TOLERANCE, |element| match (element, corners.last().copied()) {
        (PathEl::LineTo(end), Some(start)) => {
            let parts = (start.distance(end) / LONGEST_PIECE).ceil().max(1.0);
            corners.extend((1..=parts as u32).map(|part| start.lerp(end, f64::from(part) / parts)));
        }
        (element, _) => corners.extend(element.end_point()),
    });
    corners.resize(corners.len().max(2), corners[0]);
    corners.into_iter().map(|corner| ((corner.to_vec2() * GRID).round() / GRID).to_point()).collect()
}
