//! The small pictures on nodes, and the histograms of their inputs. All come from one program, which
//! changes as nodes scroll into view, so it runs on the CPU and no shader is compiled for it.

use std::sync::Arc;

use eframe::egui::{self, ColorImage, TextureOptions};
use noiseloom_core::compile::{self, Compiled, Target};
use noiseloom_core::eval::{Device, Evaluator, Grid, RasterCache, prepare};
use noiseloom_core::graph::Address;
use noiseloom_core::nodes::Name;
use noiseloom_core::surface::Footprint;

use super::display::{Layer, Look};
use crate::editor::canvas::{Canvas, NodePictures, Side};
use crate::editor::session::{Session, Snapshot};
use crate::editor::widgets::Histogram;
use crate::editor::worker::{Turn, Worker};

/// With more in view, each is a speck.
const MOST: usize = 120;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Picture,
    Histogram,
}

type Wanted = Vec<(Name, Use, Target)>;

#[derive(Clone, PartialEq)]
struct Job {
    graph: Snapshot,
    side: u32,
    wanted: Wanted,
}

enum Made {
    Picture(ColorImage),
    Histogram(Box<Histogram>),
}

pub struct Thumbnails {
    pub pictures: NodePictures,
    job: Option<Job>,
    worker: Worker<Job, Vec<(Name, Made)>>,
}

impl Thumbnails {
    pub fn new(context: &egui::Context, rasters: Arc<RasterCache>) -> Self {
        let mut last = None;
        let worker = Worker::spawn(context, move |job, turn| make(job, turn, &mut last, &rasters));
        Self { pictures: NodePictures::default(), job: None, worker }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    /// Takes in what is finished, and asks for what the canvas now shows.
    pub fn update(&mut self, context: &egui::Context, session: &mut Session, canvas: &Canvas) {
        for (id, made) in self.worker.outcomes().last().unwrap_or_default() {
            match (made, self.pictures.textures.get_mut(&id)) {
                (Made::Picture(image), Some(texture)) => texture.set(image, TextureOptions::LINEAR),
                (Made::Picture(image), None) => drop(
                    self.pictures.textures.insert(id, context.load_texture("thumbnail", image, TextureOptions::LINEAR)),
                ),
                (Made::Histogram(histogram), _) => drop(self.pictures.histograms.insert(id, *histogram)),
            }
            context.request_repaint();
        }
        let side = if canvas.view.zoom * context.pixels_per_point() > 1.6 { 128 } else { 64 };
        let job = Job { graph: session.shown(), side, wanted: wanted(session, canvas) };
        if self.job.as_ref() != Some(&job) {
            self.pictures.textures.retain(|id, _| job.wanted.iter().any(|(wanted, ..)| wanted == id));
            self.worker.submit(job.clone());
            self.job = Some(job);
        }
    }
}

fn wanted(session: &Session, canvas: &Canvas) -> Wanted {
    let target = |address| Target::Output { path: session.path.clone(), address };
    let visible = canvas.view.visible().expand(200.0);
    let shapes = canvas
        .scene
        .shapes
        .iter()
        .filter(|(id, shape)| shape.rect.intersects(visible) || session.active.as_ref() == Some(id));
    let mut wanted = Vec::new();
    for (id, shape) in shapes.take(MOST) {
        let is_linked =
            |key: &Name| canvas.scene.links.iter().any(|link| link.from.socket == *key && link.from.node == *id);
        if let Some(pin) = shape.thumbnail.and_then(|_| shape.main_output(is_linked)) {
            wanted.push((id.clone(), Use::Picture, target(Address::new(id.clone(), pin.port.key.clone()))));
        }
        let input = shape.pins(Side::Input).find(|pin| pin.port.in_use && pin.port.socket.has_histogram);
        if let Some(source) = input.and_then(|pin| shape.node.links.get(&pin.port.key)) {
            wanted.push((id.clone(), Use::Histogram, target(source.clone())));
        }
    }
    wanted
}

/// `last` is what was last drawn. Moving a node makes a new job, but the same program.
fn make(job: Job, turn: &Turn<'_, Vec<(Name, Made)>>, last: &mut Option<(Compiled, Wanted)>, rasters: &RasterCache) {
    let grid = Grid::new(job.side, job.side, 2);
    let targets: Vec<_> = job.wanted.iter().map(|(.., target)| target.clone()).collect();
    let Ok(compiled) = compile::compile(&job.graph.0, &targets, Footprint::covering(grid.texel(), 2).as_draft()) else {
        return;
    };
    let request = (compiled, job.wanted);
    if last.as_ref() == Some(&request) {
        return;
    }
    let (compiled, wanted) = last.insert(request);
    let prepared = prepare(&compiled.pipeline, rasters, &Device::Cpu, &|| false);
    let Ok(picture) =
        prepared.and_then(|prepared| Evaluator::new(&prepared.executable, &Device::Cpu).picture(&grid, &|| false))
    else {
        return;
    };
    let made = wanted.iter().zip(&compiled.channels).map(|((id, purpose, _), &channels)| {
        let layer = Layer::new(&picture, channels);
        match purpose {
            Use::Picture => (id.clone(), Made::Picture(layer.image(Look::default(), [0.0, 1.0]))),
            Use::Histogram => (id.clone(), Made::Histogram(Box::new(Layer { channels, ..layer }.histogram(None)))),
        }
    });
    turn.deliver(made.collect());
}
