//! From a picture's values to what the screen shows.

use eframe::egui::{Color32, ColorImage};
use noiseloom_core::compile::{Channels, Target};
use noiseloom_core::eval::Picture;
use noiseloom_core::material::Content;

use crate::editor::widgets::{Histogram, display_color};

/// How values are shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    /// One of red, green and blue alone, in grey.
    pub channel: Option<usize>,
    /// Red where a value is above 1, and blue where one is below 0.
    pub marks_out_of_range: bool,
}

/// One target of a picture, with its values as a file would hold them.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub picture: &'a Picture,
    pub channels: Channels,
}

impl<'a> Layer<'a> {
    pub fn new(picture: &'a Picture, mut channels: Channels) -> Self {
        if channels.is_normal {
            channels.content = Content::Normal;
        }
        Self { picture, channels }
    }

    pub fn value(&self, index: usize) -> [f32; 3] {
        let value = self.picture.texel(self.channels.outputs, index);
        if self.channels.content == Content::Normal {
            (glam::Vec3::from(value).normalize_or_zero() * 0.5 + 0.5).into()
        } else {
            value
        }
    }

    pub fn values(&self) -> impl Iterator<Item = [f32; 3]> {
        (0..(self.picture.width * self.picture.height) as usize).map(|index| self.value(index))
    }

    /// Of one channel, or else of the number that a link would convert the value to.
    pub fn histogram(&self, channel: Option<usize>) -> Histogram {
        let weights = if self.channels.content == Content::Color {
            glam::vec3(0.2126, 0.7152, 0.0722)
        } else {
            glam::Vec3::splat(1.0 / 3.0)
        };
        Histogram::of(
            self.values().map(|value| channel.map_or_else(|| weights.dot(value.into()), |channel| value[channel])),
        )
    }

    /// The least and the greatest value.
    pub fn extremes(&self) -> [f32; 2] {
        self.values().flatten().fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
    }

    /// `range` holds the values that show as black and as white.
    pub fn image(&self, look: Look, [low, high]: [f32; 2]) -> ColorImage {
        let pixel = |value: [f32; 3]| {
            let value = look.channel.map_or(value, |channel| [value[channel]; 3]);
            match value.map(|channel| (channel - low) / (high - low)) {
                _ if look.marks_out_of_range && value.iter().any(|&channel| channel > 1.000_01) => {
                    Color32::from_rgb(255, 40, 40)
                }
                _ if look.marks_out_of_range && value.iter().any(|&channel| channel < -0.000_01) => {
                    Color32::from_rgb(40, 90, 255)
                }
                scaled if self.channels.content == Content::Color => display_color(scaled),
                [red, green, blue] => Color32::from_rgb(
                    (red * 255.0 + 0.5) as u8,
                    (green * 255.0 + 0.5) as u8,
                    (blue * 255.0 + 0.5) as u8,
                ),
            }
        };
        ColorImage::new([self.picture.width as usize, self.picture.height as usize], self.values().map(pixel).collect())
    }
}

/// Heights are in units, and mostly tiny, so they are stretched from black to white.
pub fn shown_range(target: &Target, extremes: [f32; 2]) -> [f32; 2] {
    if target.is_stretched() && extremes[0] < extremes[1] { extremes } else { [0.0, 1.0] }
}
