//! `noiseloom library`

use std::path::{Path, PathBuf};

use noiseloom_core::files::{Access, Guard, LIBRARY_PREFIX};
use noiseloom_core::graph::Parameter;

use super::{Failed, fail, path, print, write};
use crate::library;

#[derive(clap::Args)]
pub struct Arguments {
    /// Write each one's graph and its picture into this folder
    #[arg(long, value_name = "DIR", value_parser = path())]
    copy: Option<PathBuf>,
    #[cfg(feature = "gpu")]
    #[command(flatten)]
    pictures: super::gallery::PictureArguments,
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    if let Some(folder) = &arguments.copy {
        return copy(folder);
    }
    #[cfg(feature = "gpu")]
    if let Some(outcome) = arguments.pictures.run() {
        return outcome;
    }
    library::names().try_for_each(|name| {
        let graph = library::material(name).map_err(|error| fail(Path::new(name), error))?;
        let parameters: Vec<_> = graph.parameters().iter().map(Parameter::key).collect();
        print(format!("{LIBRARY_PREFIX}{name:<20} {} [{}]", graph.description, parameters.join(", ")));
        Ok(())
    })
}

/// A graph of the user's that has the same name is never replaced.
fn copy(folder: &Path) -> Result<(), Failed> {
    let mut files = Vec::new();
    for name in library::names() {
        let graph = library::material(name).map_err(|error| fail(Path::new(name), error))?;
        files.push((folder.join(format!("{name}.json")), graph.to_json().into_bytes()));
        files.extend(library::thumbnail(name).map(|picture| (folder.join(format!("{name}.jpg")), picture.to_vec())));
    }
    if let Some((path, _)) = files.iter().find(|(path, contents)| std::fs::read(path).is_ok_and(|old| old != *contents))
    {
        return Err(fail(path, "it is there already, and is not the library's; copy into another folder"));
    }
    let mut guard = Guard::default();
    files.iter().try_for_each(|(path, contents)| {
        write(&guard.claim_one(path, &Access::EVERYWHERE, "").map_err(|refusal| fail(path, refusal))?, contents)
    })
}
