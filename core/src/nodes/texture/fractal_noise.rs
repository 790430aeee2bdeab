//! The Fractal Noise node: the noises that Blender lacks.

use super::seed_table::{Basis, folded, seed_table};
use crate::kernels::{Blend, Fade, FamilyArguments, Kernel, Sum, skew};
use crate::nodes::prelude::*;
use crate::nodes::{Choice, Context, NodeType};
use crate::program::Octaves;

const MAX_OCTAVES: f32 = 16.0;

choices! {
    enum Dimensions {
        Two = "2D" "2D",
        Three = "3D" "3D",
        Four = "4D" "4D",
    }
}

choices! {
    enum FadeChoice {
        Automatic = "AUTO" "Usual Fade",
        Cubic = "CUBIC" "Cubic Fade",
        Quintic = "QUINTIC" "Quintic Fade",
    }
}

choices! {
    impl Sum {
        Fbm = "FBM" "fBm",
        Turbulence = "TURBULENCE" "Turbulence",
        Ridges = "RIDGES" "Ridges",
        Swiss = "SWISS" "Swiss Turbulence",
    }
}

fn is_simplex(basis: Basis) -> bool {
    matches!(basis, Basis::Simplex | Basis::OpenSimplex2)
}

node! {
    /// The classic noises, with a seed and a gradient. Blender has no such node.
    fractal_noise("Fractal Noise", Texture).with_presets();
    settings {
        /// How many coordinates the noise depends on. In 4D, W makes the pattern evolve in place.
        dimensions: choice(Dimensions::Three);
        /// The noise of one octave. The simplex ones show the axes least, and value noise is blocky.
        basis: choice(Basis::ImprovedPerlin).searchable();
        /// How cells blend. Cubic, usual for the original Perlin, leaves creases in a normal map; quintic does not.
        fade: choice(FadeChoice::Automatic) if !is_simplex(basis);
        /// fBm is soft, turbulence billows, ridges have crests, and Swiss gives rough peaks over smooth valleys.
        sum: choice(Sum::Fbm).searchable();
        /// Scales the result to lie between 0 and 1.
        normalize: flag(true);
    }
    inputs {
        /// Where to sample the noise. Unlinked, it is the Generated coordinates.
        vector: coordinates();
        /// One more coordinate, along which the pattern changes smoothly.
        w: float(0.0).slider(-10.0, 10.0) if dimensions == Dimensions::Four;
        /// Each whole number gives an unrelated pattern.
        seed: whole(0).slider(0.0, 100.0);
        /// Higher makes the features smaller: about this many fit across.
        scale: float(5.0).slider(0.0, 50.0).fitted_to_tile();
        /// How many layers there are, from coarse to fine. A fraction fades the last one in.
        octaves: float(4.0).range(1.0, MAX_OCTAVES);
        /// How much finer each octave is than the one before.
        lacunarity: float(2.0).positive(4.0);
        /// How strong each octave is beside the one before: its gain.
        persistence: factor(0.5);
        /// How far slopes push the finer octaves aside, which draws gullies down them.
        warp: float(0.15).slider(0.0, 0.5) if sum == Sum::Swiss;
    }
    outputs {
        /// The noise.
        factor: float();
        /// How fast Factor rises along each axis of Vector.
        gradient: vector();
    }
    |cx| {
        let seed = cx.large_seed(seed).unwrap_or_else(|| cx.uniform_value(seed, "Seed") as i128);
        let arguments = FamilyArguments { octaves: octaves.clamp(1.0, MAX_OCTAVES), lacunarity, persistence, warp };
        let noise = Noise { dimensions: dimensions as usize + 2, basis, fade, sum, normalize, seed, scale, arguments };
        noise.at(cx, vector, w)
    }
}

struct Noise<'p> {
    dimensions: usize,
    basis: Basis,
    fade: FadeChoice,
    sum: Sum,
    normalize: bool,
    seed: i128,
    scale: Float<'p>,
    arguments: FamilyArguments<Float<'p>>,
}

impl<'p> Noise<'p> {
    fn blend(&self) -> Blend {
        let is_cubic = match self.fade {
            FadeChoice::Automatic => self.basis == Basis::OriginalPerlin,
            chosen => chosen == FadeChoice::Cubic,
        };
        let fade = if is_cubic { Fade::Cubic } else { Fade::Quintic };
        match self.basis {
            Basis::Value => Blend::Values(fade),
            basis if is_simplex(basis) => Blend::Simplex,
            _ => Blend::Gradients(fade),
        }
    }

    /// Where x, y and z point in the noise's own space.
    fn axes(&self) -> [[f32; 3]; 3] {
        let is_turned = self.basis == Basis::OpenSimplex2 && self.dimensions == 3;
        if is_turned { DIAGONAL_UP } else { [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] }
    }

    fn lattice_point(&self, axes: [Vector<'p>; 3], vector: Vector<'p>, w: Float<'p>) -> Vec<Float<'p>> {
        let Vector([x, y, z]) = Vector::combination(&[0, 1, 2].map(|axis| (axes[axis], vector.0[axis] * self.scale)));
        let point = &[x, y, z, w * self.scale][..self.dimensions];
        if !is_simplex(self.basis) {
            return point.to_vec();
        }
        let shift = point[1..].iter().fold(x, |sum, &axis| sum + axis) * skew(self.dimensions);
        point.iter().map(|&axis| axis + shift).collect()
    }

    /// The value and its gradient.
    fn at(&self, cx: &Context<'_, 'p>, vector: Vector<'p>, w: Float<'p>) -> (Float<'p>, Vector<'p>) {
        let Self { dimensions, sum, arguments, .. } = *self;
        let seed = folded(self.seed).wrapping_add(i64::from(cx.surface.globals.seed) << 32);
        let table = seed_table(self.basis, dimensions, seed);
        let axes = self.axes().map(|axis| cx.builder.vector(axis));
        let point = self.lattice_point(axes, vector, w);
        cx.report_fit(self.scale, &point, 1.0);

        let kernel = Kernel::Family { dimensions, blend: self.blend(), sum };
        let octaves = Some(Octaves { count: arguments.octaves, lacunarity: arguments.lacunarity });
        let evaluate = |Vector([x, y, z])| {
            let direction = &[x, y, z, cx.literal(0.0)][..dimensions];
            cx.builder.on_lattice::<7>(kernel, &point, &[&arguments.in_order(), direction].concat(), octaves, &table)
        };
        let [value, total, x, y, z, ..] = evaluate(cx.builder.vector([0.0; 3]));
        let slope_along = |axis: Vector<'p>| {
            if sum != Sum::Swiss {
                return axis.dot(Vector([x, y, z]));
            }
            let [.., true_slope] = evaluate(axis);
            true_slope
        };
        let (gain, lift) = match (self.normalize, sum) {
            (false, _) => (cx.literal(1.0), 0.0),
            (true, Sum::Fbm) => (cx.literal(0.5).safe_div(total), 0.5),
            (true, _) => (cx.literal(1.0).safe_div(total), 0.0),
        };
        (value.mul_add(gain, lift), Vector(axes.map(slope_along)) * (self.scale * gain))
    }
}

/// Where X, Y and Z go so that Z runs along the lattice's long diagonal. Slices in X and Y then look best.
const DIAGONAL_UP: [[f32; 3]; 3] =
    [[0.788_675_1, -0.211_324_87, -0.577_350_26], [-0.211_324_87, 0.788_675_1, -0.577_350_26], [0.577_350_26; 3]];

impl NodeType {
    fn with_presets(self) -> Self {
        use Basis::*;
        // Blender's legacy Clouds texture at its defaults. Scale is 1 / Size, and Octaves is Depth + 1.
        let presets = [
            ("Clouds", OpenSimplex2, Sum::Fbm, [2.5, 8.0, 0.55]),
            ("Marble", ImprovedPerlin, Sum::Turbulence, [2.0, 8.0, 0.5]),
            ("Fire", Simplex, Sum::Turbulence, [3.0, 5.0, 0.6]),
            ("Hills", ImprovedPerlin, Sum::Fbm, [3.0, 5.0, 0.35]),
            ("Mountains", ImprovedPerlin, Sum::Swiss, [3.0, 7.0, 0.55]),
            ("Legacy Clouds, Soft", ImprovedPerlin, Sum::Fbm, [4.0, 3.0, 0.5]),
            ("Legacy Clouds, Hard", ImprovedPerlin, Sum::Turbulence, [4.0, 3.0, 0.5]),
            ("Legacy Clouds, Soft, Original Perlin", OriginalPerlin, Sum::Fbm, [4.0, 3.0, 0.5]),
            ("Legacy Clouds, Hard, Original Perlin", OriginalPerlin, Sum::Turbulence, [4.0, 3.0, 0.5]),
        ];
        presets.into_iter().fold(self, |kind, (name, basis, sum, [scale, octaves, persistence])| {
            let settings =
                vec![("basis", basis.info().id.into()), ("sum", sum.info().id.into()), ("normalize", true.into())];
            kind.preset(
                name,
                settings,
                vec![("scale", scale), ("octaves", octaves), ("lacunarity", 2.0), ("persistence", persistence)],
            )
        })
    }
}
