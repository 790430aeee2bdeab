//! The lit 3D view of a material, with or without a window.

mod environment;
mod film;
mod lighting;
mod maps;
mod material;
mod renderer;
mod scene;
mod shown;
mod texture;
mod volume;

use std::path::PathBuf;
use std::sync::Arc;

pub use environment::Environment;
pub use film::Film;
pub use material::{Material, Recipe};
pub use renderer::Renderer;
pub use scene::{Scene, Wrap};
pub use shown::ShownModel;

use crate::compile::CompileError;
use crate::eval::gpu::{Gpu, GpuError};
use crate::eval::{Cancelled, Device, RasterCache};
use crate::files::Denied;
use crate::geometry::ModelError;
use crate::graph::Graph;

/// Jittered passes in a finished picture.
pub const PASSES: u32 = 12;

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error("cannot read the environment {}: {source}", .path.display())]
    Environment { path: PathBuf, source: crate::raster::RasterError },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("the model cannot be shown: {0}")]
    Model(#[from] ModelError),
}

impl RenderError {
    /// The path that the user would have to allow, if that is what is in the way.
    pub fn denied(&self) -> Option<&Denied> {
        if let Self::Model(ModelError::Denied(denied)) = self { Some(denied) } else { None }
    }
}

/// The device that evaluates fastest: the GPU, unless it is a software one.
pub fn fastest_device(gpu: &Arc<Gpu>) -> Device {
    if gpu.is_hardware() { Device::Gpu(gpu.clone()) } else { Device::Cpu }
}

/// A finished picture of the material, on a transparent background.
pub fn render(
    gpu: &Arc<Gpu>,
    graph: &Graph,
    scene: &Scene,
    [width, height]: [u32; 2],
) -> Result<image::RgbaImage, RenderError> {
    let side = ((width.max(height) as f32 * 1.4 * scene.zoom) as u32).next_power_of_two().clamp(256, 4096);
    let material = Recipe::new(graph, scene.wrap, scene.model.as_ref(), side, 2)?.make(
        gpu,
        &fastest_device(gpu),
        &RasterCache::default(),
        &|| false,
    )?;
    let mut renderer = Renderer::new(gpu.clone())?.for_stills_of(width.max(height));
    let mut film = Film::new(width, height);
    (0..PASSES).try_for_each(|_| renderer.expose(&mut film, &material, scene))?;
    Ok(film.develop())
}
