//! Arithmetic on points of the plane.

use super::prelude::*;

pub type Point<'p> = [Float<'p>; 2];

pub fn xy(vector: Vector<'_>) -> Point<'_> {
    [vector.0[0], vector.0[1]]
}

pub fn length([x, y]: Point<'_>) -> Float<'_> {
    x.mul_add(x, y * y).sqrt()
}

/// Counter-clockwise, by the angle that has this sine and cosine.
pub fn turned<'p>([x, y]: Point<'p>, sine: Float<'p>, cosine: Float<'p>) -> Point<'p> {
    [x * cosine - y * sine, x.mul_add(sine, y * cosine)]
}

/// The point as it lies in a figure that is turned counter-clockwise by this angle.
pub fn turned_back<'p>(point: Point<'p>, angle: Float<'p>) -> Point<'p> {
    turned(point, -angle.sin(), angle.cos())
}

/// The place within the tile, from 0 to 1. If the graph tiles, the point is made to move by whole tiles.
pub fn in_tile(point: Vector<'_>) -> Point<'_> {
    let fitted = point.builder().repeating(&xy(point), point.builder().literal(1.0));
    [fitted[0].fract(), fitted[1].fract()]
}

/// An offset along one axis, moved by whole tiles to be as short as it can.
pub fn shortest_way(offset: Float<'_>) -> Float<'_> {
    offset - (offset + 0.5).floor()
}

/// A whole number, brought into the range from 0 up to `count`.
pub fn wrapped_index<'p>(index: Float<'p>, count: Float<'p>) -> Float<'p> {
    index - ((index + 0.5) / count).floor() * count
}

/// The nearest whole number that is 1 or more.
pub fn whole_count(count: Float<'_>) -> Float<'_> {
    (count + 0.5).floor().max(1.0)
}

/// How many rows a grid has, where 0 stands for as many as its columns.
pub fn row_count<'p>(rows: Float<'p>, columns: Float<'p>) -> Float<'p> {
    rows.less(0.5).select(columns, whole_count(rows))
}
