//! Blender's Voronoi Texture.

use super::{Dimensions, MAX_DETAIL, octave_count};
use crate::kernels::{Feature, Kernel, Metric, VoronoiArguments};
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::program::Octaves;

choices! {
    impl Feature {
        F1 = "F1" "F1",
        F2 = "F2" "F2",
        SmoothF1 = "SMOOTH_F1" "Smooth F1",
        DistanceToEdge = "DISTANCE_TO_EDGE" "Distance to Edge",
        NSphereRadius = "N_SPHERE_RADIUS" "N-Sphere Radius",
    }
}

choices! {
    impl Metric {
        Euclidean = "EUCLIDEAN" "Euclidean",
        Manhattan = "MANHATTAN" "Manhattan",
        Chebychev = "CHEBYCHEV" "Chebychev",
        Minkowski = "MINKOWSKI" "Minkowski",
    }
}

fn finds_a_site(feature: Feature) -> bool {
    matches!(feature, Feature::F1 | Feature::F2 | Feature::SmoothF1)
}

node! {
    /// Cells round scattered points: stones, scales, cracks, hammered metal.
    voronoi_texture("Voronoi Texture", Texture).alias("Worley").alias("Cells");
    settings {
        /// How many coordinates the pattern depends on. 2D gives cells of more even size on a plane.
        voronoi_dimensions: choice(Dimensions::Three).label("Dimensions");
        /// What to measure: the way to the nearest point (F1), to the second nearest, or to the cell's border.
        feature: choice(Feature::F1).searchable();
        /// How distance is measured. Euclidean gives round shapes, Manhattan diamonds, Chebychev squares.
        distance: choice(Metric::Euclidean).label("Metric") if finds_a_site(feature) && voronoi_dimensions.uses_vector();
        /// Scales Distance and Color to lie between 0 and 1.
        normalize: flag(false) if feature != Feature::NSphereRadius;
    }
    inputs {
        /// Where to sample the pattern. Unlinked, it is the Generated coordinates.
        vector: coordinates() if voronoi_dimensions.uses_vector();
        /// One more coordinate. Changing it gives another pattern of the same kind.
        w: float(0.0).slider(-10.0, 10.0) if voronoi_dimensions.uses_w();
        /// Higher makes the cells smaller: about this many fit across.
        scale: float(5.0).slider(0.0, 50.0).fitted_to_tile();
        /// How many finer layers of cells are laid over the first.
        detail: float(0.0).range(0.0, MAX_DETAIL).remark(octave_count) if feature != Feature::NSphereRadius;
        /// How strong each layer is beside the one before.
        roughness: factor(0.5) if feature != Feature::NSphereRadius;
        /// How much finer each layer is than the one before.
        lacunarity: float(2.0).positive(4.0) if feature != Feature::NSphereRadius;
        /// How far the cells melt into each other.
        smoothness: factor(1.0) if feature == Feature::SmoothF1;
        /// Below 1 gives stars, 1 diamonds, 2 circles, and more tends to squares.
        exponent: float(0.5).range(0.0, 32.0).slider(0.0, 4.0)
            if distance == Metric::Minkowski && finds_a_site(feature) && voronoi_dimensions.uses_vector();
        /// At 0 the points form a square grid; at 1 they are fully scattered.
        randomness: factor(1.0);
    }
    outputs {
        /// Dark at each point, or at each border, and brighter away from it.
        distance: float() if feature != Feature::NSphereRadius;
        /// A random color for each cell. As a height its steps are too sharp to show, so use Smooth F1 for that.
        color: color() if finds_a_site(feature);
        /// Where the cell's point lies.
        position: vector() if finds_a_site(feature) && voronoi_dimensions.uses_vector();
        /// The W of the cell's point.
        w: float() if finds_a_site(feature) && voronoi_dimensions.uses_w();
        /// The radius of the largest ball round the cell's point that touches no neighbour's.
        radius: float() if feature == Feature::NSphereRadius;
    }
    |cx| {
        let arguments = VoronoiArguments {
            detail: detail.clamp(0.0, MAX_DETAIL),
            roughness: roughness.saturate(),
            lacunarity,
            smoothness: smoothness.saturate() * 0.5,
            exponent,
            randomness: randomness.saturate(),
        };
        let voronoi = Voronoi { feature, metric: distance, unscaled: voronoi_dimensions.point(vector, w), scale, arguments };
        let Outputs { distance, color, position, w } = voronoi.outputs(cx, normalize);
        (distance, color, position, w, distance)
    }
}

struct Voronoi<'p> {
    feature: Feature,
    metric: Metric,
    /// The point, with one component for each dimension.
    unscaled: Vec<Float<'p>>,
    scale: Float<'p>,
    arguments: VoronoiArguments<Float<'p>>,
}

struct Outputs<'p> {
    /// Or the radius.
    distance: Float<'p>,
    color: Vector<'p>,
    position: Vector<'p>,
    w: Float<'p>,
}

/// The kernel's results.
struct Found<'p> {
    distance: Float<'p>,
    /// What the layers would add up to if each gave 1.
    total: Float<'p>,
    color: Vector<'p>,
    site: [Float<'p>; 4],
}

impl<'p> Voronoi<'p> {
    fn point(&self) -> Vec<Float<'p>> {
        self.unscaled.iter().map(|&axis| axis * self.scale).collect()
    }

    /// The site's position may be `relative` to the point.
    fn search(&self, cx: &Context<'_, 'p>, relative: bool) -> Found<'p> {
        let Self { feature, metric, arguments, .. } = *self;
        let layers = Octaves { count: arguments.detail + 1.0, lacunarity: arguments.lacunarity };
        let layers = (feature != Feature::NSphereRadius).then_some(layers);
        let kernel = Kernel::Voronoi { dimensions: self.unscaled.len(), feature, metric, relative };
        let [distance, total, red, green, blue, site @ ..] =
            cx.builder.on_lattice::<9>(kernel, &self.point(), &arguments.in_order(), layers, &[]);
        Found { distance, total, color: Vector([red, green, blue]), site }
    }

    fn outputs(&self, cx: &Context<'_, 'p>, normalize: bool) -> Outputs<'p> {
        let dimensions = self.unscaled.len();
        cx.report_fit(self.scale, &self.point(), 1.0);
        let Found { mut distance, total, mut color, site } = self.search(cx, false);
        if normalize && finds_a_site(self.feature) {
            let reach = self.arguments.randomness.mul_add(0.5, 0.5);
            let farthest = diagonal(self.metric, dimensions, self.arguments.exponent) * reach;
            distance = distance / (total * farthest * if self.feature == Feature::F2 { 2.0 } else { 1.0 });
            color = color.map(|channel| channel / total);
        } else if normalize && self.feature == Feature::DistanceToEdge {
            distance = distance / total;
        }
        let [x, y, z, fourth] = [0, 1, 2, 3].map(|axis| self.position_along(cx, axis, site[axis]));
        let position = Vector([x, y, if dimensions == 2 { cx.literal(0.0) } else { z }]);
        Outputs { distance, color, position, w: if dimensions == 1 { x } else { fourth } }
    }

    /// In a sum with coordinates, Position moves on from tile to tile as they do. Elsewhere it repeats,
    /// unless it is a blend of several sites, which would jump at the edge.
    fn position_along(&self, cx: &Context<'_, 'p>, axis: usize, site: Float<'p>) -> Float<'p> {
        let in_first_tile = site.safe_div(self.scale);
        let coordinate = self.unscaled.get(axis).map(|coordinate| coordinate.wrapped());
        let Some(coordinate) = coordinate.filter(|coordinate| coordinate.has_steps()) else { return in_first_tile };
        let moving = coordinate + self.search(cx, true).site[axis].safe_div(self.scale);
        if self.feature == Feature::SmoothF1 { moving } else { moving.with_wrapped(in_first_tile) }
    }
}

/// The length of (1, …, 1).
fn diagonal(metric: Metric, dimensions: usize, exponent: Float<'_>) -> Float<'_> {
    let count = exponent.lift(dimensions as f32);
    match metric {
        Metric::Euclidean => count.sqrt(),
        Metric::Minkowski if dimensions > 1 => count.pow(exponent.lift(1.0) / exponent),
        Metric::Manhattan | Metric::Minkowski => count,
        Metric::Chebychev => exponent.lift(1.0),
    }
}
