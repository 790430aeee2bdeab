//! The names of a bake's files.

use std::fmt;
use std::str::FromStr;

use super::{BakeSettings, Size};
use crate::files::safe_name;
use crate::graph::Graph;

const FIELDS: [&str; 5] = ["{name}", "{map}", "{seed}", "{variant}", "{size}"];
/// One that stands beside `{map}` goes with it, in the name of a file that is no map.
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// What files are called, as in `T_{name}_{seed}_{map}`. Without `{map}`, that is added at the end.
#[derive(Clone, Debug, PartialEq)]
pub struct NameTemplate(String);

/// A file's name, in the two parts that the name of a texture set comes between.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileName {
    pub stem: String,
    /// As in `_normal`.
    pub suffix: String,
}

impl Default for NameTemplate {
    fn default() -> Self {
        Self("{name}_{map}".to_owned())
    }
}

impl NameTemplate {
    /// The same, with this field after the name if it has none.
    #[doc(hidden)]
    pub fn including(&self, field: &str) -> Self {
        let Self(text) = self;
        Self(match text.find("{map}") {
            _ if text.contains(field) => text.clone(),
            Some(0) | None => format!("{text}_{field}"),
            Some(at) => {
                let stem = text[..at].trim_end_matches(SEPARATORS);
                format!("{stem}_{field}{}", &text[stem.len()..])
            }
        })
    }

    /// The same, with this name in place of `{variant}`.
    #[doc(hidden)]
    pub fn for_variant(&self, name: &str) -> Self {
        Self(self.0.replace("{variant}", &safe_name(name).replace(['{', '}'], "_")))
    }

    /// What comes before the map's name, what joins that on, and what follows it.
    fn filled(&self, graph: &Graph, size: Size) -> [String; 3] {
        let template = self.including("{map}");
        let (before, after) = template.0.split_once("{map}").unwrap_or_default();
        let stem = before.trim_end_matches(SEPARATORS);
        let value = |field: &str| match field {
            "name" => safe_name(&graph.name),
            "seed" => graph.seed.to_string(),
            "variant" => safe_name(graph.current_preset().unwrap_or("default")),
            _ => size.to_string(),
        };
        // Every other piece is a field. A value is never searched for more of them.
        let fill = |text: &str| {
            let pieces = text.split(['{', '}']).enumerate();
            pieces.map(|(place, piece)| if place % 2 == 1 { value(piece) } else { piece.to_owned() }).collect()
        };
        [fill(stem), before[stem.len()..].to_owned(), fill(after)]
    }
}

impl BakeSettings {
    /// That of an image. `label` tells it from the bake's others, and must be a safe name.
    pub(super) fn image_name(&self, graph: &Graph, label: &str, size: Size) -> FileName {
        let template = self.name.clone().unwrap_or_default();
        let [stem, separator, after] = template.filled(graph, size);
        // Every template starts with an empty prefix.
        let prefix = self.preset.map(|preset| &preset.prefix).filter(|&prefix| !template.0.starts_with(prefix));
        FileName {
            stem: prefix.map_or(String::new(), |prefix| safe_name(prefix)) + &stem,
            suffix: format!("{separator}{label}{after}"),
        }
    }

    /// What a material file is called.
    pub(super) fn material_name(&self, graph: &Graph) -> String {
        let [stem, _, after] = self.name.clone().unwrap_or_default().filled(graph, self.size);
        match (stem.as_str(), after.trim_start_matches(SEPARATORS)) {
            ("", "") => safe_name(&graph.name),
            ("", after) => after.to_owned(),
            _ => stem + &after,
        }
    }
}

impl FromStr for NameTemplate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let plain = FIELDS.iter().fold(text.to_owned(), |text, field| text.replace(field, "x"));
        if plain.contains(['{', '}']) || text.matches("{map}").count() > 1 {
            return Err(format!("its fields are {}, and {{map}} comes once", FIELDS.join(", ")));
        }
        if plain.contains(['/', '\\']) {
            return Err("it names files, and no folder; give that with --out".to_owned());
        }
        if [".png", ".exr", ".dds", ".raw"].iter().any(|extension| plain.to_lowercase().ends_with(extension)) {
            return Err("leave out the extension, which follows from --format".to_owned());
        }
        if safe_name(&plain) != plain {
            return Err(r#"it must be 1 to 80 characters, with none of : * ? " < > | and no . or - first"#.to_owned());
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for NameTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
