//! Finds the nearest of many points: along a line of texels, and in space.

use glam::Vec3;

use crate::geometry::bounds;
use crate::raster::Places;

/// For each texel of a line that is `length` long, finds the site with the least (distance to it)² + its lift.
///
/// Sites come in order, as their place in texels and their lift. `found` is given the texel, that sum and the site's
/// number, unless there are no sites. The method is Felzenszwalb and Huttenlocher's (2012).
pub fn lower_envelope(
    sites: &[(f64, f32)],
    texels: usize,
    length: f32,
    wraps: bool,
    mut found: impl FnMut(usize, f32, usize),
) {
    struct Parabola {
        /// Where it takes over from the one before.
        start: f64,
        place: f64,
        lift: f64,
        site: usize,
    }

    let length = f64::from(length);
    let texel_length = length / texels as f64;
    let mut envelope: Vec<Parabola> = Vec::new();
    for tile in if wraps { &[-1.0, 0.0, 1.0][..] } else { &[0.0] } {
        for (site, &(texel, lift)) in sites.iter().enumerate() {
            let place = texel * texel_length + tile * length;
            let lift = f64::from(lift);
            let meeting = |other: &Parabola| {
                (place + other.place) / 2.0 + (lift - other.lift) / (2.0 * (place - other.place)).max(1e-12)
            };
            while envelope.pop_if(|last| meeting(last) <= last.start).is_some() {}
            envelope.push(Parabola { start: envelope.last().map_or(f64::MIN, meeting), place, lift, site });
        }
    }
    let mut current = 0;
    for texel in 0..texels {
        let at = texel as f64 * texel_length;
        while envelope.get(current + 1).is_some_and(|next| next.start < at) {
            current += 1;
        }
        if let Some(nearest) = envelope.get(current) {
            found(texel, ((at - nearest.place).powi(2) + nearest.lift) as f32, nearest.site);
        }
    }
}

/// No more points than this are searched one by one.
const LEAF: usize = 12;

/// A position on a model, and the number of its texel.
type Point = (Vec3, usize);

/// A k-d tree.
pub struct PointTree {
    /// The first half of any stretch that a node covers is its first child's, and the rest is its second's.
    points: Vec<Point>,
    /// The box round each node. The children of node `n` are `2n + 1` and `2n + 2`.
    boxes: Vec<[Vec3; 2]>,
}

/// A node of the tree.
#[derive(Clone, Copy)]
struct Branch<'a> {
    number: usize,
    points: &'a [Point],
}

impl Branch<'_> {
    /// None for a leaf.
    fn children(self) -> Option<[Self; 2]> {
        let (first, second) = self.points.split_at(self.points.len() / 2);
        let child = |offset: usize, points| Self { number: 2 * self.number + offset, points };
        (self.points.len() > LEAF).then(|| [child(1, first), child(2, second)])
    }
}

impl PointTree {
    pub fn new(mut points: Vec<Point>) -> Self {
        let mut boxes = Vec::new();
        split(&mut points, 0, &mut boxes);
        Self { points, boxes }
    }

    /// Those texels of a shape that can be the nearest to a point outside it: at its edge, or at that of an island.
    pub fn of_outline(places: &Places, width: usize, is_in_shape: impl Fn(usize) -> bool) -> Self {
        let goes_on_at = |texel: usize| {
            places.0.get(texel).copied().flatten().is_some_and(|place| place.area > 0.0) && is_in_shape(texel)
        };
        let steps = [-1, 1, -(width as isize), width as isize];
        let is_at_an_edge = |texel: usize| !steps.iter().all(|&step| goes_on_at(texel.wrapping_add_signed(step)));
        let outline = places.on_surface().filter(|&(texel, _)| is_in_shape(texel) && is_at_an_edge(texel));
        Self::new(outline.map(|(texel, place)| (place.position, texel)).collect())
    }

    /// The distance to the nearest point and its texel, if any is nearer than `limit`.
    pub fn nearest(&self, place: Vec3, limit: f32) -> Option<(f32, usize)> {
        let mut best = (limit * limit, None);
        self.search(self.root(), place, &mut best);
        Some((best.0.sqrt(), best.1?))
    }

    /// A function that gives the greatest of the values of the texels within `radius` of a place.
    pub fn greatest_within<'a>(&'a self, radius: f32, values: &'a [f32]) -> impl Fn(Vec3) -> f32 + Sync + 'a {
        let mut greatest = vec![f32::MIN; self.boxes.len()];
        gather_greatest(self.root(), values, &mut greatest);
        move |place| {
            let mut best = f32::MIN;
            let mut pending = vec![self.root()];
            while let Some(branch) = pending.pop() {
                if greatest[branch.number] <= best || self.square_to(branch, place) > radius * radius {
                    continue;
                }
                if let Some([first, second]) = branch.children() {
                    let is_first_greater = greatest[first.number] > greatest[second.number];
                    pending.extend(if is_first_greater { [second, first] } else { [first, second] });
                } else {
                    let near =
                        branch.points.iter().filter(|(point, _)| point.distance_squared(place) <= radius * radius);
                    best = near.map(|&(_, texel)| values[texel]).fold(best, f32::max);
                }
            }
            best
        }
    }

    fn root(&self) -> Branch<'_> {
        Branch { number: 0, points: &self.points }
    }

    /// The square of the distance to a branch's box.
    fn square_to(&self, branch: Branch<'_>, place: Vec3) -> f32 {
        let [low, high] = self.boxes[branch.number];
        place.distance_squared(place.max(low).min(high))
    }

    /// `best` is the least square of a distance so far, and its texel.
    fn search(&self, branch: Branch<'_>, place: Vec3, best: &mut (f32, Option<usize>)) {
        let Some(children) = branch.children() else {
            for &(point, texel) in branch.points {
                let square = point.distance_squared(place);
                if square < best.0 {
                    *best = (square, Some(texel));
                }
            }
            return;
        };
        let mut children = children.map(|child| (self.square_to(child, place), child));
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (square, child) in children {
            if square < best.0 {
                self.search(child, place, best);
            }
        }
    }
}

/// Notes the greatest value under each node, and gives that of this one.
fn gather_greatest(branch: Branch<'_>, values: &[f32], greatest: &mut [f32]) -> f32 {
    greatest[branch.number] = match branch.children() {
        Some([first, second]) => {
            gather_greatest(first, values, greatest).max(gather_greatest(second, values, greatest))
        }
        None => branch.points.iter().map(|&(_, texel)| values[texel]).fold(f32::MIN, f32::max),
    };
    greatest[branch.number]
}

fn split(points: &mut [Point], node: usize, boxes: &mut Vec<[Vec3; 2]>) {
    let [low, high] = bounds(points.iter().map(|&(position, _)| position));
    boxes.resize(boxes.len().max(node + 1), [Vec3::ZERO; 2]);
    boxes[node] = [low, high];
    if points.len() > LEAF {
        let longest = (high - low).max_position();
        let middle = points.len() / 2;
        points.select_nth_unstable_by(middle, |a, b| a.0[longest].total_cmp(&b.0[longest]));
        let (first, second) = points.split_at_mut(middle);
        split(first, 2 * node + 1, boxes);
        split(second, 2 * node + 2, boxes);
    }
}
