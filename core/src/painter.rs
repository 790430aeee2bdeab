//! Fills tiles from compiled graphs, on the plane or on a model.

use std::sync::Arc;

use crate::compile::{Channels, Compiled};
#[cfg(feature = "gpu")]
use crate::eval::Picture;
use crate::eval::{Cancelled, Device, Evaluator, Grid, RasterCache, Region, Tile, on_all_threads, prepare};
use crate::mesh::{Atlas, Coat, Palette};

/// One picture that is ready to paint.
pub struct Painter<'a> {
    canvas: Canvas<'a>,
    /// Where its tiles hold each target.
    pub channels: Vec<Channels>,
    pub plane_count: usize,
    /// What the user should know about the making of its rasters.
    pub notes: Vec<String>,
}

enum Canvas<'a> {
    Plane(Box<Evaluator>),
    /// Its attributes and rays are always worked out on the CPU.
    Model(&'a Atlas, Palette),
    /// Every tile, in the order of [`Grid::batches`].
    Finished(Arc<[Tile]>),
}

impl<'a> Painter<'a> {
    /// Runs the coats' stages. Without an atlas there is one coat, and it goes on the plane.
    pub fn new(
        coats: &[Coat],
        atlas: Option<&'a Atlas>,
        cache: &RasterCache,
        device: &Device,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Self, Cancelled> {
        let Some(atlas) = atlas else {
            let Compiled { pipeline, channels, .. } = &coats[0].compiled;
            let prepared = prepare(pipeline, cache, device, cancelled)?;
            let canvas = Canvas::Plane(Evaluator::new(&prepared.executable, device).into());
            let plane_count = prepared.executable.output_count();
            return Ok(Self { canvas, channels: channels.clone(), plane_count, notes: prepared.notes });
        };
        let palette = Palette::new(coats, Some(atlas), cache, device, cancelled)?;
        Ok(Self {
            channels: palette.channels.clone(),
            plane_count: palette.plane_count,
            notes: palette.notes.clone(),
            canvas: Canvas::Model(atlas, palette),
        })
    }

    /// One that hands out these tiles.
    pub fn of_finished(tiles: Arc<[Tile]>, channels: Vec<Channels>) -> Self {
        Self { plane_count: tiles[0].not_finite.len(), canvas: Canvas::Finished(tiles), channels, notes: Vec::new() }
    }

    /// See [`Evaluator::tiles`].
    pub fn tiles<T: Send>(
        &self,
        grid: &Grid,
        regions: &[Region],
        cancelled: &(dyn Fn() -> bool + Sync),
        consume: impl Fn(Tile) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        match &self.canvas {
            Canvas::Plane(evaluator) => evaluator.tiles(grid, regions, cancelled, consume),
            Canvas::Model(atlas, palette) => {
                on_all_threads(regions, &|region| consume(atlas.tile(palette, region, cancelled)?))
            }
            Canvas::Finished(tiles) => {
                on_all_threads(regions, &|region| consume(tiles[grid.number_of(region)].clone()))
            }
        }
    }

    /// See [`Evaluator::picture`].
    #[cfg(feature = "gpu")]
    pub fn picture(&self, grid: &Grid, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Picture, Cancelled> {
        Picture::gather(grid, |regions| {
            self.tiles(grid, regions, cancelled, |tile| if cancelled() { Err(Cancelled) } else { Ok(tile) })
        })
    }

    pub fn trouble(&self) -> Option<String> {
        match &self.canvas {
            Canvas::Plane(evaluator) => evaluator.trouble(),
            Canvas::Model(_, palette) => palette.trouble(),
            Canvas::Finished(_) => None,
        }
    }
}
