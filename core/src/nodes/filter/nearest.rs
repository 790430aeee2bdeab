//! A k-d tree, for the distance to the nearest of many points.

use glam::Vec3;

use crate::geometry::bounds;

/// No more points than this are searched one by one.
const LEAF: usize = 12;

pub struct PointTree {
    /// The first half of any stretch that a node covers is its first child's, and the rest is its second's.
    points: Vec<Vec3>,
    /// The box round each node. The children of node `n` are `2n + 1` and `2n + 2`.
    boxes: Vec<[Vec3; 2]>,
}

impl PointTree {
    pub fn new(mut points: Vec<Vec3>) -> Self {
        let mut boxes = Vec::new();
        split(&mut points, 0, &mut boxes);
        Self { points, boxes }
    }

    /// It is never more than `limit`.
    pub fn distance_to(&self, place: Vec3, limit: f32) -> f32 {
        self.search(&self.points, 0, place, limit * limit).sqrt()
    }

    fn search(&self, points: &[Vec3], node: usize, place: Vec3, least_square: f32) -> f32 {
        if points.len() <= LEAF {
            return points.iter().map(|point| point.distance_squared(place)).fold(least_square, f32::min);
        }
        let (first, second) = points.split_at(points.len() / 2);
        let mut children = [(first, 2 * node + 1), (second, 2 * node + 2)].map(|(points, child)| {
            let [low, high] = self.boxes[child];
            (place.distance_squared(place.max(low).min(high)), points, child)
        });
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        children.into_iter().fold(least_square, |least, (to_box, points, child)| {
            if to_box < least { self.search(points, child, place, least) } else { least }
        })
    }
}

fn split(points: &mut [Vec3], node: usize, boxes: &mut Vec<[Vec3; 2]>) {
    let [low, high] = bounds(points.iter().copied());
    boxes.resize(boxes.len().max(node + 1), [Vec3::ZERO; 2]);
    boxes[node] = [low, high];
    if points.len() > LEAF {
        let longest = (high - low).max_position();
        let middle = points.len() / 2;
        points.select_nth_unstable_by(middle, |a, b| a[longest].total_cmp(&b[longest]));
        let (first, second) = points.split_at_mut(middle);
        split(first, 2 * node + 1, boxes);
        split(second, 2 * node + 2, boxes);
    }
}
