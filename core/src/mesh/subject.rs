//! The model that is baked onto, with the more detailed one that it may stand for.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, Vec3};

use super::body::Body;
use super::detail::Detail;
use super::point::Point;
use super::tracer::Probe;
use super::{FaceId, Spot};
use crate::geometry::Model;
use crate::surface::ModelFacts;

/// How far the rays of the `ao` map go unless the user says, as a share of the model's size.
const USUAL_AO_REACH: f32 = 0.2;
/// The same for the search for a detailed model.
const USUAL_DETAIL_REACH: f32 = 0.05;

pub struct Subject {
    pub(super) body: Body,
    detail: Option<Detail>,
    ao_reach: Option<f32>,
    /// No other subject has the same.
    id: u64,
}

impl Subject {
    pub fn new(model: Model) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self { body: Body::new(model), detail: None, ao_reach: None, id: COUNT.fetch_add(1, Ordering::Relaxed) }
    }

    /// With the normals and the traced inputs of a more detailed model that lies within `reach` of it.
    pub fn with_detail(self, model: Model, reach: Option<f32>) -> Self {
        let reach = reach.unwrap_or(USUAL_DETAIL_REACH * self.size());
        Self { detail: Some(Detail { body: Body::new(model), reach }), ..self }
    }

    /// A reach of 0 has no end.
    pub fn with_ao_reach(self, ao_reach: Option<f32>) -> Self {
        Self { ao_reach: ao_reach.map(|reach| if reach == 0.0 { f32::MAX } else { reach }), ..self }
    }

    pub fn model(&self) -> &Model {
        &self.body.model
    }

    /// The files that it was read from.
    pub fn files(&self) -> impl Iterator<Item = &std::path::PathBuf> {
        self.model().files.iter().chain(self.detail.iter().flat_map(|detail| &detail.body.model.files))
    }

    fn size(&self) -> f32 {
        self.body.bounds[0].distance(self.body.bounds[1])
    }

    /// With texels of a likely size, for a program that has no atlas yet.
    pub fn facts(&self) -> ModelFacts {
        ModelFacts {
            size: self.size(),
            texel_length: self.size() / 1024.0,
            ao_reach: self.ao_reach.unwrap_or(USUAL_AO_REACH * self.size()),
            has_detail: self.detail.is_some(),
            identity: self.id,
        }
    }

    /// The slot of the face that a ray meets first.
    pub fn slot_along(&self, origin: Vec3, direction: Vec3) -> Option<usize> {
        let (spot, _) = self.body.tracer().first_hit(Probe { origin, direction, length: f32::MAX, only_part: None })?;
        Some(self.body.face(spot.face).slot as usize)
    }

    /// How much of its area finds the detailed model, going by a few points of each face.
    pub fn share_with_detail(&self) -> f32 {
        const WEIGHTS: [[f32; 2]; 4] = [[0.33, 0.33], [0.15, 0.15], [0.7, 0.15], [0.15, 0.7]];

        let mut found = 0.0;
        let mut total = 0.0;
        for face in FaceId::all(self.model()) {
            let area = f64::from(self.body.area(face));
            for weights in WEIGHTS.map(Vec2::from) {
                let point = self.body.point(Spot { face, weights });
                total += area;
                if self.detail.as_ref().is_some_and(|detail| detail.behind(&point).is_some()) {
                    found += area;
                }
            }
        }
        (found / total) as f32
    }

    /// Whether any part has the UV map or the attribute of this name.
    pub fn has_layer(&self, name: &str) -> bool {
        let detailed = self.detail.iter().flat_map(|detail| &detail.body.model.parts);
        self.model().parts.iter().chain(detailed).any(|part| part.layer(name).is_some())
    }

    /// The point of the detailed model that one of this stands for, or else that itself.
    pub(super) fn shown_at<'m>(&'m self, own: &Point<'m>) -> Point<'m> {
        self.detail.as_ref().and_then(|detail| detail.behind(own)).unwrap_or(*own)
    }

    pub(super) fn has_detail(&self) -> bool {
        self.detail.is_some()
    }
}
