//! The Fractal Noise node, on each back end that is at hand.

use std::f32::consts::TAU;

use noiseloom::graph::{Graph, Node};
use noiseloom_core::eval::{Device, Grid};

use crate::gpu::gpu;
use crate::support::{assert_close, compiled, output, picture};

const GRADIENT_BASES: [&str; 4] = ["ORIGINAL_PERLIN", "IMPROVED_PERLIN", "SIMPLEX", "OPENSIMPLEX2"];

fn devices() -> impl Iterator<Item = Device> {
    [Device::Cpu].into_iter().chain(gpu().map(Device::Gpu))
}

/// One raw octave at a scale of 1.
fn noise(basis: &str, dimensions: &str) -> Node {
    Node::new("fractal_noise")
        .setting("basis", basis)
        .setting("dimensions", dimensions)
        .setting("normalize", false)
        .input("scale", 1.0)
        .input("octaves", 1.0)
}

/// Factor and then the three axes of Gradient, over a grid of x and y at this z.
fn planes(node: &Node, device: &Device, grid: Grid, z: f32) -> Vec<Vec<f32>> {
    let lifted = Node::new("vector_math").link("vector", "at.uv").input("vector_2", [0.0, 0.0, z]);
    let graph = Graph::default()
        .with("at", Node::new("texture_coordinate"))
        .with("p", lifted)
        .with("n", node.clone().link("vector", "p.vector"));
    let compiled = compiled(&graph, &[output("n.factor"), output("n.gradient")], 1);
    let picture = picture(&compiled.executable, device, &grid);
    [&compiled.channels[0].outputs[..1], &compiled.channels[1].outputs]
        .concat()
        .iter()
        .map(|&output| picture.planes[output].clone())
        .collect()
}

fn at(node: &Node, device: &Device, [x, y, z]: [f32; 3]) -> Vec<f32> {
    planes(node, device, Grid { origin: [x, y], extent: [0.0; 2], ..Grid::new(1, 1, 1) }, z).concat()
}

fn square(origin: [f32; 2], extent: f32, side: u32) -> Grid {
    Grid { origin, extent: [extent; 2], ..Grid::new(side, side, 1) }
}

#[test]
fn improved_noise_gives_perlins_reference_value_and_repeats_every_256() {
    for device in devices() {
        // What his Java gives for noise(3.14, 42, 7).
        for shift in [0.0, 256.0] {
            assert_close(
                &at(&noise("IMPROVED_PERLIN", "3D"), &device, [314.0 / 100.0, 42.0 - shift, 7.0 + shift])[..1],
                &[0.136_92],
                1e-5,
            );
        }
    }
}

#[test]
fn gradient_noise_is_zero_at_lattice_points() {
    for (device, basis) in devices().flat_map(|device| GRADIENT_BASES.map(|basis| (device.clone(), basis))) {
        // Skewed, the whole points with x + y = 0 stay whole.
        for point in [[0.0; 3], [3.0, -3.0, 0.0]] {
            let values = at(&noise(basis, "2D"), &device, point);
            assert!(values[0].abs() < 1e-5, "{basis}: {values:?}");
        }
        assert!(at(&noise(basis, "2D"), &device, [0.3, 0.1, 0.0])[0].abs() > 1e-3);
    }
}

#[test]
fn gradients_agree_with_finite_differences() {
    const STEP: f32 = 1.0 / 1024.0;
    let mut nodes: Vec<_> = GRADIENT_BASES
        .into_iter()
        .chain(["VALUE"])
        .flat_map(|basis| ["2D", "3D", "4D"].map(|dimensions| noise(basis, dimensions)))
        .collect();
    nodes.extend(
        ["TURBULENCE", "RIDGES", "SWISS"]
            .map(|sum| noise("OPENSIMPLEX2", "3D").setting("sum", sum).setting("normalize", true)),
    );
    nodes.extend(
        ["IMPROVED_PERLIN", "ORIGINAL_PERLIN"]
            .map(|basis| noise(basis, "3D").setting("sum", "SWISS").setting("normalize", true)),
    );
    for (device, node) in devices().flat_map(|device| nodes.iter().map(move |node| (device.clone(), node))) {
        let node = node.clone().input("octaves", 1.5).input("scale", 0.8).input("w", 0.4);
        let shifted = |[x, y, z]: [f32; 3]| planes(&node, &device, square([x - 1.0, y - 1.0], 3.0, 12), 0.3 + z);
        let here = shifted([0.0; 3]);
        for axis in 0..3 {
            let [ahead, behind] = [STEP, -STEP].map(|step| {
                shifted(std::array::from_fn(|other| if other == axis { step } else { 0.0 })).swap_remove(0)
            });
            // The crease of a ridge has no slope of its own, and a few samples land on one.
            let wrong =
                (0..144).filter(|&i| ((ahead[i] - behind[i]) / (2.0 * STEP) - here[1 + axis][i]).abs() > 0.03).count();
            assert!(
                wrong <= if node.settings.contains_key("sum") { 7 } else { 0 },
                "{wrong} along axis {axis}: {:?}",
                node.settings
            );
        }
    }
}

#[test]
fn the_second_derivative_jumps_at_cell_edges_with_the_cubic_fade_only() {
    for device in devices() {
        let jump = |fade: &str| {
            let node = noise("IMPROVED_PERLIN", "2D").setting("fade", fade);
            let slopes = |x: f32| {
                planes(&node, &device, Grid { origin: [x, 0.0], extent: [0.0, 8.0], ..Grid::new(1, 29, 1) }, 0.0)
                    .swap_remove(1)
            };
            let [before, on, after] = [0.999, 1.0, 1.001].map(slopes);
            (0..29).map(|i| ((after[i] - on[i]) - (on[i] - before[i])).abs() / 0.001).fold(0.0, f32::max)
        };
        assert!(jump("CUBIC") > 5.0 && jump("QUINTIC") < 0.2, "{} and {}", jump("CUBIC"), jump("QUINTIC"));
    }
}

#[test]
fn a_seed_gives_its_own_picture_within_about_plus_or_minus_1() {
    for (device, basis) in devices().flat_map(|device| {
        [&GRADIENT_BASES[..], &["VALUE"]].concat().into_iter().map(move |basis| (device.clone(), basis))
    }) {
        for dimensions in ["2D", "3D", "4D"] {
            let seeded = |seed: f32| {
                planes(
                    &noise(basis, dimensions).input("seed", seed).input("w", 0.4),
                    &device,
                    square([0.0; 2], 20.0, 64),
                    0.3,
                )
                .swap_remove(0)
            };
            assert!(seeded(5.0) == seeded(5.0) && seeded(5.0) != seeded(6.0));
            let reach = seeded(5.0).iter().fold(0.0, |reach: f32, value| reach.max(value.abs()));
            assert!((0.6..1.1).contains(&reach), "{basis} {dimensions} reaches {reach}");
        }
    }
}

/// How much more of the spectrum's power lies along the axes or the diagonals than between, from 0 to 1.
fn axis_bias(values: &[f32], side: usize) -> f32 {
    let turn = |a: usize, b: usize| glam::Vec2::from_angle(TAU * (a * b % side) as f32 / side as f32);
    let window = |i: usize| 1.0 - turn(i, 1).x;
    let transposed_transform = |rows: Vec<glam::Vec2>| {
        (0..side * side)
            .map(|i| (0..side).map(|x| rows[i % side * side + x].rotate(turn(i / side, x)) * window(x)).sum())
            .collect::<Vec<_>>()
    };
    let spectrum =
        transposed_transform(transposed_transform(values.iter().map(|&value| glam::Vec2::X * value).collect()));
    let signed = |i: usize| if i > side / 2 { i as f32 - side as f32 } else { i as f32 };
    let fourfold = spectrum
        .iter()
        .enumerate()
        .skip(1)
        .map(|(i, term)| term.length_squared() * (4.0 * signed(i / side).atan2(signed(i % side))).cos());
    (fourfold.sum::<f32>() / spectrum.iter().skip(1).map(|term| term.length_squared()).sum::<f32>()).abs()
}

#[test]
fn the_simplex_noises_have_less_axis_bias_than_perlins() {
    for device in devices() {
        let [original, improved, simplex, open] = GRADIENT_BASES
            .map(|basis| axis_bias(&planes(&noise(basis, "2D"), &device, square([0.3; 2], 48.0, 192), 0.0)[0], 192));
        assert!(simplex.max(open) < original.min(improved) / 2.0, "{original} {improved} {simplex} {open}");
    }
}
