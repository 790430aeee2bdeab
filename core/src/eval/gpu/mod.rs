//! Runs a program as a WGSL compute shader, on any adapter that wgpu finds.

mod bindings;
mod compute;
mod points;
mod residents;
mod shaders;
mod stages;

use std::sync::{Arc, OnceLock, mpsc};

pub use bindings::ProgramBindings;
pub use compute::Runner;
pub use points::PointRunner;
pub use shaders::{Patience, ShaderCache};
pub use stages::fill_planes;
pub(super) use stages::fill_rasters;

use crate::program::Program;
use residents::Residents;

/// Why the GPU cannot do a job.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GpuError {
    #[error("there is no graphics adapter; install a Vulkan, Metal or DirectX 12 driver (Mesa's software one will do)")]
    NoAdapter,
    #[error("the graphics device was lost ({0})")]
    Lost(String),
    #[error("the graphics driver refused the work ({0})")]
    Refused(String),
    #[error("{0} is too large for the graphics adapter")]
    TooLarge(&'static str),
    #[error("its shader is still being compiled")]
    NotReady,
}

/// An open graphics device, with the shaders that it compiled last. Its clones share all that.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    lost: Arc<OnceLock<String>>,
    pipelines: ShaderCache<wgpu::ComputePipeline, (Entry, Arc<Program>)>,
    fixed_pipelines: ShaderCache<wgpu::ComputePipeline, &'static str>,
    residents: Arc<Residents>,
    patience: Patience,
}

/// How a compute shader finds its program's inputs.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Tiles,
    Points,
}

impl Gpu {
    /// Opens the fastest adapter, which may be a software one.
    pub fn open() -> Result<Arc<Self>, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| GpuError::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(refused)?;
        let lost = Arc::new(OnceLock::new());
        let on_loss = lost.clone();
        device.set_device_lost_callback(move |reason, message| {
            drop(on_loss.set(format!("{reason:?} {message}").trim().to_lowercase()))
        });
        Ok(Arc::new(Self {
            device,
            queue,
            info: adapter.get_info(),
            lost,
            pipelines: ShaderCache::default(),
            fixed_pipelines: ShaderCache::default(),
            residents: Arc::default(),
            patience: Patience::Waits,
        }))
    }

    /// The same device, for work that the CPU does until its shader has been compiled in the background.
    pub fn without_waiting(&self) -> Arc<Self> {
        Arc::new(Self { patience: Patience::GoesOn, ..self.clone() })
    }

    /// Whether the driver has given it up. Another has then to be opened.
    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// The compute shader that `source` makes of a program. Its own bindings are group 0, and the program's group 1.
    fn compute_pipeline(
        &self,
        entry: Entry,
        program: &Arc<Program>,
        source: fn(&Program) -> String,
        own_layout: fn(&Self) -> wgpu::BindGroupLayout,
    ) -> Result<wgpu::ComputePipeline, GpuError> {
        let gpu = self.clone();
        let key = (entry, program.clone());
        let program = program.clone();
        self.pipelines.get(&key, self.patience, move || {
            gpu.checked(|| {
                let groups = [&own_layout(&gpu), &ProgramBindings::layout(&gpu, wgpu::ShaderStages::COMPUTE)];
                Ok(gpu.compile_compute(source(&program), Some(&gpu.pipeline_layout(&groups))))
            })
        })
    }

    /// One of the program's own small compute shaders.
    pub fn fixed_pipeline(&self, source: &'static str) -> Result<wgpu::ComputePipeline, GpuError> {
        let gpu = self.clone();
        let compile = move || gpu.checked(|| Ok(gpu.compile_compute(source.to_owned(), None)));
        self.fixed_pipelines.get(&source, Patience::Waits, compile)
    }

    fn compile_compute(&self, source: String, layout: Option<&wgpu::PipelineLayout>) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout,
            module: &self.shader(source),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// Records one dispatch, with these as its bind groups in order.
    pub fn dispatch(
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        groups: &[&wgpu::BindGroup],
        [across, down, deep]: [u32; 3],
    ) {
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(pipeline);
        (0..).zip(groups).for_each(|(number, &group)| pass.set_bind_group(number, group, &[]));
        pass.dispatch_workgroups(across, down, deep);
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// False for an adapter that runs on the processor, where the CPU back end is faster.
    pub fn is_hardware(&self) -> bool {
        self.info.device_type != wgpu::DeviceType::Cpu
    }

    /// How many compute shaders have been compiled so far.
    pub fn compilations(&self) -> usize {
        self.pipelines.compilations()
    }

    /// How many levels of rasters have been sent to it so far.
    pub fn uploads(&self) -> usize {
        self.residents.uploads()
    }

    /// Runs `work`, and turns whatever the driver objects to into an error where wgpu would panic.
    pub fn checked<T>(&self, work: impl FnOnce() -> Result<T, GpuError>) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let check_alive = || self.lost.get().map_or(Ok(()), |reason| Err(GpuError::Lost(reason.clone())));
        check_alive()?;
        let scopes = [Validation, OutOfMemory, Internal].map(|filter| self.device.push_error_scope(filter));
        let outcome = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        check_alive()?;
        let Some(error) = errors.first() else { return outcome };
        self.residents.forget_all();
        Err(refused(error))
    }

    pub fn shader(&self, source: String) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    /// A buffer of zeros. It is never too small to be bound as an array.
    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size.max(32) as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn buffer_with(&self, contents: &[impl bytemuck::Pod], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(size_of_val(contents), usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        buffer
    }

    /// The resources take the bindings 0, 1, 2 and so on.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource<'_>]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn layout(&self, visibility: wgpu::ShaderStages, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        let entries: Vec<_> = (0..)
            .zip(types)
            .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
            .collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn pipeline_layout(&self, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups,
            immediate_size: 0,
        })
    }

    /// Records commands and sends them off.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for `copy` to fill a buffer of `size` bytes, and gives its contents.
    pub fn download<T: bytemuck::Pod>(
        &self,
        size: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<T>, GpuError> {
        let buffer = self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        self.submit(|encoder| copy(encoder, &buffer));
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(refused)?;
        mapped.recv().map_err(refused)?.map_err(refused)?;
        Ok(bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).map_err(refused)?[..size]))
    }
}

fn refused(error: impl ToString) -> GpuError {
    GpuError::Refused(error.to_string().split_whitespace().take(40).collect::<Vec<_>>().join(" "))
}

pub fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}
