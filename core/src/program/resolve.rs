//! What is done to a texel once its samples have been averaged.

/// Of the light on a surface, the share that is taken to come from lamps. The rest comes from all round.
const SHARE_OF_LAMPS: f32 = 0.35;

/// One step. The numbers are those of the program's outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolve {
    /// Each sample of `value` was multiplied by that of `weight`. Dividing makes the mean a weighted one.
    Divide { value: usize, weight: usize },
    /// Bumps that are finer than a texel spread a reflection as roughness does. The more they spread, the shorter the
    /// mean of their normals is (Toksvig, 2005).
    Roughen { roughness: usize, normal: [usize; 3] },
    /// Such bumps also turn part of a matte surface away from a lamp, which dims that lamp by the same length.
    Shade { color: usize, normal: [usize; 3] },
}

impl Resolve {
    /// The output that it changes.
    pub fn changed(self) -> usize {
        let (Self::Divide { value: changed, .. }
        | Self::Roughen { roughness: changed, .. }
        | Self::Shade { color: changed, .. }) = self;
        changed
    }

    /// `planes` holds one output after another, each `area` texels long.
    pub fn apply(self, planes: &mut [f32], area: usize) {
        let plane = |output: usize| &planes[output * area..][..area];
        // Each loop is over plain slices and has no branch, so that it is vectorised.
        let measures: Vec<_> = match self {
            Self::Divide { weight, .. } => plane(weight).to_vec(),
            Self::Roughen { normal: [x, y, z], .. } | Self::Shade { normal: [x, y, z], .. } => {
                plane(x).iter().zip(plane(y)).zip(plane(z)).map(|((x, y), z)| (x * x + y * y + z * z).sqrt()).collect()
            }
        };
        let texels = planes[self.changed() * area..][..area].iter_mut().zip(measures);
        match self {
            Self::Divide { .. } => texels.for_each(|(value, weight)| *value /= if weight > 0.0 { weight } else { 1.0 }),
            Self::Roughen { .. } => texels.for_each(|(roughness, length)| *roughness = roughened(*roughness, length)),
            Self::Shade { .. } => {
                texels.for_each(|(color, length)| *color *= 1.0 - SHARE_OF_LAMPS * (1.0 - length).max(0.0))
            }
        }
    }
}

fn roughened(roughness: f32, length_of_mean_normal: f32) -> f32 {
    /// A spread of about 1° is a smooth curve, which the blend between texels already shows.
    const LEAST_VARIANCE: f32 = 2e-4;
    /// GGX has long tails, so it looks as wide as the slopes do with less than their variance.
    const GAIN: f32 = 0.8;

    let variance = 2.0 * (1.0 - length_of_mean_normal) / length_of_mean_normal - LEAST_VARIANCE;
    // The variance of GGX's slopes goes with the fourth power of the roughness.
    let square = roughness.max(0.0) * roughness.max(0.0);
    let spread = (square * square + variance * GAIN).sqrt().sqrt().min(1.0);
    // A texel that lies on no part of a model has no normal.
    let stays = (variance <= 0.0) | (length_of_mean_normal == 0.0) | (roughness >= 1.0);
    if stays { roughness } else { spread }
}
