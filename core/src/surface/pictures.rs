//! Whole pictures of the plane or of a model's atlas, which filters work on.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Domain, ModelAttribute, Surface};
use crate::program::{Float, RasterId, Vector};
use crate::raster::{Resolution, SurfaceFilter};

pub(super) const NO_PICTURES: &str =
    "it works on a whole picture in UV space, which a solid shader does not have; leave out --solid, or mute the node";
pub(super) const MODEL_IN_A_TILE: &str = "inside a projection it works on the tile, and cannot read the model; \
    make the graph solid, and put a Project node after the part that tiles";

impl<'p> Surface<'p> {
    /// The resolution of the plane's pictures. Any other surface has none.
    pub fn pictures(&self) -> Option<Resolution> {
        if let Domain::Plane(footprint) = self.domain { footprint.pictures } else { None }
    }

    /// Whether the values could be drawn on the plane: whether they read nothing of a model.
    pub fn are_of_plane(&self, values: &[Float<'p>]) -> bool {
        self.builder.inputs_of(values).iter().all(|&number| number < 2)
    }

    fn pictures_of(&self, values: &[Float<'p>]) -> Result<Resolution, &'static str> {
        match self.pictures() {
            None => Err(NO_PICTURES),
            Some(_) if !self.are_of_plane(values) => Err(MODEL_IN_A_TILE),
            Some(resolution) => Ok(resolution),
        }
    }

    /// The `N` rasters that a filter makes of these values over the whole UV square, or over the whole model.
    pub fn filter<const N: usize>(
        &self,
        values: &[Float<'p>],
        filter: impl SurfaceFilter + 'static,
    ) -> Result<[RasterId; N], String> {
        let values: Vec<_> = values.iter().map(|value| value.require_periodic()).collect();
        let rasters = match self.domain {
            Domain::Mesh(footprint) if let Some(resolution) = footprint.pictures => {
                self.builder.filter_on_model(&values, filter, resolution, self.source_of(&values))
            }
            _ => self.builder.filter(&values, filter, self.pictures_of(&values)?),
        };
        rasters.map_err(|error| error.to_string())
    }

    /// See [`crate::program::ModelInputs::source`].
    fn source_of(&self, values: &[Float<'p>]) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.globals.model.identity.hash(&mut hasher);
        for number in self.builder.inputs_of(values) {
            format!("{:?}", self.inputs.borrow()[number]).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The values at this point once they have been through a filter.
    pub fn filtered<const N: usize>(
        &self,
        values: [Float<'p>; N],
        filter: impl SurfaceFilter + 'static,
    ) -> Result<[Float<'p>; N], String> {
        Ok(self.filter(&values, filter)?.map(|raster| self.read(raster)))
    }

    /// A raster's value at this point.
    pub fn read(&self, raster: RasterId) -> Float<'p> {
        let in_atlas = matches!(self.domain, Domain::Mesh(_)).then(|| self.of_geometry(ModelAttribute::AtlasUv));
        let Vector([u, v, _]) = in_atlas.unwrap_or_else(|| self.uv());
        self.builder.sample(raster, [u, v])
    }
}
