//! The filters, against plain computations that visit every texel for every texel.

use std::f32::consts::PI;

use glam::{Vec2, vec2};
use noiseloom::bake::{BakeSettings, Plan};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::compile;
use noiseloom_core::eval::{Device, Grid, RasterCache, peak_memory, prepare};
use noiseloom_core::export::shader::{Language, export};
use noiseloom_core::surface::{Domain, Footprint};

use crate::baking::{bsdf, material, settings};
use crate::support::{assert_close, greatest_difference, greys, output, texels};

const SIDE: i32 = 64;

/// `node` as `f`, beside a noise `n`, a hard disc `disc` of radius 0.3, and the coordinates.
fn with_filter(node: Node, seamless: bool) -> Graph {
    Graph { seamless, ..material(bsdf()) }
        .with("n", Node::new("noise_texture").input("scale", 4.0).input("detail", 3.0))
        .with("disc", Node::new("shape").input("size", 0.6).input("softness", 0.0))
        .with("f", node)
}

fn picture(graph: &Graph, address: &str) -> Vec<f32> {
    greys(graph, output(address), SIDE as u32)
}

/// The UV of a texel.
fn place(index: usize, side: i32) -> Vec2 {
    vec2((index as i32 % side) as f32 + 0.5, (side - index as i32 / side) as f32 - 0.5) / side as f32
}

fn weighted_mean(values: &[f32], wraps: bool, centre: usize, taps: impl Iterator<Item = ([i32; 2], f32)>) -> f32 {
    let inside = |at: i32| if wraps { at.rem_euclid(SIDE) } else { at.clamp(0, SIDE - 1) };
    let value = |[x, y]: [i32; 2]| {
        values[(inside(centre as i32 / SIDE + y) * SIDE + inside(centre as i32 % SIDE + x)) as usize]
    };
    let (sum, total) =
        taps.fold((0.0, 0.0), |(sum, total), (offset, weight)| (sum + weight * value(offset), total + weight));
    sum / total
}

fn gaussian(distance: f32, radius: f32) -> f32 {
    (-2.0 * (distance / (radius * SIDE as f32)).powi(2)).exp()
}

fn blurred(values: &[f32], radius: f32, wraps: bool) -> Vec<f32> {
    let reach = (2.0 * radius * SIDE as f32) as i32 + 1;
    let taps = || {
        (-reach..=reach)
            .flat_map(|y| (-reach..=reach).map(move |x| ([x, y], gaussian(vec2(x as f32, y as f32).length(), radius))))
    };
    (0..values.len()).map(|centre| weighted_mean(values, wraps, centre, taps())).collect()
}

#[test]
fn blur_is_a_gaussian_that_wraps_when_the_graph_does() {
    for radius in [0.0001, 0.05, 0.17, 0.4] {
        let graph = with_filter(Node::new("blur").input("radius", radius).link("input", "n.factor"), true);
        assert_close(&picture(&graph, "f.result"), &blurred(&picture(&graph, "n.factor"), radius, true), 0.004);
    }
    let graph = with_filter(Node::new("blur").input("radius", 0.1).link("input", "xyz.x"), false);
    assert_close(&picture(&graph, "f.result"), &blurred(&picture(&graph, "xyz.x"), 0.1, false), 0.012);
}

#[test]
fn a_color_is_blurred_a_channel_at_a_time() {
    let graph =
        with_filter(Node::new("blur").setting("data_type", "RGBA").input("radius", 0.1).link("input", "n.color"), true);
    let blue = |address| texels(&graph, output(address), SIDE as u32).iter().map(|texel| texel[2]).collect::<Vec<_>>();
    assert_close(&blue("f.result"), &blurred(&blue("n.color"), 0.1, true), 0.004);
}

#[test]
fn a_directional_blur_is_a_gaussian_along_its_line() {
    for [x, y] in [[1, 0], [0, 1], [1, 1], [-1, 1], [2, 1], [-1, 2]] {
        let direction = vec2(x as f32, y as f32);
        let blur =
            Node::new("blur").setting("mode", "DIRECTIONAL").input("radius", 0.2).input("angle", direction.to_angle());
        let graph = with_filter(blur.link("input", "n.factor"), true);
        let (source, taps) = (picture(&graph, "n.factor"), || {
            (-26..=26).map(|step| ([step * x, -step * y], gaussian(step as f32 * direction.length(), 0.2)))
        });
        let expected: Vec<_> = (0..source.len()).map(|centre| weighted_mean(&source, true, centre, taps())).collect();
        assert_close(&picture(&graph, "f.result"), &expected, 0.02);
    }
}

#[test]
fn distance_is_that_to_the_edge_within_a_tenth_of_a_texel() {
    let graph = with_filter(Node::new("distance").input("threshold", 0.0).link("mask", "disc.distance"), false);
    let expected = (0..(SIDE * SIDE) as usize).map(|index| 0.3 - place(index, SIDE).distance(Vec2::splat(0.5)));
    for (found, expected) in
        picture(&graph, "f.distance").into_iter().zip(expected).filter(|(_, expected)| expected.abs() > 0.05)
    {
        assert_close(&[found], &[expected], 0.1 / SIDE as f32);
    }
}

#[test]
fn distance_is_measured_across_the_edge_of_a_seamless_tile() {
    let graph = with_filter(Node::new("distance").input("threshold", 0.6).link("mask", "n.factor"), true);
    let mask: Vec<_> = picture(&graph, "n.factor").iter().map(|&value| value > 0.6).collect();
    for (index, found) in picture(&graph, "f.distance").into_iter().enumerate().step_by(7) {
        let gap = |other| ((place(other, SIDE) - place(index, SIDE) + 1.5).fract() - 0.5).length();
        let nearest = (0..mask.len()).filter(|&other| mask[other] != mask[index]).map(gap).fold(f32::MAX, f32::min);
        assert_eq!(found > 0.0, mask[index]);
        assert_close(&[found.abs()], &[nearest - 0.5 / SIDE as f32], 0.51 / SIDE as f32);
    }
}

#[test]
fn occlusion_at_the_bottom_of_a_groove_is_the_share_of_sky_that_its_walls_leave() {
    // Integrating 1 / (1 + t² cos² φ) over all directions gives 1 / √(1 + t²).
    for slope in [0.0f32, 0.5, 2.0] {
        let groove = Node::new("shape")
            .setting("shape", "LINE")
            .input("size", 4.0)
            .input("thickness", 0.0)
            .input("rotation", PI / 2.0);
        let occlusion = Node::new("ambient_occlusion_from_height").input("scale", -2.0 * slope).input("radius", 0.2);
        let graph = with_filter(occlusion.link("height", "groove.distance"), false).with("groove", groove);
        assert_close(&[greys(&graph, output("f.ao"), 65)[32 * 65 + 32]], &[1.0 / slope.hypot(1.0)], 0.04);
    }
}

#[test]
fn curvature_is_the_height_over_its_surroundings_and_auto_levels_spans_0_to_1() {
    let graph = with_filter(
        Node::new("curvature").input("radius", 0.08).input("strength", 2.0).link("height", "n.factor"),
        true,
    );
    let heights = picture(&graph, "n.factor");
    let expected: Vec<_> =
        heights.iter().zip(blurred(&heights, 0.08, true)).map(|(height, around)| 0.5 + height - around).collect();
    assert_close(&picture(&graph, "f.factor"), &expected, 0.004);

    let (least, most) = (heights.iter().copied().fold(1.0, f32::min), heights.iter().copied().fold(0.0, f32::max));
    let stretched: Vec<_> = heights.iter().map(|height| (height - least) / (most - least)).collect();
    assert_close(
        &picture(&graph.with("f", Node::new("auto_levels").link("input", "n.factor")), "f.result"),
        &stretched,
        1e-5,
    );
}

#[test]
fn filters_look_alike_at_any_size() {
    for (node, socket) in [
        (Node::new("blur").input("radius", 0.1).link("input", "disc.factor"), "f.result"),
        (Node::new("distance").input("width", 0.3).link("mask", "disc.factor"), "f.bevel"),
        (Node::new("ambient_occlusion_from_height").input("scale", 0.3).link("height", "n.factor"), "f.ao"),
    ] {
        let graph = with_filter(node, true);
        let (small, large) = (greys(&graph, output(socket), 128), greys(&graph, output(socket), 384));
        let shrunk: Vec<_> =
            (0..128 * 128).map(|index| large[(index / 128 * 3 + 1) * 384 + index % 128 * 3 + 1]).collect();
        assert!(greatest_difference(&small, &shrunk) < 0.06, "{socket}: {}", greatest_difference(&small, &shrunk));
    }
}

fn chain_of_blurs(count: usize) -> Graph {
    let first = with_filter(Node::new("value"), true).with("0", Node::new("blur").link("input", "n.factor"));
    (1..count).fold(first, |graph, index| {
        graph.with(&index.to_string(), Node::new("blur").link("input", &format!("{}.result", index - 1)))
    })
}

#[test]
fn an_edit_runs_only_the_stages_downstream_of_it() {
    let mut graph = chain_of_blurs(3);
    let cache = RasterCache::for_previews();
    let mut runs_after = |input: &str, value: f32| {
        graph.set(input, value.into()).unwrap();
        let pipeline = compile::compile(&graph, &[output("2.result")], Footprint::exact([0.1; 2])).unwrap().pipeline;
        let before = cache.runs();
        let [cached, fresh] = [&cache, &RasterCache::default()].map(|cache| {
            let prepared = prepare(&pipeline, cache, &Device::Cpu, &|| false).unwrap();
            crate::support::picture(&prepared.executable, &Device::Cpu, &Grid::new(10, 10, 1))
        });
        assert_eq!(cached, fresh);
        cache.runs() - before
    };
    let edits = [("n.scale", 3.0), ("2.radius", 0.1), ("1.radius", 0.1), ("disc.size", 0.1), ("n.detail", 1.0)];
    assert_eq!(edits.map(|(input, value)| runs_after(input, value)), [3, 1, 2, 0, 3]);
}

#[test]
fn pictures_are_freed_after_their_last_reader_and_a_bake_that_cannot_fit_is_refused() {
    let peak = |count: usize| {
        let last = output(&format!("{}.result", count - 1));
        peak_memory(&compile::compile(&chain_of_blurs(count), &[last], Footprint::exact([0.01; 2])).unwrap().pipeline)
    };
    assert_eq!(peak(2), peak(40));
    // Each of these takes 17 GB.
    let graph = (0..100u8).fold(material(bsdf()), |graph, index| {
        graph.with(&format!("b{index}"), Node::new("blur").link("input", "xyz.x"))
    });
    let nodes = (0..100).map(|index| format!("b{index}.result").as_str().into()).collect();
    let refusal = Plan::new(&graph, &BakeSettings { nodes, ..settings(65536, 65536) }).err().unwrap().to_string();
    assert!(refusal.contains("MB of memory") && refusal.ends_with("would fit"), "{refusal}");
}

#[test]
fn a_solid_shader_refuses_a_filter_by_name() {
    let graph = with_filter(Node::new("blur").link("input", "n.factor"), false)
        .with("bsdf", bsdf().link("roughness", "f.result"));
    let refusal =
        export(&graph, Domain::Solid { least_filter_width: 1.0 }, Language::Wgsl, "m").unwrap_err().to_string();
    assert!(refusal.starts_with(r#"node "f": it works on a whole picture"#), "{refusal}");
}

#[test]
fn stages_give_the_same_on_the_gpu() {
    let Some(gpu) = crate::gpu::gpu() else { return };
    let compiled = compile::compile(&chain_of_blurs(2), &[output("1.result")], Footprint::exact([1.0 / 40.0; 2]));
    let pipeline = compiled.unwrap().pipeline;
    let [cpu, gpu] = [Device::Cpu, Device::Gpu(gpu)].map(|device| {
        let prepared = prepare(&pipeline, &RasterCache::default(), &device, &|| false).unwrap();
        assert_eq!(prepared.notes, [""; 0]);
        crate::support::picture(&prepared.executable, &device, &Grid::new(40, 40, 1)).planes.concat()
    });
    assert_close(&gpu, &cpu, 2e-4);
}
