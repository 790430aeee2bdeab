//! A graph that is known to work.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use noiseloom_core::compile;
use noiseloom_core::graph::Graph;
use noiseloom_core::material::Map;
use noiseloom_core::nodes::Value;
use noiseloom_core::surface::Footprint;

use super::{Error, Instance};
use crate::library;

/// A graph that has been read and checked. A clone shares it.
#[derive(Clone, Debug)]
pub struct Material {
    graph: Arc<Graph>,
    maps: Vec<Map>,
}

/// One of the controls that a material's author has exposed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// What [`Instance::set`] calls it, such as `rust_amount`.
    pub name: String,
    /// What the editor calls it, such as "Rust Amount".
    pub label: String,
    /// Its value in the material.
    pub default: Value,
    /// What each of its numbers has to lie in.
    pub range: RangeInclusive<f32>,
}

impl Material {
    /// Reads a graph file, or `library:NAME`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_graph(library::open(path.as_ref())?)
    }

    /// Reads the text of a graph file, such as one that `include_str!` has built in.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::from_graph(Graph::from_json(text)?)
    }

    /// Fails unless the graph can give the maps that it sets.
    pub fn from_graph(graph: Graph) -> Result<Self, Error> {
        let maps = compile::default_maps(&graph).map_err(|error| match graph.faults() {
            faults if faults.is_empty() => Error::from(error),
            faults => Error::Faults(faults),
        })?;
        let material = Self { graph: Arc::new(graph), maps };
        material.instance().compile(&material.maps, Footprint::exact([1.0; 2]).into())?;
        Ok(material)
    }

    /// The maps that it sets: for most, base color, metallic, roughness and normal.
    pub fn maps(&self) -> &[Map] {
        &self.maps
    }

    /// In the order of their nodes.
    pub fn parameters(&self) -> Vec<Parameter> {
        let describe = |parameter: noiseloom_core::graph::Parameter| Parameter {
            name: parameter.key(),
            label: parameter.socket.label.to_string(),
            default: parameter.value,
            range: parameter.socket.limits,
        };
        self.graph.parameters().into_iter().map(describe).collect()
    }

    /// The material with values of its own, which start as the material's. It shares the nodes that it does not change.
    pub fn instance(&self) -> Instance {
        Instance { graph: Graph::clone(&self.graph) }
    }
}
