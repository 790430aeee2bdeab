//! Finds the pieces of a model that can share the texels of another: mirrored halves, stacked islands and instances.

use std::cmp::Reverse;

use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Judge, outline, rounded};
use crate::geometry::DisjointSets;
use crate::mesh::body::Body;
use crate::mesh::rays::{self, Dither, Fan};
use crate::mesh::{FaceId, Spot, Subject};

/// Pieces of one shape are compared with up to this many that differ from each other.
const MOST_ORIGINALS: usize = 4;
/// The pairs of points that are compared in one round, over all pieces.
const COMPARISONS: usize = 100_000;

/// The face whose texels another one shows.
#[derive(Clone, Copy)]
pub struct Original {
    pub face: FaceId,
    /// Its corner for each of the other's.
    pub corners: [usize; 3],
}

pub struct Stacks(FxHashMap<FaceId, Original>);

/// Faces in an order, and with their corners in an order, that is the same for all the pieces of one shape.
type Piece = Vec<(FaceId, [usize; 3])>;

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    /// The outlines of an island's faces.
    Island(Vec<[[i32; 2]; 3]>),
    /// Some triangles of the mesh with this number, which have no UVs.
    Instance(usize, Vec<u32>),
}

/// Whether so few differ that they may be points on the very border of a pattern.
pub fn nearly_all(are_alike: &[bool]) -> bool {
    200 * are_alike.iter().filter(|is_alike| !**is_alike).count() <= are_alike.len()
}

impl Stacks {
    pub fn find(subject: &Subject, faces: &[FaceId], judge: Judge<'_>) -> Self {
        let mut kinds = pieces_by_shape(&subject.body, faces);
        // The least shaded goes first and so shows, since shade that is not there is worse than none.
        for pieces in kinds.iter_mut().filter(|pieces| pieces.len() > 1) {
            pieces.sort_by_cached_key(|piece| Reverse(openness(subject, piece)));
        }
        let mut originals = FxHashMap::default();
        for _ in 0..MOST_ORIGINALS {
            kinds.retain(|pieces| pieces.len() > 1);
            let compared: usize = kinds.iter().map(|pieces| pieces.len() - 1).sum();
            if compared == 0 {
                break;
            }
            let count = (COMPARISONS / compared).clamp(8, 2048);
            let pairs: Vec<_> = kinds.iter().flat_map(|pieces| pairs_of(&subject.body, pieces, count)).collect();
            let are_alike = judge(subject, &pairs);
            let mut verdicts = are_alike.chunks(count).map(nearly_all);
            for pieces in &mut kinds {
                let first = pieces.remove(0);
                for copy in pieces.extract_if(.., |_| verdicts.next() == Some(true)) {
                    originals.extend(copy.iter().zip(&first).map(|(&(face, own), &(original, order))| {
                        let corners =
                            [0, 1, 2].map(|corner| order[own.iter().position(|&other| other == corner).unwrap_or(0)]);
                        (face, Original { face: original, corners })
                    }));
                }
            }
        }
        Self(originals)
    }

    /// None if the face needs texels of its own.
    pub fn original_of(&self, face: FaceId) -> Option<Original> {
        self.0.get(&face).copied()
    }
}

/// A face of a piece by its place there, and the weights of its corners in the piece's order.
type Place = (usize, [f32; 3]);

/// This many, spread evenly over a piece.
fn places_on(body: &Body, piece: &Piece, count: usize) -> Vec<Place> {
    let running_total = |total: &mut f64, &(face, _): &(FaceId, _)| {
        *total += f64::from(body.area(face));
        Some(*total)
    };
    let areas: Vec<_> = piece.iter().scan(0.0, running_total).collect();
    let place = |number: usize| {
        let area = areas[areas.len() - 1] * (number as f64 + 0.5) / count as f64;
        let even = (Vec2::new(0.754_877_7, 0.569_840_3) * number as f32 + 0.3).fract();
        let [second, third] = (if even.element_sum() > 1.0 { 1.0 - even } else { even }).to_array();
        (areas.partition_point(|&total| total < area).min(areas.len() - 1), [1.0 - second - third, second, third])
    };
    (0..count).map(place).collect()
}

fn spot_at(piece: &Piece, (face, weights): Place) -> Spot {
    let (face, order) = piece[face];
    let mut own = Vec3::ZERO;
    order.into_iter().zip(weights).for_each(|(corner, weight)| own[corner] = weight);
    Spot { face, weights: Vec2::new(own.y, own.z) }
}

/// For each piece after the first, `count` of its points, each after the same point of the first.
fn pairs_of(body: &Body, pieces: &[Piece], count: usize) -> Vec<[Spot; 2]> {
    let places = places_on(body, &pieces[0], count);
    let pairs = |piece| places.iter().map(move |&place| [spot_at(&pieces[0], place), spot_at(piece, place)]);
    pieces[1..].iter().flat_map(pairs).collect()
}

/// How many of a few rays leave the piece and hit nothing.
fn openness(subject: &Subject, piece: &Piece) -> u32 {
    const PLACES: usize = 24;
    const RAYS: u32 = 4;

    let open_rays = |(number, place)| {
        let point = &subject.body.point(spot_at(piece, place));
        let fan = Fan::new(point, point, subject.facts().ao_reach, false, false);
        (rays::openness(point.body.tracer(), &[(fan, Dither::new([number, 0], 0, 1))], RAYS)[0] * RAYS as f32) as u32
    };
    (0..).zip(places_on(&subject.body, piece, PLACES)).map(open_rays).sum()
}

fn pieces_by_shape(body: &Body, faces: &[FaceId]) -> Vec<Vec<Piece>> {
    let mut kinds = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    let (bare, mapped): (Vec<_>, Vec<_>) = faces.iter().partition(|&&face| body.uv_area(face) == 0.0);
    for faces in bare.chunk_by(|a: &FaceId, b| a.part == b.part) {
        if let Some(source) = &body.part(faces[0]).source {
            let shape = Shape::Instance(source.mesh, faces.iter().map(|face| face.triangle).collect());
            kinds.entry(shape).or_default().push(faces.iter().map(|&face| (face, [0, 1, 2])).collect());
        }
    }
    for mut island in islands(body, &mapped) {
        island.sort_by_cached_key(|&face| outline(body.folded_uvs(face)));
        let with_order = |&face: &FaceId| {
            let mut order = [0, 1, 2];
            order.sort_by_key(|&corner| rounded(body.folded_uvs(face)[corner]));
            (face, order)
        };
        let shape = Shape::Island(island.iter().map(|&face| outline(body.folded_uvs(face))).collect());
        kinds.entry(shape).or_default().push(island.iter().map(with_order).collect());
    }
    kinds.into_values().collect()
}

/// Faces that meet both on the model and in UV space. Mirrored halves meet in both, but are kept apart.
fn islands(body: &Body, faces: &[FaceId]) -> impl Iterator<Item = Vec<FaceId>> {
    let mut joined = DisjointSets::new(faces.len() as u32);
    let mut first_at = FxHashMap::default();
    for (number, &face) in (0..).zip(faces) {
        let is_mirrored = body.uv_area(face) < 0.0;
        for corner in body.part(face).triangle(face.triangle as usize) {
            let place = (face.part, corner.position.to_array().map(f32::to_bits), rounded(corner.uv), is_mirrored);
            joined.join(*first_at.entry(place).or_insert(number), number);
        }
    }
    let mut islands = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for (number, &face) in (0..).zip(faces) {
        islands.entry(joined.root(number)).or_default().push(face);
    }
    islands.into_values()
}
