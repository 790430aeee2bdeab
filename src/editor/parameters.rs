//! The panel of the material's own controls: its seed, its presets, and its parameters in their sections.

use eframe::egui::{self, Id, RichText, Ui};
use noiseloom_core::graph::{Parameter, Section};
use noiseloom_core::nodes::SocketType;

use super::commands::Command;
use super::controls::value_widget;
use super::request::Request;
use super::rows::{field, tall_field};
use super::session::Session;
use super::theme::{self, Icon};
use super::widgets::{FIELD, Lines, Number, Pen, Tip, text_field};

fn is_arranging(ui: &Ui) -> bool {
    ui.data(|data| data.get_temp(Id::unique("arranging")).unwrap_or(false))
}

/// From the right.
pub fn tools(ui: &mut Ui) {
    let is_on = is_arranging(ui);
    if theme::tool(ui, Icon::ListOrdered, "Arrange the Parameters", is_on).clicked() {
        ui.data_mut(|data| data.insert_temp(Id::unique("arranging"), !is_on));
    }
}

pub fn panel(ui: &mut Ui, session: &mut Session) {
    let source = egui::scroll_area::ScrollSource::MOUSE_WHEEL | egui::scroll_area::ScrollSource::SCROLL_BAR;
    egui::ScrollArea::vertical().auto_shrink(false).scroll_source(source).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let parameters = session.graph().parameters();
        if is_arranging(ui) {
            return arranger(ui, session, &parameters);
        }
        field(ui, |pen, rect| seed_row(pen, rect, session));
        if parameters.is_empty() {
            ui.weak("The pin beside an input in the inspector brings it here.");
            return;
        }
        field(ui, |pen, rect| preset_row(pen, rect, session));
        for section in session.graph().arranged_sections() {
            let mut sliders = |ui: &mut Ui| {
                let own = parameters.iter().filter(|parameter| section.parameters.contains(&parameter.key()));
                own.for_each(|parameter| slider(ui, session, parameter));
            };
            if section.name.is_empty() {
                sliders(ui);
            } else {
                let header = egui::CollapsingHeader::new(RichText::new(&section.name).font(theme::bold(12.0)));
                header.default_open(true).show_unindented(ui, sliders);
            }
        }
    });
}

/// Takes a square button's place off the right of a row.
fn button_place(row: &mut egui::Rect) -> egui::Rect {
    let place = row.with_min_x(row.right() - 25.0);
    row.max.x = place.left() - 3.0;
    place
}

fn seed_row(pen: &mut Pen<'_>, mut row: egui::Rect, session: &mut Session) {
    for (command, help) in [
        (Command::Variations, "Shows the material under twelve seeds."),
        (Command::NewSeed, "Tries another variation."),
    ] {
        let tip = Tip { name: command.entry().label.trim_end_matches('…'), help };
        if pen.icon_button(button_place(&mut row), Id::unique(("seed button", tip.name)), command.entry().icon, tip) {
            session.request(Request::Perform(command));
        }
    }
    let tip = Tip { name: "Seed", help: "Varies every pattern at once. 0 leaves them as in Blender." };
    let number = Number { whole: true, ..Number::within(0.0, 0.0..=9999.0) };
    if let Some(seed) = pen.number(row, Id::unique("seed"), "Seed", session.graph().seed as f32, &number, tip) {
        session.edit(|tree| tree.graph.seed = seed as u32);
    }
}

fn preset_row(pen: &mut Pen<'_>, mut row: egui::Rect, session: &mut Session) {
    let graph = session.graph().clone();
    let current = graph.current_preset();
    if let Some(current) = current {
        let tip = Tip { name: "Delete the Preset", help: "The parameters keep their values." };
        if pen.icon_button(button_place(&mut row), Id::unique("delete preset"), Icon::Trash2, tip) {
            session.edit(|tree| drop(tree.graph.presets.shift_remove(current)));
        }
    } else {
        let tip = Tip { name: "Save a Preset", help: "Keeps these values in the graph, under a name." };
        let response =
            pen.icon_button_response(button_place(&mut row), Id::unique("save preset"), Icon::BookmarkPlus, tip);
        let name = pen.text_popup(&response, "", Lines::One, "Type the Preset's Name");
        if let Some(name) = name.filter(|name| !name.trim().is_empty()) {
            session.edit(|tree| tree.graph.save_preset(&name));
        }
    }
    let names: Vec<_> = graph.presets.keys().map(String::as_str).collect();
    let shown = current.unwrap_or(if names.is_empty() { "No Presets" } else { "Choose a Preset" });
    let tip = Tip { name: "Preset", help: "Sets all the parameters at once." };
    if let Some(index) = pen.list(row, Id::unique("preset"), &names, shown, tip) {
        session.try_edit(|tree| tree.graph.apply_preset(names[index]));
    }
}

fn slider(ui: &mut Ui, session: &mut Session, parameter: &Parameter) {
    let socket = &parameter.socket;
    let key = parameter.key();
    let tip = Tip { name: &socket.label, help: &format!("On the command line: --set {key}=VALUE") };
    let height = if socket.kind == SocketType::Vector { 4.0 * FIELD + 3.0 } else { FIELD };
    let id = Id::unique(("parameter", &key));
    if let Some(value) = tall_field(ui, height, |pen, rect| value_widget(pen, rect, id, socket, &parameter.value, tip))
    {
        session.try_edit(|tree| tree.graph.set(&key, value));
    }
}

/// One line of the list that is being arranged.
#[derive(Clone, PartialEq)]
enum Line {
    Heading(String),
    /// By its key.
    Parameter(String),
}

/// Headings and parameters move up and down alike. Each parameter is in the section of the heading above it.
fn arranger(ui: &mut Ui, session: &mut Session, parameters: &[Parameter]) {
    let before = lines_of(session.graph().arranged_sections());
    let mut lines = before.clone();
    for (index, line) in before.iter().enumerate() {
        let label = match line {
            Line::Heading(name) => name.as_str(),
            Line::Parameter(key) => {
                parameters.iter().find(|other| other.key() == *key).map_or("", |other| &other.socket.label)
            }
        };
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                if theme::tool(ui, Icon::ArrowDown, &format!("Move {label} Down"), false).clicked()
                    && index + 1 < lines.len()
                {
                    lines.swap(index, index + 1);
                }
                if theme::tool(ui, Icon::ArrowUp, &format!("Move {label} Up"), false).clicked() && index > 0 {
                    lines.swap(index, index - 1);
                }
                if let Line::Parameter(_) = line {
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ui.add(egui::Label::new(label).truncate())
                    });
                } else if theme::tool(ui, Icon::X, &format!("Remove {label}"), false).clicked() {
                    lines.remove(index);
                } else if let Some(name) = text_field(ui, "Section Name", Id::unique(("section", index)), label, "") {
                    lines[index] = Line::Heading(name.trim().to_owned());
                }
            });
        });
    }
    if ui.button((theme::icon(Icon::Plus), "Add a Section")).accessible_name("Add a Section").clicked() {
        let heading =
            (1..).map(|number| Line::Heading(format!("Section {number}"))).find(|heading| !before.contains(heading));
        lines.extend(heading);
    }
    if lines != before {
        session.edit(|tree| tree.graph.sections = sections_of(lines));
    }
}

fn lines_of(sections: Vec<Section>) -> Vec<Line> {
    let lines = |Section { name, parameters }| {
        let heading = (!String::is_empty(&name)).then_some(Line::Heading(name));
        heading.into_iter().chain(Vec::into_iter(parameters).map(Line::Parameter))
    };
    sections.into_iter().flat_map(lines).collect()
}

fn sections_of(lines: Vec<Line>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut open = Section::default();
    for line in lines {
        match line {
            Line::Heading(name) => {
                sections.push(std::mem::replace(&mut open, Section { name, parameters: Vec::new() }))
            }
            Line::Parameter(key) => open.parameters.push(key),
        }
    }
    sections.push(open);
    sections.retain(|section| *section != Section::default());
    sections
}
