//! The declaration of a setting, and typed access to a node's values for its settings.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{CurvePoint, Handle, Name, SocketType, Stop, Value, title_case};

/// One option of a setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChoiceInfo {
    /// Blender's identifier, as files hold it.
    pub id: &'static str,
    pub label: &'static str,
}

/// An enum whose variants are the options of a setting.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[Self];
    /// In the order of [`Choice::ALL`].
    const INFO: &[ChoiceInfo];

    fn info(self) -> ChoiceInfo {
        Self::INFO[Self::ALL.iter().position(|&option| option == self).unwrap_or_default()]
    }

    fn from_id(id: &str) -> Option<Self> {
        Self::INFO.iter().position(|option| option.id.eq_ignore_ascii_case(id)).map(|index| Self::ALL[index])
    }
}

/// The values that a setting can take.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingKind {
    Choice(&'static [ChoiceInfo]),
    Flag,
    /// Any number; the slider spans the range.
    Number(RangeInclusive<f32>),
    Color,
    Vector,
    Stops,
    Text,
    /// Text of any number of lines.
    Lines,
    Integer(RangeInclusive<i32>),
    /// A file. It is absolute in memory, and saved relative to the graph.
    Path(FileKind),
    Curves(CurveSet),
    /// Lines through points of the UV square. They are held as curves are, but in the order that they are drawn in.
    Strokes,
}

/// What a node reads from a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Image,
    Drawing,
    Font,
}

impl FileKind {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Image => crate::raster::EXTENSIONS,
            Self::Drawing => &["svg"],
            Self::Font => &["ttf", "otf", "ttc"],
        }
    }
}

/// The points of all the strokes of one node.
pub const MAX_STROKE_POINTS: usize = 256;

fn are_drawable(strokes: &[Vec<CurvePoint>]) -> bool {
    strokes.iter().all(|stroke| !stroke.is_empty())
        && (1..=MAX_STROKE_POINTS).contains(&strokes.iter().flatten().count())
}

/// A wave across the tile.
fn default_strokes() -> Vec<Vec<CurvePoint>> {
    let point = |(x, y)| CurvePoint { x, y, handle_type: Handle::Auto };
    vec![[(0.15, 0.3), (0.35, 0.7), (0.65, 0.3), (0.85, 0.7)].map(point).to_vec()]
}

/// The curves that a node has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurveSet {
    pub channels: &'static [&'static str],
    /// Each starts as the diagonal from (low, low) to (1, 1).
    pub low: f32,
}

pub const MAX_CURVE_POINTS: usize = 256;

impl CurveSet {
    fn diagonals(self) -> Vec<Vec<CurvePoint>> {
        vec![
            [self.low, 1.0].map(|at| CurvePoint { x: at, y: at, handle_type: Handle::Auto }).to_vec();
            self.channels.len()
        ]
    }

    fn accepts(self, curves: &[Vec<CurvePoint>]) -> bool {
        curves.len() == self.channels.len()
            && curves.iter().all(|points| (2..=MAX_CURVE_POINTS).contains(&points.len()))
    }
}

/// How a setting's options show in the search and in the node's header.
#[derive(Clone, Copy, PartialEq)]
pub enum Prominence {
    /// Kept for Blender's sake, and not shown.
    Hidden,
    Ordinary,
    /// Each option can be searched for.
    Searchable,
    /// Each option can be searched for, and the chosen one is the node's title.
    Title,
}

/// A property of a node that cannot be linked.
pub struct Setting {
    pub key: &'static str,
    pub label: String,
    pub help: &'static str,
    pub kind: SettingKind,
    pub default: Value,
    pub prominence: Prominence,
    /// Another setting and the option that it must have for this one to count.
    pub needs: Option<(&'static str, &'static str)>,
}

/// Blender's limit.
pub const MAX_STOPS: usize = 32;

const DEFAULT_STOPS: [Stop; 2] =
    [Stop { position: 0.0, color: [0.0, 0.0, 0.0, 1.0] }, Stop { position: 1.0, color: [1.0; 4] }];

impl Setting {
    fn new(kind: SettingKind, default: impl Into<Value>) -> Self {
        Self {
            key: "",
            label: String::new(),
            help: "",
            kind,
            default: default.into(),
            prominence: Prominence::Ordinary,
            needs: None,
        }
    }

    pub(crate) fn choice<C: Choice>(default: C) -> Self {
        Self::new(SettingKind::Choice(C::INFO), default.info().id)
    }

    pub(crate) fn flag(default: bool) -> Self {
        Self::new(SettingKind::Flag, default)
    }

    pub(crate) fn number(default: f32) -> Self {
        Self::new(SettingKind::Number(0.0..=1.0), default)
    }

    pub(crate) fn color(default: [f32; 3]) -> Self {
        Self::new(SettingKind::Color, default)
    }

    pub(crate) fn vector(default: [f32; 3]) -> Self {
        Self::new(SettingKind::Vector, default)
    }

    pub(crate) fn text() -> Self {
        Self::new(SettingKind::Text, "")
    }

    pub(crate) fn lines(default: &str) -> Self {
        Self::new(SettingKind::Lines, default)
    }

    pub(crate) fn path(kind: FileKind) -> Self {
        Self::new(SettingKind::Path(kind), "")
    }

    pub(crate) fn strokes() -> Self {
        Self::new(SettingKind::Strokes, default_strokes())
    }

    pub(crate) fn integer(default: i32) -> Self {
        Self::new(SettingKind::Integer(0..=i32::MAX), default as f32)
    }

    pub(crate) fn whole_range(self, low: i32, high: i32) -> Self {
        Self { kind: SettingKind::Integer(low..=high), ..self }
    }

    pub(crate) fn range(self, low: f32, high: f32) -> Self {
        Self { kind: SettingKind::Number(low..=high), ..self }
    }

    pub(crate) fn curves(set: CurveSet) -> Self {
        Self::new(SettingKind::Curves(set), set.diagonals())
    }

    pub(crate) fn stops() -> Self {
        Self::new(SettingKind::Stops, DEFAULT_STOPS.to_vec())
    }

    pub(crate) fn named(self, key: &'static str, help: &'static str) -> Self {
        Self { key, label: title_case(key), help: help.trim_ascii(), ..self }
    }

    pub(crate) fn label(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }

    pub(crate) fn hidden(self) -> Self {
        Self { prominence: Prominence::Hidden, ..self }
    }

    pub(crate) fn searchable(self) -> Self {
        Self { prominence: Prominence::Searchable, ..self }
    }

    pub(crate) fn title(self) -> Self {
        Self { prominence: Prominence::Title, ..self }
    }

    pub(crate) fn needs(self, key: &'static str, option: impl Choice) -> Self {
        Self { needs: Some((key, option.info().id)), ..self }
    }

    /// The option that `value` names, in any letter case.
    pub fn option(&self, value: &Value) -> Option<ChoiceInfo> {
        let SettingKind::Choice(options) = self.kind else { return None };
        options.iter().copied().find(|option| value.as_text().is_some_and(|id| option.id.eq_ignore_ascii_case(id)))
    }

    pub fn accepts(&self, value: &Value) -> bool {
        value.is_finite()
            && match (&self.kind, value) {
                (SettingKind::Choice(_), _) => self.option(value).is_some(),
                (SettingKind::Flag, Value::Flag(_)) | (SettingKind::Number(_), Value::Number(_) | Value::Whole(_)) => {
                    true
                }
                (SettingKind::Text | SettingKind::Lines | SettingKind::Path(_), Value::Text(_)) => true,
                (SettingKind::Strokes, Value::Curves(strokes)) => are_drawable(strokes),
                (SettingKind::Integer(range), Value::Number(number)) => {
                    number.fract() == 0.0 && range.contains(&(*number as i32))
                }
                (SettingKind::Integer(range), Value::Whole(whole)) => {
                    i32::try_from(*whole).is_ok_and(|whole| range.contains(&whole))
                }
                (SettingKind::Curves(set), Value::Curves(curves)) => set.accepts(curves),
                (SettingKind::Color | SettingKind::Vector, _) => value.as_color().is_some(),
                (SettingKind::Stops, Value::Stops(stops)) => are_usable(stops),
                _ => false,
            }
    }

    /// What [`Setting::accepts`], for messages.
    pub fn expectation(&self) -> String {
        match &self.kind {
            SettingKind::Choice(options) => {
                format!("one of {}", options.iter().map(|option| option.id).collect::<Vec<_>>().join(", "))
            }
            SettingKind::Flag => SocketType::Bool.expectation().into(),
            SettingKind::Number(_) => SocketType::Float.expectation().into(),
            SettingKind::Color => SocketType::Color.expectation().into(),
            SettingKind::Vector => SocketType::Vector.expectation().into(),
            SettingKind::Integer(range) => format!("a whole number from {} to {}", range.start(), range.end()),
            SettingKind::Curves(set) => {
                let example = r#"[{"x": 0, "y": 0}, {"x": 1, "y": 1, "handle_type": "VECTOR"}]"#;
                format!(
                    "a list of {} curves of 2 to {MAX_CURVE_POINTS} points, each as in {example}",
                    set.channels.len()
                )
            }
            SettingKind::Strokes => {
                let example = r#"[[{"x": 0.2, "y": 0.5}, {"x": 0.8, "y": 0.5, "handle_type": "VECTOR"}]]"#;
                format!("a list of strokes with 1 to {MAX_STROKE_POINTS} points in all, as in {example}")
            }
            SettingKind::Text | SettingKind::Lines | SettingKind::Path(_) => "text in quotes".into(),
            SettingKind::Stops => {
                format!(
                    r#"a list of 1 to {MAX_STOPS} stops with positions from 0 to 1, as in [{{"position": 0.5, "color": [1, 0, 0]}}]"#
                )
            }
        }
    }
}

fn are_usable(stops: &[Stop]) -> bool {
    (1..=MAX_STOPS).contains(&stops.len()) && stops.iter().all(|stop| (0.0..=1.0).contains(&stop.position))
}

/// A node's stored settings. One that is missing or faulty reads as its default.
#[derive(Clone, Copy)]
pub struct Settings<'a>(pub &'a BTreeMap<Name, Value>);

impl<'a> Settings<'a> {
    pub fn text(self, key: &str) -> &'a str {
        self.0.get(key).and_then(Value::as_text).unwrap_or_default()
    }

    pub fn lines(self, key: &str, default: &'a str) -> &'a str {
        self.0.get(key).and_then(Value::as_text).unwrap_or(default)
    }

    pub fn path(self, key: &str, _: FileKind) -> &'a str {
        self.text(key)
    }

    pub fn strokes(self, key: &str) -> Vec<Vec<CurvePoint>> {
        match self.0.get(key) {
            Some(Value::Curves(strokes)) if are_drawable(strokes) => strokes.clone(),
            _ => default_strokes(),
        }
    }

    pub fn integer(self, key: &str, default: i32) -> i32 {
        self.number(key, default as f32) as i32
    }

    pub fn curves(self, key: &str, set: CurveSet) -> Vec<Vec<CurvePoint>> {
        match self.0.get(key) {
            Some(Value::Curves(curves)) if set.accepts(curves) => curves.clone(),
            _ => set.diagonals(),
        }
    }

    pub fn choice<C: Choice>(self, key: &str, default: C) -> C {
        self.0.get(key).and_then(Value::as_text).and_then(C::from_id).unwrap_or(default)
    }

    pub fn flag(self, key: &str, default: bool) -> bool {
        if let Some(&Value::Flag(flag)) = self.0.get(key) { flag } else { default }
    }

    pub fn number(self, key: &str, default: f32) -> f32 {
        self.0.get(key).and_then(Value::as_number).unwrap_or(default)
    }

    pub fn color(self, key: &str, default: [f32; 3]) -> [f32; 3] {
        self.0.get(key).filter(|value| value.as_color().is_some()).map_or(default, Value::components)
    }

    pub fn vector(self, key: &str, default: [f32; 3]) -> [f32; 3] {
        self.color(key, default)
    }

    /// In the order that they were stored in, which need not be that of their positions.
    pub fn stops(self, key: &str) -> Vec<Stop> {
        match self.0.get(key) {
            Some(Value::Stops(stops)) if are_usable(stops) => stops.clone(),
            _ => DEFAULT_STOPS.to_vec(),
        }
    }
}
