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

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The program's own. Each is public for its entry point alone.
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod import;

pub mod library;

#[doc(inline)]
pub use noiseloom_core::{
    bake,
    compile::Target,
    eval::{Cancelled, Device},
    files::{Access, Denied, Refusal},
    graph, limits,
    material::Map,
    nodes::{Stop, Value},
};
