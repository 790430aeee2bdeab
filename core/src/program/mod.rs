//! Flat scalar programs: what a graph compiles to, and what both back ends run.
//!
//! A [`Builder`] hands out symbolic [`Float`]s, and arithmetic on them records operations. It folds
//! literals and shares repeats as it goes. [`Builder::finish`] then drops unused work, hoists what is
//! the same for every sample, and assigns registers.
//!
//! Whatever a user can drag is a *parameter*. Its value lives in [`Bindings`] and never shapes the
//! [`Program`], so a back end can keep what it made from one for as long as the program is equal.

mod basic;
mod builder;
mod derivative;
mod facts;
mod float;
mod joint_fit;
mod operation;
mod pass;
mod period;
mod periodic_uses;
mod schedule;
mod sources;
mod tiling;
mod vector;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use basic::{Basic, BasicRunner};
pub use builder::{Builder, CallInputs, ImageId, TableId};
pub use facts::Axis;
pub use float::{Float, Truth};
pub use joint_fit::{JointFit, Misfit};
pub use pass::{Filter, Pass, Resolution};
pub use period::gcd;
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
        image: u32,
    },
    /// Runs an earlier entry of [`Program::functions`].
    Call {
        function: u32,
    },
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
    /// One bit for each result that is used.
    pub fn wanted(&self) -> u32 {
        self.results.iter().enumerate().map(|(index, result)| u32::from(result.is_some()) << index).sum()
    }
}

/// Straight-line code. Its arguments arrive in its first registers, which it never overwrites.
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
    /// About how many basic operations a sample takes.
    pub cost: u64,
}

impl Program {
    /// The function that runs for each sample.
    pub fn main(&self) -> &Function {
        &self.functions[self.functions.len() - 1]
    }
}

/// A grid of four-channel entries, row after row: a ramp, a curve or a filtered picture.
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

/// The values that a [`Program`] runs with.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pub parameters: Vec<f32>,
    pub tables: Vec<Arc<Table>>,
    pub images: Vec<Arc<Raster>>,
    /// The tables that are yet to be made, by their place. [`crate::eval::passes`] makes them.
    pub passes: BTreeMap<u32, Arc<Pass>>,
}

impl PartialEq for Bindings {
    fn eq(&self, other: &Self) -> bool {
        let same_table = |(a, b): (&Arc<Table>, &Arc<Table>)| Arc::ptr_eq(a, b) || a == b;
        self.parameters == other.parameters
            && self.passes == other.passes
            && self.images == other.images
            && self.tables.len() == other.tables.len()
            && self.tables.iter().zip(&other.tables).all(same_table)
    }
}

/// A program with its values: everything that a back end needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Executable {
    pub program: Arc<Program>,
    pub bindings: Bindings,
}
