//! Lists `graphs/`, so that a material joins the built-in library by being saved there.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=graphs");
    let mut paths = fs::read_dir("graphs")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    // The root is filled in later, so that the list still holds after the checkout has moved.
    let entry = |path: &Path| {
        let name = path.file_stem().unwrap_or_default();
        format!(r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))),"#)
    };
    let entries: String = paths.iter().map(|path| entry(path)).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), format!("&[{entries}]"))?)
}
