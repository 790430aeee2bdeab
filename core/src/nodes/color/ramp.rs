//! Blender's Color Ramp. Like Cycles, it shades from a table and never from the stops themselves.

use super::channels::ColorMode;
use crate::kernels::Scalar;
use crate::nodes::prelude::*;
use crate::nodes::{Settings, Stop};
use crate::program::Table;

/// The table has one entry more than this.
const STEPS: usize = 256;

choices! {
    enum Interpolation {
        Ease = "EASE" "Ease",
        Cardinal = "CARDINAL" "Cardinal",
        Linear = "LINEAR" "Linear",
        BSpline = "B_SPLINE" "B-Spline",
        Constant = "CONSTANT" "Constant",
    }
}

choices! {
    enum HuePath {
        Near = "NEAR" "Near",
        Far = "FAR" "Far",
        Clockwise = "CW" "Clockwise",
        CounterClockwise = "CCW" "Counter-Clockwise",
    }
}

node! {
    /// Turns a number into a color along a gradient. Two stops close together make a sharp mask.
    color_ramp("Color Ramp", Color).alias("Gradient Map");
    settings {
        /// The color model in which the stops are blended.
        color_mode: choice(ColorMode::Rgb);
        /// The shape of the blend between stops.
        interpolation: choice(Interpolation::Linear) if color_mode == ColorMode::Rgb;
        /// Which way round the color wheel the hue goes.
        hue_interpolation: choice(HuePath::Near).label("Hue Path") if color_mode != ColorMode::Rgb;
        /// The colors, and where each lies between 0 and 1.
        stops: stops();
    }
    inputs {
        /// Where on the gradient to look: 0 is the left end and 1 the right.
        factor: factor(0.5).passes().with_histogram();
    }
    outputs {
        /// The gradient's color there.
        color: color();
        /// The gradient's alpha there.
        alpha: float();
    }
    |cx| {
        let ramp = Ramp::new(cx.settings);
        let table = cx.table(Table::row((0..=STEPS).map(|step| ramp.color_at(step as f32 / STEPS as f32)).collect()));
        let place = factor.saturate() * STEPS as f32;
        let [below, above] = [place.floor(), place.floor() + 1.0].map(|step| cx.builder.fetch(table, step, cx.literal(0.0)));
        let [red, green, blue, alpha] = match interpolation {
            Interpolation::Constant => below,
            _ => [0, 1, 2, 3].map(|channel| below[channel].lerp(above[channel], place.fract())),
        };
        (Vector([red, green, blue]), alpha)
    }
}

/// The gradient that a Color Ramp's settings describe.
pub struct Ramp {
    /// By position.
    stops: Vec<Stop>,
    mode: ColorMode,
    interpolation: Interpolation,
    hue_path: HuePath,
}

impl Ramp {
    pub fn new(settings: Settings<'_>) -> Self {
        let mut stops = settings.stops("stops");
        stops.sort_by(|a, b| a.position.total_cmp(&b.position));
        let mode = settings.choice("color_mode", ColorMode::Rgb);
        let interpolation = match mode {
            ColorMode::Rgb => settings.choice("interpolation", Interpolation::Linear),
            _ => Interpolation::Linear,
        };
        Self { stops, mode, interpolation, hue_path: settings.choice("hue_interpolation", HuePath::Near) }
    }

    /// Linear RGB and alpha.
    pub fn color_at(&self, x: f32) -> [f32; 4] {
        let first = self.stops[0];
        let last = self.stops[self.stops.len() - 1];
        let is_spline = matches!(self.interpolation, Interpolation::Cardinal | Interpolation::BSpline);
        if self.stops.len() == 1 || !is_spline && x <= first.position {
            return first.color;
        }
        if !is_spline && x >= last.position {
            return last.color;
        }
        let next = self.stops.partition_point(|stop| stop.position <= x);
        let start = next.checked_sub(1).map_or(0.0, |index| self.stops[index].position);
        let end = self.stops.get(next).map_or(1.0, |stop| stop.position);
        let t = Scalar(x - start).safe_div(Scalar(end - start));
        let colors =
            [0, 1, 2, 3].map(|i| self.stops[(next + i).saturating_sub(2).min(self.stops.len() - 1)].color.map(Scalar));
        let mut blended = [0, 1, 2, 3].map(|channel| self.interpolate(colors.map(|color| color[channel]), t));
        if self.mode != ColorMode::Rgb {
            blended[..3].copy_from_slice(&self.through_hues(colors[1], colors[2], t));
        }
        blended.map(|channel| channel.0)
    }

    fn interpolate(&self, [before, left, right, after]: [Scalar; 4], t: Scalar) -> Scalar {
        let s = t.one_minus();
        match self.interpolation {
            Interpolation::Constant => left,
            Interpolation::Linear => left.lerp(right, t),
            Interpolation::Ease => left.lerp(right, t.ease()),
            Interpolation::Cardinal => {
                (left.lerp(right, t.ease()) + t * s * (s * (right - before) - t * (after - left)) * 0.71).saturate()
            }
            Interpolation::BSpline => {
                let inner = |t: Scalar| t * t * (t * 3.0 - 6.0) + 4.0;
                ((s * s * s * before + inner(t) * left + inner(s) * right + t * t * t * after) / 6.0).saturate()
            }
        }
    }

    fn through_hues(&self, left: [Scalar; 4], right: [Scalar; 4], t: Scalar) -> [Scalar; 3] {
        let [mut left, mut right] =
            [left, right].map(|[red, green, blue, _]| self.mode.channels_of([red, green, blue]));
        let rise = (right[0] - left[0]).0;
        let wraps = match self.hue_path {
            HuePath::Near => rise.abs() > 0.5,
            HuePath::Far => rise.abs() < 0.5,
            HuePath::Clockwise => rise < 0.0,
            HuePath::CounterClockwise => rise > 0.0,
        };
        if wraps {
            let lower = if rise > 0.0 { &mut left[0] } else { &mut right[0] };
            lower.0 += 1.0;
        }
        let mut blended = [0, 1, 2].map(|i| left[i].lerp(right[i], t));
        blended[0] = blended[0].fract();
        self.mode.rgb_of(blended)
    }
}
