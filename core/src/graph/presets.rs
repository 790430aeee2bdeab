//! How a graph's parameters are arranged, and named sets of values for them.

use indexmap::IndexMap;

use super::parameters::key_of;
use super::{EditError, Graph, Parameter, advice};
use crate::nodes::Value;

/// For each name, the values by their parameters' keys.
pub type Presets = IndexMap<String, IndexMap<String, Value>>;

/// Parameters that stand together.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// Its heading. It may have none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Their keys, in order. One that the graph no longer has does no harm.
    pub parameters: Vec<String>,
}

impl Graph {
    /// The number of its section, and its place in that.
    pub(super) fn place_of_parameter(&self, key: &str) -> Option<(usize, usize)> {
        let place_in = |section: &Section| section.parameters.iter().position(|name| key_of(name) == key);
        self.sections.iter().enumerate().find_map(|(number, section)| Some((number, place_in(section)?)))
    }

    /// The sections as they show: with every parameter in one, and none that is gone. The first has no heading.
    pub fn arranged_sections(&self) -> Vec<Section> {
        let mut arranged = vec![Section::default()];
        let named = self.sections.iter().filter(|section| !section.name.is_empty());
        arranged.extend(named.map(|section| Section { name: section.name.clone(), parameters: Vec::new() }));
        for key in self.parameters().iter().map(super::Parameter::key) {
            let own = self.place_of_parameter(&key).map(|(number, _)| &self.sections[number].name);
            let number = arranged.iter().position(|section| Some(&section.name) == own).unwrap_or(0);
            arranged[number].parameters.push(key);
        }
        arranged
    }

    /// A parameter that is renamed keeps its place and its presets.
    pub(super) fn carry_over_parameter(&mut self, old: &str, new: &str) {
        if old == new || self.parameter(new).is_some() {
            return;
        }
        let is_shared = self.parameter(old).is_some_and(|parameter| parameter.inputs.len() > 1);
        for values in self.presets.values_mut() {
            let value = if is_shared { values.get(old).cloned() } else { values.shift_remove(old) };
            values.extend(value.map(|value| (new.to_owned(), value)));
        }
        if let Some((section, place)) = self.place_of_parameter(old) {
            let replaced = place..place + usize::from(!is_shared);
            self.sections[section].parameters.splice(replaced, [new.to_owned()]);
        }
    }

    /// Keeps the values that the parameters have now, in place of any preset of this name.
    pub fn save_preset(&mut self, name: &str) {
        let values = self.parameters().into_iter().map(|parameter| (parameter.key(), parameter.value)).collect();
        self.presets.insert(name.trim().to_owned(), values);
    }

    /// Gives the parameters a preset's values. Those that it does not name stay as they are.
    pub fn apply_preset(&mut self, name: &str) -> Result<(), EditError> {
        let Some(values) = self.preset_name(name).map(|name| &self.presets[name]) else {
            let advice = advice(name, self.presets.keys().map(String::as_str));
            return Err(EditError(format!("there is no preset {name:?}; {advice}")));
        };
        let mut values = values.clone();
        values.retain(|key, _| self.parameter(key).is_some());
        values.into_iter().try_for_each(|(key, value)| self.set(&key, value))
    }

    /// A preset's name as the graph spells it.
    pub fn preset_name(&self, typed: &str) -> Option<&String> {
        self.presets.keys().find(|known| key_of(known) == key_of(typed))
    }

    /// A sentence for each value of a preset that no parameter takes: it is misspelt, or its parameter is gone.
    pub fn preset_notes(&self, name: &str) -> Vec<String> {
        let known: Vec<_> = self.parameters().iter().map(Parameter::key).collect();
        let keys = self.preset_name(name).into_iter().flat_map(|name| self.presets[name].keys());
        let note = |key: &String| {
            let advice = advice(key, known.iter().map(String::as_str));
            format!("the preset {name:?} sets {key:?}, which is no parameter; {advice}")
        };
        keys.filter(|key| self.parameter(key).is_none()).map(note).collect()
    }

    /// The name of a preset whose values the parameters all have.
    pub fn current_preset(&self) -> Option<&str> {
        let parameters = self.parameters();
        let agrees = |(key, value): (&String, &Value)| {
            parameters
                .iter()
                .all(|parameter| parameter.key() != key_of(key) || parameter.value.components() == value.components())
        };
        self.presets.iter().find(|(_, values)| values.iter().all(agrees)).map(|(name, _)| name.as_str())
    }
}
