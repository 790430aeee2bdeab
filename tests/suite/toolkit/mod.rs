//! The nodes that Blender lacks, against plain computations and the properties that they must have.

mod drawings;
mod erosion;
mod every_node;
mod photos;
mod pieces;
mod scatter;
mod tone_and_place;
mod weathering;

use glam::{IVec2, Vec2, ivec2, vec2};
use noiseloom::graph::{Graph, Node};

use crate::support::{greys, output, texels};

/// A seamless graph with `node` as `f`, beside a noise `n` and the coordinates `at` and `xyz`.
pub fn around(node: Node) -> Graph {
    Graph { seamless: true, ..Graph::new("m") }
        .with("at", Node::new("texture_coordinate"))
        .with("xyz", Node::new("separate_xyz").link("vector", "at.uv"))
        .with("n", Node::new("noise_texture").input("scale", 4.0).input("detail", 2.0))
        .with("f", node)
}

pub fn unwrapped(graph: Graph) -> Graph {
    Graph { seamless: false, ..graph }
}

/// A flat shape with a hard edge.
pub fn hard(shape: &str, size: f32) -> Node {
    Node::new("shape").setting("shape", shape).input("size", size).input("softness", 0.0)
}

pub fn math(operation: &str, first: &str, second: f32) -> Node {
    Node::new("math").setting("operation", operation).link("value", first).input("value_2", second)
}

/// The shortest way from one place to another, in a tile that wraps.
pub fn way(from: Vec2, to: Vec2) -> Vec2 {
    (to - from) - (to - from).round()
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// A square picture that wraps. A texel is named by its column and its row from the top.
pub struct Baked<T = f32> {
    pub side: i32,
    pub values: Vec<T>,
}

pub fn baked(graph: &Graph, address: &str, side: u32) -> Baked {
    Baked { side: side as i32, values: greys(graph, output(address), side) }
}

pub fn baked_color(graph: &Graph, address: &str, side: u32) -> Baked<[f32; 3]> {
    Baked { side: side as i32, values: texels(graph, output(address), side) }
}

impl<T: Copy> Baked<T> {
    pub fn texels(&self) -> impl Iterator<Item = IVec2> + use<T> {
        let side = self.side;
        (0..side * side).map(move |index| ivec2(index % side, index / side))
    }

    fn index(&self, texel: IVec2) -> usize {
        (texel.y.rem_euclid(self.side) * self.side + texel.x.rem_euclid(self.side)) as usize
    }

    pub fn get(&self, texel: IVec2) -> T {
        self.values[self.index(texel)]
    }

    /// The UV of a texel's centre.
    pub fn place(&self, texel: IVec2) -> Vec2 {
        vec2(texel.x as f32 + 0.5, (self.side - texel.y) as f32 - 0.5) / self.side as f32
    }

    /// The value of the texel that a place lies in.
    pub fn at(&self, place: Vec2) -> T {
        self.get((vec2(place.x, 1.0 - place.y) * self.side as f32).floor().as_ivec2())
    }

    pub fn texel_width(&self) -> f32 {
        1.0 / self.side as f32
    }

    /// What `value_of` gives for each texel.
    pub fn each(&self, value_of: impl FnMut(IVec2) -> f32) -> Vec<f32> {
        self.texels().map(value_of).collect()
    }
}

impl Baked {
    pub fn is_lit(&self, texel: IVec2) -> bool {
        self.get(texel) > 0.5
    }

    /// The share of the tile that is lit.
    pub fn area(&self) -> f32 {
        self.texels().filter(|&texel| self.is_lit(texel)).count() as f32 / self.values.len() as f32
    }

    /// The lit texels, in groups that touch by their sides. The texels of one that crosses an edge run on past it.
    pub fn islands(&self) -> Vec<Vec<IVec2>> {
        let mut is_seen = vec![false; self.values.len()];
        let mut islands = Vec::new();
        for start in self.texels() {
            let mut island = Vec::new();
            let mut shore = vec![start];
            while let Some(texel) = shore.pop() {
                if self.is_lit(texel) && !std::mem::replace(&mut is_seen[self.index(texel)], true) {
                    island.push(texel);
                    shore.extend([IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| texel + step));
                }
            }
            islands.extend((!island.is_empty()).then_some(island));
        }
        islands
    }

    /// The corners of the box round some texels.
    pub fn bounds(&self, texels: &[IVec2]) -> [Vec2; 2] {
        let places = || texels.iter().map(|&texel| self.place(texel));
        let margin = self.texel_width() / 2.0;
        [places().fold(Vec2::MAX, Vec2::min) - margin, places().fold(Vec2::MIN, Vec2::max) + margin]
    }

    pub fn centroid(&self, texels: &[IVec2]) -> Vec2 {
        texels.iter().map(|&texel| self.place(texel)).sum::<Vec2>() / texels.len() as f32
    }

    /// From a texel to the outline, which lies half a texel short of the nearest one on its other side.
    pub fn distance_to_outline(&self, texel: IVec2) -> f32 {
        let others = self.texels().filter(|&other| self.is_lit(other) != self.is_lit(texel));
        let nearest = others.map(|other| way(self.place(texel), self.place(other)).length()).fold(f32::MAX, f32::min);
        (nearest - self.texel_width() / 2.0) * if self.is_lit(texel) { 1.0 } else { -1.0 }
    }
}

/// The steps to all texels within a square.
pub fn square(reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| ivec2(x, y)))
}

pub fn deviation(values: &[f32]) -> f32 {
    let mean = crate::support::mean(values);
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32).sqrt()
}

/// From −1 to 1: how well one set of values follows another.
pub fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let [mean_a, mean_b] = [a, b].map(crate::support::mean);
    let covariance = a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f32>() / a.len() as f32;
    covariance / deviation(a) / deviation(b)
}
