//! The Text and SVG nodes.
//!
//! A drawing is painted once, at a size of its own, and kept as the distance to its outline. That stays sharp when it is
//! magnified, and moving or turning it paints nothing again.

use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::copies::{Copies, greatest, reach_of_box};
use crate::kernels::color::linear_from_srgb;
use crate::nodes::filter::contour::Contour;
use crate::nodes::planar::{Point, length, turned, turned_back};
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;
use crate::nodes::{Context, FileKind, Placement};
use crate::program::RasterId;
use crate::raster::{Alignment, Drawing, Filter, FilterRun, Lettering, Plane};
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
        size: float(0.35).positive(1.0);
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
    Drawing::of_text(lettering, Some(cx.readable(font)?)).map_err(|error| format!("cannot set it in {font}: {error}"))
}

node! {
    /// A vector drawing, such as a logo or a sign. If it has a background all over, the mask is what differs from that.
    svg("SVG", Pattern).placed(Placement::USUAL).alias("Vector Drawing").alias("Logo").alias("Decal");
    settings {
        /// The SVG file. It is saved as a path relative to the graph. Any text in it is set in the built-in font.
        file: path(FileKind::Drawing);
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
        let painting = read_svg(cx, file).map(Painting::of_svg);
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
        let painting =
            Painting { density: painting.density / if square.resolution.is_draft { 4.0 } else { 1.0 }, ..painting };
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

/// A filter that takes no picture. It gives the distance to the drawing's outline in its own units, and its colors.
#[derive(Debug)]
struct Painting {
    drawing: Arc<Drawing>,
    /// Texels to one of the drawing's units, unless that would be too many.
    density: f32,
    /// How far round the drawing the distance is exact, in those units.
    margin: f32,
    has_color: bool,
}

/// The texels that a drawing is painted on.
struct Sheet {
    /// Those that the drawing itself covers.
    painted: [u32; 2],
    /// Those beyond it at each side.
    margin: u32,
    /// The size of one, in the drawing's units.
    texel: Vec2,
}

impl Sheet {
    fn size(&self) -> [usize; 2] {
        self.painted.map(|side| (side + 2 * self.margin) as usize)
    }

    fn extent(&self) -> Vec2 {
        Vec2::from(self.size().map(|side| side as f32)) * self.texel
    }

    /// A plane of one value of each painted texel, with 0 in the margin.
    fn plane(&self, texels: &[[u8; 4]], value_of: impl Fn([u8; 4]) -> f32) -> Plane {
        let [width, height] = self.size();
        let margin = self.margin as usize;
        let mut values = vec![0.0; width * height];
        for (row, texels) in values.chunks_mut(width).skip(margin).zip(texels.chunks(self.painted[0] as usize)) {
            row[margin..].iter_mut().zip(texels).for_each(|(value, &texel)| *value = value_of(texel));
        }
        Plane { width, values, wraps: false }
    }
}

impl Painting {
    fn of_text(drawing: Arc<Drawing>) -> Self {
        Self { drawing, density: 512.0, margin: 0.3, has_color: false }
    }

    fn of_svg(drawing: Arc<Drawing>) -> Self {
        Self { drawing, density: 1600.0, margin: 0.125, has_color: true }
    }

    fn sheet(&self) -> Sheet {
        const MOST_TEXELS: f32 = 2048.0 * 2048.0;
        const LONGEST_SIDE: f32 = 16384.0;

        let [low, high] = self.drawing.corners();
        let with_margins = high - low + 2.0 * self.margin;
        let most = (MOST_TEXELS / with_margins.element_product()).sqrt().min(LONGEST_SIDE / with_margins.max_element());
        let density = self.density.min(most);
        let painted = ((high - low) * density).ceil().max(Vec2::ONE);
        let texel = ((high - low) / painted).max(Vec2::splat(0.5 / density));
        Sheet { painted: painted.as_uvec2().to_array(), margin: (self.margin * density).ceil().max(2.0) as u32, texel }
    }
}

impl Filter for Painting {
    fn apply(&self, _: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        let sheet = self.sheet();
        let texels = self.drawing.painted(sheet.painted);
        let mut ink = sheet.plane(&texels, ink_of(&texels));
        ink.values.iter_mut().for_each(|value| *value -= 0.5);
        let longer_side = sheet.extent().max_element();
        let mut distances = Contour::Zero.distances(ink, sheet.extent() / longer_side, None);
        distances.values.iter_mut().for_each(|distance| *distance *= longer_side);

        let linear: [f32; 256] = std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0));
        let channels = (0..3).filter(|_| self.has_color);
        let colors = channels.map(|channel| sheet.plane(&texels, |texel| linear[usize::from(texel[channel])]));
        std::iter::once(distances).chain(colors).collect()
    }
}

/// How much of a texel is the figure, from 0 to 1. On a page that is covered all over, that is how far it is from the
/// color at the corner.
fn ink_of(texels: &[[u8; 4]]) -> impl Fn([u8; 4]) -> f32 {
    let is_covered =
        texels.iter().all(|texel| texel[3] > u8::MAX / 2) && texels.iter().any(|texel| *texel != texels[0]);
    let background = Vec4::from(if is_covered { texels[0] } else { [0; 4] }.map(f32::from));
    let contrast = move |texel: [u8; 4]| (Vec4::from(texel.map(f32::from)) - background).abs().max_element();
    let strongest = texels.iter().copied().map(contrast).fold(1.0, f32::max);
    move |texel| contrast(texel) / strongest
}
