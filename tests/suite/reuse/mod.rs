//! Materials as nodes: adding, layering and moving them, the building blocks, and presets.

mod blocks;
mod layers;
mod parts;
mod presets;
mod whole_materials;

use glam::{IVec2, Vec3};
use noiseloom::Map;
use noiseloom::graph::{Graph, Node};

use crate::support::{greys, texels};
use crate::toolkit::Baked;

/// Adds a material of one color as `NAME`, raised by `height`, which is an output that runs from 0 to 1.
fn with_material(graph: Graph, name: &str, color: [f32; 3], height: &str, depth: f32) -> Graph {
    let [bsdf, offset] = ["bsdf", "offset"].map(|part| format!("{name}_{part}"));
    let raised = Node::new("displace_material")
        .link("surface", format!("{bsdf}.bsdf").as_str())
        .link("displacement", format!("{offset}.displacement").as_str());
    graph
        .with(&bsdf, Node::new("principled_bsdf").input("base_color", color))
        .with(&offset, Node::new("displacement").link("height", height).input("midlevel", 0.0).input("scale", depth))
        .with(name, raised)
}

fn shown(graph: Graph, material: &str) -> Graph {
    graph.with("out", Node::new("material_output").link("surface", material))
}

/// The first channel of a map.
fn map(graph: &Graph, map: Map, side: u32) -> Baked {
    Baked { side: side as i32, values: greys(graph, map, side) }
}

/// The mean angle in degrees between the normal map and the slopes of the height map, and that between it and flat.
fn normal_error_and_tilt(graph: &Graph, side: u32) -> [f32; 2] {
    let height = map(graph, Map::Height, side);
    // The plane is 2 wide, and rows run down it.
    let step = 2.0 * height.texel_width();
    let rise = |texel: IVec2, way: IVec2| (height.get(texel + way) - height.get(texel - way)) / (2.0 * step);
    let expected = height.texels().map(|texel| Vec3::new(-rise(texel, IVec2::X), rise(texel, IVec2::Y), 1.0));
    let normals: Vec<_> = texels(graph, Map::Normal, side).into_iter().map(Vec3::from).collect();
    let errors: Vec<_> = expected.zip(&normals).map(|(expected, &normal)| expected.angle_between(normal)).collect();
    let tilts: Vec<_> = normals.iter().map(|normal| normal.angle_between(Vec3::Z)).collect();
    [errors, tilts].map(|angles| crate::support::mean(&angles).to_degrees())
}
