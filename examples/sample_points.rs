//! Loads a graph and prints its base color and roughness along a line.
//!
//! ```sh
//! cargo run --release --example sample_points -- graphs/marble.json
//! ```

use noiseloom::Map;
use noiseloom::bake::sample;
use noiseloom::graph::Graph;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let graph = Graph::load(std::env::args().nth(1).unwrap_or("graphs/rust.json".to_owned()))?;
    let points = [0.1, 0.3, 0.5, 0.7, 0.9].map(|u| [u, 0.5]);
    let (colors, roughnesses) = (sample(&graph, Map::BaseColor, &points)?, sample(&graph, Map::Roughness, &points)?);
    for ((point, color), [roughness, ..]) in points.iter().zip(colors).zip(roughnesses) {
        println!("at {point:?}: base color {color:.3?}, roughness {roughness:.3}");
    }
    Ok(())
}
