//! What the panels share: the document, the place in it, the selection, the latest message and their requests.

use std::collections::HashSet;
use std::sync::Arc;

use noiseloom_core::compile::Remarks;
use noiseloom_core::graph::{Address, Document, EditError, Fault, Gesture, Graph, Tree, TreeMut};
use noiseloom_core::nodes::{Name, Remark};

use super::prop::OpenProp;
use super::request::Request;

/// A graph as it was at one moment. Two are equal only if they are the same moment, which is quick to tell.
#[derive(Clone)]
pub struct Snapshot(pub Arc<Graph>);

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A line for the status bar.
#[derive(Clone, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
}

pub struct Session {
    document: Document,
    /// The model that the document is one material of.
    pub prop: Option<OpenProp>,
    gesture: Gesture,
    /// The Group nodes that were entered to reach the tree being edited.
    pub path: Vec<Name>,
    pub selection: HashSet<Name>,
    /// The node that the inspector shows.
    pub active: Option<Name>,
    /// The output that the preview was last told to show.
    pub viewed: Option<Address>,
    pub message: Option<Message>,
    /// The graph at the frame being shown, and the snapshot that it was made from.
    shown: Option<(Snapshot, Snapshot)>,
    frame: u32,
    requests: Vec<Request>,
    /// What the compiler last said about the nodes.
    pub remarks: Remarks,
    /// The graph's own faults, and the graph that they were found in.
    faults: (Snapshot, Vec<Fault>),
}

impl Session {
    pub fn new(graph: Graph) -> Self {
        let document = Document::new(graph);
        let faults = (Snapshot(document.graph().clone()), document.graph().faults());
        Self {
            document,
            prop: None,
            gesture: Gesture(0),
            path: Vec::new(),
            selection: HashSet::new(),
            active: None,
            viewed: None,
            message: None,
            requests: Vec::new(),
            shown: None,
            frame: 0,
            remarks: Remarks::default(),
            faults,
        }
    }

    pub fn graph(&self) -> &Arc<Graph> {
        self.document.graph()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.graph().clone())
    }

    pub fn frame(&self) -> u32 {
        self.frame.min(self.graph().animation.frames - 1)
    }

    pub fn set_frame(&mut self, frame: u32) {
        self.frame = frame;
    }

    /// The graph at the frame being shown.
    pub fn shown(&mut self) -> Snapshot {
        let source = self.snapshot();
        let frame = self.frame() as i32;
        let kept = self.shown.take().filter(|(shown, from)| *from == source && shown.0.frame == frame);
        let at_frame =
            || if frame == 0 { source.clone() } else { Snapshot(Arc::new(Graph { frame, ..Graph::clone(&source.0) })) };
        self.shown.insert(kept.unwrap_or_else(|| (at_frame(), source.clone()))).0.clone()
    }

    pub fn is_animated(&self) -> bool {
        self.graph()
            .trees()
            .any(|tree| tree.nodes.values().any(|node| node.declaration().is_some_and(|kind| kind.is_animated)))
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The tree being edited.
    pub fn tree(&self) -> Tree<'_> {
        self.graph().descend(&self.path).unwrap_or(self.graph().root())
    }

    /// Everything that would stop a bake.
    pub fn faults(&mut self) -> Vec<Fault> {
        if self.faults.0 != self.snapshot() {
            self.faults = (self.snapshot(), self.graph().faults());
        }
        [self.faults.1.clone(), self.remarks.of_kind(Remark::Failure)].concat()
    }

    /// The Scale in effect on a node of the tree being edited, if it was rounded so that the pattern tiles.
    pub fn fitted_scale(&self, id: &Name) -> Option<&str> {
        let is_its = |remark: &Fault| remark.node.as_ref() == Some(id) && remark.group.as_ref() == self.tree().key();
        self.remarks
            .0
            .iter()
            .find(|(kind, remark)| *kind == Remark::FittedScale && is_its(remark))
            .map(|(_, remark)| remark.message.as_str())
    }

    pub fn notes(&self) -> Vec<Fault> {
        self.remarks.of_kind(Remark::Note)
    }

    /// Edits from here on make a new undo step.
    pub fn end_gesture(&mut self) {
        self.gesture.0 += 1;
    }

    /// Takes back the edits of the current gesture.
    pub fn cancel_gesture(&mut self) {
        self.document.cancel(self.gesture);
        self.forget_what_is_gone();
    }

    /// Changes the tree being edited. If the change is refused, the status bar says why.
    pub fn try_edit<T>(&mut self, change: impl FnOnce(&mut TreeMut<'_>) -> Result<T, EditError>) -> Option<T> {
        let group = self.tree().key().cloned();
        let outcome = self.document.edit(self.gesture, |graph| change(&mut graph.edit(group.as_deref())));
        self.forget_what_is_gone();
        outcome.map_err(|error| self.complain(error)).ok()
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut TreeMut<'_>)) {
        self.try_edit(|tree| {
            change(tree);
            Ok(())
        });
    }

    /// Makes a change that is no undo step, since it is made to every step.
    pub fn amend_history(&mut self, change: impl Fn(&mut Graph)) {
        self.document.amend_history(change);
    }

    pub fn undo(&mut self) {
        self.document.undo();
        self.forget_what_is_gone();
    }

    pub fn redo(&mut self) {
        self.document.redo();
        self.forget_what_is_gone();
    }

    /// Selects just these. The last becomes the active node.
    pub fn select(&mut self, ids: impl IntoIterator<Item = Name>) {
        self.active = None;
        self.selection = ids.into_iter().inspect(|id| self.active = Some(id.clone())).collect();
    }

    /// Edits the tree at the end of `path` from now on.
    pub fn go_to(&mut self, path: Vec<Name>) {
        if path != self.path {
            self.path = path;
            self.viewed = None;
            self.select([]);
        }
    }

    /// The selection with everything that its frames hold.
    pub fn selection_with_contents(&self) -> HashSet<Name> {
        let tree = self.tree();
        let included = |id: &&Name| {
            self.selection.contains(*id) || tree.frames_around(id).any(|frame| self.selection.contains(frame))
        };
        tree.nodes.keys().filter(included).cloned().collect()
    }

    /// Asks something of another part of the window.
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn say(&mut self, text: impl ToString) {
        self.message = Some(Message { text: text.to_string(), is_error: false });
    }

    pub fn complain(&mut self, text: impl ToString) {
        self.message = Some(Message { text: text.to_string(), is_error: true });
    }

    fn forget_what_is_gone(&mut self) {
        let graph = self.graph().clone();
        let reachable =
            (0..=self.path.len()).rev().find(|&length| graph.descend(&self.path[..length]).is_some()).unwrap_or(0);
        self.go_to(self.path[..reachable].to_vec());
        let tree = graph.descend(&self.path).unwrap_or(graph.root());
        self.selection.retain(|id| tree.nodes.contains_key(id));
        self.active.take_if(|id| !tree.nodes.contains_key(id));
        self.viewed.take_if(|address| !tree.output_port(address).is_ok_and(|port| port.in_use));
    }
}
