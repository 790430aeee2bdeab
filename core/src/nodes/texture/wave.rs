//! Blender's Wave Texture.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{MAX_DETAIL, nudged, octave_count};
use crate::kernels::{FractalArguments, FractalKind, Kernel};
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::program::Octaves;

choices! {
    enum WaveType {
        Bands = "BANDS" "Bands",
        Rings = "RINGS" "Rings",
    }
}

choices! {
    enum Bands {
        X = "X" "X",
        Y = "Y" "Y",
        Z = "Z" "Z",
        Diagonal = "DIAGONAL" "Diagonal",
    }
}

choices! {
    enum Rings {
        X = "X" "X",
        Y = "Y" "Y",
        Z = "Z" "Z",
        Spherical = "SPHERICAL" "Spherical",
    }
}

choices! {
    enum Profile {
        Sine = "SIN" "Sine",
        Saw = "SAW" "Saw",
        Triangle = "TRI" "Triangle",
    }
}

node! {
    /// Stripes or rings, which noise can bend into wood grain, marble or dunes.
    wave_texture("Wave Texture", Texture).alias("Stripes");
    settings {
        /// Straight bands, or rings round an axis.
        wave_type: choice(WaveType::Bands).label("Type").searchable();
        /// The axis along which the bands follow each other.
        bands_direction: choice(Bands::X).label("Direction") if wave_type == WaveType::Bands;
        /// The axis that the rings go round. Z shows them on the plane.
        rings_direction: choice(Rings::X).label("Direction") if wave_type == WaveType::Rings;
        /// The shape of one wave.
        wave_profile: choice(Profile::Sine).label("Profile");
    }
    inputs {
        /// Where to sample the pattern. Unlinked, it is the Generated coordinates.
        vector: coordinates();
        /// Higher gives more stripes: about three for each 1.
        scale: float(5.0).slider(0.0, 20.0).fitted_to_tile();
        /// How far noise bends the stripes.
        distortion: float(0.0).slider(0.0, 20.0);
        /// How many finer octaves the bending has.
        detail: float(2.0).range(0.0, MAX_DETAIL).remark(octave_count);
        /// Higher makes the bends smaller.
        detail_scale: float(1.0).slider(0.0, 5.0);
        /// Higher makes the bends more ragged.
        detail_roughness: factor(0.5);
        /// Slides the stripes. 2π is one whole wave.
        phase_offset: float(0.0).slider(0.0, TAU);
    }
    outputs {
        /// Factor as a grey.
        color: color();
        /// The wave, from 0 to 1.
        factor: float();
    }
    |cx| {
        let point = nudged(vector * scale);
        let angle = match wave_type {
            WaveType::Bands => bands_direction.angle_at(point),
            WaveType::Rings => rings_direction.angle_at(point),
        };
        let wobble = wobble(cx, point * detail_scale, distortion, detail, detail_roughness);
        cx.report_regular_fit(scale, &[angle], TAU);
        let angle = cx.surface.without_moire((angle + phase_offset).repeating(TAU), TAU, 0);
        let factor = wave_profile.height_at(angle + wobble);
        (Vector::splat(factor), factor)
    }
}

impl Bands {
    fn angle_at(self, Vector([x, y, z]): Vector<'_>) -> Float<'_> {
        match self {
            Self::Diagonal => (x + y + z) * 10.0,
            axis => [x, y, z][axis as usize] * 20.0,
        }
    }
}

impl Rings {
    fn angle_at(self, point: Vector<'_>) -> Float<'_> {
        let from_axis =
            Vector::from_fn(|axis| if axis == self as usize { point.0[0].lift(0.0) } else { point.0[axis] });
        from_axis.length() * 20.0
    }
}

impl Profile {
    fn height_at(self, angle: Float<'_>) -> Float<'_> {
        let turns = angle / TAU;
        match self {
            Self::Sine => (angle - FRAC_PI_2).sin().mul_add(0.5, 0.5),
            Self::Saw => turns.fract(),
            Self::Triangle => (turns - (turns + 0.5).floor()).abs() * 2.0,
        }
    }
}

/// What the distortion adds to the wave's angle.
fn wobble<'p>(
    cx: &Context<'_, 'p>,
    point: Vector<'p>,
    distortion: Float<'p>,
    detail: Float<'p>,
    roughness: Float<'p>,
) -> Float<'p> {
    // A Detail of −1 is no octaves at all, so an undistorted wave costs nothing.
    let is_straight = distortion.equals(0.0);
    let detail = is_straight.select(-1.0, detail.less(0.0).select(detail + 1.0, detail));
    let lacunarity = cx.literal(2.0);
    let arguments = FractalArguments { detail, roughness, lacunarity, offset: cx.literal(0.0), gain: cx.literal(0.0) };
    let fbm = Kernel::Fractal { dimensions: 3, kind: FractalKind::NormalizedFbm };
    let octaves = Octaves { count: detail + 1.0, lacunarity };
    let [noise] = cx.builder.on_lattice(fbm, &point.0, &arguments.in_order(), Some(octaves), &[]);
    is_straight.select(0.0, distortion * noise.mul_add(2.0, -1.0))
}
