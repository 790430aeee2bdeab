//! Averages jittered passes into one anti-aliased picture.

use std::sync::LazyLock;

use glam::{Vec2, Vec4};
use rayon::prelude::*;

/// The sum of the passes so far, in linear light and with alpha premultiplied.
pub struct Film {
    pub width: u32,
    pub height: u32,
    pub passes: u32,
    sums: Vec<Vec4>,
}

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| crate::kernels::color::linear_from_srgb(code as f32 / 255.0)));

impl Film {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, passes: 0, sums: vec![Vec4::ZERO; (width * height) as usize] }
    }

    /// Where in its pixel the next pass samples, from −½ to ½: Roberts' sequence, which stays even at every length.
    pub(super) fn jitter(&self) -> Vec2 {
        (Vec2::new(0.754_877_7, 0.569_840_3) * self.passes as f32 + 0.5).fract() - 0.5
    }

    /// Rows of sRGB pixels, each row `stride` long.
    pub(super) fn add(&mut self, pixels: &[[u8; 4]], stride: usize) {
        let linear = &*LINEAR;
        self.sums.par_chunks_mut(self.width as usize).zip(pixels.par_chunks(stride)).for_each(|(sums, pixels)| {
            for (sum, &[red, green, blue, alpha]) in sums.iter_mut().zip(pixels) {
                *sum += Vec4::new(
                    linear[red as usize],
                    linear[green as usize],
                    linear[blue as usize],
                    f32::from(alpha) / 255.0,
                );
            }
        });
        self.passes += 1;
    }

    /// sRGB with straight alpha. The background is transparent.
    pub fn develop(&self) -> image::RgbaImage {
        let linear = &*LINEAR;
        let midpoints: Vec<_> = linear.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect();
        let pixel = |sum: &Vec4| {
            let [red, green, blue] = (sum.truncate() / sum.w.max(1e-6))
                .to_array()
                .map(|channel| midpoints.partition_point(|&midpoint| midpoint < channel) as u8);
            [red, green, blue, (sum.w / self.passes as f32 * 255.0).round() as u8]
        };
        image::RgbaImage::from_raw(
            self.width,
            self.height,
            self.sums.par_iter().map(pixel).collect::<Vec<_>>().into_flattened(),
        )
        .unwrap_or_default()
    }
}
