//! Renders the 3D preview in the background: one quick pass with small maps, then better until something changes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::ColorImage;
use noiseloom_core::eval::gpu::Gpu;
use noiseloom_core::render::{Film, Material, PASSES, Recipe, RenderError, Renderer, Scene, ShownModel, Wrap};

use super::Graphics;
use super::flat_refiner::{AT_ONCE, PATIENCE};
use crate::editor::prop::OpenProp;
use crate::editor::session::Snapshot;
use crate::editor::worker::Turn;

#[derive(Clone, PartialEq)]
pub struct Job {
    pub graph: Snapshot,
    pub scene: Scene,
    /// What takes the place of the shape.
    pub model: Option<Subject>,
    pub size: [u32; 2],
}

#[derive(Clone)]
pub enum Subject {
    /// The graph goes on all of the model in this file.
    File(PathBuf),
    /// It goes on one slot.
    Prop(OpenProp),
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(own), Self::File(other)) => own == other,
            (Self::Prop(own), Self::Prop(other)) => Arc::ptr_eq(&own.shown, &other.shown) && own.slot == other.slot,
            _ => false,
        }
    }
}

pub struct LitFrame {
    pub image: ColorImage,
    pub timing: String,
    pub trouble: Option<String>,
}

/// The material in use, and the recipe for the best form of it.
struct Made {
    best: Recipe,
    material: Material,
    is_best: bool,
    time: Duration,
}

pub struct LitRefiner {
    graphics: Graphics,
    renderer: Option<Renderer>,
    made: Option<Made>,
    model: Option<(PathBuf, Option<ShownModel>)>,
    /// The passes so far, for the best material in this scene.
    film: Option<(Scene, Film)>,
    /// The side of maps that can be baked at once.
    quick_side: u32,
}

type Outcome = Result<LitFrame, RenderError>;

impl LitRefiner {
    pub fn new(graphics: Graphics) -> Self {
        Self { graphics, renderer: None, made: None, model: None, film: None, quick_side: 128 }
    }

    pub fn work(&mut self, mut job: Job, turn: &Turn<'_, Outcome>) {
        let mut outcome = self.load_model(&mut job).and_then(|()| self.refine_in_turns(&job, turn));
        if outcome.is_err() && self.renderer.as_ref().is_some_and(Renderer::is_lost) {
            outcome = self.refine_in_turns(&job, turn);
        }
        match outcome {
            Ok(()) | Err(RenderError::Cancelled(_)) => {}
            Err(error) => {
                self.made = None;
                self.film = None;
                turn.deliver(Err(error));
            }
        }
    }

    fn load_model(&mut self, job: &mut Job) -> Result<(), RenderError> {
        let graph = &job.graph.0;
        job.scene.model = match job.model.take() {
            None => None,
            Some(Subject::Prop(open)) => {
                let mut shown = ShownModel::clone(&open.shown);
                shown.prop = open.with_document(graph);
                Some(shown)
            }
            Some(Subject::File(path)) => {
                let known = self.model.take().filter(|(known, _)| *known == path);
                let model = known
                    .map_or_else(|| Scene::with_model(&path, graph).map(|scene| scene.model), |(_, model)| Ok(model))?;
                self.model.insert((path, model)).1.clone().map(|model| model.in_material(graph))
            }
        };
        Ok(())
    }

    /// A graph that is evaluated in 3D shows as baked maps until its shader has been compiled.
    fn refine_in_turns(&mut self, job: &Job, turn: &Turn<'_, Outcome>) -> Result<(), RenderError> {
        /// How often it looks whether the shader is ready.
        const POLL: Duration = Duration::from_millis(20);

        let gpu = self.graphics.gpu()?;
        let mut renderer = match self.renderer.take().filter(|renderer| !renderer.is_lost()) {
            Some(renderer) => renderer,
            None => {
                self.made = None;
                Renderer::new(gpu.clone())?
            }
        };
        let side = if gpu.is_hardware() { 2048 } else { 1024 };
        let recipe = |wrap| Recipe::new(&job.graph.0, wrap, job.scene.model.as_ref(), side, 1);
        let mut refine = |renderer: &mut Renderer| {
            let best = recipe(job.scene.wrap)?;
            if !renderer.is_ready_for(&best) {
                self.refine(&gpu, renderer, (recipe(Wrap::Uv)?, Wrap::Uv), job, turn)?;
                while !renderer.is_ready_for(&best) {
                    if turn.is_superseded() {
                        return Ok(());
                    }
                    std::thread::sleep(POLL);
                }
            }
            self.refine(&gpu, renderer, (best, job.scene.wrap), job, turn)
        };
        let outcome = refine(&mut renderer);
        self.renderer = Some(renderer);
        outcome
    }

    fn refine(
        &mut self,
        gpu: &Gpu,
        renderer: &mut Renderer,
        (best, wrap): (Recipe, Wrap),
        job: &Job,
        turn: &Turn<'_, Outcome>,
    ) -> Result<(), RenderError> {
        let device = self.graphics.device();
        let graph = &job.graph.0;
        let made = match self.made.take().filter(|made| made.best == best) {
            Some(made) => made,
            None => {
                let start = Instant::now();
                let quick = Recipe::new(graph, wrap, job.scene.model.as_ref(), self.quick_side, 1)?;
                let is_best = quick == best;
                let material = quick
                    .make(gpu, &device, &self.graphics.rasters, &|| start.elapsed() > PATIENCE && turn.is_superseded());
                let time = start.elapsed();
                self.quick_side = (if time < AT_ONCE / 2 {
                    self.quick_side * 2
                } else if time > AT_ONCE * 2 {
                    self.quick_side / 2
                } else {
                    self.quick_side
                })
                .clamp(64, 1024);
                self.film = None;
                Made { best, material: material?, is_best, time }
            }
        };
        let made = self.made.insert(made);

        let deliver = |film: &Film, made: &Made, time: Duration| {
            let image =
                ColorImage::from_rgba_unmultiplied([film.width as usize, film.height as usize], &film.develop());
            let timing =
                format!("Maps in {:.0} ms, view in {:.0} ms", made.time.as_secs_f32() * 1e3, time.as_secs_f32() * 1e3);
            turn.deliver(Ok(LitFrame { image, timing, trouble: made.material.trouble.clone() }));
        };
        if !made.is_best {
            let mut film = Film::new(job.size[0], job.size[1]);
            let start = Instant::now();
            renderer.expose(&mut film, &made.material, &job.scene)?;
            deliver(&film, made, start.elapsed());
            let start = Instant::now();
            made.material = made.best.clone().make(gpu, &device, &self.graphics.rasters, &|| turn.is_superseded())?;
            made.is_best = true;
            made.time = start.elapsed();
        }

        let kept =
            self.film.take().filter(|(scene, film)| *scene == job.scene && [film.width, film.height] == job.size);
        let (_, film) =
            self.film.insert(kept.unwrap_or_else(|| (job.scene.clone(), Film::new(job.size[0], job.size[1]))));
        let mut delivered = Instant::now();
        while film.passes < PASSES && (film.passes == 0 || !turn.is_superseded()) {
            let start = Instant::now();
            renderer.expose(film, &made.material, &job.scene)?;
            if delivered.elapsed() > AT_ONCE * film.passes
                || film.passes == PASSES
                || film.passes == 1
                || turn.is_superseded()
            {
                deliver(film, made, start.elapsed());
                delivered = Instant::now();
            }
        }
        Ok(())
    }
}
