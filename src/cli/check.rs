//! `noiseloom check`

use std::path::PathBuf;

use super::{Failed, fail, for_each, tell};
use crate::bake::{BakeError, BakeSettings, Plan};
use crate::compile::CompileError;
use crate::graph::Graph;

#[derive(clap::Args)]
pub struct Arguments {
    /// The graphs to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    for_each(&arguments.files, |file| {
        let graph = Graph::load(file).map_err(|error| fail(file, error))?;
        match Plan::new(&graph, &BakeSettings::default()) {
            Ok(plan) => {
                plan.notes().for_each(|note| tell(file, "note", note));
                tell(file, "ok", "no faults");
            }
            Err(BakeError::Compile(CompileError::NoOutput)) => {
                tell(file, "ok", "no faults, but with no Material Output it bakes only with --node")
            }
            Err(error) => return Err(fail(file, error)),
        }
        Ok(())
    })
}
