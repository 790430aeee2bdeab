//! The widgets for a node's settings and inputs, which the canvas and the inspector share.

use eframe::egui::{Align2, Color32, Id, Rect};
use noiseloom_core::graph::{Address, Node, Port, Tree};
use noiseloom_core::nodes::{FileKind, Name, Prominence, Ramp, Setting, SettingKind, Socket, SocketType, Value};

use super::request::{Purpose, Request};
use super::session::Session;
use super::theme::{self, Icon};
use super::widgets::{
    CURVE_HEIGHT, CurveEditor, FIELD, HISTOGRAM_HEIGHT, Histogram, Lines, MarkedHistogram, Marker, Number, Pen,
    RAMP_HEIGHT, ROW, RampEdit, RampEditor, Tip,
};

/// One setting or input of a node.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "most controls are inputs, so a box would save nothing")]
pub enum Control {
    Setting(&'static Setting),
    Input(Port),
    /// That of the node's pattern, with a marker for each input that is one of its values.
    Histogram,
    /// The button that shows or hides the less used sockets.
    More,
}

/// The node that controls are being shown for.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub id: &'a Name,
    pub node: &'a Node,
    /// Tells the canvas's widgets from the inspector's.
    pub place: Id,
    /// Of the values that reach the node, if it shows them.
    pub histogram: Option<&'a Histogram>,
}

impl Control {
    pub fn settings_of(node: &Node) -> impl Iterator<Item = Self> {
        let settings =
            node.declaration().into_iter().flat_map(|declaration| declaration.settings_in_use(node.settings()));
        let has_markers = node.declaration().is_some_and(|kind| kind.inputs.iter().any(|input| input.is_on_histogram));
        let shown = settings.filter(|setting| setting.prominence != Prominence::Hidden);
        shown.map(Self::Setting).chain(has_markers.then_some(Self::Histogram))
    }

    /// Whether there is anything to edit, and not just a name.
    pub fn is_editable(&self, node: &Node) -> bool {
        match self {
            Self::Setting(_) | Self::Histogram | Self::More => true,
            Self::Input(port) => !port.socket.hides_value && !node.links.contains_key(&port.key),
        }
    }

    /// That of its setting or its input.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Setting(setting) => Some(setting.key),
            Self::Input(port) => Some(&port.key),
            Self::Histogram | Self::More => None,
        }
    }

    pub fn is_choice(&self) -> bool {
        matches!(self, Self::Setting(Setting { kind: SettingKind::Choice(_), .. }))
    }

    /// Whether it needs a node of more than the usual width.
    pub fn is_wide(&self) -> bool {
        matches!(
            self,
            Self::Setting(Setting {
                kind: SettingKind::Stops | SettingKind::Curves(_) | SettingKind::Path(FileKind::Image),
                ..
            })
        )
    }

    /// The height of the name that stands above the fields, if one does.
    pub fn heading(&self, node: &Node) -> f32 {
        match self {
            Self::Input(port) if port.socket.kind == SocketType::Vector && self.is_editable(node) => FIELD,
            Self::Setting(Setting { kind: SettingKind::Vector, .. }) => FIELD,
            _ => 0.0,
        }
    }

    /// At scale 1.
    pub fn height(&self, node: &Node) -> f32 {
        match self {
            Self::Setting(Setting { kind: SettingKind::Stops, .. }) => RAMP_HEIGHT,
            Self::Setting(Setting { kind: SettingKind::Curves(_), .. }) => CURVE_HEIGHT,
            Self::Histogram => HISTOGRAM_HEIGHT,
            _ if self.heading(node) > 0.0 => FIELD + 3.0 * (FIELD + 1.0),
            _ => FIELD,
        }
    }

    /// From its top to the next one's.
    pub fn pitch(&self, node: &Node) -> f32 {
        self.height(node) + ROW - FIELD
    }

    /// Draws it, and makes any change that the user asks for.
    pub fn show(&self, pen: &mut Pen<'_>, rect: Rect, subject: Subject<'_>, session: &mut Session) {
        match self {
            Self::More => {
                let name = if subject.node.expanded { "Less" } else { "More" };
                let tip = Tip { name, help: "Shows or hides the sockets that are needed less often." };
                if pen.quiet_button(rect, subject.place.with((subject.id, "more")), tip) {
                    session.edit(|tree| tree.update(subject.id, |node| node.expanded = !node.expanded));
                }
            }
            Self::Histogram => histogram_widget(pen, rect, subject, session),
            Self::Setting(setting @ Setting { kind: SettingKind::Path(kind), .. }) => {
                file_widget(pen, rect, setting, *kind, subject, session);
            }
            Self::Setting(setting @ Setting { kind: SettingKind::Stops, .. }) => {
                ramp_widget(pen, rect, setting, subject, session);
            }
            Self::Setting(setting @ Setting { kind: SettingKind::Strokes, .. }) => {
                let tip = Tip {
                    name: "Draw in the 2D View",
                    help: "Shows the path in the 2D view, where its points can be dragged.",
                };
                if pen.button(rect, subject.place.with((subject.id, setting.key)), tip.name, tip) {
                    session.select([subject.id.clone()]);
                    session.viewed = None;
                    session.request(Request::PreviewActiveNode);
                }
            }
            Self::Setting(setting @ Setting { kind: SettingKind::Text | SettingKind::Lines, .. })
                if !gives_menu(subject.node) =>
            {
                text_widget(pen, rect, setting, subject, session);
            }
            Self::Setting(setting @ Setting { kind: SettingKind::Text, .. }) => {
                let address = Address::new(subject.id.clone(), setting.key);
                let tip = Tip { name: &setting.label, help: setting.help };
                if let Some(item) =
                    menu_widget(pen, rect, subject, session.tree(), &address, subject.node.value_of(setting), tip)
                {
                    session.try_edit(|tree| tree.set_setting(subject.id, setting.key, item));
                }
            }
            Self::Input(port) if port.socket.kind == SocketType::Menu && self.is_editable(subject.node) => {
                let address = Address::new(subject.id.clone(), port.key.clone());
                let tip = Tip { name: port.caption(subject.node), help: port.socket.help };
                if let Some(item) =
                    menu_widget(pen, rect, subject, session.tree(), &address, port.value_in(subject.node), tip)
                {
                    session.try_edit(|tree| tree.set_input(&address, item));
                }
            }
            Self::Setting(setting) => {
                if let Some(value) = setting_widget(pen, rect, setting, subject) {
                    session.try_edit(|tree| tree.set_setting(subject.id, setting.key, value));
                }
            }
            Self::Input(port) if self.is_editable(subject.node) => {
                let id = subject.place.with((subject.id, "input", &port.key));
                let tip = Tip { name: port.caption(subject.node), help: port.socket.help };
                let fitted = port
                    .socket
                    .is_fitted
                    .then(|| session.fitted_scale(subject.id))
                    .flatten()
                    .map(|scale| format!("Scale ({scale} fits)"));
                let tip = fitted.as_ref().map_or(tip, |name| Tip {
                    name,
                    help: "So that the pattern tiles, the Scale in effect is the one in brackets.",
                });
                if let Some(value) = value_widget(pen, rect, id, &port.socket, port.value_in(subject.node), tip) {
                    session.try_edit(|tree| tree.set_input(&Address::new(subject.id.clone(), port.key.clone()), value));
                }
            }
            Self::Input(port) => {
                pen.text(rect, Align2::LEFT_CENTER, port.caption(subject.node), theme::TEXT);
            }
        }
    }
}

fn file_widget(
    pen: &Pen<'_>,
    mut rect: Rect,
    setting: &Setting,
    kind: FileKind,
    subject: Subject<'_>,
    session: &mut Session,
) {
    let id = subject.place.with((subject.id, setting.key));
    let file = std::path::Path::new(subject.node.settings().text(setting.key)).file_name();
    if kind == FileKind::Font && file.is_some() {
        let corner;
        (rect, corner) = rect.split_left_right_at_x(rect.right() - rect.height() - 2.0 * pen.scale);
        let tip = Tip { name: "Use the Built-in Font", help: "Goes back to the font that needs no file." };
        if pen.icon_button(corner.with_min_x(corner.right() - corner.height()), id.with("clear"), Icon::X, tip) {
            session.try_edit(|tree| tree.set_setting(subject.id, setting.key, "".into()));
        }
    }
    let without_file = match kind {
        FileKind::Image => "Open an Image…",
        FileKind::Drawing => "Open an SVG…",
        FileKind::Font => "Font: Inter…",
    };
    let name = file.map_or(without_file.into(), |name| name.to_string_lossy());
    if pen.button(rect, id, &name, Tip { name: &setting.label, help: setting.help }) {
        session.request(Request::PickFile(Purpose::NodeFile(kind, Address::new(subject.id.clone(), setting.key))));
    }
}

fn text_widget(pen: &Pen<'_>, rect: Rect, setting: &Setting, subject: Subject<'_>, session: &mut Session) {
    let id = subject.place.with((subject.id, setting.key));
    let lines = if setting.kind == SettingKind::Lines { Lines::Several } else { Lines::One };
    let text = subject.node.value_of(setting).as_text().unwrap_or_default();
    if let Some(typed) = pen.text_entry(rect, id, text, lines, Tip { name: &setting.label, help: setting.help }) {
        let text = if lines == Lines::One { typed.trim() } else { &typed };
        session.try_edit(|tree| tree.set_setting(subject.id, setting.key, text.into()));
    }
}

fn ramp_widget(pen: &mut Pen<'_>, rect: Rect, setting: &Setting, subject: Subject<'_>, session: &mut Session) {
    let settings = subject.node.settings();
    let editor = RampEditor {
        id: subject.place.with((subject.id, "setting", setting.key)),
        shared: Id::unique(("stop", subject.id)),
        ramp: Ramp::new(settings),
        stops: settings.stops(setting.key),
        histogram: subject.histogram,
    };
    match editor.show(pen, rect) {
        Some(RampEdit::Stops(stops)) => {
            session.try_edit(|tree| tree.set_setting(subject.id, setting.key, stops.into()));
        }
        Some(RampEdit::AskedForPicture) => {
            session.request(Request::PickFile(Purpose::Palette(Address::new(subject.id.clone(), setting.key))));
        }
        None => {}
    }
}

fn histogram_widget(pen: &Pen<'_>, rect: Rect, subject: Subject<'_>, session: &mut Session) {
    let mut ports = session.tree().interface(subject.node).unwrap_or_default().inputs;
    ports.retain(|port| port.socket.is_on_histogram && !subject.node.links.contains_key(&port.key));
    let names: Vec<_> = ports.iter().map(|port| format!("{} Marker", port.socket.label)).collect();
    let markers = ports.iter().zip(&names).map(|(port, name)| Marker {
        value: port.value_in(subject.node).components()[0],
        color: Color32::from_gray((port.socket.default.components()[0] * 255.0) as u8),
        tip: Tip { name, help: port.socket.help },
    });
    let id = subject.place.with((subject.id, "histogram"));
    if let Some((index, value)) =
        (MarkedHistogram { id, histogram: subject.histogram, markers: markers.collect() }).show(pen, rect)
    {
        session
            .try_edit(|tree| tree.set_input(&Address::new(subject.id.clone(), ports[index].key.clone()), value.into()));
    }
}

/// A list of the items of the Menu Switch that this input or setting steers.
fn menu_widget(
    pen: &mut Pen<'_>,
    rect: Rect,
    subject: Subject<'_>,
    tree: Tree<'_>,
    address: &Address,
    value: &Value,
    tip: Tip<'_>,
) -> Option<Value> {
    let items = tree.menu_items(address);
    let labels: Vec<_> = items.iter().map(|item| &**item).collect();
    let chosen =
        value.as_text().filter(|name| !name.is_empty()).or(labels.first().copied()).unwrap_or("No Menu Switch");
    pen.list(rect, subject.place.with(("menu", address)), &labels, chosen, tip).map(|index| labels[index].into())
}

fn setting_widget(pen: &mut Pen<'_>, rect: Rect, setting: &Setting, subject: Subject<'_>) -> Option<Value> {
    let id = subject.place.with((subject.id, "setting", setting.key));
    let value = subject.node.value_of(setting);
    let tip = Tip { name: &setting.label, help: setting.help };
    match &setting.kind {
        SettingKind::Choice(options) => {
            pen.choice(rect, id, options, setting.option(value)?, tip).map(|option| option.id.into())
        }
        SettingKind::Flag => pen.checkbox(rect, id, *value == Value::Flag(true), tip).map(Value::from),
        SettingKind::Number(range) => {
            let number = Number::new(setting.default.as_number()?, range.clone());
            pen.number(rect, id, &setting.label, value.as_number()?, &number, tip).map(Value::from)
        }
        SettingKind::Color => {
            pen.color(rect, id, value.components(), setting.default.components(), tip).map(Value::from)
        }
        SettingKind::Vector => {
            let socket = Socket { slider: -1.0..=1.0, ..Socket::new(SocketType::Vector, setting.default.clone()) };
            value_widget(pen, rect, id, &socket, value, tip)
        }
        SettingKind::Integer(range) => {
            let number = Number {
                whole: true,
                ..Number::within(setting.default.as_number()?, *range.start() as f32..=*range.end() as f32)
            };
            pen.number(rect, id, &setting.label, value.as_number()?, &number, tip).map(Value::from)
        }
        &SettingKind::Curves(set) => {
            let settings = subject.node.settings();
            CurveEditor {
                id,
                shared: Id::unique(("point", subject.id)),
                set,
                settings,
                curves: settings.curves(setting.key, set),
            }
            .show(pen, rect)
            .map(Value::from)
        }
        SettingKind::Text | SettingKind::Lines | SettingKind::Path(_) | SettingKind::Stops | SettingKind::Strokes => {
            None
        }
    }
}

/// Whether a node's text is the item of a menu, and no name that is typed.
fn gives_menu(node: &Node) -> bool {
    node.declaration().is_some_and(|kind| kind.outputs.iter().any(|output| output.kind == SocketType::Menu))
}

pub fn value_widget(
    pen: &mut Pen<'_>,
    rect: Rect,
    id: Id,
    socket: &Socket,
    value: &Value,
    tip: Tip<'_>,
) -> Option<Value> {
    let name = tip.name;
    let mut value = value.components();
    match socket.kind {
        SocketType::Float | SocketType::Int => {
            pen.number(rect, id, name, value[0], &Number::of(socket, 0), tip).map(Value::from)
        }
        SocketType::Bool => pen.checkbox(rect, id, value[0] != 0.0, tip).map(Value::from),
        SocketType::Color => {
            let (label, swatch) = rect.split_left_right_at_fraction(0.58);
            pen.text(label, Align2::LEFT_CENTER, name, theme::TEXT);
            pen.color(swatch, id, value, socket.default.components(), tip).map(Value::from)
        }
        SocketType::Vector => {
            let heading = pen.row(rect, 0);
            pen.text(heading, Align2::LEFT_CENTER, name, theme::TEXT);
            let mut changed = false;
            for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
                let field = heading.translate([0.0, (FIELD + axis as f32 * (FIELD + 1.0)) * pen.scale].into());
                let tip = Tip { name: &format!("{name} {letter}"), ..tip };
                if let Some(new) = pen.number(field, id.with(axis), letter, value[axis], &Number::of(socket, axis), tip)
                {
                    value[axis] = new;
                    changed = true;
                }
            }
            changed.then(|| value.into())
        }
        _ => None,
    }
}
