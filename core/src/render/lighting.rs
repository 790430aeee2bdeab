//! The integrals of image-based light, worked out ahead of time: Karis's split sum for GGX.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};
use rayon::prelude::*;

use super::environment::Panorama;

/// Level `n` of the blurred panoramas is for a roughness of (n / 5)².
const LEVELS: u32 = 6;
pub const RESPONSE_SIDE: u32 = 32;

/// The `index`th of `count` well-spread microfacet normals of a GGX surface that faces +Z.
fn microfacet(index: u32, count: u32, alpha: f32) -> Vec3 {
    let share = (index as f32 + 0.5) / count as f32;
    let turn = index.reverse_bits() as f32 / 4_294_967_296.0;
    let cosine = ((1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share)).sqrt().min(1.0);
    (Vec2::from_angle(turn * TAU) * (1.0 - cosine * cosine).sqrt()).extend(cosine)
}

pub struct Lighting {
    /// The panorama as mirrors of rising roughness reflect it. Each is half as wide as the one before.
    pub reflections: Vec<Panorama>,
    /// The radiance of a white matte surface, by its normal.
    pub diffuse: Panorama,
}

impl Lighting {
    pub fn new(panorama: Panorama) -> Self {
        let pyramid: Vec<_> =
            std::iter::successors(Some(panorama), |level| (level.width > 8).then(|| level.halved())).collect();
        let reflection = |level: u32| match level {
            0 | 1 => pyramid[level as usize].clone(),
            _ => blurred(&pyramid, pyramid[level as usize].width, (level as f32 / (LEVELS - 1) as f32).powi(4)),
        };
        Self { reflections: (0..LEVELS).map(reflection).collect(), diffuse: diffused(&pyramid[4]) }
    }
}

fn blurred(pyramid: &[Panorama], width: u32, alpha: f32) -> Panorama {
    let count = (16_384 / width).min(512);
    let texel_angle = 4.0 * PI / pyramid[0].texels.len() as f32;
    // Each sample reads the level whose texels are as large as its share of the lobe.
    let sample = |index| {
        let half = microfacet(index, count, alpha);
        let density = alpha * alpha / (PI * (half.z * half.z * (alpha * alpha - 1.0) + 1.0).powi(2)) / 4.0;
        let level = 0.5 * (1.0 / (count as f32 * density * texel_angle)).log2() + 1.0;
        (2.0 * half.z * half - Vec3::Z, &pyramid[(level as usize).min(pyramid.len() - 1)])
    };
    let samples: Vec<_> = (0..count).map(sample).filter(|(light, _)| light.z > 0.0).collect();
    let total: f32 = samples.iter().map(|(light, _)| light.z).sum();
    Panorama::from_fn(width, |normal| {
        let across = Vec3::Z.cross(normal).normalize();
        let frame = glam::Mat3::from_cols(across, normal.cross(across), normal);
        samples.iter().map(|&(light, level)| level.toward(frame * light) * light.z).sum::<Vec3>() / total
    })
}

fn diffused(source: &Panorama) -> Panorama {
    let directions = (0..).map(|index| Panorama::direction(source.width, index));
    let lights: Vec<_> = directions
        .zip(&source.texels)
        .map(|(direction, &radiance)| (direction * direction.truncate().length(), radiance.extend(1.0)))
        .collect();
    Panorama::from_fn(64, |normal| {
        let sum: glam::Vec4 =
            lights.iter().map(|&(direction, radiance)| radiance * direction.dot(normal).max(0.0)).sum();
        sum.truncate() / sum.w
    })
}

/// How much a GGX surface reflects in one bounce, as a factor on its color and a term beside it.
/// The cosine of the view runs across, and the roughness down.
pub fn response() -> Vec<[f32; 4]> {
    const SAMPLES: u32 = 256;
    let entry = |index: u32| {
        let [cosine, roughness] =
            [index % RESPONSE_SIDE, index / RESPONSE_SIDE].map(|step| (step as f32 + 0.5) / RESPONSE_SIDE as f32);
        let alpha = roughness * roughness;
        let view = vec3((1.0 - cosine * cosine).sqrt(), 0.0, cosine);
        let spread = |cosine: f32| (cosine * cosine * (1.0 - alpha * alpha) + alpha * alpha).sqrt();
        let mut sum = Vec2::ZERO;
        for half in (0..SAMPLES).map(|sample| microfacet(sample, SAMPLES, alpha)) {
            let facing = view.dot(half);
            let light = 2.0 * view.dot(half) * half.z - cosine;
            if light > 0.0 {
                let weight = 2.0 * light * facing / (half.z * (light * spread(cosine) + cosine * spread(light)));
                let fresnel = (1.0 - facing).powi(5);
                sum += Vec2::new(1.0 - fresnel, fresnel) * weight / SAMPLES as f32;
            }
        }
        [sum.x, sum.y, 0.0, 0.0]
    };
    (0..RESPONSE_SIDE * RESPONSE_SIDE).into_par_iter().map(entry).collect()
}
