//! Several documents at once, each with its own undo, file and autosave.
//!
//! The one that shows lies in the editor's own fields, so the panels know nothing of tabs. The others are parked.

use eframe::egui::{self, RichText, Ui, ViewportCommand};
use noiseloom_core::graph::Graph;

use super::Editor;
use super::canvas::Canvas;
use super::files::Files;
use super::request::{Intent, Request};
use super::session::Session;
use super::theme::{self, Icon};
use crate::library;

struct Tab {
    session: Session,
    files: Files,
    canvas: Canvas,
}

#[derive(Default)]
pub struct Tabs {
    /// From left to right, without the one that shows.
    parked: Vec<Tab>,
    /// The place of that one among them all.
    current: usize,
    /// The place of the one that showed before the current one was opened.
    opener: usize,
}

impl Editor {
    /// A document opens in a new tab, unless it is open already or the current one holds nothing to keep.
    pub(super) fn attempt(&mut self, context: &egui::Context, intent: Intent) {
        context.request_repaint();
        let holds_it =
            |(session, files): (&Session, &Files)| matches!(&intent, Intent::Open(path) if files.holds(session, path));
        let holder = self.all_tabs().position(holds_it);
        if let Some(place) = holder {
            return self.show_tab(place);
        }
        let opens = match &intent {
            Intent::Open(path) => self.session.prop.is_none() || library::name_in(path).is_none(),
            other => matches!(other, Intent::New),
        };
        if opens && !self.files.is_vacant(&self.session) {
            self.files.is_stand_in = false;
            self.add_tab();
        }
        self.files.attempt(intent, &mut self.session);
    }

    fn all_tabs(&self) -> impl Iterator<Item = (&Session, &Files)> {
        let (before, after) = self.tabs.parked.split_at(self.tabs.current);
        let [before, after] = [before, after].map(|tabs| tabs.iter().map(|tab| (&tab.session, &tab.files)));
        before.chain([(&self.session, &self.files)]).chain(after)
    }

    /// It shows a copy of the current document, until something has been opened in it.
    fn add_tab(&mut self) {
        let session = Session::new(Graph::clone(self.session.graph()));
        let files = self.files.sibling(&session);
        self.tabs.parked.push(Tab { session, files, canvas: Canvas::default() });
        self.tabs.opener = self.tabs.current;
        self.show_tab(self.tabs.parked.len());
    }

    fn show_tab(&mut self, place: usize) {
        let current = self.tabs.current;
        if place == current {
            return;
        }
        self.session.end_gesture();
        let mut tab = self.tabs.parked.remove(place - usize::from(place > current));
        tab.files.take_over_from(&mut self.files);
        tab.canvas.options = self.canvas.options;
        std::mem::swap(&mut tab.session, &mut self.session);
        std::mem::swap(&mut tab.files, &mut self.files);
        std::mem::swap(&mut tab.canvas, &mut self.canvas);
        self.tabs.parked.insert(current - usize::from(place < current), tab);
        self.tabs.current = place;
        self.reset_previews();
    }

    pub(super) fn step_to_tab(&mut self, step: isize) {
        let count = self.tabs.parked.len() as isize + 1;
        self.show_tab((self.tabs.current as isize + step).rem_euclid(count) as usize);
    }

    /// Drops the current tab, and shows the one at another place.
    fn leave_tab_for(&mut self, place: usize) {
        let closed = self.tabs.current;
        self.show_tab(place);
        self.tabs.parked.remove(closed - usize::from(closed > place));
        self.tabs.current = place - usize::from(place > closed);
    }

    /// Sees to the parked tabs' autosaves, and opens or closes tabs as the dialogs have decided.
    pub(super) fn update_tabs(&mut self, context: &egui::Context) {
        self.tabs.parked.iter_mut().for_each(|tab| tab.files.keep_safe(&mut tab.session));
        let is_alone = self.tabs.parked.is_empty();
        if self.files.has_spare_orphans() {
            self.add_tab();
        } else if self.files.is_asking() {
            return;
        } else if self.files.may_close && is_alone {
            self.files.may_close = false;
            self.files.start_afresh(&mut self.session);
        } else if self.files.may_close {
            self.files.keep_safe(&mut self.session);
            self.leave_tab_for(self.tabs.current.checked_sub(1).unwrap_or(1));
        } else if self.files.is_stand_in && !is_alone && self.tabs.current == self.tabs.parked.len() {
            // What it was made for could not be opened, or was called off.
            self.leave_tab_for(self.tabs.opener);
        } else if self.files.may_quit {
            self.go_on_quitting(context);
        } else {
            // The user has called off quitting, so work that was to be discarded is kept safe again.
            return self.tabs.parked.iter_mut().for_each(|tab| tab.files.may_quit = false);
        }
        context.request_repaint();
    }

    fn go_on_quitting(&mut self, context: &egui::Context) {
        let Some(place) = self.all_tabs().position(|(session, files)| files.is_unsaved(session) && !files.may_quit)
        else {
            return context.send_viewport_cmd(ViewportCommand::Close);
        };
        self.show_tab(place);
        self.files.attempt(Intent::Quit, &mut self.session);
    }

    pub(super) fn tab_strip(&mut self, ui: &mut Ui) {
        let title = |(session, files): (&Session, &Files)| {
            let name = session.prop.as_ref().map_or_else(|| files.name(session), |prop| prop.name().to_string());
            (name.trim_end_matches(".json").to_owned(), files.is_unsaved(session))
        };
        let titles: Vec<_> = self.all_tabs().map(title).collect();
        egui::ScrollArea::horizontal()
            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    for (place, (name, is_unsaved)) in titles.into_iter().enumerate() {
                        self.tab_button(ui, place, &name, is_unsaved);
                    }
                    if theme::tool(ui, Icon::Plus, "New Tab", false).clicked() {
                        self.session.request(Request::Attempt(Intent::New));
                    }
                });
            });
    }

    fn tab_button(&mut self, ui: &mut Ui, place: usize, name: &str, is_unsaved: bool) {
        let is_current = place == self.tabs.current;
        let corners = egui::CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 };
        let frame =
            egui::Frame::new().fill(if is_current { theme::CANVAS } else { theme::PANEL }).corner_radius(corners);
        frame.inner_margin(egui::Margin { left: 10, right: 4, top: 1, bottom: 1 }).show(ui, |ui| {
            let text = RichText::new(format!("{name}{}", if is_unsaved { " •" } else { "" }));
            let title = egui::Button::new(text.color(if is_current { theme::TEXT } else { theme::WEAK })).frame(false);
            let title = ui.add(title).accessible_name(format!("Tab {name}"));
            let cross = egui::Button::new(theme::icon(Icon::X).color(theme::WEAK)).frame(false);
            let is_closed = ui.add(cross).accessible_name(format!("Close {name}")).clicked() || title.middle_clicked();
            if title.clicked() || is_closed {
                self.session.request(Request::ShowTab { place, closes: is_closed });
            }
        });
    }

    pub(super) fn go_to_tab(&mut self, context: &egui::Context, place: usize, closes: bool) {
        self.show_tab(place);
        if closes {
            self.attempt(context, Intent::CloseTab);
        }
    }
}
