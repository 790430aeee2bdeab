//! The menu bar and the sheet of shortcuts, both made from the table of commands.

use eframe::egui::{self, Align, Layout, RichText, Ui};
use noiseloom_core::nodes::Category;

use super::commands::{COMMANDS, Command, Entry, GESTURES, Menu, in_own_keys};
use super::dialog;
use super::popups::{Choice, Popup};
use super::request::Intent;
use super::search::Heading;
use super::theme::{self, Icon};
use super::{Editor, catalog};

impl Editor {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 0.0;
            for menu in Menu::ALL {
                ui.menu_button(format!("{menu:?}"), |ui| self.menu(ui, menu));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let bake =
                    egui::Button::new((theme::icon(Icon::Flame), RichText::new("Bake").color(egui::Color32::WHITE)))
                        .fill(theme::ACCENT);
                if ui
                    .add(bake)
                    .accessible_name("Bake Maps")
                    .on_hover_text("Write the material's maps as images")
                    .clicked()
                {
                    self.perform(ui.ctx(), Command::Bake);
                }
                let seamless = egui::Button::selectable(
                    self.is_on(Command::Seamless),
                    (theme::icon(Icon::Grid2x2Check), "Seamless"),
                );
                if ui
                    .add(seamless)
                    .accessible_name("Seamless Tiling")
                    .on_hover_text("Make every map wrap at its edges. Off, the values are Blender's")
                    .clicked()
                {
                    self.perform(ui.ctx(), Command::Seamless);
                }
                ui.add_space(8.0);
                for command in [Command::Thumbnails, Command::Snap, Command::Tidy, Command::Redo, Command::Undo] {
                    let Entry { icon, label, .. } = *command.entry();
                    if ui
                        .add_enabled_ui(self.can(command), |ui| theme::tool(ui, icon, label, self.is_on(command)))
                        .inner
                        .clicked()
                    {
                        self.perform(ui.ctx(), command);
                    }
                }
            });
        });
    }

    fn menu(&mut self, ui: &mut Ui, menu: Menu) {
        ui.set_min_width(230.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let entries: Vec<_> = COMMANDS.iter().filter(|entry| entry.menu == menu).collect();
        for (index, section) in entries.chunk_by(|a, b| a.section == b.section).enumerate() {
            if index > 0 {
                ui.separator();
            }
            for entry in section {
                self.menu_item(ui, entry);
            }
            match (menu, index) {
                (Menu::File, 0) => self.recent_files(ui),
                (Menu::Add, 0) => self.node_categories(ui),
                _ => {}
            }
        }
    }

    /// Gives whether it was clicked.
    fn menu_item(&mut self, ui: &mut Ui, entry: &Entry) -> bool {
        let icon = theme::icon(if self.is_on(entry.command) { Icon::Check } else { entry.icon });
        let shortcuts = entry.shortcuts(ui.ctx());
        let shown = if entry.command == Command::Preview { shortcuts.len() } else { shortcuts.len().min(1) };
        let button = egui::Button::new((icon, entry.label)).gap(8.0).shortcut_text(shortcuts[..shown].join(", "));
        let is_clicked = ui.add_enabled(self.can(entry.command), button).clicked();
        if is_clicked {
            self.perform(ui.ctx(), entry.command);
        }
        is_clicked
    }

    /// What a right click on a node opens.
    pub(super) fn node_menu(&mut self, context: &egui::Context, position: egui::Pos2) {
        use Command::*;
        let of_groups: &[_] = if self.active_group().is_some() { &[EditGroup, Ungroup, ShelveGroup] } else { &[Group] };
        let sections = [
            &[Preview, Rename, Mute, Collapse, HideUnused][..],
            &[Copy, Duplicate, Frame],
            of_groups,
            &[Delete, Dissolve],
        ];
        let mut is_open = true;
        let mut is_chosen = false;
        let layer = egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("node menu"));
        let popup = egui::Popup::new(layer.id, context.clone(), position, layer).open_bool(&mut is_open);
        popup
            .layout(Layout::top_down_justified(Align::Min))
            .style(egui::containers::menu::menu_style)
            .width(280.0)
            .show(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, section) in sections.into_iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    section.iter().for_each(|command| is_chosen |= self.menu_item(ui, command.entry()));
                }
            });
        if is_open && !is_chosen {
            self.popup = Some(Popup::NodeMenu(position));
        }
    }

    fn recent_files(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(!self.files.recent.is_empty(), |ui| {
            ui.menu_button((theme::icon(Icon::History), " Open Recent"), |ui| {
                for path in self.files.recent.clone() {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                        self.attempt(ui.ctx(), Intent::Open(path));
                    }
                }
            });
        });
    }

    fn node_categories(&mut self, ui: &mut Ui) {
        ui.separator();
        for category in Category::ALL {
            ui.menu_button(format!("{category:?}"), |ui| {
                for offer in catalog::offers(self.session.tree())
                    .into_iter()
                    .filter(|offer| offer.is_listed && offer.category == category)
                {
                    let help = offer.node.declaration().map_or("", |declaration| declaration.help);
                    if ui.button(offer.name).on_hover_text(help).clicked() {
                        self.choose(ui.ctx(), Choice::Add(Box::new(offer.node), None));
                    }
                }
            });
        }
        for heading in [Heading::Library, Heading::Blocks, Heading::OwnShelf] {
            ui.menu_button(heading.label(), |ui| {
                let mut items = self.shelf.items();
                items.retain(|item| Heading::of_shelf(item) == heading);
                if items.is_empty() {
                    ui.weak("Right-click a group to save it here.");
                }
                egui::ScrollArea::vertical().max_height(ui.content_rect().height() - 80.0).show(ui, |ui| {
                    for item in
                        items.iter().filter(|item| ui.button(&item.title).on_hover_text(item.description()).clicked())
                    {
                        self.add_item(item, None);
                    }
                });
            });
        }
    }

    pub(super) fn shortcut_sheet(&mut self, context: &egui::Context) {
        let of_menu = |menu: Menu| {
            let rows = COMMANDS
                .iter()
                .filter(|entry| entry.menu == menu)
                .map(|entry| (entry.label.trim_end_matches('…'), entry.shortcuts(context).join(", ")));
            (format!("{menu:?}"), rows.filter(|(_, keys)| !keys.is_empty()).collect::<Vec<_>>())
        };
        let pointer =
            ("Pointer".to_owned(), GESTURES.iter().map(|&(action, how)| (action, in_own_keys(context, how))).collect());
        let columns = [
            vec![pointer, of_menu(Menu::Add), of_menu(Menu::Select), of_menu(Menu::Help)],
            vec![of_menu(Menu::Node), of_menu(Menu::View)],
            vec![of_menu(Menu::File), of_menu(Menu::Edit)],
        ];
        let mut closed = false;
        let dismissed = dialog::show(context, "Shortcuts", 1020f32.min(context.content_rect().width() - 80.0), |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(32.0, 0.0);
            egui::ScrollArea::vertical().max_height(context.content_rect().height() - 170.0).show(ui, |ui| {
                ui.columns(columns.len(), |uis| {
                    for (ui, (title, rows)) in columns
                        .iter()
                        .enumerate()
                        .flat_map(|(index, column)| column.iter().map(move |part| (index, part)))
                    {
                        let ui = &mut uis[ui];
                        ui.add_space(10.0);
                        ui.label(theme::heading(title).color(theme::SELECTED));
                        for (action, keys) in rows {
                            egui::Sides::new().spacing(4.0).show(ui, |ui| ui.label(*action), |ui| ui.weak(keys));
                        }
                    }
                });
            });
            dialog::buttons(ui, |ui| closed = ui.add(theme::primary("Close")).clicked());
        });
        self.shows_shortcuts = !(closed || dismissed);
    }
}
