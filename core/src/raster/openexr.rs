//! Reads the channels of an OpenEXR file that Blender would.

use std::path::Path;

use exr::meta::MetaData;
use exr::meta::attribute::{AttributeValue, Chromaticities};
use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Text, Vec2};
use glam::{Mat3, Vec3};

use super::error::check_size;
use super::{Level, RasterError};
use crate::kernels::color::linear_from_srgb;

/// The first part's data window. With `converts`, colors in ACES, XYZ or sRGB are taken to linear Rec. 709.
pub fn read(path: &Path, converts: bool) -> Result<Level, RasterError> {
    let header = MetaData::read_from_file(path, false)?.headers.into_iter().next().ok_or(RasterError::Channels)?;
    let names = channel_names(&header).ok_or(RasterError::Channels)?;
    let channels = names.len();
    let Vec2(width, height) = header.layer_size;
    check_size([width as u64, height as u64], (channels * size_of::<f32>()) as u64)?;

    // The library reads a fixed number of channels, so the rest are asked for under names that no file has.
    let name = |index: usize| names.get(index).cloned().unwrap_or(Text::from(format!("no channel {index}").as_str()));
    let wanted = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .specific_channels()
        .required::<f32>(name(0))
        .optional(name(1), 0.0)
        .optional(name(2), 0.0)
        .optional(name(3), 0.0);
    let store = move |values: &mut Vec<f32>, Vec2(x, y): Vec2<usize>, texel: (f32, f32, f32, f32)| {
        values[(y * width + x) * channels..][..channels].copy_from_slice(&<[f32; 4]>::from(texel)[..channels]);
    };
    let reader = wanted.collect_pixels(move |_, _| vec![0.0; width * height * channels], store);
    let mut values = reader.first_valid_layer().all_attributes().from_file(path)?.layer_data.channel_data.pixels;

    if let Some(matrix) = to_rec_709(&header).filter(|_| converts && channels >= 3) {
        for texel in values.chunks_exact_mut(channels) {
            (matrix * Vec3::from_slice(texel)).write_to_slice(texel);
        }
    }
    if converts && color_space_name(&header).starts_with("srgb_rec709") {
        let colors = if channels >= 3 { 3 } else { 1 };
        values
            .chunks_exact_mut(channels)
            .flat_map(|texel| &mut texel[..colors])
            .for_each(|value| *value = linear_from_srgb(*value));
    }
    Ok(Level::new([width as u32, height as u32], channels, values))
}

/// RGB or one grey channel, and then any alpha. In a file of layers, they are those of the first that has colors.
fn channel_names(header: &Header) -> Option<Vec<Text>> {
    let all: Vec<_> = header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
    let find = |layer: &str, name: &str| all.iter().find(|known| known.strip_prefix(layer) == Some(name));
    let colors_of = |layer: &str| {
        let colors = ["R", "G", "B"].map(|name| find(layer, name)).into_iter().collect::<Option<Vec<_>>>()?;
        Some([colors, find(layer, "A").into_iter().collect()].concat())
    };
    let grey = || {
        let grey = find("", "Y").or_else(|| all.iter().find(|name| *name != "A")).or(all.first())?;
        Some(std::iter::once(grey).chain(find("", "A").filter(|alpha| *alpha != grey)).collect())
    };
    let layers = all.iter().filter_map(|name| name.strip_suffix('R'));
    let names = std::iter::once("").chain(layers).find_map(colors_of).or_else(grey)?;
    names.into_iter().map(Text::new_or_none).collect()
}

// Rows, as measured in Blender.
const FROM_ACES_2065: [[f32; 3]; 3] = [
    [2.521_686, -1.134_131, -0.387_555_15],
    [-0.276_479_84, 1.372_718_9, -0.096_239_1],
    [-0.015_378_041, -0.152_975_38, 1.168_353_4],
];
const FROM_ACES_CG: [[f32; 3]; 3] = [
    [1.705_051, -0.621_792_14, -0.083_258_9],
    [-0.130_256_35, 1.140_804_8, -0.010_548_284],
    [-0.024_003_362, -0.128_969, 1.152_972_3],
];
const FROM_XYZ: [[f32; 3]; 3] = [
    [3.146_751_6, -1.666_389_2, -0.480_203_54],
    [-0.995_511_9, 1.955_718_2, 0.039_770_685],
    [0.063_582_64, -0.214_545_12, 1.150_722_5],
];

fn color_space_name(header: &Header) -> String {
    let key = Text::from("colorInteropID");
    match header.own_attributes.other.get(&key).or(header.shared_attributes.other.get(&key)) {
        Some(AttributeValue::Text(name)) => name.to_string(),
        _ => String::new(),
    }
}

/// Blender knows ACEScg by its name alone, and takes primaries that it does not know for Rec. 709.
fn to_rec_709(header: &Header) -> Option<Mat3> {
    let has_primaries = |expected: [[f32; 2]; 3]| {
        header.shared_attributes.chromaticities.is_some_and(|Chromaticities { red, green, blue, .. }| {
            let is_close = |(Vec2(x, y), [expected_x, expected_y]): (Vec2<f32>, [f32; 2])| {
                (x - expected_x).abs().max((y - expected_y).abs()) < 1e-3
            };
            [red, green, blue].into_iter().zip(expected).all(is_close)
        })
    };
    let rows = match color_space_name(header).as_str() {
        "lin_ap0_scene" => FROM_ACES_2065,
        "lin_ap1_scene" => FROM_ACES_CG,
        _ if has_primaries([[0.7347, 0.2653], [0.0, 1.0], [0.0001, -0.077]]) => FROM_ACES_2065,
        _ if has_primaries([[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]]) => FROM_XYZ,
        _ => return None,
    };
    Some(Mat3::from_cols_array_2d(&rows).transpose())
}
