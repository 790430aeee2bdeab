//! Blender's Noise Texture.

use super::{Dimensions, MAX_DETAIL, octave_count};
use crate::kernels::{FractalArguments, FractalKind, Kernel};
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::program::Octaves;

choices! {
    enum NoiseType {
        Multifractal = "MULTIFRACTAL" "Multifractal",
        Ridged = "RIDGED_MULTIFRACTAL" "Ridged Multifractal",
        Hybrid = "HYBRID_MULTIFRACTAL" "Hybrid Multifractal",
        Fbm = "FBM" "fBM",
        HeteroTerrain = "HETERO_TERRAIN" "Hetero Terrain",
    }
}

node! {
    /// Soft, cloudy noise in layers from coarse to fine: the start of most natural materials.
    noise_texture("Noise Texture", Texture)
        .alias("Perlin")
        .alias("Clouds")
        .alias_with("Musgrave", [("normalize", false.into())]);
    settings {
        /// How many coordinates the noise depends on. In 4D, W makes the pattern evolve in place.
        noise_dimensions: choice(Dimensions::Three).label("Dimensions");
        /// How the octaves combine. fBM is evenly rough; the others are smooth in places and rough in others.
        noise_type: choice(NoiseType::Fbm).label("Type").searchable();
        /// Keeps the result between 0 and 1, around 0.5. Without it the noise swings about 0.
        normalize: flag(true) if noise_type == NoiseType::Fbm;
    }
    inputs {
        /// Where to sample the noise. Unlinked, it is the Generated coordinates.
        vector: coordinates() if noise_dimensions.uses_vector();
        /// One more coordinate. Changing it gives another pattern of the same kind.
        w: float(0.0).slider(-10.0, 10.0) if noise_dimensions.uses_w();
        /// Higher makes the blotches smaller: about this many fit across.
        scale: float(5.0).slider(0.0, 50.0).fitted_to_tile();
        /// How many finer octaves are laid over the first. A fraction fades the last one in.
        detail: float(2.0).range(0.0, MAX_DETAIL).remark(octave_count);
        /// How strong each octave is beside the one before. Low is soft, high is gritty.
        roughness: factor(0.5);
        /// How much finer each octave is than the one before.
        lacunarity: float(2.0).positive(4.0);
        /// Lifts each octave, which sets the level where the smooth parts turn rough.
        offset: float(0.0).slider(-1.0, 2.0)
            if matches!(noise_type, NoiseType::Ridged | NoiseType::Hybrid | NoiseType::HeteroTerrain);
        /// How much the high parts of one octave let the next one show.
        gain: float(1.0).positive(6.0) if matches!(noise_type, NoiseType::Ridged | NoiseType::Hybrid);
        /// Swirls the pattern by pushing it about with more noise.
        distortion: float(0.0).slider(0.0, 5.0);
    }
    outputs {
        /// The noise.
        factor: float();
        /// Three unrelated noises, of which the red is Factor. Good for warping coordinates.
        color: color();
    }
    |cx| {
        let point: Vec<_> = noise_dimensions.point(vector, w).into_iter().map(|axis| axis * scale).collect();
        cx.report_fit(scale, &point, 1.0);
        let detail = detail.clamp(0.0, MAX_DETAIL);
        let arguments = FractalArguments { detail, roughness: roughness.max(0.0), lacunarity, offset, gain };
        let color = noise_color(cx, &distorted(cx, &point, distortion), fractal_kind(noise_type, normalize), arguments);
        (color.0[0], color)
    }
}

/// The point, pushed along each axis by a noise of its own.
fn distorted<'p>(cx: &Context<'_, 'p>, point: &[Float<'p>], distortion: Float<'p>) -> Vec<Float<'p>> {
    if distortion.as_literal() == Some(0.0) {
        return point.iter().map(|axis| axis.wrapped()).collect();
    }
    let dimensions = point.len();
    let pushed = |axis: usize| {
        // The kernel adds the offset itself, so that a Distortion of 0 skips that too.
        let offset = offset_of(dimensions, axis).iter().map(|&offset| cx.literal(offset));
        let arguments: Vec<_> = std::iter::once(distortion).chain(offset).collect();
        let [push] = cx.builder.on_lattice(Kernel::Perlin { dimensions }, point, &arguments, None, &[]);
        point[axis].wrapped() + push
    };
    (0..dimensions).map(pushed).collect()
}

/// Red is the noise at the point, and green and blue are the same noise at two places far from it.
fn noise_color<'p>(
    cx: &Context<'_, 'p>,
    point: &[Float<'p>],
    kind: FractalKind,
    arguments: FractalArguments<Float<'p>>,
) -> Vector<'p> {
    let dimensions = point.len();
    let kernel = Kernel::Fractal { dimensions, kind };
    let octaves = Some(Octaves { count: arguments.detail + 1.0, lacunarity: arguments.lacunarity });
    let points = [point.to_vec(), shifted(point, dimensions), shifted(point, dimensions + 1)];
    Vector(points.map(|point| cx.builder.on_lattice::<1>(kernel, &point, &arguments.in_order(), octaves, &[])[0]))
}

fn fractal_kind(noise_type: NoiseType, normalize: bool) -> FractalKind {
    match noise_type {
        NoiseType::Fbm if normalize => FractalKind::NormalizedFbm,
        NoiseType::Fbm => FractalKind::Fbm,
        NoiseType::Multifractal => FractalKind::Multifractal,
        NoiseType::Ridged => FractalKind::RidgedMultifractal,
        NoiseType::Hybrid => FractalKind::HybridMultifractal,
        NoiseType::HeteroTerrain => FractalKind::HeteroTerrain,
    }
}

fn shifted<'p>(point: &[Float<'p>], seed: usize) -> Vec<Float<'p>> {
    point.iter().zip(offset_of(point.len(), seed)).map(|(&axis, &offset)| axis + offset).collect()
}

/// The way to an unrelated part of the noise. Every octave magnifies an error in these, so they are Blender's to the last bit.
fn offset_of(dimensions: usize, seed: usize) -> &'static [f32] {
    const ON_A_LINE: [f32; 3] = [158.24258, 114.83605, 188.4887];
    const IN_SPACE: [[f32; 4]; 6] = [
        [186.03128, 114.955956, 154.4475, 142.50491],
        [199.84, 162.29259, 154.04823, 142.2676],
        [111.63384, 157.3694, 199.0881, 178.43614],
        [165.44528, 162.76822, 193.4084, 145.25551],
        [155.58092, 177.15463, 138.14003, 180.18573],
        [188.85379, 132.67769, 162.05215, 185.26816],
    ];
    if dimensions == 1 { &ON_A_LINE[seed..=seed] } else { &IN_SPACE[seed][..dimensions] }
}

/// The Factor of a 2D Noise Texture with this Detail, for the nodes that have a noise built in.
pub(in crate::nodes) fn plain_noise<'p>(cx: &Context<'_, 'p>, point: [Float<'p>; 2], detail: f32) -> Float<'p> {
    let [detail, roughness, lacunarity, offset, gain] = [detail, 0.5, 2.0, 0.0, 1.0].map(|value| cx.literal(value));
    let arguments = FractalArguments { detail, roughness, lacunarity, offset, gain };
    noise_color(cx, &point, FractalKind::NormalizedFbm, arguments).0[0]
}

/// What guides a node that bends a pattern, until something is linked to it.
pub(in crate::nodes) fn clouds<'p>(cx: &Context<'_, 'p>) -> Float<'p> {
    plain_noise(cx, [0, 1].map(|axis| cx.surface.uv().0[axis] * 12.0), 3.0)
}
