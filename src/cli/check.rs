//! `noiseloom check`

use std::path::PathBuf;

use super::{Failed, GraphArguments, fail, for_each, tell};
use crate::bake::{BakeError, BakeSettings, Plan};
use crate::compile::CompileError;

#[derive(clap::Args)]
pub struct Arguments {
    /// The graphs to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    graph: GraphArguments,
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    for_each(&arguments.files, |file| {
        let graph = arguments.graph.load(file)?;
        match BakeSettings::of(&graph).and_then(|settings| Plan::new(&graph, &settings)) {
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
