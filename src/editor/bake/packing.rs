//! The Bake dialog's menus for packing maps into the channels of a file.

use eframe::egui::{self, RichText, Ui};
use noiseloom_core::bake::{Channel, Pack};
use noiseloom_core::compile::Target;
use noiseloom_core::graph::{Address, Graph};
use noiseloom_core::material::Map;
use noiseloom_core::nodes::SocketType;

use crate::editor::theme::{self, Icon};

const LETTERS: [&str; 4] = ["R", "G", "B", "A"];

/// One file, as far as the user has filled it in.
pub struct Row {
    name: String,
    channels: [Option<Channel>; 4],
}

fn picture(target: impl Into<Target>, component: Option<usize>) -> Channel {
    Channel::Picture { target: target.into(), component, is_inverted: false }
}

impl Row {
    pub fn of(pack: &Pack) -> Self {
        Self {
            name: pack.name().to_owned(),
            channels: std::array::from_fn(|index| pack.channels().get(index).cloned()),
        }
    }

    /// With red alone it is a grey file. Otherwise a color channel that is left out is 0.
    pub fn pack(&self) -> Result<Pack, String> {
        let count = match self.channels.iter().rposition(Option::is_some) {
            Some(3) => 4,
            Some(1 | 2) => 3,
            _ => 1,
        };
        Pack::new(
            &self.name,
            self.channels[..count].iter().map(|channel| channel.clone().unwrap_or(Channel::Constant(0.0))).collect(),
        )
    }
}

pub fn show(ui: &mut Ui, rows: &mut Vec<Row>, graph: &Graph) {
    let mut number = 0;
    rows.retain_mut(|row| {
        number += 1;
        ui.push_id(number, |ui| show_row(ui, row, graph)).inner
    });
    if ui.button((theme::icon(Icon::Plus), "Add a Packed File")).accessible_name("Add a Packed File").clicked() {
        let [ao, roughness, metallic] = [Map::Ao, Map::Roughness, Map::Metallic].map(|map| Some(picture(map, None)));
        let name = if rows.is_empty() { "packed".to_owned() } else { format!("packed_{}", rows.len() + 1) };
        rows.push(Row { name, channels: [ao, roughness, metallic, None] });
    }
}

/// Gives whether it is to stay.
fn show_row(ui: &mut Ui, row: &mut Row, graph: &Graph) -> bool {
    let heading = ui.horizontal(|ui| {
        let field = egui::TextEdit::singleline(&mut row.name).desired_width(ui.available_width() - 36.0);
        ui.add(field.hint_text("The end of its file's name")).accessible_name("Packed File's Name");
        !theme::tool(ui, Icon::Trash2, "Remove the Packed File", false).clicked()
    });
    let width = ui.available_width() / 2.0 - 54.0;
    for (letters, channels) in LETTERS.chunks(2).zip(row.channels.chunks_mut(2)) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            letters.iter().zip(channels).for_each(|(letter, channel)| show_channel(ui, letter, channel, width, graph));
        });
    }
    heading.inner
}

fn show_channel(ui: &mut Ui, letter: &str, channel: &mut Option<Channel>, width: f32, graph: &Graph) {
    ui.add_sized([12.0, 20.0], egui::Label::new(RichText::new(letter).weak()));
    let list = egui::ComboBox::from_id_salt(letter)
        .selected_text(label_of(channel.as_ref(), graph))
        .width(width)
        .height(360.0);
    let list = ui.allocate_ui(egui::vec2(width, 22.0), |ui| {
        list.truncate().show_ui(ui, |ui| {
            for option in [None].into_iter().chain(options(graph).map(Some)) {
                let label = label_of(option.as_ref(), graph);
                ui.selectable_value(channel, option, label);
            }
        })
    });
    list.inner.response.accessible_name(format!("Channel {letter}"));
    let mut unused = false;
    let is_picture = matches!(channel, Some(Channel::Picture { .. }));
    let is_inverted = if let Some(Channel::Picture { is_inverted, .. }) = channel { is_inverted } else { &mut unused };
    let invert =
        ui.add_enabled_ui(is_picture, |ui| theme::tool(ui, Icon::Contrast, &format!("Invert {letter}"), *is_inverted));
    *is_inverted ^= invert.inner.clicked();
}

/// Black and white, the maps, and the numbers that nodes give.
fn options(graph: &Graph) -> impl Iterator<Item = Channel> {
    let maps = Map::ALL.into_iter().flat_map(|map| match map.components() {
        1 => vec![picture(map, None)],
        count => (0..count).map(|component| picture(map, Some(component))).collect(),
    });
    let outputs = graph.nodes.iter().flat_map(|(id, node)| {
        let ports = graph.root().interface(node).unwrap_or_default().outputs;
        let numbers = ports.into_iter().filter(|port| port.in_use && port.socket.kind == SocketType::Float);
        numbers.map(|port| picture(Address::new(id.clone(), port.key), None))
    });
    [0.0, 1.0].map(Channel::Constant).into_iter().chain(maps).chain(outputs)
}

fn label_of(channel: Option<&Channel>, graph: &Graph) -> String {
    let (target, component) = match channel {
        None => return "Nothing".to_owned(),
        Some(Channel::Constant(0.0)) => return "Black".to_owned(),
        Some(Channel::Constant(1.0)) => return "White".to_owned(),
        Some(Channel::Constant(grey)) => return grey.to_string(),
        Some(Channel::Picture { target, component, .. }) => (target, component),
    };
    let name = match target {
        Target::Map(map) => map.label().to_owned(),
        Target::Output { address, .. } if let Ok(port) = graph.root().output_port(address) => {
            format!("{}: {}", graph.nodes[&address.node].title(), port.socket.label)
        }
        other => other.to_string(),
    };
    component.map_or(name.clone(), |component| format!("{name}: {}", LETTERS[component % 3]))
}
