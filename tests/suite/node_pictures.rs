//! The pictures of the node reference.

use noiseloom::bake::Plan;
use noiseloom::graph::{Graph, Node};
use noiseloom_core::eval::Device;
use noiseloom_core::nodes::{Category, FileKind, NodeType, Role, SettingKind};

use crate::baking::settings;
use crate::support::{output, plain_node};

/// Patterns for a node to work on.
fn samples() -> Graph {
    let star = Node::new("shape").setting("shape", "STAR");
    let cells = Node::new("voronoi_texture").setting("voronoi_dimensions", "2D");
    let bricks = Node::new("brick_texture").input("color1", [0.4, 0.1, 0.05]).input("color2", [0.2, 0.08, 0.05]);
    let photo = Node::new("mix").setting("data_type", "RGBA").setting("blend_type", "MULTIPLY").input("factor", 0.8);
    Graph::default()
        .with("at", Node::new("texture_coordinate"))
        .with("noise", Node::new("noise_texture"))
        .with("clouds", Node::new("noise_texture").input("detail", 6.0).input("roughness", 0.6))
        .with("star", star.clone().input("softness", 0.3))
        .with("cells", cells.clone())
        .with("borders", cells.setting("feature", "DISTANCE_TO_EDGE"))
        .with("tiles", Node::new("tiles").input("rows", 8.0).input("gap", 0.015))
        .with("dots", Node::new("scatter").link("input", "star.factor").input("count", 3.0).input("size", 0.6))
        .with("bricks", bricks.input("mortar", [0.6; 3]).input("scale", 2.2))
        .with("photo", photo.link("a", "bricks.color").link("b", "clouds.factor"))
        .with("copy", Node::new("copy_info"))
        .with("own_star", star.link("inner_radius", "copy.random"))
}

/// The node, set to show what it does, and the output to look at if that is not its first.
fn staged(kind: &NodeType) -> (Node, Option<&'static str>) {
    let node = plain_node(kind);
    let first = kind.inputs.first().map_or("", |input| &input.stem);
    let node = match kind.id {
        "white_noise_texture" => node.link("vector", "at.uv"),
        "warp" => node.link(first, "star.factor").link("vector", "noise.color").input("strength", 0.4),
        "transform" => node.link(first, "star.factor").input("width", 0.4).input("height", 0.4).input("rotation", 0.4),
        "auto_levels" | "select_band" => node.link(first, "noise.factor"),
        "blur" | "curvature" => node.link(first, "star.factor").input("radius", 0.08),
        "distance" => node.link(first, "star.factor").input("width", 0.15),
        "dilate" => node.link(first, "star.factor").input("radius", 0.06),
        "levels" => node.link(first, "clouds.factor").input("black", 0.4).input("white", 0.65),
        "coverage" => node.link(first, "clouds.factor"),
        "kuwahara" => node.link(first, "clouds.factor").input("radius", 0.08),
        "sharpen" => node.link(first, "clouds.factor").input("radius", 0.02).input("strength", 3.0),
        "high_pass" => node.link(first, "cells.color").input("radius", 0.08),
        "slope_blur" => node.link(first, "tiles.mask").setting("mode", "MIN"),
        "drips" => node.link(first, "dots.result").input("scale", 40.0),
        "spread" => node.link(first, "dots.random"),
        "edge_detect" => node.link(first, "cells.color").input("width", 0.02),
        "flood_fill" => node.link(first, "borders.distance").input("threshold", 0.04),
        "mirror" | "kaleidoscope" => node.link(first, "cells.distance"),
        "polar" => node.link(first, "tiles.height").input("count", 2.0).input("inner_radius", 0.1),
        "read_at" => node.link(first, "star.factor").link("place", "tiles.center"),
        "erosion" => return (node.link(first, "noise.factor"), Some("flow")),
        "make_tile" => node.link(first, "photo.result"),
        "photo_to_maps" => return (node.link(first, "photo.result").setting("invert", true), Some("height")),
        "match_colors" => node.link(first, "clouds.factor").link("photo", "photo.result"),
        "copy_info" => {
            return (Node::new("scatter").link("input", "own_star.factor").input("count", 4.0), Some("result"));
        }
        _ if first == "vector" => node,
        _ => node.link(first, "star.factor"),
    };
    (node, None)
}

/// Textures, patterns and filters have one, and so have the few others that Blender's manual cannot show.
pub fn picture_of(kind: &NodeType) -> Option<image::RgbImage> {
    let makes_pattern = matches!(kind.category, Category::Texture | Category::Pattern | Category::Filter)
        || ["levels", "select_band", "copy_info"].contains(&kind.id);
    let shows_file = kind.settings.iter().any(|setting| setting.kind == SettingKind::Path(FileKind::Image));
    if !makes_pattern || shows_file || kind.role == Role::Projection || !kind.is_listed {
        return None;
    }
    let (node, shown) = staged(kind);
    let target = output(&format!("n.{}", shown.unwrap_or(&kind.outputs[0].stem)));
    let plan = Plan::picture(&samples().with("n", node), &settings(128, 128), target, "picture").unwrap();
    let folder = tempfile::tempdir().unwrap();
    Some(image::open(&plan.run(folder.path(), &Device::Cpu, &|_| Ok(())).unwrap().files[0]).unwrap().into_rgb8())
}
