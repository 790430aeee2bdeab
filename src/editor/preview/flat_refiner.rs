//! Evaluates the flat preview in the background: coarse at once, then sharper until something changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{ColorImage, Rect};
use noiseloom_core::compile::{self, Channels, CompileError, Compiled, Target};
use noiseloom_core::eval::{Cancelled, Evaluator, Grid, Picture, prepare};
use noiseloom_core::surface::Footprint;

use super::Graphics;
use super::display::{Layer, Look, shown_range};
use crate::editor::session::Snapshot;
use crate::editor::widgets::Histogram;
use crate::editor::worker::Turn;

/// The first picture should take about this long.
pub const AT_ONCE: Duration = Duration::from_millis(25);
/// Until this much time has gone, the first picture is finished even if it is out of date, so that a drag always shows.
pub const PATIENCE: Duration = Duration::from_millis(400);
/// Pixels in a texel and samples across one, from coarse to sharp. The last is what a default bake does.
const LEVELS: [(u32, u32); 5] = [(8, 1), (4, 1), (2, 1), (1, 1), (1, 2)];

/// A part of the UV square, and the places where it shows. Places are in tiles, with y running down.
#[derive(Clone, PartialEq)]
pub struct Patch {
    pub grid: Grid,
    pub places: Vec<Rect>,
}

#[derive(Clone, PartialEq)]
pub struct Job {
    pub graph: Snapshot,
    pub target: Target,
    pub patches: Vec<Patch>,
    pub look: Look,
}

pub struct Frame {
    pub channels: Channels,
    pub patches: Vec<(Vec<Rect>, Arc<Picture>, ColorImage)>,
    pub histogram: Histogram,
    pub extremes: [f32; 2],
    /// How long it took, and at what size.
    pub timing: String,
    /// Why the GPU was not used.
    pub trouble: Option<String>,
}

/// The best pictures so far, and what they show.
struct Progress {
    subject: (Compiled, Vec<Patch>),
    level: usize,
    pictures: Vec<Arc<Picture>>,
    time: Duration,
    look: Look,
}

pub struct FlatRefiner {
    graphics: Graphics,
    progress: Option<Progress>,
    seconds_a_sample: f64,
}

fn at_level(grid: Grid, (pixels, samples_across): (u32, u32)) -> Grid {
    Grid { width: grid.width.div_ceil(pixels), height: grid.height.div_ceil(pixels), samples_across, ..grid }
}

fn sample_count(job: &Job, level: usize) -> f64 {
    let grids = job.patches.iter().map(|patch| at_level(patch.grid, LEVELS[level]));
    grids.map(|grid| f64::from(grid.width * grid.height * grid.samples_across.pow(2))).sum()
}

fn compile(job: &Job, level: usize) -> Result<Compiled, CompileError> {
    let grid = at_level(job.patches[0].grid, LEVELS[level]);
    let footprint = Footprint::covering(grid.texel(), grid.samples_across).for_preview();
    let footprint = if level + 1 < LEVELS.len() { footprint.as_draft() } else { footprint };
    compile::compile(&job.graph.0, std::slice::from_ref(&job.target), footprint)
}

impl FlatRefiner {
    pub fn new(graphics: Graphics) -> Self {
        Self { graphics, progress: None, seconds_a_sample: 0.0 }
    }

    /// The job must have a patch.
    pub fn work(&mut self, job: &Job, turn: &Turn<'_, Result<Frame, CompileError>>) {
        if let Err(error) = self.refine(job, turn) {
            self.progress = None;
            turn.deliver(Err(error));
        }
    }

    fn refine(&mut self, job: &Job, turn: &Turn<'_, Result<Frame, CompileError>>) -> Result<(), CompileError> {
        let last = LEVELS.len() - 1;
        let subject = (compile(job, last)?, job.patches.clone());
        let (levels, mut patience) = match self.progress.as_mut().filter(|progress| progress.subject == subject) {
            Some(progress) => {
                if std::mem::replace(&mut progress.look, job.look) != job.look {
                    turn.deliver(Ok(progress.frame(&job.target)));
                }
                (progress.level + 1..=last, Duration::ZERO)
            }
            None => {
                let is_quick = |&level: &usize| {
                    self.seconds_a_sample > 0.0
                        && sample_count(job, level) * self.seconds_a_sample < AT_ONCE.as_secs_f64()
                };
                ((0..=last).rfind(is_quick).unwrap_or(0)..=last, PATIENCE)
            }
        };
        let first = *levels.start();
        for level in levels.filter(|&level| level == first || level + 1 >= last) {
            let compiled = compile(job, level)?;
            let device = self.graphics.device();
            let start = Instant::now();
            let cancelled = || start.elapsed() >= patience && turn.is_superseded();
            let Ok(prepared) = prepare(&compiled.pipeline, &self.graphics.rasters, &device, &cancelled) else {
                self.seconds_a_sample = 0.0;
                break;
            };
            let evaluator = Evaluator::new(&prepared.executable, &device);
            let evaluate =
                |patch: &Patch| evaluator.picture(&at_level(patch.grid, LEVELS[level]), &cancelled).map(Arc::new);
            let pictures: Result<_, Cancelled> = job.patches.iter().map(evaluate).collect();
            let time = start.elapsed();
            self.seconds_a_sample = time.as_secs_f64() / sample_count(job, level);
            let Ok(pictures) = pictures else {
                self.seconds_a_sample = self.seconds_a_sample.max(AT_ONCE.as_secs_f64() / sample_count(job, 2));
                break;
            };
            let progress =
                self.progress.insert(Progress { subject: subject.clone(), level, pictures, time, look: job.look });
            turn.deliver(Ok(Frame { trouble: evaluator.trouble(), ..progress.frame(&job.target) }));
            patience = Duration::ZERO;
        }
        Ok(())
    }
}

impl Progress {
    fn frame(&self, target: &Target) -> Frame {
        let (compiled, patches) = &self.subject;
        let layers: Vec<_> = self.pictures.iter().map(|picture| Layer::new(picture, compiled.channels[0])).collect();
        let extremes =
            layers.iter().map(Layer::extremes).fold([f32::MAX, f32::MIN], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let shown = patches.iter().zip(&self.pictures).zip(&layers);
        let Picture { width, height, .. } = *self.pictures[0];
        Frame {
            channels: compiled.channels[0],
            patches: shown
                .map(|((patch, picture), layer)| {
                    (patch.places.clone(), picture.clone(), layer.image(self.look, shown_range(target, extremes)))
                })
                .collect(),
            histogram: layers[0].histogram(self.look.channel),
            extremes,
            trouble: None,
            timing: format!("Preview {width} × {height} in {:.0} ms", self.time.as_secs_f32() * 1e3),
        }
    }
}
