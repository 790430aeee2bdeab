//! Finds which point of which triangle each sample shows.
//!
//! A sample just outside an island shows the nearest point of its rim. So islands are padded one tile at a time,
//! with no pass over the whole picture.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec2, UVec2, Vec2};

use crate::eval::cpu::LANES;
use crate::eval::{Grid, Region, TILE};

/// How far islands are padded, in texels.
const PADDING: f64 = 16.0;

#[derive(Clone, Copy)]
pub struct Hit {
    /// Within the region, row after row.
    pub texel: u32,
    pub face: u32,
    /// Of the face's second and third corners.
    pub weights: Vec2,
}

/// What can touch one tile.
#[derive(Clone, Default)]
struct Bin {
    faces: Vec<u32>,
    /// The edges that no other face shares, as a face and the corner that the edge starts from.
    rims: Vec<(u32, usize)>,
}

pub struct Layout {
    grid: Grid,
    /// In texels from the top left.
    faces: Vec<[DVec2; 3]>,
    bins: Vec<Bin>,
}

/// The cells of this size that the box round the points touches, within `limits`.
fn cells(points: &[DVec2], margin: f64, size: f64, limits: [Range<u32>; 2]) -> impl Iterator<Item = UVec2> + use<> {
    let low = ((points.iter().copied().fold(DVec2::MAX, DVec2::min) - margin) / size).floor().as_uvec2();
    let high = ((points.iter().copied().fold(DVec2::MIN, DVec2::max) + margin) / size).ceil().as_uvec2();
    let [columns, rows] = [0, 1].map(|axis| low[axis].max(limits[axis].start)..high[axis].min(limits[axis].end));
    rows.flat_map(move |y| columns.clone().map(move |x| UVec2::new(x, y)))
}

impl Layout {
    pub fn new(grid: Grid, uvs: Vec<[Vec2; 3]>) -> Self {
        let size = UVec2::new(grid.width, grid.height).as_dvec2();
        let [columns, rows] = [grid.width, grid.height].map(|side| side.div_ceil(TILE));
        let faces: Vec<_> =
            uvs.iter().map(|face| face.map(|uv| DVec2::new(uv.x.into(), 1.0 - f64::from(uv.y)) * size)).collect();
        let area = |[a, b, c]: [DVec2; 3]| (b - a).perp_dot(c - a);
        let solid = || (0..faces.len() as u32).filter(|&face| area(faces[face as usize]) != 0.0);
        // An edge lies inside an island if there is a face on each side of it.
        let edge = |face: u32, corner: usize| {
            let [from, to] =
                [corner, (corner + 1) % 3].map(|corner| uvs[face as usize][corner].to_array().map(f32::to_bits));
            ([from.min(to), from.max(to)], if (from < to) == (area(faces[face as usize]) > 0.0) { 1u8 } else { 2 })
        };
        let mut sides = HashMap::new();
        for (ends, side) in solid().flat_map(|face| [0, 1, 2].map(|corner| edge(face, corner))) {
            *sides.entry(ends).or_insert(0) |= side;
        }

        let mut bins = vec![Bin::default(); (columns * rows) as usize];
        let touched = |points: &[DVec2], margin| {
            cells(points, margin, TILE.into(), [0..columns, 0..rows]).map(|at| (at.y * columns + at.x) as usize)
        };
        for face in solid() {
            let corners = faces[face as usize];
            touched(&corners, 0.0).for_each(|bin| bins[bin].faces.push(face));
            for corner in (0..3).filter(|&corner| sides[&edge(face, corner).0] != 3) {
                touched(&[corners[corner], corners[(corner + 1) % 3]], PADDING)
                    .for_each(|bin| bins[bin].rims.push((face, corner)));
            }
        }
        Self { grid, faces, bins }
    }

    /// One sample of each texel that shows anything, down strips as the CPU likes them. Of faces that overlap, the last shows.
    pub fn hits(&self, region: Region, sample: [u32; 2]) -> Vec<Hit> {
        let bin = &self.bins[(region.y / TILE * self.grid.width.div_ceil(TILE) + region.x / TILE) as usize];
        let within = (UVec2::from(sample).as_dvec2() + 0.5) / f64::from(self.grid.samples_across);
        let samples = |points: &[DVec2], margin| {
            let texels =
                cells(points, margin, 1.0, [region.x..region.x + region.width, region.y..region.y + region.height]);
            texels.map(|at| ((at.y - region.y) * region.width + at.x - region.x, at.as_dvec2() + within))
        };
        // With each, how far outside its face it lies.
        let mut found = vec![(PADDING, None); region.area()];
        for &face in &bin.faces {
            let [a, b, c] = self.faces[face as usize];
            for (texel, point) in samples(&[a, b, c], 0.0) {
                let weights =
                    DVec2::new((point - a).perp_dot(c - a), (b - a).perp_dot(point - a)) / (b - a).perp_dot(c - a);
                if weights.min_element() > -1e-9 && weights.element_sum() < 1.0 + 1e-9 {
                    found[texel as usize] = (0.0, Some(Hit { texel, face, weights: weights.as_vec2() }));
                }
            }
        }
        for &(face, corner) in &bin.rims {
            let [from, to] = [corner, (corner + 1) % 3].map(|corner| self.faces[face as usize][corner]);
            for (texel, point) in samples(&[from, to], PADDING) {
                let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
                let distance = point.distance(from.lerp(to, along));
                if distance < found[texel as usize].0 {
                    let [start, end] = [corner, (corner + 1) % 3].map(|corner| [Vec2::ZERO, Vec2::X, Vec2::Y][corner]);
                    found[texel as usize] =
                        (distance, Some(Hit { texel, face, weights: start.lerp(end, along as f32) }));
                }
            }
        }
        let mut hits: Vec<_> = found.into_iter().filter_map(|(_, hit)| hit).collect();
        hits.sort_by_key(|hit| hit.texel % region.width / LANES as u32);
        hits
    }
}
