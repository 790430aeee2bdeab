//! What several tests need.

use std::path::{Path, PathBuf};

use noiseloom::graph::{Address, Graph, Node};
use noiseloom_core::compile::{self, Channels, Compiled, Remarks, Target};
use noiseloom_core::eval::cpu::Pool;
use noiseloom_core::eval::{Device, Evaluator, Grid, Picture, RasterCache, prepare};
use noiseloom_core::nodes::{self, FileKind, NodeType, Role, SettingKind, Value};
use noiseloom_core::program::Executable;
use noiseloom_core::surface::Footprint;
use proptest::test_runner::{Config, RngSeed};

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn sample_graphs() -> Vec<PathBuf> {
    let mut paths: Vec<_> = in_repository("graphs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    paths
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn output(address: &str) -> Target {
    Address::from(address).into()
}

/// Compiled, and with its stages run.
pub struct Ready {
    pub executable: Executable,
    pub channels: Vec<Channels>,
    pub remarks: Remarks,
}

/// As for a square bake with one sample a texel.
pub fn compiled(graph: &Graph, targets: &[Target], size: u32) -> Ready {
    assert_eq!(graph.faults(), []);
    ready(compile::compile(graph, targets, Footprint::exact(Grid::new(size, size, 1).texel())).unwrap())
}

pub fn ready(compiled: Compiled) -> Ready {
    let prepared = prepare(&compiled.pipeline, &RasterCache::default(), &Device::Cpu, &|| false).unwrap();
    assert_eq!(prepared.notes, [""; 0]);
    Ready { executable: prepared.executable, channels: compiled.channels, remarks: compiled.remarks }
}

/// As the back ends give it, with 0 in place of any value that is infinite or not a number.
pub fn raw_picture(executable: &Executable, device: &Device, grid: &Grid) -> Picture {
    let evaluator = Evaluator::new(executable, device);
    let picture = evaluator.picture(grid, &|| false).unwrap();
    assert_eq!(evaluator.trouble(), None);
    picture
}

/// Fails if any value is infinite or not a number.
pub fn picture(executable: &Executable, device: &Device, grid: &Grid) -> Picture {
    let picture = raw_picture(executable, device, grid);
    assert_eq!(picture.not_finite, 0, "values are infinite or not a number");
    picture
}

/// [`raw_picture`] on the CPU, with one of its instruction sets.
pub fn picture_with(executable: &Executable, level: fearless_simd::Level, grid: &Grid) -> Picture {
    let pool = Pool::with_instruction_set(executable, level);
    Picture::gather(grid, |regions| regions.iter().map(|&region| pool.tile(grid, region, &|| false)).collect()).unwrap()
}

/// The share of texels where two pictures differ by more than `tolerance`, relative above 1.
/// A value that is finite in only one of them counts as a texel.
pub fn differing_share(ours: &Picture, theirs: &Picture, tolerance: f32) -> f32 {
    let count = ours.planes[0].len();
    let differs = |&texel: &usize| {
        let mut planes = ours.planes.iter().zip(&theirs.planes);
        planes.any(|(a, b)| (a[texel] - b[texel]).abs() > tolerance * a[texel].abs().max(1.0))
    };
    ((0..count).filter(differs).count() as u64 + ours.not_finite.abs_diff(theirs.not_finite)) as f32 / count as f32
}

pub fn mean(values: &[f32]) -> f32 {
    (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64) as f32
}

/// The texels of a square bake with one sample each, row after row.
pub fn texels(graph: &Graph, target: impl Into<Target>, size: u32) -> Vec<[f32; 3]> {
    let compiled = compiled(graph, &[target.into()], size);
    let picture = picture(&compiled.executable, &Device::Cpu, &Grid::new(size, size, 1));
    (0..(size * size) as usize).map(|index| picture.texel(compiled.channels[0].outputs, index)).collect()
}

/// The first channel of [`texels`].
pub fn greys(graph: &Graph, target: impl Into<Target>, size: u32) -> Vec<f32> {
    texels(graph, target, size).into_iter().map(|[grey, ..]| grey).collect()
}

/// The value of an output that is the same everywhere.
pub fn constant(graph: &Graph, address: &str) -> [f32; 3] {
    texels(graph, output(address), 1)[0]
}

#[track_caller]
pub fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= tolerance, "value {index} is {actual}, expected {expected}");
    }
}

/// At its defaults, but with a file if it needs one, and with the least erosion.
pub fn plain_node(kind: &NodeType) -> Node {
    let node = Node::new(kind.id);
    let node = if kind.id == "erosion" { node.setting("resolution", "128") } else { node };
    kind.settings.iter().fold(node, |node, setting| {
        let file = match setting.kind {
            SettingKind::Path(FileKind::Image) => "tests/fixtures/blender/texture.png",
            SettingKind::Path(FileKind::Drawing) => "tests/fixtures/sign.svg",
            _ => return node,
        };
        node.setting(setting.key, in_repository(file).to_str().unwrap())
    })
}

/// A node of every type that computes: at its defaults, and with each option of each setting in turn.
pub fn every_mode() -> Vec<Node> {
    let mut modes = Vec::new();
    for kind in nodes::registry().iter().filter(|kind| kind.role == Role::Compute && !kind.outputs.is_empty()) {
        let plain = plain_node(kind);
        modes.push(plain.clone());
        for setting in &kind.settings {
            let values = match setting.kind {
                // These differ only in how long they take.
                _ if (kind.id, setting.key) == ("erosion", "resolution") => Vec::new(),
                SettingKind::Choice(options) => options.iter().map(|option| option.id.into()).collect(),
                SettingKind::Flag => vec![Value::Flag(setting.default == Value::Flag(false))],
                _ => Vec::new(),
            };
            let base = setting.needs.map_or(plain.clone(), |(key, option)| plain.clone().setting(key, option));
            modes.extend(
                values
                    .into_iter()
                    .filter(|value| *value != setting.default)
                    .map(|value| base.clone().setting(setting.key, value)),
            );
        }
    }
    modes
}

/// A graph from the text between the braces of its `nodes`.
pub fn nodes(text: &str) -> Graph {
    Graph::from_json(&format!(r#"{{"name": "m", "nodes": {{{text}}}}}"#)).unwrap()
}

pub fn greatest_difference(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    assert!(a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}
