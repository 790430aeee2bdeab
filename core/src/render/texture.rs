//! Half-float textures, which every adapter can filter.

use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::eval::gpu::Gpu;

/// `levels` are the mip levels from the largest. `size` is width, height and depth, where a depth of 1 makes it flat.
pub fn upload(gpu: &Gpu, [width, height, depth]: [u32; 3], levels: &[Vec<[f32; 4]>]) -> wgpu::TextureView {
    use wgpu::util::DeviceExt;
    let mut halves = Vec::new();
    for level in levels {
        let start = halves.len();
        halves.resize(start + 4 * level.len(), f16::ZERO);
        halves[start..].convert_from_f32_slice(level.as_flattened());
    }
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: depth },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: if depth == 1 { wgpu::TextureDimension::D2 } else { wgpu::TextureDimension::D3 },
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = gpu.device.create_texture_with_data(
        &gpu.queue,
        &descriptor,
        Default::default(),
        bytemuck::cast_slice(halves.reinterpret_cast()),
    );
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

/// A square picture and all its mip levels.
pub fn upload_with_mips(gpu: &Gpu, side: u32, texels: Vec<[f32; 4]>) -> wgpu::TextureView {
    let halve = |level: &Vec<[f32; 4]>| {
        let side = level.len().isqrt();
        let half = level.len().isqrt() / 2;
        let mean = |index: usize| {
            [0, 1, side, side + 1]
                .map(|corner| glam::Vec4::from(level[index / half * 2 * side + index % half * 2 + corner]))
                .iter()
                .sum::<glam::Vec4>()
                / 4.0
        };
        (half > 0).then(|| (0..half * half).map(|index| mean(index).into()).collect())
    };
    upload(gpu, [side, side, 1], &std::iter::successors(Some(texels), halve).collect::<Vec<_>>())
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
