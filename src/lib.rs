//! Procedural materials with the same values as Blender's shader nodes.
//!
//! A game loads a [`Material`] once, sets the parameters of an [`Instance`], and renders that to memory or samples it:
//!
//! ```
//! use noiseloom::{Map, Material, Request};
//!
//! let material = Material::load("library:rust")?;
//! let mut instance = material.instance();
//! instance.set("rust_amount", 0.7)?.seed(7);
//!
//! let maps = instance.render(&Request::new(64, 64))?;
//! assert_eq!(maps.get(Map::BaseColor).map(|image| image.values.len()), Some(64 * 64 * 3));
//!
//! let sampler = instance.sampler(&[Map::Metallic, Map::Roughness])?;
//! let mut values = [0.0; 4];
//! sampler.sample(&[[0.25, 0.5], [0.75, 0.5]], &mut values)?;
//! # Ok::<(), noiseloom::Error>(())
//! ```
//!
//! A tool builds a [`Graph`](graph::Graph), [loads](graph::Graph::load) one or takes one from the [`library`]. Then it
//! can [`bake`](bake::bake) that to files, or [`sample`](bake::sample) any node's output at points:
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
mod blender;
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;

mod export;
mod import;
pub mod library;
mod runtime;

pub use runtime::{Error, Image, Instance, Maps, Material, Parameter, Request, Sampler};

#[doc(inline)]
pub use noiseloom_core::{
    bake,
    compile::Target,
    eval::{Cancelled, Device},
    files::{Access, Denied, Refusal},
    graph, limits,
    material::{Content, Map},
    nodes::{Stop, Value},
};
