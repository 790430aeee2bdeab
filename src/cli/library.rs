//! `noiseloom library`

use std::path::Path;

use noiseloom_core::files::LIBRARY_PREFIX;
use noiseloom_core::graph::Parameter;

use super::{Failed, fail, print};
use crate::library;

#[derive(clap::Args)]
pub struct Arguments {
    #[cfg(feature = "gpu")]
    #[command(flatten)]
    pictures: super::gallery::PictureArguments,
}

pub fn run(_arguments: &Arguments) -> Result<(), Failed> {
    #[cfg(feature = "gpu")]
    if let Some(outcome) = _arguments.pictures.run() {
        return outcome;
    }
    library::names().try_for_each(|name| {
        let graph = library::material(name).map_err(|error| fail(Path::new(name), error))?;
        let parameters: Vec<_> = graph.parameters().iter().map(Parameter::key).collect();
        print(format!("{LIBRARY_PREFIX}{name:<20} {} [{}]", graph.description, parameters.join(", ")));
        Ok(())
    })
}
