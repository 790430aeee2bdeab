//! Flat scalar programs: what a graph compiles to, and what both back ends run.
//!
//! A [`Builder`] hands out symbolic [`Float`]s, and arithmetic on them records operations. It folds
//! literals and shares repeats as it goes. [`Builder::pipeline`] then drops unused work, hoists what is
//! the same for every sample, and assigns registers.
//!
//! Whatever a user can drag is a *parameter*. Its value lives in the [`Executable`] and does not shape the
//! [`Program`], so a back end can keep what it made from one for as long as the program is equal.

mod basic;
mod beside;
mod builder;
mod control;
mod derivative;
mod facts;
mod float;
mod joint_fit;
mod link;
mod operation;
mod period;
mod periodic_uses;
mod pipeline;
mod rasters;
mod resample;
mod resolve;
mod schedule;
mod sources;
mod tiling;
mod vector;
mod workload;

use std::sync::Arc;

pub use basic::{Basic, BasicRunner};
pub use builder::{Builder, TableId};
pub use control::CallInputs;
pub use facts::Axis;
pub use float::{Float, Truth};
pub use joint_fit::{JointFit, Misfit};
pub use operation::{FIRST_CALL_INPUT, RasterId};
pub use period::gcd;
pub use pipeline::{Fingerprint, ModelInputs, Pass, Pipeline, RasterSource, Recipe, Resampling, Stage, Work};
pub use resolve::Resolve;
pub use schedule::TooComplex;
pub use tiling::{Fit, Fitting, Octaves};
pub use vector::Vector;

use crate::kernels::Kernel;
use crate::raster::Raster;

/// Where an instruction finds an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// An entry of [`Program::literals`].
    Literal(u32),
    /// A result of [`Program::setup`].
    Uniform(u32),
    /// One of the function's own registers.
    Register(u32),
}

/// A kernel with its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelUse {
    pub kernel: Kernel,
    pub table: Option<u32>,
    /// Along how many axes its lattice repeats.
    pub step_count: usize,
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Basic(Basic),
    Kernel(KernelUse),
    /// Column, row → the four channels of that entry of a [`Table`]. Indices are clamped.
    Fetch {
        table: u32,
    },
    /// Column, row, mipmap level → the RGBA of that texel of a [`Raster`]. Indices are clamped.
    /// A negative level says that the result is not needed, and then it is any finite number.
    Texel {
        raster: u32,
    },
    /// u, v → the value there of a raster that a stage made, blended from the four nearest texels.
    Sample {
        raster: u32,
        /// Past an edge lies the opposite one, or else more of the same.
        wraps: bool,
    },
    /// Runs an earlier entry of [`Program::functions`].
    Call {
        function: u32,
    },
    /// A call for what one of this function's own values is a little way off. Its first [`Action::BESIDE_HINTS`] arguments
    /// are how far that is in u and in v, which are constants, and the value here. The rest are the call's.
    ///
    /// A back end that has evaluated the sample there may take the value from that. It is never made from another such call.
    CallBeside {
        function: u32,
    },
    /// A call whose first argument is a guard. Where that is 0, the results are 0 and cost nothing.
    GuardedCall {
        function: u32,
    },
    /// Count, the first state, other arguments → the last state.
    ///
    /// The function takes the number of the round, the state and the other arguments, and gives the next state.
    /// It runs for each whole number below the count.
    Repeat {
        function: u32,
        most_rounds: u32,
    },
}

impl Action {
    pub const BESIDE_HINTS: usize = 3;
}

/// One operation of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub action: Action,
    pub arguments: Vec<Slot>,
    /// The register for each result that is used. None of them holds an argument.
    pub results: Vec<Option<u32>>,
}

impl Instruction {
    /// Whether the two call the same function, and the later can begin before this has its results.
    pub fn can_run_with(&self, later: &Self) -> bool {
        let is_read = |result: &u32| later.arguments.contains(&Slot::Register(*result));
        let is_call = matches!(self.action, Action::Call { .. } | Action::CallBeside { .. });
        is_call && self.action == later.action && !self.results.iter().flatten().any(is_read)
    }

    /// Those that a call hands to its function.
    pub fn passed_arguments(&self) -> &[Slot] {
        &self.arguments[if matches!(self.action, Action::CallBeside { .. }) { Action::BESIDE_HINTS } else { 0 }..]
    }

    /// One bit for each result of a kernel or a fetch that is used.
    pub fn wanted(&self) -> u32 {
        self.results.iter().enumerate().map(|(index, result)| u32::from(result.is_some()) << index).sum()
    }
}

/// A list of instructions. Its arguments arrive in its first registers, which it never overwrites.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    pub argument_count: u32,
    pub register_count: u32,
    pub instructions: Vec<Instruction>,
    pub results: Vec<Slot>,
}

/// The structure of a computation, without the values of its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// The bits of each constant.
    pub literals: Vec<u32>,
    /// Runs once, from the parameters to the uniforms.
    pub setup: Function,
    /// The last runs for each sample, from the inputs to the outputs. It may call the others.
    pub functions: Vec<Function>,
}

impl Program {
    /// The function that runs for each sample.
    pub fn main(&self) -> &Function {
        &self.functions[self.functions.len() - 1]
    }
}

/// A small grid of four-channel entries, row after row: a ramp, a curve or a permutation.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub width: u32,
    pub entries: Vec<[f32; 4]>,
}

impl Table {
    /// A table of one row.
    pub fn row(entries: Vec<[f32; 4]>) -> Arc<Self> {
        Arc::new(Self { width: entries.len() as u32, entries })
    }

    /// Indices are clamped.
    pub fn entry(&self, column: f32, row: f32) -> &[f32; 4] {
        &self.entries[(row as u32).min(self.height() - 1) as usize * self.width as usize
            + (column as u32).min(self.width - 1) as usize]
    }

    pub fn height(&self) -> u32 {
        self.entries.len() as u32 / self.width
    }
}

/// What sets a parameter that is still free when the program runs, as it is in an exported shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Frame,
    /// From 0 to 1 over the animation.
    Progress,
    /// One number of a graph's parameter, which is known by its place in [`Builder::with_open_parameters`].
    Open {
        parameter: usize,
        component: usize,
    },
}

/// A program with its values: everything that a back end needs.
///
/// In a [`Pass`], `R` says where each raster will come from.
#[derive(Clone, Debug, PartialEq)]
pub struct Executable<R = Arc<Raster>> {
    pub program: Arc<Program>,
    pub parameters: Vec<f32>,
    /// For each parameter.
    pub controls: Vec<Option<Control>>,
    pub tables: Vec<Arc<Table>>,
    pub rasters: Vec<R>,
    /// For a picture with several samples a texel, in order.
    pub resolve: Vec<Resolve>,
}

impl<R> Executable<R> {
    /// The same program and values, with another raster in place of each.
    pub fn with_rasters<T>(&self, replace: impl FnMut(&R) -> T) -> Executable<T> {
        Executable {
            program: self.program.clone(),
            parameters: self.parameters.clone(),
            controls: self.controls.clone(),
            tables: self.tables.clone(),
            rasters: self.rasters.iter().map(replace).collect(),
            resolve: self.resolve.clone(),
        }
    }

    pub fn output_count(&self) -> usize {
        self.program.main().results.len()
    }
}
