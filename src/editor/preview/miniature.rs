//! Small pictures of nodes and materials, made on the CPU so that no shader has to be compiled for them.

use eframe::egui::{Color32, ColorImage};
use glam::{Vec2, Vec3, vec2, vec3};
use noiseloom_core::compile::{self, Channels, Compiled, Target};
use noiseloom_core::eval::{Device, Evaluator, Grid, Picture, RasterCache, prepare};
use noiseloom_core::graph::{Address, Graph, Node};
use noiseloom_core::material::{Content, Map};
use noiseloom_core::nodes::{Name, SocketType};
use noiseloom_core::surface::Footprint;

use super::display::{Layer, Look};
use crate::editor::widgets::display_color;

/// What a material is lit by, with the outputs of a Split Material that give the same.
const MAPS: [(Map, &str); 5] = [
    (Map::BaseColor, "base_color"),
    (Map::Metallic, "metallic"),
    (Map::Roughness, "roughness"),
    (Map::Normal, "normal"),
    (Map::Emission, "emission"),
];

/// The targets of the picture of an output: one, or for a material the maps that light it. Those need a node of their
/// own, which is added to the graph.
pub fn targets_of(graph: &mut Graph, path: &[Name], output: &Address) -> Vec<Target> {
    let target = |address| Target::Output { path: path.to_vec(), address };
    let tree = graph.descend(path).filter(|tree| tree.carried_type(output) == Some(SocketType::Shader));
    let Some(group) = tree.map(|tree| tree.key().cloned()) else { return vec![target(output.clone())] };
    let mut split = Node::new("split_material");
    split.links.insert("material".into(), output.clone());
    let id = graph.edit(group.as_deref()).add_as(&format!("{output} split"), split);
    MAPS.iter().map(|(_, key)| target(Address::new(id.clone(), *key))).collect()
}

/// The same for the graph's own material.
pub fn material_targets() -> Vec<Target> {
    MAPS.iter().map(|&(map, _)| map.into()).collect()
}

pub fn compiled(graph: &Graph, targets: &[Target], side: u32) -> Option<Compiled> {
    compile::compile(graph, targets, Footprint::covering(Grid::new(side, side, 2).texel(), 2).as_draft()).ok()
}

pub fn evaluated(
    compiled: &Compiled,
    side: u32,
    rasters: &RasterCache,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Option<Picture> {
    let prepared = prepare(&compiled.pipeline, rasters, &Device::Cpu, is_cancelled).ok()?;
    Evaluator::new(&prepared.executable, &Device::Cpu).picture(&Grid::new(side, side, 2), is_cancelled).ok()
}

/// What a material is shown on.
#[derive(Clone, Copy)]
pub enum Stand {
    Ball,
    Tile,
}

/// One picture from start to end. None if it is cancelled, or the graph has nothing to show.
pub fn made(
    graph: &Graph,
    targets: &[Target],
    side: u32,
    stand: Stand,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Option<ColorImage> {
    let compiled = compiled(graph, targets, side)?;
    let picture = evaluated(&compiled, side, &RasterCache::default(), is_cancelled)?;
    Some(image(&picture, &compiled.channels, stand))
}

/// `channels` are those of [`targets_of`].
pub fn image(picture: &Picture, channels: &[Channels], stand: Stand) -> ColorImage {
    match <[Channels; 5]>::try_from(channels) {
        Ok(maps) => lit(picture, maps, stand),
        Err(_) => fitted(Layer::new(picture, channels[0])),
    }
}

/// Heights are tiny or of any size, so they are stretched from black to white. A displacement shows as its height.
fn fitted(mut layer: Layer<'_>) -> ColorImage {
    /// A mask that spans less than this is taken for a height.
    const NARROW: f32 = 0.12;

    let is_offset = |[x, y, _]: [f32; 3]| x.hypot(y) < NARROW;
    if layer.channels.content == Content::Vector && layer.values().all(is_offset) {
        layer.channels = Channels { content: Content::Grey, outputs: [layer.channels.outputs[2]; 3], ..layer.channels };
    }
    let [low, high] = layer.extremes();
    let is_height = low < high && (high - low < NARROW && high < NARROW || low < -NARROW || high > 1.0 + NARROW);
    layer.image(
        Look::default(),
        if layer.channels.content == Content::Grey && is_height { [low, high] } else { [0.0, 1.0] },
    )
}

fn lit(picture: &Picture, maps: [Channels; 5], stand: Stand) -> ColorImage {
    let side = picture.width;
    let pixel = |index: u32| {
        let from_middle = (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32 * 2.0 - 1.0;
        let (facing, cover) = match stand {
            Stand::Tile => (Vec3::Z, 1.0),
            Stand::Ball => {
                let rim = (1.0 - from_middle.length()) * side as f32 / 2.0;
                (ball_normal(from_middle * vec2(1.0, -1.0)), rim.clamp(0.0, 1.0))
            }
        };
        let [color, metallic, roughness, bumped, glow] =
            maps.map(|map| Vec3::from(picture.texel(map.outputs, index as usize)));
        let normal = glam::Quat::from_rotation_arc(Vec3::Z, facing) * bumped.normalize_or(Vec3::Z);
        let light = shaded(color, metallic.x, roughness.x, normal) + glow;
        if light.is_finite() {
            display_color(light.min(Vec3::ONE).into()).gamma_multiply(cover)
        } else {
            Color32::TRANSPARENT
        }
    };
    ColorImage::new([side as usize; 2], (0..side * side).map(pixel).collect())
}

fn ball_normal(place: Vec2) -> Vec3 {
    place.extend((1.0 - place.length_squared()).max(0.0).sqrt()).normalize()
}

/// Under one lamp at the upper left, and a sky that is brighter above. The highlight is GGX's.
fn shaded(color: Vec3, metallic: f32, roughness: f32, normal: Vec3) -> Vec3 {
    let lamp = vec3(-0.5, 0.6, 0.62).normalize();
    let sky = |direction: Vec3| 0.3 + 0.2 * direction.y;
    let facing_lamp = normal.dot(lamp).max(0.0);
    let width = roughness.max(0.25).powi(4);
    let highlight = width / (normal.dot((lamp + Vec3::Z).normalize()).powi(2) * (width - 1.0) + 1.0).powi(2) / 4.0;
    let gloss =
        Vec3::splat(0.04).lerp(color, metallic) * (highlight * facing_lamp + sky(Vec3::NEG_Z.reflect(normal)) * 1.4);
    color * (1.0 - metallic) * (facing_lamp * 1.05 + sky(normal)) + gloss
}
