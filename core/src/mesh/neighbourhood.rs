//! Bevel and curvature: sums over all of an object's surface within a radius of a point.
//!
//! A piece of surface at a distance `r` counts `(1 − r / radius)³`, as in Cycles' Bevel. Large triangles are sampled
//! along a spiral. Small ones are merged beforehand, so that a dense mesh costs no more than a plain one.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use glam::{IVec3, Vec2, Vec3};
use indexmap::IndexMap;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;
use rustc_hash::FxBuildHasher;

use super::point::Point;
use super::rays::Dither;
use crate::geometry::{Part, bounds};

/// Radii from 2⁻²⁰ to 2¹² have a neighbourhood each.
const LEAST_EXPONENT: i32 = -20;
const EXPONENTS: usize = 32;
/// How many points of the spiral a texel's samples together lay on a triangle's plane.
const SPIRAL_POINTS: u32 = 160;

/// Those of one part, made as radii of each size are asked for.
#[derive(Default)]
pub struct Neighbourhoods(OnceLock<Box<[OnceLock<Neighbourhood>; EXPONENTS]>>);

struct Neighbourhood {
    tree: Bvh2,
    patches: Vec<Patch>,
}

/// In the world.
enum Patch {
    Triangle {
        corners: [Vec3; 3],
        normals: [Vec3; 3],
    },
    /// The small triangles in one cell that face much the same way.
    Speck {
        position: Vec3,
        normal: Vec3,
        area: f32,
    },
}

/// The normal that Cycles' Bevel gives.
pub fn bevel(point: &Point<'_>, radius: f32, dither: Dither) -> Vec3 {
    let mut sum = Vec3::ZERO;
    integrate(point, radius, dither, |_, normal, weight| sum += normal * weight);
    sum.try_normalize().unwrap_or_else(|| point.normal())
}

/// How fast the normals nearby spread apart. It is 1 on a square edge.
pub fn curvature(point: &Point<'_>, radius: f32, dither: Dither) -> f32 {
    /// Half of the weight then lies on the other face, at a mean depth of 2 / 3π radii.
    const ON_A_SQUARE_EDGE: f32 = 0.106;
    /// A normal that is turned further than this belongs to the back of a thin sheet.
    const LEAST_COSINE: f32 = -0.8;

    let own = point.normal();
    let mut spread = 0.0;
    let mut total = 0.0;
    integrate(point, radius, dither, |offset, normal, weight| {
        if normal.dot(own) > LEAST_COSINE {
            spread += (normal - own).dot(offset) * weight;
            total += weight;
        }
    });
    if total > 0.0 { spread / total / radius / ON_A_SQUARE_EDGE } else { 0.0 }
}

/// Calls `add` with the offset, the normal and the weight of each piece of surface. Where all is flat, it never does.
fn integrate(point: &Point<'_>, radius: f32, dither: Dither, mut add: impl FnMut(Vec3, Vec3, f32)) {
    if !(radius > 0.0 && radius.is_finite()) {
        return;
    }
    let centre = point.position();
    let patches = point.facts.neighbourhoods.for_radius(point.part, radius).near(centre, radius);
    let own = point.normal();
    if patches.iter().all(|patch| patch.normals().iter().all(|normal| normal.abs_diff_eq(own, 1e-5))) {
        return;
    }
    let kernel = |offset: Vec3| (1.0 - offset.length() / radius).max(0.0).powi(3);
    let spiral: Vec<_> =
        dither.spiral(dither.share_of(SPIRAL_POINTS).max(24)).map(|(way, share)| (way * share, share)).collect();
    for patch in patches {
        match *patch {
            Patch::Speck { position, normal, area } => add(position - centre, normal, area * kernel(position - centre)),
            Patch::Triangle { corners, normals: [first, second, third] } => {
                sample_triangle(corners.map(|corner| corner - centre), radius, &spiral, |offset, [u, v], area| {
                    let normal = (first + (second - first) * u + (third - first) * v).normalize_or_zero();
                    add(offset, normal, area * kernel(offset));
                });
            }
        }
    }
}

/// Calls `visit` with points of the triangle within `radius` of the origin: with each one's place, the weights of the
/// second and third corners there, and the area that it stands for. Triangles in one plane share the same spiral,
/// which is given as points of the unit disc with their distances from its centre.
fn sample_triangle(
    [a, b, c]: [Vec3; 3],
    radius: f32,
    spiral: &[(Vec2, f32)],
    mut visit: impl FnMut(Vec3, [f32; 2], f32),
) {
    let area_normal = (b - a).cross(c - a);
    let Some(normal) = area_normal.try_normalize() else { return };
    let foot = normal * a.dot(normal);
    let disc_square = radius * radius - foot.length_squared();
    if disc_square <= 0.0 {
        return;
    }
    let gradients =
        [(c - a).cross(area_normal), area_normal.cross(b - a)].map(|way| way / area_normal.length_squared());
    // Any axes will do, but these do not flip between two normals that differ by rounding.
    let across = normal.cross(Vec3::new(0.53, 0.29, 0.8)).normalize_or(Vec3::Y) * disc_square.sqrt();
    let up = normal.cross(across);
    let at_foot = gradients.map(|gradient| gradient.dot(foot - a));
    let slopes = gradients.map(|gradient| Vec2::new(gradient.dot(across), gradient.dot(up)));
    // The box round a long, slanting triangle takes in many discs that lie wholly beyond one of its sides.
    let of_first = (1.0 - at_foot[0] - at_foot[1], slopes[0] + slopes[1]);
    let sides = [of_first, (at_foot[0], slopes[0]), (at_foot[1], slopes[1])];
    if sides.iter().any(|(weight, slope)| weight + slope.length() < 0.0) {
        return;
    }
    for &(place, share) in spiral {
        let [u, v] = [0, 1].map(|corner| at_foot[corner] + slopes[corner].dot(place));
        // One test for all three sides is far easier to predict than three.
        if u.min(v).min(1.0 - u - v) >= 0.0 {
            visit(foot + across * place.x + up * place.y, [u, v], TAU * disc_square * share / spiral.len() as f32);
        }
    }
}

impl Patch {
    fn normals(&self) -> &[Vec3] {
        match self {
            Self::Triangle { normals, .. } => normals,
            Self::Speck { normal, .. } => std::slice::from_ref(normal),
        }
    }

    fn aabb(&self) -> Aabb {
        let [low, high] = match self {
            Self::Triangle { corners, .. } => bounds(*corners),
            Self::Speck { position, .. } => [*position; 2],
        };
        Aabb::new(low.into(), high.into())
    }
}

impl Neighbourhoods {
    fn for_radius(&self, part: &Part, radius: f32) -> &Neighbourhood {
        let number = ((radius.log2().floor() as i32 - LEAST_EXPONENT).max(0) as usize).min(EXPONENTS - 1);
        let cell = 2f32.powi(number as i32 + LEAST_EXPONENT) / 3.0;
        self.0.get_or_init(Box::default)[number].get_or_init(|| Neighbourhood::new(part, cell))
    }
}

impl Neighbourhood {
    /// Triangles that are smaller than a cell are merged.
    fn new(part: &Part, cell: f32) -> Self {
        let to_world = part.normal_placement();
        let mut patches = Vec::new();
        // Positions and normals, each times its area, and the area.
        let mut specks = IndexMap::<(IVec3, IVec3), (Vec3, Vec3, f32), FxBuildHasher>::default();
        for triangle in 0..part.faces.len() {
            let corners = part.placed(triangle);
            let normals = part.triangle(triangle).map(|corner| (to_world * corner.normal).normalize_or_zero());
            let [low, high] = bounds(corners);
            if (high - low).max_element() > cell {
                patches.push(Patch::Triangle { corners, normals });
                continue;
            }
            let position = corners.into_iter().sum::<Vec3>() / 3.0;
            let normal = normals.into_iter().sum::<Vec3>().normalize_or_zero();
            let area = part.area_of(triangle);
            let speck = specks.entry(((position / cell).floor().as_ivec3(), normal.round().as_ivec3())).or_default();
            *speck = (speck.0 + position * area, speck.1 + normal * area, speck.2 + area);
        }
        let merged = specks.into_values().filter(|&(_, _, area)| area > 0.0);
        patches.extend(merged.map(|(position, normal, area)| Patch::Speck {
            position: position / area,
            normal: normal / area,
            area,
        }));
        let boxes: Vec<_> = patches.iter().map(Patch::aabb).collect();
        Self { tree: build_bvh2(&boxes, BvhBuildParams::fast_build(), &mut Default::default()), patches }
    }

    fn near(&self, centre: Vec3, radius: f32) -> Vec<&Patch> {
        let mut found = Vec::new();
        self.tree.aabb_traverse(Aabb::new((centre - radius).into(), (centre + radius).into()), |tree, leaf| {
            let leaf = &tree.nodes[leaf as usize];
            let numbers = &tree.primitive_indices[leaf.first_index as usize..][..leaf.prim_count as usize];
            found.extend(numbers.iter().map(|&number| &self.patches[number as usize]));
            true
        });
        found
    }
}
