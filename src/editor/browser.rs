//! The library and the user's shelf, as a wall of pictures to open or to add to the graph.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use eframe::egui::{self, Align, ColorImage, Id, Layout, Rect, TextureHandle, TextureOptions, Ui, vec2};
use image::codecs::jpeg::JpegDecoder;
use indexmap::IndexSet;
use noiseloom_core::graph::{Address, Graph};

use super::dialog::{self, Outcome};
use super::preview::miniature::{self, Stand};
use super::search::searchable;
use super::shelf::{Item, OWN_CATEGORY};
use super::theme::{self, Icon};
use super::widgets::{Card, Pen, Tip, keep_focus};
use super::worker::Worker;
use crate::library;

const GAP: f32 = 6.0;
/// That of the list of categories.
const LIST_WIDTH: f32 = 140.0;
const MATERIALS: &str = "All Materials";
const BLOCKS: &str = "All Building Blocks";

pub enum Pick {
    /// As a document.
    Open(Arc<Item>),
    /// As a node.
    Add(Arc<Item>),
    /// As a node that is being dragged.
    Carry(Arc<Item>),
    NewMaterial,
    OpenFile,
}

/// It exists while it is open.
pub struct Browser {
    items: Vec<Arc<Item>>,
    /// By what each item is from.
    pictures: HashMap<String, TextureHandle>,
    query: String,
    category: String,
    worker: Worker<Vec<Arc<Item>>, (String, ColorImage)>,
}

impl Browser {
    pub fn new(context: &egui::Context, items: Vec<Arc<Item>>) -> Self {
        let worker = Worker::spawn(context, |items: Vec<Arc<Item>>, turn| {
            for item in items.iter().take_while(|_| !turn.is_superseded()) {
                let picture = built_in_picture(item).or_else(|| picture_of(item, &|| turn.is_superseded()));
                picture.into_iter().for_each(|picture| turn.deliver((item.from.clone(), picture)));
            }
        });
        worker.submit(items.clone());
        Self { items, pictures: HashMap::new(), query: String::new(), category: MATERIALS.to_owned(), worker }
    }

    /// What is typed is looked for everywhere, whatever the category.
    fn is_shown(&self, item: &Item) -> bool {
        let query = searchable(&self.query);
        if !query.is_empty() {
            let text = searchable(&format!("{} {} {}", item.title, item.category, item.description()));
            return query.split_whitespace().all(|word| text.contains(word));
        }
        match self.category.as_str() {
            MATERIALS => item.is_material,
            BLOCKS => !item.is_material,
            category => item.category == category,
        }
    }

    pub fn show(&mut self, context: &egui::Context, has_prop: bool) -> Outcome<Pick> {
        let upload = |(from, image)| (from, context.load_texture("card", image, TextureOptions::LINEAR));
        self.pictures.extend(self.worker.outcomes().map(upload));

        // The cards are sized so that whole rows fill the height, and the dialog so that whole columns fill the width.
        let room = (context.content_rect().size() - vec2(LIST_WIDTH + 110.0, 210.0)).min(vec2(1700.0, 1000.0));
        let rows = (room.y / (room.y * 0.06 + 105.0)).round().max(1.0);
        let side = ((room.y + GAP) / rows - GAP - Card::CAPTION).floor();
        let wall = vec2(
            ((room.x / (side + GAP)).floor().max(1.0)) * (side + GAP) + 12.0,
            rows * (side + Card::CAPTION + GAP) - GAP,
        );

        let mut outcome = Outcome::Open;
        let title = if has_prop { "Put a Material on This Part" } else { "The Library" };
        let escaped = dialog::show(context, title, LIST_WIDTH + wall.x + 12.0, |ui| {
            self.search_field(ui);
            // Whole rows fill the wall, so nothing else would show that there are more.
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(vec2(LIST_WIDTH, wall.y), Layout::top_down_justified(Align::LEFT), |ui| {
                    self.categories(ui, wall.y)
                });
                ui.allocate_ui_with_layout(wall, Layout::top_down(Align::LEFT), |ui| {
                    let scroll = egui::ScrollArea::vertical().id_salt((&self.category, &self.query)).auto_shrink(false);
                    let shown =
                        scroll.max_height(wall.y).min_scrolled_height(wall.y).show(ui, |ui| self.cards(ui, side));
                    outcome = shown.inner.map_or(Outcome::Open, Outcome::Chosen);
                });
            });
            dialog::buttons(ui, |ui| {
                let buttons = [
                    (theme::primary("New Material"), Outcome::Chosen(Pick::NewMaterial)),
                    (theme::secondary("Open a File…"), Outcome::Chosen(Pick::OpenFile)),
                    (theme::secondary("Close"), Outcome::Dismissed),
                ];
                for (button, choice) in buttons {
                    if ui.add(button).clicked() {
                        outcome = choice;
                    }
                }
                let help = egui::RichText::new(
                    "Click a material to open it. Drag anything out, or click its +, to add it as a node.",
                );
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(help.weak()).truncate())
                });
            });
        });
        outcome.unless_escaped(escaped)
    }

    fn search_field(&mut self, ui: &mut Ui) {
        let id = Id::unique("library search");
        keep_focus(ui.ctx(), id);
        let field = egui::TextEdit::singleline(&mut self.query).id(id).hint_text("Search");
        let field = field.prefix(theme::icon(Icon::Search).color(theme::WEAK)).desired_width(f32::INFINITY);
        ui.add(field.margin(vec2(8.0, 5.0))).accessible_name("Search the Library");
    }

    fn categories(&mut self, ui: &mut Ui, height: f32) {
        let of = |is_material: bool| {
            let items =
                self.items.iter().filter(move |item| item.is_material == is_material && item.category != OWN_CATEGORY);
            let mut names: IndexSet<_> = items.map(|item| item.category.clone()).collect();
            names.sort();
            names.into_iter().map(|name| (name, 10.0))
        };
        let heading = |name: &str| [(name.to_owned(), 0.0)];
        let rows: Vec<_> = heading(MATERIALS)
            .into_iter()
            .chain(of(true))
            .chain(heading(BLOCKS))
            .chain(of(false))
            .chain(heading(OWN_CATEGORY))
            .collect();
        egui::ScrollArea::vertical().id_salt("categories").max_height(height).min_scrolled_height(height).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (name, indent) in rows {
                    let is_chosen = self.category == name && self.query.trim().is_empty();
                    ui.spacing_mut().button_padding.x = 6.0 + indent;
                    if ui.selectable_label(is_chosen, &name).clicked() {
                        self.category = name;
                        self.query.clear();
                    }
                }
            },
        );
    }

    fn cards(&self, ui: &mut Ui, side: f32) -> Option<Pick> {
        let shown: Vec<_> = self.items.iter().filter(|item| self.is_shown(item)).collect();
        if shown.is_empty() {
            let is_empty_shelf = self.query.trim().is_empty();
            ui.weak(if is_empty_shelf {
                "Save a material here from the File menu, or a group by a right click."
            } else {
                "Nothing matches."
            });
        }
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.horizontal_wrapped(|ui| shown.into_iter().filter_map(|item| self.card(ui, item, side)).last()).inner
    }

    fn card(&self, ui: &mut Ui, item: &Arc<Item>, side: f32) -> Option<Pick> {
        let picture = self.pictures.get(&item.from).map(TextureHandle::id);
        let response =
            Card { picture, tip: Tip { name: &item.title, help: item.description() }, is_chosen: false }.show(ui, side);
        let corner = Rect::from_min_size(response.rect.right_top() + vec2(-28.0, 6.0), vec2(22.0, 22.0));
        let tip = Tip { name: &format!("Add {}", item.title), help: "Adds it to this graph as one node." };
        let is_added = response.contains_pointer()
            && Pen { ui, scale: 1.1, live: true }.icon_button(corner, response.id.with("add"), Icon::Plus, tip);
        match response.clicked() {
            _ if response.drag_started() => Some(Pick::Carry(item.clone())),
            true if item.is_material => Some(Pick::Open(item.clone())),
            is_clicked => (is_clicked || is_added).then(|| Pick::Add(item.clone())),
        }
    }
}

fn built_in_picture(item: &Item) -> Option<ColorImage> {
    let jpeg = library::thumbnail(library::name_in(&item.path)?)?;
    // `image::load_from_memory` would compile a decoder for every format into this crate.
    let picture = image::DynamicImage::from_decoder(JpegDecoder::new(Cursor::new(jpeg)).ok()?).ok()?;
    Some(ColorImage::from_rgb([picture.width() as usize, picture.height() as usize], &picture.into_rgb8()))
}

/// Of a material on a ball, or of the first output of a block, fed as its own file feeds it.
fn picture_of(item: &Item, is_cancelled: &(dyn Fn() -> bool + Sync)) -> Option<ColorImage> {
    const SIDE: u32 = 160;

    let mut graph = Graph::clone(&item.graph);
    let targets = if item.is_material {
        miniature::material_targets()
    } else {
        let (id, node) = item.graph.nodes.iter().rfind(|(_, node)| node.group_key().is_some())?;
        let first = item.graph.root().interface(node)?.outputs.first()?.key.clone();
        miniature::targets_of(&mut graph, &[], &Address::new(id.clone(), first))
    };
    miniature::made(&graph, &targets, SIDE, Stand::Ball, is_cancelled)
}
