//! The light that surrounds the shape: a few skies made in code, or the user's own picture.

use std::f32::consts::{PI, TAU};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use glam::{Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;

use super::RenderError;
use crate::files::expand_home;
use crate::kernels::color::linear_from_srgb;
use crate::raster::{self, AlphaUse, ColorSpace, RasterError, Reading};

/// The width of the sharpest panorama.
pub const WIDTH: u32 = 1024;

/// Where the light comes from.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Environment {
    #[default]
    Studio,
    Daylight,
    Sunset,
    /// The same radiance of 1 from every direction.
    White,
    /// An equirectangular `.hdr` or `.exr`.
    File(PathBuf),
}

impl FromStr for Environment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let built_in = Self::BUILT_IN.into_iter().find(|environment| environment.name().eq_ignore_ascii_case(text));
        let file = || text.contains('.').then(|| Self::File(expand_home(text.as_ref())));
        built_in.or_else(file).ok_or("choose from: studio, daylight, sunset, white, or an .hdr or .exr file")
    }
}

/// Radiance in every direction, row after row from straight up.
#[derive(Clone)]
pub struct Panorama {
    pub width: u32,
    pub texels: Vec<Vec3>,
}

impl Environment {
    pub const BUILT_IN: [Self; 4] = [Self::Studio, Self::Daylight, Self::Sunset, Self::White];

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            built_in => format!("{built_in:?}"),
        }
    }

    pub(super) fn panorama(&self) -> Result<Panorama, RenderError> {
        Ok(match self {
            Self::Studio => Panorama::from_fn(WIDTH, studio),
            Self::Daylight => Panorama::from_fn(WIDTH, |direction| outdoors(direction, &DAYLIGHT)),
            Self::Sunset => Panorama::from_fn(WIDTH, |direction| outdoors(direction, &SUNSET)),
            Self::White => Panorama::from_fn(WIDTH, |_| Vec3::ONE),
            Self::File(path) => {
                let panorama =
                    Panorama::read(path).map_err(|source| RenderError::Environment { path: path.clone(), source })?;
                Panorama::from_fn(WIDTH, |direction| panorama.toward(direction))
            }
        })
    }
}

impl Panorama {
    /// The file's picture, at no more than twice [`WIDTH`].
    fn read(path: &Path) -> Result<Self, RasterError> {
        let raster = raster::read(path, Reading { color_space: ColorSpace::Automatic, alpha: AlphaUse::Keep })?;
        raster.build_mipmaps();
        let level = raster.levels().find(|level| level.width <= 2 * WIDTH).unwrap_or(raster.full());
        let radiance = |column, row| {
            let stored = Vec3::from_slice(&level.texel(column, row));
            let linear = if raster.is_srgb { stored.map(linear_from_srgb) } else { stored };
            linear.clamp(Vec3::ZERO, Vec3::splat(6e4))
        };
        let rows = (0..level.height).rev();
        let texels = rows.flat_map(|row| (0..level.width).map(move |column| radiance(column, row))).collect();
        Ok(Self { width: level.width, texels })
    }

    pub fn from_fn(width: u32, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        Self {
            width,
            texels: (0..width * width / 2)
                .into_par_iter()
                .map(|index| radiance(Self::direction(width, index)))
                .collect(),
        }
    }

    /// Of a texel of a panorama that is half as high as it is wide.
    pub fn direction(width: u32, index: u32) -> Vec3 {
        let at = (vec2((index % width) as f32, (index / width) as f32) + 0.5) / width as f32 * TAU;
        (Vec2::from_angle(PI - at.x) * at.y.sin()).extend(at.y.cos())
    }

    fn height(&self) -> u32 {
        self.texels.len() as u32 / self.width
    }

    fn texel(&self, x: i32, y: i32) -> Vec3 {
        self.texels
            [(y.clamp(0, self.height() as i32 - 1) * self.width as i32 + x.rem_euclid(self.width as i32)) as usize]
    }

    pub fn toward(&self, direction: Vec3) -> Vec3 {
        let at = vec2(0.5 - direction.truncate().to_angle() / TAU, direction.z.clamp(-1.0, 1.0).acos() / PI)
            * vec2(self.width as f32, self.height() as f32)
            - 0.5;
        let corner = at.floor().as_ivec2();
        let within = at - at.floor();
        let row = |y| self.texel(corner.x, y).lerp(self.texel(corner.x + 1, y), within.x);
        row(corner.y).lerp(row(corner.y + 1), within.y)
    }

    pub fn halved(&self) -> Self {
        let width = self.width as i32 / 2;
        let mean = |index: i32| {
            (0..4)
                .map(|corner| self.texel(index % width * 2 + corner % 2, index / width * 2 + corner / 2))
                .sum::<Vec3>()
                / 4.0
        };
        Self { width: width as u32, texels: (0..width * (self.height() as i32 / 2)).map(mean).collect() }
    }
}

/// From degrees. An azimuth of −90 is behind the camera as it starts.
pub fn from_angles(azimuth: f32, elevation: f32) -> Vec3 {
    (Vec2::from_angle(azimuth.to_radians()) * elevation.to_radians().cos()).extend(elevation.to_radians().sin())
}

fn smooth(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A dim room with a large warm key light, a cool fill, a strip behind and a panel overhead.
fn studio(direction: Vec3) -> Vec3 {
    let softbox = |azimuth, elevation, half_size: Vec2, radiance: Vec3| {
        let forward = from_angles(azimuth, elevation);
        let right = Vec3::Z.cross(forward).normalize();
        let at = vec2(direction.dot(right), direction.dot(forward.cross(right))) / direction.dot(forward).max(1e-3);
        let outside = ((at.abs() - half_size + 0.08).max(Vec2::ZERO)).length() - 0.08;
        radiance
            * smooth(0.02, -0.03, outside)
            * (1.0 - 0.25 * (at / half_size).length_squared()).max(0.0)
            * f32::from(direction.dot(forward) > 0.0)
    };
    let walls = vec3(0.2, 0.21, 0.23)
        * (0.75 + 0.35 * (direction.truncate().to_angle() * 3.0 + 1.0).sin())
        * (1.25 - direction.z.abs());
    let floor = vec3(0.17, 0.155, 0.14) * (0.55 - 0.6 * direction.z);
    floor.lerp(walls, smooth(-0.12, -0.02, direction.z))
        + softbox(-142.0, 36.0, vec2(0.42, 0.32), vec3(13.0, 12.2, 11.0))
        + softbox(-18.0, 12.0, vec2(0.3, 0.45), vec3(1.3, 1.5, 1.85))
        + softbox(48.0, 28.0, vec2(0.13, 0.6), vec3(9.0, 9.6, 10.5))
        + softbox(150.0, 72.0, vec2(0.5, 0.25), Vec3::splat(2.2))
}

struct Sky {
    sun: (f32, f32),
    sunlight: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    glow: Vec3,
    ground: Vec3,
}

const DAYLIGHT: Sky = Sky {
    sun: (-145.0, 42.0),
    sunlight: vec3(3.8, 3.55, 3.1),
    zenith: vec3(0.16, 0.33, 0.75),
    horizon: vec3(0.72, 0.82, 0.95),
    glow: vec3(0.9, 0.8, 0.65),
    ground: vec3(0.17, 0.16, 0.11),
};
const SUNSET: Sky = Sky {
    sun: (-160.0, 11.0),
    sunlight: vec3(4.6, 2.4, 1.0),
    zenith: vec3(0.12, 0.19, 0.42),
    horizon: vec3(0.62, 0.42, 0.42),
    glow: vec3(2.6, 1.15, 0.35),
    ground: vec3(0.08, 0.06, 0.05),
};

/// A sky with a sun, over a line of hills.
fn outdoors(direction: Vec3, sky: &Sky) -> Vec3 {
    const SUN_RADIUS: f32 = 0.05;
    let from_sun = direction.angle_between(from_angles(sky.sun.0, sky.sun.1));
    let sun = sky.sunlight * smooth(1.2 * SUN_RADIUS, 0.8 * SUN_RADIUS, from_sun) / (PI * SUN_RADIUS * SUN_RADIUS);
    let air = sky.horizon.lerp(sky.zenith, direction.z.max(0.0).powf(0.5)) + sky.glow * (-2.5 * from_sun).exp();
    let azimuth = direction.truncate().to_angle();
    let hills = 0.04
        + [(3.0, 0.035), (7.0, 0.02), (17.0, 0.008), (41.0, 0.003)]
            .map(|(waves, height)| height * (waves * (azimuth + waves)).sin())
            .iter()
            .sum::<f32>();
    let land = sky.ground.lerp(sky.horizon * 0.2, smooth(-0.2, 0.1, direction.z));
    land.lerp(air + sun, smooth(hills - 0.006, hills + 0.006, direction.z))
}
