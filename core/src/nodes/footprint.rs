//! How finely a surface is sampled.

use crate::program::Resolution;

/// The spacing of samples, which sets the step of a Bump and how a shrunk image is filtered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The size of a texel in u and in v.
    pub texel: [f32; 2],
    /// No Bump's Filter Width is taken as less than this, in texels. With 0, Bumps and images are as Cycles bakes them.
    pub least_filter_width: f32,
    /// That of the pictures that filters work on. A shader has nowhere to keep any.
    pub pictures: Option<Resolution>,
}

impl Footprint {
    /// Bumps step as they do in Cycles: so little that most texels along a hard edge miss it.
    pub fn exact(texel: [f32; 2]) -> Self {
        Self { least_filter_width: 0.0, ..Self::covering(texel, 1) }
    }

    /// Bumps step at least as far as the next sample, so that edges are unbroken and slopes are free of rounding grain.
    pub fn covering(texel: [f32; 2], samples_across: u32) -> Self {
        let size = texel.map(|side| (side.recip().round() as u32).clamp(1, crate::limits::OUTPUT_SIDE));
        // The steps are diagonal, so a width of √2 reaches one texel along each axis.
        let least_filter_width = std::f32::consts::SQRT_2 / samples_across as f32;
        Self { texel, least_filter_width, pictures: Some(Resolution { size, samples_across, is_draft: false }) }
    }

    /// For a first impression, which need not have the exact values.
    pub fn as_draft(self) -> Self {
        Self { pictures: self.pictures.map(|pictures| Resolution { is_draft: true, ..pictures }), ..self }
    }

    /// Filters get pictures that are quick to make, and that stay the same while the view pans and zooms a little.
    pub fn for_preview(self) -> Self {
        let rounded = |fine: Resolution| Resolution {
            size: fine.size.map(|side| side.next_power_of_two().clamp(128, 1024)),
            ..fine
        };
        Self { pictures: self.pictures.map(rounded), ..self }
    }
}
