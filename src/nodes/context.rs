//! What a node is given while it is turned into operations.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::{Settings, Shader, Signal, Surface};
use crate::program::{Builder, Float, Identity, Table, TableId, Vector};

/// The kinds of thing that a node can have to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Remark {
    /// Worth knowing, such as that the node is an approximation.
    Note,
    /// It stops a bake.
    Failure,
    /// The Scale that is in effect, once it has been rounded so that the pattern tiles.
    FittedScale,
}

/// The surroundings of one use of one node.
pub struct Context<'a, 'p> {
    pub builder: &'p Builder,
    pub surface: &'a Surface<'p>,
    pub settings: Settings<'a>,
    /// One for each declared input. Those that are not in use, or are unlinked and take no value, have none.
    signals: &'a [Option<Signal<'p>>],
    next_identity: Cell<Identity>,
    /// Whether anything is linked to the output with this key.
    is_read: &'a dyn Fn(&str) -> bool,
    remarks: RefCell<Vec<(Remark, String)>>,
}

impl<'a, 'p> Context<'a, 'p> {
    /// The node's own parameters and tables are numbered on from `first_identity`.
    pub fn new(
        surface: &'a Surface<'p>,
        settings: Settings<'a>,
        signals: &'a [Option<Signal<'p>>],
        is_read: &'a dyn Fn(&str) -> bool,
        first_identity: Identity,
    ) -> Self {
        Self {
            builder: surface.builder,
            surface,
            settings,
            signals,
            next_identity: Cell::new(first_identity),
            is_read,
            remarks: RefCell::default(),
        }
    }

    /// Tells the user something about this node, on the canvas and in every bake that uses it.
    pub(super) fn note(&self, message: &str) {
        self.remark(Remark::Note, message);
    }

    /// Says why the node cannot give the right values. The editor goes on with what it does give.
    pub(super) fn fail(&self, message: &str) {
        self.remark(Remark::Failure, message);
    }

    pub(super) fn remark(&self, kind: Remark, message: &str) {
        self.remarks.borrow_mut().push((kind, message.to_owned()));
    }

    pub fn into_remarks(self) -> Vec<(Remark, String)> {
        self.remarks.into_inner()
    }

    pub(super) fn is_read(&self, output: &str) -> bool {
        (self.is_read)(output)
    }

    pub(super) fn inputs(&self) -> Inputs<'_, 'p> {
        Inputs { surface: self.surface, signals: self.signals.iter() }
    }

    pub(super) fn literal(&self, value: f32) -> Float<'p> {
        self.builder.literal(value)
    }

    /// A number from the node's settings, which can be dragged without changing the program.
    pub(super) fn parameter(&self, value: f32) -> Float<'p> {
        self.builder.parameter(self.identity(), value)
    }

    pub(super) fn table(&self, table: Arc<Table>) -> TableId {
        self.builder.table(self.identity(), table)
    }

    fn identity(&self) -> Identity {
        let (owner, place) = self.next_identity.get();
        self.next_identity.replace((owner, place + 1))
    }
}

/// Hands out a node's inputs in order, each converted to the type that it was declared with.
pub struct Inputs<'a, 'p> {
    surface: &'a Surface<'p>,
    signals: std::slice::Iter<'a, Option<Signal<'p>>>,
}

impl<'a, 'p> Inputs<'a, 'p> {
    fn next(&mut self) -> Option<&'a Signal<'p>> {
        self.signals.next()?.as_ref()
    }

    pub fn linked_float(&mut self) -> Option<Float<'p>> {
        self.next().map(Signal::to_float)
    }

    pub fn linked_vector(&mut self) -> Option<Vector<'p>> {
        self.next().map(Signal::to_vector)
    }

    pub fn float(&mut self) -> Float<'p> {
        self.linked_float().unwrap_or_else(|| self.surface.builder.literal(0.0))
    }

    pub fn factor(&mut self) -> Float<'p> {
        self.float()
    }

    pub fn flag(&mut self) -> Float<'p> {
        self.float()
    }

    pub fn vector(&mut self) -> Vector<'p> {
        self.linked_vector().unwrap_or_else(|| self.surface.builder.vector([0.0; 3]))
    }

    pub fn color(&mut self) -> Vector<'p> {
        self.vector()
    }

    pub fn coordinates(&mut self) -> Vector<'p> {
        self.linked_vector().unwrap_or(self.surface.generated)
    }

    pub fn normal(&mut self) -> Vector<'p> {
        self.linked_vector().unwrap_or(self.surface.shading_normal)
    }

    pub fn shader(&mut self) -> Shader<'p> {
        self.next().map_or_else(|| Shader::empty(self.surface.builder), Signal::to_shader)
    }
}
