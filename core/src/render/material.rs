//! A graph made ready for the 3D view.

use std::sync::Arc;

use wgpu::ShaderStages;

use super::volume::Volume;
use super::{RenderError, ShownModel, Wrap, maps};
use crate::compile::{self, Channels, Compiled, Setup, Target};
use crate::eval::gpu::{Gpu, ProgramBindings, fill_planes};
use crate::eval::wgsl::Host;
use crate::eval::{Cancelled, Device, Grid, RasterCache, prepare};
use crate::export::shader::solid_function;
use crate::graph::Graph;
use crate::material::{self, Map};
use crate::mesh::{Coat, Palette};
use crate::nodes::Remark;
use crate::painter::Painter;
use crate::program::{Program, Slot};
use crate::surface::{Domain, Footprint};

/// What a material is to be made from. Two that are equal look the same.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    /// There is one, except on a model that has several materials.
    coats: Vec<Coat>,
    /// Where the maps or the program's outputs hold each channel.
    channels: Vec<Channels>,
    pub(super) form: Form,
    /// What the maps are baked onto, in place of the plane.
    model: Option<ShownModel>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Maps(Grid),
    /// The program runs in the shader.
    Solid,
    /// With this many cells on a side.
    Volume(u32),
}

#[derive(Clone, PartialEq)]
pub(super) enum ShaderKey {
    /// For each map, whether it is omitted.
    Maps(Vec<bool>),
    Solid(Arc<Program>, Vec<Channels>),
    Volume,
}

pub(super) enum Resources {
    Surface(wgpu::BindGroup),
    Volume(Volume),
}

/// A material on the GPU.
pub struct Material {
    pub(super) recipe: Recipe,
    pub(super) resources: Resources,
    /// Why the maps were not baked on the device that was asked for.
    pub trouble: Option<String>,
}

impl Recipe {
    /// Maps get `side` texels on a side, each of `samples_across`² samples. A graph that links Volume and not Surface is a volume.
    ///
    /// A graph with filters has no solid form, so the maps of the plane are wrapped round the shape. A model shows the
    /// graphs that it has been given, and not `graph`.
    pub fn new(
        graph: &Graph,
        wrap: Wrap,
        model: Option<&ShownModel>,
        side: u32,
        samples_across: u32,
    ) -> Result<Self, RenderError> {
        // A Bump shades the shape and does not move it.
        let maps = Map::ALL.map(|map| if map == Map::Height { Target::Displacement } else { map.into() });
        let grid = Grid::new(side, side, samples_across);
        let solid = Domain::Solid { least_filter_width: 0.5 };
        let footprint = Footprint::covering(grid.texel(), samples_across);
        let footprint = if samples_across == 1 { footprint.as_draft() } else { footprint };
        let is_linked =
            |key| graph.root().active_output().is_some_and(|index| graph.nodes[index].links.contains_key(key));
        let setup = |domain: Domain| Setup { has_camera: domain == solid, omits_unused: true, ..domain.into() };
        let alone = |compiled: Compiled, form| Self {
            channels: compiled.channels.clone(),
            coats: vec![Coat::alone(compiled)],
            form,
            model: None,
        };
        if is_linked("volume") && !is_linked("surface") {
            let compiled = compile::compile(graph, &[Target::Scattering, Target::Density], solid)?;
            return Ok(alone(compiled, Form::Volume((side.isqrt() * 7).min(256))));
        }
        if let Some(model) = model {
            let atlas = model.atlas(grid);
            let coat = |(material, graph): (usize, &Graph)| {
                let slots = model.prop.slots_of(material);
                let setup = Setup { model: atlas.facts(&slots), ..setup(Domain::Mesh(footprint)) };
                Ok(Coat { material: material as u32, compiled: compile::compile(graph, &maps, setup)?, slots })
            };
            let coats = model.prop.graphs().iter().enumerate().map(coat).collect::<Result<Vec<_>, RenderError>>()?;
            return Ok(Self {
                channels: Palette::channels_of(&coats).0,
                coats,
                form: Form::Maps(grid),
                model: Some(model.clone()),
            });
        }
        if wrap == Wrap::Solid {
            let compiled = compile::compile(graph, &maps, setup(solid))?;
            if compiled.remarks.of_kind(Remark::Failure).is_empty() {
                return Ok(alone(compiled, Form::Solid));
            }
        }
        Ok(alone(compile::compile(graph, &maps, setup(footprint.into()))?, Form::Maps(grid)))
    }

    /// That of the first material, which is the only one unless the recipe is for a model.
    fn compiled(&self) -> &Compiled {
        &self.coats[0].compiled
    }

    /// Whether the height varies, so that the shape needs many vertices.
    pub(super) fn displaces(&self) -> bool {
        let height = self.compiled().channels.get(Map::Height as usize).map(|channels| channels.outputs[0]);
        height.is_some_and(|height| {
            matches!(self.compiled().pipeline.last.program.main().results[height], Slot::Register(_))
        })
    }

    /// Two recipes with the same key have the same shader.
    pub(super) fn shader_key(&self) -> ShaderKey {
        let channels = self.channels.iter();
        match self.form {
            Form::Maps(_) => ShaderKey::Maps(channels.map(|channels| channels.omitted.is_some()).collect()),
            Form::Solid => ShaderKey::Solid(self.compiled().pipeline.last.program.clone(), channels.copied().collect()),
            Form::Volume(_) => ShaderKey::Volume,
        }
    }

    /// The WGSL that follows `common.wgsl`, and the layout of bind group 1.
    pub(super) fn shader(&self, gpu: &Gpu) -> (String, wgpu::BindGroupLayout) {
        let surface = material::wgsl::declaration() + include_str!("lobes.wgsl") + include_str!("surface.wgsl");
        let channels = &self.channels;
        match self.form {
            Form::Maps(_) => {
                (surface + &maps::source(channels) + include_str!("wrapped.wgsl"), maps::layout(gpu, channels))
            }
            Form::Volume(_) => (include_str!("volume.wgsl").to_owned(), Volume::layout(gpu)),
            Form::Solid => {
                let program = ProgramBindings::source(&self.compiled().pipeline.last.program)
                    + &solid_function(self.compiled(), Host::Buffers);
                (
                    surface + &program + include_str!("solid.wgsl"),
                    ProgramBindings::layout(gpu, ShaderStages::VERTEX_FRAGMENT),
                )
            }
        }
    }

    /// Bakes the maps on `device`, which is the CPU or else `gpu` itself, or binds the program's values.
    pub fn make(
        self,
        gpu: &Gpu,
        device: &Device,
        cache: &RasterCache,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Material, RenderError> {
        let executable =
            || prepare(&self.compiled().pipeline, cache, device, cancelled).map(|prepared| prepared.executable);
        let mut trouble = None;
        let resources = match self.form {
            Form::Solid => {
                let executable = executable()?;
                let bindings = gpu.checked(|| ProgramBindings::new(gpu, ShaderStages::VERTEX_FRAGMENT, &executable))?;
                Resources::Surface(bindings.group)
            }
            Form::Volume(side) => Resources::Volume(Volume::sample(&executable()?, self.compiled(), side, cancelled)?),
            Form::Maps(grid) if let Some(maps) = self.maps_made_in_place(grid, device, cache, cancelled)? => {
                Resources::Surface(maps)
            }
            Form::Maps(grid) => {
                let atlas = self.model.as_ref().map(|model| model.atlas(grid));
                let painter = Painter::new(&self.coats, atlas.as_deref(), cache, device, cancelled)?;
                let picture = painter.picture(&grid, cancelled)?;
                trouble = painter.trouble();
                Resources::Surface(maps::upload(gpu, &picture, &self.channels)?)
            }
        };
        Ok(Material { recipe: self, resources, trouble })
    }

    /// None unless the GPU can make them with no trip through the CPU. The way through the CPU then says why, if that matters.
    fn maps_made_in_place(
        &self,
        grid: Grid,
        device: &Device,
        cache: &RasterCache,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<wgpu::BindGroup>, RenderError> {
        let pipeline = &self.compiled().pipeline;
        let Device::Gpu(gpu) = device else { return Ok(None) };
        if self.model.is_some() || !pipeline.last.resolve.is_empty() {
            return Ok(None);
        }
        let executable = prepare(pipeline, cache, device, cancelled)?.executable;
        match fill_planes(gpu, &executable, &grid, cancelled) {
            Ok(Some((planes, _))) => Ok(Some(maps::pack(gpu, &planes, grid.width, &self.channels)?)),
            Ok(None) => Err(Cancelled.into()),
            Err(_) => Ok(None),
        }
    }
}
