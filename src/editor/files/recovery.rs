//! Autosaves, and finding those that a crash left behind.
//!
//! Each window has a folder with the graph, the path that it belongs to, and a lock. The system
//! releases the lock however the program ends, so a folder that can be locked has no living owner.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui;

use crate::editor::session::Snapshot;
use crate::editor::worker::{Turn, Worker};
use crate::graph::Graph;

const GRAPH: &str = "graph.json";
const ORIGIN: &str = "origin.txt";
const LOCK: &str = "lock";
/// The most work that a crash can cost.
const INTERVAL: Duration = Duration::from_secs(1);

/// A graph, and the file that it belongs to if it has one.
type Unsaved = (Snapshot, Option<PathBuf>);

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
    pub origin: Option<PathBuf>,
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
        let adopt = |folder: PathBuf| {
            let graph = Graph::load(folder.join(GRAPH)).ok()?;
            let origin =
                fs::read_to_string(folder.join(ORIGIN)).ok().filter(|path| !path.is_empty()).map(PathBuf::from);
            Some(Self { graph, origin, claim: Claim::take(folder).ok()? })
        };
        folders.into_iter().filter_map(adopt).collect()
    }

    pub fn name(&self) -> String {
        self.origin.as_ref().map_or("an untitled material".to_owned(), |path| path.display().to_string())
    }

    pub fn discard(self) {
        self.claim.remove();
    }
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
                (self.kept, self.written) = (unsaved.clone(), Instant::now());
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
    let Some((Snapshot(graph), origin)) = unsaved else {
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
    graph.save(folder.join(GRAPH))?;
    fs::write(folder.join(ORIGIN), origin.unwrap_or_default().to_string_lossy().as_bytes())
}
