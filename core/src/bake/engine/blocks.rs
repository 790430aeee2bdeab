//! What the MaterialX and USD files have in common. Each has one block of text for each image, which holds all that is
//! needed to read it. So a bake of some maps replaces those blocks, and whatever else the user has changed stays.

use super::description::{Description, Stored};
use crate::material::Map;

/// It stands in each such file that a bake has written.
pub const MARK: &str = "Made by noiseloom";

/// One material of a file.
pub struct Material {
    /// An identifier that no other material of the file has.
    pub name: String,
    pub baked: Description,
    /// For each of the plan's outputs.
    file_names: Vec<String>,
}

/// Where an input of a shader gets its value.
pub enum Input {
    /// From the block of this name.
    Image(String),
    Value([f32; 3]),
}

impl Material {
    pub fn new(name: &str, others: &[Self], baked: Description, file_names: Vec<String>) -> Self {
        let is_free = |name: &String| others.iter().all(|other| other.name != *name);
        let name = identifier(name);
        let numbered = (2..).map(|number| format!("{name}{number}"));
        Self {
            name: std::iter::once(name.clone()).chain(numbered).find(is_free).unwrap_or_default(),
            baked,
            file_names,
        }
    }

    /// No identifier has two underscores together, so this is no material's name.
    pub fn block_name(&self, map: Map) -> String {
        format!("{}__{map}", self.name)
    }

    /// Those of these maps that have an image, each with the name of its file.
    pub fn images(&self, maps: impl IntoIterator<Item = Map>) -> impl Iterator<Item = (Map, Stored, &str)> {
        let stored = maps.into_iter().filter_map(|map| Some((map, *self.baked.stored.get(&map)?)));
        stored.map(|(map, stored)| (map, stored, self.file_names[stored.image].as_str()))
    }

    /// Whether the map has an image, or is a factor that is not at its default.
    pub fn uses(&self, map: Map) -> bool {
        self.baked.stored.contains_key(&map)
            || map.may_be_factor() && self.baked.lobes.as_ref().is_some_and(|lobes| lobes.uses(map))
    }

    pub fn input(&self, map: Map) -> Input {
        match &self.baked.lobes {
            _ if self.baked.stored.contains_key(&map) => Input::Image(self.block_name(map)),
            Some(lobes) if map.may_be_factor() => Input::Value(lobes[map].factor),
            _ => Input::Value(map.default_value()),
        }
    }
}

/// The ASCII letters and digits of a name, with `_` for the rest.
pub fn identifier(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("_");
    if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) { name } else { format!("material{name}") }
}

/// With commas between them.
pub fn numbers(values: &[f32]) -> String {
    Vec::from_iter(values.iter().map(f32::to_string)).join(", ")
}

/// The text with each block in place of the one that has the same first line, if there is one.
///
/// That ends at the next line which is the same as the new block's last.
pub fn replaced(text: &str, blocks: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    for block in blocks {
        let new: Vec<_> = block.lines().map(str::to_owned).collect();
        let Some(start) = lines.iter().position(|line| Some(line) == new.first()) else { continue };
        let Some(length) = lines[start..].iter().position(|line| Some(line) == new.last()) else { continue };
        lines.splice(start..=start + length, new);
    }
    lines.join("\n") + "\n"
}
