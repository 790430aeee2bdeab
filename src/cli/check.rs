//! `noiseloom check`

use std::path::PathBuf;

use noiseloom_core::bake::{BakeError, BakeSettings, Plan};
use noiseloom_core::compile::CompileError;
use noiseloom_core::files::Guard;
use noiseloom_core::graph::Graph;

use super::{Failed, GraphArguments, fail, for_each, tell, tell_notes};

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
        match notes(&arguments.graph.load(file)?) {
            Ok(notes) => {
                tell_notes(file, notes);
                tell(file, "ok", "no faults");
            }
            Err(BakeError::Compile(CompileError::NoOutput)) => {
                tell(file, "ok", "no faults, but with no Material Output it bakes only with --node");
            }
            Err(blank @ BakeError::Blank(_)) => tell(file, "ok", format!("no faults, but {blank}")),
            Err(error) => return Err(fail(file, error)),
        }
        Ok(())
    })
}

/// What a bake with the graph's own settings would say. Here every fault counts, whether or not a map needs its node.
fn notes(graph: &Graph) -> Result<Vec<String>, BakeError> {
    BakeError::unless_empty(graph.faults())?;
    let settings = BakeSettings::of(graph)?;
    let plan = Plan::new(graph, &settings)?;
    BakeError::unless_empty(plan.harmless_faults().to_vec())?;
    if let Some(folder) = &settings.out {
        plan.claim(folder, &graph.origin.access, &mut Guard::default(), &graph.name)?;
    }
    Ok(plan.notes().collect())
}
