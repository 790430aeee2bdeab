//! Blender's Voronoi Texture.

use super::{Dimensions, MAX_DETAIL, octave_count};
use crate::kernels::{Feature, Kernel, Metric};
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
        let dimensions = voronoi_dimensions.count();
        let randomness = randomness.saturate();
        let unscaled = voronoi_dimensions.point(vector, w);
        let point: Vec<_> = unscaled.iter().map(|&axis| axis * scale).collect();
        cx.report_fit(scale, &point, 1.0);
        let detail = detail.clamp(0.0, MAX_DETAIL);
        let rest = [detail, roughness.saturate(), lacunarity, smoothness.saturate() * 0.5, exponent, randomness];
        let octaves = (feature != Feature::NSphereRadius).then(|| Octaves { count: detail + 1.0, lacunarity });
        let search = |relative| {
            let kernel = Kernel::Voronoi { dimensions, feature, metric: distance, relative };
            cx.builder.on_lattice::<9>(kernel, &point, &rest, octaves, &[])
        };
        let [mut length, total, red, green, blue, site @ ..] = search(false);

        let mut color = Vector([red, green, blue]);
        if normalize && finds_a_site(feature) {
            let farthest = diagonal(distance, dimensions, exponent) * randomness.mul_add(0.5, 0.5);
            length = length / (total * farthest * if feature == Feature::F2 { 2.0 } else { 1.0 });
            color = color.map(|channel| channel / total);
        } else if normalize && feature == Feature::DistanceToEdge {
            length = length / total;
        }
        // In a sum with coordinates, Position moves on from tile to tile as they do. Elsewhere it repeats,
        // unless it is a blend of several sites, which would jump at the edge.
        let [x, y, z, fourth] = [0, 1, 2, 3].map(|axis| match unscaled.get(axis).map(|axis| axis.wrapped()) {
            Some(input) if input.has_steps() => {
                let moving = input + search(true)[5 + axis].safe_div(scale);
                if feature == Feature::SmoothF1 { moving } else { moving.with_wrapped(site[axis].safe_div(scale)) }
            }
            _ => site[axis].safe_div(scale),
        });
        let position = Vector([x, y, if dimensions == 2 { cx.literal(0.0) } else { z }]);
        (length, color, position, if dimensions == 1 { x } else { fourth }, length)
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
