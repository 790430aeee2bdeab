//! The exact distance to the outlines in a picture.
//!
//! Each outline is found where it crosses a row or a column, to a small share of a texel. So a bevel shows no steps even
//! if its mask has a hard edge.

use glam::{Vec2, Vec2Swizzles, vec2};

use super::nearest::{PointTree, lower_envelope};
use crate::raster::{Filter, FilterRun, Places, Plane, Resolution, Source, SurfaceFilter};

/// What a picture without any outline gives: more than any distance in the UV square.
const FAR: f32 = 2.0;

/// How many times the stretch that a crossing lies in is halved.
const BISECTIONS: usize = 7;

/// Where the outlines of a picture are.
#[derive(Clone, Copy, Debug)]
pub enum Contour {
    /// Where it passes 0. The distance has the picture's sign.
    Zero,
    /// Where it jumps by more than this, as from one flat piece to the next.
    Jumps(f32),
}

/// A place along a row, in texels, and the picture's value there.
#[derive(Clone, Copy)]
struct Probe {
    x: f64,
    value: f32,
}

impl Contour {
    /// Whether it lies between the middle two of four values in a row.
    fn lies_between(self, [before, left, right, after]: [f32; 4]) -> bool {
        match self {
            Self::Zero => (left > 0.0) != (right > 0.0),
            // A slope goes on at both sides, and a jump does not.
            Self::Jumps(least) => (right - left).abs() - 2.0 * (left - before).abs().min((after - right).abs()) > least,
        }
    }

    /// Whether a value from between two probes lies on the right one's side of it.
    fn is_like_right(self, [left, right]: [Probe; 2], value: f32) -> bool {
        match self {
            Self::Zero => (value > 0.0) == (right.value > 0.0),
            Self::Jumps(_) => (value - right.value).abs() < (value - left.value).abs(),
        }
    }

    fn place_between(self, [left, right]: [Probe; 2]) -> f64 {
        let share = match self {
            Self::Zero => f64::from(left.value) / (f64::from(left.value) - f64::from(right.value)),
            Self::Jumps(_) => 0.5,
        };
        left.x + (right.x - left.x) * share
    }

    fn sign_of(self, value: f32) -> f32 {
        if matches!(self, Self::Zero) && value <= 0.0 { -1.0 } else { 1.0 }
    }

    /// The distance to it from each texel of a picture that is `extent` wide and high, of which neither is more than 1.
    ///
    /// Without a `source` to ask, the picture is taken to change evenly from one texel to the next.
    pub fn distances(self, plane: Plane, extent: Vec2, source: Option<Source<'_>>) -> Plane {
        let rows = Rows { contour: self, extent, source, uv_of: |place| vec2(place.x, 1.0 - place.y) };
        let columns = Rows { extent: extent.yx(), uv_of: |place| vec2(place.y, 1.0 - place.x), ..rows };
        let on_rows = rows.to_crossings(&plane).transposed();
        let plane = plane.transposed();
        let on_columns = columns.to_crossings(&plane);
        let plane = plane.transposed();
        plane.like(plane.size(), |y, row| {
            let [values, on_rows, on_columns] = [&plane, &on_rows, &on_columns].map(|plane| plane.row(y as isize));
            for (x, distance) in row.iter_mut().enumerate() {
                *distance = on_rows[x].min(on_columns[x]).sqrt() * self.sign_of(values[x]);
            }
        })
    }
}

/// Looks for a contour along the rows of a picture.
#[derive(Clone, Copy)]
struct Rows<'a> {
    contour: Contour,
    extent: Vec2,
    source: Option<Source<'a>>,
    /// Takes a place in the picture, from 0 to 1 across and down, to UV space.
    uv_of: fn(Vec2) -> Vec2,
}

impl Rows<'_> {
    /// Squared distances, transposed.
    fn to_crossings(self, plane: &Plane) -> Plane {
        let fill = |line: &mut [f32], sites: &[(f64, f32)], length: f32| {
            line.fill(FAR * FAR);
            lower_envelope(sites, line.len(), length, plane.wraps, |texel, square, _| line[texel] = square);
        };
        let within_rows = plane.like(plane.size(), |y, row| {
            fill(row, &Vec::from_iter(self.crossings(plane, y).into_iter().map(|x| (x, 0.0))), self.extent.x);
        });
        let columns = within_rows.transposed();
        columns.like(columns.size(), |x, column| {
            let sites = (0..).zip(columns.row(x as isize)).filter(|(_, square)| **square < FAR * FAR);
            fill(column, &Vec::from_iter(sites.map(|(y, &square)| (f64::from(y), square))), self.extent.y);
        })
    }

    /// Where the contour crosses a row, in texels from the first one's centre.
    fn crossings(self, plane: &Plane, y: usize) -> Vec<f64> {
        let row = plane.row(y as isize);
        let beyond = |x: isize| row[plane.index(x, plane.width)];
        let padded = [&[beyond(-1)], row, &[0, 1].map(|step| beyond(plane.width as isize + step))].concat();
        let fours = (0..).zip(padded.array_windows()).filter(|(_, four)| self.contour.lies_between(**four));
        let probe = |x: u32, value: f32| Probe { x: f64::from(x), value };
        let mut brackets: Vec<_> = fours.map(|(x, four)| [probe(x, four[1]), probe(x + 1, four[2])]).collect();

        if let Some(source) = self.source.filter(|_| !brackets.is_empty()) {
            let down = (y as f32 + 0.5) / plane.height() as f32;
            let uv = |x: &f64| (self.uv_of)(vec2(((x + 0.5) / plane.width as f64).fract() as f32, down));
            for _ in 0..BISECTIONS {
                let middles: Vec<_> = brackets.iter().map(|[left, right]| (left.x + right.x) / 2.0).collect();
                let values = source(&Vec::from_iter(middles.iter().map(uv)));
                for ((bracket, x), value) in brackets.iter_mut().zip(middles).zip(values) {
                    let value = if value.is_finite() { value } else { 0.0 };
                    bracket[usize::from(self.contour.is_like_right(*bracket, value))] = Probe { x, value };
                }
            }
        }
        brackets.into_iter().map(|bracket| self.contour.place_between(bracket)).collect()
    }
}

/// The filter that gives the distance to a contour of one plane, in UV units.
#[derive(Debug)]
pub struct DistanceTo(pub Contour);

impl Filter for DistanceTo {
    fn apply(&self, planes: Vec<Plane>, run: FilterRun<'_>) -> Vec<Plane> {
        planes.into_iter().map(|plane| self.0.distances(plane, Vec2::ONE, Some(run.source))).collect()
    }

    /// Averaging would blur the edge that is then found exactly.
    fn input_resolution(&self, result: Resolution) -> Resolution {
        Resolution { samples_across: 1, ..result }
    }
}

impl SurfaceFilter for DistanceTo {
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        let distances = |plane| match self.0 {
            Contour::Zero => signed_on_model(plane, places),
            Contour::Jumps(_) => to_jumps_on_model(self.0, plane, places),
        };
        planes.iter().map(distances).collect()
    }
}

/// The straight way through space to the nearest texel of the other sign, less half a texel.
fn signed_on_model(plane: &Plane, places: &Places) -> Plane {
    let is_inside = |texel: usize| plane.values[texel] > 0.0;
    let [outside, inside] =
        [false, true].map(|side| PointTree::of_outline(places, plane.width, |texel| is_inside(texel) == side));
    let half_texel = places.texel_length() / 2.0;
    places.filled(plane, |texel, place| {
        let (others, sign) = if is_inside(texel) { (&outside, 1.0) } else { (&inside, -1.0) };
        let distance = others.nearest(place.position, FAR).map_or(FAR, |(distance, _)| distance);
        (distance - half_texel).max(0.0) * sign
    })
}

fn to_jumps_on_model(contour: Contour, plane: &Plane, places: &Places) -> Plane {
    let jump_after = |texel: usize, stride: isize| {
        let four = [-1, 0, 1, 2].map(|step| texel.wrapping_add_signed(step * stride));
        let [_, left, right, _] = four.map(|texel| places.0.get(texel).copied().flatten());
        let values = four.map(|other| *plane.values.get(other).unwrap_or(&plane.values[texel]));
        let (left, right) = left.zip(right).filter(|(_, right)| right.area > 0.0 && contour.lies_between(values))?;
        Some((left.position.midpoint(right.position), texel))
    };
    let jumps =
        places.on_surface().flat_map(|(texel, _)| [1, plane.width as isize].map(|stride| jump_after(texel, stride)));
    let jumps = PointTree::new(jumps.flatten().collect());
    places.filled(plane, |_, place| jumps.nearest(place.position, FAR).map_or(FAR, |(distance, _)| distance))
}
