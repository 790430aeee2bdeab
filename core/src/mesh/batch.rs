//! Gives a program its inputs at some points of a model.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::lattice::{CurvatureCache, Lattice};
use super::neighbourhood::{bevel, curvature};
use super::point::Point;
use super::rays::{self, Dither, Fan};
use super::shade::TileShade;
use super::{Spot, Subject};
use crate::eval::cpu::Pool;
use crate::eval::prepare_on_cpu;
use crate::surface::{Attribute, Input, ModelAttribute, Reach, Source, Trace, TraceKind};

/// Points that are evaluated together.
pub struct Batch<'a> {
    pub subject: &'a Subject,
    pub spots: &'a [Spot],
    /// That of the spot with this number.
    pub dither: &'a dyn Fn(usize) -> Dither,
    /// The size of a texel in the atlas.
    pub texel: Vec2,
    /// The length of a texel on a face that has no area in the atlas.
    pub usual_texel_length: f32,
    pub recall: Recall<'a>,
    /// If they are samples of a tile: its shade, and the texel of each.
    pub tile: Option<(&'a TileShade<'a>, &'a [u32])>,
    pub curvatures: &'a CurvatureCache,
}

/// Gives what a trace has found for the very same points before, or else has the function find it.
type Recall<'a> = &'a dyn Fn(&Trace, &dyn Fn() -> Vec<Vec3>) -> Arc<[Vec3]>;

/// How an input changes across a triangle.
#[derive(Clone, Copy, PartialEq)]
enum Variation {
    Level,
    Even,
    Any,
}

impl Variation {
    fn of(input: &Input) -> Self {
        use Attribute::*;
        use ModelAttribute::*;
        match &input.source {
            _ if input.slope.is_some() => Self::Level,
            Source::Surface(TileUv | TexelLength | TrueNormal | UGradient | VGradient | GeneratedScale) => Self::Level,
            Source::Surface(Uv | Position | Generated) => Self::Even,
            Source::Model(attribute) if attribute.has_slope() => Self::Even,
            Source::Model(ObjectAxis(_) | ObjectOrigin | ObjectColor | ObjectNumbers | MaterialIndex | BoxAxis(_))
            | Source::Model(UvLength | IslandRandom | MaterialId | ObjectId | IslandId) => Self::Level,
            _ => Self::Any,
        }
    }
}

/// An attribute at all the points of a batch.
enum Values {
    OfPoints(Arc<[Vec3]>),
    /// For each face: its value at the first corner, and how much more it is at the second and at the third.
    OfFaces(Vec<[Vec3; 3]>),
}

/// A point of the model, and the one that it shows: that of the detailed model if it finds one, and else itself.
#[derive(Clone, Copy)]
struct Sample<'s, 'm> {
    own: &'s Point<'m>,
    shown: &'s Point<'m>,
}

struct Supplier<'a> {
    batch: &'a Batch<'a>,
    points: Vec<Point<'a>>,
    /// None without a detailed model.
    shown: Option<Vec<Point<'a>>>,
    /// The number of the first point on each face, and for each point the place of its face in that list.
    faces: Vec<usize>,
    face_of_point: Vec<u32>,
    tangents: OnceCell<Vec<[Vec3; 2]>>,
}

impl Batch<'_> {
    /// The values of the inputs at each point, one input after another.
    pub fn values_of(&self, inputs: &[Input]) -> Vec<f32> {
        let subject = self.subject;
        let points: Vec<_> = self.spots.iter().map(|&spot| subject.body.point(spot)).collect();
        let shown = subject.has_detail().then(|| points.iter().map(|own| subject.shown_at(own)).collect());
        let mut faces = Vec::new();
        let mut places = FxHashMap::default();
        let mut face_of_point = Vec::with_capacity(points.len());
        for run in self.spots.chunk_by(|a, b| a.face == b.face) {
            let place = *places.entry(run[0].face).or_insert_with(|| {
                faces.push(face_of_point.len());
                faces.len() as u32 - 1
            });
            face_of_point.extend(std::iter::repeat_n(place, run.len()));
        }
        Supplier { batch: self, points, shown, faces, face_of_point, tangents: OnceCell::new() }.values_of(inputs)
    }
}

impl<'a> Supplier<'a> {
    fn sample(&self, number: usize) -> Sample<'_, 'a> {
        Sample { own: &self.points[number], shown: &self.shown.as_ref().unwrap_or(&self.points)[number] }
    }

    fn samples(&self) -> impl ExactSizeIterator<Item = Sample<'_, 'a>> {
        (0..self.points.len()).map(|number| self.sample(number))
    }

    fn values_of(&self, inputs: &[Input]) -> Vec<f32> {
        let mut known: Vec<(&Input, Values)> = Vec::new();
        let mut values = Vec::with_capacity(inputs.len() * self.points.len());
        for input in inputs {
            let is_same = |(other, _): &(&Input, _)| other.source == input.source && other.slope == input.slope;
            let number = known.iter().position(is_same).unwrap_or_else(|| {
                known.push((input, self.attribute(input)));
                known.len() - 1
            });
            match &known[number].1 {
                Values::OfPoints(vectors) => values.extend(vectors.iter().map(|vector| vector[input.component])),
                Values::OfFaces(planes) => {
                    let planes: Vec<_> = planes.iter().map(|plane| plane.map(|term| term[input.component])).collect();
                    values.extend(self.face_of_point.iter().zip(self.batch.spots).map(|(&face, spot)| {
                        let [start, toward_second, toward_third] = planes[face as usize];
                        start + toward_second * spot.weights.x + toward_third * spot.weights.y
                    }));
                }
            }
        }
        values
    }

    /// All the components of an input's attribute.
    fn attribute(&self, input: &Input) -> Values {
        let of_face = |&first: &usize, variation: Variation| {
            let at = |weights| {
                let point = &self.points[first].at(weights);
                self.value(Sample { own: point, shown: point }, input)
            };
            let start = at(Vec2::ZERO);
            let rise = |weights| if variation == Variation::Level { Vec3::ZERO } else { at(weights) - start };
            [start, rise(Vec2::X), rise(Vec2::Y)]
        };
        let tangents = || self.tangents.get_or_init(|| self.points.iter().map(Point::tangents).collect()).iter();
        Values::OfPoints(match (&input.source, Variation::of(input)) {
            (Source::Model(ModelAttribute::Traced(trace)), _) => (self.batch.recall)(trace, &|| self.traced(trace)),
            (_, variation @ (Variation::Level | Variation::Even)) if self.shown.is_none() => {
                return Values::OfFaces(self.faces.iter().map(|first| of_face(first, variation)).collect());
            }
            (Source::Surface(Attribute::Tangent), _) => tangents().map(|[tangent, _]| *tangent).collect(),
            (Source::Surface(Attribute::Bitangent), _) => tangents().map(|[_, bitangent]| *bitangent).collect(),
            (Source::Surface(Attribute::Normal), _) => self.samples().map(|sample| sample.shown.normal()).collect(),
            _ => self.samples().map(|sample| self.value(sample, input)).collect(),
        })
    }

    fn value(&self, sample: Sample<'_, '_>, input: &Input) -> Vec3 {
        let source = &input.source;
        let of_point = |point: &Point<'_>| match source {
            Source::Surface(attribute) => point.attribute(*attribute),
            Source::Model(attribute) => point.model_attribute(attribute),
        };
        match (source, input.slope) {
            (Source::Surface(Attribute::TexelLength), _) => {
                Vec3::X * sample.own.texel_length(self.batch.texel).unwrap_or(self.batch.usual_texel_length)
            }
            (_, None) => of_point(sample.point_for(source)),
            (_, Some(axis)) => {
                sample.point_for(source).slope(bump_directions(sample.shown.true_normal())[axis], of_point)
            }
        }
    }

    fn traced(&self, trace: &Trace) -> Vec<Vec3> {
        let count = self.points.len();
        let reaches = match &trace.reach {
            Reach::Fixed(reach) => vec![*reach; count],
            Reach::Varying(program) => {
                let (pipeline, inputs) = &**program;
                Pool::new(&prepare_on_cpu(pipeline)).samples(&self.values_of(inputs), count)
            }
        };
        let each = self.samples().zip(reaches.iter().copied()).zip((0..count).map(self.batch.dither));
        match trace.kind {
            TraceKind::Openness { .. } => {
                self.openness(trace, &reaches).into_iter().map(|share| Vec3::X * share).collect()
            }
            TraceKind::Thickness => each
                .map(|((Sample { own, shown }, reach), dither)| {
                    Vec3::X * Fan::new(shown, own, reach, true, true).mean_way(shown.body.tracer(), dither)
                })
                .collect(),
            TraceKind::Bevel => each.map(|((sample, reach), dither)| bevel(sample.shown, reach, dither)).collect(),
            TraceKind::Curvature => self.curvatures(trace, &reaches).into_iter().map(|bend| Vec3::X * bend).collect(),
        }
    }

    /// From a triangle's lattice where it has one, and elsewhere from each point's own neighbourhood.
    fn curvatures(&self, trace: &Trace, reaches: &[f32]) -> Vec<f32> {
        let exact = |number: usize| curvature(self.sample(number).shown, reaches[number], (self.batch.dither)(number));
        let (&Reach::Fixed(radius), None) = (&trace.reach, &self.shown) else {
            return (0..reaches.len()).map(exact).collect();
        };
        let lattice_of = |&first: &usize| {
            let point = &self.points[first];
            Lattice::for_curvature(point, radius, point.texel_length(self.batch.texel)?)
        };
        let of_faces: Vec<_> = self.faces.iter().map(lattice_of).collect();
        let value = |(number, &face): (usize, &u32)| match of_faces[face as usize] {
            Some(lattice) => self.batch.curvatures.at(&self.points[number], radius, lattice),
            None => exact(number),
        };
        self.face_of_point.iter().enumerate().map(value).collect()
    }

    /// From the tile's shade where that is smooth, and elsewhere from each point's own rays.
    fn openness(&self, trace: &Trace, reaches: &[f32]) -> Vec<f32> {
        let TraceKind::Openness { rays, inside, only_local } = trace.kind else { return Vec::new() };
        let mut shares = vec![None; self.points.len()];
        if let Some((tile, texels)) = self.batch.tile
            && let Some(shade) = tile.smoothed(trace)
        {
            for ((share, sample), &texel) in shares.iter_mut().zip(self.samples()).zip(texels) {
                *share = shade.at(texel, sample.shown);
            }
        }

        // Where the search for a detailed model has failed, some points lie on one and some on the other.
        let mut unknown: Vec<_> = (0..shares.len()).filter(|&number| shares[number].is_none()).collect();
        let body_of = |&number: &usize| std::ptr::from_ref(self.sample(number).shown.body);
        unknown.sort_by_key(body_of);
        for numbers in unknown.chunk_by(|a, b| body_of(a) == body_of(b)) {
            let fan = |&number: &usize| {
                let Sample { own, shown } = self.sample(number);
                (Fan::new(shown, own, reaches[number], inside, only_local), (self.batch.dither)(number))
            };
            let tracer = self.sample(numbers[0]).shown.body.tracer();
            let found = rays::openness(tracer, &Vec::from_iter(numbers.iter().map(fan)), rays);
            numbers.iter().zip(found).for_each(|(&number, share)| shares[number] = Some(share));
        }
        shares.into_iter().flatten().collect()
    }
}

impl<'s, 'm> Sample<'s, 'm> {
    /// The detailed model gives the shape and what is painted on it. The simple one keeps its coordinates and its object.
    fn point_for(self, source: &Source) -> &'s Point<'m> {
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
        if is_of_detail { self.shown } else { self.own }
    }
}

/// The two that a program's Bumps step along, for this true normal.
fn bump_directions(normal: Vec3) -> [Vec3; 2] {
    let first = if normal.x == normal.y && normal.y == normal.z { -1.0 } else { 1.0 };
    let across = Vec3::new(first, 1.0, 1.0).cross(normal).normalize_or_zero();
    [across, normal.cross(across)]
}
