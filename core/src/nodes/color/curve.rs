//! The shape of one of Blender's curves. It approximates three times over, and each shows, so each is followed here.

use glam::Vec2;

use crate::nodes::{CurvePoint, Handle};

pub const STEPS: usize = 256;
const CHORDS: usize = 31;
const HANDLE_RATIO: f32 = 2.5614;

pub struct Curve {
    /// The range of x that the table spans.
    span: [f32; 2],
    table: Vec<f32>,
    /// The directions in which it leaves its two ends, if it is extrapolated.
    exits: Option<[Vec2; 2]>,
}

/// Reads evenly spaced samples at a place counted in samples.
fn between(table: &[f32], place: f32) -> f32 {
    let index = (place as usize).min(table.len() - 2);
    table[index] + (table[index + 1] - table[index]) * (place - index as f32)
}

impl Curve {
    /// `clip` is the x range of the clipping rectangle. There must be two points or more.
    pub fn new(points: &[CurvePoint], clip: [f32; 2], extrapolates: bool) -> Self {
        let mut points = points.to_vec();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let at: Vec<_> = points.iter().map(|point| Vec2::new(point.x, point.y)).collect();
        let last = at.len() - 1;
        let handles = handles(&points, &at);
        let exits = extrapolates
            .then(|| [(at[0] - handles[0][1]).normalize_or_zero(), (at[last] - handles[last][0]).normalize_or_zero()]);
        let polyline: Vec<_> = (0..last)
            .flat_map(|span| chords([at[span], handles[span][1], handles[span + 1][0], at[span + 1]]))
            .collect();

        let mut curve = Self { span: [clip[0].min(at[0].x), clip[1].max(at[last].x)], table: Vec::new(), exits };
        let mut next = 0;
        for step in 0..=STEPS {
            let x = curve.span[0] + (curve.span[1] - curve.span[0]) / STEPS as f32 * step as f32;
            next += polyline[next..].iter().take_while(|corner| corner.x <= x).count();
            let y = match (next.checked_sub(1).map(|index| polyline[index]), polyline.get(next)) {
                (Some(left), Some(right)) => left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x),
                (Some(end), None) => curve.beyond(1, end, x),
                _ => curve.beyond(0, at[0], x),
            };
            curve.table.push(y);
        }
        curve
    }

    fn beyond(&self, side: usize, end: Vec2, x: f32) -> f32 {
        match self.exits.map(|exits| exits[side]) {
            Some(_) if (x - end.x).abs() < 1e-6 => end.y,
            Some(exit) if exit.x == 0.0 => end.y + exit.y * 10_000.0,
            Some(exit) => end.y + exit.y / exit.x * (x - end.x),
            None => end.y,
        }
    }

    pub fn at(&self, x: f32) -> f32 {
        let [low, high] = self.span;
        if x < low {
            self.beyond(0, Vec2::new(low, self.table[0]), x)
        } else if x > high {
            self.beyond(1, Vec2::new(high, self.table[STEPS]), x)
        } else {
            between(&self.table, (x - low) / (high - low).max(1e-12) * STEPS as f32)
        }
    }
}

/// The left and right handle of each point.
fn handles(points: &[CurvePoint], at: &[Vec2]) -> Vec<[Vec2; 2]> {
    let last = at.len() - 1;
    let of_point = |index: usize| {
        let point = at[index];
        let before = at[index.max(1)] - at[index.max(1) - 1];
        let after = at[index.min(last - 1) + 1] - at[index.min(last - 1)];
        let along = (before.normalize_or_zero() + after.normalize_or_zero()).normalize_or_zero() / HANDLE_RATIO;
        let mut handles = match points[index].handle_type {
            Handle::Vector => [point - before / 3.0, point + after / 3.0],
            _ => [point - along * before.length(), point + along * after.length()],
        };
        if points[index].handle_type == Handle::AutoClamped && index != 0 && index != last {
            for (handle, neighbour) in handles.iter_mut().zip([at[index - 1].y, at[index + 1].y]) {
                let is_turning = before.y * after.y <= 0.0;
                handle.y =
                    if is_turning { point.y } else { handle.y.max(neighbour.min(point.y)).min(neighbour.max(point.y)) };
            }
        }
        handles
    };
    let mut handles: Vec<_> = (0..=last).map(of_point).collect();
    for (end, neighbour, inward) in [(0, 1, 1), (last, last - 1, 0)] {
        if last > 1 && points[end].handle_type == Handle::Auto {
            let mut aim = handles[neighbour][1 - inward] - at[end];
            aim.x = if end == 0 { aim.x.max(0.0) } else { aim.x.min(0.0) };
            handles[end][inward] = aim
                .try_normalize()
                .map_or(handles[end][inward], |aim| at[end] + aim * handles[end][inward].distance(at[end]));
        }
    }
    handles
}

/// The corners of a Bézier span whose handles have been shortened so that it does not run backward.
fn chords([start, first, second, end]: [Vec2; 4]) -> impl Iterator<Item = Vec2> {
    let reach = (first.x - start.x).abs() + (end.x - second.x).abs();
    let factor = if reach > end.x - start.x { (end.x - start.x) / reach } else { 1.0 };
    let first = start.lerp(first, factor);
    let second = end.lerp(second, factor);
    (0..=CHORDS).map(move |corner| {
        let t = corner as f32 / CHORDS as f32;
        let s = 1.0 - corner as f32 / CHORDS as f32;
        start * (s * s * s) + first * (3.0 * s * s * t) + second * (3.0 * s * t * t) + end * (t * t * t)
    })
}
