//! Replaces several files, all or none, on a system where another program can hold one open.
//!
//! Windows will not move or replace a file while an engine is reading it. So every old file is moved aside before any
//! new one is put in place, and if one stays locked, the others go back.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use backon::{BlockingRetryable, ConstantBuilder};

/// A finished file, and the place that it is to take.
pub struct Move<'a> {
    pub from: &'a Path,
    pub to: &'a Path,
}

impl Move<'_> {
    /// Where the old file waits.
    fn aside(&self) -> PathBuf {
        self.from.with_added_extension("old")
    }
}

/// [`std::fs::rename`], tried again for up to five seconds while another program has either file open.
pub fn patient_rename(from: &Path, to: &Path) -> io::Result<()> {
    /// `ERROR_ACCESS_DENIED`, `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
    const IN_USE: [i32; 3] = [5, 32, 33];

    let pauses = ConstantBuilder::new().with_delay(Duration::from_millis(50)).with_max_times(100);
    let is_in_use = |error: &io::Error| error.raw_os_error().is_some_and(|code| IN_USE.contains(&code));
    (|| std::fs::rename(from, to)).retry(pauses).when(is_in_use).call()
}

/// An error comes with the number of the move that failed.
pub fn all_or_none(
    moves: &[Move<'_>],
    rename: &dyn Fn(&Path, &Path) -> io::Result<()>,
) -> Result<(), (usize, io::Error)> {
    let set_aside = moves.iter().map(|step| (step.to.to_owned(), step.aside(), true));
    let put_in_place = moves.iter().map(|step| (step.from.to_owned(), step.to.to_owned(), false));
    let mut done: Vec<(PathBuf, PathBuf)> = Vec::new();
    for (number, (from, to, may_be_absent)) in set_aside.chain(put_in_place).enumerate() {
        match rename(&from, &to) {
            Ok(()) => done.push((from, to)),
            Err(error) if may_be_absent && error.kind() == ErrorKind::NotFound => {}
            Err(error) => {
                done.iter().rev().for_each(|(from, to)| drop(rename(to, from)));
                return Err((number % moves.len(), error));
            }
        }
    }
    moves.iter().for_each(|step| drop(std::fs::remove_file(step.aside())));
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::collections::BTreeMap;
    use std::fs;

    use super::*;

    fn contents(folder: &Path) -> BTreeMap<String, String> {
        let entries = folder.read_dir().unwrap().map(Result::unwrap);
        entries
            .map(|file| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap()))
            .collect()
    }

    #[test]
    fn whichever_step_fails_no_old_file_lies_beside_a_new_one() {
        const STEPS: usize = 6;
        for failing in 0..=STEPS {
            let folder = tempfile::tempdir().unwrap();
            let places = ["a", "b", "c"]
                .map(|name| [format!("new_{name}"), name.to_owned()].map(|name| folder.path().join(name)));
            places.iter().for_each(|[from, _]| fs::write(from, "new").unwrap());
            places[1..].iter().for_each(|[_, to]| fs::write(to, "old").unwrap());
            let before = contents(folder.path());

            let step = Cell::new(0);
            let rename = |from: &Path, to: &Path| match step.replace(step.get() + 1) == failing {
                true => Err(ErrorKind::ResourceBusy.into()),
                false => fs::rename(from, to),
            };
            let outcome = all_or_none(&places.each_ref().map(|[from, to]| Move { from, to }), &rename);

            let all_new = BTreeMap::from(["a", "b", "c"].map(|name| (name.to_owned(), "new".to_owned())));
            assert_eq!(outcome.err().map(|(number, _)| number), (failing < STEPS).then_some(failing % 3));
            assert_eq!(contents(folder.path()), if failing < STEPS { before } else { all_new });
        }
    }
}
