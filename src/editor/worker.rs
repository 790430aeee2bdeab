//! A thread that works on the newest job it was given, so that no frame waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use eframe::egui;

/// The value of `submitted` once the worker is to stop.
const CLOSING: u64 = u64::MAX;

/// The message of the latest panic in any of a window's workers, kept in its context until it is shown.
#[derive(Clone, Default)]
struct Panic(String);

/// Turns a panic into a message for the user.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("A fault in noiseloom stopped some work in the background: {}", text.unwrap_or("no reason is known"))
    })
}

/// What to tell the user, if a worker has panicked since the last call.
pub fn take_panic(context: &egui::Context) -> Option<String> {
    context.data_mut(|data| data.remove_temp::<Panic>(egui::Id::NULL)).map(|Panic(message)| message)
}

#[derive(Default)]
struct Counts {
    submitted: AtomicU64,
    finished: AtomicU64,
}

pub struct Worker<Job, Outcome> {
    jobs: Option<Sender<(u64, Job)>>,
    outcomes: Receiver<Outcome>,
    counts: Arc<Counts>,
    thread: Option<JoinHandle<()>>,
}

/// What the work on one job can ask and do.
pub struct Turn<'a, Outcome> {
    serial: u64,
    counts: &'a Counts,
    outcomes: &'a Sender<Outcome>,
    context: &'a egui::Context,
}

impl<Outcome> Turn<'_, Outcome> {
    /// Whether a newer job is waiting, or the window is closing.
    pub fn is_superseded(&self) -> bool {
        self.counts.submitted.load(Ordering::Relaxed) != self.serial
    }

    /// Hands an outcome to the window, and wakes it.
    pub fn deliver(&self, outcome: Outcome) {
        let _ = self.outcomes.send(outcome);
        self.context.request_repaint();
    }
}

impl<Job: Send + 'static, Outcome: Send + 'static> Worker<Job, Outcome> {
    /// A job that panics is given up, and the next one is taken as usual. See [`take_panic`].
    pub fn spawn(context: &egui::Context, mut work: impl FnMut(Job, &Turn<'_, Outcome>) + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel();
        let (sender, outcomes) = mpsc::channel();
        let counts = Arc::new(Counts::default());
        let context = context.clone();
        let shared = counts.clone();
        let thread = std::thread::spawn(move || {
            while let Ok(first) = queue.recv() {
                let (serial, job) = queue.try_iter().last().unwrap_or(first);
                let turn = Turn { serial, counts: &shared, outcomes: &sender, context: &context };
                let outcome = catch_panic(|| work(job, &turn));
                shared.finished.store(serial, Ordering::Release);
                if let Err(message) = outcome {
                    context.data_mut(|data| data.insert_temp(egui::Id::NULL, Panic(message)));
                    context.request_repaint();
                }
            }
        });
        Self { jobs: Some(jobs), outcomes, counts, thread: Some(thread) }
    }

    /// Jobs that have not begun are dropped in favour of this one.
    pub fn submit(&self, job: Job) {
        let serial = self.counts.submitted.fetch_add(1, Ordering::Relaxed) + 1;
        if let Some(jobs) = &self.jobs {
            let _ = jobs.send((serial, job));
        }
    }

    /// The outcomes that have arrived since the last call.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.outcomes.try_iter()
    }

    pub fn is_busy(&self) -> bool {
        self.counts.finished.load(Ordering::Acquire) != self.counts.submitted.load(Ordering::Relaxed)
    }
}

impl<Job, Outcome> Drop for Worker<Job, Outcome> {
    fn drop(&mut self) {
        self.counts.submitted.store(CLOSING, Ordering::Relaxed);
        self.jobs = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
