//! Blender's Checker Texture and Gradient Texture.

use std::f32::consts::TAU;

use super::nudged;
use crate::nodes::prelude::*;

node! {
    /// A chessboard, which also shows at a glance how coordinates are stretched.
    checker_texture("Checker Texture", Texture);
    inputs {
        /// Where to sample the pattern. Unlinked, it is the Generated coordinates.
        vector: coordinates();
        /// The color of half the squares.
        color1: color([0.8; 3]).passes();
        /// The color of the other half.
        color2: color([0.2; 3]).passes();
        /// How many squares lie across.
        scale: float(5.0).slider(0.0, 50.0).fitted_to_tile();
    }
    outputs {
        /// The board.
        color: color();
        /// 1 on the squares of Color1, and 0 on the others.
        factor: float();
    }
    |cx| {
        cx.report_regular_fit(scale, &(vector * scale).0, 2.0);
        let point = cx.builder.repeating(&nudged(vector * scale).0, cx.literal(2.0));
        let [x, y, z] = [0, 1, 2].map(|axis| cx.surface.without_moire(point[axis], 2.0, axis as u32).floor());
        let is_odd = ((x + y + z) * 0.5).fract().greater(0.0);
        (Vector::select(is_odd, color1, color2), is_odd.0)
    }
}

choices! {
    enum Gradient {
        Linear = "LINEAR" "Linear",
        Quadratic = "QUADRATIC" "Quadratic",
        Easing = "EASING" "Easing",
        Diagonal = "DIAGONAL" "Diagonal",
        Spherical = "SPHERICAL" "Spherical",
        QuadraticSphere = "QUADRATIC_SPHERE" "Quadratic Sphere",
        Radial = "RADIAL" "Radial",
    }
}

node! {
    /// A fade from black to white: along X, out from the origin, or round it.
    gradient_texture("Gradient Texture", Texture);
    settings {
        /// The shape of the fade. The spherical and radial ones centre on 0, so feed them Object coordinates.
        gradient_type: choice(Gradient::Linear).label("Type");
    }
    inputs {
        /// Where to sample the pattern. Unlinked, it is the Generated coordinates.
        vector: coordinates();
    }
    outputs {
        /// Factor as a grey.
        color: color();
        /// The fade, from 0 to 1.
        factor: float();
    }
    |cx| {
        let Vector([x, y, _]) = vector;
        let ball = (-vector.length() + 0.999_999).max(0.0);
        let fade = match gradient_type {
            Gradient::Linear => x,
            Gradient::Quadratic => x.max(0.0) * x.max(0.0),
            Gradient::Easing => x.ease(),
            Gradient::Diagonal => (x + y) * 0.5,
            Gradient::Spherical => ball,
            Gradient::QuadraticSphere => ball * ball,
            Gradient::Radial => y.atan2(x) / TAU + 0.5,
        };
        (Vector::splat(fade.saturate()), fade.saturate())
    }
}
