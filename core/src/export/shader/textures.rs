//! A program's rasters, as image files and as WGSL that reads those.

use std::fmt::Write;
use std::io::{self, Cursor};
use std::sync::Arc;

use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
use indexmap::IndexMap;

use crate::export::ExportError;
use crate::program::{Pass, RasterSource};
use crate::raster::{Level, Raster};

/// The bind group of a WGSL shader's uniforms and textures. The uniforms have binding 0.
pub const GROUP: usize = 1;

/// One file. It holds an image, or a picture of a filter's in each of its red, green and blue.
pub struct Texture {
    /// Each with its number in the program.
    rasters: Vec<(usize, Arc<Raster>)>,
    is_image: bool,
}

/// `rasters` are those that the pass names.
pub fn gather(pass: &Pass, rasters: &[Arc<Raster>]) -> Vec<Texture> {
    let mut textures = Vec::new();
    let mut of_a_shape: IndexMap<_, Vec<_>> = IndexMap::new();
    for (number, raster) in rasters.iter().cloned().enumerate() {
        match pass.rasters[number] {
            RasterSource::Image(_) => textures.push(Texture { rasters: vec![(number, raster)], is_image: true }),
            RasterSource::Made { .. } => {
                let shape = (raster.full().width, raster.full().height, raster.levels().count());
                of_a_shape.entry(shape).or_default().push((number, raster));
            }
        }
    }
    let shared = of_a_shape.values().flat_map(|rasters| rasters.chunks(3));
    textures.extend(shared.map(|rasters| Texture { rasters: rasters.to_vec(), is_image: false }));
    textures
}

impl Texture {
    /// Those of one of its rasters. A filter's mipmaps lie under its picture, and an image's are never read.
    fn levels<'a>(&self, raster: &'a Raster) -> impl Iterator<Item = &'a Level> + use<'a> {
        raster.levels().take(if self.is_image { 1 } else { usize::MAX })
    }

    fn size(&self) -> [u32; 2] {
        let first = &self.rasters[0].1;
        [first.full().width, self.levels(first).map(|level| level.height).sum()]
    }

    pub fn extension(&self) -> &'static str {
        if self.rasters[0].1.full().bits() == 8 { "png" } else { "exr" }
    }

    /// At a column, and a row counted from the top.
    fn texel(&self, x: u32, y: u32) -> [f32; 4] {
        let of_raster = |(_, raster): &(usize, Arc<Raster>)| {
            let mut bottom = 0;
            let holder = self.levels(raster).find(|level| {
                bottom += level.height;
                y < bottom
            });
            holder.map_or([0.0; 4], |level| level.texel(x, bottom - 1 - y))
        };
        match self.is_image {
            true => of_raster(&self.rasters[0]),
            false => [0, 1, 2, 3].map(|channel| self.rasters.get(channel).map_or(0.0, |raster| of_raster(raster)[0])),
        }
    }

    pub fn encode(&self) -> Result<Vec<u8>, ExportError> {
        let [width, height] = self.size();
        let mut file = Cursor::new(Vec::new());
        if self.extension() == "png" {
            let texel = |x, y| image::Rgba(self.texel(x, y).map(|value| (value * 255.0).round() as u8));
            image::RgbaImage::from_fn(width, height, texel)
                .write_with_encoder(image::codecs::png::PngEncoder::new(&mut file))?;
            return Ok(file.into_inner());
        }
        let size = (width as usize, height as usize);
        let texel = |Vec2(x, y): Vec2<usize>| self.texel(x as u32, y as u32);
        let written = if self.is_image {
            let channels = SpecificChannels::rgba(|place| <(f32, f32, f32, f32)>::from(texel(place)));
            Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels)
                .write()
                .non_parallel()
                .to_buffered(&mut file)
        } else {
            let channels =
                SpecificChannels::rgb(|place| <(f32, f32, f32)>::from([0, 1, 2].map(|channel| texel(place)[channel])));
            Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels)
                .write()
                .non_parallel()
                .to_buffered(&mut file)
        };
        written.map_err(io::Error::other)?;
        Ok(file.into_inner())
    }

    fn accessors(&self, number: usize) -> String {
        let [width, height] = self.size();
        let mut text = format!(
            "
@group({GROUP}) @binding({})
var texture_{number}: texture_2d<f32>;

// At a column, and a row counted from the top. An engine may have resized the image.
fn texture_texel_{number}(at: vec2f) -> vec4f {{
    let share = (at + 0.5) / vec2f({width}.0, {height}.0);
    let turned = vec2f(share.x, select(share.y, 1.0 - share.y, textures_start_at_the_bottom));
    return textureLoad(texture_{number}, vec2i(turned * vec2f(textureDimensions(texture_{number}))), 0);
}}
",
            number + 1
        );
        for (channel, (raster, picture)) in self.rasters.iter().enumerate() {
            let mut places = String::new();
            let mut bottom = 0;
            for (level, Level { width, height, .. }) in self.levels(picture).enumerate() {
                bottom += height;
                let place = format!("vec3f({}.0, {}.0, {}.0)", width - 1, height - 1, bottom - 1);
                let _ = match level {
                    0 => writeln!(places, "    var last = {place};"),
                    _ => writeln!(places, "    if level >= {level}.0 {{ last = {place}; }}"),
                };
            }
            let texel = if self.is_image { "texel".to_owned() } else { format!("vec4f(vec3f(texel[{channel}]), 1.0)") };
            let _ = write!(
                text,
                "
fn raster_texel_{raster}(column: f32, row: f32, level: f32) -> vec4f {{
{places}    let at = clamp(floor(vec2f(column, row)), vec2f(0.0), last.xy);
    let texel = texture_texel_{number}(vec2f(at.x, last.z - at.y));
    return {texel};
}}
"
            );
            if !self.is_image {
                text += &sampler(*raster, picture.full());
            }
        }
        text
    }
}

/// `fn raster_sample_N`. It blends four texels itself, since not all hardware filters floats, and none does it exactly.
fn sampler(raster: usize, Level { width, height, .. }: &Level) -> String {
    let texel = |column: &str, row: &str| format!("raster_texel_{raster}({column}.x, {row}.y, 0.0)");
    format!(
        "
fn raster_sample_{raster}(wraps: bool, u: f32, v: f32) -> vec4f {{
    let size = vec2f({width}.0, {height}.0);
    let at = vec2f(u, v) * size - 0.5;
    var first = floor(at);
    let share = at - first;
    var second = first + 1.0;
    if wraps {{
        first -= floor((first + 0.5) / size) * size;
        second -= floor((second + 0.5) / size) * size;
    }}
    let lower = mix({}, {}, share.x);
    let upper = mix({}, {}, share.x);
    return mix(lower, upper, share.y);
}}
",
        texel("first", "first"),
        texel("second", "first"),
        texel("first", "second"),
        texel("second", "second")
    )
}

/// The textures' declarations, and the functions that a program reads them with.
pub fn accessors(textures: &[Texture]) -> String {
    let accessors = textures.iter().enumerate().map(|(number, texture)| texture.accessors(number));
    let switch = (!textures.is_empty()).then(|| "\nconst textures_start_at_the_bottom = false;\n".to_owned());
    switch.into_iter().chain(accessors).collect()
}
