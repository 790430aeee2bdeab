//! The declaration of an input or an output.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Settings, Value, title_case};

/// An id or a key. Cheap to copy, since every undo step and worker holds the same ones.
pub type Name = Arc<str>;

/// What travels on a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SocketType {
    Float,
    Int,
    Bool,
    Vector,
    Color,
    Shader,
    /// The name of one of a Menu Switch's items.
    Menu,
    /// Several named values on one link.
    Bundle,
    /// Nodes that are run elsewhere, with other inputs.
    Closure,
    /// It ties the two ends of a zone together.
    #[serde(skip)]
    Zone,
    /// An attribute's name. It is kept for Blender, and has no effect.
    #[serde(skip)]
    Text,
}

impl SocketType {
    /// Whether an output of this type can be linked to an input of the other. Numbers also go into a shader, as a glow.
    pub fn converts_to(self, input: Self) -> bool {
        self == input || self.is_numeric() && (input.is_numeric() || matches!(input, Self::Shader | Self::Text))
    }

    /// Whether it has a value at each point, and so can be baked and previewed.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Float | Self::Int | Self::Bool | Self::Vector | Self::Color)
    }

    /// Whether an input of this type has no value of its own.
    pub fn needs_link(self) -> bool {
        matches!(self, Self::Shader | Self::Bundle | Self::Closure | Self::Zone)
    }

    /// What messages call it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Why an output of this type cannot be linked to an input of the other.
    pub fn mismatch(self, input: Self) -> String {
        match self.is_numeric() {
            true => format!("a {0} input takes only a {0}", input.name()),
            false => format!("a {0} can only go into a {0} input", self.name()),
        }
    }

    pub fn accepts(self, value: &Value) -> bool {
        value.is_finite()
            && match (self, value) {
                (Self::Int, Value::Number(number)) => number.fract() == 0.0,
                (Self::Int | Self::Float, Value::Whole(_)) => true,
                (Self::Text | Self::Menu, Value::Text(_))
                | (Self::Float, Value::Number(_))
                | (Self::Bool, Value::Flag(_)) => true,
                (Self::Vector | Self::Color, Value::Triple(_)) | (Self::Color, Value::Color(_)) => true,
                _ => false,
            }
    }

    /// What [`SocketType::accepts`], for messages.
    pub fn expectation(self) -> &'static str {
        match self {
            Self::Float => "a number, such as 0.5",
            Self::Int => "a whole number",
            Self::Bool => "true or false",
            Self::Vector => "three numbers, as in [1, 0, 0.5]",
            Self::Color => "three or four numbers, as in [0.8, 0.2, 0.1]",
            Self::Text | Self::Menu => "text in quotes",
            Self::Shader | Self::Bundle | Self::Closure | Self::Zone => "a link, and no value",
        }
    }

    pub fn zero(self) -> Value {
        match self {
            Self::Bool => false.into(),
            Self::Menu => "".into(),
            Self::Vector | Self::Color => [0.0; 3].into(),
            _ => 0.0.into(),
        }
    }
}

/// How a number is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Plain,
    /// Kept in radians and shown in degrees.
    Angle,
}

/// An input or output of a node.
#[derive(Clone)]
pub struct Socket {
    pub label: Name,
    /// Its key in files, which gets a number if an earlier socket has the same. Once released, it never changes.
    pub stem: Name,
    pub help: &'static str,
    pub kind: SocketType,
    pub default: Value,
    /// The input has no value of its own: a stored one has no effect.
    pub link_only: bool,
    /// The editor offers no field for the value.
    pub hides_value: bool,
    /// Shown on the canvas only while it is linked or changed, or its node is expanded.
    pub advanced: bool,
    /// It is the Scale that Seamless rounds, so the editor shows the one in effect beside it.
    pub is_fitted: bool,
    /// The editor shows a histogram of the values that reach it.
    pub has_histogram: bool,
    /// The editor shows its value as a marker on that histogram, which can be dragged.
    pub is_on_histogram: bool,
    /// It is read on a copy of a stamp, and so sees a surface that the Displacement has not tilted.
    pub is_stamp: bool,
    /// It sees the surface as the node's own Displacement has tilted it.
    pub is_displaced: bool,
    pub unit: Unit,
    /// The range that the slider spans. Dragging can go on as far as `limits`.
    pub slider: RangeInclusive<f32>,
    /// Where dragging stops. Typed values and files may go beyond.
    pub limits: RangeInclusive<f32>,
    /// Whether a muted node passes this input to the output with the given index.
    pub passes: fn(Settings<'_>, usize) -> bool,
    /// A name that says more than the label under these settings.
    pub caption: fn(Settings<'_>) -> Option<&'static str>,
    /// A few words on what a value amounts to.
    pub remark: Option<fn(f32) -> String>,
}

impl Socket {
    pub fn new(kind: SocketType, default: impl Into<Value>) -> Self {
        Self {
            label: Name::default(),
            stem: Name::default(),
            help: "",
            kind,
            default: default.into(),
            link_only: false,
            hides_value: false,
            advanced: false,
            is_fitted: false,
            has_histogram: false,
            is_on_histogram: false,
            is_stamp: false,
            is_displaced: false,
            unit: Unit::Plain,
            slider: 0.0..=1.0,
            limits: f32::MIN..=f32::MAX,
            passes: |_, _| false,
            caption: |_| None,
            remark: None,
        }
    }

    pub(crate) fn output(kind: SocketType) -> Self {
        Self::new(kind, kind.zero())
    }

    pub(crate) fn float(default: f32) -> Self {
        Self::new(SocketType::Float, default)
    }

    /// A number that is meant to lie between 0 and 1.
    pub(crate) fn factor(default: f32) -> Self {
        Self::float(default).range(0.0, 1.0)
    }

    pub(crate) fn whole(default: i16) -> Self {
        Self::new(SocketType::Int, f32::from(default))
    }

    pub(crate) fn text(default: &str) -> Self {
        Self::new(SocketType::Text, default).link_only()
    }

    pub(crate) fn flag(default: bool) -> Self {
        Self::new(SocketType::Bool, default)
    }

    pub(crate) fn vector(default: [f32; 3]) -> Self {
        Self::new(SocketType::Vector, default).slider(-2.0, 2.0)
    }

    pub(crate) fn color(default: [f32; 3]) -> Self {
        Self::new(SocketType::Color, default)
    }

    pub(crate) fn shader() -> Self {
        Self::new(SocketType::Shader, 0.0).link_only()
    }

    pub(crate) fn menu() -> Self {
        Self::output(SocketType::Menu)
    }

    pub(crate) fn bundle() -> Self {
        Self::output(SocketType::Bundle).link_only()
    }

    pub(crate) fn closure() -> Self {
        Self::output(SocketType::Closure).link_only()
    }

    pub(crate) fn zone() -> Self {
        Self::output(SocketType::Zone).link_only()
    }

    /// A vector that stands for the Generated coordinates while it is unlinked.
    pub(crate) fn coordinates() -> Self {
        Self::linked_vector()
    }

    /// A vector that stands for the shading normal while it is unlinked.
    pub(crate) fn normal() -> Self {
        Self::linked_vector()
    }

    pub(crate) fn linked_vector() -> Self {
        Self::vector([0.0; 3]).link_only()
    }

    pub(crate) fn linked_float(default: f32) -> Self {
        Self::float(default).link_only()
    }

    pub(crate) fn named(self, name: &str, help: &'static str) -> Self {
        Self { help: help.trim_ascii(), ..self }.key(name)
    }

    /// For a socket whose key is not its name in the declaration. Its label follows, unless it is given one afterwards.
    pub(crate) fn key(self, key: &str) -> Self {
        Self { stem: key.into(), ..self }.label(&title_case(key))
    }

    pub(crate) fn label(self, label: &str) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(crate) fn fitted_to_tile(self) -> Self {
        Self { is_fitted: true, ..self }
    }

    pub(crate) fn with_histogram(self) -> Self {
        Self { has_histogram: true, ..self }
    }

    pub(crate) fn on_histogram(self) -> Self {
        Self { is_on_histogram: true, ..self }
    }

    /// For an input that is read as a vector, and shown and converted as a color.
    pub(crate) fn colored(self) -> Self {
        Self { kind: SocketType::Color, ..self }
    }

    pub(crate) fn displaced(self) -> Self {
        Self { is_displaced: true, ..self }
    }

    pub(crate) fn stamp(self) -> Self {
        Self { is_stamp: true, ..self }
    }

    pub(crate) fn link_only(self) -> Self {
        Self { link_only: true, ..self }.hide_value()
    }

    pub(crate) fn hide_value(self) -> Self {
        Self { hides_value: true, ..self }
    }

    pub(crate) fn advanced(self) -> Self {
        Self { advanced: true, ..self }
    }

    pub(crate) fn angle(self) -> Self {
        Self { unit: Unit::Angle, ..self }.slider(-std::f32::consts::PI, std::f32::consts::PI)
    }

    pub(crate) fn slider(self, low: f32, high: f32) -> Self {
        Self { slider: low..=high, ..self }
    }

    /// A slider that starts at 0 and cannot be dragged below it.
    pub(crate) fn positive(self, high: f32) -> Self {
        Self { limits: 0.0..=f32::MAX, ..self }.slider(0.0, high)
    }

    /// A slider that cannot be dragged past either end.
    pub(crate) fn range(self, low: f32, high: f32) -> Self {
        Self { limits: low..=high, ..self }.slider(low, high)
    }

    pub(crate) fn passes(self) -> Self {
        self.passes_if(|_, _| true)
    }

    pub(crate) fn passes_if(self, passes: fn(Settings<'_>, usize) -> bool) -> Self {
        Self { passes, ..self }
    }

    pub(crate) fn caption(self, caption: fn(Settings<'_>) -> Option<&'static str>) -> Self {
        Self { caption, ..self }
    }

    pub(crate) fn remark(self, remark: fn(f32) -> String) -> Self {
        Self { remark: Some(remark), ..self }
    }
}
