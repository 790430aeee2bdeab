//! Times the CPU's work between an edit and the maps of the 3D preview, for each material of the library.
//!
//! Nothing is kept from before the edit, so this is the worst case: a change to the first node of the graph.

use std::hint::black_box;
use std::time::Instant;

use noiseloom::graph::Graph;
use noiseloom::{Map, Target, library};
use noiseloom_core::compile::{Setup, compile};
use noiseloom_core::eval::{Device, Evaluator, Grid, prepare_on_cpu};
use noiseloom_core::surface::Footprint;

type Failure = Box<dyn std::error::Error>;

/// The coarse maps that come first, and the sharp ones.
const SIDES: [u32; 2] = [128, 1024];

/// The best of three runs.
fn milliseconds(graph: &Graph, side: u32) -> Result<f64, Failure> {
    let grid = Grid::new(side, side, 1);
    let maps = Map::ALL.map(|map| if map == Map::Height { Target::Displacement } else { map.into() });
    let setup = Setup { omits_unused: true, ..Footprint::covering(grid.texel(), 1).as_draft().into() };
    let mut best = f64::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        let executable = prepare_on_cpu(&compile(graph, &maps, setup)?.pipeline);
        black_box(Evaluator::new(&executable, &Device::Cpu).picture(&grid, &|| false)?);
        best = best.min(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(best)
}

fn main() -> Result<(), Failure> {
    let mut times = SIDES.map(|_| Vec::new());
    for name in library::names() {
        let graph = library::material(name)?;
        print!("{name:<24}");
        for (side, times) in SIDES.into_iter().zip(&mut times) {
            times.push(milliseconds(&graph, side)?);
            print!("{:>8.1} ms", times[times.len() - 1]);
        }
        println!();
    }
    for (side, mut times) in SIDES.into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        println!("{side}²: median {:.0} ms, slowest {:.0} ms", times[times.len() / 2], times[times.len() - 1]);
    }
    Ok(())
}
