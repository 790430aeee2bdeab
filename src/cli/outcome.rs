//! What `bake` and `check` say of one graph, to a person or to a script.

use std::path::Path;

use indexmap::IndexMap;
use noiseloom_core::bake::{BakedFile, Report};
use noiseloom_core::graph::Graph;
use serde::Serialize;

use super::terminal::{Failed, print};

#[derive(clap::Args)]
#[command(next_help_heading = "Scripts")]
pub struct ScriptArguments {
    /// Print one JSON object a line for each graph, in place of the paths
    #[arg(long)]
    pub json: bool,
    /// Take any note for a failure, but for those that only give a map's scale or a lobe's value
    #[arg(long)]
    pub strict: bool,
    /// Pass over the bake settings that a graph remembers
    #[arg(long)]
    pub defaults: bool,
}

/// One line of `--json`.
#[derive(Default, Serialize)]
pub struct Outcome {
    /// As it was typed.
    pub graph: String,
    pub name: Option<String>,
    pub seed: Option<u32>,
    pub variant: Option<String>,
    /// Whether its files were up to date already.
    pub skipped: bool,
    pub files: Vec<FileEntry>,
    pub height_range: Option<[f32; 2]>,
    pub emission_strength: Option<f32>,
    pub factors: IndexMap<String, Vec<f32>>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Serialize)]
pub struct FileEntry {
    path: String,
    map: Option<String>,
    size: Option<[u32; 2]>,
    color_space: Option<&'static str>,
    channels: Vec<String>,
    ranges: Vec<[f32; 2]>,
}

impl FileEntry {
    pub fn new(folder: &Path, file: BakedFile) -> Self {
        Self {
            path: folder.join(&file.name).to_string_lossy().into_owned(),
            color_space: file.size.map(|_| if file.is_srgb { "srgb" } else { "linear" }),
            map: file.map,
            size: file.size,
            channels: file.channels,
            ranges: file.ranges,
        }
    }
}

impl Outcome {
    pub fn of(file: &Path) -> Self {
        Self { graph: file.to_string_lossy().into_owned(), ..Self::default() }
    }

    pub fn add_report(&mut self, folder: &Path, report: Report) {
        self.files.extend(report.details.into_iter().map(|file| FileEntry::new(folder, file)));
        self.height_range = report.height_range;
        self.emission_strength = report.emission_strength;
        self.factors = report.factors;
        self.notes.extend(report.cautions);
    }

    /// An error of another file than the graph says which.
    pub fn add_failure(&mut self, Failed { file, message }: &Failed) {
        let place = if *file == Path::new(&self.graph) { String::new() } else { format!("{}: ", file.display()) };
        self.errors.extend(message.lines().map(|line| format!("{place}{line}")));
    }
}

impl ScriptArguments {
    /// The graph as it is to be taken.
    pub fn adjusted(&self, mut graph: Graph) -> Graph {
        if self.defaults {
            graph.bake.clear();
        }
        graph
    }

    pub fn print(&self, outcome: &impl Serialize) {
        if self.json {
            print(serde_json::to_string(outcome).expect("its keys are text"));
        }
    }
}
