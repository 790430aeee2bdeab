//! Bakes maps to memory.

use noiseloom_core::bake::{Samples, Size};
use noiseloom_core::compile::{self, Channels};
use noiseloom_core::eval::{Device, Evaluator, Grid, Picture, RasterCache, peak_memory, prepare};
use noiseloom_core::material::{Content, Map};
use noiseloom_core::memory;
use noiseloom_core::surface::{Domain, Footprint};
use rayon::prelude::*;

use super::{Error, Instance};

/// What [`Instance::render`] is to make.
#[derive(Clone)]
pub struct Request {
    width: u32,
    height: u32,
    maps: Vec<Map>,
    samples: Samples,
    device: Device,
}

impl Request {
    /// The maps that the material sets, at this size, with four samples a texel, on the CPU.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, maps: Vec::new(), samples: Samples::default(), device: Device::Cpu }
    }

    /// These maps, whether or not the material sets them.
    pub fn maps(self, maps: impl IntoIterator<Item = Map>) -> Self {
        Self { maps: maps.into_iter().collect(), ..self }
    }

    /// This many samples in each texel.
    pub fn samples(self, samples: Samples) -> Self {
        Self { samples, ..self }
    }

    /// On this device.
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    fn grid(&self) -> Grid {
        Grid::new(self.width, self.height, self.samples.across())
    }

    fn domain(&self) -> Domain {
        Footprint::of_bake(self.grid().texel(), self.samples.across()).into()
    }
}

/// One map. Colors are linear, a normal has length 1 in tangent space, and nothing is cut off at 0 or 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// Which map it is.
    pub map: Map,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// [`Map::components`] numbers for each texel, row after row from the top. All are finite.
    pub values: Vec<f32>,
}

impl Image {
    /// The numbers of one texel, or None outside the image. Row 0 is at the top, where v is 1.
    pub fn texel(&self, column: u32, row: u32) -> Option<&[f32]> {
        let index = row as usize * self.width as usize + column as usize;
        self.values.chunks(self.map.components()).nth(index).filter(|_| column < self.width)
    }
}

/// What [`Instance::render`] has made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Maps {
    /// In the order that they were asked for.
    pub images: Vec<Image>,
    /// What the material's author should know, such as that a node is an approximation.
    pub notes: Vec<String>,
}

impl Maps {
    /// None if it was not made.
    pub fn get(&self, map: Map) -> Option<&Image> {
        self.images.iter().find(|image| image.map == map)
    }
}

impl Instance {
    /// Bakes maps on the plane, on all threads. They have the values that a bake to files would have.
    pub fn render(&self, request: &Request) -> Result<Maps, Error> {
        Size::new(request.width, request.height).map_err(|_| Error::BadSize)?;
        let maps = if request.maps.is_empty() { compile::default_maps(&self.graph)? } else { request.maps.clone() };
        let (compiled, mut notes) = self.compile(&maps, request.domain())?;

        let planes = compiled.pipeline.last.output_count() + maps.iter().map(|map| map.components()).sum::<usize>();
        let plane_bytes = u64::from(request.width) * u64::from(request.height) * size_of::<f32>() as u64;
        memory::reserve(planes as u64 * plane_bytes + peak_memory(&compiled.pipeline))?;

        let never = || false;
        let picture =
            prepare(&compiled.pipeline, &RasterCache::default(), &request.device, &never).and_then(|prepared| {
                let evaluator = Evaluator::new(&prepared.executable, &request.device);
                let picture = evaluator.picture(&request.grid(), &never)?;
                notes.extend(prepared.notes.into_iter().chain(evaluator.trouble()));
                Ok(picture)
            });
        let picture = picture.expect("nothing cancels it");
        if picture.not_finite > 0 {
            notes.push(format!("{} samples were infinite or not a number, and were taken as 0", picture.not_finite));
        }
        let images = maps.iter().zip(&compiled.channels).map(|(&map, channels)| image_of(map, channels, &picture));
        Ok(Maps { images: images.collect(), notes })
    }
}

fn image_of(map: Map, channels: &Channels, picture: &Picture) -> Image {
    let components = map.components();
    let mut values = vec![0.0; picture.planes[0].len() * components];
    values.par_chunks_mut(components).enumerate().for_each(|(index, texel)| {
        let mut value = glam::Vec3::from(picture.texel(channels.outputs, index));
        if map.content() == Content::Normal {
            // The mean of several samples is shorter than 1.
            value = value.normalize_or(glam::Vec3::Z);
        }
        texel.copy_from_slice(&value.to_array()[..components]);
    });
    Image { map, width: picture.width, height: picture.height, values }
}
