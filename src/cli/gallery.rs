//! Pictures of the library's materials: all on one sheet, or one file each.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::imageops::{FilterType, overlay, resize};
use image::{DynamicImage, RgbImage, RgbaImage};
use noiseloom_core::eval::gpu::Gpu;
use noiseloom_core::files::{Access, Guard};
use noiseloom_core::render::{Scene, render};

use super::render::write_picture;
use super::{Failed, fail, path};
use crate::library::{self, GALLERY_COLUMNS};

const SIDE: u32 = 280;
const BACKGROUND: [u8; 3] = [0x16, 0x17, 0x1a];

#[derive(clap::Args)]
pub struct PictureArguments {
    /// Render every material onto one .png or .jpg sheet, in the order of the list
    #[arg(long, value_name = "FILE", value_parser = path())]
    gallery: Option<PathBuf>,
    /// Render every material to NAME.jpg in this folder
    #[arg(long, value_name = "DIR", value_parser = path())]
    thumbnails: Option<PathBuf>,
}

impl PictureArguments {
    /// None if no pictures are asked for.
    pub fn run(&self) -> Option<Result<(), Failed>> {
        let subject = self.gallery.as_ref().or(self.thumbnails.as_ref())?;
        Some(self.write(subject))
    }

    /// `subject` is the path that errors are told about.
    fn write(&self, subject: &Path) -> Result<(), Failed> {
        let in_folder = |folder: &PathBuf| library::names().map(|name| folder.join(format!("{name}.jpg"))).collect();
        let thumbnail_paths = self.thumbnails.as_ref().map_or(Vec::new(), in_folder);
        let mut guard = Guard::default();
        let mut claim = |paths: &[PathBuf]| {
            guard.claim(paths, &Access::EVERYWHERE, "the library").map_err(|error| fail(subject, error))
        };
        let thumbnails = claim(&thumbnail_paths)?;
        let gallery = claim(self.gallery.as_slice())?;

        let gpu = Gpu::open().map_err(|error| fail(subject, error))?;
        let pictures: Result<Vec<_>, _> = library::names().map(|name| picture_of(name, &gpu)).collect();
        let pictures = pictures.map_err(|error| fail(subject, error))?;
        for (destination, picture) in thumbnails.iter().zip(&pictures) {
            write_picture(destination, picture.clone().into())?;
        }
        gallery.iter().try_for_each(|destination| write_picture(destination, sheet(&pictures).into()))
    }
}

fn picture_of(name: &str, gpu: &Arc<Gpu>) -> Result<RgbImage, Box<dyn Error>> {
    let graph = library::material(name)?;
    let [red, green, blue] = BACKGROUND;
    // Drawn at twice the size, so that its maps are fine enough.
    let mut large = RgbaImage::from_pixel(2 * SIDE, 2 * SIDE, [red, green, blue, u8::MAX].into());
    overlay(&mut large, &render(gpu, &graph, &Scene::of(&graph)?, [2 * SIDE; 2])?, 0, 0);
    Ok(DynamicImage::from(resize(&large, SIDE, SIDE, FilterType::CatmullRom)).into_rgb8())
}

fn sheet(pictures: &[RgbImage]) -> RgbImage {
    let rows = (pictures.len() as u32).div_ceil(GALLERY_COLUMNS);
    let mut sheet = RgbImage::from_pixel(GALLERY_COLUMNS * SIDE, rows * SIDE, BACKGROUND.into());
    for (index, picture) in (0..).zip(pictures) {
        let left = index % GALLERY_COLUMNS * SIDE;
        let top = index / GALLERY_COLUMNS * SIDE;
        overlay(&mut sheet, picture, left.into(), top.into());
    }
    sheet
}
