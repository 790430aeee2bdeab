//! Lists `graphs/`, so that a material joins the built-in library by being saved there.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=graphs");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("graphs");
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    let entry = |path: &Path| format!("({:?}, include_str!({path:?})),", path.file_stem().unwrap_or_default());
    let entries: String = paths.iter().map(|path| entry(path)).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), format!("&[{entries}]"))?)
}
