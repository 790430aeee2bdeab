//! The graphs that a bake is of: one on the plane, or those of a prop.

use super::{BakeError, BakeSettings, Prop};
use crate::graph::Graph;

#[derive(Clone)]
pub struct Job {
    /// It gives the files their name, and the bake its animation and its access to files.
    pub graph: Graph,
    pub prop: Option<Prop>,
}

impl Job {
    pub fn new(graph: &Graph, settings: &BakeSettings) -> Result<Self, BakeError> {
        let prop = settings.mesh.as_deref().map(|path| Prop::load(path, graph)).transpose()?;
        Ok(Self { graph: graph.clone(), prop })
    }

    /// The graphs that are evaluated. A *material* is the number of one of them.
    pub fn materials(&self) -> &[Graph] {
        self.prop.as_ref().map_or(std::slice::from_ref(&self.graph), Prop::graphs)
    }

    /// The one that goes on a slot of the model.
    pub fn material_of(&self, slot: u32) -> usize {
        self.prop.as_ref().map_or(0, |prop| prop.graph_of(slot as usize))
    }

    /// The slots of the model that one of them goes on.
    pub fn slots_of(&self, material: usize) -> Vec<u32> {
        self.prop.as_ref().map_or(Vec::new(), |prop| prop.slots_of(material))
    }

    /// Does something with one of them. An error then says which it was.
    pub fn with_material<T>(
        &self,
        material: usize,
        work: impl FnOnce(&Graph) -> Result<T, BakeError>,
    ) -> Result<T, BakeError> {
        work(&self.materials()[material]).map_err(|error| match self.label_of(material) {
            Some(label) => BakeError::Material { label, source: Box::new(error) },
            None => error,
        })
    }

    /// A note on one of them.
    pub fn about(&self, material: usize, note: String) -> String {
        self.label_of(material).map_or(note.clone(), |label| format!("{label}: {note}"))
    }

    fn label_of(&self, material: usize) -> Option<String> {
        self.prop.as_ref()?.label_of(material)
    }
}
