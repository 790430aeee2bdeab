//! A model in the 3D view.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;

use crate::bake::Prop;
use crate::eval::Grid;
use crate::geometry::ModelError;
use crate::graph::Graph;
use crate::mesh::{Atlas, Subject, UvRequest};

/// A model that is laid out in one picture, with the graphs that go on it.
#[derive(Clone)]
pub struct ShownModel {
    laid_out: Arc<LaidOut>,
    /// The one that is being edited may be newer than the prop's own.
    pub prop: Prop,
}

struct LaidOut {
    subject: Arc<Subject>,
    /// Those that were used last, with what has been traced on them. The latest is at the end.
    atlases: Mutex<Vec<Arc<Atlas>>>,
}

impl std::fmt::Debug for ShownModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.prop.path.fmt(f)
    }
}

/// Two are equal if their models are one and the same, whatever goes on them.
impl PartialEq for ShownModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.laid_out, &other.laid_out)
    }
}

impl ShownModel {
    /// No faces share texels, since an edit may make them differ.
    pub fn new(prop: Prop) -> Result<Self, ModelError> {
        let mut subject = Subject::new((*prop.model).clone());
        subject.arrange(UvRequest::default(), &|_, pairs| vec![false; pairs.len()])?;
        Ok(Self { laid_out: Arc::new(LaidOut { subject: Arc::new(subject), atlases: Mutex::default() }), prop })
    }

    /// With this graph on all of it.
    pub fn in_material(mut self, graph: &Graph) -> Self {
        self.prop.cover(graph);
        self
    }

    pub fn subject(&self) -> &Subject {
        &self.laid_out.subject
    }

    pub(super) fn atlas(&self, grid: Grid) -> Arc<Atlas> {
        /// A quick size or two, and the best.
        const MOST_KEPT: usize = 4;

        let mut atlases = self.laid_out.atlases.lock().unwrap_or_else(PoisonError::into_inner);
        let known = atlases.iter().position(|atlas| atlas.grid == grid).map(|place| atlases.remove(place));
        let atlas = known.unwrap_or_else(|| Arc::new(Atlas::new(self.laid_out.subject.clone(), 0, grid).remembering()));
        atlases.push(atlas.clone());
        if atlases.len() > MOST_KEPT {
            atlases.remove(0);
        }
        atlas
    }

    /// The slot of the face that a ray meets first. The ray is in the view's space, where the model fills a unit ball.
    pub(super) fn slot_along(&self, origin: Vec3, direction: Vec3) -> Option<usize> {
        let (centre, radius) = self.subject().model().ball();
        self.subject().slot_along(centre + origin * radius, direction)
    }
}
