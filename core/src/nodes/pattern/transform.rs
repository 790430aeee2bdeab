//! The Transform node. It evaluates its input somewhere else, and so loses no resolution.

use super::copies::{Copies, reach_of_box};
use crate::nodes::data_type::DataType;
use crate::nodes::planar::turned_back;
use crate::nodes::prelude::*;
use crate::nodes::{Context, Placement};
use crate::surface::Edges;

const HANDLES: Placement = Placement {
    position: ["offset_x", "offset_y"],
    origin: 0.5,
    size: "width",
    height: Some("height"),
    ..Placement::USUAL
};

node! {
    /// Moves, turns and scales a finished pattern about the middle of the tile.
    transform("Transform", Pattern).alias("Repeat").placed(HANDLES);
    settings {
        /// What kind of value is transformed.
        data_type: choice(DataType::Float).label("Type");
        /// Fills the tile with copies, which Seamless rounds to a whole number. Off, there is one copy on black,
        /// which Seamless wraps round the edges.
        repeat: flag(true);
    }
    inputs {
        /// The pattern to move. Only its own tile is used.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to move. Only its own tile is used.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// Slides it to the right, in UV units.
        offset_x: float(0.0).slider(-0.5, 0.5);
        /// Slides it up, in UV units.
        offset_y: float(0.0).slider(-0.5, 0.5);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// The width of a copy. At 0.25, four fit across.
        width: float(1.0).positive(2.0);
        /// The height of a copy.
        height: float(1.0).positive(2.0);
    }
    outputs {
        /// The moved pattern.
        result: float() if data_type == DataType::Float;
        /// The moved pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let frame = Frame { centre: [offset_x + 0.5, offset_y + 0.5], rotation, width, height };
        let pattern = data_type.pick(input, color);
        let result = if repeat { frame.repeated(cx, pattern) } else { frame.single(cx, pattern) };
        (result.0[0], result)
    }
}

/// Where a copy of the pattern lies in the tile.
struct Frame<'p> {
    centre: [Float<'p>; 2],
    rotation: Float<'p>,
    width: Float<'p>,
    height: Float<'p>,
}

impl<'p> Frame<'p> {
    /// The UV within a copy, at this offset from its centre.
    fn place_in_copy(&self, offset: [Float<'p>; 2]) -> [Float<'p>; 2] {
        let [x, y] = turned_back(offset, self.rotation);
        [x.safe_div(self.width) + 0.5, y.safe_div(self.height) + 0.5]
    }

    fn pattern_at(&self, cx: &Context<'_, 'p>, pattern: Vector<'p>, place: [Float<'p>; 2], edges: Edges) -> Vector<'p> {
        let narrowest = self.width.abs().min(self.height.abs());
        cx.builder.allow_resampling(&pattern.0);
        Vector::from_slice(&cx.surface.on_plane(&pattern.0, place, narrowest, edges))
    }

    fn repeated(&self, cx: &Context<'_, 'p>, pattern: Vector<'p>) -> Vector<'p> {
        let uv = cx.surface.uv();
        let place = self.place_in_copy([0, 1].map(|axis| uv.0[axis] - self.centre[axis]));
        cx.report_distortion(&place);
        let place = cx.builder.repeating(&place, cx.literal(1.0));
        self.pattern_at(cx, pattern.require_periodic(), [place[0].fract(), place[1].fract()], Edges::Wrap)
    }

    /// One copy on black. If the graph tiles, those of the next tiles can overlap it, and then the brightest shows.
    fn single(&self, cx: &Context<'_, 'p>, pattern: Vector<'p>) -> Vector<'p> {
        const NOTHING: f32 = f32::MIN;

        let copies = Copies::new(cx, cx.surface.uv(), self.centre);
        let count = copies.count(cx, reach_of_box([self.width.abs() * 0.5, self.height.abs() * 0.5], self.rotation));
        let mut brightest = cx.builder.vector([NOTHING; 3]);
        for copy in copies.nearest(count) {
            let place = self.place_in_copy(copy.offset);
            let is_on_copy = (place[0] - 0.5).abs().max((place[1] - 0.5).abs()).at_most(0.5) & copy.is_present;
            let found =
                self.pattern_at(cx, pattern, place, Edges::End).map(Float::within_tile).only_where(is_on_copy.0);
            brightest = Vector::select(is_on_copy, brightest.zip(found, Real::max), brightest);
        }
        brightest.map(|channel| channel.equals(NOTHING).select(0.0, channel))
    }
}
