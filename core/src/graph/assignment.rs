//! Setting a parameter, an input or a setting by name, as `--set` does.

use std::path::Path;

use super::{Address, EditError, Graph, Parameter, advice, json};
use crate::files::{Grant, Use, expand_home};
use crate::kernels::color::linear_from_srgb;
use crate::nodes::{SettingKind, SocketType, Value};

/// How typed text is read.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Color,
    Path,
    Text,
    Other,
}

impl Graph {
    /// Sets the parameter that has this name, or else the input or setting that it names as `ID.INPUT`.
    ///
    /// A parameter keeps to its range. A file that is named here is the caller's choice, so the graph may read it.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), EditError> {
        if let Some(parameter) = self.parameter(name) {
            check_range(&parameter, &value)?;
            return (parameter.inputs.iter())
                .try_for_each(|(group, input)| self.edit(group.as_deref()).force(input, value.clone()));
        }
        if !name.contains('.') {
            let keys: Vec<_> = self.parameters().iter().map(Parameter::key).collect();
            let advice = advice(name, keys.iter().map(String::as_str));
            return Err(EditError(format!(
                "there is no parameter {name:?}; {advice}. Any other input is named as in noise.scale"
            )));
        }
        self.edit(None).force(&name.into(), value.clone())?;
        if let Some(path) = value.as_text().filter(|path| !path.is_empty() && self.expected(name) == Expected::Path) {
            self.origin.access.grant(Grant::new(Path::new(path), Use::Read));
        }
        Ok(())
    }

    /// [`Graph::set`], with the value as it is typed: `8`, `1,0,0.5`, `#ff8800`, `true`, `MULTIPLY`, a path or JSON.
    pub fn set_from_text(&mut self, name: &str, text: &str) -> Result<(), EditError> {
        let value = match self.expected(name) {
            Expected::Color => color(name, text.trim())?,
            Expected::Path => {
                let path = serde_json::from_str(text).unwrap_or_else(|_| text.to_owned());
                (*expand_home(Path::new(&path)).to_string_lossy()).into()
            }
            Expected::Text => serde_json::from_str::<String>(text).as_deref().unwrap_or(text).into(),
            Expected::Other => plain_value(text),
        };
        self.set(name, value)
    }

    fn expected(&self, name: &str) -> Expected {
        let of_socket = |kind| if kind == SocketType::Color { Expected::Color } else { Expected::Other };
        if let Some(parameter) = self.parameter(name) {
            return of_socket(parameter.socket.kind);
        }
        let address = Address::from(name);
        if let Ok(port) = self.root().input_port(&address) {
            return of_socket(port.socket.kind);
        }
        let setting = self.root().node(&address.node).and_then(|node| node.declaration()?.setting(&address.socket));
        match setting.map(|setting| &setting.kind) {
            Some(SettingKind::Color) => Expected::Color,
            Some(SettingKind::Path(_)) => Expected::Path,
            Some(SettingKind::Lines) => Expected::Text,
            _ => Expected::Other,
        }
    }
}

fn plain_value(text: &str) -> Value {
    if let Some(whole) = text.trim().parse().ok().filter(|&whole| whole != 0) {
        return Value::whole(whole);
    }
    let numbers: Result<Vec<f32>, _> =
        text.trim_matches(['[', ']', ' ']).split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[number]) => number.into(),
        Ok(&[x, y, z]) => [x, y, z].into(),
        Ok(&[red, green, blue, alpha]) => [red, green, blue, alpha].into(),
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}

fn color(name: &str, text: &str) -> Result<Value, EditError> {
    if let Some(digits) = text.strip_prefix('#') {
        return hex_color(digits).ok_or_else(|| {
            EditError(format!("{name} cannot be {text}; a hex color has 3, 6 or 8 digits, as in #ff8800"))
        });
    }
    let value = plain_value(text);
    if value.is_like_8_bit_color() && !text.contains('.') {
        let [red, green, blue] = value.components().map(|channel| channel as u8);
        return Err(EditError(format!(
            "{name} cannot be {text}; a color's numbers are linear and run from 0 to 1. For that color from a paint \
             program write #{red:02x}{green:02x}{blue:02x}, or for one that bright {red}.0,{green}.0,{blue}.0"
        )));
    }
    Ok(value)
}

/// As in CSS, the color is in sRGB and the alpha is linear.
fn hex_color(digits: &str) -> Option<Value> {
    let digits: Vec<u8> = digits.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    let bytes: Vec<u8> = match digits.len() {
        3 => digits.iter().map(|digit| digit * 0x11).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect(),
        _ => return None,
    };
    let [red, green, blue] = [0, 1, 2].map(|channel| linear_from_srgb(f32::from(bytes[channel]) / 255.0));
    Some(match bytes.get(3) {
        Some(&alpha) => [red, green, blue, f32::from(alpha) / 255.0].into(),
        None => [red, green, blue].into(),
    })
}

fn check_range(parameter: &Parameter, value: &Value) -> Result<(), EditError> {
    let socket = &parameter.socket;
    let is_whole = socket.kind == SocketType::Int;
    let is_numeric = value.as_number().is_some() || value.as_color().is_some();
    let fits = |number: &f32| socket.limits.contains(number) && (!is_whole || number.fract() == 0.0);
    // A value of the wrong type gets a better message from the input itself.
    if !is_numeric || value.components().iter().all(fits) {
        return Ok(());
    }
    let range = match (*socket.limits.start(), *socket.limits.end()) {
        (f32::MIN, f32::MAX) => String::new(),
        (low, f32::MAX) => format!(" of {low} or more"),
        (f32::MIN, high) => format!(" of {high} or less"),
        (low, high) => format!(" from {low} to {high}"),
    };
    let kind = match socket.kind {
        SocketType::Int => "a whole number",
        SocketType::Vector | SocketType::Color => "three numbers",
        _ => "a number",
    };
    Err(EditError(format!("{} cannot be {}; it takes {kind}{range}", parameter.key(), json::excerpt(value))))
}
