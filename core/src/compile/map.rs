//! The maps that a material is baked to, and how they come from its Material Output.

use std::fmt;
use std::str::FromStr;

use super::Content;

/// One picture of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Map {
    BaseColor,
    Metallic,
    Roughness,
    Normal,
    Height,
    Ao,
    Emission,
    Alpha,
}

impl Map {
    pub const ALL: [Self; 8] = [
        Self::BaseColor,
        Self::Metallic,
        Self::Roughness,
        Self::Normal,
        Self::Height,
        Self::Ao,
        Self::Emission,
        Self::Alpha,
    ];

    /// Its name on the command line and in file names.
    pub fn key(self) -> &'static str {
        ["base_color", "metallic", "roughness", "normal", "height", "ao", "emission", "alpha"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Base Color", "Metallic", "Roughness", "Normal", "Height", "Ambient Occlusion", "Emission", "Alpha"]
            [self as usize]
    }

    pub fn content(self) -> Content {
        match self {
            Self::BaseColor | Self::Emission => Content::Color,
            Self::Normal => Content::Normal,
            _ => Content::Grey,
        }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

impl FromStr for Map {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key = text.trim().to_lowercase().replace('-', "_");
        Self::ALL
            .into_iter()
            .find(|map| map.key() == key)
            .ok_or_else(|| format!("choose from: {}", Self::ALL.map(Self::key).join(", ")))
    }
}
