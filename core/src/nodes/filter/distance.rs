//! The Distance node: the exact distance to the points where a picture crosses 0 between one texel and the next.
//!
//! Each crossing is found to a small share of a texel, so a bevel shows no steps even if its mask has a hard edge.

use glam::{Vec2, vec2};

use super::nearest::PointTree;
use crate::kernels::Real;
use crate::raster::{Filter, Places, Plane, Resolution, Source};

node! {
    /// Measures how far each point lies from the edge of a mask, which bevels any shape.
    distance("Distance", Filter).alias("Bevel");
    inputs {
        /// The shapes: whatever is brighter than Threshold.
        mask: float(0.0).hide_value().passes();
        /// Where the edge lies.
        threshold: factor(0.5);
        /// How wide the bevel is, in UV units.
        width: float(0.02).positive(0.2);
    }
    outputs {
        /// 0 outside the shapes, rising to 1 at Width inside them.
        bevel: float();
        /// 1 inside the shapes, falling to 0 at Width outside them.
        halo: float();
        /// The distance in UV units: positive inside and negative outside.
        distance: float();
    }
    |cx| {
        let [distance] = cx.filtered([mask - threshold], SignedDistance);
        let share = distance / width.max(1e-7);
        (share.saturate(), (share + 1.0).saturate(), distance)
    }
}

/// Takes one plane. Its result has that plane's sign.
#[derive(Debug)]
struct SignedDistance;

impl Filter for SignedDistance {
    fn apply(&self, planes: Vec<Plane>, source: Source<'_>) -> Vec<Plane> {
        planes.into_iter().map(|plane| signed(plane, source)).collect()
    }

    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        planes.iter().map(|plane| signed_on_model(plane, places)).collect()
    }

    /// Averaging would blur the edge that is then found exactly.
    fn input_resolution(&self, result: Resolution) -> Resolution {
        Resolution { samples_across: 1, ..result }
    }
}

/// What a picture without any crossing gives: more than any distance in the UV square.
const FAR: f32 = 2.0;

/// How many times the stretch that a crossing lies in is halved.
const BISECTIONS: usize = 7;

fn signed(plane: Plane, source: Source<'_>) -> Plane {
    let on_rows = to_crossings_of_rows(&plane, source, |place| vec2(place.x, 1.0 - place.y)).transposed();
    let plane = plane.transposed();
    let on_columns = to_crossings_of_rows(&plane, source, |place| vec2(place.y, 1.0 - place.x));
    let plane = plane.transposed();
    plane.like([plane.width, plane.height()], |y, row| {
        let [values, on_rows, on_columns] = [&plane, &on_rows, &on_columns].map(|plane| plane.row(y as isize));
        for (x, distance) in row.iter_mut().enumerate() {
            *distance = on_rows[x].min(on_columns[x]).sqrt() * if values[x] > 0.0 { 1.0 } else { -1.0 };
        }
    })
}

/// The straight way through space to the nearest texel of the other sign, less half a texel.
fn signed_on_model(plane: &Plane, places: &Places) -> Plane {
    let is_inside = |texel: usize| plane.values[texel] > 0.0;
    // The nearest lies at the edge of its shape, or at that of its island.
    let is_at_an_edge = |texel: usize| {
        let mut beside = [-1, 1, -(plane.width as isize), plane.width as isize]
            .into_iter()
            .map(|step| texel.wrapping_add_signed(step));
        beside.any(|other| {
            let is_on_surface = places.0.get(other).copied().flatten().is_some_and(|place| place.area > 0.0);
            !is_on_surface || is_inside(other) != is_inside(texel)
        })
    };
    let [outside, inside] = [false, true].map(|side| {
        let edges = places.on_surface().filter(|&(texel, _)| is_inside(texel) == side && is_at_an_edge(texel));
        PointTree::new(edges.map(|(_, place)| place.position).collect())
    });
    let half_texel = places.texel_length() / 2.0;
    plane.like([plane.width, plane.height()], |y, row| {
        for (texel, distance) in (y * plane.width..).zip(row) {
            let Some(place) = places.0[texel] else { continue };
            let (others, sign) = if is_inside(texel) { (&outside, 1.0) } else { (&inside, -1.0) };
            *distance = (others.distance_to(place.position, FAR) - half_texel).max(0.0) * sign;
        }
    })
}

/// A place along a row, in texels, and the picture's value there.
#[derive(Clone, Copy)]
struct Probe {
    x: f64,
    value: f32,
}

/// Where a row crosses 0, in texels from the first one's centre. `values_at` evaluates it at such places.
fn crossings(plane: &Plane, y: usize, values_at: impl Fn(&[f64]) -> Vec<f32>) -> Vec<f64> {
    let values = plane.row(y as isize);
    let probe = |x: usize| Probe { x: x as f64, value: values[plane.index(x as isize, plane.width)] };
    let mut brackets: Vec<_> = (0..plane.width)
        .map(|x| [probe(x), probe(x + 1)])
        .filter(|[left, right]| (left.value > 0.0) != (right.value > 0.0))
        .collect();
    if brackets.is_empty() {
        return Vec::new();
    }
    for _ in 0..BISECTIONS {
        let middles: Vec<_> = brackets.iter().map(|[left, right]| (left.x + right.x) / 2.0).collect();
        for ((bracket, &x), value) in brackets.iter_mut().zip(&middles).zip(values_at(&middles)) {
            let value = if value.is_finite() { value } else { 0.0 };
            let is_like_right = (value > 0.0) == (bracket[1].value > 0.0);
            bracket[usize::from(is_like_right)] = Probe { x, value };
        }
    }
    let between = |&[left, right]: &[Probe; 2]| {
        left.x + (right.x - left.x) * f64::from(left.value) / (f64::from(left.value) - f64::from(right.value))
    };
    brackets.iter().map(between).collect()
}

/// Squared distances, transposed. `uv_of` takes a place in the plane, from 0 to 1 across and down, to UV space.
fn to_crossings_of_rows(plane: &Plane, source: Source<'_>, uv_of: impl Fn(Vec2) -> Vec2 + Sync) -> Plane {
    let width = plane.width;
    let height = plane.height();
    let within_rows = plane.like([width, height], |y, row| {
        let uv = |x: &f64| uv_of(vec2(((x + 0.5) / width as f64).fract() as f32, (y as f32 + 0.5) / height as f32));
        let crossings = crossings(plane, y, |places| source(&places.iter().map(uv).collect::<Vec<_>>()));
        lower_envelope(crossings.iter().map(|&x| (x, 0.0)), plane.wraps, row);
    });
    let columns = within_rows.transposed();
    columns.like([height, width], |x, column| {
        let sites = (0..).zip(columns.row(x as isize)).filter(|(_, square)| **square < FAR * FAR);
        lower_envelope(sites.map(|(y, &square)| (f64::from(y), f64::from(square))), plane.wraps, column);
    })
}

/// Fills a line with the least of (distance to a site)² + that site's lift, in UV units. Sites come in order,
/// as their place in texels and their lift. The method is Felzenszwalb and Huttenlocher's (2012).
fn lower_envelope(sites: impl Iterator<Item = (f64, f64)> + Clone, wraps: bool, line: &mut [f32]) {
    let count = line.len() as f64;
    // Each parabola of the envelope: where it takes over, its place and its lift.
    let mut envelope: Vec<(f64, f64, f64)> = Vec::new();
    for tile in if wraps { &[-1.0, 0.0, 1.0][..] } else { &[0.0] } {
        for (place, lift) in sites.clone().map(|(place, lift)| (place / count + tile, lift)) {
            let meeting = |&(_, other, other_lift): &(f64, f64, f64)| {
                (place + other) / 2.0 + (lift - other_lift) / (2.0 * (place - other)).max(1e-12)
            };
            while envelope.pop_if(|last| meeting(last) <= last.0).is_some() {}
            envelope.push((envelope.last().map_or(f64::MIN, meeting), place, lift));
        }
    }
    let mut current = 0;
    for (x, square) in line.iter_mut().enumerate() {
        let at = x as f64 / count;
        while envelope.get(current + 1).is_some_and(|next| next.0 < at) {
            current += 1;
        }
        *square = envelope.get(current).map_or(FAR * FAR, |&(_, place, lift)| ((at - place).powi(2) + lift) as f32);
    }
}
