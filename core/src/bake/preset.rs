//! What each engine expects. The conventions themselves are data, in `presets.json`.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::Pack;
use crate::material::{Engine, Map};

/// A file that puts the maps together as a material.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum MaterialFile {
    Glb,
    Tres,
}

impl MaterialFile {
    pub const ALL: [Self; 2] = [Self::Glb, Self::Tres];

    /// The one that makes it.
    pub fn preset(self) -> Option<&'static Preset> {
        Preset::all().iter().find(|preset| preset.material == Some(self))
    }

    pub fn extension(self) -> &'static str {
        if self == Self::Glb { "glb" } else { "tres" }
    }
}

/// How one engine wants maps named and packed. With any, alpha goes into the base color's file.
#[derive(Debug, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    /// Its name on the command line.
    pub id: String,
    /// Its name in the editor.
    pub label: String,
    pub(super) engine: Engine,
    /// Each takes the place of the maps that it holds.
    pub(super) packs: Vec<Pack>,
    #[serde(default)]
    pub(super) green_is_down: bool,
    #[serde(default)]
    pub(super) prefix: String,
    #[serde(default)]
    pub(super) suffixes: HashMap<Map, String>,
    pub(super) material: Option<MaterialFile>,
}

impl Preset {
    /// Every preset.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Preset>> =
            LazyLock::new(|| serde_json::from_str(include_str!("presets.json")).expect("the tests bake every preset"));
        &ALL
    }
}

impl FromStr for &'static Preset {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ids = || Preset::all().iter().map(|preset| preset.id.as_str()).collect::<Vec<_>>().join(", ");
        Preset::all()
            .iter()
            .find(|preset| preset.id.eq_ignore_ascii_case(text))
            .ok_or_else(|| format!("choose from: {}", ids()))
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.id)
    }
}
