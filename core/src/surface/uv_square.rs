//! Pictures of the UV square, for the nodes that need rows and columns to work in.
//!
//! On a model, such a node sees its inputs as they would be on the plane, and its result follows the UV map.

use super::pictures::{MODEL_IN_A_TILE, NO_PICTURES};
use super::{Domain, Edges, Surface};
use crate::program::{CallInputs, Float, RasterId, Vector};
use crate::raster::{Filter, Resolution};

const READS_MODEL: &str = "it works on the UV square, and cannot read the model, nor a filter on its surface; \
    put a Project node after it";

/// Makes rasters of the UV square, at one resolution.
#[derive(Clone, Copy)]
pub struct UvSquare<'s, 'p> {
    surface: &'s Surface<'p>,
    pub resolution: Resolution,
    /// Whether the resolution is the node's own, and so has nothing to do with the bake's.
    has_own_size: bool,
}

impl<'p> Surface<'p> {
    /// At the resolution of the bake. A solid has none.
    pub fn uv_square(&self) -> Result<UvSquare<'_, 'p>, String> {
        let resolution = self.domain.footprint().and_then(|footprint| footprint.pictures).ok_or(NO_PICTURES)?;
        Ok(UvSquare { surface: self, resolution, has_own_size: false })
    }
}

impl<'p> UvSquare<'_, 'p> {
    /// Its rasters have this size, and the same values whatever the size of the bake is.
    pub fn sized(self, size: [u32; 2]) -> Self {
        Self { resolution: Resolution { size, samples_across: 1, is_draft: false }, has_own_size: true, ..self }
    }

    /// For values that are read from other rasters, and so have no detail within a texel.
    pub fn once_a_texel(self) -> Self {
        Self { resolution: Resolution { samples_across: 1, ..self.resolution }, ..self }
    }

    /// Whether the picture is a draft, or so small that a node's own rasters can do with a quarter of their side.
    pub fn is_coarse(self) -> bool {
        self.resolution.is_draft || self.resolution.size.iter().all(|&side| side <= 128)
    }

    /// The place in a raster that is being made.
    pub fn uv(self) -> [Float<'p>; 2] {
        [0, 1].map(|axis| self.surface.builder.input(axis).within_tile())
    }

    /// A raster of each value. They may be a node's inputs, or be made of [`UvSquare::uv`].
    pub fn rasters(self, values: &[Float<'p>]) -> Result<Vec<RasterId>, String> {
        self.surface.builder.rasters(&self.drawn(values)?, self.resolution).map_err(|error| error.to_string())
    }

    /// The `N` rasters that a filter makes of such values.
    pub fn filter<const N: usize>(
        self,
        values: &[Float<'p>],
        filter: impl Filter + 'static,
    ) -> Result<[RasterId; N], String> {
        self.surface.builder.filter(&self.drawn(values)?, filter, self.resolution).map_err(|error| error.to_string())
    }

    /// A raster's value at the point being shaded.
    pub fn read(self, raster: RasterId) -> Float<'p> {
        let Vector([u, v, _]) = self.surface.uv();
        self.surface.builder.sample(raster, [u, v])
    }

    /// A node's input at the point being shaded, as its rasters have it. On a model that is not the input itself.
    pub fn as_drawn(self, value: Float<'p>) -> Result<Float<'p>, String> {
        let Domain::Mesh(_) = self.surface.domain else { return Ok(value.require_periodic()) };
        let Vector([u, v, _]) = self.surface.uv();
        Ok(self.surface.on_plane(&self.drawn(&[value])?, [u, v], self.surface.builder.literal(1.0), Edges::Wrap)[0])
    }

    /// The values in terms of the plane's u and v.
    fn drawn(self, values: &[Float<'p>]) -> Result<Vec<Float<'p>>, String> {
        let surface = self.surface;
        let values: Vec<_> = values.iter().map(|value| value.require_periodic()).collect();
        let is_of_plane = surface.are_of_plane(&values);
        if !is_of_plane && matches!(surface.domain, Domain::Plane(_)) {
            return Err(MODEL_IN_A_TILE.to_owned());
        }
        if is_of_plane && !self.has_own_size {
            return Ok(values);
        }
        // Images are filtered to suit the bake's texels, unless they are taken as not shrunk at all.
        let shrink = surface.builder.literal(f32::from(!self.has_own_size));
        let call = CallInputs { shrink, ..surface.builder.call_inputs() };
        surface.as_on_plane(&values, call).ok_or_else(|| READS_MODEL.to_owned())
    }
}
