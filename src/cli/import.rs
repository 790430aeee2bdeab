//! `noiseloom import`

use std::path::PathBuf;

use super::{Failed, fail, path, print_path, tell};
use crate::import::{default_blender, import};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .blend file. Its own scripts are not run
    file: PathBuf,
    /// The folder for the graphs, created if missing
    #[arg(long, value_name = "DIR", value_parser = path())]
    out: PathBuf,
    /// Blender's executable [default: NOISELOOM_BLENDER, or blender on PATH]
    #[arg(long, value_name = "PATH", value_parser = path())]
    blender: Option<PathBuf>,
}

pub fn run(Arguments { file, out, blender }: &Arguments) -> Result<(), Failed> {
    let imported =
        import(file, out, &blender.clone().unwrap_or_else(default_blender)).map_err(|error| fail(file, error))?;
    imported.warnings.iter().for_each(|warning| tell(file, "warning", warning));
    imported.graphs.iter().for_each(|path| print_path(path));
    if imported.errors.is_empty() { Ok(()) } else { Err(fail(file, imported.errors.join("\n"))) }
}
