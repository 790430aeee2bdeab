//! Reads the inputs of a Scatter once for each copy.

use super::layout::Layout;
use crate::nodes::Context;
use crate::nodes::filter::levels::Extremes;
use crate::nodes::planar::{Point, length};
use crate::nodes::prelude::*;
use crate::program::RasterId;
use crate::surface::UvSquare;

/// The inputs that are read at a copy's centre.
#[derive(Clone, Copy)]
pub struct Maps<'p> {
    pub density: Float<'p>,
    pub size: Float<'p>,
    pub aspect: Float<'p>,
    pub size_variation: Float<'p>,
    pub rotation: Float<'p>,
    pub rotation_variation: Float<'p>,
    pub value_variation: Float<'p>,
    pub thickness: Float<'p>,
    pub drape: Float<'p>,
    pub ground: Float<'p>,
}

impl<'p> Maps<'p> {
    /// Each that varies is replaced by what `read` gives for it.
    pub fn read_with(self, read: impl Fn(Float<'p>) -> Float<'p>) -> Self {
        Self {
            density: read(self.density),
            size: read(self.size),
            aspect: read(self.aspect),
            size_variation: read(self.size_variation),
            rotation: read(self.rotation),
            rotation_variation: read(self.rotation_variation),
            value_variation: read(self.value_variation),
            thickness: read(self.thickness),
            drape: read(self.drape),
            ground: read(self.ground),
        }
    }

    /// How far the corners of the largest copy lie from its centre, in cells.
    pub fn radius(&self) -> Float<'p> {
        let widest = self.size.abs() * self.size_variation.one_minus().max(1.0);
        length([widest, widest * self.aspect]) * 0.5
    }
}

/// Reads maps for the cells of a layout.
///
/// A point asks about a dozen cells or more. So where it can, this evaluates a map once for each cell, into a raster with
/// a texel for each. In a shader, and for a map that reads a model, it calls the map instead.
pub struct CellReader<'c, 'p> {
    cx: &'c Context<'c, 'p>,
    layout: Layout<'p>,
    square: Option<UvSquare<'c, 'p>>,
}

/// Which place of a cell a map is read at.
#[derive(Clone, Copy)]
pub enum At {
    Middle,
    CopyCentre,
}

impl<'c, 'p> CellReader<'c, 'p> {
    pub fn new(cx: &'c Context<'c, 'p>, layout: Layout<'p>) -> Self {
        /// A Count that is typed may be anything.
        const MOST_CELLS: f32 = 2048.0 * 2048.0;

        let counts = layout.counts[0].now().zip(layout.counts[1].now());
        let size = counts
            .filter(|(columns, rows)| columns * rows <= MOST_CELLS)
            .map(|(columns, rows)| [columns as u32, rows as u32]);
        let square = cx.surface.uv_square().ok().zip(size).map(|(square, size)| square.sized(size));
        Self { cx, layout, square }
    }

    /// The map's value for a cell.
    pub fn read(&self, map: Float<'p>, at: At, cell: Point<'p>) -> Float<'p> {
        if self.is_same_for_all(map) {
            return map;
        }
        match self.raster(|square| Ok(square.rasters(&[self.for_each_cell(square, map, at)])?[0])) {
            Some(raster) => self.cx.builder.entry(raster, cell[0], cell[1]).within_tile(),
            None => self.called(map, at, cell),
        }
    }

    /// The greatest value that the map has for any copy, if that can be known.
    pub fn greatest(&self, map: Float<'p>) -> Option<Float<'p>> {
        let extremes =
            |square: UvSquare<'c, 'p>| square.filter(&[self.for_each_cell(square, map, At::CopyCentre)], Extremes);
        let raster = self.raster(|square| extremes(square).map(|[_, greatest]| greatest))?;
        Some(self.cx.builder.sample(raster, [self.cx.literal(0.5); 2]).within_tile())
    }

    /// A map that only a Copy Info varies is the same all over this Scatter, which is then itself in a stamp.
    fn is_same_for_all(&self, map: Float<'p>) -> bool {
        self.cx.builder.inputs_of(&[map]).is_empty()
    }

    fn raster(&self, make: impl FnOnce(UvSquare<'c, 'p>) -> Result<RasterId, String>) -> Option<RasterId> {
        make(self.square?).ok()
    }

    /// The map's value for the cell that a texel of the square stands for.
    fn for_each_cell(&self, square: UvSquare<'c, 'p>, map: Float<'p>, at: At) -> Float<'p> {
        let uv = square.uv();
        self.called(map, at, [0, 1].map(|axis| (uv[axis].fract() * self.layout.counts[axis]).floor()))
    }

    fn called(&self, map: Float<'p>, at: At, cell: Point<'p>) -> Float<'p> {
        let place = match at {
            At::Middle => self.layout.middle(cell),
            At::CopyCentre => {
                let placing = self.layout.placing_maps().map(|map| self.called(map, At::Middle, cell));
                self.layout.centre(&self.layout.site(cell, placing))
            }
        };
        self.cx.surface.at_point(&[map], place)[0]
    }
}
