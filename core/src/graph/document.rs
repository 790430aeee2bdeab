//! A graph with its history. Every edit goes through here, so none can forget undo.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Graph;

/// The oldest steps are forgotten beyond this many.
const UNDO_STEPS: usize = 1000;

/// Edits in a row that have the same gesture, such as the frames of one drag, undo as one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(pub u64);

/// The graph being edited.
pub struct Document {
    graph: Arc<Graph>,
    undo: VecDeque<Arc<Graph>>,
    redo: Vec<Arc<Graph>>,
    /// The gesture that made the newest undo step, and what could be redone before it.
    open: Option<(Gesture, Vec<Arc<Graph>>)>,
}

impl Document {
    /// With nothing to undo.
    pub fn new(graph: Graph) -> Self {
        Self { graph: Arc::new(graph), undo: VecDeque::new(), redo: Vec::new(), open: None }
    }

    /// A snapshot, which later edits leave as it is.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// Applies `change`. One that fails, or changes nothing, leaves no trace.
    pub fn edit<T, E>(&mut self, gesture: Gesture, change: impl FnOnce(&mut Graph) -> Result<T, E>) -> Result<T, E> {
        let mut next = Graph::clone(&self.graph);
        let outcome = change(&mut next)?;
        if next == *self.graph {
            return Ok(outcome);
        }
        let before = std::mem::replace(&mut self.graph, Arc::new(next));
        if !self.is_open(gesture) {
            self.open = Some((gesture, std::mem::take(&mut self.redo)));
            self.undo.push_back(before);
            self.undo.drain(..self.undo.len().saturating_sub(UNDO_STEPS));
        } else if self.undo.back() == Some(&self.graph) {
            self.cancel(gesture);
        }
        Ok(outcome)
    }

    /// Takes back a gesture that is still going on, as if it had never begun.
    pub fn cancel(&mut self, gesture: Gesture) {
        if let Some((_, redo)) = self.open.take_if(|(open, _)| *open == gesture)
            && let Some(before) = self.undo.pop_back()
        {
            self.graph = before;
            self.redo = redo;
        }
    }

    /// Makes a change that is no undo step, since it is made to every step.
    pub fn amend_history(&mut self, change: impl Fn(&mut Graph)) {
        self.open = None;
        self.undo
            .iter_mut()
            .chain(&mut self.redo)
            .chain([&mut self.graph])
            .for_each(|graph| change(Arc::make_mut(graph)));
    }

    /// Whether [`Document::undo`] would do anything.
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    /// Whether [`Document::redo`] would do anything.
    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Takes back the last gesture.
    pub fn undo(&mut self) {
        if let Some(before) = self.undo.pop_back() {
            self.redo.push(std::mem::replace(&mut self.graph, before));
            self.open = None;
        }
    }

    /// Makes the last undone gesture again.
    pub fn redo(&mut self) {
        if let Some(after) = self.redo.pop() {
            self.undo.push_back(std::mem::replace(&mut self.graph, after));
            self.open = None;
        }
    }

    fn is_open(&self, gesture: Gesture) -> bool {
        self.open.as_ref().is_some_and(|(open, _)| *open == gesture)
    }
}
