//! Autosaves, and finding those that a crash left behind.
//!
//! Each tab has a folder with the graph, a record of where it belongs, and a lock. The system
//! releases the lock however the program ends, so a folder that can be locked has no living owner.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use eframe::egui;
use noiseloom_core::files::{self, Grant, Use};
use noiseloom_core::graph::{Graph, Origin};

use crate::editor::session::Snapshot;
use crate::editor::worker::{Turn, Worker};
use noiseloom_core::files::Stamp;

const GRAPH: &str = "graph.json";
const RECORD: &str = "origin.json";
const LOCK: &str = "lock";
/// The most work that a crash can cost.
const INTERVAL: Duration = Duration::from_secs(1);

/// A document with changes.
#[derive(Clone, PartialEq)]
pub struct Unsaved {
    pub graph: Snapshot,
    /// The version of its file that they were made to.
    pub file_stamp: Option<Stamp>,
}

/// What a graph's own file does not say of it.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Record {
    file: Option<PathBuf>,
    file_stamp: Option<Stamp>,
    implied_name: Option<String>,
    /// For a graph with no file, these include whatever it could read, as it has no own folder to come back to.
    grants: Vec<Grant>,
}

/// A folder that this window has locked.
struct Claim {
    folder: PathBuf,
    _lock: File,
}

impl Claim {
    fn take(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, _lock: lock })
    }

    fn remove(self) {
        let Self { folder, _lock: lock } = self;
        drop(lock);
        let _ = fs::remove_dir_all(folder);
    }
}

/// Unsaved work whose window is gone.
pub struct Orphan {
    pub graph: Graph,
    /// The version of its file that it was made from.
    pub file_stamp: Option<Stamp>,
    kept_at: SystemTime,
    claim: Claim,
}

impl Orphan {
    /// The newest comes first.
    pub fn find(root: &Path) -> Vec<Self> {
        let mut folders: Vec<_> =
            fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        folders.sort_by_cached_key(|folder| {
            std::cmp::Reverse(fs::metadata(folder.join(GRAPH)).and_then(|file| file.modified()).ok())
        });
        folders.into_iter().filter_map(Self::in_folder).collect()
    }

    fn in_folder(folder: PathBuf) -> Option<Self> {
        let mut graph = Graph::load(folder.join(GRAPH)).ok()?;
        let kept_at = Stamp::of(&folder.join(GRAPH))?.modified;
        let record = fs::read(folder.join(RECORD)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let Record { file, file_stamp, implied_name, grants } = record.unwrap_or_default();
        if graph.origin.implied_name.is_some() {
            graph.name = implied_name.clone().unwrap_or_default();
        }
        graph.origin = Origin { implied_name, ..file.as_deref().map_or(Origin::without_folder(), Origin::of_file) };
        grants.into_iter().for_each(|grant| graph.origin.access.grant(grant));
        Some(Self { graph, file_stamp, kept_at, claim: Claim::take(folder).ok()? })
    }

    /// What the user needs to know to choose between it and the file.
    pub fn description(&self) -> String {
        let file = self.graph.origin.file.as_deref();
        let name = file.map_or("an untitled material".to_owned(), |path| path.display().to_string());
        let kept = format!("noiseloom stopped before your changes to {name} were saved. They were kept.");
        match file.and_then(Stamp::of).filter(|now| Some(*now) != self.file_stamp) {
            Some(now) => format!(
                "{kept} But the file has changed since, and they do not include that.\n\n\
                 Your changes are from {}.\nThe file is from {}.",
                local_time(self.kept_at),
                local_time(now.modified)
            ),
            None => kept,
        }
    }

    pub fn discard(self) {
        self.claim.remove();
    }
}

fn local_time(time: SystemTime) -> String {
    jiff::ZonedDateTime::try_from(time)
        .map_or("an unknown time".to_owned(), |time| time.strftime("%-d %B %Y, %H:%M:%S").to_string())
}

/// Keeps a copy of the unsaved work on disk, and none when there is none.
pub struct Autosave {
    context: egui::Context,
    kept: Option<Unsaved>,
    written: Instant,
    /// Recovered work, whose old copy stays until this window has its own.
    adopted: Option<Claim>,
    worker: Worker<Option<Unsaved>, io::Result<()>>,
}

impl Autosave {
    pub fn new(context: &egui::Context, root: Option<PathBuf>) -> Self {
        let mut claim = None;
        let work = move |unsaved, turn: &Turn<'_, _>| {
            if let Some(root) = &root {
                turn.deliver(write(root, &mut claim, unsaved));
            }
        };
        Self {
            context: context.clone(),
            kept: None,
            written: Instant::now(),
            adopted: None,
            worker: Worker::spawn(context, work),
        }
    }

    pub fn adopt(&mut self, orphan: Orphan) {
        self.adopted = Some(orphan.claim);
    }

    /// Gives the error of an earlier write, if one failed.
    pub fn keep(&mut self, unsaved: Option<Unsaved>) -> Option<io::Error> {
        if unsaved != self.kept {
            let wait = INTERVAL.saturating_sub(self.written.elapsed());
            if wait.is_zero() || unsaved.is_none() || self.kept.is_none() {
                self.kept = unsaved.clone();
                self.written = Instant::now();
                self.worker.submit(unsaved);
            } else {
                self.context.request_repaint_after(wait);
            }
        }
        let outcome = self.worker.outcomes().last()?;
        if let Some(old) = self.adopted.take_if(|_| outcome.is_ok()) {
            old.remove();
        }
        outcome.err()
    }
}

fn write(root: &Path, claim: &mut Option<Claim>, unsaved: Option<Unsaved>) -> io::Result<()> {
    let Some(Unsaved { graph: Snapshot(graph), file_stamp }) = unsaved else {
        claim.take().into_iter().for_each(Claim::remove);
        return Ok(());
    };
    let Claim { folder, .. } = match claim {
        Some(claim) => claim,
        None => {
            fs::create_dir_all(root)?;
            claim.insert(Claim::take(tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep())?)
        }
    };
    let Origin { file, implied_name, access } = graph.origin.clone();
    let readable = graph.named_files().filter(|file| file.is_file() && access.check(file, Use::Read).is_ok());
    let unsaved_grants = readable.filter(|_| file.is_none()).map(|file| Grant::new(file, Use::Read));
    let grants = access.grants().iter().cloned().chain(unsaved_grants).collect();
    graph.save(folder.join(GRAPH))?;
    files::save(&folder.join(RECORD), &serde_json::to_vec(&Record { file, file_stamp, implied_name, grants })?)
}
