//! A program's uniforms, tables and rasters in buffers, for any shader that the program is part of.

use wgpu::BufferUsages;

use super::{Gpu, GpuError, buffer_binding};
use crate::eval::{cpu, wgsl};
use crate::program::{Executable, Program};
use crate::raster::Level;

const WORD: u64 = size_of::<u32>() as u64;

/// As in `accessors.wgsl`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Place {
    start: u32,
    width: u32,
    height: u32,
    channels: u32,
    bits: u32,
    first_mipmap: u32,
    mipmap_count: u32,
}

/// Bind group 1 of a shader that holds [`ProgramBindings::source`].
pub struct ProgramBindings {
    pub group: wgpu::BindGroup,
}

impl ProgramBindings {
    /// The program's functions, and the declarations that they need.
    pub fn source(program: &Program) -> String {
        wgsl::print(program, wgsl::Host::Buffers).0 + include_str!("accessors.wgsl")
    }

    pub fn layout(gpu: &Gpu, stages: wgpu::ShaderStages) -> wgpu::BindGroupLayout {
        gpu.layout(stages, &[buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }); 5])
    }

    pub fn new(gpu: &Gpu, stages: wgpu::ShaderStages, executable: &Executable) -> Result<Self, GpuError> {
        let mut table_places = Vec::new();
        let mut table_entries: Vec<[f32; 4]> = Vec::new();
        for table in &executable.tables {
            let start = table_entries.len() as u32;
            table_places.push(Place { start, width: table.width, height: table.height(), ..Place::default() });
            table_entries.extend(&table.entries);
        }
        let (raster_places, raster_words) = gather_rasters(gpu, executable)?;
        let buffers = [
            gpu.buffer_with(&cpu::uniforms(executable), BufferUsages::STORAGE),
            gpu.buffer_with(&table_places, BufferUsages::STORAGE),
            gpu.buffer_with(&table_entries, BufferUsages::STORAGE),
            gpu.buffer_with(&raster_places, BufferUsages::STORAGE),
            raster_words,
        ];
        let group = gpu.bind(&Self::layout(gpu, stages), &buffers.each_ref().map(wgpu::Buffer::as_entire_binding));
        Ok(Self { group })
    }
}

/// A shader can have only a few buffers, so all the rasters are copied into one.
fn gather_rasters(gpu: &Gpu, executable: &Executable) -> Result<(Vec<Place>, wgpu::Buffer), GpuError> {
    let levels: Vec<Vec<&Level>> = executable.rasters.iter().map(|raster| raster.levels().collect()).collect();
    let bytes_of = |level: &Level| (level.bytes().len() as u64).next_multiple_of(WORD);
    let size: u64 = levels.iter().flatten().map(|level| bytes_of(level)).sum();
    if size > gpu.device.limits().max_storage_buffer_binding_size {
        return Err(GpuError::TooLarge("the graph's set of images"));
    }
    let words = gpu.buffer(size as usize, BufferUsages::STORAGE | BufferUsages::COPY_DST);
    let mut full_places = Vec::new();
    let mut mipmap_places = Vec::new();
    let mut start = 0;
    gpu.submit(|encoder| {
        for (raster, own_levels) in executable.rasters.iter().zip(&levels) {
            let first_mipmap = (levels.len() + mipmap_places.len()) as u32;
            for (number, level) in own_levels.iter().enumerate() {
                let resident = gpu.residents.get_or_upload(&gpu.device, raster, number);
                encoder.copy_buffer_to_buffer(&resident.buffer, resident.offset, &words, start, bytes_of(level));
                let place = Place {
                    start: (start / WORD) as u32,
                    width: level.width,
                    height: level.height,
                    channels: level.channels as u32,
                    bits: level.bits(),
                    first_mipmap,
                    mipmap_count: own_levels.len() as u32 - 1,
                };
                if number == 0 { &mut full_places } else { &mut mipmap_places }.push(place);
                start += bytes_of(level);
            }
        }
    });
    Ok(([full_places, mipmap_places].concat(), words))
}
