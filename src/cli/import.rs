//! `noiseloom import`

use std::path::PathBuf;

use noiseloom_core::files::data_folder;

use super::{Failed, fail, path, print_path, tell};
use crate::blender;
use crate::import::import;

#[derive(clap::Args)]
pub struct Arguments {
    /// The .blend file. Its own scripts are not run
    file: PathBuf,
    /// The folder for the graphs, created if missing
    #[arg(long, value_name = "DIR", value_parser = path())]
    out: PathBuf,
    #[command(flatten)]
    blender: BlenderArgument,
}

#[derive(Debug, clap::Args)]
pub struct BlenderArgument {
    /// Blender's executable [default: NOISELOOM_BLENDER, or blender on PATH or in a usual place]
    #[arg(long, value_name = "PATH", value_parser = path())]
    blender: Option<PathBuf>,
}

impl BlenderArgument {
    pub fn program(&self) -> PathBuf {
        self.blender.clone().unwrap_or_else(|| blender::find(data_folder().as_deref()))
    }
}

pub fn run(Arguments { file, out, blender }: &Arguments) -> Result<(), Failed> {
    let imported = import(file, out, &blender.program()).map_err(|error| fail(file, error))?;
    imported.warnings.iter().for_each(|warning| tell(file, "warning", warning));
    imported.graphs.iter().for_each(|path| print_path(path));
    if imported.errors.is_empty() { Ok(()) } else { Err(fail(file, imported.errors.join("\n"))) }
}
