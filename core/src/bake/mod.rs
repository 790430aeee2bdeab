//! From a graph to image files, or to values at points.

mod dds;
mod delivery;
mod encode;
mod engine;
mod factors;
mod group;
mod held;
mod job;
mod ledger;
mod naming;
mod outputs;
mod pack;
mod plan;
mod preset;
mod progress;
mod prop;
mod quantize;
mod ranges;
mod report;
mod run;
mod settings;
mod sheet;
mod staging;
mod targets;
mod terrain;
mod writer;

use std::path::{Path, PathBuf};

pub use naming::NameTemplate;
pub use pack::{Channel, Pack};
pub use plan::Plan;
pub use preset::Preset;
pub use progress::Progress;
#[doc(hidden)]
pub use prop::Prop;
pub use report::{BakedFile, Report};
pub use settings::{BakeSettings, Format, Frames, Samples, Size};
pub use terrain::{HeightRange, Sampling, Splat, TilePlace, Tiles};

pub use crate::mesh::Sets;

use crate::compile::{self, CompileError, Review, Setup, Target};
use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Device, Grid, prepare_on_cpu};
use crate::files::{Denied, Refusal};
use crate::geometry::ModelError;
use crate::graph::{Fault, Graph};
use crate::surface::{Domain, Footprint};

/// Why a bake made no files.
#[derive(Debug, thiserror::Error)]
pub enum BakeError {
    /// The graph has faults. They are shown one a line.
    #[error("{}", .0.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))]
    Faults(Vec<Fault>),
    /// The settings ask for something that the graph cannot give.
    #[error("{0}")]
    Request(String),
    /// The material has nothing to put in the maps.
    #[error("there is nothing to bake: {0}")]
    Blank(&'static str),
    /// One of the files is not the bake's to replace.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The graph has no Material Output, or passes a limit.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// The model cannot be baked onto.
    #[error("the model {}: {source}", .path.display())]
    Model {
        /// Its file.
        path: PathBuf,
        /// What is wrong with it.
        source: ModelError,
    },
    /// One of a model's materials cannot be baked.
    #[error("{}", Vec::from_iter(.source.to_string().lines().map(|line| format!("{label}: {line}"))).join("\n"))]
    Material {
        /// Which one.
        label: String,
        /// Why not.
        source: Box<Self>,
    },
    /// A file or folder cannot be written.
    #[error("cannot write {}: {source}", .path.display())]
    Write {
        /// Which one.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A [strict](Plan::strict) bake has these notes. They are shown one a line.
    #[error("{}", .0.join("\n"))]
    Strict(Vec<String>),
    /// The progress function asked to stop.
    #[error("cancelled; no file was left half written")]
    Cancelled(#[from] Cancelled),
}

impl BakeError {
    #[doc(hidden)]
    pub fn unless_empty(faults: Vec<Fault>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self::Faults(faults)) }
    }

    /// The path that the user would have to allow, if that is what is in the way.
    pub fn denied(&self) -> Option<&Denied> {
        match self {
            Self::Refused(Refusal::Denied(denied)) | Self::Model { source: ModelError::Denied(denied), .. } => {
                Some(denied)
            }
            _ => None,
        }
    }
}

/// Compiles the targets, unless a fault has a say in one of them.
#[doc(hidden)]
pub fn review(graph: &Graph, targets: &[Target], setup: impl Into<Setup>) -> Result<Review, BakeError> {
    compile::review(graph, targets, setup)?.map_err(BakeError::Faults)
}

/// The plane as it is sampled at single points. Bumps and filters are as for a map of the default size.
#[doc(hidden)]
pub fn single_points() -> Domain {
    let size = Size::default();
    Footprint::exact(Grid::new(size.width(), size.height(), 1).texel()).for_points().into()
}

/// Bakes a graph's maps into `folder`. Use a [`Plan`] to follow the progress or to cancel.
pub fn bake(graph: &Graph, settings: &BakeSettings, folder: impl AsRef<Path>) -> Result<Report, BakeError> {
    Plan::new(graph, settings)?.run(folder.as_ref(), &Device::Cpu, &|_| Ok(()))
}

/// The linear values of a map or an output at points of UV space. A number comes three times over.
///
/// A normal has length 1, in tangent space. Bumps step as they do in Cycles for a map of the default size.
pub fn sample(graph: &Graph, target: impl Into<Target>, points: &[[f32; 2]]) -> Result<Vec<[f32; 3]>, BakeError> {
    let target = target.into();
    targets::check(graph, &target)?;
    let compiled = review(graph, &[target], single_points())?.compiled;
    let values = Pool::new(&prepare_on_cpu(&compiled.pipeline)).at_points(points);
    Ok((0..points.len())
        .map(|point| compiled.channels[0].outputs.map(|output| values[output * points.len() + point]))
        .collect())
}
