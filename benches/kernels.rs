//! Times each noise on a 1024² plane with one thread, and prints nanoseconds a texel. A word on the command line picks cases.

use std::hint::black_box;
use std::time::Instant;

use noiseloom::graph::{Address, Graph, Node};
use noiseloom_core::compile::compile;
use noiseloom_core::eval::cpu::Pool;
use noiseloom_core::eval::{Grid, prepare_on_cpu};
use noiseloom_core::surface::Footprint;

const SIDE: u32 = 1024;

fn cases() -> Vec<(String, Node)> {
    let (noise, voronoi) = (Node::new("noise_texture").input("detail", 5.0), Node::new("voronoi_texture"));
    let mut cases = Vec::new();
    for dimensions in ["2D", "3D", "4D"] {
        cases.push((format!("fBM, 6 octaves, {dimensions}"), noise.clone().setting("noise_dimensions", dimensions)));
    }
    cases.push(("fBM, 6 octaves, 3D, tilted".to_owned(), noise.link("vector", "tilt.vector")));
    for feature in ["F1", "F2", "SMOOTH_F1", "DISTANCE_TO_EDGE"] {
        cases.push((format!("Voronoi {feature}, 3D"), voronoi.clone().setting("feature", feature)));
    }
    for basis in ["ORIGINAL_PERLIN", "IMPROVED_PERLIN", "SIMPLEX", "OPENSIMPLEX2", "VALUE"] {
        cases.push((
            format!("{basis}, 6 octaves, 3D"),
            Node::new("fractal_noise").setting("basis", basis).input("octaves", 6.0),
        ));
    }
    cases.push(("Gabor, 2D".to_owned(), Node::new("gabor_texture")));
    cases
}

fn nanoseconds(node: &Node, seamless: bool) -> Result<f64, Box<dyn std::error::Error>> {
    let graph = Graph { seamless, ..Graph::default() }
        .with("at", Node::new("texture_coordinate"))
        .with("tilt", Node::new("mapping").link("vector", "at.generated").input("rotation", [0.5, 0.4, 0.3]))
        .with("n", node.clone());
    let grid = Grid::new(SIDE, SIDE, 1);
    let output =
        graph.root().interface(node).and_then(|interface| Some(interface.outputs_in_use().next()?.key.clone()));
    let compiled =
        compile(&graph, &[Address::new("n", output.ok_or("no output")?).into()], Footprint::exact(grid.texel()))?;
    let pool = Pool::new(&prepare_on_cpu(&compiled.pipeline));
    let run = |_| {
        let start = Instant::now();
        grid.batches().flatten().for_each(|region| drop(black_box(pool.tile(&grid, region, &|| false))));
        start.elapsed().as_secs_f64() * 1e9 / f64::from(SIDE * SIDE)
    };
    Ok((0..15).map(run).fold(f64::MAX, f64::min))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{:<32} {:>8} {:>8}", "ns a texel", "plain", "seamless");
    for (name, node) in cases().iter().filter(|(name, _)| name.contains(&filter)) {
        println!("{name:<32} {:>8.1} {:>8.1}", nanoseconds(node, false)?, nanoseconds(node, true)?);
    }
    Ok(())
}
