//! Bakes each variation of one file of the command line.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use noiseloom_core::bake::{BakeError, BakeSettings, Plan, Prop, Report};
use noiseloom_core::files::{DEFAULT_FOLDER, Destination, Grant, Guard, Scratch, Use};
use noiseloom_core::graph::{Graph, Origin};

use super::inputs::Inputs;
use super::record::Keeper;
use super::variations::Variation;
use super::{Arguments, Baker};
use crate::blender::is_blend;
use crate::cli::outcome::Outcome;
use crate::cli::terminal::printable;
use crate::cli::{Failed, fail, for_each, print_path, tell, tell_notes};

/// A graph or a `.blend`, and what has come of it so far.
pub struct Source<'a> {
    pub file: &'a Path,
    /// For a `.blend`, it is an empty graph that gives the bake its name.
    graph: Result<Graph, Failed>,
    /// It is read when the first variation needs it.
    prop: Option<Result<LoadedProp, Failed>>,
    pub inputs: Inputs,
    /// Those that it has written, or found up to date.
    pub files: Vec<PathBuf>,
}

struct LoadedProp {
    prop: Prop,
    /// What Blender has said.
    warnings: Vec<String>,
    /// It holds the graphs and the images of a `.blend`.
    scratch: Option<Scratch>,
}

impl<'a> Source<'a> {
    pub fn load(file: &'a Path, arguments: &Arguments, guard: &mut Guard) -> Self {
        let mut inputs = Inputs::default();
        inputs.add([file].into_iter().chain(arguments.settings.preset_file()).map(Path::to_owned));
        inputs.add(arguments.model.named_files());
        let graph = if is_blend(file) {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            let mut graph = Graph { origin: Origin::of_file(file), ..Graph::new(&name) };
            arguments.graph.adjust(&mut graph, guard);
            Ok(graph)
        } else {
            arguments.graph.load_unset(file, guard).map(|graph| arguments.script.adjusted(graph))
        };
        inputs.add(graph.iter().flat_map(|graph| arguments.graph.files_as_set(graph)));
        guard.protect(inputs.files());
        Self { file, graph, prop: None, inputs, files: Vec::new() }
    }

    pub fn bake(&mut self, baker: &Baker<'_>, guard: &mut Guard) -> Result<(), Failed> {
        let arguments = baker.arguments;
        let (graph, settings) = self.with_settings(arguments).inspect_err(|failed| {
            let mut outcome = Outcome::of(self.file);
            outcome.add_failure(failed);
            arguments.script.print(&outcome);
        })?;
        let verdict = for_each(arguments.variations.of(&graph), |variation| {
            let mut outcome = Outcome {
                name: Some(graph.name.clone()),
                seed: variation.seed.or(Some(graph.seed)),
                variant: variation.variant.clone(),
                ..Outcome::of(self.file)
            };
            let verdict =
                self.bake_variation(baker, &graph, &variation.named(&settings), &variation, guard, &mut outcome);
            let verdict = verdict.inspect_err(|failed| outcome.add_failure(failed));
            arguments.script.print(&outcome);
            verdict
        });
        self.prop = None;
        verdict
    }

    /// The graph, with leave to use the paths that were typed, and how it is to be baked.
    fn with_settings(&self, arguments: &Arguments) -> Result<(Graph, BakeSettings), Failed> {
        let mut graph = self.graph.clone()?;
        let remembered = BakeSettings::of(&graph).map_err(|error| fail(self.file, error))?;
        let settings =
            arguments.model.over(arguments.settings.over(remembered).map_err(|error| fail(self.file, error))?);
        arguments.model.check(self.file, &settings)?;
        if let Some(folder) = &arguments.settings.out {
            graph.origin.access.grant(Grant::new(folder, Use::Write));
        }
        for (given, model) in [(&arguments.model.mesh, &settings.mesh), (&arguments.model.high, &settings.high)] {
            if let (Some(_), Some(model)) = (given, model) {
                graph.origin.access.grant(Grant::new(model, Use::Read));
            }
        }
        Ok((graph, settings))
    }

    fn bake_variation(
        &mut self,
        baker: &Baker<'_>,
        graph: &Graph,
        settings: &BakeSettings,
        variation: &Variation,
        guard: &mut Guard,
        outcome: &mut Outcome,
    ) -> Result<(), Failed> {
        let Self { file, .. } = *self;
        let arguments = baker.arguments;
        let folder = settings.out.clone().unwrap_or(DEFAULT_FOLDER.into());
        let owner = file.display().to_string();
        let keeper = arguments.changed.then(|| Keeper::new(file, graph, settings, &folder, &baker.options(variation)));
        outcome.notes.extend(baker.device_note.clone());
        baker.check_strictly(file, &outcome.notes)?;

        let report = match keeper.as_ref().and_then(|keeper| keeper.up_to_date(&mut self.inputs)) {
            Some(mut report) => {
                report.files = report.details.iter().map(|file| folder.join(&file.name)).collect();
                baker.check_strictly(file, &report.cautions)?;
                guard.protect(self.inputs.files());
                guard.keep(&report.files, &owner).map_err(|refusal| fail(file, refusal))?;
                outcome.skipped = true;
                report
            }
            None => {
                if keeper.is_some() {
                    self.inputs.take_digests();
                }
                let (plan, warnings) = self.plan(arguments, graph, settings, variation, guard)?;
                baker.check_strictly(file, &warnings)?;
                let plan = plan.completed_for(&folder).map_err(|error| fail(file, error))?.unwrap_or(plan);
                let plan = if arguments.script.strict { plan.strict() } else { plan };
                let destinations =
                    plan.claim(&folder, &graph.origin.access, guard, &owner).map_err(|error| fail(file, error))?;
                let record = keeper.as_ref().map(|keeper| (keeper, keeper.begin(&mut self.inputs)));

                let mut report =
                    write(file, &plan, &folder, &destinations, baker).map_err(|error| fail(file, error))?;
                report.cautions.splice(..0, warnings);
                if let Some((keeper, mut record)) = record {
                    record.report = report.clone();
                    let unkept = keeper.keep(&record, &graph.origin.access).err();
                    let note =
                        unkept.map(|error| format!("it will be baked again, since its record cannot be kept: {error}"));
                    report.notes.extend(note.clone());
                    report.cautions.extend(note);
                }
                report
            }
        };
        tell_notes(file, &report.notes);
        if !arguments.script.json {
            report.files.iter().for_each(|path| print_path(path));
        }
        self.files.extend(report.files.iter().cloned());
        outcome.add_report(&folder, report);
        Ok(())
    }

    /// With what Blender has said of the prop, and what is amiss in the variation.
    fn plan(
        &mut self,
        arguments: &Arguments,
        graph: &Graph,
        settings: &BakeSettings,
        variation: &Variation,
        guard: &mut Guard,
    ) -> Result<(Plan, Vec<String>), Failed> {
        let Self { file, .. } = *self;
        let vary = |graphs: &mut [Graph], guard: &mut Guard| {
            variation.apply(graphs).map_err(|error| fail(file, error))?;
            arguments.graph.set_in(file, graphs, guard)?;
            let notes = variation.notes(graphs);
            tell_notes(file, notes.iter().filter(|_| !arguments.script.strict));
            Ok::<_, Failed>(notes)
        };
        let mut graph = Graph { seed: variation.seed.unwrap_or(graph.seed), ..graph.clone() };
        if !is_blend(file) && settings.mesh.is_none() {
            let notes = vary(std::slice::from_mut(&mut graph), guard)?;
            let plan = Plan::new(&graph, settings).map_err(|error| fail(file, error))?;
            self.inputs.add(plan.inputs());
            return Ok((plan, notes));
        }

        let loaded =
            self.prop.get_or_insert_with(|| load_prop(file, &graph, settings, arguments, guard, &mut self.inputs));
        let LoadedProp { prop, warnings, scratch } = loaded.as_ref().map_err(Failed::clone)?;
        let mut prop = prop.clone();
        let notes = vary(prop.graphs_mut(), guard)?;
        let is_lasting = |input: &PathBuf| scratch.as_ref().is_none_or(|scratch| !input.starts_with(scratch.path()));
        self.inputs.add(prop.graphs().iter().flat_map(Graph::input_files).filter(is_lasting));
        let plan = Plan::for_prop(&graph, &prop, settings).map_err(|error| fail(file, error))?;
        self.inputs.add(plan.inputs().into_iter().filter(is_lasting));
        Ok((plan, [warnings.clone(), notes].concat()))
    }
}

fn load_prop(
    file: &Path,
    graph: &Graph,
    settings: &BakeSettings,
    arguments: &Arguments,
    guard: &mut Guard,
    inputs: &mut Inputs,
) -> Result<LoadedProp, Failed> {
    let mut loaded = match &settings.mesh {
        Some(mesh) => {
            let prop = Prop::load(mesh, graph).map_err(|error| fail(file, error))?;
            LoadedProp { prop, warnings: Vec::new(), scratch: None }
        }
        None => {
            let scratch = Scratch::new().map_err(|error| fail(file, error))?;
            let mut converted = arguments.model.convert(file, &scratch)?;
            converted.warnings.iter().for_each(|warning| tell(file, "warning", warning));
            inputs.add(std::mem::take(&mut converted.linked_files));
            let mut prop = converted.prop_of(file).map_err(|error| fail(file, error))?;
            prop.graphs_mut().iter_mut().for_each(|graph| arguments.graph.adjust(graph, guard));
            LoadedProp { prop, warnings: converted.warnings, scratch: Some(scratch) }
        }
    };
    arguments.model.assign(&mut loaded.prop, &arguments.graph, guard)?;
    Ok(loaded)
}

/// Runs the plan, and shows how far it has come.
fn write(
    file: &Path,
    plan: &Plan,
    folder: &Path,
    destinations: &[Destination],
    baker: &Baker<'_>,
) -> Result<Report, BakeError> {
    const STEPS: f32 = 1000.0;

    let prints_progress = baker.arguments.progress;
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta}").unwrap_or(ProgressStyle::default_bar());
    let bar = if prints_progress { ProgressBar::hidden() } else { ProgressBar::new(STEPS as u64) };
    let bar = bar.with_style(style).with_message(printable(file.display()));
    let printed = AtomicU32::new(0);
    let outcome = plan.write(folder, destinations, &baker.device, &|done| {
        bar.set_position((done * STEPS) as u64);
        let percent = (done * 100.0) as u32;
        if prints_progress && printed.fetch_max(percent, Ordering::Relaxed) < percent {
            let _ = writeln!(std::io::stderr().lock(), "progress {percent}%");
        }
        Ok(())
    });
    bar.finish_and_clear();
    outcome
}
