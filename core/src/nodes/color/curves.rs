//! Blender's Float Curve, RGB Curves and Vector Curves.

use super::curve::{Curve, STEPS};
use crate::nodes::prelude::*;
use crate::nodes::{Context, CurvePoint, CurveSet, Settings};
use crate::program::Table;

choices! {
    enum Extend {
        Horizontal = "HORIZONTAL" "Extend Horizontal",
        Extrapolated = "EXTRAPOLATED" "Extend Extrapolated",
    }
}

impl CurveSet {
    /// The corners of the rectangle that editing keeps to.
    pub fn clip(self, settings: Settings<'_>) -> [[f32; 2]; 2] {
        [
            ["clip_min_x", "clip_min_y"].map(|key| settings.number(key, self.low)),
            ["clip_max_x", "clip_max_y"].map(|key| settings.number(key, 1.0)),
        ]
    }

    pub fn shape(self, settings: Settings<'_>, points: &[CurvePoint]) -> Curve {
        Curve::new(
            points,
            self.clip(settings).map(|[x, _]| x),
            settings.choice("extend", Extend::Extrapolated) == Extend::Extrapolated,
        )
    }

    /// A fourth curve acts first, on every channel.
    fn apply<'p, const N: usize>(
        self,
        cx: &Context<'_, 'p>,
        points: &[Vec<CurvePoint>],
        inputs: [Float<'p>; N],
        factor: Float<'p>,
    ) -> [Float<'p>; N] {
        let curves: Vec<_> = points.iter().map(|points| self.shape(cx.settings, points)).collect();
        let (low, high) = points
            .iter()
            .flatten()
            .fold((f32::MAX, f32::MIN), |(low, high), point| (low.min(point.x), high.max(point.x)));
        let entry = |step: usize| {
            let x = low + (high - low) * step as f32 / STEPS as f32;
            let x = curves.get(3).map_or(x, |combined| combined.at(x));
            std::array::from_fn(|channel| curves[channel.min(N - 1)].at(x))
        };
        let table = cx.table(Table::row((0..=STEPS).map(entry).collect()));
        let (low, steps_a_unit) = (cx.parameter(low), cx.parameter(STEPS as f32 / (high - low).max(1e-12)));
        let is_level = cx.settings.choice("extend", Extend::Extrapolated) == Extend::Horizontal;
        std::array::from_fn(|channel| {
            let place = (inputs[channel] - low) * steps_a_unit;
            let place = if is_level { place.clamp(0.0, STEPS as f32) } else { place };
            let step = place.floor().clamp(0.0, STEPS as f32 - 1.0);
            let [below, above] = [step, step + 1.0].map(|step| cx.builder.fetch(table, step, cx.literal(0.0))[channel]);
            inputs[channel].lerp(below.lerp(above, place - step), factor)
        })
    }
}

/// The three nodes differ only in what they act on.
macro_rules! curve_node {
    ($(#[doc = $help:literal])+ $id:ident($label:literal, $category:ident), $set:ident, $input:ident: $kind:ident($default:expr), |$apply:ident| $result:expr) => {
        node! {
            $(#[doc = $help])+
            $id($label, $category);
            settings {
                /// Click to add a point, and drag to move one.
                curves: curves($set);
                /// Beyond its end points, the curve stays level or keeps its slope.
                extend: choice(Extend::Extrapolated);
                /// Keeps the points inside the rectangle while editing.
                use_clip: flag(true).hidden();
                /// The left of the rectangle that the editor shows.
                clip_min_x: number($set.low).hidden();
                /// Its bottom.
                clip_min_y: number($set.low).hidden();
                /// Its right.
                clip_max_x: number(1.0).hidden();
                /// Its top.
                clip_max_y: number(1.0).hidden();
            }
            inputs {
                /// Fades the change in.
                factor: factor(1.0);
                /// What to look up, along the bottom of the graph.
                $input: $kind($default).passes();
            }
            outputs {
                /// The height of the curve there.
                $input: $kind();
            }
            |cx| {
                let $apply = |inputs| $set.apply(cx, &curves, inputs, factor);
                $result
            }
        }
    };
}

const FLOAT: CurveSet = CurveSet { channels: &["Value"], low: 0.0 };
const RGB: CurveSet = CurveSet { channels: &["R", "G", "B", "C"], low: 0.0 };
const XYZ: CurveSet = CurveSet { channels: &["X", "Y", "Z"], low: -1.0 };

curve_node! {
    /// Reshapes a number along a curve: the profile of a bevel, or of a hill.
    float_curve("Float Curve", Converter), FLOAT, value: float(1.0), |apply| apply([value])[0]
}

curve_node! {
    /// Reshapes a color's tones, all together (C) or one channel at a time.
    rgb_curves("RGB Curves", Color), RGB, color: color([1.0; 3]), |apply| Vector(apply(color.0))
}

curve_node! {
    /// Reshapes each axis of a vector along a curve.
    vector_curves("Vector Curves", Vector), XYZ, vector: vector([0.0; 3]), |apply| Vector(apply(vector.0))
}
