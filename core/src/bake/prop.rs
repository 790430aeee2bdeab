//! A model and the graphs that go on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::BakeError;
use crate::files::{Grant, Use};
use crate::geometry::Model;
use crate::graph::{Graph, Node};

/// A model with a graph for each of its materials.
#[derive(Clone)]
pub struct Prop {
    /// Its file, or whatever else it is known by.
    pub path: PathBuf,
    /// The model, as it was read.
    pub model: Arc<Model>,
    /// Each goes on at least one slot.
    graphs: Vec<Graph>,
    /// For each of the model's slots.
    graph_of_slot: Vec<usize>,
}

impl Prop {
    /// With one graph on all of it.
    pub fn new(path: &Path, model: Model, graph: &Graph) -> Self {
        let graph_of_slot = vec![0; model.slots.len()];
        Self { path: path.to_owned(), model: model.into(), graphs: vec![graph.clone()], graph_of_slot }
    }

    /// [`Prop::new`], for the model in a file. One that the graph does not itself name is the caller's choice, and may be read.
    pub fn load(path: &Path, graph: &Graph) -> Result<Self, BakeError> {
        Ok(Self::new(path, load_model(path, graph)?, graph))
    }

    /// With a graph of its own on each slot.
    pub fn with_graphs(path: &Path, model: Model, graphs: Vec<Graph>) -> Self {
        assert_eq!(graphs.len(), model.slots.len());
        Self { path: path.to_owned(), model: model.into(), graph_of_slot: (0..graphs.len()).collect(), graphs }
    }

    /// What Blender renders on a face that has no material.
    pub fn plain_graph(name: &str) -> Graph {
        let output = Node::new("material_output").link("surface", "principled_bsdf.bsdf");
        Graph::new(name).with("principled_bsdf", Node::new("principled_bsdf")).with("material_output", output)
    }

    /// Puts one graph on all of it.
    pub fn cover(&mut self, graph: &Graph) {
        self.graphs = vec![graph.clone()];
        self.graph_of_slot.fill(0);
    }

    /// Puts another graph on the slot of this number.
    pub fn assign(&mut self, slot: usize, graph: Graph) {
        let mut of_slots: Vec<_> = self.graph_of_slot.iter().map(|&number| &self.graphs[number]).collect();
        of_slots[slot] = &graph;
        let mut distinct = IndexMap::new();
        let number_of = |graph: &Graph| distinct.insert_full(std::ptr::from_ref(graph), graph.clone()).0;
        self.graph_of_slot = of_slots.into_iter().map(number_of).collect();
        self.graphs = distinct.into_values().collect();
    }

    /// Each of its graphs once.
    pub fn graphs(&self) -> &[Graph] {
        &self.graphs
    }

    /// See [`Prop::graphs`].
    pub fn graphs_mut(&mut self) -> &mut [Graph] {
        &mut self.graphs
    }

    /// The number of the graph on a slot.
    pub fn graph_of(&self, slot: usize) -> usize {
        self.graph_of_slot[slot]
    }

    /// The slots that the graph of this number goes on.
    pub fn slots_of(&self, graph: usize) -> Vec<u32> {
        (0..).zip(&self.graph_of_slot).filter(|(_, own)| **own == graph).map(|(slot, _)| slot).collect()
    }

    /// What tells the user which graph a message is about. None if there is no doubt.
    pub(super) fn label_of(&self, graph: usize) -> Option<String> {
        let names = self.slots_of(graph).into_iter().map(|slot| format!("{:?}", self.model.slots[slot as usize].name));
        (self.graphs.len() > 1 || self.model.is_from_blender)
            .then(|| format!("material {}", Vec::from_iter(names).join(", ")))
    }
}

pub(super) fn load_model(path: &Path, graph: &Graph) -> Result<Model, BakeError> {
    let mut access = graph.origin.access.clone();
    if ![graph.model_file(), graph.detail_file()].contains(&Some(path)) {
        access.grant(Grant::new(path, Use::Read));
    }
    Model::load(path, &access).map_err(|source| BakeError::Model { path: path.to_owned(), source })
}
