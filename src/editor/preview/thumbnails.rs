//! The small pictures on nodes, and the histograms of their inputs. All come from one program, which
//! changes as nodes scroll into view.

use std::sync::Arc;

use eframe::egui::{self, ColorImage, TextureOptions};
use noiseloom_core::compile::Compiled;
use noiseloom_core::eval::RasterCache;
use noiseloom_core::graph::{Address, Graph};
use noiseloom_core::nodes::Name;

use super::display::Layer;
use super::miniature::{self, Stand};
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

type Wanted = Vec<(Name, Use, Address)>;

#[derive(Clone, PartialEq)]
struct Job {
    graph: Snapshot,
    /// The Group nodes that lead to the tree.
    path: Vec<Name>,
    generation: u32,
    side: u32,
    wanted: Wanted,
}

enum Made {
    Picture(ColorImage),
    Histogram(Box<Histogram>),
}

pub struct Thumbnails {
    pub pictures: NodePictures,
    /// How many times the pictures have been forgotten.
    generation: u32,
    job: Option<Job>,
    worker: Worker<Job, Vec<(Name, Made)>>,
}

impl Thumbnails {
    pub fn new(context: &egui::Context, rasters: Arc<RasterCache>) -> Self {
        let mut last = None;
        let worker = Worker::spawn(context, move |job, turn| make(job, turn, &mut last, &rasters));
        Self { pictures: NodePictures::default(), generation: 0, job: None, worker }
    }

    /// For another document, whose nodes may have the same ids.
    pub fn forget(&mut self) {
        self.pictures = NodePictures::default();
        self.generation += 1;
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
        let side = if canvas.thumbnail_width() * context.pixels_per_point() > 76.0 { 128 } else { 64 };
        let job = Job {
            graph: session.shown(),
            path: session.path.clone(),
            generation: self.generation,
            side,
            wanted: wanted(session, canvas),
        };
        if self.job.as_ref() != Some(&job) {
            self.pictures.textures.retain(|id, _| job.wanted.iter().any(|(wanted, ..)| wanted == id));
            self.worker.submit(job.clone());
            self.job = Some(job);
        }
    }
}

fn wanted(session: &Session, canvas: &Canvas) -> Wanted {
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
            wanted.push((id.clone(), Use::Picture, Address::new(id.clone(), pin.port.key.clone())));
        }
        let input = shape.pins(Side::Input).find(|pin| pin.port.in_use && pin.port.socket.has_histogram);
        if let Some(source) = input.and_then(|pin| shape.node.links.get(&pin.port.key)) {
            wanted.push((id.clone(), Use::Histogram, source.clone()));
        }
    }
    wanted
}

/// `last` is what was last drawn. Moving a node makes a new job, but the same program.
fn make(
    job: Job,
    turn: &Turn<'_, Vec<(Name, Made)>>,
    last: &mut Option<(Compiled, Wanted, u32)>,
    rasters: &RasterCache,
) {
    let mut graph = Graph::clone(&job.graph.0);
    let targets: Vec<_> =
        job.wanted.iter().map(|(.., output)| miniature::targets_of(&mut graph, &job.path, output)).collect();
    let Some(compiled) = miniature::compiled(&graph, &targets.concat(), job.side) else { return };
    let request = (compiled, job.wanted, job.generation);
    if last.as_ref() == Some(&request) {
        return;
    }
    let (compiled, wanted, _) = last.insert(request);
    let Some(picture) = miniature::evaluated(compiled, job.side, rasters, &|| false) else { return };
    let mut rest = &compiled.channels[..];
    let made = wanted.iter().zip(&targets).map(|((id, purpose, _), targets)| {
        let own;
        (own, rest) = rest.split_at(targets.len());
        match purpose {
            Use::Picture => (id.clone(), Made::Picture(miniature::image(&picture, own, Stand::Ball))),
            Use::Histogram => {
                (id.clone(), Made::Histogram(Box::new(Layer { picture: &picture, channels: own[0] }.histogram(None))))
            }
        }
    });
    turn.deliver(made.collect());
}
