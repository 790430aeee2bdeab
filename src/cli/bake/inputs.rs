//! The files that the bakes of one graph read, as they were when each was first come upon.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use noiseloom_core::files::{Digest, Stamp, anchor, is_built_in};

#[derive(Default)]
pub struct Inputs {
    /// One that is missing has none.
    stamps: IndexMap<PathBuf, Option<Stamp>>,
    digests: IndexMap<PathBuf, Option<Digest>>,
}

fn absolute(path: &Path) -> PathBuf {
    anchor(Path::new("."), path)
}

impl Inputs {
    pub fn add(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        for file in files.into_iter().filter(|file| !is_built_in(file)) {
            self.stamps.entry(absolute(&file)).or_insert_with_key(|file| Stamp::of(file));
        }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.stamps.keys().cloned().collect()
    }

    /// A file is read for this once, however many variations ask.
    pub fn digest_of(&mut self, file: &Path) -> Option<Digest> {
        self.digests.entry(absolute(file)).or_insert_with_key(|file| Digest::of_file(file)).clone()
    }

    /// Of those that are known so far. Taken after a file is read, its digest could be that of a later version.
    pub fn take_digests(&mut self) {
        self.files().iter().for_each(|file| drop(self.digest_of(file)));
    }

    fn stamps_now(&self) -> Vec<Option<Stamp>> {
        self.stamps.keys().map(|file| Stamp::of(file)).collect()
    }

    pub fn have_changed(&self) -> bool {
        !self.stamps.values().eq(&self.stamps_now())
    }
}

/// Returns once some have changed, and whoever is writing them has finished.
///
/// It asks again and again, since a network drive sends no word of a change.
pub fn wait_for_change(all: &[&Inputs]) {
    const PAUSE: Duration = Duration::from_millis(200);

    let mut before = Vec::new();
    loop {
        let now: Vec<_> = all.iter().map(|inputs| inputs.stamps_now()).collect();
        if now == before && all.iter().any(|inputs| inputs.have_changed()) {
            return;
        }
        before = now;
        std::thread::sleep(PAUSE);
    }
}
