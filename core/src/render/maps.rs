//! A material's maps as textures. Their numbers are packed four to a layer, in the order of the table of channels.

use std::fmt::Write;

use wgpu::{BindingResource, ShaderStages};

use super::texture;
use crate::compile::Channels;
use crate::eval::Picture;
use crate::eval::gpu::{Gpu, GpuError};
use crate::material::{self, Map};

/// Each number of each map that has not been omitted.
fn components(channels: &[Channels]) -> Vec<(Map, usize)> {
    let maps = Map::ALL.into_iter().filter(|&map| channels[map as usize].omitted.is_none());
    maps.flat_map(|map| (0..map.components()).map(move |component| (map, component))).collect()
}

fn layer_count(channels: &[Channels]) -> usize {
    components(channels).len().div_ceil(4)
}

/// The layer that holds one number of a map, and which of its four that is.
fn place_of(channels: &[Channels], map: Map, component: usize) -> Option<(usize, usize)> {
    components(channels).iter().position(|&other| other == (map, component)).map(|place| (place / 4, place % 4))
}

/// The bindings of group 1, with `material_in_maps` and `height_in_maps` to read them.
pub fn source(channels: &[Channels]) -> String {
    let mut bindings = "@group(1) @binding(0) var repeating: sampler;\n".to_owned();
    let mut reads = String::new();
    for layer in 0..layer_count(channels) {
        let _ = writeln!(bindings, "@group(1) @binding({}) var layer_{layer}: texture_2d<f32>;", layer + 1);
        let _ = writeln!(reads, "    let texel_{layer} = textureSampleBias(layer_{layer}, repeating, at, bias);");
    }
    let returned = material::wgsl::returned(|map, component| {
        place_of(channels, map, component).map(|(layer, channel)| format!("texel_{layer}[{channel}]"))
    });
    let (height_layer, height_channel) = place_of(channels, Map::Height, 0).unwrap_or_default();
    format!(
        "{bindings}
fn material_in_maps(at: vec2f, bias: f32) -> Material {{
{reads}{returned}}}

fn height_in_maps(at: vec2f, level: f32) -> f32 {{
    return textureSampleLevel(layer_{height_layer}, repeating, at, level)[{height_channel}];
}}
"
    )
}

pub fn layout(gpu: &Gpu, channels: &[Channels]) -> wgpu::BindGroupLayout {
    let mut bindings = vec![wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
    bindings.resize(1 + layer_count(channels), texture::binding(wgpu::TextureViewDimension::D2));
    gpu.layout(ShaderStages::VERTEX_FRAGMENT, &bindings)
}

/// `channels` says where the picture holds each map, in order.
pub fn upload(gpu: &Gpu, picture: &Picture, channels: &[Channels]) -> Result<wgpu::BindGroup, GpuError> {
    /// Just under the greatest half float.
    const GREATEST: f32 = 6e4;

    let upload_layer = |components: &[(Map, usize)]| {
        let planes = [0, 1, 2, 3].map(|channel| {
            let (map, component) = components[channel % components.len()];
            &picture.planes[channels[map as usize].outputs[component]]
        });
        let texels = (0..planes[0].len()).map(|index| planes.map(|plane| plane[index].clamp(-GREATEST, GREATEST)));
        texture::upload_with_mips(gpu, picture.width, texels.collect())
    };
    gpu.checked(|| {
        let views: Vec<_> = components(channels).chunks(4).map(upload_layer).collect();
        let anisotropy = if gpu.is_hardware() { 8 } else { 1 };
        let sampler = texture::sampler(gpu, wgpu::AddressMode::Repeat, wgpu::AddressMode::Repeat, anisotropy);
        let mut resources = vec![BindingResource::Sampler(&sampler)];
        resources.extend(views.iter().map(BindingResource::TextureView));
        Ok(gpu.bind(&layout(gpu, channels), &resources))
    })
}
