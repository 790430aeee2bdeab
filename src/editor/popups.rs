//! The searches and the rename field, which float over the canvas until something is chosen.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Id, Key, Pos2, Vec2, vec2};
use noiseloom_core::graph::{Address, EditError, Graph, Node, TreeMut};
use noiseloom_core::nodes::Name;

use super::canvas::{self, Side};
use super::commands::{COMMANDS, Command};
use super::dialog::Outcome;
use super::request::LooseEnd;
use super::search::{Heading, Item, Search};
use super::widgets::{focus_text, keep_focus};
use super::{Editor, catalog, shelf};

#[derive(Clone)]
pub enum Choice {
    Add(Box<Node>, Option<LooseEnd>),
    AddItem(Arc<shelf::Item>, Option<LooseEnd>),
    /// Gives a node of an unknown type this one instead.
    Retype(Name, Name),
    Show(Name),
    Run(Command),
}

pub enum Popup {
    Search(Search<Choice>),
    Rename {
        id: Name,
        text: String,
    },
    /// Asks what becomes of pasted groups that are named like others here.
    GroupClash(Box<Paste>),
    /// Asks whether a graph may replace this file of the shelf.
    ShelfClash(Box<(PathBuf, Graph)>),
    /// The commands for the selected nodes, at this place on the screen.
    NodeMenu(Pos2),
}

/// Nodes that are about to be added.
pub struct Paste {
    pub fragment: Graph,
    pub offset: Vec2,
}

const RENAME_FIELD: &str = "rename field";

impl Editor {
    fn popup_position(&self) -> Pos2 {
        self.canvas.view.area.clamp(self.canvas.view.screen(self.canvas.pointer)) - vec2(40.0, 24.0)
    }

    /// With a loose end, only nodes that it can be linked to are offered.
    pub(super) fn open_add_menu(&mut self, end: Option<LooseEnd>) {
        let tree = self.session.tree();
        let fits = |offer: &catalog::Offer| {
            end.as_ref().is_none_or(|end| canvas::best_port(tree, &offer.node, end.side.opposite(), end.kind).is_some())
        };
        let item = |offer: catalog::Offer| Item {
            name: offer.name,
            detail: offer.detail.to_owned(),
            heading: Some(Heading::Nodes(offer.category)),
            is_listed: offer.is_listed,
            value: Choice::Add(Box::new(offer.node), end.clone()),
        };
        let mut items: Vec<_> = catalog::offers(tree).into_iter().filter(fits).map(item).collect();
        for item in self.shelf.items() {
            let graph = item.part.as_graph();
            let fits = |end: &LooseEnd| {
                canvas::best_port(graph.root(), &graph.nodes[0], end.side.opposite(), end.kind).is_some()
            };
            if end.as_ref().is_none_or(fits) {
                let heading = Heading::of_shelf(&item);
                items.push(Item {
                    name: item.title.clone(),
                    detail: item.category.clone(),
                    heading: Some(heading),
                    is_listed: true,
                    value: Choice::AddItem(item, end.clone()),
                });
            }
        }
        let search = Search::new("Add a node", self.popup_position(), items);
        self.popup = Some(Popup::Search(if end.is_none() { search.by_category() } else { search }));
    }

    pub(super) fn open_retype(&mut self, id: &Name) {
        let offers = catalog::offers(self.session.tree()).into_iter().filter(|offer| offer.node.settings.is_empty());
        let item = |offer: catalog::Offer| Item {
            value: Choice::Retype(id.clone(), offer.node.kind),
            name: offer.name,
            detail: offer.detail.to_owned(),
            heading: Some(Heading::Nodes(offer.category)),
            is_listed: offer.is_listed,
        };
        self.popup =
            Some(Popup::Search(Search::new("Choose its type", self.popup_position(), offers.map(item).collect())));
    }

    pub(super) fn open_find(&mut self) {
        let item = |(id, node): (&Name, &Arc<Node>)| Item {
            name: node.title().to_owned(),
            detail: id.to_string(),
            heading: node.declaration().map(|declaration| Heading::Nodes(declaration.category)),
            is_listed: true,
            value: Choice::Show(id.clone()),
        };
        let items = self.session.tree().nodes.iter().map(item).collect();
        self.popup = Some(Popup::Search(Search::new("Find a node", self.popup_position(), items)));
    }

    pub(super) fn open_command_search(&mut self, context: &egui::Context) {
        let item = |entry: &super::commands::Entry| Item {
            name: entry.label.to_owned(),
            detail: entry.shortcuts(context).into_iter().next().unwrap_or_default(),
            heading: None,
            is_listed: true,
            value: Choice::Run(entry.command),
        };
        let items = COMMANDS.iter().filter(|entry| self.can(entry.command)).map(item).collect();
        self.popup = Some(Popup::Search(Search::new("Search the commands", self.popup_position(), items)));
    }

    pub(super) fn open_rename(&mut self, context: &egui::Context) {
        if let Some((id, node)) = self.session.active.as_ref().and_then(|id| Some((id, self.session.tree().node(id)?)))
        {
            focus_text(context, Id::unique(RENAME_FIELD), node.title());
            self.popup = Some(Popup::Rename { id: id.clone(), text: node.title().to_owned() });
        }
    }

    pub(super) fn show_popup(&mut self, context: &egui::Context) {
        match self.popup.take() {
            Some(Popup::Search(mut search)) => match search.show(context) {
                Outcome::Open => self.popup = Some(Popup::Search(search)),
                Outcome::Dismissed => context.memory_mut(egui::Memory::stop_text_input),
                Outcome::Chosen(choice) => {
                    context.memory_mut(egui::Memory::stop_text_input);
                    self.choose(context, choice);
                }
            },
            Some(Popup::Rename { id, text }) => self.show_rename(context, id, text),
            Some(Popup::GroupClash(paste)) => self.ask_about_groups(context, paste),
            Some(Popup::ShelfClash(clash)) => self.ask_about_shelf(context, clash),
            Some(Popup::NodeMenu(position)) => self.node_menu(context, position),
            None => return,
        }
        if self.popup.is_none() {
            context.request_repaint();
        }
    }

    fn show_rename(&mut self, context: &egui::Context, id: Name, mut text: String) {
        let corner = self.canvas.scene.bounds([&id]).map_or(self.canvas.pointer, |rect| rect.min);
        let area = egui::Area::new(Id::unique("rename")).order(egui::Order::Foreground).fade_in(false);
        let shown = area.fixed_pos(self.canvas.view.area.clamp(self.canvas.view.screen(corner))).show(context, |ui| {
            let field = egui::TextEdit::singleline(&mut text).id(Id::unique(RENAME_FIELD)).desired_width(180.0);
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(field).accessible_name("Name").lost_focus()).inner
        });
        let (entered, escaped) = context.input(|input| (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape)));
        if !(entered || escaped || shown.inner && context.input(|input| input.pointer.any_click())) {
            keep_focus(context, Id::unique(RENAME_FIELD));
            self.popup = Some(Popup::Rename { id, text });
        } else if !escaped {
            self.session.edit(|tree| tree.rename(&id, &text));
        }
    }

    /// Takes the name as it has been typed so far.
    pub(super) fn finish_renaming(&mut self) {
        if let Some(Popup::Rename { id, text }) = self.popup.take_if(|popup| matches!(popup, Popup::Rename { .. })) {
            self.session.edit(|tree| tree.rename(&id, &text));
        }
    }

    pub(super) fn choose(&mut self, context: &egui::Context, choice: Choice) {
        match choice {
            Choice::Add(node, end) => self.add_under_pointer(end, |tree| Ok(tree.add(*node))),
            Choice::AddItem(item, end) => self.add_item(&item, end),
            Choice::Retype(id, kind) => self.session.edit(|tree| tree.update(&id, |node| node.kind = kind)),
            Choice::Show(id) => self.reveal(id),
            Choice::Run(command) => self.perform(context, command),
        }
    }

    /// Selects a node and brings it to the middle of the canvas.
    pub(super) fn reveal(&mut self, id: Name) {
        self.canvas.refresh(&self.session);
        self.canvas.frame(self.canvas.scene.bounds([&id]));
        self.session.select([id]);
    }

    /// Puts the node that `add` makes under the pointer, which it then follows until a click.
    pub(super) fn add_under_pointer(
        &mut self,
        end: Option<LooseEnd>,
        add: impl FnOnce(&mut TreeMut<'_>) -> Result<Name, EditError>,
    ) {
        let grip = match end.as_ref().map(|end| end.side) {
            Some(Side::Output) => vec2(0.0, 12.0),
            Some(Side::Input) => vec2(150.0, 12.0),
            None => vec2(70.0, 12.0),
        };
        let position = (self.canvas.pointer - grip).round();
        let added = self.session.try_edit(|tree| {
            let id = add(tree)?;
            tree.update(&id, |node| node.position = Some(position.into()));
            tree.add_zone_end(&id);
            let node = &tree.tree().nodes[&id];
            let port =
                end.and_then(|end| Some((canvas::best_port(tree.tree(), node, end.side.opposite(), end.kind)?, end)));
            port.map_or(Ok(()), |(port, end)| {
                canvas::join(tree, end.side, &end.address, &Address::new(id.clone(), port.key))
            })?;
            Ok(id)
        });
        self.session.select(added);
        self.canvas.grab(&self.session);
    }
}
