//! Finds which point of which triangle each sample shows.
//!
//! A sample outside the islands shows the nearest point of a rim. So islands are padded one tile at a time, with no
//! pass over the whole picture.

use std::ops::Range;

use glam::{DVec2, UVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::gutter::{Gutter, Segment, nearest_on};
use super::uv::{is_within_tile, outline, tile_of};
use super::{FaceId, Spot};
use crate::eval::cpu::LANES;
use crate::eval::{Grid, Region, TILE};

/// How far from an island each sample is evaluated, in texels.
const PADDING: f64 = 4.0;
/// How far round a tile its surroundings can be asked for, in texels.
pub const APRON: u32 = 5;
/// Further out, one sample fills a block of this many texels a side.
pub const BLOCK: u32 = 4;
/// A face that spans more tiles of UV space than this along an axis is drawn in the first few alone.
const MOST_WRAPS: i32 = 3;

#[derive(Clone, Copy)]
pub struct Hit {
    /// Within the region, row after row.
    pub texel: u32,
    pub spot: Spot,
    /// Whether the sample lies outside its face.
    pub is_padding: bool,
}

/// A face where it lies in the picture.
struct Drawn {
    face: FaceId,
    /// In texels from the top left.
    corners: [DVec2; 3],
}

/// An edge that no other face shares.
#[derive(Clone, Copy)]
struct Rim {
    /// Among those that are drawn.
    face: u32,
    /// The one that it starts from.
    corner: usize,
}

/// What can touch one tile, by number.
#[derive(Clone, Default)]
struct Bin {
    faces: Vec<u32>,
    rims: Vec<u32>,
}

pub struct Layout {
    grid: Grid,
    /// Where some overlap, the first shows.
    faces: Vec<Drawn>,
    rims: Vec<Rim>,
    bins: Vec<Bin>,
    gutter: Gutter,
}

/// The cells of this size that the box round the points touches, within `limits`.
pub fn cells(points: &[DVec2], margin: f64, size: f64, limits: [Range<u32>; 2]) -> impl Iterator<Item = UVec2> + use<> {
    let low = ((points.iter().copied().fold(DVec2::MAX, DVec2::min) - margin) / size).floor().as_uvec2();
    let high = ((points.iter().copied().fold(DVec2::MIN, DVec2::max) + margin) / size).ceil().as_uvec2();
    let [columns, rows] = [0, 1].map(|axis| low[axis].max(limits[axis].start)..high[axis].min(limits[axis].end));
    rows.flat_map(move |y| columns.clone().map(move |x| UVec2::new(x, y)))
}

/// The weights of a triangle's second and third corners at a point.
pub fn weights_at([a, b, c]: [DVec2; 3], point: DVec2) -> DVec2 {
    DVec2::new((point - a).perp_dot(c - a), (b - a).perp_dot(point - a)) / (b - a).perp_dot(c - a)
}

fn area([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a) / 2.0
}

/// The whole tiles by which a face is moved to draw it, as an engine's repeating texture would.
fn shifts(uvs: [Vec2; 3]) -> Vec<Vec2> {
    if is_within_tile(uvs) {
        return vec![tile_of(uvs)];
    }
    let low = uvs[0].min(uvs[1]).min(uvs[2]).floor();
    let counts = (uvs[0].max(uvs[1]).max(uvs[2]).ceil() - low).as_ivec2().min(glam::IVec2::splat(MOST_WRAPS));
    (0..counts.y).flat_map(|y| (0..counts.x).map(move |x| low + Vec2::new(x as f32, y as f32))).collect()
}

impl Layout {
    /// Of faces that overlap, the last shows.
    pub fn new(grid: Grid, faces: impl DoubleEndedIterator<Item = (FaceId, [Vec2; 3])>) -> Self {
        let size = UVec2::new(grid.width, grid.height).as_dvec2();
        let mut moved: Vec<_> =
            faces.rev().flat_map(|(face, uvs)| shifts(uvs).into_iter().map(move |shift| (face, uvs, shift))).collect();
        // Faces that are stacked cost no more than one.
        let mut outlines = FxHashSet::default();
        moved.retain(|(_, uvs, shift)| outlines.insert(outline(uvs.map(|uv| uv - shift))));
        let in_picture = |uv: Vec2| DVec2::new(uv.x.into(), 1.0 - f64::from(uv.y)) * size;
        let drawn =
            moved.into_iter().map(|(face, uvs, shift)| Drawn { face, corners: uvs.map(|uv| in_picture(uv - shift)) });
        let faces: Vec<_> = drawn.filter(|face| area(face.corners) != 0.0).collect();

        let rims = rims_of(&faces);
        let segments: Vec<_> = rims.iter().map(|rim| rim.segment(&faces)).collect();
        let [columns, rows] = [grid.width, grid.height].map(|side| side.div_ceil(TILE));
        let mut bins = vec![Bin::default(); (columns * rows) as usize];
        let touched = |points: &[DVec2], margin| {
            cells(points, margin, TILE.into(), [0..columns, 0..rows]).map(|at| (at.y * columns + at.x) as usize)
        };
        for (number, face) in (0..).zip(&faces) {
            touched(&face.corners, APRON.into()).for_each(|bin| bins[bin].faces.push(number));
        }
        for (number, segment) in (0..).zip(&segments) {
            touched(segment, PADDING + f64::from(APRON)).for_each(|bin| bins[bin].rims.push(number));
        }
        Self { grid, faces, rims, bins, gutter: Gutter::new(size, &segments) }
    }

    /// Each face that is drawn, and how many texels it covers.
    pub fn coverage(&self) -> impl Iterator<Item = (FaceId, f64)> {
        self.faces.iter().map(|drawn| (drawn.face, area(drawn.corners).abs()))
    }

    /// One sample of each texel that lies on an island or near one, down strips as the CPU likes them.
    /// `within` is where in its texel it lies, from 0 to 1.
    pub fn hits(&self, region: Region, within: DVec2) -> Vec<Hit> {
        self.hits_around(region, region, within)
    }

    /// The same for a region that reaches up to [`APRON`] past a tile.
    pub fn hits_around(&self, tile: Region, region: Region, within: DVec2) -> Vec<Hit> {
        let bin = &self.bins[self.grid.number_of(tile)];
        let samples = |points: &[DVec2], margin| {
            let texels =
                cells(points, margin, 1.0, [region.x..region.x + region.width, region.y..region.y + region.height]);
            texels.map(|at| ((at.y - region.y) * region.width + at.x - region.x, at.as_dvec2() + within))
        };
        // With each, how far outside its face it lies.
        let mut found = vec![(PADDING, None); region.area()];
        let mut uncovered = region.area();
        for &Drawn { face, corners } in bin.faces.iter().map(|&face| &self.faces[face as usize]) {
            for (texel, point) in samples(&corners, 0.0).take(if uncovered > 0 { usize::MAX } else { 0 }) {
                let weights = weights_at(corners, point);
                if found[texel as usize].0 > 0.0 && weights.min_element() > -1e-9 && weights.element_sum() < 1.0 + 1e-9
                {
                    let spot = Spot { face, weights: weights.as_vec2() };
                    found[texel as usize] = (0.0, Some(Hit { texel, spot, is_padding: false }));
                    uncovered -= 1;
                }
            }
        }
        for rim in bin.rims.iter().map(|&rim| self.rims[rim as usize]).filter(|_| uncovered > 0) {
            let segment = rim.segment(&self.faces);
            for (texel, point) in samples(&segment, PADDING) {
                if found[texel as usize].0 == 0.0 {
                    continue;
                }
                let (along, distance) = nearest_on(segment, point);
                if distance < found[texel as usize].0 {
                    found[texel as usize] =
                        (distance, Some(Hit { texel, spot: rim.spot(along, &self.faces), is_padding: true }));
                }
            }
        }
        let mut hits = Vec::with_capacity(region.area());
        for left in (0..region.width as usize).step_by(LANES) {
            for row in found.chunks(region.width as usize) {
                hits.extend(row[left..].iter().take(LANES).filter_map(|(_, hit)| *hit));
            }
        }
        hits
    }

    /// What stands for a texel that is far from every island. None if there are no islands.
    pub fn filler(&self, region: Region, texel: u32) -> Option<Hit> {
        let point = UVec2::new(region.x + texel % region.width, region.y + texel / region.width).as_dvec2() + 0.5;
        let rim = self.rims[self.gutter.segment_near(point)?];
        let (along, _) = nearest_on(rim.segment(&self.faces), point);
        Some(Hit { texel, spot: rim.spot(along, &self.faces), is_padding: true })
    }
}

impl Rim {
    fn segment(self, faces: &[Drawn]) -> Segment {
        [self.corner, (self.corner + 1) % 3].map(|corner| faces[self.face as usize].corners[corner])
    }

    fn spot(self, along: f64, faces: &[Drawn]) -> Spot {
        let [start, end] = [self.corner, (self.corner + 1) % 3].map(|corner| [Vec2::ZERO, Vec2::X, Vec2::Y][corner]);
        Spot { face: faces[self.face as usize].face, weights: start.lerp(end, along as f32) }
    }
}

/// An edge lies inside an island if there is a face on each side of it. The others are rims.
fn rims_of(faces: &[Drawn]) -> Vec<Rim> {
    let edges = || (0..faces.len() as u32).flat_map(|face| [0, 1, 2].map(|corner| Rim { face, corner }));
    let ends_and_side = |edge: Rim| {
        let [from, to] = edge.segment(faces).map(|end| end.to_array().map(f64::to_bits));
        let is_on_left = (from < to) == (area(faces[edge.face as usize].corners) > 0.0);
        ([from.min(to), from.max(to)], usize::from(is_on_left))
    };
    let mut sides = FxHashMap::<_, [bool; 2]>::default();
    for (ends, side) in edges().map(ends_and_side) {
        sides.entry(ends).or_default()[side] = true;
    }
    edges().filter(|&edge| sides[&ends_and_side(edge).0] != [true; 2]).collect()
}
