//! Whole pictures of the plane, which filters and iterations work on.

use super::{Domain, Surface};
use crate::program::{Float, RasterId};
use crate::raster::{Filter, Resolution};

impl<'p> Surface<'p> {
    /// The resolution of pictures. Only the plane has any, and not in a shader.
    pub fn pictures(&self) -> Option<Resolution> {
        if let Domain::Plane(footprint) = self.domain { footprint.pictures } else { None }
    }

    fn required_pictures(&self) -> Result<Resolution, String> {
        let reason = "it works on a whole picture in UV space, which a shader or a mesh does not have; \
                      bake the maps on the plane, or mute the node";
        self.pictures().ok_or_else(|| reason.to_owned())
    }

    /// The `N` rasters that a filter makes of these values over the whole UV square.
    pub fn filter<const N: usize>(
        &self,
        values: &[Float<'p>],
        filter: impl Filter + 'static,
    ) -> Result<[RasterId; N], String> {
        let resolution = self.required_pictures()?;
        let values: Vec<_> = values.iter().map(|value| value.require_periodic()).collect();
        self.builder.filter(&values, filter, resolution).map_err(|error| error.to_string())
    }

    /// The values at this point once they have been through a filter.
    pub fn filtered<const N: usize>(
        &self,
        values: [Float<'p>; N],
        filter: impl Filter + 'static,
    ) -> Result<[Float<'p>; N], String> {
        Ok(self.filter(&values, filter)?.map(|raster| self.read(raster)))
    }

    /// The values at this point after `rounds` of a step. See [`crate::program::Builder::iterate`].
    pub fn iterated<const N: usize>(
        &self,
        start: [Float<'p>; N],
        rounds: u32,
        step: impl FnOnce([RasterId; N]) -> [Float<'p>; N],
    ) -> Result<[Float<'p>; N], String> {
        let resolution = self.required_pictures()?;
        let rasters = self.builder.iterate(start.map(Float::require_periodic), rounds, resolution, step);
        Ok(rasters.map_err(|error| error.to_string())?.map(|raster| self.read(raster)))
    }

    /// A raster's value at this point.
    pub fn read(&self, raster: RasterId) -> Float<'p> {
        let [u, v, _] = self.uv().0;
        self.builder.sample(raster, [u, v])
    }
}
