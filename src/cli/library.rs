//! `noiseloom library`

use std::path::Path;

use super::{Failed, fail, print};
use crate::files::LIBRARY_PREFIX;
use crate::graph::Parameter;
use crate::library;

#[derive(clap::Args)]
pub struct Arguments {
    /// Render every material onto one .png or .jpg sheet, in the order of the list
    #[cfg(feature = "gpu")]
    #[arg(long, value_name = "FILE", value_parser = super::path())]
    gallery: Option<std::path::PathBuf>,
}

pub fn run(_arguments: &Arguments) -> Result<(), Failed> {
    #[cfg(feature = "gpu")]
    if let Some(path) = &_arguments.gallery {
        use crate::files::{Access, Guard};
        let destination =
            Guard::default().claim_one(path, &Access::EVERYWHERE, "").map_err(|error| fail(path, error))?;
        return super::render::write_picture(&destination, gallery().map_err(|error| fail(path, error))?.into());
    }
    library::names().try_for_each(|name| {
        let graph = library::material(name).map_err(|error| fail(Path::new(name), error))?;
        let parameters: Vec<_> = graph.parameters().iter().map(Parameter::key).collect();
        print(format!("{LIBRARY_PREFIX}{name:<20} {} [{}]", graph.description, parameters.join(", ")));
        Ok(())
    })
}

#[cfg(feature = "gpu")]
fn gallery() -> Result<image::RgbImage, Box<dyn std::error::Error>> {
    use image::imageops::{FilterType, overlay, resize};

    use crate::render::{Scene, render};

    const CELL: u32 = 280;
    const BACKGROUND: [u8; 4] = [0x16, 0x17, 0x1a, 0xff];

    let (gpu, columns) = (crate::eval::gpu::Gpu::open()?, library::GALLERY_COLUMNS);
    let mut sheet = image::RgbaImage::from_pixel(
        columns * CELL,
        (library::names().len() as u32).div_ceil(columns) * CELL,
        BACKGROUND.into(),
    );
    for (index, name) in (0..).zip(library::names()) {
        let graph = library::material(name)?;
        // Drawn at twice the size, so that its maps are fine enough.
        let mut cell = image::RgbaImage::from_pixel(2 * CELL, 2 * CELL, BACKGROUND.into());
        overlay(&mut cell, &render(&gpu, &graph, &Scene::of(&graph)?, [2 * CELL; 2])?, 0, 0);
        overlay(
            &mut sheet,
            &resize(&cell, CELL, CELL, FilterType::CatmullRom),
            (index % columns * CELL).into(),
            (index / columns * CELL).into(),
        );
    }
    Ok(image::DynamicImage::from(sheet).into_rgb8())
}
