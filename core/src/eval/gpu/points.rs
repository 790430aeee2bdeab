//! Runs a program at a list of points, such as those of a model, whose inputs the CPU has worked out.

use std::sync::Arc;

use wgpu::{BufferBindingType, BufferUsages, ShaderStages};

use super::{Entry, Gpu, GpuError, ProgramBindings, buffer_binding};
use crate::program::{Executable, Program};

const WORKGROUP: u32 = 64;

fn source(program: &Program) -> String {
    let inputs = program.main().argument_count;
    let outputs = program.main().results.len();
    let arguments: Vec<_> = (0..inputs).map(|input| format!("inputs[{input}u * count + at.x]")).collect();
    format!(
        "{}
@group(0) @binding(0) var<storage> count: u32;
@group(0) @binding(1) var<storage> inputs: array<f32>;
@group(0) @binding(2) var<storage, read_write> outputs: array<f32>;

@compute @workgroup_size({WORKGROUP})
fn main(@builtin(global_invocation_id) at: vec3u) {{
    if at.x >= count {{ return; }}
    var values = evaluate({});
    for (var output = 0u; output < {outputs}u; output++) {{
        outputs[output * count + at.x] = values[output];
    }}
}}",
        ProgramBindings::source(program),
        arguments.join(", "),
    )
}

fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let bindings = [true, true, false].map(|read_only| buffer_binding(BufferBindingType::Storage { read_only }));
    gpu.layout(ShaderStages::COMPUTE, &bindings)
}

pub struct PointRunner {
    gpu: Arc<Gpu>,
    pipeline: wgpu::ComputePipeline,
    bindings: ProgramBindings,
    outputs: usize,
}

impl PointRunner {
    pub fn new(gpu: &Arc<Gpu>, executable: &Executable) -> Result<Self, GpuError> {
        Ok(Self {
            gpu: gpu.clone(),
            pipeline: gpu.compute_pipeline(Entry::Points, &executable.program, source, layout)?,
            bindings: gpu.checked(|| ProgramBindings::new(gpu, ShaderStages::COMPUTE, executable))?,
            outputs: executable.output_count(),
        })
    }

    /// As [`crate::eval::cpu::Pool::samples`]. Any number of threads may call it, and so keep the GPU fed.
    pub fn samples(&self, inputs: &[f32], count: usize) -> Result<Vec<f32>, GpuError> {
        let gpu = &self.gpu;
        let size = count * self.outputs * size_of::<f32>();
        gpu.checked(|| {
            let buffers = [
                gpu.buffer_with(&[count as u32], BufferUsages::STORAGE),
                gpu.buffer_with(inputs, BufferUsages::STORAGE),
                gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
            ];
            let group = gpu.bind(&layout(gpu), &buffers.each_ref().map(wgpu::Buffer::as_entire_binding));
            gpu.download(size, |encoder, target| {
                let workgroups = [(count as u32).div_ceil(WORKGROUP), 1, 1];
                Gpu::dispatch(encoder, &self.pipeline, &[&group, &self.bindings.group], workgroups);
                encoder.copy_buffer_to_buffer(&buffers[2], 0, target, 0, size as u64);
            })
        })
    }
}
