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
        for texel in 0..area {
            let at = |output: usize| output * area + texel;
            let length = |normal: [usize; 3]| glam::Vec3::from(normal.map(|output| planes[at(output)])).length();
            match self {
                Self::Divide { value, weight } if planes[at(weight)] > 0.0 => planes[at(value)] /= planes[at(weight)],
                Self::Divide { .. } => {}
                Self::Roughen { roughness, normal } => {
                    planes[at(roughness)] = roughened(planes[at(roughness)], length(normal))
                }
                Self::Shade { color, normal } => {
                    planes[at(color)] *= 1.0 - SHARE_OF_LAMPS * (1.0 - length(normal)).max(0.0)
                }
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
    // A texel that lies on no part of a model has no normal.
    if variance <= 0.0 || length_of_mean_normal == 0.0 || roughness >= 1.0 {
        return roughness;
    }
    // The variance of GGX's slopes goes with the fourth power of the roughness.
    (roughness.max(0.0).powi(4) + variance * GAIN).sqrt().sqrt().min(1.0)
}
