//! A sheet of the material under other seeds, to pick one from.

use eframe::egui::{self, ColorImage, TextureHandle, TextureOptions, vec2};
use noiseloom_core::graph::Graph;

use super::dialog::{self, Outcome};
use super::preview::miniature::{self, Stand};
use super::session::{Session, Snapshot};
use super::theme;
use super::widgets::{Card, Tip};
use super::worker::Worker;

const COLUMNS: u32 = 4;
const ROWS: u32 = 3;
const COUNT: u32 = COLUMNS * ROWS;
/// In texels.
const SIDE: u32 = 192;

/// It exists while it is open.
pub struct Variations {
    graph: Snapshot,
    first_seed: u32,
    pictures: Vec<(u32, TextureHandle)>,
    worker: Worker<(Snapshot, u32), (u32, ColorImage)>,
}

impl Variations {
    pub fn new(context: &egui::Context, session: &mut Session) -> Self {
        let worker = Worker::spawn(context, |(Snapshot(graph), first): (_, u32), turn| {
            for seed in (0..COUNT).map(|step| first.wrapping_add(step)) {
                let varied = Graph { seed, ..Graph::clone(&graph) };
                let made = miniature::made(&varied, &miniature::material_targets(), SIDE, Stand::Tile, &|| {
                    turn.is_superseded()
                });
                let Some(image) = made else { return };
                turn.deliver((seed, image));
            }
        });
        let mut sheet = Self { graph: session.shown(), first_seed: 0, pictures: Vec::new(), worker };
        sheet.start_at(session.graph().seed);
        sheet
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    fn start_at(&mut self, seed: u32) {
        self.first_seed = seed;
        self.pictures.clear();
        self.worker.submit((self.graph.clone(), seed));
    }

    /// Gives the seed that is picked.
    pub fn show(&mut self, context: &egui::Context) -> Outcome<u32> {
        const GAP: f32 = 6.0;

        let upload = |(seed, image)| (seed, context.load_texture("variation", image, TextureOptions::LINEAR));
        self.pictures.extend(self.worker.outcomes().map(upload));
        let side = ((context.content_rect().height() - 180.0) / ROWS as f32 - Card::CAPTION - GAP).clamp(60.0, 240.0);
        let mut outcome = Outcome::Open;
        let escaped = dialog::show(context, "Pick a Variation", (side + GAP) * COLUMNS as f32 - GAP + 1.0, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                for seed in (0..COUNT).map(|step| self.first_seed.wrapping_add(step)) {
                    let picture =
                        self.pictures.iter().find(|(other, _)| *other == seed).map(|(_, texture)| texture.id());
                    let card = Card {
                        picture,
                        tip: Tip { name: &format!("Seed {seed}"), help: "" },
                        is_chosen: seed == self.graph.0.seed,
                    };
                    if card.show(ui, side).clicked() {
                        outcome = Outcome::Chosen(seed);
                    }
                }
            });
            dialog::buttons(ui, |ui| {
                if ui.add(theme::primary("Show More")).clicked() {
                    self.start_at(self.first_seed.wrapping_add(COUNT));
                }
                if ui.add(theme::secondary("Cancel")).clicked() {
                    outcome = Outcome::Dismissed;
                }
            });
        });
        outcome.unless_escaped(escaped)
    }
}
