//! The Blur node.

use std::f32::consts::PI;

use super::gaussian::Gaussian;
use crate::nodes::data_type::{DataType, either_output};
use crate::raster::{Filter, FilterRun, Places, Plane, SurfaceFilter};

choices! {
    enum Spread {
        Gaussian = "GAUSSIAN" "Gaussian",
        Directional = "DIRECTIONAL" "Directional",
    }
}

node! {
    /// Softens a pattern all round, or smears it along one direction. A wide blur is as quick as a narrow one.
    blur("Blur", Filter).alias("Soften").alias("Non-Uniform Blur").alias("Variable Blur")
        .alias_with("Streaks", [("mode", "DIRECTIONAL".into())]);
    settings {
        /// What kind of value is blurred.
        data_type: choice(DataType::Float).label("Type");
        /// All round, or along Angle alone.
        mode: choice(Spread::Gaussian);
    }
    inputs {
        /// The pattern to blur.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to blur.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How far it spreads, in UV units: twice the standard deviation. Link a map to blur some parts more.
        radius: float(0.02).range(0.0, 1.0).slider(0.0, 0.2);
        /// The direction to smear along. 0 is from side to side.
        angle: float(0.0).angle() if mode == Spread::Directional;
    }
    outputs {
        /// The blurred pattern.
        result: float() if data_type == DataType::Float;
        /// The blurred pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let angle = (mode == Spread::Directional).then(|| cx.uniform_value(angle, "Angle") % PI);
        let channels = data_type.channels(input, color);
        either_output(&match radius.now() {
            Some(_) => cx.filtered_channels(&channels, Gaussian { angle, ..Gaussian::all_round(cx, radius) }),
            None => cx.filtered_beside(&channels, &[radius], VariableBlur { angle }),
        })
    }
}

/// Its last plane holds the radius. Each texel is mixed from two in a stack of Gaussians whose radius doubles.
#[derive(Debug)]
struct VariableBlur {
    angle: Option<f32>,
}

impl VariableBlur {
    /// `texel` is the length of a texel's side.
    fn stacked(&self, mut planes: Vec<Plane>, texel: f32, blur: impl Fn(Gaussian, Plane) -> Plane) -> Vec<Plane> {
        let Some(mut radii) = planes.pop() else { return planes };
        radii.values.iter_mut().for_each(|radius| *radius = radius.clamp(0.0, 1.0));
        let levels = levels_for(&radii, texel);
        let mixed = |plane: Plane| {
            let mut result = plane.clone();
            for (narrower, radius) in std::iter::once(0.0).chain(levels.iter().copied()).zip(levels.iter().copied()) {
                let level = blur(Gaussian { angle: self.angle, ..Gaussian::of_radius(radius) }, plane.clone());
                for ((value, blurred), wanted) in result.values.iter_mut().zip(level.values).zip(&radii.values) {
                    // This share gives the mixture the variance that is wanted.
                    let share = (wanted * wanted - narrower * narrower) / (radius * radius - narrower * narrower);
                    *value += (blurred - *value) * share.clamp(0.0, 1.0);
                }
            }
            result
        };
        planes.into_iter().map(mixed).collect()
    }
}

/// The powers of two that span the radii, from narrow to wide. They are the same at any size, down to a texel.
fn levels_for(radii: &Plane, texel: f32) -> Vec<f32> {
    let least = radii.values.iter().copied().fold(1.0, f32::min);
    let greatest = radii.values.iter().copied().fold(0.0, f32::max);
    let halving = std::iter::successors(Some(1f32), |radius| Some(radius / 2.0));
    let mut levels: Vec<_> = halving.take_while(|&radius| radius > (least / 2.0).max(texel / 2.0).max(1e-6)).collect();
    levels.retain(|&radius| radius < greatest * 2.0);
    levels.reverse();
    levels
}

impl Filter for VariableBlur {
    fn apply(&self, planes: Vec<Plane>, run: FilterRun<'_>) -> Vec<Plane> {
        let texel = 1.0 / planes[0].width.max(planes[0].height()) as f32;
        self.stacked(
            planes,
            texel,
            |gaussian, plane| if (run.is_cancelled)() { plane } else { gaussian.blurred(plane) },
        )
    }
}

impl SurfaceFilter for VariableBlur {
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        self.stacked(planes, places.texel_length(), |gaussian, plane| gaussian.blurred_on_model(plane, places))
    }
}
