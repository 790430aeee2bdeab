//! What kind of surface a program is for, and how finely that is sampled.

use crate::raster::Resolution;

/// What a program is evaluated on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// Blender's default plane. The program's inputs are u and v.
    Plane(Footprint),
    /// Any surface in 3D. The program's inputs are the attributes that it reads.
    Solid { least_filter_width: f32 },
    /// A solid that rays are traced against, and whose UVs lie on texels.
    Mesh(Footprint),
}

impl Domain {
    /// How it is sampled. For a shader, that has no texels and no pictures.
    pub(super) fn sampling(self) -> Footprint {
        match self {
            Self::Plane(footprint) | Self::Mesh(footprint) => footprint,
            Self::Solid { least_filter_width } => {
                Footprint { texel: [0.0; 2], least_filter_width, pictures: None, is_shader: true, may_resample: false }
            }
        }
    }

    /// How it is sampled, unless a shader does that.
    pub fn footprint(self) -> Option<Footprint> {
        match self {
            Self::Plane(footprint) | Self::Mesh(footprint) => Some(footprint),
            Self::Solid { .. } => None,
        }
    }
}

impl From<Footprint> for Domain {
    fn from(footprint: Footprint) -> Self {
        Self::Plane(footprint)
    }
}

/// The spacing of samples, which sets the step of a Bump and how a shrunk image is filtered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The size of a texel in u and in v.
    pub texel: [f32; 2],
    /// No Bump's Filter Width is taken as less than this, in texels. With 0, Bumps and images are as Cycles bakes them.
    pub least_filter_width: f32,
    /// That of the pictures that filters work on, if there is anywhere to keep any.
    pub pictures: Option<Resolution>,
    /// Whether the program is a shader, which is seen from any distance and not only as one picture.
    pub is_shader: bool,
    /// Whether rasters may stand in for calls that would cost many times more.
    pub may_resample: bool,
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
        let pictures = Some(Resolution { size, samples_across, is_draft: false });
        Self { texel, least_filter_width, pictures, is_shader: false, may_resample: true }
    }

    /// With one sample a texel a bake is as Cycles', and with more it is as good as can be.
    pub fn of_bake(texel: [f32; 2], samples_across: u32) -> Self {
        if samples_across == 1 { Self::exact(texel) } else { Self::covering(texel, samples_across) }
    }

    /// That of the picture, if each of its texels is the mean of several samples.
    pub fn supersampled(self) -> Option<Resolution> {
        self.pictures.filter(|pictures| pictures.samples_across > 1)
    }

    /// The least filter width at which Bumps show all the relief that they have in a map of the default size.
    /// None if they do so anyway, or if there are no samples to measure the spread of their normals with.
    pub fn finest_filter_width(self) -> Option<f32> {
        const DEFAULT_SIDE: f32 = 2048.0;
        /// At half that size the samples show nearly all of it, and looking closer would take twice as long.
        const ENOUGH: f32 = 0.5;
        // The picture may be a part of the tile, so its size would not do.
        let share = 1.0 / (self.texel[0].min(self.texel[1]) * DEFAULT_SIDE);
        self.supersampled().filter(|_| share < ENOUGH).map(|_| self.least_filter_width * share)
    }

    /// For values at single points, which no resampling may change.
    pub fn for_points(self) -> Self {
        Self { may_resample: false, ..self }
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
