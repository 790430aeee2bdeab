//! From a graph to a pipeline, whose last pass gives all the pictures that are asked for.

mod ao_node;
mod flow;
mod lower;
mod material;
mod projection;
mod review;
mod seams;
mod setup;

pub use review::{Review, Usage, default_maps, remarks, remarks_on_model, review, usage};
pub use setup::Setup;

use lower::{FaultTracer, Lowering};
use material::Material;
use projection::Projecting;

use crate::graph::{Address, Animation, Fault, Graph, Projection};
use crate::kernels::Real;
use crate::limits;
use crate::material::{Content, Map, Span, Volume};
use crate::nodes::{Name, Remark, Signal, SocketType};
use crate::program::{Axis, Builder, Control, Float, Misfit, Pipeline, Resolve, TooComplex, Vector};
use crate::surface::{Clock, Domain, Footprint, Globals, Input, MapSizes, Source, Surface, seed_parameter};

/// A picture to make.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Map(Map),
    /// The height by which the surface is really moved, on a plane that is 2 wide. A Bump has no part in it.
    Displacement,
    /// 0 where the alpha is 0 or 1, and 1 where it is a half.
    PartialAlpha,
    /// The volume's color times its density.
    Scattering,
    /// The volume's density.
    Density,
    /// The values at a node's output. A shader shows as its base color.
    Output {
        /// The Group nodes that lead from the top level to the node.
        path: Vec<Name>,
        address: Address,
    },
}

impl Target {
    /// Whether its values are of no set size, so that it is shown and stored stretched to their range.
    #[doc(hidden)]
    pub fn is_stretched(&self) -> bool {
        match self {
            Self::Map(map) => map.definition().span == Span::Any,
            Self::Displacement => true,
            _ => false,
        }
    }
}

impl From<Map> for Target {
    fn from(map: Map) -> Self {
        Self::Map(map)
    }
}

impl From<Address> for Target {
    fn from(address: Address) -> Self {
        Self::Output { path: Vec::new(), address }
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Map(map) => map.fmt(f),
            Self::Displacement => f.write_str("displacement"),
            Self::PartialAlpha => f.write_str("partial alpha"),
            Self::Scattering => f.write_str("scattering"),
            Self::Density => f.write_str("density"),
            Self::Output { address, .. } => address.fmt(f),
        }
    }
}

/// Which outputs of the program make up one target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channels {
    pub content: Content,
    /// Channels that are the same computation share an output.
    pub outputs: [usize; 3],
    /// Whether it is a map that the material has nothing to put in.
    pub is_blank: bool,
    /// Whether it is a normal, and so is shown as a normal map, whatever its content.
    pub is_normal: bool,
    /// The value of a map at its default that the setup has left out. Its outputs then mean nothing.
    pub omitted: Option<[f32; 3]>,
}

impl Channels {
    fn omitted(map: Map) -> Self {
        Self {
            content: map.content(),
            outputs: [0; 3],
            is_blank: false,
            is_normal: false,
            omitted: Some(map.default_value()),
        }
    }
}

/// A graph made ready to evaluate.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    pub pipeline: Pipeline,
    /// What each input of the last pass holds. On the plane they are u and v.
    pub inputs: Vec<Input>,
    /// What each input holds by its number, which is how a filter on a model names those of its stage.
    pub numbered_inputs: Vec<Input>,
    /// One for each target, in order.
    pub channels: Vec<Channels>,
    /// Whether the `ao` map is nothing but [`crate::nodes::HeightOcclusion::USUAL`] of [`Target::Displacement`].
    pub shades_displacement: bool,
    pub remarks: Remarks,
}

impl Compiled {
    /// The names of the model's UV maps and other attributes that it reads. An empty one stands for the default colors.
    pub fn layers(&self) -> Vec<String> {
        let of_stages = self.pipeline.stages.iter().flat_map(|stage| stage.recipe.inputs());
        let inputs = self.inputs.iter().chain(of_stages.map(|&number| &self.numbered_inputs[number]));
        let names = inputs
            .filter_map(|input| if let Source::Model(attribute) = &input.source { attribute.layer() } else { None });
        indexmap::IndexSet::<_>::from_iter(names).into_iter().map(str::to_owned).collect()
    }
}

/// What the nodes that were used have to say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remarks(pub Vec<(Remark, Fault)>);

impl Remarks {
    pub fn of_kind(&self, kind: Remark) -> Vec<Fault> {
        self.0.iter().filter(|(other, _)| *other == kind).map(|(_, remark)| remark.clone()).collect()
    }
}

/// Why a graph cannot be made into a program.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CompileError {
    #[error("there is no Material Output node; add one, and link a Principled BSDF to its Surface")]
    NoOutput,
    #[error(
        "with every use of its groups counted, the graph has more nodes than the limit of {}",
        limits::EXPANDED_NODES
    )]
    TooManyNodes,
    #[error(transparent)]
    TooComplex(#[from] TooComplex),
}

/// Compiles the targets into one program.
///
/// Faults in the graph do not stop this: what is faulty counts as absent. [`review`] says whether that matters.
pub fn compile(graph: &Graph, targets: &[Target], setup: impl Into<Setup>) -> Result<Compiled, CompileError> {
    let setup: Setup = setup.into();
    let builder = if setup.fixes_values { Builder::with_fixed_values() } else { Builder::default() };
    compile_with(&builder, graph, targets, setup)
}

/// [`compile`], with a builder of the caller's own, which must be new.
pub fn compile_with(
    builder: &Builder,
    graph: &Graph,
    targets: &[Target],
    setup: Setup,
) -> Result<Compiled, CompileError> {
    let domain = setup.domain;
    Request { graph, targets, setup, purpose: Purpose::Values }.lower(builder, |lowered| {
        let Lowered { mut lowering, mut outputs, channels, resolve, projecting, material, .. } = lowered;
        if let Some(projecting) = projecting {
            projecting.finish(&mut lowering.surface, &mut outputs);
        }
        let builder = lowering.surface.builder;
        for owner in builder.breaks(&outputs, Axis::Time, |_| true) {
            if let Some(site) = lowering.site_of_owner(owner) {
                lowering.remark(
                    Remark::Note,
                    site,
                    "it cannot loop: it depends on the time in a way that does not repeat",
                );
            }
        }
        let input_numbers = if let Domain::Plane(_) = domain { vec![0, 1] } else { builder.inputs_of(&outputs) };
        let pipeline = match domain {
            Domain::Plane(Footprint { pictures: Some(resolution), may_resample: true, .. }) => {
                builder.picture_pipeline(&outputs, stretched_outputs(targets, &channels, outputs.len()), resolution)?
            }
            _ => builder.pipeline(&input_numbers, &outputs)?,
        };
        let pipeline = pipeline.resolved_by(&resolve);
        let numbered_inputs = lowering.surface.inputs();
        let inputs = input_numbers.into_iter().map(|number| numbered_inputs[number].clone()).collect();
        let remarks = Remarks(lowering.remarks.into_iter().collect());
        let shades_displacement =
            matches!(domain, Domain::Plane(_)) && material.is_some_and(|material| material.shades_displacement());
        Ok(Compiled { pipeline, inputs, numbered_inputs, channels, shades_displacement, remarks })
    })
}

/// For each of the program's outputs, whether it is stored stretched to its own range.
fn stretched_outputs(targets: &[Target], channels: &[Channels], output_count: usize) -> Vec<bool> {
    let mut is_stretched = vec![false; output_count];
    for (_, channels) in targets.iter().zip(channels).filter(|(target, _)| target.is_stretched()) {
        channels.outputs.iter().for_each(|&output| is_stretched[output] = true);
    }
    is_stretched
}

/// What a graph is lowered for.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    Values,
    FindingSeams,
    /// To see whether any of these faults, or a node that fails, has a say in the targets.
    TracingFaults(&'a [Fault]),
}

#[derive(Clone, Copy)]
struct Request<'a> {
    graph: &'a Graph,
    targets: &'a [Target],
    setup: Setup,
    purpose: Purpose<'a>,
}

/// The targets as symbolic values.
struct Lowered<'g, 'p> {
    lowering: Lowering<'g, 'p>,
    material: Option<Material<'p>>,
    outputs: Vec<Float<'p>>,
    channels: Vec<Channels>,
    resolve: Vec<Resolve>,
    /// While there is one, the outputs are those of the tile.
    projecting: Option<Projecting<'p>>,
    /// How many metres one unit of height is, on a plane that has been given a size.
    metres_a_unit: Option<f32>,
    /// How many periodic functions the material has. They come first among the builder's.
    periodic_uses_in_material: usize,
}

impl<'g> Request<'g> {
    /// Lowers the targets, twice if periodic functions have to be kept in step, and hands them to `consume`.
    fn lower<T>(
        self,
        builder: &Builder,
        consume: impl FnOnce(Lowered<'g, '_>) -> Result<T, CompileError>,
    ) -> Result<T, CompileError> {
        let first = self.lower_once(builder)?;
        // The material's own fit must not depend on which other nodes are being looked at.
        let joint_fit = builder.fit_jointly(first.periodic_uses_in_material);
        let misfits = joint_fit.misfits.clone();
        if !joint_fit.changes_anything() {
            return consume(first.with_notes_on(&misfits));
        }
        consume(self.lower_once(&builder.again_with(joint_fit))?.with_notes_on(&misfits))
    }

    fn surface(self, builder: &Builder) -> Surface<'_> {
        let graph = self.graph;
        let Animation { frames, fps, loops } = graph.animation;
        let clock = Clock {
            progress: builder.animated_parameter(Control::Progress, graph.frame as f32 / frames as f32),
            frame: builder.animated_parameter(Control::Frame, graph.frame as f32),
            frames_a_second: builder.parameter(fps),
        };
        builder.set_seed(seed_parameter(builder, graph.seed));
        if loops {
            builder.repeat_along(Axis::Time, clock.progress);
            builder.set_step(Axis::Time, clock.frame, frames.into());
        }
        let globals = Globals {
            clock,
            seed: graph.seed,
            access: graph.origin.access.clone(),
            seeks_seams: matches!(self.purpose, Purpose::FindingSeams),
            model: self.setup.model,
        };
        if projection::tiles(graph, self.setup.domain) {
            builder.repeat_along(Axis::U, builder.input(0));
            builder.repeat_along(Axis::V, builder.input(1));
        }
        Surface::new(builder, self.setup.domain, globals)
    }

    fn lower_once<'p>(self, builder: &'p Builder) -> Result<Lowered<'g, 'p>, CompileError> {
        let mut surface = self.surface(builder);
        let projecting = Projecting::begin(self.graph, &mut surface);
        let mut lowering = Lowering::new(self.graph, surface);
        if let Purpose::TracingFaults(faults) = self.purpose {
            lowering.tracer = Some(FaultTracer::new(&lowering.surface, faults));
        }
        let material = Material::lower(self.graph, &mut lowering, self.setup)?;
        let mut lowered = Lowered {
            lowering,
            material,
            outputs: Vec::new(),
            channels: Vec::new(),
            resolve: Vec::new(),
            projecting,
            metres_a_unit: (self.graph.size.filter(|_| matches!(self.setup.domain, Domain::Plane(_))))
                .map(|size| size / Projection::USUAL_SIZE),
            periodic_uses_in_material: builder.periodic_use_count(),
        };
        for target in self.targets {
            match (target, &lowered.material) {
                (Target::Map(map), Some(material))
                    if self.setup.omits_unused
                        && map.may_be_factor()
                        && !material.uses(*map, &lowered.lowering.surface) =>
                {
                    lowered.channels.push(Channels::omitted(*map));
                }
                _ => lowered.add(target)?,
            }
        }
        Ok(lowered)
    }
}

impl<'p> Lowered<'_, 'p> {
    fn add(&mut self, target: &Target) -> Result<(), CompileError> {
        let lowering = &mut self.lowering;
        let material = self.material.as_ref().ok_or(CompileError::NoOutput);
        let zero = lowering.surface.builder.literal(0.0);
        let mut is_blank = false;
        let mut is_normal = false;
        let (content, mut values) = match target {
            Target::Map(map) if map.is_of_model() => {
                let MapSizes { curvature, thickness } = MapSizes::USUAL;
                let sizes = MapSizes { curvature: zero.lift(curvature), thickness: zero.lift(thickness) };
                (map.content(), lowering.surface.model_map(*map, sizes))
            }
            Target::Map(map) => {
                let material = material?;
                is_blank = material.lacks(*map, &lowering.surface);
                (map.content(), material.map(*map, lowering)?)
            }
            Target::Displacement => (Content::Grey, Vector::splat(material?.displacement.unwrap_or(zero))),
            Target::PartialAlpha => {
                let alpha = material?.map(Map::Alpha, lowering)?.0[0].saturate();
                (Content::Grey, Vector::splat(alpha * alpha.one_minus() * 4.0))
            }
            Target::Scattering => (Content::Color, material?.volume.map_or(zero.into(), |volume| volume.scattering)),
            Target::Density => (Content::Grey, material?.volume.map_or(zero, Volume::density).into()),
            Target::Output { path, address } => {
                let signal = lowering.descend(path).map_or(Ok(None), |scope| lowering.output(scope, address))?;
                is_normal = signal.as_ref().is_some_and(Signal::is_normal);
                signal.map_or((Content::Grey, Vector::splat(zero)), |signal| {
                    (content_of(signal.kind()), signal.to_vector().map(Float::wrapped))
                })
            }
        };
        if let Some(projecting) = self.projecting.as_ref().filter(|_| target.is_stretched()) {
            values = values * projecting.scale;
        }
        if let Some(metres) = self.metres_a_unit.filter(|_| *target == Map::Height.into()) {
            values = values * metres;
        }
        let outputs = match target {
            Target::Map(map) if map.is_of_model() => None,
            Target::Map(_) if content == Content::Normal && self.projecting.is_some() => {
                Some(self.direction_outputs(values))
            }
            Target::Map(map) => self.resolved_outputs(*map, values),
            _ => None,
        };
        let outputs = outputs.unwrap_or_else(|| values.0.map(|value| self.shared_output(value)));
        let is_normal = is_normal || content == Content::Normal;
        self.channels.push(Channels { content, outputs, is_blank, is_normal, omitted: None });
        Ok(())
    }

    /// The number of an output with this value, which no step changes once its samples have been averaged.
    fn shared_output(&mut self, value: Float<'p>) -> usize {
        let turned = self.projecting.as_ref().map_or(&[][..], |projecting| projecting.directions.as_flattened());
        let is_changed =
            |output: usize| turned.contains(&output) || self.resolve.iter().any(|step| step.changed() == output);
        let known = (0..self.outputs.len()).find(|&output| self.outputs[output].is(value) && !is_changed(output));
        known.unwrap_or_else(|| {
            self.outputs.push(value);
            self.outputs.len() - 1
        })
    }

    /// The outputs of a direction in tangent space, which a projection has to turn.
    fn direction_outputs(&mut self, direction: Vector<'p>) -> [usize; 3] {
        let Some(projecting) = &mut self.projecting else { return direction.0.map(|value| self.shared_output(value)) };
        let holds_it = |numbers: &[usize; 3]| Vector(numbers.map(|number| self.outputs[number])).is(direction);
        projecting.directions.iter().copied().find(holds_it).unwrap_or_else(|| {
            let numbers = [0, 1, 2].map(|component| self.outputs.len() + component);
            self.outputs.extend(direction.0);
            projecting.directions.push(numbers);
            numbers
        })
    }

    /// The outputs of a map whose texels are more than the plain mean of their samples. None for any other.
    fn resolved_outputs(&mut self, map: Map, values: Vector<'p>) -> Option<[usize; 3]> {
        /// Keeps a texel defined where none of its samples counts.
        const LEAST_WEIGHT: f32 = 1e-4;

        let material = self.material.as_ref()?;
        self.lowering.surface.domain.footprint()?.supersampled()?;
        let weight = material.sample_weight(map).map(|weight| weight.max(0.0) + LEAST_WEIGHT);
        let normal = material.spreading_normal(map, &self.lowering.surface);
        if weight.is_none() && normal.is_none() {
            return None;
        }
        let weight_output = weight.map(|weight| self.shared_output(weight));
        let normal = normal.map(|normal| self.direction_outputs(normal));
        let first = self.outputs.len();
        for (output, value) in (first..).zip(&values.0[..map.components()]) {
            self.outputs.push(weight.map_or(*value, |weight| *value * weight));
            self.resolve.extend(weight_output.map(|weight| Resolve::Divide { value: output, weight }));
            self.resolve.extend(normal.map(|normal| match map.content() {
                Content::Color => Resolve::Shade { color: output, normal },
                _ => Resolve::Roughen { roughness: output, normal },
            }));
        }
        Some([0, 1, 2].map(|component| first + component % map.components()))
    }

    fn with_notes_on(mut self, misfits: &[Misfit]) -> Self {
        for misfit in misfits {
            let [scale, fitting] = [misfit.scale, misfit.fitting_scale].map(|scale| (scale * 100.0).round() / 100.0);
            let message = if misfit.is_stretched {
                format!("to repeat in step with the other periodic nodes, its Scale of {scale} is taken as {fitting}")
            } else {
                format!(
                    "it cannot repeat in step with the other periodic nodes at a Scale of {scale}; the nearest Scale \
                     that fits is {fitting}"
                )
            };
            if let Some(site) = self.lowering.site_of_owner(misfit.owner) {
                self.lowering.remark(Remark::Note, site, message);
            }
        }
        self
    }
}

fn content_of(kind: SocketType) -> Content {
    match kind {
        SocketType::Color | SocketType::Shader => Content::Color,
        SocketType::Vector => Content::Vector,
        _ => Content::Grey,
    }
}
