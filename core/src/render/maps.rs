//! A material's maps as textures. Their numbers are packed four to a layer, in the order of the table of channels.

use std::fmt::Write;

use rayon::prelude::*;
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

/// [`upload`] for a buffer of square planes, as [`crate::eval::gpu::fill_planes`] gives it. Nothing leaves the GPU.
pub fn pack(gpu: &Gpu, planes: &wgpu::Buffer, side: u32, channels: &[Channels]) -> Result<wgpu::BindGroup, GpuError> {
    let packing = gpu.fixed_pipeline(include_str!("packing.wgsl"))?;
    let halving = gpu.fixed_pipeline(include_str!("halving.wgsl"))?;
    let pack_layer = |components: &[(Map, usize)]| {
        let starts = outputs_of_layer(components, channels).map(|output| output as u32 * side * side);
        let starts = gpu.buffer_with(&starts, wgpu::BufferUsages::STORAGE);
        let (whole, levels) = texture::blank_with_mips(gpu, side);
        gpu.submit(|encoder| {
            let mut fill = |pipeline: &wgpu::ComputePipeline, resources: &[BindingResource<'_>], level: usize| {
                let group = gpu.bind(&pipeline.get_bind_group_layout(0), resources);
                let workgroups = (side >> level).div_ceil(8);
                Gpu::dispatch(encoder, pipeline, &[&group], [workgroups, workgroups, 1]);
            };
            let finest = BindingResource::TextureView(&levels[0]);
            fill(&packing, &[starts.as_entire_binding(), planes.as_entire_binding(), finest], 0);
            for (level, pair) in (1..).zip(levels.array_windows::<2>()) {
                fill(&halving, &pair.each_ref().map(BindingResource::TextureView), level);
            }
        });
        whole
    };
    gpu.checked(|| Ok(bind(gpu, &Vec::from_iter(components(channels).chunks(4).map(pack_layer)), channels)))
}

/// The outputs of the program that a layer holds. The last layer repeats some.
fn outputs_of_layer(components: &[(Map, usize)], channels: &[Channels]) -> [usize; 4] {
    [0, 1, 2, 3].map(|channel| {
        let (map, component) = components[channel % components.len()];
        channels[map as usize].outputs[component]
    })
}

fn bind(gpu: &Gpu, layers: &[wgpu::TextureView], channels: &[Channels]) -> wgpu::BindGroup {
    let anisotropy = if gpu.is_hardware() { 8 } else { 1 };
    let sampler = texture::sampler(gpu, wgpu::AddressMode::Repeat, wgpu::AddressMode::Repeat, anisotropy);
    let mut resources = vec![BindingResource::Sampler(&sampler)];
    resources.extend(layers.iter().map(BindingResource::TextureView));
    gpu.bind(&layout(gpu, channels), &resources)
}

/// `channels` says where the picture holds each map, in order.
pub fn upload(gpu: &Gpu, picture: &Picture, channels: &[Channels]) -> Result<wgpu::BindGroup, GpuError> {
    /// Just under the greatest half float.
    const GREATEST: f32 = 6e4;

    let mip_levels = |components: &[(Map, usize)]| {
        let planes = outputs_of_layer(components, channels).map(|output| &picture.planes[output]);
        let texels = (0..planes[0].len()).map(|index| planes.map(|plane| plane[index].clamp(-GREATEST, GREATEST)));
        texture::mip_levels(texels.collect())
    };
    gpu.checked(|| {
        let layers: Vec<_> = components(channels).par_chunks(4).map(mip_levels).collect();
        let upload = |levels: &Vec<_>| texture::upload(gpu, [picture.width, picture.width, 1], levels);
        Ok(bind(gpu, &Vec::from_iter(layers.iter().map(upload)), channels))
    })
}
