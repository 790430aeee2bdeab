//! The blend modes of the Mix node.

use crate::kernels::color::{hsv_from_rgb, rgb_from_hsv};
use crate::nodes::prelude::*;

choices! {
    pub enum Blend {
        Mix = "MIX" "Mix",
        Darken = "DARKEN" "Darken",
        Multiply = "MULTIPLY" "Multiply",
        Burn = "BURN" "Color Burn",
        Lighten = "LIGHTEN" "Lighten",
        Screen = "SCREEN" "Screen",
        Dodge = "DODGE" "Color Dodge",
        Add = "ADD" "Add",
        Overlay = "OVERLAY" "Overlay",
        SoftLight = "SOFT_LIGHT" "Soft Light",
        LinearLight = "LINEAR_LIGHT" "Linear Light",
        Difference = "DIFFERENCE" "Difference",
        Exclusion = "EXCLUSION" "Exclusion",
        Subtract = "SUBTRACT" "Subtract",
        Divide = "DIVIDE" "Divide",
        Hue = "HUE" "Hue",
        Saturation = "SATURATION" "Saturation",
        Color = "COLOR" "Color",
        Value = "VALUE" "Value",
    }
}

impl Blend {
    pub fn apply<'p>(self, a: Vector<'p>, b: Vector<'p>, t: Float<'p>) -> Vector<'p> {
        let toward = |full: &dyn Fn(Float<'p>, Float<'p>) -> Float<'p>| a.lerp(a.zip(b, full), t);
        let screen = |a: Float<'p>, b: Float<'p>| a.one_minus() * b.one_minus();
        let blended = match self {
            Self::Mix => a.lerp(b, t),
            Self::Darken => toward(&|a, b| a.min(b)),
            Self::Lighten => toward(&|a, b| a.max(b)),
            Self::Add => toward(&|a, b| a + b),
            Self::Subtract => toward(&|a, b| a - b),
            Self::Multiply => toward(&|a, b| a * b),
            Self::Divide => toward(&|a, b| b.equals(0.0).select(a, a / b)),
            Self::Screen => toward(&|a, b| screen(a, b).one_minus()),
            Self::Overlay => toward(&|a, b| a.less(0.5).select(a * b * 2.0, (screen(a, b) * 2.0).one_minus())),
            Self::SoftLight => toward(&|a, b| a * a + a * b * a.one_minus() * 2.0),
            Self::LinearLight => a.zip(b, |a, b| t.mul_add(b.mul_add(2.0, -1.0), a)),
            Self::Difference => toward(&|a, b| (a - b).abs()),
            Self::Exclusion => toward(&|a, b| a + b - a * b * 2.0).map(|channel| channel.max(0.0)),
            Self::Burn => a.zip(b, |a, b| {
                let divisor = t.lift(1.0).lerp(b, t);
                divisor.at_most(0.0).select(0.0, (a.one_minus() / divisor).one_minus().saturate())
            }),
            Self::Dodge => a.zip(b, |a, b| {
                let divisor = (t * b).one_minus();
                a.equals(0.0).select(0.0, divisor.at_most(0.0).select(1.0, (a / divisor).min(1.0)))
            }),
            Self::Hue | Self::Saturation | Self::Color | Self::Value => self.in_hsv(a, b, t),
        };
        // Cycles skips the node at a constant factor of 0. That shows in these modes, where A is negative.
        if t.is_uniform() && matches!(self, Self::Exclusion | Self::Saturation | Self::Value) {
            return Vector::select(t.equals(0.0), a, blended);
        }
        blended
    }

    fn in_hsv<'p>(self, a: Vector<'p>, b: Vector<'p>, t: Float<'p>) -> Vector<'p> {
        let [hue, saturation, value] = hsv_from_rgb(a.0);
        let [other_hue, other_saturation, other_value] = hsv_from_rgb(b.0);
        let rgb = |hsv| Vector(rgb_from_hsv(hsv));
        match self {
            Self::Value => rgb([hue, saturation, value.lerp(other_value, t)]),
            Self::Saturation => {
                Vector::select(saturation.equals(0.0), a, rgb([hue, saturation.lerp(other_saturation, t), value]))
            }
            _ => {
                let saturation = if self == Self::Color { other_saturation } else { saturation };
                Vector::select(other_saturation.equals(0.0), a, a.lerp(rgb([other_hue, saturation, value]), t))
            }
        }
    }
}
