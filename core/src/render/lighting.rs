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
    pub key: KeyLight,
}

/// The brightest patch of a panorama, which is what casts shadows.
#[derive(Clone, Copy)]
pub struct KeyLight {
    pub direction: Vec3,
    /// About its angular radius.
    pub spread: f32,
    /// What a white matte surface that faces it owes to it. In an even light it is zero.
    pub radiance: Vec3,
}

impl KeyLight {
    fn of(panorama: &Panorama) -> Self {
        /// The cosine of the patch's greatest radius.
        const REACH: f32 = 0.8;

        let texel_angle = (TAU / panorama.width as f32).powi(2);
        let texels = (0..).map(|index| Panorama::direction(panorama.width, index)).zip(&panorama.texels);
        let texels: Vec<_> = texels
            .map(|(direction, &radiance)| (direction, direction.truncate().length() * texel_angle, radiance))
            .collect();
        let mean = texels.iter().map(|&(_, angle, radiance)| radiance * angle).sum::<Vec3>() / (4.0 * PI);
        let brightest = texels
            .iter()
            .max_by(|a, b| a.2.element_sum().total_cmp(&b.2.element_sum()))
            .map_or(Vec3::Z, |texel| texel.0);

        let mut light = Vec3::ZERO;
        let mut toward = Vec3::ZERO;
        for &(direction, angle, radiance) in texels.iter().filter(|texel| texel.0.dot(brightest) > REACH) {
            let excess = (radiance - 1.5 * mean).max(Vec3::ZERO) * angle;
            light += excess;
            toward += direction * excess.element_sum();
        }
        let focus = (toward.length() / light.element_sum().max(1e-9)).min(1.0);
        Self { direction: toward.normalize_or(Vec3::Z), spread: focus.acos().clamp(0.04, 0.5), radiance: light / PI }
    }
}

impl Lighting {
    pub fn new(panorama: Panorama) -> Self {
        let pyramid: Vec<_> =
            std::iter::successors(Some(panorama), |level| (level.width > 8).then(|| level.halved())).collect();
        let reflection = |level: u32| match level {
            0 | 1 => pyramid[level as usize].clone(),
            _ => blurred(&pyramid, pyramid[level as usize].width, (level as f32 / (LEVELS - 1) as f32).powi(4)),
        };
        Self {
            reflections: (0..LEVELS).map(reflection).collect(),
            diffuse: diffused(&pyramid[4]),
            key: KeyLight::of(&pyramid[3]),
        }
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
