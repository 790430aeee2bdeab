//! Fills tiles with a compute shader, in dispatches too short to wake a desktop's watchdog.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use wgpu::{BufferBindingType, BufferUsages, ShaderStages};

use super::{Entry, Gpu, GpuError, ProgramBindings, buffer_binding};
use crate::eval::{Grid, Region, TILE, Tile};
use crate::program::{Executable, Program};

const SIDE: usize = TILE as usize;
/// Watchdogs bite after about two seconds.
const DISPATCH_TIME: Duration = Duration::from_millis(40);

/// Where the texels of a tile lie in a buffer, counted in floats.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Placement {
    start: u32,
    row_stride: u32,
    output_stride: u32,
}

/// One sample of each texel of a tile. The coordinates come from the CPU, so that both back ends start from the same bits.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct TileSample {
    u_of_column: [f32; SIDE],
    v_of_row: [f32; SIDE],
    width: u32,
    height: u32,
    weight: f32,
    placement: Placement,
}

/// One dispatch adds one sample to each texel of some tiles.
fn source(program: &Program) -> String {
    let outputs = program.main().results.len();
    format!(
        "{}
struct TileSample {{
    u_of_column: array<f32, {SIDE}>,
    v_of_row: array<f32, {SIDE}>,
    width: u32,
    height: u32,
    weight: f32,
    start: u32,
    row_stride: u32,
    output_stride: u32,
}}

@group(0) @binding(0) var<storage> tiles: array<TileSample>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;
@group(0) @binding(2) var<storage, read_write> not_finite: array<array<atomic<u32>, {outputs}>>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) at: vec3u) {{
    let tile = &tiles[at.z];
    if at.x >= (*tile).width || at.y >= (*tile).height {{ return; }}
    var values = evaluate((*tile).u_of_column[at.x], (*tile).v_of_row[at.y]);
    let texel = (*tile).start + at.y * (*tile).row_stride + at.x;
    for (var output = 0u; output < {outputs}u; output++) {{
        if (bitcast<u32>(values[output]) & 0x7f800000u) == 0x7f800000u {{
            atomicAdd(&not_finite[at.z][output], 1u);
        }} else {{
            sums[texel + output * (*tile).output_stride] += values[output] * (*tile).weight;
        }}
    }}
}}",
        ProgramBindings::source(program),
    )
}

fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    gpu.layout(
        ShaderStages::COMPUTE,
        &[true, false, false].map(|read_only| buffer_binding(BufferBindingType::Storage { read_only })),
    )
}

/// A program whose inputs are u and v, compiled and bound.
pub struct Runner {
    gpu: Arc<Gpu>,
    pipeline: wgpu::ComputePipeline,
    pub(super) bindings: ProgramBindings,
    outputs: usize,
    /// How many tiles the next dispatch may take. It starts small, and follows the measured speed.
    batch: AtomicUsize,
}

impl Runner {
    pub fn new(gpu: &Arc<Gpu>, executable: &Executable) -> Result<Self, GpuError> {
        let pipeline = gpu.compute_pipeline(Entry::Tiles, &executable.program, source, layout)?;
        let bindings = gpu.checked(|| ProgramBindings::new(gpu, ShaderStages::COMPUTE, executable))?;
        Ok(Self {
            gpu: gpu.clone(),
            pipeline,
            bindings,
            outputs: executable.output_count(),
            batch: AtomicUsize::new(4),
        })
    }

    /// Evaluates as many of the first regions as is safe in one go: at least one.
    pub fn some_tiles(&self, grid: &Grid, regions: &[Region]) -> Result<Vec<Tile>, GpuError> {
        let gpu = &self.gpu;
        let regions = self.next_batch(regions);
        let mut placements = Vec::new();
        let mut end = 0;
        for region in regions {
            placements.push(Placement { start: end, row_stride: region.width, output_stride: region.area() as u32 });
            end += (region.area() * self.outputs) as u32;
        }
        let size = end as usize * size_of::<f32>();
        let (sums, not_finite) = gpu.checked(|| {
            let sums = gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            let not_finite = self.dispatch(grid, regions, &placements, &sums)?;
            let copy = |encoder: &mut wgpu::CommandEncoder, target: &_| {
                encoder.copy_buffer_to_buffer(&sums, 0, target, 0, None)
            };
            Ok((gpu.download::<f32>(size, copy)?, not_finite))
        })?;
        let tile = |((&region, placement), not_finite): ((&Region, Placement), &[u32])| Tile {
            region,
            values: sums[placement.start as usize..][..region.area() * self.outputs].to_vec(),
            not_finite: not_finite.to_vec(),
            materials: Vec::new(),
        };
        Ok(regions.iter().zip(placements).zip(not_finite.chunks(self.outputs)).map(tile).collect())
    }

    /// The same, into a buffer that holds a plane of the whole grid for each output, and is 0 in those regions.
    /// Gives for each region that it has filled how many samples were infinite or not a number.
    pub(super) fn add_some_to_planes(
        &self,
        grid: &Grid,
        regions: &[Region],
        planes: &wgpu::Buffer,
    ) -> Result<Vec<u32>, GpuError> {
        let regions = self.next_batch(regions);
        let placement = |region: &Region| Placement {
            start: region.y * grid.width + region.x,
            row_stride: grid.width,
            output_stride: grid.width * grid.height,
        };
        let placements: Vec<_> = regions.iter().map(placement).collect();
        let not_finite = self.gpu.checked(|| self.dispatch(grid, regions, &placements, planes))?;
        Ok(not_finite.chunks(self.outputs).map(|counts| counts.iter().copied().max().unwrap_or(0)).collect())
    }

    fn next_batch<'r>(&self, regions: &'r [Region]) -> &'r [Region] {
        let limits = self.gpu.device.limits();
        let tile_bytes = self.outputs * SIDE * SIDE * size_of::<f32>();
        let most = (limits.max_storage_buffer_binding_size.min(64 << 20) as usize / tile_bytes)
            .min(limits.max_compute_workgroups_per_dimension as usize);
        &regions[..self.batch.load(Ordering::Relaxed).min(most).clamp(1, regions.len())]
    }

    /// Adds the mean of each texel's samples to `sums`, and waits for that. Gives for each region and each output how
    /// many samples were infinite or not a number.
    fn dispatch(
        &self,
        grid: &Grid,
        regions: &[Region],
        placements: &[Placement],
        sums: &wgpu::Buffer,
    ) -> Result<Vec<u32>, GpuError> {
        let gpu = &self.gpu;
        let start = Instant::now();
        let samples = grid.samples_across.pow(2);
        let size = regions.len() * self.outputs * size_of::<u32>();
        let not_finite = gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        for sample in 0..samples {
            let describe = |(region, &placement): (&Region, &Placement)| TileSample {
                u_of_column: std::array::from_fn(|x| {
                    grid.u(((region.x + x as u32) * grid.samples_across + sample % grid.samples_across) as i32)
                }),
                v_of_row: std::array::from_fn(|y| {
                    grid.v(((region.y + y as u32) * grid.samples_across + sample / grid.samples_across) as i32)
                }),
                width: region.width,
                height: region.height,
                weight: 1.0 / samples as f32,
                placement,
            };
            let tiles: Vec<_> = regions.iter().zip(placements).map(describe).collect();
            let tiles = gpu.buffer_with(&tiles, BufferUsages::STORAGE);
            let group = gpu.bind(&layout(gpu), &[&tiles, sums, &not_finite].map(wgpu::Buffer::as_entire_binding));
            let groups = [&group, &self.bindings.group];
            gpu.submit(|encoder| {
                Gpu::dispatch(encoder, &self.pipeline, &groups, [TILE / 8, TILE / 8, regions.len() as u32])
            });
        }
        let counts =
            gpu.download(size, |encoder, target| encoder.copy_buffer_to_buffer(&not_finite, 0, target, 0, None))?;
        let headroom = (DISPATCH_TIME * samples).div_duration_f32(start.elapsed()).min(8.0);
        self.batch.store((regions.len() as f32 * headroom) as usize, Ordering::Relaxed);
        Ok(counts)
    }
}
