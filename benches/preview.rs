//! Times the CPU's work between an edit and the maps of a preview, for each material of the library.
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

/// Texels on a side and samples across one: the coarse maps that come first, the sharp ones, and the 2D view's last step.
const LEVELS: [(u32, u32); 3] = [(128, 1), (1024, 1), (1024, 2)];

/// The best of three runs.
fn milliseconds(graph: &Graph, (side, samples_across): (u32, u32)) -> Result<f64, Failure> {
    let grid = Grid::new(side, side, samples_across);
    let maps = Map::ALL.map(|map| if map == Map::Height { Target::Displacement } else { map.into() });
    let footprint = Footprint::covering(grid.texel(), samples_across).for_preview();
    let footprint = if samples_across == 1 { footprint.as_draft() } else { footprint };
    let setup = Setup { omits_unused: true, ..footprint.into() };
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
    let mut times = LEVELS.map(|_| Vec::new());
    for name in library::names() {
        let graph = library::material(name)?;
        print!("{name:<24}");
        for (level, times) in LEVELS.into_iter().zip(&mut times) {
            times.push(milliseconds(&graph, level)?);
            print!("{:>8.1} ms", times[times.len() - 1]);
        }
        println!();
    }
    for ((side, across), mut times) in LEVELS.into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        let [median, slowest] = [times[times.len() / 2], times[times.len() - 1]];
        println!("{side}² at {} a texel: median {median:.0} ms, slowest {slowest:.0} ms", across * across);
    }
    Ok(())
}
