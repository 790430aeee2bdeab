//! `noiseloom bake`

mod inputs;
mod record;
mod settings;
mod source;
mod variations;

use std::io::Write;
use std::path::{Path, PathBuf};

use noiseloom_core::eval::Device;
use noiseloom_core::files::Guard;

use super::model::ModelArguments;
use super::outcome::ScriptArguments;
use super::{Failed, GraphArguments, fail, for_each, tell_notes};
use settings::SettingsArguments;
use source::Source;
use variations::{Variation, VariationArguments};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to bake: graph files, library:NAME, or .blend files. The settings that a graph remembers are the defaults for it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    settings: SettingsArguments,
    /// What evaluates the graph
    #[arg(long, value_name = "D", default_value = "cpu", ignore_case = true)]
    device: DeviceName,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    graph: GraphArguments,
    #[command(flatten)]
    variations: VariationArguments,
    #[command(flatten)]
    script: ScriptArguments,
    /// Skip a bake whose inputs and files are as they were when this option was last given
    #[arg(long)]
    changed: bool,
    /// Go on running, and bake a graph again whenever one of its inputs changes
    #[arg(long)]
    watch: bool,
    /// Print lines such as "progress 40%" to standard error, for a program to read
    #[arg(long)]
    progress: bool,
    #[command(flatten)]
    model: ModelArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DeviceName {
    /// Gives the same files on every run
    Cpu,
    /// Any graphics adapter, a software one included
    #[cfg(feature = "gpu")]
    Gpu,
}

/// What all the bakes of a command share.
struct Baker<'a> {
    arguments: &'a Arguments,
    device: Device,
    /// Why that is not the one that was asked for.
    device_note: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    let first_file = &arguments.files[0];
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into()).use_current_thread();
    threads.build_global().map_err(|error| fail(first_file, error))?;
    let (device, device_note) = match arguments.device {
        DeviceName::Cpu => (Device::Cpu, None),
        #[cfg(feature = "gpu")]
        DeviceName::Gpu => match noiseloom_core::eval::gpu::Gpu::open() {
            Ok(gpu) => (Device::Gpu(gpu), None),
            Err(error) => (Device::Cpu, Some(format!("{error}, so the work is done on the CPU"))),
        },
    };
    tell_notes(first_file, device_note.as_ref().filter(|_| !arguments.script.strict));
    let baker = Baker { arguments, device, device_note };

    // All are loaded first, so that none replaces a file that a later one reads.
    let guard = &mut Guard::default();
    let mut sources: Vec<_> = arguments.files.iter().map(|file| Source::load(file, arguments, guard)).collect();
    let verdict = for_each(&mut sources, |source| source.bake(&baker, guard));
    if arguments.watch { baker.watch(sources) } else { verdict }
}

impl<'a> Baker<'a> {
    /// Bakes each source again when its inputs change, until the program is stopped. A failure does not end it.
    fn watch(&self, mut sources: Vec<Source<'a>>) -> ! {
        loop {
            let _ = writeln!(std::io::stderr(), "watching for changes; Ctrl+C stops");
            inputs::wait_for_change(&Vec::from_iter(sources.iter().map(|source| &source.inputs)));
            let guard = &mut Guard::default();
            let mut changed = Vec::new();
            for source in &mut sources {
                if source.inputs.have_changed() {
                    *source = Source::load(source.file, self.arguments, guard);
                    changed.push(source);
                } else {
                    guard.protect(source.inputs.files());
                    let _ = guard.keep(&source.files, &source.file.display().to_string());
                }
            }
            let _ = for_each(changed, |source| source.bake(self, guard));
        }
    }

    /// All that has a say in a bake's files, beside its graph and its settings.
    fn options(&self, variation: &Variation) -> String {
        let Arguments { graph, model, .. } = self.arguments;
        format!("{variation:?} {graph:?} {model:?} {}", matches!(self.device, Device::Cpu))
    }

    /// Fails if there are notes, and the user has asked for that.
    fn check_strictly(&self, file: &Path, notes: &[String]) -> Result<(), Failed> {
        if self.arguments.script.strict && !notes.is_empty() { Err(fail(file, notes.join("\n"))) } else { Ok(()) }
    }
}
