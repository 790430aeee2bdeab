//! The Match Colors node, which matches histograms.

use super::as_one_picture;
use crate::nodes::Context;
use crate::nodes::filter::distribution::Distribution;
use crate::nodes::prelude::*;

node! {
    /// Gives a pattern the colors of a photo, each as often as the photo has it. The pattern may be grey.
    match_colors("Match Colors", Filter).alias("Color Match").alias("Histogram Match").alias("Color Transfer");
    inputs {
        /// The pattern. Its dark parts get the photo's dark colors.
        input: color([0.5; 3]).hide_value().passes();
        /// The photo to take the colors from. It need not tile.
        photo: color([0.5; 3]).hide_value();
        /// How far the colors change.
        amount: factor(1.0);
    }
    outputs {
        /// The pattern in the photo's colors.
        color: color();
    }
    |cx| input.lerp(cx.or_fail(matched(cx, input, photo), input), amount)
}

fn matched<'p>(cx: &Context<'_, 'p>, pattern: Vector<'p>, photo: Vector<'p>) -> Result<Vector<'p>, String> {
    let photo = as_one_picture(cx, photo);
    let mut matched = pattern;
    for (channel, of_photo) in matched.0.iter_mut().zip(photo.0) {
        let rank = Distribution::over_surface(cx, *channel)?.share_below(*channel);
        *channel = Distribution::over_square(cx.surface.uv_square()?, of_photo)?.quantile(rank);
    }
    Ok(matched)
}
