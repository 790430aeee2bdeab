//! Notices when another program changes the open file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui;
use noiseloom_core::files::Stamp;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

pub struct Watch {
    context: egui::Context,
    file: Option<(PathBuf, Option<Stamp>)>,
    woken: Arc<AtomicBool>,
    _watcher: Option<RecommendedWatcher>,
}

impl Watch {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), file: None, woken: Arc::default(), _watcher: None }
    }

    /// Takes the file as it is now for the known one.
    pub fn follow(&mut self, path: Option<&Path>) {
        self.file = path.map(|path| (path.to_owned(), Stamp::of(path)));
        self._watcher = path.and_then(|path| {
            let context = self.context.clone();
            let woken = self.woken.clone();
            let name = path.file_name()?.to_owned();
            let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event
                    .is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(|path| path.ends_with(&name)))
                {
                    woken.store(true, Ordering::Relaxed);
                    context.request_repaint();
                }
            })
            .ok()?;
            // The folder, since many programs save by putting a new file in the old one's place.
            watcher.watch(path.parent()?, RecursiveMode::NonRecursive).ok().map(|()| watcher)
        });
    }

    /// The version of the file that the document came from.
    pub fn expected(&self) -> Option<Stamp> {
        self.file.as_ref()?.1
    }

    /// For a document that came from another version than is there now.
    pub fn expect(&mut self, stamp: Option<Stamp>) {
        if let Some((_, known)) = &mut self.file {
            *known = stamp;
        }
    }

    pub fn was_woken(&self) -> bool {
        self.woken.swap(false, Ordering::Relaxed)
    }

    /// A file that is gone has not changed: saving would overwrite nothing.
    pub fn has_changed(&self) -> bool {
        self.file.as_ref().is_some_and(|(path, known)| Stamp::of(path).is_some_and(|now| Some(now) != *known))
    }
}
