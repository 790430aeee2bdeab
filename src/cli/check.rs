//! `noiseloom check`

use std::path::{Path, PathBuf};

use noiseloom_core::bake::{BakeError, BakeSettings, Plan};
use noiseloom_core::compile::CompileError;
use noiseloom_core::files::{DEFAULT_FOLDER, Guard};
use noiseloom_core::graph::{Graph, Parameter};
use noiseloom_core::nodes::SocketType;
use serde::Serialize;

use super::outcome::{FileEntry, Outcome, ScriptArguments};
use super::{Failed, GraphArguments, fail, for_each, tell, tell_notes};

#[derive(clap::Args)]
pub struct Arguments {
    /// The graphs to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    graph: GraphArguments,
    #[command(flatten)]
    script: ScriptArguments,
}

/// What a bake would say, and what a tool needs to know of the graph to offer one.
#[derive(Default, Serialize)]
struct Checked {
    #[serde(flatten)]
    outcome: Outcome,
    parameters: Vec<ParameterEntry>,
    variants: Vec<String>,
    /// The other files that it names.
    inputs: Vec<String>,
}

#[derive(Serialize)]
struct ParameterEntry {
    key: String,
    name: String,
    #[serde(rename = "type")]
    kind: SocketType,
    /// One number or three.
    value: Vec<f32>,
    /// The ends of its slider.
    range: [f32; 2],
}

impl ParameterEntry {
    fn new(parameter: &Parameter) -> Self {
        let socket = &parameter.socket;
        let count = if matches!(socket.kind, SocketType::Vector | SocketType::Color) { 3 } else { 1 };
        Self {
            key: parameter.key(),
            name: socket.label.to_string(),
            kind: socket.kind,
            value: parameter.value.components()[..count].to_vec(),
            range: [*socket.slider.start(), *socket.slider.end()],
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    for_each(&arguments.files, |file| {
        let mut checked = Checked { outcome: Outcome::of(file), ..Checked::default() };
        let verdict = arguments.check(file, &mut checked).inspect_err(|failed| checked.outcome.add_failure(failed));
        arguments.script.print(&checked);
        verdict
    })
}

impl Arguments {
    fn check(&self, file: &Path, checked: &mut Checked) -> Result<(), Failed> {
        let graph = self.script.adjusted(self.graph.load(file)?);
        checked.parameters = graph.parameters().iter().map(ParameterEntry::new).collect();
        checked.variants = graph.presets.keys().cloned().collect();
        checked.inputs = graph.named_files().map(|path| path.to_string_lossy().into_owned()).collect();
        let outcome = &mut checked.outcome;
        outcome.name = Some(graph.name.clone());
        outcome.seed = Some(graph.seed);

        let reservation = match planned(&graph) {
            Ok((plan, folder)) => {
                outcome.files = plan.outline(&folder).into_iter().map(|file| FileEntry::new(&folder, file)).collect();
                outcome.notes = plan.notes().collect();
                None
            }
            Err(BakeError::Compile(CompileError::NoOutput)) => {
                Some("with no Material Output it bakes only with --node".to_owned())
            }
            Err(blank @ BakeError::Blank(_)) => Some(blank.to_string()),
            Err(error) => return Err(fail(file, error)),
        };
        for name in graph.presets.keys() {
            outcome.notes.extend(graph.preset_notes(name));
            let refusal = graph.clone().apply_preset(name).err();
            outcome.notes.extend(refusal.map(|error| format!("the preset {name:?} cannot be used: {error}")));
        }
        let notes = outcome.notes.clone();
        outcome.notes.extend(reservation.clone());
        if self.script.strict && !outcome.notes.is_empty() {
            return Err(fail(file, outcome.notes.join("\n")));
        }
        tell_notes(file, notes);
        tell(
            file,
            "ok",
            reservation.map_or("no faults".to_owned(), |reservation| format!("no faults, but {reservation}")),
        );
        Ok(())
    }
}

/// A bake with the graph's own settings, and its folder. Here every fault counts, whether or not a map needs its node.
fn planned(graph: &Graph) -> Result<(Plan, PathBuf), BakeError> {
    BakeError::unless_empty(graph.faults())?;
    let settings = BakeSettings::of(graph)?;
    let plan = Plan::new(graph, &settings)?;
    BakeError::unless_empty(plan.harmless_faults().to_vec())?;
    if let Some(folder) = &settings.out {
        plan.claim(folder, &graph.origin.access, &mut Guard::default(), &graph.name)?;
    }
    Ok((plan, settings.out.unwrap_or(DEFAULT_FOLDER.into())))
}
