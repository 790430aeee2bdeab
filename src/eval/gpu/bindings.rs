//! A program's uniforms and tables in buffers, for any shader that the program is part of.

use super::{Gpu, GpuError, buffer_binding};
use crate::eval::{cpu, wgsl};
use crate::program::{Executable, Program};

const ACCESSORS: &str = "
@group(1) @binding(0) var<storage> uniforms: array<f32>;
// For each table: where it starts, its width and its height.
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
        let tables = &executable.bindings.tables;
        let size = tables.iter().map(|table| table.entries.len() * ENTRY).sum::<usize>();
        if size as u64 > gpu.device.limits().max_storage_buffer_binding_size {
            return Err(GpuError::TooLarge("the graph's set of images"));
        }
        let entries = gpu.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
        let (mut places, mut start) = (Vec::new(), 0);
        for table in tables {
            gpu.queue.write_buffer(&entries, (start * ENTRY) as u64, bytemuck::cast_slice(&table.entries));
            places.push([start as u32, table.width, table.height(), 0]);
            start += table.entries.len();
        }
        let buffers = [
            gpu.buffer_with(&cpu::uniforms(executable), wgpu::BufferUsages::STORAGE),
            gpu.buffer_with(&places, wgpu::BufferUsages::STORAGE),
            entries,
        ];
        Ok(Self(gpu.bind(&Self::layout(gpu, stages), &buffers.each_ref().map(wgpu::Buffer::as_entire_binding))))
    }
}
