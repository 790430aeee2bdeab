//! Blender's Vector Math node.

use super::math::Operation as Scalar;
use crate::nodes::Settings;
use crate::nodes::prelude::*;

choices! {
    enum Operation {
        Add = "ADD" "Add",
        Subtract = "SUBTRACT" "Subtract",
        Multiply = "MULTIPLY" "Multiply",
        Divide = "DIVIDE" "Divide",
        MultiplyAdd = "MULTIPLY_ADD" "Multiply Add",
        Cross = "CROSS_PRODUCT" "Cross Product",
        Project = "PROJECT" "Project",
        Reflect = "REFLECT" "Reflect",
        Refract = "REFRACT" "Refract",
        Faceforward = "FACEFORWARD" "Faceforward",
        Dot = "DOT_PRODUCT" "Dot Product",
        Distance = "DISTANCE" "Distance",
        Length = "LENGTH" "Length",
        Scale = "SCALE" "Scale",
        Normalize = "NORMALIZE" "Normalize",
        Absolute = "ABSOLUTE" "Absolute",
        Power = "POWER" "Power",
        Sign = "SIGN" "Sign",
        Minimum = "MINIMUM" "Minimum",
        Maximum = "MAXIMUM" "Maximum",
        Round = "ROUND" "Round",
        Floor = "FLOOR" "Floor",
        Ceil = "CEIL" "Ceil",
        Fraction = "FRACTION" "Fraction",
        Modulo = "MODULO" "Modulo",
        Wrap = "WRAP" "Wrap",
        Snap = "SNAP" "Snap",
        Sine = "SINE" "Sine",
        Cosine = "COSINE" "Cosine",
        Tangent = "TANGENT" "Tangent",
    }
}

impl Operation {
    /// What the operation calls each of its vectors.
    fn operands(self) -> &'static [&'static str] {
        use Operation::*;
        match self {
            Length | Scale | Normalize | Absolute | Sign | Round | Floor | Ceil | Fraction | Sine | Cosine
            | Tangent => &["Vector"],
            MultiplyAdd => &["Vector", "Multiplier", "Addend"],
            Faceforward => &["Vector", "Incident", "Reference"],
            Wrap => &["Vector", "Max", "Min"],
            Power => &["Base", "Exponent"],
            Snap => &["Vector", "Increment"],
            _ => &["Vector", "Vector"],
        }
    }

    fn gives_a_number(self) -> bool {
        matches!(self, Self::Dot | Self::Distance | Self::Length)
    }

    /// A number comes three times over.
    fn apply<'p>(self, [a, b, c]: [Vector<'p>; 3], scale: Float<'p>) -> Vector<'p> {
        use Operation::*;
        let each = |operation: Scalar| Vector::from_fn(|i| operation.apply([a.0[i], b.0[i], c.0[i]]));
        let together = |operation: Scalar| {
            let results = operation.on_lattice(&a.0, &b.0);
            Vector::from_fn(|axis| results[axis])
        };
        match self {
            Add => each(Scalar::Add),
            Subtract => each(Scalar::Subtract),
            Multiply => each(Scalar::Multiply),
            Divide => each(Scalar::Divide),
            MultiplyAdd => each(Scalar::MultiplyAdd),
            Absolute => each(Scalar::Absolute),
            Power => each(Scalar::Power),
            Sign => each(Scalar::Sign),
            Minimum => each(Scalar::Minimum),
            Maximum => each(Scalar::Maximum),
            Round => together(Scalar::Round),
            Floor => together(Scalar::Floor),
            Ceil => together(Scalar::Ceil),
            Fraction => together(Scalar::Fract),
            Modulo => each(Scalar::Modulo),
            Wrap => each(Scalar::Wrap),
            Snap => together(Scalar::Snap),
            Sine => each(Scalar::Sine),
            Cosine => each(Scalar::Cosine),
            Tangent => each(Scalar::Tangent),
            Dot => Vector::splat(a.dot(b)),
            Distance => Vector::splat((a - b).length()),
            Length => Vector::splat(a.length()),
            Scale => a * scale,
            Normalize => a.unit(),
            Cross => a.cross(b),
            Project => b * a.dot(b).safe_div(b.dot(b)),
            Reflect => a - b.unit() * (a.dot(b.unit()) * 2.0),
            Faceforward => Vector::select(b.dot(c).less(0.0), a, -a),
            Refract => {
                let cosine = a.dot(b.unit());
                let discriminant = (scale * scale * (cosine * cosine).one_minus()).one_minus();
                let bent = a * scale - b.unit() * (scale * cosine + discriminant.max(0.0).sqrt());
                bent.map(|axis| discriminant.less(0.0).select(0.0, axis))
            }
        }
    }
}

fn operand<const INDEX: usize>(settings: Settings<'_>) -> Option<&'static str> {
    settings.choice("operation", Operation::Add).operands().get(INDEX).copied()
}

node! {
    /// Calculates with vectors: add noise to coordinates to warp them, or floor them to make tiles.
    vector_math("Vector Math", Converter);
    settings {
        /// What to calculate. Most operations act on each axis by itself.
        operation: choice(Operation::Add).title();
    }
    inputs {
        /// The first operand.
        vector: vector([0.0; 3]).passes().caption(operand::<0>);
        /// The second operand.
        second: vector([0.0; 3]).key("vector").passes().caption(operand::<1>) if operation.operands().len() > 1;
        /// The third operand.
        third: vector([0.0; 3]).key("vector").passes().caption(operand::<2>) if operation.operands().len() > 2;
        /// What the vector is multiplied by; under Refract, the ratio of the refractive indices.
        scale: float(1.0).slider(0.0, 2.0).passes()
            .caption(|settings| (settings.choice("operation", Operation::Add) == Operation::Refract).then_some("IOR"))
            if matches!(operation, Operation::Scale | Operation::Refract);
    }
    outputs {
        /// The result.
        vector: vector() if !operation.gives_a_number();
        /// The result.
        value: float() if operation.gives_a_number();
    }
    |cx| {
        let result = operation.apply([vector, second, third], scale);
        (result, result.0[0])
    }
}
