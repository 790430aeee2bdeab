//! How a mesh's points are joined before it is cut into triangles. Pointiness and islands come from this.

use std::f32::consts::PI;

use glam::Vec3;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Debug, Default)]
pub struct Topology {
    pub points: Vec<Vec3>,
    /// The points of one polygon after another.
    pub corner_points: Vec<u32>,
    /// Where each polygon starts among those.
    pub polygon_starts: Vec<u32>,
    /// In Blender's order, which decides the random numbers of islands. If there are none, the polygons give them.
    pub edges: Vec<[u32; 2]>,
    /// Whether a point is repeated wherever the normals or the UVs jump, as in glTF.
    pub is_split_at_seams: bool,
}

impl Topology {
    pub fn add_polygon(&mut self, points: impl IntoIterator<Item = u32>) {
        self.polygon_starts.push(self.corner_points.len() as u32);
        self.corner_points.extend(points);
    }

    pub fn polygons(&self) -> impl Iterator<Item = &[u32]> {
        let ends = self.polygon_starts.iter().skip(1).copied().chain([self.corner_points.len() as u32]);
        self.polygon_starts.iter().zip(ends).map(|(&start, end)| &self.corner_points[start as usize..end as usize])
    }

    /// Whether every number in it leads somewhere.
    pub fn is_sound(&self) -> bool {
        let mut named = self.corner_points.iter().chain(self.edges.as_flattened());
        named.all(|&point| (point as usize) < self.points.len())
            && self.polygon_starts.is_sorted()
            && self.polygon_starts.last().is_none_or(|&last| last as usize <= self.corner_points.len())
    }

    /// The normal of a polygon, at twice its area.
    pub fn area_normal(&self, polygon: &[u32]) -> Vec3 {
        let from_first = |point: u32| self.points[point as usize] - self.points[polygon[0] as usize];
        polygon.array_windows().map(|&[from, to]| from_first(from).cross(from_first(to))).sum()
    }

    /// At each point, the mean normal of the polygons that `count`, each by its angle there.
    pub fn smooth_normals(&self, counts: impl Fn(usize) -> bool) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.points.len()];
        for (_, polygon) in self.polygons().enumerate().filter(|(number, _)| counts(*number)) {
            let normal = self.area_normal(polygon).normalize_or_zero();
            for (corner, &point) in polygon.iter().enumerate() {
                let toward = |step: usize| {
                    let other = polygon[(corner + step) % polygon.len()];
                    (self.points[other as usize] - self.points[point as usize]).normalize_or_zero()
                };
                let angle = toward(1).dot(toward(polygon.len() - 1)).clamp(-1.0, 1.0).acos();
                normals[point as usize] += normal * angle;
            }
        }
        normals.into_iter().map(Vec3::normalize_or_zero).collect()
    }

    /// For each point, the first that lies in the same place.
    pub fn welded(&self) -> Vec<u32> {
        let mut first_at = FxHashMap::default();
        // Adding 0 turns −0 into +0.
        let place = |point: &Vec3| (point + 0.0).to_array().map(f32::to_bits);
        (0..).zip(&self.points).map(|(number, point)| *first_at.entry(place(point)).or_insert(number)).collect()
    }

    /// [`Topology::smooth_normals`] of all the polygons, shared by the points that lie in one place.
    pub fn welded_normals(&self) -> Vec<Vec3> {
        let welded = self.welded();
        let mut sums = vec![Vec3::ZERO; self.points.len()];
        for (&first, normal) in welded.iter().zip(self.smooth_normals(|_| true)) {
            sums[first as usize] += normal;
        }
        welded.iter().map(|&first| sums[first as usize].normalize_or_zero()).collect()
    }

    /// Each once, between the points that `stand_in` gives for its ends.
    fn edges_between(&self, stand_in: impl Fn(u32) -> u32) -> IndexSet<[u32; 2], FxBuildHasher> {
        if !self.edges.is_empty() {
            return self.edges.iter().map(|edge| edge.map(&stand_in)).collect();
        }
        let mut edges = IndexSet::default();
        for polygon in self.polygons() {
            let previous = polygon.last().into_iter().chain(polygon);
            for (&from, &to) in previous.zip(polygon) {
                let [from, to] = [from, to].map(&stand_in);
                edges.insert([from.min(to), from.max(to)]);
            }
        }
        edges
    }

    /// Cycles' Pointiness of each point: the angle between its normal and the mean way to its neighbours, as a share of
    /// a half turn, and then averaged with theirs.
    pub fn pointiness(&self) -> Vec<f32> {
        let welded = self.welded();
        let normals = self.welded_normals();
        let edges = self.edges_between(|point| welded[point as usize]).into_iter();
        let edges: IndexSet<_, FxBuildHasher> =
            edges.map(|[from, to]| [from.min(to) as usize, from.max(to) as usize]).collect();
        let both_ways = || edges.iter().flat_map(|&[from, to]| [[from, to], [to, from]]);

        let mut ways = vec![Vec3::ZERO; self.points.len()];
        let mut neighbours = vec![0.0; self.points.len()];
        for [from, to] in both_ways() {
            ways[from] += (self.points[to] - self.points[from]).normalize_or_zero();
            neighbours[from] += 1.0;
        }
        let own = |point: usize| {
            let cosine = normals[point].dot(ways[point] / neighbours[point]);
            if neighbours[point] > 0.0 { cosine.clamp(-1.0, 1.0).acos() / PI } else { 0.0 }
        };
        let own: Vec<_> = (0..self.points.len()).map(own).collect();
        let mut sums = own.clone();
        both_ways().for_each(|[from, to]| sums[from] += own[to]);
        welded.iter().map(|&first| sums[first as usize] / (neighbours[first as usize] + 1.0)).collect()
    }

    /// For each point, the one that stands for the connected piece that it is in. Cycles picks the same.
    pub fn islands(&self) -> Vec<u32> {
        let count = self.points.len() as u32;
        let stand_ins = if self.is_split_at_seams { self.welded() } else { (0..count).collect() };
        let mut pieces = DisjointSets::new(count);
        for [from, to] in self.edges_between(|point| stand_ins[point as usize]) {
            pieces.join(from, to);
        }
        stand_ins.into_iter().map(|point| pieces.root(point)).collect()
    }
}

/// Union by rank, over the numbers below a count.
pub struct DisjointSets {
    parents: Vec<u32>,
    ranks: Vec<u8>,
}

impl DisjointSets {
    pub fn new(count: u32) -> Self {
        Self { parents: (0..count).collect(), ranks: vec![0; count as usize] }
    }

    pub fn root(&self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            member = self.parents[member as usize];
        }
        member
    }

    /// Of two sets of the same rank, the first keeps its root.
    pub fn join(&mut self, first: u32, second: u32) {
        let mut roots = [first, second].map(|member| self.root(member) as usize);
        roots.sort_by_key(|&root| std::cmp::Reverse(self.ranks[root]));
        let [kept, joined] = roots;
        if kept != joined {
            self.parents[joined] = kept as u32;
            self.ranks[kept] += u8::from(self.ranks[kept] == self.ranks[joined]);
        }
    }
}
