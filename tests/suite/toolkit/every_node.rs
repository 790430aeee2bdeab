//! What holds for every pattern and filter: it tiles, and is the same at any size and on either back end.

use glam::{IVec2, ivec2};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::compile;
use noiseloom_core::eval::{Device, Grid, RasterCache, prepare};
use noiseloom_core::nodes::{Category, Remark, Role, SocketType};
use noiseloom_core::surface::Footprint;

use super::{Baked, around, baked};
use crate::support::{compiled, differing_share, every_mode, mean, output, picture};

/// Each of them in each mode, with a pattern that suits it, and the address of its first output.
fn cases() -> impl Iterator<Item = (String, Graph, String)> {
    let is_wanted = |node: &Node| {
        let kind = node.declaration().unwrap();
        kind.role == Role::Compute && matches!(kind.category, Category::Pattern | Category::Filter)
    };
    every_mode().into_iter().filter(is_wanted).map(|node| {
        let interface = Graph::default().root().interface(&node).unwrap();
        let name = format!("{} {:?}", node.kind, node.settings);
        let source = match &*node.kind {
            "scatter" => "bell.factor",
            "edge_detect" if node.settings.is_empty() => "cells.color",
            _ => "n.factor",
        };
        let patterns = interface.inputs_in_use().filter(|port| port.socket.hides_value && !port.socket.link_only);
        let node = patterns
            .filter(|port| port.socket.kind != SocketType::Shader)
            .fold(node, |node, port| node.link(&port.key, source));
        let first = format!("f.{}", interface.outputs_in_use().next().unwrap().key);
        let graph = around(node).with("cells", Node::new("voronoi_texture"));
        (name, graph.with("bell", Node::new("shape").setting("shape", "BELL")), first)
    })
}

#[test]
fn each_repeats_and_has_nothing_to_say_about_seams() {
    let mut faulty = Vec::new();
    for (name, graph, first) in cases() {
        let ready = compiled(&graph, &[output(&first)], 37);
        let [home, away] = [[1.0 / 256.0; 2], [1.0 + 1.0 / 256.0, 1.0 / 256.0 - 1.0]]
            .map(|origin| picture(&ready.executable, &Device::Cpu, &Grid { origin, ..Grid::new(37, 37, 1) }));
        let remarks = [Remark::Note, Remark::Failure].map(|kind| ready.remarks.of_kind(kind)).concat();
        if differing_share(&home, &away, 2e-3) > 0.003 || !remarks.is_empty() {
            faulty.push((name, remarks));
        }
    }
    assert_eq!(faulty, []);
}

#[test]
fn none_jumps_more_at_the_seam_than_inside_the_tile() {
    let step_after = |picture: &Baked, line: i32, across: IVec2| {
        let texels = (0..picture.side).map(|at| across * line + (IVec2::ONE - across) * at);
        mean(&Vec::from_iter(texels.map(|texel| (picture.get(texel + across) - picture.get(texel)).abs())))
    };
    let has_seam = |picture: Baked| {
        [IVec2::X, IVec2::Y].into_iter().any(|across| {
            let inside = (0..picture.side - 1).map(|line| step_after(&picture, line, across)).fold(1e-6, f32::max);
            step_after(&picture, picture.side - 1, across) > 1.5 * inside
        })
    };
    let spoilt: Vec<_> =
        cases().filter(|(_, graph, first)| has_seam(baked(graph, first, 96))).map(|(name, ..)| name).collect();
    assert_eq!(spoilt, [""; 0]);
}

#[test]
fn each_gives_the_same_picture_at_three_times_the_size() {
    let mut unlike = Vec::new();
    for (name, graph, first) in cases().filter(|(name, ..)| !name.starts_with("flood_fill")) {
        let [small, large] = [128, 384].map(|side| baked(&graph, &first, side));
        let error = mean(&small.each(|texel| (small.get(texel) - large.get(texel * 3 + ivec2(1, 1))).abs()));
        if error > 0.1 * super::deviation(&large.values) + 1e-5 {
            unlike.push((name, error, super::deviation(&large.values)));
        }
    }
    assert_eq!(unlike, []);
}

#[test]
fn each_gives_the_same_when_its_stages_run_on_the_gpu() {
    let Some(gpu) = crate::gpu::own_gpu() else { return };
    let mut kinds = std::collections::HashSet::new();
    let mut unlike = Vec::new();
    for (name, graph, first) in cases().filter(|(_, graph, _)| kinds.insert(graph.nodes["f"].kind.clone())) {
        let pipeline = compile::compile(&graph, &[output(&first)], Footprint::exact([1.0 / 40.0; 2])).unwrap().pipeline;
        let [on_cpu, on_gpu] = [Device::Cpu, Device::Gpu(gpu.clone())].map(|device| {
            let prepared = prepare(&pipeline, &RasterCache::default(), &device, &|| false).unwrap();
            assert_eq!(prepared.notes, [""; 0]);
            picture(&prepared.executable, &device, &Grid::new(40, 40, 1))
        });
        let share = differing_share(&on_cpu, &on_gpu, 1.0 / 255.0);
        if share > 0.005 {
            unlike.push((name, share));
        }
    }
    assert_eq!(unlike, []);
}
