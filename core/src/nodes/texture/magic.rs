//! Blender's Magic Texture.

use std::f32::consts::TAU;

use crate::nodes::Context;
use crate::nodes::prelude::*;

/// Each step replaces one channel by a wave of a signed sum of all three:
/// the channel, the wave's sign, whether it is a sine, and the signs in the sum.
const STEPS: [(usize, f32, bool, [f32; 3]); 10] = [
    (1, -1.0, false, [1.0, -1.0, 1.0]),
    (0, 1.0, false, [1.0, -1.0, -1.0]),
    (2, 1.0, true, [-1.0, -1.0, -1.0]),
    (0, -1.0, false, [-1.0, 1.0, -1.0]),
    (1, -1.0, true, [-1.0, 1.0, 1.0]),
    (1, -1.0, false, [-1.0, 1.0, 1.0]),
    (0, 1.0, false, [1.0, 1.0, 1.0]),
    (2, 1.0, true, [1.0, 1.0, -1.0]),
    (0, -1.0, false, [-1.0, -1.0, 1.0]),
    (1, -1.0, true, [1.0, -1.0, 1.0]),
];

node! {
    /// A regular, colorful pattern of sines within sines. In grey it makes weaves and knurling.
    magic_texture("Magic Texture", Texture);
    settings {
        /// How many times the pattern is folded into itself.
        turbulence_depth: integer(2).label("Depth").whole_range(0, 10);
    }
    inputs {
        /// Where to sample the pattern. Unlinked, it is the Generated coordinates.
        vector: coordinates();
        /// Higher makes the pattern smaller.
        scale: float(5.0).slider(0.0, 50.0).fitted_to_tile();
        /// Higher makes it more intricate.
        distortion: float(1.0).slider(0.0, 5.0);
    }
    outputs {
        /// The pattern.
        color: color();
        /// The mean of its three channels.
        factor: float();
    }
    |cx| {
        cx.report_regular_fit(scale, &(vector * scale).0, TAU / 5.0);
        let point = cx.builder.repeating(&(vector * scale).0, cx.literal(TAU / 5.0));
        let color = swirl(cx, Vector::from_slice(&point), turbulence_depth.max(0) as usize, distortion);
        (color, (color.0[0] + color.0[1] + color.0[2]) / 3.0)
    }
}

fn swirl<'p>(cx: &Context<'_, 'p>, point: Vector<'p>, depth: usize, distortion: Float<'p>) -> Vector<'p> {
    let Vector([x, y, z]) = point.map(|coordinate| coordinate.remainder(TAU));
    let sums = [x + y + z, -x + y - z, -x - y + z];
    let [first, second, third] = [0, 1, 2].map(|axis| cx.surface.without_moire(sums[axis] * 5.0, TAU, axis as u32));
    let mut waves = Vector([first.sin(), second.cos(), -third.cos()]);
    if depth > 0 {
        waves = waves * distortion;
    }
    for (channel, sign, is_sine, signs) in STEPS.into_iter().take(depth) {
        let sum = waves.dot(x.origin().vector(signs));
        waves.0[channel] = if is_sine { sum.sin() } else { sum.cos() } * (distortion * sign);
    }
    let divisor = distortion.equals(0.0).select(1.0, distortion * 2.0);
    waves.map(|channel| -(channel / divisor) + 0.5)
}
