//! Shares a model's faces out among texture sets.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::str::FromStr;

use crate::files::safe_name;
use crate::geometry::Model;
use crate::mesh::FaceId;

/// Which faces share a set of maps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sets {
    /// All those of the model.
    #[default]
    Prop,
    /// Those of each material.
    Material,
    /// Those of each object.
    Object,
}

impl Sets {
    /// Every way.
    pub const ALL: [Self; 3] = [Self::Prop, Self::Material, Self::Object];

    fn key(self) -> &'static str {
        ["prop", "material", "object"][self as usize]
    }
}

impl FromStr for Sets {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key = text.to_lowercase();
        let key = if key == "one" { "prop" } else { key.trim_end_matches('s') };
        Self::ALL.into_iter().find(|sets| sets.key() == key).ok_or("choose from: prop, material, object")
    }
}

impl fmt::Display for Sets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

/// The faces that go into one picture of each map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextureSet {
    /// That of its material or object, made fit for a file. Empty if all share one.
    pub name: String,
    /// The number of its tile, such as 1001.
    pub udim: Option<u32>,
}

/// The faces that are to share a set, in order, with a name for each group that no other has.
pub fn groups(model: &Model, sets: Sets) -> Vec<(String, Vec<FaceId>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for face in FaceId::all(model) {
        let slot = model.parts[face.part as usize].faces[face.triangle as usize].slot;
        groups.entry([0, slot, face.part][sets as usize] as usize).or_default().push(face);
    }
    let mut taken = HashSet::new();
    let named = |(number, faces): (usize, _)| {
        let stem = match sets {
            Sets::Prop => return (String::new(), faces),
            Sets::Material => safe_name(&model.slots[number].name),
            Sets::Object => safe_name(&model.parts[number].name),
        };
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        (names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default(), faces)
    };
    groups.into_iter().map(named).collect()
}
