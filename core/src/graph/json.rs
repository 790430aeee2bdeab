//! JSON text in and out: stricter than usual on the way in, and laid out for diffs on the way out.

use std::fmt::{self, Write};

use serde::Serialize;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value as Json};

/// Parses JSON, refusing an object that has a key twice, where serde would keep the last in silence.
pub fn parse(text: &str) -> serde_json::Result<Json> {
    serde_json::from_str(text).map(|Strict(json)| json)
}

struct Strict(Json);

impl<'de> Deserialize<'de> for Strict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StrictVisitor).map(Self)
    }
}

struct StrictVisitor;

macro_rules! scalars {
    ($($method:ident $type:ty,)*) => {
        $(fn $method<E>(self, value: $type) -> Result<Json, E> { Ok(value.into()) })*
    };
}

impl<'de> Visitor<'de> for StrictVisitor {
    type Value = Json;

    scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_str &str,);

    /// JSON has one kind of number, and many programs write the whole number 3 as `3.0`.
    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        const EXACT_LIMIT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let is_negative_zero = number == 0.0 && number.is_sign_negative();
        let is_whole = number.fract() == 0.0 && number.abs() <= EXACT_LIMIT && !is_negative_zero;
        Ok(if is_whole { (number as i64).into() } else { number.into() })
    }

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Strict(json)| json)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Json, A::Error> {
        let mut object = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(A::Error::custom(format!("{key:?} is used twice; rename or remove one")));
            }
            object.insert(key, entries.next_value::<Strict>()?.0);
        }
        Ok(Json::Object(object))
    }
}

/// JSON in which each `f32` has the fewest digits that read back the same. Going straight to a
/// JSON value would widen 0.1 to 0.10000000149011612.
pub fn from(value: &impl Serialize) -> Json {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// The start of a value, for messages.
pub fn excerpt(value: &impl Serialize) -> String {
    const LENGTH: usize = 48;
    let mut text = String::new();
    write(&mut text, &from(value), None);
    match text.char_indices().nth(LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// One key a line. Lists of numbers, and the objects in a list, each stay on one.
pub fn pretty(json: &Json) -> String {
    let mut text = String::new();
    write(&mut text, json, Some(0));
    text + "\n"
}

/// With no `depth`, everything goes on one line.
fn write(text: &mut String, json: &Json, depth: Option<usize>) {
    let (brackets, entries): (_, Vec<(Option<&String>, &Json)>) = match json {
        Json::Object(object) => (['{', '}'], object.iter().map(|(key, value)| (Some(key), value)).collect()),
        Json::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Json::Number(number) => {
            let digits = number.to_string();
            return text.push_str(digits.strip_suffix(".0").filter(|whole| *whole != "-0").unwrap_or(&digits));
        }
        scalar => return text.push_str(&scalar.to_string()),
    };
    let depth =
        depth.filter(|_| entries.iter().any(|(key, value)| key.is_some() || value.is_object() || value.is_array()));
    text.push(brackets[0]);
    for (index, (key, value)) in entries.iter().enumerate() {
        let _ = match depth {
            Some(depth) => write!(text, "{}\n{}", if index > 0 { "," } else { "" }, "  ".repeat(depth + 1)),
            None => write!(text, "{}", if index > 0 { ", " } else { "" }),
        };
        if let Some(key) = key {
            let _ = write!(text, "{}: ", Json::from(key.as_str()));
        }
        write(text, value, depth.filter(|_| key.is_some() || !value.is_object()).map(|depth| depth + 1));
    }
    if let Some(depth) = depth {
        let _ = write!(text, "\n{}", "  ".repeat(depth));
    }
    text.push(brackets[1]);
}
