//! Fills tiles with a compute shader, in dispatches too short to wake a desktop's watchdog.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use wgpu::{BufferBindingType, BufferUsages, ShaderStages};

use super::{Gpu, GpuError, ProgramBindings, buffer_binding};
use crate::eval::{Grid, Region, TILE, Tile};
use crate::program::{Executable, Program};

const SIDE: usize = TILE as usize;
/// Watchdogs bite after about two seconds.
const DISPATCH_TIME: Duration = Duration::from_millis(40);

/// One dispatch adds one sample to each texel of some tiles. The coordinates come from the CPU, so
/// that both back ends start from the same bits.
fn source(program: &Program) -> String {
    let outputs = program.main().results.len();
    format!(
        "{}
// For each tile: the u of each column, the v of each row, and its width and height.
@group(0) @binding(0) var<storage> tiles: array<array<f32, {stride}>>;
@group(0) @binding(1) var<storage, read_write> sums: array<array<array<f32, {area}>, {outputs}>>;
@group(0) @binding(2) var<storage, read_write> not_finite: array<array<atomic<u32>, {outputs}>>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) at: vec3u) {{
    if f32(at.x) >= tiles[at.z][{width}] || f32(at.y) >= tiles[at.z][{width} + 1] {{ return; }}
    var values = evaluate(tiles[at.z][at.x], tiles[at.z][{SIDE}u + at.y]);
    for (var output = 0; output < {outputs}; output++) {{
        if (bitcast<u32>(values[output]) & 0x7f800000u) == 0x7f800000u {{
            atomicAdd(&not_finite[at.z][output], 1u);
        }} else {{
            sums[at.z][output][at.y * {SIDE}u + at.x] += values[output];
        }}
    }}
}}",
        ProgramBindings::source(program),
        stride = 2 * SIDE + 2,
        width = 2 * SIDE,
        area = SIDE * SIDE,
    )
}

fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    gpu.layout(
        ShaderStages::COMPUTE,
        &[true, false, false].map(|read_only| buffer_binding(BufferBindingType::Storage { read_only })),
    )
}

/// A program whose inputs are u and v, compiled and bound.
pub struct Runner<'a> {
    gpu: &'a Gpu,
    pipeline: wgpu::ComputePipeline,
    bindings: ProgramBindings,
    outputs: usize,
    /// How many tiles the next dispatch may take. It starts small, and follows the measured speed.
    batch: AtomicUsize,
}

impl<'a> Runner<'a> {
    pub fn new(gpu: &'a Gpu, executable: &Executable) -> Result<Self, GpuError> {
        let compile = || {
            let layout = gpu.pipeline_layout(&[&layout(gpu), &ProgramBindings::layout(gpu, ShaderStages::COMPUTE)]);
            let module = &gpu.shader(source(&executable.program));
            let descriptor = wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            };
            Ok(gpu.device.create_compute_pipeline(&descriptor))
        };
        let pipeline = gpu.pipelines.get(&executable.program, || gpu.checked(compile))?;
        let bindings = gpu.checked(|| ProgramBindings::new(gpu, ShaderStages::COMPUTE, executable))?;
        Ok(Self {
            gpu,
            pipeline,
            bindings,
            outputs: executable.program.main().results.len(),
            batch: AtomicUsize::new(4),
        })
    }

    /// Evaluates as many of the first regions as is safe in one go: at least one.
    pub fn some_tiles(&self, grid: &Grid, regions: &[Region]) -> Result<Vec<Tile>, GpuError> {
        let limits = self.gpu.device.limits();
        let tile_bytes = self.outputs * SIDE * SIDE * size_of::<f32>();
        let most = (limits.max_storage_buffer_binding_size.min(64 << 20) as usize / tile_bytes)
            .min(limits.max_compute_workgroups_per_dimension as usize);
        let regions = &regions[..self.batch.load(Ordering::Relaxed).min(most).clamp(1, regions.len())];

        let start = Instant::now();
        let (sums, not_finite) = self.gpu.checked(|| self.dispatch(grid, regions, tile_bytes))?;
        let samples = grid.samples_across.pow(2);
        let headroom = (DISPATCH_TIME * samples).div_duration_f32(start.elapsed()).min(8.0);
        self.batch.store((regions.len() as f32 * headroom) as usize, Ordering::Relaxed);

        let tile = |((&region, sums), not_finite): ((&Region, &[f32]), &[u32])| {
            let rows = sums.chunks(SIDE * SIDE).flat_map(|plane| plane.chunks(SIDE).take(region.height as usize));
            let mut values = Vec::with_capacity(self.outputs * region.area());
            rows.for_each(|row| values.extend(row[..region.width as usize].iter().map(|sum| sum / samples as f32)));
            Tile { region, values, not_finite: not_finite.to_vec() }
        };
        Ok(regions
            .iter()
            .zip(sums.chunks(self.outputs * SIDE * SIDE))
            .zip(not_finite.chunks(self.outputs))
            .map(tile)
            .collect())
    }

    fn dispatch(&self, grid: &Grid, regions: &[Region], tile_bytes: usize) -> Result<(Vec<f32>, Vec<u32>), GpuError> {
        let gpu = self.gpu;
        let sizes = [tile_bytes, self.outputs * size_of::<u32>()].map(|bytes| bytes * regions.len());
        let [sums, not_finite] = sizes.map(|size| gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC));
        for sample in 0..grid.samples_across.pow(2) {
            let across = sample % grid.samples_across;
            let down = sample / grid.samples_across;
            let describe = |region: &Region| {
                let u = (region.x..region.x + TILE).map(move |x| grid.u(x, across));
                let v = (region.y..region.y + TILE).map(move |y| grid.v(y, down));
                u.chain(v).chain([region.width as f32, region.height as f32])
            };
            let tiles = gpu.buffer_with(&regions.iter().flat_map(describe).collect::<Vec<_>>(), BufferUsages::STORAGE);
            let group = gpu.bind(&layout(gpu), &[&tiles, &sums, &not_finite].map(wgpu::Buffer::as_entire_binding));
            gpu.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
                pass.set_pipeline(&self.pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.set_bind_group(1, &self.bindings.0, &[]);
                pass.dispatch_workgroups(TILE / 8, TILE / 8, regions.len() as u32);
            });
        }
        Ok((
            gpu.download(sizes[0], |encoder, target| encoder.copy_buffer_to_buffer(&sums, 0, target, 0, None))?,
            gpu.download(sizes[1], |encoder, target| encoder.copy_buffer_to_buffer(&not_finite, 0, target, 0, None))?,
        ))
    }
}
