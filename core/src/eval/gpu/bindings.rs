//! A program's uniforms, tables and images in buffers, for any shader that the program is part of.

use super::{Gpu, GpuError, buffer_binding};
use crate::eval::{cpu, wgsl};
use crate::program::{Bindings, Executable, Program};

const ACCESSORS: &str = "
@group(1) @binding(0) var<storage> uniforms: array<f32>;
// For each table, and then each level of each image: where it starts, its width and its height.
// Counted from the end, for each image: the place of its first level, and how many more it has.
@group(1) @binding(1) var<storage> table_places: array<vec4u>;
@group(1) @binding(2) var<storage> table_entries: array<vec4f>;

fn uniform_value(index: u32) -> f32 {
    return uniforms[index];
}

fn table_entry(table: u32, column: f32, row: f32) -> vec4f {
    let place = table_places[table];
    let at = min(vec2u(max(vec2f(column, row), vec2f(0.0))), place.yz - 1u);
    return table_entries[place.x + at.y * place.y + at.x];
}

fn image_texel(image: u32, column: f32, row: f32, level: f32) -> vec4f {
    let levels = table_places[arrayLength(&table_places) - 1u - image];
    return table_entry(levels.x + min(u32(max(level, 0.0)), levels.y), column, row);
}
";

/// Bind group 1 of a shader that holds [`ProgramBindings::source`].
pub struct ProgramBindings(pub wgpu::BindGroup);

impl ProgramBindings {
    /// The program's functions, and the declarations that they need.
    pub fn source(program: &Program) -> String {
        wgsl::print(program, None) + ACCESSORS
    }

    pub fn layout(gpu: &Gpu, stages: wgpu::ShaderStages) -> wgpu::BindGroupLayout {
        gpu.layout(stages, &[buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }); 3])
    }

    pub fn new(gpu: &Gpu, stages: wgpu::ShaderStages, executable: &Executable) -> Result<Self, GpuError> {
        const ENTRY: usize = size_of::<[f32; 4]>();
        let Bindings { tables, images, .. } = &executable.bindings;
        let levels: Vec<Vec<_>> = images.iter().map(|image| image.levels().collect()).collect();
        let table_entries = tables.iter().map(|table| table.entries.len());
        let texels = levels.iter().flatten().map(|level| level.width as usize * level.height as usize);
        let size = table_entries.chain(texels).sum::<usize>() * ENTRY;
        if size as u64 > gpu.device.limits().max_storage_buffer_binding_size {
            return Err(GpuError::TooLarge("the graph's set of images"));
        }
        let entries = gpu.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
        let mut places = Vec::new();
        let mut start = 0;
        // Gives the grid's place.
        let mut upload = |width: u32, grid: &[[f32; 4]]| {
            gpu.queue.write_buffer(&entries, (start * ENTRY) as u64, bytemuck::cast_slice(grid));
            places.push([start as u32, width, grid.len() as u32 / width, 0]);
            start += grid.len();
            places.len() as u32 - 1
        };
        for table in tables {
            upload(table.width, &table.entries);
        }
        let mut image_places = Vec::new();
        for levels in &levels {
            let uploaded: Vec<_> =
                levels.iter().map(|level| upload(level.width, &level.all_texels().collect::<Vec<_>>())).collect();
            image_places.push([uploaded[0], uploaded.len() as u32 - 1, 0, 0]);
        }
        places.extend(image_places.into_iter().rev());
        let buffers = [
            gpu.buffer_with(&cpu::uniforms(executable), wgpu::BufferUsages::STORAGE),
            gpu.buffer_with(&places, wgpu::BufferUsages::STORAGE),
            entries,
        ];
        Ok(Self(gpu.bind(&Self::layout(gpu, stages), &buffers.each_ref().map(wgpu::Buffer::as_entire_binding))))
    }
}
