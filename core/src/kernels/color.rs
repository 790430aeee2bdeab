//! Color models and the sRGB curve. Hues outside 0 to 1 do not wrap, as in Blender.

use super::{Mask, Real};

/// Hue, and the largest and smallest channel.
fn hue_and_extremes<R: Real>([red, green, blue]: [R; 3]) -> (R, R, R) {
    let most = red.max(green).max(blue);
    let least = red.min(green).min(blue);
    let spread = most - least;
    let sixths = red.equals(most).select(
        (green - blue) / spread,
        green.equals(most).select((blue - red) / spread + 2.0, (red - green) / spread + 4.0),
    );
    let hue = sixths / 6.0;
    (spread.equals(0.0).select(0.0, hue.less(0.0).select(hue + 1.0, hue)), most, least)
}

/// The fully saturated color of a hue.
fn pure<R: Real>(hue: R) -> [R; 3] {
    let sixths = hue * 6.0;
    [(sixths - 3.0).abs() - 1.0, -(sixths - 2.0).abs() + 2.0, -(sixths - 4.0).abs() + 2.0].map(R::saturate)
}

pub fn hsv_from_rgb<R: Real>(rgb: [R; 3]) -> [R; 3] {
    let (hue, most, least) = hue_and_extremes(rgb);
    let saturation = (most - least).safe_div(most);
    [saturation.equals(0.0).select(0.0, hue), saturation, most]
}

pub fn rgb_from_hsv<R: Real>([hue, saturation, value]: [R; 3]) -> [R; 3] {
    let in_range = hue.at_least(0.0) & hue.at_most(1.0);
    let inside = pure(hue);
    let outside = [hue.lift(1.0), hue.lift(0.0), (hue * 6.0).fract().one_minus()];
    [0, 1, 2].map(|i| value * saturation.mul_add(in_range.select(inside[i], outside[i]) - 1.0, 1.0))
}

pub fn hsl_from_rgb<R: Real>(rgb: [R; 3]) -> [R; 3] {
    let (hue, most, least) = hue_and_extremes(rgb);
    let lightness = ((most + least) * 0.5).min(1.0);
    let span = lightness.greater(0.5).select(-most - least + 2.0, most + least);
    [hue, most.equals(least).select(0.0, (most - least) / span), lightness]
}

pub fn rgb_from_hsl<R: Real>([hue, saturation, lightness]: [R; 3]) -> [R; 3] {
    let chroma = saturation * (lightness * 2.0 - 1.0).abs().one_minus();
    pure(hue).map(|channel| chroma.mul_add(channel - 0.5, lightness))
}

pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { linear.powf(1.0 / 2.4) * 1.055 - 0.055 }
}

pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded < 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}
