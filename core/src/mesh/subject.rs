//! The model that is baked onto, which gives a program its inputs at any points.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, Vec3};

use super::body::Body;
use super::detail::Detail;
use super::neighbourhood::{bevel, curvature};
use super::point::Point;
use super::rays::{Dither, Fan};
use super::tracer::Probe;
use super::{FaceId, Spot};
use crate::eval::cpu::Pool;
use crate::eval::prepare_on_cpu;
use crate::geometry::Model;
use crate::surface::{Attribute, Input, ModelAttribute, ModelFacts, Reach, Source, Trace, TraceKind};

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

/// Points that are evaluated together.
pub(super) struct Batch<'a> {
    pub spots: &'a [Spot],
    /// For each of them.
    pub dithers: &'a [Dither],
    /// The size of a texel in the atlas.
    pub texel: Vec2,
    /// The length of a texel on a face that has no area in the atlas.
    pub usual_texel_length: f32,
    pub recall: Recall<'a>,
}

/// Gives what a trace has found for the very same points before, or else has the function find it.
type Recall<'a> = &'a dyn Fn(&Trace, &dyn Fn() -> Vec<Vec3>) -> Arc<[Vec3]>;

/// A point of the model, and the one that it shows: that of the detailed model if it finds one, and else itself.
struct Sample<'m> {
    own: Point<'m>,
    shown: Point<'m>,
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

    /// The values of the inputs at each point, one input after another.
    pub(super) fn inputs_at(&self, inputs: &[Input], batch: &Batch<'_>) -> Vec<f32> {
        let sample = |&spot: &Spot| {
            let own = self.body.point(spot);
            Sample { own, shown: self.detail.as_ref().and_then(|detail| detail.behind(&own)).unwrap_or(own) }
        };
        Self::inputs_of(&Vec::from_iter(batch.spots.iter().map(sample)), inputs, batch)
    }

    fn inputs_of(samples: &[Sample<'_>], inputs: &[Input], batch: &Batch<'_>) -> Vec<f32> {
        let mut known: Vec<(&Input, Arc<[Vec3]>)> = Vec::new();
        let mut values = Vec::with_capacity(inputs.len() * samples.len());
        for input in inputs {
            let is_same = |(other, _): &(&Input, _)| other.source == input.source && other.slope == input.slope;
            let number = known.iter().position(is_same).unwrap_or_else(|| {
                known.push((input, Self::vectors(samples, input, batch)));
                known.len() - 1
            });
            values.extend(known[number].1.iter().map(|vector| vector[input.component]));
        }
        values
    }

    /// All the components of an input's attribute, at each point.
    fn vectors(samples: &[Sample<'_>], input: &Input, batch: &Batch<'_>) -> Arc<[Vec3]> {
        let source = &input.source;
        let value = |point: &Point<'_>| match source {
            Source::Surface(attribute) => point.attribute(*attribute),
            Source::Model(attribute) => point.model_attribute(attribute),
        };
        let each = samples.iter();
        match (source, input.slope) {
            (Source::Model(ModelAttribute::Traced(trace)), _) => {
                (batch.recall)(trace, &|| Self::traced(samples, trace, batch))
            }
            (Source::Surface(Attribute::TexelLength), _) => each
                .map(|sample| Vec3::X * sample.own.texel_length(batch.texel).unwrap_or(batch.usual_texel_length))
                .collect(),
            (_, None) => each.map(|sample| value(sample.point_for(source))).collect(),
            (_, Some(axis)) => each
                .map(|sample| sample.point_for(source).slope(bump_directions(sample.shown.true_normal())[axis], value))
                .collect(),
        }
    }

    fn traced(samples: &[Sample<'_>], trace: &Trace, batch: &Batch<'_>) -> Vec<Vec3> {
        let reaches = match &trace.reach {
            Reach::Fixed(reach) => vec![*reach; samples.len()],
            Reach::Varying(program) => {
                let (pipeline, inputs) = &**program;
                Pool::new(&prepare_on_cpu(pipeline)).samples(&Self::inputs_of(samples, inputs, batch), samples.len())
            }
        };
        let found = |((sample, &dither), reach): ((&Sample<'_>, &Dither), f32)| {
            let fan = Fan { point: &sample.shown, frame: &sample.own, dither, reach };
            match trace.kind {
                TraceKind::Openness { rays, inside, only_local } => Vec3::X * fan.openness(rays, inside, only_local),
                TraceKind::Thickness => Vec3::X * fan.thickness(),
                TraceKind::Bevel => bevel(&sample.shown, reach, dither),
                TraceKind::Curvature => Vec3::X * curvature(&sample.shown, reach, dither),
            }
        };
        samples.iter().zip(batch.dithers).zip(reaches).map(found).collect()
    }
}

impl<'m> Sample<'m> {
    /// The detailed model gives the shape and what is painted on it. The simple one keeps its coordinates and its object.
    fn point_for(&self, source: &Source) -> &Point<'m> {
        use ModelAttribute::*;
        let is_of_detail = match source {
            Source::Surface(attribute) => {
                matches!(attribute, Attribute::Position | Attribute::Normal | Attribute::TrueNormal | Attribute::ToEye)
            }
            Source::Model(Layer(name) | LayerNumbers(name)) => {
                self.shown.part.layer(name).is_some() && self.own.part.uv_map(name).is_none_or(|_| name.is_empty())
            }
            Source::Model(attribute) => {
                matches!(attribute, Pointiness | IslandRandom | WorldNormal | MaterialId | ObjectId | IslandId)
            }
        };
        if is_of_detail { &self.shown } else { &self.own }
    }
}

/// The two that a program's Bumps step along, for this true normal.
fn bump_directions(normal: Vec3) -> [Vec3; 2] {
    let first = if normal.x == normal.y && normal.y == normal.z { -1.0 } else { 1.0 };
    let across = Vec3::new(first, 1.0, 1.0).cross(normal).normalize_or_zero();
    [across, normal.cross(across)]
}
