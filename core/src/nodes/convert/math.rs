//! Blender's Math node.

use std::f32::consts::PI;

use crate::nodes::Settings;
use crate::nodes::prelude::*;
use crate::program::Fitting;

choices! {
    pub enum Operation {
        Add = "ADD" "Add",
        Subtract = "SUBTRACT" "Subtract",
        Multiply = "MULTIPLY" "Multiply",
        Divide = "DIVIDE" "Divide",
        MultiplyAdd = "MULTIPLY_ADD" "Multiply Add",
        Power = "POWER" "Power",
        Logarithm = "LOGARITHM" "Logarithm",
        Sqrt = "SQRT" "Square Root",
        InverseSqrt = "INVERSE_SQRT" "Inverse Square Root",
        Absolute = "ABSOLUTE" "Absolute",
        Exponent = "EXPONENT" "Exponent",
        Minimum = "MINIMUM" "Minimum",
        Maximum = "MAXIMUM" "Maximum",
        LessThan = "LESS_THAN" "Less Than",
        GreaterThan = "GREATER_THAN" "Greater Than",
        Sign = "SIGN" "Sign",
        Compare = "COMPARE" "Compare",
        SmoothMin = "SMOOTH_MIN" "Smooth Minimum",
        SmoothMax = "SMOOTH_MAX" "Smooth Maximum",
        Round = "ROUND" "Round",
        Floor = "FLOOR" "Floor",
        Ceil = "CEIL" "Ceil",
        Trunc = "TRUNC" "Truncate",
        Fract = "FRACT" "Fraction",
        Modulo = "MODULO" "Truncated Modulo",
        FlooredModulo = "FLOORED_MODULO" "Floored Modulo",
        Wrap = "WRAP" "Wrap",
        Snap = "SNAP" "Snap",
        PingPong = "PINGPONG" "Ping-Pong",
        Sine = "SINE" "Sine",
        Cosine = "COSINE" "Cosine",
        Tangent = "TANGENT" "Tangent",
        Arcsine = "ARCSINE" "Arcsine",
        Arccosine = "ARCCOSINE" "Arccosine",
        Arctangent = "ARCTANGENT" "Arctangent",
        Arctan2 = "ARCTAN2" "Arctan2",
        Sinh = "SINH" "Hyperbolic Sine",
        Cosh = "COSH" "Hyperbolic Cosine",
        Tanh = "TANH" "Hyperbolic Tangent",
        Radians = "RADIANS" "To Radians",
        Degrees = "DEGREES" "To Degrees",
    }
}

impl Operation {
    /// What the operation calls each of its operands.
    fn operands(self) -> &'static [&'static str] {
        use Operation::*;
        match self {
            Add | Subtract | Multiply | Divide | Minimum | Maximum | Modulo | FlooredModulo => &["Value", "Value"],
            MultiplyAdd => &["Value", "Multiplier", "Addend"],
            Power => &["Base", "Exponent"],
            Logarithm => &["Value", "Base"],
            LessThan | GreaterThan => &["Value", "Threshold"],
            Compare => &["Value", "Value", "Epsilon"],
            SmoothMin | SmoothMax => &["Value", "Value", "Distance"],
            Wrap => &["Value", "Max", "Min"],
            Snap => &["Value", "Increment"],
            PingPong => &["Value", "Scale"],
            Arctan2 => &["Y", "X"],
            Radians => &["Degrees"],
            Degrees => &["Radians"],
            _ => &["Value"],
        }
    }

    /// Of the first operand, where the operation has one.
    fn period<'p>(self, b: Float<'p>, c: Float<'p>) -> Option<Float<'p>> {
        match self {
            Self::Sine | Self::Cosine => Some(b.lift(2.0 * PI)),
            Self::Tangent => Some(b.lift(PI)),
            Self::FlooredModulo => Some(b),
            Self::PingPong => Some(b * 2.0),
            Self::Wrap => Some(b - c),
            _ => None,
        }
    }

    /// The operations that cut space into cells. In a graph that tiles, a vector's axes must be cut together.
    pub fn on_lattice<'p>(self, point: &[Float<'p>], increments: &[Float<'p>]) -> Vec<Float<'p>> {
        let builder = point[0].origin();
        let each = |values: &[Float<'p>], change: &dyn Fn(Float<'p>, Float<'p>) -> Float<'p>| {
            values.iter().zip(increments).map(|(&value, &increment)| change(value, increment)).collect::<Vec<_>>()
        };
        match self {
            Self::Fract => each(&builder.lattice(point, Fitting::InStep).0, &|value, _| value.fract()),
            Self::Round => builder.cells(&each(point, &|value, _| value + 0.5)),
            Self::Ceil => each(&builder.cells(&each(point, &|value, _| -value)), &|cell, _| -cell),
            Self::Snap => each(&builder.cells(&each(point, &Real::safe_div)), &|cell, increment| increment * cell),
            _ => builder.cells(point),
        }
    }

    pub fn apply<'p>(self, [a, b, c]: [Float<'p>; 3]) -> Float<'p> {
        use Operation::*;
        let rounding = || {
            let overlap = (c - (a - b).abs()).max(0.0).safe_div(c);
            overlap * overlap * overlap * c * (1.0 / 6.0)
        };
        let other_leg = |sine: Float<'p>| (sine.one_minus() * (sine + 1.0)).sqrt();
        let a = self.period(b, c).map_or(a, |period| a.repeating_in_step(period));
        match self {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a.safe_div(b),
            MultiplyAdd => a.mul_add(b, c),
            Power => a.pow(b),
            Logarithm => (a.greater(0.0) & b.greater(0.0)).select(a.log2().safe_div(b.log2()), 0.0),
            Sqrt => a.max(0.0).sqrt(),
            InverseSqrt => a.greater(0.0).select(a.lift(1.0) / a.sqrt(), 0.0),
            Absolute => a.abs(),
            Exponent => a.exp(),
            Minimum => a.min(b),
            Maximum => a.max(b),
            LessThan => a.less(b).0,
            GreaterThan => a.greater(b).0,
            Sign => a.greater(0.0).0 - a.less(0.0).0,
            Compare => (a - b).abs().at_most(c.max(f32::EPSILON)).0,
            SmoothMin => a.min(b) - rounding(),
            SmoothMax => a.max(b) + rounding(),
            Round | Floor | Ceil | Snap | Fract => self.on_lattice(&[a], &[b])[0],
            Trunc => a.trunc(),

            // The truncated remainder changes sign at 0, and so cannot repeat.
            Modulo if a.wrapped().has_steps() => {
                a.drifts().select(FlooredModulo.apply([a, b.abs(), c]), a.repeating(b).remainder(b))
            }
            Modulo => a.remainder(b),
            FlooredModulo => b.equals(0.0).select(0.0, a - b * (a / b).floor()),
            Wrap => b.equals(c).select(c, a - (b - c) * ((a - c) / (b - c)).floor()),

            PingPong => b.equals(0.0).select(0.0, (((a - b) / (b * 2.0)).fract() * b * 2.0 - b).abs()),
            Sine => a.sin(),
            Cosine => a.cos(),
            Tangent => a.sin() / a.cos(),
            Arcsine => a.clamp(-1.0, 1.0).atan2(other_leg(a.clamp(-1.0, 1.0))),
            Arccosine => other_leg(a.clamp(-1.0, 1.0)).atan2(a.clamp(-1.0, 1.0)),
            Arctangent => a.atan2(1.0),
            Arctan2 => a.atan2(b),
            Sinh => (a.exp() - (-a).exp()) * 0.5,
            Cosh => (a.exp() + (-a).exp()) * 0.5,
            Tanh => (a.lift(2.0) / ((a * 2.0).min(80.0).exp() + 1.0)).one_minus(),
            Radians => a * (PI / 180.0),
            Degrees => a * (180.0 / PI),
        }
    }
}

fn operand<const INDEX: usize>(settings: Settings<'_>) -> Option<&'static str> {
    settings.choice("operation", Operation::Add).operands().get(INDEX).copied()
}

node! {
    /// Calculates with numbers: brighten with Add, mask with Multiply, cut out with Greater Than.
    math("Math", Converter);
    settings {
        /// What to calculate. Dividing by 0, and the like, gives 0.
        operation: choice(Operation::Add).title();
        /// Keeps the result between 0 and 1.
        use_clamp: flag(false).label("Clamp");
    }
    inputs {
        /// The first operand.
        value: float(0.5).passes().caption(operand::<0>);
        /// The second operand.
        second: float(0.5).key("value").passes().caption(operand::<1>) if operation.operands().len() > 1;
        /// The third operand.
        third: float(0.5).key("value").passes().caption(operand::<2>) if operation.operands().len() > 2;
    }
    outputs {
        /// The result.
        value: float();
    }
    |cx| {
        let result = operation.apply([value, second, third]);
        if use_clamp { result.saturate() } else { result }
    }
}
