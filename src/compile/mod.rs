//! From a graph to a program that gives all the pictures asked for in one pass.

mod lower;
mod map;

pub use map::Map;

use lower::Lowering;
use map::Material;

use crate::graph::{Address, Animation, Fault, Graph};
use crate::limits;
use crate::nodes::{Clock, Footprint, Name, Occlusion, Remark, SocketType, Surface};
use crate::program::{Axis, Builder, Executable, Float, TooComplex, Vector};

/// A picture to make.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Map(Map),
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
            Self::Scattering => f.write_str("scattering"),
            Self::Density => f.write_str("density"),
            Self::Output { address, .. } => address.fmt(f),
        }
    }
}

/// What a program is evaluated on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// Blender's default plane. The program's inputs are u and v.
    Plane(Footprint),
    /// Any surface in 3D. The program's inputs are those of [`Surface::solid`].
    Solid { least_filter_width: f32 },
    /// A solid that rays are traced against. After its inputs come the outcomes of [`Compiled::occlusions`].
    Mesh { least_filter_width: f32 },
}

impl From<Footprint> for Domain {
    fn from(footprint: Footprint) -> Self {
        Self::Plane(footprint)
    }
}

/// What a picture's values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// One number, which the three channels repeat.
    Grey,
    /// Linear RGB.
    Color,
    Vector,
    /// A direction in tangent space. The mean of several samples is shorter than 1.
    Normal,
}

/// Which outputs of the program make up one target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channels {
    pub content: Content,
    /// Channels that are the same computation share an output.
    pub outputs: [usize; 3],
}

/// A graph made ready to evaluate.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    pub executable: Executable,
    /// One for each target, in order.
    pub channels: Vec<Channels>,
    pub remarks: Remarks,
    /// What has to be traced for each sample of a mesh.
    pub occlusions: Vec<Occlusion>,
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
/// Faults in the graph do not stop this: what is faulty counts as absent. See [`Graph::faults`].
pub fn compile(graph: &Graph, targets: &[Target], domain: impl Into<Domain>) -> Result<Compiled, CompileError> {
    compile_with(&Builder::default(), graph, targets, domain.into())
}

fn surface<'p>(builder: &'p Builder, graph: &Graph, domain: Domain) -> Surface<'p> {
    let Animation { frames, fps, loops } = graph.animation;
    let [progress, frames, frames_a_second] =
        [graph.frame as f32 / frames as f32, frames as f32, fps].map(|value| builder.parameter(value));
    let clock = Clock { progress, frames, frames_a_second };
    // Far apart for neighbouring seeds, and small enough to add to a cell exactly.
    builder.set_seed(builder.parameter((u64::from(graph.seed) * 7919 % 4_194_301) as f32));
    if loops {
        builder.repeat_along(Axis::Time, progress);
    }
    match domain {
        Domain::Plane(footprint) => {
            if graph.seamless {
                builder.repeat_along(Axis::U, builder.input(0));
                builder.repeat_along(Axis::V, builder.input(1));
            }
            Surface::plane(builder, footprint, clock, graph.seed)
        }
        Domain::Solid { least_filter_width } => Surface::solid(builder, least_filter_width, clock, graph.seed),
        Domain::Mesh { least_filter_width } => {
            Surface::solid(builder, least_filter_width, clock, graph.seed).with_occlusion()
        }
    }
}

/// [`compile`], with a builder of the caller's own, which must be new.
pub fn compile_with(
    builder: &Builder,
    graph: &Graph,
    targets: &[Target],
    domain: Domain,
) -> Result<Compiled, CompileError> {
    let mut lowering = Lowering::new(graph, surface(builder, graph, domain));
    let material = Material::lower(graph, &mut lowering)?;

    let mut outputs: Vec<Float> = Vec::new();
    let mut channels = Vec::new();
    for target in targets {
        let (content, values) = match target {
            Target::Map(map) => {
                (map.content(), material.as_ref().ok_or(CompileError::NoOutput)?.map(*map, &mut lowering)?)
            }
            Target::Scattering => (Content::Color, material.as_ref().ok_or(CompileError::NoOutput)?.volume.scattering),
            Target::Density => {
                (Content::Grey, Vector::splat(material.as_ref().ok_or(CompileError::NoOutput)?.volume.density))
            }
            Target::Output { path, address } => {
                let signal = lowering.descend(path).map_or(Ok(None), |scope| lowering.output(scope, address))?;
                signal.map_or((Content::Grey, builder.vector([0.0; 3])), |signal| {
                    (content_of(signal.kind()), signal.to_vector().map(Float::twin))
                })
            }
        };
        let mut place_or_add = |value| {
            outputs.iter().position(|output| output.is(value)).unwrap_or_else(|| {
                outputs.push(value);
                outputs.len() - 1
            })
        };
        channels.push(Channels { content, outputs: values.0.map(&mut place_or_add) });
    }
    lowering.note_breaks(&outputs);
    Ok(Compiled {
        executable: builder.finish(lowering.surface.inputs.len(), &outputs)?,
        channels,
        remarks: Remarks(lowering.remarks.into_iter().collect()),
        occlusions: lowering.surface.occlusions.unwrap_or_default().into_inner(),
    })
}

/// Base color, metallic, roughness, normal, and any other map that the material sets.
pub fn default_maps(graph: &Graph) -> Result<Vec<Map>, CompileError> {
    let builder = Builder::default();
    let mut lowering = Lowering::new(graph, surface(&builder, graph, Footprint::exact([1.0; 2]).into()));
    let material = Material::lower(graph, &mut lowering)?.ok_or(CompileError::NoOutput)?;
    Ok(Map::ALL.into_iter().filter(|&map| material.sets(map)).collect())
}

fn content_of(kind: SocketType) -> Content {
    match kind {
        SocketType::Color | SocketType::Shader => Content::Color,
        SocketType::Vector => Content::Vector,
        _ => Content::Grey,
    }
}

/// What the nodes that reach the Material Output have to say.
pub fn remarks(graph: &Graph) -> Remarks {
    compile(graph, &Map::ALL.map(Target::from), Footprint::exact([1.0; 2]))
        .map_or(Remarks::default(), |compiled| compiled.remarks)
}
