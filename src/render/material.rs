//! A graph made ready for the 3D view.

use wgpu::{BindingResource, ShaderStages};

use super::{RenderError, texture};
use crate::compile::{self, Compiled, Domain, Map, Target};
use crate::eval::gpu::{Gpu, GpuError, ProgramBindings};
use crate::eval::{Device, Evaluator, Grid, Picture};
use crate::export::shader::solid_function;
use crate::graph::Graph;
use crate::nodes::Footprint;

/// What a material is to be made from. Two that are equal look the same.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub(super) compiled: Compiled,
    /// For baked maps. Without one, the program runs in the shader.
    grid: Option<Grid>,
}

/// A material on the GPU.
pub struct Material {
    pub(super) recipe: Recipe,
    pub(super) group: wgpu::BindGroup,
    /// Why the maps were not baked on the device that was asked for.
    pub trouble: Option<String>,
}

impl Recipe {
    /// Maps with this many texels on a side, and samples across a texel.
    pub fn baked(graph: &Graph, side: u32, samples_across: u32) -> Result<Self, RenderError> {
        let grid = Grid::new(side, side, samples_across);
        Ok(Self {
            compiled: compile::compile(
                graph,
                &Map::ALL.map(Target::from),
                Footprint::covering(grid.texel(), samples_across),
            )?,
            grid: Some(grid),
        })
    }

    /// The graph itself, evaluated in 3D.
    pub fn solid(graph: &Graph) -> Result<Self, RenderError> {
        Ok(Self {
            compiled: compile::compile(graph, &Map::ALL.map(Target::from), Domain::Solid { least_filter_width: 0.5 })?,
            grid: None,
        })
    }

    pub(super) fn is_solid(&self) -> bool {
        self.grid.is_none()
    }

    /// Whether the height varies, so that the shape needs many vertices.
    pub(super) fn displaces(&self) -> bool {
        let height = self.compiled.channels[Map::Height as usize].outputs[0];
        matches!(self.compiled.executable.program.main().results[height], crate::program::Slot::Register(_))
    }

    /// The WGSL that gives `surface.wgsl` its material, and the layout of bind group 1.
    pub(super) fn shader(&self, gpu: &Gpu) -> (String, wgpu::BindGroupLayout) {
        if self.is_solid() {
            let source = ProgramBindings::source(&self.compiled.executable.program)
                + &solid_function(&self.compiled)
                + include_str!("solid.wgsl");
            return (source, ProgramBindings::layout(gpu, ShaderStages::VERTEX_FRAGMENT));
        }
        (include_str!("wrapped.wgsl").to_owned(), maps_layout(gpu))
    }

    /// Bakes the maps on `device`, or binds the program's values.
    pub fn make(
        self,
        gpu: &Gpu,
        device: &Device,
        cancelled: impl Fn() -> bool + Sync,
    ) -> Result<Material, RenderError> {
        let executable = &self.compiled.executable;
        let (group, trouble) = match self.grid {
            None => (gpu.checked(|| ProgramBindings::new(gpu, ShaderStages::VERTEX_FRAGMENT, executable))?.0, None),
            Some(grid) => {
                let evaluator = Evaluator::new(executable, device);
                (self.upload(gpu, &evaluator.picture(&grid, cancelled)?)?, evaluator.trouble())
            }
        };
        Ok(Material { recipe: self, group, trouble })
    }

    fn upload(&self, gpu: &Gpu, picture: &Picture) -> Result<wgpu::BindGroup, GpuError> {
        let outputs = |map: Map| self.compiled.channels[map as usize].outputs;
        let with = |[x, y, z]: [usize; 3], fourth: Map| [x, y, z, outputs(fourth)[0]];
        let layers = [
            with(outputs(Map::BaseColor), Map::Alpha),
            with(outputs(Map::Normal), Map::Roughness),
            with(outputs(Map::Emission), Map::Metallic),
            with([outputs(Map::Height)[0], outputs(Map::Ao)[0], 0], Map::Ao),
        ];
        gpu.checked(|| {
            let views = layers.map(|outputs| {
                let planes = outputs.map(|output| &picture.planes[output]);
                texture::upload_with_mips(
                    gpu,
                    picture.width,
                    (0..planes[0].len()).map(|index| planes.map(|plane| plane[index].clamp(-6e4, 6e4))).collect(),
                )
            });
            let sampler = texture::sampler(
                gpu,
                wgpu::AddressMode::Repeat,
                wgpu::AddressMode::Repeat,
                if gpu.is_hardware() { 8 } else { 1 },
            );
            let resources: Vec<_> =
                views.iter().map(BindingResource::TextureView).chain([BindingResource::Sampler(&sampler)]).collect();
            Ok(gpu.bind(&maps_layout(gpu), &resources))
        })
    }
}

fn maps_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let map = texture::binding(wgpu::TextureViewDimension::D2);
    gpu.layout(
        ShaderStages::VERTEX_FRAGMENT,
        &[map, map, map, map, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)],
    )
}
