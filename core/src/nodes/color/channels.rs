//! Between a color and its channels.

use crate::kernels::color::{hsl_from_rgb, hsv_from_rgb, rgb_from_hsl, rgb_from_hsv};
use crate::nodes::prelude::*;
use crate::nodes::{Settings, Signal};

choices! {
    pub enum ColorMode {
        Rgb = "RGB" "RGB",
        Hsv = "HSV" "HSV",
        Hsl = "HSL" "HSL",
    }
}

impl ColorMode {
    pub fn channels_of<R: Real>(self, rgb: [R; 3]) -> [R; 3] {
        match self {
            Self::Rgb => rgb,
            Self::Hsv => hsv_from_rgb(rgb),
            Self::Hsl => hsl_from_rgb(rgb),
        }
    }

    pub fn rgb_of<R: Real>(self, channels: [R; 3]) -> [R; 3] {
        match self {
            Self::Rgb => channels,
            Self::Hsv => rgb_from_hsv(channels),
            Self::Hsl => rgb_from_hsl(channels),
        }
    }
}

fn channel<const INDEX: usize>(settings: Settings<'_>) -> Option<&'static str> {
    let names = [["Red", "Green", "Blue"], ["Hue", "Saturation", "Value"], ["Hue", "Saturation", "Lightness"]];
    Some(names[settings.choice("mode", ColorMode::Rgb) as usize][INDEX])
}

node! {
    /// Splits a color into three numbers.
    separate_color("Separate Color", Color).alias("Separate RGB");
    settings {
        /// Red, green and blue; or hue and saturation with value or lightness.
        mode: choice(ColorMode::Rgb);
    }
    inputs {
        /// The color to split.
        color: color([0.8; 3]).passes();
    }
    outputs {
        /// The first channel.
        red: float().caption(channel::<0>);
        /// The second channel.
        green: float().caption(channel::<1>);
        /// The third channel.
        blue: float().caption(channel::<2>);
    }
    |cx| mode.channels_of(color.0).into()
}

node! {
    /// Builds a color from three numbers.
    combine_color("Combine Color", Color).alias("Combine RGB");
    settings {
        /// Red, green and blue; or hue and saturation with value or lightness.
        mode: choice(ColorMode::Rgb);
    }
    inputs {
        /// The first channel.
        red: factor(0.0).passes().caption(channel::<0>);
        /// The second channel.
        green: factor(0.0).passes().caption(channel::<1>);
        /// The third channel.
        blue: factor(0.0).passes().caption(channel::<2>);
    }
    outputs {
        /// The color.
        color: color();
    }
    |cx| Vector(mode.rgb_of([red, green, blue]))
}

node! {
    /// How bright a color looks. A link from a color to a number does the same.
    rgb_to_bw("RGB to BW", Color).alias("Greyscale").alias("Luminance");
    inputs {
        /// The color.
        color: color([0.5; 3]).passes();
    }
    outputs {
        /// Its luminance.
        val: float();
    }
    |cx| Signal::color(color).to_float()
}
