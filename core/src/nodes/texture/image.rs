//! Blender's Image Texture and Environment Texture.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use super::sampler::{Extension, Interpolation, Sampler};
use crate::nodes::prelude::*;
use crate::nodes::{Context, FileKind, Remark};
use crate::program::Table;
use crate::raster::{self, AlphaUse, Raster, Reading};
use crate::surface::Attribute;

/// A level of detail that is this near to a whole one is taken as that, which spares reading a second mipmap.
const LEVEL_ROUNDING: f32 = 0.01;

choices! {
    enum Projection {
        Flat = "FLAT" "Flat",
        Box = "BOX" "Box",
        Sphere = "SPHERE" "Sphere",
        Tube = "TUBE" "Tube",
    }
}

choices! {
    enum ColorSpace {
        Automatic = "AUTO" "Automatic",
        Srgb = "sRGB" "sRGB",
        Data = "Non-Color" "Non-Color",
    }
}

choices! {
    enum AlphaMode {
        Automatic = "AUTO" "Automatic Alpha",
        Straight = "STRAIGHT" "Straight",
        Premultiplied = "PREMUL" "Premultiplied",
        ChannelPacked = "CHANNEL_PACKED" "Channel Packed",
        None = "NONE" "No Alpha",
    }
}

node! {
    /// A picture from a PNG, JPEG, EXR, HDR, TGA, TIFF, WebP or BMP file.
    image_texture("Image Texture", Texture).default_coordinates("uv").alias("Picture").alias("Bitmap");
    settings {
        /// The file. It is saved as a path relative to the graph.
        image: path(FileKind::Image);
        /// How texels blend into each other. Cubic is smoothest, and best under a Bump.
        interpolation: choice(Interpolation::Linear);
        /// How the picture is laid on the coordinates.
        projection: choice(Projection::Flat);
        /// How far the six sides of the box fade into each other.
        projection_blend: number(0.0).label("Blend") if projection == Projection::Box;
        /// What lies beyond the picture's edges.
        extension: choice(Extension::Repeat);
        /// sRGB for photographs and paint; Non-Color for heights and normals. Automatic is sRGB unless the file is an EXR or HDR.
        color_space: choice(ColorSpace::Automatic);
        /// What the file's alpha means. Automatic is Straight, or Premultiplied for an EXR.
        alpha_mode: choice(AlphaMode::Automatic).label("Alpha");
    }
    inputs {
        /// Where to sample the picture. Unlinked, it is the UV coordinates.
        vector: linked_vector();
    }
    outputs {
        /// The picture.
        color: color();
        /// Its alpha.
        alpha: float();
    }
    |cx| {
        let picture = Picture {
            raster: load(cx, image, reading(color_space, alpha_mode)),
            sampler: Sampler { interpolation, extension },
            // As in Cycles, the color is divided by the alpha again only if something reads the alpha.
            divides_by_alpha: !is_packed(color_space, alpha_mode) && cx.is_read("alpha"),
        };
        picture.projected(cx, vector.unwrap_or_else(|| cx.surface.uv()), projection, projection_blend)
    }
}

choices! {
    enum Panorama {
        Equirectangular = "EQUIRECTANGULAR" "Equirectangular",
        MirrorBall = "MIRROR_BALL" "Mirror Ball",
    }
}

node! {
    /// A picture of all directions, such as a sky, looked up by a direction.
    environment_texture("Environment Texture", Texture).default_coordinates("object").alias("Panorama").alias("HDRI");
    settings {
        /// The file. It is saved as a path relative to the graph.
        image: path(FileKind::Image);
        /// How texels blend into each other.
        interpolation: choice(Interpolation::Linear);
        /// How the directions are laid out in the picture.
        projection: choice(Panorama::Equirectangular);
        /// sRGB for photographs; Non-Color for data. Automatic is sRGB unless the file is an EXR or HDR.
        color_space: choice(ColorSpace::Automatic);
        /// What the file's alpha means. Automatic is Straight, or Premultiplied for an EXR.
        alpha_mode: choice(AlphaMode::Automatic).label("Alpha");
    }
    inputs {
        /// The direction to look in. Unlinked, it is the position.
        vector: linked_vector();
    }
    outputs {
        /// The picture.
        color: color();
    }
    |cx| {
        let picture = Picture {
            raster: load(cx, image, reading(color_space, alpha_mode)),
            sampler: Sampler { interpolation, extension: Extension::Repeat },
            divides_by_alpha: false,
        };
        picture.at(cx, projection.place_of(vector.unwrap_or_else(|| cx.surface.attribute(Attribute::Position)))).0
    }
}

impl Panorama {
    fn place_of(self, direction: Vector<'_>) -> [Float<'_>; 2] {
        let Vector([x, y, z]) = direction.unit();
        match self {
            Self::Equirectangular => [-y.atan2(x) / TAU + 0.5, z.atan2((x * x + y * y).sqrt()) / PI + 0.5],
            // The ball's normal lies halfway between the direction and the camera at −Y.
            Self::MirrorBall => [x, z].map(|axis| axis.safe_div((y.one_minus() * 2.0).max(0.0).sqrt()) * 0.5 + 0.5),
        }
    }
}

/// Whether the file's alpha is just one more channel of data.
fn is_packed(color_space: ColorSpace, alpha_mode: AlphaMode) -> bool {
    color_space == ColorSpace::Data || alpha_mode == AlphaMode::ChannelPacked
}

fn reading(color_space: ColorSpace, alpha_mode: AlphaMode) -> Reading {
    let is_packed = is_packed(color_space, alpha_mode);
    Reading {
        color_space: match color_space {
            ColorSpace::Automatic => raster::ColorSpace::Automatic,
            ColorSpace::Srgb => raster::ColorSpace::Srgb,
            ColorSpace::Data => raster::ColorSpace::Data,
        },
        alpha: match alpha_mode {
            AlphaMode::None => AlphaUse::Ignore,
            AlphaMode::Straight if !is_packed => AlphaUse::Premultiply,
            AlphaMode::Automatic if !is_packed => AlphaUse::Automatic,
            _ => AlphaUse::Keep,
        },
    }
}

struct Picture {
    raster: Arc<Raster>,
    sampler: Sampler,
    divides_by_alpha: bool,
}

impl Picture {
    /// The linear color and the alpha at a place in the picture.
    fn at<'p>(&self, cx: &Context<'_, 'p>, uv: [Float<'p>; 2]) -> (Vector<'p>, Float<'p>) {
        let [red, green, blue, alpha] = texture(cx, &self.raster, self.sampler, uv);
        let mut color = Vector([red, green, blue]);
        if self.divides_by_alpha {
            color = color.map(|channel| alpha.equals(0.0).select(channel, channel / alpha));
        }
        (if self.raster.is_srgb { color.map(linear_from_srgb) } else { color }, alpha)
    }

    fn projected<'p>(
        &self,
        cx: &Context<'_, 'p>,
        point: Vector<'p>,
        projection: Projection,
        blend: f32,
    ) -> (Vector<'p>, Float<'p>) {
        let Vector([x, y, z]) = point * 2.0 + -1.0;
        let longitude = || -x.atan2(y) / TAU + 0.5;
        match projection {
            Projection::Flat => self.at(cx, [point.0[0], point.0[1]]),
            Projection::Tube => self.at(cx, [longitude(), point.0[2]]),
            Projection::Sphere => self.at(cx, [longitude(), ((x * x + y * y).sqrt().atan2(z) / PI).one_minus()]),
            Projection::Box => self.on_box(cx, point, blend),
        }
    }

    fn on_box<'p>(&self, cx: &Context<'_, 'p>, Vector([x, y, z]): Vector<'p>, blend: f32) -> (Vector<'p>, Float<'p>) {
        let normal = cx.surface.normal_to_object(cx.surface.shading_normal);
        let places = [
            [normal.0[0].less(0.0).select(y.one_minus(), y), z],
            [normal.0[1].greater(0.0).select(x.one_minus(), x), z],
            [normal.0[2].greater(0.0).select(y.one_minus(), y), x],
        ];
        let sides = places.map(|place| self.at(cx, place));
        let weights = box_weights(normal, cx.parameter(blend));
        let color = Vector::combination(&[0, 1, 2].map(|side| (sides[side].0, weights.0[side])));
        (color, weights.dot(Vector(sides.map(|(_, alpha)| alpha))))
    }
}

/// The picture, or a magenta stand-in if the node fails.
fn load(cx: &Context<'_, '_>, path: &str, reading: Reading) -> Arc<Raster> {
    let read = || {
        if path.is_empty() {
            return Err("no image is chosen".to_owned());
        }
        raster::read_cached(cx.readable(path)?, reading).map_err(|error| format!("cannot read {path}: {error}"))
    };
    static MISSING: LazyLock<Arc<Raster>> = LazyLock::new(|| Arc::new(Raster::missing()));
    cx.or_fail(read(), MISSING.clone())
}

/// The stored values at a place in the picture.
fn texture<'p>(cx: &Context<'_, 'p>, raster: &Arc<Raster>, sampler: Sampler, uv: [Float<'p>; 2]) -> [Float<'p>; 4] {
    let image = cx.builder.image(raster.clone());
    let size = [raster.full().width, raster.full().height].map(|side| cx.parameter(side as f32));
    let is_repeated = sampler.extension == Extension::Repeat && uv.iter().any(|axis| axis.has_steps());
    let uv = sampler.repeating(uv);
    let full = |column, row| cx.builder.texel(image, column, row, cx.literal(0.0));

    if cx.surface.globals.seeks_seams {
        if !is_repeated || raster.tiles() {
            return sampler.at(uv, size, full);
        }
        // A seam is a jump at the tile's edge in something that does not repeat. So the picture's border is left
        // unblended, and it is given other values outside the tile.
        cx.remark(Remark::SeamCause, "it cannot tile: the opposite edges of its picture do not match");
        let unblended = Sampler { extension: Extension::Extend, ..sampler }.at(uv.map(Real::fract), size, full);
        let tiles_away = cx.surface.uv().0[0].floor().abs() + cx.surface.uv().0[1].floor().abs();
        return unblended.map(|channel| channel + tiles_away * (channel + 1.0));
    }
    let Some(texels_a_sample) = cx.surface.travel(uv, size) else { return sampler.at(uv, size, full) };

    raster.build_mipmaps();
    let sizes: Vec<_> = raster.levels().map(|level| [level.width as f32, level.height as f32, 0.0, 0.0]).collect();
    let last_level = cx.parameter((sizes.len() - 1) as f32);
    let sizes = cx.table(Table::row(sizes));
    let at_level = |level: Float<'p>| {
        let [width, height, ..] = cx.builder.fetch(sizes, level, cx.literal(0.0));
        sampler.at(uv, [width, height], |column, row| cx.builder.texel(image, column, row, level))
    };
    // The two mipmaps whose texels are nearest in size to the spacing of the samples are blended.
    let exact_level = texels_a_sample.clamp(1.0, 1e9).log2().min(last_level);
    let finer_level = (exact_level + LEVEL_ROUNDING).floor();
    let share_of_coarser = exact_level - finer_level;
    let needs_coarser = share_of_coarser.greater(LEVEL_ROUNDING);
    let finer = at_level(finer_level);
    let coarser = at_level(needs_coarser.select(finer_level + 1.0, -1.0));
    [0, 1, 2, 3]
        .map(|channel| needs_coarser.select(finer[channel].lerp(coarser[channel], share_of_coarser), finer[channel]))
}

fn linear_from_srgb(encoded: Float<'_>) -> Float<'_> {
    encoded.less(0.04045).select(encoded.max(0.0) / 12.92, (((encoded + 0.055) / 1.055).log2() * 2.4).exp2())
}

/// How much each pair of the box's sides shows: one alone on a face, two across an edge, all three at a corner.
fn box_weights<'p>(normal: Vector<'p>, blend: Float<'p>) -> Vector<'p> {
    let Vector([x, y, z]) = normal.map(Real::abs);
    let shares = [x, y, z].map(|share| share / (x + y + z));
    let blend = blend.max(1e-4);
    let limit = blend.mul_add(0.5, 0.5);
    let is_absent = |axis: usize| shares[axis].less(limit.one_minus() * shares[axis].one_minus());
    let against = |axis: usize, other: usize| {
        (((shares[axis] + 1e-9) / (shares[axis] + shares[other] + 2e-9) - limit.one_minus()) / blend).saturate()
    };
    Vector::from_fn(|axis| {
        let [next, last] = [1, 2].map(|step| (axis + step) % 3);
        let at_corner = ((-limit + 2.0) * shares[axis] + limit - 1.0) / blend;
        let is_least = |axis: usize| {
            shares[axis].at_most(shares[(axis + 1) % 3]) & shares[axis].less(shares[(axis + 2) % 3]) & is_absent(axis)
        };
        is_least(axis).select(
            0.0,
            is_least(next).select(against(axis, last), is_least(last).select(against(axis, next), at_corner)),
        )
    })
}
