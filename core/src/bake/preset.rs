//! What each engine expects. The conventions themselves are data, in `presets.json` or in a studio's own file.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::Deserialize;
use serde_json::Value as Json;

use super::Pack;
use crate::files::{anchor, expand_home, is_json};
use crate::graph::read_json;
use crate::material::{Engine, Map};

/// A file that puts the maps together as a material.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum MaterialFile {
    Glb,
    Tres,
    Mtlx,
    Usda,
}

impl MaterialFile {
    pub const ALL: [Self; 4] = [Self::Glb, Self::Tres, Self::Mtlx, Self::Usda];

    /// The built-in one that makes it.
    pub fn preset(self) -> Option<&'static Preset> {
        Preset::all().iter().find(|preset| preset.material == Some(self))
    }

    /// Whose channels it has.
    pub fn engine(self) -> Option<Engine> {
        self.preset()?.engine
    }

    pub fn extension(self) -> &'static str {
        ["glb", "tres", "mtlx", "usda"][self as usize]
    }
}

/// How one engine wants maps named and packed. With any, alpha goes into the base color's file.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    /// Its name on the command line.
    pub id: String,
    /// Its name in the editor.
    pub label: String,
    /// Without one, the maps have every lobe.
    pub(super) engine: Option<Engine>,
    /// Each takes the place of the maps that it holds.
    pub(super) packs: Vec<Pack>,
    pub(super) green_is_down: bool,
    pub(super) prefix: String,
    pub(super) suffixes: HashMap<Map, String>,
    pub(super) material: Option<MaterialFile>,
    /// What it was read from, unless it is built in.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

impl Preset {
    const BUILT_IN: &str = include_str!("presets.json");

    /// Every built-in preset.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Preset>> =
            LazyLock::new(|| serde_json::from_str(Preset::BUILT_IN).expect("the tests bake every preset"));
        &ALL
    }

    /// A built-in preset as a file has it, for a studio to start its own from.
    #[doc(hidden)]
    pub fn to_json(&self) -> Option<Json> {
        let all: Vec<Json> = serde_json::from_str(Self::BUILT_IN).ok()?;
        all.into_iter().find(|preset| self.file.is_none() && preset["id"] == self.id)
    }

    /// Reads a studio's own. Each different one stays in memory for as long as the program runs.
    pub fn load(path: &Path) -> Result<&'static Self, String> {
        static LOADED: Mutex<Vec<&'static Preset>> = Mutex::new(Vec::new());

        let preset = Self::read(path).map_err(|reason| format!("the preset {}: {reason}", path.display()))?;
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let known = loaded.iter().copied().find(|known| **known == preset);
        Ok(known.unwrap_or_else(|| {
            loaded.push(Box::leak(preset.into()));
            loaded[loaded.len() - 1]
        }))
    }

    fn read(path: &Path) -> Result<Self, String> {
        let json = match read_json(path).map_err(|error| error.to_string())? {
            Json::Array(mut list) if list.len() == 1 => list.remove(0),
            object @ Json::Object(_) => object,
            _ => return Err("it must hold one preset; `noiseloom preset godot` prints an example".to_owned()),
        };
        let mut preset = Self::deserialize(json).map_err(|error| error.to_string())?;
        if preset.id.is_empty() {
            preset.id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        }
        if preset.label.is_empty() {
            preset.label.clone_from(&preset.id);
        }
        preset.file = Some(anchor(Path::new("."), path));
        preset.engine = preset.engine.or(preset.material.and_then(MaterialFile::engine));
        preset.check_material()?;
        Ok(preset)
    }

    /// A material file can follow other names, but its engine reads the channels in one way only.
    fn check_material(&self) -> Result<(), String> {
        let Some((kind, usual)) = self.material.zip(self.material.and_then(MaterialFile::preset)) else {
            return Ok(());
        };
        let has_packs_of = |this: &Self, other: &Self| {
            other.packs.iter().all(|pack| this.packs.iter().any(|own| own.channels == pack.channels))
        };
        let is_packed_alike = has_packs_of(self, usual) && has_packs_of(usual, self);
        if is_packed_alike && self.engine == usual.engine && !self.green_is_down {
            return Ok(());
        }
        Err(format!(
            "a .{} needs the engine, the packed channels and the green of `noiseloom preset {usual}`; \
             keep those, or leave \"material\" out",
            kind.extension()
        ))
    }
}

/// The id of a built-in one, or the path of a `.json` file.
impl FromStr for &'static Preset {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if is_json(Path::new(text)) {
            return Preset::load(&expand_home(Path::new(text)));
        }
        let ids = || Preset::all().iter().map(|preset| preset.id.as_str()).collect::<Vec<_>>().join(", ");
        Preset::all()
            .iter()
            .find(|preset| preset.id.eq_ignore_ascii_case(text))
            .ok_or_else(|| format!("choose from: {}; or name a .json file", ids()))
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => file.display().fmt(f),
            None => f.write_str(&self.id),
        }
    }
}
