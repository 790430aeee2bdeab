//! What a graph compiles to: stages that make whole rasters, and then one program that reads them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Executable, Resolve};
use crate::raster::{Filter, Raster, Resolution, SurfaceFilter};

/// The same for two stages that make the same rasters.
pub type Fingerprint = u64;

/// Where a pass finds a raster.
#[derive(Clone, Debug, PartialEq)]
pub enum RasterSource {
    Image(Arc<Raster>),
    /// One channel of what an earlier stage makes.
    Made {
        stage: Fingerprint,
        channel: usize,
    },
}

/// A program whose rasters may still have to be made.
pub type Pass = Executable<RasterSource>;

impl Pass {
    /// The stages that it reads. One may come several times.
    pub fn sources(&self) -> impl Iterator<Item = Fingerprint> {
        self.rasters.iter().filter_map(|raster| match raster {
            RasterSource::Made { stage, .. } => Some(*stage),
            RasterSource::Image(_) => None,
        })
    }
}

impl Hash for Pass {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.program.hash(hasher);
        bytemuck::cast_slice::<_, u32>(&self.parameters).hash(hasher);
        for table in &self.tables {
            (table.width, bytemuck::cast_slice::<_, u32>(&table.entries)).hash(hasher);
        }
        for raster in &self.rasters {
            std::mem::discriminant(raster).hash(hasher);
            match raster {
                RasterSource::Image(image) => image.id().hash(hasher),
                RasterSource::Made { stage, channel } => (stage, channel).hash(hasher),
            }
        }
    }
}

/// What a stage does with the planes of its input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    /// Keeps them as they are.
    Keep,
    /// Keeps them to stand in for calls, as finely as that takes. See [`Resampling`].
    Resample,
    Filter(Arc<dyn Filter>),
    /// Filters them along the surface of a model. They are laid out as its atlas is.
    FilterOnModel(Arc<dyn SurfaceFilter>, ModelInputs),
}

/// What the program of a stage on a model reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModelInputs {
    /// The inputs that it takes, in place of u and v.
    pub numbers: Vec<usize>,
    /// Differs if those inputs would have other values, so that the stage's fingerprint does too.
    pub source: u64,
}

/// How some rasters are made. A builder keeps its program as the outputs, and a pipeline as a pass.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe<P> {
    /// Each of its outputs fills one plane.
    pub input: P,
    pub work: Work,
    /// That of the results.
    pub resolution: Resolution,
    /// Whether the planes go on past each edge at the opposite one.
    pub wraps: bool,
}

impl<P> Recipe<P> {
    /// The numbers of the inputs that its program takes.
    pub fn inputs(&self) -> &[usize] {
        if let Work::FilterOnModel(_, inputs) = &self.work { &inputs.numbers } else { &[0, 1] }
    }

    /// The same, with its program in another form.
    pub(super) fn with_input<Q>(&self, input: Q) -> Recipe<Q> {
        Recipe { input, work: self.work.clone(), resolution: self.resolution, wraps: self.wraps }
    }
}

/// Makes one raster for each of its channels.
#[derive(Clone, Debug)]
pub struct Stage {
    pub recipe: Recipe<Pass>,
    pub fingerprint: Fingerprint,
    /// Whether it resamples, or reads a stage that does. Its rasters then depend on how finely that is done.
    pub depends_on_resampling: bool,
}

impl Stage {
    pub(super) fn new(recipe: Recipe<Pass>, reads_resampled: bool) -> Self {
        let mut hasher = DefaultHasher::new();
        recipe.hash(&mut hasher);
        let depends_on_resampling = reads_resampled || recipe.work == Work::Resample;
        Self { recipe, fingerprint: hasher.finish(), depends_on_resampling }
    }

    /// The stages that it reads. One may come several times.
    pub fn sources(&self) -> impl Iterator<Item = Fingerprint> {
        self.recipe.input.sources()
    }
}

impl PartialEq for Stage {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

/// [`crate::eval::prepare`] runs its stages, and gives the last pass ready to run.
#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    /// Each comes after those that it reads.
    pub stages: Vec<Stage>,
    pub last: Pass,
    pub resampling: Option<Box<Resampling>>,
}

impl Pipeline {
    /// With these steps after the last pass.
    pub fn resolved_by(mut self, steps: &[Resolve]) -> Self {
        let exact = self.resampling.as_mut().and_then(|resampling| resampling.exact.as_mut());
        for pass in exact.map(|exact| &mut exact.last).into_iter().chain([&mut self.last]) {
            pass.resolve = steps.to_vec();
        }
        self
    }
}

/// Says that rasters stand in for some calls, and gives what it takes to keep the error of that small.
#[derive(Clone, Debug, PartialEq)]
pub struct Resampling {
    /// That of the picture that the last pass is for.
    pub resolution: Resolution,
    /// For each output, whether it is shown stretched to its own range, so that an error counts against that.
    pub is_stretched: Vec<bool>,
    /// The pipeline with the calls, unless that is past the limits.
    pub exact: Option<Pipeline>,
    /// About how many times as long the calls would take as rasters with one texel a sample.
    pub saving: f64,
}
