//! Puts a pipeline together from the programs of the outputs and of the stages that they read.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::operation::{FIRST_CALL_INPUT, RasterId, Value, members};
use super::pipeline::{Fingerprint, Pass, Pipeline, RasterSource, Stage};
use super::schedule::{TooComplex, schedule};
use super::{Builder, Executable, Float};

impl Builder {
    /// The numbers of the inputs that the values depend on, in order.
    pub fn inputs_of(&self, values: &[Float<'_>]) -> Vec<usize> {
        let inputs = values.iter().fold(0, |set, value| set | self.facts(value.value).inputs);
        members(inputs).filter(|&input| input < FIRST_CALL_INPUT).collect()
    }

    /// The pipeline whose last pass takes the inputs with these numbers to the outputs. Every call in it is exact.
    pub fn pipeline(&self, inputs: &[usize], outputs: &[Float<'_>]) -> Result<Pipeline, TooComplex> {
        let outputs: Vec<_> = outputs.iter().map(|output| output.value).collect();
        let last = self.scheduled(inputs, &outputs)?;

        // Only what is read is scheduled, so this goes upstream.
        let recipes = self.stages.borrow();
        let mut scheduled = BTreeMap::new();
        let mut unvisited = last.rasters.clone();
        while let Some(raster) = unvisited.pop() {
            let RasterId::Made { stage, .. } = raster else { continue };
            if scheduled.contains_key(&stage) {
                continue;
            }
            let recipe = &recipes[stage as usize];
            let recipe = recipe.with_input(self.scheduled(recipe.inputs(), &recipe.input)?);
            unvisited.extend(&recipe.input.rasters);
            scheduled.insert(stage, recipe);
        }

        // A fingerprint takes in those of the stages that are read, so this goes downstream.
        let mut fingerprints = HashMap::new();
        let mut stages: IndexMap<Fingerprint, Stage> = IndexMap::new();
        for (number, recipe) in scheduled {
            let recipe = recipe.with_input(self.linked(&recipe.input, &fingerprints));
            let reads_resampled = recipe.input.sources().any(|source| stages[&source].depends_on_resampling);
            let stage = Stage::new(recipe, reads_resampled);
            fingerprints.insert(number, stage.fingerprint);
            stages.entry(stage.fingerprint).or_insert(stage);
        }
        Ok(Pipeline {
            stages: stages.into_values().collect(),
            last: self.linked(&last, &fingerprints),
            resampling: None,
        })
    }

    fn scheduled(&self, inputs: &[usize], outputs: &[Value]) -> Result<Executable<RasterId>, TooComplex> {
        schedule(&self.operations.borrow(), &self.bindings.borrow(), inputs, outputs, !self.is_naive)
    }

    fn linked(&self, program: &Executable<RasterId>, fingerprints: &HashMap<u32, Fingerprint>) -> Pass {
        program.with_rasters(|&raster| match raster {
            RasterId::Image(image) => RasterSource::Image(self.bindings.borrow().images[image as usize].clone()),
            RasterId::Made { stage, channel } => RasterSource::Made { stage: fingerprints[&stage], channel },
        })
    }
}
