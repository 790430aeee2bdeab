//! The value of a setting or of an unlinked input, as a graph file holds it.

use serde::{Deserialize, Serialize};

use super::{Choice, ChoiceInfo, SocketType};

/// One color of a Color Ramp.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    pub position: f32,
    #[serde(deserialize_with = "with_or_without_alpha")]
    pub color: [f32; 4],
}

fn with_or_without_alpha<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<[f32; 4], D::Error> {
    Value::deserialize(deserializer)?.as_color().ok_or_else(|| serde::de::Error::custom("not a color"))
}

/// How a curve passes through a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Handle {
    #[default]
    Auto,
    AutoClamped,
    Vector,
}

impl Choice for Handle {
    const ALL: &[Self] = &[Self::Auto, Self::AutoClamped, Self::Vector];
    const INFO: &[ChoiceInfo] = &[
        ChoiceInfo { id: "AUTO", label: "Auto" },
        ChoiceInfo { id: "AUTO_CLAMPED", label: "Clamped" },
        ChoiceInfo { id: "VECTOR", label: "Vector" },
    ];
}

impl Serialize for Handle {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.info().id.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_id(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("not a handle type"))
    }
}

/// One point of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CurvePoint {
    pub x: f32,
    pub y: f32,
    #[serde(default)]
    pub handle_type: Handle,
}

/// A value is read by its shape alone. Whether it suits its place is checked apart from that,
/// so that a file with mistakes opens with nothing lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    /// A whole number with more digits than an `f32` keeps. As a seed, all of them count.
    #[serde(deserialize_with = "too_long_for_f32")]
    Whole(i128),
    Number(f32),
    Text(String),
    /// A vector, or a color without alpha.
    Triple([f32; 3]),
    Color([f32; 4]),
    Stops(Vec<Stop>),
    Curves(Vec<Vec<CurvePoint>>),
    /// Anything else. It suits no place, and is saved as it was read.
    Unreadable(serde_json::Value),
}

fn too_long_for_f32<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<i128, D::Error> {
    let number = serde_json::Number::deserialize(deserializer)?;
    // One that is written with a point or an exponent has all its digits only up to 2⁵³.
    let exact_float = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() <= 2f64.powi(53));
    let whole = number.as_i128().or(exact_float.map(|float| float as i128));
    match whole.map(Value::whole) {
        Some(Value::Whole(whole)) => Ok(whole),
        _ => Err(serde::de::Error::custom("an f32 will do")),
    }
}

/// The weights with which Blender turns a constant color into a number, before Cycles sees it.
pub const CONSTANT_LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];

impl Value {
    /// A whole number, with all of its digits.
    pub fn whole(whole: i128) -> Self {
        let rounded = Self::Number(whole as f32);
        if rounded.as_whole() == Some(whole) { rounded } else { Self::Whole(whole) }
    }

    pub fn as_number(&self) -> Option<f32> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Whole(whole) => Some(whole as f32),
            _ => None,
        }
    }

    /// The whole number as a file spells it. For a large `f32` those are its fewest digits, and then zeros.
    pub fn as_whole(&self) -> Option<i128> {
        match *self {
            Self::Number(number) if number.fract() == 0.0 => number.to_string().parse().ok(),
            Self::Whole(whole) => Some(whole),
            _ => None,
        }
    }

    /// Whether it reads like a color from a paint program, with channels from 0 to 255.
    pub fn is_like_8_bit_color(&self) -> bool {
        /// Up to this, whole numbers are more likely meant as a bright linear color.
        const BRIGHTEST: f32 = 10.0;
        let is_byte = |channel: &f32| channel.fract() == 0.0 && (0.0..=255.0).contains(channel);
        let channels = self.components();
        self.as_color().is_some() && channels.iter().all(is_byte) && channels.iter().any(|&channel| channel > BRIGHTEST)
    }

    /// What a link from a socket of one type to one of another would make of it. None unless both hold numbers.
    pub fn converted(&self, from: SocketType, to: SocketType) -> Option<Self> {
        use SocketType::{Color, Float, Vector};
        let components = glam::Vec3::from(self.components());
        match (from, to) {
            _ if !from.accepts(self) => None,
            (Vector, Float) => Some((components.element_sum() / 3.0).into()),
            (Color, Float) => Some(components.dot(CONSTANT_LUMINANCE.into()).into()),
            (Float | Vector | Color, Vector | Color) => Some(components.to_array().into()),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_color(&self) -> Option<[f32; 4]> {
        match *self {
            Self::Triple([red, green, blue]) => Some([red, green, blue, 1.0]),
            Self::Color(color) => Some(color),
            _ => None,
        }
    }

    /// The three numbers that the value stands for on a socket. One number stands for three alike.
    pub fn components(&self) -> [f32; 3] {
        match *self {
            Self::Flag(flag) => [f32::from(flag); 3],
            Self::Number(number) => [number; 3],
            Self::Whole(whole) => [whole as f32; 3],
            Self::Triple([x, y, z]) | Self::Color([x, y, z, _]) => [x, y, z],
            _ => [0.0; 3],
        }
    }

    /// Whether every number in it is one that JSON can hold.
    pub fn is_finite(&self) -> bool {
        let finite = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
        match self {
            Self::Color(color) => finite(color),
            Self::Stops(stops) => stops.iter().all(|stop| stop.position.is_finite() && finite(&stop.color)),
            Self::Curves(curves) => curves.iter().flatten().all(|point| finite(&[point.x, point.y])),
            other => finite(&other.components()),
        }
    }
}

macro_rules! value_from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from! {
    bool => Flag,
    f32 => Number,
    &str => Text,
    [f32; 3] => Triple,
    [f32; 4] => Color,
    Vec<Stop> => Stops,
    Vec<Vec<CurvePoint>> => Curves,
}
