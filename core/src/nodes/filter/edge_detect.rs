//! The Edge Detect node.

use super::contour::{Contour, DistanceTo};
use super::gaussian::Gaussian;
use crate::nodes::Context;
use crate::nodes::prelude::*;

choices! {
    enum Edges {
        Jumps = "JUMPS" "Between Flat Pieces",
        Contrast = "CONTRAST" "By Contrast",
    }
}

node! {
    /// Draws lines where a pattern changes: grout between cells that each have one grey, or the edges in a picture.
    edge_detect("Edge Detect", Filter).alias("Outline").alias("Grout").alias_with("Sobel", [("mode", "CONTRAST".into())]);
    settings {
        /// Lines of even width wherever it jumps, or soft lines that are as bright as the change is great.
        mode: choice(Edges::Jumps);
    }
    inputs {
        /// The pattern.
        input: float(0.0).hide_value().passes();
        /// How wide the lines are, in UV units.
        width: float(0.01).positive(0.1);
        /// A smaller jump than this is no edge.
        tolerance: float(0.001).range(0.0, 1.0).slider(0.0, 0.2) if mode == Edges::Jumps;
    }
    outputs {
        /// 1 on the lines.
        edges: float();
        /// 1 between the lines.
        pieces: float();
        /// How far each point lies from the side of the nearest line, in UV units. It is negative on the line.
        distance: float() if mode == Edges::Jumps;
    }
    |cx| match mode {
        Edges::Jumps => {
            let contour = Contour::Jumps(cx.uniform_value(tolerance, "Tolerance").max(0.0));
            let distance = cx.filtered([input], DistanceTo(contour))[0] - width * 0.5;
            (distance.less(0.0).0, distance.at_least(0.0).0, distance)
        }
        Edges::Contrast => {
            let edges = contrast(cx, input, cx.uniform_value(width, "Width"));
            (edges, edges.one_minus(), edges)
        }
    }
}

/// Twice the standard deviation nearby, which is 1 on a step from 0 to 1.
fn contrast<'p>(cx: &Context<'_, 'p>, pattern: Float<'p>, width: f32) -> Float<'p> {
    let [mean, mean_square] = cx.filtered([pattern, pattern * pattern], Gaussian::of_radius(width / 2.0));
    ((mean_square - mean * mean).max(0.0).sqrt() * 2.0).min(1.0)
}
