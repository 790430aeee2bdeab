//! The inspector's controls for exposing an input as a parameter.

use eframe::egui::{Id, Rect, Ui};
use noiseloom_core::graph::{Address, Exposure, Node};
use noiseloom_core::nodes::SocketType;

use super::rows::{field, labelled};
use super::session::Session;
use super::theme::{self, Icon};
use super::widgets::{Number, Pen, Tip, text_field};

/// The button that exposes an input, under a name that no other parameter has, or stops exposing it.
pub fn pin(pen: &Pen<'_>, rect: Rect, session: &mut Session, node: &Node, input: &Address, label: &str) {
    let is_exposed = node.exposed.contains_key(&input.socket);
    let tip = Tip {
        name: &format!("Expose {label}"),
        help: "Makes it a parameter of the material, which --set can name too.",
    };
    if pen.icon_button(rect, Id::unique(("pin", input)), Icon::Pin, tip) {
        let taken: Vec<_> =
            session.graph().parameters().into_iter().map(|parameter| parameter.socket.label.to_lowercase()).collect();
        let wish = node.label.as_ref().map_or(label.to_owned(), |owner| format!("{owner} {label}"));
        let mut names = std::iter::once(wish.clone()).chain((2..).map(|number| format!("{wish} {number}")));
        let name = names.find(|name| !taken.contains(&name.to_lowercase())).filter(|_| !is_exposed);
        session.try_edit(|tree| {
            tree.expose(input, name.map(|name| Exposure { name, min: None, max: None, whole: false }))
        });
    }
    if is_exposed {
        pen.icon(rect, Icon::Pin, theme::SELECTED);
    }
}

/// The name and range of an input, if it is exposed.
pub fn details(ui: &mut Ui, session: &mut Session, node: &Node, input: &Address) {
    let Some((exposure, (socket, _))) =
        node.exposed.get(&input.socket).zip(session.tree().exposable(node, &input.socket))
    else {
        return;
    };
    let id = Id::unique(("exposure", input));
    let mut edited = exposure.clone();
    ui.indent(id, |ui| {
        edited.name = labelled(ui, "Exposed as", |ui| text_field(ui, "Parameter Name", id, &exposure.name, ""))
            .unwrap_or(exposure.name.clone());
        if socket.kind == SocketType::Float {
            let tip =
                Tip { name: "Whole Numbers", help: "Keeps the parameter's slider to whole numbers, as for a count." };
            edited.whole = field(ui, |pen, rect| pen.checkbox(rect, id.with("whole"), exposure.whole, tip))
                .unwrap_or(exposure.whole);
        }
        if matches!(socket.kind, SocketType::Float | SocketType::Int | SocketType::Vector) {
            field(ui, |pen, rect| {
                let (left, right) = rect.split_left_right_at_fraction(0.5);
                let ends = [
                    (left, "Min", &mut edited.min, *socket.slider.start()),
                    (right, "Max", &mut edited.max, *socket.slider.end()),
                ];
                for (rect, name, end, default) in ends {
                    let number = Number { default, remark: None, ..Number::of(&socket, 0) };
                    let tip = Tip { name, help: "An end of the parameter's slider." };
                    *end = pen
                        .number(
                            rect.shrink2([1.0, 0.0].into()),
                            id.with(name),
                            name,
                            end.unwrap_or(default),
                            &number,
                            tip,
                        )
                        .or(*end);
                }
            });
        }
    });
    if edited != *exposure {
        session.try_edit(|tree| tree.expose(input, Some(edited)));
    }
}
