//! Nodes that turn a photograph into a material.

mod cuts;
pub mod make_tile;
pub mod maps;
pub mod match_colors;

use super::Context;
use super::planar::in_tile;
use super::prelude::*;

/// A photo as one picture in the tile. It is looked at and not laid side by side, so its edges need not meet.
fn as_one_picture<'p>(cx: &Context<'_, 'p>, photo: Vector<'p>) -> Vector<'p> {
    Vector::from_slice(&cx.surface.at_point(&photo.0, in_tile(cx.surface.uv())))
}
