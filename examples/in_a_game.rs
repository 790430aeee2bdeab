//! Loads a material once, and then gives each of several props its own maps, and a terrain its heights.
//!
//! ```sh
//! cargo run --release --example in_a_game
//! ```

use noiseloom::{Error, Map, Material, Request};

fn main() -> Result<(), Error> {
    let rust = Material::load("library:rust")?;
    for (seed, amount) in [(1, 0.3), (2, 0.5), (3, 0.7)] {
        let maps = rust.instance().seed(seed).set("rust_amount", amount)?.render(&Request::new(512, 512))?;
        for image in &maps.images {
            let mean = image.values.iter().sum::<f32>() / image.values.len() as f32;
            println!("prop {seed}: the mean of {} is {mean:.3}", image.map);
        }
    }

    let ground = Material::load("library:sand")?.instance().sampler(&[Map::Height])?;
    let path: Vec<_> = (0..8u8).map(|step| [f32::from(step) * 0.3, 0.5]).collect();
    let mut heights = vec![0.0; path.len()];
    ground.sample(&path, &mut heights)?;
    println!("heights along a path: {heights:.4?}");
    Ok(())
}
