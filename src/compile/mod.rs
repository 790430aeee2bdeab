//! From a graph to a program that gives all the pictures asked for in one pass.

mod lower;
mod map;

pub use map::Map;

use lower::Lowering;
use map::Material;

use crate::graph::{Address, Fault, Graph};
use crate::limits;
use crate::nodes::{Footprint, Name, Remark, SocketType, Surface};
use crate::program::{Builder, Executable, Float, TooComplex};

/// A picture to make.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Map(Map),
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

/// What a program is evaluated on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// Blender's default plane. The program's inputs are u and v.
    Plane(Footprint),
    /// Any surface in 3D. The program's inputs are those of [`Surface::solid`].
    Solid { least_filter_width: f32 },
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
    let builder = Builder::default();
    let surface = match domain.into() {
        Domain::Plane(footprint) => Surface::plane(&builder, footprint),
        Domain::Solid { least_filter_width } => Surface::solid(&builder, least_filter_width),
    };
    let mut lowering = Lowering::new(graph, surface);
    let material = Material::lower(graph, &mut lowering)?;

    let mut outputs: Vec<Float> = Vec::new();
    let mut channels = Vec::new();
    for target in targets {
        let (content, values) = match target {
            Target::Map(map) => {
                (map.content(), material.as_ref().ok_or(CompileError::NoOutput)?.map(*map, &lowering.surface))
            }
            Target::Output { path, address } => {
                let signal = lowering.descend(path).map_or(Ok(None), |scope| lowering.output(scope, address))?;
                signal.map_or((Content::Grey, builder.vector([0.0; 3])), |signal| {
                    (content_of(signal.kind()), signal.to_vector())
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
    Ok(Compiled {
        executable: builder.finish(lowering.surface.inputs.len(), &outputs)?,
        channels,
        remarks: Remarks(lowering.remarks.into_iter().collect()),
    })
}

/// Base color, metallic, roughness, normal, and any other map that the material sets.
pub fn default_maps(graph: &Graph) -> Result<Vec<Map>, CompileError> {
    let builder = Builder::default();
    let mut lowering = Lowering::new(graph, Surface::plane(&builder, Footprint::exact([1.0; 2])));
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
