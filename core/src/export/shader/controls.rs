//! Finds which of a graph's parameters a shader can take as uniforms, and whether it can follow the time.
//!
//! Some cannot be: one that feeds a filter, whose picture is baked, and one that decides how a pattern is rounded to
//! tile. No list says which. Each is left open, and that program is held against bakes that have other values.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::names::field_for;
use crate::compile::{self, Compiled, Setup, Target};
use crate::eval::cpu::Pool;
use crate::eval::{Device, RasterCache, prepare};
use crate::graph::{Graph, Parameter};
use crate::material::Map;
use crate::nodes::{Remark, SocketType, Value};
use crate::program::{Builder, Control, Executable};
use crate::raster::Resolution;
use crate::surface::{Domain, Footprint};

const POINTS: usize = 1024;

/// A parameter that the shader takes.
pub struct Uniform {
    /// In the shader.
    pub name: String,
    pub parameter: Parameter,
    pub value: [f32; 3],
}

impl Uniform {
    pub fn is_triple(&self) -> bool {
        matches!(self.parameter.socket.kind, SocketType::Vector | SocketType::Color)
    }
}

/// Holds a shader's programs against each other.
pub struct Trial<'a> {
    graph: &'a Graph,
    setup: Setup,
    /// The same with pictures that are quick to make.
    rough: Setup,
    cache: RasterCache,
}

/// For each map, its three numbers at each point.
pub type Values = Vec<Vec<[f32; 3]>>;

impl<'a> Trial<'a> {
    pub fn new(graph: &'a Graph, setup: Setup) -> Self {
        let domain = match setup.domain {
            Domain::Plane(footprint) => {
                let pictures = footprint.pictures.map(|fine| Resolution { size: [64; 2], is_draft: true, ..fine });
                Domain::Plane(Footprint { pictures, ..footprint })
            }
            domain => domain,
        };
        Self { graph, setup, rough: Setup { domain, ..setup }, cache: RasterCache::for_previews() }
    }

    /// Those that can be uniforms, and the keys of the rest. No uniform's name starts with `prefix`.
    pub fn sort_parameters(&self, prefix: &str) -> (Vec<Uniform>, Vec<String>) {
        let mut uniforms: Vec<Uniform> = Vec::new();
        let mut fixed = Vec::new();
        for parameter in self.graph.parameters() {
            if self.can_be_open(&parameter).is_none() {
                fixed.push(parameter.key());
                continue;
            }
            let is_taken = |name: &str| {
                let own = name.strip_prefix(prefix).and_then(|rest| rest.strip_prefix('_'));
                own.is_some_and(|own| field_for(own, |_| false) != own)
                    || uniforms.iter().any(|other| other.name == name)
            };
            let name = field_for(&parameter.key(), is_taken);
            uniforms.push(Uniform { name, value: parameter.value.components(), parameter });
        }
        (uniforms, fixed)
    }

    fn can_be_open(&self, parameter: &Parameter) -> Option<()> {
        let key = parameter.key();
        let is_open = |control: &Control| matches!(control, Control::Open { .. });
        let open = |setup| compiled(self.graph, setup, vec![key.clone()]).filter(|open| !feeds_a_stage(open, is_open));
        open(self.setup)?;
        let open = open(self.rough)?;
        for value in std::iter::once(parameter.value.clone()).chain(other_values(parameter)) {
            let mut changed = self.graph.clone();
            if value != parameter.value {
                changed.set(&key, value.clone()).ok()?;
            }
            let set = |control| {
                if let Control::Open { component, .. } = control { Some(value.components()[component]) } else { None }
            };
            self.agrees(&open, &set, &changed)?;
        }
        Some(())
    }

    /// Whether the program of one frame gives the others too, with just the time changed.
    pub fn can_follow_time(&self) -> bool {
        let frames = self.graph.animation.frames;
        let agrees_at = |first: &Compiled, frame: i32| {
            let set = |control| match control {
                Control::Frame => Some(frame as f32),
                _ => Some(frame as f32 / frames as f32),
            };
            self.agrees(first, &set, &Graph { frame, ..self.graph.clone() }).is_some()
        };
        let first = compiled(self.graph, self.rough, Vec::new()).filter(|first| !feeds_a_stage(first, |_| true));
        first.is_some_and(|first| {
            [1, frames as i32 / 3, frames as i32 - 1].into_iter().all(|frame| agrees_at(&first, frame))
        })
    }

    /// What the graph gives as it is.
    #[cfg(feature = "gpu")]
    pub fn own_values(&self) -> Option<Values> {
        self.values(&compiled(self.graph, self.rough, Vec::new())?, &|_| None)
    }

    fn agrees(&self, open: &Compiled, set: &dyn Fn(Control) -> Option<f32>, changed: &Graph) -> Option<()> {
        /// A point that lies on a hard edge may fall on the other side.
        const STRAY_POINTS: usize = 2;

        let actual = self.values(open, set)?;
        let expected = self.values(&compiled(changed, self.rough, Vec::new())?, &|_| None)?;
        let differs = |(a, b): (&f32, &f32)| (a - b).abs() > 1e-3 * a.abs().max(1.0) || a.is_nan() != b.is_nan();
        let is_stray =
            |&point: &usize| actual.iter().zip(&expected).any(|(a, b)| a[point].iter().zip(&b[point]).any(differs));
        ((0..POINTS).filter(is_stray).count() <= STRAY_POINTS).then_some(())
    }

    /// `set` gives a control another value.
    fn values(&self, compiled: &Compiled, set: &dyn Fn(Control) -> Option<f32>) -> Option<Values> {
        let mut program: Executable =
            prepare(&compiled.pipeline, &self.cache, &Device::Cpu, &|| false).ok()?.executable;
        for (value, control) in program.parameters.iter_mut().zip(&program.controls) {
            *value = control.and_then(set).unwrap_or(*value);
        }
        // They reach into the neighbouring tiles, where a pattern that has stopped tiling shows it.
        let scattered = |input: String, point: usize| {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((input, point));
            (hash % 8192) as f32 / 4096.0 - 0.5
        };
        let inputs =
            compiled.inputs.iter().flat_map(|input| (0..POINTS).map(move |point| (format!("{input:?}"), point)));
        let outputs =
            Pool::new(&program).samples(&Vec::from_iter(inputs.map(|(input, point)| scattered(input, point))), POINTS);
        let of_map = compiled.channels.iter().map(|channels| {
            let at = |point| {
                channels.omitted.unwrap_or_else(|| channels.outputs.map(|output| outputs[output * POINTS + point]))
            };
            (0..POINTS).map(at).collect()
        });
        Some(of_map.collect())
    }
}

/// Every map, with these parameters open.
pub fn compile_open(graph: &Graph, setup: Setup, keys: Vec<String>) -> Result<Compiled, compile::CompileError> {
    compile::compile_with(&Builder::with_open_parameters(keys), graph, &Map::ALL.map(Target::from), setup)
}

/// None if a node fails that would not with every value fixed.
fn compiled(graph: &Graph, setup: Setup, keys: Vec<String>) -> Option<Compiled> {
    let failures = |compiled: &Compiled| compiled.remarks.of_kind(Remark::Failure);
    let is_fixed = keys.is_empty();
    let open = compile_open(graph, setup, keys).ok()?;
    let is_sound =
        is_fixed || failures(&open).is_empty() || failures(&open) == failures(&compiled(graph, setup, Vec::new())?);
    is_sound.then_some(open)
}

fn feeds_a_stage(compiled: &Compiled, is_meant: impl Fn(&Control) -> bool) -> bool {
    compiled.pipeline.stages.iter().flat_map(|stage| &stage.recipe.input.controls).flatten().any(is_meant)
}

/// Some from all over its slider.
fn other_values(parameter: &Parameter) -> [Value; 3] {
    let socket = &parameter.socket;
    let [low, high] = [*socket.slider.start(), *socket.slider.end()].map(|end| end.clamp(-1e3, 1e3));
    let along = |share: f32| low + (high - low) * share;
    [0.07, 0.43, 0.97].map(|share: f32| match socket.kind {
        SocketType::Bool => Value::Flag(share > 0.5),
        SocketType::Int => along(share).round().into(),
        SocketType::Color => [share, (share + 0.3).fract(), (share + 0.6).fract()].into(),
        SocketType::Vector => [share, (share + 0.3).fract(), (share + 0.6).fract()].map(along).into(),
        _ => along(share).into(),
    })
}
