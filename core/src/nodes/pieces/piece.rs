//! The outputs that Scatter, Tiles and Flood Fill have alike.

use std::f32::consts::TAU;

use super::random::{digits, rolled_again};
use crate::nodes::planar::Point;
use crate::nodes::prelude::*;
use crate::nodes::{Context, Signal, Socket, SocketType};
use crate::program::Truth;

/// The piece that the point being shaded lies in.
#[derive(Clone, Copy)]
pub struct Piece<'p> {
    /// Whether there is one. If not, the rest means nothing, but for the distance.
    pub is_there: Truth<'p>,
    /// From 0 to 1, with all its bits random. The piece's other random numbers come from it.
    pub key: Float<'p>,
    pub random: Float<'p>,
    /// From 0 to 1 along and across it.
    pub uv: Point<'p>,
    pub centre: Point<'p>,
    pub size: Point<'p>,
    /// To its edge. It is negative between the pieces.
    pub distance: Float<'p>,
}

impl<'p> Piece<'p> {
    /// In the order of [`Piece::signals`].
    pub fn sockets() -> Vec<Socket> {
        use SocketType::{Color, Float, Vector};
        let output = |kind, key, help| Socket::output(kind).named(key, help);
        vec![
            output(
                Color,
                "random_color",
                "A random color for each piece: three more random numbers. Black between them.",
            ),
            output(Float, "random", "A random number for each piece, and 0 between them. Feed it to a Color Ramp."),
            output(Float, "mask", "1 on the pieces and 0 between them."),
            output(Vector, "uv", "The place within the piece, from 0 to 1, with Random as Z.").label("UV"),
            output(Float, "gradient", "From 0 to 1 across each piece, at a random angle. As a height, it tilts them.")
                .advanced(),
            output(Float, "distance", "How far inside its piece's edge each point lies, in UV units.").advanced(),
            output(Vector, "center", "The middle of the piece. Read At gives the value of any pattern there.")
                .advanced(),
            output(Vector, "size", "The piece's length and width in UV units, with their mean as Z.").advanced(),
        ]
    }

    pub fn signals(self, cx: &Context<'_, 'p>) -> Vec<Signal<'p>> {
        let on_piece = |value: Float<'p>| self.is_there.select(value, 0.0);
        let [length, width] = self.size;
        vec![
            Signal::color(Vector(rolled_again(self.key)).map(on_piece)),
            Signal::float(on_piece(self.random)),
            Signal::float(self.is_there.0),
            Signal::vector(Vector([self.uv[0], self.uv[1], self.random]).map(on_piece)),
            Signal::float(on_piece(self.gradient())),
            Signal::float(self.distance),
            Signal::vector(Vector([self.centre[0], self.centre[1], cx.literal(0.0)]).map(on_piece)),
            Signal::vector(Vector([length, width, (length + width) * 0.5]).map(on_piece)),
        ]
    }

    /// It is 0 and 1 at two opposite corners of the piece's box.
    pub fn gradient(self) -> Float<'p> {
        let angle = digits(rolled_again(self.key)[0])[1] * TAU;
        let [sine, cosine] = [angle.sin(), angle.cos()];
        let rise = (self.uv[0] - 0.5).mul_add(cosine, (self.uv[1] - 0.5) * sine);
        (rise / (sine.abs() + cosine.abs()) + 0.5).saturate()
    }
}
