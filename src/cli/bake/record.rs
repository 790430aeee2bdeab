//! What `--changed` keeps of a bake, to know next time that there is nothing to do.
//!
//! Each bake has a record of its own, which is written in one step and says that these inputs gave these very bytes.
//! That stays true whatever another job does in the folder, so nothing is locked. Its paths are relative, so a project can move.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use indexmap::IndexMap;
use noiseloom_core::bake::{BakeSettings, BakedFile, Report};
use noiseloom_core::files::{Access, Digest, Guard, PendingFile, anchor, folder_of, is_built_in, relative_to};
use noiseloom_core::graph::Graph;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::inputs::Inputs;

/// It lies in the bake's folder. Engines pass over one whose name starts with a dot.
const FOLDER: &str = ".noiseloom";

/// Another build may give other values, whatever its version says.
static PROGRAM: LazyLock<Option<Digest>> = LazyLock::new(|| Digest::of_file(&std::env::current_exe().ok()?));

#[derive(Serialize, Deserialize)]
pub struct Record {
    program: Option<Digest>,
    /// Of the graph as it was read, and not of its file.
    graph: Digest,
    /// Each other file that was read. One that was missing has none.
    inputs: IndexMap<PathBuf, Option<Digest>>,
    pub report: Report,
}

/// Where the record of one bake lies, and what it has to agree with.
pub struct Keeper {
    /// The bake's.
    folder: PathBuf,
    path: PathBuf,
    graph: Digest,
    /// The graph's own file, if [`Keeper::graph`] stands for that.
    covered: Option<PathBuf>,
}

impl Keeper {
    /// `options` spells out whatever else has a say in the files.
    pub fn new(file: &Path, graph: &Graph, settings: &BakeSettings, folder: &Path, options: &str) -> Self {
        let folder = anchor(Path::new("."), folder);
        let in_folder = folder.join(FOLDER);
        let mut remembering = Graph::default();
        BakeSettings { out: None, ..settings.clone() }.store_in(&mut remembering);
        let source = if is_built_in(file) { file.to_owned() } else { relative_to(&folder, file) };
        let working_folder = relative_to(&folder, Path::new("."));
        let request = format!("{source:?} {working_folder:?} {options} {}", remembering.to_json_at(&in_folder));
        Self {
            path: in_folder.join(Digest::of_text(&request).as_str()).with_extension("json"),
            graph: Digest::of_text(&graph.to_json_at(&in_folder)),
            covered: graph.origin.file.clone().filter(|_| !crate::blender::is_blend(file)),
            folder,
        }
    }

    /// What the last such bake reported, if its inputs and its files are still as they were.
    pub fn up_to_date(&self, inputs: &mut Inputs) -> Option<Report> {
        let record: Record = serde_json::from_slice(&std::fs::read(&self.path).ok()?).ok()?;
        let is_in_place = |file: &BakedFile| {
            matches!(Vec::from_iter(Path::new(&file.name).components())[..], [Component::Normal(_)])
                && Digest::of_file(&self.folder.join(&file.name)).as_ref() == Some(&file.digest)
        };
        let read = || record.inputs.iter().map(|(file, digest)| (anchor(&self.folder, file), digest));
        let is_same = record.program.is_some()
            && record.program == *PROGRAM
            && record.graph == self.graph
            && read().all(|(file, digest)| inputs.digest_of(&file) == *digest)
            && record.report.details.par_iter().all(is_in_place);
        is_same.then(|| {
            inputs.add(read().map(|(file, _)| file));
            record.report
        })
    }

    /// The record of a bake that is about to run, with no report yet.
    pub fn begin(&self, inputs: &mut Inputs) -> Record {
        let files = inputs.files().into_iter().filter(|file| Some(file) != self.covered.as_ref());
        let inputs = files.map(|file| (relative_to(&self.folder, &file), inputs.digest_of(&file))).collect();
        Record { program: PROGRAM.clone(), graph: self.graph.clone(), inputs, report: Report::default() }
    }

    pub fn keep(&self, record: &Record, access: &Access) -> Result<(), Box<dyn std::error::Error>> {
        let destination = Guard::default().claim_one(&self.path, access, "")?;
        std::fs::create_dir_all(folder_of(&self.path))?;
        Ok(PendingFile::replace(&destination, &serde_json::to_vec_pretty(record)?)?)
    }
}
