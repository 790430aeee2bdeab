//! Procedural materials with the same values as Blender's shader nodes.
//!
//! Build a [`Graph`](graph::Graph), [load](graph::Graph::load) one or take one from the [`library`]. Then
//! [`bake`](bake::bake) it to files, or [`sample`](bake::sample) it at points:
//!
//! ```
//! use noiseloom::Map;
//! use noiseloom::bake::{BakeSettings, Size, bake, sample};
//! use noiseloom::graph::{Graph, Node};
//!
//! let graph = Graph::new("speckled")
//!     .with("noise", Node::new("noise_texture").setting("noise_dimensions", "2D").input("scale", 4.0))
//!     .with("bsdf", Node::new("principled_bsdf").link("roughness", "noise.factor"))
//!     .with("output", Node::new("material_output").link("surface", "bsdf.bsdf"));
//!
//! // The noise is 0.5 where its scaled coordinates are whole.
//! assert_eq!(sample(&graph, Map::Roughness, &[[0.25, 0.5]])?, [[0.5; 3]]);
//!
//! let folder = tempfile::tempdir()?;
//! let report = bake(&graph, &BakeSettings { size: Size::new(64, 64)?, ..BakeSettings::default() }, &folder)?;
//! assert!(report.files[0].ends_with("speckled_base_color.png"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What is documented here is the library's interface. The other modules are public for the program, the tests and the
//! benchmarks, and may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[doc(hidden)]
#[macro_use]
pub mod kernels;

pub mod bake;
pub mod graph;
pub mod library;
pub mod limits;

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod compile;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod import;
mod memory;
#[doc(hidden)]
pub mod nodes;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod raster;
#[cfg(feature = "gpu")]
#[doc(hidden)]
pub mod render;

#[doc(inline)]
pub use {
    compile::{Map, Target},
    eval::{Cancelled, Device},
    files::{Access, Denied, Refusal},
    nodes::{Stop, Value},
};
