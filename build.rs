//! Lists `graphs/` and the add-on, so that a material or a module is built into the program by being saved there.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Writes a table of the name and the contents of each such file in the folder, in alphabetical order.
fn write_table(folder: &str, extension: &str, include: &str, table: &Path) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    // The root is filled in later, so that the list still holds after the checkout has moved.
    let entry = |path: &PathBuf| {
        let name = path.file_stem().unwrap_or_default();
        format!(r#"({name:?}, {include}!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))),"#)
    };
    fs::write(table, format!("&[{}]", paths.iter().map(entry).collect::<String>()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=graphs");
    println!("cargo::rerun-if-changed=blender/noiseloom");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    write_table("graphs", "json", "include_str", &out.join("library.rs"))?;
    write_table("graphs/blocks", "json", "include_str", &out.join("blocks.rs"))?;
    write_table("graphs/thumbnails", "jpg", "include_bytes", &out.join("thumbnails.rs"))?;
    write_table("blender/noiseloom", "py", "include_str", &out.join("add_on.rs"))?;
    Ok(())
}
