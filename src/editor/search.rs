//! A list to pick from by typing: nodes to add, nodes to find, commands to run.

use eframe::egui::{self, Align, Color32, Id, Key, Layout, Modifiers, Pos2, RichText, Ui, vec2};
use noiseloom_core::nodes::Category;

use super::dialog::Outcome;
use super::shelf;
use super::theme::{self, Icon};
use super::widgets::keep_focus;

const HEIGHT: f32 = 366.0;

/// What items are listed under.
#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Nodes(Category),
    Library,
    Blocks,
    OwnShelf,
}

impl Heading {
    pub fn all() -> impl Iterator<Item = Self> {
        Category::ALL.into_iter().map(Self::Nodes).chain([Self::Library, Self::Blocks, Self::OwnShelf])
    }

    pub fn of_shelf(item: &shelf::Item) -> Self {
        match (item.category == shelf::OWN_CATEGORY, item.is_material) {
            (true, _) => Self::OwnShelf,
            (false, true) => Self::Library,
            (false, false) => Self::Blocks,
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Nodes(category) => format!("{category:?}"),
            Self::Library => "Library".to_owned(),
            Self::Blocks => "Building Blocks".to_owned(),
            Self::OwnShelf => shelf::OWN_CATEGORY.to_owned(),
        }
    }
}

pub struct Item<T> {
    pub name: String,
    /// Shown at the right, and searched too.
    pub detail: String,
    pub heading: Option<Heading>,
    /// Whether it shows before anything is typed.
    pub is_listed: bool,
    pub value: T,
}

pub struct Search<T> {
    hint: &'static str,
    position: Pos2,
    items: Vec<Item<T>>,
    query: String,
    /// With a heading, the list starts as a menu of them.
    heading: Option<Heading>,
    highlighted: usize,
    /// The key that opened it may still be among this frame's events.
    is_new: bool,
}

/// The one spelling in which names and queries are compared, so that `my_rust` finds My Rust.
pub fn searchable(text: &str) -> String {
    text.to_lowercase().replace('_', " ").replace("colour", "color").trim().to_owned()
}

/// Lower is better. None if some word of the query is nowhere in the item.
fn rank<T>(item: &Item<T>, query: &str) -> Option<u8> {
    let name = searchable(&item.name);
    let everything = format!("{name} {}", searchable(&item.detail));
    let starts_a_word = |text: &str, word: &str| text.split([' ', '/', '-']).any(|part| part.starts_with(word));
    let all = |found: &dyn Fn(&str) -> bool| query.split_whitespace().all(found);
    let is_plain = item.is_listed && item.heading.is_none_or(|heading| matches!(heading, Heading::Nodes(_)));
    let tests = [
        name == query,
        name.starts_with(query) && is_plain,
        all(&|word| starts_a_word(&name, word)) && is_plain,
        name.starts_with(query),
        all(&|word| starts_a_word(&everything, word)),
        all(&|word| everything.contains(word)),
    ];
    (0..).zip(tests).find_map(|(rank, passed)| passed.then_some(rank))
}

impl<T: Clone> Search<T> {
    pub fn new(hint: &'static str, position: Pos2, items: Vec<Item<T>>) -> Self {
        Self { hint, position, items, query: String::new(), heading: None, highlighted: 0, is_new: true }
    }

    pub fn by_category(self) -> Self {
        Self { heading: Some(Heading::Nodes(Category::Texture)), ..self }
    }

    fn matches(&self) -> Vec<usize> {
        let query = searchable(&self.query);
        let listed =
            |item: &Item<T>| (item.is_listed && (self.heading.is_none() || item.heading == self.heading)).then_some(0);
        let mut ranked: Vec<_> = (self.items.iter().enumerate())
            .filter_map(|(index, item)| {
                Some((if query.is_empty() { listed(item) } else { rank(item, &query) }?, index))
            })
            .collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| index).collect()
    }

    pub fn show(&mut self, context: &egui::Context) -> Outcome<T> {
        let is_new = std::mem::take(&mut self.is_new);
        let pressed = |key| !is_new && context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape].map(pressed);
        let area = egui::Area::new(Id::unique("search"))
            .order(egui::Order::Foreground)
            .fixed_pos(self.position)
            .fade_in(false);
        let shown = area.show(context, |ui| {
            egui::Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
                ui.set_width(400.0);
                self.field(ui);
                let matches = self.matches();
                self.highlighted = (self.highlighted + usize::from(down))
                    .saturating_sub(usize::from(up))
                    .min(matches.len().saturating_sub(1));
                let clicked =
                    ui.allocate_ui_with_layout(vec2(400.0, HEIGHT), Layout::left_to_right(Align::TOP), |ui| {
                        self.categories(ui);
                        self.list(ui, &matches, up || down)
                    });
                clicked.inner.or(matches.get(self.highlighted).copied().filter(|_| enter))
            })
        });
        let outside = |input: &egui::InputState| {
            input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        };
        match shown.inner.inner {
            Some(index) => Outcome::Chosen(self.items[index].value.clone()),
            None if escape || !is_new && context.input(outside) => Outcome::Dismissed,
            None => Outcome::Open,
        }
    }

    fn field(&mut self, ui: &mut Ui) {
        let id = Id::unique("search field");
        keep_focus(ui.ctx(), id);
        let field = egui::TextEdit::singleline(&mut self.query)
            .id(id)
            .hint_text(self.hint)
            .prefix(theme::icon(Icon::Search).color(theme::WEAK));
        if ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0))).accessible_name(self.hint).changed() {
            self.highlighted = 0;
        }
    }

    fn categories(&mut self, ui: &mut Ui) {
        if self.heading.is_none() || !self.query.trim().is_empty() {
            return;
        }
        ui.allocate_ui_with_layout(vec2(136.0, HEIGHT), Layout::top_down_justified(Align::LEFT), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for heading in Heading::all() {
                let button = egui::Button::new((dot(Some(heading)), heading.label()))
                    .frame_when_inactive(self.heading == Some(heading));
                let response = ui.add(button);
                // Only a pointer that is not on its way to the list beside it chooses.
                if response.clicked()
                    || response.hovered() && ui.input(|input| input.pointer.delta().y.abs() > input.pointer.delta().x)
                {
                    self.heading = Some(heading);
                    self.highlighted = 0;
                    ui.ctx().request_repaint();
                }
            }
        });
        ui.separator();
    }

    fn list(&mut self, ui: &mut Ui, matches: &[usize], scroll: bool) -> Option<usize> {
        let mut clicked = None;
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(HEIGHT).max_height(HEIGHT).show(ui, |ui| {
            ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if matches.is_empty() {
                    ui.weak("Nothing matches.");
                }
                for (row, &index) in matches.iter().enumerate().take(200) {
                    let item = &self.items[index];
                    let is_highlighted = row == self.highlighted;
                    let detail =
                        RichText::new(&item.detail).color(if is_highlighted { theme::TEXT } else { theme::WEAK });
                    let response = ui.add(
                        egui::Button::selectable(is_highlighted, (dot(item.heading), item.name.as_str()))
                            .right_text(detail)
                            .truncate(),
                    );
                    if is_highlighted && scroll {
                        response.scroll_to_me(None);
                    }
                    clicked = clicked.or(response.clicked().then_some(index));
                }
            });
        });
        clicked
    }
}

fn dot(heading: Option<Heading>) -> RichText {
    heading.map_or(RichText::default(), |heading| {
        let category = if let Heading::Nodes(category) = heading { category } else { Category::Layout };
        RichText::new("●").size(10.0).color(theme::of_category(category).lerp_to_gamma(Color32::WHITE, 0.2))
    })
}
