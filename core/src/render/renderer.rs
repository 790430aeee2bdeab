//! Draws one pass of a scene, and keeps what the next can use again.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::environment::Panorama;
use super::lighting::{self, KeyLight, Lighting, RESPONSE_SIDE};
use super::material::{Form, Recipe, Resources, ShaderKey};
use super::{Environment, Film, Material, RenderError, Scene, ShownModel, texture};
use crate::eval::gpu::{Gpu, GpuError, Patience, ShaderCache, buffer_binding};
use crate::geometry::{Mesh, Shape, TextureSpace, Vertex};

const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// A graph in the shader can be slow, so no more pixels than this go out at once.
const PIXELS_AT_ONCE: u32 = 1 << 19;

/// How far a relief throws its shadow at most, in tiles.
const SHADOW_REACH: f32 = 0.12;

/// Across a tile. Shadows are cast by the relief at this size too.
const MOST_QUADS: u32 = 512;

/// `View` in `common.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct View {
    clip_from_world: Mat4,
    environment_from_world: Mat4,
    eye: Vec3,
    quads: f32,
    sun: Vec3,
    sun_strength: f32,
    generated_scale: Vec3,
    tiling: f32,
    generated_offset: Vec3,
    tone_mapping: f32,
    pixel: f32,
    chance: f32,
    exposure: f32,
    displacement: f32,
    key_direction: Vec3,
    key_spread: f32,
    key_light: Vec3,
    shadow_reach: f32,
}

/// A shape and its quads across a tile, or the model that takes its place.
type Subject = (Shape, u32, Option<ShownModel>);

struct Geometry {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
    texture_space: TextureSpace,
}

/// The lit 3D view, with no window.
pub struct Renderer {
    gpu: Arc<Gpu>,
    view: wgpu::Buffer,
    /// Across a tile of a shape that is displaced.
    quads: u32,
    light: Option<(Environment, (wgpu::BindGroup, KeyLight))>,
    model: Option<(Subject, Geometry)>,
    /// For baked maps, and for a volume.
    fixed_pipelines: ShaderCache<wgpu::RenderPipeline, ShaderKey>,
    solid_pipelines: ShaderCache<wgpu::RenderPipeline, ShaderKey>,
}

impl Renderer {
    pub fn new(gpu: Arc<Gpu>) -> Result<Self, RenderError> {
        let view = gpu.checked(|| Ok(gpu.buffer(size_of::<View>(), BufferUsages::UNIFORM | BufferUsages::COPY_DST)))?;
        Ok(Self {
            quads: if gpu.is_hardware() { 400 } else { 220 },
            gpu,
            view,
            light: None,
            model: None,
            fixed_pipelines: ShaderCache::default(),
            solid_pipelines: ShaderCache::default(),
        })
    }

    /// For a picture that may take its time: shapes get a quad to every two pixels, up to a limit.
    pub fn for_stills_of(self, side: u32) -> Self {
        Self { quads: (side / 2).clamp(self.quads, MOST_QUADS), ..self }
    }

    /// How many shaders have been compiled for graphs that are evaluated in 3D.
    pub fn compilations(&self) -> usize {
        self.solid_pipelines.compilations()
    }

    /// Adds one pass to the film.
    pub fn expose(&mut self, film: &mut Film, material: &Material, scene: &Scene) -> Result<(), RenderError> {
        let gpu = self.gpu.clone();
        let (group, scene) = match &material.resources {
            Resources::Surface(group) => (group.clone(), scene),
            Resources::Volume(volume) => (
                volume.lit_from(&gpu, scene.sun())?,
                &Scene { shape: Shape::Cube, model: None, zoom: scene.zoom * 1.2, ..scene.clone() },
            ),
        };
        let light = match self.light.take().filter(|(environment, _)| *environment == scene.environment) {
            Some(light) => light,
            None => (scene.environment.clone(), self.bind_light(scene.environment.panorama()?)?),
        };
        let quads = match scene.shape {
            _ if scene.model.is_some() => MOST_QUADS,
            _ if !material.recipe.displaces() => 64,
            Shape::Terrain => MOST_QUADS,
            _ => self.quads,
        };
        let key = (scene.shape, quads, scene.model.clone());
        let mesh = || {
            scene.model.as_ref().map_or_else(|| scene.shape.mesh(quads), |model| model.subject().model().in_unit_ball())
        };
        let model = match self.model.take().filter(|(known, _)| *known == key) {
            Some(model) => model,
            None => (key, gpu.checked(|| Ok(Geometry::new(&gpu, &mesh())))?),
        };
        let pipeline = self.pipeline(&material.recipe, Patience::Waits)?;
        let (light, key_light) = &self.light.insert(light).1;
        let casts_shadows = material.recipe.displaces() && scene.model.is_none();
        let model = &self.model.insert(model).1;
        Ok(gpu.checked(|| {
            gpu.queue.write_buffer(
                &self.view,
                0,
                bytemuck::bytes_of(&view(scene, film, model, quads, *key_light, casts_shadows)),
            );
            draw(&gpu, film, |pass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, light, &[]);
                pass.set_bind_group(1, &group, &[]);
                pass.set_vertex_buffer(0, model.vertices.slice(..));
                pass.set_index_buffer(model.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..model.index_count, 0, 0..1);
            })
        })?)
    }

    fn bind_light(&self, panorama: Panorama) -> Result<(wgpu::BindGroup, KeyLight), GpuError> {
        use wgpu::AddressMode::{ClampToEdge, Repeat};
        let gpu = &*self.gpu;
        let Lighting { reflections, diffuse, key } = Lighting::new(panorama);
        let upload = |levels: &[Panorama]| {
            let texels: Vec<_> = levels
                .iter()
                .map(|level| level.texels.iter().map(|texel| texel.extend(1.0).into()).collect())
                .collect();
            texture::upload(gpu, [levels[0].width, levels[0].width / 2, 1], &texels)
        };
        gpu.checked(|| {
            let views = [
                upload(&reflections),
                upload(&[diffuse]),
                texture::upload(gpu, [RESPONSE_SIDE, RESPONSE_SIDE, 1], &[lighting::response()]),
            ];
            let samplers = [Repeat, ClampToEdge].map(|across| texture::sampler(gpu, across, ClampToEdge, 1));
            let resources =
                [self.view.as_entire_binding()].into_iter().chain(views.iter().map(BindingResource::TextureView));
            let resources: Vec<_> = resources.chain(samplers.iter().map(BindingResource::Sampler)).collect();
            Ok((gpu.bind(&light_layout(gpu), &resources), key))
        })
    }

    /// False while the shader of a graph that is evaluated in 3D is being compiled in the background, which this starts.
    pub fn is_ready_for(&self, recipe: &Recipe) -> bool {
        recipe.form != Form::Solid || !matches!(self.pipeline(recipe, Patience::GoesOn), Err(GpuError::NotReady))
    }

    fn pipeline(&self, recipe: &Recipe, patience: Patience) -> Result<wgpu::RenderPipeline, GpuError> {
        let cache = if recipe.form == Form::Solid { &self.solid_pipelines } else { &self.fixed_pipelines };
        let gpu = self.gpu.clone();
        let own = recipe.clone();
        cache.get(&recipe.shader_key(), patience, move || gpu.checked(|| Ok(pipeline(&gpu, &own))))
    }

    pub fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }
}

impl Geometry {
    fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        Self {
            vertices: gpu.buffer_with(&mesh.vertices, BufferUsages::VERTEX),
            indices: gpu.buffer_with(&mesh.triangles, BufferUsages::INDEX),
            index_count: 3 * mesh.triangles.len() as u32,
            texture_space: mesh.texture_space(),
        }
    }
}

fn view(scene: &Scene, film: &Film, model: &Geometry, quads: u32, key: KeyLight, casts_shadows: bool) -> View {
    let size = Vec2::new(film.width as f32, film.height as f32);
    let clip_from_world = scene.clip_from_world(size.x / size.y);
    let TextureSpace { centre, half_size } = model.texture_space;
    View {
        clip_from_world: Mat4::from_translation((film.jitter() * 2.0 / size).extend(0.0)) * clip_from_world,
        environment_from_world: scene.environment_from_world(),
        eye: scene.eye(),
        quads: quads as f32,
        sun: scene.sun(),
        sun_strength: if scene.shape == Shape::Terrain && scene.model.is_none() { 6.5 } else { 0.0 },
        generated_scale: 0.5 / half_size,
        tiling: scene.tiling as f32,
        generated_offset: 0.5 - centre * 0.5 / half_size,
        tone_mapping: f32::from(scene.tone_mapping),
        pixel: 2.0 * scene.eye().length() / (clip_from_world.row(1).truncate().length() * size.y),
        chance: (film.passes as f32 * 0.618_034).fract(),
        exposure: scene.exposure.exp2(),
        displacement: scene.displacement,
        key_direction: scene.environment_from_world().transpose().transform_vector3(key.direction),
        key_spread: key.spread,
        key_light: key.radiance,
        shadow_reach: if casts_shadows && key.radiance != Vec3::ZERO { SHADOW_REACH } else { 0.0 },
    }
}

fn light_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let picture = texture::binding(wgpu::TextureViewDimension::D2);
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    gpu.layout(
        wgpu::ShaderStages::VERTEX_FRAGMENT,
        &[buffer_binding(wgpu::BufferBindingType::Uniform), picture, picture, picture, sampler, sampler],
    )
}

fn pipeline(gpu: &Gpu, recipe: &Recipe) -> wgpu::RenderPipeline {
    let (material, layout) = recipe.shader(gpu);
    let module = &gpu.shader([include_str!("common.wgsl"), &material].concat());
    let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Float32, 3 => Float32x3, 4 => Float32, 5 => Float32x2];
    let buffers = &[Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    })];
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&gpu.pipeline_layout(&[&light_layout(gpu), &layout])),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Has `record` draw the whole picture, a strip at a time, and adds the result to the film.
fn draw(gpu: &Gpu, film: &mut Film, record: impl Fn(&mut wgpu::RenderPass<'_>)) -> Result<(), GpuError> {
    let size = wgpu::Extent3d { width: film.width, height: film.height, depth_or_array_layers: 1 };
    if film.width.max(film.height) > gpu.device.limits().max_texture_dimension_2d {
        return Err(GpuError::TooLarge("the picture"));
    }
    let [color, depth] = [COLOR, DEPTH].map(|format| {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        gpu.device.create_texture(&descriptor).create_view(&Default::default())
    });
    let rows = PIXELS_AT_ONCE / film.width;
    for top in (0..film.height).step_by(rows as usize) {
        gpu.submit(|encoder| {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &color,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops,
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_scissor_rect(0, top, film.width, rows.min(film.height - top));
            record(&mut pass);
        });
    }
    let row_bytes = (4 * film.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let pixels = gpu.download((row_bytes * film.height) as usize, |encoder, buffer| {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        encoder.copy_texture_to_buffer(
            color.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
    })?;
    film.add(&pixels, row_bytes as usize / 4);
    Ok(())
}
