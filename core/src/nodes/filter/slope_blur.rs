//! The Slope Blur node.
//!
//! From each texel a path climbs the guide in small steps, and the pattern is read at each. Neighbouring paths share most
//! of their way, so one stage walks a few steps from every texel, and the next hops along those walks. That takes a
//! third of the reads. The stages are ordinary programs, and run on either back end.

use crate::nodes::data_type::{DataType, either_output};
use crate::nodes::planar::whole_count;
use crate::nodes::prelude::*;
use crate::nodes::texture::noise::clouds;
use crate::program::RasterId;
use crate::surface::UvSquare;

const MOST_STEPS: f32 = 128.0;
/// No walk has more steps than this, and no path has more hops.
const MOST_ROUNDS: u32 = 20;
/// Half the span over which the guide's slope is measured, in UV units. It is the same at any size, as the slope must be.
const SLOPE_STEP: f32 = 1.0 / 512.0;

choices! {
    enum Gather {
        Mean = "MEAN" "Mean",
        Min = "MIN" "Minimum",
        Max = "MAX" "Maximum",
    }
}

node! {
    /// Drags a pattern down the slopes of a guide. Minimum chips edges, Maximum swells them, and Mean smears.
    slope_blur("Slope Blur", Filter)
        .alias_with("Chip Edges", [("mode", "MIN".into())])
        .alias_with("Swell", [("mode", "MAX".into())]);
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
        /// What is kept of the values along the way.
        mode: choice(Gather::Mean);
    }
    inputs {
        /// The pattern to drag.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to drag.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// The relief that it slides down. Unlinked, it is a cloudy noise.
        guide: linked_float(0.0);
        /// How far it slides, in UV units, where the guide falls by 1 in a tenth of the tile. Below 0, it climbs.
        strength: float(0.03).slider(-0.1, 0.1);
        /// How many times the pattern and the slope are read on the way. Few leave ghosts of the edges.
        steps: whole(32).range(1.0, MOST_STEPS).slider(1.0, 64.0);
    }
    outputs {
        /// The dragged pattern.
        result: float() if data_type == DataType::Float;
        /// The dragged pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let guide = guide.unwrap_or_else(|| clouds(cx));
        let steps = whole_count(steps).min(MOST_STEPS);
        let channels = data_type.channels(input, color);
        let slide = Slide { gather: mode, guide, strength, steps };
        either_output(&cx.on_uv_square(channels.clone(), |square| slide.of(square, &channels)))
    }
}

struct Slide<'p> {
    gather: Gather,
    guide: Float<'p>,
    strength: Float<'p>,
    steps: Float<'p>,
}

/// For each texel, a stretch of the path that starts there.
struct Stretches<'a> {
    /// The way from its start to its end.
    way: &'a [RasterId],
    /// What has been gathered of each channel along it.
    gathered: &'a [RasterId],
}

impl<'p> Slide<'p> {
    fn of(&self, square: UvSquare<'_, 'p>, channels: &[Float<'p>]) -> Result<Vec<Float<'p>>, String> {
        let walk_steps = (self.steps * 0.5).sqrt().floor().max(1.0);
        let hops = whole_count(self.steps / walk_steps);
        let inputs = square.rasters(&[&[self.guide], channels].concat())?;

        let square = square.once_a_texel();
        let step = square.rasters(&step_up(square, inputs[0], self.strength / (walk_steps * hops)))?;
        let walk =
            square.rasters(&self.joined(square, Stretches { way: &step, gathered: &inputs[1..] }, walk_steps))?;
        let path = self.joined(square, Stretches { way: &walk[..2], gathered: &walk[2..] }, hops);
        Ok(square.rasters(&path[2..])?.into_iter().map(|raster| square.read(raster)).collect())
    }

    /// `count` stretches end to end: the way along u and v, and then each channel.
    fn joined(&self, square: UvSquare<'_, 'p>, stretches: Stretches<'_>, count: Float<'p>) -> Vec<Float<'p>> {
        let builder = count.origin();
        let [u, v] = square.uv();
        let channels = stretches.gathered.len();
        let stretch_from = |start: [Float<'p>; 2]| {
            let way = [0, 1].map(|axis| builder.sample(stretches.way[axis], start));
            (way, Vector::from_fn(|channel| builder.sample(stretches.gathered[channel % channels], start)))
        };
        let append = |_, [du, dv, so_far @ ..]: [Float<'p>; 5]| {
            let (way, values) = stretch_from([u + du, v + dv]);
            let Vector([red, green, blue]) = Vector(so_far).zip(values, |so_far, value| match self.gather {
                Gather::Mean => so_far + value,
                Gather::Min => so_far.min(value),
                Gather::Max => so_far.max(value),
            });
            [du + way[0], dv + way[1], red, green, blue]
        };
        let ([du, dv], Vector([red, green, blue])) = stretch_from([u, v]);
        let [du, dv, gathered @ ..] = builder.repeat(count - 1.0, MOST_ROUNDS, [du, dv, red, green, blue], append);
        let gathered = gathered.map(|value| if self.gather == Gather::Mean { value / count } else { value });
        [&[du, dv], &gathered[..channels]].concat()
    }
}

/// One step of the path. A pattern moves down the slope if it is looked up higher on it.
fn step_up<'p>(square: UvSquare<'_, 'p>, guide: RasterId, strength: Float<'p>) -> [Float<'p>; 2] {
    let [u, v] = square.uv();
    let height_at = |du: f32, dv: f32| u.origin().sample(guide, [u + du, v + dv]);
    let rises = [[SLOPE_STEP, 0.0], [0.0, SLOPE_STEP]].map(|[du, dv]| height_at(du, dv) - height_at(-du, -dv));
    rises.map(|rise| rise * (strength * (0.05 / SLOPE_STEP)))
}
