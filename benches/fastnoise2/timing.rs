//! Times FastNoise2 on the plane that `benches/kernels.rs` uses: 1024² samples over five cells, in 3D, on one thread.

use std::time::Instant;

use fastnoise2::generator::DistanceFunction;
use fastnoise2::generator::cellular::CellularDistanceReturnType;
use fastnoise2::generator::prelude::*;

const SIDE: usize = 1024;

fn main() {
    let cells = cellular_distance(1.0, DistanceFunction::Euclidean, 0, 1, CellularDistanceReturnType::Index0);
    let fractal = perlin().fbm(0.5, 0.0, 6, 2.0);
    for (name, node) in [
        ("Perlin fBm, 6 octaves, 3D", fractal.build()),
        ("The same, tilted", fractal.domain_rotate(0.3, 0.4, 0.5).build()),
        ("Simplex fBm, 6 octaves, 3D", simplex().fbm(0.5, 0.0, 6, 2.0).build()),
        ("Cellular F1, 3D", cells.build()),
    ] {
        let mut values = vec![0.0; SIDE * SIDE];
        let run = |_| {
            let start = Instant::now();
            node.gen_uniform_grid_3d(&mut values, 0, 0, SIDE as i32 / 2, SIDE as i32, SIDE as i32, 1, 5.0 / SIDE as f32, 0);
            start.elapsed().as_secs_f64() * 1e9 / (SIDE * SIDE) as f64
        };
        println!("{name:<32} {:>8.1} ns a texel", (0..15).map(run).fold(f64::MAX, f64::min));
    }
}
