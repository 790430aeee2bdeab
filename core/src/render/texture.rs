//! Half-float textures, which every adapter can filter.

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::eval::gpu::Gpu;

/// `levels` are the mip levels from the largest. `size` is width, height and depth, where a depth of 1 makes it flat.
pub fn upload(gpu: &Gpu, size: [u32; 3], levels: &[Vec<[f32; 4]>]) -> wgpu::TextureView {
    use wgpu::util::DeviceExt;
    let mut halves = Vec::new();
    for level in levels {
        let start = halves.len();
        halves.resize(start + 4 * level.len(), f16::ZERO);
        halves[start..].convert_from_f32_slice(level.as_flattened());
    }
    let texture = gpu.device.create_texture_with_data(
        &gpu.queue,
        &descriptor(size, levels.len() as u32),
        Default::default(),
        bytemuck::cast_slice(halves.reinterpret_cast()),
    );
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

/// A square picture, and then each half as wide as the last.
pub fn mip_levels(texels: Vec<[f32; 4]>) -> Vec<Vec<[f32; 4]>> {
    let halve = |level: &Vec<[f32; 4]>| {
        let side = level.len().isqrt();
        let mut halved = Vec::with_capacity(level.len() / 4);
        for (upper, lower) in level.chunks_exact(2 * side).map(|rows| rows.split_at(side)) {
            let squares = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
            let sums = squares.map(|(&[a, b], &[c, d])| [a, b, c, d].map(Vec4::from).iter().sum::<Vec4>());
            halved.extend(sums.map(|sum| (sum / 4.0).to_array()));
        }
        (side > 1).then_some(halved)
    };
    std::iter::successors(Some(texels), halve).collect()
}

/// A square texture for a compute shader to fill: the whole of it, and each of its mip levels.
pub fn blank_with_mips(gpu: &Gpu, side: u32) -> (wgpu::TextureView, Vec<wgpu::TextureView>) {
    let count = side.ilog2() + 1;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING,
        ..descriptor([side, side, 1], count)
    });
    let level = |base_mip_level| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        })
    };
    (texture.create_view(&Default::default()), (0..count).map(level).collect())
}

fn descriptor([width, height, depth]: [u32; 3], mip_level_count: u32) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: depth },
        mip_level_count,
        sample_count: 1,
        dimension: if depth == 1 { wgpu::TextureDimension::D2 } else { wgpu::TextureDimension::D3 },
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub fn binding(view_dimension: wgpu::TextureViewDimension) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension,
        multisampled: false,
    }
}

pub fn sampler(gpu: &Gpu, across: wgpu::AddressMode, down: wgpu::AddressMode, anisotropy_clamp: u16) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: across,
        address_mode_v: down,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp,
        ..Default::default()
    })
}
