//! What a bake tells its caller.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::dds::Compression;
use super::outputs::Output;
use super::sheet::Sheet;
use super::{Channel, Plan};
use crate::files::Digest;
use crate::mesh::TextureSet;

/// What a bake did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Each file that was written.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    /// What each of those holds.
    pub details: Vec<BakedFile>,
    /// What the user should know about the values in them.
    pub notes: Vec<String>,
    /// Those of the notes that tell of something amiss. The others put this report's numbers into words.
    pub cautions: Vec<String>,
    /// The heights that 0 and 1 stand for, in metres. None if no height was baked.
    pub height_range: Option<[f32; 2]>,
    /// What white stands for in the emission map. None if there is none.
    pub emission_strength: Option<f32>,
    /// By their keys, the channels that are the same everywhere, and that no file holds.
    pub factors: IndexMap<String, Vec<f32>>,
}

/// One file of a bake. All but its name is missing for a material file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BakedFile {
    /// In the bake's folder.
    pub name: String,
    /// A map's key, the name of a pack or a splat map, or a node's `ID.SOCKET`.
    pub map: Option<String>,
    /// Its width and height.
    pub size: Option<[u32; 2]>,
    /// Whether its colors have been through the sRGB curve.
    pub is_srgb: bool,
    /// What each channel holds, as it is written in a pack.
    pub channels: Vec<String>,
    /// For each channel, the values that 0 and 1 stand for.
    pub ranges: Vec<[f32; 2]>,
    /// Of what was written.
    #[doc(hidden)]
    pub digest: Digest,
}

impl BakedFile {
    /// Its ranges are not known yet.
    pub(super) fn image(plan: &Plan, sheet: &Sheet, set: &TextureSet, output: &Output) -> Self {
        let describe = |channel: &Channel| match channel.target() {
            Some(target) if output.is_whole && output.channels.iter().all(|other| other == channel) => {
                target.to_string()
            }
            _ => channel.to_string(),
        };
        let lacks_z = matches!(plan.compression_of(output), Some(Compression::Normal));
        let stored_count = if lacks_z { 2 } else { output.channels.len() };
        Self {
            name: sheet.file_name(output, set),
            map: Some(output.role.clone()),
            size: Some(sheet.size(output)),
            is_srgb: plan.stores_srgb(output),
            channels: output.channels.iter().take(stored_count).map(describe).collect(),
            ..Self::default()
        }
    }

    pub(super) fn material(path: &Path) -> Self {
        Self { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), ..Self::default() }
    }
}
