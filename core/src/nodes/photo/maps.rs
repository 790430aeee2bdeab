//! The Photo to Maps node. It takes dark for deep, which holds for most rough things in an even light.

use crate::nodes::filter::distribution::Distribution;
use crate::nodes::filter::gaussian::Gaussian;
use crate::nodes::prelude::*;
use crate::nodes::vector::bump::tilted;
use crate::nodes::{Context, Signal};
use crate::surface::Bump;

/// The radii of the blurs that part the grain from the fine relief, that from the medium, and so on. What is wider than
/// the last is taken as light, and not as relief.
const BAND_EDGES: [f32; 4] = [0.0015, 0.008, 0.04, 0.2];

node! {
    /// Guesses the height, the normal and the roughness of a surface from its photo. Make the photo tile first.
    photo_to_maps("Photo to Maps", Filter).alias("Bitmap to Material").alias("Image to Material").alias("Height from Photo");
    settings {
        /// Takes bright for deep, as for a wall whose mortar is paler than its bricks.
        invert: flag(false);
    }
    inputs {
        /// The photo.
        photo: color([0.5; 3]).hide_value().passes_if(|_, output| output == 0);
        /// How much the large forms count in the height.
        large: factor(0.7);
        /// How much the forms of middling size count.
        medium: factor(0.7);
        /// How much the fine detail counts.
        fine: factor(0.35);
        /// How high a Height of 1 stands in the Normal, as a Bump's Distance does. The plane is 2 wide.
        distance: float(0.03).positive(0.1);
        /// The roughness halfway up.
        roughness: factor(0.75);
        /// How much rougher the hollows are than the tops, which are worn smooth.
        polish: float(0.3).slider(-1.0, 1.0);
        /// How much of the shade in the hollows is taken out of the color, for the renderer to put back.
        remove_shade: factor(0.35);
    }
    outputs {
        /// The base color.
        color: color();
        /// The relief, from 0 to 1.
        height: float();
        /// The normal of that relief, for a shader's Normal input.
        normal: normal();
        /// The roughness.
        roughness: float();
    }
    |cx| {
        let bands = Bands::of(cx, photo);
        let relief = bands.fine * fine + bands.medium * medium + bands.large * large;
        let height = cx.or_fail(filling_the_range(cx, if invert { -relief } else { relief }), relief);
        let [strength, filter_width] = [1.0, 0.1].map(|value| cx.literal(value));
        let normal = tilted(cx.surface, Bump { height, normal: cx.surface.shading_normal, strength, distance, filter_width });
        let shade = if invert { cx.literal(0.0) } else { (bands.fine + bands.medium).min(0.0) };
        let roughness = (roughness + (-height + 0.5) * polish + bands.grain.abs() * polish.abs() * 0.3).saturate();
        ((photo * (-shade * remove_shade).exp2()).saturated(), height, normal, roughness)
    }
}

/// The photo's brightness at each scale, in stops. So a dark photo gives the same relief as a bright one.
struct Bands<'p> {
    grain: Float<'p>,
    fine: Float<'p>,
    medium: Float<'p>,
    large: Float<'p>,
}

impl<'p> Bands<'p> {
    fn of(cx: &Context<'_, 'p>, photo: Vector<'p>) -> Self {
        /// Keeps the noise in black shadows from becoming deep pits.
        const FLARE: f32 = 0.01;

        let stops = (Signal::color(photo).to_float().max(0.0) + FLARE).log2();
        let blurs = BAND_EDGES.map(|radius| cx.filtered([stops], Gaussian::of_radius(radius))[0]);
        let [fine, medium, large] = [0, 1, 2].map(|band| blurs[band] - blurs[band + 1]);
        Self { grain: stops - blurs[0], fine, medium, large }
    }
}

/// Nearly all of it lies from 0.1 to 0.9, and the rest is eased in so that no peak is cut off.
fn filling_the_range<'p>(cx: &Context<'_, 'p>, relief: Float<'p>) -> Result<Float<'p>, String> {
    let distribution = Distribution::over_surface(cx, relief)?;
    let [low, high] = [0.02, 0.98].map(|share| distribution.quantile(relief.lift(share)));
    let centred = (relief - (low + high) * 0.5).safe_div(high - low) * 2.6;
    Ok(centred / (centred * centred + 1.0).sqrt() * 0.5 + 0.5)
}
