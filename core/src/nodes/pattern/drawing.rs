//! The Text and SVG nodes.
//!
//! A drawing is painted once, at a size of its own, and kept as the distance to its outline. That stays sharp when it is
//! magnified, and moving or turning it paints nothing again.

use std::sync::Arc;

use glam::Vec2;

use super::copies::{Copies, greatest, reach_of_box};
use super::painting::{Ink, Painting};
use crate::nodes::planar::{Point, length, turned, turned_back};
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;
use crate::nodes::{Context, FileKind, Placement};
use crate::program::RasterId;
use crate::raster::{Alignment, Drawing, Lettering};
use crate::surface::UvSquare;

/// What the distance is where there is nothing to measure it to.
const FAR_OUTSIDE: f32 = -2.0;

choices!(impl Alignment {
    Left = "LEFT" "Left",
    Centre = "CENTER" "Center",
    Right = "RIGHT" "Right",
});

node! {
    /// Words, as a mask and as a distance to bevel or outline them with.
    text("Text", Pattern).placed(Placement::USUAL).alias("Label").alias("Letters");
    settings {
        /// The words. Shift+Enter starts a new line.
        text: lines("Text");
        /// A TrueType or OpenType file. Without one it is Inter, which is built in.
        font: path(FileKind::Font);
        /// Which part of each line lies at the position.
        align: choice(Alignment::Centre);
        /// How bold it is, in a font that can vary: 400 is regular.
        weight: integer(700).whole_range(100, 900);
        /// More room between the letters, as a share of Size.
        letter_spacing: number(0.0).range(-0.2, 1.0);
        /// From one line to the next, as a share of Size.
        line_spacing: number(1.2).range(0.5, 3.0);
    }
    inputs {
        /// Where to sample it. Unlinked, it is the UV coordinates.
        vector: linked_vector();
        /// The size of the font, in UV units. Capitals stand about 0.7 of this.
        size: float(0.2).positive(1.0);
        /// Where it lies, from 0 at the left to 1 at the right.
        position_x: float(0.5);
        /// Where it lies, from 0 at the bottom to 1 at the top.
        position_y: float(0.5);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// How far in from the outline it fades, in UV units.
        softness: float(0.0).positive(0.05);
    }
    outputs {
        /// 1 inside and 0 outside.
        mask: float();
        /// How far inside the outline each point lies, in UV units. It is negative outside.
        distance: float();
    }
    |cx| {
        let lettering = Lettering { text: text.to_owned(), alignment: align, weight, letter_spacing, line_spacing };
        let painting = set_text(cx, lettering, font).map(Painting::of_text);
        let placed = Placed { point: vector, position: [position_x, position_y], size, rotation }.draw(cx, painting);
        (Profile::Smooth.rise(placed.distance, softness), placed.distance)
    }
}

fn set_text(cx: &Context<'_, '_>, lettering: Lettering, font: &str) -> Result<Arc<Drawing>, String> {
    if font.is_empty() {
        return Drawing::of_text(lettering, None).map_err(|error| error.to_string());
    }
    Drawing::of_text(lettering, Some(cx.readable(font)?))
        .map_err(|error| format!("cannot use the font file {font}: {error}"))
}

node! {
    /// A vector drawing, such as a logo or a sign.
    svg("SVG", Pattern).placed(Placement::USUAL).alias("Vector Drawing").alias("Logo").alias("Decal");
    settings {
        /// The SVG file. It is saved as a path relative to the graph. Any text in it is set in the built-in font.
        file: path(FileKind::Drawing);
        /// What the mask shows. Automatic is all that is painted, or on a page with a background, all that differs from that.
        figure: choice(Ink::Automatic);
    }
    inputs {
        /// Where to sample it. Unlinked, it is the UV coordinates.
        vector: linked_vector();
        /// The longer side of its page, in UV units.
        size: float(0.8).positive(1.0);
        /// Where it lies, from 0 at the left to 1 at the right.
        position_x: float(0.5);
        /// Where it lies, from 0 at the bottom to 1 at the top.
        position_y: float(0.5);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// How far in from the outline it fades, in UV units.
        softness: float(0.0).positive(0.05);
    }
    outputs {
        /// 1 inside and 0 outside.
        mask: float();
        /// How far inside the outline each point lies, in UV units. It is negative outside.
        distance: float();
        /// The drawing's own colors, on black.
        color: color();
    }
    |cx| {
        let painting = read_svg(cx, file).map(|drawing| Painting::of_svg(drawing, figure));
        let placed = Placed { point: vector, position: [position_x, position_y], size, rotation }.draw(cx, painting);
        (Profile::Smooth.rise(placed.distance, softness), placed.distance, placed.color)
    }
}

fn read_svg(cx: &Context<'_, '_>, path: &str) -> Result<Arc<Drawing>, String> {
    if path.is_empty() {
        return Err("no SVG file is chosen".to_owned());
    }
    Drawing::of_svg(cx.readable(path)?).map_err(|error| format!("cannot read {path}: {error}"))
}

/// Where a drawing lies in the tile.
struct Placed<'p> {
    point: Option<Vector<'p>>,
    position: Point<'p>,
    size: Float<'p>,
    rotation: Float<'p>,
}

#[derive(Clone, Copy)]
struct Drawn<'p> {
    distance: Float<'p>,
    color: Vector<'p>,
}

impl<'p> Placed<'p> {
    fn draw(&self, cx: &Context<'_, 'p>, painting: Result<Painting, String>) -> Drawn<'p> {
        let nothing = Drawn { distance: cx.literal(FAR_OUTSIDE), color: cx.builder.vector([0.0; 3]) };
        cx.on_uv_square(nothing, |square| self.painted(cx, square, painting?))
    }

    fn painted(&self, cx: &Context<'_, 'p>, square: UvSquare<'_, 'p>, painting: Painting) -> Result<Drawn<'p>, String> {
        let painting = Painting { density: painting.density / if square.is_coarse() { 4.0 } else { 1.0 }, ..painting };
        let sheet = painting.sheet();
        let [low, high] = painting.drawing.corners();
        let has_color = painting.has_color;
        let [distances, colors @ ..]: [RasterId; 4] = square.sized([1; 2]).filter(&[cx.literal(0.0)], painting)?;

        let size = self.size.max(1e-6);
        let in_uv = |units: Vec2| units.to_array().map(|axis| cx.parameter(axis) * size);
        let to_middle = turned(in_uv(low.midpoint(high)), self.rotation.sin(), self.rotation.cos());
        let middle = [0, 1].map(|axis| self.position[axis] + to_middle[axis]);
        let copies = Copies::new(cx, self.point.unwrap_or_else(|| cx.surface.uv()), middle);
        let count = copies.count(cx, reach_of_box(in_uv((high - low) / 2.0), self.rotation));
        let copies = copies.nearest(count);

        let extent = in_uv(sheet.extent());
        let outermost = in_uv((sheet.extent() - sheet.texel) / 2.0);
        // Gives the nearest place on the sheet, and how far the point lies beyond that.
        let on_sheet = |offset: Point<'p>| {
            let point = turned_back(offset, self.rotation);
            let nearest = [0, 1].map(|axis| point[axis].clamp(-outermost[axis], outermost[axis]));
            let place = [0, 1].map(|axis| nearest[axis] / extent[axis] + 0.5);
            (place, length([0, 1].map(|axis| point[axis] - nearest[axis])))
        };
        let distance = greatest(&copies, |offset| {
            let (place, beyond) = on_sheet(offset);
            cx.builder.sample(distances, place) * size - beyond
        });
        let channel = |raster| match has_color {
            true => greatest(&copies, |offset| cx.builder.sample(raster, on_sheet(offset).0)).max(0.0),
            false => cx.literal(0.0),
        };
        Ok(Drawn { distance: distance.max(FAR_OUTSIDE), color: Vector(colors.map(channel)) })
    }
}
