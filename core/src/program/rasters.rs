//! Records the making and the reading of rasters.

use std::sync::Arc;

use super::facts::Axis;
use super::operation::{Code, RasterId, Value};
use super::pipeline::{ModelInputs, Recipe, Work};
use super::schedule::{STAGE_LIMIT, TooComplex};
use super::{Builder, Float};
use crate::raster::{Filter, Raster, Resolution, SurfaceFilter};

fn values_of(floats: &[Float<'_>]) -> Vec<Value> {
    floats.iter().map(|float| float.value).collect()
}

impl Builder {
    /// A picture that can change while the program stays the same.
    pub fn image(&self, raster: Arc<Raster>) -> RasterId {
        let images = &mut self.bindings.borrow_mut().images;
        let index = images.iter().position(|known| *known == raster).unwrap_or_else(|| {
            images.push(raster);
            images.len() - 1
        });
        RasterId::Image(index as u32)
    }

    /// A raster of each of the values, which depend on u and v alone.
    pub fn rasters(&self, values: &[Float<'_>], resolution: Resolution) -> Result<Vec<RasterId>, TooComplex> {
        let stage = self.stage_of(values, Work::Keep, resolution)?;
        Ok((0..values.len()).map(|channel| RasterId::Made { stage, channel }).collect())
    }

    /// The `N` rasters that a filter makes from a plane of each of the values, which depend on u and v alone.
    pub fn filter<const N: usize>(
        &self,
        values: &[Float<'_>],
        filter: impl Filter + 'static,
        resolution: Resolution,
    ) -> Result<[RasterId; N], TooComplex> {
        self.rasters_of(values, Work::Filter(Arc::new(filter)), resolution)
    }

    /// The same on a model, for values that depend on any inputs. `source` is [`ModelInputs::source`].
    pub fn filter_on_model<const N: usize>(
        &self,
        values: &[Float<'_>],
        filter: impl SurfaceFilter + 'static,
        resolution: Resolution,
        source: u64,
    ) -> Result<[RasterId; N], TooComplex> {
        let inputs = ModelInputs { numbers: self.inputs_of(values), source };
        self.rasters_of(values, Work::FilterOnModel(Arc::new(filter), inputs), resolution)
    }

    fn rasters_of<const N: usize>(
        &self,
        input: &[Float<'_>],
        work: Work,
        resolution: Resolution,
    ) -> Result<[RasterId; N], TooComplex> {
        let stage = self.stage_of(input, work, resolution)?;
        Ok(std::array::from_fn(|channel| RasterId::Made { stage, channel }))
    }

    fn stage_of(&self, input: &[Float<'_>], work: Work, resolution: Resolution) -> Result<u32, TooComplex> {
        let stage = self.stage(Recipe { input: values_of(input), work, resolution, wraps: self.tiles() });
        if stage as usize >= STAGE_LIMIT { Err(TooComplex::Stages) } else { Ok(stage) }
    }

    /// Adds a stage, unless the same one has been recorded already, and gives its number.
    pub(super) fn stage(&self, recipe: Recipe<Vec<Value>>) -> u32 {
        self.stages.borrow_mut().insert_full(recipe).0 as u32
    }

    /// Whether the program repeats in u and v.
    pub fn tiles(&self) -> bool {
        self.phases.get()[Axis::U as usize].is_some()
    }

    /// See [`super::Action::Texel`]. A stage's raster gets mipmaps, unless the level is a literal 0.
    pub fn texel<'p>(
        &'p self,
        raster: RasterId,
        column: Float<'p>,
        row: Float<'p>,
        level: Float<'p>,
    ) -> [Float<'p>; 4] {
        self.record(Code::Texel(raster), &[column, row, level], 0).parts()
    }

    /// One value of a stage's raster, unblended. Rows count from the bottom.
    pub fn entry<'p>(&'p self, raster: RasterId, column: Float<'p>, row: Float<'p>) -> Float<'p> {
        self.texel(raster, column, row, self.literal(0.0))[0]
    }

    /// The value of a stage's raster at a point of UV space. In a program that tiles, the raster does too.
    pub fn sample<'p>(&'p self, raster: RasterId, uv: [Float<'p>; 2]) -> Float<'p> {
        assert!(!matches!(raster, RasterId::Image(_)), "an image is read by its texels");
        let wraps = self.tiles();
        let uv = if wraps { self.repeating(&uv, self.literal(1.0)) } else { uv.to_vec() };
        self.record(Code::Sample { raster, wraps }, &uv, 0)
    }

    /// The values that a raster is made from. An image has none.
    pub(super) fn sources_of(&self, raster: RasterId) -> Vec<Value> {
        let RasterId::Made { stage, .. } = raster else { return Vec::new() };
        self.stages.borrow()[stage as usize].input.clone()
    }
}
