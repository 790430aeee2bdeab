//! Blender's Gabor Texture.

use std::f32::consts::{FRAC_PI_4, PI, SQRT_2, TAU};

use crate::kernels::{GaborArguments, Kernel};
use crate::nodes::Context;
use crate::nodes::prelude::*;

choices! {
    enum GaborType {
        Flat = "2D" "2D",
        Solid = "3D" "3D",
    }
}

node! {
    /// Interleaved ripples with a direction: sand, fingerprints, brushed fibres.
    gabor_texture("Gabor Texture", Texture).alias("Ripples");
    settings {
        /// 2D ignores Z, and is several times faster.
        gabor_type: choice(GaborType::Flat).label("Dimensions");
    }
    inputs {
        /// Where to sample the pattern. Unlinked, it is the Generated coordinates.
        vector: coordinates();
        /// Higher makes the patches of ripples smaller.
        scale: float(5.0).slider(0.0, 50.0).passes().fitted_to_tile();
        /// How many ripples lie across a patch.
        frequency: float(2.0).positive(10.0).passes();
        /// At 1 all the ripples run one way; at 0 they run every way.
        anisotropy: factor(1.0).passes();
        /// The direction across the ripples.
        orientation: float(FRAC_PI_4).angle().passes() if gabor_type == GaborType::Flat;
        /// The direction across the ripples.
        direction: vector([SQRT_2, SQRT_2, 0.0]).key("orientation").passes() if gabor_type == GaborType::Solid;
    }
    outputs {
        /// The ripples, fading in and out about 0.5.
        value: float();
        /// The ripples as a sawtooth, at full strength everywhere.
        phase: float();
        /// How strong the ripples are.
        intensity: float();
    }
    |cx| {
        let Vector([x, y, z]) = direction;
        let (dimensions, [first_angle, second_angle]) = match gabor_type {
            GaborType::Flat => (2, [orientation; 2]),
            GaborType::Solid => (3, [(x * x + y * y).sqrt().atan2(z), y.atan2(x)]),
        };
        let spread = anisotropy.saturate().one_minus() * PI;
        let point = &(vector * scale).0[..dimensions];
        cx.report_fit(scale, point, 1.0);
        ripples(cx, point, GaborArguments { frequency: frequency.max(0.001), spread, first_angle, second_angle })
    }
}

/// The value, the phase and the intensity.
fn ripples<'p>(
    cx: &Context<'_, 'p>,
    point: &[Float<'p>],
    arguments: GaborArguments<Float<'p>>,
) -> (Float<'p>, Float<'p>, Float<'p>) {
    let dimensions = point.len();
    // What Blender divides the sum of the impulses by.
    let divisor = if dimensions == 2 { 6.0 } else { 5.045_378_5 };
    let [real, imaginary] =
        cx.builder.on_lattice(Kernel::Gabor { dimensions }, point, &arguments.in_order(), None, &[]);
    let intensity = (real * real + imaginary * imaginary).sqrt() / divisor;
    (imaginary.mul_add(0.5 / divisor, 0.5), (imaginary.atan2(real) + PI) / TAU, intensity)
}
