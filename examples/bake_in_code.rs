//! Builds a graph in code and bakes its maps.
//!
//! ```sh
//! cargo run --release --example bake_in_code
//! ```

use noiseloom::Stop;
use noiseloom::bake::{BakeSettings, Size, bake};
use noiseloom::graph::{Graph, Node};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stops = vec![
        Stop { position: 0.48, color: [0.6, 0.6, 0.62, 1.0] },
        Stop { position: 0.55, color: [0.25, 0.07, 0.02, 1.0] },
    ];
    let graph = Graph::new("spotted")
        .with("noise", Node::new("noise_texture").input("scale", 8.0).input("detail", 6.0))
        .with("ramp", Node::new("color_ramp").setting("stops", stops).link("factor", "noise.factor"))
        .with("bump", Node::new("bump").input("distance", 0.02).link("height", "noise.factor"))
        .with("bsdf", Node::new("principled_bsdf").link("base_color", "ramp.color").link("normal", "bump.normal"))
        .with("output", Node::new("material_output").link("surface", "bsdf.bsdf"));

    let settings = BakeSettings { size: Size::new(512, 512)?, ..BakeSettings::default() };
    for file in bake(&graph, &settings, "baked")?.files {
        println!("{}", file.display());
    }
    Ok(())
}
