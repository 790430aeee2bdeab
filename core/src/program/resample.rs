//! Lets rasters stand in for values that nested calls would evaluate over and over.
//!
//! In `h = max(h, warp(h))`, each step evaluates all the steps before it twice, so twelve take 4096 times as long as one.
//! With a raster of `h` after every few steps, they take twelve times as long. The price is that of reading between
//! texels, so this is done only where it saves many times the work. [`crate::eval::prepare`] then makes the rasters as
//! fine as they have to be.

use std::collections::HashMap;

use super::facts::Axis;
use super::operation::{Code, RasterId, Value};
use super::pipeline::{Pipeline, Recipe, Resampling, Work};
use super::workload::{Cuts, choose_cuts, everything_behind};
use super::{Builder, Float, TooComplex};
use crate::kernels::Real;
use crate::raster::Resolution;

/// Calls stay exact unless they take this many times as long as rasters would.
const LEAST_SAVING: f64 = 4.0;

/// A raster that does not tile has a border this wide, in UV units, into which all of the plane beyond is squeezed.
const BORDER: f32 = 0.125;

impl Builder {
    /// Says that a raster may stand in for these values, should calling them turn out to be too costly.
    pub fn allow_resampling(&self, values: &[Float<'_>]) {
        self.resamplable.borrow_mut().extend(values.iter().map(|value| value.value));
    }

    /// [`Builder::pipeline`] for a picture of the plane, with rasters in place of calls where that saves many times the
    /// work. For `is_stretched`, see [`Resampling`].
    pub fn picture_pipeline(
        &self,
        outputs: &[Float<'_>],
        is_stretched: Vec<bool>,
        resolution: Resolution,
    ) -> Result<Pipeline, TooComplex> {
        let exact = self.pipeline(&[0, 1], outputs);
        let roots: Vec<_> = outputs.iter().map(|output| output.value).collect();
        let Some(cuts) = choose_cuts(self, &roots) else { return exact };
        let saving = cuts.exact_cost / cuts.resampled_cost;
        if exact.is_ok() && saving < LEAST_SAVING {
            return exact;
        }
        let copy = self.with_same_bindings();
        let outputs = Copier { from: self, to: &copy, resolution, copies: HashMap::new() }.copy(&roots, &cuts);
        let resampling = Resampling { resolution, is_stretched, exact: exact.ok(), saving };
        Ok(Pipeline { resampling: Some(Box::new(resampling)), ..copy.pipeline(&[0, 1], &outputs)? })
    }
}

/// Records a builder's operations again in another, with a raster in place of each value that is cut.
struct Copier<'a, 'p> {
    from: &'a Builder,
    to: &'p Builder,
    resolution: Resolution,
    copies: HashMap<Value, Float<'p>>,
}

impl<'p> Copier<'_, 'p> {
    fn copy(mut self, roots: &[Value], cuts: &Cuts) -> Vec<Float<'p>> {
        let by_last_value: HashMap<_, _> = cuts.stages.iter().map(|values| (values.iter().max(), values)).collect();
        for value in everything_behind(self.from, roots) {
            let copy = self.copy_of(value);
            self.copies.insert(value, copy);
            if let Some(values) = by_last_value.get(&Some(&value)) {
                self.cut(values);
            }
        }
        roots.iter().map(|root| self.copies[root]).collect()
    }

    fn copy_of(&self, value: Value) -> Float<'p> {
        let (code, arguments) = self.from.operation_of(self.from.float(value));
        let code = match code {
            Code::At { root, inputs } => Code::At { root: self.copies[&root].value, inputs },
            Code::Texel(raster) => Code::Texel(self.copy_of_raster(raster)),
            Code::Sample { raster, wraps } => Code::Sample { raster: self.copy_of_raster(raster), wraps },
            code => code,
        };
        let arguments: Vec<_> = arguments.iter().map(|argument| self.copies[&argument.value]).collect();
        let operation = self.to.record(code, &arguments, arguments.len()).value.operation;
        self.to.float(Value { operation, part: value.part })
    }

    fn copy_of_raster(&self, raster: RasterId) -> RasterId {
        let RasterId::Made { stage, channel } = raster else { return raster };
        let original = &self.from.stages.borrow()[stage as usize];
        let recipe = original.with_input(original.input.iter().map(|value| self.copies[value].value).collect());
        RasterId::Made { stage: self.to.stage(recipe), channel }
    }

    /// From here on, the values are read from rasters.
    fn cut(&mut self, values: &[Value]) {
        let to = self.to;
        let wraps = self.repeat_across_tiles(values);
        let uv = [to.input(0), to.input(1)];
        let mut input: Vec<_> = values.iter().map(|value| self.copies[value]).collect();
        let mut size = self.resolution.size.map(|side| side * self.resolution.samples_across);
        let mut place = uv;
        if !wraps {
            input = to.at(&input, &uv.map(plane_from_raster), to.call_inputs());
            size = size.map(|side| (side as f32 * (1.0 + 2.0 * BORDER)).round() as u32);
            place = uv.map(raster_from_plane);
        }
        let input = input.iter().map(|value| value.value).collect();
        let resolution = Resolution { size, samples_across: 1, ..self.resolution };
        let stage = to.stage(Recipe { input, work: Work::Resample, resolution, wraps });
        for (channel, &value) in values.iter().enumerate() {
            let code = Code::Sample { raster: RasterId::Made { stage, channel }, wraps };
            self.copies.insert(value, to.record(code, &place, 0));
        }
    }

    fn repeat_across_tiles(&self, values: &[Value]) -> bool {
        let values: Vec<_> = values.iter().map(|&value| self.from.float(value)).collect();
        let repeat_along = |axis| {
            values.iter().all(|value| value.step(axis).is_none())
                && self.from.breaks(&values, axis, |_| true).is_empty()
        };
        self.from.tiles() && repeat_along(Axis::U) && repeat_along(Axis::V)
    }
}

/// Where a coordinate of the plane lies in a raster with a [`BORDER`]. The farther from the tile, the coarser it gets.
fn raster_from_plane<F: Real>(coordinate: F) -> F {
    let inside = coordinate.saturate();
    let beyond = coordinate - inside;
    let squeezed = beyond * BORDER / (beyond.abs() + BORDER);
    (inside + squeezed + BORDER) / (1.0 + 2.0 * BORDER)
}

/// The inverse of [`raster_from_plane`].
fn plane_from_raster<F: Real>(coordinate: F) -> F {
    let with_border = coordinate * (1.0 + 2.0 * BORDER) - BORDER;
    let inside = with_border.saturate();
    let squeezed = with_border - inside;
    inside + squeezed * BORDER / (-squeezed.abs() + BORDER)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::{Kernel, Scalar};

    const RESOLUTION: Resolution = Resolution { size: [64; 2], samples_across: 1, is_draft: false };

    /// A noise that is warped again and again. With `keeps_original`, each step also takes what it started from.
    fn chain(length: u16, keeps_original: bool) -> Pipeline {
        let builder = Builder::default();
        let [u, v] = [builder.input(0), builder.input(1)];
        let arguments = [u + v, builder.literal(1.0), builder.literal(0.0), builder.seed()];
        let [mut height] = builder.kernel(Kernel::Perlin { dimensions: 1 }, &arguments);
        for step in 0..length {
            builder.allow_resampling(&[height]);
            let warped = builder.at(&[height], &[u + f32::from(step), v], builder.call_inputs())[0];
            height = if keeps_original { height.max(warped) } else { warped };
        }
        builder.picture_pipeline(&[height], vec![false], RESOLUTION).unwrap()
    }

    #[test]
    fn calls_stay_exact_while_they_are_cheap() {
        assert_eq!(chain(3, true).stages, []);
        assert_eq!(chain(60, false).stages, []);
    }

    #[test]
    fn a_chain_that_doubles_its_work_gets_stages_in_step_with_its_length() {
        let [short, long] = [24, 48].map(|length| chain(length, true).stages.len());
        assert!(short >= 4 && long.abs_diff(2 * short) <= 2, "{short} and {long}");
    }

    #[test]
    fn the_exact_pipeline_is_kept_if_it_is_within_the_limits() {
        assert!(chain(12, true).resampling.unwrap().exact.is_some());
        assert!(chain(100, false).resampling.unwrap().exact.is_none());
    }

    #[test]
    fn the_border_holds_the_whole_plane() {
        for coordinate in [-3.0, -0.01, 0.0, 0.4, 1.0, 1.2, 5.0] {
            let place = raster_from_plane(Scalar(coordinate));
            assert!(0.0 < place.0 && place.0 < 1.0);
            assert!((plane_from_raster(place).0 - coordinate).abs() < 1e-3, "{coordinate}");
        }
    }
}
