//! Blender's Image Texture.

use std::f32::consts::{PI, TAU};
use std::path::Path;

use super::image_file::{self, Alpha};
use crate::nodes::prelude::*;
use crate::nodes::sampler::{Extension, Interpolation, Sampler};
use crate::program::Table;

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
    /// A picture from a PNG, JPEG, EXR or HDR file.
    image_texture("Image Texture", Texture).alias("Picture").alias("Bitmap");
    settings {
        /// The file. It is saved as a path relative to the graph.
        image: path();
        /// How texels blend into each other. Cubic is smoothest, and best under a Bump.
        interpolation: choice(Interpolation::Linear);
        /// How the picture is laid on the coordinates.
        projection: choice(Projection::Flat);
        /// How far the six sides of the box fade into each other.
        projection_blend: number(0.0).label("Blend") if projection == Projection::Box;
        /// What lies beyond the picture's edges.
        extension: choice(Extension::Repeat);
        /// sRGB for photographs and paint; Non-Color for heights and normals. Automatic is sRGB unless the file holds floats.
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
        let path = Path::new(image);
        let holds_floats = matches!(image::ImageFormat::from_path(path), Ok(image::ImageFormat::OpenExr | image::ImageFormat::Hdr));
        let is_packed = color_space == ColorSpace::Data || alpha_mode == AlphaMode::ChannelPacked;
        let alpha = match alpha_mode {
            AlphaMode::None => Alpha::Ignore,
            AlphaMode::Straight if !is_packed => Alpha::Associate,
            AlphaMode::Automatic if !is_packed && !holds_floats => Alpha::Associate,
            _ => Alpha::Keep,
        };
        let table = image_file::read(path, alpha).unwrap_or_else(|error| {
            cx.fail(&if image.is_empty() { "no image is chosen".to_owned() } else { format!("cannot read {image}: {error}") });
            Table::row(vec![[1.0, 0.0, 1.0, 1.0]])
        });
        let size = [table.width, table.height()].map(|side| cx.parameter(side as f32));
        let sampler = Sampler { table: cx.table(table), size, interpolation, extension };

        // As in Cycles, the color is divided by the alpha again only if something reads the alpha.
        let divides = !is_packed && cx.is_read("alpha");
        let is_srgb = color_space == ColorSpace::Srgb || color_space == ColorSpace::Automatic && !holds_floats;
        let sample = |uv: [_; 2]| {
            let [red, green, blue, alpha] = sampler.at(sampler.repeating(uv));
            let color = Vector([red, green, blue]);
            let color = if divides { color.map(|channel| alpha.equals(0.0).select(channel, channel / alpha)) } else { color };
            (if is_srgb { color.map(linear_from_srgb) } else { color }, alpha)
        };
        let point = vector.unwrap_or(cx.surface.uv);
        let Vector([x, y, z]) = point * 2.0 + -1.0;
        match projection {
            Projection::Flat => sample([point.0[0], point.0[1]]),
            Projection::Tube => sample([-x.atan2(y) / TAU + 0.5, point.0[2]]),
            Projection::Sphere => sample([-x.atan2(y) / TAU + 0.5, ((x * x + y * y).sqrt().atan2(z) / PI).one_minus()]),
            Projection::Box => {
                let (normal, Vector([x, y, z])) = (cx.surface.shading_normal, point);
                let sides = [
                    [normal.0[0].less(0.0).select(y.one_minus(), y), z],
                    [normal.0[1].greater(0.0).select(x.one_minus(), x), z],
                    [normal.0[2].greater(0.0).select(y.one_minus(), y), x],
                ].map(sample);
                let weights = box_weights(normal, cx.parameter(projection_blend));
                (Vector::combination(&[0, 1, 2].map(|side| (sides[side].0, weights.0[side]))), weights.dot(Vector(sides.map(|side| side.1))))
            }
        }
    }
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
