//! The colors that a picture is made of.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::Raster;
use crate::kernels::color::linear_from_srgb;

/// No more texels than this along each side are looked at.
const PROBES: u32 = 256;
/// Rec. 709.
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

impl Raster {
    /// Linear colors from dark to light, each the mean of an equal share of the texels. Clear texels do not count,
    /// so there may be fewer than `count`. The picture's colors must not be premultiplied.
    pub fn palette(&self, count: usize) -> Vec<[f32; 3]> {
        let level = self.full();
        let probes = |side: u32| (0..side).step_by(side.div_ceil(PROBES) as usize);
        let texels =
            probes(level.height).flat_map(|row| probes(level.width).map(move |column| level.texel(column, row)));
        let linear = |texel: Vec4| if self.is_srgb { texel.xyz().map(linear_from_srgb) } else { texel.xyz() };
        let mut colors: Vec<_> =
            texels.map(Vec4::from).filter(|texel| texel.is_finite() && texel.w > 0.5).map(linear).collect();
        colors.sort_by(|a, b| a.dot(LUMINANCE).total_cmp(&b.dot(LUMINANCE)));
        let shares = colors.chunks(colors.len().div_ceil(count).max(1));
        shares.map(|share| (share.iter().sum::<Vec3>() / share.len() as f32).to_array()).collect()
    }
}
