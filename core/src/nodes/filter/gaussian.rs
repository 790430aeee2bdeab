//! A Gaussian blur, as several box blurs in a row. A box is the difference of two running sums, whatever its width.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::nodes::Context;
use crate::program::Float;
use crate::raster::{Filter, FilterRun, Place, Places, Plane, SurfaceFilter};

#[derive(Clone, Copy, Debug)]
pub struct Gaussian {
    /// The standard deviation, in UV units.
    pub deviation: f32,
    /// The one direction to blur along, if there is one.
    pub angle: Option<f32>,
}

impl Gaussian {
    /// It falls to a seventh of its peak at the radius.
    pub fn of_radius(radius: f32) -> Self {
        Self { deviation: radius.clamp(0.0, 1.0) / 2.0, angle: None }
    }

    /// For a node's input that is called Radius.
    pub fn all_round<'p>(cx: &Context<'_, 'p>, radius: Float<'p>) -> Self {
        let radius = cx.uniform_value(radius, "Radius");
        if radius > 1.0 {
            cx.note("Radius is taken as 1, the width of the tile");
        }
        Self::of_radius(radius)
    }

    pub fn blurred(self, plane: Plane) -> Plane {
        match self.angle {
            Some(angle) => along(plane, self.deviation, angle),
            None => rows(rows(plane, self.deviation).transposed(), self.deviation).transposed(),
        }
    }

    pub fn blurred_on_model(self, plane: Plane, places: &Places) -> Plane {
        let narrowest = places.texel_length() / 2.0;
        if self.deviation < narrowest {
            return plane;
        }
        places.blurred(&plane, |place| match self.angle {
            None => place.position / self.deviation,
            Some(angle) => {
                let seen = seen_from_side(place);
                let turned = Vec2::from_angle(-angle).rotate(seen.xy());
                Vec3::new(turned.x / self.deviation, turned.y / narrowest, seen.z / self.deviation)
            }
        })
    }
}

impl Filter for Gaussian {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        planes.into_iter().map(|plane| self.blurred(plane)).collect()
    }
}

impl SurfaceFilter for Gaussian {
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        planes.into_iter().map(|plane| self.blurred_on_model(plane, places)).collect()
    }
}

/// Right, up and depth, as seen along the axis that the place faces most. That is where an angle on a model is taken.
fn seen_from_side(place: &Place) -> Vec3 {
    [place.position.yzx(), place.position.xzy(), place.position][place.normal.abs().max_position()]
}

/// With this many, the kernel is within 4% of a Gaussian's peak everywhere.
const BOXES: usize = 4;

/// A box of whole texels to either side and a share of one more, which together have the variance that is asked for
/// (Gwosdek and others, *Theoretical Foundations of Gaussian Convolution by Extended Box Filtering*, 2011).
#[derive(Clone, Copy)]
struct Window {
    whole: usize,
    share: f64,
}

impl Window {
    /// `deviation` is that of all the boxes together, in texels.
    fn new(deviation: f32) -> Self {
        let variance = f64::from(deviation).powi(2) / BOXES as f64;
        let whole = (((12.0 * variance + 1.0).sqrt() - 1.0) / 2.0).floor();
        let share =
            (2.0 * whole + 1.0) * (whole * (whole + 1.0) - 3.0 * variance) / (6.0 * (variance - (whole + 1.0).powi(2)));
        Self { whole: whole as usize, share }
    }

    /// How far all the boxes together reach.
    fn reach(self) -> usize {
        BOXES * (self.whole + 1)
    }

    fn blur(self, line: &mut [f32], wraps: bool) {
        let mut sums = vec![0.0; line.len() + 1];
        for _ in 0..BOXES {
            let mut total = 0.0;
            for (sum, &value) in sums[1..].iter_mut().zip(&*line) {
                total += f64::from(value);
                *sum = total;
            }
            self.average_ends(line, &sums, wraps);
            self.average_middle(line, &sums);
        }
    }

    /// The box's mean, from the running sums at its outer and inner left edges, and its inner and outer right ones.
    fn mean(self, [outer_left, left, right, outer_right]: [f64; 4]) -> f32 {
        let inner = right - left;
        let outer = outer_right - outer_left;
        let weight = 1.0 / (2.0 * (self.whole as f64 + self.share) + 1.0);
        ((inner + self.share * (outer - inner)) * weight) as f32
    }

    /// Where the box lies within the line. With no cases to tell apart, this loop runs on vectors.
    fn average_middle(self, line: &mut [f32], sums: &[f64]) {
        let margin = self.whole + 1;
        let Some(count) = line.len().checked_sub(2 * margin) else { return };
        let edges = [0, 1, 2 * margin, 2 * margin + 1].map(|start| &sums[start..][..count]);
        for (x, value) in line[margin..][..count].iter_mut().enumerate() {
            *value = self.mean(edges.map(|edge| edge[x]));
        }
    }

    /// Where the box reaches past an end. There the line starts again, or keeps its last value.
    fn average_ends(self, line: &mut [f32], sums: &[f64], wraps: bool) {
        let count = line.len() as isize;
        let first = f64::from(line[0]);
        let last = f64::from(line[line.len() - 1]);
        let total = sums[line.len()];
        let before = |x: isize| match x {
            _ if (0..=count).contains(&x) => sums[x as usize],
            _ if wraps => x.div_euclid(count) as f64 * total + sums[x.rem_euclid(count) as usize],
            ..0 => x as f64 * first,
            _ => total + (x - count) as f64 * last,
        };
        let margin = self.whole as isize + 1;
        let left_end = margin.min(count);
        for x in (0..left_end).chain(left_end.max(count - margin)..count) {
            line[x as usize] = self.mean([x - margin, x - margin + 1, x + margin, x + margin + 1].map(before));
        }
    }
}

fn rows(mut plane: Plane, deviation: f32) -> Plane {
    let window = Window::new(deviation * plane.width as f32);
    let wraps = plane.wraps;
    plane.values.par_chunks_mut(plane.width).for_each(|row| window.blur(row, wraps));
    plane
}

/// Shears the picture so that the direction runs along its rows, blurs those, and shears it back.
fn along(plane: Plane, deviation: f32, angle: f32) -> Plane {
    let across = angle.cos() * plane.width as f32;
    let down = -angle.sin() * plane.height() as f32;
    if down.abs() > across.abs() * 1.001 {
        return along(plane.transposed(), deviation, -FRAC_PI_2 - angle).transposed();
    }
    let window = Window::new(deviation * across.abs());
    let slope = down / across;
    let margin = window.reach() as isize;
    let rise = slope * plane.width as f32;
    let top = -rise.max(0.0).ceil();
    let between = |plane: &Plane, x: usize, y: f32| {
        let [above, below] = [0, 1].map(|step| plane.row(y.floor() as isize + step)[x]);
        above + (below - above) * (y - y.floor())
    };
    let sheared = plane.like([plane.width, plane.height() + rise.abs().ceil() as usize + 1], |y, row| {
        let at = |x: isize| between(&plane, plane.index(x, plane.width), top + y as f32 + slope * x as f32);
        let mut line: Vec<_> = (-margin..row.len() as isize + margin).map(at).collect();
        window.blur(&mut line, false);
        row.copy_from_slice(&line[margin as usize..][..row.len()]);
    });
    plane.like(plane.size(), |y, row| {
        row.iter_mut()
            .enumerate()
            .for_each(|(x, value)| *value = between(&sheared, x, y as f32 - slope * x as f32 - top));
    })
}
