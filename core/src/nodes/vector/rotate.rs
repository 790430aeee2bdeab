//! Blender's Vector Rotate.

use super::rotation::Rotation;
use crate::nodes::prelude::*;

choices! {
    enum RotationType {
        AxisAngle = "AXIS_ANGLE" "Axis Angle",
        X = "X_AXIS" "X Axis",
        Y = "Y_AXIS" "Y Axis",
        Z = "Z_AXIS" "Z Axis",
        Euler = "EULER_XYZ" "Euler",
    }
}

node! {
    /// Turns coordinates about a point. An Angle that varies makes swirls.
    vector_rotate("Vector Rotate", Vector).alias("Swirl");
    settings {
        /// What to turn about.
        rotation_type: choice(RotationType::AxisAngle).label("Type");
        /// Turns the other way.
        invert: flag(false);
    }
    inputs {
        /// The coordinates to turn.
        vector: vector([0.0; 3]).hide_value().passes();
        /// The point that stays put.
        center: vector([0.0; 3]).passes();
        /// The direction to turn about.
        axis: vector([0.0, 0.0, 1.0]).passes() if rotation_type == RotationType::AxisAngle;
        /// How far to turn, counter-clockwise.
        angle: float(0.0).angle().passes() if rotation_type != RotationType::Euler;
        /// How far to turn about X, then Y, then Z.
        rotation: vector([0.0; 3]).angle().passes() if rotation_type == RotationType::Euler;
    }
    outputs {
        /// The turned coordinates.
        vector: vector();
    }
    |cx| {
        let about = |axis| Rotation::about(cx.builder.vector(axis), angle);
        let rotation = match rotation_type {
            RotationType::AxisAngle => Rotation::about(axis.unit(), axis.is_zero().select(0.0, angle)),
            RotationType::X => about([1.0, 0.0, 0.0]),
            RotationType::Y => about([0.0, 1.0, 0.0]),
            RotationType::Z => about([0.0, 0.0, 1.0]),
            RotationType::Euler => Rotation::euler(rotation),
        };
        center + if invert { rotation.inverse() } else { rotation }.apply(vector - center)
    }
}
